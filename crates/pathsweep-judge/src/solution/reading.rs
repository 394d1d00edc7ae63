//! The variables that hold a case, and the code that reads one.

use pathsweep::__private::formula::{Binary, Formula};
use pathsweep::{Constant, Number, Result};

use super::Target::{Cpp, Python};
use super::code::{Code, INT, Storage};
use super::names::own_name;
use super::scope::{Array, Scope, is_among_letters};
use super::term::{Bounds, Term, Type};
use super::{Target, unwritten};
use crate::Problem;
use crate::problem::{Cases, Format, InputLayout, Line, Shape, Side};
use crate::recurrence::Recurrence;

/// Writes the part of a program that declares a case's variables and reads them.
pub(super) struct Reading<'a> {
    layout: &'a InputLayout,
    recurrence: &'a Recurrence,
    /// The input's numbers and arrays, the rules' constants, `rows`, `cols` and the grid.
    pub scope: Scope,
    /// Every variable that reading a case sets.
    pub globals: Vec<(Storage, String)>,
    /// The type of a grid that takes a byte to a cell, where the memory limit asks for that.
    compact: Option<String>,
}

fn hull(values: impl IntoIterator<Item = i64>) -> Bounds {
    let hull = values.into_iter().map(i128::from).fold(None, |hull: Option<Bounds>, value| {
        Some(hull.map_or((value, value), |(low, high)| (low.min(value), high.max(value))))
    });
    hull.unwrap_or((0, 0))
}

/// Widens bounds of one value. A term with only one value is written as a constant, and the program
/// would then never use the variable that it read.
fn loose((low, high): Bounds) -> Bounds {
    (low, high.max(low + 1))
}

impl<'a> Reading<'a> {
    pub fn new(problem: &'a Problem, recurrence: &'a Recurrence, target: Target) -> Result<Self> {
        let (layout, scope) = (&problem.layout, Scope::new(target));
        let mut reading = Self { layout, recurrence, scope, globals: Vec::new(), compact: None };
        reading.name_fields()?;
        reading.name_constants()?;
        reading.name_grid(problem.memory)?;
        Ok(reading)
    }

    fn name_fields(&mut self) -> Result<()> {
        let (fields, target) = (&self.layout.fields, self.scope.target);
        for (place, field) in fields.all.iter().enumerate() {
            let is_size = fields.is_side(place) && ["rows", "cols"].contains(&&*field.name);
            let name = if is_size { field.name.clone() } else { own_name(&field.name) };
            let bounds = loose(hull(<[i64; 2]>::from(fields.widest(place).into_inner())));
            if field.is_number() {
                let kind = if fields.is_side(place) { Type::Int } else { Type::holding(bounds) };
                self.scope.define(&field.name, target.atom(&name, kind, bounds));
                self.globals.push((Storage::Number(kind), name));
                continue;
            }
            if field.is_text() && bounds.1 > 127 {
                return Err(unwritten("a text with letters outside ASCII"));
            }
            let sizes = field
                .sizes
                .iter()
                .map(|size| self.scope.plain(size.text()))
                .collect::<Result<Vec<_>>>()?;
            let (kind, storage) = match field.is_text() {
                true => (Type::Letter, Storage::Letters(1)),
                false => (Type::Long, Storage::Numbers(sizes.len())),
            };
            self.globals.push((storage, name.clone()));
            self.scope.arrays.insert(field.name.clone(), Array { name, sizes, kind, bounds });
        }
        Ok(())
    }

    fn name_constants(&mut self) -> Result<()> {
        let target = self.scope.target;
        for (name, constant) in &self.recurrence.lets {
            let (shape, items) = integers(constant)?;
            let sizes: Vec<Term> = shape.iter().map(|&size| target.number(size as i128)).collect();
            if sizes.is_empty() {
                self.scope.define(name, target.number(items[0].into()));
                continue;
            }
            let bounds = hull(items);
            let kind = if sizes.len() == 1 { Type::holding(bounds) } else { Type::Long };
            self.scope
                .arrays
                .insert(name.clone(), Array { name: own_name(name), sizes, kind, bounds });
        }
        Ok(())
    }

