//! Breadth-first search, for steps that all cost the same and depend on no more of the input than the
//! kind of cell that they enter.
//!
//! Then the whole program is a small table from a layer, a move and a kind to the next layer. The
//! walker fills each entry when it is first needed. A node takes one bit.
//!
//! Paths often come to a cell in many layers at once, and a step shifts those layers all alike. So the
//! queue holds a cell's layers as the bits of a word, and takes them through a step together.

use super::{Link, Network, Room, SOURCE};
use crate::area::Pos;
use crate::formula::{Array, Fault};
use crate::input::pieces;
use crate::program::{Cause, Program, Route, Score, Walker, slot};
use crate::runtime::{Reporter, pages};
use crate::{Move, Result};

const MOST_ENTRIES: u64 = 1 << 22;
/// What the table holds for a step that it has yet to try, and for one that is not legal.
const UNTRIED: u32 = u32::MAX;
const ILLEGAL: u32 = u32::MAX - 1;

/// A bit for each variable that a cell's kind settles: the value and the character entered.
const OF_KIND: u64 = 0b1001 << slot::ENTERED;

/// How many layers share a word of bits.
const WORD: u32 = u32::BITS;
/// How many of the latest places are remembered, so that paths that meet there go on together.
const MEETINGS: usize = 1 << 12;

/// A node, as the place of its cell in the [`KindGrid`] and its layer.
type FlatNode = (u32, u32);

/// A set of nodes at one place, as a bit for each layer from `first` on. `first` is a multiple of
/// [`WORD`].
#[derive(Clone, Copy)]
struct Nodes {
    place: u32,
    first: u32,
    bits: u32,
}

impl Nodes {
    fn each(self) -> impl Iterator<Item = FlatNode> {
        let bits =
            (0..WORD - self.bits.leading_zeros()).filter(move |bit| self.bits >> bit & 1 == 1);
        bits.map(move |bit| (self.place, self.first + bit))
    }
}

/// Where one way out of a layer leads, into one kind of cell.
#[derive(Clone, Copy)]
struct KindExit {
    next: u32,
    /// A bit for each layer of the same word that this way is known to shift by the same amount,
    /// and into the same word.
    peers: u32,
}

/// The grid as a kind for each cell, inside a border as wide as the longest move. Kind 0 is a wall.
struct KindGrid {
    kinds: Vec<u8>,
    kind_count: usize,
    border: Pos,
    pitch: usize,
}

/// The best path, or the lack of one; or `None`, if this search does not serve the program.
pub(crate) fn breadth_first(
    program: &Program,
    wants_path: bool,
    (room, reporter): (Room, &mut Reporter),
) -> Result<Option<Option<Route>>> {
    let (Some(offsets), Some(cost)) = (program.plain_offsets(), one_cost(program)) else {
        return Ok(None);
    };
    let Some(grid) = KindGrid::new(program, &offsets, room, reporter)? else { return Ok(None) };
    let mut starts = Vec::new();
    let mut walker = Walker::new(program);
    walker.links(SOURCE, Some(program.initial), reporter, &mut |link| {
        room.push_link(&mut starts, link)
    })?;
    if starts.iter().any(|start| start.score != starts[0].score) {
        return Ok(None);
    }
    #[cfg(test)]
    crate::tests::coverage::note(format_args!("formulas: breadth first"));

    let fan = program.steps.len() * program.picks as usize;
    let shifts = offsets.iter().map(|step| (step.dr * grid.pitch as isize + step.dc) as u32);
    let mut search = BreadthFirst {
        table: vec![
            KindExit { next: UNTRIED, peers: 0 };
            program.layers.count as usize * fan * grid.kind_count
        ],
        shifts: shifts.flat_map(|shift| (0..program.picks).map(move |_| shift)).collect(),
        seen: pages::try_zeroed(
            (grid.kinds.len() as u64 * stride(program)).div_ceil(WORD.into()) as usize
        )?,
        stride: stride(program),
        is_unfinished: vec![false; program.layers.count as usize],
        queue: Vec::new(),
        newest: 0,
        meetings: vec![0; MEETINGS],
        walker,
        grid,
        room,
    };
    search.run(&starts, cost, wants_path, reporter).map(Some)
}

