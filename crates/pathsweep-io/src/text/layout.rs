//! Decides from the first lines how a text is laid out.

use pathsweep::__private::{Message, phrase};
use pathsweep::Result;

use super::characters::{self, CharacterRows};
use super::fields::SPACE;
use super::parser::{Grammar, Text, on};
use super::sample::{self, Judge, Line, SAMPLE, whole_number};
use super::spelling::Spelling;
use super::table::{Tail, TextTable};
use super::titles::{self, Title};
use crate::error::invalid;
use crate::format::{Format, Header};
use crate::settings::{Purpose, Settings, misfit};
use crate::tabular::{Columns, FirstRow, Literal, Medium, Role, Row, SAMPLE_ROWS, Size, Survey};

/// What the first lines show, besides the grammar.
#[derive(Default)]
pub(super) struct TextLayout {
    pub size: Option<Size>,
    /// The size that the first row could also be read as, if that row is taken as data. It is
    /// raised with the user if the other rows turn out to fit it.
    pub doubt: Option<Size>,
    pub columns: Columns,
    pub notes: Vec<Message>,
    /// Whether the rows look like unseparated digits.
    pub is_like_digits: bool,
    /// The line of the first row, if that may be a title.
    pub maybe_title: Option<u64>,
    /// The first lines, if they may be a map with a character to a cell.
    pub maybe_map: Vec<Vec<u8>>,
}

/// Moves `text` to the first row, and settles the decimal mark if the sample does.
pub(super) fn read(
    text: &mut Text,
    settings: &Settings,
    spelling: &mut Spelling,
) -> Result<(Grammar, TextLayout)> {
    let judge = Judge { spelling, stated: settings.delimiter.map(check_delimiter).transpose()? };
    let mut layout = TextLayout::default();
    let mut above = titles::skip(text, settings, judge, &mut layout.notes)?;
    if let Some(brackets) = above.brackets {
        return Ok((Grammar::Brackets(brackets), layout));
    }

    let delimiter = judge.delimiter(text.text());
    let top = Top::new(text, judge, delimiter, &above.titles);
    let size = top.size(judge);
    let first_row = match settings.format {
        Format::Digits => characters::first_row(text, settings, judge, size)?,
        _ => top.survey(settings).first_row(size, &mut layout.notes)?,
    };
    let mut labels = 0;
    match first_row {
        FirstRow::Data { doubt } => layout.doubt = doubt,
        FirstRow::Size(size) => {
            layout.size = Some(size);
            titles::skip_blank_lines(text, judge)?;
            titles::skip_line(text)?;
            above = titles::skip(text, settings, judge, &mut layout.notes)?;
        }
        FirstRow::Names { labels: shown } => {
            labels = shown;
            above.titles.extend(top.lines.first().map(|&line| Title::new(text.line, line)));
            titles::skip_blank_lines(text, judge)?;
            titles::skip_line(text)?;
            if !titles::skip_to_empty_row(text, settings, judge)? {
                titles::skip_blank_lines(text, judge)?;
            }
        }
    }
    if let Some(brackets) = above.brackets {
        return Ok((Grammar::Brackets(brackets), layout));
    }
    let has_header = !matches!(first_row, FirstRow::Data { .. });
    if settings.format == Format::Digits {
        let may_be_title = !has_header && characters::may_be_title(text.text(), judge);
        layout.maybe_title = may_be_title.then_some(text.line);
        layout.maybe_map = characters::first_lines(text.text());
        return Ok((Grammar::Characters(CharacterRows::default()), layout));
    }

    let top = Top::new(text, judge, delimiter, &above.titles);
    let survey = top.survey(settings);
    survey.refuse_missing_row()?;
    layout.columns = survey.columns(labels);
    if !has_header {
        survey.doubt_names(&mut layout.notes)?;
        layout.maybe_title = top.may_be_title(settings, judge).then_some(text.line);
    }
    survey.review(&layout.columns, 0, &mut layout.notes)?;
    layout.note_labels(settings);
    layout.is_like_digits =
        settings.purpose == Purpose::Cells && settings.delimiter.is_none() && top.is_like_digits();
    if layout.is_like_digits && layout.size.is_none() && top.has_leading_zero() {
        let doubt = invalid("each line may be one number, or a row of digits")
            .suggest("take each digit as a cell", "format", Format::Digits)
            .suggest("take each line as a number", "delimiter", ',');
        return Err(on(text.line)(doubt));
    }
    if top.rows.iter().all(|row| row.width() == 1) {
        layout.maybe_map = above.titles.iter().map(|title| title.line().text.into()).collect();
        layout.maybe_map.extend(characters::first_lines(text.text()));
    }
    let tail = top.tail(settings, &mut layout);
    let number = top.telling_number(&layout.columns);
    if settings.delimiter.is_none() {
        top.doubt_separators(text, number, &mut layout.notes).map_err(on(text.line))?;
    }
    if let Some(number) = number {
        (spelling.point, spelling.has_groups) = (number.mark, number.is_grouped);
    }
    spelling.expects_commas = delimiter == b';';
    Ok((Grammar::Table(TextTable::new(delimiter, tail, settings.keeps_empty_rows())), layout))
}

