//! Excel workbooks: the block of numbers on one sheet, read as a stream of cells.
//!
//! ```text
//! zip -> xml -> book, sheet -> layout -> table
//!               (cells)        (guess)   (check)
//! ```
//!
//! The reader is our own, since `calamine` cannot keep what the docs promise. It holds a workbook's
//! text and any one tag however large they are, rounds integers past 2^53, and does not tell a
//! formula that was never computed, nor a row that is marked as totals.

mod book;
mod layout;
mod sheet;
mod table;
mod xml;

use std::sync::Arc;

use pathsweep::__private::{Message, phrase};
use pathsweep::Result;

use crate::bytes::input::Input;
use crate::bytes::zip::Archive;
use crate::error::{contain, invalid, list, quote};
use crate::file::FormatSource;
use crate::format::Format;
#[cfg(feature = "numpy")]
use crate::numpy::npz;
use crate::settings::Settings;
use book::{Book, Tab};
use layout::SheetLayout;
use sheet::Sheet;
use table::SheetTable;
use xml::Xml;

/// The most sheets that are searched for numbers, when none is named.
const MAX_TRIED: usize = 64;

pub(crate) fn open(input: Input, settings: &Settings) -> Result<Box<dyn FormatSource>> {
    contain(|| {
        let archive = Archive::open(input)?;
        match Book::main_part(&archive)? {
            Some(main) => {
                open_book(&archive, Book::read(&archive, &main, settings.memory)?, settings)
            }
            #[cfg(feature = "numpy")]
            None if settings.format == Format::Auto
                && archive.entries.iter().any(npz::is_array) =>
            {
                npz::open_archive(&archive, settings)
            }
            None => Err(book::not_a_workbook(&archive)),
        }
    })
}

fn open_book(archive: &Archive, book: Book, settings: &Settings) -> Result<Box<dyn FormatSource>> {
    let book = Arc::new(book);
    let name = |tab: &Tab| quote(tab.name.as_bytes());
    let with_choice = |cause: String| {
        let names = list(book.tabs.iter().map(name));
        Message::new(cause).point_to(phrase!("choose one of {names}", names), "sheet")
    };
    let candidates: Vec<_> = match &settings.sheet {
        Some(wanted) => vec![find(&book.tabs, wanted).ok_or_else(|| {
            invalid(with_choice(format!("there is no sheet {}", quote(wanted.as_bytes()))))
        })?],
        None => book.tabs.iter().filter(|tab| !tab.is_hidden).take(MAX_TRIED).collect(),
    };
    for &tab in &candidates {
        let open = || -> Result<_> {
            Ok(Sheet::new(Xml::open(archive, &tab.part)?, Arc::clone(&book), settings))
        };
        let mut sheet = open()?;
        let layout = SheetLayout::read(&mut sheet, settings, Book::total_rows(archive, tab)?);
        let Some(mut layout) =
            layout.map_err(|error| error.within(format!("sheet {}", name(tab))))?
        else {
            continue;
        };
        if settings.empty_is_wall() {
            layout.span_all(open()?)?;
        }
        if settings.sheet.is_none() && book.tabs.len() > 1 {
            let note = with_choice(format!("sheet {} was read", name(tab)));
            layout.notes.insert(0, note);
        }
        return Ok(Box::new(SheetTable::new(name(tab), sheet, layout, settings)));
    }
    Err(invalid(match candidates[..] {
        _ if book.tabs.len() < 2 => {
            Message::new("the workbook has no rows of numbers").advise("check the file")
        }
        [tab] => with_choice(format!("sheet {} has no rows of numbers", name(tab))),
        _ => with_choice("no visible sheet has rows of numbers".into()),
    }))
}

/// A sheet by its name, or else by its place, counted from 1.
fn find<'a>(tabs: &'a [Tab], wanted: &str) -> Option<&'a Tab> {
    let fold = |name: &str| name.trim().to_lowercase();
    (tabs.iter().find(|tab| tab.name == wanted))
        .or_else(|| tabs.iter().find(|tab| fold(&tab.name) == fold(wanted)))
        .or_else(|| tabs.get(wanted.parse::<usize>().ok()?.checked_sub(1)?))
}
