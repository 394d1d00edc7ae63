//! Decoding a page, a row at a time.
//!
//! The image is cut into bands: a strip, or a row of tiles. A strip is unpacked as it is read,
//! however large. A band of tiles is held.

use std::io::{self, Cursor, Read};

use bytemuck::Pod;
use pathsweep::{Error, Result};

use super::codec::{self, Bytes, Codec};
use super::layout::{Predictor, TiffLayout};
use crate::bytes::block::{AlignedBytes, Kind};
use crate::bytes::span::SharedFile;
use crate::error::{corrupt, decode_error};
use crate::image::Decoder;
use crate::image::pixels::{Pixels, unpack};

/// Going back to a row means unpacking its band from the top, so taller bands are read only once.
const MAX_REPLAYED_BAND: usize = 1024;

pub(super) struct Chunks {
    file: SharedFile,
    layout: TiffLayout,
    /// The sample that fills a chunk which the file leaves out.
    filler: [u8; 8],
    /// The band's chunks, plane by plane.
    chunks: Vec<Option<Bytes>>,
    /// The row that the open chunks will give next, if they have one left.
    next: Option<usize>,
    /// One row of one chunk.
    line: AlignedBytes,
    spare: AlignedBytes,
}

impl Chunks {
    pub fn new(file: SharedFile, layout: TiffLayout, pixels: &Pixels) -> Self {
        let (filler, (line, spare)) = (pixels.no_data.unwrap_or_default(), Default::default());
        Self { file, layout, filler, chunks: Vec::new(), next: None, line, spare }
    }

    /// Opens the band that `row` is in, at that row.
    fn go_to(&mut self, row: usize) -> Result<()> {
        let layout = &self.layout;
        let (band, across) = (row / layout.chunk.0, layout.across());
        self.chunks.clear();
        for at in 0..layout.planes.len() * across {
            let index = (layout.planes[at / across] * layout.down() + band) * across + at % across;
            let chunk = (layout.lengths[index] > 0).then(|| self.open_chunk(index, row));
            self.chunks.push(chunk.transpose()?);
        }
        Ok(())
    }

    fn open_chunk(&self, index: usize, row: usize) -> Result<Bytes> {
        let layout = &self.layout;
        let (band, skipped) = (row / layout.chunk.0, row % layout.chunk.0);
        let (packed, gap) = (
            self.file.span(layout.offsets[index], layout.lengths[index])?,
            skipped as u64 * layout.line(),
        );
        let mut bytes = if layout.codec == Codec::None {
            codec::unpack(packed.skip(gap), layout)?
        } else {
            let mut bytes = codec::unpack(packed, layout)?;
            discard(&mut bytes, gap)?;
            bytes
        };
        if !layout.is_tiled {
            return Ok(bytes);
        }
        let wanted = (layout.rows_in(band) - skipped) * layout.line() as usize;
        let mut tile = Vec::with_capacity(wanted.min(1 << 20));
        bytes.by_ref().take(wanted as u64).read_to_end(&mut tile).map_err(decode_error)?;
        finish(&mut bytes, layout, band)?;
        tile.shrink_to_fit();
        Ok(Box::new(Cursor::new(tile)))
    }

    /// Reads the next row of a chunk into `self.line`, as samples of the layout's kind.
    fn read_line(&mut self, chunk: usize) -> Result<()> {
        let Self { layout, line, spare, .. } = self;
        let (count, size) = (layout.chunk.1 * layout.chunk_samples, layout.kind.size());
        let Some(bytes) = &mut self.chunks[chunk] else {
            line.resize(count * size);
            let samples = line.cells_mut::<u8>().chunks_exact_mut(size);
            samples.for_each(|sample| sample.copy_from_slice(&self.filler[..size]));
            return Ok(());
        };
        let length = layout.line() as usize;
        if line.fill(&mut Worded(bytes), length)? < length {
            return Err(wrong_size("fewer"));
        }
        if !layout.bits.is_multiple_of(8) {
            unpack(line.cells(), layout.bits, count, spare);
            std::mem::swap(line, spare);
            return Ok(());
        }
        let (stored, stride) = (layout.bits / 8, layout.chunk_samples);
        if layout.predictor == Predictor::Float {
            accumulate(line.cells_mut(), stride, u8::wrapping_add);
            interleave(line.cells(), stored, spare);
            std::mem::swap(line, spare);
        } else if layout.is_swapped {
            line.swap_bytes(stored);
        }
        match (layout.predictor, stored) {
            (Predictor::Horizontal, 1) => accumulate(line.cells_mut(), stride, u8::wrapping_add),
            (Predictor::Horizontal, 2) => accumulate(line.cells_mut(), stride, u16::wrapping_add),
            (Predictor::Horizontal, 4) => accumulate(line.cells_mut(), stride, u32::wrapping_add),
            (Predictor::Horizontal, _) => accumulate(line.cells_mut(), stride, u64::wrapping_add),
            _ => {}
        }
        if (layout.kind, stored) == (Kind::F32, 2) {
            line.widen_halves();
        }
        Ok(())
    }

