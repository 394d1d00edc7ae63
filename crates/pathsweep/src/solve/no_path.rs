//! Saying why there is no path.

use std::ops::Range;

use super::verify::Samples;
use super::{Job, Plan};
use crate::error::{Phrase, phrase};
use crate::input::Supply;
use crate::problem::{Feed, Feeds, Outcome, Problem, Task};
use crate::rules::{Steps, Values};
use crate::{Error, ErrorKind, Grid, Move, Number, Place, Result, Rules, Solver};

/// To find the cause, the solve is repeated under other rules, but only if that takes at most this
/// many steps, which is a fraction of a second. A wider band may also take up to 16 times the steps
/// of the band given.
const MOST_STEPS_TO_TRY: u128 = 600_000_000;

/// The error for a solve that found no path.
#[cold]
pub(super) fn diagnose(job: &mut Job, failure: Outcome<Number>) -> Error {
    // A sweep along the rules' columns can name only the first column that is not reached, but the
    // rules speak of rows. So sweep again along the rows, if the input can be read again.
    let rules = job.rules;
    if let (Feed::View(_) | Feed::Lazy(_), Some(plan)) =
        (&job.task.feeds.cells, job.plan().unturned(rules.machine()))
    {
        match job.score_under(rules, plan).solve() {
            Err(error) if error.kind() != ErrorKind::Memory => return error,
            _ => {}
        }
    }
    explain(job, failure).unwrap_or_else(|error| error)
}

fn no_path(cause: Phrase) -> Error {
    Error::saying(ErrorKind::NoPath, phrase!("no path: {cause}", cause = cause))
}

fn explain(job: &mut Job, failure: Outcome<Number>) -> Result<Error> {
    // A stream's shape is known only now.
    let (rules, problem) = (job.rules, &job.task.problem()?);
    if let Some(error) = too_few_frames(rules, problem) {
        return Ok(error);
    }
    if let Some(via) = via_on_a_wall(job, problem)? {
        return Ok(no_path(phrase!("the `via` cell {via} is a wall", via = via))
            .advise("choose an open cell"));
    }
    let obstacle = match failure {
        Outcome::Stuck { reached } => obstacle(rules, problem, reached),
        Outcome::Missed { waypoint: via } => Phrase::from(match via {
            0 => "the `via` cell {via} cannot be reached from the `start`",
            _ => "the `via` cell {via} cannot be reached from the one before it",
        })
        .with("via", rules.via[via]),
        Outcome::Found { .. } => unreachable!("a path was found"),
    };
    if let Some(radius) = band_that_works(job, problem)? {
        return Ok(no_path(phrase!(
            "{obstacle}; the narrowest `band` with a path is {radius}",
            obstacle = obstacle,
            radius = radius
        )));
    }
    if has_path_without_walls(job, problem, rules)? == Some(false) {
        return blame_rules(job, problem, obstacle);
    }
    Ok(no_path(obstacle).advise(match rules.steps {
        Steps::Transitions => "allow more `transitions`, or clear any walls",
        _ if rules.grids.is_empty() => "loosen the rules, or clear some walls",
        _ => "forbid fewer moves in `penalties`, loosen the rules, or clear any walls",
    }))
}

