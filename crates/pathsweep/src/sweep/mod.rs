//! One pass down the grid, a block of rows at a time.

mod blocks;
mod checkpoint;
mod context;
mod diagonals;
pub(crate) mod fold;
mod lanes;
mod local_costs;
mod needs;
mod passes;
mod pipeline;
mod run;
mod staged;
mod sweeper;
mod tabulate;
mod walk_back;

use blocks::Blocks;
use checkpoint::{Checkpoint, History};
use context::Context;
pub(crate) use context::Counted;
use lanes::{AnySweeper, with_sweeper};
pub(crate) use needs::afford_states;
pub(crate) use passes::solve;
use sweeper::Sweeper;
pub(crate) use tabulate::tabulate;

use crate::area::UNKNOWN_HEIGHT;
use crate::error::phrase;
use crate::kernel::{Endpoints, Kernel, ScoredEnd, Seeds, Trace};
use crate::problem::{CellSet, Largest, Problem, Task, Window};
use crate::runtime::{Reporter, Spill, Threads};
use crate::simd::Element;
use crate::{Error, Goal, Grid, Number, Result, Sum};

/// What one sweep is to do: a leg of the path, or all of it.
struct Leg {
    pub goal: Goal,
    pub first_row: usize,
    pub start: CellSet,
    pub seeds: Option<Seeds>,
    pub end: CellSet,
    pub with_path: bool,
    /// Whether the scores of its cells will be [recorded](crate::kernel::Record).
    pub records: bool,
    /// The float type to sum in, if the solve is known to be float.
    pub sum: Option<Sum>,
    /// How many sweeps share the budget.
    pub sharers: usize,
}

impl Leg {
    /// The whole of `problem`, for one goal.
    pub fn whole(problem: &Problem, goal: Goal, sum: Option<Sum>) -> Self {
        let (start, end) = (problem.start.clone(), problem.end.clone());
        Self {
            goal,
            first_row: 0,
            start,
            seeds: None,
            end,
            with_path: false,
            records: false,
            sum,
            sharers: 1,
        }
    }
}

/// One pass down the grid, for one goal and one leg.
struct Sweep<'a> {
    context: Context<'a>,
    sweeper: AnySweeper,
    history: History,
    can_replay: bool,
    threads: Threads,
    /// The next row to sweep.
    pub row: usize,
}

impl<'a> Sweep<'a> {
    pub fn new(task: &mut Task, problem: &'a Problem<'a>, leg: Leg) -> Result<Self> {
        let blocks = Blocks::new(task, problem, &leg)?;
        let seeds = leg.seeds.iter().flatten().flatten().map(|seed| seed.to_f64().abs());
        let largest = Largest {
            cell: seeds.filter(|size| size.is_finite()).fold(0.0, f64::max),
            penalty: 0.0,
        };
        let endpoints = Endpoints::new(leg.start, leg.seeds, leg.end);
        let trace = leg.with_path.then(|| match problem.rows {
            UNKNOWN_HEIGHT => Trace::default(),
            rows => Trace::with_room(
                blocks.choice_bytes(problem, (rows, problem.widest_span())).min(blocks.trace_room),
            ),
        });
        let sweeper = match leg.sum {
            Some(Sum::F64) => AnySweeper::F64(Sweeper::new(problem, task.reporter)?),
            None if blocks.kernel == Kernel::Reach => {
                AnySweeper::F64(Sweeper::new(problem, task.reporter)?)
            }
            Some(Sum::F32) | None => AnySweeper::F32(Sweeper::new(problem, task.reporter)?),
        };
        let is_float = leg.sum.is_some();
        let in_place = Context::may_read_in_place(problem, is_float);
        let (goal, backend, can_replay) =
            (leg.goal, task.settings.backend, task.feeds.cells.can_replay());
        let (spill, above) =
            (Spill::new(blocks.checkpoint_room), Checkpoint::blank(&sweeper, is_float));
        Ok(Self {
            context: Context {
                problem,
                goal,
                backend,
                blocks,
                endpoints,
                trace,
                recording: None,
                is_float,
                largest,
                in_place,
            },
            sweeper,
            history: History { stretches: Vec::new(), spill, top: leg.first_row, above },
            can_replay,
            threads: task.settings.threads,
            row: leg.first_row,
        })
    }