fn check_delimiter(delimiter: char) -> Result<u8> {
    let is_usable = |byte: &u8| {
        matches!(byte, 1..=0x7f) && !byte.is_ascii_alphanumeric() && !b"+-.\"\r\n".contains(byte)
    };
    u8::try_from(delimiter).ok().filter(is_usable).ok_or_else(|| {
        misfit(phrase!(
            "{delimiter} cannot be the delimiter",
            delimiter = format_args!("{delimiter:?}")
        ))
        .advise("use a space, a tab, or ASCII punctuation other than + - . and \"")
    })
}

impl TextLayout {
    /// Notes the labels that the user has not named.
    fn note_labels(&mut self, settings: &Settings) {
        let Columns { first, end, .. } = self.columns;
        if first > settings.labels.unwrap_or(0) {
            self.notes.push(match first {
                1 => "the first column was skipped, as labels".into(),
                _ => phrase!("the first {count} columns were skipped, as labels", count = first)
                    .into(),
            });
        }
        if let Some(end) = end {
            let note = phrase!(
                "the words from column {column} on were skipped, as labels",
                column = end + 1
            );
            self.notes.push(note.into());
        }
    }
}

/// The lines in sight that are neither blank nor comments, and the titles above them.
struct Top<'a> {
    delimiter: u8,
    lines: Vec<Line<'a>>,
    /// One for each of `lines`.
    rows: Vec<Row>,
    titles: Vec<Row>,
    is_all: bool,
}

impl<'a> Top<'a> {
    fn new(text: &'a Text, judge: Judge<'_>, delimiter: u8, titles: &[Title]) -> Self {
        // Every row is given the first row's line number, since no other is ever shown.
        let (lines, rows): (Vec<_>, Vec<_>) = sample::lines(text.text())
            .filter(|line| !judge.is_comment(line.text))
            .map(|line| (line, judge.row(line, text.line, delimiter)))
            .filter(|(_, row)| row.width() > 0)
            .take(SAMPLE_ROWS)
            .unzip();
        let titles = titles.iter().map(|title| judge.row(title.line(), title.number, delimiter));
        let is_all = rows.len() < SAMPLE_ROWS && text.text().len() < SAMPLE;
        Self { delimiter, lines, rows, titles: titles.collect(), is_all }
    }

    fn survey<'s>(&'s self, settings: &'s Settings) -> Survey<'s> {
        let medium = if self.delimiter == SPACE { Medium::Spaced } else { Medium::Delimited };
        Survey { settings, medium, titles: &self.titles, rows: &self.rows, is_all: self.is_all }
    }

    /// The size that the first line would state. Its separator may differ from that of the rows.
    fn size(&self, judge: Judge<'_>) -> Option<Size> {
        Size::of(self.rows.first()?.number, judge.pieces(self.lines[0].text).map(whole_number))
    }

