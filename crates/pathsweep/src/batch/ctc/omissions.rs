//! Leaving out ranges of tokens.
//!
//! A path jumps over a range from the token or the blank before it, to the blank or the token after
//! it. Ranges that touch may be left out together, so the best sources are carried from one to the
//! next. A token cannot follow an equal one directly, so two are carried, of different classes.

use std::ops::Range;

use super::Transcript;

/// A column that a path may jump from, and its score once it has paid for the jump.
#[derive(Clone, Copy)]
pub(super) struct JumpSource {
    pub score: f64,
    pub col: usize,
    class: usize,
}

impl JumpSource {
    const NONE: Self = Self { score: f64::NEG_INFINITY, col: 0, class: Transcript::ANY };
}

/// The best jumps to the end of one range: into the blank in column `col`, and into the token after.
#[derive(Clone, Copy)]
pub(super) struct BestJumps {
    pub col: usize,
    pub blank: JumpSource,
    pub token: JumpSource,
}

/// The columns of the blanks on either side of a range, and the classes of the tokens beyond those.
struct Omission {
    cols: (usize, usize),
    classes: (usize, usize),
}

pub(super) struct Omissions {
    all: Vec<Omission>,
    blank: usize,
    penalty: f64,
}

impl Omissions {
    pub fn new(transcript: &Transcript) -> Self {
        let Transcript { tokens, blank, skip_penalty: penalty, .. } = *transcript;
        let omission = |Range { start, end }| {
            // Any token may follow `ANY`, just as it may follow a blank.
            let before = tokens[..start].last().filter(|&&token| token != Transcript::ANY);
            let after = tokens.get(end).unwrap_or(&Transcript::ANY);
            Omission { cols: (2 * start, 2 * end), classes: (*before.unwrap_or(&blank), *after) }
        };
        Self { all: transcript.ranges().into_iter().map(omission).collect(), blank, penalty }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Calls `visit` with the best jumps over each range that lies within `cols`, given the `score`
    /// of each column.
    #[inline(always)]
    pub fn arrivals(
        &self,
        cols: Range<usize>,
        score: impl Fn(usize) -> f64,
        mut visit: impl FnMut(BestJumps),
    ) {
        let first = self.all.partition_point(|range| range.cols.0 < cols.start);
        let (mut best, mut second, mut reached) = (JumpSource::NONE, JumpSource::NONE, 0);
        for &Omission { cols: (from, to), classes: (before, after) } in &self.all[first..] {
            if to >= cols.end {
                break;
            }
            if from != reached {
                (best, second) = (JumpSource::NONE, JumpSource::NONE);
            }
            let mut offer = |col: usize, class: usize| {
                let source = JumpSource { score: score(col), col, class };
                if source.score > best.score {
                    second = if class == best.class { second } else { best };
                    best = source;
                } else if source.score > second.score && class != best.class {
                    second = source;
                }
            };
            offer(from, self.blank);
            if from > cols.start {
                offer(from - 1, before);
            }
            best.score -= self.penalty;
            second.score -= self.penalty;
            visit(BestJumps {
                col: to,
                blank: best,
                token: if best.class == after { second } else { best },
            });
            reached = to;
        }
    }

    /// The best jump into `col` from within `cols`, if a range ends there.
    pub fn source(
        &self,
        col: usize,
        cols: Range<usize>,
        score: impl Fn(usize) -> f64,
    ) -> Option<JumpSource> {
        let (blank, mut found) = (col - col % 2, None);
        self.all.binary_search_by_key(&blank, |range| range.cols.1).ok()?;
        self.arrivals(cols, score, |arrival| {
            if arrival.col == blank {
                found = Some(if col == blank { arrival.blank } else { arrival.token });
            }
        });
        found
    }
}
