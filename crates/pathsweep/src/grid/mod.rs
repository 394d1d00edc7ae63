//! Where cells come from, and how they reach the engines.

mod ahead;
mod buffer;
mod cell;
mod copy;
mod feed;
mod pairwise;
mod rows;
mod source;
mod spool;
mod stage;
mod view;

pub(crate) use ahead::Ahead;
pub(crate) use buffer::Buffer;
pub use cell::Cell;
pub(crate) use cell::{Cells, Kind, Value, with_cells};
pub use feed::Input;
pub(crate) use feed::{Feed, Stream, Supply};
pub(crate) use pairwise::Costs;
pub use pairwise::{Metric, Pairwise};
pub use rows::Rows;
pub use source::RowSource;
pub(crate) use spool::Spool;
pub(crate) use stage::stage;
pub use view::Grid;
