//! Grids written as text.

use std::io::Read;

use pathsweep::{Grid, Number, Result, RowSource};

use crate::file::Source;
use crate::input::{Input, read_error};
use crate::{Reader, invalid};

pub(crate) fn open(mut input: Input, _reader: &Reader) -> Result<Box<dyn Source>> {
    let mut text = String::new();
    input.read_to_string(&mut text).map_err(read_error)?;
    let mut grid = Text::default();
    for (line, number) in text.lines().zip(1..) {
        let before = grid.floats.len();
        for field in line.split([' ', '\t', ',']).filter(|field| !field.is_empty()) {
            let value: Number = field
                .parse()
                .map_err(|_| invalid(format!("line {number}: {field:?} is not a number")))?;
            grid.floats.push(value.to_f64());
            if let Number::Int(value) = value {
                grid.integers.push(value);
            }
        }
        match grid.floats.len() - before {
            0 => continue,
            width if before == 0 || width == grid.width => grid.width = width,
            width => {
                return Err(invalid(format!("line {number}: {width} cells, not {}", grid.width)));
            }
        }
        grid.lines.push(number);
    }
    if grid.lines.is_empty() {
        return Err(invalid("there are no numbers in it"));
    }
    Ok(Box::new(grid))
}

#[derive(Default)]
struct Text {
    integers: Vec<i64>,
    floats: Vec<f64>,
    lines: Vec<u64>,
    width: usize,
    row: usize,
}

impl Source for Text {}

impl RowSource for Text {
    fn read(&mut self, max_rows: usize) -> Result<Option<Grid<'_>>> {
        let rows = max_rows.min(self.lines.len() - self.row);
        let cells = self.row * self.width..(self.row + rows) * self.width;
        self.row += rows;
        if rows == 0 {
            Ok(None)
        } else if self.integers.len() == self.floats.len() {
            Grid::new(&self.integers[cells], (rows, self.width)).map(Some)
        } else {
            Grid::new(&self.floats[cells], (rows, self.width)).map(Some)
        }
    }

    fn locate(&self, (row, _): (usize, usize)) -> Option<String> {
        self.lines.get(row).map(|line| format!("line {line}"))
    }
}
