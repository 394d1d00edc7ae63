//! Spelling each key of the rules as formulas.

use pathsweep::__private::formula::{Assignment, Formula, Span};
use pathsweep::{Constant, Error, Goal, Limit, Move, Place, Result, Rules, Step as Term};

use super::{Recurrence, Step};
use crate::formula::split_outside;
use crate::invalid;
use crate::problem::{Keys, Rulebook, typed};

/// The keys that can be turned into formulas. Rules with any other key are refused, and the error
/// names that key.
const KNOWN: &str = "preset goal moves weights penalties step turn-penalty combine reach \
    shift-penalty shift-power must-shift start end max-run min-run no-reverse wrap closed band via \
    skip-start ragged blocked cells let state choose update allow cost finish initial size";

fn unspelled(what: impl std::fmt::Display) -> Error {
    invalid(format!(
        "{what} cannot be written as a program yet; state it with formulas of integers"
    ))
}

/// A recurrence whose formulas are still text.
#[derive(Default)]
struct TextRecurrence {
    lets: Vec<(String, Constant)>,
    moves: Vec<[String; 2]>,
    states: Vec<(String, String)>,
    /// The user's choices and updates, and the updates for `via`. They apply to the step into the
    /// first cell too.
    choices: Vec<(String, String)>,
    update: Vec<String>,
    /// The choices and updates that apply only to moves, and not to the step into the first cell.
    move_choices: Vec<(String, String)>,
    move_update: Vec<String>,
    allow: Vec<String>,
    finish: Vec<String>,
    /// The terms that make a step worse: added under `min`, and subtracted under `max`.
    penalties: Vec<String>,
    slide: Option<i64>,
}

impl Recurrence {
    /// The recurrence for one `goal` of the rules. If paths are counted it has no `slide`, since
    /// sliding would count a path more than once.
    pub fn new(rulebook: &Rulebook, goal: Goal, is_counted: bool) -> Result<Self> {
        let (keys, rules) = (&rulebook.keys, rulebook.rules());
        if let Some(key) = keys.names().find(|key| !KNOWN.split(' ').any(|known| known == *key)) {
            return Err(unspelled(format_args!("the rule `{key}`")));
        }
        let table = |key| keys.table(key).into_iter().map(|(name, it)| (name.into(), typed(it)));
        let mut draft = TextRecurrence {
            lets: keys.constants()?,
            states: table("state").collect(),
            choices: table("choose").collect(),
            update: keys.text("update").into_iter().collect(),
            allow: keys.text("allow").into_iter().collect(),
            finish: keys.text("finish").into_iter().collect(),
            ..TextRecurrence::default()
        };
        match rules.reach() {
            Some(reach) => draft.reach(keys, rules, reach, is_counted)?,
            None => draft.moves(keys, rules)?,
        }
        draft.via(rules)?;
        let [first_score, score, cost] = draft.scores(keys, rules, goal)?;
        let first = match rules.scores_start() {
            true => step(&draft.choices, &draft.update, &[], &first_score)?,
            false if rules.via().is_empty() => step(&[], &[], &[], "score")?,
            false => return Err(unspelled("`via` with a first cell that is not scored")),
        };
        let choices = [draft.choices, draft.move_choices].concat();
        let step =
            step(&choices, &[draft.update, draft.move_update].concat(), &draft.allow, &score)?;
        let end =
            [vec![places(rules.ends(), rules.formulas().map(|own| &own.ends))?], draft.finish]
                .concat();
        let pair = |[dr, dc]: &[String; 2]| Ok([Formula::parse(dr)?, Formula::parse(dc)?]);
        Ok(Self {
            goal,
            size: keys.text("size").map(|size| Formula::parse_pair(&size)).transpose()?,
            moves: draft.moves.iter().map(pair).collect::<Result<_>>()?,
            states: spans(&draft.states)?,
            lets: draft.lets,
            initial: Formula::parse(&keys.text("initial").unwrap_or("0".into()))?,
            first,
            step,
            cost: (!cost.is_empty()).then(|| Formula::parse(&cost)).transpose()?,
            start: Formula::parse(&places(
                rules.starts(),
                rules.formulas().map(|own| &own.starts),
            )?)?,
            end: Formula::parse(&joined(&end, "and"))?,
            blocked: blocked(keys, rules).map(|test| Formula::parse(&test)).transpose()?,
            wraps: rules.wraps(),
            never_reverses: keys.is_on("no-reverse"),
            slide: draft.slide,
        })
    }
}

