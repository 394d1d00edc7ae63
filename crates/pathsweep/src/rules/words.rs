//! The values that rules take. Each parses from, and displays as, its form on the command line.

use std::{fmt, str::FromStr};

use super::MapPoint;
use crate::error::{Phrase, phrase};
use crate::names::{find, name_of, named};
use crate::{Error, Number, Result};

/// Which score is best.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "lowercase"))]
pub enum Goal {
    /// The least.
    #[default]
    Min,
    /// The greatest.
    Max,
    /// The least and the greatest, found in one pass over the input.
    Both,
}
named!(Goal, "goal", "min" => Min, "max" => Max, "both" => Both);

impl Goal {
    /// Whether `score` is strictly better than `other`, for a single goal.
    pub(crate) fn prefers(self, score: Number, other: Number) -> bool {
        let (low, high) = if self == Self::Max { (other, score) } else { (score, other) };
        match (low, high) {
            (Number::Int(low), Number::Int(high)) => low < high,
            _ => low.to_f64() < high.to_f64(),
        }
    }

    /// The single goals that this one stands for.
    pub(crate) fn each(self) -> &'static [Self] {
        match self {
            Self::Min => &[Self::Min],
            Self::Max => &[Self::Max],
            Self::Both => &[Self::Min, Self::Max],
        }
    }
}

/// What the weight of a move multiplies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Step {
    /// The cell entered.
    #[default]
    Enter,
    /// The mean of the cells left and entered. The first cell is not scored, and the solve is float.
    Mean,
    /// The size of the difference between the cells left and entered. The first cell is not scored.
    Difference,
    /// The mean of every cell whose inside the step's line crosses, so four for a knight's move. A
    /// wall among them bars the step. Between neighbours it is [`Mean`](Self::Mean).
    Line,
}
named!(Step, "step", "enter" => Enter, "mean" => Mean, "difference" => Difference, "line" => Line);

/// One legal step: so many rows down and columns right. Written as a name, or as `DR:DC`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    pub(crate) dr: isize,
    pub(crate) dc: isize,
}

#[expect(missing_docs, reason = "each constant's name says it all")]
impl Move {
    pub const DOWN: Self = Self::new(1, 0);
    pub const UP: Self = Self::new(-1, 0);
    pub const LEFT: Self = Self::new(0, -1);
    pub const RIGHT: Self = Self::new(0, 1);
    pub const DOWN_LEFT: Self = Self::new(1, -1);
    pub const DOWN_RIGHT: Self = Self::new(1, 1);
    pub const UP_LEFT: Self = Self::new(-1, -1);
    pub const UP_RIGHT: Self = Self::new(-1, 1);
}

impl Move {
    /// The eight neighbours, as `king` names them in `moves`.
    pub const KING: [Self; 8] = [
        Self::DOWN,
        Self::RIGHT,
        Self::UP,
        Self::LEFT,
        Self::DOWN_RIGHT,
        Self::DOWN_LEFT,
        Self::UP_RIGHT,
        Self::UP_LEFT,
    ];

    /// A knight's eight moves, as `knight` names them.
    pub const KNIGHT: [Self; 8] = [
        Self::new(-2, -1),
        Self::new(-2, 1),
        Self::new(-1, -2),
        Self::new(-1, 2),
        Self::new(1, -2),
        Self::new(1, 2),
        Self::new(2, -1),
        Self::new(2, 1),
    ];

    const NAMES: &[(&str, Self)] = &[
        ("down", Self::DOWN),
        ("up", Self::UP),
        ("left", Self::LEFT),
        ("right", Self::RIGHT),
        ("down-left", Self::DOWN_LEFT),
        ("down-right", Self::DOWN_RIGHT),
        ("up-left", Self::UP_LEFT),
        ("up-right", Self::UP_RIGHT),
    ];

