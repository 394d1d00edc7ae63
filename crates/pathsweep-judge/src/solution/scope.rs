//! Translating a formula, given what each of its names stands for in the program.

use std::collections::BTreeMap;

use pathsweep::__private::formula::{Binary, Expr, Formula, Function, Kind, Relation, Unary};
use pathsweep::{Error, Result};

use super::term::{Bounds, Term, Type};
use super::{Target, unwritten};
use crate::invalid;

/// An array of the program.
#[derive(Clone, Debug)]
pub(super) struct Array {
    pub name: String,
    pub sizes: Vec<Term>,
    pub kind: Type,
    pub bounds: Bounds,
}

impl Array {
    pub fn item(&self, indices: &[Term]) -> Term {
        let text: String = indices.iter().map(|index| format!("[{}]", index.index())).collect();
        indices[0].target.atom(format!("{}{text}", self.name), self.kind, self.bounds)
    }
}

/// What each name of a formula stands for at one point of the program.
#[derive(Clone, Debug)]
pub(super) struct Scope {
    pub target: Target,
    numbers: BTreeMap<String, Term>,
    pub arrays: BTreeMap<String, Array>,
    /// The array of cells, or `None` if the rules have only a `size`, and so every cell is 0.
    pub grid: Option<Array>,
    /// Where the cells are characters, the formula that gives a cell's value from `char`, and the
    /// bounds of an open cell's value.
    pub cell_value: Option<(Formula, Bounds)>,
}

/// A `value`, with the `guard` that tests that it reads nothing outside an array. The value may be
/// used only where the guard holds.
pub(super) struct Guarded {
    pub guard: Term,
    pub value: Term,
}

impl Guarded {
    /// Whether the value can be read, and is true.
    pub fn holds(&self) -> Term {
        self.guard.and(&self.value)
    }
}

impl Scope {
    pub fn new(target: Target) -> Self {
        Self {
            target,
            numbers: BTreeMap::new(),
            arrays: BTreeMap::new(),
            grid: None,
            cell_value: None,
        }
    }

    pub fn define(&mut self, name: &str, term: Term) {
        self.numbers.insert(name.to_owned(), term);
    }

    pub fn get(&self, name: &str) -> &Term {
        &self.numbers[name]
    }

    /// Defines the names of one cell: those of the cell entered, or with `is_prev` of the cell
    /// left.
    pub fn place(&mut self, is_prev: bool, [row, col]: [Term; 2]) -> Result<()> {
        let names = if is_prev {
            ["prev", "prev_char", "prev_row", "prev_col"]
        } else {
            ["cell", "char", "row", "col"]
        };
        let place = [row, col];
        self.define(names[0], self.cell(&place)?);
        if let Some(grid) = self.grid.as_ref().filter(|_| self.cell_value.is_some()) {
            self.define(names[1], grid.item(&place));
        }
        names[2..].iter().zip(place).for_each(|(name, index)| self.define(name, index));
        Ok(())
    }

    fn cell(&self, place: &[Term]) -> Result<Term> {
        let Some(grid) = &self.grid else { return Ok(self.target.number(0)) };
        let Some((formula, bounds)) = &self.cell_value else { return Ok(grid.item(place)) };
        let mut scope = Self::new(self.target);
        scope.define("char", grid.item(place));
        let mut value = scope.value(formula)?.value;
        value.bounds = *bounds;
        Ok(value)
    }

    pub fn value(&self, formula: &Formula) -> Result<Guarded> {
        self.translate(&formula.root, false).map_err(|error| error.within(formula))
    }

    /// Translates `formula` as [`value`](Self::value) does, where only its truth matters.
    pub fn test(&self, formula: &Formula) -> Result<Guarded> {
        let Guarded { guard, value } =
            self.translate(&formula.root, true).map_err(|e| e.within(formula))?;
        Ok(Guarded { guard, value: value.test() })
    }

    /// The value of a formula that reads no array.
    pub fn plain(&self, text: &str) -> Result<Term> {
        Ok(self.value(&Formula::parse(text)?)?.value.numeric())
    }