fn obstacle(rules: &Rules, problem: &Problem, reached: Range<usize>) -> Phrase {
    let (starts, ends) = (&problem.start.hull.rows, &problem.end.hull.rows);
    let line = |row: usize| {
        let (name, _) = problem.orientation.swap(("row {number}", "column {number}"));
        Phrase::from(name).with("number", problem.orientation.swap(problem.to_input((row, 0))).0)
    };
    let unreached = |place: Phrase| phrase!("{place} cannot be reached", place = place);
    if reached.is_empty() {
        return phrase!(
            "{line} cannot be reached, since no cell of the `start`, {start}, is open",
            line = line(starts.start),
            start = Place::list(&rules.start),
        );
    }
    let obstacle = if reached.end <= ends.start {
        unreached(line(reached.end))
    } else if reached.start >= ends.end {
        unreached(line(reached.start - 1))
    } else if rules.closed {
        "no path that reaches the bottom has a legal move round to its start, as `closed` needs"
            .into()
    } else {
        let end = match problem.end.only().map(|cell| problem.to_input(cell)) {
            Some((row, col)) => {
                phrase!("the `end`, {end} (row {row}, column {col}),", row = row, col = col)
            }
            None if ends.len() == 1 => {
                phrase!("the `end`, {end} ({line}),", line = line(ends.start))
            }
            None => phrase!("the `end`, {end},"),
        };
        unreached(end.with("end", Place::list(&rules.end)))
    };
    match rules.via.is_empty() {
        true => obstacle,
        false => phrase!(
            "{obstacle} by a path through the `via` cells, in their order",
            obstacle = obstacle
        ),
    }
}

/// The error for an alignment that has more tokens than frames, if this is one. Each token needs at
/// least one frame.
fn too_few_frames(rules: &Rules, problem: &Problem) -> Option<Error> {
    let shape = problem.orientation.swap(problem.shape());
    let ((frames, tokens), names) = match rules.transpose {
        false => (shape, ("rows", "columns")),
        true => ((shape.1, shape.0), ("columns", "rows")),
    };
    let aligns = (&rules.start[..], &rules.end[..], rules.wrap)
        == (&[Place::TopLeft], &[Place::BottomRight], false)
        && !rules.steps.are_between_columns()
        && rules
            .steps
            .moves()
            .iter()
            .all(|rule| [Move::DOWN, Move::DOWN_RIGHT].contains(&rule.step));
    (aligns && tokens > frames).then(|| {
        no_path(phrase!(
            "there are more tokens than frames, {tokens} to {frames} ({across} are tokens, {along} are frames), and each token needs a frame",
            tokens = tokens,
            frames = frames,
            across = Phrase::from(names.1),
            along = Phrase::from(names.0),
        ))
        .advise("if the axes are the other way round, change `transpose`")
    })
}

fn via_on_a_wall(job: &mut Job, problem: &Problem) -> Result<Option<Place>> {
    let cells: Vec<_> = problem.waypoints.iter().map(|&cell| problem.to_input(cell)).collect();
    let samples = Samples::read(&mut job.task, cells.clone(), &[])?;
    Ok(cells
        .into_iter()
        .position(|cell| samples.cell(cell).is_none())
        .map(|via| job.rules.via[via]))
}

/// The error for rules that no grid of this shape could satisfy.
fn blame_rules(job: &mut Job, problem: &Problem, obstacle: Phrase) -> Result<Error> {
    let (rules, (rows, cols)) = (job.rules, job.task.shape());
    let keys = [
        (rules.steps.key(), true),
        ("max-run", rules.steps.moves().iter().any(|rule| rule.max_run != crate::Limit::Any)),
        ("min-run", rules.steps.moves().iter().any(|rule| rule.min_run > 1)),
        ("band", rules.band.is_some()),
        ("bounds", rules.bounds.is_some()),
        ("via", !rules.via.is_empty()),
    ];
    let keys = keys.iter().filter(|(_, given)| *given).map(|(key, _)| format!("`{key}`").into());
    let both = |one: Phrase, other| phrase!("{one} and {other}", one = one, other = other);
    let error = no_path(phrase!(
        "{obstacle}; under these {keys} no {rows} x {cols} grid has a path, whatever its cells",
        obstacle = obstacle,
        keys = keys.reduce(both).expect("the steps always have a key"),
        rows = rows,
        cols = cols,
    ));
    let is_sideways = [[Place::Left], [Place::Right]].contains(&[rules.start[0]])
        && rules.end[..] != rules.start[..]
        && [[Place::Left], [Place::Right]].contains(&[rules.end[0]])
        && rules.steps.moves().iter().all(|rule| rule.step.dr > 0);
    if is_sideways && !rules.transpose {
        let advice = "these moves go down, so for a path across the grid, go from top to bottom and swap rows and columns";
        return Ok(error.suggest(advice, "transpose", true));
    }
    let error = match (&rules.start[..], &rules.end[..]) {
        ([Place::TopLeft], [Place::BottomRight]) if rows != cols => {
            error.advise("the two lengths may differ by more than the rules allow, so loosen those")
        }
        _ => error.advise("loosen the rules"),
    };
    let turned = Rules { transpose: !rules.transpose, ..rules.clone() };
    Ok(match has_path_without_walls(job, problem, &turned)? {
        Some(true) => error.advise("if the axes are the other way round, change `transpose`"),
        _ => error,
    })
}

