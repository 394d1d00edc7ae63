//! Taking one step into a block of a line: on vectors, and by the walker where those are in doubt.

use std::ops::Range;

use super::{Destination, LARGEST_COST, LineSweep, LineWay};
use crate::Result;
use crate::algebra::Float;
use crate::formula::{BlockEvaluator, Fault, Lanes};
use crate::lines::draft::Draft;
use crate::lines::front::shared;
use crate::lines::store::LaneCosts;
use crate::program::{CompiledMove, Digit, Program, slot};
use crate::runtime::Reporter;
use crate::simd::{Backend, autovectorize};

/// The lanes of a block in which one way, with one pick, joins an earlier line to this one.
struct JoinedLanes {
    line: usize,
    /// The first lane of the block.
    first: usize,
    /// The lanes that the way enters, counted from `first`.
    lanes: Range<usize>,
    /// The index in the store of the node that the first of those lanes comes from.
    from: usize,
    way: LineWay,
    pick: u32,
}

impl<T: Float> LineSweep<'_, T> {
    /// Takes one step into a block, with every pick and from every layer that has been reached.
    pub(super) fn step(
        &mut self,
        step: usize,
        line: usize,
        draft: &mut Draft<T>,
        reporter: &mut Reporter,
    ) -> Result<()> {
        let (program, offset) = (self.plan.program, self.steps[step].0);
        let (lines, shift) = self.plan.geometry.shift(offset);
        let Some(before) = line.checked_sub(lines as usize) else { return Ok(()) };
        let (block, used) = (&draft.lanes.clone(), draft.front.used(before));
        let lanes = shared(
            block,
            &(used.start.saturating_add_signed(shift)..used.end.saturating_add_signed(shift)),
        );
        if lanes.is_empty() {
            return Ok(());
        }
        self.set_cells(slot::LEFT, (line, block.start), offset);
        let (base, source) = (draft.front.base(before), lanes.start.wrapping_add_signed(-shift));
        for pick in 0..program.picks {
            for (choice, slot) in program.choices.iter().zip(slot::CHOICES..) {
                self.block.set(slot, Lanes::Same(choice.get(pick.into()).into()));
            }
            for index in 0..self.steps[step].1.len() {
                let way = self.steps[step].1[index];
                if draft.front.is_reached(base + way.layer) {
                    let (first, from) = (block.start, draft.front.index(base + way.layer, source));
                    let lanes = lanes.start - first..lanes.end - first;
                    reporter.work(program.work * (4 + lanes.len() / 8))?;
                    self.take(&JoinedLanes { line, first, lanes, from, way, pick }, draft)?;
                }
            }
        }
        Ok(())
    }

    /// Takes one way in the `joined` lanes: on vectors, and then by the walker where those are in doubt.
    fn take(&mut self, joined: &JoinedLanes, draft: &mut Draft<T>) -> Result<()> {
        for (&state, slot) in self.states[joined.way.layer].iter().zip(slot::STATES..) {
            self.block.set(slot, Lanes::Same(state.into()));
        }
        let step = &self.plan.program.steps[joined.way.out.0];
        if self.on_vectors(step, joined, draft).is_err() {
            return joined.lanes.clone().try_for_each(|lane| self.walk(joined, lane, draft));
        }
        for index in 0..self.block.doubts().len() {
            let lane = self.block.doubts()[index];
            if joined.lanes.contains(&lane) {
                self.walk(joined, lane, draft)?;
            }
        }
        Ok(())
    }

    /// Takes a step in the lanes that are not in doubt. If it fails, it has taken none.
    fn on_vectors(
        &mut self,
        step: &CompiledMove,
        joined: &JoinedLanes,
        draft: &mut Draft<T>,
    ) -> Result<(), Fault> {
        let Program { code, layers, picks, .. } = self.plan.program;
        let (picks, block, lanes) = (*picks as usize, &mut self.block, joined.lanes.clone());
        let JoinedLanes { way, pick, .. } = *joined;
        let number = (way.out.0 * self.states.len() + way.layer) * picks + pick as usize;
        let (destination, mut varied) = (&mut self.destinations[number], Vec::new());
        let found = match *destination {
            Destination::Unknown => {
                step.updates.iter().try_for_each(|&update| block.evaluate(update).map(drop))?;
                let mut layer = layers.automaton.part(way.out.1 as i64).or(Some(0));
                for (&state, &digit) in step.states.iter().zip(&layers.states) {
                    match block.evaluate(state)? {
                        Lanes::Same(value) => {
                            let part = value.to_i64().and_then(|value| digit.part(value));
                            layer = layer.zip(part).map(|(layer, part)| layer + part);
                        }
                        _ => varied.push((state, digit)),
                    }
                }
                let found = layer.map_or(Destination::OutOfRange, Destination::Layer);
                let mut formulas = step.updates.iter().chain(&step.states);
                if formulas.all(|&id| code.reads(id) & slot::OF_CELLS == 0) {
                    *destination = found;
                }
                found
            }
            known => known,
        };
        let Destination::Layer(layer) = found else { return Ok(()) };
        let allow = match step.allow.map(|allow| block.evaluate(allow)).transpose()? {
            Some(Lanes::Same(holds)) if !holds.is_true() => return Ok(()),
            Some(Lanes::Same(_)) | None => None,
            Some(_) => step.allow,
        };
        let cost = step.cost.expect("a move has a cost");
        let is_masked = |block: &BlockEvaluator<T>| {
            allow.is_some() || !self.open.is_empty() || !block.doubts().is_empty()
        };
        let mut costs = match block.evaluate(cost)? {
            Lanes::Same(cost) if cost.to_f64().abs() >= LARGEST_COST => {
                return Err(Fault::Overflow);
            }
            Lanes::Same(cost) if !is_masked(block) => {
                LaneCosts::Same(T::from_number(cost), lanes.len())
            }
            _ => LaneCosts::Each(&[]),
        };
        let planes = varied.iter().map(|&(state, _)| state).chain(allow);
        planes
            .chain(matches!(costs, LaneCosts::Each(_)).then_some(cost))
            .for_each(|id| block.spread(id));
        if is_masked(block) {
            self.scratch.clear();
            self.scratch.extend_from_slice(block.plane(cost));
            for test in allow.map(|allow| block.plane(allow)).into_iter().chain([&self.open[..]]) {
                mask(self.backend, &mut self.scratch, test);
            }
            block.doubts().iter().for_each(|&lane| self.scratch[lane] = T::WALL);
            costs = LaneCosts::Each(&self.scratch[lanes.clone()]);
        } else if let LaneCosts::Each(_) = costs {
            costs = LaneCosts::Each(&block.plane(cost)[lanes.clone()]);
        }

        let mut extend = |layer: u64, offset: usize, costs| {
            let to = (layer as usize, joined.first + lanes.start + offset);
            draft.extend(to, joined.from + offset, costs);
        };
        if varied.is_empty() {
            extend(layer, 0, costs);
            return Ok(());
        }
        // The next layer differs from lane to lane.
        for (offset, lane) in
            lanes.clone().enumerate().filter(|&(offset, _)| !costs.get(offset).is_wall())
        {
            let part =
                |&(state, digit): &(_, Digit)| digit.part(block.plane(state)[lane].to_f64() as i64);
            if let Some(rest) = varied.iter().map(part).sum::<Option<u64>>() {
                extend(layer + rest, offset, LaneCosts::Same(costs.get(offset), 1));
            }
        }
        Ok(())
    }

    /// Takes a step in one lane, by the walker.
    fn walk(&mut self, joined: &JoinedLanes, lane: usize, draft: &mut Draft<T>) -> Result<()> {
        let from = joined.from + lane - joined.lanes.start;
        let cell = self.plan.geometry.cell(joined.line, joined.first + lane);
        if draft.store.is_reached(from)
            && let Some((layer, cost)) = self.arrive(cell, joined.way, joined.pick)?
        {
            draft.extend((layer, joined.first + lane), from, LaneCosts::Same(cost, 1));
        }
        Ok(())
    }
}

/// Makes a wall of each cost whose `test` is 0.
#[inline(never)]
fn mask<T: Float>(backend: Backend, costs: &mut [T], test: &[T]) {
    autovectorize!(backend, {
        for (cost, &test) in costs.iter_mut().zip(test) {
            *cost = if test == T::ZERO { T::WALL } else { *cost };
        }
    });
}
