//! Evaluating formulas on many steps at once, by passes over vectors.
//!
//! Each lane is one step. An operation is worked out again only when a variable that it reads has been
//! set since. [`ramps`] take no pass at all, and other operations share their [`passes`].
//!
//! Both branches of a test are worked out, so a fault in a lane may not matter. Such a lane is only
//! put in [doubt](BlockEvaluator::doubts), and the caller must then evaluate that step by itself.

mod passes;
mod ramps;

pub(crate) use ramps::{Lanes, inside};

use super::chain::ChainOp;
use super::code::Op;
use super::plane::{self, Plane};
use super::{Binary, Code, Fault, Id, Mark, Unary};
use crate::Number;
use crate::algebra::Float;
use crate::simd::{Backend, autovectorize};

/// A float that may be larger than this is checked, so that sums and products of the rest are finite.
const LARGEST_UNCHECKED: f64 = 1e150;

/// What an operation came to, when it was last worked out.
struct Memo<T> {
    time: u64,
    lanes: Lanes,
    /// The operation whose plane holds the lanes: this one, or the one whose value it passes on.
    holder: Id,
    plane: Plane<T>,
    /// How many lanes of a constant or a ramp have been written out into the plane.
    filled: usize,
    /// If the pass has been put off: the operand that gives the running value, and the link to
    /// apply to it.
    pending: Option<(Id, ChainOp<Id>)>,
}

/// Evaluates formulas on a block of steps, and keeps each operation's lanes until they go stale.
pub(crate) struct BlockEvaluator<'c, T> {
    code: &'c Code<'c>,
    backend: Backend,
    count: usize,
    time: u64,
    /// The lanes of each variable, and the `time` at which they were set.
    variables: [(Lanes, u64); 64],
    memos: Vec<Memo<T>>,
    is_in_doubt: Vec<bool>,
    doubts: Vec<usize>,
}

impl Code<'_> {
    /// Whether lanes of type `T` hold every value within these `formulas` exactly.
    pub fn fits<T: Float>(&self, formulas: &[Id]) -> bool {
        self.beneath(formulas).all(|node| match node.is_float {
            true => size_of::<T>() == size_of::<f64>(),
            false => node.bounds.size() < T::EXACT,
        })
    }

    /// At most how much memory a [`BlockEvaluator`] takes for these formulas.
    pub fn block_bytes(&self, formulas: &[Id]) -> usize {
        self.beneath(formulas).count() * plane::BYTES
    }
}

impl<'c, T: Float> BlockEvaluator<'c, T> {
    pub const MOST_LANES: usize = plane::BYTES / size_of::<T>();

    /// Makes an evaluator, which serves only formulas that [fit](Code::fits) lanes of type `T`.
    pub fn new(code: &'c Code<'c>, backend: Backend) -> Self {
        let memo = |holder| Memo {
            time: 0,
            lanes: Lanes::Varied,
            holder,
            plane: Plane::EMPTY,
            filled: 0,
            pending: None,
        };
        Self {
            code,
            backend,
            count: 0,
            time: 1,
            variables: [(Lanes::Varied, 0); 64],
            memos: code.ids().map(memo).collect(),
            is_in_doubt: vec![false; Self::MOST_LANES],
            doubts: Vec::new(),
        }
    }

    /// Begins a new block of `count` steps. Every variable that varies along it must then be set.
    pub fn begin(&mut self, count: usize) {
        self.count = count;
        self.doubts.drain(..).for_each(|lane| self.is_in_doubt[lane] = false);
    }

    /// Sets the four variables of a cell, in the slots from `first` on: its value, its row and
    /// column (the `place`), and its character. The value and the character are
    /// [loaded](Code::loaded) from that place when they are needed.
    pub fn set_cells(&mut self, first: usize, place: [Lanes; 2]) {
        for (slot, lanes) in (first..).zip([Lanes::Varied, place[0], place[1], Lanes::Varied]) {
            self.set(slot, lanes);
        }
    }

    #[inline]
    pub fn set(&mut self, slot: usize, lanes: Lanes) {
        if !matches!(lanes, Lanes::Same(_)) || lanes != self.variables[slot].0 {
            self.time += 1;
            self.variables[slot] = (lanes, self.time);
        }
    }

    /// The lanes in which some value since the block began may be wrong.
    pub fn doubts(&self) -> &[usize] {
        &self.doubts
    }

    fn doubt(&mut self, lane: usize) {
        if !std::mem::replace(&mut self.is_in_doubt[lane], true) {
            self.doubts.push(lane);
        }
    }

