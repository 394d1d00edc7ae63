//! `pathsweep solve --draw`

use std::path::Path;

use pathsweep::{Result, Rules, Solution};
use pathsweep_view::Sketcher;

use crate::destination::Destination;
use crate::options::Options;

/// Solves `file`, or standard input for `None`, and draws it to `out`.
pub fn solve(
    options: &Options,
    rules: &Rules,
    file: Option<&Path>,
    out: &Path,
) -> Result<Solution> {
    let out = Destination::new("--draw", out, &["png", "svg"], file)?;
    let (solution, picture) =
        options.run(rules, &mut options.open(rules, file)?, |solver, grid| {
            let mut sketcher = Sketcher::new(grid, rules);
            let solution = solver.solve(&mut sketcher)?;
            sketcher.finish(&solution).map(|picture| (solution, picture))
        })?;
    out.write(&if out.extension == "svg" { picture.svg().into() } else { picture.png() })?;
    Ok(solution)
}
