//! The `[output]` table of a problem file: the line that answers each case.

use pathsweep::__private::keys::Entry;
use pathsweep::__private::phrase;
use pathsweep::{Counting, ErrorKind, Goal, Number, Result, Rules, Solution, Solver};

use super::{Fields, Posed, Rulebook};
use crate::formula::{Formula, Numbers, names_in};
use crate::invalid;

/// What a problem asks about each grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Asked {
    /// The best score.
    pub score: bool,
    /// How many legal paths there are.
    pub count: bool,
    /// How many of them have the best score.
    pub best_count: bool,
    /// What the counts are taken modulo, if they are not exact.
    pub modulo: Option<u64>,
}

/// A stretch of a line of output.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Piece {
    Text(String),
    Case,
    /// The best score under this goal, which is never `Both`.
    Score(Goal),
    Count,
    BestCount,
    /// A formula of the scores and of the input's numbers.
    Formula(Formula),
}

#[derive(Clone, Debug)]
pub(crate) struct Output {
    pub line: Vec<Piece>,
    pub no_path: Option<Vec<Piece>>,
    /// A test of the best score. A case for which it is true counts as having no path.
    pub no_path_if: Option<Formula>,
    /// The line for a case in which a loop makes the score better, or the count larger, for ever.
    pub endless: Option<Vec<Piece>>,
    pub modulo: Option<u64>,
}

/// The names that a formula knows the scores by under `goal`, and the goal of each.
pub(crate) fn score_names(goal: Goal) -> [(&'static str, Goal); 2] {
    match goal {
        Goal::Min => [("score", Goal::Min), ("min", Goal::Min)],
        Goal::Max => [("score", Goal::Max), ("max", Goal::Max)],
        Goal::Both => [("min", Goal::Min), ("max", Goal::Max)],
    }
}

impl Output {
    pub fn parse(
        table: Option<Entry>,
        rulebook: Option<&Rulebook>,
        fields: &Fields,
    ) -> Result<Self> {
        let known = ["line", "no-path", "no-path-if", "endless", "modulo"];
        let table = table.map(|table| table.table(&known)).transpose()?;
        let get = |key| table.and_then(|table| table.get(key));
        let goal = rulebook.map_or(Goal::Min, |rulebook| rulebook.rules().goal());
        let scores = score_names(goal);
        let mut plain = vec![("case", Piece::Case)];
        let failure = |key| get(key).map(|value| template(value, &plain, &[], fields)).transpose();
        let (no_path, endless) = (failure("no-path")?, failure("endless")?);
        plain.extend(scores.map(|(name, goal)| (name, Piece::Score(goal))));
        plain.push(("count", Piece::Count));
        plain.extend((goal != Goal::Both).then_some(("best-count", Piece::BestCount)));
        let line = match get("line") {
            Some(value) => template(value, &plain, &scores, fields)?,
            None if goal != Goal::Both => vec![Piece::Score(goal)],
            None => vec![Piece::Score(Goal::Min), Piece::Text(" ".into()), Piece::Score(Goal::Max)],
        };
        let mut output = Self { line, no_path, no_path_if: None, endless, modulo: None };
        if let Some(value) = get("no-path-if") {
            if output.no_path.is_none() {
                return Err(value.error("it needs the line to print; give `no-path`"));
            }
            let test = formula(&value.word()?, &scores, fields).map_err(|e| value.locate(e))?;
            let wanted = "a formula of the score and the input's numbers, such as \"score > T\"";
            output.no_path_if = Some(test.ok_or_else(|| value.expected(wanted))?);
        }
        if let Some(value) = get("line")
            && output.asked().count
            && output.endless.is_none()
            && rulebook.is_some_and(|own| own.rules().can_loop() && !own.keys.has_guards())
        {
            return Err(value.error(
                "the moves can loop, so {count} has no end; write {best-count}, or drop a move",
            ));
        }
        if let Some(value) = get("modulo") {
            if !output.has_count() {
                return Err(value.error(
                    "it applies only to {count} and {best-count}; put one in `line`, or leave it out",
                ));
            }
            let modulo = value.integer()?.try_into().ok().filter(|&modulo| modulo > 0);
            output.modulo = Some(modulo.ok_or_else(|| value.expected("a number from 1 up"))?);
        }
        Ok(output)
    }

    pub fn asked(&self) -> Asked {
        let (count, best_count) =
            (self.line.contains(&Piece::Count), self.line.contains(&Piece::BestCount));
        let has_score =
            self.line.iter().any(|it| matches!(it, Piece::Score(_) | Piece::Formula(_)));
        // A line with no field, such as YES, asks whether there is a best path.
        Asked { score: has_score || !(count || best_count), count, best_count, modulo: self.modulo }
    }

    pub fn has_count(&self) -> bool {
        self.asked().count || self.asked().best_count
    }

    /// Whether the best scores are all that a line needs to know of a case.
    pub fn is_plain_score(&self) -> bool {
        let mut pieces = self.line.iter().chain(self.no_path.iter().flatten());
        !self.has_count()
            && self.no_path_if.is_none()
            && self.endless.is_none()
            && !pieces.any(|piece| matches!(piece, Piece::Formula(_)))
    }

    /// The line for case `number`, counted from 1, or the error that leaves it without one.
    pub fn answer(&self, number: u64, posed: &Posed, memory: Option<usize>) -> Result<String> {
        let solver = solver(posed.rules(), memory);
        let count = |counting: Counting| {
            let counting = self.modulo.map_or(counting, |modulo| counting.modulo(modulo));
            Ok(solver.count(posed.grid(), counting)?.to_string())
        };
        // With no path, a count is 0 and needs no other line.
        let needs_path = self.asked().score || self.no_path.is_some();
        let outcome = needs_path.then(|| solver.solve(posed.grid()).map(scores)).transpose();
        self.line(number, outcome.map(Option::unwrap_or_default), &posed.numbers, &count)
    }

    /// The line for case `number` from the `outcome` of its solve. It serves only a [plain
    /// score](Self::is_plain_score), which does not need the grid again.
    pub fn answer_from(&self, number: u64, outcome: Result<Solution>) -> Result<String> {
        self.line(number, outcome.map(scores), &[], &|_| unreachable!("it has no count"))
    }

    /// The line for a case with these best scores, or this failure, and these `numbers`.
    pub fn line(
        &self,
        number: u64,
        outcome: Result<Vec<(Goal, Number)>>,
        numbers: &Numbers,
        count: &dyn Fn(Counting) -> Result<String>,
    ) -> Result<String> {
        let fill = |pieces: &[Piece], scores: &[(Goal, Number)]| {
            let text = |piece: &Piece| match piece {
                Piece::Text(text) => Ok(text.clone()),
                Piece::Case => Ok(number.to_string()),
                Piece::Score(goal) => Ok(score_under(*goal, scores).to_string()),
                Piece::Count => count(Counting::all()),
                Piece::BestCount => count(Counting::best()),
                Piece::Formula(formula) => Ok(value(formula, scores, numbers)?.to_string()),
            };
            pieces.iter().map(text).chain([Ok("\n".to_owned())]).collect::<Result<String>>()
        };
        let line = outcome.and_then(|scores| match (&self.no_path_if, &self.no_path) {
            (Some(test), Some(line)) if value(test, &scores, numbers)? != 0 => fill(line, &[]),
            _ => fill(&self.line, &scores),
        });
        line.or_else(|error| match (&self.no_path, &self.endless) {
            (Some(line), _) if error.kind() == ErrorKind::NoPath => fill(line, &[]),
            (_, Some(line)) if error.kind() == ErrorKind::Loop => fill(line, &[]),
            _ => Err(error),
        })
    }
}

/// A solver of scores. With no `memory` given, its budget may grow as the default one does.
pub(crate) fn solver(rules: &Rules, memory: Option<usize>) -> Solver<'_> {
    // Reading takes far longer than solving, so threads would only cost memory.
    memory.into_iter().fold(Solver::new(rules).path(false).threads(1), Solver::memory)
}

