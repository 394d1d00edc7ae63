//! CTC forced alignment, as a best path.
//!
//! The grid has a row for each frame, and a column for each token with a blank before, between and
//! after them. A frame stays in its column or moves to the next. It may also skip a blank, but only
//! between tokens that differ, since two equal ones would read as one.
//!
//! [`general`] states that as rules. Plain floats go to a [`kernel`] instead, which finds the same
//! path several times as fast. It alone takes `ANY`, and ranges of tokens that may be left out.

mod checkpoints;
mod gathered;
mod general;
mod kernel;
mod omissions;
#[cfg(test)]
mod tests;
mod transcript;

use std::ops::Range;

use gathered::likeliest;
use kernel::CtcKernel;
pub use transcript::Transcript;

use crate::error::phrase;
use crate::problem::Settings;
use crate::runtime::Reporter;
use crate::simd::Backend;
use crate::{Engine, Error, ErrorKind, Grid, Result, Solver, Sum};

const IMPOSSIBLE: f64 = f64::NEG_INFINITY;
/// How far above 0 a log-probability may lie: the rounding of 1 in a half-precision float.
const ROUNDING: f64 = 1e-3;

/// The likeliest way to spread a transcript's tokens over the frames, from
/// [`Solver::forced_align`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Alignment {
    /// The sum of the log-probabilities of the labels, less any penalties.
    pub score: f64,
    /// The class of each frame: a token's, or the blank. Under [`Transcript::ANY`] it is the likeliest.
    pub labels: Vec<usize>,
    /// The frames of each token. A token that was left out has an empty range, where the token
    /// before it ends.
    pub spans: Vec<Range<usize>>,
    /// The mean probability of each token over its frames, or NaN if it has none.
    pub confidence: Vec<f64>,
}

impl Solver<'_> {
    /// Finds the best CTC alignment of `tokens` to `log_probs`, which has a row for each frame and a
    /// column for each class. A class whose log-probability is minus infinity cannot be used there.
    ///
    /// It is exact at any length, within the memory budget, in time proportional to the frames times
    /// the tokens. This solver's rules play no part.
    ///
    /// ```
    /// use pathsweep::{Grid, Rules, Solver};
    ///
    /// // Class 1 is the likeliest in every frame, but a repeated token needs a blank between.
    /// let log_probs = Grid::from_rows(&[[-3.0, -0.1], [-2.0, -0.2], [-3.0, -0.1], [-3.0, -0.1]]);
    /// let alignment = Solver::new(&Rules::default()).forced_align(log_probs, &[1, 1], 0)?;
    /// assert_eq!(alignment.labels, [1, 0, 1, 1]);
    /// assert_eq!(alignment.spans, [0..1, 2..4]);
    /// # Ok::<(), pathsweep::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Input`](ErrorKind::Input) for a token that is the blank or no class at all, for NaN, and for
    /// a value above 0, which is a probability or a logit.
    /// [`NoPath`](ErrorKind::NoPath) if there are too few frames, or every alignment has probability 0.
    pub fn forced_align(
        &self,
        log_probs: Grid<'_>,
        tokens: &[usize],
        blank: usize,
    ) -> Result<Alignment> {
        self.align_transcript(log_probs, Transcript::new(tokens, blank))
    }

    /// Like [`forced_align`](Self::forced_align), for a transcript that may not be all that was said,
    /// or may be more. If it has [`ANY`](Transcript::ANY) or optional ranges, sums are in `f64`.
    ///
    /// ```
    /// use pathsweep::{Grid, Rules, Solver, Transcript};
    ///
    /// // The frames say 2, 1, and the transcript has an unknown sound, 1, and perhaps 2.
    /// let log_probs = Grid::from_rows(&[[-9.0, -9.0, 0.0], [-9.0, 0.0, -9.0], [0.0, -9.0, -9.0]]);
    /// let (tokens, optional) = ([Transcript::ANY, 1, 2], [2..3]);
    /// let transcript = Transcript::new(&tokens, 0).optional(&optional);
    /// let alignment = Solver::new(&Rules::default()).align_transcript(log_probs, transcript)?;
    /// assert_eq!(alignment.spans, [0..1, 1..2, 2..2]);
    /// # Ok::<(), pathsweep::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`forced_align`](Self::forced_align); and for ranges that are empty or overlap.
    pub fn align_transcript(
        &self,
        log_probs: Grid<'_>,
        transcript: Transcript<'_>,
    ) -> Result<Alignment> {
        let Settings { sum, memory, backend, .. } = self.settings;
        let reporter = &mut Reporter::new(self.watcher);
        transcript.check(log_probs.cols)?;
        check_cells(log_probs, backend, reporter)?;
        transcript.check_length(log_probs.rows)?;
        if log_probs.rows == 0 && transcript.is_plain() {
            return Ok(Alignment::default());
        }

        let shape = (log_probs.rows, 2 * transcript.tokens.len() + 1);
        let needed = checkpoints::memory(shape, &transcript);
        if !transcript.is_plain() {
            self.settings.budget().afford("aligning this transcript", needed as u128)?;
            let kernel = CtcKernel::gathering(log_probs, &transcript, backend, reporter)?;
            let best = checkpoints::best_path(kernel, shape, reporter)?.ok_or_else(no_alignment)?;
            return Ok(best.into_alignment(log_probs, &transcript));
        }
        // The kernel cannot tell an overflow from the lack of a path, so it leaves both to the rules.
        if self.engine == Engine::Auto
            && sum != Some(Sum::F32)
            && needed <= memory
            && let Some(kernel) = CtcKernel::in_place(log_probs, &transcript, backend)
            && let Some(best) = checkpoints::best_path(kernel, shape, reporter)?
        {
            #[cfg(test)]
            crate::tests::coverage::note(format_args!("CTC kernel"));
            return Ok(best.into_alignment(log_probs, &transcript));
        }
        let best = general::best_path(self, log_probs, transcript.tokens, transcript.blank)?;
        Ok(best.into_alignment(log_probs, &transcript))
    }
}