impl TextRecurrence {
    /// A formula for the entry of `values` at `index`. Unless the values are all equal, they become
    /// a constant array called `name`.
    fn listed(&mut self, name: &str, values: Vec<i64>, index: &str) -> String {
        if values.iter().all(|&value| value == values[0]) {
            return values[0].to_string();
        }
        if self.lets.iter().all(|(known, _)| known != name) {
            self.lets.push((name.to_owned(), values.into()));
        }
        format!("{name}[{index}]")
    }

    /// The integers of a key that has one for all the moves, or one for each. `any` stands for 0.
    fn each_move(&self, keys: &Keys, key: &str, default: i64) -> Result<Vec<i64>> {
        let whole = |word: &String| if word == "any" { Ok(0) } else { word.parse() };
        let values = keys.list(key).iter().map(whole).collect::<Result<Vec<i64>, _>>();
        Ok(match values.map_err(|_| unspelled(format_args!("a fraction in `{key}`")))?[..] {
            [] => vec![default; self.moves.len().max(1)],
            [all] => vec![all; self.moves.len().max(1)],
            ref each => each.to_vec(),
        })
    }

    fn moves(&mut self, keys: &Keys, rules: &Rules) -> Result<()> {
        let mut offsets = Vec::new();
        for text in rules.moves().map(|chain| chain.to_string()) {
            let offset = text.parse::<Move>().ok().map(Move::offset);
            self.moves.push(match (offset, &split_outside(&text, ':')[..]) {
                (Some((dr, dc)), _) => [dr.to_string(), dc.to_string()],
                (None, [dr, dc]) if split_outside(&text, '+').len() == 1 => {
                    [dr, dc].map(|it| it.to_string())
                }
                _ => return Err(unspelled("a chain of steps")),
            });
            offsets.extend(offset);
        }
        let penalties = self.each_move(keys, "penalties", 0)?;
        let penalty = self.listed("PENALTY", penalties, "move");
        self.penalties.extend((penalty != "0").then_some(penalty));
        if rules.is_closed() {
            let leads_round = self.moves.iter().map(|[_, dc]| format!("first_col == col + ({dc})"));
            self.close(keys, rules, joined(&leads_round.collect::<Vec<_>>(), "or"))?;
        }
        self.past_moves(keys, &offsets)
    }

    /// Adds the states and tests for `max-run`, `min-run`, `turn-penalty` and `no-reverse`, under
    /// which a path must remember its last move and that move's run.
    fn past_moves(&mut self, keys: &Keys, offsets: &[(isize, isize)]) -> Result<()> {
        let is_zigzag = keys.text("preset").is_some_and(|preset| preset == "zigzag");
        let most = self.each_move(keys, "max-run", is_zigzag.into())?;
        let least = self.each_move(keys, "min-run", 1)?;
        let turn = self.each_move(keys, "turn-penalty", 0)?[0];
        let (none, known) = (self.moves.len(), (self.allow.len(), self.penalties.len()));
        if turn != 0 {
            self.penalties
                .push(format!("({turn} if prev_last != {none} and prev_last != move else 0)"));
        }
        if keys.is_on("no-reverse") {
            if offsets.len() < none {
                return Err(unspelled("`no-reverse` on moves that are formulas"));
            }
            let opposite =
                |&(dr, dc): &(isize, isize)| offsets.iter().position(|&it| it == (-dr, -dc));
            let opposites = offsets.iter().map(|step| opposite(step).map_or(-1, |at| at as i64));
            let opposite = self.listed("OPPOSITE", opposites.collect(), "move");
            self.allow.push(format!("prev_last != {opposite}"));
        }
        let has_least = least.iter().any(|&least| least > 1);
        if most.iter().all(|&most| most == 1) && !has_least {
            self.allow.push("move != prev_last".into());
        } else if has_least || most.iter().any(|&most| most > 0) {
            // The count of a run stops at `top`, since no limit tells longer runs apart.
            let top =
                most.iter().map(|most| most + 1).chain(least.iter().copied()).max().unwrap_or(1);
            self.states.push(("run".into(), format!("0..{top}")));
            self.move_update.push(format!("run = min(run + 1, {top}) if move == prev_last else 1"));
            let most = most.iter().map(|&most| if most == 0 { top } else { most }).collect();
            let most = self.listed("MOST", most, "move");
            self.allow.push(format!("run <= {most}"));
            if has_least {
                let least = [least, vec![0]].concat();
                let before = self.listed("LEAST", least.clone(), "prev_last");
                self.allow.push(format!("move == prev_last or prev_run >= {before}"));
                let last = self.listed("LEAST", least, "last");
                self.finish.push(format!("run >= {last}"));
            }
        }
        if known != (self.allow.len(), self.penalties.len()) {
            self.states.push(("last".into(), format!("0..{none} from {none}")));
            self.move_update.push("last = move".into());
        }
        Ok(())
    }

