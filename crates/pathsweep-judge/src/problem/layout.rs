//! The `[input]` table of a problem file: how cases are written, and how large they may be.

use std::ops::RangeInclusive;

use pathsweep::__private::keys::Entry;
use pathsweep::Result;

use super::outline::{SHORT_KEYS, outline, short, sketched};
use super::rulebook::Keys;
use super::{Alphabet, Field, Fields, Line, Promises, Side};
use crate::formula::{Formula, is_name, names_in, split_pair};
use crate::{Case, Phrase, phrase};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Text,
    Csv,
    Json,
    Characters,
}

/// How an input says how many cases it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cases {
    One,
    Counted,
    UntilZero,
    UntilEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    Rectangle,
    Square,
    /// Row `r` has `r + 1` cells.
    Triangle,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis {
    Rows,
    Cols,
}

const FORMATS: &[(&str, Format)] = &[
    ("text", Format::Text),
    ("csv", Format::Csv),
    ("json", Format::Json),
    ("characters", Format::Characters),
];
const CASES: &[(&str, Cases)] = &[
    ("one", Cases::One),
    ("counted", Cases::Counted),
    ("until-zero", Cases::UntilZero),
    ("until-end", Cases::UntilEnd),
];
const SHAPES: &[(&str, Shape)] =
    &[("rectangle", Shape::Rectangle), ("square", Shape::Square), ("triangle", Shape::Triangle)];

const OTHER_KEYS: [&str; 15] = [
    "format",
    "cases",
    "shape",
    "lines",
    "limits",
    "function",
    "points",
    "leading-zeros",
    "max-cells",
    "corners",
    "fixed",
    "marks",
    "permutation",
    "max-count",
    "require",
];

#[derive(Debug)]
pub(crate) struct InputLayout {
    pub format: Format,
    pub cases: Cases,
    pub fields: Fields,
    /// The indices of the fields that give a size: the length of an array, or the rules' `size`.
    pub scales: Vec<usize>,
    pub shape: Shape,
    /// How many rows a grid may have. With no grid, the range is `0..=0`.
    pub rows: RangeInclusive<usize>,
    /// How many columns a grid may have. It is the same as `rows`, unless the shape is a rectangle.
    pub cols: RangeInclusive<usize>,
    pub max_cells: usize,
    /// What an open cell that is no mark may hold: numbers, or codes of the alphabet.
    pub values: RangeInclusive<i64>,
    /// What a wall holds, whatever the range of `values`.
    pub wall: Option<i64>,
    /// The characters of the cells, or `None` if the cells are numbers.
    pub alphabet: Option<Alphabet>,
    pub promises: Promises,
    /// Where an input lists cells in named columns, the formulas for the row and the column of
    /// each. Those cells hold 1, and the rest of the grid 0.
    pub points: Option<[Formula; 2]>,
    /// The name of the function that a site such as LeetCode calls, in place of piping the input
    /// in.
    pub function: String,
    pub has_leading_zeros: bool,
}

impl InputLayout {
    /// Reads the table, for rules under which cells of the value `blocked` are walls.
    pub fn parse(table: Entry, keys: Option<&Keys>, blocked: Option<i64>) -> Result<Self> {
        table.table(&[&SHORT_KEYS[..], &OTHER_KEYS].concat())?;
        let format = table.get("format").map_or(Ok(Format::Text), |v| v.choice(FORMATS))?;
        let stated_shape = table.get("shape").map(|value| value.choice(SHAPES)).transpose()?;
        let size = keys.and_then(|keys| keys.text("size")).unwrap_or_default();
        let (fields, cell_limits) = match table.get("lines") {
            Some(lines) => sketched(table, lines, size.is_empty())?,
            None => (short(table, format, stated_shape)?, table.get("values")),
        };
        let (shape, [rows, cols]) = outline(table, &fields, stated_shape)?;
        let is_scale = |&field: &usize| {
            let sizes = fields.all.iter().flat_map(|field| &field.sizes).map(Formula::text);
            let mut names = sizes.chain([&*size]).flat_map(names_in);
            fields.all[field].is_number() && names.any(|name| name == fields.all[field].name)
        };
        let mut layout = Self {
            format,
            cases: table.get("cases").map_or(Ok(Cases::One), |v| v.choice(CASES))?,
            scales: (0..fields.all.len()).filter(is_scale).collect(),
            shape,
            rows,
            cols,
            max_cells: usize::MAX,
            values: 0..=0,
            wall: None,
            alphabet: None,
            promises: Promises::default(),
            points: table.get("points").map(|value| points(value, &fields, &size)).transpose()?,
            function: table.get("function").map_or(Ok("solution".into()), function)?,
            has_leading_zeros: table.get("leading-zeros").map_or(Ok(false), Entry::flag)?,
            fields,
        };
        if layout.has_grid() {
            layout.parse_cells(table, cell_limits, keys, blocked)?;
        }
        if let Some(value) = table.get("max-cells") {
            let least = layout.cells((*layout.rows.start(), *layout.cols.start()));
            layout.max_cells = (value.integer()?.try_into().ok().filter(|&most| most >= least))
                .ok_or_else(|| {
                    value.expected(phrase!("at least the smallest grid's {least}", least))
                })?;
        }
        layout.promises = Promises::parse(table, &layout)?;
        layout.unreadable().map_or(Ok(layout), |fault| Err(table.error(fault)))
    }

