//! A sheet's block of numbers as rows of a grid. Nothing else on the sheet may be a number.

use pathsweep::__private::{Message, phrase};
use pathsweep::{Error, Grid, Result, RowSource};

use super::layout::SheetLayout;
use super::sheet::{Sheet, SheetRow, SheetValue};
use crate::error::{contain, invalid, quote};
use crate::file::FormatSource;
use crate::format::Header;
use crate::settings::{Purpose, Settings};
use crate::tabular::walls::summand;
use crate::tabular::{Claim, Medium, Role, Size, Tally, TotalRow, empty_cell};

const RAGGED: &str = "let the rows differ in length";

pub(super) struct SheetTable {
    /// The sheet's name, quoted.
    name: String,
    sheet: Sheet,
    layout: SheetLayout,
    settings: Settings,
    tally: Option<Tally>,
    /// The number of the sheet's row for each row of the grid so far.
    numbers: Vec<u32>,
    /// The number of the last row that was taken, or skipped as totals.
    last: Option<usize>,
    widest: usize,
    /// The first row of words below the block.
    footer: Option<SheetRow>,
    /// Whether a decimal has been seen. From then on the block is `floats`, and before it `ints`.
    is_float: bool,
    ints: Vec<i64>,
    floats: Vec<f64>,
    walls: Vec<bool>,
    has_met_blocked: bool,
    noted: Vec<Skipped>,
}

/// What gets a note the first time that it is skipped.
#[derive(Clone, Copy, PartialEq)]
enum Skipped {
    WordsOnLeft,
    WordsOnRight,
    EmptyRows,
    MarkedTotals,
}

impl SheetTable {
    pub fn new(name: String, sheet: Sheet, layout: SheetLayout, settings: &Settings) -> Self {
        Self {
            name,
            sheet,
            tally: Tally::new(Medium::Sheet, &layout.columns),
            layout,
            settings: settings.clone(),
            numbers: Vec::new(),
            last: None,
            widest: 0,
            footer: None,
            is_float: false,
            ints: Vec::new(),
            floats: Vec::new(),
            walls: Vec::new(),
            has_met_blocked: false,
            noted: Vec::new(),
        }
    }

    fn place(&self, number: usize, col: usize) -> String {
        format!("sheet {}, cell {}{number}", self.name, Medium::letters(col))
    }

    fn fault(&self, number: usize, col: usize, fault: Message) -> Error {
        invalid(fault).within(self.place(number, col))
    }

    fn on_sheet(&self, error: Error) -> Error {
        error.within(format_args!("sheet {}", self.name))
    }

    fn note_once(&mut self, which: Skipped, note: impl FnOnce() -> String) {
        if !self.noted.contains(&which) {
            self.noted.push(which);
            self.layout.notes.push(note().into());
        }
    }

    /// The next row of the grid. It has no cells if it is a gap that stands for walls.
    fn next_row(&mut self) -> Result<Option<SheetRow>> {
        loop {
            let row = match self.layout.sample.pop_front() {
                Some(row) => row,
                None => match self.sheet.next_row()? {
                    Some(row) => row,
                    None => return Ok(None),
                },
            };
            if self.skips_as_totals(&row)? {
                self.last = Some(row.number);
                continue;
            }
            let expected = self.last.map_or(row.number, |last| last + 1);
            let is_apart = row.number > expected;
            match &self.footer {
                Some(footer) if row.has_numbers() => {
                    return Err(self.fault(
                        footer.number,
                        footer.first(),
                        Message::new("this row of words has numbers above and below")
                            .advise("keep one table on a sheet"),
                    ));
                }
                Some(_) => {}
                None if is_apart && !row.has_numbers() => self.footer = Some(row),
                None if is_apart && self.settings.keeps_empty_rows() => {
                    self.layout.sample.push_front(row);
                    return Ok(Some(SheetRow { number: expected, cells: Vec::new() }));
                }
                None => {
                    if is_apart {
                        self.note_once(Skipped::EmptyRows, || {
                            format!("empty rows were skipped, from row {expected}")
                        });
                    }
                    return Ok(Some(row));
                }
            }
        }
    }

