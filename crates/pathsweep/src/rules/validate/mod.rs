//! From stated keys to [`Rules`], refusing keys that contradict each other.

mod formulas;
mod moves;

use std::sync::Arc;

pub(super) use formulas::step_for_cost;

use super::keys::{Combining, Places};
use super::{
    Blocked, Compiled, Limit, MoveRule, Place, Reach, Rules, RulesBuilder, Stated, Step, Steps,
    loops,
};
use crate::error::Phrase;
use crate::{Combine, Error, Goal, Number, Result};

macro_rules! require {
    ($condition:expr, $cause:literal, $advice:literal $(, $($blanks:tt)+)?) => {
        if !$condition {
            let error = $crate::Error::rules($crate::error::phrase!($cause $(, $($blanks)+)?));
            return Err(error.advise($crate::error::phrase!($advice $(, $($blanks)+)?)));
        }
    };
}
use require;

pub(super) fn validate(stated: RulesBuilder) -> Result<Rules> {
    check_stated(&stated)?;
    let mut keys = stated.preset.unwrap_or_default().keys().overlay(stated.clone());
    formulas::replace_scoring(&mut keys, &stated)?;
    let (mut grids, formulas) = (Vec::new(), formulas::parse(&keys)?);
    let (steps, cost_grids) = (steps(&keys, &mut grids)?, grids.len());
    for name in formulas.iter().flat_map(|formulas| formulas.grids()) {
        grids.extend((!grids.contains(name)).then(|| name.clone()));
    }
    // Only the data can tell where a jump leads, unless every move goes down.
    let may_stand_still = formulas.as_ref().is_some_and(|it| it.stays || !it.jumps.is_empty())
        && steps.moves().iter().any(|rule| rule.step.dr <= 0);
    if formulas.as_ref().is_some_and(|formulas| formulas.characters.is_some()) {
        keys.cells = keys.cells.take().map(|cells| cells.giving_codes(&mut keys.blocked));
    }
    let named =
        |places: Option<Places>, or: Place| places.map_or([or].into(), |places| places.named);
    let on = |flag: Option<bool>| flag.unwrap_or_default();
    let (no_reverse, wrap) = (on(keys.no_reverse), on(keys.wrap));
    let whole_moves: Vec<MoveRule> = match &keys.moves {
        Some(chains) if steps.has_chains() => {
            chains.iter().map(|chain| MoveRule::plain(chain.whole())).collect()
        }
        _ => steps.moves().to_vec(),
    };
    let is_long = |rule: &MoveRule| rule.step.dr.abs().max(rule.step.dc.abs()) > 1;
    let has_jumps = formulas.as_ref().is_some_and(|formulas| !formulas.jumps.is_empty());
    let step = match keys.step.unwrap_or_default() {
        Step::Line if !has_jumps && !steps.moves().iter().any(is_long) => Step::Mean,
        step => step,
    };
    let rules = Rules {
        goal: keys.goal.unwrap_or_default(),
        can_loop: may_stand_still || loops::can_loop(&whole_moves, no_reverse, wrap),
        steps,
        step,
        spacing: keys.spacing,
        row_sizes: None,
        max_score: keys.max_score,
        turn_penalty: keys.turn_penalty.filter(|penalty| penalty.to_f64() != 0.0),
        combine: match keys.combine {
            Some(Combining::Named(combine)) => combine,
            _ => Combine::Sum,
        },
        start: named(keys.start, Place::Top),
        end: named(keys.end, Place::Bottom),
        no_reverse,
        no_corner_cut: on(keys.no_corner_cut),
        wrap,
        closed: on(keys.closed),
        band: keys.band,
        bounds: keys.bounds,
        via: keys.via.map(|via| via.0).unwrap_or_default(),
        skip_start: on(keys.skip_start),
        ragged: on(keys.ragged),
        blocked: keys.blocked.filter(|blocked| !matches!(blocked, Blocked::Where(_))),
        cells: keys.cells,
        transpose: on(keys.transpose),
        grids,
        cost_grids,
        formulas: formulas.map(Arc::new),
        stated: Stated(Arc::new(stated)),
        compiled: Compiled::default(),
    };
    check_values(&rules)?;
    if rules.steps.has_chains() {
        check_chains(&rules)?;
    }
    if rules.closed {
        check_closed(&rules)?;
    }
    let Some(formulas) = &rules.formulas else { return Ok(rules) };
    formulas::check_steps(&rules, formulas)?;
    // If the only formula is a `cost` that `step` can express, use `step` instead. Moves that can
    // loop keep the formula, since its engines judge loops on the data.
    let is_lone_cost = formulas.each().count() == 1 && formulas.cost.is_some() && !rules.can_loop;
    Ok(is_lone_cost.then(|| rules.by_keys()).flatten().unwrap_or(rules))
}

