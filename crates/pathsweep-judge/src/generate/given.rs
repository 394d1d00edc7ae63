//! Drawing what comes with a grid: parameters, arrays and texts, and the marks on it.

use std::ops::RangeInclusive;

use pathsweep::Result;

use super::{Fill, Random};
use crate::problem::{Field, InputLayout, Values};

/// Draws the fields of a case whose grid has this `shape`. The numbers that give other sizes, such
/// as the length of an array, aim at `rows` and `cols` in turn.
pub(super) fn draw(
    layout: &InputLayout,
    shape: (usize, usize),
    (rows, cols): (usize, usize),
    fill: Fill,
    random: &mut Random,
) -> Result<Vec<Vec<i64>>> {
    let side = rows.max(cols).min(i64::MAX as usize / 8) as i64;
    let mut aims = [rows, cols].into_iter().cycle();
    // All the texts of a case have the same few letters, or they would hardly ever match.
    let (mut letter_count, mut arrays) = (None, 0);
    layout.fitted(shape, Vec::new(), |place, _, numbers| {
        let (field, mut range) =
            (&layout.fields.all[place], layout.fields.all[place].range(numbers)?);
        if range.is_empty() {
            return Ok(Vec::new());
        }
        if layout.scales.contains(&place) {
            // An aim of 1 asks for the least size that the limits allow, which may be 0.
            let aim = aims.next().filter(|&aim| aim > 1).unwrap_or(0);
            return Ok(vec![aim.try_into().unwrap_or(i64::MAX)]);
        }
        if field.is_number() {
            return Ok(vec![parameter(range, side, random)]);
        }
        if let Values::Letters(letters) = &field.values {
            let count = *letter_count.get_or_insert_with(|| random.pick(&[2, 3, 4, usize::MAX]));
            range = 0..=letters.len().min(count) as i64 - 1;
        } else if !random.one_in(4) {
            // A weight far above a small knapsack's capacity would test nothing.
            range = near_zero(range, side);
        }
        arrays += 1;
        Ok(items(field, &field.lengths(numbers)?, range, fill.of_array(arrays - 1), random))
    })
}

/// Draws a number such as a budget or a coordinate. Such a number affects the answer only while it
/// is not far above the `side` of the grid, so it is mostly kept small. But a program takes longest
/// at the number's limit, so half of the largest inputs get that.
fn parameter(range: RangeInclusive<i64>, side: i64, random: &mut Random) -> i64 {
    let is_largest = side > i64::from(u32::MAX);
    if is_largest && random.one_in(2) {
        return *range.end();
    }
    let reach = if is_largest { side } else { random.pick(&[1, 3, side, 2 * side, 4 * side]) };
    random.value(near_zero(range, reach))
}

/// The part of `range` within `reach` of the value in it that is nearest to zero.
fn near_zero(range: RangeInclusive<i64>, reach: i64) -> RangeInclusive<i64> {
    let (low, high) = range.into_inner();
    let centre = 0.clamp(low, high);
    centre.saturating_sub(reach).max(low)..=centre.saturating_add(reach).min(high)
}

fn items(
    field: &Field,
    lengths: &[usize],
    range: RangeInclusive<i64>,
    fill: Fill,
    random: &mut Random,
) -> Vec<i64> {
    let (rows, cols) = if let [rows, cols] = *lengths { (rows, cols) } else { (1, lengths[0]) };
    if rows == 0 || cols == 0 {
        return Vec::new();
    }
    let paint = fill.painter(range, None, (rows, cols), random);
    let item = |index| match (paint(index / cols, index % cols, random), &field.values) {
        (place, Values::Letters(letters)) => letters[place as usize] as i64,
        (item, _) => item,
    };
    (0..rows * cols).map(item).collect()
}

/// Puts each mark on as many `cells` as it should have, as far as there is room.
pub(super) fn place_marks(
    layout: &InputLayout,
    shape: (usize, usize),
    cells: &mut [i64],
    given: &[Vec<i64>],
    random: &mut Random,
) {
    let promises = &layout.promises;
    if promises.marks.is_empty() {
        return;
    }
    let fixed: Vec<usize> = promises.fixed(layout, shape).map(|(index, _)| index).collect();
    let mut free: Vec<usize> = (0..cells.len()).filter(|index| !fixed.contains(index)).collect();
    random.shuffle(&mut free);
    for (mark, times) in promises.marks.iter().flat_map(|marks| marks.times(given)) {
        let more = random.pick(&[0, 0, 1, 2]);
        for _ in 0..times.start().saturating_add(more).min(*times.end()) {
            let Some(index) = free.pop() else { return };
            cells[index] = mark;
        }
    }
}
