//! Parsing the keys that hold formulas, and checking the names that they read.

use crate::error::phrase;
use crate::formula::{Assignment, Constant, Expr, Formula, Function, Kind, Span, is_name};
use crate::names::choose_from;
use crate::rules::formulas::{CELL, Formulas, INPUT, MOVE, PREVIOUS_CELL, SERIES};
use crate::rules::keys::{Combining, Named, Text};
use crate::rules::{Blocked, Rules, RulesBuilder, Step};
use crate::{Combine, Error, Result};

const MOST_STATES: usize = 16;
const MOST_CHOICES: usize = 8;

fn in_key(key: &str) -> impl Fn(Error) -> Error {
    move |error| error.located(phrase!("`{key}`", key = key))
}

fn parsed(key: &str, text: &str) -> Result<Formula> {
    Formula::parse(text).map_err(in_key(key))
}

fn spans(key: &str, named: &Option<Named<Text<Span>>>, most: usize) -> Result<Vec<(String, Span)>> {
    let named = named.as_ref().map_or(&[][..], |named| &named.0);
    if named.len() > most {
        let cause = phrase!("there may be {most} of these", most = most);
        return Err(in_key(key)(Error::rules(cause).advise("join some, as the bits of one")));
    }
    let span = |(name, text): &(String, Text<Span>)| Ok((name.clone(), Span::parse(&text.0)?));
    named.iter().map(span).collect::<Result<_>>().map_err(in_key(key))
}

/// The formulas of `keys`, if there are any.
pub(super) fn parse(keys: &RulesBuilder) -> Result<Option<Formulas>> {
    let lone = |key, text: &Option<Text<Formula>>| {
        text.as_ref().map(|text| parsed(key, &text.0)).transpose()
    };
    let tests = |key, places: &Option<super::Places>| {
        let tests = places.iter().flat_map(|places| &places.tests);
        tests.map(|text| parsed(key, text)).collect::<Result<Vec<_>>>()
    };
    let moves = keys.moves.as_deref().unwrap_or_default();
    let mut jumps = Vec::new();
    for chain in moves.iter().filter(|_| moves.iter().any(|chain| chain.is_jump())) {
        let [down, across] =
            chain.formulas().map(|text| text.map(|text| parsed("moves", text)).transpose());
        jumps.push([down?, across?]);
    }
    let update = keys.update.as_ref().map(|text| Assignment::parse_all(&text.0));
    let size = keys.size.as_ref().map(|text| Formula::parse_pair(&text.0));
    let mut formulas = Formulas {
        size: size.transpose().map_err(in_key("size"))?,
        starts: tests("start", &keys.start)?,
        ends: tests("end", &keys.end)?,
        blocked: match &keys.blocked {
            Some(Blocked::Where(text)) => Some(parsed("blocked", text)?),
            _ => None,
        },
        states: spans("state", &keys.state, MOST_STATES)?,
        choices: spans("choose", &keys.choose, MOST_CHOICES)?,
        update: update.transpose().map_err(in_key("update"))?.unwrap_or_default(),
        allow: lone("allow", &keys.allow)?,
        cost: lone("cost", &keys.cost)?,
        finish: lone("finish", &keys.finish)?,
        combine: match &keys.combine {
            Some(Combining::Formula(text)) => Some(parsed("combine", text)?),
            _ => None,
        },
        initial: lone("initial", &keys.initial)?,
        stays: moves.iter().any(|chain| !chain.is_jump() && chain.whole().offset() == (0, 0)),
        jumps,
        ..Formulas::default()
    };
    let constants = keys.constants.as_ref().map_or(&[][..], |named| &named.0);
    check_declarations(&formulas, constants)?;
    if formulas == Formulas::default() {
        return Ok(None);
    }
    check_names(&formulas, constants, keys.cells.is_some())?;
    check_constants_of_preset(&formulas, keys)?;
    formulas.constants =
        constants.iter().filter(|(name, _)| formulas.reads(name)).cloned().collect();
    formulas.spacing = keys.spacing;
    formulas.bars_reversing_jumps = keys.no_reverse == Some(true) && !formulas.jumps.is_empty();
    let reads_characters = formulas.reads("char") || formulas.reads("prev_char");
    formulas.characters = keys.cells.clone().filter(|_| reads_characters);
    Ok(Some(formulas))
}

