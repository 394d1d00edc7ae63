//! Adds the cells up as they go by, so that a total is skipped only if it is one.

use pathsweep::__private::{Phrase, phrase};
use pathsweep::{Error, Result};

use super::{Columns, Medium};
use crate::error::invalid;

/// The largest `scale`, which stands for twelve decimals. No more than that are looked for.
const FINEST: f64 = 1e12;

/// A number that claims to be a total.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Claim {
    value: f64,
    /// 10 to the power of how many decimals it is written with.
    scale: f64,
}

impl Claim {
    /// A claim that no sum bears out, for a field that stands where a total should but is no
    /// number.
    pub const FALSE: Self = Self { value: f64::NAN, scale: 1.0 };

    /// A total that is written with at least so many `decimals`.
    pub fn new(value: f64, decimals: usize) -> Self {
        let scale = (0..decimals.min(12)).fold(1.0, |scale, _| 10.0 * scale);
        Self { value, scale: refine(scale, value) }
    }
}

/// The first of `scale`, ten times that, and so on, that makes `value` a whole number.
fn refine(mut scale: f64, value: f64) -> f64 {
    let is_whole = |scaled: f64| {
        scaled > 1e15 || (scaled - (scaled + 0.5) as u64 as f64).abs() <= 1e-14 * scaled
    };
    while scale < FINEST && !is_whole(value.abs() * scale) {
        scale *= 10.0;
    }
    scale
}

/// The sum of some cells, with what is needed to allow for their rounding.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sum {
    value: f64,
    magnitude: f64,
    count: f64,
    /// 10 to the power of the most decimals that any of the cells has.
    scale: f64,
}

impl Sum {
    pub fn of(cells: impl Iterator<Item = f64>) -> Self {
        cells.fold(Self::default(), Self::plus)
    }

    fn plus(self, cell: f64) -> Self {
        Self {
            value: self.value + cell,
            magnitude: self.magnitude + cell.abs(),
            count: self.count + 1.0,
            scale: refine(self.scale.max(1.0), cell),
        }
    }

    /// Whether `claim` is this sum, to the digits shown. Whole numbers must add up exactly, but a
    /// decimal may have been rounded by half of its last digit.
    pub fn bears_out(self, claim: Claim) -> bool {
        let rounding =
            if self.scale > 1.0 { self.count / self.scale + 1.0 / claim.scale } else { 0.0 };
        let slack = rounding / 2.0 + self.count * f64::EPSILON * self.magnitude;
        (self.value - claim.value).abs() <= slack
    }
}

/// A row that is named as a total.
#[derive(Clone, Debug)]
pub(crate) struct TotalRow {
    /// Its line, or its row of the sheet.
    pub number: u64,
    /// Its name, quoted.
    pub name: String,
    /// What it has under the cells of the grid, by their index in a row.
    pub claims: Vec<(usize, Claim)>,
}

impl TotalRow {
    fn is_sum_of(&self, sums: &[Sum]) -> bool {
        let holds =
            |&(at, claim): &(usize, Claim)| sums.get(at).is_some_and(|sum| sum.bears_out(claim));
        self.claims.iter().all(holds)
    }
}

/// The sums of a table's columns so far.
#[derive(Debug)]
pub(crate) struct Tally {
    medium: Medium,
    /// The sum of each column over every row.
    all: Vec<Sum>,
    /// The sum of each column over the rows since the last row of totals, to check a subtotal
    /// against.
    group: Vec<Sum>,
    /// A row of totals that comes above the first row of cells. It is checked after the last row.
    heading: Option<TotalRow>,
    /// The number of the last row seen, so that rows that are read again are not added again.
    last: u64,
    /// The number of the first row that was skipped.
    first_total: Option<u64>,
}

impl Tally {
    /// `None` for a table that can have no totals, so that no time is spent on adding up its cells.
    pub fn new(medium: Medium, columns: &Columns) -> Option<Self> {
        (columns.has_total_rows || !columns.totals.is_empty()).then_some(Self {
            medium,
            all: Vec::new(),
            group: Vec::new(),
            heading: None,
            last: 0,
            first_total: None,
        })
    }

    /// Whether the row of this `number` is seen for the first time.
    fn is_new(&mut self, number: u64) -> bool {
        let is_new = number > self.last;
        self.last = self.last.max(number);
        is_new
    }

    /// Adds the row of this `number` to the sums of the columns.
    pub fn add(&mut self, number: u64, cells: &[f64]) {
        if self.is_new(number) {
            for sums in [&mut self.all, &mut self.group] {
                sums.resize(sums.len().max(cells.len()), Sum::default());
                sums.iter_mut().zip(cells).for_each(|(sum, &cell)| *sum = sum.plus(cell));
            }
        }
    }

    /// Checks a row of totals against the rows above it.
    pub fn take(&mut self, row: TotalRow) -> Result<()> {
        if !self.is_new(row.number) {
            return Ok(());
        }
        self.first_total.get_or_insert(row.number);
        if self.all.is_empty() && self.heading.is_none() {
            self.heading = Some(row);
        } else if !row.is_sum_of(&self.group) && !row.is_sum_of(&self.all) {
            return Err(self.refuse(&row));
        }
        self.group.clear();
        Ok(())
    }

    /// Checks what is left, once every row has been added.
    pub fn finish(&self) -> Result<()> {
        let wrong = self.heading.as_ref().filter(|row| !row.is_sum_of(&self.all));
        wrong.map_or(Ok(()), |row| Err(self.refuse(row)))
    }

    /// The note for the rows that have been skipped.
    pub fn note(&self) -> Option<Phrase> {
        let row = self.medium.row(self.first_total?);
        Some(phrase!("{row} was skipped as totals, as is any like it", row = row))
    }

    fn refuse(&self, row: &TotalRow) -> Error {
        invalid(phrase!(
            "{name} is the name of a total, but the other rows do not add up to this one",
            name = &row.name
        ))
        .advise("rename it if it is data")
        .advise("remove it")
        .located(self.medium.row(row.number))
    }
}

impl Columns {
    /// Checks what a row of `cells` has in the column of totals `col`. It may be the sum of all the
    /// cells, or of those between it and the total before it or after it.
    pub fn check_total(&self, col: usize, claim: Claim, cells: &[f64]) -> Result<()> {
        let which = self.totals.partition_point(|&total| total < col);
        let cells_before = |which: usize| {
            let Some(&total) = self.totals.get(which) else { return cells.len() };
            let totals = which - self.totals[..which].partition_point(|&other| other < self.first);
            (total.saturating_sub(self.first) - totals).min(cells.len())
        };
        let (start, at) = (which.checked_sub(1).map_or(0, cells_before), cells_before(which));
        let holds =
            |part: &[f64]| !part.is_empty() && Sum::of(part.iter().copied()).bears_out(claim);
        if [&cells[start..at], &cells[at..cells_before(which + 1)], cells].into_iter().any(holds) {
            return Ok(());
        }
        let error =
            invalid("this column has the name of a total, but the row does not add up to it");
        let error = error.advise("rename it if it is data").advise("remove it");
        Err(match cells.get(1..).is_some_and(holds) {
            true => error.point_to("skip the column of labels that is being added", "labels"),
            false => error,
        })
    }
}
