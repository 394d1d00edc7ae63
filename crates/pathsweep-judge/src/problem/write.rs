//! Writing cases as the contest would. `--strict` holds an input to exactly this form.

use super::{Cases, Field, Format, InputLayout, Line};
use crate::Case;

/// How to spell a run of items.
#[derive(Clone, Copy)]
enum Spelling<'a> {
    Numbers,
    Letters(&'a dyn Fn(i64) -> char),
}

impl InputLayout {
    /// The input that holds `cases`.
    pub fn write(&self, cases: &[Case]) -> String {
        let mut text = String::new();
        if self.cases == Cases::Counted {
            text += &format!("{}\n", cases.len());
        }
        for case in cases {
            self.fields.lines.iter().for_each(|line| self.write_line(&mut text, line, case));
        }
        if let (Cases::UntilZero, Line::Numbers(own)) = (self.cases, &self.fields.lines[0]) {
            text += &(vec!["0"; own.len()].join(" ") + "\n");
        }
        text
    }

    fn write_line(&self, text: &mut String, line: &Line, case: &Case) {
        match line {
            // In JSON each number is an argument, and so has a line to itself.
            Line::Numbers(own) => {
                let numbers: Vec<_> = own.iter().map(|&at| case.given[at][0].to_string()).collect();
                *text += &numbers.join(if self.format == Format::Json { "\n" } else { " " });
                *text += "\n";
            }
            Line::Array(field) => self.write_array(text, &self.fields.all[*field], *field, case),
            Line::Columns(_, own) => {
                let row = |row: usize| own.iter().map(|&field| case.given[field][row]).collect();
                let rows: Vec<Vec<i64>> = (0..case.given[own[0]].len()).map(row).collect();
                self.write_rows(text, rows.iter().map(Vec::as_slice), Spelling::Numbers);
            }
            Line::Grid(_) => match &self.alphabet {
                Some(alphabet) => {
                    let character = |code| alphabet.character(code);
                    self.write_rows(text, case.rows(), Spelling::Letters(&character));
                }
                None => self.write_rows(text, case.rows(), Spelling::Numbers),
            },
        }
    }

    fn write_array(&self, text: &mut String, field: &Field, place: usize, case: &Case) {
        let items = &case.given[place];
        if let Ok([_, cols]) = field.lengths(&self.fields.numbers(&case.given)).as_deref() {
            return self.write_rows(text, items.chunks(*cols.max(&1)), Spelling::Numbers);
        }
        let letter = |code| char::from_u32(code as u32).unwrap_or_default();
        let spelling = if field.is_text() { Spelling::Letters(&letter) } else { Spelling::Numbers };
        self.write_row(text, items, spelling);
        *text += "\n";
    }

    fn write_rows<'a>(
        &self,
        text: &mut String,
        rows: impl Iterator<Item = &'a [i64]>,
        spelling: Spelling,
    ) {
        let is_json = self.format == Format::Json;
        *text += if is_json { "[" } else { "" };
        for (index, row) in rows.enumerate() {
            *text += if is_json && index > 0 { "," } else { "" };
            self.write_row(text, row, spelling);
            *text += if is_json { "" } else { "\n" };
        }
        *text += if is_json { "]\n" } else { "" };
    }

    fn write_row(&self, text: &mut String, row: &[i64], spelling: Spelling) {
        let (open, comma, close) = match (self.format, spelling) {
            (Format::Json, Spelling::Letters(_)) => ("\"", "", "\""),
            (_, Spelling::Letters(_)) => ("", "", ""),
            (Format::Json, _) => ("[", ",", "]"),
            (Format::Csv, _) => ("", ",", ""),
            (Format::Text | Format::Characters, _) => ("", " ", ""),
        };
        *text += open;
        for (index, &item) in row.iter().enumerate() {
            *text += if index == 0 { "" } else { comma };
            match spelling {
                Spelling::Numbers => *text += itoa::Buffer::new().format(item),
                Spelling::Letters(letter) => {
                    let is_escaped = !open.is_empty() && matches!(letter(item), '"' | '\\');
                    text.extend(is_escaped.then_some('\\').into_iter().chain([letter(item)]));
                }
            }
        }
        *text += close;
    }
}
