//! Skips what comes before the data: blank lines, comments, titles and the names of columns.

use pathsweep::__private::{Message, phrase};
use pathsweep::{Error, Result};

use super::brackets::Brackets;
use super::characters;
use super::fields::{SPACE, blanks, is_line_end, unquote};
use super::parser::{Text, long_gap, on};
use super::rows::no_numbers;
use super::sample::{self, Judge, Line, SAMPLE};
use crate::bytes::window::MAX_GAP;
use crate::error::{invalid, quote};
use crate::format::{Format, Header};
use crate::settings::Settings;
use crate::tabular::{KEPT_TITLES, or_wall};

/// The most lines of titles and comments.
const MAX_TITLES: usize = 10_000;

pub(super) struct Title {
    pub number: u64,
    text: Vec<u8>,
    is_whole: bool,
}

impl Title {
    pub fn new(number: u64, line: Line<'_>) -> Self {
        Self { number, text: line.text.into(), is_whole: line.is_whole }
    }

    pub fn line(&self) -> Line<'_> {
        Line { text: &self.text, is_whole: self.is_whole }
    }
}

/// What was above the data.
#[derive(Default)]
pub(super) struct Above {
    pub titles: Vec<Title>,
    /// The grammar, if the data is in brackets.
    pub brackets: Option<Brackets>,
}

/// Moves `text` to the first row, or to the first bracket.
pub(super) fn skip(
    text: &mut Text,
    settings: &Settings,
    judge: Judge<'_>,
    notes: &mut Vec<Message>,
) -> Result<Above> {
    let mut above = Above::default();
    let mut delimiter = None;
    for _ in 0..=MAX_TITLES {
        let wants_names = settings.header == Header::Names && above.titles.is_empty();
        if !wants_names && skip_to_empty_row(text, settings, judge)? {
            return Ok(above);
        }
        skip_blank_lines(text, judge)?;
        let number = text.line;
        let Some(line) = sample::lines(text.text()).next() else {
            return Err(nothing_below(&above, number, settings));
        };
        let trimmed = &line.text[blanks(line.text, SPACE)..];
        if line.text.contains(&0) {
            let error = invalid("this is not text, nor a format that can be read");
            return Err(on(number)(
                error.advise("save the grid as text, .npy, .npz, PNG, TIFF or .xlsx"),
            ));
        } else if trimmed.starts_with(b"{") && settings.header != Header::Names {
            let error = invalid(phrase!("{text} starts an object or a set", text = quote(trimmed)));
            return Err(on(number)(error.advise("give just the rows, like [[1,2],[3,4]]")));
        } else if judge.is_comment(line.text) {
            if is_walled_row(text.text(), judge) {
                let doubt = Message::new("this may be a comment, or a row that starts with a wall");
                let doubt = or_wall(doubt.advise("remove it"), b"#", settings.purpose);
                return Err(on(number)(invalid(doubt)));
            }
        } else if settings.format != Format::Digits
            && let Some((brackets, start)) = Brackets::recognise(line.text, judge.spelling)
        {
            text.consume(start);
            return Ok(Above { brackets: Some(brackets), ..above });
        } else {
            let is_title = match settings.header {
                Header::None => false,
                _ if wants_names => true,
                _ if settings.format == Format::Digits => {
                    !characters::starts_rows(text.text(), judge)
                }
                _ => !has_cells(line, judge, || {
                    *delimiter.get_or_insert_with(|| judge.delimiter(text.text()))
                }),
            };
            if !is_title {
                return Ok(above);
            }
            let is_noted = settings.notes_titles || is_like_data(line, judge);
            if settings.header != Header::Names && is_noted && notes.is_empty() {
                let note = phrase!(
                    "line {line}, {text}, has no numbers and was skipped",
                    line = number,
                    text = quote(line.text)
                );
                notes.push(Message::new(note).suggest("keep it as data", "header", Header::None));
            }
            above.titles.drain(..above.titles.len().saturating_sub(KEPT_TITLES - 1));
            above.titles.push(Title::new(number, line));
        }
        skip_line(text)?;
    }
    let cause = phrase!("over {most} lines come before any number", most = MAX_TITLES);
    Err(on(text.line)(invalid(cause).advise("check that this is a grid")))
}

