//! Pushing each entry's value on to the entries that its steps lead to.

use pathsweep::__private::formula::{Binary, Formula};
use pathsweep::Result;

use super::Solver;
use crate::solution::Question;
use crate::solution::code::{Code, LONG, Storage};
use crate::solution::method::Method;
use crate::solution::steps::Taken;

impl Solver<'_> {
    pub(super) fn offer(&self, code: &mut Code) -> Result<()> {
        let ((has_scores, has_counts), is_end) = (self.holds(), self.is_end("")?);
        let [best, ways] = ["best", "ways"].map(|table| format!("{}[at]", self.name(table)));
        let [answer, total] = ["answer", "total"].map(|name| self.name(name));
        let mut takes = self.parameters("");
        takes.extend(has_scores.then(|| (LONG, "score".into())));
        takes.extend(has_counts.then(|| (Storage::Count, "paths".into())));
        let about = if has_counts {
            "Records that some paths reach an entry."
        } else {
            "Records that a path reaches an entry."
        };
        code.function(about, None, &self.name("offer"), &takes);
        code.assigns(
            &[(has_scores, &*answer), (has_counts, &*total)]
                .into_iter()
                .filter_map(|(is, name)| is.then_some(name))
                .collect::<Vec<_>>(),
        );
        self.find(code, "");
        let push = |code: &mut Code| {
            let key = if self.is_min() { "score, " } else { "-score, " };
            let key = if self.method == Method::Heap { key } else { "" };
            self.waiting()
                .iter()
                .for_each(|waiting| waiting.push(code, &format!("{key}{}", self.arguments(""))));
        };
        match self.question {
            Question::Best => {
                code.when(&self.is_better("score", &best).not(), "return");
                code.assign(&best, "score");
                push(code);
                code.when(&is_end, &self.keep_better(&answer, &self.long("score")));
            }
            Question::Count => {
                code.statement(&self.add(&ways, "paths"));
                code.when(&is_end, &self.add(&total, "paths"));
            }
            Question::BestCount => {
                let always = self.target().truth(true);
                for (is_entry, applies, score, count) in
                    [(true, &always, &best, &ways), (false, &is_end, &answer, &total)]
                {
                    code.open_if(&applies.and(&self.is_better("score", score)).text);
                    code.assign(score, "score");
                    code.assign(count, 0);
                    is_entry.then(|| push(code));
                    code.close();
                    let is_tie = self.long("score").compare(Binary::Equal, &self.long(score));
                    code.when(&applies.and(&is_tie), &self.add(count, "paths"));
                }
            }
        }
        code.close();
        Ok(())
    }

    /// Writes the call of `offer` for the entry that `taken` leads to, and closes the function. A
    /// count does not use the `score`, but still gives the step up if that reads outside an array.
    pub(super) fn offer_step(
        &self,
        code: &mut Code,
        taken: &Taken,
        score: &Formula,
        paths: &str,
    ) -> Result<()> {
        let ((has_scores, has_counts), score) = (self.holds(), taken.value(code, score)?);
        let mut arguments = vec![self.stepper.entry(&taken.scope)];
        arguments.extend(has_scores.then_some(score.text));
        arguments.extend(has_counts.then(|| paths.into()));
        code.statement(&format!("{}({})", self.name("offer"), arguments.join(", ")));
        code.close_all(taken.loops + 1);
        Ok(())
    }

    pub(super) fn step_from(&self, code: &mut Code) -> Result<()> {
        let (has_scores, has_counts) = self.holds();
        code.function(
            "Takes each legal step out of an entry.",
            None,
            &self.name("step_from"),
            &self.parameters("prev_"),
        );
        self.find(code, "prev_");
        if has_scores {
            code.declare(LONG, "score", format!("{}[at]", self.name("best")));
        }
        if has_counts {
            code.declare(Storage::Count, "paths", format!("{}[at]", self.name("ways")));
        }
        if self.waiting().is_none() {
            code.only_if(
                &if has_scores { format!("score == {}", self.none()) } else { "paths == 0".into() },
                "return",
            );
        }
        let taken = self.stepper.next(code)?;
        self.offer_step(code, &taken, &self.stepper.recurrence.step.score, "paths")
    }
}
