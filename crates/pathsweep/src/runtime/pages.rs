//! Large buffers, on huge pages where the system gives those only on request. Touching fresh small
//! pages can take half as long as the sweep that fills them.
//!
//! Under long run limits a buffer may be gigabytes, and filling it takes seconds. So that is done
//! in pieces, and the watcher is called between them.

use std::ops::Range;

use super::Poll;
use crate::error::phrase;
use crate::{Error, ErrorKind, Result};

pub(crate) const PIECE: usize = 1 << 18;

/// Fewer bytes than this are allocated without first asking whether the system has them.
const LARGE: u128 = 1 << 20;

/// Whether the system would give this many `bytes` now. Asking for memory that is never touched is
/// cheap. So call this before work that makes many allocations, any of which would abort the
/// process if it failed.
pub(crate) fn are_there(bytes: u128) -> bool {
    let ask = |bytes| std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(bytes).is_ok();
    bytes < LARGE || usize::try_from(bytes).is_ok_and(ask)
}

/// Refuses work that is about to take `count` items, unless they [are there](are_there).
pub(crate) fn expect<T>(count: usize) -> Result<()> {
    if are_there(count as u128 * size_of::<T>() as u128) {
        Ok(())
    } else {
        Err(refusal(count, size_of::<T>()))
    }
}

/// Makes room for `count` more items, which the system may refuse.
#[inline]
pub fn reserve<T>(items: &mut Vec<T>, count: usize) -> Result<()> {
    items.try_reserve(count).map_err(|_| refusal(items.len().saturating_add(count), size_of::<T>()))
}

/// An empty vector with room for `count` items. Its pages are not touched until it grows into them.
pub(crate) fn with_capacity<T>(count: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    reserve(&mut items, count)?;
    ask_for_huge(&mut items);
    Ok(items)
}

/// Like `vec![item; count]`, for a size that the system may refuse.
pub(crate) fn filled<T: Clone>(item: T, count: usize, poll: &mut dyn Poll) -> Result<Vec<T>> {
    let mut items = with_capacity(count)?;
    grow(&mut items, item, count, poll)?;
    Ok(items)
}

/// Appends `count` copies of `item`.
pub(crate) fn grow<T: Clone>(
    items: &mut Vec<T>,
    item: T,
    count: usize,
    poll: &mut dyn Poll,
) -> Result<()> {
    reserve(items, count)?;
    in_pieces(count, poll, |piece| items.resize(items.len() + piece.len(), item.clone()))
}

/// Appends `more`.
pub(crate) fn extend<T: Copy>(items: &mut Vec<T>, more: &[T], poll: &mut dyn Poll) -> Result<()> {
    reserve(items, more.len())?;
    in_pieces(more.len(), poll, |piece| items.extend_from_slice(&more[piece]))
}

/// Does `work` for each piece of `0..count`, and polls between them.
pub(crate) fn in_pieces(
    count: usize,
    poll: &mut dyn Poll,
    mut work: impl FnMut(Range<usize>),
) -> Result<()> {
    for first in (0..count).step_by(PIECE) {
        let piece = first..count.min(first + PIECE);
        poll.work(piece.len())?;
        work(piece);
    }
    Ok(())
}

/// A vector of `count` zeros, whose pages are not touched until they are used.
pub(crate) fn try_zeroed<T: bytemuck::Zeroable>(count: usize) -> Result<Vec<T>> {
    let mut items = bytemuck::try_zeroed_vec(count).map_err(|()| refusal(count, size_of::<T>()))?;
    ask_for_huge(&mut items);
    Ok(items)
}

#[cold]
fn refusal(count: usize, item_bytes: usize) -> Error {
    let size = super::budget::format_size(count as u128 * item_bytes as u128);
    let message = phrase!("the system refused {size} more of memory", size);
    Error::saying(ErrorKind::Memory, message)
        .advise("use a smaller grid")
        .advise("free some memory")
}

/// Asks for huge pages under all the room of `items`, if that is large. It is only a hint.
#[cfg(target_os = "linux")]
pub(crate) fn ask_for_huge<T>(items: &mut Vec<T>) {
    use rustix::mm::{Advice, madvise};

    const HUGE_PAGE: usize = 2 << 20;
    let (first, bytes) = (items.as_mut_ptr().cast::<u8>(), items.capacity() * size_of::<T>());
    if bytes >= 2 * HUGE_PAGE {
        // The advice covers every page of the vector, from the first to the last. So if the vector
        // has a mapping to itself, that mapping is not split, and can still grow without a copy.
        let before = first.addr() % rustix::param::page_size();
        // SAFETY: each of these pages holds a part of the vector, so it is mapped. The advice
        // changes neither what it holds nor whether it may be used.
        #[allow(unsafe_code)]
        let _ = unsafe {
            madvise(first.wrapping_sub(before).cast(), before + bytes, Advice::LinuxHugepage)
        };
    }
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn ask_for_huge<T>(_: &mut Vec<T>) {}
