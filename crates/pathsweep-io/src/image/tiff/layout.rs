//! What a page's tags say: how its pixels are cut into chunks (strips or tiles).

use pathsweep::__private::{Message, phrase};
use pathsweep::Result;

use super::codec::Codec;
use super::directory::{Directory, Tag};
use super::samples::{sample_type, unsupported};
use crate::bytes::block::Kind;
use crate::bytes::limits;
use crate::error::{corrupt, cut_off, invalid};
use crate::image::pixels::{Colour, Pixels};

/// The most bytes that a chunk which is left out of the file may stand for.
const MAX_ABSENT: u64 = 64 << 20;
/// What a chunk that is being read costs, besides its bytes.
const CHUNK_OVERHEAD: u128 = 64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Predictor {
    None,
    Horizontal,
    Float,
}

pub(super) struct TiffLayout {
    pub shape: (usize, usize),
    /// The rows and columns of a chunk.
    pub chunk: (usize, usize),
    pub is_tiled: bool,
    /// The samples of a pixel that one chunk holds.
    pub chunk_samples: usize,
    /// The stored planes that are read. There are several only if channels are stored apart.
    pub planes: Vec<usize>,
    pub kind: Kind,
    pub bits: usize,
    pub is_swapped: bool,
    pub is_low_bit_first: bool,
    pub codec: Codec,
    pub predictor: Predictor,
    pub jpeg_tables: Vec<u8>,
    /// Each chunk's offset and length: plane by plane, then in reading order.
    pub offsets: Vec<u64>,
    pub lengths: Vec<u64>,
    list_bytes: u128,
}

impl TiffLayout {
    /// Reads the layout of `page`. If channels are stored apart, only those that `pixels` uses will
    /// be read, and `pixels` is changed to describe them alone. The caller must check that decoding
    /// fits in `memory`.
    pub fn read(
        page: &Directory,
        pixels: &mut Pixels,
        memory: usize,
        notes: &mut Vec<Message>,
    ) -> Result<Self> {
        let (rows, cols) = (page.size(Tag::ImageLength)?, page.size(Tag::ImageWidth)?);
        let is_tiled = page.count(Tag::TileWidth) > 0;
        let chunk = if is_tiled {
            limits::shape(page.size(Tag::TileLength)?, page.size(Tag::TileWidth)?)?
        } else {
            let stated = page.number(Tag::RowsPerStrip)?.filter(|&stated| stated > 0);
            limits::shape(stated.unwrap_or(rows).min(rows), cols)?
        };
        if page.number(Tag::ImageDepth)?.is_some_and(|depth| depth > 1) {
            return Err(
                invalid("the image is 3-D, but a grid has 2 dimensions").advise("save one slice")
            );
        }
        let codec = Codec::numbered(page.number(Tag::Compression)?.unwrap_or(1))?;
        let (kind, bits) = sample_type(page)?;
        let (samples, is_planar) =
            (pixels.samples, page.number(Tag::PlanarConfiguration)? == Some(2));
        let (chunk_samples, planes) =
            if is_planar { (1, used_planes(pixels)) } else { (samples, vec![0]) };
        if codec == Codec::Jpeg && bits != 8 || codec == Codec::Fax4 && bits * chunk_samples != 1 {
            return Err(unsupported(format_args!("this compression of {bits}-bit samples")));
        }
        let mut layout = Self {
            shape: limits::shape(rows, cols)?,
            chunk,
            is_tiled,
            chunk_samples,
            planes,
            kind,
            bits,
            is_swapped: page.is_big_endian == cfg!(target_endian = "little"),
            is_low_bit_first: page.number(Tag::FillOrder)? == Some(2) && codec != Codec::Jpeg,
            codec,
            predictor: predictor(page, codec, bits, notes)?,
            jpeg_tables: page.bytes(Tag::JpegTables)?,
            offsets: Vec::new(),
            lengths: Vec::new(),
            list_bytes: 0,
        };
        layout.list_chunks(page, samples / chunk_samples, memory, notes)?;
        if page.number(Tag::Orientation)?.is_some_and(|way| way > 1) {
            notes.push("rows were read as stored; the tag that turns the image was ignored".into());
        }
        Ok(layout)
    }

    pub fn across(&self) -> usize {
        self.shape.1.div_ceil(self.chunk.1)
    }

    pub fn down(&self) -> usize {
        self.shape.0.div_ceil(self.chunk.0)
    }

    /// The bytes in one row of a chunk.
    pub fn line(&self) -> u64 {
        (self.chunk.1 as u64 * (self.chunk_samples * self.bits) as u64).div_ceil(8)
    }

    pub fn chunk_bytes(&self) -> u64 {
        self.line() * self.chunk.0 as u64
    }

