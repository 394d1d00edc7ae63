//! Inputs of numbers and words between spaces, commas and line breaks, read whole.

use pathsweep::Result;

use super::cases::{self, NumberSource, cut_off, read_numbers};
use super::draft::misfit;
use super::{Draft, Input, at, line_name};
use crate::phrase;
use crate::problem::{InputLayout, Line};
use crate::text::quote;

/// Calls `each` with each case in `text`.
pub(super) fn each_case(
    input: &Input,
    text: &str,
    each: &mut dyn FnMut(Draft) -> Result<()>,
) -> Result<()> {
    let layout = &input.problem.layout;
    cases::each_case(layout, &mut Words { layout, rest: text, line: 1 }, |_, words| {
        let mut draft = Draft::new(layout);
        for line in &layout.fields.lines {
            match line {
                Line::Numbers(own) if read_numbers(layout, words, own, &mut draft)? => {}
                Line::Numbers(_) => return Ok(false),
                Line::Array(field) => words.array(*field, &mut draft)?,
                Line::Columns(_, own) => words.items(own, &mut draft)?,
                Line::Grid(_) if layout.is_bare() => words.bare_grid(&mut draft)?,
                Line::Grid(_) => {
                    draft.shape = cases::shape(input, &draft, words.line)?;
                    words.sized_grid(&mut draft)?;
                }
            }
        }
        each(draft).map(|()| true)
    })
}

/// A cursor over the text of an input, which keeps count of its lines.
struct Words<'a> {
    layout: &'a InputLayout,
    rest: &'a str,
    line: u64,
}

fn is_gap(character: char) -> bool {
    character.is_whitespace() || character == ','
}

impl<'a> Words<'a> {
    /// The next word, if the current line has one. The caller says what separates words, since a
    /// comma parts numbers but may be a letter of a text.
    fn next_on_line(&mut self, is_gap: fn(char) -> bool) -> Option<&'a str> {
        let text = self.rest.trim_start_matches(|c: char| is_gap(c) && c != '\n');
        let word;
        (word, self.rest) = text.split_at(text.find(is_gap).unwrap_or(text.len()));
        (!word.is_empty()).then_some(word)
    }

    /// Goes to the next word, and tells whether there is one.
    fn skip(&mut self, is_gap: fn(char) -> bool) -> bool {
        let rest = self.rest.trim_start_matches(is_gap);
        if !rest.is_empty() {
            let gap = &self.rest[..self.rest.len() - rest.len()];
            self.line += gap.bytes().filter(|&byte| byte == b'\n').count() as u64;
        }
        self.rest = rest;
        !rest.is_empty()
    }

    fn integer_on_line(&mut self) -> Result<Option<i64>> {
        let Some(word) = self.next_on_line(is_gap) else { return Ok(None) };
        word.parse().map(Some).map_err(|_| {
            let word = quote(word);
            let message = phrase!(
                "{word} stands where an integer of at most 64 bits is due; correct or remove it",
                word = word
            );
            at(self.line, message)
        })
    }

    /// Reads an item of each of `fields` in turn, until they are all as long as they should be.
    fn items(&mut self, fields: &[usize], draft: &mut Draft) -> Result<()> {
        let all = &self.layout.fields;
        let count = self.count(fields[0], draft)?;
        for &field in (0..count).flat_map(|_| fields) {
            let name = &all.all[field].name;
            let item = self.due(|| phrase!("an item of {name}", name = name))?;
            draft.push_item(field, item, self.line)?;
        }
        Ok(())
    }

    /// How many items `field` has, by the numbers before it.
    fn count(&self, field: usize, draft: &Draft) -> Result<usize> {
        let fields = &self.layout.fields;
        let lengths = fields.all[field].lengths(&fields.numbers(&draft.given));
        let lengths = lengths.map_err(|error| error.located(line_name(self.line)))?;
        let count = lengths.into_iter().fold(1, usize::saturating_mul);
        Draft::afford(count, self.line).map(|()| count)
    }

    fn array(&mut self, place: usize, draft: &mut Draft) -> Result<()> {
        let field = &self.layout.fields.all[place];
        if !self.layout.is_whole_line(field) && (!field.is_text() || self.count(place, draft)? == 0)
        {
            return self.items(&[place], draft);
        }
        if !self.skip(char::is_whitespace) {
            return self.due(|| field.name.as_str().into()).map(drop);
        }
        if field.is_text() {
            let word = self.next_on_line(char::is_whitespace).unwrap_or_default();
            word.chars().try_for_each(|letter| draft.push_item(place, letter as i64, self.line))?;
        } else {
            while let Some(item) = self.integer_on_line()? {
                draft.push_item(place, item, self.line)?;
            }
        }
        draft.measure(self.layout, place, self.line, vec![draft.given[place].len()]);
        Ok(())
    }

    /// Reads a grid that takes the rest of the input, with a row for each line.
    fn bare_grid(&mut self, draft: &mut Draft) -> Result<()> {
        if self.layout.alphabet.is_some() {
            while self.skip(char::is_whitespace) {
                self.characters(draft, usize::MAX)?;
            }
            draft.shape = draft.shape_by_rows(self.layout)?;
        } else {
            self.numbers(draft, usize::MAX)?;
            draft.shape = draft.shape_by_count(self.layout)?;
        }
        Ok(())
    }

    /// Reads a grid of the shape that `draft` has.
    fn sized_grid(&mut self, draft: &mut Draft) -> Result<()> {
        let ((rows, cols), size_line) = (draft.shape, self.line);
        let cells = self.layout.cells((rows, cols));
        Draft::afford(cells, size_line)?;
        if self.layout.alphabet.is_none() {
            self.numbers(draft, cells)?;
        }
        while self.layout.alphabet.is_some()
            && draft.rows.len() < rows
            && self.skip(char::is_whitespace)
        {
            let row = draft.rows.len();
            let due = self.layout.width(row, cols);
            let length = self.characters(draft, due)?;
            if length != due {
                let name = phrase!("row {row}", row = row);
                return Err(misfit(self.line, name, length, due as i64));
            }
        }
        match draft.cells.len() {
            found if found < cells => Err(cut_off(self.line, found, cells, size_line)),
            _ => Ok(()),
        }
    }

    /// Adds up to `most` cells that are numbers, with a row for each line.
    fn numbers(&mut self, draft: &mut Draft, most: usize) -> Result<()> {
        while draft.cells.len() < most
            && let Some(value) = self.next_integer()?
        {
            if draft.rows.last().is_none_or(|&(last, _)| last != self.line) {
                draft.rows.push((self.line, 0));
            }
            draft.push_cell(value, self.line)?;
        }
        Ok(())
    }

    /// Adds a row of characters, and gives its length. It ends with its line, or with the word that
    /// makes it `due` cells long. So cells may have spaces between them, and rows may share a line.
    fn characters(&mut self, draft: &mut Draft, due: usize) -> Result<usize> {
        draft.rows.push((self.line, 0));
        let mut length = 0;
        while length < due
            && let Some(word) = self.next_on_line(char::is_whitespace)
        {
            for character in word.chars() {
                draft.push_character(self.layout, character, self.line)?;
                length += 1;
            }
        }
        Ok(length)
    }
}

impl NumberSource for Words<'_> {
    fn next_integer(&mut self) -> Result<Option<i64>> {
        self.skip(is_gap);
        self.integer_on_line()
    }

    fn line(&self) -> u64 {
        self.line
    }

    fn is_at_end(&mut self) -> Result<bool> {
        let has_only_gaps = self.rest.chars().all(is_gap);
        Ok(!self.skip(char::is_whitespace) || has_only_gaps)
    }
}
