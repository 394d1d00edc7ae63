//! The arrays and the constants that formulas read, and the cells that `where` picks.

use super::refusal::failure;
use super::slot;
use crate::area::{Area, Pos};
use crate::error::phrase;
use crate::formula::{
    Array, Bounds, Code, Constant, Expr, Fault, Formula, Function, Id, Kind, Mark, Meaning, SLOTS,
    Scope, Variables,
};
use crate::machine::{CELL, Formulas, Machine, SERIES};
use crate::problem::{flag_blocked, forbidden};
use crate::runtime::{Reporter, pages};
use crate::simd::Backend;
use crate::{Characters, Error, Goal, Grid, Number, Pairwise, Place, Result};

/// An input that can be read in any order.
pub(crate) struct Held<'a> {
    /// The cells. They are `None` under `size`, or if they are the distances of the `series` and
    /// are too many to store.
    pub cells: Option<Grid<'a>>,
    pub series: Option<&'a Pairwise>,
    /// Each grid that the rules name.
    pub grids: Vec<(&'a str, Grid<'a>)>,
    /// The back end that reads the grids to find their bounds.
    pub backend: Backend,
}

/// The input and the constants, taken in as arrays and names that formulas can read.
pub(crate) struct Data<'a> {
    pub code: Code<'a>,
    /// The names whose values are the same for every cell.
    pub(super) scope: Scope,
    pub shape: Pos,
    /// The indices, in `code.arrays`, of the cells and of their characters.
    pub cells: usize,
    pub(super) characters: Option<usize>,
    /// The indices of the machine's grids of penalties. There are none unless it has formulas about
    /// steps.
    pub(super) penalties: Vec<usize>,
}

pub(super) fn in_key(key: &str) -> impl Fn(Error) -> Error {
    move |error| error.located(phrase!("`{key}`", key = key))
}

impl<'a> Data<'a> {
    /// Takes in the input, and makes walls of the cells that are `blocked`.
    pub fn new(
        (machine, formulas): (&Machine, &Formulas),
        held: &Held<'a>,
        reporter: &mut Reporter,
    ) -> Result<Self> {
        let (mut code, mut scope) = (Code::default(), Scope::default());
        let grid =
            |name: &str| held.grids.iter().find(|grid| grid.0 == name).expect("it is held").1;
        for (name, series) in SERIES.into_iter().zip([0, 1]).filter(|it| formulas.reads(it.0)) {
            if let Some((shape, value)) = held.series.and_then(|both| both.samples(series)) {
                let array = Array::of_numbers(shape, &|index| Number::Float(value(index)));
                let array = if shape.1 == 1 { array.flattened() } else { array };
                scope.define(name, Meaning::Array(code.add(array)));
            }
        }
        for (name, constant) in &formulas.constants {
            let meaning = match constant {
                Constant::Grid(source) => {
                    let array = Array::of_grid(grid(source), [true; 2], held.backend, reporter)?;
                    let is_line = array.size().0.min(array.size().1) == 1;
                    let is_list = is_line && !has_two_indices(formulas, name);
                    Meaning::Array(code.add(if is_list { array.flattened() } else { array }))
                }
                _ => code.meaning_of(constant).expect("only a grid is not at hand"),
            };
            scope.define(name, meaning);
        }

        let walls = [machine.goal != Goal::Min, machine.goal != Goal::Max];
        let mut array = match (&formulas.size, held.cells, held.series) {
            (Some(size), ..) => {
                Array::of_grid(zeros(size, &mut code, &scope)?, walls, held.backend, reporter)?
            }
            (None, None, Some(series)) => Array::of_distances(series),
            (None, cells, _) => match cells.filter(|cells| !cells.is_empty()) {
                Some(cells) => Array::of_grid(cells, walls, held.backend, reporter)?,
                None => {
                    return Err(
                        Error::input("the grid is empty").advise("give it a row and a column")
                    );
                }
            },
        };
        let (shape, mut characters) = (array.size(), None);
        if let Some(values) = &formulas.characters {
            let codes = array;
            array = values_of(&codes, values)?;
            characters = Some(code.add(codes));
        }
        block_value(&mut array, machine, reporter)?;
        let cells = code.add(array);
        scope.define("grid", Meaning::Array(cells));
        for (name, count) in [("rows", shape.0), ("cols", shape.1)] {
            scope.define_number(name, code.constant(count as i64));
        }

        let mut data = Self { code, scope, shape, cells, characters, penalties: Vec::new() };
        if let Some(test) = &formulas.blocked {
            let mut is_blocked = pages::try_zeroed::<bool>(shape.0 * shape.1)?;
            data.each_where("blocked", test, reporter, &mut |(row, col)| {
                is_blocked[row * shape.1 + col] = true;
                Ok(())
            })?;
            let mark = &mut |(row, col), mark| {
                Ok(if is_blocked[row * shape.1 + col] { Mark::Wall } else { mark })
            };
            data.code.arrays[cells].mark_all(mark, reporter)?;
        }
        for name in machine.costs.grids.iter().filter(|_| formulas.key_about_steps().is_some()) {
            let array = Array::of_grid(grid(name), [false, true], held.backend, reporter)?;
            data.penalties.push(data.code.add(array));
        }
        Ok(data)
    }

