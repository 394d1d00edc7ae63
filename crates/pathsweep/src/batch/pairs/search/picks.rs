//! The best windows that do not overlap, from scores that arrive in the order of the series.
//!
//! A window is picked unless a better one that overlaps it is. So its fate is known once all its
//! neighbours have come, and the fates of the better ones are known. Only the picks and the
//! undecided windows are kept.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use super::Occurrence;

pub(super) struct Picks {
    length: usize,
    count: usize,
    limit: f64,
    picked: Vec<Occurrence>,
    undecided: Vec<Occurrence>,
    /// How many windows may be undecided before they are looked at again.
    patience: usize,
}

impl Picks {
    /// Prepares to pick the best `count` windows of this `length` that score at most `limit`.
    pub fn new(length: usize, count: usize, limit: f64) -> Self {
        let limit = if count == 0 { f64::NEG_INFINITY } else { limit };
        Self { length, count, limit, picked: Vec::new(), undecided: Vec::new(), patience: 0 }
    }

    /// The score above which a window that is yet to come cannot matter.
    pub fn limit(&self) -> f64 {
        self.limit
    }

    pub fn offer(&mut self, start: usize, score: f64) {
        if score <= self.limit {
            self.undecided.push(Occurrence { start, stop: start + self.length, score });
            if self.undecided.len() > self.patience {
                self.decide(start + 1);
            }
        }
    }

    /// The picks, the best first.
    pub fn finish(mut self) -> Vec<Occurrence> {
        self.decide(usize::MAX);
        self.picked.sort_unstable_by(by_rank);
        self.picked.truncate(self.count);
        self.picked
    }

    /// Decides what can be decided, given that the windows to come start at `next` or later.
    fn decide(&mut self, next: usize) {
        let is_near = |starts: &BTreeSet<usize>, start: usize, reach: usize| {
            starts.range(start.saturating_sub(reach)..=start + reach).next().is_some()
        };
        let [mut picked, mut waiting, mut apart] = [const { BTreeSet::new() }; 3];
        // Each promised window is picked or loses to a pick of its own, since no window overlaps
        // two of them.
        let mut promised = Vec::new();
        let reach = self.length - 1;
        self.undecided.sort_unstable_by(by_rank);
        self.undecided.retain(|window| {
            if is_near(&picked, window.start, reach) {
                return false;
            }
            if window.stop <= next && !is_near(&waiting, window.start, reach) {
                picked.insert(window.start);
                self.picked.push(*window);
                return false;
            }
            if !is_near(&apart, window.start, 2 * reach) {
                apart.insert(window.start);
                promised.push(*window);
            }
            waiting.insert(window.start)
        });

        self.patience = self.undecided.len() * 3 / 2;
        if self.count > 0 && self.picked.len() + promised.len() >= self.count {
            promised.extend(&self.picked);
            let last = *promised.select_nth_unstable_by(self.count - 1, by_rank).1;
            // A window that is yet to come would lose a tie.
            self.limit = self.limit.min(last.score.next_down());
            self.picked.retain(|window| by_rank(window, &last).is_le());
            self.undecided.retain(|window| by_rank(window, &last).is_le());
            self.patience = self.undecided.len() * 3 / 2 + self.count / 4;
        }
    }
}

fn by_rank(a: &Occurrence, b: &Occurrence) -> Ordering {
    a.score.total_cmp(&b.score).then(a.start.cmp(&b.start))
}

#[cfg(test)]
mod tests {
    use super::Picks;

    #[test]
    fn what_is_kept_does_not_grow_with_the_series() {
        let trends: [fn(usize) -> f64; 3] = [|_| 1.0, |at| at as f64, |at| -(at as f64)];
        for score in trends {
            let mut picks = Picks::new(10, 3, f64::MAX);
            for start in 0..2000 {
                picks.offer(start, score(start));
                assert!(picks.picked.len() + picks.undecided.len() < 100);
            }
            assert_eq!(picks.finish().len(), 3);
        }
    }
}
