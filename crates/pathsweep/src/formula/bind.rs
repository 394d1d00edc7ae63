//! Giving a formula's names their meanings, and so turning it into [`Code`].

use super::{Array, Binary, Code, Expr, Formula, Function, Id, Kind, List, Relation, SLOTS, Unary};
use crate::error::{Phrase, phrase};
use crate::{Error, ErrorKind, Number, Result};

/// Chains of comparisons and `in` take an operand more than once, so nesting them multiplies the work.
const MOST_WORK: usize = 50_000;

/// What a name stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Meaning {
    Number(Id),
    /// The array at this index in [`Code::arrays`].
    Array(usize),
    /// A text, as the array at this index. A text of one character also serves as a number.
    Text(usize),
}

/// The names that a formula may read.
#[derive(Clone, Default)]
pub(crate) struct Scope(Vec<(String, Meaning)>);

impl Scope {
    /// Gives `name` a meaning, in place of any that it had.
    pub fn define(&mut self, name: &str, meaning: Meaning) {
        self.0.push((name.to_owned(), meaning));
    }

    pub fn define_number(&mut self, name: &str, formula: Id) {
        self.define(name, Meaning::Number(formula));
    }

    pub fn get(&self, name: &str) -> Option<Meaning> {
        self.0.iter().rfind(|(known, _)| known == name).map(|&(_, meaning)| meaning)
    }
}

impl Code<'_> {
    pub fn bind(&mut self, formula: &Formula, scope: &Scope) -> Result<Id> {
        let id = Binder { code: self, formula, scope }.number(&formula.root)?;
        if self.work(id) > MOST_WORK {
            let cause =
                phrase!("this formula takes over {most} operations a step", most = MOST_WORK);
            return Err(
                formula.blame_all(Error::rules(cause).advise("look its cases up in a list"))
            );
        }
        Ok(id)
    }

    /// The value of a formula that reads no variable.
    pub fn bind_constant(&mut self, formula: &Formula, scope: &Scope) -> Result<Number> {
        let id = self.bind(formula, scope)?;
        self.evaluate(id, &[Number::Int(0); SLOTS]).map_err(|fault| {
            let cause = |does| phrase!("this formula {does}", does = does);
            formula.blame_all(fault.error(ErrorKind::Rules, cause))
        })
    }
}

/// Walks the syntax of one formula, and adds its operations to the code.
struct Binder<'b, 'a> {
    code: &'b mut Code<'a>,
    formula: &'b Formula,
    scope: &'b Scope,
}

impl Binder<'_, '_> {
    fn refuse<T>(&self, part: &Expr, cause: impl Into<Phrase>, advice: &str) -> Result<T> {
        Err(self.formula.blame(part, Error::rules(cause.into()).advise(advice)))
    }

    fn meaning(&self, part: &Expr, name: &str) -> Result<Meaning> {
        match self.scope.get(name) {
            Some(meaning) => Ok(meaning),
            None => {
                let cause = phrase!("{name} has no value here", name = name);
                self.refuse(part, cause, "give it one with `let`")
            }
        }
    }

    fn number(&mut self, part: &Expr) -> Result<Id> {
        Ok(match &part.kind {
            Kind::Number(number) => self.code.constant(*number),
            Kind::Text(text) => match List::of_text(text).entries() {
                &[character] => self.code.constant(character),
                _ => return self.not_a_number(part),
            },
            Kind::Name(name) => match self.meaning(part, name)? {
                Meaning::Number(id) => id,
                Meaning::Text(array) if self.code.arrays[array].size() == (1, 1) => {
                    self.code.read(array, &[])
                }
                _ => return self.not_a_number(part),
            },
            Kind::List(_) => return self.not_a_number(part),
            Kind::Unary(operator, operand) => {
                let operand = self.operand(operand, *operator == Unary::Invert)?;
                self.code.unary(*operator, operand)
            }
            Kind::Binary(operator, operands) => {
                let left = self.operand(&operands[0], operator.is_bitwise())?;
                let right = self.operand(&operands[1], operator.is_bitwise())?;
                self.code.binary(*operator, left, right)
            }
            Kind::Compare(operands, relations) => {
                let (mut left, mut links) = (None, Vec::new());
                for (&relation, pair) in relations.iter().zip(operands.windows(2)) {
                    let first = left.take().map_or_else(|| self.number(&pair[0]), Ok)?;
                    links.push(match relation {
                        Relation::Order(operator) => {
                            let right = *left.insert(self.number(&pair[1])?);
                            self.code.binary(operator, first, right)
                        }
                        Relation::In => self.is_in(first, &pair[1])?,
                        Relation::NotIn => {
                            let is_in = self.is_in(first, &pair[1])?;
                            self.code.unary(Unary::Not, is_in)
                        }
                    });
                }
                self.joined(&links, &|code, left, right| code.and(left, right))
            }
            Kind::And(operands) => {
                let operands = self.numbers(&operands[..])?;
                self.code.and(operands[0], operands[1])
            }
            Kind::Or(operands) => {
                let operands = self.numbers(&operands[..])?;
                self.code.or(operands[0], operands[1])
            }
            Kind::If(parts) => {
                let parts = self.numbers(&parts[..])?;
                self.code.select(parts[0], parts[1], parts[2])
            }
            Kind::Call(function, arguments) => self.call(part, *function, arguments)?,
            Kind::Index(parts) => self.entry(part, &parts[0], &parts[1..])?,
        })
    }

