//! The types that cells may have.

use crate::Number;

/// A type that cells may have: `bool`, an integer of up to 64 bits, `f32` or `f64`.
pub trait Cell: Copy + sealed::Erase {}

pub(crate) mod sealed {
    pub trait Erase: Sized {
        fn erase(cells: &[Self]) -> super::Cells<'_>;
    }
}

/// What the solver needs from a cell's type.
pub(crate) trait Value: Cell + bytemuck::Pod + PartialEq + std::fmt::Debug {
    const IS_FLOAT: bool;
    fn to_f32(self) -> f32;
    fn to_f64(self) -> f64;
    /// Exact for integers.
    fn to_i128(self) -> i128;
    /// The value of this type that `number` names, if there is one.
    fn from_number(number: Number) -> Option<Self>;
}

macro_rules! cell_types {
    ($($variant:ident($type:ty, $is_float:literal)),+) => {
        /// A slice of cells of any type.
        #[derive(Clone, Copy, Debug)]
        pub enum Cells<'a> {
            $($variant(&'a [$type])),+
        }

        /// The type of some [`Cells`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Kind {
            $($variant),+
        }

        impl Cells<'_> {
            pub(crate) fn kind(self) -> Kind {
                match self {
                    $(Self::$variant(_) => Kind::$variant),+
                }
            }
        }

        impl Kind {
            /// Views `words` as cells of this type.
            pub fn view(self, words: &[u64]) -> Cells<'_> {
                match self {
                    $(Self::$variant => Cells::$variant(bytemuck::cast_slice(words))),+
                }
            }

            pub fn size(self) -> usize {
                match self {
                    $(Self::$variant => size_of::<$type>()),+
                }
            }

            pub fn is_float(self) -> bool {
                matches!(self, Self::F32 | Self::F64)
            }
        }

        $(
            impl Cell for $type {}

            impl sealed::Erase for $type {
                fn erase(cells: &[Self]) -> Cells<'_> {
                    Cells::$variant(cells)
                }
            }

            impl Value for $type {
                const IS_FLOAT: bool = $is_float;

                #[inline(always)]
                fn to_f32(self) -> f32 {
                    self as f32
                }

                #[inline(always)]
                fn to_f64(self) -> f64 {
                    self as f64
                }

                #[inline(always)]
                fn to_i128(self) -> i128 {
                    self as i128
                }

                fn from_number(number: Number) -> Option<Self> {
                    if $is_float {
                        return Some(number.to_f64() as Self);
                    }
                    let whole = number.to_i64().map(i128::from).or_else(|| {
                        // The top of `u64`, a common no-data value, parses as the float 2^64.
                        (number.to_f64() == u64::MAX as f64).then_some(u64::MAX.into())
                    })?;
                    Some(whole as Self).filter(|cell| cell.to_i128() == whole)
                }
            }
        )+
    };
}

cell_types!(
    U8(u8, false),
    I8(i8, false),
    U16(u16, false),
    I16(i16, false),
    U32(u32, false),
    I32(i32, false),
    U64(u64, false),
    I64(i64, false),
    F32(f32, true),
    F64(f64, true)
);

impl Cell for bool {}

impl sealed::Erase for bool {
    fn erase(cells: &[Self]) -> Cells<'_> {
        Cells::U8(bytemuck::cast_slice(cells))
    }
}

/// Evaluates `$body` with `$slice` bound to the typed slice inside `$cells`.
macro_rules! with_cells {
    ($cells:expr, $slice:ident => $body:expr) => {
        with_cells!(@each $cells, $slice, $body, U8 I8 U16 I16 U32 I32 U64 I64 F32 F64)
    };
    (@each $cells:expr, $slice:ident, $body:expr, $($variant:ident)+) => {
        match $cells {
            $($crate::grid::Cells::$variant($slice) => $body),+
        }
    };
}
pub(crate) use with_cells;