    /// Whether `row` is one of totals. Unless the workbook says so, it must add up.
    fn skips_as_totals(&mut self, row: &SheetRow) -> Result<bool> {
        let number = row.number;
        if self.layout.is_marked(row) {
            self.note_once(Skipped::MarkedTotals, || {
                format!("row {number} was skipped, as the totals of a table")
            });
            return Ok(true);
        }
        let name = self.layout.total_name(row).filter(|_| row.has_numbers());
        let (Some(name), Some(tally)) = (name, &mut self.tally) else { return Ok(false) };
        let columns = &self.layout.columns;
        let cells = row.cells.iter().filter(|cell| columns.role(cell.col) == Role::Cell);
        let claims = cells.filter_map(|cell| {
            let claim = match cell.value {
                // A script's `=SUM(...)` has no value until a spreadsheet works it out.
                SheetValue::Broken(_) => return None,
                SheetValue::Blocked => Claim::new(summand(&self.settings.rules), 0),
                _ => cell.field().value().map_or(Claim::FALSE, |value| Claim::new(value, 0)),
            };
            Some((columns.cell_of(cell.col), claim))
        });
        let total = TotalRow { number: number as u64, name: quote(name), claims: claims.collect() };
        tally.take(total).map_err(|error| self.on_sheet(error))?;
        Ok(true)
    }

    /// Checks the totals in `row`, and adds its cells to the tally. They are the last `width` cells
    /// that were pushed.
    fn add_up(&mut self, row: &SheetRow, width: usize) -> Result<()> {
        if self.tally.is_none() {
            return Ok(());
        }
        let (columns, wall) = (&self.layout.columns, summand(&self.settings.rules));
        let cell = |at: usize| match self.is_float {
            _ if self.walls[at] => wall,
            true => self.floats[at],
            false => self.ints[at] as f64,
        };
        let cells: Vec<_> = (self.walls.len() - width..self.walls.len()).map(cell).collect();
        for total in row.cells.iter().filter(|cell| columns.role(cell.col) == Role::Total) {
            if let Some(value) = total.field().value() {
                let checked = columns.check_total(total.col, Claim::new(value, 0), &cells);
                checked.map_err(|error| error.within(self.place(row.number, total.col)))?;
            }
        }
        self.tally.iter_mut().for_each(|tally| tally.add(row.number as u64, &cells));
        Ok(())
    }

    /// One past the last column of the block in `row`.
    fn end_of(&self, row: &SheetRow) -> usize {
        let (columns, end) = (&self.layout.columns, self.layout.end());
        if !self.settings.rules.is_ragged() || self.settings.empty_is_wall() {
            return end;
        }
        let within = row.cells.iter().filter(|cell| cell.is_number() || cell.col <= end);
        let cols = within.map(|cell| cell.col).filter(|&col| !columns.skips(col));
        cols.max().unwrap_or(0).max(columns.of_cell(0)) + 1
    }

    fn push_row(&mut self, row: &SheetRow, end: usize) -> Result<()> {
        let (number, left) = (row.number, self.layout.columns.first);
        let mut next = left;
        for cell in &row.cells {
            let col = cell.col;
            let is_skipped = self.layout.columns.skips(col);
            if is_skipped && col >= left {
                continue;
            } else if (left..end).contains(&col) {
                self.push_gap(number, next..col, false)?;
                if let Some(fault) = cell.value.fault(self.settings.purpose) {
                    let fault = self.fault(number, col, fault);
                    return Err(match self.numbers.is_empty() && !cell.is_number() {
                        true => fault.suggest("skip the row, as a title", "header", Header::Names),
                        false => fault,
                    });
                }
                self.push(&cell.value);
                next = col + 1;
            } else if cell.is_number() && !is_skipped {
                let columns = format!("{} to {}", Medium::letters(left), Medium::letters(end - 1));
                let cause =
                    phrase!("this number is outside the grid's columns, {columns}", columns);
                let fault = self.fault(number, col, Message::new(cause).advise("remove it"));
                return Err(if col == end { fault.suggest(RAGGED, "ragged", true) } else { fault });
            } else if col < left {
                self.note_once(Skipped::WordsOnLeft, || {
                    format!("labels left of column {} were skipped", Medium::letters(left))
                });
            } else {
                self.note_once(Skipped::WordsOnRight, || {
                    format!(
                        "text right of the numbers was skipped, from {}{number}",
                        Medium::letters(col)
                    )
                });
            }
        }
        self.push_gap(number, next..end, true)?;
        self.add_up(row, self.layout.columns.cell_of(end))?;
        self.numbers.push(number as u32);
        self.last = Some(number);
        self.widest = self.widest.max(self.layout.columns.cell_of(end));
        Ok(())
    }

