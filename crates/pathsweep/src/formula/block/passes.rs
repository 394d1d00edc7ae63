//! Putting off an operation's pass until its lanes are wanted, so that operations that feed one another
//! can share a pass, as a [chain].

use super::{BlockEvaluator, Lanes, Memo};
use crate::Number;
use crate::algebra::Float;
use crate::formula::chain::{self, ChainOp, ChainOperand};
use crate::formula::plane::Plane;
use crate::formula::{Id, Unary};

/// The most links that share a pass.
const LONGEST_CHAIN: usize = 8;

impl<T: Float> BlockEvaluator<'_, T> {
    /// Notes that `id` is `link` applied to `operand`, and puts off its pass. The pass is made at
    /// once if its result must be checked for NaN or overflow.
    #[inline(always)]
    pub(super) fn defer(&mut self, id: Id, operand: Id, link: ChainOp<Id>) {
        self.note(id, Lanes::Varied);
        self.memos[id.index()].pending = Some((operand, link));
        if self.may_be_wild(id) {
            self.pass(id);
            self.doubt_the_wild(id);
        }
    }

    /// Writes the lanes of a formula that has just been evaluated into its [plane](Self::plane).
    #[inline]
    pub fn spread(&mut self, id: Id) {
        let holder = self.memos[id.index()].holder;
        let Memo { lanes, filled, pending, .. } = &self.memos[holder.index()];
        if pending.is_some() || (*lanes != Lanes::Varied && *filled < self.count) {
            self.pass(holder);
        }
    }

    /// Fills the plane of an operation, by the chain that ends in it.
    fn pass(&mut self, id: Id) {
        let memo = &mut self.memos[id.index()];
        if let Lanes::Ramp(first, step) = memo.lanes {
            for (place, lane) in memo.plane.lanes_mut()[..self.count].iter_mut().zip(0..) {
                *place = T::from_number(Number::Int(first + lane * step));
            }
            memo.filled = self.count;
            return;
        }
        let mut source = id;
        for room in (0..LONGEST_CHAIN).rev() {
            let next = self.joined(source, id).filter(|_| room > 0).copied();
            let link = next.map_or(ChainOp::Load(source), |next| next.1);
            link.map(|operand| match self.memo(operand).lanes {
                Lanes::Same(_) => {}
                _ => self.spread(operand),
            });
            let Some(next) = next else { break };
            source = next.0;
        }

        let mut plane = std::mem::replace(&mut self.memos[id.index()].plane, Plane::EMPTY);
        let operand = |id| match self.memo(id) {
            Memo { lanes: Lanes::Same(value), .. } => ChainOperand::Same(T::from_number(*value)),
            Memo { plane, .. } => ChainOperand::Plane(plane.lanes()),
        };
        let (mut links, mut first, mut source) =
            ([ChainOp::Unary(Unary::Negate); LONGEST_CHAIN], LONGEST_CHAIN - 1, id);
        while let Some((next, link)) = self.joined(source, id).filter(|_| first > 0) {
            links[first] = link.map(operand);
            (first, source) = (first - 1, *next);
        }
        links[first] = ChainOp::Load(operand(source));
        chain::run(self.backend, &links[first..], plane.lanes_mut(), self.count);
        let memo = &mut self.memos[id.index()];
        (memo.plane, memo.filled, memo.pending) = (plane, self.count, None);
    }

    /// The pending link of `id`, if it may join the chain that ends in `last`. An operation that
    /// reads fewer variables stays valid for longer, and so gets a pass of its own.
    #[inline(always)]
    fn joined(&self, id: Id, last: Id) -> Option<&(Id, ChainOp<Id>)> {
        let holder = self.memos[id.index()].holder;
        self.memo(id).pending.as_ref().filter(|_| self.code.reads(holder) == self.code.reads(last))
    }
}
