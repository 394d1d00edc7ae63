//! A formula as it was written.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use super::{Binary, Unary};
use crate::error::phrase;
use crate::names::nearest;
use crate::{Error, Number, Result};

/// An expression, with the text that it was read from. The text may hold other expressions too.
#[derive(Clone, Debug, PartialEq)]
pub struct Formula {
    pub(super) text: Arc<str>,
    /// The whole expression.
    pub root: Expr,
}

/// A part of a formula.
#[derive(Clone, Debug)]
pub struct Expr {
    /// The kind of expression, with its operands.
    pub kind: Kind,
    /// Where it stands in the text, in bytes.
    pub place: Range<usize>,
    /// How deeply its parts are nested.
    pub(super) height: usize,
}

/// The kinds of [`Expr`].
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the variants are named as in Python's grammar")]
pub enum Kind {
    Number(Number),
    Text(String),
    Name(String),
    /// A list or a tuple.
    List(Vec<Expr>),
    Unary(Unary, Box<Expr>),
    Binary(Binary, Box<[Expr; 2]>),
    /// A chain such as `a < b <= c`: its operands, and the relation between each and the next.
    Compare(Vec<Expr>, Vec<Relation>),
    And(Box<[Expr; 2]>),
    Or(Box<[Expr; 2]>),
    /// The test, the value if it holds, and the value if not.
    If(Box<[Expr; 3]>),
    Call(Function, Vec<Expr>),
    /// An array, and then its indices. `a[i][j]` is held as `a[i, j]`.
    Index(Vec<Expr>),
}

/// One link of a chain of comparisons.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the variants name themselves")]
pub enum Relation {
    Order(Binary),
    In,
    NotIn,
}

/// A function that a formula may call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the variants name themselves")]
pub enum Function {
    Unary(Unary),
    /// A function of two or more arguments, which this operator joins.
    Binary(Binary),
    Len,
}

impl Function {
    /// Every function, by its name.
    pub const ALL: [(&str, Self); 13] = [
        ("abs", Self::Unary(Unary::Abs)),
        ("min", Self::Binary(Binary::Min)),
        ("max", Self::Binary(Binary::Max)),
        ("len", Self::Len),
        ("floor", Self::Unary(Unary::Floor)),
        ("ceil", Self::Unary(Unary::Ceil)),
        ("sqrt", Self::Unary(Unary::Sqrt)),
        ("exp", Self::Unary(Unary::Exp)),
        ("log", Self::Unary(Unary::Log)),
        ("hypot", Self::Binary(Binary::Hypot)),
        ("sin", Self::Unary(Unary::Sin)),
        ("cos", Self::Unary(Unary::Cos)),
        ("atan", Self::Unary(Unary::Atan)),
    ];
}

/// One statement of `update`. `a += b` is held as `a = a + b`.
#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    /// The name that is assigned to.
    pub target: Formula,
    /// The value that is assigned.
    pub value: Formula,
}

/// The values of a state or a choice: `LOW..HIGH`, or `LOW..HIGH from FIRST`.
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "the fields name themselves")]
pub struct Span {
    pub low: Formula,
    pub high: Formula,
    pub first: Option<Formula>,
}

/// Expressions are equal however they are spaced.
impl PartialEq for Expr {
    fn eq(&self, other: &Self) -> bool {
        self.kind == other.kind
    }
}

impl Kind {
    /// The expressions that this is made of.
    pub fn parts(&self) -> &[Expr] {
        match self {
            Self::Number(_) | Self::Text(_) | Self::Name(_) => &[],
            Self::Unary(_, part) => std::slice::from_ref(part),
            Self::Binary(_, parts) | Self::And(parts) | Self::Or(parts) => &parts[..],
            Self::If(parts) => &parts[..],
            Self::List(parts)
            | Self::Compare(parts, _)
            | Self::Call(_, parts)
            | Self::Index(parts) => parts,
        }
    }
}

impl Expr {
    /// The first of its parts, or itself, for which `test` holds.
    pub fn find(&self, test: &dyn Fn(&Self) -> bool) -> Option<&Self> {
        let in_parts = || self.kind.parts().iter().find_map(|part| part.find(test));
        Some(self).filter(|this| test(this)).or_else(in_parts)
    }

    /// The name, if this expression is just a name.
    pub fn name(&self) -> Option<&str> {
        if let Kind::Name(name) = &self.kind { Some(name) } else { None }
    }
}

impl Formula {
    /// Whether `name` stands anywhere in it.
    pub fn reads(&self, name: &str) -> bool {
        self.root.find(&|part| part.name() == Some(name)).is_some()
    }

    /// Refuses a name that is not `known`. A name that may be read only `elsewhere` gets a message
    /// that says so.
    pub fn check_names(&self, known: &[&str], elsewhere: &[&str]) -> Result<()> {
        let is_unknown = |part: &Expr| part.name().is_some_and(|name| !known.contains(&name));
        let Some(part) = self.root.find(&is_unknown) else { return Ok(()) };
        let name = part.name().unwrap_or_default();
        let unknown = || Error::rules(phrase!("unknown name {name}", name = name));
        let choose = || phrase!("choose from {names}", names = known.join(", "));
        let error = match (name, nearest(name, known.iter().copied())) {
            _ if elsewhere.contains(&name) => {
                Error::rules(phrase!("{name} cannot be read here", name = name)).advise(choose())
            }
            ("prev_cell", _) => unknown().advise(phrase!("did you mean {name}?", name = "prev")),
            ("true", _) => unknown().advise("write True"),
            ("false", _) => unknown().advise("write False"),
            ("inf" | "INF", _) => unknown().advise("to forbid a step, use `allow`"),
            _ if Function::ALL.iter().any(|&(function, _)| function == name) => {
                unknown().advise(phrase!("call it, as in {name}(...)", name = name))
            }
            (_, Some(near)) => unknown().advise(phrase!("did you mean {name}?", name = near)),
            _ if known.is_empty() => unknown().advise("give it a value with `let`"),
            _ => unknown().advise(choose()),
        };
        Err(self.blame(part, error))
    }

    /// Makes `error` show the text, and point at this `part` of it.
    pub fn blame(&self, part: &Expr, error: Error) -> Error {
        error.pointing_at(&self.text, part.place.clone())
    }

    /// Makes `error` show the text, and point at the whole formula.
    pub fn blame_all(&self, error: Error) -> Error {
        self.blame(&self.root, error)
    }
}

/// Shows the formula as it was written.
impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text[self.root.place.clone()])
    }
}
