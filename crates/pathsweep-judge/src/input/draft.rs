//! A case as far as it has been read, with the lines that it came from.

use pathsweep::{Error, Result};

use super::{at, empty};
use crate::problem::{Culprit, InputLayout, Shape, Side};
use crate::{Case, Phrase, phrase};

const MOST_CELLS: usize = 1 << 27;

#[derive(Default)]
pub(super) struct Draft {
    /// The items of each field so far.
    pub given: Vec<Vec<i64>>,
    /// For each field and each line that holds items of it, the index of the first such item and
    /// the line's number.
    lines: Vec<Vec<(usize, u64)>>,
    /// The field, the line and the lengths of each array whose end was found in the text itself, as
    /// at a closing bracket or the end of a line.
    measured: Vec<(usize, u64, Vec<usize>)>,
    pub cells: Vec<i64>,
    /// The line and the length of each row of cells, as they were written.
    pub rows: Vec<(u64, usize)>,
    pub shape: (usize, usize),
}

impl Draft {
    pub fn new(layout: &InputLayout) -> Self {
        let count = layout.fields.all.len();
        Self { given: vec![Vec::new(); count], lines: vec![Vec::new(); count], ..Self::default() }
    }

    /// Refuses `count` cells or items, which `line` promises, if they are too many to hold.
    pub fn afford(count: usize, line: u64) -> Result<()> {
        if count <= MOST_CELLS {
            return Ok(());
        }
        let message = phrase!(
            "this input is read whole, and so may have at most {most_cells} cells; check its size, \
             or use `pathsweep solve`",
            most_cells = MOST_CELLS
        );
        Err(at(line, message))
    }

    pub fn push_item(&mut self, field: usize, item: i64, line: u64) -> Result<()> {
        let (items, lines) = (&mut self.given[field], &mut self.lines[field]);
        Self::afford(items.len() + 1, line)?;
        if lines.last().is_none_or(|&(_, last)| last != line) {
            lines.push((items.len(), line));
        }
        items.push(item);
        Ok(())
    }

    /// Adds `value`, from `line`, to the last row of cells.
    pub fn push_cell(&mut self, value: i64, line: u64) -> Result<()> {
        Self::afford(self.cells.len() + 1, line)?;
        self.cells.push(value);
        self.rows.last_mut().expect("a row has begun").1 += 1;
        Ok(())
    }

    /// Adds the cell that `character` stands for.
    pub fn push_character(
        &mut self,
        layout: &InputLayout,
        character: char,
        line: u64,
    ) -> Result<()> {
        let alphabet = layout.alphabet.as_ref().expect("the cells are characters");
        let code = alphabet.code(character).ok_or_else(|| {
            let allowed = alphabet.allowed();
            let message = phrase!(
                "{character} is not a cell; write one of {allowed}",
                character = format!("{character:?}"),
                allowed = allowed
            );
            at(line, message)
        })?;
        self.push_cell(code, line)
    }

    /// Records the lengths that an array turned out to have. A size that no line of the input gives
    /// is taken from them.
    pub fn measure(&mut self, layout: &InputLayout, field: usize, line: u64, lengths: Vec<usize>) {
        for (size, &length) in layout.fields.all[field].sizes.iter().zip(&lengths) {
            layout.fields.measured(size).into_iter().for_each(|own| self.infer(own, length, line));
        }
        self.measured.push((field, line, lengths));
    }

    fn infer(&mut self, field: usize, value: usize, line: u64) {
        if self.given[field].is_empty() {
            (self.given[field], self.lines[field]) = (vec![value as i64], vec![(0, line)]);
        }
    }

