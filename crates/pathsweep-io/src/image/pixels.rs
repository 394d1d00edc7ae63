//! From the samples of a pixel to the value of a cell.

use std::ops::Range;

use bytemuck::{Pod, bytes_of, pod_read_unaligned};
use pathsweep::__private::{Message, phrase};
use pathsweep::Result;

use crate::bytes::block::{AlignedBytes, Kind, with_type};
use crate::error::{corrupt, quote};
use crate::map::no_data;

pub(super) enum Colour {
    /// The sample at this index is the cell.
    Channel(usize),
    Rgb,
    /// The first sample is an index into this list, which holds the luma of each colour.
    Palette(Vec<u16>),
}

/// What a row of samples holds.
pub(super) struct Pixels {
    pub kind: Kind,
    /// The samples in a pixel. Those that `colour` does not use add nothing to the cell's value.
    pub samples: usize,
    pub colour: Colour,
    /// The bytes of the sample value that marks a wall.
    pub no_data: Option<[u8; 8]>,
    /// A no-data value for each sample, as bytes, or none. A pixel that matches them all is a wall.
    pub no_data_colour: Vec<[u8; 8]>,
    /// The index of a sample that marks a wall by being zero.
    pub alpha: Option<usize>,
}

pub(super) trait Sample: Pod + PartialEq {
    /// The brightness of a colour, by ITU-R BT.601. Integers round as in Pillow's `convert("L")`.
    fn luma(rgb: [Self; 3]) -> Self;
    /// The value of this type that `text` names, if there is one.
    fn named(text: &str) -> Option<Self>;
    fn matches(self, no_data: Self) -> bool;
}

macro_rules! samples {
    ($($integer:ty: $wide:ty),+; $($float:ty: $matches:ident),+) => {
        $(impl Sample for $integer {
            #[inline]
            fn luma(rgb: [Self; 3]) -> Self {
                let [r, g, b] = rgb.map(<$wide>::from);
                ((19595 * r + 38470 * g + 7471 * b + 0x8000) >> 16) as Self
            }

            fn named(text: &str) -> Option<Self> {
                let whole = || text.parse::<f64>().ok().filter(|&value| value as i128 as f64 == value);
                text.parse().ok().or_else(|| Self::try_from(whole()? as i128).ok())
            }

            #[inline(always)]
            fn matches(self, no_data: Self) -> bool {
                self == no_data
            }
        })+
        $(impl Sample for $float {
            #[inline]
            fn luma(rgb: [Self; 3]) -> Self {
                let [r, g, b] = rgb.map(f64::from);
                if r == g && g == b { rgb[0] } else { (0.299 * r + 0.587 * g + 0.114 * b) as Self }
            }

            fn named(text: &str) -> Option<Self> {
                // The extreme float is a common choice, and may have been rounded up when printed.
                let value: Self = text.parse().ok()?;
                let is_past_range = value.is_infinite()
                    && text.contains(|c: char| c.is_ascii_digit())
                    && text.parse().is_ok_and(|wide: f64| wide.abs() <= 1.00001 * f64::from(Self::MAX));
                Some(if is_past_range { Self::MAX.copysign(value) } else { value })
            }

            #[inline(always)]
            fn matches(self, no_data: Self) -> bool {
                no_data::$matches(self, no_data)
            }
        })+
    };
}

samples!(u8: u32, i8: i32, u16: u32, i16: i64, u32: u64, i32: i64, u64: u128, i64: i128;
    f32: matches_f32, f64: matches_f64);

impl Colour {
    /// The samples that make the colour.
    pub fn samples(&self) -> Range<usize> {
        match *self {
            Self::Channel(index) => index..index + 1,
            Self::Rgb => 0..3,
            Self::Palette(_) => 0..1,
        }
    }
}

impl Pixels {
    /// Pixels that are never walls.
    pub fn plain(kind: Kind, samples: usize, colour: Colour) -> Self {
        Self { kind, samples, colour, no_data: None, no_data_colour: Vec::new(), alpha: None }
    }

    /// Makes walls of the pixels that have the no-data `value`, or all the values of `colour`. A
    /// value that the samples' type cannot hold matches no pixel.
    pub fn set_no_data(
        &mut self,
        value: Option<&str>,
        colour: Option<&[String]>,
        notes: &mut Vec<Message>,
    ) -> Result<()> {
        let mut note = |text: &str| {
            let text = format!("{text:.40}");
            notes.push(
                phrase!("cells with the no-data value, {text}, are walls", text = text).into(),
            );
        };
        if let Some(colour) = colour.filter(|colour| colour.len() == self.samples) {
            let values = colour.iter().map(|text| self.sample(text));
            self.no_data_colour = values.collect::<Result<Option<_>>>()?.unwrap_or_default();
            self.no_data_colour.first().inspect(|_| note(&colour.join(" ")));
        } else if let Some(text) = value.filter(|text| !text.is_empty()) {
            self.no_data = self.sample(text)?.inspect(|_| note(text));
        }
        Ok(())
    }