    fn reach(&mut self, keys: &Keys, rules: &Rules, reach: Limit, is_counted: bool) -> Result<()> {
        let is_switch = keys.text("preset").is_some_and(|preset| preset == "switch");
        let must_shift = keys.get("must-shift").map_or(is_switch, |_| keys.is_on("must-shift"));
        let price = self.each_move(keys, "shift-penalty", 0)?[0];
        let is_squared = self.each_move(keys, "shift-power", 1)?[0] == 2;
        if rules.wraps() {
            return Err(unspelled("`reach` with `wrap`"));
        }
        let is_plain = !(must_shift || is_squared || is_counted || rules.is_closed())
            && rules.via().is_empty()
            && keys.text("combine").is_none_or(|combine| combine == "sum");
        if reach == Limit::Any && price >= 0 && is_plain {
            self.moves.push(["1".into(), "0".into()]);
            self.slide = Some(price);
            return Ok(());
        }
        let (choice, range, dc, mut leads_round) = match reach {
            Limit::Most(most) => (
                "shift",
                format!("-{most}..{most}"),
                "shift",
                vec![format!("abs(first_col - col) <= {most}")],
            ),
            _ => ("to", "0..cols - 1".into(), "to - prev_col", Vec::new()),
        };
        self.move_choices.push((choice.into(), range));
        self.moves.push(["1".into(), dc.into()]);
        if must_shift {
            self.allow.push("col != prev_col".into());
            leads_round.push("first_col != col".into());
        }
        let distance = if is_squared { "dc * dc" } else { "abs(dc)" };
        self.penalties.extend((price != 0).then(|| format!("{price} * {distance}")));
        if rules.is_closed() {
            self.close(keys, rules, joined(&leads_round, "and"))
        } else {
            Ok(())
        }
    }

    /// Lets a path end only where a move `leads_round` to the column that it started in.
    fn close(&mut self, keys: &Keys, rules: &Rules, leads_round: String) -> Result<()> {
        let is_priced = ["combine", "turn-penalty", "cost", "allow", "state"]
            .iter()
            .any(|key| keys.get(key).is_some());
        if is_priced || !self.penalties.is_empty() || rules.wraps() || rules.step() != Term::Enter {
            return Err(unspelled("`closed` with a price or a test on its last move"));
        }
        self.states.push(("first_col".into(), "0..cols - 1 from col".into()));
        self.finish.push(leads_round);
        Ok(())
    }

    fn via(&mut self, rules: &Rules) -> Result<()> {
        for (index, cell) in rules.via().iter().enumerate() {
            self.update.push(format!("visited += visited == {index} and {}", place(cell)?));
        }
        if let count @ 1.. = rules.via().len() {
            self.states.push(("visited".into(), format!("0..{count}")));
            self.finish.push(format!("visited == {count}"));
        }
        Ok(())
    }

