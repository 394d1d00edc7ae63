//! The files that `solve` writes beside its answer.

use std::path::{Path, PathBuf};

use pathsweep::{Goal, Result};
use pathsweep_io::__private::{
    Route, Table, Track, write_csv, write_geojson, write_gpx, write_npy, write_tiff,
};
use pathsweep_judge::invalid;

use crate::destination::Destination;
use crate::task::{Task, no_map};

const TABLES: &[&str] = &["npy", "csv", "tif", "tiff"];

#[derive(clap::Args)]
pub struct OutputArgs {
    /// Also draw the grid as a heat map, with the path
    #[arg(long, value_name = "OUT.png|svg")]
    draw: Option<PathBuf>,
    /// Also write the best score into every cell. A .tif keeps the grid's place on its map
    #[arg(long, value_name = "OUT.npy|csv|tif")]
    table: Option<PathBuf>,
    /// With --table: write the best score of a whole path through every cell
    #[arg(long, requires = "table")]
    through: bool,
    /// Also write which start each cell's best path comes from, counted from 0
    #[arg(long, value_name = "OUT.npy|csv|tif")]
    origins: Option<PathBuf>,
    /// Also write the path as a line of longitudes and latitudes
    #[arg(long, value_name = "OUT.geojson")]
    geojson: Option<PathBuf>,
    /// Also write the path as a track for a GPS
    #[arg(long, value_name = "OUT.gpx")]
    gpx: Option<PathBuf>,
}

pub struct Outputs {
    pub picture: Option<Destination>,
    table: Option<Destination>,
    pub is_through: bool,
    origins: Option<Destination>,
    geojson: Option<Destination>,
    gpx: Option<Destination>,
}

impl OutputArgs {
    /// Makes sure that each file can be written, and is neither one of the `inputs` nor named twice.
    pub fn check(&self, inputs: &[Option<&Path>], goal: Goal) -> Result<Outputs> {
        let check = |flag, name: &Option<PathBuf>, extensions| {
            name.as_ref().map(|name| Destination::new(flag, name, extensions, inputs)).transpose()
        };
        let outputs = Outputs {
            picture: check("--draw", &self.draw, &["png", "svg"])?,
            table: check("--table", &self.table, TABLES)?,
            is_through: self.through,
            origins: check("--origins", &self.origins, TABLES)?,
            geojson: check("--geojson", &self.geojson, &["geojson", "json"])?,
            gpx: check("--gpx", &self.gpx, &["gpx"])?,
        };
        if outputs
            .table
            .as_ref()
            .zip(outputs.origins.as_ref())
            .is_some_and(|(one, other)| one.is(other))
        {
            return Err(invalid("--table and --origins name the same file; give two names"));
        }
        if outputs.has_tables() && goal == Goal::Both {
            return Err(invalid(
                "--table and --origins are for one goal; ask for min and for max in turn",
            ));
        }
        Ok(outputs)
    }
}

impl Outputs {
    pub fn has_tables(&self) -> bool {
        self.table.is_some() || self.origins.is_some()
    }

    pub fn has_routes(&self) -> bool {
        self.geojson.is_some() || self.gpx.is_some()
    }

    /// Fails before the solve, if its routes could not be put on the Earth after it.
    pub fn check_map(&self, task: &Task, file: Option<&Path>) -> Result<()> {
        if self.has_routes() {
            let flag = if self.geojson.is_some() { "--geojson" } else { "--gpx" };
            let map = task.map().ok_or_else(|| no_map(file, flag))?;
            map.require_system().map_err(|error| error.within(flag))?;
        }
        Ok(())
    }

    /// Gives the grid's shape, if there were any to write.
    pub fn write_tables(&self, task: &mut Task) -> Result<Option<(usize, usize)>> {
        let mut shape = None;
        if let Some(out) = &self.origins {
            let starts = task.scene().sites("start")?.to_vec();
            let origins = task.ask(|solver, grid| solver.origins(grid, &starts))?;
            shape = Some(origins.shape());
            write_table(out, &Table::of_labels(origins.shape(), origins.into_numbers()), task)?;
        }
        if let Some(out) = &self.table {
            let scores = task.ask(|solver, grid| match self.is_through {
                true => solver.through(grid),
                false => solver.table(grid),
            })?;
            shape = Some(scores.shape());
            write_table(out, &scores.into(), task)?;
        }
        Ok(shape)
    }

    pub fn write_routes<'a>(
        &self,
        task: &Task,
        routes: impl Iterator<Item = Route<'a>>,
    ) -> Result<()> {
        let Some(map) = task.map().filter(|_| self.has_routes()) else { return Ok(()) };
        let tracks = routes.map(|route| Track::new(route, map)).collect::<Result<Vec<_>>>()?;
        if let Some(out) = &self.geojson {
            out.write_with(|file| write_geojson(file, &tracks))?;
        }
        self.gpx.iter().try_for_each(|out| out.write_with(|file| write_gpx(file, &tracks)))
    }
}

fn write_table(out: &Destination, table: &Table, task: &Task) -> Result<()> {
    out.write_with(|file| match out.extension {
        "npy" => write_npy(file, table),
        "csv" => write_csv(file, table, task.scene().rules.goal()),
        _ => write_tiff(file, table, task.map(), task.threads()),
    })
}
