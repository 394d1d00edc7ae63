//! Titles, sizes, labels and totals, judged once for text and for sheets.
//!
//! A format turns its first rows into [`Row`]s of [`Field`]s, which say only what kind of thing
//! each holds. A [`Survey`] of them then decides what the first row is, and which columns hold the
//! grid. What could as well be read another way is refused, and what is skipped gets a note. A
//! [`Tally`] checks the totals as the rows go by.

mod columns;
mod faults;
mod first_row;
mod literal;
mod row;
mod size;
mod tally;
mod totals;
pub(crate) mod walls;

use crate::settings::Settings;
pub(crate) use columns::{Columns, Role};
pub(crate) use faults::{empty_cell, not_a_number, or_wall};
pub(crate) use first_row::FirstRow;
pub(crate) use literal::{Literal, has_thousands};
pub(crate) use row::{Field, Medium, Row};
pub(crate) use size::Size;
pub(crate) use tally::{Claim, Tally, TotalRow};
pub(crate) use totals::names_total;

/// The most rows that the guesses are made from.
pub(crate) const SAMPLE_ROWS: usize = 32;
/// How many of the last titles are kept, to look for the names of the columns among.
pub(crate) const KEPT_TITLES: usize = 4;

/// The first rows of a table, from which its layout is guessed.
pub(crate) struct Survey<'a> {
    pub settings: &'a Settings,
    pub medium: Medium,
    /// The last few rows with no number that come above `rows`.
    pub titles: &'a [Row],
    pub rows: &'a [Row],
    /// Whether `rows` go on to the end of the table.
    pub is_all: bool,
}

impl Survey<'_> {
    /// The title that has a name for each column of `row`, if there is one.
    fn names_of(&self, row: &Row) -> Option<&Row> {
        let covers = |title: &&Row| row.cell_columns().all(|col| !title.get(col).is_empty());
        match self.medium {
            // A title in a sheet may stand anywhere, so its width says nothing.
            Medium::Sheet => self.titles.last().filter(covers),
            _ => self.titles.iter().find(|title| title.may_match(row)),
        }
    }

    /// What the rows of data have in `col`.
    fn column(&self, col: usize) -> Vec<Field> {
        self.data().map(|row| row.get(col)).collect()
    }

    /// The rows, less those of totals.
    fn data(&self) -> impl Iterator<Item = &Row> + Clone {
        let skips_totals = self.skips_total_rows();
        self.rows.iter().filter(move |row| !(skips_totals && row.is_total()))
    }
}