    /// The score after the first cell, the score after a step, and any cost that the step adds.
    fn scores(&mut self, keys: &Keys, rules: &Rules, goal: Goal) -> Result<[String; 3]> {
        let weights = self.each_move(keys, "weights", 1)?;
        let term = match (keys.text("cost"), rules.step()) {
            (Some(cost), _) if cost.chars().all(char::is_alphanumeric) => cost,
            (Some(cost), _) => format!("({cost})"),
            (None, Term::Enter) => "cell".into(),
            (None, Term::Difference) => "abs(cell - prev)".into(),
            (None, _) => return Err(unspelled("a `step` whose scores are fractions")),
        };
        let (worse, sign) = if goal == Goal::Min { ("max", " + ") } else { ("min", " - ") };
        let penalties: String =
            self.penalties.iter().map(|penalty| format!("{sign}{penalty}")).collect();
        let weight = self.listed("WEIGHT", weights, "move");
        let cost =
            if weight == "1" { term.clone() } else { format!("{weight} * {term}") } + &penalties;
        Ok(match keys.text("combine").as_deref() {
            None | Some("sum") => [format!("score + {term}"), format!("score + {cost}"), cost],
            // If the first cell is not scored, the score starts at 0. That is harmless only under
            // `min` with absolute differences, which are never below 0.
            Some("worst")
                if rules.scores_start() || (cost == "abs(cell - prev)" && goal == Goal::Min) =>
            {
                [term, format!("{worse}(score, {cost})"), String::new()]
            }
            Some("worst") => {
                return Err(unspelled("`combine worst` with a first cell that is not scored"));
            }
            Some(formula) if penalties.is_empty() => [formula, formula, ""].map(Into::into),
            Some(formula) => [formula.into(), format!("({formula}){penalties}"), String::new()],
        })
    }
}

fn step(
    choices: &[(String, String)],
    update: &[String],
    allow: &[String],
    score: &str,
) -> Result<Step> {
    let assignments =
        update.iter().map(|text| Assignment::parse_all(text)).collect::<Result<Vec<_>>>()?;
    Ok(Step {
        choices: spans(choices)?,
        update: assignments.concat(),
        update_text: update.join("; "),
        allow: allow.iter().map(|test| Formula::parse(test)).collect::<Result<_>>()?,
        score: Formula::parse(score)?,
    })
}

fn spans(named: &[(String, String)]) -> Result<Vec<(String, Span)>> {
    named.iter().map(|(name, range)| Ok((name.clone(), Span::parse(range)?))).collect()
}

/// `tests` with `word` between them, or `True` if there are none.
fn joined(tests: &[String], word: &str) -> String {
    match tests {
        [] => "True".into(),
        [test] => test.clone(),
        _ => format!("({})", tests.join(&format!(") {word} ("))),
    }
}

/// The test of a cell that is in one of the `named` places, or passes one of the `tests`.
fn places(named: &[Place], tests: Option<&Vec<Formula>>) -> Result<String> {
    let tests = tests.into_iter().flatten().map(|test| Ok(test.to_string()));
    Ok(joined(&named.iter().map(place).chain(tests).collect::<Result<Vec<_>>>()?, "or"))
}

fn place(place: &Place) -> Result<String> {
    let (row, col) = match *place {
        Place::Any => (None, None),
        Place::Top => (Some(0), None),
        Place::Bottom => (Some(-1), None),
        Place::Left => (None, Some(0)),
        Place::Right => (None, Some(-1)),
        Place::TopLeft => (Some(0), Some(0)),
        Place::TopRight => (Some(0), Some(-1)),
        Place::BottomLeft => (Some(-1), Some(0)),
        Place::BottomRight => (Some(-1), Some(-1)),
        Place::Cell(row, col) => (Some(row), Some(col)),
        _ => return Err(unspelled(format_args!("the place {place}"))),
    };
    let test = |name: &str, index: Option<isize>| match index? {
        index @ 0.. => Some(format!("{name} == {index}")),
        index => Some(format!("{name} == {name}s - {}", -index)),
    };
    let tests: Vec<String> = test("row", row).into_iter().chain(test("col", col)).collect();
    Ok(if tests.is_empty() { "True".into() } else { tests.join(" and ") })
}

/// The test of a cell that no path may enter, apart from the characters that are walls.
fn blocked(keys: &Keys, rules: &Rules) -> Option<String> {
    let wall = keys.text("blocked").map(|text| match text.strip_prefix("where ") {
        Some(test) => test.into(),
        None => format!("cell == {text}"),
    });
    let band = rules.band().map(|radius| {
        format!(
            "not -{radius} - max(0, rows - cols) <= col - row <= {radius} + max(0, cols - rows)"
        )
    });
    let tests: Vec<String> = wall.into_iter().chain(band).collect();
    (!tests.is_empty()).then(|| joined(&tests, "or"))
}
