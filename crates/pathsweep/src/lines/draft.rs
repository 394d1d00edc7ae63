//! A block of a line, while its values are being worked out.

use std::ops::Range;

use super::front::LineFront;
use super::store::{LaneCosts, LineStore};

/// The block that is being filled. The first step into a layer writes over what the layer held,
/// which saves a pass to clear it.
pub(super) struct Draft<'a, T: Copy> {
    pub front: &'a mut LineFront,
    pub store: &'a mut dyn LineStore<T>,
    /// The place of the line's first layer in the front.
    pub base: usize,
    pub lanes: Range<usize>,
    /// For each layer, whether it still holds the values of an older line.
    pub is_stale: &'a mut [bool],
}

impl<T: Copy> Draft<'_, T> {
    /// Readies a `layer` for paths into these `lanes`. Gives the index of their first node, and
    /// whether they are stale, so that the caller must write over them.
    #[inline]
    fn open(&mut self, layer: usize, lanes: Range<usize>) -> (usize, bool) {
        let is_stale = std::mem::take(&mut self.is_stale[layer]);
        let index = |lane| self.front.index(self.base + layer, lane);
        for rest in [self.lanes.start..lanes.start, lanes.end..self.lanes.end] {
            if is_stale && !rest.is_empty() {
                self.store.clear(index(rest.start)..index(rest.end));
            }
        }
        (index(lanes.start), is_stale)
    }

    pub fn start(&mut self, layer: usize, lane: usize, score: T) {
        let (node, _) = self.open(layer, lane..lane);
        self.front.reach(self.base + layer);
        self.store.start(node, score);
    }

    /// Extends the paths into the nodes from index `from` on by a step with these `costs`, and adds
    /// them to `layer`, from `lane` on.
    #[inline]
    pub fn extend(&mut self, (layer, lane): (usize, usize), from: usize, costs: LaneCosts<T>) {
        self.front.reach(self.base + layer);
        match self.open(layer, lane..lane + costs.len()) {
            (to, true) => self.store.replace(to, from, costs),
            (to, false) => self.store.extend(to, from, costs),
        }
    }

    /// Clears the layers that no path has come to.
    pub fn finish(mut self) {
        for layer in 0..self.is_stale.len() {
            self.open(layer, self.lanes.start..self.lanes.start);
        }
    }
}
