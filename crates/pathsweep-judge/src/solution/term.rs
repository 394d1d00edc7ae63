//! Expressions in the three languages, which mean what they would in a formula.
//!
//! Each expression knows the bounds of its value. The bounds say where C++ and Java need 64 bits,
//! where their division differs from Python's, and which tests can be left out.

use std::fmt;

use pathsweep::__private::formula::Binary;

use super::Target::{self, Cpp, Java, Python};

/// No 64-bit value is further from zero.
const FAR: i128 = 1 << 63;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    Truth,
    Letter,
    Int,
    Long,
}

impl Type {
    /// The type of a sum of these two.
    pub fn wider(self, other: Self) -> Self {
        if self == Self::Long || other == Self::Long { Self::Long } else { Self::Int }
    }

    /// The narrowest type of number that holds `bounds`.
    pub fn holding((low, high): Bounds) -> Self {
        if low >= i32::MIN.into() && high <= i32::MAX.into() { Self::Int } else { Self::Long }
    }
}

/// How tightly an expression binds. The languages agree on this much, and brackets settle the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Level {
    Choice,
    Or,
    And,
    Comparison,
    Bits,
    Sum,
    Product,
    Prefix,
    Atom,
}

pub(super) type Bounds = (i128, i128);
pub(super) const ANY: Bounds = (-FAR, FAR);

/// An expression of the written program: its text, its type and the bounds of its value.
#[derive(Clone, Debug)]
pub(super) struct Term {
    pub target: Target,
    pub text: String,
    pub kind: Type,
    pub bounds: Bounds,
    level: Level,
    /// The same test the other way round, where that reads better than `not` before it.
    opposite: Option<(String, Level)>,
}

impl Target {
    /// A name, a call or an item of an array.
    pub(super) fn atom(self, text: impl Into<String>, kind: Type, bounds: Bounds) -> Term {
        let bounds = (bounds.0.clamp(-FAR, FAR), bounds.1.clamp(-FAR, FAR));
        Term { target: self, text: text.into(), kind, bounds, level: Level::Atom, opposite: None }
    }

    pub(super) fn number(self, value: i128) -> Term {
        let kind = Type::holding((value, value));
        let suffix = if kind == Type::Long { self.pick("LL", "L", "") } else { "" };
        let level = if value < 0 { Level::Prefix } else { Level::Atom };
        Term { level, ..self.atom(format!("{value}{suffix}"), kind, (value, value)) }
    }

    pub(super) fn letter(self, letter: char) -> Term {
        let code = u32::from(letter).into();
        match self {
            _ if !letter.is_ascii_graphic() || "'\\".contains(letter) => self.number(code),
            Python => self.atom(format!("ord('{letter}')"), Type::Letter, (code, code)),
            _ => self.atom(format!("'{letter}'"), Type::Letter, (code, code)),
        }
    }

    pub(super) fn truth(self, holds: bool) -> Term {
        let text = if self == Python { ["False", "True"] } else { ["false", "true"] };
        self.atom(text[usize::from(holds)], Type::Truth, (holds.into(), holds.into()))
    }
}

impl Term {
    pub fn constant(&self) -> Option<i128> {
        (self.bounds.0 == self.bounds.1).then_some(self.bounds.0)
    }

    /// Its text, in brackets unless it binds at least as tightly as `level`.
    fn within(&self, level: Level) -> String {
        if self.level >= level { self.text.clone() } else { format!("({})", self.text) }
    }

    pub fn atom(&self) -> String {
        self.within(Level::Atom)
    }

    /// Its text as one side of a comparison.
    pub fn operand(&self) -> String {
        self.within(Level::Sum)
    }

    /// An expression with these bounds; or its value, if they leave only one.
    fn derived(&self, text: String, level: Level, kind: Type, bounds: Bounds) -> Self {
        match kind {
            _ if bounds.0 != bounds.1 => Self { level, ..self.target.atom(text, kind, bounds) },
            Type::Truth => self.target.truth(bounds.0 != 0),
            _ => self.target.number(bounds.0),
        }
    }