    fn name_grid(&mut self, memory: u64) -> Result<()> {
        let (layout, target) = (self.layout, self.scope.target);
        for (axis, name) in ["rows", "cols"].into_iter().enumerate() {
            let size = match (layout.fields.sides, &self.recurrence.size) {
                (Some(sides), _) => match sides[axis] {
                    Side::Fixed(size) => target.number(size as i128),
                    Side::Field(field) => self.scope.get(&layout.fields.all[field].name).clone(),
                },
                (_, size) => self
                    .scope
                    .value(&size.as_ref().expect("rules have a grid")[axis])?
                    .value
                    .index(),
            };
            self.scope.define(name, size);
        }
        let name = match layout.fields.grid_name() {
            Some(name) => own_name(name),
            None if layout.points.is_some() => "grid".into(),
            None => return Ok(()),
        };
        let sizes = ["rows", "cols"].map(|name| self.scope.get(name).clone()).to_vec();
        let marks = layout.promises.marks.iter().flat_map(|marks| marks.values().iter().copied());
        let values = [*layout.values.start(), *layout.values.end()]
            .into_iter()
            .chain(layout.wall)
            .chain(marks);
        let mut grid = Array { name, sizes, kind: Type::Long, bounds: loose(hull(values)) };
        let mut storage = Storage::Numbers(2);
        if let Some(alphabet) = &layout.alphabet {
            (grid.kind, storage) = (Type::Letter, Storage::Letters(2));
            grid.bounds = loose(hull(alphabet.iter().map(|(letter, _)| letter as i64)));
            if grid.bounds.1 > 127 {
                return Err(unwritten("a grid with characters outside ASCII"));
            }
            self.scope.cell_value = Some((
                cell_value(alphabet.iter())?,
                hull(alphabet.iter().filter_map(|(_, value)| value)),
            ));
        } else if let (Cpp, Some(cols)) = (target, grid.sizes[1].constant()) {
            // A vector for each row would cost far more than the few cells in it.
            let is_tight = grid.sizes[0].bounds.1 * (8 * cols + 48) > i128::from(memory) / 2;
            let is_plain =
                layout.shape == Shape::Rectangle && layout.has_grid() && !layout.is_bare();
            if is_tight
                && is_plain
                && layout.format != Format::Json
                && grid.bounds.0 >= -128
                && grid.bounds.1 < 128
            {
                (self.compact, grid.kind) =
                    (Some(format!("vector<array<signed char, {cols}>>")), Type::Letter);
            }
        }
        self.globals.extend(self.compact.is_none().then(|| (storage, grid.name.clone())));
        self.scope.grid = Some(grid);
        Ok(())
    }

    /// Declares the variables and the constants.
    pub fn declare(&self, code: &mut Code) -> Result<()> {
        for group in self.globals.chunk_by(|one, other| one.0 == other.0) {
            code.global(
                group[0].0,
                &group.iter().map(|(_, name)| &**name).collect::<Vec<_>>().join(", "),
            );
        }
        if let (Some(kind), Some(grid)) = (&self.compact, &self.scope.grid) {
            code.statement(&format!("{kind} {}", grid.name));
        }
        for (name, constant) in &self.recurrence.lets {
            let Some(array) = self.scope.arrays.get(name) else { continue };
            let (shape, items) = integers(constant)?;
            let mut items: Vec<String> =
                items.iter().map(|&it| code.target.number(it.into()).text).collect();
            for &size in shape.iter().rev() {
                items =
                    items.chunks(size.max(1)).map(|row| format!("[{}]", row.join(", "))).collect();
            }
            code.constant(
                &array.name,
                shape.len(),
                array.kind,
                items.first().map_or("[0]", |all| all),
            );
        }
        Ok(())
    }

    /// The function that tells whether a path may enter a cell.
    pub fn is_open(&self, code: &mut Code) -> Result<()> {
        let target = code.target;
        let place = ["row", "col"].map(|name| target.atom(name, Type::Int, (-1 << 30, 1 << 30)));
        let mut scope = self.scope.clone();
        scope.place(false, place.clone())?;
        let width = if self.layout.shape == Shape::Triangle {
            place[0].plus(1)
        } else {
            scope.get("cols").clone()
        };
        let mut test = place[0].is_below(scope.get("rows")).and(&place[1].is_below(&width));
        if let Some(alphabet) = &self.layout.alphabet {
            let walls: String = alphabet
                .iter()
                .filter(|(_, value)| value.is_none())
                .map(|(letter, _)| letter)
                .collect();
            test = test.and(&is_among_letters(scope.get("char"), &walls).not());
        }
        if let Some(blocked) = &self.recurrence.blocked {
            test = test.and(&scope.test(blocked)?.holds().not());
        }
        let takes = place.map(|index| (INT, index.text));
        code.function(
            "Whether a path may enter a cell.",
            Some(Storage::Number(Type::Truth)),
            "is_open",
            &takes,
        );
        code.statement(&format!("return {test}"));
        code.close();
        Ok(())
    }

