//! The choices that a sweep makes, kept so that the path can be walked back.

mod layout;
mod walk;

pub(crate) use layout::{Layout, column_bytes, line_bytes, planes, two_bits};
pub(crate) use walk::Walk;

use crate::course::Course;
use crate::frame::Area;

/// The choices made in one block.
pub(crate) struct Segment {
    area: Area,
    layout: Layout,
    lanes: usize,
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
    pub fn push(&mut self, course: &Course, area: Area, layout: Layout, lanes: usize) -> &mut [u8] {
        let first = self.bytes.len();
        self.bytes
            .resize(first + layout.size(course, (area.rows.len(), area.cols.len()), lanes), 0);
        self.segments.push(Segment { area, layout, lanes, first });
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
}
