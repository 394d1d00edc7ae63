//! Holding a case to its problem's limits: finding what it breaks, and bringing it within them.

use pathsweep::Result;

use super::{InputLayout, Side};
use crate::{Case, Phrase, invalid, phrase};

/// The most items that an array or a table may be given when a case is made.
const MOST_ITEMS: usize = 1 << 26;

/// A limit that a case breaks, and where.
#[derive(Debug)]
pub(crate) struct Breach {
    pub culprit: Culprit,
    pub message: Phrase,
}

/// The part of a case that breaks a limit, so that an error can give its line.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Culprit {
    /// The cell at this place in reading order.
    Cell(usize),
    /// A field, and the place of an item in it.
    Item(usize, usize),
    Case,
}

impl InputLayout {
    /// The first limit or promise that `case` breaks, but for `max-count`, which needs the rules.
    pub fn breach(&self, case: &Case) -> Option<Breach> {
        let breach = |culprit, message| Some(Breach { culprit, message });
        if let Some(message) = self.shape_breach(case.shape()) {
            return breach(Culprit::Case, message);
        }
        let values = case.values();
        if let Some(index) = values.iter().position(|&value| !self.allows(value)) {
            return breach(Culprit::Cell(index), self.bad_cell(values[index]));
        }
        let numbers = self.fields.numbers(&case.given);
        for (place, (field, items)) in self.fields.all.iter().zip(&case.given).enumerate() {
            let range = match field.range(&numbers) {
                Ok(range) => range,
                Err(error) => return breach(Culprit::Item(place, 0), error.to_string().into()),
            };
            let Some(index) = items.iter().position(|&item| !field.allows(item, &range)) else {
                continue;
            };
            let (name, item, (least, most)) = (&field.name, items[index], range.into_inner());
            let letter = char::from_u32(item as u32).unwrap_or_default();
            let message = if field.is_text() {
                phrase!("{name} may not hold {letter}", name = name, letter = format!("{letter:?}"))
            } else {
                phrase!(
                    "{name} has the value {item}, outside {least} to {most}",
                    name = name,
                    item = item,
                    least = least,
                    most = most
                )
            };
            return breach(Culprit::Item(place, index), message);
        }
        self.promises.breach(self, case, &values)
    }

    fn allows(&self, value: i64) -> bool {
        self.values.contains(&value)
            || self.wall == Some(value)
            || self.promises.is_mark(value)
            || self.alphabet.as_ref().is_some_and(|alphabet| alphabet.allows(value))
    }

    fn bad_cell(&self, value: i64) -> Phrase {
        let (shown, (least, most)) = (self.show(value), self.values.clone().into_inner());
        match self.alphabet.as_ref().map(|alphabet| alphabet.allowed()) {
            Some(allowed) => {
                phrase!("{shown} is none of {allowed}", shown = shown, allowed = allowed)
            }
            None => phrase!(
                "the value {shown} is outside {least} to {most}",
                shown = shown,
                least = least,
                most = most
            ),
        }
    }

    /// Makes a case of these parts, changing its fields and cells as little as the limits and the
    /// promises ask. It may still have a [breach](Self::breach) that no small change would mend.
    pub fn mended(
        &self,
        shape: (usize, usize),
        mut values: Vec<i64>,
        given: Vec<Vec<i64>>,
    ) -> Result<Case> {
        let given = self.fitted(shape, given, |_, items, _| Ok(items))?;
        self.promises.keep(self, shape, &mut values, &given);
        Ok(self.case(shape, &values, given))
    }

    /// `given`, with each field resized and clamped to what the grid's shape and the fields before
    /// it allow. `choose` may first replace a field's items: it gets the field's index, its items
    /// and the numbers so far.
    pub fn fitted(
        &self,
        (rows, cols): (usize, usize),
        given: Vec<Vec<i64>>,
        mut choose: impl FnMut(usize, Vec<i64>, &[(&str, i64)]) -> Result<Vec<i64>>,
    ) -> Result<Vec<Vec<i64>>> {
        let (mut given, mut fitted) = (given.into_iter(), Vec::new());
        for (place, field) in self.fields.all.iter().enumerate() {
            let (items, numbers) = (given.next().unwrap_or_default(), self.fields.numbers(&fitted));
            let count = field.lengths(&numbers)?.into_iter().fold(1, usize::saturating_mul);
            if count > MOST_ITEMS {
                return Err(invalid(phrase!(
                    "{name} would have over the {most} items that can be generated; lower its size",
                    name = &field.name,
                    most = MOST_ITEMS
                )));
            }
            let mut items = match self.fields.sides {
                Some([down, _]) if down == Side::Field(place) => vec![rows as i64],
                Some([_, across]) if across == Side::Field(place) => vec![cols as i64],
                _ => choose(place, items, &numbers)?,
            };
            let range = field.range(&numbers)?;
            items.resize(count, *range.start());
            for item in items.iter_mut().filter(|item| !field.allows(**item, &range)) {
                let is_above = *item > *range.end();
                *item = if is_above { *range.end() } else { *range.start() };
            }
            fitted.push(items);
        }
        Ok(fitted)
    }
}
