//! PNG, a row at a time. An interlaced image is decoded whole.

use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pathsweep::__private::Message;
use pathsweep::{Error, Result};
use png::{ColorType, DecodingError, Info};

use super::pixels::{Colour, Pixels, Sample, unpack};
use super::{Description, tiff};
use crate::bytes::block::{AlignedBytes, Kind};
use crate::bytes::input::{Input, read_error};
use crate::bytes::limits::{self, MAX_DEFLATE_RATIO, Need};
use crate::error::{contain, corrupt, cut_off, invalid};
use crate::file::FormatSource;
use crate::map::{Auxiliary, Crs, GeoKeys, Georeference, Transform};
use crate::settings::Settings;

/// The most bytes of metadata that the decoder may keep. Text and colour profiles are skipped.
const MAX_METADATA: usize = 16 << 20;
/// The most bytes of a stream that are read early, to see that it is not far too short.
const MAX_PEEK: u64 = 1 << 20;
/// About how many rows the decoder's buffers and ours come to.
const BUFFERED_ROWS: u128 = 8;

/// An input that is shared with the decoder. The decoder never gives its input back, but the checks
/// at the end need it.
#[derive(Clone)]
struct Lent(Arc<Mutex<Input>>);

impl Lent {
    fn input(&self) -> MutexGuard<'_, Input> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Read for Lent {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.input().read(buffer)
    }
}

impl Seek for Lent {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        self.input().seek(target)
    }
}

struct Png {
    lent: Lent,
    rows: png::Reader<BufReader<Lent>>,
    /// All the rows of an interlaced image.
    whole: Option<Vec<u8>>,
}

pub(crate) fn open(mut input: Input, settings: &Settings) -> Result<Box<dyn FormatSource>> {
    if input.peek(4)? != b"\x89PNG" {
        return Err(invalid("this is not a PNG image").advise("check the file").suggest(
            "go by its content",
            "format",
            "auto",
        ));
    }
    contain(|| begin(Lent(Arc::new(Mutex::new(input))), settings))
}

fn begin(lent: Lent, settings: &Settings) -> Result<Box<dyn FormatSource>> {
    let mut decoder = png::Decoder::new(BufReader::with_capacity(64 << 10, lent.clone()));
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    decoder.ignore_checksums(false);
    let info = decoder.read_header_info().map_err(png_error)?;
    let shape = limits::shape(info.height.into(), info.width.into())?;
    let line = (shape.1 as u64 * info.bits_per_pixel() as u64).div_ceil(8);
    let total = line * shape.0 as u64;
    check_length(&mut lent.input(), total, shape)?;
    let buffers = BUFFERED_ROWS * u128::from(line.max(shape.1 as u64));
    let (work, memory) = match info.interlaced {
        true => ("an interlaced PNG, which is decoded whole,", buffers + u128::from(total)),
        false => ("decoding rows this wide", buffers),
    };
    Need { bytes: memory, shape: Some(shape) }.afford(work, settings.memory)?;
    decoder.set_limits(png::Limits { bytes: MAX_METADATA + line as usize });

    let mut png = Png { lent, rows: decoder.read_info().map_err(png_error)?, whole: None };
    let info = png.rows.info();
    if info.frame_control.is_some_and(|frame| (frame.width, frame.height) != info.size()) {
        return Err(corrupt("its first frame is not the size of the image"));
    }
    let sidecars = png.lent.input().sidecars.clone();
    let channel = settings.channel_among(info.color_type.samples())?;
    let beside = Auxiliary::beside(&sidecars, channel.unwrap_or(0))?;
    let transform = Transform::beside(&sidecars, &["pgw", "pngw", "wld"]).or(beside.transform);
    let crs = Crs::first_of(beside.crs, GeoKeys::default(), &sidecars);
    let map = transform.and_then(|transform| Georeference::new(shape, transform, crs));
    let mut pixels = pixels(info, channel, map.is_some());
    let clear = transparent_value(info).filter(|_| map.is_some());
    let mut notes = notes(info, &pixels, clear.is_some());
    let no_data = clear.as_ref().filter(|clear| clear.len() == 1).map(|clear| &clear[0]);
    let colour = clear.as_ref().filter(|clear| clear.len() > 1).or(beside.no_data_colour.as_ref());
    let no_data = no_data.or(beside.no_data.as_ref()).map(String::as_str);
    pixels.set_no_data(no_data, colour.map(Vec::as_slice), &mut notes)?;
    let mask = tiff::mask_beside(&sidecars, shape, channel.unwrap_or(0), settings.memory)?;
    let scale = super::scale_to_apply(beside.scale, settings);
    if info.interlaced {
        let mut whole = vec![0; total as usize];
        png.rows.next_frame(&mut whole).map_err(png_error)?;
        png.finish()?;
        png.whole = Some(whole);
    }
    let memory = memory + mask.as_ref().map_or(0, |mask| mask.memory);
    Ok(super::source(png, Description { shape, pixels, mask, scale, map, notes, memory }))
}