    /// The case, once every number is known and agrees with the lengths that were found.
    pub fn finish(&mut self, layout: &InputLayout) -> Result<Case> {
        let (fields, line) = (&layout.fields, self.line_of(Culprit::Cell(0)));
        let lengths = [self.shape.0, self.shape.1];
        for (side, length) in fields.sides.into_iter().flatten().zip(lengths) {
            let Side::Field(field) = side else { continue };
            self.infer(field, length, line);
            if fields.is_written(field) && self.given[field] != [length as i64] {
                let name = fields.grid_name().unwrap_or_default();
                return Err(misfit(line, name.into(), length, self.given[field][0]));
            }
        }
        for marks in &layout.promises.marks {
            let count = marks.values().iter().filter(|mark| self.cells.contains(mark)).count();
            marks.counter().into_iter().for_each(|field| self.infer(field, count, line));
        }
        // Any number that is still unknown becomes 0, since an empty table does not show how long
        // its rows would be.
        for field in (0..fields.all.len()).filter(|&field| fields.all[field].is_number()) {
            self.infer(field, 0, line);
        }
        let numbers = fields.numbers(&self.given);
        for (field, line, found) in &self.measured {
            let field = &fields.all[*field];
            let mut pairs = found.iter().zip(field.lengths(&numbers)?);
            if let Some((&found, due)) = pairs.find(|(found, due)| **found != *due) {
                return Err(misfit(*line, field.name.as_str().into(), found, due as i64));
            }
        }
        Ok(layout.case(self.shape, &std::mem::take(&mut self.cells), self.given.clone()))
    }

    pub fn line_of(&self, culprit: Culprit) -> u64 {
        let line = match culprit {
            Culprit::Cell(index) => {
                let mut end = 0;
                let row = self.rows.iter().find(|&&(_, length)| {
                    end += length;
                    index < end
                });
                row.map(|&(line, _)| line)
            }
            Culprit::Item(field, index) => {
                self.lines[field].iter().rfind(|&&(first, _)| first <= index).map(|&(_, line)| line)
            }
            Culprit::Case => None,
        };
        let firsts = self.lines.iter().filter_map(|lines| Some(lines.first()?.1));
        line.or_else(|| firsts.chain(self.rows.first().map(|&(line, _)| line)).min()).unwrap_or(1)
    }

    /// The grid's shape, if the rows as written are its rows.
    pub fn shape_by_rows(&self, layout: &InputLayout) -> Result<(usize, usize)> {
        let &(_, first) = self.rows.first().filter(|_| !self.cells.is_empty()).ok_or_else(empty)?;
        for (row, &(line, length)) in self.rows.iter().enumerate() {
            let due = layout.width(row, first);
            if length != due {
                return Err(misfit(line, phrase!("row {row}", row = row), length, due as i64));
            }
        }
        Ok((self.rows.len(), layout.width(self.rows.len() - 1, first)))
    }

    /// The shape of a grid of numbers with no size line. Two or more lines that make a grid at
    /// least two cells wide are its rows. Otherwise the count of numbers gives the shape where it
    /// can, whatever the line breaks.
    pub fn shape_by_count(&self, layout: &InputLayout) -> Result<(usize, usize)> {
        let count = self.cells.len();
        let by_count = match layout.shape {
            Shape::Triangle => Some(((2 * count).isqrt(), (2 * count).isqrt())),
            Shape::Square => Some((count.isqrt(), count.isqrt())),
            Shape::Rectangle => {
                let cols = *layout.cols.start();
                (cols == *layout.cols.end()).then_some((count / cols, cols))
            }
        };
        let by_count = by_count.filter(|&shape| count > 0 && layout.cells(shape) == count);
        match (self.shape_by_rows(layout), by_count) {
            (Ok(shape @ (2.., 2..)), _) | (_, Some(shape)) => Ok(shape),
            (by_rows, None) => by_rows,
        }
    }
}

/// The error for an array, or a row, of the wrong length.
pub(super) fn misfit(line: u64, name: Phrase, length: usize, due: i64) -> Error {
    let message = phrase!(
        "{name} has a length of {length}, where {due} is due; mend it or its size",
        name = name,
        length = length,
        due = due
    );
    at(line, message)
}
