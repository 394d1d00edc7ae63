//! Reading each type of value from what a user gave, and writing it back.

use std::str::FromStr;
use std::sync::Arc;

use super::{Files, Given, Misfit, Shape};
use crate::formula::outside_brackets;
use crate::rules::{
    Blocked, Chain, Characters, Goal, Limit, Move, Penalty, Place, Preset, Spacing, Step, Weight,
};
use crate::{Error, Number};

pub(super) type Read<'g, T> = Result<T, Misfit<'g>>;

/// The value of a key, or an item of one.
pub(super) trait KeyValue: Sized {
    /// Whether a pair of whole numbers is one value of this type, and not a list of two values.
    const IS_PAIR: bool = false;

    /// The items that one word of a list stands for, if it names several.
    fn several(_word: &str) -> Option<Vec<Self>> {
        None
    }

    fn read<'g>(given: &'g Given, files: &dyn Files) -> Read<'g, Self>;
    fn write(&self) -> Given;
}

/// The name of a grid that comes with the input.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::rules) struct GridName(pub String);

/// What `via` holds: only cells and points of a map, since each waypoint must be one cell.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::rules) struct Via(pub Vec<Place>);

impl Given {
    pub(super) fn wrong(&self, kind: &'static str, wanted: &'static str) -> Misfit<'_> {
        Misfit::Form { given: self, kind, wanted }
    }

    /// This value, or the one item of a list.
    fn lone(&self) -> &Shape {
        match self.items() {
            Some([item]) => item.lone(),
            _ => &self.shape,
        }
    }

    pub(super) fn items(&self) -> Option<&[Self]> {
        if let Shape::List(items) = &self.shape { Some(items) } else { None }
    }

    pub(super) fn text(&self) -> Option<&str> {
        if let Shape::Text(text) = self.lone() { Some(text) } else { None }
    }

    /// Parses it, if it is text.
    fn parsed<T: FromStr<Err = Error>>(&self) -> Option<Read<'_, T>> {
        Some(self.text()?.parse().map_err(|error| Misfit::Text(self, error)))
    }

    fn number(&self) -> Option<Number> {
        match self.lone() {
            Shape::Number(number) => Some(*number),
            Shape::Text(text) => text.parse().ok(),
            _ => None,
        }
    }

    fn whole<T: TryFrom<i64> + FromStr>(&self) -> Option<T> {
        let typed = || self.text()?.trim().parse().ok();
        typed().or_else(|| self.number()?.to_i64()?.try_into().ok())
    }

    /// Two whole numbers, as a list or as `A,B`.
    fn pair(&self) -> Option<(isize, isize)> {
        if let Some([first, second]) = self.items() {
            return first.whole().zip(second.whole());
        }
        let (first, second) = self.text()?.split_once(',')?;
        first.trim().parse().ok().zip(second.trim().parse().ok())
    }

    /// The items of a list. A lone value is a list of one.
    pub(super) fn as_list(&self, of_pairs: bool) -> &[Self] {
        let items = self.items().filter(|_| !(of_pairs && self.pair().is_some()));
        items.unwrap_or(std::slice::from_ref(self))
    }
}

pub(super) fn text(value: impl ToString) -> Given {
    Shape::Text(value.to_string()).into()
}

pub(super) fn list(items: impl IntoIterator<Item = Given>) -> Given {
    Shape::List(items.into_iter().collect()).into()
}

/// Implements [`KeyValue`] from a function that reads and one that writes.
macro_rules! key_values {
    ($($type:ty: |$given:ident, $files:pat_param| $read:expr, |$this:ident| $write:expr;)+) => {$(
        impl KeyValue for $type {
            fn read<'g>($given: &'g Given, $files: &dyn Files) -> Read<'g, Self> {
                $read
            }

            fn write(&self) -> Given {
                let $this = self;
                $write
            }
        }
    )+};
}