    /// Sweeps `window`, which begins at the next row.
    pub fn advance(&mut self, window: &Window, reporter: &mut Reporter) -> Result<()> {
        self.make_ready_for(window.cells(), reporter)?;
        let problem = self.context.problem;
        while !with_sweeper!(&mut self.sweeper, sweeper => sweeper.advance(&mut self.context, window, reporter))?
        {
            self.sweeper = match &mut self.sweeper {
                AnySweeper::F32(sweeper) => AnySweeper::F64(sweeper.convert(problem, reporter)?),
                any => AnySweeper::I64(
                    with_sweeper!(any, sweeper => sweeper.convert(problem, reporter)?),
                ),
            };
        }
        self.row = window.area.rows.end;
        Ok(())
    }

    fn make_ready_for(&mut self, cells: Grid<'_>, reporter: &mut Reporter) -> Result<()> {
        let Context { trace, blocks, .. } = &self.context;
        if trace.as_ref().is_some_and(|trace| trace.size() > blocks.trace_room) {
            self.put_stretch_away(reporter)?;
        }
        if cells.cells.kind().is_float() && !self.context.is_float {
            self.become_float(reporter)?;
        }
        Ok(())
    }

    /// Carries on in `f64`, as the first decimal in a stream demands.
    fn become_float(&mut self, reporter: &mut Reporter) -> Result<()> {
        let problem = self.context.problem;
        if let AnySweeper::I64(sweeper) = &mut self.sweeper {
            let best = self.context.endpoints.findings.best.and_then(|best| best.score.to_i64());
            if sweeper
                .snapshot(reporter)?
                .scores
                .iter()
                .copied()
                .chain(best)
                .any(|score| !score.is_wall() && score.is_above_floor() && score.abs() > 1 << 53)
            {
                let cell = problem.to_input((self.row, 0));
                let message = phrase!(
                    "decimals begin in row {row}, after exact sums past 2^53, which a float would round",
                    row = self.row
                );
                let advice = "sum in floats from the start";
                return Err(Error::input(message).at(cell).suggest(advice, "sum", Sum::F64));
            }
        }
        self.sweeper = AnySweeper::F64(
            with_sweeper!(&mut self.sweeper, sweeper => sweeper.convert(problem, reporter)?),
        );
        self.context.is_float = true;
        self.context.in_place = Context::may_read_in_place(problem, true);
        Ok(())
    }

    /// The scores into a cell of the last row swept, for each state.
    fn scores_at(&self, col: usize) -> Seeds {
        let states = 0..self.context.problem.states.len();
        with_sweeper!(&self.sweeper, sweeper => {
            states.map(|state| Some(sweeper.front.row(0, state)[col]).filter(|score| !score.is_wall()).map(Element::to_number)).collect()
        })
    }

    /// Calls `visit` with each column of the last row swept that a path reaches, and the best score
    /// over its states.
    pub fn each_score(&self, mut visit: impl FnMut(usize, Number)) {
        with_sweeper!(&self.sweeper, sweeper => {
            let rows: Vec<_> = (0..self.context.problem.states.len()).map(|state| sweeper.front.row(0, state)).collect();
            for col in sweeper.front.span(0) {
                let best = rows.iter().map(|row| row[col]).fold(Element::WALL, |best, score| if score < best { score } else { best });
                if !best.is_wall() {
                    visit(col, best.to_number());
                }
            }
        });
    }

    /// The best end that the sweep found. `problem` has the grid's true height, which for a stream
    /// is known only once it has ended.
    fn best_end(&mut self, problem: &Problem) -> Option<ScoredEnd> {
        let endpoints = &mut self.context.endpoints;
        if self.context.problem.rows == UNKNOWN_HEIGHT {
            endpoints.end = problem.end.clone();
            with_sweeper!(&mut self.sweeper, sweeper => endpoints.end_row(problem, self.row - 1, &mut sweeper.front));
        }
        endpoints.findings.best
    }

    pub fn engine(&self) -> &'static str {
        match (&self.sweeper, self.context.blocks.kernel) {
            (AnySweeper::I64(_), Kernel::Rows | Kernel::Corner | Kernel::Wavefront) => {
                Kernel::Scan.name()
            }
            (_, kernel) => kernel.name(),
        }
    }
}

fn input_changed() -> Error {
    Error::input("the input changed while it was being solved")
        .advise("solve a copy that nothing writes to")
}
