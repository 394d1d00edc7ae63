//! Packing several small whole numbers into one, as the digits of a mixed radix.

/// One of the small numbers: its range, and its place in the packed number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Digit {
    pub low: i64,
    /// How many values it has.
    pub count: u64,
    /// What the packed number gains when this one gains 1.
    stride: u64,
}

impl Digit {
    /// Adds a digit, with `count` values from `low` on, to a packed number that has `total` values
    /// so far. The total is multiplied by `count`, and saturates.
    pub(super) fn after(total: &mut u64, low: i64, count: u64) -> Self {
        let stride = std::mem::replace(total, total.saturating_mul(count));
        Self { low, count, stride }
    }

    pub fn high(self) -> i64 {
        self.low.wrapping_add_unsigned(self.count - 1)
    }

    #[inline(always)]
    pub fn get(self, packed: u64) -> i64 {
        match self.count {
            1 => self.low,
            _ => self.low.wrapping_add_unsigned(packed / self.stride % self.count),
        }
    }

    /// What `value` adds to the packed number, if it is within the range.
    #[inline(always)]
    pub fn part(self, value: i64) -> Option<u64> {
        let index = value.wrapping_sub(self.low) as u64;
        (index < self.count).then(|| index * self.stride)
    }
}

/// What a path must remember at a cell, as the digits of its layer.
pub(crate) struct Layers {
    pub count: u64,
    /// The user's states.
    pub states: Vec<Digit>,
    /// The state of the machine's own automaton.
    pub automaton: Digit,
    pub waypoints: Digit,
    /// For a path that must close, the column that it began in.
    pub first_column: Digit,
    /// Under `no-reverse`, the two offsets of the last jump.
    pub last_jump: [Digit; 2],
}
