//! TIFF and GeoTIFF: the first page, with its mask and its place on a map.
//!
//! The `tiff` crate only writes for us. Its decoder gives a whole strip at once, and one strip may be
//! the whole image, so it could not keep a large raster within the budget.

mod chunks;
mod codec;
mod directory;
mod geo;
mod layout;
mod samples;

use pathsweep::__private::phrase;
use pathsweep::Result;

use super::{Description, Mask};
use crate::bytes::input::Input;
use crate::bytes::limits::Need;
use crate::bytes::sidecars::Sidecars;
use crate::bytes::span::SharedFile;
use crate::error::{corrupt, invalid, printable};
use crate::file::FormatSource;
use crate::map::Auxiliary;
use crate::settings::Settings;
use chunks::Chunks;
use directory::{Directory, Tag};
use layout::TiffLayout;

pub(crate) fn open(input: Input, settings: &Settings) -> Result<Box<dyn FormatSource>> {
    let (sidecars, mut notes) = (input.sidecars.clone(), Vec::new());
    let pages = Directory::pages(SharedFile::new(input)?)?;
    let page = pages.first.ok_or_else(|| {
        invalid("it has no full-size image, as with a camera's raw file")
            .advise("export a plain TIFF")
    })?;
    if pages.has_more || is_imagej_stack(&page) {
        notes.push("the file has several pages; only the first was read".into());
    }
    let channel = settings.channel.unwrap_or(1).saturating_sub(1);
    let (beside, own) = (Auxiliary::beside(&sidecars, channel)?, geo::values(&page, channel)?);
    let map = geo::georeference(&page, &beside, &sidecars)?;
    let is_map =
        map.is_some() || page.count(Tag::GeoKeyDirectory) > 0 || page.count(Tag::ModelTiepoint) > 0;
    let mut pixels = samples::pixels(&page, settings, is_map, &mut notes)?;
    let (no_data, colour) =
        (beside.no_data.or(own.no_data), beside.no_data_colour.or(own.no_data_colour));
    pixels.set_no_data(no_data.as_deref(), colour.as_deref(), &mut notes)?;
    let layout = TiffLayout::read(&page, &mut pixels, settings.memory, &mut notes)?;
    let (shape, scale) =
        (layout.shape, super::scale_to_apply(beside.scale.or(own.scale), settings));

    let mask = match pages.mask {
        Some(inside) => Some(mask(inside, shape, channel, settings.memory)?),
        None => mask_beside(&sidecars, shape, channel, settings.memory)?,
    };
    let bytes = layout.memory() + mask.as_ref().map_or(0, |mask| mask.memory);
    Need { bytes, shape: Some(shape) }
        .afford("decoding a row of its strips or tiles", settings.memory)?;

    let chunks = Chunks::new(page.file, layout, &pixels);
    Ok(super::source(chunks, Description { shape, pixels, mask, scale, map, notes, memory: bytes }))
}

/// ImageJ may save a stack under one directory, and count its images only in the description.
fn is_imagej_stack(page: &Directory) -> bool {
    let description = page.text(Tag::ImageDescription);
    let count = description.lines().find_map(|line| line.strip_prefix("images=")?.parse().ok());
    description.starts_with("ImageJ=") && count.is_some_and(|count: u64| count > 1)
}

/// Reads `page` as the mask for the `channel` of an image of `shape`.
fn mask(page: Directory, shape: (usize, usize), channel: usize, memory: usize) -> Result<Mask> {
    let mut pixels = samples::mask_pixels(&page, channel)?;
    let layout = TiffLayout::read(&page, &mut pixels, memory, &mut Vec::new())?;
    if layout.shape != shape {
        let ((rows, cols), (height, width)) = (layout.shape, shape);
        let cause = phrase!(
            "the mask has {rows} x {cols} pixels, but the image has {height} x {width}",
            rows,
            cols,
            height,
            width
        );
        return Err(invalid(cause).advise("remove the mask").advise("make it again"));
    }
    let bytes = layout.memory();
    Need { bytes, shape: Some(shape) }.afford("decoding a row of its mask", memory)?;
    Ok(Mask { decoder: Box::new(Chunks::new(page.file, layout, &pixels)), pixels, memory: bytes })
}

/// GDAL keeps the mask of `land.tif` or `land.png` in a TIFF whose name adds `.msk`.
pub(super) fn mask_beside(
    sidecars: &Sidecars,
    shape: (usize, usize),
    channel: usize,
    memory: usize,
) -> Result<Option<Mask>> {
    let Some(path) = sidecars.with_added("msk") else { return Ok(None) };
    let read = || {
        let pages = Directory::pages(SharedFile::new(Input::open(&path)?)?)?;
        let page = pages.first.or(pages.mask).ok_or_else(|| corrupt("it has no full-size mask"))?;
        mask(page, shape, channel, memory)
    };
    read().map(Some).map_err(|error| error.within(printable(&path.display().to_string())))
}
