//! Where the values of the last few lines lie, and which of them are in use.

use std::ops::Range;

/// A ring of the last few lines. Each line has a value for each layer, in each lane of the window.
#[derive(Clone)]
pub(super) struct LineFront {
    /// The lanes that the front has room for.
    pub window: Range<usize>,
    layers: usize,
    /// For each line of the ring, the lanes that hold values. No path reaches the others.
    used: Vec<Range<usize>>,
    /// For each line and layer, whether a path may have reached it.
    reached: Vec<bool>,
}

impl LineFront {
    pub fn new(lines: usize, layers: usize, window: Range<usize>) -> Self {
        Self { window, layers, used: vec![0..0; lines], reached: vec![false; lines * layers] }
    }

    /// How many values the front has room for.
    pub fn len(&self) -> usize {
        self.reached.len() * self.window.len()
    }

    /// The place of a line's first layer among all the layers of the ring.
    #[inline(always)]
    pub fn base(&self, line: usize) -> usize {
        line % self.used.len() * self.layers
    }

    /// Where the value of a `lane` lies, in the layer at this place of the ring.
    #[inline(always)]
    pub fn index(&self, layer: usize, lane: usize) -> usize {
        layer * self.window.len() + lane - self.window.start
    }

    pub fn used(&self, line: usize) -> Range<usize> {
        self.used[line % self.used.len()].clone()
    }

    /// Makes room for a `line` that will use those of the `lanes` that are in the window.
    pub fn begin(&mut self, line: usize, lanes: Range<usize>) -> Range<usize> {
        let (base, slot) = (self.base(line), line % self.used.len());
        self.reached[base..][..self.layers].fill(false);
        self.used[slot] = shared(&lanes, &self.window);
        self.used(line)
    }

    #[inline(always)]
    pub fn is_reached(&self, layer: usize) -> bool {
        self.reached[layer]
    }

    #[inline(always)]
    pub fn reach(&mut self, layer: usize) {
        self.reached[layer] = true;
    }

    /// Copies these `lines` from an `other` front, whose store is `from`, into this one, whose
    /// store is `values`.
    pub fn copy<T: Copy>(
        &mut self,
        values: &mut [T],
        (other, from): (&Self, &[T]),
        lines: Range<usize>,
    ) {
        for line in lines {
            let lanes = self.begin(line, other.used(line));
            for layer in (0..self.layers).filter(|_| !lanes.is_empty()) {
                let (here, there) = (self.base(line) + layer, other.base(line) + layer);
                self.reached[here] = other.reached[there];
                let source = &from[other.index(there, lanes.start)..][..lanes.len()];
                values[self.index(here, lanes.start)..][..lanes.len()].copy_from_slice(source);
            }
        }
    }
}

/// The lanes that are in both ranges.
#[inline(always)]
pub(super) fn shared(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    let start = a.start.max(b.start);
    start..a.end.min(b.end).max(start)
}
