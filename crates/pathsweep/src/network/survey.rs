//! Which nodes lie on a legal path, whether they hold a loop, and if not an order for them: Tarjan's
//! strongly connected components, by a depth-first search with a stack of its own.

use super::{Network, Reached, Room, SINK, SOURCE};
use crate::Result;
use crate::runtime::Reporter;

/// The nodes that the source leads to. Those that *count* are all of them, or if a survey is
/// `to_sink`, only those that lead on to the sink.
pub(crate) struct Survey {
    pub reached: Reached,
    /// The numbers of the nodes that count. If there is no loop, each comes before all that it leads to.
    pub order: Vec<u32>,
    marks: Vec<Marks>,
    /// A node that counts, and lies on a loop.
    pub on_loop: Option<u64>,
}

#[derive(Clone, Copy)]
struct Marks {
    /// The lowest number that this node is known to lead to, among the nodes whose component is
    /// open.
    lowest: u32,
    is_open: bool,
    counts: bool,
    is_on_loop: bool,
}

impl Survey {
    /// Searches all that the source leads to. With `to_sink`, only nodes that lead on to the sink count.
    pub fn new(
        network: &mut dyn Network,
        to_sink: bool,
        room: Room,
        reporter: &mut Reporter,
    ) -> Result<Self> {
        let reached = Reached::new(network.node_count(), room)?;
        let mut survey = Self { reached, order: Vec::new(), marks: Vec::new(), on_loop: None };
        // Each node on the way down, with how many links were waiting before its own.
        let mut trail: Vec<(usize, usize)> = Vec::new();
        let (mut waiting, mut open) = (vec![SOURCE], Vec::new());
        loop {
            let next = match trail.last() {
                Some(&(number, before)) if waiting.len() == before => {
                    trail.pop();
                    survey.close(number, &mut open);
                    number
                }
                _ => {
                    let Some(node) = waiting.pop() else { break };
                    let (number, is_new) = survey.reached.add(node)?;
                    if is_new {
                        let counts = !to_sink || node == SINK;
                        survey.marks.push(Marks {
                            lowest: number as u32,
                            is_open: true,
                            counts,
                            is_on_loop: false,
                        });
                        open.push(number as u32);
                        trail.push((number, waiting.len()));
                        network.links(node, None, reporter, &mut |link| {
                            room.push_link(&mut waiting, link.to)
                        })?;
                        continue;
                    }
                    number
                }
            };
            if let Some(&(number, _)) = trail.last() {
                let (beyond, marks) = (survey.marks[next], &mut survey.marks[number]);
                marks.counts |= beyond.counts;
                if beyond.is_open {
                    (marks.lowest, marks.is_on_loop) = (marks.lowest.min(beyond.lowest), true);
                }
            }
        }
        survey.order.reverse();
        Ok(survey)
    }

    /// Closes the component of a node whose links have all been followed, if it was the first node
    /// reached in that component.
    fn close(&mut self, number: usize, open: &mut Vec<u32>) {
        let Marks { lowest, counts, is_on_loop, .. } = self.marks[number];
        if lowest as usize != number {
            return;
        }
        // The other nodes of the component descend from this one, so its marks include all theirs.
        while let Some(member) = open.pop_if(|member| *member >= lowest) {
            let marks = &mut self.marks[member as usize];
            (marks.is_open, marks.counts) = (false, counts);
            self.order.extend(counts.then_some(member));
        }
        if counts && is_on_loop {
            self.on_loop.get_or_insert(self.reached.nodes[number]);
        }
    }

    /// The node's number, if it counts.
    #[inline(always)]
    pub fn number(&self, node: u64) -> Option<usize> {
        self.reached.number(node).filter(|&number| self.marks[number].counts)
    }
}
