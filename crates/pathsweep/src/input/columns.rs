//! Some columns of a grid, in any order, gathered as a sweep needs them.

use std::collections::HashMap;
use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use super::copy::with_word;
use super::{Buffer, LazyGrid, Strides, Supply, WindowRequest};
use crate::area::Pos;
use crate::error::phrase;
use crate::{Error, Grid, Input, Result};

/// A grid that is never stored: its column `j` is column `index[j]` of another grid.
///
/// This lays a transcript over a model's scores for each class. An hour of frames against all its
/// tokens would not fit in memory, while the scores do.
///
/// ```
/// use pathsweep::{Columns, Grid, Number, Preset, Solver};
///
/// let scores = Grid::from_rows(&[[9, 0], [1, 8], [2, 7], [6, 3]]);
/// let spelled = Columns::new(scores, &[0, 1, 0])?;
/// let aligned = Solver::new(&Preset::Align.into()).solve(&spelled)?;
/// assert_eq!(aligned.best().score(), Number::Int(30));
/// # Ok::<(), pathsweep::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Columns<'a> {
    scores: Grid<'a>,
    index: &'a [usize],
    pairs: Option<ColumnPairs>,
}

/// A long index, two columns at a time. A transcript has few different pairs of neighbours, so each
/// row looks those up once, and then copies two cells at a time.
#[derive(Clone, Debug)]
struct ColumnPairs {
    distinct: Vec<[usize; 2]>,
    /// For each pair of the index, its position in `distinct`.
    codes: Vec<u16>,
}

impl ColumnPairs {
    /// `None` unless the pairs repeat often enough to make this faster.
    fn new(index: &[usize]) -> Option<Self> {
        const SHORTEST: usize = 1024;
        if index.len() < SHORTEST {
            return None;
        }
        let (mut distinct, mut codes, mut known) = (Vec::new(), Vec::new(), HashMap::new());
        for &pair in index.as_chunks().0 {
            let code = *known.entry(pair).or_insert_with(|| {
                distinct.push(pair);
                distinct.len() - 1
            });
            codes.push(u16::try_from(code).ok().filter(|_| code < index.len() / 8)?);
        }
        Some(Self { distinct, codes })
    }
}

impl<'a> Columns<'a> {
    /// Takes the columns of `scores` that `index` lists, with their walls. A column may be listed
    /// many times.
    ///
    /// # Errors
    /// If `index` names a column that `scores` does not have.
    pub fn new(scores: Grid<'a>, index: &'a [usize]) -> Result<Self> {
        match index.iter().position(|&col| col >= scores.cols) {
            None => Ok(Self { scores, index, pairs: ColumnPairs::new(index) }),
            Some(place) => Err(Error::input(phrase!(
                "index[{place}] is {col}, but the scores have only {cols} columns",
                place,
                col = index[place],
                cols = scores.cols
            ))
            .advise("count them from 0")),
        }
    }

    /// The rows of the scores, and the length of the index.
    pub fn shape(&self) -> (usize, usize) {
        (self.scores.rows, self.index.len())
    }

    #[cfg(test)]
    pub(super) fn is_paired(&self) -> bool {
        self.pairs.is_some()
    }

    /// The grid that the columns are taken from.
    pub(crate) fn scores(&self) -> Grid<'a> {
        self.scores
    }

    /// The column of the scores that column `col` of this grid is taken from.
    pub(crate) fn source(&self, col: usize) -> usize {
        self.index[col]
    }

    /// Fills each row of `out` with the columns `cols`, taken from that row of `cells`. The rows of
    /// `out` lie `pitch` apart. `cells` and `out` are given as bytes, with `size` bytes to a cell.
    pub(crate) fn gather(
        &self,
        (cells, layout, size): (&[u8], Strides, usize),
        cols: Range<usize>,
        (out, pitch): (&mut [u8], usize),
    ) {
        with_word!(size, W => {
            self.gather_words::<W>((cast_slice(cells), layout), cols, (cast_slice_mut(out), pitch));
        });
    }

    #[inline(never)]
    fn gather_words<C: Copy>(
        &self,
        (cells, layout): (&[C], Strides),
        cols: Range<usize>,
        (out, pitch): (&mut [C], usize),
    ) {
        let pairs = self.pairs.as_ref().filter(|pairs| 4 * pairs.distinct.len() < cols.len());
        let mut table = Vec::new();
        for (row, out) in out.chunks_mut(pitch.max(1)).enumerate() {
            let out = &mut out[..cols.len()];
            let cell = |col: usize| cells[layout.index(row, col)];
            let index = &self.index[cols.clone()];
            if let Some(ColumnPairs { distinct, codes }) = pairs {
                table.clear();
                table.extend(distinct.iter().map(|&[left, right]| [cell(left), cell(right)]));
                // The window may begin or end in the middle of a pair.
                (out[0], out[index.len() - 1]) = (cell(index[0]), cell(index[index.len() - 1]));
                let whole = out[cols.start % 2..].as_chunks_mut().0;
                look_up(&table, &codes[cols.start.div_ceil(2)..], whole);
            } else if layout.col_stride == 1 {
                look_up(&cells[layout.index(row, 0)..], index, out);
            } else {
                out.iter_mut().zip(index).for_each(|(place, &col)| *place = cell(col));
            }
        }
    }
}

/// Sets each of `out` to the entry of `table` that `index` names.
fn look_up<T: Copy, I: Copy + Into<usize>>(table: &[T], index: &[I], out: &mut [T]) {
    // The compiler does not unroll a loop that checks bounds.
    let (chunks, rest) = out.as_chunks_mut::<8>();
    for (out, index) in chunks.iter_mut().zip(index.as_chunks::<8>().0) {
        out.iter_mut().zip(index).for_each(|(place, &at)| *place = table[at.into()]);
    }
    let index = &index[8 * chunks.len()..];
    rest.iter_mut().zip(index).for_each(|(place, &at)| *place = table[at.into()]);
}

impl<'a> From<&'a Columns<'_>> for Input<'a> {
    fn from(columns: &'a Columns<'_>) -> Self {
        Self::of(Supply::Lazy(columns))
    }
}

impl LazyGrid for Columns<'_> {
    fn shape(&self) -> Pos {
        self.shape()
    }

    fn is_float(&self) -> bool {
        self.scores.is_float()
    }

    fn work(&self) -> usize {
        1
    }

    fn has_walls(&self) -> bool {
        self.scores.has_walls()
    }

    fn as_columns(&self) -> Option<&Columns<'_>> {
        Some(self)
    }

    fn window<'b>(&'b self, request: WindowRequest, buffer: &'b mut Buffer) -> Result<Grid<'b>> {
        let scores = self.scores.window(request.area.rows, 0..self.scores.cols);
        let cols = request.area.cols;
        buffer.reset(scores.cells.kind(), (scores.rows, cols.len()), scores.has_walls());
        let (out, flags) = buffer.bytes();
        let cells = (scores.cells.bytes(), scores.layout, scores.cells.kind().size());
        self.gather(cells, cols.clone(), (out, cols.len()));
        if let Some((walls, layout)) = scores.walls {
            self.gather((walls, layout, 1), cols.clone(), (flags, cols.len()));
        }
        Ok(buffer.view())
    }
}
