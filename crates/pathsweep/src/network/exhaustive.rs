//! Depth-first search over every legal path: slow, and obviously right. It never joins two paths.

use super::best::rank;
use super::fold::fold;
use super::survey::Survey;
use super::{Link, Network, Room, SINK, SOURCE, loop_through};
use crate::algebra::Paths;
use crate::error::phrase;
use crate::program::{Program, Route, Score, Walker};
use crate::runtime::Reporter;
use crate::{Error, ErrorKind, Result};

/// The most steps that the search will take, which is a few seconds' work.
const MOST_STEPS: f64 = 1e8;

pub(crate) fn exhaustive(
    program: &Program,
    room: Room,
    reporter: &mut Reporter,
) -> Result<Option<Route>> {
    let walker = &mut Walker::new(program);
    let survey = Survey::new(walker, true, room, reporter)?;
    if let Some(node) = survey.on_loop {
        let cause = phrase!(
            "{cause}, so the `exhaustive` engine would never finish",
            cause = loop_through(program, node)
        );
        return Err(Error::saying(ErrorKind::Loop, cause).suggest("search", "engine", "auto"));
    }
    let counts = fold((program, walker), (&survey, true), &Paths::<f64>::new(), (room, reporter))?;
    if counts.iter().sum::<f64>() * program.work as f64 > MOST_STEPS * 8.0 {
        let error = Error::rules("this grid has too many paths for the `exhaustive` engine");
        return Err(error.advise("use a smaller grid").suggest(
            "let the planner choose",
            "engine",
            "auto",
        ));
    }

    // Ties are broken from the end back, by each step's rank, the node before it, and its pick.
    let ties = |path: &[Link]| {
        let steps = path.windows(2).rev();
        steps
            .map(|pair| (rank(program, pair[0].to, pair[1]), pair[0].to, pair[1].pick))
            .collect::<Vec<_>>()
    };
    let source = Link { to: SOURCE, step: 0, pick: 0, cost: Score::ZERO, score: program.initial };
    let (mut waiting, mut path, mut best) = (vec![(0, source)], Vec::new(), Vec::<Link>::new());
    while let Some((depth, link)) = waiting.pop() {
        path.truncate(depth);
        path.push(link);
        let beats = |last: &Link| {
            link.score < last.score || (link.score == last.score && ties(&path) < ties(&best))
        };
        if link.to == SINK && best.last().is_none_or(beats) {
            best.clone_from(&path);
        }
        walker.links(
            link.to,
            Some(link.score),
            reporter,
            &mut |link| match survey.number(link.to) {
                Some(_) => room.push_link(&mut waiting, (depth + 1, link)),
                None => Ok(()),
            },
        )?;
    }
    Ok(best.pop().map(|last| {
        let mut visits: Vec<_> = best[1..].iter().map(|link| (link.to, link.pick)).collect();
        if !program.closings.is_empty() {
            visits[0].1 = last.pick;
        }
        Route { score: last.score, visits }
    }))
}
