//! Files that are cut off or corrupt.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use pathsweep_io::Format;
use rawzip::CompressionMethod as Method;

use super::*;

const ROUNDS: usize = 400;

thread_local!(static LARGEST: Cell<usize> = const { Cell::new(0) });

struct Watched;

#[global_allocator]
static ALLOCATOR: Watched = Watched;

#[allow(unsafe_code, reason = "an allocator is the only way to see allocations")]
// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LARGEST.set(LARGEST.get().max(layout.size()));
        // SAFETY: the caller's promises are those that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: `pointer` came from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

pub fn largest_allocation(work: impl FnOnce()) -> usize {
    LARGEST.set(0);
    work();
    LARGEST.get()
}

/// Each file, and whether checksums cover all of its cells.
fn samples() -> Vec<(Format, Vec<u8>, bool)> {
    let mut samples = vec![
        (Format::Npy, numpy::small(), false),
        (Format::Npy, gzip(&numpy::small()), true),
        (Format::Npz, zip(Method::STORE, &[("a.npy", &numpy::small())]), true),
        (Format::Npz, saved("numpy.npz"), true),
        (Format::Png, png::png([2, 2], [8, 0, 0], &[], &[0, 1, 2, 0, 3, 4]), true),
        (Format::Png, png::interlaced(), true),
        (Format::Xlsx, xlsx::sheet("a,b/1,2/3,4"), true),
        (Format::Tiff, tiff::small(), false),
    ];
    let tiffs = ["packbits", "lzw", "planar", "float", "half", "fax", "jpeg"];
    samples.extend(tiffs.map(|name| (Format::Tiff, saved(&format!("{name}.tif")), false)));
    samples
}

/// The cells, or `None` after an error that names the file.
fn attempt(format: Format, bytes: &[u8]) -> Option<Cells> {
    let mut result = None;
    let largest = largest_allocation(|| {
        result =
            Some(stream(&reader().format(format), bytes).and_then(|mut file| drain(&mut file, 8)));
    });
    assert!(largest <= 8 << 20, "{format} took {largest} bytes for {bytes:?}");
    let check = |error: &pathsweep::Error| {
        let message = error.to_string();
        assert!(message.starts_with("sample: "), "{message}");
        assert_ne!(error.kind(), pathsweep::ErrorKind::Io, "{message}");
    };
    result?.inspect_err(check).ok()
}

#[test]
fn a_file_cut_at_any_length_is_refused() {
    for (format, bytes, _) in samples() {
        let whole = attempt(format, &bytes).unwrap();
        for length in 0..bytes.len() {
            // A TIFF may end in bytes that nothing needs.
            let cut = attempt(format, &bytes[..length]);
            assert!(
                cut.is_none_or(|cut| format == Format::Tiff && cut == whole),
                "{format} {length}"
            );
        }
    }
}

#[test]
fn corruption_gives_no_panic_and_gets_past_no_checksum() {
    let mut state = 0x9e37_79b9_7f4a_7c15_u64;
    let mut random = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize
    };
    for (format, bytes, is_checked) in samples() {
        let whole = attempt(format, &bytes).unwrap();
        for _ in 0..ROUNDS {
            let mut spoilt = bytes.clone();
            for _ in 0..=random() % 3 {
                let at = random() % bytes.len();
                spoilt[at] =
                    [0, 0xff, bytes[at] ^ 1 << (random() % 8), random() as u8][random() % 4];
            }
            let cells = attempt(format, &spoilt);
            assert!(!is_checked || cells.is_none_or(|cells| cells == whole), "{spoilt:?}");
        }
    }
}
