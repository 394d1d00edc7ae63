//! What a problem promises of a whole case, beyond the range of each number.

use std::ops::RangeInclusive;

use pathsweep::__private::keys::Entry;
use pathsweep::Result;

use super::InputLayout;
use super::layout::range;
use super::limits::{Breach, Culprit};
use crate::formula::Formula;
use crate::{Case, Phrase, phrase};

#[derive(Debug, Default)]
pub(crate) struct Promises {
    /// The row and the column of each fixed cell, and what it may hold. A negative index counts
    /// from the far side.
    pub fixed: Vec<((i64, i64), RangeInclusive<i64>)>,
    pub marks: Vec<Marks>,
    /// If the cells are a permutation, its least value. They count up from there, in any order.
    pub permutation: Option<i64>,
    /// The most legal paths that a grid has.
    pub max_count: Option<u64>,
    pub required: Vec<Formula>,
}

/// Cells that a grid holds only so many of, such as a start.
#[derive(Debug)]
pub(crate) enum Marks {
    Times(i64, RangeInclusive<i64>),
    /// The first k of these values occur once each, and the others not at all. The number k is the
    /// field at this index.
    FirstOf(Vec<i64>, usize),
}

impl Marks {
    pub fn counter(&self) -> Option<usize> {
        match self {
            Self::Times(..) => None,
            Self::FirstOf(_, field) => Some(*field),
        }
    }

    pub fn values(&self) -> &[i64] {
        match self {
            Self::Times(value, _) => std::slice::from_ref(value),
            Self::FirstOf(values, _) => values,
        }
    }

    /// Each mark, and how often it may occur.
    pub fn times(&self, given: &[Vec<i64>]) -> Vec<(i64, RangeInclusive<i64>)> {
        match self {
            Self::Times(value, times) => vec![(*value, times.clone())],
            Self::FirstOf(values, field) => {
                let once = |place| i64::from(place < given[*field][0]);
                values.iter().zip(0..).map(|(&value, at)| (value, once(at)..=once(at))).collect()
            }
        }
    }
}

impl Promises {
    /// The promises in the `[input]` table, whose other keys gave `layout`.
    pub fn parse(table: Entry, layout: &InputLayout) -> Result<Self> {
        let of_cells = ["corners", "fixed", "marks", "permutation"].map(|key| table.get(key));
        if let Some(value) = of_cells.into_iter().flatten().find(|_| !layout.has_grid()) {
            return Err(value.error("this input has no grid; leave it out"));
        }
        let mut promises = Self::default();
        if let Some(value) = table.get("corners") {
            let held = held(value, layout)?;
            promises.fixed = vec![((0, 0), held.clone()), ((-1, -1), held)];
        }
        for (place, value) in entries(table, "fixed")? {
            promises.fixed.push((cell(place, value, layout)?, held(value, layout)?));
        }
        for (names, value) in entries(table, "marks")? {
            promises.marks.push(marks(names, value, layout)?);
        }
        if let Some(value) = table.get("permutation")
            && value.flag()?
        {
            let has_others = !promises.fixed.is_empty() || !promises.marks.is_empty();
            if has_others || layout.wall.is_some() || layout.alphabet.is_some() {
                return Err(value.error("it excludes `corners`, marks, `blocked` and characters"));
            }
            let (least, most) = layout.values.clone().into_inner();
            let cells =
                layout.cells((*layout.rows.end(), *layout.cols.end())).min(layout.max_cells);
            if most.abs_diff(least) < cells as u64 - 1 {
                return Err(
                    value.error(phrase!("`values` has too few for {cells} cells; widen it", cells))
                );
            }
            promises.permutation = Some(least);
        }
        if let Some(value) = table.get("max-count") {
            let most =
                value.integer()?.try_into().map_err(|_| value.expected("a number from 0 up"))?;
            promises.max_count = Some(most);
        }
        if let Some(value) = table.get("require") {
            for item in value.items().unwrap_or_else(|| vec![value]) {
                promises.required.push(layout.fields.formula(&item.word()?, item)?);
            }
        }
        Ok(promises)
    }