/// Refuses a file that is too short to inflate to `total` bytes.
fn check_length(input: &mut Input, total: u64, (rows, cols): (usize, usize)) -> Result<()> {
    let least = total / MAX_DEFLATE_RATIO;
    let is_short = match input.length() {
        Some(length) => length < least,
        None => {
            let wanted = least.min(MAX_PEEK).saturating_sub(input.gauge().bytes()) as usize;
            input.peek(wanted)?.len() < wanted
        }
    };
    if is_short {
        return Err(cut_off(format!("it is too short for {rows} x {cols} pixels")));
    }
    Ok(())
}

/// How the image's samples become cells. On a map, a palette's indices are the values and its
/// colours are only for display, and transparency marks where there is no data.
fn pixels(info: &Info<'_>, channel: Option<usize>, is_map: bool) -> Pixels {
    let colour = match info.color_type {
        _ if channel.is_some() => Colour::Channel(channel.unwrap_or(0)),
        ColorType::Grayscale | ColorType::GrayscaleAlpha => Colour::Channel(0),
        ColorType::Indexed if is_map => Colour::Channel(0),
        ColorType::Rgb | ColorType::Rgba => Colour::Rgb,
        ColorType::Indexed => {
            let colours = info.palette.as_deref().unwrap_or_default().as_chunks().0;
            Colour::Palette(colours.iter().map(|&rgb| u8::luma(rgb).into()).collect())
        }
    };
    let kind = if info.bit_depth as u8 == 16 { Kind::U16 } else { Kind::U8 };
    let samples = info.color_type.samples();
    let alpha = Some(samples - 1).filter(|&at| is_map && at % 2 == 1 && channel != Some(at));
    Pixels { alpha, ..Pixels::plain(kind, samples, colour) }
}

/// The samples of the one grey, colour or entry of the palette that is wholly transparent. GDAL
/// takes that for the no-data value.
fn transparent_value(info: &Info<'_>) -> Option<Vec<String>> {
    let chunk = info.trns.as_deref()?;
    let samples: Vec<usize> = if info.color_type == ColorType::Indexed {
        let clear: Vec<_> = (0..chunk.len()).filter(|&index| chunk[index] == 0).collect();
        Some(clear).filter(|clear| clear.len() == 1)?
    } else {
        // The decoder has cut each sample to one byte, unless the image has 16 bits.
        let number = |bytes: &[u8]| bytes.iter().fold(0, |sum, &byte| sum << 8 | usize::from(byte));
        let size = if info.bit_depth as u8 == 16 { 2 } else { 1 };
        chunk.chunks(size).take(info.color_type.samples()).map(number).collect()
    };
    Some(samples.iter().map(usize::to_string).collect())
}

fn notes(info: &Info<'_>, pixels: &Pixels, has_clear_value: bool) -> Vec<Message> {
    let (mut notes, bits) = (Vec::<Message>::new(), info.bit_depth as u8);
    if bits < 8 && info.color_type == ColorType::Grayscale {
        notes.push(
            format!("{bits}-bit pixels were read as 0 (black) to {}", (1 << bits) - 1).into(),
        );
    }
    let has_alpha =
        pixels.samples.is_multiple_of(2) && pixels.colour.samples().end < pixels.samples;
    if pixels.alpha.is_some() {
        notes.push("transparent pixels are walls".into());
    } else if has_alpha || info.trns.is_some() && !has_clear_value {
        notes.push("transparency was ignored".into());
    }
    if info.animation_control.is_some() {
        notes.push("the image is animated; only its first picture was read".into());
    }
    notes
}

fn png_error(error: DecodingError) -> Error {
    match error {
        DecodingError::IoError(error) => read_error(error),
        DecodingError::LimitsExceeded => {
            invalid("its metadata is past the limit of 16 MiB").advise("save the image without it")
        }
        other => corrupt(other.to_string().trim_end_matches('.')),
    }
}

impl Png {
    /// Tests the checksums that follow the last row, gzip's too.
    fn finish(&mut self) -> Result<()> {
        self.rows.finish().map_err(png_error)?;
        let mut rest = self.lent.clone().take(MAX_PEEK);
        io::copy(&mut rest, &mut io::sink()).map(drop).map_err(read_error)
    }
}

impl super::Decoder for Png {
    fn decode(&mut self, row: usize, samples: &mut AlignedBytes) -> Result<()> {
        let info = self.rows.info();
        let (width, height) = (info.width as usize, info.height as usize);
        let bits = info.bit_depth as usize;
        let bytes = match &self.whole {
            Some(whole) => &whole[row * (whole.len() / height)..][..whole.len() / height],
            None => {
                let next = self.rows.next_row().map_err(png_error)?;
                next.ok_or_else(|| cut_off(format!("row {row} is missing")))?.data()
            }
        };
        if bits < 8 {
            unpack(bytes, bits, width, samples);
        } else {
            samples.resize(bytes.len());
            samples.cells_mut().copy_from_slice(bytes);
        }
        if cfg!(target_endian = "little") {
            samples.swap_bytes(bits / 8);
        }
        if row + 1 == height && self.whole.is_none() {
            self.finish()?;
        }
        Ok(())
    }

    fn can_replay(&self) -> bool {
        self.whole.is_some()
    }

    fn check_unchanged(&self) -> Result<()> {
        self.lent.input().check_unchanged()
    }
}
