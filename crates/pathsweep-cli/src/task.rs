//! Rules, and the files that they are laid over: what a subcommand asks its questions of.

use std::fmt::Display;
use std::path::Path;

use pathsweep::{Best, Error, Input, Pairwise, Result, RowSource, Rules, Solver};
use pathsweep_io::__private::{Places, Purpose, Scene, SeenWalls, Walls};
use pathsweep_io::{Gauge, Georeference, GridFile};
use pathsweep_judge::invalid;

use crate::options::{Options, name_of};
use crate::origin::Origin;
pub use crate::origin::Passes;
use crate::output::note;
use crate::progress::Bar;

pub struct Task<'a> {
    options: &'a Options,
    scene: Scene,
    cells: Cells<'a>,
    /// The grids that the rules name, in their order.
    grids: Vec<Origin>,
    /// What the last question showed of the grid.
    walls: SeenWalls,
    /// The notes that have been printed, so that a file that is read twice gives them once.
    noted: Vec<String>,
}

enum Cells<'a> {
    /// With the file, if it is open and nothing has been asked of it yet.
    File(Origin, Option<Box<GridFile>>),
    Pairwise(&'a Pairwise),
    /// The rule `size` stands in their place.
    None,
}

/// The grids that the rules name, open.
pub struct NamedGrids<'a> {
    names: &'a [String],
    files: Vec<GridFile>,
}

impl NamedGrids<'_> {
    pub fn beside<'i>(&'i mut self, cells: impl Into<Input<'i>>) -> Input<'i> {
        let grids = self.names.iter().zip(&mut self.files);
        grids.fold(cells.into(), |input, (name, file)| input.with_grid(name, file))
    }

    fn into_notes(self) -> Vec<String> {
        (self.names.iter().zip(&self.files))
            .flat_map(|(name, file)| file.notes().iter().map(move |text| format!("{name}: {text}")))
            .collect()
    }
}

impl<'a> Task<'a> {
    /// Opens `file`, or standard input for `None`, and lays the rules and `places` over it.
    pub fn open(
        options: &'a Options,
        rules: Rules,
        places: &Places,
        file: Option<&Path>,
        passes: Passes,
    ) -> Result<Self> {
        if rules.has_size() {
            if file.is_some() || places.files().next().is_some() {
                return Err(invalid("`size` stands in place of a grid, but a file is given too")
                    .advise("leave one out, or name the file with `let`"));
            }
            let scene = Scene::new(&rules, places, None, &options.reader_beside())?;
            return Self::new(options, scene, Cells::None, passes);
        }
        let origin = Origin::new(file, passes)?;
        let grid = origin.open(&options.reader(&rules));
        let grid = grid.map_err(|error| options.with_solvers_need(error, &rules))?;
        let map = match (grid.georeference(), &options.crs) {
            (Some(map), Some(crs)) => Some(map.with_crs(crs)?),
            (None, Some(_)) => return Err(no_map(file, "--crs")),
            (map, None) => map.cloned(),
        };
        let scene = Scene::new(&rules, places, map, &options.reader_beside())?;
        if scene.rules.needs_map() {
            return Err(no_map(file, "`@X,Y` or `--spacing map`"));
        }
        Self::new(options, scene, Cells::File(origin, Some(grid.into())), passes)
    }

    pub fn of_pairwise(
        options: &'a Options,
        rules: Rules,
        costs: &'a Pairwise,
        passes: Passes,
    ) -> Result<Self> {
        let scene = Scene::new(&rules, &Places::default(), None, &options.reader_beside())?;
        Self::new(options, scene, Cells::Pairwise(costs), passes)
    }

