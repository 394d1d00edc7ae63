//! Choosing an engine for each question about a program, and putting its answer in the user's terms.

use num_bigint::BigUint;

use super::{Ends, Inquiry, ask, no_path};
use crate::algebra::{Algebra, BestPaths, Mass, Paths, PathsModulo, SoftMin};
use crate::area::Pos;
use crate::network::{self, Aim, Room, SINK, Tree};
use crate::program::{Joining, Program, Route, Score, Walker};
use crate::runtime::{Reporter, pages};
use crate::solve::questions::check_one_goal;
use crate::solve::{Count, Counting, Soft};
use crate::{
    Best, Combine, Engine, Error, ErrorKind, Goal, Input, Number, Result, ScoreTable, Scores,
    Solution, Solver, Sum, lines,
};

pub(in crate::solve) fn solve(solver: &Solver, input: Input) -> Result<Solution> {
    ask((solver, input, Ends::Needed), Some(&|solver, input| solver.solve(input)), |inquiry| {
        let mut solution = Solution { shape: (0, 0), engine: "", answers: Vec::new() };
        for &goal in inquiry.rules.goal.each() {
            let (mut program, room) = inquiry.program(goal)?;
            let (engine, route) = inquiry.best(&program, room)?;
            let Some(route) = route else {
                return Err(no_path::diagnose(inquiry, &mut program, room));
            };
            (solution.shape, solution.engine) = (program.shape, engine);
            solution.answers.push(best(&program, route, inquiry.settings.path));
        }
        Ok(solution)
    })
}

/// A route, as the user sees it.
fn best(program: &Program, Route { score, visits }: Route, with_path: bool) -> Best {
    let (formulas, mut states) = (program.formulas, Vec::new());
    let layers = || visits.iter().map(|&(node, _)| program.place(node).1);
    for ((name, _), state) in formulas.states.iter().zip(&program.layers.states) {
        states.push((name.clone(), layers().map(|layer| state.get(layer)).collect()));
    }
    for ((name, _), choice) in formulas.choices.iter().zip(&program.choices) {
        states.push((
            name.clone(),
            visits.iter().map(|&(_, pick)| choice.get(pick.into())).collect(),
        ));
    }
    states.retain(|_| with_path);
    let path = with_path.then(|| visits.iter().map(|&(node, _)| program.place(node).0).collect());
    Best { goal: program.scoring.goal, score: program.scoring.report(score), path, states }
}

impl Inquiry<'_, '_> {
    /// The plan of a sweep, if one serves and the engine is the planner's to choose.
    fn lines<'p>(&self, program: &'p Program<'p>) -> Option<lines::LinePlan<'p>> {
        (self.engine == Engine::Auto)
            .then(|| lines::LinePlan::new(program))
            .flatten()
            .filter(lines::LinePlan::sums_in::<f64>)
    }

    /// The name of the engine, and the best path if there is one.
    pub fn best(&mut self, program: &Program, room: Room) -> Result<(&'static str, Option<Route>)> {
        let (wanted, plan) = ((self.settings.path, self.settings.backend), self.lines(program));
        let reporter = &mut *self.reporter;
        match (plan, self.engine) {
            (Some(plan), _) if plan.sums_in::<f32>() => {
                return Ok(("lines", lines::best::<f32>(&plan, wanted, (room, reporter))?));
            }
            (Some(plan), _) => {
                return Ok(("lines", lines::best::<f64>(&plan, wanted, (room, reporter))?));
            }
            (_, Engine::Exhaustive) => {
                return Ok(("exhaustive", network::exhaustive(program, room, reporter)?));
            }
            (_, Engine::Auto) if program.problem.machine.can_loop() => {
                if let Some(route) = network::breadth_first(program, wanted.0, (room, reporter))? {
                    return Ok(("breadth-first", route));
                }
            }
            _ => {}
        }
        let tree = Tree::new((program, &mut Walker::new(program)), Aim::Sink, room, reporter)?;
        Ok(("network", tree.route(program)))
    }

