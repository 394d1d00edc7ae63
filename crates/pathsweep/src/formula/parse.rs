//! From text to a [`Formula`], by precedence climbing over Python's grammar.

use std::ops::Range;
use std::sync::Arc;

use super::token::{self, Token};
use super::{Assignment, Binary, Expr, Formula, Function, Kind, Relation, Span, Unary};
use crate::error::{Phrase, phrase};
use crate::names::nearest;
use crate::{Error, Number, Result};

const MOST_CHARACTERS: usize = 10_000;
/// Keeps every walk over a formula well within the stack.
const MOST_NESTING: usize = 100;
pub(super) const MOST_ASSIGNMENTS: usize = 32;

/// How tightly each kind of operator binds. The [`OPERATORS`] come between `COMPARISON` and `SIGN`,
/// but for `**`, which binds tightest.
const CONDITION: u8 = 0;
const OR: u8 = 1;
const AND: u8 = 2;
const NOT: u8 = 3;
const COMPARISON: u8 = 4;
const SIGN: u8 = 11;

const OPERATORS: [(&str, Binary, u8); 12] = [
    ("|", Binary::BitOr, 5),
    ("^", Binary::BitXor, 6),
    ("&", Binary::BitAnd, 7),
    ("<<", Binary::ShiftLeft, 8),
    (">>", Binary::ShiftRight, 8),
    ("+", Binary::Add, 9),
    ("-", Binary::Subtract, 9),
    ("*", Binary::Multiply, 10),
    ("/", Binary::Divide, 10),
    ("//", Binary::FloorDivide, 10),
    ("%", Binary::Modulo, 10),
    ("**", Binary::Power, 12),
];

const RELATIONS: [(&str, Relation); 8] = [
    ("<", Relation::Order(Binary::Less)),
    ("<=", Relation::Order(Binary::LessOrEqual)),
    (">", Relation::Order(Binary::Greater)),
    (">=", Relation::Order(Binary::GreaterOrEqual)),
    ("==", Relation::Order(Binary::Equal)),
    ("!=", Relation::Order(Binary::NotEqual)),
    ("in", Relation::In),
    ("not", Relation::NotIn),
];

impl Formula {
    /// Reads one expression.
    pub fn parse(text: &str) -> Result<Self> {
        Parser::whole(text, MOST_CHARACTERS, Parser::formula)
    }

    /// Reads one expression that lists data, and so may be of any length.
    pub(super) fn parse_data(text: &str) -> Result<Self> {
        Parser::whole(text, usize::MAX, Parser::formula)
    }

    /// Reads two expressions, with a comma between them.
    pub fn parse_pair(text: &str) -> Result<[Self; 2]> {
        Parser::whole(text, MOST_CHARACTERS, |parser| {
            let first = parser.formula()?;
            parser.expect(",")?;
            Ok([first, parser.formula()?])
        })
    }
}

impl Assignment {
    /// Reads some assignments, with a semicolon or a line's end between them.
    pub fn parse_all(text: &str) -> Result<Vec<Self>> {
        Parser::whole(text, MOST_CHARACTERS, |parser| {
            let mut all = vec![parser.assignment()?];
            while (parser.starts_line() | parser.take(";")?) && parser.next != Token::End {
                if all.len() == MOST_ASSIGNMENTS {
                    let cause = phrase!("there may be {most} assignments", most = MOST_ASSIGNMENTS);
                    return Err(parser.blame(Error::rules(cause).advise("join some")));
                }
                all.push(parser.assignment()?);
            }
            if parser.text[parser.place.clone()] == *"," {
                return Err(parser.unexpected("put ; between assignments".into()));
            }
            Ok(all)
        })
    }
}

impl Span {
    /// Reads `LOW..HIGH`, or `LOW..HIGH from FIRST`.
    pub fn parse(text: &str) -> Result<Self> {
        Parser::whole(text, MOST_CHARACTERS, |parser| {
            let low = parser.formula()?;
            if !parser.take("..")? {
                let error = Error::rules("this is not a range");
                return Err(low.blame_all(error.advise("write LOW..HIGH, such as 0..3")));
            }
            let high = parser.formula()?;
            let first = parser.take("from")?.then(|| parser.formula()).transpose()?;
            Ok(Self { low, high, first })
        })
    }
}

struct Parser<'t> {
    text: &'t str,
    shared: Arc<str>,
    next: Token<'t>,
    /// Where the next token stands in the text.
    place: Range<usize>,
    /// Where the last token that was taken ended.
    taken: usize,
    nesting: usize,
}

