//! The one table of rule keys. The builder, the flags, TOML and Python's keywords all come from it.

mod document;
mod formulas;
mod given;
mod toml;
mod values;

use std::sync::Arc;

pub use document::{Document, Entry};
pub(super) use formulas::{Combining, Named, Places, Text, after_where};
pub use given::{Files, Given, Misfit, NoFiles, Shape};
use values::{GridName, KeyValue, Via};

pub use self::toml::read_table;
use super::{
    Blocked, Chain, Characters, Goal, Limit, Move, Penalty, Place, Preset, Rules, Spacing, Step,
    Weight,
};
use crate::formula::{Assignment, Constant, Formula, Span};
use crate::{Combine, Number, Result};

/// One key of the rule language.
pub struct Key {
    /// Its name in TOML, and after `--`. Python and Rust write `_` for `-`.
    pub name: &'static str,
    /// What it takes on a command line.
    pub takes: Takes,
    /// What it means, in a line.
    pub help: &'static str,
    /// States the key from what a user gave for it.
    pub set: for<'g> fn(&mut RulesBuilder, &'g Given, &dyn Files) -> Result<(), Misfit<'g>>,
    /// What has been stated for the key, in a form that `set` reads back.
    pub get: fn(&RulesBuilder) -> Option<Given>,
}