    /// Shows `visit` the score into each node, or with `ends_only` that of each whole path.
    fn each_score(
        &mut self,
        (program, room): (&Program, Room),
        ends_only: bool,
        visit: OnScore,
    ) -> Result<()> {
        if let Some(plan) = self.lines(program) {
            return lines::scores::<f64>(
                &plan,
                (ends_only, self.settings.backend),
                (room, self.reporter),
                visit,
            );
        }
        let (walker, aim) =
            (&mut Walker::new(program), if ends_only { Aim::LegalPaths } else { Aim::Everything });
        let tree = Tree::new((program, walker), aim, room, self.reporter)?;
        // Paths that must close are shown from the best column to start in.
        let first_column = |node| program.layers.first_column.get(program.place(node).1);
        let best_column = tree.route(program).map(|route| first_column(route.visits[0].0));
        for (node, score) in tree.scores() {
            if ends_only {
                network::Network::links(walker, node, Some(score), self.reporter, &mut |link| {
                    if link.to == SINK {
                        visit(node, link.score);
                    }
                    Ok(())
                })?;
            } else if best_column.is_none_or(|column| column == first_column(node)) {
                visit(node, score);
            }
        }
        Ok(())
    }

    /// The value of all the legal paths, or of only the best.
    pub fn count<A: Algebra<f64>>(&mut self, algebra: A, only_best: bool) -> Result<A::Value> {
        let (program, room) = self.program(self.rules.goal.each()[0])?;
        let (backend, plan) = (self.settings.backend, self.lines(&program));
        match plan {
            Some(plan) if only_best => {
                let best = BestPaths::new(algebra, Combine::Sum);
                Ok(lines::fold(&plan, &best, backend, (room, self.reporter))?.1)
            }
            Some(plan) => lines::fold(&plan, &algebra, backend, (room, self.reporter)),
            None => {
                let is_open_to_memo = !only_best && self.engine == Engine::Auto;
                let by_memo = is_open_to_memo.then(|| {
                    network::count_by_memo(&program, &algebra, backend, (room, self.reporter))
                });
                match by_memo.transpose()?.flatten() {
                    Some(count) => Ok(count),
                    None => network::count(&program, (&algebra, only_best), (room, self.reporter)),
                }
            }
        }
    }
}

/// The best score offered so far at each place. The places are the cells of a table, or the ends.
struct BestByPlace<'p> {
    program: &'p Program<'p>,
    scores: Vec<Score>,
}

impl<'p> BestByPlace<'p> {
    fn new(program: &'p Program<'p>, count: usize, reporter: &mut Reporter) -> Result<Self> {
        Ok(Self { program, scores: pages::filled(Score::NONE, count, reporter)? })
    }

    fn offer(&mut self, place: usize, score: Score) {
        self.scores[place] = self.scores[place].min(score);
    }

    /// Offers `score` to the cell of `node`, where the places are the cells of a table.
    fn offer_node(&mut self, node: u64, score: Score) {
        self.offer((node / self.program.layers.count) as usize, score);
    }

    fn finish(self) -> Scores {
        let scoring = self.program.scoring;
        let numbers = self
            .scores
            .into_iter()
            .map(|score| (score != Score::NONE).then(|| scoring.report(score)));
        let none = if scoring.goal == Goal::Max { f64::NEG_INFINITY } else { f64::INFINITY };
        match scoring.sum {
            None => Scores::Int(
                numbers.map(|it| it.and_then(Number::to_i64).unwrap_or(i64::MAX)).collect(),
            ),
            Some(_) => Scores::Float(numbers.map(|it| it.map_or(none, Number::to_f64)).collect()),
        }
    }
}

/// A callback that is given a node and its score.
type OnScore<'a> = &'a mut dyn FnMut(u64, Score);

fn tabulate(
    inquiry: &mut Inquiry,
    fill: fn(&mut Inquiry, (&Program, Room), OnScore) -> Result<()>,
) -> Result<ScoreTable> {
    let (program, room) = inquiry.program(inquiry.rules.goal)?;
    let mut table = BestByPlace::new(
        &program,
        program.shape.0.saturating_mul(program.shape.1),
        inquiry.reporter,
    )?;
    fill(inquiry, (&program, room), &mut |node, score| table.offer_node(node, score))?;
    Ok(ScoreTable { shape: program.shape, scores: table.finish() })
}