    fn not_a_number<T>(&self, part: &Expr) -> Result<T> {
        let advice = "pick one entry by its index, or test with in";
        self.refuse(part, "this is an array, where a number is needed", advice)
    }

    fn numbers(&mut self, parts: &[Expr]) -> Result<Vec<Id>> {
        parts.iter().map(|part| self.number(part)).collect()
    }

    fn operand(&mut self, part: &Expr, is_bitwise: bool) -> Result<Id> {
        let id = self.number(part)?;
        if is_bitwise && self.code.is_float(id) {
            return self.refuse(part, "this is a float, which has no bits to work on", "use floor");
        }
        Ok(id)
    }

    /// Joins one or more operands in order. The tree is balanced, so that it stays shallow.
    fn joined(&mut self, operands: &[Id], join: &dyn Fn(&mut Code<'_>, Id, Id) -> Id) -> Id {
        if let &[only] = operands {
            return only;
        }
        let (left, right) = operands.split_at(operands.len().div_ceil(2));
        let (left, right) = (self.joined(left, join), self.joined(right, join));
        join(self.code, left, right)
    }

    fn is_in(&mut self, value: Id, list: &Expr) -> Result<Id> {
        let mut tests = vec![self.code.constant(0)];
        for item in self.items(list)? {
            tests.push(self.code.binary(Binary::Equal, value, item));
        }
        Ok(self.joined(&tests, &|code, left, right| code.or(left, right)))
    }

    /// The items of a written list, or the entries of an array of one dimension, less its walls.
    fn items(&mut self, part: &Expr) -> Result<Vec<Id>> {
        if let Kind::List(items) = &part.kind {
            return self.numbers(items);
        }
        let array = self.array(part)?;
        let array = &self.code.arrays[array];
        if array.rank != 1 {
            return self.refuse(part, "this array has rows", "give a list, or a text");
        }
        let entries = (0..array.shape[2] as i64).filter_map(|index| array.get([0, 0, index]).ok());
        let entries: Vec<_> = entries.collect();
        Ok(entries.into_iter().map(|entry| self.code.constant(entry)).collect())
    }

    fn array(&mut self, part: &Expr) -> Result<usize> {
        match &part.kind {
            Kind::Text(_) | Kind::List(_) => {
                let list = List::written(part, &mut |item| {
                    let id = self.number(item)?;
                    match self.code.value(id) {
                        Some(value) => Ok(value),
                        None => {
                            let cause = "a list that is indexed may hold only constants";
                            self.refuse(item, cause, "write A if TEST else B")
                        }
                    }
                })?;
                return Ok(self.code.add(Array::of_list(&list)));
            }
            Kind::Name(name) => {
                if let Meaning::Array(array) | Meaning::Text(array) = self.meaning(part, name)? {
                    return Ok(array);
                }
            }
            _ => {}
        }
        self.refuse(part, "this is a number, where an array is needed", "name an array with `let`")
    }

    fn entry(&mut self, whole: &Expr, array: &Expr, indices: &[Expr]) -> Result<Id> {
        let array = self.array(array)?;
        let rank = self.code.arrays[array].rank;
        if indices.len() != rank {
            let takes = ["a[i]", "a[i, j]", "a[i, j, k]"][rank - 1];
            let cause = phrase!("an entry of this array is written as {takes}", takes = takes);
            return self.refuse(whole, cause, "give an index for each dimension");
        }
        let indices = self.numbers(indices)?;
        Ok(self.code.read(array, &indices))
    }

    fn call(&mut self, whole: &Expr, function: Function, arguments: &[Expr]) -> Result<Id> {
        Ok(match (function, arguments) {
            (Function::Len, [array]) => self.length(array)?,
            (Function::Unary(operator), [argument]) => {
                let argument = self.number(argument)?;
                self.code.unary(operator, argument)
            }
            (Function::Unary(Unary::Log), [_, _]) => {
                let arguments = self.numbers(arguments)?;
                let [of, base] = [0, 1].map(|index| self.code.unary(Unary::Log, arguments[index]));
                self.code.binary(Binary::Divide, of, base)
            }
            (Function::Binary(operator), [_, ..]) => {
                let operands = match arguments {
                    [list] if operator != Binary::Hypot => self.items(list)?,
                    _ => self.numbers(arguments)?,
                };
                if operands.len() < 1 + usize::from(operator == Binary::Hypot) {
                    return self.refuse(
                        whole,
                        "this call has too few numbers",
                        "give it two or more",
                    );
                }
                self.joined(&operands, &|code, left, right| code.binary(operator, left, right))
            }
            (Function::Binary(_), _) => {
                return self.refuse(whole, "this call has too few numbers", "give it two or more");
            }
            _ => return self.refuse(whole, "this function takes one argument", "give it one"),
        })
    }

    /// `len(a)`, or `len(a[i])`, which is the same for every row.
    fn length(&mut self, part: &Expr) -> Result<Id> {
        let (array, axis) = match &part.kind {
            Kind::Index(parts) => (self.array(&parts[0])?, parts.len() - 1),
            _ => (self.array(part)?, 0),
        };
        let Array { shape, rank, .. } = self.code.arrays[array];
        if axis >= rank {
            return self.refuse(part, "this is a number, which has no length", "drop an index");
        }
        Ok(self.code.constant(shape[3 - rank + axis] as i64))
    }
}
