//! Vectors on any instruction set: the back ends, loads, transposes, masks, prefetching and powers of two.

mod backend;
mod element;
mod exp;
mod planes;
mod prefetch;
mod transpose;
mod vector;

pub use backend::Backend;
pub(crate) use backend::{autovectorize, register_bytes};
pub(crate) use element::Element;
pub(crate) use exp::{exp2, split_exponent};
pub(crate) use planes::{BitOrder, store_four_planes, store_planes};
pub(crate) use prefetch::Prefetch;
pub(crate) use transpose::{turn, turn_columns, turn_rows};
pub(crate) use vector::{
    MOST_LANES, Mask, Vectorized, first_lanes, lane_numbers, lanes_or_zero, load, load_or_zero,
    splat, survey, whole,
};

pub(crate) use crate::__vectorize as vectorize;
