//! The working of rules that have formulas. It has an entry for each node that a path reaches.

mod counts;
mod table;

use num_bigint::BigUint;

use super::{Explanation, Facts, Layer, Questions, Square, limits};
use crate::algebra::Paths;
use crate::area::Area;
use crate::formula::Mark;
use crate::program::Program;
use crate::solve::formulas::{Ends, Inquiry, ask, diagnose};
use crate::{Error, ErrorKind, Input, Result, Solver};
use table::NodeTable;

pub(super) fn explain(solver: &Solver, input: Input, questions: Questions) -> Result<Explanation> {
    let by_keys = |solver: &Solver, input: Input| super::explain_input(*solver, input, questions);
    ask((&solver.path(true), input, Ends::Needed), Some(&by_keys), |inquiry| {
        work_out(inquiry, questions)
    })
}

fn work_out(inquiry: &mut Inquiry, questions: Questions) -> Result<Explanation> {
    let (rules, mut reasons) = (inquiry.rules, Vec::new());
    let (mut scored, mut counted, mut no_path, mut can_loop) =
        (Vec::new(), Vec::new(), None, false);
    let mut last = None;
    for (index, &goal) in rules.goal.each().iter().enumerate() {
        let (mut program, room) = inquiry.program(goal)?;
        limits::check(rules, program.shape)?;
        if (questions.count || questions.best_count) && rules.closed && program.picks > 1 {
            return Err(Error::rules("no table explains a count under both `closed` and `choose`")
                .advise("explain the score"));
        }
        // A count needs no best path, and there may be none where a loop improves the score.
        let is_scored = questions.score || questions.best_count;
        for is_best in [questions.count.then_some(false), questions.best_count.then_some(true)]
            .into_iter()
            .flatten()
        {
            // The count is run here only so that it can refuse paths that are infinitely many.
            inquiry.count(Paths::<f64>::new(), is_best)?;
        }
        let route = if is_scored { inquiry.best(&program, room)?.1 } else { None };
        let table = NodeTable::new(&program, &mut reasons, (room, inquiry.reporter))?;
        can_loop |= table.can_loop;
        let working = table.working(route.as_ref());
        for (is_asked, is_best) in
            [(questions.count && index == 0, false), (questions.best_count, true)]
        {
            if is_asked {
                counted.push(counts::working(&working, is_best, questions.modulo)?);
            }
        }
        scored.extend(questions.score.then(|| table::abridged(working)));
        if questions.score && route.is_none() {
            let error = diagnose(inquiry, &mut program, room);
            no_path = Some(if error.kind() == ErrorKind::NoPath {
                error.message().clone()
            } else {
                return Err(error);
            });
        }
        last = Some(program);
    }
    let (program, mut workings) = (last.expect("there is a goal"), [scored, counted].concat());

    // So far the entries hold the program's own layer numbers. Keep only the layers that are shown,
    // and number those from 0.
    let mut layers: Vec<_> =
        workings.iter().flat_map(|it| &it.entries).map(|entry| entry.layer).collect();
    layers.sort_unstable();
    layers.dedup();
    for entry in workings.iter_mut().flat_map(|working| &mut working.entries) {
        entry.layer = layers.partition_point(|&layer| layer < entry.layer);
        for candidate in &mut entry.candidates {
            candidate.layer = candidate.layer.and_then(|layer| layers.binary_search(&layer).ok());
        }
    }
    let ranges = program.layers.states.iter().chain(&program.choices);
    let paths = (!can_loop).then(|| inquiry.count(Paths::<BigUint>::new(), false)).transpose()?;
    Ok(Explanation {
        shape: program.shape,
        squares: squares(&program),
        rules: Facts {
            can_loop,
            loops_only_by_reversing: false,
            ranges: ranges.map(|digit| (digit.low, digit.high())).collect(),
            ..Facts::new(rules, &program.problem)
        },
        layers: layers.into_iter().map(|layer| layer_of(&program, layer as u64)).collect(),
        order: None,
        paths: paths.map(|count| count.to_string()),
        reasons,
        workings,
        no_path,
    })
}

fn squares(program: &Program) -> Vec<Square> {
    let square = |cell| match program.cells().mark(cell) {
        _ if !program.is_in_corridor(cell) => Square::Outside,
        Mark::Number => Square::Open(program.cells().number(cell)),
        _ => Square::Wall,
    };
    Area { rows: 0..program.shape.0, cols: 0..program.shape.1 }.cells().map(square).collect()
}

fn layer_of(program: &Program, layer: u64) -> Layer {
    let layers = &program.layers;
    let state = &program.problem.states[layers.automaton.get(layer) as usize];
    let first_column = program.problem.machine.closed.then_some(&layers.first_column);
    Layer {
        stage: layers.waypoints.get(layer) as usize,
        last: state.last,
        is_complete: state.complete,
        follows: Vec::new(),
        values: layers.states.iter().chain(first_column).map(|digit| digit.get(layer)).collect(),
    }
}