    /// Opens the loop over the cases, if there is one, and reads a case. It gives how many blocks it
    /// has left open.
    pub fn read(&self, code: &mut Code) -> Result<usize> {
        let (layout, target) = (self.layout, code.target);
        let read = Reading::number(target, Type::Int);
        match (layout.cases, target) {
            (Cases::One, _) => {}
            (Cases::Counted, Python) => code.open(&format!("for test in range(1, {read} + 1)")),
            (Cases::Counted, _) => {
                code.open(&format!("for (int test = 1, tests = {read}; test <= tests; test++)"))
            }
            (_, Python) => code.open("for test in range(1, sys.maxsize)"),
            _ => code.open("for (int test = 1;; test++)"),
        }
        if layout.cases == Cases::UntilEnd {
            code.only_if("at_end()", "break");
        }
        for (index, line) in layout.fields.lines.iter().enumerate() {
            self.read_line(code, line);
            if let (0, Cases::UntilZero, Line::Numbers(own)) = (index, layout.cases, line) {
                let zeros = own.iter().map(|&field| format!("{} == 0", self.variable(field)));
                code.only_if(
                    &zeros.collect::<Vec<_>>().join(code.pick(" && ", " && ", " and ")),
                    "break",
                );
            }
        }
        self.count_marks(code);
        self.draw_points(code)?;
        Ok(usize::from(layout.cases != Cases::One))
    }

    fn number(target: Target, kind: Type) -> Term {
        let read = target.atom("read_number()", Type::Long, super::term::ANY);
        if kind == Type::Int { read.index() } else { read }
    }

    fn variable(&self, field: usize) -> &Term {
        self.scope.get(&self.layout.fields.all[field].name)
    }

    /// Sets the numbers that no line gives to the lengths of the array `name`.
    fn measure(&self, code: &mut Code, name: &str, sizes: &[Option<usize>]) {
        for (axis, &size) in sizes.iter().enumerate() {
            let Some(field) = size.filter(|&field| !self.layout.fields.is_written(field)) else {
                continue;
            };
            let array = format!("{name}{}", "[0]".repeat(axis));
            if !sizes[..axis].contains(&size) {
                code.assign(
                    &self.variable(field).text,
                    code.pick(
                        format!("{array}.size()"),
                        format!("{array}.length"),
                        format!("len({array})"),
                    ),
                );
            }
        }
    }

    fn read_line(&self, code: &mut Code, line: &Line) {
        let (layout, fields) = (self.layout, &self.layout.fields);
        let is_json = layout.format == Format::Json;
        let array = |field: usize| &self.scope.arrays[&fields.all[field].name];
        let measured = |field: usize| {
            fields.all[field].sizes.iter().map(|size| fields.measured(size)).collect::<Vec<_>>()
        };
        match line {
            Line::Numbers(own) => {
                for number in own.iter().map(|&field| self.variable(field)) {
                    code.assign(&number.text, Self::number(code.target, number.kind));
                }
            }
            &Line::Array(field) => {
                let (Array { name, sizes, .. }, own) = (array(field), &fields.all[field]);
                let read = match &sizes[..] {
                    _ if own.is_text() && is_json => "words_in(read_line())[0]".into(),
                    [size] if own.is_text() && size.bounds.0 < 1 => {
                        format!("read_text({})", size.index())
                    }
                    _ if own.is_text() => "read_word()".into(),
                    [_] if is_json || layout.is_whole_line(own) => "numbers_in(read_line())".into(),
                    [size] => format!("read_numbers({})", size.index()),
                    _ if is_json => "table_in(read_line())".into(),
                    _ => format!("read_table({}, {})", sizes[0].index(), sizes[1].index()),
                };
                code.assign(name, read);
                self.measure(code, name, &measured(field));
            }
            Line::Columns(name, own) => {
                let (name, length) = (own_name(name), array(own[0]).sizes[0].index());
                let read = if is_json {
                    "table_in(read_line())".into()
                } else {
                    format!("read_table({length}, {})", own.len())
                };
                code.declare(Storage::Numbers(2), &name, read);
                self.measure(code, &name, &measured(own[0]));
                for (index, &field) in own.iter().enumerate() {
                    code.assign(&array(field).name, format!("column({name}, {index})"));
                }
            }
            Line::Grid(_) => self.read_grid(code),
        }
    }

    fn read_grid(&self, code: &mut Code) {
        let (layout, Array { name, sizes, .. }) =
            (self.layout, self.scope.grid.as_ref().expect("a line is a grid"));
        let (rows, cols) = (&sizes[0], &sizes[1]);
        if self.compact.is_some() {
            code.statement(&format!("{name}.resize({rows})"));
            code.open(&format!("for (auto& row : {name})"));
            code.statement("for (auto& cell : row) cell = read_number()");
            return code.close();
        }
        let read = match (layout.format, layout.alphabet.is_some()) {
            (Format::Json, true) => "words_in(read_line())".into(),
            (Format::Json, false) => "table_in(read_line())".into(),
            (_, true) if layout.is_bare() => "read_other_words()".into(),
            (_, true) => format!("read_words({rows})"),
            _ if layout.is_bare() => "read_other_rows()".into(),
            _ if layout.shape == Shape::Triangle => format!("read_triangle({rows})"),
            _ => format!("read_table({rows}, {cols})"),
        };
        code.assign(name, read);
        let field = |side| if let Side::Field(field) = side { Some(field) } else { None };
        self.measure(code, name, &layout.fields.sides.expect("a line is a grid").map(field));
    }

