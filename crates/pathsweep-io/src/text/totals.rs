//! Gathers what a line claims as totals, and has that checked when the line ends.

use pathsweep::Result;

use super::block::Block;
use super::parser::at;
use super::spelling::Spelling;
use crate::error::quote;
use crate::settings::Settings;
use crate::tabular::walls::summand;
use crate::tabular::{Claim, Columns, Medium, Role, Tally, TotalRow};

pub(super) struct Totals {
    pub tally: Tally,
    /// The line being read, if it is a row of totals.
    row: Option<TotalRow>,
    /// What the line being read has in each column of totals.
    claims: Vec<(usize, Claim)>,
    cells: Vec<f64>,
    wall: f64,
}

impl Totals {
    pub fn new(settings: &Settings, columns: &Columns) -> Option<Self> {
        let (tally, wall) = (Tally::new(Medium::Delimited, columns)?, summand(&settings.rules));
        Some(Self { tally, row: None, claims: Vec::new(), cells: Vec::new(), wall })
    }

    /// Takes `line` as a row of totals, by its `name`.
    pub fn begin_row(&mut self, line: u64, name: &[u8]) {
        self.row = Some(TotalRow { number: line, name: quote(name), claims: Vec::new() });
    }

    /// Records the `text` that a row or a column of totals has in `col`, to be checked when the
    /// line ends.
    pub fn claim(&mut self, col: usize, text: &[u8], columns: &Columns, spelling: &Spelling) {
        let claim = spelling.literal(text).map(|literal| {
            let fraction = text.iter().rposition(|&byte| Some(byte) == literal.mark);
            let digits = fraction.map_or(&[][..], |at| &text[at + 1..]);
            let decimals = if digits.iter().all(u8::is_ascii_digit) { digits.len() } else { 0 };
            Claim::new(literal.number.to_f64(), decimals)
        });
        match (&mut self.row, columns.role(col)) {
            _ if text.is_empty() => {}
            // A row with more claims than the grid has columns will be refused anyway, so its list
            // need not keep growing with the line.
            (Some(row), Role::Cell) if row.claims.len() <= self.cells.len().max(1 << 16) => {
                row.claims.push((columns.cell_of(col), claim.unwrap_or(Claim::FALSE)));
            }
            (None, Role::Total) => self.claims.extend(claim.map(|claim| (col, claim))),
            _ => {}
        }
    }

    /// Checks `line`, whose cells are the unfinished row of `block`.
    pub fn end_line(&mut self, line: u64, block: &Block, columns: &Columns) -> Result<()> {
        if let Some(row) = self.row.take() {
            self.claims.clear();
            return self.tally.take(row);
        }
        self.cells.clear();
        self.cells.extend(block.row(self.wall));
        for (col, claim) in self.claims.drain(..) {
            columns.check_total(col, claim, &self.cells).map_err(at(line, col))?;
        }
        self.tally.add(line, &self.cells);
        Ok(())
    }
}
