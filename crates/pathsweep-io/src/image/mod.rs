//! Images: a format decodes rows of samples, and each pixel becomes a cell.

pub(crate) mod adjusted;
mod pixels;
pub(crate) mod png;
pub(crate) mod tiff;

use pathsweep::__private::Message;
use pathsweep::{Grid, Result, RowSource};

use crate::bytes::block::{AlignedBytes, Kind, with_type};
use crate::error::{contain, invalid};
use crate::file::FormatSource;
use crate::map::{Georeference, Scale};
use crate::settings::Settings;
use pixels::Pixels;

/// What an image format provides.
trait Decoder: Send {
    /// Puts a row's samples in `samples`, pixel after pixel, as the image's [`Pixels`] describes.
    /// Rows are asked for in order, unless the decoder can replay.
    fn decode(&mut self, row: usize, samples: &mut AlignedBytes) -> Result<()>;
    fn can_replay(&self) -> bool;
    fn check_unchanged(&self) -> Result<()>;
}

/// Says which pixels are valid: those whose sample is not zero.
struct Mask {
    decoder: Box<dyn Decoder>,
    pixels: Pixels,
    /// The bytes that decoding it takes.
    memory: u128,
}

/// What a format has found out about an image, before any row is decoded.
struct Description {
    shape: (usize, usize),
    pixels: Pixels,
    mask: Option<Mask>,
    /// The scale that is to be applied to the cells.
    scale: Option<Scale>,
    map: Option<Georeference>,
    notes: Vec<Message>,
    /// The bytes that decoding holds.
    memory: u128,
}

struct Image {
    decoder: Box<dyn Decoder>,
    about: Description,
    next: usize,
    samples: AlignedBytes,
    cells: AlignedBytes,
    /// One row, before it is scaled.
    stored: AlignedBytes,
    walls: Vec<bool>,
}

fn source(decoder: impl Decoder + 'static, mut about: Description) -> Box<dyn FormatSource> {
    about.notes.extend(about.pixels.note().map(Message::new));
    about.notes.extend(about.mask.as_ref().map(|_| "cells that its mask hides are walls".into()));
    about.notes.extend(about.scale.map(Scale::note));
    let (samples, cells, stored, walls) = Default::default();
    let decoder = Box::new(decoder);
    Box::new(Image { decoder, about, next: 0, samples, cells, stored, walls })
}

/// The scale that a file has `stated`, unless it changes nothing or the stored values are wanted.
fn scale_to_apply(stated: Option<Scale>, settings: &Settings) -> Option<Scale> {
    stated.filter(|scale| settings.is_scaled && scale.changes_values())
}

impl Image {
    fn kind(&self) -> Kind {
        if self.about.scale.is_some() { Kind::F64 } else { self.about.pixels.cell_kind() }
    }

    fn fill(&mut self, count: usize) -> Result<()> {
        let Description { shape, pixels, mask, scale, .. } = &mut self.about;
        let has_walls = pixels.has_walls() || mask.is_some();
        self.cells.resize(0);
        self.walls.clear();
        for row in self.next..self.next + count {
            self.decoder.decode(row, &mut self.samples)?;
            if let Some(Scale { factor, offset }) = *scale {
                self.stored.resize(0);
                pixels.append_cells(&self.samples, &mut self.stored)?;
                let cells = self.cells.extend::<f64>(shape.1).iter_mut();
                #[allow(clippy::unnecessary_cast, reason = "only for one of the types")]
                {
                    with_type!(pixels.cell_kind(), T => cells.zip(self.stored.cells::<T>())
                        .for_each(|(cell, &stored)| *cell = stored as f64 * factor + offset));
                }
            } else {
                pixels.append_cells(&self.samples, &mut self.cells)?;
            }
            if has_walls {
                let start = self.walls.len();
                self.walls.resize(start + shape.1, false);
                pixels.mark_walls(&self.samples, &mut self.walls[start..]);
                if let Some(mask) = mask {
                    mask.decoder.decode(row, &mut self.samples)?;
                    mask.pixels.mark_walls(&self.samples, &mut self.walls[start..]);
                }
            }
        }
        Ok(())
    }

    fn decoders(&self) -> impl Iterator<Item = &dyn Decoder> {
        let mask = self.about.mask.as_ref().map(|mask| &*mask.decoder);
        [&*self.decoder].into_iter().chain(mask)
    }

    fn check_unchanged(&self) -> Result<()> {
        self.decoders().try_for_each(Decoder::check_unchanged)
    }
}

impl FormatSource for Image {
    fn notes(&self) -> Vec<Message> {
        self.about.notes.clone()
    }

    fn memory(&self) -> u128 {
        self.about.memory
    }

    fn georeference(&self) -> Option<&Georeference> {
        self.about.map.as_ref()
    }
}

impl RowSource for Image {
    fn read(&mut self, max_rows: usize) -> Result<Option<Grid<'_>>> {
        let shape = (max_rows.min(self.about.shape.0 - self.next), self.about.shape.1);
        let filled = contain(|| self.fill(shape.0));
        // If the file has changed, report that first, since it would explain any error in decoding.
        self.check_unchanged().and(filled)?;
        if shape.0 == 0 {
            return Ok(None);
        }
        self.next += shape.0;
        let grid = self.cells.grid(self.kind(), shape)?;
        if !self.walls.contains(&true) {
            return Ok(Some(grid));
        }
        grid.with_walls(Grid::new(&self.walls, shape)?).map(Some)
    }

    fn shape(&self) -> Option<(usize, usize)> {
        Some(self.about.shape)
    }

    fn can_replay(&self) -> bool {
        self.decoders().all(Decoder::can_replay)
    }

    fn seek(&mut self, row: usize) -> Result<()> {
        if !self.can_replay() {
            return Err(invalid("it can be read only once"));
        }
        self.next = row.min(self.about.shape.0);
        self.check_unchanged()
    }
}
