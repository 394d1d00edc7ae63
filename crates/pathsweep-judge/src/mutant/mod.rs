//! Slightly wrong versions of a problem, which answer as programs with the usual mistakes would.
//!
//! A mutant is solved in this process, where a small case costs microseconds. So hundreds of inputs
//! can be sifted for the few that tell the mutants from the problem, and those are tried first. And
//! a mutant that agrees with everything that a wrong program printed names its mistake.

mod changes;
mod one_entry;

use std::collections::HashSet;

use pathsweep::{Goal, Result};

use one_entry::Ties;

use crate::case::fingerprint;
use crate::generate::Recipe;
use crate::problem::{Output, Rulebook};
use crate::recurrence::Recurrence;
use crate::text::same_tokens;
use crate::{Case, Phrase, Problem, Test, phrase};

/// How many inputs every mutant is tried on, caught or not, so that inputs that catch many mutants
/// can be chosen.
const FIRST_TRIES: usize = 30;
/// How many inputs are tried in all, while any mutant is still uncaught.
const MOST_TRIES: usize = 500;
/// An input with more cells than this is too slow to give to every mutant.
pub(crate) const MOST_CELLS: usize = 1024;

pub(crate) struct Mutant {
    /// What is different, in words that finish "your answers are right if".
    pub change: Phrase,
    fault: Fault,
}

/// Where a mutant's mistake lies: in the rules, in the output, or in a search that forgets states.
enum Fault {
    Rules(Box<Rulebook>),
    Output(Output),
    OneEntry(Box<Recurrence>),
}

impl Mutant {
    /// The mutants of `problem`, the likeliest first. With no rules it has none.
    pub fn all(problem: &Problem) -> Vec<Self> {
        let Ok(rulebook) = problem.rulebook() else { return Vec::new() };
        let changes = changes::all(&rulebook.keys, rulebook.rules()).into_iter();
        let sound = changes.filter_map(|(change, keys)| {
            let rulebook = Rulebook::new(keys, &problem.layout).ok()?;
            Some(Self { change, fault: Fault::Rules(rulebook.into()) })
        });
        let (mut mutants, output): (Vec<Self>, _) = (sound.collect(), &problem.output);
        let goal = rulebook.rules().goal();
        if goal != Goal::Both
            && !output.has_count()
            && let Ok(recurrence) = Recurrence::new(rulebook, goal, true)
            && !recurrence.states.is_empty()
        {
            let states: Vec<&str> = recurrence.states.iter().map(|(name, _)| &**name).collect();
            let states = states.join(", ");
            let change = phrase!(
                "only the best path to each cell is kept, whatever its state ({states})",
                states = states
            );
            mutants.push(Self { change, fault: Fault::OneEntry(recurrence.into()) });
        }
        if let Some(modulo) = output.modulo {
            let change = phrase!("the count is not taken modulo {modulo}", modulo = modulo);
            mutants.push(Self {
                change,
                fault: Fault::Output(Output { modulo: None, ..output.clone() }),
            });
        }
        if let Some(test) = &output.no_path_if {
            let change = phrase!("a path counts even where {test}", test = test);
            mutants.push(Self {
                change,
                fault: Fault::Output(Output { no_path_if: None, ..output.clone() }),
            });
        }
        mutants
    }

    /// What a program with this mistake prints for `cases`. It fails where no path is left.
    fn answer(&self, problem: &Problem, cases: &[Case], ties: Ties) -> Result<String> {
        let (rulebook, output) = match &self.fault {
            Fault::Rules(rulebook) => (&**rulebook, &problem.output),
            Fault::Output(output) => (problem.rulebook()?, output),
            Fault::OneEntry(_) => (problem.rulebook()?, &problem.output),
        };
        let line = |(case, number)| {
            let posed = rulebook.pose(&problem.layout, case)?;
            let Fault::OneEntry(recurrence) = &self.fault else {
                return output.answer(number, &posed, None);
            };
            let scores =
                one_entry::solve(recurrence, &posed, ties).map(|it| vec![(recurrence.goal, it)]);
            output.line(number, scores, &posed.numbers, &|_| unreachable!("no count is asked"))
        };
        cases.iter().zip(1..).map(line).collect()
    }

    fn fails(&self, problem: &Problem, test: &Test) -> bool {
        let own = self.answer(problem, &test.cases, Ties::All);
        own.ok().is_none_or(|own| !same_tokens(&test.answer, &own))
    }

    /// Whether a program with this mistake could have `printed` this for `test`. Where the mutant
    /// has no answer, any wrong output fits.
    pub fn explains(&self, problem: &Problem, test: &Test, printed: &str) -> bool {
        let ways = if matches!(self.fault, Fault::OneEntry(_)) { 3 } else { 1 };
        [Ties::First, Ties::All, Ties::Last][..ways].iter().any(|&ties| {
            match self.answer(problem, &test.cases, ties) {
                Ok(own) => same_tokens(&own, printed),
                Err(_) => !same_tokens(&test.answer, printed),
            }
        })
    }
}

/// A few small tests that between them catch `mutants`, apart from any mutant that no input tried
/// could catch. The tests that catch the most come first.
pub(crate) fn witnesses(problem: &Problem, mutants: &[Mutant], seed: u64) -> Result<Vec<Test>> {
    let (mut is_caught, mut seen) = (vec![false; mutants.len()], HashSet::new());
    let mut found: Vec<(Test, Vec<usize>)> = Vec::new();
    for (tries, recipe) in Recipe::varied(seed).take(MOST_TRIES).enumerate() {
        let is_open = |&mutant: &usize| tries < FIRST_TRIES || !is_caught[mutant];
        let open: Vec<usize> = (0..mutants.len()).filter(is_open).collect();
        if open.is_empty() {
            break;
        }
        let test = recipe.make(problem)?;
        if !seen.insert(fingerprint(&test.cases)) {
            continue;
        }
        if test.cases.iter().any(|case| problem.layout.weight(case) > MOST_CELLS) {
            // The limits allow no small input, so every try would be slow.
            break;
        }
        if open.iter().any(|&mutant| mutants[mutant].fails(problem, &test)) {
            let caught = (0..mutants.len()).filter(|&at| mutants[at].fails(problem, &test));
            let caught: Vec<usize> = caught.collect();
            caught.iter().for_each(|&mutant| is_caught[mutant] = true);
            found.push((test, caught));
        }
    }
    // Choose greedily the test that catches the most mutants not yet covered. At a tie the earliest
    // test wins, since it tends to be the smallest.
    let mut chosen = Vec::new();
    while let Some(best) = (0..found.len()).rev().max_by_key(|&index| found[index].1.len()) {
        let (test, caught) = found.remove(best);
        found.iter_mut().for_each(|(_, own)| own.retain(|mutant| !caught.contains(mutant)));
        found.retain(|(_, own)| !own.is_empty());
        chosen.push(test);
    }
    Ok(chosen)
}