    fn cast(&self, to: &str, kind: Type) -> Self {
        let text = format!("({to}) {}", self.within(Level::Prefix));
        Self { text, level: Level::Prefix, kind, opposite: None, ..self.clone() }
    }

    /// This term as a number. Only Java needs a truth value converted.
    pub fn numeric(&self) -> Self {
        match (self.kind, self.constant()) {
            (Type::Truth, Some(value)) => self.target.number(value),
            (Type::Truth, _) if self.target == Java => {
                self.choose(&self.target.number(1), &self.target.number(0))
            }
            _ => self.clone(),
        }
    }

    /// This term as an index or a size, for which Java needs an `int`.
    pub fn index(&self) -> Self {
        if self.target == Java && self.kind == Type::Long {
            self.cast("int", Type::Int)
        } else {
            self.numeric()
        }
    }

    fn long(&self) -> Self {
        match self.target {
            Cpp | Java if self.kind != Type::Long => {
                self.cast(self.target.pick("long long", "long", ""), Type::Long)
            }
            _ => self.clone(),
        }
    }

    /// Whether it is other than 0.
    pub fn test(&self) -> Self {
        if self.kind == Type::Truth {
            self.clone()
        } else {
            self.compare(Binary::NotEqual, &self.target.number(0))
        }
    }

    pub fn not(&self) -> Self {
        let test = self.test();
        let (text, level) = test.opposite.clone().unwrap_or_else(|| match self.target {
            Python => (format!("not {}", test.atom()), Level::Comparison),
            _ => (format!("!{}", test.atom()), Level::Prefix),
        });
        let not = self.derived(text, level, Type::Truth, (1 - test.bounds.1, 1 - test.bounds.0));
        Self { opposite: not.constant().is_none().then_some((test.text, test.level)), ..not }
    }

    pub fn and(&self, other: &Self) -> Self {
        self.test().logical(&other.test(), Level::And)
    }

    pub fn or(&self, other: &Self) -> Self {
        self.test().logical(&other.test(), Level::Or)
    }

    fn logical(&self, other: &Self, level: Level) -> Self {
        let neutral = Some((level == Level::And).into());
        match (self.constant(), other.constant()) {
            (Some(_), _) if self.constant() == neutral => return other.clone(),
            (_, Some(_)) if other.constant() != neutral => return other.clone(),
            (Some(_), _) | (_, Some(_)) => return self.clone(),
            _ => {}
        }
        let join = |left: &Self, right: &Self, level| {
            let words = if self.target == Python { ["or", "and"] } else { ["||", "&&"] };
            // An `and` within an `or` gets brackets too, for the reader.
            let side =
                |it: &Self| it.within(if it.level == level { level } else { Level::Comparison });
            (
                format!(
                    "{} {} {}",
                    side(left),
                    words[usize::from(level == Level::And)],
                    side(right)
                ),
                level,
            )
        };
        let dual = if level == Level::And { Level::Or } else { Level::And };
        let opposite = Some(join(&self.not(), &other.not(), dual));
        Self { opposite, ..self.derived(join(self, other, level).0, level, Type::Truth, (0, 1)) }
    }

    /// `then` if this holds, and else `otherwise`.
    pub fn choose(&self, then: &Self, otherwise: &Self) -> Self {
        let test = self.test();
        if let Some(holds) = test.constant() {
            return if holds != 0 { then } else { otherwise }.clone();
        }
        let (then, otherwise) = (then.numeric(), otherwise.numeric());
        let (test, first) = (test.within(Level::Or), then.within(Level::Or));
        let text = match self.target {
            Python => format!("{first} if {test} else {otherwise}"),
            _ => format!("{test} ? {first} : {otherwise}"),
        };
        let bounds = (then.bounds.0.min(otherwise.bounds.0), then.bounds.1.max(otherwise.bounds.1));
        self.derived(text, Level::Choice, then.kind.wider(otherwise.kind), bounds)
    }