pub(in crate::solve) fn table(solver: &Solver, input: Input) -> Result<ScoreTable> {
    check_one_goal(solver.rules, "table")?;
    ask((solver, input, Ends::Ignored), Some(&|solver, input| solver.table(input)), |inquiry| {
        tabulate(inquiry, |inquiry, program, visit| inquiry.each_score(program, false, visit))
    })
}

pub(in crate::solve) fn through(solver: &Solver, input: Input) -> Result<ScoreTable> {
    ask((solver, input, Ends::Needed), Some(&|solver, input| solver.through(input)), |inquiry| {
        tabulate(inquiry, |inquiry, (program, room), visit| {
            network::through(program, (room, inquiry.reporter), visit)
        })
    })
}

pub(in crate::solve) fn end_scores(solver: &Solver, input: Input) -> Result<Scores> {
    check_one_goal(solver.rules, "end_scores")?;
    ask((solver, input, Ends::Needed), Some(&|solver, input| solver.end_scores(input)), |inquiry| {
        let (program, room) = inquiry.program(inquiry.rules.goal)?;
        let mut ends: Vec<Pos> =
            program.problem.end.cells().map(|cell| program.turned(cell)).collect();
        ends.sort_unstable();
        let mut found = BestByPlace::new(&program, ends.len(), inquiry.reporter)?;
        inquiry.each_score((&program, room), true, &mut |node, score| {
            found.offer(ends.partition_point(|&end| end < program.place(node).0), score);
        })?;
        Ok(found.finish())
    })
}

pub(in crate::solve) fn count(
    solver: &Solver,
    input: Input,
    counting: Counting,
    modulo: Option<PathsModulo>,
) -> Result<Count> {
    if counting.is_of_best() {
        check_one_goal(solver.rules, "best")?;
    }
    let counted = ask(
        (solver, input, Ends::Needed),
        Some(&|solver, input| solver.count(input, counting)),
        |inquiry| {
            Ok(Count(match modulo {
                Some(modulo) => inquiry.count(modulo, counting.is_of_best())?.unsigned_abs().into(),
                None => inquiry.count(Paths::<BigUint>::new(), counting.is_of_best())?,
            }))
        },
    );
    counted.or_else(|error| {
        if error.kind() == ErrorKind::NoPath { Ok(Count(BigUint::ZERO)) } else { Err(error) }
    })
}

pub(in crate::solve) fn soft(
    solver: &Solver,
    input: Input,
    gamma: f64,
    with_gradient: bool,
) -> Result<Soft> {
    let by_keys = |solver: &Solver, input: Input| {
        crate::solve::questions::soft(solver, input, gamma, with_gradient)
    };
    ask((&solver.path(false).sum(Sum::F64), input, Ends::Needed), Some(&by_keys), |inquiry| {
        let (soft, (mut program, room)) =
            (SoftMin::new(gamma), inquiry.program(inquiry.rules.goal)?);
        if program.scoring.joining != Joining::Sum {
            return Err(Error::rules(
                "`soft` weighs paths by their sums, so it does not go with a formula in `combine`",
            )
            .advise("state each step's `cost`"));
        }
        let shape @ (rows, cols) = program.shape;
        let mut gradient = with_gradient
            .then(|| pages::try_zeroed::<f64>(rows.saturating_mul(cols)))
            .transpose()?;
        let (backend, plan, limits) =
            (inquiry.settings.backend, inquiry.lines(&program), (room, &mut *inquiry.reporter));
        let mass: Mass = match (&mut gradient, plan) {
            (None, Some(plan)) => lines::fold(&plan, &soft, backend, limits)?,
            (None, None) => network::soft(&program, soft, None, limits)?,
            (Some(all), _) => network::soft(
                &program,
                soft,
                Some(&mut |(row, col), slope| all[row * cols + col] += slope),
                limits,
            )?,
        };
        if soft.is_no_path(&mass) {
            return Err(no_path::diagnose(inquiry, &mut program, room));
        }
        Soft::new(shape, (soft, mass), inquiry.rules.goal, gradient)
    })
}