    /// The move of `dr` rows down and `dc` columns right. Negative is up, or left.
    pub const fn new(dr: isize, dc: isize) -> Self {
        Self { dr, dc }
    }

    /// The rows down and the columns right.
    pub const fn offset(self) -> (isize, isize) {
        (self.dr, self.dc)
    }

    pub(crate) fn reverses(self, other: Self) -> bool {
        self.dr == -other.dr && self.dc == -other.dc
    }
}

impl FromStr for Move {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match pair(text, ':') {
            Some((dr, dc)) => Ok(Self::new(dr, dc)),
            None => find("move", Self::NAMES, text).map_err(|error| {
                error
                    .advise("write DR:DC, such as 1:2")
                    .advise("a formula in brackets, such as 0:(prev)")
            }),
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match name_of(Self::NAMES, self) {
            Some(name) => f.pad(name),
            None => write!(f, "{}:{}", self.dr, self.dc),
        }
    }
}

/// Where a path may start or end: an edge, a corner, or a cell written `R,C`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the edges and corners name themselves")]
pub enum Place {
    Top,
    Bottom,
    Left,
    Right,
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
    /// A row and a column of the input. Negative indices count from the far side.
    Cell(isize, isize),
    /// Every cell.
    Any,
    /// The cell that holds a point of a raster's map. See [`Rules::on_map`](crate::Rules::on_map).
    Point(MapPoint),
}

impl Place {
    const NAMES: &[(&str, Self)] = &[
        ("top", Self::Top),
        ("bottom", Self::Bottom),
        ("left", Self::Left),
        ("right", Self::Right),
        ("top-left", Self::TopLeft),
        ("top-right", Self::TopRight),
        ("bottom-left", Self::BottomLeft),
        ("bottom-right", Self::BottomRight),
        ("any", Self::Any),
    ];

    /// Names some places for a message, or the first few of many.
    pub(crate) fn list(places: &[Self]) -> Phrase {
        const MOST_NAMED: usize = 4;
        let named = places.iter().take(MOST_NAMED).map(|place| phrase!("{place}", place));
        let more = places.len().saturating_sub(MOST_NAMED);
        let all = named.chain((more > 0).then(|| phrase!("{more} more", more)));
        all.reduce(|one, other| phrase!("{one} or {other}", one, other)).unwrap_or("".into())
    }
}

impl FromStr for Place {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match pair(text, ',') {
            Some((row, col)) => Ok(Self::Cell(row, col)),
            None if text.trim_start().starts_with('@') => text.parse().map(Self::Point),
            None => find("place", Self::NAMES, text)
                .map_err(|error| error.advise("write R,C, such as 0,2").advise("where FORMULA")),
        }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cell(row, col) => write!(f, "{row},{col}"),
            Self::Point(point) => point.fmt(f),
            named => f.pad(name_of(Self::NAMES, named).unwrap_or_default()),
        }
    }
}

/// An upper limit on a reach or a run, or the lack of one. Written as a number, or `any`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// At most this many.
    Most(usize),
    /// No limit.
    Any,
}

impl Limit {
    pub(crate) fn or_max(self) -> usize {
        match self {
            Self::Most(most) => most,
            Self::Any => usize::MAX,
        }
    }
}

impl From<usize> for Limit {
    fn from(most: usize) -> Self {
        Self::Most(most)
    }
}

impl FromStr for Limit {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim() {
            "any" => Ok(Self::Any),
            number => number.parse().map(Self::Most).map_err(|_| {
                Error::rules(phrase!("{text} is not a limit", text = crate::names::quote(text)))
                    .advise("write a whole number from 0 up, or \"any\"")
            }),
        }
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Most(most) => most.fmt(f),
            Self::Any => f.pad("any"),
        }
    }
}

fn pair(text: &str, separator: char) -> Option<(isize, isize)> {
    let (first, second) = text.split_once(separator)?;
    Some((first.trim().parse().ok()?, second.trim().parse().ok()?))
}