    /// The `named` places, and then each open cell that passes one of the `tests` of this `key`.
    pub fn places(
        &mut self,
        key: &str,
        (named, tests): (&[Place], &[Formula]),
        afford: &dyn Fn(usize) -> Result<()>,
        reporter: &mut Reporter,
    ) -> Result<Vec<Place>> {
        let mut places = named.to_vec();
        for test in tests {
            self.each_where(key, test, reporter, &mut |(row, col)| {
                if places.len() == places.capacity() {
                    afford(2 * places.len())?;
                    pages::reserve(&mut places, 1)?;
                }
                places.push(Place::Cell(row as isize, col as isize));
                Ok(())
            })?;
        }
        Ok(places)
    }

    /// Shows `visit` each cell that is no wall, and for which a formula of this `key` is true.
    fn each_where(
        &mut self,
        key: &str,
        test: &Formula,
        reporter: &mut Reporter,
        visit: &mut dyn FnMut(Pos) -> Result<()>,
    ) -> Result<()> {
        let mut scope = self.scope.clone();
        self.define_cell(&mut scope, CELL, slot::ENTERED);
        let id = self.code.bind(test, &scope).map_err(in_key(key))?;
        let (code, variables) = (&self.code, &mut [Number::Int(0); SLOTS]);
        for cell in (Area { rows: 0..self.shape.0, cols: 0..self.shape.1 }).cells() {
            if code.arrays[self.cells].mark(cell) == Mark::Number {
                load_cell(code, (self.cells, self.characters), cell, variables, slot::ENTERED);
                match code.evaluate(id, variables) {
                    Ok(holds) if holds.is_true() => visit(cell)?,
                    Ok(_) | Err(Fault::NoEntry) => {}
                    Err(fault) => return Err(failure(key, test, fault, cell)),
                }
            }
            reporter.work(code.work(id))?;
        }
        Ok(())
    }

    /// Binds the four `names` of a cell to the variables from the `first` slot on. Returns the
    /// formulas for its value, its row and its column.
    pub(super) fn define_cell(
        &mut self,
        scope: &mut Scope,
        names: [&str; 4],
        first: usize,
    ) -> [Id; 3] {
        let code = &mut self.code;
        let [row, col] = [(1, self.shape.0), (2, self.shape.1)].map(|(slot, count)| {
            code.variable(first + slot, false, Bounds::new(0.0, (count - 1) as f64))
        });
        let value = code.loaded(first, self.cells, [row, col]);
        let character = self.characters.map(|array| code.loaded(first + 3, array, [row, col]));
        for (name, id) in names.into_iter().zip([value, row, col].into_iter().chain(character)) {
            scope.define_number(name, id);
        }
        [value, row, col]
    }

