//! Formulas: Python's expressions, read and evaluated by our own code.
//!
//! ```text
//! text  --parse-->  Formula  --bind its names-->  Code  --evaluate-->  on one step, or on a block of lanes
//! ```
//!
//! A [`Formula`] knows nothing of what its names mean. Binding gives each of them a constant, an array
//! or a variable, settles which parts are floats, and folds whatever is constant.

mod array;
mod bind;
mod block;
mod bounds;
mod chain;
mod code;
mod constant;
mod monotone;
mod operators;
mod parse;
mod plane;
mod slopes;
mod syntax;
#[cfg(test)]
mod tests;
mod token;

pub(crate) use array::{Array, Mark};
pub(crate) use bind::{Meaning, Scope};
pub(crate) use block::{BlockEvaluator, Lanes, inside};
pub(crate) use bounds::Bounds;
pub(crate) use code::{Code, Id, SLOTS, Variables};
pub use constant::{Constant, List};
pub(crate) use operators::Fault;
pub use operators::{Binary, Unary};
pub use syntax::{Assignment, Expr, Formula, Function, Kind, Relation, Span};
pub(crate) use token::{is_name, outside_brackets};
