//! Choosing how to solve a recurrence, as a textbook would.

use pathsweep::{Goal, Result};

use super::term::{Bounds, Term};
use super::{Question, unwritten};
use crate::recurrence::Recurrence;

/// If a move may cross this many lines, the whole table is kept. Keeping only the last lines would
/// save too little to be worth the harder code.
const MOST_ROLLING: i128 = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Method {
    /// Every move goes on in the order of a table, so one pass over it will do.
    Sweep(SweepOrder),
    /// A breadth-first search, where moves can loop and all cost the same.
    Queue,
    /// Dijkstra's search, where moves can loop. A node is taken again if its score improves, so any
    /// costs will do.
    Heap,
    /// Recursion with a memo, where moves can loop but paths are counted or every step gains. Only
    /// the data then say in which order the entries depend on each other.
    Memo,
}

/// The order of a sweep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct SweepOrder {
    /// The axis of the outer loop: 0 for rows, or 1 for columns.
    pub outer: usize,
    /// Whether the outer loop and the inner one count down.
    pub is_reversed: [bool; 2],
    /// Whether each line is swept again the other way.
    pub has_second_pass: bool,
    /// How many lines are kept, if not all.
    pub depth: Option<i128>,
}

/// What is known of a recurrence's numbers without seeing a case.
pub(super) struct Facts {
    /// The bounds of each move's rows and columns, and whether it is written as staying in place.
    pub moves: Vec<([Bounds; 2], bool)>,
    pub cost: Option<Term>,
    pub first_score: Term,
    pub may_be_endless: bool,
}

impl Method {
    pub fn choose(recurrence: &Recurrence, question: Question, facts: &Facts) -> Result<Self> {
        if let Some(order) = SweepOrder::find(recurrence, question, facts) {
            return Ok(Self::Sweep(order));
        }
        // From here on, a positive cost makes a path worse.
        let cost = facts.cost.as_ref().map(|cost| match recurrence.goal {
            Goal::Min => cost.bounds,
            _ => (-cost.bounds.1, -cost.bounds.0),
        });
        let (always_worsens, always_improves) =
            cost.map_or((false, false), |(low, high)| (low > 0, high < 0));
        let is_even = cost.is_some_and(|(low, high)| low == high && low >= 0)
            && facts.first_score.constant().is_some();
        match question {
            Question::Count => Ok(Self::Memo),
            Question::BestCount if !always_worsens => {
                Err(unwritten("{best-count} where a step may be free"))
            }
            _ if always_improves => Ok(Self::Memo),
            _ if facts.may_be_endless && cost.is_none_or(|(low, _)| low < 0) => {
                Err(unwritten("`endless` where only some steps improve the score"))
            }
            _ if is_even => Ok(Self::Queue),
            _ => Ok(Self::Heap),
        }
    }

    /// What the program does, for the comment at its top.
    pub fn describe(self) -> String {
        match self {
            Self::Sweep(SweepOrder { outer, has_second_pass, depth, .. }) => {
                let line = ["row", "column"][outer];
                let passes = if has_second_pass { ", once each way," } else { "" };
                let kept = depth.map_or(String::new(), |depth| format!(" Only {depth} {line}s of it are kept at a time."));
                format!("No step goes back to an earlier {line}, so the table is filled{passes} a {line} at a time.{kept}")
            }
            Self::Queue => "Every step costs the same, so a breadth-first search meets each entry at its best.".into(),
            Self::Heap => "A path can go round in a loop, so Dijkstra's search takes the best entry first.".into(),
            Self::Memo => "The data decide the order of the entries, so each is worked out when it is first needed, and kept.".into(),
        }
    }
}

impl SweepOrder {
    fn find(recurrence: &Recurrence, question: Question, facts: &Facts) -> Option<Self> {
        if facts.moves.iter().any(|&(_, stays)| stays) {
            return None;
        }
        let turned = |(low, high): Bounds, is_reversed| {
            if is_reversed { (-high, -low) } else { (low, high) }
        };
        let fits = |outer: usize, is_reversed: [bool; 2], has_second_pass: bool| {
            let mut longest = 0;
            for (offsets, _) in &facts.moves {
                let (down, along) = (
                    turned(offsets[outer], is_reversed[0]),
                    turned(offsets[1 - outer], is_reversed[1]),
                );
                // A second pass serves only steps of one cell along a line. A path that never
                // reverses then goes only one way within a line, so one of the two passes finds it.
                let goes_on = along.0 >= 0 || (has_second_pass && along == (-1, -1));
                let is_short = !has_second_pass || along.0 == along.1 && along.0.abs() == 1;
                let keeps_order =
                    down.0 > 0 || (down.0 == 0 && goes_on && is_short && !recurrence.wraps);
                if !keeps_order || (recurrence.wraps && outer == 1) {
                    return None;
                }
                longest = longest.max(down.1);
            }
            let depth = (longest < MOST_ROLLING).then_some(longest.max(1) + 1);
            Some(Self { outer, is_reversed, has_second_pass, depth })
        };
        // A second pass meets some paths again, which does no harm to a best score.
        let passes = [false, true]
            .into_iter()
            .take(1 + usize::from(recurrence.never_reverses && question == Question::Best));
        let turns = [[false, false], [false, true], [true, false], [true, true]];
        let mut orders =
            passes.flat_map(|twice| [0, 1].map(|outer| turns.map(|turn| fits(outer, turn, twice))));
        orders.find_map(|orders| orders.into_iter().flatten().next())
    }
}
