//! Generating a set of tests that is strong even when it is short.

use std::collections::HashSet;
use std::ffi::OsString;
use std::time::Duration;

use pathsweep::Result;

use crate::case::fingerprint;
use crate::generate::{Fill, Recipe};
use crate::mutant::{Mutant, witnesses};
use crate::referee::Reference;
use crate::run::Runner;
use crate::{Problem, Size, invalid};

/// The patterns of the largest tests in a mixed set. The first is slow for most wrong methods.
const LARGE_FILLS: [Fill; 6] =
    [Fill::Uniform, Fill::Highest, Fill::Lowest, Fill::Snake, Fill::DeadEnd, Fill::Hairpins];

/// What tests to generate.
#[derive(Clone, Copy)]
pub struct Order<'a> {
    /// The first test's seed. Each test has the next.
    pub seed: u64,
    /// How many tests there are.
    pub count: u32,
    /// The size of every test. With `None` the sizes are mixed, and the first small tests catch the
    /// usual mistakes.
    pub size: Option<Size>,
    /// A program whose answers are right, in place of the problem's rules.
    pub against: Option<&'a [OsString]>,
}

impl Order<'_> {
    /// A mix of `count` tests that the rules answer.
    pub fn mixed(seed: u64, count: u32) -> Self {
        Self { seed, count, size: None, against: None }
    }

    /// Calls `each` with the name, the input and the output of each test. It gives how many had to
    /// be small, because the brute force could not answer a large one.
    pub fn fill(
        self,
        problem: &Problem,
        mut each: impl FnMut(&str, &str, &str) -> Result<()>,
    ) -> Result<usize> {
        let runner = self.against.map(|_| Runner::new()).transpose()?;
        let start = |(command, runner)| Reference::new(command, problem, runner, Duration::ZERO);
        let mut reference = self.against.zip(runner.as_ref()).map(start).transpose()?;
        if reference.is_none() {
            problem.rulebook()?;
        }
        let mutants = if self.size.is_none() { Mutant::all(problem) } else { Vec::new() };
        let mut witnesses = witnesses(problem, &mutants, self.seed)?.into_iter();
        let large_fills = [&LARGE_FILLS[..1], problem.opposed_fills(), &LARGE_FILLS[1..]].concat();
        let (mut large_fills, mut spares) =
            (large_fills.into_iter().cycle(), Recipe::varied(!self.seed));
        let (mut seen, mut made_small) = (HashSet::new(), 0);
        for index in 0..self.count {
            let seed = self.seed.wrapping_add(index.into());
            let mut size = self.size.unwrap_or(match index % 10 {
                4 | 7 => Size::Max,
                8 | 9 => Size::Thin,
                _ => Size::Small,
            });
            let recipe = problem.recipe(size, seed);
            let (mut cases, mut answer) = match size {
                _ if self.size.is_some() => recipe.draw(problem)?,
                Size::Max => Recipe { fill: large_fills.next().expect("it cycles"), ..recipe }
                    .draw(problem)?,
                Size::Thin => recipe.draw(problem)?,
                Size::Small => {
                    // The second test is the smallest input. Many programs fail on it, though it is
                    // not chosen to catch a mutant.
                    let witness = (index != 1).then(|| witnesses.next()).flatten();
                    let recipe =
                        if index == 1 { Recipe { seed, ..Recipe::new(size, 1) } } else { recipe };
                    witness.map_or_else(
                        || recipe.draw(problem),
                        |it| Ok((it.cases, Some(it.answer))),
                    )?
                }
            };
            // A repeated input is replaced by a spare one. If the limits allow so few inputs that
            // the spares repeat too, the repeat stays.
            for spare in spares.by_ref().take(if self.size.is_none() { 20 } else { 0 }) {
                if seen.insert(fingerprint(&cases)) {
                    break;
                }
                ((cases, answer), size) = (spare.draw(problem)?, Size::Small);
            }
            if let Some(reference) = &mut reference {
                answer = reference.answer(&cases)?;
                if answer.is_none() {
                    (cases, size) = (problem.generate_input(Size::Small, seed)?, Size::Small);
                    (answer, made_small) = (reference.answer(&cases)?, made_small + 1);
                }
            }
            let answer = answer.ok_or_else(|| {
                invalid(
                    "--against: even a small input is too much for the brute force; make it faster",
                )
            })?;
            let name = format!("{}-{seed:03}-{}", problem.id(), format!("{size:?}").to_lowercase());
            each(&name, &problem.input_text(&cases), &answer)?;
        }
        Ok(made_small)
    }
}
