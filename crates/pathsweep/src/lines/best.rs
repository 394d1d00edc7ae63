//! The best score by a sweep, and its path.
//!
//! The sweep keeps no choices, only a copy of its front now and then. To walk back, it sweeps each
//! stretch of lines again from that copy, but only in the few lanes that can lead to the path.

use super::LinePlan;
use super::front::LineFront;
use super::store::Least;
use super::sweep::{LineSweep, LineWay};
use crate::Result;
use crate::algebra::Float;
use crate::network::Room;
use crate::program::{Route, Score};
use crate::runtime::{Reporter, pages};
use crate::simd::Backend;

/// More copies of the front than fit in these bytes cost more time than they save.
const AMPLE_BYTES: u128 = 4 << 20;

/// The best path, if there is one.
pub(crate) fn best<T: Float>(
    plan: &LinePlan,
    (wants_path, backend): (bool, Backend),
    (room, reporter): (Room, &mut Reporter),
) -> Result<Option<Route>> {
    let (stretch, bytes) = if wants_path { stretch::<T>(plan, room) } else { (usize::MAX, 0) };
    let mut sweep = LineSweep::<T>::new(plan, backend, (size_of::<T>(), bytes), (room, reporter))?;
    let mut front = sweep.front();
    let mut store = Least { scores: pages::try_zeroed(front.len())?, backend };
    let (mut copies, mut best) = (Vec::new(), None::<(T, u64)>);
    for line in 0..plan.geometry.count {
        if wants_path && line % stretch == 0 {
            let mut scores = Vec::new();
            pages::extend(&mut scores, &store.scores, reporter)?;
            copies.push((front.clone(), scores));
        }
        sweep.line(line, &mut front, &mut store, reporter)?;
        for (node, index) in sweep.ends(line, &front, &store)? {
            let end = (store.scores[index], node);
            best = best.filter(|&best| best < end).or(Some(end));
        }
    }
    let Some((score, node)) = best else { return Ok(None) };
    let visits = match wants_path {
        true => walk_back((plan, &mut sweep), node, (&copies, stretch), backend, reporter)?,
        false => Vec::new(),
    };
    Ok(Some(Route { score: plan.score(score), visits }))
}

/// Shows `visit` each node that has a score, or with `ends_only` each where a path may stop.
pub(crate) fn scores<T: Float>(
    plan: &LinePlan,
    (ends_only, backend): (bool, Backend),
    (room, reporter): (Room, &mut Reporter),
    visit: &mut dyn FnMut(u64, Score),
) -> Result<()> {
    let mut sweep = LineSweep::<T>::new(plan, backend, (size_of::<T>(), 0), (room, reporter))?;
    let mut front = sweep.front();
    let mut store = Least { scores: pages::try_zeroed(front.len())?, backend };
    for line in 0..plan.geometry.count {
        sweep.line(line, &mut front, &mut store, reporter)?;
        if ends_only {
            for (node, index) in sweep.ends(line, &front, &store)? {
                visit(node, plan.score(store.scores[index]));
            }
            continue;
        }
        for (layer, place) in (0..plan.program.layers.count).zip(front.base(line)..) {
            for lane in front.used(line).take_while(|_| front.is_reached(place)) {
                let score = store.scores[front.index(place, lane)];
                if !score.is_wall() {
                    visit(
                        plan.program.node(plan.geometry.cell(line, lane), layer),
                        plan.score(score),
                    );
                }
            }
        }
    }
    Ok(())
}

/// The least and the greatest shift across the lanes that any step makes. The range includes 0.
fn shifts(plan: &LinePlan) -> (isize, isize) {
    let shifts = plan.offsets.iter().map(|&offset| plan.geometry.shift(offset).1);
    shifts.fold((0, 0), |(least, most), shift| (least.min(shift), most.max(shift)))
}

