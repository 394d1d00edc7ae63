//! Turns short decimals into floats, with a vector for each.
//!
//! The vector holds the sixteen bytes that end the token. Those before the point move up over it:
//!
//! ```text
//! "9, 12.50"  ->  0 0 0 0 1 2 5 0  ->  1250 / 100
//! ```
//!
//! Fifteen digits make an integer below 2^53, so the one division rounds correctly.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x16, u16x8, u32x4, u64x2};

use super::{MARGIN, Padded};

const WIDTH: usize = 16;
const BATCH: usize = 64;
/// What to divide by for so many digits after the point. Index 16 is for a token with no point.
const SCALES: [f64; WIDTH + 1] =
    [1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1.0];

/// All ones in the last `count` bytes.
#[inline(always)]
fn tail<S: Simd>(simd: S, count: usize) -> u8x16<S> {
    const RAMP: [[u8; WIDTH]; 2] = [[0; WIDTH], [0xff; WIDTH]];
    u8x16::from_slice(simd, &RAMP.as_flattened()[count..count + WIDTH])
}

/// Converts tokens until one is not a short decimal or integer, and tells how many that was.
#[inline(always)]
pub(super) fn convert<S: Simd>(
    simd: S,
    text: &Padded,
    mut tokens: impl Iterator<Item = Range<usize>>,
    point: u8,
    floats: &mut [f64],
) -> usize {
    let mut count = 0;
    // Dividing in a loop of its own shortens the chain of steps that each token waits for.
    for batch in floats.chunks_mut(BATCH) {
        let (mut scales, mut done) = ([1.0; BATCH], 0);
        for ((float, scale), token) in batch.iter_mut().zip(&mut scales).zip(&mut tokens) {
            let Some(parts) = fraction(simd, text, token, point) else { break };
            (*float, *scale) = parts;
            done += 1;
        }
        for (float, scale) in batch.iter_mut().zip(scales) {
            *float /= scale;
        }
        count += done;
        if done < BATCH {
            break;
        }
    }
    count
}

/// The numerator and the denominator of up to fifteen digits after perhaps a minus, with perhaps a
/// `point` between two of them.
#[inline(always)]
fn fraction<S: Simd>(simd: S, text: &Padded, token: Range<usize>, point: u8) -> Option<(f64, f64)> {
    let is_negative = text[MARGIN + token.start] == b'-';
    let length = token.end - token.start - usize::from(is_negative);
    if !(1..=WIDTH).contains(&length) {
        return None;
    }
    let bytes = &text[MARGIN + token.end - WIDTH - 1..][..WIDTH + 1];
    let (last, earlier) =
        (u8x16::from_slice(simd, &bytes[1..]), u8x16::from_slice(simd, &bytes[..WIDTH]));

    let inside = u16::MAX << (WIDTH - length);
    let points = last.simd_eq(point).to_bitmask() as u16 & inside;
    let others = (last - b'0').simd_gt(9).to_bitmask() as u16 & inside;
    let count = length - usize::from(points != 0);
    let misplaced = points & (points.wrapping_sub(1) | !(inside << 1) | 1 << 15);
    if (others ^ points | misplaced) != 0 || count == WIDTH {
        return None;
    }

    let after = points.leading_zeros() as usize;
    let stays = tail(simd, after);
    let ones = ((last & stays | earlier & !stays) - b'0') & tail(simd, count);
    let pairs = (ones.bitcast::<u16x8<S>>() * (10 << 8 | 1)) >> 8;
    let fours = (pairs.bitcast::<u32x4<S>>() * (100 << 16 | 1)) >> 16;
    let [high, low] = fours.bitcast::<u64x2<S>>().to_array();
    let eight = |fours: u64| (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i64;
    let digits = eight(high) * 100_000_000 + eight(low);
    // `-0` is an integer, which has no sign to keep.
    let sign = u64::from(is_negative & ((digits != 0) | (points != 0))) << 63;
    Some((digits as f64, f64::from_bits(SCALES[after].to_bits() | sign)))
}
