//! Where cells come from.

mod cell;
mod source;
mod view;

pub use cell::Cell;
pub(crate) use cell::{Cells, Kind, Value, with_cells};
pub use source::RowSource;
pub use view::Grid;
