//! `pathsweep solve`

use std::path::PathBuf;

use pathsweep::{ErrorKind, Result};
use pathsweep_io::__private::{Route, Scene};
use pathsweep_judge::invalid;

use crate::each::{self, Each};
use crate::options::{Options, named};
use crate::output::{note, print};
use crate::outputs::{OutputArgs, Outputs};
use crate::report::Report;
use crate::rules::RuleArgs;
use crate::task::{Passes, Task};
use crate::{Answer, draw, series};

const EXAMPLES: &str = "\
Examples:
  pathsweep solve grid.txt --path
  pathsweep solve grid.csv --goal both --json
  pathsweep solve cost.npy --preset dtw --band 50 --memory 64M --path
  pathsweep solve map.txt --preset maze --blocked '#' --end -1,0
  pathsweep solve grid.txt --moves right,down --start top-left --end bottom-right
  pathsweep solve cost.tif --preset terrain --start @320040,4159920 --end @320239,4159881 --geojson route.geojson
  pathsweep solve cost.tif --preset terrain --start clinics.geojson --end homes.csv --each end
  pathsweep solve x.csv --pairwise y.csv --preset dtw --path

Cells are ROW,COLUMN, counted from 0.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The grid: text, CSV, NumPy, PNG, TIFF, Excel or Esri ASCII [default: standard input]
    file: Option<PathBuf>,
    /// Print the path too, as a line of ROW COLUMN for each cell
    #[arg(long)]
    path: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Answer for each end, or for each pair of a start and an end, in the order given
    #[arg(long, value_name = "end|pair", conflicts_with = "draw", hide_possible_values = true)]
    each: Option<Each>,
    #[command(flatten)]
    outputs: OutputArgs,
    /// Solve the distances between two series, FILE and Y, which have a sample to a row
    #[arg(long, value_name = "Y", conflicts_with_all = ["draw", "geojson", "gpx", "crs"])]
    pairwise: Option<PathBuf>,
    #[command(flatten)]
    series: series::SeriesArgs,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    options: Options,
}

impl Args {
    pub fn run(self) -> Result<Answer> {
        let (rules, rule_files) = self.rules.build_noting_files()?;
        let (options, file) = (&self.options, named(self.file.as_ref()));
        let mut inputs: Vec<_> = rule_files.iter().map(|path| Some(path.as_path())).collect();
        inputs.extend([file].into_iter().chain(self.pairwise.as_ref().map(|y| named(Some(y)))));
        let (outputs, places) = (self.outputs.check(&inputs, rules.goal())?, self.rules.places()?);
        if self.pairwise.is_some() && places.files().next().is_some() {
            return Err(invalid(
                "files of places are for a grid, and not for --pairwise; give cells",
            ));
        }

        let passes = if outputs.has_tables() { Passes::Several } else { Passes::One };
        let costs = (self.pairwise.as_ref())
            .map(|y| series::pairwise(options, [file, named(Some(y))], &self.series))
            .transpose()?;
        let mut task = match &costs {
            Some(costs) => Task::of_pairwise(options, rules, costs, passes)?,
            None => Task::open(options, rules, &places, file, passes)?,
        };
        outputs.check_map(&task, file)?;
        match self.each {
            None => self.best(&mut task, &outputs),
            Some(Each::End) => each::end(&mut task, &outputs, (self.json, self.path)),
            Some(Each::Pair) => each::pair(&mut task, &outputs, (self.json, self.path)),
        }?;
        Ok(Answer::Done)
    }

    /// Finds the one best path for each goal.
    fn best(&self, task: &mut Task, outputs: &Outputs) -> Result<()> {
        let rules = &task.scene().rules;
        let wants_path = self.path || outputs.has_routes() || outputs.picture.is_some();
        let (finds_path, states_its_end) =
            (wants_path || rules.may_slip_between_walls(), rules.states_its_end());
        let solved = match &outputs.picture {
            Some(out) => draw::solve(task, out),
            None => task.ask(|solver, grid| solver.path(finds_path).solve(grid)),
        };
        let solution = match solved {
            // The scores into the other cells are no less wanted for an end that cannot be reached.
            Err(error) if error.kind() == ErrorKind::NoPath && !outputs.is_through => {
                let Some(shape) = outputs.write_tables(task)? else { return Err(error) };
                if wants_path || states_its_end {
                    note("the table was written, though there is no path");
                    return Err(error);
                }
                note(
                    "the table was written; no path reaches the preset's end, so there is no score",
                );
                return print(|out| self.report(task).nothing(out, shape));
            }
            solved => solved?,
        };
        task.note_slips(solution.answers());
        outputs.write_tables(task)?;
        let Scene { starts, ends, .. } = task.scene();
        let routes = solution.answers().iter().filter_map(|best| {
            let id = |sites, cell| Scene::id_at(sites, cell, solution.shape());
            let (&first, &last) = best.path()?.first().zip(best.path()?.last())?;
            Some(Route { best, start: id(starts, first), end: id(ends, last) })
        });
        outputs.write_routes(task, routes)?;
        print(|out| self.report(task).solution(out, &solution))
    }

    fn report<'a>(&self, task: &'a Task) -> Report<'a> {
        Report { is_json: self.json, shows_path: self.path, map: task.map() }
    }
}