    /// Refuses a cell that `is_used`, and is neither a number nor a wall.
    pub(super) fn check_cells(&self, goal: Goal, is_used: impl Fn(Pos) -> bool) -> Result<()> {
        let cells = &self.code.arrays[self.cells];
        let rows = 0..if cells.has_marks() { self.shape.0 } else { 0 };
        let mut all = Area { rows, cols: 0..self.shape.1 }.cells();
        match all.find(|&cell| cells.mark(cell) == Mark::Bad && is_used(cell)) {
            Some(cell) => Err(forbidden::<i64>(
                cells.view().and_then(|it| it.get(cell.0, cell.1)),
                cell,
                goal,
            )),
            None => Ok(()),
        }
    }
}

/// Puts the value, the row, the column and any character of `cell` in the variables from `first`
/// on.
#[inline(always)]
pub(super) fn load_cell(
    code: &Code,
    (cells, characters): (usize, Option<usize>),
    cell: Pos,
    variables: &mut Variables,
    first: usize,
) {
    variables[first] = code.arrays[cells].number(cell);
    variables[first + 1] = Number::Int(cell.0 as i64);
    variables[first + 2] = Number::Int(cell.1 as i64);
    if let Some(characters) = characters {
        variables[first + 3] = code.arrays[characters].number(cell);
    }
}

/// Whether any formula uses `name` as an array of two dimensions, as in `a[i, j]` or `len(a[i])`.
fn has_two_indices(formulas: &Formulas, name: &str) -> bool {
    let is_indexed =
        |parts: &[Expr], count: usize| parts.len() == 1 + count && parts[0].name() == Some(name);
    formulas.each().any(|formula| {
        let found = formula.root.find(&|part| match &part.kind {
            Kind::Index(parts) => is_indexed(parts, 2),
            Kind::Call(Function::Len, row) => row.iter().any(|row| is_indexed(row.kind.parts(), 1)),
            _ => false,
        });
        found.is_some()
    })
}

/// The grid that `size` stands for.
fn zeros(size: &[Formula; 2], code: &mut Code, scope: &Scope) -> Result<Grid<'static>> {
    const LONGEST: i64 = u32::MAX as i64 / 2;
    let [rows, cols] = size.each_ref().map(|formula| {
        let count = code.bind_constant(formula, scope)?;
        count.to_i64().filter(|count| (1..=LONGEST).contains(count)).ok_or_else(|| {
            let error = Error::rules(phrase!("this comes to {count}", count = count));
            formula.blame_all(error.advise("give a whole number from 1 to 2^31 - 1"))
        })
    });
    let shape =
        rows.and_then(|rows| Ok((rows as usize, cols? as usize))).map_err(in_key("size"))?;
    Grid::strided(&[0_u8], shape, (0, 0))
}

/// The values of the characters whose `codes` these are.
fn values_of(codes: &Array, values: &Characters) -> Result<Array<'static>> {
    let value = |cell: Pos| {
        let code = codes.number(cell).to_i64().and_then(|code| u32::try_from(code).ok());
        match codes.mark(cell) {
            Mark::Wall => Some(None),
            _ => values.get(char::from_u32(code?)?),
        }
    };
    let (rows, cols) = codes.size();
    let cell = |index| (index / cols, index % cols);
    if let Some((row, col)) = (0..rows * cols).map(cell).find(|&cell| value(cell).is_none()) {
        let cause = phrase!(
            "a formula reads characters, but the cell at row {row}, column {col} is none that `cells` knows",
            row = row,
            col = col
        );
        return Err(Error::input(cause).advise("give a text, or its code points").at((row, col)));
    }
    let entry = |index| value(cell(index)).flatten().unwrap_or(Number::Float(f64::INFINITY));
    Ok(Array::of_numbers((rows, cols), &entry))
}

/// Makes walls of the cells that hold the machine's `blocked` value.
fn block_value(cells: &mut Array, machine: &Machine, reporter: &mut Reporter) -> Result<()> {
    let found = cells.view().and_then(|grid| flag_blocked(grid, machine.walls.value.as_ref()));
    let (Some(is_wall), (_, cols)) = (found, cells.size()) else { return Ok(()) };
    let mark =
        &mut |(row, col), mark| Ok(if is_wall[row * cols + col] != 0 { Mark::Wall } else { mark });
    cells.mark_all(mark, reporter)
}
