//! A grid's rows on their way to the solver, with a scene's walls added and its checks made.

use std::collections::BTreeMap;

use pathsweep::__private::{Message, Phrase, flag_walls, phrase};
use pathsweep::{Error, Grid, Place, Result, RowSource};

use super::Scene;
use crate::settings::misfit;

type Pos = (usize, usize);

/// Wraps a grid's rows. It adds the walls that files give, refuses a start on a wall, and keeps a
/// bit for each wall if a route [may slip between two](SeenWalls::slips).
pub struct Walls<'a> {
    source: &'a mut dyn RowSource,
    scene: &'a Scene,
    /// The next line of the source, which is a row or a column.
    next: usize,
    /// A flag for each cell of the last block, which is 1 for a wall.
    flags: Vec<u8>,
    /// The starts that are points, by their line and their place in it.
    points: Vec<(Pos, &'a str)>,
    /// A bit for each cell of the lines that have walls. It is `None` unless a route may slip
    /// between walls.
    bits: Option<BTreeMap<usize, Vec<u64>>>,
}

impl<'a> Walls<'a> {
    /// Begins at the first row of `source`.
    pub fn new(source: &'a mut dyn RowSource, scene: &'a Scene) -> Self {
        let is_column_major = source.is_column_major();
        let mut points = Vec::new();
        // A lone start on a wall leaves no path, which the solver reports. But one of several would
        // be ignored without a word, so those are checked here.
        for site in scene.starts.iter().filter(|_| scene.starts.len() > 1) {
            if let (Some(name), &[Place::Cell(row, col)]) = (&site.point, &site.places[..]) {
                points.push((turn((row as usize, col as usize), is_column_major), name.as_str()));
            }
        }
        points.sort_unstable();
        let bits = scene.rules.may_slip_between_walls().then(BTreeMap::new);
        Self { source, scene, next: 0, flags: Vec::new(), points, bits }
    }

    /// The walls of the rows that were read, if a route might slip between them.
    pub fn into_seen(self) -> SeenWalls {
        SeenWalls {
            lines: self.bits.unwrap_or_default(),
            is_column_major: self.source.is_column_major(),
        }
    }
}

/// A bit for each wall of a grid.
#[derive(Default)]
pub struct SeenWalls {
    /// The bits of each row or column of the source. Lines with no wall are left out.
    lines: BTreeMap<usize, Vec<u64>>,
    is_column_major: bool,
}

impl SeenWalls {
    /// A note, if a diagonal step of `path` passes between two walls.
    pub fn slips(&self, path: &[Pos]) -> Option<Message> {
        let is_wall = |cell| {
            let (line, at) = turn(cell, self.is_column_major);
            let word = self.lines.get(&line).and_then(|words| words.get(at / 64));
            word.is_some_and(|word| word >> (at % 64) & 1 == 1)
        };
        let (row, col) = path.array_windows().find_map(|&[from, to]: &[Pos; 2]| {
            let is_diagonal = from.0.abs_diff(to.0) == 1 && from.1.abs_diff(to.1) == 1;
            (is_diagonal && is_wall((from.0, to.1)) && is_wall((to.0, from.1))).then_some(to)
        })?;
        let cause = phrase!(
            "the route slips between two walls that touch at a corner, into cell {row},{col}",
            row = row,
            col = col
        );
        Some(Message::new(cause).suggest(
            "to forbid that, keep it off corners",
            "no-corner-cut",
            true,
        ))
    }
}

fn turn((row, col): Pos, is_column_major: bool) -> Pos {
    if is_column_major { (col, row) } else { (row, col) }
}

/// Fails unless each raster of places `fits` the grid.
fn check_shapes(scene: &Scene, fits: impl Fn(Pos) -> bool) -> Result<()> {
    let Some((name, (rows, cols))) = scene.rasters.iter().find(|raster| !fits(raster.1)) else {
        return Ok(());
    };
    let cause = phrase!(
        "it has {rows} x {cols} cells, which is not the grid's shape",
        rows = rows,
        cols = cols
    );
    Err(misfit(cause)
        .advise("give a raster of the same shape")
        .advise("points under a line such as x,y or lon,lat")
        .within(name))
}

fn on_a_wall(name: &str) -> Error {
    misfit(phrase!("`start` {name} lies on a wall, or where there is no data", name = name))
        .advise("move it")
        .advise("leave it out")
}

impl RowSource for Walls<'_> {
    fn read(&mut self, max_rows: usize) -> Result<Option<Grid<'_>>> {
        let (scene, first, is_column_major) =
            (self.scene, self.next, self.source.is_column_major());
        if let Some(shape) = self.source.shape() {
            check_shapes(scene, |theirs| theirs == shape)?;
        }
        let Some(block) = self.source.read(max_rows)? else {
            return check_shapes(scene, |theirs| turn(theirs, is_column_major).0 == first)
                .map(|()| None);
        };
        let (count, length) = block.shape();
        check_shapes(scene, |theirs| turn(theirs, is_column_major).1 == length)?;
        self.next += count;
        let lines = first..self.next;
        let points = &self.points[self.points.partition_point(|point| point.0.0 < first)..];
        let points = &points[..points.partition_point(|point| point.0.0 < lines.end)];
        if points.is_empty() && scene.blocked.is_empty() && self.bits.is_none() {
            return Ok(Some(block));
        }

        flag_walls(block, &scene.rules, &mut self.flags);
        let (rows, cols) =
            if is_column_major { (0..length, lines.clone()) } else { (lines.clone(), 0..length) };
        let runs = &scene.blocked[scene.blocked.partition_point(|run| run.0 < rows.start)..];
        let mut is_blocked = false;
        for (row, run) in runs.iter().take_while(|run| run.0 < rows.end) {
            for col in run.start.max(cols.start)..run.end.min(cols.end) {
                let (line, at) = turn((*row, col), is_column_major);
                (self.flags[(line - first) * length + at], is_blocked) = (1, true);
            }
        }
        let is_wall =
            |(line, at): Pos| at < length && self.flags[(line - first) * length + at] != 0;
        if let Some((_, name)) = points.iter().find(|point| is_wall(point.0)) {
            return Err(on_a_wall(name));
        }
        if let Some(bits) = &mut self.bits {
            let word =
                |flags: &[u8]| flags.iter().rfold(0, |word, &flag| word << 1 | u64::from(flag));
            for (line, flags) in
                lines.zip(self.flags.chunks(length.max(1))).filter(|(_, flags)| flags.contains(&1))
            {
                bits.entry(line).or_insert_with(|| flags.chunks(64).map(word).collect());
            }
        }
        match is_blocked {
            true => block.with_walls(Grid::new(&self.flags, block.shape())?).map(Some),
            false => Ok(Some(block)),
        }
    }

    fn shape(&self) -> Option<Pos> {
        self.source.shape()
    }

    fn can_replay(&self) -> bool {
        self.source.can_replay()
    }

    fn seek(&mut self, row: usize) -> Result<()> {
        self.next = row;
        self.source.seek(row)
    }

    fn is_column_major(&self) -> bool {
        self.source.is_column_major()
    }

    fn place(&self, cell: Pos) -> Option<Phrase> {
        self.source.place(cell)
    }
}