    fn new(options: &'a Options, scene: Scene, cells: Cells<'a>, passes: Passes) -> Result<Self> {
        let rules = &scene.rules;
        if let Some(name) = rules.grids().iter().find(|name| !Path::new(name).exists()) {
            return Err(invalid(format!(
                "`penalties`, `transitions` or `let` names the grid {name:?}, but there is no such file"
            ))
            .advise("correct the name, or the number that was meant")
            .advise("give `let` a number that reads no other name, a list such as [3, 4], or a text in quotes, as in \"a='kitten'\""));
        }
        let grids = rules.grids().iter().map(|name| Origin::new(Some(Path::new(name)), passes));
        let grids = grids.collect::<Result<_>>()?;
        let notes = scene.notes.clone();
        let (walls, noted) = Default::default();
        let mut task = Self { options, scene, cells, grids, walls, noted };
        notes.into_iter().for_each(|text| task.note_once(text));
        Ok(task)
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// The most to use, or 0 for one to a core.
    pub fn threads(&self) -> usize {
        self.options.threads.unwrap_or(0)
    }

    pub fn map(&self) -> Option<&Georeference> {
        self.scene.map.as_ref()
    }

    /// Puts a `question` to the solver, under a progress bar.
    pub fn ask<T>(&mut self, question: impl FnOnce(Solver, Input) -> Result<T>) -> Result<T> {
        let (mut question, mut answer) = (Some(question), None);
        self.put(&mut |solver, input| {
            answer = question.take().map(|question| question(solver, input)).transpose()?;
            Ok(())
        })?;
        Ok(answer.expect("the question has been put"))
    }

    /// It is not generic, so that it is compiled once.
    fn put(&mut self, question: &mut dyn FnMut(Solver, Input) -> Result<()>) -> Result<()> {
        match self.cells {
            Cells::Pairwise(costs) => {
                self.run(None, |solver, _, grids| question(solver, grids.beside(costs)))
            }
            Cells::None => {
                self.run(None, |solver, _, grids| question(solver, grids.beside(Input::none())))
            }
            Cells::File(..) => {
                self.ask_of_rows(|solver, _, rows, grids| question(solver, grids.beside(rows)))
            }
        }
    }

    /// Like [`ask`](Self::ask), for a question that watches the file's rows go by.
    pub fn ask_of_rows<T>(
        &mut self,
        question: impl FnOnce(Solver, &Rules, &mut dyn RowSource, &mut NamedGrids) -> Result<T>,
    ) -> Result<T> {
        let Cells::File(origin, unread) = &mut self.cells else {
            return Err(invalid("there is no grid to draw")
                .advise("show a small table with `pathsweep explain`"));
        };
        let mut grid = match unread.take() {
            Some(grid) => *grid,
            None => origin.open(&self.options.reader(&self.scene.rules))?,
        };
        let mut seen = SeenWalls::default();
        let (options, held) = (self.options, grid.memory());
        let outcome = self.run(Some(grid.gauge()), |solver, scene, grids| {
            let mut rows = Walls::new(&mut grid, scene);
            let outcome = options.beside_readers(solver, held, |solver| {
                question(solver, &scene.rules, &mut rows, grids)
            });
            seen = rows.into_seen();
            outcome
        });
        self.walls = seen;
        // The notes may explain a failure too.
        grid.notes().iter().for_each(|text| self.note_once(text));
        if let Some(blocked) = self.scene.rules.blocked().filter(|_| grid.lacks_blocked()) {
            let blocked = blocked.to_string();
            self.note_once(format!("no cell is {blocked:?}, so `blocked` made no walls"));
        }
        outcome
    }

    /// Says so if one of these paths, from the last question, slips between two walls.
    pub fn note_slips<'b>(&mut self, answers: impl IntoIterator<Item = &'b Best>) {
        if let Some(text) = answers.into_iter().find_map(|best| self.walls.slips(best.path()?)) {
            self.note_once(text);
        }
    }

    fn run<T>(
        &mut self,
        gauge: Option<Gauge>,
        work: impl FnOnce(Solver, &Scene, &mut NamedGrids) -> Result<T>,
    ) -> Result<T> {
        let mut grids = self.open_grids()?;
        let bar = Bar::new(gauge);
        let watcher = |progress| bar.show(progress);
        let solver = self.options.solver(&self.scene.rules).watch(&watcher);
        let held = grids.files.iter().map(GridFile::memory).sum();
        let outcome = self
            .options
            .beside_readers(solver, held, |solver| work(solver, &self.scene, &mut grids));
        drop(bar);
        grids.into_notes().into_iter().for_each(|text| self.note_once(text));
        outcome
    }

    /// Opens the grids that the rules name. Those that lie on a map must all lie on the same one.
    fn open_grids(&self) -> Result<NamedGrids<'_>> {
        let (names, reader) =
            (self.scene.rules.grids(), self.options.reader_beside().purpose(Purpose::Penalties));
        let files = self.grids.iter().map(|origin| origin.open(&reader));
        let files: Vec<_> = files.collect::<Result<_>>()?;
        let mut first = self.map();
        for (name, map) in names.iter().zip(files.iter().map(GridFile::georeference)) {
            if let Some(map) = map {
                first.get_or_insert(map).require_same(map).map_err(|error| error.within(name))?;
            }
        }
        Ok(NamedGrids { names, files })
    }

    pub fn note_once(&mut self, text: impl Display) {
        let text = text.to_string();
        if !self.noted.contains(&text) {
            note(&text);
            self.noted.push(text);
        }
    }
}

/// The error for a `file` that is no map, though `what` needs one.
pub fn no_map(file: Option<&Path>, what: &str) -> Error {
    invalid(format!(
        "{} does not say where it lies on a map, which {what} needs; \
         give a GeoTIFF, an Esri .asc grid, or an image with a world file",
        name_of(file)
    ))
}
