//! Work that is built on solves: batches, many pairs of series, several matches, and CTC alignment.

#[cfg(feature = "series")]
mod ctc;
mod items;
#[cfg(feature = "series")]
mod matches;
#[cfg(feature = "series")]
mod pairs;
mod scheduler;
mod sites;
#[cfg(test)]
mod tests;

#[cfg(feature = "series")]
pub use ctc::{Alignment, Transcript};
#[cfg(feature = "series")]
pub use pairs::{Neighbour, Occurrence, Search};
pub use scheduler::BatchItem;
pub use sites::Origins;
