//! Choosing the kernel for a sweep, and for each of its blocks.

use super::goes_along_row;
use crate::course::Course;
use crate::engine::{corner, wavefront};
use crate::frame::Area;
use crate::sweep::Marks;
use crate::trace::Layout;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kernel {
    Rows,
    Corner,
    Wavefront,
    Jumps,
    Scan,
}

impl Kernel {
    /// The fastest that serves the rules.
    pub fn choose(course: &Course, marks: &Marks) -> Self {
        let goes = |sign| goes_along_row(course.moves.iter().copied(), sign);
        match () {
            _ if course.rules.reach.is_some() => Self::Jumps,
            _ if goes(-1) => Self::Scan,
            _ if !goes(1) => Self::Rows,
            _ if corner::serves(course.rules, course.moves.iter().copied())
                && marks.start.rows.len() == 1
                && marks.end.rows.len() <= 1 =>
            {
                Self::Corner
            }
            _ => Self::Wavefront,
        }
    }

    /// The kernel for one block. Unless sums are `safe` from overflow, it must check them.
    pub fn for_block(self, course: &Course, marks: &Marks, area: &Area, safe: bool) -> Self {
        let (height, width) = (area.rows.len(), area.cols.len());
        let suits = match self {
            Self::Jumps => true,
            Self::Corner => {
                let has_start = area.rows.contains(&marks.start.rows.start);
                safe && height > 1 && (!has_start || corner::can_start(course, marks, &area.cols))
            }
            // Long moves make the slant, and the steps that it must remember, outgrow the block.
            Self::Wavefront => {
                let history = wavefront::steps_back(course) * course.rules.states.len();
                let is_compact = wavefront::lag(course)
                    <= wavefront::MOST_LAG.min(8 * width / height)
                    && history * (height + course.depth()) <= (width * height).max(4096);
                safe && height >= 4 && is_compact
            }
            Self::Rows | Self::Scan => safe,
        };
        if suits { self } else { Self::Scan }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Rows => "rows",
            Self::Corner | Self::Wavefront => "wavefront",
            Self::Jumps => "jumps",
            Self::Scan => "scan",
        }
    }

    pub fn layout(self, course: &Course, near_start: bool) -> Layout {
        match self {
            Self::Rows | Self::Scan => Layout::Rows { near_start },
            Self::Wavefront => Layout::Steps { near_start, lag: wavefront::lag(course) },
            Self::Corner => Layout::Strips,
            Self::Jumps => Layout::Columns,
        }
    }
}
