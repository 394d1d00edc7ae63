//! The arithmetic of scores: the types that hold them, bounds on their size, and the ways to
//! combine them.

mod best;
mod bound;
mod combine;
mod cost;
mod count;
mod lane;
mod soft;
mod sum;
mod value;

pub(crate) use best::BestPaths;
pub(crate) use bound::MagnitudeBound;
pub(crate) use combine::Algebra;
pub use combine::Combine;
pub(crate) use cost::MoveCost;
pub(crate) use count::{Paths, PathsModulo};
pub(crate) use lane::{Float, Lane};
pub(crate) use soft::{Mass, SoftMin};
pub use sum::Sum;
pub(crate) use sum::with_lane;
pub(crate) use value::Value;
