//! The cells of a raster that are neither 0 nor no-data, as features.

use pathsweep::__private::afford;
use pathsweep::{Number, Result, RowSource};
use serde_json::Value;

use super::{Contents, Feature, Run, tidy};
use crate::file::GridFile;
use crate::map::Georeference;

/// About how many cells are read at once.
const BLOCK: usize = 1 << 16;

/// Reads a raster as features. The cells that share a value make one feature, with that value as
/// its id, and the least value comes first. If all have the same value, as in a mask, each
/// connected patch is a feature instead, in reading order.
pub(super) fn read(
    mut file: GridFile,
    map: Option<&Georeference>,
    memory: usize,
    name: &str,
) -> Result<Contents> {
    if let Some((map, own)) = map.zip(file.georeference()) {
        map.require_same(own).map_err(|error| error.within(name))?;
    }
    let is_column_major = file.is_column_major();
    let turn = |(a, b): (usize, usize)| if is_column_major { (b, a) } else { (a, b) };
    let (mut marked, mut shape) = (Vec::<(Number, Run)>::new(), (0, BLOCK));
    while let Some(block) = file.read(BLOCK.div_ceil(shape.1))? {
        let (lines, length) = block.shape();
        for (line, at) in (0..lines).flat_map(|line| (0..length).map(move |at| (line, at))) {
            let Some(value) = block.get(line, at).filter(|value| value.to_f64().abs() > 0.0) else {
                continue;
            };
            let (row, col) = turn((shape.0 + line, at));
            match marked.last_mut() {
                Some((last, run)) if (*last, run.0, run.1.end) == (value, row, col) => {
                    run.1.end += 1
                }
                _ => marked.push((value, (row, col..col + 1))),
            }
        }
        shape = (shape.0 + lines, length);
        afford("holding these places", 4 * size_of_val(&marked[..]) as u128, memory)
            .map_err(|error| error.within(name))?;
    }
    marked.sort_by(|a, b| a.0.to_f64().total_cmp(&b.0.to_f64()));
    let mut groups: Vec<(Value, Vec<Run>)> = Vec::new();
    for group in marked.chunk_by(|a, b| a.0.to_f64() == b.0.to_f64()) {
        let (value, mut cells) = (group[0].0, group.iter().map(|(_, run)| run.clone()).collect());
        tidy(&mut cells);
        groups.push((value.to_i64().map_or(value.to_f64().into(), Value::from), cells));
    }
    if let [(_, cells)] = &groups[..] {
        groups = (0_usize..).map(Value::from).zip(patches(cells)).collect();
    }
    let feature = |(id, cells)| Feature { id, cells, is_point: false, is_bare: false, miss: None };
    Ok(Contents { features: groups.into_iter().map(feature).collect(), shape: Some(turn(shape)) })
}

/// Splits tidy `runs` into sets of cells that touch at a side or a corner, by union and find.
fn patches(runs: &[Run]) -> Vec<Vec<Run>> {
    fn root(parents: &mut [usize], mut at: usize) -> usize {
        while parents[at] != at {
            parents[at] = parents[parents[at]];
            at = parents[at];
        }
        at
    }
    let mut parents: Vec<_> = (0..runs.len()).collect();
    for (at, (row, cols)) in runs.iter().enumerate() {
        let first = runs.partition_point(|other| (other.0 + 1, other.1.end) < (*row, cols.start));
        let touches = |&other: &usize| runs[other].0 + 1 == *row && runs[other].1.start <= cols.end;
        for above in (first..at).take_while(touches) {
            let (one, other) = (root(&mut parents, at), root(&mut parents, above));
            parents[one.max(other)] = one.min(other);
        }
    }
    let mut patches = vec![Vec::new(); runs.len()];
    for (at, run) in runs.iter().enumerate() {
        patches[root(&mut parents, at)].push(run.clone());
    }
    patches.retain(|patch| !patch.is_empty());
    patches
}
