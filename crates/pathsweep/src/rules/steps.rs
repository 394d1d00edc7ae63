//! How a path gets from one cell to the next.

use super::{Limit, Move};
use crate::Number;

/// The three ways to say which steps are legal.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Steps {
    /// Every step of every move, in order. The steps of a chain follow each other.
    Moves(Vec<MoveRule>),
    /// One row down, and some columns either way.
    Reach(Reach),
    /// One row down, from any column to any other, as the rules' one grid prices it.
    Transitions,
}

/// One step of a move, with all that the rules say about it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MoveRule {
    pub step: Move,
    /// Under `spacing`, this includes the step's length.
    pub weight: Number,
    pub penalty: Number,
    /// The number of the grid that holds a further penalty for each cell.
    pub grid: Option<usize>,
    pub min_run: usize,
    pub max_run: Limit,
    /// False for each step of a chain but its last.
    pub ends_move: bool,
}

/// The `reach` key, with those that go with it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Reach {
    pub columns: Limit,
    pub penalty: Number,
    pub power: u32,
    pub must_shift: bool,
}

impl Steps {
    /// Every step of every move. It is empty under `reach` or `transitions`.
    #[inline(always)]
    pub fn moves(&self) -> &[MoveRule] {
        if let Self::Moves(moves) = self { moves } else { &[] }
    }

    #[inline(always)]
    pub fn reach(&self) -> Option<Reach> {
        if let Self::Reach(reach) = self { Some(*reach) } else { None }
    }

    /// Whether a step goes from a column of one row to a column of the next, with no list of moves.
    #[inline(always)]
    pub fn are_between_columns(&self) -> bool {
        !matches!(self, Self::Moves(_))
    }

    pub fn has_chains(&self) -> bool {
        self.moves().iter().any(|rule| !rule.ends_move)
    }

    /// The key that states them.
    pub fn key(&self) -> &'static str {
        match self {
            Self::Moves(_) => "moves",
            Self::Reach(_) => "reach",
            Self::Transitions => "transitions",
        }
    }

    /// Every weight and every penalty that is a number, as `(weight, penalty)`.
    pub fn prices(&self) -> impl Iterator<Item = (Number, Number)> {
        let shift = self.reach().map(|reach| (Number::Int(1), reach.penalty));
        self.moves().iter().map(|rule| (rule.weight, rule.penalty)).chain(shift)
    }
}

impl MoveRule {
    /// A move of one step that pays only for the cell that it enters.
    pub fn plain(step: Move) -> Self {
        Self {
            step,
            weight: Number::Int(1),
            penalty: Number::Int(0),
            grid: None,
            min_run: 1,
            max_run: Limit::Any,
            ends_move: true,
        }
    }
}

impl Reach {
    /// A move for each shift of up to `longest` columns, in the order that breaks ties as `reach`
    /// does. `None` if there is no such shift, or a penalty overflows.
    pub fn as_moves(self, longest: usize) -> Option<Vec<MoveRule>> {
        let rule = |dc: isize| {
            let times = (dc as i64).abs().pow(self.power);
            let penalty = match self.penalty.to_i64() {
                Some(whole) => Number::Int(whole.checked_mul(times)?),
                None => Some(self.penalty.to_f64() * times as f64)
                    .filter(|penalty| penalty.is_finite())?
                    .into(),
            };
            Some(MoveRule { penalty, ..MoveRule::plain(Move::new(1, dc)) })
        };
        let shifts = (-(longest as isize)..=longest as isize).rev();
        let moves = shifts.filter(|&dc| dc != 0 || !self.must_shift).map(rule);
        moves.collect::<Option<Vec<_>>>().filter(|moves| !moves.is_empty())
    }
}
