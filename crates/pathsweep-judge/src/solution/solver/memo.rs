//! Pulling each entry's value back from the entries ahead of it, by recursion.

use pathsweep::__private::formula::Binary;
use pathsweep::Result;

use super::Solver;
use crate::solution::code::{Code, LONG, Storage};
use crate::solution::steps::Taken;
use crate::solution::term::Term;

impl Solver<'_> {
    /// Writes the recursive function `onward`. An entry's `status` is 1 while it is being worked
    /// out, 2 if a loop has come back to it meanwhile, and 3 once it is known.
    pub(super) fn onward(&self, code: &mut Code) -> Result<()> {
        let (recurrence, has_scores) = (self.stepper.recurrence, self.holds().0);
        let (kind, table, none) =
            if has_scores { (LONG, "best", self.none()) } else { (Storage::Count, "ways", "0") };
        let [value, status] = [table, "status"].map(|table| format!("{}[at]", self.name(table)));
        let about = "The entry for a cell and its states. Its status is 0 at first, 1 while it is worked out, \
            2 if a loop comes back to it meanwhile, and 3 once it is known.";
        code.function(about, Some(kind), &self.name("onward"), &self.parameters("prev_"));
        code.assigns(if self.may_be_endless { &["endless"] } else { &[] });
        self.find(code, "prev_");
        code.only_if(&format!("{status} == 1"), &format!("{status} = 2"));
        code.only_if(&format!("{status} != 0"), &format!("return {value}"));
        code.assign(&status, 1);
        let [if_end, otherwise] =
            [if has_scores { "0" } else { "1" }, none].map(|it| self.long(it));
        code.declare(kind, "found", self.is_end("prev_")?.choose(&if_end, &otherwise));
        let taken = self.stepper.next(code)?;
        let cost = taken.value(code, recurrence.cost.as_ref().unwrap_or(&recurrence.step.score))?;
        self.pull(code, &taken, "found", &cost);
        if self.may_be_endless {
            let is_on_a_path = self.long(&status).compare(Binary::Equal, &self.target().number(2));
            let is_on_a_path =
                is_on_a_path.and(&self.long("found").compare(Binary::NotEqual, &self.long(none)));
            code.when(&is_on_a_path, &format!("endless = {}", self.target().truth(true)));
        }
        code.assign(&status, 3);
        code.assign(&value, "found");
        code.statement("return found");
        code.close();
        Ok(())
    }

    /// Writes the code that merges into the variable `name` the paths that go on from the entry
    /// that `taken` leads to. It then closes the loops that `taken` opened.
    pub(super) fn pull(&self, code: &mut Code, taken: &Taken, name: &str, cost: &Term) {
        let rest = format!("{}({})", self.name("onward"), self.stepper.entry(&taken.scope));
        if self.holds().0 {
            code.declare(LONG, "ahead", rest);
            let score = cost.arithmetic(Binary::Add, &self.long("ahead"));
            code.only_if(&format!("ahead != {}", self.none()), &self.keep_better(name, &score));
        } else {
            code.statement(&self.add(name, &rest));
        }
        code.close_all(taken.loops);
    }
}