    pub fn compare(&self, relation: Binary, other: &Self) -> Self {
        let (left, right) = (self.numeric(), other.numeric());
        // `signs` are the operator and its opposite. `holds` says whether the relation is true when
        // the left side is less, equal and greater.
        let (signs, holds) = match relation {
            Binary::Less => (["<", ">="], [true, false, false]),
            Binary::LessOrEqual => (["<=", ">"], [true, true, false]),
            Binary::Greater => ([">", "<="], [false, false, true]),
            Binary::GreaterOrEqual => ([">=", "<"], [false, true, true]),
            Binary::Equal => (["==", "!="], [false, true, false]),
            _ => (["!=", "=="], [true, false, true]),
        };
        let (low, high) = (left.bounds.0 - right.bounds.1, left.bounds.1 - right.bounds.0);
        let (low, high) = if left.text == right.text { (0, 0) } else { (low, high) };
        let outcomes = holds.into_iter().zip([low < 0, low <= 0 && high >= 0, high > 0]);
        let outcomes: Vec<i128> =
            outcomes.filter(|&(_, can_be)| can_be).map(|(holds, _)| holds.into()).collect();
        let bounds = (*outcomes.iter().min().unwrap_or(&0), *outcomes.iter().max().unwrap_or(&1));
        let [text, opposite] =
            signs.map(|sign| format!("{} {sign} {}", left.operand(), right.operand()));
        let test = self.derived(text, Level::Comparison, Type::Truth, bounds);
        Self {
            opposite: test.constant().is_none().then_some((opposite, Level::Comparison)),
            ..test
        }
    }

    /// Whether it is from 0 up to before `end`.
    pub fn is_below(&self, end: &Self) -> Self {
        self.compare(Binary::GreaterOrEqual, &self.target.number(0))
            .and(&self.compare(Binary::Less, end))
    }

    pub fn negated(&self) -> Self {
        let own = self.numeric();
        let bounds = (-own.bounds.1, -own.bounds.0);
        let own = if Type::holding(bounds) == Type::Long { own.long() } else { own };
        self.derived(format!("-{}", own.atom()), Level::Prefix, own.kind.wider(Type::Int), bounds)
    }

    pub fn abs(&self) -> Self {
        let (own, name) = (self.numeric(), self.target.pick("abs", "Math.abs", "abs"));
        let (low, high) = own.bounds;
        let bounds = (low.max(-high).max(0), high.max(-low));
        let own = if Type::holding(bounds) == Type::Long { own.long() } else { own };
        self.derived(format!("{name}({own})"), Level::Atom, own.kind.wider(Type::Int), bounds)
    }

    /// This term plus `amount`, which may cancel a number at its end: `n - 1` plus 1 is `n`.
    pub fn plus(&self, amount: i128) -> Self {
        let undone = format!(" {} {}", if amount > 0 { '-' } else { '+' }, amount.abs());
        let sum = self.arithmetic(
            if amount < 0 { Binary::Subtract } else { Binary::Add },
            &self.target.number(amount.abs()),
        );
        match self.text.strip_suffix(&undone).filter(|_| self.level == Level::Sum) {
            Some(rest) if rest.contains(' ') => Self { text: rest.into(), ..sum },
            Some(rest) => Self { text: rest.into(), level: Level::Prefix, ..sum },
            None => sum,
        }
    }

