//! A fold over only the best paths, for moves that can loop.
//!
//! If every step makes the score worse, the steps of best paths form no loop. So after a search for
//! the scores, the nodes are folded from the least score up, by the steps that earn those scores.

use super::{Graph, Node, count_too_large, search};
use crate::algebra::{Algebra, Lane};
use crate::error::{Phrase, phrase};
use crate::runtime::Reporter;
use crate::{Combine, Error, Result};

impl<T: Lane> Graph<'_, T> {
    /// The value of the paths with the least sum, unless the values would hold more than `spare`
    /// bytes on the heap.
    pub fn fold_shortest<A: Algebra<T>>(
        &self,
        algebra: &A,
        spare: usize,
        reporter: &mut Reporter,
    ) -> Result<A::Value> {
        let scores = search::from_starts(self, reporter)?;
        self.check_steps_cost(&scores, reporter)?;
        let order = self.up_to_the_best(&scores)?;
        let (mut values, mut held) = (vec![algebra.no_path(); scores.len()], 0);
        let (mut total, work) = (algebra.no_path(), self.problem.work_per_node());
        for (score, index) in order {
            let (node, mut lost) = (self.node_at(index), None);
            let opening = self.problem.opening(self.cell(node.cell));
            let starts_here = self.is_start(&self.problem.start, node) && opening == score;
            let mut value = if starts_here { algebra.start(opening) } else { algebra.no_path() };
            self.each_open_way_in(node, &mut |from, number, cost| {
                let before = scores[self.index(from)];
                if Combine::Sum.extend(before, cost) == score {
                    algebra.add_way(&mut value, &values[self.index(from)], cost);
                    lost = lost.or((before == score).then_some(number));
                }
            });
            if let Some(number) = lost {
                return Err(self.free_step(node, number, "is lost in the rounding of the sum"));
            }
            held += algebra.heap_bytes(&value);
            if held > spare {
                return Err(count_too_large());
            }
            if self.is_end(node) {
                algebra.add(&mut total, &value);
            }
            values[index] = value;
            reporter.tick_each(1, work)?;
        }
        Ok(total)
    }

    /// The score and the index of each node that is no worse than the best end, from the least up.
    fn up_to_the_best(&self, scores: &[T]) -> Result<Vec<(T, usize)>> {
        let best = self.finish_all(&Combine::Sum, &self.problem.start, scores)?;
        if best.is_wall() {
            return Ok(Vec::new());
        }
        let mut order = Vec::with_capacity(scores.len());
        order.extend(scores.iter().copied().zip(0_usize..).filter(|&(score, _)| score <= best));
        order.sort_unstable_by(|a, b| a.0.partial_cmp(&b.0).expect("no score is NaN"));
        Ok(order)
    }

    /// Refuses a step that some path can take for nothing.
    fn check_steps_cost(&self, scores: &[T], reporter: &mut Reporter) -> Result<()> {
        let work = self.problem.work_per_node();
        for index in (0..scores.len()).filter(|&index| !scores[index].is_wall()) {
            let (node, mut free) = (self.node_at(index), None);
            self.each_open_way_in(node, &mut |from, number, cost| {
                if cost <= T::ZERO.widen() && !scores[self.index(from)].is_wall() {
                    free.get_or_insert(number);
                }
            });
            if let Some(number) = free {
                return Err(self.free_step(node, number, "costs nothing"));
            }
            reporter.work(work)?;
        }
        Ok(())
    }

    #[cold]
    fn free_step(&self, node: Node, number: usize, fault: &str) -> Error {
        let (machine, (row, col)) = (self.problem.machine, self.problem.to_input(node.cell));
        let step = machine.motion.steps()[machine.costs[number].by];
        Error::input(phrase!(
            "these moves can loop, so to count the `best` paths every step must make the score worse, \
             but moving {step} into the cell at row {row}, column {col} {fault}", step, row, col, fault = Phrase::from(fault)
        ))
        .at((row, col))
        .advise("change that cell")
        .advise("make every move pay more, with `penalties`")
    }
}