    /// Works out a formula. A fault puts every lane in doubt, for this formula alone.
    #[inline(always)]
    pub fn evaluate(&mut self, id: Id) -> Result<Lanes, Fault> {
        let (memo, mut reads) = (&self.memos[id.index()], self.code.reads(id));
        while reads != 0 && self.variables[reads.trailing_zeros() as usize].1 <= memo.time {
            reads &= reads - 1;
        }
        if reads != 0 || memo.time == 0 {
            self.renew(id)?;
        }
        Ok(self.memos[id.index()].lanes)
    }

    #[inline]
    pub fn plane(&self, id: Id) -> &[T] {
        &self.memo(id).plane.lanes()[..self.count]
    }

    /// The memo of the operation whose plane holds the lanes of `id`.
    #[inline]
    fn memo(&self, id: Id) -> &Memo<T> {
        &self.memos[self.memos[id.index()].holder.index()]
    }

    fn renew(&mut self, id: Id) -> Result<(), Fault> {
        match self.code.node(id).op {
            Op::Int(value) => self.note(id, Lanes::Same(value.into())),
            Op::Float(bits) => self.note(id, Lanes::Same(f64::from_bits(bits).into())),
            Op::Variable(slot) => self.note(id, self.variables[usize::from(slot)].0),
            Op::Stored(_, formula) => self.pass_on(id, formula)?,
            Op::Loaded(_, array, indices) => self.read(id, array as usize, indices, false)?,
            Op::Read(array, indices) => self.read(id, array as usize, indices, true)?,
            Op::Unary(operator, operand) => match (operator, self.evaluate(operand)?) {
                (_, Lanes::Same(value)) => self.note(id, Lanes::Same(operator.apply(value)?)),
                (Unary::Negate, Lanes::Ramp(first, step)) => {
                    self.note(id, Lanes::Ramp(-first, -step));
                }
                (Unary::ToFloat | Unary::Plus, Lanes::Varied) => self.pass_on(id, operand)?,
                (Unary::ToFloat, _) => self.defer(id, operand, ChainOp::Load(operand)),
                _ if operator.is_link() => self.defer(id, operand, ChainOp::Unary(operator)),
                _ => self.unary(id, operator, operand),
            },
            Op::Binary(operator, left, right) => {
                match (self.evaluate(left)?, self.evaluate(right)?) {
                    (Lanes::Same(a), Lanes::Same(b)) => {
                        self.note(id, Lanes::Same(operator.apply(a, b)?));
                    }
                    (Lanes::Varied, _) | (_, Lanes::Varied) => {
                        self.binary(id, operator, [left, right]);
                    }
                    (a, b) => match self.on_ramps(operator, a, b) {
                        Some(lanes) => self.note(id, lanes),
                        None => self.binary(id, operator, [left, right]),
                    },
                }
            }
            op @ (Op::And(test, then) | Op::Or(test, then) | Op::If(test, then, _)) => {
                let (then, otherwise) = match op {
                    Op::If(.., otherwise) => (then, otherwise),
                    Op::And(..) => (then, test),
                    _ => (test, then),
                };
                if let Lanes::Same(holds) = self.evaluate(test)? {
                    return self.pass_on(id, if holds.is_true() { then } else { otherwise });
                }
                self.evaluate(then).and_then(|_| self.evaluate(otherwise))?;
                self.defer(id, test, ChainOp::Select(then, otherwise));
            }
        }
        Ok(())
    }

    /// Notes what an operation has come to.
    #[inline(always)]
    fn note(&mut self, id: Id, lanes: Lanes) {
        let memo = &mut self.memos[id.index()];
        if lanes != memo.lanes {
            memo.filled = 0;
        }
        (memo.time, memo.lanes, memo.holder, memo.pending) = (self.time, lanes, id, None);
    }

    /// Notes that an operation comes to the value of another.
    fn pass_on(&mut self, id: Id, from: Id) -> Result<(), Fault> {
        let lanes = self.evaluate(from)?;
        self.note(id, lanes);
        if lanes == Lanes::Varied {
            self.memos[id.index()].holder = self.memos[from.index()].holder;
        }
        Ok(())
    }

    /// Fills the plane of `id` from those of its `operands`. `work` adds the lanes that it doubts.
    #[inline(always)]
    fn fill<const N: usize>(
        &mut self,
        id: Id,
        operands: [Id; N],
        work: impl FnOnce(&mut [T], [&[T]; N], &mut Vec<usize>),
    ) {
        operands.into_iter().for_each(|operand| self.spread(operand));
        let (mut plane, mut doubts) =
            (std::mem::replace(&mut self.memos[id.index()].plane, Plane::EMPTY), Vec::new());
        let out = &mut plane.lanes_mut()[..self.count];
        work(out, operands.map(|operand| self.plane(operand)), &mut doubts);
        doubts.into_iter().for_each(|lane| self.doubt(lane));
        self.memos[id.index()].plane = plane;
        self.note(id, Lanes::Varied);
        if self.may_be_wild(id) {
            self.doubt_the_wild(id);
        }
    }