key_values! {
    Preset: |given, _| name(given), |preset| text(preset);
    Goal: |given, _| name(given), |goal| text(goal);
    Step: |given, _| name(given), |step| text(step);
    bool: |given, _| flag(given), |on| Shape::Flag(*on).into();
    usize: |given, _| count(given), |count| write_count(*count);
    u32: |given, _| count(given), |count| write_count(*count as usize);
    Number: |given, _| number(given), |number| Shape::Number(*number).into();
    Limit: |given, _| limit(given), |limit| match limit {
        Limit::Most(most) => most.write(),
        Limit::Any => text(limit),
    };
    Weight: |given, _| weight(given), |weight| match weight.numbers() {
        [number] => number.write(),
        numbers => list(numbers.iter().map(Number::write)),
    };
    Penalty: |given, files| penalty(given, files), |penalty| match penalty {
        Penalty::Number(number) => number.write(),
        Penalty::Grid(name) => text(name),
    };
    GridName: |given, files| grid_name(given, files).map(GridName), |name| text(&name.0);
    Spacing: |given, _| spacing(given), |spacing| text(spacing);
    Via: |given, _| via(given), |via| list(via.0.iter().map(text));
    Arc<[(usize, usize)]>: |given, files| bounds(given, files), |rows| {
        list(rows.iter().map(|(first, last)| list([first.write(), last.write()])))
    };
    Blocked: |given, _| blocked(given), |blocked| match blocked {
        Blocked::Number(number) => number.write(),
        _ => text(blocked),
    };
    Characters: |given, _| characters(given), |characters| text(characters);
}

impl KeyValue for Chain {
    const IS_PAIR: bool = true;

    fn several(word: &str) -> Option<Vec<Self>> {
        let sets = [("king", Move::KING), ("knight", Move::KNIGHT)];
        let set = sets.into_iter().find(|(name, _)| word.trim().eq_ignore_ascii_case(name));
        set.map(|(_, moves)| moves.map(Self::from).into())
    }

    fn read<'g>(given: &'g Given, _: &dyn Files) -> Read<'g, Self> {
        chain(given)
    }

    fn write(&self) -> Given {
        text(self)
    }
}

impl<T: KeyValue> KeyValue for Vec<T> {
    fn read<'g>(given: &'g Given, files: &dyn Files) -> Read<'g, Self> {
        let mut values = Vec::new();
        for item in given.as_list(T::IS_PAIR) {
            let Shape::Text(words) = &item.shape else {
                values.push(T::read(item, files)?);
                continue;
            };
            // Only a move may hold a formula, and a file's name may hold a lone bracket.
            let mut is_comma = outside_brackets(|next| next == ',');
            for word in words.split(|next| if T::IS_PAIR { is_comma(next) } else { next == ',' }) {
                if let Some(several) = T::several(word) {
                    values.extend(several);
                    continue;
                }
                let word = text(word);
                let value = T::read(&word, files);
                values.push(value.map_err(|misfit| Misfit::Text(item, misfit.into()))?);
            }
        }
        Ok(values)
    }

    fn write(&self) -> Given {
        list(self.iter().map(T::write))
    }
}

fn name<T: FromStr<Err = Error>>(given: &Given) -> Read<'_, T> {
    given.parsed().unwrap_or_else(|| Err(given.wrong("a name", "its name as a string")))
}

fn flag(given: &Given) -> Read<'_, bool> {
    match given.shape {
        Shape::Flag(on) => Ok(on),
        Shape::Number(number) if matches!(number.to_i64(), Some(0 | 1)) => {
            Ok(number.to_f64() > 0.0)
        }
        _ => Err(given.wrong("", "true or false, without quotes")),
    }
}

fn count<T: TryFrom<i64> + FromStr>(given: &Given) -> Read<'_, T> {
    given.whole().ok_or_else(|| given.wrong("a count", "a whole number from 0 up"))
}

/// Writes a count as a number, or as text if it is too large for an integer of TOML.
fn write_count(count: usize) -> Given {
    i64::try_from(count).map_or_else(|_| text(count), |count| Number::Int(count).write())
}

fn number(given: &Given) -> Read<'_, Number> {
    let number = || given.number().ok_or_else(|| given.wrong("", "a number"));
    given.parsed().unwrap_or_else(number)
}

fn limit(given: &Given) -> Read<'_, Limit> {
    let wrong = || given.wrong("a limit", "a whole number from 0 up, or \"any\"");
    given.parsed().unwrap_or_else(|| given.whole().map(Limit::Most).ok_or_else(wrong))
}

