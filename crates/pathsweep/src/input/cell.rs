//! The types that cells may have.

/// A type that cells may have: `bool`, an integer of up to 64 bits, `f32` or `f64`.
pub trait Cell: Copy + sealed::Erase {}

pub(crate) mod sealed {
    pub trait Erase: Sized {
        fn erase(cells: &[Self]) -> super::Cells<'_>;
    }
}

macro_rules! cell_types {
    ($($variant:ident($type:ty)),+) => {
        /// A slice of cells of any type.
        #[derive(Clone, Copy, Debug)]
        pub enum Cells<'a> {
            $($variant(&'a [$type])),+
        }

        /// The type of some [`Cells`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum CellType {
            $($variant),+
        }

        impl<'a> Cells<'a> {
            pub(crate) fn bytes(self) -> &'a [u8] {
                match self {
                    $(Self::$variant(cells) => bytemuck::cast_slice(cells)),+
                }
            }

            pub(crate) fn kind(self) -> CellType {
                match self {
                    $(Self::$variant(_) => CellType::$variant),+
                }
            }
        }

        impl CellType {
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
        )+
    };
}

cell_types!(
    U8(u8),
    I8(i8),
    U16(u16),
    I16(i16),
    U32(u32),
    I32(i32),
    U64(u64),
    I64(i64),
    F32(f32),
    F64(f64)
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
            $($crate::input::Cells::$variant($slice) => $body),+
        }
    };
}
pub(crate) use with_cells;
