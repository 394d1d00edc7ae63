//! The choices that a sweep makes, kept so that the path can be walked back.

mod layout;

use std::ops::ControlFlow;

pub(crate) use layout::{Layout, column_bytes, line_bytes, planes};

use crate::course::Course;
use crate::frame::{Area, Pos};

/// The choices made in one block.
pub(crate) struct Segment {
    area: Area,
    layout: Layout,
    /// Where they begin in the trace's bytes.
    first: usize,
}

/// The packed choices for a stretch of consecutive rows.
#[derive(Default)]
pub(crate) struct Trace {
    pub segments: Vec<Segment>,
    pub bytes: Vec<u8>,
}

impl Trace {
    /// The memory in use.
    pub fn size(&self) -> usize {
        self.bytes.len() + size_of_val(&self.segments[..])
    }

    /// Makes zeroed room for the choices of the next block.
    pub fn push(&mut self, course: &Course, area: Area, layout: Layout) -> &mut [u8] {
        let first = self.bytes.len();
        self.bytes.resize(first + layout.size(course, (area.rows.len(), area.cols.len())), 0);
        self.segments.push(Segment { area, layout, first });
        &mut self.bytes[first..]
    }

    /// Forgets the last block.
    pub fn pop(&mut self) {
        if let Some(segment) = self.segments.pop() {
            self.bytes.truncate(segment.first);
        }
    }

    pub fn clear(&mut self) {
        self.segments.clear();
        self.bytes.clear();
    }

    /// Follows the choices back from the last cell of `path`, which is in `state`, and adds each
    /// cell. Gives the last state, and breaks if it came to the path's start.
    pub fn walk_back(
        &self,
        course: &Course,
        path: &mut Vec<Pos>,
        mut state: usize,
        begins_at: impl Fn(Pos, usize) -> bool,
    ) -> ControlFlow<usize, usize> {
        let mut cell = path[path.len() - 1];
        for Segment { area, layout, first } in self.segments.iter().rev() {
            while cell.0 >= area.rows.start {
                if begins_at(cell, state) {
                    return ControlFlow::Break(state);
                }
                (cell, state) = layout.step_back(course, area, &self.bytes[*first..], cell, state);
                path.push(cell);
            }
        }
        ControlFlow::Continue(state)
    }
}
