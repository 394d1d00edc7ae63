//! A queue of numbers, first in and first out, that keeps to a budget. What does not fit waits in a
//! temporary file, so a budget that covers the search also covers the walk back.

use std::collections::VecDeque;

use crate::Result;
use crate::runtime::Spill;

/// How many numbers go to the file, or come back from it, at once.
const CHUNK: usize = 512;

/// The queue holds the numbers of `first`, then those in the file, then those of `last`.
pub(super) struct Queue {
    first: VecDeque<usize>,
    /// The most numbers that `first` may have room for.
    room: usize,
    file: Spill,
    /// Where each chunk lies in the file.
    chunks: VecDeque<u64>,
    last: Vec<usize>,
}

impl Queue {
    /// An empty queue that takes at most `bytes` of memory, besides two chunks.
    pub fn new(bytes: u128) -> Self {
        let room = usize::try_from(bytes).unwrap_or(usize::MAX) / size_of::<usize>();
        let (first, chunks) = (VecDeque::with_capacity(CHUNK), VecDeque::new());
        Self { first, room, file: Spill::new(0), chunks, last: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.first.clear();
        self.chunks.clear();
        self.last.clear();
    }

    #[inline(always)]
    pub fn push(&mut self, number: usize) -> Result<()> {
        if self.last.is_empty() && (self.first.len() < self.first.capacity() || self.grow()) {
            self.first.push_back(number);
            return Ok(());
        }
        self.push_last(number)
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Result<Option<usize>> {
        if self.first.is_empty() {
            self.refill()?;
        }
        Ok(self.first.pop_front())
    }

    #[cold]
    fn grow(&mut self) -> bool {
        let count = self.first.len();
        2 * count <= self.room && self.first.try_reserve_exact(count).is_ok()
    }

    /// Pushes onto `last`, after moving a full chunk to the file. So `last` is empty only if the
    /// file is too.
    #[cold]
    fn push_last(&mut self, number: usize) -> Result<()> {
        if self.last.len() == CHUNK {
            #[cfg(test)]
            crate::tests::coverage::note(format_args!("queue in a file"));
            self.chunks.push_back(self.file.put(bytemuck::cast_slice(&self.last))?);
            self.last.clear();
        }
        self.last.push(number);
        Ok(())
    }

    #[cold]
    fn refill(&mut self) -> Result<()> {
        match self.chunks.pop_front() {
            Some(at) => {
                let mut chunk = [0_usize; CHUNK];
                self.file.get(at, bytemuck::cast_slice_mut(&mut chunk))?;
                self.first.extend(chunk);
            }
            None => self.first.extend(self.last.drain(..)),
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tests::coverage::assert_ran;
    use crate::tests::for_seeds;

    #[test]
    fn numbers_leave_in_order_under_any_budget() {
        for_seeds(20, |rng| {
            let bytes = rng.usize(..20_000);
            let (mut queue, mut plain) = (Queue::new(bytes as u128), VecDeque::new());
            for _ in 0..12 {
                for number in std::iter::repeat_n(0, rng.usize(..3000)).map(|_| rng.usize(..)) {
                    queue.push(number).unwrap();
                    plain.push_back(number);
                }
                for _ in 0..rng.usize(..3000) {
                    assert_eq!(queue.pop().unwrap(), plain.pop_front());
                }
                assert!(queue.first.capacity() <= CHUNK.max(bytes / size_of::<usize>()));
            }
        });
        assert_ran(&[("queue in a file", 100)]);
    }
}
