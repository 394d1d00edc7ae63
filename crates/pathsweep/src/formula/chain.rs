//! The operators that vectors have. A chain of them is one pass over planes of lanes: a few vectors at
//! a time go through every link, and stay in registers on the way.

use fearless_simd::prelude::*;

use super::{Binary, Unary};
use crate::algebra::Float;
use crate::simd::{Backend, load, register_bytes, splat, vectorize};

/// One link of a chain: what is done to the running value. `O` is the type of an operand.
#[derive(Clone, Copy)]
pub(super) enum ChainOp<O> {
    /// Replaces the running value with the operand.
    Load(O),
    Unary(Unary),
    /// The running value is on the left.
    Binary(Binary, O),
    /// Gives the first operand where the running value is true, and the second elsewhere.
    Select(O, O),
}

#[derive(Clone, Copy)]
pub(super) enum ChainOperand<'a, T> {
    Same(T),
    Plane(&'a [T]),
}

impl<O: Copy> ChainOp<O> {
    #[inline(always)]
    pub fn map<P>(&self, mut change: impl FnMut(O) -> P) -> ChainOp<P> {
        match *self {
            Self::Load(operand) => ChainOp::Load(change(operand)),
            Self::Unary(operator) => ChainOp::Unary(operator),
            Self::Binary(operator, operand) => ChainOp::Binary(operator, change(operand)),
            Self::Select(then, otherwise) => ChainOp::Select(change(then), change(otherwise)),
        }
    }
}

impl Unary {
    pub(super) fn is_link(self) -> bool {
        matches!(self, Self::Negate | Self::Not | Self::Abs | Self::Sqrt)
    }
}

impl Binary {
    pub(super) fn is_link(self) -> bool {
        matches!(self, Self::Subtract | Self::Divide) || self.mirror().is_some()
    }

    /// The operator that gives the same result when the operands change places, if vectors have
    /// one.
    pub(super) fn mirror(self) -> Option<Self> {
        use Binary::*;
        Some(match self {
            Add | Multiply | Min | Max | Equal | NotEqual => self,
            Less => Greater,
            Greater => Less,
            LessOrEqual => GreaterOrEqual,
            GreaterOrEqual => LessOrEqual,
            _ => return None,
        })
    }
}

/// Fills at least `count` lanes of `out`. It reads and writes on to the end of a group of vectors.
#[inline(never)]
pub(super) fn run<T: Float>(
    backend: Backend,
    links: &[ChainOp<ChainOperand<T>>],
    out: &mut [T],
    count: usize,
) {
    vectorize!(backend, simd => run_on(simd, links, out, count));
}

/// As many vectors go through a link together as leave room in the registers for its operand.
#[inline(always)]
fn run_on<S: Simd, T: Float>(
    simd: S,
    links: &[ChainOp<ChainOperand<T>>],
    out: &mut [T],
    count: usize,
) {
    if const { register_bytes::<S>() == 64 } {
        run_by_groups::<S, T, 8>(simd, links, out, count);
    } else {
        run_by_groups::<S, T, 4>(simd, links, out, count);
    }
}

#[inline(always)]
fn run_by_groups<S: Simd, T: Float, const GROUP: usize>(
    simd: S,
    links: &[ChainOp<ChainOperand<T>>],
    out: &mut [T],
    count: usize,
) {
    let size = GROUP * T::LANES;
    for (group, out) in out.chunks_exact_mut(size).take(count.div_ceil(size)).enumerate() {
        let mut values = [splat(simd, T::ZERO); GROUP];
        for link in links {
            follow(simd, link, group * size, &mut values);
        }
        for (out, value) in T::vectors_mut(out).iter_mut().zip(&values) {
            *out = value.to_array();
        }
    }
}

/// Takes the `values` of the lanes from the `first` on through one link.
#[inline(always)]
fn follow<S: Simd, T: Float, const GROUP: usize>(
    simd: S,
    link: &ChainOp<ChainOperand<T>>,
    first: usize,
    values: &mut [T::Vector<S>; GROUP],
) {
    let (zero, one) = (splat(simd, T::ZERO), splat(simd, T::from(1_u8)));
    // Sets each of the values, `a`, with each of the `$others` standing for its own vector.
    macro_rules! each {
        (|$a:ident $(, $others:ident)*| $value:expr) => {
            for index in 0..GROUP {
                let ($a, $($others),*) = (values[index], $($others[index]),*);
                values[index] = $value;
            }
        };
    }
    match *link {
        ChainOp::Load(operand) => *values = group(simd, operand, first),
        ChainOp::Unary(Unary::Negate) => each!(|a| -a),
        ChainOp::Unary(Unary::Not) => each!(|a| a.simd_eq(zero).select(one, zero)),
        ChainOp::Unary(Unary::Abs) => each!(|a| a.abs()),
        ChainOp::Unary(Unary::Sqrt) => each!(|a| a.sqrt()),
        ChainOp::Unary(_) => unreachable!("it is no link"),
        ChainOp::Binary(operator, operand) => {
            let b: [_; GROUP] = group(simd, operand, first);
            match operator {
                Binary::Add => each!(|a, b| a + b),
                Binary::Subtract => each!(|a, b| a - b),
                Binary::Multiply => each!(|a, b| a * b),
                Binary::Divide => each!(|a, b| a / b),
                Binary::Min => each!(|a, b| a.min(b)),
                Binary::Max => each!(|a, b| a.max(b)),
                Binary::Less => each!(|a, b| a.simd_lt(b).select(one, zero)),
                Binary::LessOrEqual => each!(|a, b| a.simd_le(b).select(one, zero)),
                Binary::Greater => each!(|a, b| a.simd_gt(b).select(one, zero)),
                Binary::GreaterOrEqual => each!(|a, b| a.simd_ge(b).select(one, zero)),
                Binary::Equal => each!(|a, b| a.simd_eq(b).select(one, zero)),
                Binary::NotEqual => each!(|a, b| a.simd_eq(b).select(zero, one)),
                _ => unreachable!("it is no link"),
            }
        }
        ChainOp::Select(then, otherwise) => {
            let then: [_; GROUP] = group(simd, then, first);
            let otherwise: [_; GROUP] = group(simd, otherwise, first);
            each!(|test, then, otherwise| test.simd_eq(zero).select(otherwise, then));
        }
    }
}

#[inline(always)]
fn group<S: Simd, T: Float, const GROUP: usize>(
    simd: S,
    operand: ChainOperand<T>,
    first: usize,
) -> [T::Vector<S>; GROUP] {
    match operand {
        ChainOperand::Same(value) => [splat(simd, value); GROUP],
        ChainOperand::Plane(plane) => {
            let (lanes, mut vectors) =
                (&plane[first..first + GROUP * T::LANES], [splat(simd, T::ZERO); GROUP]);
            for (index, vector) in vectors.iter_mut().enumerate() {
                *vector = load(simd, &lanes[index * T::LANES..]);
            }
            vectors
        }
    }
}