    /// Copies `self.line` to where its chunk lies in the row, less any padding.
    fn place_line(&self, chunk: usize, row: &mut [u8]) {
        let layout = &self.layout;
        let (plane, tile) = (chunk / layout.across(), chunk % layout.across());
        let planes = layout.planes.len();
        let part = layout.chunk_samples * layout.kind.size();
        let (from, to) =
            (self.line.cells::<u8>(), &mut row[tile * layout.chunk.1 * planes * part..]);
        if planes == 1 {
            let length = from.len().min(to.len());
            return to[..length].copy_from_slice(&from[..length]);
        }
        for (pixel, sample) in to.chunks_exact_mut(planes * part).zip(from.chunks_exact(part)) {
            pixel[plane * part..][..part].copy_from_slice(sample);
        }
    }
}

impl Decoder for Chunks {
    fn decode(&mut self, row: usize, samples: &mut AlignedBytes) -> Result<()> {
        if self.next.take() != Some(row) {
            self.go_to(row)?;
        }
        for chunk in 0..self.chunks.len() {
            self.read_line(chunk)?;
            let TiffLayout { shape, ref planes, chunk_samples, kind, .. } = self.layout;
            samples.resize(shape.1 * planes.len() * chunk_samples * kind.size());
            self.place_line(chunk, samples.cells_mut());
        }
        let (layout, band) = (&self.layout, row / self.layout.chunk.0);
        if row % layout.chunk.0 + 1 < layout.rows_in(band) {
            self.next = Some(row + 1);
        } else if !layout.is_tiled {
            self.chunks.iter_mut().flatten().try_for_each(|strip| finish(strip, layout, band))?;
        }
        Ok(())
    }

    fn can_replay(&self) -> bool {
        self.layout.codec == Codec::None || self.layout.chunk.0 <= MAX_REPLAYED_BAND
    }

    fn check_unchanged(&self) -> Result<()> {
        self.file.check_unchanged()
    }
}

/// Words a decoder's errors as faults of the file.
struct Worded<'a>(&'a mut Bytes);

impl Read for Worded<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|error| io::Error::other(decode_error(error)))
    }
}

fn wrong_size(how: &str) -> Error {
    corrupt(format!("a strip or tile has {how} pixels than its tags state"))
}

fn discard(bytes: &mut Bytes, count: u64) -> Result<u64> {
    io::copy(&mut bytes.take(count), &mut io::sink()).map_err(decode_error)
}

/// Reads past a chunk's last row to its end, where any checksum is. Only padding may be there.
fn finish(bytes: &mut Bytes, layout: &TiffLayout, band: usize) -> Result<()> {
    let padding = (layout.chunk.0 - layout.rows_in(band)) as u64 * layout.line();
    // Uncompressed data has no checksum, and fax data need not mark its end.
    if !matches!(layout.codec, Codec::None | Codec::Fax4) && discard(bytes, padding + 1)? > padding
    {
        return Err(wrong_size("more"));
    }
    Ok(())
}

/// Undoes differences between samples that are `stride` apart.
fn accumulate<T: Pod>(samples: &mut [T], stride: usize, add: impl Fn(T, T) -> T) {
    for channel in 0..stride {
        let mut sum = T::zeroed();
        for sample in samples[channel..].iter_mut().step_by(stride) {
            sum = add(sum, *sample);
            *sample = sum;
        }
    }
}

/// Rebuilds floats of `size` bytes from a run of their highest bytes, then of their next, and so on.
fn interleave(runs: &[u8], size: usize, floats: &mut AlignedBytes) {
    floats.resize(runs.len());
    for (rank, run) in runs.chunks_exact(runs.len() / size).enumerate() {
        let at = if cfg!(target_endian = "little") { size - 1 - rank } else { rank };
        let floats = floats.cells_mut::<u8>().chunks_exact_mut(size);
        floats.zip(run).for_each(|(float, &byte)| float[at] = byte);
    }
}
