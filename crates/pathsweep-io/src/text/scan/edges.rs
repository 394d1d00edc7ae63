//! Finds where tokens and lines start and end, as one bit for each byte.

use fearless_simd::{prelude::*, u8x64};

use super::{BLOCK, Break, Extent, Gaps, MARGIN, Padded, REACH};

pub(super) struct Edges {
    /// The first byte of each token.
    starts: [u64; REACH / BLOCK],
    /// The byte after each token.
    ends: [u64; REACH / BLOCK],
    blocks: usize,
    pub tokens: usize,
    pub breaks: Vec<Break>,
    /// Whether tokens hold nothing but digits, after perhaps a minus.
    pub only_integers: bool,
}

impl Edges {
    pub fn new() -> Self {
        let (starts, ends) = ([0; _], [0; _]);
        Self { starts, ends, blocks: 0, tokens: 0, breaks: Vec::new(), only_integers: false }
    }

    pub fn starts(&self) -> &[u64] {
        &self.starts[..self.blocks]
    }

    pub fn ends(&self) -> &[u64] {
        &self.ends[..self.blocks]
    }

    /// Finds the edges in the first `length` bytes of `text`. Fails with the position of the first
    /// byte that `gaps` or `extent` forbids.
    #[inline(always)]
    pub fn find<S: Simd>(
        &mut self,
        simd: S,
        text: &Padded,
        length: usize,
        gaps: Gaps,
        extent: Extent,
    ) -> Result<(), usize> {
        let separator = match gaps {
            Gaps::Loose(byte) | Gaps::Delimited(byte) => byte,
            Gaps::Listed => b',',
        };
        self.blocks = length.div_ceil(BLOCK).min(REACH / BLOCK);
        self.breaks.clear();
        let (mut tokens, mut others) = (0, 0);
        let (mut in_token, mut after_token) = (0, false);
        for block in 0..self.blocks {
            let at = MARGIN + block * BLOCK;
            let bytes = u8x64::from_slice(simd, &text[at..at + BLOCK]);
            let separators = bytes.simd_eq(separator).to_bitmask();
            let spaces = (bytes.simd_eq(b' ') | bytes.simd_eq(b'\t')).to_bitmask();
            let feeds = bytes.simd_eq(b'\n').to_bitmask();
            let returns = bytes.simd_eq(b'\r').to_bitmask();
            let minuses = bytes.simd_eq(b'-').to_bitmask();
            let digits = (bytes - b'0').simd_le(9).to_bitmask();

            let inside = !(separators | spaces | feeds | returns);
            let follows = inside << 1 | in_token;
            let (starts, ends) = (inside & !follows, follows & !inside);
            in_token = inside >> 63;
            others |= inside & !(digits | minuses & starts);

            let mut flaws = match extent {
                Extent::OneLine => feeds | returns,
                Extent::OneArray => bytes.simd_eq(b']').to_bitmask(),
                Extent::ManyLines => 0,
            };
            if !matches!(gaps, Gaps::Loose(_)) {
                let folds = if gaps == Gaps::Listed { feeds | returns } else { 0 };
                let blanks = spaces & !separators | folds;
                // The addition carries the bit at each token's end through the run of blanks after
                // it, and so marks the first byte that is not blank.
                let next;
                (next, after_token) = blanks.carrying_add(ends, after_token);
                flaws |= separators & !next | starts & next;
            }
            if flaws != 0 {
                return Err(block * BLOCK + flaws.trailing_zeros() as usize);
            }

            let before_feed = feeds >> 1 | u64::from(text[at + BLOCK] == b'\n') << 63;
            let mut breaks = feeds | returns & !before_feed;
            while breaks != 0 {
                self.breaks.push(Break {
                    tokens: tokens + (ends & (breaks ^ (breaks - 1))).count_ones() as usize,
                    next: block * BLOCK + breaks.trailing_zeros() as usize + 1,
                });
                breaks &= breaks - 1;
            }
            (self.starts[block], self.ends[block]) = (starts, ends);
            tokens += ends.count_ones() as usize;
        }
        (self.tokens, self.only_integers) = (tokens, others == 0);
        Ok(())
    }
}
