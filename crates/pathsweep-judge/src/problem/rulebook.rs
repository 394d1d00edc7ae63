//! A problem's `[rules]`, which each case completes with its own numbers, arrays and texts.

use std::borrow::Cow;

use pathsweep::__private::keys::{Given, KEYS, NoFiles, Shape};
use pathsweep::{Characters, Constant, Input, List, Result, Rules, RulesBuilder};

use super::InputLayout;
use crate::formula::{Formula, names_in, split_pair};
use crate::{Case, invalid, phrase};

/// The keys that may hold a formula.
const FORMULA_KEYS: [&str; 13] = [
    "state", "choose", "update", "allow", "cost", "finish", "combine", "initial", "moves", "start",
    "end", "blocked", "size",
];

/// The most cells that a grid made from `points` may have.
const MOST_CELLS: usize = 1 << 27;

/// The keys of some rules as they were stated, to read and to change.
#[derive(Clone, Debug)]
pub(crate) struct Keys(Vec<(&'static str, Given)>);

impl Keys {
    pub fn of(builder: &RulesBuilder) -> Self {
        Self(KEYS.iter().filter_map(|key| Some((key.name, (key.get)(builder)?))).collect())
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().map(|&(name, _)| name)
    }

    pub fn get(&self, name: &str) -> Option<&Shape> {
        self.0.iter().find(|(own, _)| *own == name).map(|(_, given)| &given.shape)
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.get(name) == Some(&Shape::Flag(true))
    }

    /// A key's value as it would be typed after its flag.
    pub fn text(&self, name: &str) -> Option<String> {
        self.get(name).map(typed)
    }

    /// The items of a key that takes a list.
    pub fn list(&self, name: &str) -> Vec<String> {
        match self.get(name) {
            Some(Shape::List(items)) => items.iter().map(|item| typed(&item.shape)).collect(),
            one => one.map(typed).into_iter().collect(),
        }
    }

    /// The names and the values of a key that takes a table.
    pub fn table(&self, name: &str) -> Vec<(&str, &Shape)> {
        let Some(Shape::Table(entries)) = self.get(name) else { return Vec::new() };
        entries.iter().map(|(name, given)| (name.as_str(), &given.shape)).collect()
    }

    pub fn without(&self, name: &str) -> Self {
        Self(self.0.iter().filter(|(own, _)| *own != name).cloned().collect())
    }

    pub fn with(&self, name: &'static str, shape: Shape) -> Self {
        let mut keys = self.without(name);
        keys.0.push((name, shape.into()));
        keys
    }

    /// These keys, with `entries` in the table `name`, in place of any of the same names.
    pub fn with_entries(&self, name: &'static str, entries: Vec<(String, Shape)>) -> Self {
        let old = self.table(name).into_iter().map(|(name, shape)| (name.into(), shape.clone()));
        let mut all: Vec<(String, Shape)> = old.collect();
        for (name, shape) in entries {
            match all.iter_mut().find(|(own, _)| *own == name) {
                Some(entry) => entry.1 = shape,
                None => all.push((name, shape)),
            }
        }
        self.with(name, Shape::Table(all.into_iter().map(|(name, it)| (name, it.into())).collect()))
    }

    /// Whether some formula reads `name`.
    pub fn reads(&self, name: &str) -> bool {
        let mut texts = FORMULA_KEYS.iter().filter_map(|key| self.text(key));
        texts.any(|text| names_in(&text).any(|own| own == name))
    }

    /// Whether the data decide which steps are legal, and so whether there are loops.
    pub fn has_guards(&self) -> bool {
        ["allow", "state"].iter().any(|key| self.get(key).is_some())
            || self.text("moves").is_some_and(|moves| moves.contains('('))
    }

    /// What the rule `cells` says, if it is there.
    pub fn characters(&self) -> Result<Option<Characters>> {
        let alone = Self(self.0.iter().filter(|(name, _)| *name == "cells").cloned().collect());
        Ok(if alone.0.is_empty() { None } else { alone.builder()?.build()?.cells().cloned() })
    }

    /// What `let` gives a name to.
    pub fn constants(&self) -> Result<Vec<(String, Constant)>> {
        let constant = |(name, value): (&str, &Shape)| {
            let text = if let Shape::Text(text) = value {
                text.clone()
            } else {
                Given::from(value.clone()).to_string()
            };
            Ok((name.to_owned(), text.parse()?))
        };
        self.table("let").into_iter().map(constant).collect()
    }

    fn builder(&self) -> Result<RulesBuilder> {
        let mut builder = RulesBuilder::default();
        for (name, given) in &self.0 {
            let key = KEYS.iter().find(|key| key.name == *name);
            let key = key.ok_or_else(|| invalid(phrase!("there is no key `{name}`", name)))?;
            (key.set)(&mut builder, given, &NoFiles)?;
        }
        Ok(builder)
    }
}

/// A value as it would be typed after a flag. A table gives only its values.
pub(crate) fn typed(shape: &Shape) -> String {
    let joined = |items: Vec<&Given>| items.iter().map(|it| typed(&it.shape)).collect::<Vec<_>>();
    match shape {
        Shape::Text(text) => text.clone(),
        Shape::List(items) => joined(items.iter().collect()).join(","),
        Shape::Table(entries) => joined(entries.iter().map(|(_, it)| it).collect()).join(","),
        other => Given::from(other.clone()).to_string(),
    }
}

/// A problem's rules, which still lack the values of the input's fields that they read.
#[derive(Debug)]
pub(crate) struct Rulebook {
    pub keys: Keys,
    builder: RulesBuilder,
    /// The indices of the fields that the rules read, which each case supplies as `let` would.
    lets: Vec<usize>,
    /// The rules of the smallest case, and so of every case if they read no field.
    rules: Rules,
}

/// One case as a question for the solver.
pub struct Posed<'a> {
    rules: Cow<'a, Rules>,
    /// The case that holds the grid: the input's own, or a new one if `points` draw the grid.
    pub(crate) cells: Cow<'a, Case>,
    pub(crate) lets: Vec<(String, Constant)>,
    pub(crate) numbers: Vec<(&'a str, i64)>,
}

impl Posed<'_> {
    /// The rules, with the case's own numbers, arrays and texts in them.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The grid to solve.
    pub fn grid(&self) -> Input<'_> {
        // A solver that must tell characters apart takes their code points, and looks up their values.
        let reads_characters =
            self.rules.formulas().is_some_and(|own| own.reads("char") || own.reads("prev_char"));
        match self.cells.characters() {
            Some(characters) if reads_characters => characters.into(),
            _ if self.rules.has_size() => Input::none(),
            _ => self.cells.grid().into(),
        }
    }
}