    /// Whether an operation may give NaN, or a float that is too large.
    #[inline(always)]
    fn may_be_wild(&self, id: Id) -> bool {
        let node = self.code.node(id);
        let may_be_nan = matches!(node.op, Op::Unary(Unary::Sqrt, _));
        node.is_float && (may_be_nan || node.bounds.size() > LARGEST_UNCHECKED)
    }

    fn doubt_the_wild(&mut self, id: Id) {
        let plane = &self.memos[id.index()].plane.lanes()[..self.count];
        let is_tame = |value: T| value.to_f64().abs() <= LARGEST_UNCHECKED;
        if !autovectorize!(self.backend, plane.iter().fold(true, |all, &it| all & is_tame(it))) {
            let wild: Vec<_> = (0..plane.len()).filter(|&lane| !is_tame(plane[lane])).collect();
            wild.into_iter().for_each(|lane| self.doubt(lane));
        }
    }

    /// A function that turns a lane of `id` into a number of that operation's type, integer or
    /// float.
    fn numbers(&self, id: Id) -> impl Fn(T) -> Number + use<T> {
        let is_float = self.code.is_float(id);
        move |lane| if is_float { lane.to_f64().into() } else { Number::Int(lane.to_f64() as i64) }
    }

    #[inline(never)]
    fn unary(&mut self, id: Id, operator: Unary, operand: Id) {
        let number = self.numbers(operand);
        self.fill(id, [operand], |out, [a], doubts| {
            lane_by_lane(out, doubts, &|lane| operator.apply(number(a[lane])));
        })
    }

    #[inline(always)]
    fn binary(&mut self, id: Id, operator: Binary, [left, right]: [Id; 2]) {
        match operator.mirror() {
            Some(mirror) if self.memo(left).pending.is_none() => {
                self.defer(id, right, ChainOp::Binary(mirror, left))
            }
            _ if operator.is_link() => self.defer(id, left, ChainOp::Binary(operator, right)),
            _ => self.binary_by_lanes(id, operator, [left, right]),
        }
    }

    #[inline(never)]
    fn binary_by_lanes(&mut self, id: Id, operator: Binary, operands: [Id; 2]) {
        let [left, right] = operands.map(|id| self.numbers(id));
        self.fill(id, operands, |out, [a, b], doubts| {
            lane_by_lane(out, doubts, &|lane| operator.apply(left(a[lane]), right(b[lane])));
        })
    }

    /// Reads an array. A lane that finds no number there is in doubt, if it `is_checked`.
    #[inline(never)]
    fn read(
        &mut self,
        id: Id,
        array: usize,
        indices: [Id; 3],
        is_checked: bool,
    ) -> Result<(), Fault> {
        let (array, backend, count) = (&self.code.arrays[array], self.backend, self.count);
        let [depth, row, col] = indices.map(|index| self.evaluate(index).map(Lanes::as_ramp));
        let (Some(depth), Some(row), Some(col)) = (depth?, row?, col?) else {
            self.fill(id, indices, |out, planes, doubts| {
                lane_by_lane(out, doubts, &|lane| {
                    array.get(planes.map(|it| it[lane].to_f64() as i64))
                });
            });
            return Ok(());
        };
        let ramps = [depth, row, col];
        let index = |lane: usize| ramps.map(|(first, step)| first + lane as i64 * step);
        if is_checked && ramps.iter().all(|&(_, step)| step == 0) {
            return array.get(index(0)).map(|value| self.note(id, Lanes::Same(value)));
        }
        let within = |lanes, axis: usize| inside(lanes, ramps[axis], array.shape[axis]);
        let lanes = (0..3).fold(0..count, within);
        self.fill(id, [], |out, [], doubts| {
            if let Some(first) = array.place(index(lanes.start)).filter(|_| !lanes.is_empty()) {
                let step = ((depth.1 * array.shape[1] as i64 + row.1) as isize, col.1 as isize);
                array.load(backend, (first, step), &mut out[lanes.clone()]);
            }
            if is_checked {
                let is_marked = |&lane: &usize| {
                    array.place(index(lane)).map(|it| array.mark(it)) != Some(Mark::Number)
                };
                doubts.extend((0..lanes.start).chain(lanes.end..count));
                doubts.extend(lanes.take_while(|_| array.has_marks()).filter(is_marked));
            }
        });
        Ok(())
    }
}

fn lane_by_lane<T: Float>(
    out: &mut [T],
    doubts: &mut Vec<usize>,
    value: &dyn Fn(usize) -> Result<Number, Fault>,
) {
    for (lane, place) in out.iter_mut().enumerate() {
        match value(lane) {
            Ok(value) => *place = T::from_number(value),
            Err(_) => doubts.push(lane),
        }
    }
}
