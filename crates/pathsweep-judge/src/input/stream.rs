//! Grids that follow a size line, and so can be solved as they are read.

use std::io::Read;

use pathsweep::__private::{Phrase, phrase};
use pathsweep::{Grid, Result, RowSource};
use pathsweep_io::__private::{Integers, Tokens};

use super::cases::{self, NumberSource, cut_off, read_numbers};
use super::{Draft, Input};
use crate::Case;
use crate::problem::{Line, Shape};

/// A grid wider than this must show a whole row before the solver allocates for its width.
const TRUSTED_COLS: usize = 1 << 14;

/// Calls `each` with the number, from 1, and the rows of each grid. `each` must read all the rows.
pub(super) fn each_case<R: Read>(
    input: &Input,
    mut tokens: Tokens<R>,
    mut each: impl FnMut(u64, &mut Rows<R>) -> Result<()>,
) -> Result<()> {
    let layout = &input.problem.layout;
    let Line::Numbers(sizes) = &layout.fields.lines[0] else {
        unreachable!("a size line is first")
    };
    cases::each_case(layout, &mut tokens, |number, tokens| {
        let mut draft = Draft::new(layout);
        if !read_numbers(layout, tokens, sizes, &mut draft)? {
            return Ok(false);
        }
        let shape = cases::shape(input, &draft, tokens.line())?;
        each(number, &mut Rows::new(input, tokens, shape)?).map(|()| true)
    })
}

impl<R: Read> NumberSource for Tokens<R> {
    fn next_integer(&mut self) -> Result<Option<i64>> {
        Tokens::next_integer(self)
    }

    fn line(&self) -> u64 {
        Tokens::line(self)
    }

    fn is_at_end(&mut self) -> Result<bool> {
        Tokens::is_at_end(self)
    }
}

/// The rows of one grid, read once.
pub(super) struct Rows<'a, R> {
    input: &'a Input<'a>,
    tokens: &'a mut Tokens<R>,
    shape: (usize, usize),
    size_line: u64,
    /// The first row of the latest block, and the row after its last.
    block: (usize, usize),
    /// Whether the latest block was read ahead, and the solver has yet to see it.
    is_ahead: bool,
    /// The latest block of a triangle, whose rows must be made equally long.
    padded: Case,
}

impl<'a, R: Read> Rows<'a, R> {
    fn new(input: &'a Input, tokens: &'a mut Tokens<R>, shape: (usize, usize)) -> Result<Self> {
        let (size_line, is_ahead, padded) =
            (tokens.line(), shape.1 > TRUSTED_COLS, Case::default());
        let mut rows = Self { input, tokens, shape, size_line, block: (0, 0), is_ahead, padded };
        if is_ahead {
            rows.advance(1)?;
        }
        Ok(rows)
    }

    /// Reads whatever the solver left.
    pub fn skip_rest(&mut self) -> Result<()> {
        while self.read(usize::MAX)?.is_some() {}
        Ok(())
    }

    /// Reads the next block, of at most `rows` rows.
    fn advance(&mut self, rows: usize) -> Result<()> {
        let first = self.block.1;
        self.block = (first, first + rows.min(self.shape.0 - first));
        let count = self.index((self.block.1, 0));
        let found = self.tokens.fill(count)?.len();
        if found == count {
            return Ok(());
        }
        let cells = |rows| self.input.problem.layout.cells((rows, self.shape.1));
        Err(cut_off(self.tokens.line(), cells(first) + found, cells(self.shape.0), self.size_line))
    }

    /// A copy of the numbers of the latest block.
    fn values(&self) -> Vec<i64> {
        match self.tokens.filled() {
            Integers::Narrow(values) => values.iter().map(|&value| value.into()).collect(),
            Integers::Wide(values) => values.to_vec(),
        }
    }

    /// Where a cell is among the numbers of the latest block.
    fn index(&self, (row, col): (usize, usize)) -> usize {
        let before = |row| self.input.problem.layout.cells((row, self.shape.1));
        before(row) - before(self.block.0) + col
    }
}

impl<R: Read> RowSource for Rows<'_, R> {
    fn read(&mut self, max_rows: usize) -> Result<Option<Grid<'_>>> {
        if !std::mem::take(&mut self.is_ahead) {
            if self.block.1 == self.shape.0 {
                return Ok(None);
            }
            // Small blocks keep memory flat, but the solver wants a good strip of a wide grid.
            self.advance(max_rows.min((2048 / self.shape.1).max(64)))?;
        }
        let (rows, cols) = (self.block.0..self.block.1, self.shape.1);
        if self.input.problem.layout.shape == Shape::Triangle {
            let values = self.values();
            let row = |row| values[self.index((row, 0))..self.index((row + 1, 0))].iter().copied();
            self.padded = Case::from_rows(cols, rows.map(row));
            return Ok(Some(self.padded.grid()));
        }
        match self.tokens.filled() {
            Integers::Narrow(values) => Grid::new(values, (rows.len(), cols)).map(Some),
            Integers::Wide(values) => Grid::new(values, (rows.len(), cols)).map(Some),
        }
    }

    fn shape(&self) -> Option<(usize, usize)> {
        Some(self.shape)
    }

    fn place(&self, cell: (usize, usize)) -> Option<Phrase> {
        let (first, last) = (self.size_line, self.tokens.line());
        Some(if (self.block.0..self.block.1).contains(&cell.0) {
            phrase!("line {line}", line = self.tokens.line_of(self.index(cell)))
        } else if last == first + self.block.1 as u64 {
            // The lines of earlier blocks are not kept. But so far the input has had one line for
            // each row, so the row gives the line.
            phrase!("line {line}", line = first + 1 + cell.0 as u64)
        } else if last == first {
            phrase!("line {line}", line = first)
        } else {
            phrase!("between line {first} and line {last}", first, last)
        })
    }
}
