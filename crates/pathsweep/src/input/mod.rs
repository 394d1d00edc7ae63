//! Where cells come from: arrays, streams of rows, and grids that are computed as they are needed.

#[cfg(feature = "ndarray")]
mod arrays;
mod buffer;
mod cell;
mod columns;
mod computed;
mod copy;
mod distance;
mod lazy;
mod pairwise;
mod rows;
mod scan;
mod series;
mod source;
mod spool;
mod supply;
#[cfg(test)]
mod tests;
mod view;

pub(crate) use buffer::{Buffer, matrix};
pub use cell::Cell;
pub(crate) use cell::{CellType, Cells, with_cells};
pub use columns::Columns;
pub use computed::Computed;
pub(crate) use copy::{copy_cells, runs, zip_cells, zip_strided};
pub use distance::Metric;
pub(crate) use distance::{Comparison, pieces};
pub(crate) use lazy::{LazyFeed, LazyGrid, WindowRequest};
pub use pairwise::Pairwise;
pub use rows::Rows;
pub(crate) use series::{CacheLine, LANES, Series, unpadded};
pub use source::RowSource;
pub(crate) use spool::Spool;
pub use supply::Input;
pub(crate) use supply::Supply;
pub use view::Grid;
pub(crate) use view::Strides;
