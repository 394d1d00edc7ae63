//! A Python program that tells whether an input is valid, as a problem package needs.
//!
//! It reads the input as a solution would, checks each limit, and writes what it read out again.
//! The input is valid only if that gives the very same text.

use pathsweep::{Goal, Result};

use super::Target::Python;
use super::code::Code;
use super::frame;
use super::reading::Reading;
use super::scope::Scope;
use super::term::{ANY, Type};
use crate::Problem;
use crate::problem::{Cases, Format, InputLayout, Line, Shape, Side, Values};
use crate::recurrence::Recurrence;

impl Problem {
    /// A program that exits with 42 for a valid input, and with 43 for any other. It does not check
    /// what only solving would show: `max-count`, and that there is a path.
    pub(crate) fn validator(&self) -> Result<String> {
        let recurrence = Recurrence::new(self.rulebook()?, Goal::Min, true)?;
        let (layout, reading) = (&self.layout, Reading::new(self, &recurrence, Python)?);
        let mut code = Code::new(Python);
        code.function("", None, "run_cases", &[]);
        let blocks = reading.read(&mut code)?;
        // The input may break its limits, so each number loses its bounds. Otherwise a test that
        // the bounds imply would be left out.
        let mut scope = reading.scope.clone();
        for field in layout.fields.all.iter().filter(|field| field.is_number()) {
            scope.define(&field.name, Python.atom(&scope.get(&field.name).text, Type::Long, ANY));
        }
        let mut writer = CheckWriter { code, layout, scope };
        writer.fields()?;
        writer.grid();
        writer.required()?;
        layout.fields.lines.iter().for_each(|line| writer.write(line));
        let mut code = writer.code;
        code.close_all(blocks);
        match (layout.cases, &layout.fields.lines[0]) {
            (Cases::Counted, _) => code.statement("written.insert(0, str(test))"),
            (Cases::UntilZero, Line::Numbers(own)) => {
                code.statement(&format!("written.append({:?})", vec!["0"; own.len()].join(" ")));
            }
            _ => {}
        }
        let mut head = Code::new(Python);
        head.comment(
            "Written by pathsweep. It exits with 42 if its input is valid, and else with 43.",
        );
        head.line("\nimport io\nimport re\nimport sys\n");
        head.line(
            "TEXT = sys.stdin.buffer.read().decode(\"latin-1\")\nsys.stdin = io.StringIO(TEXT)",
        );
        if layout.has_leading_zeros {
            head.line(r#"TEXT = re.sub(r"\b0+(?=\d)", "", TEXT)"#);
        }
        let head = format!("#!/usr/bin/env python3\n{}", head.into_text());
        Ok(frame::around(Python, &head, &code.into_text(), "validator-main"))
    }
}

/// Writes the validator's checks of one case.
struct CheckWriter<'a> {
    code: Code,
    layout: &'a InputLayout,
    scope: Scope,
}

