//! An Esri grid with a scale or a mask in the files beside it. Its rows are passed through the code
//! for images, which applies both.

use pathsweep::Result;

use super::pixels::{Colour, Pixels};
use super::{Decoder, Description, tiff};
use crate::bytes::block::{AlignedBytes, Kind};
use crate::bytes::sidecars::Sidecars;
use crate::error::cut_off;
use crate::file::FormatSource;
use crate::map::Auxiliary;
use crate::settings::Settings;

pub(crate) fn open(
    grid: Box<dyn FormatSource>,
    sidecars: &Sidecars,
    settings: &Settings,
) -> Result<Box<dyn FormatSource>> {
    let Some(map) = grid.georeference().cloned() else { return Ok(grid) };
    let scale = super::scale_to_apply(Auxiliary::beside(sidecars, 0)?.scale, settings);
    let mask = tiff::mask_beside(sidecars, map.shape, 0, settings.memory)?;
    if scale.is_none() && mask.is_none() {
        return Ok(grid);
    }
    let (shape, notes) = (map.shape, grid.notes());
    let no_data = Some(f64::NAN.to_ne_bytes());
    let pixels = Pixels { no_data, ..Pixels::plain(Kind::F64, 1, Colour::Channel(0)) };
    let about = Description { shape, pixels, mask, scale, map: Some(map), notes, memory: 0 };
    Ok(super::source(CountedRows { grid, count: shape.0 }, about))
}

/// Presents the `count` rows of an Esri grid as an image of `f64` samples, with NaN for walls.
struct CountedRows {
    grid: Box<dyn FormatSource>,
    count: usize,
}

impl Decoder for CountedRows {
    fn decode(&mut self, row: usize, samples: &mut AlignedBytes) -> Result<()> {
        let cells = self.grid.read(1)?.ok_or_else(|| cut_off(format!("row {row} is missing")))?;
        samples.resize(0);
        for (col, sample) in samples.extend::<f64>(cells.shape().1).iter_mut().enumerate() {
            *sample = cells.get(0, col).map_or(f64::NAN, |cell| cell.to_f64());
        }
        if row + 1 == self.count {
            // Read once more, so that any cells past the last row are reported as an error.
            self.grid.read(1)?;
        }
        Ok(())
    }

    fn can_replay(&self) -> bool {
        false
    }

    fn check_unchanged(&self) -> Result<()> {
        Ok(())
    }
}