impl<'t> Parser<'t> {
    fn whole<T>(text: &'t str, most: usize, read: fn(&mut Self) -> Result<T>) -> Result<T> {
        if text.chars().nth(most).is_some() {
            return Err(Error::rules(phrase!("a formula may have {most} characters", most = most))
                .advise("move its data to `let`"));
        }
        let (next, place) = token::read(text, 0)?;
        let mut parser = Self { text, shared: text.into(), next, place, taken: 0, nesting: 0 };
        let found = read(&mut parser)?;
        match parser.next {
            Token::End => Ok(found),
            _ => Err(parser.unexpected("put an operator before it, or leave it out".into())),
        }
    }

    fn advance(&mut self) -> Result<Token<'t>> {
        let (next, place) = token::read(self.text, self.place.end)?;
        self.taken = std::mem::replace(&mut self.place, place).end;
        Ok(std::mem::replace(&mut self.next, next))
    }

    fn symbol(&self) -> &'static str {
        if let Token::Symbol(symbol) = self.next { symbol } else { "" }
    }

    fn take(&mut self, symbol: &str) -> Result<bool> {
        Ok(self.symbol() == symbol && self.advance().map(|_| true)?)
    }

    fn expect(&mut self, symbol: &str) -> Result<()> {
        match self.take(symbol)? {
            true => Ok(()),
            false => Err(self.unexpected(phrase!("write {symbol} here", symbol = symbol))),
        }
    }

    fn starts_line(&self) -> bool {
        self.text[self.taken..self.place.start].contains('\n')
    }

    fn blame(&self, error: Error) -> Error {
        error.pointing_at(self.text, self.place.clone())
    }

    fn unexpected(&self, advice: Phrase) -> Error {
        let cause = match self.next {
            Token::End => "the formula ends too soon".into(),
            _ => phrase!("{text} is out of place", text = &self.text[self.place.clone()]),
        };
        let advice = if self.symbol() == "=" { "to compare, write ==".into() } else { advice };
        self.blame(Error::rules(cause).advise(advice))
    }

    fn too_deep(&self) -> Error {
        let cause = phrase!("a formula may be nested {most} deep", most = MOST_NESTING);
        self.blame(Error::rules(cause).advise("put its cases in a list, and index that"))
    }

    /// An expression that began at `start`, and has just ended.
    fn made(&self, start: usize, kind: Kind) -> Result<Expr> {
        let height = 1 + kind.parts().iter().map(|part| part.height).fold(0, usize::max);
        if height > MOST_NESTING {
            return Err(self.too_deep());
        }
        Ok(Expr { kind, place: start..self.taken, height })
    }

    fn wrap(&self, root: Expr) -> Formula {
        Formula { text: self.shared.clone(), root }
    }

    fn formula(&mut self) -> Result<Formula> {
        self.expression(CONDITION).map(|root| self.wrap(root))
    }

    fn assignment(&mut self) -> Result<Assignment> {
        let example = || "write NAME = VALUE, or NAME += VALUE".into();
        let (Token::Name(name), start) = (self.next.clone(), self.place.start) else {
            return Err(self.unexpected(example()));
        };
        self.advance()?;
        let target = self.made(start, Kind::Name(name.to_owned()))?;
        let before = self.symbol().strip_suffix('=');
        let operator = OPERATORS.into_iter().find(|&(symbol, ..)| Some(symbol) == before);
        if operator.is_none() && before != Some("") {
            return Err(self.unexpected(example()));
        }
        self.advance()?;
        let mut value = self.expression(CONDITION)?;
        if let Some((_, operator, _)) = operator {
            value = self.made(start, Kind::Binary(operator, Box::new([target.clone(), value])))?;
        }
        Ok(Assignment { target: self.wrap(target), value: self.wrap(value) })
    }

    /// An expression whose operators bind at least as tightly as `least`.
    fn expression(&mut self, least: u8) -> Result<Expr> {
        self.nesting += 1;
        if self.nesting > MOST_NESTING {
            return Err(self.too_deep());
        }
        let start = self.place.start;
        let mut left = self.operand(least)?;
        while let Some(tightness) = self.tightness().filter(|&tightness| tightness >= least) {
            let kind = self.operation(left, tightness)?;
            left = self.made(start, kind)?;
        }
        self.nesting -= 1;
        Ok(left)
    }

    fn operator(&self) -> Option<(&'static str, Binary, u8)> {
        OPERATORS.into_iter().find(|&(symbol, ..)| symbol == self.symbol())
    }

    fn relation(&self) -> Option<Relation> {
        RELATIONS.iter().find(|&&(symbol, _)| symbol == self.symbol()).map(|found| found.1)
    }

    /// How tightly the next token binds, if it goes between two operands.
    fn tightness(&self) -> Option<u8> {
        match self.symbol() {
            "if" => Some(CONDITION),
            "or" => Some(OR),
            "and" => Some(AND),
            _ if self.relation().is_some() => Some(COMPARISON),
            _ => self.operator().map(|(.., tightness)| tightness),
        }
    }

    /// The rest of an operation, from its operator on.
    fn operation(&mut self, left: Expr, tightness: u8) -> Result<Kind> {
        if tightness == COMPARISON {
            let (mut operands, mut relations) = (vec![left], Vec::new());
            while let Some(relation) = self.relation() {
                self.advance()?;
                if relation == Relation::NotIn {
                    self.expect("in")?;
                }
                relations.push(relation);
                operands.push(self.expression(COMPARISON + 1)?);
            }
            return Ok(Kind::Compare(operands, relations));
        }
        let operator = self.operator().map(|(_, operator, _)| operator);
        self.advance()?;
        // A power binds to the right, and its exponent may have a sign.
        let right = self.expression((tightness + 1).min(SIGN))?;
        Ok(match (operator, tightness) {
            (Some(operator), _) => Kind::Binary(operator, Box::new([left, right])),
            (_, OR) => Kind::Or(Box::new([left, right])),
            (_, AND) => Kind::And(Box::new([left, right])),
            _ => {
                self.expect("else")?;
                Kind::If(Box::new([right, left, self.expression(CONDITION)?]))
            }
        })
    }

    fn operand(&mut self, least: u8) -> Result<Expr> {
        let start = self.place.start;
        let (operator, tightness) = match self.symbol() {
            "not" if least <= NOT => (Unary::Not, NOT),
            "-" => (Unary::Negate, SIGN),
            "+" => (Unary::Plus, SIGN),
            "~" => (Unary::Invert, SIGN),
            _ => return self.indexed(),
        };
        self.advance()?;
        let kind = match (operator, self.expression(tightness)?) {
            (Unary::Negate, Expr { kind: Kind::Number(Number::Int(number)), .. }) => {
                Kind::Number(Number::Int(-number))
            }
            (_, operand) => Kind::Unary(operator, Box::new(operand)),
        };
        self.made(start, kind)
    }

    fn indexed(&mut self) -> Result<Expr> {
        let start = self.place.start;
        let atom = self.atom()?;
        if self.symbol() != "[" {
            return Ok(atom);
        }
        let mut parts = vec![atom];
        while self.take("[")? {
            parts.push(self.expression(CONDITION)?);
            parts.extend(self.more_items("]")?);
        }
        self.made(start, Kind::Index(parts))
    }

    fn atom(&mut self) -> Result<Expr> {
        let place = self.place.clone();
        if matches!(self.next, Token::End | Token::Symbol(_)) && !matches!(self.symbol(), "(" | "[")
        {
            return Err(self.unexpected("write a number, a name or a bracket here".into()));
        }
        let kind = match self.advance()? {
            Token::Number(number) => Kind::Number(number),
            Token::Text(text) => Kind::Text(text),
            Token::Name(name) if self.symbol() == "(" => {
                let function =
                    function(name).map_err(|it| it.pointing_at(self.text, place.clone()))?;
                self.advance()?;
                Kind::Call(function, self.items(")")?)
            }
            Token::Name(name) => Kind::Name(name.to_owned()),
            Token::Symbol("(") if self.symbol() != ")" => {
                let first = self.expression(CONDITION)?;
                match self.take(")")? {
                    true => first.kind,
                    false => Kind::List([first].into_iter().chain(self.more_items(")")?).collect()),
                }
            }
            open => Kind::List(self.items(if open == Token::Symbol("(") { ")" } else { "]" })?),
        };
        self.made(place.start, kind)
    }

    /// Expressions with commas between them, and then the `close` bracket.
    fn items(&mut self, close: &str) -> Result<Vec<Expr>> {
        let mut items = Vec::new();
        while !self.take(close)? {
            items.push(self.expression(CONDITION)?);
            if !self.take(",")? {
                return self.expect(close).map(|()| items);
            }
        }
        Ok(items)
    }

    /// Like [`items`](Self::items), when the first item has already been read.
    fn more_items(&mut self, close: &str) -> Result<Vec<Expr>> {
        if self.take(",")? { self.items(close) } else { self.expect(close).map(|()| Vec::new()) }
    }
}

fn function(name: &str) -> Result<Function> {
    let found = Function::ALL.into_iter().find(|&(known, _)| known == name);
    found.map(|(_, function)| function).ok_or_else(|| {
        let names = Function::ALL.map(|(name, _)| name);
        let advice = match (name, nearest(name, names)) {
            ("pow", _) => "write A ** B".into(),
            ("int" | "round", _) => "write floor or ceil".into(),
            (_, Some(near)) if name != "sum" => phrase!("did you mean {name}?", name = near),
            _ => phrase!("choose from {names}", names = names.join(", ")),
        };
        Error::rules(phrase!("unknown function {name}", name = name)).advise(advice)
    })
}
