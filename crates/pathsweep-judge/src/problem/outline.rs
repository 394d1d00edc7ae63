//! The two ways to say what an input holds, and the grid's shape that follows from either.

use std::ops::RangeInclusive;

use pathsweep::__private::keys::Entry;
use pathsweep::__private::phrase;
use pathsweep::Result;

use super::layout::range;
use super::{Axis, Field, Fields, Format, Line, Shape, Side};

const AXES: &[(&str, Axis)] = &[("rows", Axis::Rows), ("cols", Axis::Cols)];

/// The short way to say `lines` and `limits`, for an input that is only a grid and its size.
pub(super) const SHORT_KEYS: [&str; 4] = ["size-line", "rows", "cols", "values"];

/// The fields of a table with `lines`, and the limits of the grid's cells.
pub(super) fn sketched<'a>(
    table: Entry<'a>,
    lines: Entry,
    wants_grid: bool,
) -> Result<(Fields, Option<Entry<'a>>)> {
    if let Some(short) = SHORT_KEYS.iter().find_map(|key| table.get(key)) {
        return Err(short.error("with `lines`, ranges go under [input.limits]; move it there"));
    }
    let limits = table.require("limits", "[input.limits] over `N = [1, 100]`")?;
    let fields = Fields::parse(lines, limits, wants_grid)?;
    let cell_limits = fields.grid_name().and_then(|name| limits.get(name));
    Ok((fields, cell_limits))
}

/// The fields that `rows`, `cols` and `size-line` stand for.
pub(super) fn short(table: Entry, format: Format, shape: Option<Shape>) -> Result<Fields> {
    if let Some(limits) = table.get("limits") {
        return Err(limits.error("it goes with `lines`; add those, or leave it out"));
    }
    let rows = sizes(table.require("rows", "`rows = [1, 100]`")?)?;
    let cols = match (shape.unwrap_or(Shape::Rectangle), table.get("cols")) {
        (Shape::Rectangle, _) => Some(sizes(table.require("cols", "`cols = [1, 100]`")?)?),
        (_, Some(cols)) => return Err(cols.error("only a rectangle has it; leave it out")),
        (_, None) => None,
    };
    let line = table.get("size-line").map(|value| size_line(value, format, &rows, cols.as_ref()));
    let axes = line.transpose()?.unwrap_or_default();
    let mut fields = Fields::default();
    let mut side = |name, axis, sizes: &RangeInclusive<usize>| {
        if sizes.start() == sizes.end() && !axes.contains(&axis) {
            return Side::Fixed(*sizes.start());
        }
        fields.all.push(Field::number(name, sizes));
        Side::Field(fields.all.len() - 1)
    };
    let down = side("rows", Axis::Rows, &rows);
    let across = cols.map_or(down, |cols| side("cols", Axis::Cols, &cols));
    fields.sides = Some([down, across]);
    let place = |axis: &Axis| fields.find(if *axis == Axis::Rows { "rows" } else { "cols" });
    let numbers: Vec<usize> = axes.iter().filter_map(place).collect();
    fields.lines.extend((!numbers.is_empty()).then_some(Line::Numbers(numbers)));
    fields.lines.push(Line::Grid("grid".into()));
    Ok(fields)
}

/// The order of the sizes before a grid. Only a rectangle has `cols`.
fn size_line(
    value: Entry,
    format: Format,
    rows: &RangeInclusive<usize>,
    cols: Option<&RangeInclusive<usize>>,
) -> Result<Vec<Axis>> {
    let items = value.items().ok_or_else(|| value.expected("a list, such as [\"rows\"]"))?;
    let axes = items.into_iter().map(|item| item.choice(AXES)).collect::<Result<Vec<_>>>()?;
    let is_fixed = |sizes: &RangeInclusive<usize>| sizes.start() == sizes.end();
    match (cols, &axes[..]) {
        (_, []) => {}
        _ if format == Format::Json => return Err(value.error("JSON has none; leave it out")),
        (None, [Axis::Rows]) => {}
        (None, _) => return Err(value.expected("[\"rows\"]")),
        (Some(cols), [Axis::Rows]) if is_fixed(cols) => {}
        (_, [Axis::Cols]) if is_fixed(rows) => {}
        (_, [first, second]) if first != second => {}
        _ => return Err(value.expected("\"rows\" and \"cols\" once each, unless one is fixed")),
    }
    Ok(axes)
}

/// The grid's shape, and how many rows and columns it may have.
pub(super) fn outline(
    table: Entry,
    fields: &Fields,
    stated: Option<Shape>,
) -> Result<(Shape, [RangeInclusive<usize>; 2])> {
    let Some([down, across]) = fields.sides else { return Ok((Shape::Rectangle, [0..=0, 0..=0])) };
    let sizes = |side| match side {
        Side::Fixed(size) => Ok(size..=size),
        Side::Field(field) => {
            let (name, range) = (&fields.all[field].name, fields.all[field].range(&[]));
            let range = range.ok().filter(|range| *range.start() > 0).ok_or_else(|| {
                table.error(phrase!(
                    "{name} is a size of the grid, so its limits must be plain numbers from 1 up; \
                     say any more in `require` or `max-cells`",
                    name
                ))
            })?;
            let size = |end: &i64| usize::try_from(*end).unwrap_or(usize::MAX);
            Ok::<_, pathsweep::Error>(size(range.start())..=size(range.end()))
        }
    };
    let is_tied = down == across && matches!(down, Side::Field(_));
    let shape = match stated {
        Some(Shape::Square | Shape::Triangle) if down != across => {
            return Err(table.error("this `shape` has one size; name it twice, as in grid[N][N]"));
        }
        Some(shape @ (Shape::Square | Shape::Triangle)) => shape,
        _ if is_tied => Shape::Square,
        _ => Shape::Rectangle,
    };
    Ok((shape, [sizes(down)?, sizes(across)?]))
}

fn sizes(value: Entry) -> Result<RangeInclusive<usize>> {
    let (least, most) = range(value)?.into_inner();
    match (usize::try_from(least), usize::try_from(most)) {
        (Ok(least @ 1..), Ok(most)) => Ok(least..=most),
        _ => Err(value.expected("sizes from 1 up")),
    }
}
