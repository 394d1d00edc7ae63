//! Turns short integers into numbers, eight at a time.
//!
//! A lane holds the four bytes that end a token, so its digits are aligned whatever their number:
//!
//! ```text
//! "7 42"  ->  blank out from the last non-digit back  ->  0 0 4 2  ->  00 42  ->  42
//! ```

use fearless_simd::{i32x8, prelude::*, u8x32, u16x16, u32x8};

use super::{BLOCK, CAPACITY, MARGIN, Padded};

const LANES: usize = 8;
/// Three words hold the ten digits of nearly any `i32`.
const MAX_WORDS: usize = 3;

/// Buffers for converting the integers of a stretch. A word is four bytes of a token.
pub(super) struct Words {
    /// The last four bytes of each token, the four before those, and so on.
    words: Box<[[u32; CAPACITY]; MAX_WORDS]>,
    values: Box<[i32; CAPACITY]>,
    /// How many words the last stretch needed, which the next will probably need too.
    needed: usize,
}

impl Words {
    pub fn new() -> Self {
        Self { words: Box::new([[0; _]; _]), values: Box::new([0; _]), needed: 1 }
    }

    pub fn values(&self, count: usize) -> &[i32] {
        &self.values[..count]
    }

    /// Converts the tokens, which are digits after perhaps a minus. Fails if one has no digits, or
    /// is 2,100,000,000 or more in size.
    #[inline(always)]
    pub fn convert<S: Simd>(&mut self, simd: S, text: &Padded, ends: &[u64]) -> bool {
        loop {
            let words = self.needed;
            let needed = match words {
                1 => self.convert_words::<S, 1>(simd, text, ends),
                2 => self.convert_words::<S, 2>(simd, text, ends),
                _ => self.convert_words::<S, MAX_WORDS>(simd, text, ends),
            };
            let Some(needed @ ..=MAX_WORDS) = needed else { return false };
            self.needed = needed;
            if needed <= words {
                return true;
            }
        }
    }

    /// Gives the number of words that the tokens need, or one more than `WORDS` if that is too few.
    #[inline(always)]
    fn convert_words<S: Simd, const WORDS: usize>(
        &mut self,
        simd: S,
        text: &Padded,
        ends: &[u64],
    ) -> Option<usize> {
        let count = self.gather::<WORDS>(text, ends);
        let zero = u32x8::splat(simd, 0);
        let (mut faults, mut goes_past) = (zero, [zero; WORDS]);
        for at in (0..count).step_by(LANES) {
            let (mut value, mut minus, mut goes_on) = (zero, zero, !zero);
            for (word, goes_past) in goes_past.iter_mut().enumerate() {
                let part = Part::of(u32x8::from_slice(simd, &self.words[word][at..at + LANES]));
                let digits = part.value & goes_on;
                match word {
                    0 => faults |= part.outside >> 24,
                    1 => {}
                    _ => faults |= digits.simd_gt(20).to_vector().bitcast::<u32x8<S>>(),
                }
                value += digits * 10_000_u32.pow(word as u32);
                minus |= part.minus & goes_on;
                goes_on &= part.outside.simd_eq(0).to_vector().bitcast::<u32x8<S>>();
                *goes_past |= goes_on;
            }
            let value: i32x8<S> = value.bitcast();
            minus.simd_eq(0).select(value, -value).store_slice(&mut self.values[at..at + LANES]);
        }
        let mut needed = 1;
        for lanes in goes_past {
            needed += usize::from(!lanes.simd_eq(0).all_true());
        }
        faults.simd_eq(0).all_true().then_some(needed)
    }

    /// Fills the words, up to a whole number of vectors, and counts the tokens.
    #[inline(always)]
    fn gather<const WORDS: usize>(&mut self, text: &Padded, ends: &[u64]) -> usize {
        let (words, mut count) = (&mut *self.words, 0);
        for (block, &mask) in ends.iter().enumerate() {
            let bytes = &text[block * BLOCK..][..MARGIN + BLOCK];
            let (mut mask, mut at) = (mask, count);
            count += mask.count_ones() as usize;
            // Going by eights, past the last token, makes the loop's length easy to predict.
            while at < count {
                assert!(at <= CAPACITY - LANES);
                for lane in at..at + LANES {
                    let end = MARGIN + mask.trailing_zeros() as usize;
                    mask &= mask.wrapping_sub(1);
                    for (word, words) in words[..WORDS].iter_mut().enumerate() {
                        words[lane] = word_before(bytes, end - 4 * word);
                    }
                }
                at += LANES;
            }
        }
        words[0][count..count + LANES].fill(u32::from_le_bytes(*b"   0"));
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
