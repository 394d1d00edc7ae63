//! What a legal path is.

mod blocked;
mod chain;
mod characters;
mod check;
pub mod formulas;
pub(crate) mod keys;
mod loops;
mod map;
mod preset;
#[cfg(feature = "serde")]
mod serde;
mod series;
mod steps;
mod validate;
mod walls;
mod words;

use std::sync::{Arc, OnceLock};

pub use blocked::Blocked;
pub(crate) use blocked::WallValue;
pub use chain::{Chain, Penalty, Weight};
pub use characters::Characters;
pub(crate) use check::{Checker, Values, illegal_step};
use formulas::Formulas;
pub use keys::RulesBuilder;
pub use map::{Map, MapPoint, Spacing};
pub use preset::Preset;
pub(crate) use steps::{MoveRule, Reach, Steps};
pub use walls::flag_walls;
pub use words::{Goal, Limit, Move, Place, Step};

use crate::machine::Machine;
use crate::{Combine, Number};

/// A checked set of rules: which paths are legal, and how they score.
///
/// Make one from a [`Preset`], with [`Rules::builder`], or with [`RulesBuilder::from_toml`].
#[derive(Clone, Debug, PartialEq)]
pub struct Rules {
    pub(crate) goal: Goal,
    pub(crate) steps: Steps,
    pub(crate) step: Step,
    pub(crate) spacing: Option<Spacing>,
    /// The height and the width of the cells in each row, on a map where they vary. `spacing` is
    /// then the size at its centre.
    pub(crate) row_sizes: Option<Arc<[(f64, f64)]>>,
    pub(crate) max_score: Option<Number>,
    pub(crate) turn_penalty: Option<Number>,
    pub(crate) combine: Combine,
    pub(crate) start: Arc<[Place]>,
    pub(crate) end: Arc<[Place]>,
    pub(crate) no_reverse: bool,
    pub(crate) no_corner_cut: bool,
    pub(crate) wrap: bool,
    pub(crate) closed: bool,
    pub(crate) band: Option<usize>,
    pub(crate) bounds: Option<Arc<[(usize, usize)]>>,
    pub(crate) via: Vec<Place>,
    pub(crate) skip_start: bool,
    pub(crate) ragged: bool,
    pub(crate) blocked: Option<Blocked>,
    pub(crate) cells: Option<Characters>,
    pub(crate) transpose: bool,
    /// The names of the grids that steps pay from, in the order of their numbers; then those of `let`.
    pub(crate) grids: Vec<String>,
    /// How many of `grids`, counted from the first, hold penalties or transitions.
    pub(crate) cost_grids: usize,
    pub(crate) can_loop: bool,
    pub(crate) formulas: Option<Arc<Formulas>>,
    pub(crate) stated: Stated,
    pub(crate) compiled: Compiled,
}

/// The keys as they were stated. Rules that mean the same are equal, however they were stated.
#[derive(Clone)]
pub(crate) struct Stated(Arc<RulesBuilder>);

impl PartialEq for Stated {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for Stated {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("..")
    }
}

/// The place for the machine that the rules compile to. A clone starts empty, so that changing a
/// field of cloned rules cannot leave them with a stale machine.
#[derive(Default)]
pub(crate) struct Compiled(pub OnceLock<Box<Machine>>);

impl Clone for Compiled {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for Compiled {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for Compiled {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("..")
    }
}

impl Rules {
    /// Begins stating rules, key by key.
    pub fn builder() -> RulesBuilder {
        RulesBuilder::default()
    }

    /// The keys that these rules were built from, to change or to add to.
    pub fn to_builder(&self) -> RulesBuilder {
        RulesBuilder::clone(&self.stated.0)
    }

    /// These rules with other starts, or other ends, or both.
    pub(crate) fn between(&self, starts: Option<&[Place]>, ends: Option<&[Place]>) -> Self {
        let (mut rules, mut keys) = (self.clone(), self.to_builder());
        if let Some(starts) = starts {
            (rules.start, keys) = (starts.into(), keys.starts(starts.iter().copied()));
            rules.formulas.iter_mut().for_each(|formulas| Arc::make_mut(formulas).starts.clear());
        }
        if let Some(ends) = ends {
            (rules.end, keys) = (ends.into(), keys.ends(ends.iter().copied()));
            rules.formulas.iter_mut().for_each(|formulas| Arc::make_mut(formulas).ends.clear());
        }
        Self { stated: Stated(Arc::new(keys)), ..rules }
    }

    /// Which score is best.
    pub fn goal(&self) -> Goal {
        self.goal
    }

    /// The legal moves, in the order that breaks ties; none under `reach` or `transitions`.
    pub fn moves(&self) -> impl Iterator<Item = Chain> {
        let chains = self.steps.moves().split_inclusive(|rule| rule.ends_move);
        chains.enumerate().map(|(index, chain)| {
            let jump = self.formulas.as_ref().and_then(|formulas| formulas.jumps.get(index));
            let texts =
                jump.map(|jump| jump.each_ref().map(|it| it.as_ref().map(ToString::to_string)));
            Chain {
                steps: chain.iter().map(|rule| rule.step).collect(),
                jump: texts.unwrap_or_default(),
            }
        })
    }