/// How many bits each place takes in `seen`. Its layers straddle two words only if they must.
fn stride(program: &Program) -> u64 {
    let layers = program.layers.count;
    if layers < WORD.into() {
        layers.next_power_of_two()
    } else {
        layers.next_multiple_of(WORD.into())
    }
}

/// What every step costs, if that is one amount that makes the score no better, and if no step reads
/// more than the cell that it enters, its states and its choices.
fn one_cost(program: &Program) -> Option<Score> {
    let unknown = slot::OF_CELLS & !OF_KIND;
    if program.formulas_of_steps().iter().any(|&id| program.code.reads(id) & unknown != 0) {
        return None;
    }
    let costs = program.steps.iter().map(|step| step.cost.map(|cost| program.code.bounds(cost)));
    let bounds = costs.reduce(|a, b| Some(a?.hull(b?)))??;
    let cost = match program.scoring.sum {
        None => crate::Number::Int(bounds.low as i64),
        Some(_) => bounds.low.into(),
    };
    program.scoring.of(cost).filter(|_| bounds.low == bounds.high && bounds.low >= 0.0)
}

impl KindGrid {
    /// Sorts the cells into kinds. Gives `None` if there are too many kinds, or if the table or the
    /// bits for the nodes seen would be too large.
    fn new(
        program: &Program,
        offsets: &[Move],
        room: Room,
        reporter: &mut Reporter,
    ) -> Result<Option<Self>> {
        let reads =
            program.formulas_of_steps().iter().fold(0, |all, &id| all | program.code.reads(id));
        let cells: &Array = &program.code.arrays[program.characters.unwrap_or(program.cells)];
        let is_read = reads & OF_KIND != 0;
        let spread = if is_read { cells.bounds.high - cells.bounds.low } else { 0.0 };
        let longest = |axis: fn(&Move) -> isize| {
            offsets.iter().map(|step| axis(step).unsigned_abs()).fold(0, usize::max)
        };
        let ((rows, cols), border) =
            (program.shape, (longest(|step| step.dr), longest(|step| step.dc)));
        let (pitch, kind_count) = (cols + border.1, spread.min(255.0) as usize + 2);
        let places = (rows + 2 * border.0 + 2) as u128 * pitch as u128;
        let entries = program
            .layers
            .count
            .saturating_mul(program.steps.len() as u64 * u64::from(program.picks));
        let bits = places * u128::from(stride(program));
        // These sizes do not depend on the budget, so neither does the path.
        if (is_read && (cells.is_float || cells.bounds.size() > 1e15))
            || kind_count > 256
            || entries.saturating_mul(kind_count as u64) > MOST_ENTRIES
            || places > 1 << 30
            || bits > 1 << 32
        {
            return Ok(None);
        }
        let bytes =
            places + bits / 8 + u128::from(entries) * (kind_count * size_of::<KindExit>()) as u128;
        room.afford("a map of the states at every cell", 2 * bytes, None)?;

        let border = (border.0 + 1, border.1);
        let mut grid =
            Self { kinds: pages::try_zeroed(places as usize)?, kind_count, border, pitch };
        for row in 0..rows {
            let first = grid.place((row, 0)) as usize;
            for (col, kind) in grid.kinds[first..][..cols].iter_mut().enumerate() {
                let value = if is_read {
                    cells.number((row, col)).to_f64() - cells.bounds.low
                } else {
                    0.0
                };
                *kind = if program.is_open((row, col)) { value as u8 + 1 } else { 0 };
            }
            reporter.tick(cols)?;
        }
        Ok(Some(grid))
    }

    fn place(&self, (row, col): Pos) -> u32 {
        ((row + self.border.0) * self.pitch + col) as u32
    }

    fn cell(&self, place: u32) -> Pos {
        (place as usize / self.pitch - self.border.0, place as usize % self.pitch)
    }
}

