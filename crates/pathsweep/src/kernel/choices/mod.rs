//! The choices that a sweep makes, kept so that the path can be walked back.

mod packing;
mod walk;

pub(crate) use packing::{Packing, column_bytes, line_bytes, planes, two_bits, write_columns};
pub(crate) use walk::Walk;

use super::endpoints::Beginnings;
use crate::Result;
use crate::area::{Area, Pos};
use crate::problem::Problem;
use crate::runtime::{Poll, pages};

/// The choices made in one block.
pub(crate) struct Segment {
    area: Area,
    packing: Packing,
    lanes: usize,
    /// Where the block's choices begin in the trace's bytes.
    first: usize,
    /// The area of the block in which paths may start, and the offset from `first` of a bit for
    /// each of its cells. A bit is set if starting at that cell is best.
    beginnings: Option<(Area, usize)>,
}

impl Segment {
    /// Whether the best path into state 0 of `cell` starts there.
    #[inline(always)]
    fn begins_at(&self, choices: &[u8], cell: Pos) -> bool {
        self.beginnings.as_ref().is_some_and(|(area, first)| {
            let bit = || (cell.0 - area.rows.start) * area.cols.len() + (cell.1 - area.cols.start);
            area.contains(cell) && choices[first + bit() / 8] >> (bit() % 8) & 1 == 1
        })
    }
}

/// The packed choices for a stretch of consecutive rows.
#[derive(Default)]
pub(crate) struct Trace {
    pub segments: Vec<Segment>,
    pub bytes: Vec<u8>,
}

impl Trace {
    /// An empty trace with room for this many `bytes`, which saves copying as it grows. A small
    /// trace reserves nothing, since it grows only once.
    pub fn with_room(bytes: usize) -> Self {
        const SMALL: usize = 4096;
        let mut trace = Self::default();
        if bytes > SMALL {
            let _ = trace.bytes.try_reserve_exact(bytes);
            pages::ask_for_huge(&mut trace.bytes);
        }
        trace
    }

    /// The memory in use.
    pub fn size(&self) -> usize {
        self.bytes.len() + size_of_val(&self.segments[..])
    }

    /// Makes zeroed room for the choices of the next block.
    pub fn push(
        &mut self,
        problem: &Problem,
        area: Area,
        packing: Packing,
        lanes: usize,
        poll: &mut dyn Poll,
    ) -> Result<&mut [u8]> {
        let Self { segments, bytes } = self;
        let first = bytes.len();
        pages::grow(bytes, 0, packing.size(problem, area.shape(), lanes), poll)?;
        segments.push(Segment { area, packing, lanes, first, beginnings: None });
        Ok(&mut bytes[first..])
    }

    /// Notes where paths begin in the last block.
    pub fn note_beginnings(&mut self, Beginnings { area, flags }: Beginnings) {
        let Self { segments, bytes } = self;
        if let Some(segment) = segments.last_mut() {
            segment.beginnings = Some((area, bytes.len() - segment.first));
            let byte =
                |flags: &[bool]| flags.iter().rfold(0, |byte, &flag| byte << 1 | u8::from(flag));
            bytes.extend(flags.chunks(8).map(byte));
        }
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