fn scores(solution: Solution) -> Vec<(Goal, Number)> {
    solution.answers().iter().map(|best| (best.goal(), best.score())).collect()
}

fn score_under(goal: Goal, scores: &[(Goal, Number)]) -> Number {
    scores.iter().find(|&&(own, _)| own == goal).unwrap_or(&scores[0]).1
}

fn value(formula: &Formula, scores: &[(Goal, Number)], numbers: &Numbers) -> Result<i64> {
    let mut numbers = numbers.to_vec();
    let names = score_names(Goal::Min).into_iter().chain([("max", Goal::Max)]);
    for (name, goal) in names.filter(|_| !scores.is_empty()) {
        let score = score_under(goal, scores);
        let fraction = || {
            invalid(phrase!(
                "the output {formula} needs a whole score, not {score}",
                formula,
                score
            ))
        };
        numbers.push((name, score.to_i64().ok_or_else(fraction)?));
    }
    formula.value(&numbers)
}

/// The formula `text`, if it reads only `scores` and the input's numbers.
fn formula(text: &str, scores: &[(&str, Goal)], fields: &Fields) -> Result<Option<Formula>> {
    let is_known = |name| {
        scores.iter().any(|&(own, _)| own == name)
            || fields.find(name).is_some_and(|field| fields.all[field].is_number())
    };
    let is_sound = names_in(text).next().is_some() && names_in(text).all(is_known);
    is_sound.then(|| Formula::parse(text)).transpose()
}

/// Reads a line in which each `{...}` is one of the `plain` fields, or a formula.
fn template(
    value: Entry,
    plain: &[(&str, Piece)],
    scores: &[(&str, Goal)],
    fields: &Fields,
) -> Result<Vec<Piece>> {
    let fault = || {
        let names: Vec<String> = plain.iter().map(|(name, _)| format!("{{{name}}}")).collect();
        value.expected(phrase!("no field here but {names}, or a formula", names = names.join(", ")))
    };
    let (text, mut pieces) = (value.word()?, Vec::new());
    for (index, part) in text.split('{').enumerate() {
        let mut rest = part;
        if index > 0 {
            let field;
            (field, rest) = part.split_once('}').ok_or_else(fault)?;
            pieces.push(match plain.iter().find(|&&(name, _)| name == field) {
                Some((_, piece)) => piece.clone(),
                None => {
                    let formula = formula(field, scores, fields).map_err(|e| value.locate(e))?;
                    Piece::Formula(formula.ok_or_else(fault)?)
                }
            });
        }
        if rest.contains('}') {
            return Err(fault());
        }
        pieces.extend((!rest.is_empty()).then(|| Piece::Text(rest.to_owned())));
    }
    Ok(pieces)
}
