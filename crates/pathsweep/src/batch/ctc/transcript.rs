//! What is to be aligned.

use std::ops::Range;

use crate::error::{Phrase, phrase};
use crate::{Error, ErrorKind, Result};

/// The tokens to [align](crate::Solver::align_transcript), some of which may be unknown or
/// unspoken.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Transcript<'a> {
    pub(super) tokens: &'a [usize],
    pub(super) blank: usize,
    pub(super) optional: &'a [Range<usize>],
    pub(super) any_penalty: f64,
    pub(super) skip_penalty: f64,
}

impl<'a> Transcript<'a> {
    /// A token that stands for any sound. It takes one or more frames, each at its greatest
    /// log-probability less the [`any_penalty`](Self::any_penalty).
    pub const ANY: usize = usize::MAX;

    /// Takes the class of each token, and that of the blank.
    pub fn new(tokens: &'a [usize], blank: usize) -> Self {
        Self { tokens, blank, optional: &[], any_penalty: 0.75, skip_penalty: 0.5 }
    }

    /// Ranges of the tokens, in any order but with no token in two. Each is taken whole, or left out
    /// at the [`skip_penalty`](Self::skip_penalty).
    pub fn optional(self, ranges: &'a [Range<usize>]) -> Self {
        Self { optional: ranges, ..self }
    }

    /// What each frame of [`ANY`](Self::ANY) costs. The default, 0.75, suits a model with 50 frames a second:
    /// less lets it swallow tokens that are hard to hear, and more pulls tokens onto other speech.
    pub fn any_penalty(self, penalty: f64) -> Self {
        Self { any_penalty: penalty, ..self }
    }

    /// What leaving out an [`optional`](Self::optional) range costs. The default is 0.5.
    pub fn skip_penalty(self, penalty: f64) -> Self {
        Self { skip_penalty: penalty, ..self }
    }

    /// Whether it has only tokens of a known class, which must all be spoken.
    pub(super) fn is_plain(&self) -> bool {
        self.optional.is_empty() && !self.tokens.contains(&Self::ANY)
    }

    /// Whether token `index` would read as one with the token before it, without a blank between.
    pub(super) fn repeats_at(&self, index: usize) -> bool {
        index > 0 && self.tokens[index - 1] == self.tokens[index] && self.tokens[index] != Self::ANY
    }

    /// The optional ranges, from the first.
    pub(super) fn ranges(&self) -> Vec<Range<usize>> {
        let mut ranges = self.optional.to_vec();
        ranges.sort_unstable_by_key(|range| range.start);
        ranges
    }

    /// Refuses tokens that a model with this many `classes` lacks, and bad penalties or optional
    /// ranges.
    pub(super) fn check(&self, classes: usize) -> Result<()> {
        self.check_classes(classes)?;
        for (key, penalty) in
            [("any-penalty", self.any_penalty), ("skip-penalty", self.skip_penalty)]
        {
            if !(0.0..f64::INFINITY).contains(&penalty) {
                return Err(Error::rules(phrase!(
                    "{key} is {penalty}",
                    key = Phrase::key(key),
                    penalty
                ))
                .advise("give a finite number from 0 up"));
            }
        }
        let mut free = 0;
        for Range { start, end } in self.ranges() {
            let (fault, advice) = match () {
                _ if start >= end => ("holds no token", "give its first, and one past its last"),
                _ if end > self.tokens.len() => {
                    ("runs past the last token", "count the tokens from 0")
                }
                _ if start < free => ("overlaps another", "put each token in at most one"),
                _ => {
                    free = end;
                    continue;
                }
            };
            return Err(Error::input(phrase!(
                "the range ({start}, {end}) in `optional` {fault}",
                start,
                end,
                fault
            ))
            .advise(advice));
        }
        Ok(())
    }

    fn check_classes(&self, classes: usize) -> Result<()> {
        let no_class = |what: String| {
            Error::input(phrase!("{what}, but there are only {classes} classes", what, classes))
                .advise("count them from 0, and give the log-probabilities as (frames, classes)")
        };
        if self.blank >= classes {
            return Err(no_class(format!("the blank is {}", self.blank)));
        }
        for (index, &token) in self.tokens.iter().enumerate() {
            if token >= classes && token != Self::ANY {
                return Err(no_class(format!("token {index} is {token}")));
            }
            if token == self.blank {
                return Err(Error::input(phrase!(
                    "token {index} is {token}, which is the blank",
                    index,
                    token
                ))
                .advise("leave blanks and padding out of the tokens, or name another blank"));
            }
        }
        Ok(())
    }

    /// Refuses too few `frames` for the tokens that must be spoken.
    pub(super) fn check_length(&self, frames: usize) -> Result<()> {
        let mut is_needed = vec![true; self.tokens.len()];
        self.optional.iter().for_each(|range| is_needed[range.clone()].fill(false));
        let needed = || (0..self.tokens.len()).filter(|&index| is_needed[index]);
        let repeats =
            needed().filter(|&index| self.repeats_at(index) && is_needed[index - 1]).count();
        let least = needed().count() + repeats;
        if frames >= least {
            return Ok(());
        }
        let blanks = match repeats {
            0 => String::new(),
            _ => format!(", counting {repeats} for the blanks between equal tokens"),
        };
        Err(Error::saying(
            ErrorKind::NoPath,
            phrase!(
                "no path: too few frames: there are {frames}, but the tokens need {least}{blanks}",
                frames,
                least,
                blanks
            ),
        )
        .advise("give more frames or fewer tokens"))
    }
}