/// How many lines lie between two copies of the front, and the bytes that finding the path then
/// takes.
fn stretch<T>(plan: &LinePlan, room: Room) -> (usize, u128) {
    let (geometry, (least, most)) = (&plan.geometry, shifts(plan));
    let line = |lanes: usize| {
        u128::from(plan.program.layers.count) * (lanes * size_of::<T>() + 32) as u128
    };
    let front = (geometry.depth + 1) as u128 * line(geometry.width);
    let bytes = |stretch: usize| {
        let lanes =
            geometry.width.min(stretch.saturating_mul(most.abs_diff(least)).saturating_add(1));
        geometry.count.div_ceil(stretch) as u128 * front
            + (stretch + geometry.depth) as u128 * line(lanes)
    };
    let all = (4..usize::BITS - 1).map(|bits| 1 << bits).map(|stretch| (stretch, bytes(stretch)));
    let is_ample =
        |&(_, bytes): &(usize, u128)| bytes <= AMPLE_BYTES && room.fits(2 * (bytes + front));
    all.clone().find(is_ample).or(all.min_by_key(|&(_, bytes)| bytes)).expect("there are stretches")
}

/// The nodes of the best path into `last`, each with the pick of the step into it.
fn walk_back<T: Float>(
    (plan, sweep): (&LinePlan, &mut LineSweep<T>),
    last: u64,
    (copies, stretch): (&[(LineFront, Vec<T>)], usize),
    backend: Backend,
    reporter: &mut Reporter,
) -> Result<Vec<(u64, u32)>> {
    let (program, geometry, (least, most)) = (plan.program, &plan.geometry, shifts(plan));
    // The ways are tried in the order that breaks ties.
    let mut ways: Vec<LineWay> = sweep.steps.iter().flat_map(|(_, ways)| ways).copied().collect();
    ways.sort_by_key(|way| (program.steps[way.out.0].by, way.layer));
    let (mut visits, mut node, mut store) =
        (Vec::new(), Some(last), Least { scores: Vec::new(), backend });
    while let Some((line, lane)) = node.map(|node| geometry.locate(program.place(node).0)) {
        let (top, steps) = (line - line % stretch, line % stretch + 1);
        let back =
            |shift: isize| lane.saturating_add_signed(shift.saturating_mul(-(steps as isize)));
        let window = back(most)..geometry.width.min(back(least).saturating_add(1));
        let mut front =
            LineFront::new(steps + geometry.depth, program.layers.count as usize, window);
        store.scores.clear();
        pages::grow(&mut store.scores, T::WALL, front.len(), reporter)?;
        let (copy, scores) = &copies[line / stretch];
        front.copy(&mut store.scores, (copy, scores), top.saturating_sub(geometry.depth)..top);
        (top..=line).try_for_each(|line| sweep.line(line, &mut front, &mut store, reporter))?;

        let score = |cell, layer: usize| {
            let (line, lane) = geometry.locate(cell);
            let score = || store.scores[front.index(front.base(line) + layer, lane)];
            front.used(line).contains(&lane).then(score).filter(|score| !score.is_wall())
        };
        while let Some(here) = node.filter(|&node| geometry.locate(program.place(node).0).0 >= top)
        {
            let pick;
            (node, pick) = step_back((plan, sweep), here, &ways, &score)?;
            visits.push((here, pick));
            reporter.work(program.work * ways.len() * program.picks as usize)?;
        }
    }
    visits.reverse();
    Ok(visits)
}

/// The node before this one on its best path, unless that starts here; and the pick of the step.
fn step_back<T: Float>(
    (plan, sweep): (&LinePlan, &mut LineSweep<T>),
    node: u64,
    ways: &[LineWay],
    score: &dyn Fn(crate::area::Pos, usize) -> Option<T>,
) -> Result<(Option<u64>, u32)> {
    let program = plan.program;
    let (cell, layer) = program.place(node);
    let wanted = score(cell, layer as usize).map(|score| (layer as usize, score));
    for pick in 0..if program.is_start(cell) { sweep.walker.first_picks() } else { 0 } {
        if sweep.opening(cell, pick)? == wanted {
            return Ok((None, pick));
        }
    }
    for &way in ways {
        let (dr, dc) = plan.offsets[way.out.0].offset();
        let from = (cell.0.wrapping_add_signed(-dr), cell.1.wrapping_add_signed(-dc));
        let is_on_grid = from.0 < program.shape.0 && from.1 < program.shape.1;
        let Some(before) = is_on_grid.then(|| score(from, way.layer)).flatten() else { continue };
        for pick in 0..program.picks {
            if sweep.arrive(cell, way, pick)?.map(|(layer, cost)| (layer, before.plus(cost)))
                == wanted
            {
                return Ok((Some(program.node(from, way.layer as u64)), pick));
            }
        }
    }
    unreachable!("a score comes from a start or from a step")
}