    pub fn is_mark(&self, value: i64) -> bool {
        self.marks.iter().any(|marks| marks.values().contains(&value))
    }

    /// The place in reading order of each fixed cell, and what it may hold.
    pub fn fixed(
        &self,
        layout: &InputLayout,
        (rows, cols): (usize, usize),
    ) -> impl Iterator<Item = (usize, &RangeInclusive<i64>)> {
        self.fixed.iter().map(move |((row, col), held)| {
            let row = row.rem_euclid(rows as i64) as usize;
            let col = col.rem_euclid(layout.width(row, cols) as i64) as usize;
            (layout.cells((row, cols)) + col, held)
        })
    }

    /// Changes `values`, a grid in reading order, as little as the promises about cells ask. It
    /// adds no mark, since no place for one is better than another.
    pub fn keep(
        &self,
        layout: &InputLayout,
        shape: (usize, usize),
        values: &mut [i64],
        given: &[Vec<i64>],
    ) {
        for (index, held) in self.fixed(layout, shape) {
            values[index] = values[index].clamp(*held.start(), *held.end());
        }
        for (mark, times) in self.marks.iter().flat_map(|marks| marks.times(given)) {
            let surplus = values.iter_mut().filter(|value| **value == mark);
            surplus.skip(*times.end() as usize).for_each(|value| *value = *layout.values.start());
        }
        if let Some(least) = self.permutation {
            let mut order: Vec<usize> = (0..values.len()).collect();
            order.sort_by_key(|&index| values[index]);
            for (rank, index) in order.into_iter().enumerate() {
                values[index] = least + rank as i64;
            }
        }
    }

    /// The first promise that `case`, whose cells are `values`, breaks. `max-count` is not checked.
    pub fn breach(&self, layout: &InputLayout, case: &Case, values: &[i64]) -> Option<Breach> {
        let of_cell = |(index, message)| Breach { culprit: Culprit::Cell(index), message };
        let of_case = |message| Breach { culprit: Culprit::Case, message };
        (self.fixed_breach(layout, case, values))
            .or_else(|| self.marks_breach(layout, case, values))
            .or_else(|| self.permutation_breach(values))
            .map(of_cell)
            .or_else(|| self.required_breach(layout, case).map(of_case))
    }

    fn fixed_breach(
        &self,
        layout: &InputLayout,
        case: &Case,
        values: &[i64],
    ) -> Option<(usize, Phrase)> {
        let mut cells = self.fixed(layout, case.shape()).zip(&self.fixed);
        let ((index, held), ((row, col), _)) =
            cells.find(|((index, held), _)| !held.contains(&values[*index]))?;
        let (least, most) = (layout.show(*held.start()), layout.show(*held.end()));
        let held = if least == most {
            least.into()
        } else {
            phrase!("{least} to {most}", least = least, most = most)
        };
        let cell = match (row, col) {
            (0, 0) => phrase!("the first cell"),
            (-1, -1) => phrase!("the last cell"),
            _ => phrase!("the cell {row},{col}", row = row, col = col),
        };
        Some((index, phrase!("{cell} must be {held}", cell = cell, held = held)))
    }

    fn marks_breach(
        &self,
        layout: &InputLayout,
        case: &Case,
        values: &[i64],
    ) -> Option<(usize, Phrase)> {
        self.marks.iter().flat_map(|marks| marks.times(&case.given)).find_map(|(mark, times)| {
            let count = values.iter().filter(|&&value| value == mark).count() as i64;
            let last = values.iter().rposition(|&value| value == mark).unwrap_or(0);
            let (shown, due) = (layout.show(mark), count.clamp(*times.start(), *times.end()));
            let message = || {
                phrase!(
                    "the grid has {count} of {shown}, where it should have {due}",
                    count = count,
                    shown = shown,
                    due = due
                )
            };
            (count != due).then(|| (last, message()))
        })
    }