    /// How many columns a step may shift, under `reach`.
    pub fn reach(&self) -> Option<Limit> {
        self.steps.reach().map(|reach| reach.columns)
    }

    /// What a move's weight multiplies. If no move is long, [`Step::Line`] is given as [`Step::Mean`].
    pub fn step(&self) -> Step {
        self.step
    }

    /// How the terms of a path make its score.
    pub fn combine(&self) -> Combine {
        self.combine
    }

    /// Where a path may begin.
    pub fn starts(&self) -> &[Place] {
        &self.start
    }

    /// Where a path may stop.
    pub fn ends(&self) -> &[Place] {
        &self.end
    }

    /// The cells that a path must visit, in order.
    pub fn via(&self) -> &[Place] {
        &self.via
    }

    /// The radius of the `band`.
    pub fn band(&self) -> Option<usize> {
        self.band
    }

    /// Each row's first and last open column.
    pub fn bounds(&self) -> Option<&[(usize, usize)]> {
        self.bounds.as_deref()
    }

    /// The value that marks a wall.
    pub fn blocked(&self) -> Option<&Blocked> {
        self.blocked.as_ref()
    }

    /// Whether `size` stands in place of a grid, so that the input is [`Input::none`](crate::Input::none).
    pub fn has_size(&self) -> bool {
        self.formulas.as_ref().is_some_and(|formulas| formulas.size.is_some())
    }

    /// The keys that hold formulas, if any do.
    #[doc(hidden)]
    pub fn formulas(&self) -> Option<&Formulas> {
        self.formulas.as_deref()
    }

    /// What the characters of a text stand for. If a formula reads `char`, each but a wall stands for
    /// its code point, and the solver looks up the values.
    pub fn cells(&self) -> Option<&Characters> {
        self.cells.as_ref()
    }

    /// The names of the grids that `penalties`, `transitions` or `let` ask for, each of which must
    /// [come with the input](crate::Input::with_grid).
    pub fn grids(&self) -> &[String] {
        &self.grids
    }

    /// Whether rows may differ in length.
    pub fn is_ragged(&self) -> bool {
        self.ragged
    }

    /// Whether rows and columns swap roles in the rules.
    pub fn is_transposed(&self) -> bool {
        self.transpose
    }

    /// Whether the first and last columns are neighbours.
    pub fn wraps(&self) -> bool {
        self.wrap
    }

    /// Whether a move must lead from the last cell round to the first.
    pub fn is_closed(&self) -> bool {
        self.closed
    }

    /// Whether the first cell is scored. It is not under `skip-start`, or if steps pay for both
    /// their cells.
    pub fn scores_start(&self) -> bool {
        !self.skip_start && self.step == Step::Enter
    }

    /// Whether a path could come back to where it was. Such rules are searched, not swept.
    pub fn can_loop(&self) -> bool {
        self.can_loop
    }

    /// Rules with no formula that mean what these do, once `where` and `size` have been worked out.
    pub(crate) fn by_keys(&self) -> Option<Self> {
        let step = match self.formulas.as_ref()?.key_about_steps() {
            None => self.step,
            Some(_) => validate::step_for_cost(self)?,
        };
        let grids = self.grids[..self.cost_grids].to_vec();
        Some(Self { step, grids, formulas: None, ..self.clone() })
    }

    /// Rules with the same legal paths as these, as long as no cell is a wall and no grid forbids a
    /// step; but whose steps cost nothing on cells of 0. It is `None` under `transitions`.
    pub(crate) fn without_costs(&self) -> Option<Self> {
        let free = |rule: &MoveRule| MoveRule { penalty: Number::Int(0), grid: None, ..*rule };
        let steps = match &self.steps {
            Steps::Moves(moves) => Steps::Moves(moves.iter().map(free).collect()),
            Steps::Reach(reach) => Steps::Reach(Reach { penalty: Number::Int(0), ..*reach }),
            Steps::Transitions => return None,
        };
        let (goal, combine) = (Goal::Min, Combine::Sum);
        Some(Self {
            steps,
            goal,
            combine,
            grids: Vec::new(),
            cost_grids: 0,
            max_score: None,
            blocked: None,
            ..self.clone()
        })
    }

    /// Whether `no-reverse` would leave these moves no loop.
    pub(crate) fn loops_only_by_reversing(&self) -> bool {
        !loops::can_loop(self.steps.moves(), true, self.wrap)
    }
}

impl From<Preset> for Rules {
    fn from(preset: Preset) -> Self {
        Self::builder().preset(preset).build().expect("every preset is sound")
    }
}

/// No key is stated: a seam down a grid, or time warping between two series.
impl Default for Rules {
    fn default() -> Self {
        Self::builder().build().expect("the default rules are sound")
    }
}