/// Whether the comment that starts `sample` is all numbers and `#`, as many as the next line has.
fn is_walled_row(sample: &[u8], judge: Judge<'_>) -> bool {
    let mut lines = sample::lines(sample).filter(|line| !line.text.is_empty());
    let (Some(line), Some(next)) = (lines.next(), lines.next()) else { return false };
    let width = |line: Line<'_>| {
        let is_cell = |piece| piece == b"#" || judge.spelling.is_cell(piece);
        judge.pieces(line.text).all(is_cell).then(|| judge.pieces(line.text).count())
    };
    width(line) > Some(1) && width(line) == width(next)
}

fn has_cells(line: Line<'_>, judge: Judge<'_>, delimiter: impl FnOnce() -> u8) -> bool {
    let is_cell = |field: &[u8]| judge.spelling.is_cell(field);
    // A row with another separator than the rest is a mistake, not a title.
    judge.is_mostly_cells(line.text)
        || line.text.iter().any(u8::is_ascii_digit) | judge.pieces(line.text).any(is_cell)
            && line.fields(delimiter()).into_iter().any(is_cell)
}

/// Whether a line with no numbers is still a little like a row: `x x x`, `####` or `5% 7%`.
fn is_like_data(line: Line<'_>, judge: Judge<'_>) -> bool {
    let pieces: Vec<_> = judge.pieces(line.text).map(unquote).take(64).collect();
    let is_spoilt_number = |piece: &&[u8]| {
        matches!(piece, [b'0'..=b'9', ..] | [b'-' | b'$' | b'(' | b'"', b'0'..=b'9', ..])
    };
    let repeats = match pieces[..] {
        [piece] => piece.iter().all(|&byte| byte == b'#'),
        _ => pieces.windows(2).all(|pair| pair[0] == pair[1] && !pair[0].starts_with(b"---")),
    };
    repeats || pieces.iter().all(is_spoilt_number)
}

#[cold]
fn nothing_below(above: &Above, line: u64, settings: &Settings) -> Error {
    let Some(title) = above.titles.last() else { return no_numbers(line) };
    let cause = phrase!(
        "{text} has no number as a field, and no row of numbers follows",
        text = quote(&title.text)
    );
    let error = invalid(cause).advise("correct it");
    let lines: Vec<_> = above.titles.iter().map(|title| &title.text[..]).collect();
    let or_characters = characters::remedy(error, &lines, settings);
    on(title.number)(or_characters.point_to("name the separator", "delimiter"))
}

/// If rows of empty cells are kept, skips blank lines, and tells whether such a row comes next with
/// rows of numbers below it.
pub(super) fn skip_to_empty_row(
    text: &mut Text,
    settings: &Settings,
    judge: Judge<'_>,
) -> Result<bool> {
    if !settings.keeps_empty_rows() || settings.format == Format::Digits {
        return Ok(false);
    }
    let is_blank = |line: &Line<'_>| line.text.iter().all(|&byte| byte == SPACE);
    while text.offset() <= MAX_GAP {
        let blank = sample::lines(text.peek(SAMPLE)?).next().filter(is_blank);
        let Some(length) = blank.map(|line| line.text.len()) else { break };
        text.consume(length);
        text.take_line_end()?;
    }
    let is_empty = |line: &Line<'_>| judge.pieces(line.text).next().is_none();
    let mut lines = sample::lines(text.text());
    Ok(lines.next().is_some_and(|line| is_empty(&line))
        && lines.find(|line| !is_empty(line)).is_some_and(|line| {
            !judge.is_comment(line.text) && has_cells(line, judge, || judge.delimiter(text.text()))
        }))
}

/// Consumes lines of separators alone, and leaves a whole sample in sight.
pub(super) fn skip_blank_lines(text: &mut Text, judge: Judge<'_>) -> Result<()> {
    loop {
        while text.offset() <= MAX_GAP && text.take_line_end()? {}
        if text.offset() > MAX_GAP {
            return Err(long_gap(text.line));
        }
        let line = sample::lines(text.peek(SAMPLE)?).next();
        let blank = line.filter(|line| judge.pieces(line.text).next().is_none());
        let Some(length) = blank.map(|line| line.text.len()) else { return Ok(()) };
        text.consume(length);
    }
}

pub(super) fn skip_line(text: &mut Text) -> Result<()> {
    while text.offset() <= MAX_GAP {
        let rest = text.peek(1)?;
        let (end, all) = (rest.iter().position(|&byte| is_line_end(byte)), rest.len());
        text.consume(end.unwrap_or(all));
        if text.take_line_end()? || all == 0 {
            return Ok(());
        }
    }
    Err(long_gap(text.line))
}
