//! `pathsweep solve`

use std::io::{self, Write};
use std::path::PathBuf;

use pathsweep::{Result, Solution};

use crate::Answer;
use crate::options::{Options, named};
use crate::output::{Out, print};
use crate::rules::RuleArgs;

const EXAMPLES: &str = "\
Examples:
  pathsweep solve grid.txt --path
  pathsweep solve grid.csv --goal both --json
  pathsweep solve cost.npy --preset dtw --band 50 --memory 64M --path
  pathsweep solve map.txt --preset maze --blocked '#' --end -1,0
  pathsweep solve grid.txt --moves right,down --start top-left --end bottom-right

Cells are ROW,COLUMN, counted from 0.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The grid: text, CSV, NumPy, PNG, TIFF or Excel [default: standard input]
    file: Option<PathBuf>,
    /// Print the path too, as a line of ROW COLUMN for each cell
    #[arg(long)]
    path: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Also draw the grid as a heat map, with the path
    #[arg(long, value_name = "OUT.png|svg")]
    draw: Option<PathBuf>,
    #[command(flatten)]
    rules: RuleArgs,
    #[command(flatten)]
    options: Options,
}

impl Args {
    pub fn run(self) -> Result<Answer> {
        let rules = self.rules.build()?;
        let (options, file) = (&self.options, named(self.file.as_ref()));
        let solution = match &self.draw {
            Some(out) => crate::draw::solve(options, &rules, file, out)?,
            None => options.run(&rules, &mut options.open(&rules, file)?, |solver, grid| {
                solver.path(self.path).solve(grid)
            })?,
        };
        print(
            |out| if self.json { self.json(out, &solution) } else { self.lines(out, &solution) },
        )?;
        Ok(Answer::Done)
    }

    fn lines(&self, out: &mut Out, solution: &Solution) -> io::Result<()> {
        for best in solution.answers() {
            if solution.answers().len() > 1 {
                write!(out, "{} ", best.goal())?;
            }
            writeln!(out, "{}", best.score())?;
            for &cell in best.path().filter(|_| self.path).unwrap_or_default() {
                write_cell(out, ["", " ", "\n"], cell)?;
            }
        }
        Ok(())
    }

    /// Written by hand so that a long path is never held twice. No value needs escaping.
    fn json(&self, out: &mut Out, solution: &Solution) -> io::Result<()> {
        let (rows, cols) = solution.shape();
        write!(out, r#"{{"rows": {rows}, "cols": {cols}, "engine": "{}""#, solution.engine())?;
        for best in solution.answers() {
            write!(out, r#", "{}": {{"score": {}"#, best.goal(), best.score())?;
            if let Some(path) = best.path().filter(|_| self.path) {
                write!(out, r#", "path": ["#)?;
                for (index, &cell) in path.iter().enumerate() {
                    write_cell(out, [if index == 0 { "[" } else { ", [" }, ", ", "]"], cell)?;
                }
                write!(out, "]")?;
            }
            write!(out, "}}")?;
        }
        writeln!(out, "}}")
    }
}

/// Several times faster than `write!`, which counts on a path of millions of cells.
#[inline]
fn write_cell(out: &mut Out, around: [&str; 3], (row, col): (usize, usize)) -> io::Result<()> {
    let mut digits = itoa::Buffer::new();
    out.write_all(around[0].as_bytes())?;
    out.write_all(digits.format(row).as_bytes())?;
    out.write_all(around[1].as_bytes())?;
    out.write_all(digits.format(col).as_bytes())?;
    out.write_all(around[2].as_bytes())
}
