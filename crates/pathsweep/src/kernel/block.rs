//! What a sweep hands to a kernel.

use super::{Endpoints, Front, Record, Transitions};
use crate::algebra::{Lane, MoveCost};
use crate::area::Area;
use crate::problem::Problem;
use crate::runtime::Poll;
use crate::simd::{Backend, Prefetch};

/// A rectangle of values in the lane type.
#[derive(Clone)]
pub(crate) struct Block<'a, T> {
    pub area: Area,
    /// The values. The slice may reach past the block on any side, and what it holds there is never
    /// used.
    pub cells: &'a [T],
    /// Where in `cells` the block's first cell lies.
    pub origin: usize,
    /// How far apart the rows lie in `cells`. It is 0 if one row serves for all.
    pub pitch: usize,
    /// Whether the cells have still to be negated. Only kernels that read in place get such a block.
    pub negate: bool,
    /// Whether the cells are the caller's own array, so that a kernel must bound their size as it reads them.
    pub is_in_place: bool,
    pub ahead: Prefetch,
}

impl<'a, T> Block<'a, T> {
    /// The cells from the start of the block's row number `index` on.
    #[inline(always)]
    pub fn row(&self, index: usize) -> &'a [T] {
        &self.cells[self.origin + index * self.pitch..]
    }
}

/// The cost of a step into each cell of a block: `weight * cell + rest`. Where `rest` is a wall, the
/// step is forbidden.
pub(crate) struct LocalCost<'a, T: Lane> {
    pub weight: T::Wide,
    pub rest: Block<'a, T>,
    /// Whether `rest` is zero everywhere, so that a kernel need not read it.
    pub is_bare: bool,
}

/// One kernel's turn: take `front` through `block`, and write the `choices` made.
pub(crate) struct Pass<'a, T: Lane> {
    pub problem: &'a Problem<'a>,
    pub backend: Backend,
    pub block: Block<'a, T>,
    /// The cost of each way at each cell, by the number of its cost. It is empty unless the machine
    /// [needs them](super::needs_local_costs).
    pub local_costs: &'a [LocalCost<'a, T>],
    pub transitions: Option<&'a Transitions<T>>,
    pub front: &'a mut Front<T>,
    pub endpoints: &'a mut Endpoints,
    /// Whether cells that are read in place may hold walls. Only `corner` can take them, and it is
    /// a little slower for that.
    pub expects_walls: bool,
    /// This is false once the block is too far below every start for a first step to reach it.
    pub near_start: bool,
    /// Where the kernel writes its choices. It is zeroed and as long as the
    /// [`Packing`](super::Packing) says, or empty if only the score is wanted.
    pub choices: &'a mut [u8],
    /// Where to write the score of every cell, if that is wanted.
    pub record: Option<&'a mut Record<T>>,
    /// The kernel reports its work here, and stops if the solve has been cancelled. Under costly
    /// rules one block takes too long for a cancelled solve to wait for its end.
    pub poll: &'a mut dyn Poll,
}

impl<T: Lane> Pass<'_, T> {
    /// The weight and the penalty of each way, by its number. A local cost has a weight of its own.
    pub fn costs(&self) -> Vec<MoveCost<T>> {
        let mut costs = self.problem.costs();
        for (cost, local) in costs.iter_mut().zip(self.local_costs) {
            cost.weight = local.weight;
        }
        costs
    }
}
