//! Making a failing input smaller: fewer cases, rows and columns, and then plainer values.
//!
//! Rows, columns and values are tried in stretches that halve in length, and the whole round is
//! repeated until nothing helps.

use std::collections::HashSet;
use std::ops::{ControlFlow, Range, RangeInclusive};

use pathsweep::Result;

use crate::Case;
use crate::case::fingerprint;
use crate::problem::{Axis, InputLayout, Shape};

/// Whether a candidate still fails; or a break, to stop shrinking.
pub(super) type Fails<'a, B> = &'a mut dyn FnMut(&[Case]) -> ControlFlow<B, bool>;

/// Offers ever smaller inputs to `fails`, all within the limits of `layout`. The last that it
/// accepted is the result.
pub(super) fn shrink<B>(layout: &InputLayout, cases: Vec<Case>, fails: Fails<B>) -> ControlFlow<B> {
    let mut shrinker = Shrinker { layout, cases, fails, tried: HashSet::new() };
    // First try the plainest value in every cell. Where only the size matters, as it does for time,
    // this saves most of the slow tries.
    let plain = |case: &Case| {
        let cells = vec![plainest(&layout.values); case.values().len()];
        layout.mended(case.shape(), cells, case.given.clone())
    };
    shrinker.offer(shrinker.cases.iter().map(plain).collect())?;
    let fields = (0..layout.fields.all.len()).filter(|&field| !layout.fields.is_side(field));
    // No value of a permutation can be made plainer, only swapped with another.
    let cells = (layout.has_grid() && layout.promises.permutation.is_none()).then_some(Part::Cells);
    let parts: Vec<Part> = fields.map(Part::Field).chain(cells).collect();
    loop {
        let before = shrinker.cases.clone();
        shrinker.drop_cases()?;
        for index in 0..shrinker.cases.len() {
            for axis in [Axis::Rows, Axis::Cols] {
                shrinker.cut_grid(index, axis)?;
            }
            for &scale in layout.scales.iter().filter(|&&scale| !layout.fields.is_side(scale)) {
                shrinker.cut_arrays(index, scale)?;
            }
        }
        for index in 0..shrinker.cases.len() {
            for &part in &parts {
                shrinker.flatten(index, part)?;
                shrinker.lower(index, part)?;
            }
        }
        if shrinker.cases == before {
            return ControlFlow::Continue(());
        }
    }
}

/// The top-left corner of each of `cases`, with no size above `side` unless the limits ask for it.
pub(super) fn corner(layout: &InputLayout, cases: &[Case], side: usize) -> Option<Vec<Case>> {
    let corner = |case: &Case| {
        let (rows, cols) = case.shape();
        let (rows, cols) =
            (rows.min(side).max(*layout.rows.start()), cols.min(side).max(*layout.cols.start()));
        let cells = case.rows().take(rows).flat_map(|row| row.iter().take(cols).copied());
        let mut given = case.given.clone();
        layout.scales.iter().for_each(|&scale| given[scale][0] = given[scale][0].min(side as i64));
        let cells =
            Some(cells.collect::<Vec<_>>()).filter(|it| it.len() == layout.cells((rows, cols)))?;
        layout.mended((rows, cols), cells, given).ok()
    };
    cases.iter().map(corner).collect()
}

/// The values of a case that are simplified together, since they have the same limits: its cells,
/// or the items of one field.
#[derive(Clone, Copy)]
enum Part {
    Cells,
    Field(usize),
}

struct Shrinker<'a, B> {
    layout: &'a InputLayout,
    cases: Vec<Case>,
    fails: Fails<'a, B>,
    tried: HashSet<u64>,
}

