//! An input that many solves can read at once.

use crate::area::{Area, Pos};
use crate::input::{Buffer, LazyGrid, Supply};
use crate::problem::{Feed, Holding, Orientation};
use crate::runtime::Reporter;
use crate::{Grid, Input, Result, Solver};

/// How many cells of a row source are copied at once.
const CELLS_AT_ONCE: usize = 1 << 16;

pub(super) struct Shared<'a> {
    cells: SharedGrid<'a>,
    grids: Vec<(String, SharedGrid<'a>)>,
}

enum SharedGrid<'a> {
    View(Grid<'a>),
    Lazy(&'a dyn LazyGrid),
    /// A copy of a row source, which could itself be read only once.
    Copy(Buffer),
}

impl<'a> Shared<'a> {
    /// Borrows the grids of `input`, and copies its row sources. Also returns the `solver`, with
    /// what the copies leave of its budget.
    pub fn new<'s>(input: Input<'a>, solver: &Solver<'s>) -> Result<(Self, Solver<'s>)> {
        let (reporter, budget) = (&mut Reporter::new(solver.watcher), solver.settings.budget());
        let mut used = 0;
        let mut keep = |supply, ragged| -> Result<SharedGrid<'a>> {
            let source = match supply {
                Supply::Grid(grid) => return Ok(SharedGrid::View(grid)),
                Supply::Lazy(lazy) => return Ok(SharedGrid::Lazy(lazy)),
                Supply::Source(source) => source,
            };
            let (orientation, memory) =
                (Orientation::default(), budget.whole.saturating_sub(used) / 4);
            let holding = Holding { orientation, ragged, memory, check_size: &|_| Ok(()) };
            let mut feed = Feed::hold(source, holding, reporter)?;
            let (shape @ (rows, cols), mut copy) = (feed.shape(), Buffer::new());
            let height = CELLS_AT_ONCE.div_ceil(cols.max(1));
            for top in (0..rows).step_by(height).filter(|_| cols > 0) {
                let area = Area { rows: top..rows.min(top + height), cols: 0..cols };
                let block = feed.window_of_input(area, false)?.expect("it is held");
                if top == 0 {
                    let bytes =
                        (block.cells.kind().size() + 1) as u128 * rows as u128 * cols as u128;
                    // The budget that a refusal names must also leave room to solve.
                    budget.afford(
                        "holding the grid for each site in turn",
                        2 * (used as u128 + bytes),
                    )?;
                    copy.reserve(block.cells.kind(), shape, block.walls.is_some())?;
                    used += bytes as usize;
                    copy.reset(block.cells.kind(), shape, block.walls.is_some());
                }
                copy.paste((top, 0), block);
                reporter.work(block.rows * cols)?;
            }
            Ok(SharedGrid::Copy(copy))
        };
        let cells = keep(input.cells, solver.rules.ragged)?;
        let grids = input.grids.into_iter().map(|(name, grid)| Ok((name, keep(grid, false)?)));
        let grids = grids.collect::<Result<_>>()?;
        Ok((Self { cells, grids }, solver.less_memory(used)))
    }

    pub fn input(&self) -> Input<'_> {
        let grids = self.grids.iter().map(|(name, grid)| (name.clone(), grid.supply())).collect();
        Input { cells: self.cells.supply(), grids }
    }

    pub fn shape(&self) -> Pos {
        match &self.cells {
            SharedGrid::View(grid) => grid.shape(),
            SharedGrid::Lazy(lazy) => lazy.shape(),
            SharedGrid::Copy(copy) => copy.view().shape(),
        }
    }
}

impl SharedGrid<'_> {
    fn supply(&self) -> Supply<'_> {
        match self {
            Self::View(grid) => Supply::Grid(*grid),
            Self::Lazy(lazy) => Supply::Lazy(*lazy),
            Self::Copy(copy) => Supply::Grid(copy.view()),
        }
    }
}
