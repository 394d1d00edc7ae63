//! `max-score`, applied to an engine's answers.
//!
//! The rule says only that a higher score does not count. So it holds for every engine once the
//! answers are cut off here. A search also uses it to stop early.

use crate::error::phrase;
use crate::{Error, ErrorKind, Number, Result, Rules, ScoreTable, Scores, Solution, Verdict};

impl Rules {
    /// Whether a path may have this score.
    pub(crate) fn admits(&self, score: Number) -> bool {
        self.max_score.is_none_or(|most| !self.goal.prefers(most, score))
    }

    /// Fails for a `question` that would have to know the score of every path.
    pub(crate) fn refuse_max_score(&self, question: &str) -> Result<()> {
        match self.max_score {
            Some(_) => Err(Error::rules(phrase!(
                "`max-score` does not go with {question}",
                question = question
            ))
            .advise("leave it out")),
            None => Ok(()),
        }
    }

    pub(super) fn cut_off_solution(&self, solved: Result<Solution>) -> Result<Solution> {
        let Some(most) = self.max_score else { return solved };
        let none = || {
            let cause = phrase!(
                "no path: none reaches the `end` within the `max-score` of {most}",
                most = most
            );
            Error::saying(ErrorKind::NoPath, cause)
        };
        match solved {
            Ok(solution) if !self.admits(solution.best().score) => {
                Err(none().suggest("raise it", "max-score", solution.best().score))
            }
            // A search stops at `max-score`, so it cannot tell whether a dearer path exists.
            Err(error) if error.kind() == ErrorKind::NoPath && self.can_loop => {
                Err(none().advise("raise it"))
            }
            solved => solved,
        }
    }

    pub(super) fn cut_off_scores(&self, mut scores: Scores) -> Scores {
        match &mut scores {
            _ if self.max_score.is_none() => {}
            Scores::Int(scores) => scores
                .iter_mut()
                .filter(|it| !self.admits((**it).into()))
                .for_each(|it| *it = i64::MAX),
            Scores::Float(scores) => {
                scores
                    .iter_mut()
                    .filter(|it| !self.admits((**it).into()))
                    .for_each(|it| *it = f64::INFINITY);
            }
        }
        scores
    }

    pub(super) fn cut_off_table(&self, table: ScoreTable) -> ScoreTable {
        ScoreTable { shape: table.shape, scores: self.cut_off_scores(table.scores) }
    }

    pub(super) fn cut_off_verdicts(&self, verdicts: Vec<Verdict>) -> Result<Vec<Verdict>> {
        match verdicts.iter().find(|verdict| !self.admits(verdict.score)) {
            Some(Verdict { score, .. }) => Err(Error::saying(
                ErrorKind::IllegalPath,
                phrase!("it scores {score}, which is past the `max-score`", score = score),
            )),
            None => Ok(verdicts),
        }
    }
}
