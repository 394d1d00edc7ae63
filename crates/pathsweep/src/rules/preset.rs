//! Named sets of rules.

use super::Step;
use crate::names::named;
use crate::{Goal, Limit, Move, Place, RulesBuilder};

/// A named set of rules, to use as it is or to build on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Preset {
    /// Down-right, down or down-left, from the top to the bottom. A seam.
    #[default]
    Descent,
    /// `Descent`, but never the same move twice running.
    Zigzag,
    /// Down-right, right or down, from corner to corner. Also named `dtw`: dynamic time warping.
    Corner,
    /// The greatest score by down or down-right, from corner to corner. Rows are frames and
    /// columns are tokens.
    Align,
    /// Down-right or down, from the top-left to the bottom, over rows that may differ in length.
    Triangle,
    /// From the top to the bottom, moving to any other column at each row.
    Switch,
    /// Down, right, up or left, from corner to corner.
    Maze,
    /// All eight moves, from corner to corner. A step costs its length times the mean of the cells
    /// that it crosses, as in a GIS.
    Terrain,
    /// `Terrain`'s moves over heights in metres, where the score is the seconds that they take on
    /// foot, as in GRASS's `r.walk`. On a map its spacing is the map's.
    Walk,
    /// The move-split-merge distance between two series of one feature. A split or a merge costs
    /// at least the constant `c`, which is 1.
    Msm,
    /// The time warp edit distance between two series of one feature, with the constants `nu`, 0.001,
    /// for its stiffness, and `lmbda`, 1, for a deletion.
    Twe,
    /// The edit distance with real penalty between two series of one feature. A sample that is paired
    /// with none pays its distance from the constant `g`, which is 0.
    Erp,
}
named!(Preset, "preset",
    "descent" => Descent, "zigzag" => Zigzag, "corner" => Corner, "dtw" => Corner,
    "align" => Align, "triangle" => Triangle, "switch" => Switch, "maze" => Maze,
    "terrain" => Terrain, "walk" => Walk, "msm" => Msm, "twe" => Twe, "erp" => Erp,
);

/// A split or a merge also pays for how far its sample lies outside the range of its two
/// neighbours: the one before it, and the one that it is paired with in the other series. That
/// distance is the absolute value of the median of 0 and its differences from those two.
const MSM: &str = "abs(x[row] - y[col]) if dr == dc \
    else c + abs(min(max(x[row] - y[col], min(x[row] - x[prev_row], 0)), max(x[row] - x[prev_row], 0))) if dr \
    else c + abs(min(max(x[row] - y[col], min(y[prev_col] - y[col], 0)), max(y[prev_col] - y[col], 0)))";

const TWE: &str = "abs(x[row] - y[col]) if move < 0 \
    else abs(x[row] - y[col]) + abs(x[prev_row] - y[prev_col]) + 2 * nu * abs(row - col) if dr == dc \
    else abs(x[row] - x[prev_row]) + (nu + lmbda) if dr \
    else abs(y[col] - y[prev_col]) + (nu + lmbda)";

/// The first samples need not be paired with each other, so a path is `waiting` until its first pair.
/// Until then it pays for the samples that it leaves, and afterwards for those that it comes to.
const ERP: &str = "(0 if move < 0 else abs(x[prev_row] - g) if dr else abs(y[prev_col] - g)) \
    + (0 if wait else abs(x[row] - y[col])) if prev_waiting \
    else abs(x[row] - y[col]) if dr == dc else abs(x[row] - g) if dr else abs(y[col] - g)";

/// Naismith's rule, with Langmuir's corrections: a gentle descent saves time, and a steep one costs it.
const WALKING_TIME: &str = "0.72 * length + (cell - prev) * \
    (6 if cell >= prev else 1.9998 if cell - prev >= -0.2125 * length else -1.9998)";

impl Preset {
    pub(super) fn keys(self) -> RulesBuilder {
        let between = |start, end| RulesBuilder::default().start(start).end(end);
        let edges = between(Place::Top, Place::Bottom);
        let corners = between(Place::TopLeft, Place::BottomRight);
        match self {
            Self::Descent => edges.moves([Move::DOWN_RIGHT, Move::DOWN, Move::DOWN_LEFT]),
            Self::Zigzag => Self::Descent.keys().max_run([1]),
            Self::Corner => corners.moves([Move::DOWN_RIGHT, Move::RIGHT, Move::DOWN]),
            Self::Align => corners.moves([Move::DOWN, Move::DOWN_RIGHT]).goal(Goal::Max),
            Self::Triangle => {
                edges.start(Place::TopLeft).moves([Move::DOWN_RIGHT, Move::DOWN]).ragged(true)
            }
            Self::Switch => edges.reach(Limit::Any).must_shift(true),
            Self::Maze => corners.moves([Move::DOWN, Move::RIGHT, Move::UP, Move::LEFT]),
            Self::Msm => Self::Corner.keys().define("c", 1.0).cost(MSM),
            Self::Twe => Self::Corner.keys().define("nu", 0.001).define("lmbda", 1.0).cost(TWE),
            Self::Erp => (Self::Corner.keys().define("g", 0.0).cost(ERP))
                .state("waiting", "0..1 from 1")
                .choose("wait", "0..1")
                .update("waiting = wait")
                .allow("dr != dc if prev_waiting else not wait")
                .finish("not waiting"),
            Self::Terrain => corners.moves(Move::KING).spacing(1.0).step(Step::Line),
            Self::Walk => {
                corners.moves(Move::KING).spacing(1.0).skip_start(true).cost(WALKING_TIME)
            }
        }
    }
}