impl<B> Shrinker<'_, B> {
    fn offer(&mut self, cases: Result<Vec<Case>>) -> ControlFlow<B, bool> {
        let Ok(cases) = cases else { return ControlFlow::Continue(false) };
        let is_kept = cases != self.cases
            && self.tried.insert(fingerprint(&cases))
            && cases.iter().all(|case| self.layout.breach(case).is_none())
            && (self.fails)(&cases)?;
        if is_kept {
            self.cases = cases;
        }
        ControlFlow::Continue(is_kept)
    }

    fn offer_case(&mut self, index: usize, case: Result<Case>) -> ControlFlow<B, bool> {
        let (before, after) = (&self.cases[..index], &self.cases[index + 1..]);
        self.offer(case.map(|case| [before, &[case], after].concat()))
    }

    /// The values of a `part` of one case, and the range that they may have.
    fn values(&self, index: usize, part: Part) -> (Vec<i64>, RangeInclusive<i64>) {
        let (case, fields) = (&self.cases[index], &self.layout.fields);
        match part {
            Part::Cells => (case.values(), self.layout.values.clone()),
            Part::Field(at) => {
                let range = fields.all[at].range(&fields.numbers(&case.given)).ok();
                (case.given[at].clone(), range.filter(|it| !it.is_empty()).unwrap_or(0..=0))
            }
        }
    }

    fn offer_values(&mut self, index: usize, part: Part, values: Vec<i64>) -> ControlFlow<B, bool> {
        let case = &self.cases[index];
        let (mut cells, mut given) = (case.values(), case.given.clone());
        match part {
            Part::Cells => cells = values,
            Part::Field(field) => given[field] = values,
        }
        self.offer_case(index, self.layout.mended(case.shape(), cells, given))
    }

    fn drop_cases(&mut self) -> ControlFlow<B> {
        for index in (0..self.cases.len()).rev() {
            if self.cases.len() > 1 {
                self.offer(Ok([&self.cases[..index], &self.cases[index + 1..]].concat()))?;
            }
        }
        ControlFlow::Continue(())
    }

    fn cut_grid(&mut self, index: usize, axis: Axis) -> ControlFlow<B> {
        let layout = self.layout;
        let (least, length): (_, fn(&Case) -> usize) = match axis {
            Axis::Rows => (*layout.rows.start(), |case| case.shape().0),
            Axis::Cols => (*layout.cols.start(), |case| case.shape().1),
        };
        self.cut(index, least, length, |case, cut| without(layout, case, axis, cut))
    }

    /// Shortens all the arrays and texts whose length is the number `scale`, in the same places.
    fn cut_arrays(&mut self, index: usize, scale: usize) -> ControlFlow<B> {
        let (layout, fields) = (self.layout, &self.layout.fields);
        let is_sized = |&at: &usize| matches!(&fields.all[at].sizes[..], [size] if fields.find(size.text()) == Some(scale));
        let arrays: Vec<usize> = (0..fields.all.len()).filter(is_sized).collect();
        let without = |case: &Case, cut: Range<usize>| {
            let mut given = case.given.clone();
            given[scale][0] -= cut.len() as i64;
            arrays.iter().for_each(|&array| drop(given[array].drain(cut.clone())));
            layout.mended(case.shape(), case.values(), given)
        };
        let least = *self.values(index, Part::Field(scale)).1.start().max(&0) as usize;
        self.cut(index, least, |case| case.given[scale][0].max(0) as usize, without)
    }

    /// Cuts stretches out of a case, but never makes its `length` less than `least`.
    fn cut(
        &mut self,
        index: usize,
        least: usize,
        length: impl Fn(&Case) -> usize,
        without: impl Fn(&Case, Range<usize>) -> Result<Case>,
    ) -> ControlFlow<B> {
        for stretch in halves(length(&self.cases[index]).saturating_sub(least)) {
            // From the far end, so that a cut leaves the stretches yet to be tried in place.
            let mut end = length(&self.cases[index]);
            // If the program fails only because the grid is long, no cut is kept. So only a few
            // cuts of each length may be refused.
            let mut tries = 8;
            while end >= stretch && length(&self.cases[index]) >= least + stretch && tries > 0 {
                let smaller = without(&self.cases[index], end - stretch..end);
                tries -= usize::from(!self.offer_case(index, smaller)?);
                end = (end - stretch).min(length(&self.cases[index]));
            }
        }
        ControlFlow::Continue(())
    }

    /// Sets whole stretches of values to the plainest.
    fn flatten(&mut self, index: usize, part: Part) -> ControlFlow<B> {
        let (mut values, allowed) = self.values(index, part);
        let plainest = plainest(&allowed);
        for stretch in halves(values.len()) {
            for start in (0..values.len()).step_by(stretch) {
                let span = start..values.len().min(start + stretch);
                if values[span.clone()].iter().any(|&value| value != plainest) {
                    let mut plainer = values.clone();
                    plainer[span].fill(plainest);
                    if self.offer_values(index, part, plainer.clone())? {
                        values = plainer;
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Moves values towards the plainest: first all at once, keeping their order, then one by one.
    fn lower(&mut self, index: usize, part: Part) -> ControlFlow<B> {
        let (values, allowed) = self.values(index, part);
        let plainest = plainest(&allowed);
        self.offer_values(index, part, ranked(&values, &allowed))?;
        let (mut values, _) = self.values(index, part);
        for place in 0..values.len() {
            // Bisect between the value, which fails, and `passes`, which does not. A wall outside
            // the range of values is left alone, since no values lie on the way to it.
            let mut passes = plainest;
            while allowed.contains(&values[place]) && values[place].abs_diff(passes) > 1 {
                let mut lower = values.clone();
                let step = if values[place] > passes { 1 } else { -1 };
                lower[place] =
                    if passes == plainest { passes + step } else { passes.midpoint(values[place]) };
                if self.offer_values(index, part, lower.clone())? {
                    values = lower;
                } else {
                    passes = lower[place];
                }
            }
        }
        ControlFlow::Continue(())
    }
}

/// `length`, half of it, and so on down to 1.
fn halves(length: usize) -> impl Iterator<Item = usize> {
    let first = Some(length).filter(|&length| length > 0);
    std::iter::successors(first, |&length| (length > 1).then(|| length.div_ceil(2)))
}

/// The allowed value that is nearest to zero.
fn plainest(allowed: &RangeInclusive<i64>) -> i64 {
    0.clamp(*allowed.start(), *allowed.end())
}

/// `values` in the same order, packed as closely round the plainest as they can be.
fn ranked(values: &[i64], allowed: &RangeInclusive<i64>) -> Vec<i64> {
    let plainest = plainest(allowed);
    let mut levels: Vec<i64> = values.iter().copied().chain([plainest]).collect();
    levels.retain(|value| allowed.contains(value));
    levels.sort_unstable();
    levels.dedup();
    let zero = levels.partition_point(|&level| level < plainest) as i64;
    let rank =
        |&value| levels.binary_search(&value).map_or(value, |at| plainest + (at as i64 - zero));
    values.iter().map(rank).collect()
}

/// `case` less a stretch of rows or columns. A square or a triangle loses as many of the other too.
fn without(layout: &InputLayout, case: &Case, axis: Axis, cut: Range<usize>) -> Result<Case> {
    let (shape, (rows, cols)) = (layout.shape, case.shape());
    let (cut_rows, cut_cols) = match (shape, axis) {
        (Shape::Rectangle, Axis::Rows) => (cut, 0..0),
        (Shape::Rectangle, Axis::Cols) => (0..0, cut),
        (_, Axis::Rows) => (cut.clone(), cut),
        (Shape::Square, Axis::Cols) => (rows - cut.end..rows - cut.start, cut),
        // The triangle's rows shorten from the right, which keeps its left edge.
        (Shape::Triangle, Axis::Cols) => (cut.clone(), cols - cut.len()..cols),
    };
    let cols = cols - cut_cols.len();
    let kept = (0..rows).filter(|row| !cut_rows.contains(row)).enumerate().map(|(new, old)| {
        let cells = case.row(old).iter().enumerate().filter(|(col, _)| !cut_cols.contains(col));
        cells.map(|(_, &value)| value).take(if shape == Shape::Triangle { new + 1 } else { cols })
    });
    layout.mended((rows - cut_rows.len(), cols), kept.flatten().collect(), case.given.clone())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Checks, Input, Problem, Size, catalogue};

    /// Shrinks a generated input for as long as it `fails`, and checks every candidate's validity.
    fn smallest(id: &str, seed: u64, fails: impl Fn(&[Case]) -> bool) -> Vec<Case> {
        let problem = Problem::load(id).unwrap();
        let mut last = problem.generate(Size::Small, seed).unwrap().cases;
        assert!(fails(&last), "{id}");
        let flow = shrink::<()>(&problem.layout, last.clone(), &mut |cases| {
            if cases.iter().any(|case| problem.count_breach(case).unwrap().is_some()) {
                return ControlFlow::Continue(false);
            }
            let text = problem.input_text(cases);
            assert_eq!(Input::new(&problem, Checks::Strict).cases(text.as_bytes()).unwrap(), cases);
            if fails(cases) {
                last = cases.to_vec();
            }
            ControlFlow::Continue(fails(cases))
        });
        assert!(flow.is_continue());
        last
    }

    #[test]
    fn every_candidate_is_a_valid_input() {
        for id in catalogue() {
            let start = Problem::load(id).unwrap().generate(Size::Small, 0).unwrap().cases;
            assert_eq!(smallest(id, 0, |cases| cases == start), start);
            let least = smallest(id, 0, |_| true);
            assert!(
                least.len() == 1
                    && least[0].shape().0 <= 8
                    && least[0].values().len() <= start[0].values().len(),
                "{id}: {least:?}"
            );
        }
    }

    #[test]
    fn it_ends_at_the_least_input_that_fails() {
        let least = smallest("boj-11048", 0, |cases| cases[0].values().iter().any(|&v| v >= 37));
        assert_eq!(least[0].values(), [37]);
    }
}
