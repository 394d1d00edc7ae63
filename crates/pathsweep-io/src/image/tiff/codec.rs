//! The compressions of a strip or a tile, each as a reader of its bytes.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use fax::decoder::{DecodeStatus, Group4Decoder, pels};
use pathsweep::__private::phrase;
use pathsweep::Result;
use weezl::decode::Decoder;
use weezl::{BitOrder, LzwStatus};
use zune_jpeg::JpegDecoder;
use zune_jpeg::zune_core::{bytestream::ZCursor, options::DecoderOptions};

use super::layout::TiffLayout;
use crate::bytes::limits::MAX_DEFLATE_RATIO;
use crate::bytes::span::Span;
use crate::error::{corrupt, decode_error, invalid};

pub(super) type Bytes = Box<dyn Read + Send>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Codec {
    None,
    Fax4,
    Lzw,
    Jpeg,
    Deflate,
    PackBits,
    Zstd,
}

impl Codec {
    pub fn numbered(number: u64) -> Result<Self> {
        let name = match number {
            1 => return Ok(Self::None),
            4 => return Ok(Self::Fax4),
            5 => return Ok(Self::Lzw),
            7 => return Ok(Self::Jpeg),
            8 | 32946 => return Ok(Self::Deflate),
            32773 => return Ok(Self::PackBits),
            50000 | 34926 => return Ok(Self::Zstd),
            2 | 3 => "CCITT Group 3",
            6 => "old-style JPEG",
            33003 | 33005 | 34712 => "JPEG 2000",
            34887 => "LERC",
            34925 => "LZMA",
            50001 => "WebP",
            50002 | 52546 => "JPEG XL",
            _ => "unknown",
        };
        Err(invalid(phrase!(
            "its compression ({name}, number {number}) cannot be read",
            name,
            number
        ))
        .advise("save it with Deflate or LZW"))
    }

    /// A bound on what one byte unpacks to, in a chunk whose rows take `line` bytes.
    pub fn most_per_byte(self, line: u64) -> u64 {
        match self {
            Self::None => 1,
            Self::PackBits => 64,
            Self::Deflate => MAX_DEFLATE_RATIO,
            Self::Lzw | Self::Jpeg => 4096,
            Self::Zstd => 32768,
            Self::Fax4 => 8 * line,
        }
    }

    /// About the most memory that decoding a chunk of `size` bytes takes.
    pub fn workspace(self, size: u128) -> u128 {
        match self {
            Self::Jpeg => 4 * size,
            Self::Zstd => 2 * size.min(ruzstd::decoding::DEFAULT_MAX_WINDOW_SIZE.into()),
            _ => 0,
        }
    }
}

/// The bytes that `packed` unpacks to.
pub(super) fn unpack(packed: Span, layout: &TiffLayout) -> Result<Bytes> {
    let (size, length) = (packed.buffer_size(), packed.remaining());
    let packed: Bytes =
        if layout.is_low_bit_first { Box::new(Mirrored(packed)) } else { Box::new(packed) };
    let mut packed = BufReader::with_capacity(size, packed);
    Ok(match layout.codec {
        Codec::None => Box::new(packed),
        Codec::Deflate => Box::new(flate2::bufread::ZlibDecoder::new(packed)),
        Codec::PackBits => Box::new(PackBits { packed, left: 0, repeated: None }),
        Codec::Lzw => {
            // Before TIFF 5.0 the codes were packed from the low bit, as in GIF. The first is always
            // the one that clears the table, 256, which tells the two apart.
            let decoder = match packed.fill_buf().map_err(decode_error)? {
                [0, second, ..] if second & 1 == 1 => Decoder::new(BitOrder::Lsb, 8),
                _ => Decoder::with_tiff_size_switch(BitOrder::Msb, 8),
            };
            Box::new(Lzw(decoder, packed))
        }
        Codec::Zstd => {
            Box::new(Zstd(ruzstd::decoding::StreamingDecoder::new(packed).map_err(corrupt)?))
        }
        Codec::Fax4 => {
            let width = layout.chunk.1 as u32;
            let lines = Group4Decoder::new(packed.bytes(), width).map_err(decode_error)?;
            Box::new(Fax4 { lines, width, line: Cursor::default() })
        }
        Codec::Jpeg if length > 4 * layout.chunk_bytes() + (1 << 20) => {
            return Err(corrupt("a JPEG strip or tile is far larger than its pixels"));
        }
        Codec::Jpeg => Box::new(Cursor::new(jpeg(packed, layout)?)),
    })
}

