//! The rules under which a match can be found again from a few columns round its end.

use crate::area::Pos;
use crate::machine::{Automaton, Cost, Costs, Loops, Machine, Motion, Reads};
use crate::{Combine, Engine, Limit, Move, Place, Rules, Solver};

/// How far from its last column a path may stray.
pub(super) struct Spread {
    /// How many columns a path may stray to the left, or `None` if it can run along a row.
    pub left: Option<usize>,
    pub right: usize,
    /// The most columns that one step spans. That many walls side by side stop every path.
    pub stride: usize,
    /// Rules for the paths that cross a grid from its left edge to its right, if no step can make a
    /// score better but by its cell. Any path that passes both edges has such a stretch in it.
    pub crossing: Option<Rules>,
}

impl Spread {
    /// The spread of paths down a grid of this shape. It is `None` unless the rules are the same in
    /// every column, and the grid is wide enough to gain from that.
    pub fn of(solver: &Solver, (rows, cols): Pos) -> Option<Self> {
        let rules = solver.rules;
        let Machine {
            motion: Motion::Steps(steps),
            automaton:
                automaton @ (Automaton::Single(_) | Automaton::Chains(_) | Automaton::Runs(_)),
            costs,
            goal: _,
            ceiling: None,
            combine: Combine::Sum,
            scores_start: _,
            starts,
            waypoints,
            ends,
            closed: false,
            transposed: _,
            wraps: false,
            corridor: None,
            walls: _,
            loops: Loops::Never,
            formulas: None,
        } = rules.machine()
        else {
            return None;
        };
        let is_same_everywhere = costs.grids.is_empty()
            && matches!((&**starts, &**waypoints, &**ends), ([Place::Top], [], [Place::Bottom]));
        // Only sums along paths that never go up have a rule for ties that a window can keep.
        let has_one_path = steps.iter().all(|step| step.dr >= 0);
        if !(is_same_everywhere && has_one_path && solver.engine == Engine::Auto) {
            return None;
        }

        // A move that goes rightwards, with `sign` 1, comes from the left.
        let furthest = |sign: isize| {
            rules.moves().try_fold(0, |furthest: usize, chain| {
                let chain = chain.steps();
                let columns: usize =
                    chain.iter().map(|step| (sign * step.dc).max(0) as usize).sum();
                let goes_down = chain.iter().any(|step| step.dr > 0);
                (goes_down || columns == 0).then(|| furthest.max(columns.saturating_mul(rows)))
            })
        };
        let (left, right) = (furthest(1), furthest(-1)?);
        let stride = steps.iter().map(|step| step.dc.unsigned_abs()).max()?.max(1);
        let is_wide = left.unwrap_or(rows).saturating_add(right) < cols / 4;
        if !is_wide {
            return None;
        }
        let crossing = if has_crossings(steps, automaton, costs) { crossing(rules) } else { None };
        Some(Self { left, right, stride, crossing })
    }
}

/// Whether a path between two columns has a stretch from one to the other, and scores no better
/// than that stretch unless its cells do.
fn has_crossings(steps: &[Move], automaton: &Automaton, costs: &Costs) -> bool {
    // A path could jump over a column, or pass it in the middle of a chain.
    let stops_in_every_column = matches!(automaton, Automaton::Single(_) | Automaton::Runs(_))
        && steps.iter().all(|step| (0..=1).contains(&step.dc));
    let never_gains = |Cost { by: _, penalty, surcharge, others, cells, stretches: _ }: &Cost| {
        surcharge.iter().chain([penalty]).all(|price| price.to_f64() >= 0.0)
            && others.iter().chain([cells]).all(|term| match term.reads {
                Reads::Entered | Reads::Mean | Reads::Touched | Reads::Crossed(_) => {
                    term.factor.to_f64() >= 0.0
                }
                // A difference is never negative, and so is a gain under `max`.
                Reads::Difference | Reads::Grid(_) => false,
            })
    };
    stops_in_every_column && costs.iter().all(never_gains)
}

/// The rules of such a stretch, which may begin in the middle of a run.
fn crossing(rules: &Rules) -> Option<Rules> {
    let keys = rules.to_builder().start(Place::Left).end(Place::Right);
    let skips_start = !rules.machine().costs.pays_for_both_cells();
    keys.max_run([Limit::Any]).min_run([1]).skip_start(skips_start).build().ok()
}
