//! What a page's tags say of its samples: their type, and which of them make a cell or a wall.

use pathsweep::__private::{Message, phrase};
use pathsweep::{Error, Result};

use super::directory::{Directory, Tag};
use crate::bytes::block::Kind;
use crate::error::{corrupt, invalid};
use crate::image::pixels::{Colour, Pixels, Sample};
use crate::settings::Settings;

/// The number of [`Tag::Compression`] for JPEG.
const JPEG: u64 = 7;

pub(super) fn unsupported(what: impl std::fmt::Display) -> Error {
    invalid(phrase!("{what} cannot be read", what))
        .advise("save the image as plain greyscale or RGB")
}

/// The pixels of an image, with every sample that the file stores. On a map, a palette's indices
/// are the values and its colours are only for display, and transparency marks where there is no
/// data.
pub(super) fn pixels(
    page: &Directory,
    settings: &Settings,
    is_map: bool,
    notes: &mut Vec<Message>,
) -> Result<Pixels> {
    let ((kind, bits), samples) = (sample_type(page)?, count(page)?);
    let channel = settings.channel_among(samples)?;
    let colour = match (page.number(Tag::Photometric)?.unwrap_or(1), channel) {
        (6, _) => luma_and_chroma(page, channel, notes)?,
        (_, Some(index)) => Colour::Channel(index),
        (0, _) => {
            notes.push("the image shows 0 as white; its values were read as stored".into());
            Colour::Channel(0)
        }
        (1, _) => Colour::Channel(0),
        (2, _) if samples < 3 => {
            return Err(corrupt(format!("it claims {samples} samples in a pixel")));
        }
        (2, _) => Colour::Rgb,
        (3, _) if is_map => {
            notes.push("the map's stored values were read, not the colours of its palette".into());
            Colour::Channel(0)
        }
        (3, _) if matches!(kind, Kind::U8 | Kind::U16) => Colour::Palette(palette(page, bits)?),
        (5, _) => return Err(unsupported("CMYK colour")),
        (8..=10, _) => return Err(unsupported("Lab colour")),
        (model, _) => return Err(unsupported(format_args!("colour model {model}"))),
    };
    let extras = page.numbers(Tag::ExtraSamples, samples as u64).unwrap_or_default();
    let has_alpha = is_map && matches!(extras.last(), Some(1 | 2));
    let alpha = Some(samples - 1).filter(|last| has_alpha && !colour.samples().contains(last));
    notes.extend(alpha.map(|_| "transparent pixels are walls".into()));

    let used = colour.samples().len();
    let is_luma = page.number(Tag::Photometric)? == Some(6);
    if channel.is_none() && !is_luma && samples > used + usize::from(alpha.is_some()) {
        let cause = phrase!(
            "only the first {used} of its {samples} channels went into a cell",
            used = used,
            samples = samples
        );
        notes.push(Message::new(cause).point_to("choose one", "channel"));
    }
    Ok(Pixels { alpha, ..Pixels::plain(kind, samples, colour) })
}

/// The pixels of a mask for the image's `channel`. A mask with fewer channels than that gives its
/// first.
pub(super) fn mask_pixels(page: &Directory, channel: usize) -> Result<Pixels> {
    let ((kind, _), samples) = (sample_type(page)?, count(page)?);
    let index = if channel < samples { channel } else { 0 };
    Ok(Pixels { alpha: Some(index), ..Pixels::plain(kind, samples, Colour::Channel(index)) })
}

fn count(page: &Directory) -> Result<usize> {
    match page.number(Tag::SamplesPerPixel)?.unwrap_or(1) {
        samples @ 1..=0xffff => Ok(samples as usize),
        samples => Err(corrupt(format!("it claims {samples} samples in a pixel"))),
    }
}

/// The type that a sample is held in, and the bits that it is stored in.
pub(super) fn sample_type(page: &Directory) -> Result<(Kind, usize)> {
    let bits = page.number(Tag::BitsPerSample)?.unwrap_or(1);
    let (class, name) = match page.number(Tag::SampleFormat)?.unwrap_or(1) {
        1 | 4 => ('u', "unsigned"),
        2 => ('i', "signed"),
        3 => ('f', "float"),
        5 | 6 => {
            return Err(invalid("the image holds complex numbers").advise("save their magnitude"));
        }
        _ => ('?', "unknown"),
    };
    let kind = match bits {
        1..16 if class == 'u' => Kind::of(class, bits.div_ceil(8) as usize),
        8 | 16 | 32 | 64 => Kind::of(class, bits as usize / 8),
        _ => None,
    };
    let kind = kind.ok_or_else(|| {
        invalid(phrase!("{bits}-bit {name} samples cannot be read", bits, name))
            .advise("save them in 16, 32 or 64 bits")
    })?;
    Ok((kind, bits as usize))
}

fn luma_and_chroma(
    page: &Directory,
    channel: Option<usize>,
    notes: &mut Vec<Message>,
) -> Result<Colour> {
    let is_jpeg = page.number(Tag::Compression)? == Some(JPEG);
    if !is_jpeg && page.numbers(Tag::YCbCrSubSampling, 2)? != [1, 1] {
        return Err(unsupported("subsampled YCbCr colour"));
    }
    notes.push(match channel {
        None => "colour was read as luma, the Y of YCbCr".into(),
        Some(_) => "its channels are stored as Y, Cb and Cr, not as red, green and blue".into(),
    });
    Ok(Colour::Channel(channel.unwrap_or(0)))
}

/// The luma of each colour of the palette. It is in 8 bits if the 16-bit entries are only 8-bit
/// values scaled up.
fn palette(page: &Directory, bits: usize) -> Result<Vec<u16>> {
    let count = 1 << bits;
    let map = page.numbers(Tag::ColorMap, 3 * count as u64)?;
    if map.len() != 3 * count {
        return Err(corrupt("its palette is missing or short"));
    }
    let is_scaled = |by| map.iter().all(|entry| entry % by == 0);
    let shift = if is_scaled(256) || is_scaled(257) { 8 } else { 0 };
    let rgb = |at: usize| [0, 1, 2].map(|channel| (map[channel * count + at] >> shift) as u16);
    Ok((0..count).map(|at| u16::luma(rgb(at))).collect())
}
