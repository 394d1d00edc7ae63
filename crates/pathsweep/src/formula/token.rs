//! Cutting a formula's text into tokens.

use std::ops::Range;

use crate::error::phrase;
use crate::{Error, Number, Result};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token<'t> {
    Number(Number),
    /// What stood between quotes.
    Text(String),
    Name(&'t str),
    /// An operator, a bracket or a keyword.
    Symbol(&'static str),
    End,
}

/// The longer come first, so that `<<=` is not read as `<`.
const SYMBOLS: [&str; 40] = [
    "**=", "//=", "<<=", ">>=", "**", "//", "<<", ">>", "<=", ">=", "==", "!=", "+=", "-=", "*=",
    "/=", "%=", "&=", "|=", "^=", "..", "+", "-", "*", "/", "%", "&", "|", "^", "~", "<", ">", "=",
    "(", ")", "[", "]", ",", ";", ":",
];

const KEYWORDS: [&str; 7] = ["and", "or", "not", "in", "if", "else", "from"];

/// What people write from other languages, and what to write here.
const HABITS: [(&str, &str); 10] = [
    ("&&", "write and"),
    ("||", "write or"),
    ("===", "write =="),
    ("!==", "write !="),
    ("<>", "write !="),
    ("?", "write A if TEST else B"),
    ("#", "put a character in quotes, as in '#'"),
    ("\u{2264}", "write <="),
    ("\u{2265}", "write >="),
    ("\u{2260}", "write !="),
];

/// Whether a formula would read `text` as one name.
pub(crate) fn is_name(text: &str) -> bool {
    matches!(read(text, 0), Ok((Token::Name(name), _)) if name == text)
}

/// For [`str::split`]: whether a character is one that `splits`, and in no brackets or quotes.
pub(crate) fn outside_brackets(mut splits: impl FnMut(char) -> bool) -> impl FnMut(char) -> bool {
    let (mut depth, mut quote, mut is_escaped) = (0_usize, None, false);
    move |character| {
        match (quote, character) {
            _ if std::mem::take(&mut is_escaped) => {}
            (Some(_), '\\') => is_escaped = true,
            (Some(open), _) => quote = quote.filter(|_| character != open),
            (None, '\'' | '"') if depth > 0 => quote = Some(character),
            (None, '(' | '[') => depth += 1,
            (None, ')' | ']') => depth = depth.saturating_sub(1),
            _ => {}
        }
        splits(character) && depth == 0
    }
}

/// The first token of `text` from this `offset` on, and where it stands.
pub(super) fn read(text: &str, offset: usize) -> Result<(Token<'_>, Range<usize>)> {
    let rest = text[offset..].trim_start();
    let start = text.len() - rest.len();
    let foreign = |length: usize, advice: &str| {
        Error::rules(phrase!("formulas have no {text}", text = &rest[..length]))
            .advise(advice)
            .pointing_at(text, start..start + length)
    };
    let Some(first) = rest.chars().next() else { return Ok((Token::End, start..start)) };
    if let Some((habit, advice)) = HABITS.iter().find(|(habit, _)| rest.starts_with(habit)) {
        return Err(foreign(habit.len(), advice));
    }
    let is_digit = |character: char| character.is_ascii_digit();
    let (token, length) = if rest.strip_prefix('.').unwrap_or(rest).starts_with(is_digit) {
        let word = number_at(rest);
        (number(word).map(Token::Number), word.len())
    } else if first.is_alphabetic() || first == '_' {
        let word = rest.split(|next: char| !next.is_alphanumeric() && next != '_').next();
        (Ok(word_token(word.unwrap_or(rest))), word.map_or(0, str::len))
    } else if matches!(first, '\'' | '"') {
        quoted(rest, first)
    } else if let Some(symbol) = SYMBOLS.into_iter().find(|symbol| rest.starts_with(symbol)) {
        (Ok(Token::Symbol(symbol)), symbol.len())
    } else {
        let advice = match first {
            '\u{2212}' => return Ok((Token::Symbol("-"), start..start + first.len_utf8())),
            '!' => "write not",
            '.' => "call a function by its bare name, as in sqrt(cell)",
            '\u{2018}' | '\u{2019}' | '\u{201c}' | '\u{201d}' => "write straight quotes",
            '{' | '}' => "write round brackets",
            _ => "leave it out, or put it in quotes",
        };
        return Err(foreign(first.len_utf8(), advice));
    };
    let place = start..start + length;
    Ok((token.map_err(|error| error.pointing_at(text, place.clone()))?, place))
}

fn word_token(word: &str) -> Token<'_> {
    match (word, KEYWORDS.into_iter().find(|&keyword| keyword == word)) {
        (_, Some(keyword)) => Token::Symbol(keyword),
        ("True" | "False", _) => Token::Number(Number::Int((word == "True").into())),
        _ => Token::Name(word),
    }
}

/// The start of `text` that could belong to one number. It stops before the `..` of a range.
fn number_at(text: &str) -> &str {
    let bytes = text.as_bytes();
    let belongs = |index: usize| match bytes[index] {
        b'.' => bytes.get(index + 1) != Some(&b'.'),
        b'+' | b'-' => {
            bytes[index - 1].eq_ignore_ascii_case(&b'e') && !bytes[1].eq_ignore_ascii_case(&b'x')
        }
        byte => byte.is_ascii_alphanumeric() || byte == b'_',
    };
    &text[..(0..bytes.len()).find(|&index| !belongs(index)).unwrap_or(bytes.len())]
}

fn number(word: &str) -> Result<Number> {
    let plain = word.replace('_', "").to_ascii_lowercase();
    let (digits, radix) = [("0x", 16), ("0o", 8), ("0b", 2)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((plain.strip_prefix(prefix)?, radix)))
        .unwrap_or((&plain, 10));
    let too_large = || Error::rules(phrase!("{number} overflows 64 bits", number = word));
    if !digits.is_empty() && digits.chars().all(|digit| digit.is_digit(radix)) {
        let whole = i64::from_str_radix(digits, radix);
        return whole.map(Number::Int).map_err(|_| too_large().advise("write it as a float"));
    }
    match plain.parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(Number::Float(number)),
        Ok(_) => Err(too_large().advise("to forbid a step, use `allow`")),
        Err(_) => Err(Error::rules(phrase!("{number} is not a number", number = word))
            .advise("write one like 2 or 0.5, with * before a name that it multiplies")),
    }
}

/// Reads the quoted text at the start of `rest`. Gives its token, and its length with the quotes.
fn quoted(rest: &str, quote: char) -> (Result<Token<'static>>, usize) {
    let (mut text, mut characters) = (String::new(), rest.char_indices().skip(1));
    while let Some((index, character)) = characters.next() {
        text.push(match character {
            _ if character == quote => return (Ok(Token::Text(text)), index + 1),
            '\\' => match characters.next() {
                Some((_, 'n')) => '\n',
                Some((_, 't')) => '\t',
                Some((_, plain @ ('\\' | '\'' | '"'))) => plain,
                _ => {
                    let error = Error::rules("a backslash here escapes nothing");
                    return (Err(error.advise("write two for a backslash")), index + 1);
                }
            },
            _ => character,
        });
    }
    (Err(Error::rules("this quote is never closed").advise("close it")), 1)
}
