//! The nodes that have been reached, numbered in that order, and the memory that they may take.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use crate::error::{Phrase, phrase};
use crate::runtime::{Budget, pages};
use crate::{Error, ErrorKind, Result};

/// The memory that an engine may take to answer one question.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    budget: Budget,
    /// The bytes of the budget that the held input takes.
    held: usize,
    /// How many nodes there are in all.
    node_count: u64,
}

impl Room {
    /// What any question keeps for a node at most, with its index and with vectors that have just
    /// doubled. A link that waits to be followed takes under a quarter of this.
    const NODE_BYTES: usize = 160;

    pub fn new(budget: Budget, held: usize, node_count: u64) -> Self {
        Self { budget, held, node_count }
    }

    /// Fails unless the budget has room for `bytes` more. If the `work` can never need more than
    /// `most`, the error names a budget that would cover `most`.
    pub fn afford(self, work: &str, bytes: u128, most: Option<u128>) -> Result<()> {
        let afford = |bytes: u128| self.budget.afford(work, bytes + self.held as u128).map(drop);
        afford(bytes).map_err(|refusal| match most.filter(|&most| most < 1 << 36).map(afford) {
            Some(Err(refusal)) => refusal,
            _ => Error::saying(
                ErrorKind::Memory,
                phrase!("{work} does not fit in the budget", work = Phrase::from(work)),
            )
            .point_to("raise it", "memory")
            .advise("narrow the ranges in `state`")
            .with_source(refusal),
        })
    }

    pub fn fits(self, bytes: u128) -> bool {
        bytes + self.held as u128 <= self.budget.for_engine() as u128
    }

    /// Appends `item`, which stands for a node. The budget is asked whenever `items` must grow.
    #[inline(always)]
    pub fn push<T>(self, items: &mut Vec<T>, item: T) -> Result<()> {
        if items.len() == items.capacity() {
            let bytes = |nodes: u64| u128::from(nodes + 2) * Self::NODE_BYTES as u128;
            let work = "a search of the states that paths reach";
            let count = (items.len() as u64 + items.len() as u64 / 2 + 16).min(self.node_count);
            self.afford(work, bytes(count.max(items.len() as u64)), Some(bytes(self.node_count)))?;
            grow(items)?;
        }
        items.push(item);
        Ok(())
    }

    /// Like [`push`](Self::push), for an item that stands for a link.
    #[inline(always)]
    pub fn push_link<T>(self, items: &mut Vec<T>, item: T) -> Result<()> {
        if items.len() == items.capacity() {
            self.afford_links(items.len(), size_of::<T>())?;
            grow(items)?;
        }
        items.push(item);
        Ok(())
    }

    /// Fails unless the budget lets a list of `count` links, of `bytes` each, grow.
    pub fn afford_links(self, count: usize, bytes: usize) -> Result<()> {
        self.afford(
            "a search of the steps that paths take",
            4 * count as u128 * bytes as u128,
            None,
        )
    }
}

#[cold]
fn grow<T>(items: &mut Vec<T>) -> Result<()> {
    let is_grown = items.len() < u32::MAX as usize / 2
        && items.try_reserve_exact(items.len() / 2 + 16).is_ok();
    let refusal =
        || Error::new(ErrorKind::Memory, "the search does not fit in this machine's memory");
    if is_grown { Ok(()) } else { Err(refusal().advise("narrow the ranges in `state`")) }
}

pub(crate) struct Reached {
    /// The nodes, indexed by their numbers.
    pub nodes: Vec<u64>,
    index: Index,
    room: Room,
}

/// For each node, one more than its number; or 0, if it has none yet.
enum Index {
    /// An entry for every node, after one for the sink and one for the source.
    Dense(Vec<u32>),
    Sparse(HashMap<u64, u32, BuildHasherDefault<Mixer>>),
}

impl Reached {
    pub fn new(node_count: u64, room: Room) -> Result<Self> {
        // A dense index is quicker, and its pages cost nothing until they are touched.
        let index = match node_count < 1 << 28 && room.fits(32 * u128::from(node_count)) {
            true => Index::Dense(pages::try_zeroed(node_count as usize + 2)?),
            false => Index::Sparse(HashMap::default()),
        };
        Ok(Self { nodes: Vec::new(), index, room: Room { node_count, ..room } })
    }

    #[inline(always)]
    pub fn number(&self, node: u64) -> Option<usize> {
        let entry = match &self.index {
            Index::Dense(entries) => entries[node.wrapping_add(2) as usize],
            Index::Sparse(entries) => *entries.get(&node)?,
        };
        (entry as usize).checked_sub(1)
    }

    /// The node's number, and whether it is new.
    #[inline(always)]
    pub fn add(&mut self, node: u64) -> Result<(usize, bool)> {
        let entry = match &mut self.index {
            Index::Dense(entries) => &mut entries[node.wrapping_add(2) as usize],
            Index::Sparse(entries) => entries.entry(node).or_default(),
        };
        let is_new = *entry == 0;
        if is_new {
            self.room.push(&mut self.nodes, node)?;
            *entry = self.nodes.len() as u32;
        }
        Ok((*entry as usize - 1, is_new))
    }
}

/// Fibonacci hashing, which is several times quicker on these keys than the standard hasher.
#[derive(Default)]
struct Mixer(u64);

impl Hasher for Mixer {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u64(self.0 ^ u64::from(byte)));
    }

    fn write_u64(&mut self, key: u64) {
        let product = u128::from(key) * 0x9e37_79b9_7f4a_7c15;
        self.0 = product as u64 ^ (product >> 64) as u64;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