/// If the preset has constants of its own, refuses a name in `let` that no formula reads. Such a
/// name is most likely a misspelling of one of those constants.
fn check_constants_of_preset(formulas: &Formulas, keys: &RulesBuilder) -> Result<()> {
    let own = keys.preset.and_then(|preset| preset.keys().constants).map_or(Vec::new(), |it| it.0);
    let own: Vec<&str> = own.iter().map(|it| &*it.0).filter(|name| formulas.reads(name)).collect();
    let mut given = keys.constants.iter().flat_map(|named| &named.0);
    match given.find(|(name, _)| !own.is_empty() && !formulas.reads(name)) {
        Some((name, _)) => {
            let error = Error::rules(phrase!("unknown name {name}", name));
            Err(in_key("let")(choose_from(error, &own)))
        }
        None => Ok(()),
    }
}

/// Refuses a name that no formula could read, or that would mean two things.
fn check_declarations(formulas: &Formulas, constants: &[(String, Constant)]) -> Result<()> {
    let declared = (constants.iter().map(|(name, _)| ("let", name)))
        .chain(formulas.states.iter().map(|(name, _)| ("state", name)))
        .chain(formulas.choices.iter().map(|(name, _)| ("choose", name)));
    let built_in = [&CELL[..], &PREVIOUS_CELL, &MOVE, &INPUT, &["score"]].concat();
    let mut taken: Vec<String> = built_in.into_iter().map(str::to_owned).collect();
    taken.extend(Function::ALL.map(|(name, _)| name.to_owned()));
    taken.extend(formulas.states.iter().map(|(name, _)| format!("prev_{name}")));
    for (key, name) in declared {
        let error = if !is_name(name) {
            Error::rules(phrase!("{name} is not a name", name = format_args!("{name:?}")))
                .advise("use letters, digits and _, and no word of Python's")
        } else if taken.contains(name) {
            Error::rules(phrase!("{name} already has a meaning in formulas", name = name))
                .advise("choose another name")
        } else {
            taken.push(name.clone());
            continue;
        };
        return Err(in_key(key)(error));
    }
    for (name, constant) in constants {
        if matches!(constant, Constant::Number(number) if !number.to_f64().is_finite()) {
            let cause = phrase!("{name} is {value}", name = name, value = constant);
            return Err(in_key("let")(Error::rules(cause).advise("give a finite number")));
        }
    }
    Ok(())
}

fn check_names(
    formulas: &Formulas,
    constants: &[(String, Constant)],
    has_cells: bool,
) -> Result<()> {
    fn names<T>(named: &[(String, T)]) -> Vec<&str> {
        named.iter().map(|(name, _)| name.as_str()).collect()
    }
    let (lets, states, choices) =
        (names(constants), names(&formulas.states), names(&formulas.choices));
    let earlier: Vec<_> = states.iter().map(|name| format!("prev_{name}")).collect();
    let earlier: Vec<_> = earlier.iter().map(String::as_str).collect();
    let is_free =
        |name: &&str| ![&lets, &states, &choices].iter().any(|names| names.contains(name));
    let series: Vec<_> = SERIES.into_iter().filter(is_free).collect();

    let fixed = [&lets[..], &INPUT, &series].concat();
    let on_cell = [&CELL[..], &fixed].concat();
    let before_step = [&states[..], &earlier, &choices, &PREVIOUS_CELL, &["move"], &fixed].concat();
    let on_step = [&states[..], &earlier, &choices, &CELL, &PREVIOUS_CELL, &MOVE, &fixed].concat();
    let all = [&["score"], &on_step[..]].concat();
    let check = |key, known: &[&str], mut formulas: &mut dyn Iterator<Item = &Formula>| {
        (&mut formulas)
            .try_for_each(|formula| formula.check_names(known, &all))
            .map_err(in_key(key))
    };
    check("size", &lets, &mut formulas.size.iter().flatten())?;
    check("start", &on_cell, &mut formulas.starts.iter())?;
    check("end", &on_cell, &mut formulas.ends.iter())?;
    check("blocked", &on_cell, &mut formulas.blocked.iter())?;
    for (key, spans) in [("state", &formulas.states), ("choose", &formulas.choices)] {
        check(key, &fixed, &mut spans.iter().flat_map(|(_, span)| [&span.low, &span.high]))?;
        check(key, &on_cell, &mut spans.iter().flat_map(|(_, span)| &span.first))?;
    }
    check("moves", &before_step, &mut formulas.jumps.as_flattened().iter().flatten())?;
    check("update", &on_step, &mut formulas.update.iter().map(|it| &it.value))?;
    check("allow", &on_step, &mut formulas.allow.iter())?;
    check("cost", &on_step, &mut formulas.cost.iter())?;
    check("finish", &[&states[..], &on_cell].concat(), &mut formulas.finish.iter())?;
    check("combine", &all, &mut formulas.combine.iter())?;
    check("initial", &fixed, &mut formulas.initial.iter())?;

    let is_state = |target: &Formula| target.root.name().is_some_and(|name| states.contains(&name));
    if let Some(Assignment { target, .. }) = formulas.update.iter().find(|it| !is_state(&it.target))
    {
        let error = Error::rules(phrase!("{name} is no state", name = target)).suggest(
            "declare it",
            "state",
            format_args!("{target}=0..9"),
        );
        return Err(in_key("update")(target.blame_all(error)));
    }
    if let Some(first) = formulas.choices.iter().find_map(|(_, span)| span.first.as_ref()) {
        let error =
            Error::rules("a choice is picked afresh at each step, so it has no first value");
        return Err(in_key("choose")(first.blame_all(error.advise("leave that out"))));
    }
    for formula in formulas.each().filter(|_| has_cells) {
        let mistakes_a_value = |part: &Expr| {
            let Kind::Compare(sides, _) = &part.kind else { return false };
            sides.iter().any(|side| matches!(side.name(), Some("cell" | "prev")))
                && sides.iter().any(|side| matches!(side.kind, Kind::Text(_)))
        };
        if let Some(part) = formula.root.find(&mistakes_a_value) {
            let error = Error::rules("this compares a cell's value with a character");
            return Err(formula.blame(part, error.advise("write char, or prev_char")));
        }
    }
    for formula in formulas.each().filter(|_| !has_cells) {
        if let Some(part) = formula.root.find(&|it| matches!(it.name(), Some("char" | "prev_char")))
        {
            let error = Error::rules("only a text that is read by `cells` has characters");
            return Err(formula.blame(part, error.suggest("read it so", "cells", "else=1")));
        }
    }
    Ok(())
}

