//! Turns short integers into numbers, eight at a time.
//!
//! A lane holds the four bytes that end a token, so its digits are aligned whatever their number:
//!
//! ```text
//! "7 42"  ->  blank out from the last non-digit back  ->  0 0 4 2  ->  00 42  ->  42
//! ```

use fearless_simd::{i32x8, prelude::*, u8x32, u16x16, u32x8};

use super::{BLOCK, MARGIN, Padded, REACH};

const LANES: usize = 8;
/// Every other byte may end a token, and gathering overshoots.
const CAPACITY: usize = REACH / 2 + BLOCK;

pub(super) struct Words {
    /// The last four bytes of each token, and the four before those.
    words: Box<[[u32; CAPACITY]; 2]>,
    values: Box<[i32; CAPACITY]>,
    /// Whether some token has needed its second word.
    is_long: bool,
}

impl Words {
    pub fn new() -> Self {
        Self { words: Box::new([[0; _]; _]), values: Box::new([0; _]), is_long: false }
    }

    pub fn values(&self, count: usize) -> &[i32] {
        &self.values[..count]
    }

    /// Converts the tokens, which are digits after perhaps a minus. Fails if one has no digits, or
    /// more than seven.
    #[inline(always)]
    pub fn convert<S: Simd>(&mut self, simd: S, text: &Padded, ends: &[u64]) -> bool {
        self.is_long = self.is_long || !self.convert_words::<S, 1>(simd, text, ends);
        !self.is_long || self.convert_words::<S, 2>(simd, text, ends)
    }

    #[inline(always)]
    fn convert_words<S: Simd, const WORDS: usize>(
        &mut self,
        simd: S,
        text: &Padded,
        ends: &[u64],
    ) -> bool {
        let count = self.gather::<WORDS>(text, ends);
        let zero = u32x8::splat(simd, 0);
        let mut faults = zero;
        for at in (0..count).step_by(LANES) {
            let mut token = Part::of(u32x8::from_slice(simd, &self.words[0][at..at + LANES]));
            faults |= token.outside >> 24;
            if WORDS == 2 {
                let front = Part::of(u32x8::from_slice(simd, &self.words[1][at..at + LANES]));
                let goes_on = token.outside.simd_eq(0);
                token.value += goes_on.select(front.value * 10_000, zero);
                token.minus = goes_on.select(front.minus, token.minus);
                token.outside |= front.outside;
            }
            faults |= token.outside.simd_eq(0).select(!zero, zero);
            let value: i32x8<S> = token.value.bitcast();
            let signed = token.minus.simd_eq(0).select(value, -value);
            signed.store_slice(&mut self.values[at..at + LANES]);
        }
        faults.simd_eq(0).all_true()
    }

    /// Fills the words, up to a whole number of vectors, and counts the tokens.
    #[inline(always)]
    fn gather<const WORDS: usize>(&mut self, text: &Padded, ends: &[u64]) -> usize {
        let mut count = 0;
        for (block, &mask) in ends.iter().enumerate() {
            let bytes = &text[block * BLOCK..][..MARGIN + BLOCK];
            let (mut mask, mut at) = (mask, count);
            count += mask.count_ones() as usize;
            // Going by eights, past the last token, makes the loop's length easy to predict.
            while at < count {
                let [last, before] = &mut *self.words;
                let (last, before) = (&mut last[at..at + LANES], &mut before[at..at + LANES]);
                for lane in 0..LANES {
                    let end = MARGIN + mask.trailing_zeros() as usize;
                    mask &= mask.wrapping_sub(1);
                    last[lane] = word_before(bytes, end);
                    if WORDS == 2 {
                        before[lane] = word_before(bytes, end - 4);
                    }
                }
                at += LANES;
            }
        }
        self.words[0][count..count + LANES].fill(u32::from_le_bytes(*b"   0"));
        count
    }
}

#[inline(always)]
fn word_before(bytes: &[u8], end: usize) -> u32 {
    u32::from_le_bytes(bytes[end - 4..end].try_into().expect("four bytes"))
}

/// What the digits at the end of each lane's four bytes come to.
struct Part<S: Simd> {
    value: u32x8<S>,
    /// All ones in the bytes before those digits.
    outside: u32x8<S>,
    /// Not zero if the byte just before them is a minus.
    minus: u32x8<S>,
}

impl<S: Simd> Part<S> {
    #[inline(always)]
    fn of(words: u32x8<S>) -> Self {
        let bytes: u8x32<S> = words.bitcast();
        let digits = bytes - b'0';
        let mut outside: u32x8<S> = digits.simd_gt(9).to_vector().bitcast();
        outside |= outside >> 8;
        outside |= outside >> 16;
        let minuses: u32x8<S> = bytes.simd_eq(b'-').to_vector().bitcast();
        let ones: u16x16<S> = (digits.bitcast::<u32x8<S>>() & !outside).bitcast();
        let pairs = (ones * (10 << 8 | 1)) >> 8;
        let value = (pairs.bitcast::<u32x8<S>>() * (100 << 16 | 1)) >> 16;
        Self { value, outside, minus: minuses & !(outside >> 8) }
    }
}
