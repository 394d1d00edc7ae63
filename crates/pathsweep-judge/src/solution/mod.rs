//! Writing a problem's solution as a program that stands alone.
//!
//! ```text
//! rules  --lower-->  Recurrence  --choose a Method-->  functions, as Code  --add helpers-->  program
//! ```
//!
//! One writer serves the three languages. They differ only in `code`, `term` and `queue`, and in the
//! helpers for reading, which are written out by hand.

mod code;
mod frame;
mod method;
mod names;
mod queue;
mod reading;
mod scope;
mod solver;
mod steps;
mod term;
mod validator;

use pathsweep::__private::formula::Binary;
use pathsweep::{Error, Goal, Result};

use code::{Code, Storage};
use reading::Reading;
use scope::Scope;
use solver::Solver;
use steps::{Ranged, Stepper};
use term::{ANY, Term, Type};

use crate::problem::{Cases, Piece, score_names};
use crate::recurrence::Recurrence;
use crate::{Problem, invalid};

/// A language to write in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// C++17.
    Cpp,
    /// Java 11, with the class `Main`.
    Java,
    /// Python 3.
    Python,
}

impl Target {
    /// The one of three spellings that is this language's.
    fn pick<T>(self, cpp: T, java: T, python: T) -> T {
        match self {
            Self::Cpp => cpp,
            Self::Java => java,
            Self::Python => python,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Question {
    Best,
    Count,
    /// The best score, and how many paths have it.
    BestCount,
}

fn unwritten(what: &str) -> Error {
    invalid(format!("{what} cannot be written as a program yet; say it in another way"))
}

impl Problem {
    /// A whole program that reads this problem's input and prints its output.
    pub fn solution(&self, target: Target) -> Result<String> {
        let rulebook = self.rulebook()?;
        let write = || {
            let questions = self.questions(target)?;
            let lower =
                |&(question, goal)| Recurrence::new(rulebook, goal, question != Question::Best);
            let recurrences = questions.iter().map(lower).collect::<Result<Vec<_>>>()?;
            self.write(target, &questions, &recurrences)
        };
        write().map_err(|error| error.within(self.id()))
    }

    /// What must be worked out for a line of output, and under which goal.
    fn questions(&self, target: Target) -> Result<Vec<(Question, Goal)>> {
        let (asked, goal) = (self.asked(), self.rules()?.goal());
        let is_bounded = asked
            .modulo
            .map_or(self.layout.promises.max_count.is_some(), |modulo| modulo <= 1 << 62);
        if self.output.has_count() && !is_bounded && target != Target::Python {
            return Err(invalid(
                "the count may not fit in 64 bits; give `modulo` or `max-count`, or write it in Python",
            ));
        }
        if self.output.has_count() && asked.modulo.is_some() && self.output.endless.is_some() {
            return Err(unwritten("`endless` with `modulo`"));
        }
        let goals = if goal == Goal::Both { vec![Goal::Min, Goal::Max] } else { vec![goal] };
        let has_scores = asked.score || asked.best_count || self.output.no_path.is_some();
        let best = if asked.best_count { Question::BestCount } else { Question::Best };
        let scores = goals.iter().filter(|_| has_scores).map(|&goal| (best, goal));
        Ok(scores.chain(asked.count.then_some((Question::Count, goals[0]))).collect())
    }

    fn write(
        &self,
        target: Target,
        questions: &[(Question, Goal)],
        recurrences: &[Recurrence],
    ) -> Result<String> {
        // The last recurrence has every constant of the others, so it serves for the reading. If
        // there is a count, it is the last.
        let reading = Reading::new(self, recurrences.last().expect("something is asked"), target)?;
        let solver = |(&(question, goal), recurrence): (&(Question, Goal), _)| {
            let recurrence: &Recurrence = recurrence;
            let states = Ranged::all(&recurrence.states, &reading.scope)?;
            let suffix = match (question, goal) {
                _ if questions.len() == 1 => "",
                (Question::Count, _) => "_count",
                (_, Goal::Min) => "_min",
                _ => "_max",
            };
            let stepper = Stepper { recurrence, scope: &reading.scope, states };
            Solver::new(
                stepper,
                question,
                self.output.modulo,
                self.output.endless.is_some(),
                suffix,
            )
        };
        let solvers = questions.iter().zip(recurrences).map(solver).collect::<Result<Vec<_>>>()?;

        let mut head = Code::new(target);
        head.comment("Written by pathsweep, from the rules of this problem:");
        head.comment("");
        head.comment(&format!("{}: {}", self.id(), self.about(false).summary));
        for solver in &solvers {
            head.comment("");
            solver.describe(&mut head);
        }

        let mut code = Code::new(target);
        reading.declare(&mut code)?;
        for (axis, name) in ["DR", "DC"].into_iter().enumerate() {
            let table = solvers[0].stepper.table(axis);
            table
                .into_iter()
                .for_each(|table| code.constant(name, 1, Type::Int, &format!("{table:?}")));
        }
        let may_be_endless = solvers.iter().any(Solver::may_be_endless);
        if may_be_endless {
            code.global(Storage::Number(Type::Truth), "endless");
        }
        reading.is_open(&mut code)?;
        solvers.iter().try_for_each(|solver| solver.write(&mut code))?;
        code.function("", None, "run_cases", &[]);
        let globals = reading.globals.iter().map(|(_, name)| &**name);
        code.assigns(&globals.chain(may_be_endless.then_some("endless")).collect::<Vec<_>>());
        let blocks = reading.read(&mut code)?;
        if may_be_endless {
            code.assign("endless", target.truth(false));
        }
        solvers.iter().for_each(|solver| code.statement(&format!("{}()", solver.name("solve"))));
        self.print(&mut code, reading.scope.clone(), questions, &solvers)?;
        code.close_all(blocks + 1);
        let main = if solvers.iter().any(Solver::is_deep) { "deep-main" } else { "plain-main" };
        Ok(frame::around(target, &head.into_text(), &code.into_text(), main))
    }

    /// Prints the line that answers a case.
    fn print(
        &self,
        code: &mut Code,
        mut scope: Scope,
        questions: &[(Question, Goal)],
        solvers: &[Solver],
    ) -> Result<()> {
        let (target, output) = (code.target, &self.output);
        let find = |is_it: &dyn Fn(Question, Goal) -> bool| {
            questions
                .iter()
                .position(|&(question, goal)| is_it(question, goal))
                .map(|at| &solvers[at])
        };
        let result = |solver: &Solver, name| target.atom(solver.name(name), Type::Long, ANY);
        let scorer = |wanted| find(&|question, goal| question != Question::Count && goal == wanted);
        for (name, goal) in score_names(self.rules()?.goal()) {
            scorer(goal)
                .into_iter()
                .for_each(|solver| scope.define(name, result(solver, "answer")));
        }
        let value = |piece: &Piece| {
            let known = |solver: Option<&Solver>, name| result(solver.expect("it was asked"), name);
            Ok(match piece {
                Piece::Text(text) => Err(text.clone()),
                Piece::Case if self.layout.cases == Cases::One => Err("1".into()),
                Piece::Case => Ok(target.atom("test", Type::Int, (1, 1 << 30))),
                Piece::Score(goal) => Ok(known(scorer(*goal), "answer")),
                Piece::Count => {
                    Ok(known(find(&|question, _| question == Question::Count), "total"))
                }
                Piece::BestCount => {
                    Ok(known(find(&|question, _| question == Question::BestCount), "total"))
                }
                Piece::Formula(formula) => Ok(scope.plain(formula.text())?),
            })
        };
        let mut failures: Vec<(Term, &[Piece])> = Vec::new();
        if let Some(line) =
            output.endless.as_ref().filter(|_| solvers.iter().any(Solver::may_be_endless))
        {
            failures.push((target.atom("endless", Type::Truth, (0, 1)), line));
        }
        if let Some(line) = &output.no_path {
            let none = target.atom(solvers[0].none(), Type::Long, ANY);
            let mut test = result(&solvers[0], "answer").compare(Binary::Equal, &none);
            if let Some(formula) = &output.no_path_if {
                test = test.or(&scope.plain(formula.text())?);
            }
            failures.push((test, line));
        }
        for (index, (test, line)) in failures.iter().enumerate() {
            if index == 0 {
                code.open_if(&test.text)
            } else {
                code.otherwise(Some(&test.text))
            }
            print_line(code, line.iter().map(value).collect::<Result<_>>()?);
        }
        if !failures.is_empty() {
            code.otherwise(None);
        }
        print_line(code, output.line.iter().map(value).collect::<Result<_>>()?);
        code.close_all(usize::from(!failures.is_empty()));
        Ok(())
    }
}

/// Writes the statement that prints one line. Each of `pieces` is a number if it is `Ok`, and plain
/// text if it is `Err`.
fn print_line(code: &mut Code, pieces: Vec<Result<Term, String>>) {
    let spell = |piece: &Result<Term, String>| match piece {
        Ok(number) if number.kind == Type::Truth => format!("int({number})"),
        Ok(number) if code.target == Target::Java && pieces.len() > 1 => number.atom(),
        Ok(number) => number.text.clone(),
        Err(text) => code.literal(text),
    };
    let all: Vec<String> = pieces.iter().map(spell).collect();
    let statement = match code.target {
        Target::Cpp => {
            let field = |piece: &Result<Term, String>| match piece {
                Ok(number) => if number.kind == Type::Long { "%lld" } else { "%d" }.to_owned(),
                Err(text) => text.replace('%', "%%"),
            };
            let format = code.literal(&pieces.iter().map(field).collect::<String>());
            let numbers = pieces.iter().zip(&all).filter(|(piece, _)| piece.is_ok());
            let numbers: String = numbers.map(|(_, number)| format!(", {number}")).collect();
            format!("printf({}\\n\"{numbers})", &format[..format.len() - 1])
        }
        Target::Java if matches!(pieces[..], [Ok(_), Ok(_), ..]) => {
            format!("output.println(\"\" + {})", all.join(" + "))
        }
        Target::Java => format!("output.println({})", all.join(" + ")),
        Target::Python => {
            format!("print({}{})", all.join(", "), if all.len() > 1 { ", sep=\"\"" } else { "" })
        }
    };
    code.statement(&statement);
}
