//! What an explanation is made of.
#![expect(missing_docs, reason = "internal, and a field's name often says it all")]

use super::Facts;
use crate::error::Message;
use crate::{Goal, Number};

/// The working of one solve.
#[derive(Clone, Debug)]
pub struct Explanation {
    pub shape: (usize, usize),
    /// What is at each cell, row after row.
    pub squares: Vec<Square>,
    pub rules: Facts,
    /// The entries that a cell may have.
    pub layers: Vec<Layer>,
    /// How the table is filled, if that is a row or a column at a time.
    pub order: Option<Order>,
    /// The number of legal paths, in decimal digits; `None` if the moves can loop.
    pub paths: Option<String>,
    /// The reasons for which formulas have ruled steps out. [`RuledOut::Formula`] indexes them.
    pub reasons: Vec<crate::error::Phrase>,
    /// A working for each goal, and then one for each count.
    pub workings: Vec<Working>,
    /// The solver's message, if a score is asked for and there is no path.
    pub no_path: Option<Message>,
}

impl Explanation {
    /// What is at a cell.
    pub fn square(&self, (row, col): (usize, usize)) -> Square {
        self.squares[row * self.shape.1 + col]
    }
}

/// What is at a cell of the grid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Square {
    Open(Number),
    Wall,
    /// Closed by `band` or `bounds`.
    Outside,
    /// Past the end of a ragged row.
    Missing,
}

/// What a path must remember of its past.
#[derive(Clone, Debug)]
pub struct Layer {
    /// How many `via` cells the path has visited.
    pub stage: usize,
    /// The path's last move and that move's run; `None` at a start, or if no rule depends on them.
    pub last: Option<(usize, usize)>,
    /// Whether the run is long enough to stop, or to turn.
    pub is_complete: bool,
    /// The layers of stage 0 whose states may come before this one's.
    pub follows: Vec<usize>,
    /// The value of each of the user's states.
    pub values: Vec<i64>,
}

/// A sweep, line by line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Order {
    /// Whether a line is a column, and not a row.
    pub by_columns: bool,
    /// Whether the last line comes first.
    pub backwards: bool,
    /// How many finished lines are still needed.
    pub depth: usize,
}

/// The working for one goal, or one count.
#[derive(Clone, Debug)]
pub struct Working {
    pub goal: Goal,
    /// The entries, each after all those that it depends on. A search lists them in the order in
    /// which it settles them.
    pub entries: Vec<TableEntry>,
    /// Whether a search had too many entries to show, so that only each cell's best entry and the
    /// entries on the path are kept.
    pub is_abridged: bool,
    /// Under `closed`, each open start with its best score.
    pub starts: Vec<((usize, usize), Option<Number>)>,
    /// Under `closed`, the start that the entries are for.
    pub only_start: Option<(usize, usize)>,
    pub ends: Vec<End>,
    pub path: Option<Path>,
    /// The counts, if this is the working of a count. It then adds up its legal candidates, and has
    /// no winners and no path.
    pub counts: Option<Counts>,
}

/// Numbers of paths, in decimal digits.
#[derive(Clone, Debug)]
pub struct Counts {
    /// Whether only the paths with the best score count.
    pub is_best: bool,
    pub modulo: Option<u64>,
    /// The number of paths into each entry.
    pub entries: Vec<String>,
    /// Under `closed`, the number of paths from each open start.
    pub by_start: Vec<String>,
    pub total: String,
}

/// One cell in one layer: its best score, and the candidates that competed for it.
#[derive(Clone, Debug)]
pub struct TableEntry {
    pub cell: (usize, usize),
    pub layer: usize,
    /// `None` if no path gets here.
    pub score: Option<Number>,
    pub candidates: Vec<Candidate>,
    /// Which candidate gave the score.
    pub winner: Option<usize>,
}

/// One way into an entry.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// The move, or `None` for starting here.
    pub by: Option<usize>,
    /// The cell before, if it is on the grid.
    pub from: Option<(usize, usize)>,
    /// The layer of the cell before; `None` at a start, or if the move is ruled out from every
    /// layer alike.
    pub layer: Option<usize>,
    /// The cells that a chain enters before its last.
    pub through: Vec<(usize, usize)>,
    /// The score before the move. Under `combine` worst it is `None` while the path has no terms.
    pub before: Option<Number>,
    /// What the move pays from its grid of penalties, or from `transitions`.
    pub grid_penalty: Option<Number>,
    /// Whether the move pays `turn-penalty`.
    pub is_turn: bool,
    /// Under formulas, the value that the step picks for each choice.
    pub picks: Vec<i64>,
    /// Under formulas, the step's own term, which is combined with the score before it.
    pub term: Option<Number>,
    pub score: Result<Number, RuledOut>,
}

/// Why a candidate or an end does not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuledOut {
    OffGrid,
    Wall,
    /// By `band` or `bounds`.
    Outside,
    Unreachable,
    /// By `max-run`.
    RunTooLong,
    /// By `min-run`.
    RunTooShort,
    /// By `no-reverse`.
    Reversal,
    /// By `must-shift`.
    NoShift,
    /// By `no-corner-cut`.
    CutsCorner,
    /// A cell part of the way along a chain is closed.
    Blocked,
    /// By an infinite penalty or transition.
    Forbidden,
    /// Only the best paths are being counted, and this score is not the best.
    NotBest,
    /// By `closed`: no move leads round to the start.
    NotClosed,
    /// By `closed`: the table is for another start.
    OtherStart,
    /// The score overflows in the bad direction, and so cannot win.
    Overflow,
    /// By a formula or a state's range. The number is an index into [`Explanation::reasons`].
    Formula(usize),
}

/// An entry at which a path might stop.
#[derive(Clone, Copy, Debug)]
pub struct End {
    pub entry: usize,
    /// The score of the whole path, including any move that closes it.
    pub score: Result<Number, RuledOut>,
}

#[derive(Clone, Debug)]
pub struct Path {
    pub score: Number,
    /// The indices of the path's entries, from its start. The winner of each entry is the move that
    /// the path makes.
    pub entries: Vec<usize>,
    pub closing: Option<Closing>,
}

/// Under `closed`, the move that leads round to the start.
#[derive(Clone, Copy, Debug)]
pub struct Closing {
    pub by: usize,
    /// The term that this move adds to the score.
    pub cost: Number,
}