fn chain(given: &Given) -> Read<'_, Chain> {
    let step = |given| {
        let wrong = || Given::wrong(given, "a move", "a list of names or of (dr, dc) pairs");
        let pair = || given.pair().map(|(dr, dc)| Move::new(dr, dc)).ok_or_else(wrong);
        given.parsed().unwrap_or_else(pair)
    };
    given.parsed().unwrap_or_else(|| given.as_list(true).iter().map(step).collect())
}

fn weight(given: &Given) -> Read<'_, Weight> {
    given.parsed().unwrap_or_else(|| given.as_list(false).iter().map(number).collect())
}

fn penalty<'g>(given: &'g Given, files: &dyn Files) -> Read<'g, Penalty> {
    match (given.number(), given.text().map(str::trim)) {
        (None, Some(name)) if !name.is_empty() => Ok(Penalty::Grid(files.grid(name))),
        _ => number(given).map(Penalty::Number),
    }
}

fn grid_name<'g>(given: &'g Given, files: &dyn Files) -> Read<'g, String> {
    given.text().map(|name| files.grid(name)).ok_or_else(|| given.wrong("", "a grid"))
}

fn spacing(given: &Given) -> Read<'_, Spacing> {
    let sizes = || match given.as_list(false).iter().map(Given::number).collect::<Vec<_>>()[..] {
        [Some(both)] => Ok(both.to_f64().into()),
        [Some(height), Some(width)] => Ok((height.to_f64(), width.to_f64()).into()),
        _ => Err(given.wrong("a spacing", "one size, or a cell's height and width")),
    };
    given.parsed().unwrap_or_else(sizes)
}

/// Reads one place. `item` is a part of the value that was `given` for `start` or `end`.
pub(super) fn place<'g>(item: &'g Given, given: &'g Given) -> Read<'g, Place> {
    let wrong =
        |at| Given::wrong(at, "a place", "an edge, a corner, (row, column), or a list of those");
    match (Given::pair(item), item.parsed()) {
        (Some((row, col)), _) => Ok(Place::Cell(row, col)),
        (None, Some(place)) => place,
        (None, None) => Err(wrong(if item.items().is_some() { item } else { given })),
    }
}

fn via(given: &Given) -> Read<'_, Via> {
    let wanted = "R,C such as 0,2, or a list of (row, column) pairs";
    let cell = |item| match (Given::pair(item), item.parsed()) {
        (Some((row, col)), _) => Ok(Place::Cell(row, col)),
        (None, Some(Ok(point @ Place::Point(_)))) => Ok(point),
        _ => Err(item.wrong("a cell", wanted)),
    };
    given.as_list(true).iter().map(cell).collect::<Read<_>>().map(Via)
}

fn bounds<'g>(given: &'g Given, files: &dyn Files) -> Read<'g, Arc<[(usize, usize)]>> {
    if let Shape::Text(name) = &given.shape {
        return files.bounds(name).map(Arc::from).map_err(|error| Misfit::Text(given, error));
    }
    let row = |item| match Given::pair(item) {
        Some((first, last @ 0..)) => Ok((first.max(0) as usize, last as usize)),
        _ => {
            Err(item.wrong("", "a (first, last) pair of columns for each row, the last from 0 up"))
        }
    };
    given.as_list(false).iter().map(row).collect()
}

fn blocked(given: &Given) -> Read<'_, Blocked> {
    let number = || given.number().map(Blocked::Number);
    given
        .parsed()
        .unwrap_or_else(|| number().ok_or_else(|| given.wrong("", "a number, or text in quotes")))
}

fn characters(given: &Given) -> Read<'_, Characters> {
    let Shape::Table(entries) = &given.shape else {
        let wanted = "values for characters, such as \".=1,#=wall\"";
        return given.parsed().unwrap_or_else(|| Err(given.wrong("", wanted)));
    };
    let mut characters = Characters::default();
    for (name, value) in entries {
        let wrong =
            || value.wrong("", "one character for each key, and a number or \"wall\" for it");
        let character = (name != "else").then(|| name.parse()).transpose().map_err(|_| wrong())?;
        let word = value.number().map(|number| number.to_string());
        let word = word.as_deref().or(value.text()).ok_or_else(wrong)?;
        characters.name(character, word).map_err(|error| Misfit::Text(value, error))?;
    }
    Ok(characters)
}