    /// Sets each number that says how many kinds of some marks the grid has.
    fn count_marks(&self, code: &mut Code) {
        let (layout, target, mut counted) = (self.layout, code.target, Vec::new());
        for marks in &layout.promises.marks {
            let counter = marks
                .counter()
                .filter(|field| !layout.fields.is_written(*field) && !counted.contains(field));
            let (Some(field), Some(grid)) = (counter, &self.scope.grid) else { continue };
            counted.push(field);
            let place = ["row", "col"].map(|name| target.atom(name, Type::Int, (0, 1)));
            let is_mark = match &layout.alphabet {
                Some(alphabet) => {
                    let letters: String =
                        marks.values().iter().map(|&code| alphabet.character(code)).collect();
                    is_among_letters(&grid.item(&place), &letters)
                }
                None => marks.values().iter().fold(target.truth(false), |any, &mark| {
                    any.or(&grid.item(&place).compare(Binary::Equal, &target.number(mark.into())))
                }),
            };
            let width = if layout.shape == Shape::Triangle {
                place[0].plus(1)
            } else {
                grid.sizes[1].clone()
            };
            code.assign(&self.variable(field).text, 0);
            code.count_up("row", &target.number(0), &grid.sizes[0]);
            code.count_up("col", &target.number(0), &width);
            code.when(&is_mark, &format!("{} += 1", self.variable(field)));
            code.close_all(2);
        }
    }

    fn draw_points(&self, code: &mut Code) -> Result<()> {
        let (Some([row, col]), Some(grid)) = (&self.layout.points, &self.scope.grid) else {
            return Ok(());
        };
        let (fields, target, mut scope) = (&self.layout.fields, code.target, self.scope.clone());
        let columns = fields.columns_in(&format!("{row}, {col}")).expect("`points` names a column");
        for name in columns.iter().map(|&field| &fields.all[field].name) {
            scope
                .define(name, self.scope.arrays[name].item(&[target.atom("i", Type::Int, (0, 1))]));
        }
        code.assign(&grid.name, format!("zeros({}, {})", grid.sizes[0], grid.sizes[1]));
        code.count_up(
            "i",
            &target.number(0),
            &self.scope.arrays[&fields.all[columns[0]].name].sizes[0].index(),
        );
        code.assign(&grid.item(&[scope.plain(row.text())?, scope.plain(col.text())?]).text, 1);
        code.close();
        Ok(())
    }
}

/// The shape and the items of a constant.
fn integers(constant: &Constant) -> Result<(Vec<usize>, Vec<i64>)> {
    let (shape, items): (_, Vec<Number>) = match constant {
        Constant::Number(number) => (Vec::new(), vec![*number]),
        Constant::Text(text) => {
            (vec![text.chars().count()], text.chars().map(|it| (it as i64).into()).collect())
        }
        Constant::List(list) => (list.shape().to_vec(), list.entries().to_vec()),
        _ => return Err(unwritten("a `let` that names a file")),
    };
    let whole = |number| if let Number::Int(value) = number { Some(value) } else { None };
    let items = items.into_iter().map(whole).collect::<Option<_>>();
    Ok((shape, items.ok_or_else(|| unwritten("a `let` with a fraction or a short row"))?))
}

/// A formula that gives the value of the cell whose character is `char`. It leaves out the walls,
/// whose values are never asked for.
fn cell_value(characters: impl Iterator<Item = (char, Option<i64>)>) -> Result<Formula> {
    let open: Vec<(char, i64)> =
        characters.filter_map(|(letter, value)| Some((letter, value?))).collect();
    let is_digit =
        |&(letter, value): &(char, i64)| letter.to_digit(10).map(i64::from) == Some(value);
    let are_digits = open.len() > 1 && open.iter().all(is_digit);
    let mut text = String::new();
    for &(letter, value) in open.iter().filter(|&&(_, value)| !are_digits && value != open[0].1) {
        let letter = if "'\\".contains(letter) {
            (letter as u32).to_string()
        } else {
            format!("'{letter}'")
        };
        text += &format!("{value} if char == {letter} else ");
    }
    Formula::parse(&if are_digits { "char - '0'".into() } else { format!("{text}{}", open[0].1) })
}