    /// An operator or a function of two integers. It must not be a comparison, or give a fraction.
    pub fn arithmetic(&self, operator: Binary, other: &Self) -> Self {
        let (target, mut left, mut right) = (self.target, self.numeric(), other.numeric());
        match (operator, left.constant(), right.constant()) {
            (Binary::Add, Some(0), _) | (Binary::Multiply, Some(1), _) => return right,
            (Binary::Add | Binary::Subtract, _, Some(0)) | (Binary::Multiply, _, Some(1)) => {
                return left;
            }
            (Binary::ShiftRight, ..) if target != Python && right.bounds.1 > 63 => {
                right = right.arithmetic(Binary::Min, &target.number(63));
            }
            _ => {}
        }
        let bounds = bounds(operator, left.bounds, right.bounds);
        let is_shift = matches!(operator, Binary::ShiftLeft | Binary::ShiftRight);
        let is_wide = Type::holding(bounds) == Type::Long || (is_shift && right.bounds.1 > 31);
        if is_wide && (is_shift || right.kind != Type::Long) {
            left = left.long();
        }
        let kind = left.kind.wider(if is_shift { Type::Int } else { right.kind });
        let infix = |sign: &str, level: Level| {
            let [first, second] = match level {
                Level::Sum => [Level::Sum, Level::Product],
                Level::Product => [Level::Product, Level::Prefix],
                _ => [Level::Prefix; 2],
            };
            (format!("{} {sign} {}", left.within(first), right.within(second)), level, kind)
        };
        let call = |name: &str, kind| (format!("{name}({left}, {right})"), Level::Atom, kind);
        let rounds_alike = target == Python || (left.bounds.0 >= 0 && right.bounds.0 >= 0);
        // C++ wants both arguments of one type.
        let is_mixed = left.kind != right.kind || left.kind != Type::Int && left.kind != Type::Long;
        let extreme = |name: &str| match target {
            Cpp if is_mixed => call(&format!("{name}<long long>"), Type::Long),
            Java => call(&format!("Math.{name}"), kind),
            _ => call(name, kind),
        };
        let (text, level, kind) = match operator {
            Binary::Add => infix("+", Level::Sum),
            Binary::Subtract => infix("-", Level::Sum),
            Binary::Multiply => infix("*", Level::Product),
            Binary::FloorDivide if rounds_alike => {
                infix(target.pick("/", "/", "//"), Level::Product)
            }
            Binary::Modulo if rounds_alike => infix("%", Level::Product),
            Binary::FloorDivide => {
                call(target.pick("floor_divide", "Math.floorDiv", ""), Type::Long)
            }
            Binary::Modulo => call(target.pick("floor_modulo", "Math.floorMod", ""), Type::Long),
            Binary::Power => call(target.pick("power", "power", "pow"), Type::Long),
            Binary::BitAnd => infix("&", Level::Bits),
            Binary::BitOr => infix("|", Level::Bits),
            Binary::BitXor => infix("^", Level::Bits),
            Binary::ShiftLeft => infix("<<", Level::Bits),
            Binary::ShiftRight => infix(">>", Level::Bits),
            Binary::Min => extreme("min"),
            Binary::Max => extreme("max"),
            _ => unreachable!("{operator:?} is not arithmetic on integers"),
        };
        self.derived(text, level, kind, bounds)
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

fn bounds(operator: Binary, left: Bounds, right: Bounds) -> Bounds {
    let corners = |operation: fn(i128, i128) -> i128| {
        let corners = [left.0, left.1].map(|a| [right.0, right.1].map(|b| operation(a, b)));
        corners
            .into_iter()
            .flatten()
            .fold((FAR, -FAR), |(low, high), it| (low.min(it), high.max(it)))
    };
    let size = |(low, high): Bounds| high.max(-low);
    let are_not_negative = left.0 >= 0 && right.0 >= 0;
    let up_to = |size: i128| (if are_not_negative { 0 } else { -size }, size);
    match operator {
        Binary::Add => corners(|a, b| a + b),
        Binary::Subtract => corners(|a, b| a - b),
        Binary::Multiply => corners(|a, b| a * b),
        Binary::Min => corners(i128::min),
        Binary::Max => corners(i128::max),
        Binary::ShiftLeft => corners(|a, b| a << b.clamp(0, 63)),
        Binary::ShiftRight => corners(|a, b| a >> b.clamp(0, 63)),
        Binary::FloorDivide => up_to(size(left)),
        Binary::Modulo => ((right.0 + 1).min(0), (right.1 - 1).max(0)),
        Binary::BitAnd if right.0 >= 0 => (0, right.1),
        Binary::Power => {
            let most = size(left).max(1).saturating_pow(right.1.clamp(0, 64) as u32).min(FAR);
            (if left.0 >= 0 { 0 } else { -most }, most)
        }
        _ => up_to(2 * size(left).max(size(right))),
    }
}
