//! The types that scores are summed in.
//!
//! Engines only ever minimise: under `max` the cells are negated on the way in, and the score on
//! the way out. A wall, and a cell that no path reaches, both score [`Element::WALL`].
//!
//! Integers run in float lanes for as long as a bound proves every sum exact, since floats have a
//! ready-made infinity and faster vector instructions. Past that they run in checked `i64`.

use std::fmt::Debug;
use std::ops::{Add, Mul, Sub};

use super::{MoveCost, Value};
use crate::simd::{Backend, Element, Vectorized};
use crate::{Number, simd};

pub(crate) trait Lane: Element {
    /// Holds a step's cost without overflow, or for floats rounds as the lane does.
    type Wide: Copy
        + Debug
        + PartialOrd
        + Add<Output = Self::Wide>
        + Sub<Output = Self::Wide>
        + Mul<Output = Self::Wide>;

    /// Converts a cell, negating it if asked. One that does not fit becomes no more than `FLOOR`.
    fn from_cell<C: Value>(cell: C, negate: bool) -> Self;
    fn wide(number: Number) -> Self::Wide;
    /// Converts to the wide type, in which a wall is still above every score and penalty.
    fn widen(self) -> Self::Wide;
    /// Converts from the wide type. A value too high to fit becomes a wall, and one too low becomes
    /// the floor.
    fn narrow(wide: Self::Wide) -> Self;
    fn wide_to_f64(wide: Self::Wide) -> f64;
    /// `self + cell`, where walls stay walls and nothing wraps.
    fn plus(self, cell: Self) -> Self;
    /// `self + (weight * cell + penalty)`, where walls stay walls and nothing wraps.
    fn step(self, cell: Self, cost: MoveCost<Self>) -> Self;
    /// Bits that order cells by their size, with walls and forbidden cells above all others. Unlike
    /// a float maximum, the compiler vectorises a maximum of these.
    fn magnitude(self) -> u32;
    /// The largest size that has this [magnitude](Self::magnitude). It is `None` if the magnitude
    /// may be that of a wall or a forbidden cell.
    fn size_at(magnitude: u32) -> Option<f64>;
    /// The largest size among `cells` that are not walls, or `None` if one is not above the floor.
    fn survey(backend: Backend, cells: &[Self]) -> Option<f64>;
    /// Transposes `columns` into the first places of rows that lie `pitch` apart. The columns have
    /// the given height and are stored one after another, and there are no more of them than lanes.
    fn turn_columns(backend: Backend, columns: (&[Self], usize), out: &mut [Self], pitch: usize);

    fn convert<U: Lane>(self) -> U {
        if self.is_wall() { U::WALL } else { U::from_number(self.to_number()) }
    }
}

/// A lane type that has vector kernels.
pub(crate) trait Float: Lane<Wide = Self> + Vectorized {}

impl Float for f32 {}
impl Float for f64 {}

macro_rules! float_lane {
    ($type:ident, $cast:ident) => {
        impl Lane for $type {
            type Wide = Self;

            #[inline(always)]
            fn from_cell<C: Value>(cell: C, negate: bool) -> Self {
                let value = cell.$cast();
                let can_overflow = C::IS_FLOAT && size_of::<C>() > size_of::<Self>();
                if can_overflow && value.is_infinite() && Value::to_f64(cell).is_finite() {
                    return Self::NAN;
                }
                value * if negate { -1.0 } else { 1.0 }
            }

            #[inline(always)]
            fn wide(number: Number) -> Self {
                <Self as Element>::from_number(number)
            }

            #[inline(always)]
            fn widen(self) -> Self {
                self
            }

            #[inline(always)]
            fn narrow(wide: Self) -> Self {
                wide
            }

            #[inline(always)]
            fn wide_to_f64(wide: Self) -> f64 {
                wide.into()
            }

            #[inline(always)]
            fn plus(self, cell: Self) -> Self {
                self + cell
            }

            #[inline(always)]
            fn step(self, cell: Self, cost: MoveCost<Self>) -> Self {
                if self.is_wall() || cell.is_wall() {
                    Self::WALL
                } else {
                    self + (cost.weight * cell + cost.penalty)
                }
            }

            #[inline(always)]
            fn magnitude(self) -> u32 {
                (self.abs().to_bits() >> (8 * size_of::<Self>() - 32)) as u32
            }

            fn size_at(magnitude: u32) -> Option<f64> {
                let dropped = 8 * size_of::<Self>() - 32;
                let bits = ((u64::from(magnitude) + 1) << dropped) - 1;
                Some(Self::from_bits(bits as _).into()).filter(|size: &f64| size.is_finite())
            }

            fn survey(backend: Backend, cells: &[Self]) -> Option<f64> {
                simd::survey(backend, cells)
            }

            fn turn_columns(
                backend: Backend,
                columns: (&[Self], usize),
                out: &mut [Self],
                pitch: usize,
            ) {
                simd::turn_columns(backend, columns, out, pitch);
            }
        }
    };
}
float_lane!(f32, to_f32);
float_lane!(f64, to_f64);

impl Lane for i64 {
    type Wide = i128;

    #[inline(always)]
    fn from_cell<C: Value>(cell: C, negate: bool) -> Self {
        let value = if negate { -cell.to_i128() } else { cell.to_i128() };
        if value.abs() < Self::WALL.into() { value as Self } else { Self::FLOOR }
    }

    #[inline(always)]
    fn wide(number: Number) -> i128 {
        number.to_i64().expect("only whole numbers reach an integer lane").into()
    }

    #[inline(always)]
    fn widen(self) -> i128 {
        if self.is_wall() { i128::MAX / 2 } else { self.into() }
    }

    #[inline(always)]
    fn narrow(wide: i128) -> Self {
        wide.clamp(Self::FLOOR.into(), Self::WALL.into()) as Self
    }

    #[inline(always)]
    fn wide_to_f64(wide: i128) -> f64 {
        wide as f64
    }

    #[inline(always)]
    fn plus(self, cell: Self) -> Self {
        if self.is_wall() || cell.is_wall() { Self::WALL } else { self.saturating_add(cell) }
    }

    #[inline(always)]
    fn step(self, cell: Self, cost: MoveCost<Self>) -> Self {
        if self.is_wall() || cell.is_wall() {
            return Self::WALL;
        }
        Self::narrow(self.widen() + cost.of(cell))
    }

    #[inline(always)]
    fn magnitude(self) -> u32 {
        u32::MAX
    }

    fn size_at(_: u32) -> Option<f64> {
        None
    }

    fn survey(_: Backend, cells: &[Self]) -> Option<f64> {
        let largest =
            cells.iter().filter(|cell| !cell.is_wall()).map(|cell| cell.abs()).max().unwrap_or(0);
        (largest < Self::WALL).then_some(largest as f64)
    }

    fn turn_columns(_: Backend, columns: (&[Self], usize), out: &mut [Self], pitch: usize) {
        simd::turn_rows(columns, 0, out, pitch);
    }
}