    fn translate(&self, part: &Expr, is_test: bool) -> Result<Guarded> {
        let target = self.target;
        let mut guard = target.truth(true);
        // The program evaluates a part only where `reached` holds, so the part's guard need hold
        // only there.
        let mut read = |part: &Expr, is_test, reached: &Term| {
            let own = self.translate(part, is_test)?;
            guard = guard.and(&reached.not().or(&own.guard));
            Ok::<_, Error>(own.value)
        };
        let always = target.truth(true);
        let value = match &part.kind {
            Kind::Number(number) => match number {
                pathsweep::Number::Int(value) => target.number((*value).into()),
                _ => return Err(fraction()),
            },
            Kind::Text(text) => {
                target.letter(text.parse().map_err(|_| unwritten("a text as a value"))?)
            }
            Kind::Name(name) => self.numbers.get(name).cloned().ok_or_else(|| unwritten(name))?,
            Kind::List(_) => return Err(unwritten("a list as a value")),
            Kind::Unary(operator, operand) => {
                unary(*operator, &read(operand, *operator == Unary::Not, &always)?)?
            }
            Kind::Call(Function::Unary(operator), parts) => {
                unary(*operator, &read(&parts[0], false, &always)?)?
            }
            Kind::Call(Function::Len, parts) => match parts[0].name() {
                Some("grid") => self.get("rows").clone(),
                _ => self.array(&parts[0])?.sizes[0].clone(),
            },
            Kind::Binary(Binary::Divide, _) | Kind::Call(Function::Binary(Binary::Hypot), _) => {
                return Err(fraction());
            }
            Kind::Binary(operator, _) | Kind::Call(Function::Binary(operator), _) => {
                let parts = part.kind.parts();
                let first = read(&parts[0], false, &always)?;
                let next = |left: Term, right| {
                    Ok::<_, Error>(left.arithmetic(*operator, &read(right, false, &always)?))
                };
                parts[1..].iter().try_fold(first, next)?
            }
            Kind::And(parts) | Kind::Or(parts) => {
                let (is_and, left) =
                    (matches!(part.kind, Kind::And(_)), read(&parts[0], is_test, &always)?);
                let right =
                    read(&parts[1], is_test, &if is_and { left.test() } else { left.not() })?;
                match (is_test || (left.kind, right.kind) == (Type::Truth, Type::Truth), is_and) {
                    (true, true) => left.and(&right),
                    (true, false) => left.or(&right),
                    (false, true) => left.choose(&right, &target.number(0)),
                    (false, false) => left.choose(&left, &right),
                }
            }
            Kind::If(parts) => {
                let test = read(&parts[0], true, &always)?.test();
                test.choose(&read(&parts[1], false, &test)?, &read(&parts[2], false, &test.not())?)
            }
            Kind::Compare(parts, relations) => {
                let (mut all, mut left) = (always.clone(), read(&parts[0], false, &always)?);
                for (relation, right) in relations.iter().zip(&parts[1..]) {
                    let link = match (relation, &right.kind) {
                        (Relation::Order(order), _) => {
                            let right = read(right, false, &all)?;
                            std::mem::replace(&mut left, right.clone()).compare(*order, &right)
                        }
                        (_, Kind::Text(letters)) => is_among_letters(&left, letters),
                        (_, Kind::List(items)) => {
                            let mut items = items.iter().map(|item| read(item, false, &all));
                            items.try_fold(target.truth(false), |any, item| {
                                item.map(|item| any.or(&left.compare(Binary::Equal, &item)))
                            })?
                        }
                        _ => return Err(unwritten("`in` with a name")),
                    };
                    all = all.and(&if *relation == Relation::NotIn { link.not() } else { link });
                }
                all
            }
            Kind::Index(parts) => {
                let indices =
                    parts[1..].iter().map(|index| Ok(read(index, false, &always)?.numeric()));
                let Guarded { guard: is_inside, value } =
                    self.item(&parts[0], &indices.collect::<Result<Vec<_>>>()?)?;
                guard = guard.and(&is_inside);
                value
            }
        };
        Ok(Guarded { guard, value })
    }

    fn array(&self, part: &Expr) -> Result<&Array> {
        let array = part.name().and_then(|name| self.arrays.get(name));
        array.ok_or_else(|| unwritten("an array that has no name under `let`"))
    }

    fn item(&self, array: &Expr, indices: &[Term]) -> Result<Guarded> {
        let target = self.target;
        if let (Some("grid"), [row, col]) = (array.name(), indices) {
            let guard = target.atom(
                format!("is_open({}, {})", row.index(), col.index()),
                Type::Truth,
                (0, 1),
            );
            return Ok(Guarded { guard, value: self.cell(indices)? });
        }
        let array = self.array(array)?;
        // The index of a cell's column is always inside an array of length `cols`, even where the
        // bounds cannot show it, and so is its row in one of length `rows`.
        let is_inside = |(index, size): (&Term, &Term)| {
            let axes = [["row", "prev_row", "rows"], ["col", "prev_col", "cols"]];
            let is = |name: &str, term: &Term| {
                self.numbers.get(name).is_some_and(|own| own.text == term.text)
            };
            let is_known = axes
                .iter()
                .any(|[now, prev, all]| (is(now, index) || is(prev, index)) && is(all, size));
            if is_known { target.truth(true) } else { index.is_below(size) }
        };
        let guard = indices
            .iter()
            .zip(&array.sizes)
            .map(is_inside)
            .fold(target.truth(true), |all, it| all.and(&it));
        Ok(Guarded { guard, value: array.item(indices) })
    }
}

fn unary(operator: Unary, operand: &Term) -> Result<Term> {
    Ok(match operator {
        Unary::Plus | Unary::Floor | Unary::Ceil => operand.numeric(),
        Unary::Negate => operand.negated(),
        Unary::Invert => operand.negated().plus(-1),
        Unary::Not => operand.not(),
        Unary::Abs => operand.abs(),
        _ => return Err(fraction()),
    })
}

/// Whether `value` is one of `letters`. A run such as `abcdef` is tested by its ends.
pub(super) fn is_among_letters(value: &Term, letters: &str) -> Term {
    let (target, letters): (_, Vec<char>) = (value.target, letters.chars().collect());
    let runs = letters.chunk_by(|&one, &next| u32::from(one) + 1 == u32::from(next));
    runs.fold(target.truth(false), |any, run| {
        let [first, last] = [run[0], run[run.len() - 1]].map(|letter| target.letter(letter));
        any.or(&match run {
            [_] => value.compare(Binary::Equal, &first),
            _ => value
                .compare(Binary::GreaterOrEqual, &first)
                .and(&value.compare(Binary::LessOrEqual, &last)),
        })
    })
}

fn fraction() -> Error {
    invalid("a written solution has only integers; use `//`, and scale any fractions up")
}