    /// The rows of the image that lie in the chunks of `band`.
    pub fn rows_in(&self, band: usize) -> usize {
        self.chunk.0.min(self.shape.0 - band * self.chunk.0)
    }

    /// Reads where the chunks are, and refuses any that cannot be what the tags say.
    fn list_chunks(
        &mut self,
        page: &Directory,
        stored_planes: usize,
        memory: usize,
        notes: &mut Vec<Message>,
    ) -> Result<()> {
        let tags = match page.count(Tag::TileOffsets) {
            0 => [Tag::StripOffsets, Tag::StripByteCounts],
            _ => [Tag::TileOffsets, Tag::TileByteCounts],
        };
        let count = self.across() as u64 * self.down() as u64 * stored_planes as u64;
        let (rows, cols) = self.shape;
        if tags.iter().any(|&tag| page.count(tag) != count) || count > page.file.length {
            return Err(cut_off(format!(
                "{rows} x {cols} pixels take {count} strips or tiles, which it lacks"
            )));
        }
        // A list that is past the budget is not read, and the caller then refuses the page.
        self.list_bytes = 16 * u128::from(count);
        if self.list_bytes > memory as u128 {
            return Ok(());
        }
        self.offsets = page.numbers(tags[0], count)?;
        self.lengths = page.numbers(tags[1], count)?;

        let (mut total, mut has_absent, mut has_excess) = (0_u64, false, false);
        for (at, (&offset, &length)) in self.offsets.iter().zip(&self.lengths).enumerate() {
            page.file.span(offset, length)?;
            let size = self.line() * self.rows_in(at / self.across() % self.down()) as u64;
            if (offset, length) == (0, 0) && size <= MAX_ABSENT {
                has_absent = true;
            } else if length.saturating_mul(self.codec.most_per_byte(self.line())) < size {
                return Err(cut_off(format!("its data is too short for {rows} x {cols} pixels")));
            }
            has_excess |= self.codec == Codec::None && length > self.chunk_bytes() + 1;
            total = total.saturating_add(length);
        }
        // A few writers store equal tiles only once, so chunks may share bytes, but only up to a
        // point.
        if total / 16 > page.file.length {
            return Err(corrupt("its strips or tiles share their bytes, as in a compression bomb"));
        }
        if has_absent {
            notes
                .push("strips or tiles that the file leaves out were read as no-data, or 0".into());
        }
        if has_excess {
            notes.push(
                format!("data past the {rows} x {cols} pixels that it states was ignored").into(),
            );
        }
        Ok(())
    }

    /// What reading takes: the list of chunks, a few rows, and a whole band if it is of tiles.
    pub fn memory(&self) -> u128 {
        let widest = self.shape.1.max(self.chunk.1) as u128;
        let row = widest * (self.chunk_samples * self.planes.len() * self.kind.size()) as u128;
        let (size, planes) = (u128::from(self.chunk_bytes()), self.planes.len() as u128);
        let band = if self.is_tiled { self.across() as u128 * (size + CHUNK_OVERHEAD) } else { 0 };
        self.list_bytes + 3 * row + planes * (band + self.codec.workspace(size))
    }
}

/// The indices of the samples that `pixels` uses. `pixels` is changed to describe a pixel that has
/// only those samples.
fn used_planes(pixels: &mut Pixels) -> Vec<usize> {
    if !pixels.no_data_colour.is_empty() {
        return (0..pixels.samples).collect();
    }
    let mut planes: Vec<_> = pixels.colour.samples().collect();
    planes.extend(pixels.alpha.filter(|alpha| !planes.contains(alpha)));
    pixels.samples = planes.len();
    pixels.alpha = pixels.alpha.map(|_| planes.len() - 1);
    if let Colour::Channel(index) = &mut pixels.colour {
        *index = 0;
    }
    planes
}

fn predictor(
    page: &Directory,
    codec: Codec,
    bits: usize,
    notes: &mut Vec<Message>,
) -> Result<Predictor> {
    let predictor = match page.number(Tag::Predictor)?.unwrap_or(1) {
        1 => return Ok(Predictor::None),
        _ if matches!(codec, Codec::Jpeg | Codec::Fax4) => return Ok(Predictor::None),
        2 if bits.is_multiple_of(8) => Predictor::Horizontal,
        3 if bits.is_multiple_of(8) => Predictor::Float,
        other => {
            return Err(invalid(phrase!(
                "predictor {other} on {bits}-bit samples cannot be read",
                other,
                bits
            ))
            .advise("save it with none"));
        }
    };
    if matches!(codec, Codec::None | Codec::PackBits) {
        let note =
            "its predictor was undone, though some programs ignore one with this compression";
        notes.push(note.into());
    }
    Ok(predictor)
}
