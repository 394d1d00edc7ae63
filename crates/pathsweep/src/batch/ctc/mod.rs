//! CTC forced alignment, as a best path.
//!
//! The grid has a row for each frame, and a column for each token with a blank before, between and
//! after them. A frame stays in its column or moves to the next. It may also skip a blank, but only
//! between tokens that differ, since two equal ones would read as one.
//!
//! [`general`] states that as rules. Plain floats go to a [`kernel`] instead, which finds the same
//! path several times as fast.

mod checkpoints;
mod general;
mod kernel;
#[cfg(test)]
mod tests;

use std::ops::Range;

use kernel::Kernel;

use crate::problem::Settings;
use crate::runtime::Reporter;
use crate::simd::Backend;
use crate::{Engine, Error, ErrorKind, Grid, Result, Solver, Sum};

/// The kernel does not look for overflow. With no cell above this, no sum overflows upwards, and
/// none that overflows downwards could have come back to within this of 0.
const HUGE: f64 = 1e100;

/// The likeliest way to spread some tokens over some frames, from [`Solver::forced_align`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Alignment {
    /// The sum of the log-probabilities of the labels.
    pub score: f64,
    /// The class of each frame: a token's, or the blank.
    pub labels: Vec<usize>,
    /// The frames of each token.
    pub spans: Vec<Range<usize>>,
    /// The mean probability of each token over its frames.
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
    /// [`Input`](ErrorKind::Input) for a token that is the blank or no class at all, and for NaN.
    /// [`NoPath`](ErrorKind::NoPath) if there are too few frames, or every alignment has probability 0.
    pub fn forced_align(
        &self,
        log_probs: Grid<'_>,
        tokens: &[usize],
        blank: usize,
    ) -> Result<Alignment> {
        let Settings { sum, memory, backend, .. } = self.settings;
        let mut reporter = Reporter::new(self.watcher);
        check_classes(log_probs.cols, tokens, blank)?;
        let is_moderate =
            log_probs.find_outside(f64::NEG_INFINITY..=HUGE, backend, &mut reporter)?.is_none();
        if !is_moderate {
            check_cells(log_probs, backend, &mut reporter)?;
        }
        check_length(log_probs.rows, tokens)?;
        if log_probs.rows == 0 {
            return Ok(Alignment::default());
        }

        let shape = (log_probs.rows, 2 * tokens.len() + 1);
        let is_plain = is_moderate && self.engine == Engine::Auto && sum != Some(Sum::F32);
        if is_plain
            && checkpoints::memory(shape) <= memory
            && let Some(kernel) = Kernel::new(log_probs, tokens, blank, backend)
            && let Some(best) = checkpoints::best_path(&kernel, shape, -HUGE, &mut reporter)?
        {
            #[cfg(test)]
            crate::tests::coverage::note(format_args!("CTC kernel"));
            return Ok(best.into_alignment(log_probs, tokens, blank));
        }
        let best = general::best_path(self, log_probs, tokens, blank)?;
        Ok(best.into_alignment(log_probs, tokens, blank))
    }
}

/// A best path: the column of each frame. Column `2 * i + 1` is token `i`, and the even are blanks.
struct Labelling {
    score: f64,
    path: Vec<usize>,
}

impl Labelling {
    fn into_alignment(self, log_probs: Grid<'_>, tokens: &[usize], blank: usize) -> Alignment {
        let Self { score, path } = self;
        let mut spans = vec![0..0; tokens.len()];
        for (frame, col) in path.iter().enumerate().filter(|&(_, col)| col % 2 == 1) {
            let span = &mut spans[col / 2];
            *span = frame - span.len()..frame + 1;
        }
        let confidence = |(span, &token): (&Range<usize>, &usize)| {
            let cells = span.clone().filter_map(|frame| log_probs.get(frame, token));
            cells.map(|cell| libm::exp(cell.to_f64())).sum::<f64>() / span.len() as f64
        };
        let label = |col: usize| if col % 2 == 1 { tokens[col / 2] } else { blank };
        Alignment {
            score,
            labels: path.into_iter().map(label).collect(),
            confidence: spans.iter().zip(tokens).map(confidence).collect(),
            spans,
        }
    }
}

fn check_classes(classes: usize, tokens: &[usize], blank: usize) -> Result<()> {
    let no_class = |what: String| {
        Error::input(format!(
            "{what}, but there are only {classes} classes; count them from 0, and give the log-probabilities as (frames, classes)"
        ))
    };
    if blank >= classes {
        return Err(no_class(format!("the blank is {blank}")));
    }
    for (index, &token) in tokens.iter().enumerate() {
        if token >= classes {
            return Err(no_class(format!("token {index} is {token}")));
        }
        if token == blank {
            return Err(Error::input(format!(
                "token {index} is {token}, which is the blank; leave blanks and padding out of the tokens, or name another blank"
            )));
        }
    }
    Ok(())
}

fn check_cells(log_probs: Grid<'_>, backend: Backend, reporter: &mut Reporter) -> Result<()> {
    if let Some((frame, class)) =
        log_probs.find_outside(f64::NEG_INFINITY..=f64::MAX, backend, reporter)?
    {
        let value = log_probs.get(frame, class).map_or(f64::NAN, |cell| cell.to_f64());
        return Err(Error::input(format!(
            "the log-probability of class {class} in frame {frame} is {value}; it must be finite, or -inf for probability 0"
        ))
        .at((frame, class)));
    }
    Ok(())
}

fn check_length(frames: usize, tokens: &[usize]) -> Result<()> {
    let repeats = tokens.windows(2).filter(|pair| pair[0] == pair[1]).count();
    if frames < tokens.len() + repeats {
        let blanks = match repeats {
            0 => String::new(),
            _ => format!(", counting {repeats} for the blanks between equal tokens"),
        };
        return Err(Error::new(
            ErrorKind::NoPath,
            format!(
                "no path: too few frames: there are {frames}, but the tokens need {}{blanks}; give more frames or fewer tokens",
                tokens.len() + repeats
            ),
        ));
    }
    Ok(())
}