impl Rulebook {
    pub fn new(keys: Keys, layout: &InputLayout) -> Result<Self> {
        // The rules already know the grid's sizes as `rows` and `cols`, so those need no `let`.
        let is_let = |&at: &usize| {
            let name = layout.fields.all[at].name.as_str();
            !(layout.fields.is_side(at) && ["rows", "cols"].contains(&name)) && keys.reads(name)
        };
        let lets: Vec<usize> = (0..layout.fields.all.len()).filter(is_let).collect();
        let shape = (*layout.rows.start(), *layout.cols.start());
        let least = layout.fitted(shape, Vec::new(), |_, items, _| Ok(items))?;
        let builder =
            if layout.points.is_some() { keys.without("size").builder() } else { keys.builder() }?;
        Ok(Self {
            rules: complete(&builder, &constants(&lets, layout, &least)?)?,
            builder,
            keys,
            lets,
        })
    }

    /// The rules of the smallest case. The rules of any other case differ only in their `let`.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Whether every case has the same rules.
    pub fn is_constant(&self) -> bool {
        self.lets.is_empty()
    }

    pub fn pose<'a>(&'a self, layout: &'a InputLayout, case: &'a Case) -> Result<Posed<'a>> {
        let lets = constants(&self.lets, layout, &case.given)?;
        let rules = if self.is_constant() {
            Cow::Borrowed(&self.rules)
        } else {
            Cow::Owned(complete(&self.builder, &lets)?)
        };
        let cells = match &layout.points {
            Some(points) => Cow::Owned(self.drawn(points, layout, case)?),
            None => Cow::Borrowed(case),
        };
        Ok(Posed { rules, cells, lets, numbers: layout.fields.numbers(&case.given) })
    }

    /// The grid of `size` zeros, with a 1 at each of the case's `points`.
    fn drawn(&self, points: &[Formula; 2], layout: &InputLayout, case: &Case) -> Result<Case> {
        let (size, numbers) = (self.keys.text("size"), layout.fields.numbers(&case.given));
        let sides = split_pair(size.as_deref().unwrap_or_default()).expect("`points` needs `size`");
        let [rows, cols] = sides.map(|side| Formula::parse(side)?.value(&numbers));
        let (rows, cols) = (rows?, cols?);
        if rows < 1 || cols < 1 || rows.saturating_mul(cols) > MOST_CELLS as i64 {
            return Err(invalid(phrase!(
                "a grid cannot be {rows} x {cols}; it may have 1 to {most_cells} cells",
                rows = rows,
                cols = cols,
                most_cells = MOST_CELLS
            )));
        }
        let mut cells = vec![vec![0; cols as usize]; rows as usize];
        for scope in layout.fields.scopes(&format!("{}, {}", points[0], points[1]), &case.given) {
            let (row, col) = (points[0].value(&scope)?, points[1].value(&scope)?);
            if !(0..rows).contains(&row) || !(0..cols).contains(&col) {
                return Err(invalid(phrase!(
                    "a point lies at row {row}, column {col}, counted from 0, which is outside the \
                     {rows} x {cols} grid; check the order of its coordinates",
                    row = row,
                    col = col,
                    rows = rows,
                    cols = cols
                )));
            }
            cells[row as usize][col as usize] = 1;
        }
        Ok(Case::from_rows(cols as usize, cells))
    }
}

/// The fields at `places` as the values of `let`, where the fields hold `given`.
fn constants(
    places: &[usize],
    layout: &InputLayout,
    given: &[Vec<i64>],
) -> Result<Vec<(String, Constant)>> {
    let numbers = layout.fields.numbers(given);
    let constant = |&place: &usize| {
        let (field, items) = (&layout.fields.all[place], &given[place]);
        let row = |items: &[i64]| items.iter().copied().collect::<List>();
        let letter = |&code: &i64| char::from_u32(code as u32).unwrap_or_default();
        let value = match field.lengths(&numbers)?[..] {
            _ if field.is_text() => Constant::Text(items.iter().map(letter).collect()),
            [] => items[0].into(),
            [_, cols] => {
                List::of_lists(&items.chunks(cols.max(1)).map(row).collect::<Vec<_>>())?.into()
            }
            _ => row(items).into(),
        };
        Ok((field.name.clone(), value))
    };
    places.iter().map(constant).collect()
}

fn complete(builder: &RulesBuilder, lets: &[(String, Constant)]) -> Result<Rules> {
    lets.iter()
        .fold(builder.clone(), |builder, (name, value)| builder.define(name, value.clone()))
        .build()
}
