//! The rules that can be solved with a pair of series in each lane.

use crate::machine::{Automaton, Corridor, CostClass, Loops, Machine, Motion, Walls};
use crate::{Combine, Engine, Goal, Move, Place, Solver, Sum};

/// The ways into a cell, in the order that the kernel takes them.
pub(super) const MOVES: [Move; 3] = [Move::DOWN_RIGHT, Move::RIGHT, Move::DOWN];

/// Time warping from corner to corner, as a search for the least score.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Recurrence {
    /// The weight of each of [`MOVES`]. Under `max` they are negated, and so is the score at the
    /// end.
    pub weights: [f64; 3],
    /// The penalty of each move. It is infinite for a move that the rules lack.
    pub penalties: [f64; 3],
    /// What the first cell is multiplied by.
    pub opening: f64,
    pub band: Option<usize>,
}

impl Recurrence {
    /// The recurrence of `solver`'s rules, if they have one.
    pub fn of(solver: &Solver) -> Option<Self> {
        let &Machine {
            motion: Motion::Steps(ref steps),
            automaton: Automaton::Single(_),
            ref costs,
            goal,
            ceiling: None,
            combine: Combine::Sum,
            scores_start,
            ref starts,
            ref waypoints,
            ref ends,
            closed: false,
            transposed,
            wraps: false,
            ref corridor,
            walls: Walls { value: None, pad_short_rows: false },
            loops: Loops::Never,
            formulas: None,
        } = solver.rules.machine()
        else {
            return None;
        };
        let band = match *corridor {
            None => None,
            Some(Corridor { radius, spans: None }) => radius,
            Some(_) => return None,
        };
        let is_warping = costs.class <= CostClass::Weighted
            && steps.iter().all(|step| MOVES.contains(step))
            && matches!(
                (&**starts, &**waypoints, &**ends),
                ([Place::TopLeft], [], [Place::BottomRight])
            );
        let is_plain = solver.engine == Engine::Auto && solver.settings.sum != Some(Sum::F32);
        if !(is_warping && is_plain) || solver.rules.needs_map() {
            return None;
        }

        let sign = if goal == Goal::Max { -1.0 } else { 1.0 };
        let listed = MOVES.map(|step| costs.iter().find(|cost| steps[cost.by] == step));
        let recurrence = Self {
            weights: listed.map(|cost| cost.map_or(0.0, |cost| sign * cost.cells.factor.to_f64())),
            penalties: listed.map(|cost| cost.map_or(f64::INFINITY, |cost| cost.penalty.to_f64())),
            opening: if scores_start { sign } else { 0.0 },
            band,
        };
        Some(if transposed { recurrence.transposed() } else { recurrence })
    }

    /// The recurrence that gives the same score when the two series change places.
    pub fn transposed(mut self) -> Self {
        self.weights.swap(1, 2);
        self.penalties.swap(1, 2);
        self
    }

    /// Time warping in which each step only adds its distance.
    pub fn plain(band: Option<usize>) -> Self {
        Self { weights: [1.0; 3], penalties: [0.0; 3], opening: 1.0, band }
    }

    /// Whether a step does anything but add the distance.
    pub fn is_weighted(&self) -> bool {
        self.weights != [1.0; 3] || self.penalties != [0.0; 3] || self.opening != 1.0
    }

    /// Whether a path's score can only grow, so that one that is already too great can be dropped.
    pub fn only_grows(&self) -> bool {
        self.weights.iter().chain(&self.penalties).all(|&number| number >= 0.0)
    }

    /// Whether no path of so many `steps` can overflow, if no distance is above `largest`.
    pub fn cannot_overflow(&self, steps: usize, largest: f64) -> bool {
        let step = (self.weights.iter().zip(self.penalties))
            .filter(|(_, penalty)| penalty.is_finite())
            .map(|(weight, penalty)| weight.abs() * largest + penalty.abs())
            .fold(largest, f64::max);
        step * (steps as f64) < f64::MAX / 4.0
    }
}
