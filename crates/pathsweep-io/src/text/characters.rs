//! A row a line, a cell a character: a digit, or whatever the rule `cells` names.

use pathsweep::__private::{Message, phrase};
use pathsweep::{Error, Result};

use super::fields::{self, BYTE_ORDER_MARK, SPACE, blank, blanks, is_line_end};
use super::layout::TextLayout;
use super::parser::{Flow, Text, at};
use super::rows::Rows;
use super::sample::{self, Judge, SAMPLE};
use super::spelling::Spelling;
use super::titles::skip_line;
use crate::bytes::window::MAX_GAP;
use crate::error::{invalid, quote};
use crate::format::{Format, Header};
use crate::settings::{Purpose, Settings};
use crate::tabular::{FirstRow, Medium, SAMPLE_ROWS, Size, or_wall};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct CharacterRows {
    /// Whether a blank has followed a cell on this line, so that only blanks may follow.
    is_over: bool,
}

impl CharacterRows {
    /// Reads a run of cells, a wall, some blanks or a line end.
    pub fn step(&mut self, text: &mut Text, rows: &mut Rows) -> Result<Flow> {
        let (line, rest) = (text.line, text.text());
        if rest.first().is_none_or(|&byte| is_line_end(byte)) {
            if rows.col() > 0 {
                rows.end(line).map_err(at(line, rows.col()))?;
            }
            self.is_over = false;
            return Ok(if text.take_line_end()? { Flow::More } else { Flow::End });
        }
        let here = at(line, rows.col());
        let wall =
            rows.spelling.wall_token().filter(|wall| !wall.is_empty() && rest.starts_with(wall));
        let (wall, character) = (wall.map(<[u8]>::len), first_character(rest));
        // Blanks at the end of a line cannot be seen, so they are cells only if they are named.
        let is_unseen = blank(rest, SPACE) > 0
            && !is_named(&rows.spelling, character)
            && rest.get(blanks(rest, SPACE)).is_none_or(|&byte| is_line_end(byte));
        let value = rows.spelling.character(character).filter(|_| !is_unseen);
        let length = match (wall, value, blank(rest, SPACE)) {
            (None, None, length @ 1..) => {
                self.is_over = rows.col() > 0;
                length
            }
            _ if self.is_over => {
                let error = invalid("a blank comes between cells").advise("remove it");
                return Err(here(match rows.spelling.characters {
                    Some(_) => error.advise("give it a value in `cells`"),
                    None => error.suggest("split at blanks", "format", Format::Auto),
                }));
            }
            (Some(length), ..) => rows.push(&rest[..length]).map_err(here).map(|()| length)?,
            (None, Some(_), _)
                if rows.spelling.characters.is_none() && rows.col() < rows.room() =>
            {
                let room = rows.room() - rows.col();
                let count = rest.iter().take(room).take_while(|byte| byte.is_ascii_digit()).count();
                rows.extend(rest[..count].iter().map(|digit| i32::from(digit - b'0')));
                count
            }
            (None, Some(value), _) => {
                let field = &rest[..character.len_utf8()];
                rows.push_value(value, field).map_err(here)?;
                field.len()
            }
            (None, None, _) => {
                let character = character.to_string();
                let text = quote(character.as_bytes());
                return Err(here(match rows.spelling.characters {
                    Some(_) => invalid(phrase!("{text} has no value", text = text))
                        .advise("correct it")
                        .advise("give it a value in `cells`"),
                    None => {
                        let fault = Message::new(phrase!("{text} is not a digit", text = text));
                        invalid(or_wall(
                            fault.advise("correct it"),
                            character.as_bytes(),
                            rows.spelling.purpose,
                        ))
                    }
                }));
            }
        };
        text.consume(length);
        Ok(Flow::More)
    }
}

fn is_named(spelling: &Spelling, character: char) -> bool {
    spelling.characters.iter().flat_map(|all| all.iter()).any(|(named, _)| named == character)
}

/// Refuses blanks that `else` would take for cells, if they may just as well be there for layout:
/// that is, if they begin every row, or stand between all the other characters of every row.
fn check_blanks(sample: &[u8], spelling: &Spelling) -> Result<()> {
    let rows = || {
        let lines = sample::lines(sample)
            .map(|line| String::from_utf8_lossy(line.text.trim_ascii_end()).into_owned());
        lines.filter(|line| !line.is_empty())
    };
    let is_spaced =
        |row: String| row.chars().skip(1).step_by(2).all(|it| it == ' ') && row.len() > 1;
    let is_for_the_eye = rows().all(|row| row.starts_with(' ')) || rows().all(is_spaced);
    if is_for_the_eye
        && rows().count() > 0
        && spelling.character(' ').is_some()
        && !is_named(spelling, ' ')
    {
        return Err(invalid(
            "every row has blanks before or between its characters, which may or may not be cells",
        )
        .advise("remove them")
        .advise("give the blank a value of its own in `cells`"));
    }
    Ok(())
}

/// The first character of `text`, or the replacement character if the bytes are not UTF-8.
fn first_character(text: &[u8]) -> char {
    let chunk = text[..text.len().min(4)].utf8_chunks().next();
    chunk.and_then(|chunk| chunk.valid().chars().next()).unwrap_or(char::REPLACEMENT_CHARACTER)
}

