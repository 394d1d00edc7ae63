//! Cells that have been parsed, in the narrowest type that holds them exactly.

use pathsweep::{Grid, Result};

use super::spelling::Value;

enum Values {
    Narrow(Vec<i32>),
    Wide(Vec<i64>),
    Float(Vec<f64>),
}

macro_rules! with_values {
    ($values:expr, $vec:ident => $body:expr) => {
        match $values {
            Values::Narrow($vec) => $body,
            Values::Wide($vec) => $body,
            Values::Float($vec) => $body,
        }
    };
}

/// The cells parsed so far: any number of whole rows, and then the part of the row being read.
pub(super) struct Block {
    values: Values,
    /// Whether each cell is a wall. The list stops at the last wall, so it is empty for most
    /// blocks.
    walls: Vec<bool>,
    /// The length of each row, once they differ.
    lengths: Vec<usize>,
    pub rows: usize,
    pub widest: usize,
    /// How many cells the whole rows have.
    pub done: usize,
}

impl Block {
    pub fn new(is_float: bool) -> Self {
        let values = if is_float { Values::Float(Vec::new()) } else { Values::Narrow(Vec::new()) };
        Self { values, walls: Vec::new(), lengths: Vec::new(), rows: 0, widest: 0, done: 0 }
    }

    #[inline]
    pub fn len(&self) -> usize {
        with_values!(&self.values, values => values.len())
    }

    #[inline]
    pub fn is_float(&self) -> bool {
        matches!(self.values, Values::Float(_))
    }

    /// The cells, if the block is float.
    #[inline]
    pub fn floats(&mut self) -> Option<&mut Vec<f64>> {
        if let Values::Float(values) = &mut self.values { Some(values) } else { None }
    }

    /// The cells of the row being read, with `wall` for each wall.
    pub fn row(&self, wall: f64) -> impl Iterator<Item = f64> {
        (self.done..self.len()).map(move |at| match &self.values {
            _ if self.walls.get(at) == Some(&true) => wall,
            Values::Narrow(values) => values[at].into(),
            Values::Wide(values) => values[at] as f64,
            Values::Float(values) => values[at],
        })
    }

    /// Empties the block. It stays float if it was.
    pub fn clear(&mut self) {
        if matches!(self.values, Values::Wide(_)) {
            self.values = Values::Narrow(Vec::new());
        }
        self.truncate(0);
        self.lengths.clear();
        (self.rows, self.widest, self.done) = (0, 0, 0);
    }

    pub fn truncate(&mut self, cells: usize) {
        with_values!(&mut self.values, values => values.truncate(cells));
        self.walls.truncate(cells);
    }

    #[inline(always)]
    pub fn push(&mut self, value: Value) {
        match (&mut self.values, value) {
            (Values::Float(values), Value::Float(value)) => values.push(value),
            (Values::Float(values), Value::Int(value)) => values.push(value as f64),
            (Values::Wide(values), Value::Int(value)) => values.push(value),
            (Values::Narrow(values), Value::Int(value)) if i32::try_from(value).is_ok() => {
                values.push(value as i32);
            }
            (_, Value::Wall) => {
                self.mark_wall(self.len());
                with_values!(&mut self.values, values => values.push(Default::default()));
            }
            _ => self.widen_and_push(value),
        }
    }

    #[cold]
    fn widen_and_push(&mut self, value: Value) {
        self.values = match (&self.values, value) {
            (Values::Narrow(old), Value::Int(new)) => {
                Values::Wide(old.iter().map(|&old| old.into()).chain([new]).collect())
            }
            (Values::Narrow(old), Value::Float(new)) => {
                Values::Float(old.iter().map(|&old| old.into()).chain([new]).collect())
            }
            (Values::Wide(old), Value::Float(new)) => {
                Values::Float(old.iter().map(|&old| old as f64).chain([new]).collect())
            }
            _ => unreachable!("every other value fits"),
        };
    }

    /// Adds many small integers, of which those equal to `wall` are walls. Tells whether any was.
    #[inline]
    pub fn extend(&mut self, new: impl Iterator<Item = i32> + Clone, wall: Option<i64>) -> bool {
        let first = self.len();
        match &mut self.values {
            Values::Narrow(values) => values.extend(new.clone()),
            Values::Wide(values) => values.extend(new.clone().map(i64::from)),
            Values::Float(values) => values.extend(new.clone().map(f64::from)),
        }
        if let Some(wall) = wall.and_then(|wall| i32::try_from(wall).ok())
            && new.clone().fold(false, |found, value| found | (value == wall))
        {
            self.walls.resize(first, false);
            self.walls.extend(new.map(|value| value == wall));
            return true;
        }
        false
    }

    fn mark_wall(&mut self, cell: usize) {
        self.walls.resize(cell, false);
        self.walls.push(true);
    }

    /// Makes a whole row of the next `length` cells.
    #[inline]
    pub fn end_row(&mut self, length: usize) {
        if length != self.widest || !self.lengths.is_empty() {
            if self.rows > 0 {
                self.lengths.resize(self.rows, self.widest);
                self.lengths.push(length);
            }
            self.widest = self.widest.max(length);
        }
        self.rows += 1;
        self.done += length;
    }

    /// Takes the whole rows away, and keeps the part of a row.
    pub fn take_rows(&mut self) -> Self {
        let values = match &mut self.values {
            Values::Narrow(values) => Values::Narrow(values.split_off(self.done)),
            Values::Wide(values) => Values::Wide(values.split_off(self.done)),
            Values::Float(values) => Values::Float(values.split_off(self.done)),
        };
        let walls = self.walls.split_off(self.done.min(self.walls.len()));
        std::mem::replace(self, Self { values, walls, ..Self::new(false) })
    }

    /// The rows, padded with walls to the widest. No row may be unfinished.
    pub fn finish(&mut self) -> Result<Grid<'_>> {
        let shape = (self.rows, self.widest);
        if !(self.walls.is_empty() && self.lengths.is_empty()) {
            self.walls.resize(self.done, false);
        }
        if !self.lengths.is_empty() {
            pad(&mut self.walls, &self.lengths, self.widest, true);
            with_values!(&mut self.values, values => {
                pad(values, &self.lengths, self.widest, Default::default());
            });
        }
        let grid = with_values!(&self.values, values => Grid::new(values, shape))?;
        if self.walls.is_empty() {
            Ok(grid)
        } else {
            grid.with_walls(Grid::new(&self.walls, shape)?)
        }
    }
}

/// Spreads rows of the given `lengths` out to `width`, in place.
fn pad<T: Copy>(cells: &mut Vec<T>, lengths: &[usize], width: usize, filler: T) {
    let mut end = cells.len();
    cells.resize(lengths.len() * width, filler);
    for (row, &length) in lengths.iter().enumerate().rev() {
        cells.copy_within(end - length..end, row * width);
        cells[row * width + length..(row + 1) * width].fill(filler);
        end -= length;
    }
}
