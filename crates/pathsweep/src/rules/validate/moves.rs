//! Joining `moves` with the keys that list a value for each.

use super::require;
use crate::error::Phrase;
use crate::rules::{Chain, Limit, Move, MoveRule, Penalty, RulesBuilder, Spacing};
use crate::{Number, Result};

const MOST_MOVES: usize = 128;
const MOST_CHAIN_STEPS: usize = 16;
const MOST_SPAN: usize = 4096;
const MOST_RUN: usize = 10_000;
/// The most states that run limits may need. This keeps the index of a way into a state within 16
/// bits.
const MOST_STATES: usize = 60_000;

pub(super) fn check(chains: &[Chain]) -> Result<()> {
    let count = chains.len();
    require!(
        (1..=MOST_MOVES).contains(&count),
        "`moves` lists {count}",
        "list 1 to {most}",
        count,
        most = MOST_MOVES
    );
    for (index, chain) in chains.iter().enumerate() {
        require!(
            (1..=MOST_CHAIN_STEPS).contains(&chain.steps().len()),
            "`moves` holds a chain of {count} steps",
            "give it 1 to {most}",
            count = chain.steps().len(),
            most = MOST_CHAIN_STEPS
        );
        let is_one_step = chain.steps().len() == 1;
        for step in chain.steps() {
            require!(
                is_one_step || step.offset() != (0, 0),
                "`moves` holds 0:0 in a chain, where it goes nowhere",
                "leave it out"
            );
            require!(
                step.dr.unsigned_abs().max(step.dc.unsigned_abs()) <= MOST_SPAN,
                "`moves` holds {step}",
                "a move may span at most {most} rows and columns",
                step,
                most = MOST_SPAN
            );
        }
        require!(
            is_one_step || chain.whole().offset() != (0, 0),
            "`moves` holds {chain}, which loops",
            "leave it out",
            chain
        );
        require!(
            !chains[..index].contains(chain),
            "`moves` lists {chain} twice",
            "list each move once",
            chain
        );
    }
    Ok(())
}

/// Every step of every move. Adds the names of the grids of penalties to `grids`.
pub(super) fn rules(keys: &RulesBuilder, grids: &mut Vec<String>) -> Result<Vec<MoveRule>> {
    let chains = keys.moves.as_deref().unwrap_or_default();
    check(chains)?;
    let count = chains.len();
    for (key, length) in [
        ("weights", keys.weights.as_ref().map(Vec::len)),
        ("penalties", keys.penalties.as_ref().map(Vec::len)),
        ("max-run", keys.max_run.as_ref().map(Vec::len)),
        ("min-run", keys.min_run.as_ref().map(Vec::len)),
    ] {
        let length = length.unwrap_or(1);
        require!(
            length == 1 || length == count,
            "{key} lists {length}, but `moves` lists {count}",
            "give one for all, or one for each move",
            key = Phrase::key(key),
            length,
            count
        );
    }

    let mut rules = Vec::with_capacity(count);
    for (index, chain) in chains.iter().enumerate() {
        let (min_run, max_run) = run_limits(keys, index, chain)?;
        let weights = nth(&keys.weights, index).map_or(&[Number::Int(1)][..], |it| it.numbers());
        require!(
            weights.len() == 1 || weights.len() == chain.steps().len(),
            "`weights` has {count} numbers for {chain} in `moves`",
            "give one, or one for each of its steps",
            count = weights.len(),
            chain
        );
        for (&step, &weight) in chain.steps().iter().zip(weights.iter().cycle()) {
            let weight = finite("weights", weight)?;
            let by_length = times_length(weight, step, keys.spacing)?;
            // The length of a jump is known only when it is made.
            let weight = if chain.is_jump() { weight } else { by_length };
            rules.push(MoveRule {
                weight,
                min_run,
                max_run,
                ends_move: false,
                ..MoveRule::plain(step)
            });
        }
        let last = rules.last_mut().expect("a chain has a step");
        last.ends_move = true;
        match nth(&keys.penalties, index) {
            Some(Penalty::Number(penalty)) => last.penalty = finite("penalties", *penalty)?,
            Some(Penalty::Grid(name)) => {
                if !grids.contains(name) {
                    grids.push(name.clone());
                }
                last.grid = grids.iter().position(|known| known == name);
            }
            None => {}
        }
    }
    let counted = |rule: &MoveRule| match rule.max_run {
        Limit::Most(most) => most,
        Limit::Any => rule.min_run,
    };
    require!(
        rules.iter().map(counted).sum::<usize>() <= MOST_STATES,
        "the limits in `max-run` and `min-run` add up to more than {most}",
        "lower them",
        most = MOST_STATES
    );
    Ok(rules)
}

/// The value for move number `index`, where one value may serve for all.
fn nth<T>(values: &Option<Vec<T>>, index: usize) -> Option<&T> {
    values.as_ref().map(|values| &values[index % values.len()])
}

fn finite(key: &str, number: Number) -> Result<Number> {
    require!(
        number.to_f64().is_finite(),
        "{key} holds {number}",
        "give finite numbers",
        key = Phrase::key(key),
        number
    );
    Ok(number)
}

fn run_limits(keys: &RulesBuilder, index: usize, chain: &Chain) -> Result<(usize, Limit)> {
    let min_run = nth(&keys.min_run, index).copied().unwrap_or(1);
    let max_run = nth(&keys.max_run, index).copied().unwrap_or(Limit::Any);
    require!(
        (1..=MOST_RUN).contains(&min_run),
        "`min-run` is {min_run}",
        "give 1 to {most}",
        min_run,
        most = MOST_RUN
    );
    if let Limit::Most(most) = max_run {
        require!(
            (1..=MOST_RUN).contains(&most),
            "`max-run` is {max_run}",
            "give 1 to {most}, or \"any\"",
            max_run = most,
            most = MOST_RUN
        );
        require!(
            min_run <= most,
            "`min-run` is {min_run} for {chain}, above its `max-run` of {most}",
            "change one",
            min_run,
            chain,
            most
        );
    }
    Ok((min_run, max_run))
}

fn times_length(weight: Number, step: Move, spacing: Option<Spacing>) -> Result<Number> {
    let Some(spacing @ Spacing::Cell(height, width)) = spacing else { return Ok(weight) };
    // Unlike `hypot`, a plain square root gives the same bits on every system.
    let (down, across) = (step.dr as f64 * height, step.dc as f64 * width);
    let length = (down * down + across * across).sqrt();
    require!(
        height > 0.0
            && width > 0.0
            && (length > 0.0 || step.offset() == (0, 0))
            && (weight.to_f64() * length).is_finite(),
        "`spacing` is {spacing}",
        "give sizes above 0, from about 1e-150 to 1e150",
        spacing
    );
    Ok(Number::Float(weight.to_f64() * length))
}
