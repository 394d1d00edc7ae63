//! A binary heap of numbered items, whose keys can be lowered. No item is in it twice, so its size
//! is known from the start.

use crate::Result;
use crate::runtime::pages;

pub(super) struct Heap<K> {
    /// Keys and their items. No entry's key is less than its parent's.
    entries: Vec<(K, u32)>,
    /// For each item, one more than its place in `entries`, or 0 if it has none.
    places: Vec<u32>,
}

impl<K: Copy + PartialOrd> Heap<K> {
    pub const ITEM_BYTES: usize = size_of::<(K, u32)>() + size_of::<u32>();

    /// An empty heap for the items below `count`.
    pub fn new(count: usize) -> Result<Self> {
        Ok(Self { entries: pages::with_capacity(count)?, places: pages::try_zeroed(count)? })
    }

    /// The least key, and its item.
    #[inline(always)]
    pub fn peek(&self) -> Option<(K, usize)> {
        self.entries.first().map(|&(key, item)| (key, item as usize))
    }

    /// Adds `item`, or lowers its key. A key that is lower already stays.
    #[inline(always)]
    pub fn lower(&mut self, item: usize, key: K) {
        let entry = (key, item as u32);
        match (self.places[item] as usize).checked_sub(1) {
            Some(place) if key < self.entries[place].0 => self.sift_up(place, entry),
            Some(_) => {}
            None => {
                self.entries.push(entry);
                self.sift_up(self.entries.len() - 1, entry);
            }
        }
    }

    /// Gives the first item a `key` that is no lower than it had.
    #[inline(always)]
    pub fn raise_first(&mut self, key: K) {
        self.sift_down((key, self.entries[0].1));
    }

    #[inline(always)]
    pub fn remove_first(&mut self) {
        self.places[self.entries.swap_remove(0).1 as usize] = 0;
        if let Some(&entry) = self.entries.first() {
            self.sift_down(entry);
        }
    }

    fn sift_up(&mut self, mut place: usize, entry: (K, u32)) {
        while place > 0 && entry.0 < self.entries[(place - 1) / 2].0 {
            self.put(place, self.entries[(place - 1) / 2]);
            place = (place - 1) / 2;
        }
        self.put(place, entry);
    }

    /// Replaces the first entry with `entry`, and sinks that to its place.
    fn sift_down(&mut self, entry: (K, u32)) {
        let (mut place, last) = (0, self.entries.len() - 1);
        while 2 * place < last {
            let (left, right) = (2 * place + 1, last.min(2 * place + 2));
            let child = left + usize::from(self.entries[right].0 < self.entries[left].0);
            if self.entries[child].0 >= entry.0 {
                break;
            }
            self.put(place, self.entries[child]);
            place = child;
        }
        self.put(place, entry);
    }

    #[inline(always)]
    fn put(&mut self, place: usize, entry: (K, u32)) {
        self.entries[place] = entry;
        self.places[entry.1 as usize] = place as u32 + 1;
    }
}