    fn permutation_breach(&self, values: &[i64]) -> Option<(usize, Phrase)> {
        let least = self.permutation?;
        let mut is_taken = vec![false; values.len()];
        let index = values.iter().position(|&value| {
            let rank = value.checked_sub(least).and_then(|rank| usize::try_from(rank).ok());
            rank.and_then(|rank| is_taken.get_mut(rank))
                .is_none_or(|taken| std::mem::replace(taken, true))
        })?;
        let (value, most) = (values[index], least.saturating_add(values.len() as i64 - 1));
        let message = phrase!(
            "the cells must be {least} to {most}, each once, and this {value} is not",
            least = least,
            most = most,
            value = value
        );
        Some((index, message))
    }

    fn required_breach(&self, layout: &InputLayout, case: &Case) -> Option<Phrase> {
        let broken = self.required.iter().find(|formula| {
            let scopes = layout.fields.scopes(formula.text(), &case.given);
            !scopes.iter().all(|numbers| formula.value(numbers).is_ok_and(|truth| truth != 0))
        })?;
        Some(phrase!("the problem requires {broken}", broken = broken))
    }
}

/// The keys and the values of the table `key`, if there is one.
fn entries<'a>(table: Entry<'a>, key: &str) -> Result<Vec<(&'a str, Entry<'a>)>> {
    let Some(own) = table.get(key) else { return Ok(Vec::new()) };
    let names: Vec<&str> = own.keys().collect();
    own.table(&names)?;
    Ok(names.into_iter().filter_map(|name| Some((name, own.get(name)?))).collect())
}

/// The cell that `place` names, which every grid must have.
fn cell(place: &str, value: Entry, layout: &InputLayout) -> Result<(i64, i64)> {
    let index = |text: &str, sizes: &RangeInclusive<usize>| {
        let least = *sizes.start() as i64;
        text.trim().parse().ok().filter(|index| (-least..least).contains(index))
    };
    let cell = place.split_once(',');
    cell.and_then(|(row, col)| index(row, &layout.rows).zip(index(col, &layout.cols)))
        .ok_or_else(|| value.error("name a cell of the smallest grid, such as \"0,1\" or \"-1,0\""))
}

/// What a fixed cell may hold: one value, or `[least, most]`.
fn held(value: Entry, layout: &InputLayout) -> Result<RangeInclusive<i64>> {
    let open = |value: Entry| {
        (cell_value(&value.word()?, layout).filter(|held| layout.values.contains(held)))
            .ok_or_else(|| value.expected("one of the values that an open cell may have"))
    };
    let (least, most) = match value.items().as_deref() {
        Some(&[least, most]) => (open(least)?, open(most)?),
        _ => (open(value)?, open(value)?),
    };
    Ok(least.min(most)..=least.max(most))
}

fn cell_value(text: &str, layout: &InputLayout) -> Option<i64> {
    match &layout.alphabet {
        Some(alphabet) => alphabet.code(text.parse().ok()?),
        None => text.parse().ok(),
    }
}

fn marks(names: &str, value: Entry, layout: &InputLayout) -> Result<Marks> {
    let mark = |name: &str| {
        let mark = cell_value(name, layout).filter(|mark| !layout.values.contains(mark));
        mark.ok_or_else(|| value.error("a mark is one cell's value, outside the range of the rest"))
    };
    let Some(counter) = value.as_str() else {
        let times = Some(range(value)?).filter(|times| *times.start() >= 0);
        return Ok(Marks::Times(mark(names)?, times.ok_or_else(|| value.expected("a count"))?));
    };
    let counter = layout.fields.find(counter).filter(|&at| layout.fields.all[at].is_number());
    let counter = counter.ok_or_else(|| value.expected("a count, or the name of a number"))?;
    let values = names.chars().map(|name| mark(&name.to_string())).collect::<Result<_>>()?;
    Ok(Marks::FirstOf(values, counter))
}