struct BreadthFirst<'p> {
    walker: Walker<'p>,
    grid: KindGrid,
    /// The exit for each layer, each way out with each pick, and each kind, nested in that order.
    table: Vec<KindExit>,
    /// What each way out with each pick adds to a place.
    shifts: Vec<u32>,
    seen: Vec<u32>,
    stride: u64,
    /// For each layer, whether `finish` is known to be false in it, whatever the cell.
    is_unfinished: Vec<bool>,
    /// The nodes in the order of their scores. Without the path, only the last two scores' are kept.
    queue: Vec<Nodes>,
    /// The index in `queue` at which the nodes of the highest score begin.
    newest: usize,
    /// For each hash of a place and a word, where its nodes were last queued, counted from
    /// `newest`.
    meetings: Vec<usize>,
    room: Room,
}

impl BreadthFirst<'_> {
    fn run(
        &mut self,
        starts: &[Link],
        cost: Score,
        wants_path: bool,
        reporter: &mut Reporter,
    ) -> Result<Option<Route>> {
        let program = self.walker.program;
        for start in starts {
            let (cell, layer) = program.place(start.to);
            self.offer((self.grid.place(cell), layer as u32), 1)?;
        }
        let hull =
            program.problem.end.hull.clone().transposed_if(program.problem.orientation.transposed);
        let near_end = self.grid.place(hull.corner())
            ..=self.grid.place((hull.rows.end - 1, hull.cols.end - 1));
        let (mut score, mut levels) =
            (starts.first().map_or(Score::ZERO, |start| start.score), vec![0]);
        while let Some(&first) = levels.last().filter(|&&first| first < self.queue.len()) {
            let end = self.queue.len();
            for index in first..end {
                let nodes = Some(self.queue[index]).filter(|it| near_end.contains(&it.place));
                for node in nodes.into_iter().flat_map(Nodes::each) {
                    if !self.is_unfinished[node.1 as usize] && self.may_stop(node)? {
                        let visits = match wants_path {
                            true => self.walk_back(node, &levels, starts, reporter)?,
                            false => Vec::new(),
                        };
                        return Ok(Some(Route { score, visits }));
                    }
                }
            }
            self.newest = end;
            for indices in pieces(first..end, 256) {
                reporter.tick_each(indices.len(), 4 * self.shifts.len())?;
                indices.into_iter().try_for_each(|index| self.follow(self.queue[index]))?;
            }
            if let Some(&Nodes { place, .. }) = self.queue.get(end) {
                let overflow =
                    || program.error(Cause::Score.with(Fault::Overflow), self.grid.cell(place));
                score = program.scoring.extend(score, cost).ok_or_else(overflow)?;
            }
            if wants_path {
                self.room.push_link(&mut levels, end)?;
            } else {
                self.queue.drain(..end);
            }
        }
        Ok(None)
    }

    /// Queues the nodes that these lead to.
    #[inline(always)]
    fn follow(&mut self, Nodes { place, first, bits }: Nodes) -> Result<()> {
        for way in 0..self.shifts.len() {
            let (to, mut rest) = (place.wrapping_add(self.shifts[way]), bits);
            while rest != 0 {
                let lowest = rest.trailing_zeros();
                let KindExit { next, peers } = self.entry((place, first + lowest), way)?;
                if next != ILLEGAL {
                    self.offer((to, next), (rest & peers) >> lowest)?;
                }
                rest &= !peers;
            }
        }
        Ok(())
    }

    /// Queues the nodes at `place` that are in `bits` and have not been seen. Bit 0 stands for
    /// `layer`.
    #[inline(always)]
    fn offer(&mut self, (place, layer): FlatNode, bits: u32) -> Result<()> {
        let first = layer - layer % WORD;
        let at = u64::from(place) * self.stride + u64::from(first);
        let (word, shift) = (&mut self.seen[(at / u64::from(WORD)) as usize], at as u32 % WORD);
        let bits = bits << (layer % WORD) & !(*word >> shift);
        if bits == 0 {
            return Ok(());
        }
        *word |= bits << shift;
        let meeting = &mut self.meetings[place.wrapping_add(first * 41) as usize % MEETINGS];
        match self.queue.get_mut(self.newest + *meeting) {
            Some(nodes) if (nodes.place, nodes.first) == (place, first) => nodes.bits |= bits,
            _ => {
                *meeting = self.queue.len() - self.newest;
                self.room.push_link(&mut self.queue, Nodes { place, first, bits })?;
            }
        }
        Ok(())
    }

    /// Where a way out of a node leads, from the table or else from the walker.
    #[inline(always)]
    fn entry(&mut self, (place, layer): FlatNode, way: usize) -> Result<KindExit> {
        let kind = self.grid.kinds[place.wrapping_add(self.shifts[way]) as usize];
        let column = way * self.grid.kind_count + usize::from(kind);
        match self.table[layer as usize * self.shifts.len() * self.grid.kind_count + column] {
            KindExit { next: UNTRIED, .. } => self.try_step((place, layer), way, column),
            entry => Ok(entry),
        }
    }

    /// Fills one `column` of a layer's row in the table.
    #[cold]
    fn try_step(
        &mut self,
        (place, layer): FlatNode,
        way: usize,
        column: usize,
    ) -> Result<KindExit> {
        let program = self.walker.program;
        let picks = program.picks as usize;
        let ways = self.walker.stand(self.grid.cell(place), layer.into(), None);
        self.walker.pick((way % picks) as u32);
        let step = ways.iter().find(|out| out.0 == way / picks).map(|&out| self.walker.take(out));
        let landing = step.map(|step| self.walker.legal(step)).transpose()?.flatten();
        let next = landing.map_or(ILLEGAL, |landing| landing.layer as u32);

        let (width, first) = (self.shifts.len() * self.grid.kind_count, layer - layer % WORD);
        let shift = |from: u32, to: u32| (to < ILLEGAL).then(|| (to.wrapping_sub(from), to / WORD));
        let mut peers = 1 << (layer % WORD);
        for other in first..(first + WORD).min(program.layers.count as u32) {
            let entry = &mut self.table[other as usize * width + column];
            if entry.next != UNTRIED && shift(other, entry.next) == shift(layer, next) {
                entry.peers |= 1 << (layer % WORD);
                peers |= 1 << (other % WORD);
            }
        }
        self.table[layer as usize * width + column] = KindExit { next, peers };
        Ok(KindExit { next, peers })
    }

    fn may_stop(&mut self, (place, layer): FlatNode) -> Result<bool> {
        self.walker.stand(self.grid.cell(place), layer.into(), None);
        let stop = self.walker.is_at_end().then(|| self.walker.stop(0));
        let Program { code, finish, .. } = self.walker.program;
        let reads_only_states =
            finish.is_some_and(|finish| code.reads(finish) & slot::OF_CELLS == 0);
        self.is_unfinished[layer as usize] = reads_only_states && matches!(stop, Some(Err(_)));
        Ok(stop.map(|stop| self.walker.legal(stop)).transpose()?.flatten().is_some())
    }

    /// Finds the path to `node` by looking, at each step back, among the nodes that are one step
    /// nearer the start. `levels` has the index in the queue at which each number of steps begins.
    fn walk_back(
        &mut self,
        mut node: FlatNode,
        levels: &[usize],
        starts: &[Link],
        reporter: &mut Reporter,
    ) -> Result<Vec<(u64, u32)>> {
        let (program, mut visits) = (self.walker.program, Vec::new());
        for level in levels.windows(2).rev() {
            reporter.work((level[1] - level[0]) * self.shifts.len())?;
            'level: for index in level[0]..level[1] {
                let nodes = self.queue[index];
                for way in 0..self.shifts.len() {
                    let is_beside = nodes.place.wrapping_add(self.shifts[way]) == node.0;
                    for before in nodes.each().take_while(|_| is_beside) {
                        if self.entry(before, way)?.next == node.1 {
                            let here = program.node(self.grid.cell(node.0), node.1.into());
                            visits.push((here, way as u32 % program.picks));
                            node = before;
                            break 'level;
                        }
                    }
                }
            }
        }
        let first = program.node(self.grid.cell(node.0), node.1.into());
        visits
            .extend(starts.iter().find(|start| start.to == first).map(|start| (first, start.pick)));
        visits.reverse();
        Ok(visits)
    }
}