/// What a key takes on a command line. The text in a variant is the value's name in the help.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Takes {
    /// Nothing: the flag is there or not.
    Flag,
    /// A word, or a list with commas.
    Text(&'static str),
    /// A value each time that the flag is given. Together they make a list.
    Repeated(&'static str),
    /// The name of a file.
    File,
}

macro_rules! setter {
    ($key:ident) => {};
    ($(#[$doc:meta])+ $key:ident($value:ident: $given:ty) = $stored:expr) => {
        $(#[$doc])+
        pub fn $key(mut self, $value: $given) -> Self {
            self.$key = Some($stored);
            self
        }
    };
}

/// Declares each key: its name, what it takes and its help; then its field, and its setter unless that
/// is written by hand.
macro_rules! keys {
    ($(
        $name:literal, $takes:expr, $help:literal;
        $(#[$doc:meta])*
        $key:ident$(($value:ident: $given:ty))? -> $type:ty $(= $stored:expr)?;
    )+) => {
        /// Every key, in the order of the manual.
        pub static KEYS: &[Key] = &[$(Key {
            name: $name,
            takes: { use Takes::*; $takes },
            help: $help,
            set: |rules, given, files| {
                rules.$key = Some(KeyValue::read(given, files)?);
                Ok(())
            },
            get: |rules| rules.$key.as_ref().map(KeyValue::write),
        }),+];

        /// Rules as far as they have been stated. Keys that are left out come from the preset.
        ///
        /// ```
        /// use pathsweep::{Preset, Rules};
        ///
        /// let symmetric = Rules::builder().preset(Preset::Corner).weights([2, 1, 1]).band(50).build()?;
        /// # Ok::<(), pathsweep::Error>(())
        /// ```
        #[derive(Clone, Debug, Default, PartialEq)]
        #[must_use]
        pub struct RulesBuilder {
            $(pub(super) $key: Option<$type>,)+
        }

        impl RulesBuilder {
            $(setter! { $(#[$doc])* $key $(($value: $given))? $(= $stored)? })+

            fn or(self, other: Self) -> Self {
                Self { $($key: self.$key.or(other.$key),)+ }
            }
        }
    };
}

fn list<T>(items: impl IntoIterator<Item: Into<T>>) -> Vec<T> {
    items.into_iter().map(Into::into).collect()
}

keys! {
    "preset", Text("NAME"),
    "descent (the default), zigzag, corner or dtw, align, triangle, switch, maze, terrain, walk, msm, twe or erp";
    /// The rules to start from. The default is [`Preset::Descent`].
    preset(preset: Preset) -> Preset = preset;

    "goal", Text("GOAL"), "min (the default), max or both";
    /// Which score is best. The default is [`Goal::Min`].
    goal(goal: Goal) -> Goal = goal;

    "moves", Text("LIST"),
    "Legal moves, in the order that breaks ties: down, up-left and so on, king, knight, DR:DC, a chain such as 1:1+0:1, or a jump such as 0:(prev)";
    /// The legal steps, in the order that breaks ties. A long step visits only the cell it lands
    /// on. At most 128 moves, each of at most 4,096 rows and columns. See also [`Self::chains`].
    moves(moves: impl IntoIterator<Item = Move>) -> Vec<Chain> = list(moves);

    "weights", Text("LIST"),
    "What multiplies a step's cell: one number, or one for each move; 2+1 for the steps of a chain";
    /// What the cell of a step is multiplied by: one [`Weight`] for all moves, or one for each. The
    /// default is 1.
    weights(weights: impl IntoIterator<Item: Into<Weight>>) -> Vec<Weight> = list(weights);

    "penalties", Text("LIST"),
    "How much worse a move makes the score: one for all or one for each, a number or a grid's file";
    /// How much worse a move makes the score: one [`Penalty`] for all moves, or one for each. The
    /// default is 0.
    penalties(penalties: impl IntoIterator<Item: Into<Penalty>>) -> Vec<Penalty> = list(penalties);

    "step", Text("WHAT"),
    "What a weight multiplies: enter (the cell entered), the mean or difference of both cells, or line (the mean of all that the step crosses)";
    /// What a move's weight multiplies. The default is [`Step::Enter`].
    step(step: Step) -> Step = step;

    "spacing", Text("DY,DX|map"),
    "Multiply each weight by its move's length, for cells of this size, or of the raster's";
    /// Multiplies each move's weight by its length, for cells of this height and width.
    spacing(spacing: impl Into<Spacing>) -> Spacing = spacing.into();

    "turn-penalty", Text("P"), "Paid by each move that differs from the move before it";
    /// Paid by each move that differs from the move before it.
    turn_penalty(penalty: impl Into<Number>) -> Number = penalty.into();

    "max-score", Text("N"), "A path that scores more does not count, and a search goes no further";
    /// The most that a path may score, under [`Goal::Min`]. A search goes no further.
    max_score(score: impl Into<Number>) -> Number = score.into();

    "combine", Text("HOW"),
    "sum (the default); worst: a path scores its worst step; or a formula for the score after a step";
    /// How the terms of a path make its score. The default is [`Combine::Sum`].
    /// See also [`Self::combine_by`].
    combine(combine: Combine) -> Combining = Combining::Named(combine);

    "reach", Text("K|any"), "In place of moves: one row down, and up to K columns either way";
    /// In place of `moves`: one row down, and up to this many columns either way.
    reach(columns: impl Into<Limit>) -> Limit = columns.into();

    "shift-penalty", Text("P"), "With reach: each step pays P x (columns shifted)^power";
    /// With `reach`: each step pays this, times the columns shifted to the `shift_power`.
    shift_penalty(penalty: impl Into<Number>) -> Number = penalty.into();

    "shift-power", Text("1|2"), "With reach: a linear (the default) or a squared shift penalty";
    /// With `reach`: 1 (the default) for a linear `shift_penalty`, 2 for a squared one.
    shift_power(power: u32) -> u32 = power;

    "must-shift", Flag, "With reach: the column must change at every step";
    /// With `reach`: the column must change at every step.
    must_shift(on: bool) -> bool = on;

    "transitions", File,
    "In place of moves: one row down, where column a to column b pays this grid's entry [a][b]";
    /// In place of `moves`: one row down, where column `a` to column `b` pays entry `[a][b]` of the
    /// [grid of this name](crate::Input::with_grid). An infinite entry forbids the step.
    transitions(name: impl Into<String>) -> GridName = GridName(name.into());

    "start", Repeated("PLACE"),
    "Where the path may begin: top, bottom, left, right, a corner like top-left, any, R,C, @X,Y or where FORMULA. Repeat it for several";
    /// Where the path may begin. See also [`Self::starts`].
    start(place: Place) -> Places = [place].into_iter().collect();

    "end", Repeated("PLACE"), "Where it may stop. Negative indices count from the far side";
    /// Where the path may stop. See also [`Self::ends`].
    end(place: Place) -> Places = [place].into_iter().collect();

    "max-run", Text("LIST"),
    "How often a move may repeat in a row: one limit, or one (or any) for each move";
    /// How often a move may repeat in a row: one limit for all, or one for each move.
    /// At most 10,000.
    max_run(limits: impl IntoIterator<Item: Into<Limit>>) -> Vec<Limit> = list(limits);

    "min-run", Text("LIST"), "How often a move must repeat in a row: one count, or one for each move";
    /// How often a move must repeat in a row: one count for all, or one for each move.
    /// At most 10,000.
    min_run(counts: impl IntoIterator<Item = usize>) -> Vec<usize> = list(counts);

    "no-reverse", Flag, "A move may not be followed by its opposite";
    /// A move may not be followed by its opposite.
    no_reverse(on: bool) -> bool = on;

    "no-corner-cut", Flag, "Every cell that a step's straight line touches must be open";
    /// Every cell that the straight line between a step's two centres touches must be open.
    no_corner_cut(on: bool) -> bool = on;

    "wrap", Flag, "The first and last columns are neighbours";
    /// The first and last columns are neighbours.
    wrap(on: bool) -> bool = on;

    "closed", Flag, "One more move must lead from the last cell, round the bottom edge, to the first";
    /// One more legal move must lead from the last cell, round the bottom edge, to the first.
    closed(on: bool) -> bool = on;

    "band", Text("R"), "Only cells within R columns of the diagonal are open";
    /// Only cells within this many columns of the diagonal are open. On a grid that is not square,
    /// the band is widened so that it holds both corners.
    band(radius: usize) -> usize = radius;

    "bounds", File, "A two-column file: each row's first and last open column";
    /// For each row, the first and the last open column. They are clipped to the grid.
    bounds(rows: impl IntoIterator<Item = (usize, usize)>) -> Arc<[(usize, usize)]> =
        rows.into_iter().collect();

    "via", Repeated("R,C"), "A cell that the path must visit, R,C or @X,Y. Repeat it for several, in order";
    /// Cells that the path must visit, in order. Negative indices count from the far side.
    via(cells: impl IntoIterator<Item = (isize, isize)>) -> Via =
        Via(cells.into_iter().map(|(row, col)| Place::Cell(row, col)).collect());

    "skip-start", Flag, "The first cell is not scored";
    /// The first cell is not scored.
    skip_start(on: bool) -> bool = on;

    "ragged", Flag, "Rows may differ in length; cells missing on the right are walls";
    /// Rows may differ in length; cells missing on the right are walls.
    ragged(on: bool) -> bool = on;

    "blocked", Text("VALUE"), "Cells of this value are walls, such as '#', -9999 or nan; or those where FORMULA";
    /// Cells of this value are walls.
    blocked(value: impl Into<Blocked>) -> Blocked = value.into();

    "cells", Text("CHAR=VALUE,..."), "Read one character to a cell, with values such as 'S=0,#=wall,else=1'";
    /// Text has one character to a cell, with these values. The text's reader applies it.
    cells(characters: Characters) -> Characters = characters;

    "transpose", Flag, "Rows and columns swap roles in the rules: down is rightwards";
    /// Rows and columns swap roles in the rules. Cells and the path keep the input's coordinates.
    transpose(on: bool) -> bool = on;

    "let", Repeated("NAME=VALUE"),
    "A name for formulas to read: a number, a list such as [3, 4], a 'text', or a grid's file";
    constants -> Named<Constant>;

    "state", Repeated("NAME=LOW..HIGH"),
    "A whole number that a path carries. It begins at LOW, unless you add: from FIRST";
    state -> Named<Text<Span>>;

    "choose", Repeated("NAME=LOW..HIGH"), "A whole number that a path picks afresh at each step";
    choose -> Named<Text<Span>>;

    "update", Text("ASSIGNMENTS"), "How each step changes the states, such as 'broken += cell'";
    /// How each step changes the states: assignments such as `broken += cell`, with `;` between them.
    update(assignments: impl Into<String>) -> Text<Assignment> = assignments.into().into();

    "allow", Text("FORMULA"), "A step is legal only where this is true, such as 'cell < prev'";
    /// A step is legal only where this formula is true.
    allow(formula: impl Into<String>) -> Text<Formula> = formula.into().into();

    "cost", Text("FORMULA"), "What a step adds to the score, in place of its cell";
    /// What a step adds to the score, in place of the weighted cell. Penalties still apply.
    cost(formula: impl Into<String>) -> Text<Formula> = formula.into().into();

    "finish", Text("FORMULA"), "A path may end only where this is true of its states and its last cell";
    /// A path may end only where this formula is true of its states and its last cell.
    finish(formula: impl Into<String>) -> Text<Formula> = formula.into().into();

    "initial", Text("FORMULA"), "The score before the first cell; by default 0";
    /// The score before the first cell, as a formula of constants. The default is 0.
    initial(formula: impl Into<String>) -> Text<Formula> = formula.into().into();

    "size", Text("ROWS,COLS"), "In place of a grid: so many rows and columns of zeros";
    /// In place of a grid: `ROWS, COLS` of zeros, as two formulas of constants.
    size(formulas: impl Into<String>) -> Text<[Formula; 2]> = formulas.into().into();
}

impl RulesBuilder {
    /// Sets `moves`, where a move may be a [`Chain`] of several steps.
    pub fn chains(self, moves: impl IntoIterator<Item: Into<Chain>>) -> Self {
        Self { moves: Some(list(moves)), ..self }
    }

    /// Sets `start` to several places. The path may begin at any of them.
    pub fn starts(self, places: impl IntoIterator<Item = Place>) -> Self {
        Self { start: Some(places.into_iter().collect()), ..self }
    }

    /// Sets `end` to several places. The path may stop at any of them.
    pub fn ends(self, places: impl IntoIterator<Item = Place>) -> Self {
        Self { end: Some(places.into_iter().collect()), ..self }
    }

    /// These rules, with every key that `above` states taken from there. Its `moves`, `reach` or
    /// `transitions` also replaces the others of the three. In `let`, `state` and `choose`, it
    /// replaces only the names that it gives.
    pub fn overlay(mut self, mut above: Self) -> Self {
        above.constants = Named::overlay(self.constants.take(), above.constants);
        above.state = Named::overlay(self.state.take(), above.state);
        above.choose = Named::overlay(self.choose.take(), above.choose);
        if above.moves.is_some() || above.reach.is_some() || above.transitions.is_some() {
            if self.reach.take().is_some() && above.reach.is_none() {
                (self.must_shift, self.shift_penalty, self.shift_power) = (None, None, None);
            }
            (self.moves, self.transitions) = (None, None);
        }
        above.or(self)
    }

    /// Checks the rules against each other.
    ///
    /// # Errors
    /// [`ErrorKind::Rules`](crate::ErrorKind::Rules), naming the keys that contradict each other.
    pub fn build(self) -> Result<Rules> {
        super::validate::validate(self)
    }
}