type Packed = BufReader<Bytes>;

/// Reverses the bits of each byte.
struct Mirrored(Span);

impl Read for Mirrored {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        buffer[..count].iter_mut().for_each(|byte| *byte = byte.reverse_bits());
        Ok(count)
    }
}

struct PackBits {
    packed: Packed,
    /// How many bytes are left in the current run. They are copies of `repeated`, or literal bytes
    /// if that is `None`.
    left: usize,
    repeated: Option<u8>,
}

impl Read for PackBits {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.left == 0 {
            let mut bytes = self.packed.by_ref().bytes();
            (self.left, self.repeated) = match bytes.next().transpose()? {
                None => return Ok(0),
                Some(128) => continue,
                Some(code @ ..128) => (usize::from(code) + 1, None),
                Some(code) => (257 - usize::from(code), bytes.next().transpose()?),
            };
        }
        let mut count = self.left.min(buffer.len());
        match self.repeated {
            Some(byte) => buffer[..count].fill(byte),
            None => count = self.packed.read(&mut buffer[..count])?,
        }
        self.left -= count;
        Ok(count)
    }
}

struct Lzw(Decoder, Packed);

impl Read for Lzw {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let step = self.0.decode_bytes(self.1.fill_buf()?, buffer);
            self.1.consume(step.consumed_in);
            let status = step.status.map_err(io::Error::other)?;
            let is_stuck = step.consumed_in == 0 && matches!(status, LzwStatus::NoProgress);
            if step.consumed_out > 0 || is_stuck || matches!(status, LzwStatus::Done) {
                return Ok(step.consumed_out);
            }
        }
    }
}

struct Zstd(ruzstd::decoding::StreamingDecoder<Packed, ruzstd::decoding::FrameDecoder>);

impl Read for Zstd {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (count, frame) = (self.0.read(buffer)?, &self.0.decoder);
        let stated = frame.get_checksum_from_data().filter(|_| count == 0);
        if stated.is_some() && stated != frame.get_calculated_checksum() {
            return Err(io::Error::other("a strip or tile fails its checksum"));
        }
        Ok(count)
    }
}

struct Fax4 {
    lines: Group4Decoder<io::Bytes<Packed>>,
    width: u32,
    line: Cursor<Vec<u8>>,
}

impl Read for Fax4 {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.line.fill_buf()?.is_empty() {
            let status = self.lines.advance().map_err(|_| io::Error::other("bad fax code"))?;
            if status == DecodeStatus::End {
                return Ok(0);
            }
            let mut line = vec![0; self.width.div_ceil(8) as usize];
            for (at, colour) in pels(self.lines.transition(), self.width).enumerate() {
                line[at / 8] |= u8::from(colour == fax::Color::Black) << (7 - at % 8);
            }
            self.line = Cursor::new(line);
        }
        self.line.read(buffer)
    }
}

/// Decodes a JPEG chunk with no conversion of colour, since the TIFF's tags say what the samples
/// mean.
fn jpeg(mut packed: Packed, layout: &TiffLayout) -> Result<Vec<u8>> {
    // The shared tables and the chunk are each wrapped as a JPEG image. Join them, without the end
    // marker of the tables or the start marker of the chunk.
    let mut bytes = layout.jpeg_tables[..layout.jpeg_tables.len().saturating_sub(2)].to_vec();
    if !bytes.is_empty() {
        packed.read_exact(&mut [0; 2]).map_err(decode_error)?;
    }
    packed.read_to_end(&mut bytes).map_err(decode_error)?;
    let (rows, cols) = layout.chunk;
    let options =
        DecoderOptions::default().set_strict_mode(true).set_max_width(cols).set_max_height(rows);
    let failed = |error: zune_jpeg::errors::DecodeErrors| corrupt(error.to_string().trim());
    let mut decoder = JpegDecoder::new_with_options(ZCursor::new(bytes), options);
    decoder.decode_headers().map_err(failed)?;
    let space = decoder.input_colorspace().filter(|space| {
        space.num_components() == layout.chunk_samples
            && decoder.dimensions().is_some_and(|(width, _)| width == cols)
    });
    let space = space.ok_or_else(|| corrupt("a JPEG strip or tile differs from its tags"))?;
    decoder.set_options(options.jpeg_set_out_colorspace(space));
    decoder.decode().map_err(failed)
}