/// Moves `text` to the first row, under the rule `cells`. Any character may be a cell there, so no
/// line is taken for a comment, nor for a title unless the user says so.
pub(super) fn read_layout(
    text: &mut Text,
    settings: &Settings,
    spelling: &Spelling,
) -> Result<TextLayout> {
    let (judge, mut layout) = (Judge { spelling, stated: None }, TextLayout::default());
    if text.peek(3)?.starts_with(BYTE_ORDER_MARK) {
        text.consume(BYTE_ORDER_MARK.len());
    }
    while text.offset() <= MAX_GAP && text.take_line_end()? {}
    if settings.header == Header::Names {
        skip_line(text)?;
        return check_blanks(text.peek(SAMPLE)?, spelling).map(|()| layout);
    }
    let line = sample::lines(text.peek(SAMPLE)?).next().map_or(Vec::new(), |line| line.text.into());
    let size = Size::of(text.line, fields::split(&line, SPACE).map(sample::whole_number));
    match first_row(text, settings, judge, size)? {
        FirstRow::Size(size) => {
            layout.size = Some(size);
            skip_line(text)?;
        }
        FirstRow::Data { doubt } => {
            let is_unnamed = |character| spelling.character(character).is_none();
            let has_unnamed = String::from_utf8_lossy(line.trim_ascii()).contains(is_unnamed);
            (layout.doubt, layout.maybe_title) = (doubt, has_unnamed.then_some(text.line));
        }
        FirstRow::Names { .. } => skip_line(text)?,
    }
    check_blanks(text.peek(SAMPLE)?, spelling).map(|()| layout)
}

/// The lines of `sample` that are not blank, less the blanks round them.
fn lines(sample: &[u8]) -> impl Iterator<Item = &[u8]> {
    let trimmed = sample::lines(sample).map(|line| &line.text[blanks(line.text, SPACE)..]);
    trimmed.map(<[u8]>::trim_ascii_end).filter(|line| !line.is_empty())
}

/// The first lines of `sample`. They are kept so that, after an error, [`remedy`] can judge whether
/// the text is a map of characters.
pub(super) fn first_lines(sample: &[u8]) -> Vec<Vec<u8>> {
    lines(sample).take(SAMPLE_ROWS).map(Into::into).collect()
}

/// Adds a remedy to `error` if the last of `lines` look like a map with a character to a cell. A
/// `#` or an `X` is proposed as a wall, and whatever else is no digit as a cell of 1.
pub(super) fn remedy(error: Error, lines: &[impl AsRef<[u8]>], settings: &Settings) -> Error {
    let lines: Vec<_> =
        lines.iter().map(|line| String::from_utf8_lossy(line.as_ref().trim_ascii())).collect();
    let width = lines.last().map_or(0, |line| line.chars().count());
    let rows = lines.iter().rev().take_while(|line| line.chars().count() == width);
    let mut others: Vec<char> =
        rows.clone().flat_map(|line| line.chars()).filter(|c| !c.is_ascii_digit()).collect();
    others.sort_unstable();
    others.dedup();
    let is_plain = |c: &char| c.is_alphabetic() || "#.*@$+_~^|■□".contains(*c);
    let is_map = width > 1
        && rows.count() > 1
        && (1..=8).contains(&others.len())
        && others.iter().all(is_plain);
    if !is_map || settings.purpose != Purpose::Cells {
        return error;
    }
    let value = |c: &char| format!("{c}={}", if "#Xx■".contains(*c) { "wall" } else { "1" });
    let cells: Vec<_> = others.iter().map(value).collect();
    error.suggest("take each character as a cell", "cells", cells.join(","))
}

/// How many cells a line would have. A wall's token is one, however long.
fn width(line: &[u8], judge: Judge<'_>) -> usize {
    let line = String::from_utf8_lossy(line);
    match judge.spelling.wall_token().filter(|wall| !wall.is_empty()) {
        Some(wall) => line.replace(&*String::from_utf8_lossy(wall), "#").chars().count(),
        None => line.chars().count(),
    }
}

fn has_digits(line: &[u8], judge: Judge<'_>) -> bool {
    let digits = line.iter().filter(|byte| byte.is_ascii_digit()).count();
    line.first().is_some_and(u8::is_ascii_digit)
        || 2 * digits > line.len()
        || judge
            .spelling
            .wall_token()
            .is_some_and(|wall| !wall.is_empty() && line.starts_with(wall))
}

/// Whether the first line of `sample` is a row and not a title. One like `S.#` is a row, to be
/// refused, if it is one word as wide as the next line.
pub(super) fn starts_rows(sample: &[u8], judge: Judge<'_>) -> bool {
    let mut lines = lines(sample);
    let Some(line) = lines.next() else { return false };
    let is_like = |next: &[u8]| {
        // A title may be underlined, and the line of dashes is then as wide as the title.
        let is_rule = next.iter().all(|byte| b"-=".contains(byte));
        width(line, judge) == width(next, judge) && !is_rule
    };
    has_digits(line, judge) || !line.contains(&SPACE) && lines.next().is_some_and(is_like)
}

/// Whether the first line of `sample` does not look like digits. It was then taken for a row only
/// because of its width, and may be a title.
pub(super) fn may_be_title(sample: &[u8], judge: Judge<'_>) -> bool {
    lines(sample).next().is_some_and(|line| !has_digits(line, judge))
}

/// Judges the first line, which reads as `size` if it is one or two whole numbers.
pub(super) fn first_row(
    text: &Text,
    settings: &Settings,
    judge: Judge<'_>,
    size: Option<Size>,
) -> Result<FirstRow> {
    if let Some(stated) = FirstRow::stated(settings.header, size, Medium::Spaced.row(text.line))? {
        return Ok(stated);
    }
    let mut widths = lines(text.text()).map(|line| width(line, judge));
    let (Some(size), Some(first), Some(next), Header::Auto) =
        (size, widths.next(), widths.next(), settings.header)
    else {
        return Ok(FirstRow::Data { doubt: None });
    };
    let is_size = size.cols.is_some() || first != next && !settings.rules.is_ragged();
    Ok(if is_size { FirstRow::Size(size) } else { FirstRow::Data { doubt: Some(size) } })
}
