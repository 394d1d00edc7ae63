//! What a solve asks of the system (threads, memory and temporary files), and how it reports
//! progress.

mod available;
mod budget;
pub(crate) mod pages;
mod progress;
mod spill;
mod threads;

pub(crate) use budget::Budget;
pub use budget::{afford, grown_budget, parse_size};
pub use progress::Progress;
pub(crate) use progress::{Poll, Reporter, Watcher};
pub(crate) use spill::Spill;
pub(crate) use threads::{Threads, finish, start};