    fn push_gap(
        &mut self,
        number: usize,
        cols: std::ops::Range<usize>,
        ends_row: bool,
    ) -> Result<()> {
        for col in cols {
            if self.layout.columns.skips(col) {
                continue;
            } else if !self.settings.empty_is_wall() {
                let fault = self.fault(number, col, empty_cell(self.settings.purpose));
                let may_be_short = ends_row && self.settings.purpose == Purpose::Cells;
                return Err(if may_be_short {
                    fault.suggest(RAGGED, "ragged", true)
                } else {
                    fault
                });
            }
            self.has_met_blocked = true;
            self.push_cell(0, 0.0, true);
        }
        Ok(())
    }

    /// Adds a `value` that has no fault.
    fn push(&mut self, value: &SheetValue) {
        match value {
            SheetValue::Int(value) => self.push_cell(*value, *value as f64, false),
            SheetValue::Float(value) => self.push_cell(0, *value, false),
            _ => {
                self.has_met_blocked |= matches!(value, SheetValue::Blocked);
                self.push_cell(0, 0.0, true);
            }
        }
    }

    fn push_cell(&mut self, int: i64, float: f64, is_wall: bool) {
        if self.is_float {
            self.floats.push(float)
        } else {
            self.ints.push(int)
        }
        self.walls.push(is_wall);
    }

    /// Reads rows of one width and type, and gives their shape.
    fn fill(&mut self, max_rows: usize) -> Result<(usize, usize)> {
        self.ints.clear();
        self.floats.clear();
        self.walls.clear();
        let mut shape = (0, 0);
        while shape.0 < max_rows {
            let Some(row) = self.next_row()? else {
                self.finish().map_err(|error| self.on_sheet(error))?;
                break;
            };
            let mut cells = row.cells.iter().filter(|cell| !self.layout.columns.skips(cell.col));
            let is_float =
                self.is_float || cells.any(|cell| matches!(cell.value, SheetValue::Float(_)));
            let end = self.end_of(&row);
            let width = self.layout.columns.cell_of(end);
            if shape.0 > 0 && (width, is_float) != (shape.1, self.is_float) {
                self.layout.sample.push_front(row);
                break;
            }
            self.is_float = is_float;
            self.push_row(&row, end)?;
            shape = (shape.0 + 1, width);
        }
        Ok(shape)
    }

    fn finish(&mut self) -> Result<()> {
        let (rows, cols) = (self.numbers.len(), self.widest);
        let fits = |size: &Size, rows| size.fits(rows, Some(cols));
        if let Some(size) = self.layout.size.filter(|size| !fits(size, rows)) {
            let cause =
                phrase!("this was read as the size, but the grid is {rows} x {cols}", rows, cols);
            let error =
                invalid(cause).advise("correct it").suggest("skip it", "header", Header::Names);
            return Err(error.located(Medium::Sheet.row(size.line)));
        }
        if let Some(size) =
            self.layout.doubt.take().filter(|size| fits(size, rows.saturating_sub(1)))
        {
            size.doubt(Medium::Sheet, &self.settings, &mut self.layout.notes)?;
        }
        if let Some(SheetRow { number, .. }) = self.footer.take() {
            let note = format!("text below the numbers was skipped, from row {number}");
            self.layout.notes.push(note.into());
        }
        self.tally.as_ref().map_or(Ok(()), Tally::finish)
    }
}

impl FormatSource for SheetTable {
    fn notes(&self) -> Vec<Message> {
        let totals = self.tally.as_ref().and_then(Tally::note);
        self.layout.notes.iter().cloned().chain(totals.map(Message::new)).collect()
    }

    fn memory(&self) -> u128 {
        self.sheet.book.memory() as u128
    }

    fn has_met_blocked(&self) -> bool {
        self.has_met_blocked
    }
}

impl RowSource for SheetTable {
    fn read(&mut self, max_rows: usize) -> Result<Option<Grid<'_>>> {
        let shape = contain(|| self.fill(max_rows))?;
        let grid = match shape {
            (0, _) => return Ok(None),
            _ if self.is_float => Grid::new(&self.floats, shape)?,
            _ => Grid::new(&self.ints, shape)?,
        };
        if !self.walls.contains(&true) {
            return Ok(Some(grid));
        }
        grid.with_walls(Grid::new(&self.walls, shape)?).map(Some)
    }

    fn locate(&self, (row, col): (usize, usize)) -> Option<String> {
        Some(self.place(*self.numbers.get(row)? as usize, self.layout.columns.of_cell(col)))
    }
}