/// What must hold of the keys before the preset fills them in.
fn check_stated(stated: &RulesBuilder) -> Result<()> {
    let ways_to_step = [
        ("moves", stated.moves.is_some()),
        ("reach", stated.reach.is_some()),
        ("transitions", stated.transitions.is_some()),
    ];
    let mut given = ways_to_step.into_iter().filter_map(|(key, given)| given.then_some(key));
    if let (Some(first), second) = (given.next(), given.next()) {
        require!(
            second.is_none(),
            "{first} and {second} both say how the path steps",
            "keep one of them",
            first = Phrase::key(first),
            second = Phrase::key(second.unwrap_or_default())
        );
    }
    if let (None, Some(chains)) = (stated.preset, &stated.moves) {
        moves::check(chains)?;
        let go_down = chains.iter().all(|chain| chain.whole().dr > 0);
        require!(
            go_down || stated.start.is_some(),
            "these `moves` do not all go down, so the path needs a place to begin and to stop",
            "give both `start` and `end`, such as top-left and bottom-right"
        );
        if !go_down && stated.end.is_none() {
            return Err(Error::rules(
                "these `moves` do not all go down, so the path needs an `end`",
            )
            .suggest("give one", "end", Place::BottomRight));
        }
    }
    Ok(())
}

/// Builds the steps, and adds the names of the grids that they pay from to `grids`.
fn steps(keys: &RulesBuilder, grids: &mut Vec<String>) -> Result<Steps> {
    let steps = match (keys.reach, &keys.transitions) {
        (Some(columns), _) => Steps::Reach(reach(keys, columns)?),
        (None, Some(name)) => {
            grids.push(name.0.clone());
            Steps::Transitions
        }
        (None, None) => Steps::Moves(moves::rules(keys, grids)?),
    };
    let on = |flag: Option<bool>| flag.unwrap_or_default();
    let goes_with = [
        ("reach", "shift-penalty", keys.shift_penalty.is_some()),
        ("reach", "shift-power", keys.shift_power.is_some()),
        ("reach", "must-shift", on(keys.must_shift)),
        ("moves", "weights", keys.weights.is_some()),
        ("moves", "penalties", keys.penalties.is_some()),
        ("moves", "step", keys.step.is_some_and(|step| step != Step::Enter)),
        ("moves", "spacing", keys.spacing.is_some()),
        ("moves", "turn-penalty", keys.turn_penalty.is_some()),
        ("moves", "max-run", keys.max_run.is_some()),
        ("moves", "min-run", keys.min_run.is_some()),
        ("moves", "no-reverse", on(keys.no_reverse)),
        ("moves", "no-corner-cut", on(keys.no_corner_cut)),
    ];
    for (owner, key, given) in goes_with {
        require!(
            !given || owner == steps.key(),
            "{key} goes with {owner}, not with {other}",
            "set {owner}, or leave {key} out",
            key = Phrase::key(key),
            owner = Phrase::key(owner),
            other = Phrase::key(steps.key())
        );
    }
    require!(
        !(steps == Steps::Transitions && on(keys.wrap)),
        "`wrap` adds nothing to `transitions`, which price every pair of columns",
        "leave it out"
    );
    Ok(steps)
}

