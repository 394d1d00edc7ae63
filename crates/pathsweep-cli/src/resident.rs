//! Keeps little of the program resident under `judge boj-2096`, whose contest allows 4 MB in all.
//!
//! On a page fault, Linux also maps the neighbouring pages of the file: 64 KiB of them, or a whole
//! folio of up to 2 MiB. The few hundred small functions that `judge` runs lie all over the program,
//! so nearly all of it would become resident. But a fault never maps beyond the mapping that it
//! happens in, and Linux keeps pages with different advice in different mappings. So we give
//! harmless advice to every other piece of the program. What is resident then depends on the code
//! that runs, and not on the size of the program or the order in which it was linked. The system's
//! libraries get the same, and give back the pages that only the loader needed.
#![allow(unsafe_code)]

use std::ffi::{c_char, c_int, c_void};

use libc::{
    MADV_DONTNEED, MADV_RANDOM, PF_W, PT_LOAD, dl_iterate_phdr, dl_phdr_info, madvise, strstr,
};

/// The cut takes about ten milliseconds, which is longer than a small input does. So it is made only for
/// the one problem whose limit is below what the program would otherwise take.
const COMMAND: *const c_char = c"judge".as_ptr();
const PROBLEM: *const c_char = c"2096".as_ptr();

/// Smaller pieces save more memory, but take more calls to make and more faults to fill.
const PIECE: usize = 8 << 10;

/// The C library calls this with the arguments of `main`, before any other code of the program.
#[used]
#[unsafe(link_section = ".preinit_array")]
static BEFORE_ALL: unsafe extern "C" fn(c_int, *const *const c_char) = cut_if_asked;

/// This and the next call no Rust function, since each would be a fault before the cut.
#[unsafe(link_section = "before_all")]
unsafe extern "C" fn cut_if_asked(count: c_int, arguments: *const *const c_char) {
    let (mut is_asked, mut index) = (false, 2);
    while index < count as usize {
        // SAFETY: There are `count` arguments, and each ends with a zero, as the two names do.
        is_asked |= unsafe {
            !strstr(*arguments.add(1), COMMAND).is_null()
                && !strstr(*arguments.add(index), PROBLEM).is_null()
        };
        index += 1;
    }
    if is_asked {
        // SAFETY: The callback takes no data.
        unsafe { dl_iterate_phdr(Some(cut_into_pieces), std::ptr::null_mut()) };
    }
}

/// Cuts up the read-only segments of the program or of a library, and drops their pages.
#[unsafe(link_section = "before_all")]
unsafe extern "C" fn cut_into_pieces(object: *mut dl_phdr_info, _: usize, _: *mut c_void) -> c_int {
    // SAFETY: The C library gives a valid description.
    let (object, mut index) = (unsafe { &*object }, 0);
    while index < object.dlpi_phnum as usize {
        // SAFETY: That has so many headers.
        let header = unsafe { &*object.dlpi_phdr.add(index) };
        let start = (object.dlpi_addr + header.p_vaddr) as usize;
        let (first, end) = (start.next_multiple_of(PIECE), start + header.p_memsz as usize);
        if header.p_type == PT_LOAD && header.p_flags & PF_W == 0 && first < end {
            let mut piece = first;
            while piece + PIECE <= end {
                // SAFETY: This advice changes no memory. If it is refused, more stays resident.
                unsafe { madvise(piece as *mut c_void, PIECE, MADV_RANDOM) };
                piece += 2 * PIECE;
            }
            // SAFETY: These pages were never written, so they come back from the file.
            unsafe { madvise(first as *mut c_void, end - first, MADV_DONTNEED) };
        }
        index += 1;
    }
    0
}