    fn parse_cells(
        &mut self,
        table: Entry,
        limits: Option<Entry>,
        keys: Option<&Keys>,
        blocked: Option<i64>,
    ) -> Result<()> {
        let cells = keys.map(Keys::characters).transpose()?;
        let has_characters = cells.as_ref().is_some_and(Option::is_some);
        let is_listed = limits.is_some_and(|limits| limits.as_str().is_some());
        if self.format == Format::Characters
            || (self.format == Format::Json && (has_characters || is_listed))
        {
            let cells = cells.map(Option::unwrap_or_default);
            let alphabet = Alphabet::parse(table, limits, cells.as_ref(), blocked)?;
            (self.values, self.wall) = (alphabet.open(), alphabet.wall());
            self.alphabet = Some(alphabet);
        } else if has_characters {
            return Err(table.error("the rule `cells` needs `format = \"characters\"`; add it"));
        } else {
            let name = table.get("lines").and(self.fields.grid_name()).unwrap_or("values");
            let table = table.get("limits").unwrap_or(table);
            self.values = range(table.require(name, &format!("`{name} = [0, 99]`"))?)?;
            self.wall = blocked;
        }
        Ok(())
    }

    /// Why an input of this layout could not be told apart into its fields, if it could not.
    fn unreadable(&self) -> Option<Phrase> {
        let Fields { lines, all, sides } = &self.fields;
        let is_measured = |field| {
            let mut sizes = all.iter().flat_map(|field| &field.sizes);
            self.fields.is_side(field)
                || sizes.any(|size| self.fields.measured(size) == Some(field))
                || self.promises.marks.iter().any(|marks| marks.counter() == Some(field))
        };
        let is_lost =
            |&at: &usize| all[at].is_number() && !self.fields.is_written(at) && !is_measured(at);
        if let Some(field) = (0..all.len()).find(is_lost) {
            return Some(phrase!(
                "{name} is on none of the `lines`; add it to one",
                name = &all[field].name
            ));
        }
        if self.format == Format::Json {
            return (self.cases != Cases::One).then(|| "JSON holds one case; drop `cases`".into());
        }
        let has_numbers_first = matches!(lines[0], Line::Numbers(_));
        if self.cases != Cases::One && (self.is_bare() || !has_numbers_first) {
            return Some("several `cases` need a `size-line` before each; add one".into());
        }
        let mut known: Vec<&str> = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let (name, sizes): (&str, Vec<&str>) = match line {
                Line::Numbers(own) => {
                    known.extend(own.iter().map(|&field| all[field].name.as_str()));
                    continue;
                }
                // A grid with no size runs to the end, and an array with none to its line's end.
                Line::Grid(_) if self.is_bare() && index + 1 == lines.len() => continue,
                Line::Array(field) if self.is_whole_line(&all[*field]) => continue,
                Line::Grid(name) => {
                    let named = |side: &Side| match side {
                        Side::Field(field) => Some(all[*field].name.as_str()),
                        Side::Fixed(_) => None,
                    };
                    (name, sides.iter().flatten().filter_map(named).collect())
                }
                Line::Array(field) => {
                    (&all[*field].name, all[*field].sizes.iter().map(Formula::text).collect())
                }
                Line::Columns(name, own) => (name, vec![all[own[0]].sizes[0].text()]),
            };
            if let Some(size) = sizes.into_iter().flat_map(names_in).find(|n| !known.contains(n)) {
                return Some(phrase!(
                    "nothing tells where {name} ends; put {size} on a line before it, or, if \
                     {name} is one line, let {size} be at least 1",
                    name,
                    size
                ));
            }
        }
        None
    }

    /// Whether `field` is an array whose length no line gives, and which is read to the end of its
    /// line. It must never be empty, since an empty line is too easily lost.
    pub fn is_whole_line(&self, field: &Field) -> bool {
        let [size] = &field.sizes[..] else { return false };
        let length = self.fields.measured(size).map(|length| self.fields.all[length].range(&[]));
        length.is_some_and(|range| range.is_ok_and(|range| *range.start() > 0))
    }

    pub fn has_grid(&self) -> bool {
        self.fields.sides.is_some()
    }

    /// Whether there is a grid, and the input gives neither of its sizes.
    pub fn is_bare(&self) -> bool {
        let is_written = |side| matches!(side, Side::Field(at) if self.fields.is_written(at));
        self.fields.sides.is_some_and(|sides| !sides.into_iter().any(is_written))
    }

    /// How many numbers row `row` of a grid `cols` wide has.
    pub fn width(&self, row: usize, cols: usize) -> usize {
        if self.shape == Shape::Triangle { row + 1 } else { cols }
    }

    /// How many numbers the first `rows` rows of a grid `cols` wide have.
    pub fn cells(&self, (rows, cols): (usize, usize)) -> usize {
        match self.shape {
            Shape::Triangle => rows.saturating_mul(rows.saturating_add(1)) / 2,
            _ => rows.saturating_mul(cols),
        }
    }

    /// How large `case` is: its cells; or, with no grid, the product of the numbers that size it.
    pub fn weight(&self, case: &Case) -> usize {
        if self.has_grid() {
            return self.cells(case.shape());
        }
        let scales = self.scales.iter().map(|&field| case.given[field][0].max(1) as usize);
        scales.fold(1, usize::saturating_mul)
    }

    /// The limit that a grid of this shape breaks, if any.
    pub fn shape_breach(&self, (rows, cols): (usize, usize)) -> Option<Phrase> {
        let sides = [(phrase!("rows"), rows, &self.rows), (phrase!("columns"), cols, &self.cols)];
        if let Some((what, size, sizes)) = sides.into_iter().find(|side| !side.2.contains(&side.1))
        {
            let (least, most) = (sizes.start(), sizes.end());
            return Some(phrase!(
                "the number of {what} is {size}, outside {least} to {most}",
                what = what,
                size = size,
                least = least,
                most = most
            ));
        }
        if self.shape == Shape::Square && rows != cols {
            return Some(phrase!(
                "the grid is {rows} x {cols}, not square",
                rows = rows,
                cols = cols
            ));
        }
        let (cells, most) = (self.cells((rows, cols)), self.max_cells);
        (cells > most)
            .then(|| phrase!("there are {cells} cells, over {most}", cells = cells, most = most))
    }

    /// The case whose grid, in reading order, is `values`, and whose fields hold `given`.
    pub fn case(&self, (rows, cols): (usize, usize), values: &[i64], given: Vec<Vec<i64>>) -> Case {
        let row = |row| &values[self.cells((row, cols))..self.cells((row + 1, cols))];
        let mut case = Case::from_rows(cols, (0..rows).map(|index| row(index).iter().copied()));
        case.given = given;
        match &self.alphabet {
            Some(alphabet) => case.decode(alphabet),
            None => case,
        }
    }

    /// A cell, for a message.
    pub fn show(&self, value: i64) -> String {
        match &self.alphabet {
            Some(alphabet) => format!("{:?}", alphabet.character(value)),
            None => value.to_string(),
        }
    }
}