/// A best path: the column of each frame. Column `2 * i + 1` is token `i`, and the even are blanks.
struct Labelling {
    score: f64,
    path: Vec<usize>,
}

impl Labelling {
    fn into_alignment(self, log_probs: Grid<'_>, transcript: &Transcript) -> Alignment {
        let (Self { score, path: mut labels }, tokens) = (self, transcript.tokens);
        let (mut spans, mut confidence) = (vec![0..0; tokens.len()], vec![0.0; tokens.len()]);
        for (frame, label) in labels.iter_mut().enumerate() {
            let col = std::mem::replace(label, transcript.blank);
            if col % 2 == 0 {
                continue;
            }
            let (span, token) = (&mut spans[col / 2], tokens[col / 2]);
            *span = frame - span.len()..frame + 1;
            let (class, penalty) = match token {
                Transcript::ANY => (likeliest(log_probs, frame).0, transcript.any_penalty),
                _ => (token, 0.0),
            };
            let cell = log_probs.get(frame, class).map_or(IMPOSSIBLE, |cell| cell.to_f64());
            confidence[col / 2] += libm::exp(cell.min(0.0) - penalty);
            *label = class;
        }
        let mut end = 0;
        for (span, confidence) in spans.iter_mut().zip(&mut confidence) {
            *confidence /= span.len() as f64;
            if span.start == span.end {
                *span = end..end;
            }
            end = span.end;
        }
        Alignment { score, labels, spans, confidence }
    }
}

fn no_alignment() -> Error {
    Error::new(
        ErrorKind::NoPath,
        "no path: every alignment gives some frame a class of probability 0",
    )
    .advise("check the tokens, or raise the least log-probability")
}

fn check_cells(log_probs: Grid<'_>, backend: Backend, reporter: &mut Reporter) -> Result<()> {
    let Some((frame, class)) = log_probs.find_outside(IMPOSSIBLE..=ROUNDING, backend, reporter)?
    else {
        return Ok(());
    };
    let value = log_probs.get(frame, class).map_or(f64::NAN, |cell| cell.to_f64());
    let remedy = match value.is_finite() {
        true => {
            "none is above 0, so take the `log` of probabilities, or the `log_softmax` of logits"
        }
        false => "it must be finite, or -inf for probability 0",
    };
    let message = phrase!(
        "the log-probability of class {class} in frame {frame} is {value}",
        class,
        frame,
        value
    );
    Err(Error::input(message).advise(remedy).at((frame, class)))
}