/// About how many steps a solve takes with so many cells open, in rows so wide.
fn steps(problem: &Problem, cells: u128, width: usize) -> u128 {
    const SEARCH_STEPS: usize = 64;
    let passes = if problem.machine.closed { 8 * width.min(16) } else { 1 };
    let each = problem.states.way_count().max(3)
        * if problem.machine.can_loop() { SEARCH_STEPS } else { 1 };
    cells.saturating_mul(passes as u128 * each as u128)
}

/// Whether `job` finds a path. Any error but a cancellation, such as a forbidden cell, counts as no
/// path.
fn has_path(mut job: Job) -> Result<bool> {
    match job.outcomes() {
        Ok((_, outcomes)) => Ok(matches!(outcomes[0], Outcome::Found { .. })),
        Err(error) if error.kind() == ErrorKind::Cancelled => Err(error),
        Err(_) => Ok(false),
    }
}

/// Whether `rules` have a path on a grid of this shape with every cell open, if that is quick to tell.
fn has_path_without_walls(job: &mut Job, problem: &Problem, rules: &Rules) -> Result<Option<bool>> {
    let cells = problem.open_cells(problem.rows).into();
    let Some(rules) = rules
        .without_costs()
        .filter(|_| steps(problem, cells, problem.widest_span()) <= MOST_STEPS_TO_TRY)
    else {
        return Ok(None);
    };
    let open = Grid::strided(&[0_u8], job.task.shape(), (0, 0))?;
    let Plan { method, orientation } = Plan::new(&Solver::new(&rules), &Supply::Grid(open))?;
    let feeds = &mut Feeds { cells: Feed::View(open), grids: Vec::new() };
    let task = Task { orientation, feeds, ..job.task.score_under(rules.machine()) };
    if (Plan { method, orientation }).afford(rules.machine(), open.shape(), task.budget()).is_err()
    {
        return Ok(None);
    }
    match (Job { rules: &rules, task, method }).outcomes() {
        Ok((_, outcomes)) => Ok(Some(matches!(outcomes[0], Outcome::Found { .. }))),
        Err(error) if error.kind() == ErrorKind::Cancelled => Err(error),
        Err(_) => Ok(None),
    }
}

/// The narrowest band that has a path, if there is a band and a wider one is found to work.
fn band_that_works(job: &mut Job, problem: &Problem) -> Result<Option<usize>> {
    let Some(given) = job.rules.band else { return Ok(None) };
    let (short, long) = (problem.rows.min(problem.cols), problem.rows.max(problem.cols));
    let steps = |radius: usize| {
        let width = 2 * radius + long - short + 1;
        steps(problem, short as u128 * width as u128, width)
    };
    let mut works = |radius: usize| {
        let rules = Rules { band: Some(radius), ..job.rules.clone() };
        has_path(job.score_under(&rules, job.plan()))
    };
    let (mut fails, mut wider) = (given, given);
    loop {
        if wider >= short || steps(wider) > MOST_STEPS_TO_TRY.max(16 * steps(given)) {
            return Ok(None);
        }
        wider = (2 * wider + 1).min(short);
        if works(wider)? {
            break;
        }
        fails = wider;
    }
    while wider - fails > 1 {
        let middle = fails.midpoint(wider);
        (fails, wider) = if works(middle)? { (fails, middle) } else { (middle, wider) };
    }
    Ok(Some(wider))
}