fn reach(keys: &RulesBuilder, columns: Limit) -> Result<Reach> {
    let must_shift = keys.must_shift.unwrap_or_default();
    let penalty = keys.shift_penalty.unwrap_or(Number::Int(0));
    let power = keys.shift_power.unwrap_or(1);
    check_not_negative("shift-penalty", penalty)?;
    require!(
        matches!(power, 1 | 2),
        "`shift-power` is {power}",
        "give 1 (linear) or 2 (squared)",
        power
    );
    require!(
        !must_shift || columns != Limit::Most(0),
        "`must-shift` changes the column, but a `reach` of 0 keeps it",
        "raise `reach`"
    );
    Ok(Reach { columns, penalty, power, must_shift })
}

fn check_not_negative(key: &str, number: Number) -> Result<()> {
    require!(
        (0.0..f64::INFINITY).contains(&number.to_f64()),
        "{key} is {number}",
        "give a finite number from 0 up",
        key = Phrase::key(key),
        number
    );
    Ok(())
}

/// Checks the value of each key, and the few other keys that the value excludes.
fn check_values(rules: &Rules) -> Result<()> {
    check_not_negative("turn-penalty", rules.turn_penalty.unwrap_or(Number::Int(0)))?;
    if let Some(most) = rules.max_score {
        require!(!most.to_f64().is_nan(), "`max-score` is {most}", "give a number", most);
        require!(
            rules.goal == Goal::Min,
            "`max-score` limits the least score, so it needs the `goal` min",
            "leave one out"
        );
    }
    if let Some(formulas) = rules.formulas.as_ref().filter(|_| rules.step == Step::Line) {
        require!(
            formulas.jumps.is_empty()
                && formulas.characters.is_none()
                && !rules.wrap
                && !rules.closed,
            "under formulas, `step` line does not go with jumps, `char`, `wrap` or `closed`",
            "make the `step` mean"
        );
    }
    let tests = rules.formulas.as_ref().map_or((0, 0), |it| (it.starts.len(), it.ends.len()));
    for (key, count) in [("start", rules.start.len() + tests.0), ("end", rules.end.len() + tests.1)]
    {
        require!(
            count > 0,
            "{key} names no cell",
            "give at least one place",
            key = Phrase::key(key)
        );
    }
    for (index, (first, last)) in rules.bounds.iter().flat_map(|rows| rows.iter().enumerate()) {
        require!(
            first <= last,
            "entry {index} of `bounds` runs backwards, from {first} to {last}",
            "put the lower one first",
            index,
            first,
            last
        );
    }
    Ok(())
}

fn check_chains(rules: &Rules) -> Result<()> {
    let moves = rules.steps.moves();
    for (key, given) in [
        ("via", !rules.via.is_empty()),
        ("closed", rules.closed),
        ("step", rules.step != Step::Enter),
        ("max-run", moves.iter().any(|rule| rule.max_run != Limit::Any)),
        ("min-run", moves.iter().any(|rule| rule.min_run > 1)),
        ("no-reverse", rules.no_reverse),
        ("turn-penalty", rules.turn_penalty.is_some()),
    ] {
        require!(
            !given,
            "{key} does not go with chains in `moves`",
            "leave one out",
            key = Phrase::key(key)
        );
    }
    require!(
        !rules.can_loop,
        "chains in `moves` must not be able to loop{hint}",
        "drop a move so that no loop is left",
        hint = Phrase::from(if rules.wrap {
            ", and under `wrap` a move along the row can"
        } else {
            ""
        })
    );
    Ok(())
}

fn check_closed(rules: &Rules) -> Result<()> {
    for rule in rules.steps.moves() {
        require!(
            rule.step.dr == 1,
            "`closed` needs `moves` of one row down each, and {step} is not",
            "leave one out",
            step = rule.step
        );
        require!(
            rule.max_run == Limit::Any,
            "`closed` does not go with `max-run`",
            "leave one out"
        );
        require!(rule.min_run == 1, "`closed` does not go with `min-run`", "leave one out");
    }
    for (key, places, edge) in
        [("start", &rules.start, Place::Top), ("end", &rules.end, Place::Bottom)]
    {
        require!(
            places[..] == [edge],
            "`closed` needs {key} to be {edge}, not {places}",
            "change one",
            key = Phrase::key(key),
            edge,
            places = Place::list(places)
        );
    }
    Ok(())
}
