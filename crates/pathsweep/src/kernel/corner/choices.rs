//! Reading the choices back.
//!
//! Each cell has two bits. They tell, for the two of [`MOVES`] other than the [`planeless`] one,
//! whether that move gives the best score.

use super::strips::{STEP_PLANES, strip_rows, strip_steps};
use super::{MOVES, planeless, thin};
use crate::Move;
use crate::area::Pos;
use crate::kernel::choices::two_bits;
use crate::problem::Problem;
use crate::simd::BitOrder;

pub(crate) fn choice_bytes(problem: &Problem, (height, width): Pos, lanes: usize) -> usize {
    if thin::serves(problem, width) {
        return height * thin::ROW_BYTES;
    }
    height.div_ceil(strip_rows(lanes)) * strip_steps(width, lanes) * STEP_PLANES * lanes / 8
}

/// The choices made in a block, by vectors of `LANES`.
pub(crate) struct Choices<'a, const LANES: usize> {
    bytes: &'a [u8],
    /// How many steps each strip takes, or `None` for a thin block, which has no strips.
    strip_steps: Option<usize>,
    order: BitOrder,
    /// Two tables, indexed by a cell's two bits of choices. Bit `n` of `downs` is set if the choice
    /// `n` stands for a move that goes down, and bit `n` of `rights` if the move goes right.
    downs: usize,
    rights: usize,
}

impl<'a, const LANES: usize> Choices<'a, LANES> {
    pub fn new(problem: &Problem, bytes: &'a [u8], width: usize, order: BitOrder) -> Self {
        let (last, others) = problem.moves.split_last().expect("there are moves");
        let planeless = MOVES[planeless(problem)];
        let plane = |step: &Move| {
            MOVES.iter().filter(|&&other| other != planeless).position(|other| other == step)
        };
        let (mut downs, mut rights) = (0, 0);
        for bits in 0..4 {
            let is_best = |step: &&Move| plane(step).is_some_and(|plane| bits >> plane & 1 == 1);
            let step = others.iter().find(is_best).unwrap_or(last);
            downs |= (step.dr as usize) << bits;
            rights |= (step.dc as usize) << bits;
        }
        let strip_steps = (!thin::serves(problem, width)).then(|| strip_steps(width, LANES));
        Self { bytes, strip_steps, order, downs, rights }
    }

    /// How many rows and columns back the path came from, to a cell of the block.
    #[inline(always)]
    pub fn get(&self, (row, col): Pos) -> Pos {
        let bits = match self.strip_steps {
            None => two_bits::<8>(self.bytes, row, col),
            Some(steps) => {
                let (strip, row) = (row / strip_rows(LANES), row % strip_rows(LANES));
                let bytes = STEP_PLANES * LANES / 8;
                let mut word = [0; 8];
                word[..bytes]
                    .copy_from_slice(&self.bytes[(strip * steps + col + row) * bytes..][..bytes]);
                let bit = |plane: usize| {
                    let number = self.order.bit(LANES, row % 2 * 2 + plane, LANES - 1 - row / 2);
                    (u64::from_le_bytes(word) >> number & 1) as usize
                };
                bit(0) | bit(1) << 1
            }
        };
        (self.downs >> bits & 1, self.rights >> bits & 1)
    }
}