/// Lets `cost`, or a formula in `combine`, replace what a preset says about the score of a step. It
/// is an error if the user has `stated` both the formula and a key that it would replace.
pub(super) fn replace_scoring(keys: &mut RulesBuilder, stated: &RulesBuilder) -> Result<()> {
    let is_formula = matches!(keys.combine, Some(Combining::Formula(_)));
    let key = match (is_formula, &keys.cost) {
        (true, _) => "combine",
        (false, Some(_)) => "cost",
        (false, None) => return Ok(()),
    };
    let rivals = [
        ("cost", is_formula && stated.cost.is_some()),
        ("weights", stated.weights.is_some()),
        ("step", stated.step.is_some()),
    ];
    if let Some((rival, _)) = rivals.into_iter().find(|&(_, is_given)| is_given) {
        let cause =
            phrase!("`{key}` and `{rival}` both say what a step scores", key = key, rival = rival);
        return Err(Error::rules(cause).advise("say it all in one formula"));
    }
    if keys.step.take().is_some_and(|step| step != Step::Enter) {
        keys.skip_start.get_or_insert(true);
    }
    keys.cost.take_if(|_| is_formula);
    Ok(())
}

/// Refuses formulas about steps under `reach`, `transitions` or chains. They need `moves` of one
/// step each.
pub(super) fn check_steps(rules: &Rules, formulas: &Formulas) -> Result<()> {
    let rival = match rules.steps.key() {
        "moves" if rules.steps.has_chains() => phrase!("chains in `moves`"),
        "moves" => return Ok(()),
        key => phrase!("`{key}`", key = key),
    };
    formulas.key_about_steps().map_or(Ok(()), |key| {
        let cause =
            phrase!("a formula in `{key}` does not go with {rival}", key = key, rival = rival);
        Err(Error::rules(cause)
            .advise("list single steps in `moves`, or pick the shift with `choose`"))
    })
}

/// The value of `step` that means the same as the formula in `cost`, if there is one and no other
/// formula affects steps.
pub(in crate::rules) fn step_for_cost(rules: &Rules) -> Option<Step> {
    let formulas = rules.formulas.as_deref()?;
    let cost: &Kind = &formulas.cost.as_ref()?.root.kind;
    let is_alone = Formulas { cost: None, ..formulas.clone() }.key_about_steps().is_none();
    let is = |text| Formula::parse(text).is_ok_and(|formula| formula.root.kind == *cost);
    match () {
        _ if !is_alone || rules.closed || rules.spacing.is_some() => None,
        _ if is("cell") => Some(Step::Enter),
        // The formula gives the first cell a term of 0, while `step` difference gives it no term.
        // Those come to the same only in a sum.
        _ if rules.combine != Combine::Sum => None,
        _ => (is("abs(cell - prev)") || is("abs(prev - cell)")).then_some(Step::Difference),
    }
}