fn points(value: Entry, fields: &Fields, size: &str) -> Result<[Formula; 2]> {
    let text = value.word()?;
    if split_pair(size).is_none() || fields.columns_in(&text).is_none() {
        return Err(value.error(
            "it marks cells of the rules' `size` from named columns; give `size` under [rules], \
             and a line such as \"walls[K][r, c]\"",
        ));
    }
    let [row, col] = split_pair(&text).ok_or_else(|| value.expected("\"ROW, COLUMN\""))?;
    Ok([fields.formula(row, value)?, fields.formula(col, value)?])
}

fn function(value: Entry) -> Result<String> {
    let name = Some(value.word()?).filter(|name| is_name(name));
    name.ok_or_else(|| value.expected("a name, such as \"minPathSum\""))
}

/// `[least, most]`, or one number for both.
pub(super) fn range(value: Entry) -> Result<RangeInclusive<i64>> {
    let (least, most) = match value.items().as_deref() {
        None => (value.integer()?, value.integer()?),
        Some([least, most]) => (least.integer()?, most.integer()?),
        Some(_) => return Err(value.expected("[least, most], or one number")),
    };
    if least > most {
        return Err(value.expected(phrase!("the lesser first: [{most}, {least}]", most, least)));
    }
    Ok(least..=most)
}
