//! The function that makes the table, and takes its entries in the order of the method.

use pathsweep::__private::formula::Binary;
use pathsweep::Result;

use super::Solver;
use crate::solution::Question;
use crate::solution::code::{Code, INT, LONG, Storage};
use crate::solution::method::{Method, SweepOrder};
use crate::solution::queue::Waiting;
use crate::solution::term::Type;

impl Solver<'_> {
    pub(super) fn solve(&self, code: &mut Code) -> Result<()> {
        let ((has_scores, has_counts), (outer, depth)) = (self.holds(), self.lines());
        let [best, answer, ways, total, status] =
            ["best", "answer", "ways", "total", "status"].map(|it| self.name(it));
        let size = self.entries(depth.as_ref().unwrap_or(self.side(outer)));
        code.function("", None, &self.name("solve"), &[]);
        let globals = [
            (has_scores, &best),
            (has_scores, &answer),
            (has_counts, &ways),
            (has_counts, &total),
            (self.is_deep(), &status),
        ];
        code.assigns(
            &globals.into_iter().filter_map(|(is, name)| is.then_some(&**name)).collect::<Vec<_>>(),
        );
        if has_scores {
            code.allocate(Storage::Numbers(1), &best, &size, self.none());
            code.assign(&answer, self.none());
        }
        if has_counts {
            code.allocate(Storage::Counts, &ways, &size, "0");
            code.assign(&total, 0);
        }
        if self.is_deep() {
            code.allocate(Storage::Bytes, &status, &size, "0");
        }
        let zero = self.target().number(0);
        if let Method::Sweep(order) = self.method {
            self.sweep(code, order)?;
        } else {
            let waiting = self.waiting();
            waiting.iter().for_each(|waiting| waiting.clear(code));
            code.count_up("row", &zero, self.side(0));
            self.starts(code, 1)?;
            code.close();
            waiting.iter().for_each(|waiting| self.search(code, waiting));
        }
        code.close();
        Ok(())
    }

    /// Begins the paths that start in one line, along `axis`.
    fn starts(&self, code: &mut Code, axis: usize) -> Result<()> {
        let is_start = self.stepper.at("")?.test(&self.stepper.recurrence.start)?.holds();
        let is_open = self.target().atom("is_open(row, col)", Type::Truth, (0, 1));
        // A test that reads an array comes after `is_open`, so that it never reads past the end of
        // a triangle's short row.
        let test = if is_start.text.contains('[') {
            is_open.and(&is_start)
        } else {
            is_start.and(&is_open)
        };
        code.count_up(["row", "col"][axis], &self.target().number(0), self.side(axis));
        code.when(&test, &format!("{}(row, col)", self.name("start_at")));
        code.close();
        Ok(())
    }

    fn search(&self, code: &mut Code, waiting: &Waiting) {
        let (step, entry) = (self.name("step_from"), self.arguments("prev_"));
        let mut goes_on = waiting.has_more(code);
        if (self.method, self.question) == (Method::Queue, Question::Best) {
            goes_on = goes_on.and(
                &self.long(self.name("answer")).compare(Binary::Equal, &self.long(self.none())),
            );
        }
        code.open_while(&goes_on.text);
        waiting.pop(code);
        if waiting.is_heap {
            code.comment("An entry that has since got better has been taken already.");
            let (key, best, slot) =
                (if self.is_min() { "key" } else { "-key" }, self.name("best"), self.name("slot"));
            code.only_if(&format!("{key} == {best}[{slot}({entry})]"), &format!("{step}({entry})"));
        } else {
            code.statement(&format!("{step}({entry})"));
        }
        code.close();
    }

    fn sweep(&self, code: &mut Code, order: SweepOrder) -> Result<()> {
        let (zero, inner) = (self.target().number(0), 1 - order.outer);
        let open = |code: &mut Code, axis: usize, is_reversed: bool| match is_reversed {
            true => code.count_down(["row", "col"][axis], self.side(axis)),
            false => code.count_up(["row", "col"][axis], &zero, self.side(axis)),
        };
        open(code, order.outer, order.is_reversed[0]);
        self.starts(code, inner)?;
        if let Some(price) = self.stepper.recurrence.slide {
            self.slide(code, price);
        }
        for is_reversed in [order.is_reversed[1], !order.is_reversed[1]]
            .into_iter()
            .take(1 + usize::from(order.has_second_pass))
        {
            open(code, inner, is_reversed);
            self.stepper.states.iter().for_each(|state| drop(state.open_loop(code, "")));
            code.statement(&format!("{}({})", self.name("step_from"), self.arguments("")));
            code.close_all(self.stepper.states.len() + 1);
        }
        if let Some(depth) = self.lines().1 {
            let (line, length) =
                (&self.stepper.cell("")[order.outer], self.entries(&self.target().number(1)));
            let (table, none) = if self.holds().0 { ("best", self.none()) } else { ("ways", "0") };
            code.comment(&format!(
                "This {} is done, and its place is needed for a later one.",
                ["row", "column"][order.outer]
            ));
            code.declare(
                INT,
                "at",
                line.arithmetic(Binary::Modulo, &depth)
                    .arithmetic(Binary::Multiply, &length)
                    .index(),
            );
            code.refill(&self.name(table), "at", &length, none);
        }
        code.close();
        Ok(())
    }

    /// Writes a running best along the row and back, at `price` a column. It does the work of
    /// trying every shift.
    fn slide(&self, code: &mut Code, price: i64) {
        let (target, cols) = (self.target(), self.side(1));
        let entry = |col: &str| format!("{}[{}(row, {col})]", self.name("best"), self.name("slot"));
        for from in ["col - 1", "col + 1"] {
            if from == "col - 1" {
                code.count_up("col", &target.number(1), cols)
            } else {
                code.count_down("col", &cols.plus(-1))
            }
            code.declare(LONG, "score", entry(from));
            let moved = self.long("score").plus(if self.is_min() {
                price.into()
            } else {
                -i128::from(price)
            });
            code.only_if(
                &format!("score != {}", self.none()),
                &self.keep_better(&entry("col"), &moved),
            );
            code.close();
        }
    }
}
