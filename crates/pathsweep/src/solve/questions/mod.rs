//! Further questions about the legal paths: how many, the soft best, and the best through each cell.

mod count;
mod reversal;
mod soft;
#[cfg(test)]
mod tests;
mod through;
mod through_table;

pub use count::{Count, Counting};
pub use soft::Soft;
pub(super) use soft::soft;

use super::{Job, Method};
use crate::algebra::{Algebra, Lane};
use crate::error::{Phrase, phrase};
use crate::graph::{self, Graph};
use crate::problem::Problem;
use crate::{Error, Goal, Result, Rules, sweep};

impl Job<'_, '_> {
    /// The value of all the legal paths, which must not be able to loop.
    fn fold<T: Lane, A: Algebra<T>>(&mut self, algebra: &A) -> Result<A::Value> {
        if self.method == Method::Sweep {
            let goal = self.rules.goal.each()[0];
            return sweep::fold::fold_all(&mut self.task, goal, algebra);
        }
        let problem = self.task.problem()?;
        let (graph, spare) = self.graph_and_spare(&problem, size_of::<A::Value>() + 1)?;
        graph.fold_all_within(algebra, spare, self.task.reporter)
    }

    /// The whole [graph](Self::graph), and the bytes of the budget that it leaves.
    fn graph_and_spare<'p, T: Lane>(
        &mut self,
        problem: &'p Problem,
        node_bytes: usize,
    ) -> Result<(Graph<'p, T>, usize)> {
        let graph = self.graph(problem, problem.machine.goal.each()[0], node_bytes)?;
        let used = graph::bytes_needed(
            problem.machine,
            problem.orientation,
            self.task.shape(),
            node_bytes,
        )?;
        let budget = self.task.budget().grown_for(graph::with_digits(problem, used));
        Ok((graph, budget.for_engine().saturating_sub(used as usize)))
    }
}

/// Refuses [`Goal::Both`] for a `question` that has one answer.
pub(super) fn check_one_goal(rules: &Rules, question: &str) -> Result<()> {
    if rules.goal == Goal::Both {
        return Err(Error::rules(phrase!(
            "{question} is for one `goal`, not for both",
            question = Phrase::key(question)
        ))
        .advise("ask for min and for max in turn"));
    }
    Ok(())
}