impl CheckWriter<'_> {
    fn need(&mut self, test: &str) {
        let literal = self.code.literal(test);
        self.code.statement(&format!("need({test}, {literal})"));
    }

    fn name(&self, field: usize) -> String {
        let field = &self.layout.fields.all[field];
        if field.is_number() {
            self.scope.get(&field.name).text.clone()
        } else {
            self.scope.arrays[&field.name].name.clone()
        }
    }

    fn fields(&mut self) -> Result<()> {
        for (place, field) in self.layout.fields.all.iter().enumerate() {
            let name = self.name(place);
            let allows = |item: &str| match &field.values {
                Values::Between(low, high) => {
                    let (low, high) =
                        (self.scope.plain(low.text())?, self.scope.plain(high.text())?);
                    Ok::<_, pathsweep::Error>(format!(
                        "{} <= {item} <= {}",
                        low.operand(),
                        high.operand()
                    ))
                }
                Values::Letters(letters) => {
                    Ok(format!("{item} in b{}", self.code.literal(&String::from_iter(letters))))
                }
            };
            let sizes = field.sizes.iter().map(|size| Ok(self.scope.plain(size.text())?.operand()));
            let test = match &sizes.collect::<Result<Vec<_>>>()?[..] {
                [] => allows(&name)?,
                [size] => {
                    format!("len({name}) == {size} and all({} for item in {name})", allows("item")?)
                }
                [rows, cols, ..] => format!(
                    "[len(row) for row in {name}] == [{cols}] * ({rows}) and all({} for row in {name} for item in row)",
                    allows("item")?
                ),
            };
            self.need(&test);
        }
        Ok(())
    }

    fn grid(&mut self) {
        let layout = self.layout;
        let (Some(sides), Some(grid)) = (layout.fields.sides, self.scope.grid.clone()) else {
            return;
        };
        let [rows, cols] = sides.map(|side| match side {
            Side::Fixed(size) => size.to_string(),
            Side::Field(field) => self.name(field),
        });
        let lengths = if layout.shape == Shape::Triangle {
            format!("list(range(1, {rows} + 1))")
        } else {
            format!("[{cols}] * {rows}")
        };
        self.need(&format!("[len(row) for row in {}] == {lengths}", grid.name));
        self.code.assign("cells", format!("[item for row in {} for item in row]", grid.name));
        // Characters are read as their code points.
        let cell = |code: i64| {
            layout.alphabet.as_ref().map_or(code, |alphabet| alphabet.character(code) as i64)
        };
        let marks = layout.promises.marks.iter().flat_map(|marks| marks.values().iter().copied());
        let others: Vec<i64> = layout.wall.into_iter().chain(marks).collect();
        let test = match &layout.alphabet {
            Some(alphabet) => format!(
                "item in b{}",
                self.code.literal(&alphabet.iter().map(|it| it.0).collect::<String>())
            ),
            None => format!(
                "{} <= item <= {} or item in {others:?}",
                layout.values.start(),
                layout.values.end()
            ),
        };
        self.need(&format!("all({test} for item in cells)"));
        if layout.max_cells < usize::MAX {
            self.need(&format!("len(cells) <= {}", layout.max_cells));
        }
        for ((row, col), held) in &layout.promises.fixed {
            let own = format!("{}[{row}][{col}]", grid.name);
            self.need(&match layout.alphabet {
                Some(_) => format!("{own} in {:?}", held.clone().map(cell).collect::<Vec<_>>()),
                None => format!("{} <= {own} <= {}", held.start(), held.end()),
            });
        }
        for marks in &layout.promises.marks {
            for (place, &mark) in marks.values().iter().enumerate() {
                let count = format!("cells.count({})", cell(mark));
                self.need(&match marks.counter() {
                    Some(field) => format!("{count} == ({place} < {})", self.name(field)),
                    None => {
                        let (least, most) = marks.times(&[]).remove(0).1.into_inner();
                        format!("{least} <= {count} <= {most}")
                    }
                });
            }
        }
        if let Some(least) = layout.promises.permutation {
            self.need(&format!("sorted(cells) == list(range({least}, {least} + len(cells)))"));
        }
    }

    fn required(&mut self) -> Result<()> {
        let fields = &self.layout.fields;
        for formula in &self.layout.promises.required {
            let (columns, mut scope) = (fields.columns_in(formula.text()), self.scope.clone());
            for &field in columns.unwrap_or_default() {
                scope.define(
                    &fields.all[field].name,
                    Python.atom(format!("{}[i]", self.name(field)), Type::Long, ANY),
                );
            }
            let test = scope.plain(formula.text())?;
            self.need(&match columns {
                Some(columns) => {
                    format!("all(({test}) for i in range(len({})))", self.name(columns[0]))
                }
                None => test.text,
            });
        }
        Ok(())
    }

    /// Writes one entry of `lines` out again.
    fn write(&mut self, line: &Line) {
        let layout = self.layout;
        let names = |own: &[usize]| {
            own.iter().map(|&field| self.name(field)).collect::<Vec<_>>().join(", ")
        };
        let (value, rows) = match line {
            Line::Numbers(own) => (format!("[{}]", names(own)), format!("[[{}]]", names(own))),
            Line::Array(field) if layout.fields.all[*field].sizes.len() == 1 => {
                (format!("[{}]", self.name(*field)), format!("[{}]", self.name(*field)))
            }
            Line::Array(field) => (format!("[{}]", self.name(*field)), self.name(*field)),
            Line::Columns(_, own) => {
                (format!("[list(zip({}))]", names(own)), format!("zip({})", names(own)))
            }
            Line::Grid(_) => {
                let name = &self.scope.grid.as_ref().expect("a line is a grid").name;
                (format!("[{name}]"), name.clone())
            }
        };
        self.code.statement(&match layout.format {
            Format::Json => format!("write_arguments({value})"),
            Format::Csv => format!(
                "write_rows({rows}, \"{}\")",
                if matches!(line, Line::Numbers(_)) { " " } else { "," }
            ),
            _ => format!("write_rows({rows}, \" \")"),
        });
    }
}
