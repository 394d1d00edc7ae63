//! The functions that answer one question: a best score, or a count.
//!
//! All the methods share a table with an entry for each cell and state. A sweep and the two searches
//! push each entry's value on through `offer`; a memo pulls values back from the entries ahead.

mod drive;
mod memo;
mod offer;

use pathsweep::__private::formula::Binary;
use pathsweep::{Goal, Result};

use super::code::{Code, INT, LONG, Storage};
use super::method::{Facts, Method, SweepOrder};
use super::queue::Waiting;
use super::steps::Stepper;
use super::term::{ANY, Term, Type};
use super::{Question, Target};

pub(super) struct Solver<'a> {
    pub stepper: Stepper<'a>,
    question: Question,
    method: Method,
    modulo: Option<u64>,
    may_be_endless: bool,
    /// What is added to this question's names, such as `_min`, where a program answers several.
    suffix: &'static str,
}

impl<'a> Solver<'a> {
    pub fn new(
        stepper: Stepper<'a>,
        question: Question,
        modulo: Option<u64>,
        may_be_endless: bool,
        suffix: &'static str,
    ) -> Result<Self> {
        let (recurrence, scratch) = (stepper.recurrence, &mut Code::new(stepper.scope.target));
        let first_score = stepper.first(scratch)?.value(scratch, &recurrence.first.score)?;
        let taken = stepper.next(scratch)?;
        let cost = recurrence.cost.as_ref().map(|cost| taken.value(scratch, cost)).transpose()?;
        let facts = Facts { moves: stepper.offsets()?, cost, first_score, may_be_endless };
        let method = Method::choose(recurrence, question, &facts)?;
        Ok(Self {
            stepper,
            question,
            method,
            modulo,
            may_be_endless: may_be_endless && method == Method::Memo,
            suffix,
        })
    }

    pub fn name(&self, name: &str) -> String {
        format!("{name}{}", self.suffix)
    }

    pub fn is_deep(&self) -> bool {
        self.method == Method::Memo
    }

    pub fn may_be_endless(&self) -> bool {
        self.may_be_endless
    }

    fn target(&self) -> Target {
        self.stepper.scope.target
    }

    fn is_min(&self) -> bool {
        self.stepper.recurrence.goal == Goal::Min
    }

    /// Whether the table holds scores, and whether it holds counts.
    fn holds(&self) -> (bool, bool) {
        (self.question != Question::Count, self.question != Question::Best)
    }