    /// Whether the first row has no names above it, and a word in it.
    fn may_be_title(&self, settings: &Settings, judge: Judge<'_>) -> bool {
        let is_word = |field: &&[u8]| {
            field.first().is_some_and(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii())
                && !judge.spelling.is_cell(field)
        };
        settings.header == Header::Auto
            && self
                .lines
                .first()
                .is_some_and(|line| line.fields(self.delimiter).iter().any(is_word))
            && !self.titles.iter().any(|title| title.may_match(&self.rows[0]))
    }

    fn tail(&self, settings: &Settings, layout: &mut TextLayout) -> Tail {
        let rows = &self.rows;
        let widest = rows.iter().map(Row::width).max().unwrap_or(0);
        let all_end_empty = rows.iter().all(|row| row.ends_empty);
        let names_more = self.titles.last().is_some_and(|names| names.width() > widest);
        let (tail, note) = if layout.columns.end.is_some() {
            return Tail::Cells;
        } else if settings.empty_is_wall() {
            if !all_end_empty || names_more || rows.len() < 2 {
                return Tail::Cells;
            }
            (
                Tail::CellsAndSeparator,
                "the separator that ends each line was skipped; it is no wall",
            )
        } else if all_end_empty && names_more {
            (Tail::Separators, "empty columns on the right were skipped, though they have names")
        } else {
            let is_short = !all_end_empty && rows.first().is_some_and(|row| row.width() < widest);
            let is_missing = is_short && !settings.rules.is_ragged();
            return if is_missing { Tail::Cells } else { Tail::Separators };
        };
        layout.notes.push(note.into());
        tail
    }

    /// The cell that best shows the file's decimal mark and thousands separators, if any cell shows
    /// them beyond doubt.
    fn telling_number(&self, columns: &Columns) -> Option<Literal> {
        let fields =
            self.lines.iter().flat_map(|line| line.fields(self.delimiter).into_iter().enumerate());
        let cells =
            fields.filter(|&(col, _)| matches!(columns.role(col), Role::Cell | Role::Total));
        cells
            .filter_map(|(_, field)| sample::telling_number(field))
            .min_by_key(|number| !number.is_grouped)
    }

    /// Questions commas and blanks that may as well lie within numbers as between them.
    fn doubt_separators(
        &self,
        text: &Text,
        number: Option<Literal>,
        notes: &mut Vec<Message>,
    ) -> Result<()> {
        if self.delimiter == SPACE && sample::may_split_thousands(text.text()) {
            return Err(invalid(
                "no-break spaces may come between numbers here, or between thousands",
            )
            .advise("remove those between thousands")
            .suggest("split at every blank", "delimiter", SPACE as char));
        }
        let is_quoted = self.rows.iter().any(|row| row.quoted > 0);
        if number.is_none_or(|number| number.is_grouped) || is_quoted {
            return Ok(());
        }
        if self.delimiter == SPACE {
            let note = Message::new("commas were read as decimal marks");
            notes.push(note.suggest("split at them", "delimiter", ','));
        } else if self.delimiter == b';' && self.rows.iter().all(|row| row.width() == 1) {
            return Err(invalid("the commas may be decimal marks, or come between cells")
                .suggest("read them as decimal marks", "delimiter", ';')
                .advise("remove the semicolons that end the lines"));
        }
        Ok(())
    }

    /// Whether a line starts with a needless zero, as a map of 0 and 1 does and a number does not.
    fn has_leading_zero(&self) -> bool {
        self.lines.iter().any(|line| line.text.trim_ascii_start().starts_with(b"0"))
    }

    /// Whether the rows are one column of equally long strings of digits.
    fn is_like_digits(&self) -> bool {
        if self.rows.is_empty() || self.rows.iter().any(|row| row.width() > 1) {
            return false;
        }
        let only = |line: &Line<'a>| line.fields(self.delimiter)[0];
        let length = only(&self.lines[0]).len();
        let is_like = |line: &Line<'a>| {
            let field = only(line);
            field.iter().all(u8::is_ascii_digit) && (field.len() == length || !line.is_whole)
        };
        length > if self.lines.len() > 1 { 1 } else { 19 } && self.lines.iter().all(is_like)
    }
}