    /// The bytes of the sample that `text` names, if the type can hold it.
    fn sample(&self, text: &str) -> Result<Option<[u8; 8]>> {
        let text = text.replace(',', ".");
        let text = match &*text {
            // Older C libraries on Windows print NaN and infinity like this.
            "1.#QNAN" | "-1.#QNAN" | "1.#IND" | "-1.#IND" | "-nan(ind)" => "nan",
            "1.#INF" => "inf",
            "-1.#INF" => "-inf",
            text => text,
        };
        if text.parse::<f64>().is_err() {
            let text = quote(text.as_bytes());
            return Err(corrupt(format!("its no-data value, {text}, is not a number")));
        }
        let padded = |value: &[u8]| std::array::from_fn(|at| value.get(at).copied().unwrap_or(0));
        Ok(with_type!(self.kind, T => T::named(text).map(|value| padded(bytes_of(&value)))))
    }

    pub fn cell_kind(&self) -> Kind {
        if matches!(self.colour, Colour::Palette(_)) { Kind::U16 } else { self.kind }
    }

    pub fn note(&self) -> Option<&'static str> {
        match self.colour {
            Colour::Channel(_) => None,
            Colour::Rgb => Some("colour was read as luma, 0.299 R + 0.587 G + 0.114 B"),
            Colour::Palette(_) => Some("the palette's colours were read as luma, not its indices"),
        }
    }

    pub fn append_cells(&self, row: &AlignedBytes, cells: &mut AlignedBytes) -> Result<()> {
        match (&self.colour, self.kind) {
            (Colour::Palette(lumas), Kind::U8) => self.look_up::<u8>(lumas, row, cells)?,
            (Colour::Palette(lumas), _) => self.look_up::<u16>(lumas, row, cells)?,
            (Colour::Channel(_), _) if self.samples == 1 => {
                cells.extend(row.cells::<u8>().len()).copy_from_slice(row.cells::<u8>());
            }
            (&Colour::Channel(at), kind) => {
                with_type!(kind, T => self.map(row, cells, |p: &[T]| p[at]))
            }
            (Colour::Rgb, kind) => {
                with_type!(kind, T => self.map(row, cells, |p: &[T]| T::luma([p[0], p[1], p[2]])));
            }
        }
        Ok(())
    }

    fn map<T: Pod, C: Pod>(
        &self,
        row: &AlignedBytes,
        cells: &mut AlignedBytes,
        mut cell: impl FnMut(&[T]) -> C,
    ) {
        let pixels = row.cells().chunks_exact(self.samples);
        cells.extend(pixels.len()).iter_mut().zip(pixels).for_each(|(to, pixel)| *to = cell(pixel));
    }

    fn look_up<T: Pod + Into<usize>>(
        &self,
        lumas: &[u16],
        row: &AlignedBytes,
        cells: &mut AlignedBytes,
    ) -> Result<()> {
        let mut highest = 0;
        self.map(row, cells, |pixel: &[T]| {
            highest = pixel[0].into().max(highest);
            lumas.get(pixel[0].into()).copied().unwrap_or(0)
        });
        if highest >= lumas.len() {
            return Err(corrupt(format!("colour {highest} is not in its palette")));
        }
        Ok(())
    }

    pub fn has_walls(&self) -> bool {
        self.no_data.is_some() || !self.no_data_colour.is_empty() || self.alpha.is_some()
    }

    /// Adds to `walls` the pixels of `row` that are transparent, or are no-data in every channel
    /// of their colour.
    pub fn mark_walls(&self, row: &AlignedBytes, walls: &mut [bool]) {
        with_type!(self.kind, T => self.mark_walls_of::<T>(row.cells(), walls));
    }

    fn mark_walls_of<T: Sample>(&self, row: &[T], walls: &mut [bool]) {
        let read = |bytes: &[u8; 8]| pod_read_unaligned::<T>(&bytes[..size_of::<T>()]);
        let colour: Vec<T> = self.no_data_colour.iter().map(read).collect();
        let no_data = self.no_data.as_ref().map(read);
        if self.samples == 1 && colour.is_empty() && self.alpha.is_none() {
            let Some(no_data) = no_data else { return };
            for (wall, cell) in walls.iter_mut().zip(row) {
                *wall |= cell.matches(no_data);
            }
            return;
        }
        for (wall, pixel) in walls.iter_mut().zip(row.chunks_exact(self.samples)) {
            let is_all =
                |value| pixel[self.colour.samples()].iter().all(|part| part.matches(value));
            *wall |= pixel == colour
                || no_data.is_some_and(is_all)
                || self.alpha.is_some_and(|at| pixel[at] == T::zeroed());
        }
    }
}

/// Spreads `count` samples of under 16 `bits`, high bit first, to a `u8` or a `u16` each.
pub(super) fn unpack(packed: &[u8], bits: usize, count: usize, samples: &mut AlignedBytes) {
    let (mut bytes, mut held, mut spare) = (packed.iter(), 0_u32, 0);
    let mut next = || {
        while spare < bits {
            (held, spare) = (held << 8 | bytes.next().map_or(0, |&byte| byte.into()), spare + 8);
        }
        spare -= bits;
        held >> spare & ((1 << bits) - 1)
    };
    samples.resize(0);
    if bits < 8 {
        samples.extend(count).fill_with(|| next() as u8);
    } else {
        samples.extend(count).fill_with(|| next() as u16);
    }
}