    /// The score of an entry that no path has.
    pub fn none(&self) -> &'static str {
        match self.is_min() {
            true => self.target().pick("LLONG_MAX", "Long.MAX_VALUE", "inf"),
            false => self.target().pick("LLONG_MIN", "Long.MIN_VALUE", "-inf"),
        }
    }

    fn long(&self, text: impl Into<String>) -> Term {
        self.target().atom(text, Type::Long, ANY)
    }

    fn is_better(&self, one: &str, other: &str) -> Term {
        self.long(one)
            .compare(if self.is_min() { Binary::Less } else { Binary::Greater }, &self.long(other))
    }

    /// The statement that keeps the better of `name` and `score`.
    fn keep_better(&self, name: &str, score: &Term) -> String {
        let better = if self.is_min() { Binary::Min } else { Binary::Max };
        format!("{name} = {}", self.long(name).arithmetic(better, score))
    }

    /// The statement that adds `paths` to the count `name`.
    fn add(&self, name: &str, paths: &str) -> String {
        match self.modulo.map(|modulo| self.target().number(modulo.into())) {
            Some(modulo) => format!("{name} = ({name} + {paths}) % {modulo}"),
            None => format!("{name} += {paths}"),
        }
    }

    /// The variables of an entry, with their types.
    fn parameters(&self, prefix: &str) -> Vec<(Storage, String)> {
        let states =
            self.stepper.states.iter().map(|state| (LONG, state.variable(prefix, Type::Long).text));
        self.stepper.cell(prefix).map(|index| (INT, index.text)).into_iter().chain(states).collect()
    }

    fn arguments(&self, prefix: &str) -> String {
        self.parameters(prefix).into_iter().map(|(_, name)| name).collect::<Vec<_>>().join(", ")
    }

    /// The recurrence and the method, for the comment at the top.
    pub fn describe(&self, code: &mut Code) {
        let recurrence = self.stepper.recurrence;
        let (here, before) = (self.arguments(""), self.arguments("prev_"));
        let (table, noun, pick) = match (self.question, self.is_min()) {
            (Question::Count, _) => (self.name("ways"), "the number of paths", "sum"),
            (_, true) => (self.name("best"), "the least score of a path", "min"),
            (_, false) => (self.name("best"), "the greatest score of a path", "max"),
        };
        let states = if self.stepper.states.is_empty() { "" } else { " and state" };
        let (way, steps, own, other) = match self.method {
            Method::Memo => ("from that cell to an end", "out of", &before, &here),
            _ => ("from a start to that cell", "into", &here, &before),
        };
        let (entry, formula) = (format!("{table}({other})"), recurrence.step.score.to_string());
        let is_score = |&(_, word): &(usize, &str)| word == "score";
        let places: Vec<usize> =
            crate::formula::words_in(&formula).filter(is_score).map(|(at, _)| at).collect();
        let term = places.iter().rev().fold(formula.clone(), |text, &at| {
            format!("{}{entry}{}", &text[..at], &text[at + "score".len()..])
        });
        code.comment(&format!("{table}({own}) is {noun} {way}{states}:"));
        code.comment(&format!("    {table}({own}) = {pick}, over the steps {steps} it, of"));
        code.comment(&format!("        {}", if self.holds().0 { &term } else { &entry }));
        if !recurrence.step.update.is_empty() {
            code.comment(&format!("    where a step does {}", recurrence.step.update_text));
        }
        for test in &recurrence.step.allow {
            code.comment(&format!("    where a step needs {test}"));
        }
        if let Some(price) = recurrence.slide {
            code.comment(&format!(
                "    where before a step, a path may slide along its row, for {price} a column"
            ));
        }
        code.comment(&self.method.describe());
    }

    pub fn write(&self, code: &mut Code) -> Result<()> {
        let ((has_scores, has_counts), waiting) = (self.holds(), self.waiting());
        code.gap();
        if has_scores {
            code.global(Storage::Numbers(1), &self.name("best"));
            code.global(LONG, &self.name("answer"));
        }
        if has_counts {
            code.global(Storage::Counts, &self.name("ways"));
            code.global(Storage::Count, &self.name("total"));
        }
        if self.is_deep() {
            code.global(Storage::Bytes, &self.name("status"));
        }
        waiting.iter().for_each(|waiting| waiting.declare(code));
        self.slot(code);
        if self.is_deep() {
            self.onward(code)?;
        } else {
            self.offer(code)?;
            self.step_from(code)?;
        }
        self.start_at(code)?;
        self.solve(code)
    }

    fn waiting(&self) -> Option<Waiting> {
        let is_heap = self.method == Method::Heap;
        let fields =
            is_heap.then(|| (LONG, "key".to_owned())).into_iter().chain(self.parameters("prev_"));
        (is_heap || self.method == Method::Queue).then(|| Waiting {
            name: self.name("waiting"),
            is_heap,
            fields: fields.collect(),
        })
    }

    /// The outer axis of the table, and how many of its lines are kept, if not all.
    fn lines(&self) -> (usize, Option<Term>) {
        match self.method {
            Method::Sweep(SweepOrder { outer, depth, .. }) => {
                (outer, depth.map(|it| self.target().number(it)))
            }
            _ => (0, None),
        }
    }

    fn side(&self, axis: usize) -> &Term {
        self.stepper.scope.get(["rows", "cols"][axis])
    }

    /// The entries in `lines` lines of the table.
    fn entries(&self, lines: &Term) -> Term {
        let cells = lines.arithmetic(Binary::Multiply, self.side(1 - self.lines().0));
        self.stepper
            .states
            .iter()
            .fold(cells, |all, state| all.arithmetic(Binary::Multiply, &state.count()))
    }

    fn slot(&self, code: &mut Code) {
        let (cell, (outer, depth)) = (self.stepper.cell(""), self.lines());
        let line = depth
            .map_or(cell[outer].clone(), |depth| cell[outer].arithmetic(Binary::Modulo, &depth));
        let place = line
            .arithmetic(Binary::Multiply, self.side(1 - outer))
            .arithmetic(Binary::Add, &cell[1 - outer]);
        let place = self.stepper.states.iter().fold(place, |place, state| {
            let place = place.arithmetic(Binary::Multiply, &state.count());
            let place = place.arithmetic(Binary::Add, &state.variable("", Type::Long));
            state.low.constant().map_or_else(
                || place.arithmetic(Binary::Subtract, &state.low),
                |low| place.plus(-low),
            )
        });
        code.function(
            "Where an entry is kept.",
            Some(INT),
            &self.name("slot"),
            &self.parameters(""),
        );
        code.statement(&format!("return {}", place.index()));
        code.close();
    }

    fn find(&self, code: &mut Code, prefix: &str) {
        code.declare(INT, "at", format!("{}({})", self.name("slot"), self.arguments(prefix)));
    }

    fn is_end(&self, prefix: &str) -> Result<Term> {
        Ok(self.stepper.at(prefix)?.test(&self.stepper.recurrence.end)?.holds())
    }

    fn start_at(&self, code: &mut Code) -> Result<()> {
        let recurrence = self.stepper.recurrence;
        let result = self.name(if self.holds().0 { "answer" } else { "total" });
        code.function(
            "Begins the paths that start in a cell.",
            None,
            &self.name("start_at"),
            &self.parameters("")[..2],
        );
        code.assigns(&self.is_deep().then_some(&*result).into_iter().collect::<Vec<_>>());
        let taken = self.stepper.first(code)?;
        if !self.is_deep() {
            return self.offer_step(code, &taken, &recurrence.first.score, "1");
        }
        let score = taken.value(code, &recurrence.first.score)?;
        self.pull(code, &taken, &result, &score);
        code.close();
        Ok(())
    }
}
