//! A TIFF's directories: one for each page, listing its tags.

use std::io::{BufReader, Read};

use pathsweep::__private::phrase;
use pathsweep::Result;

use crate::bytes::span::SharedFile;
use crate::error::{corrupt, decode_error, invalid};

/// The most directories that are looked at.
const MAX_DIRECTORIES: usize = 64;
/// The most bytes in a tag that is not a list of strips or tiles.
const MAX_TAG: u64 = 1 << 20;
/// Flags of [`Tag::NewSubfileType`].
const PREVIEW: u64 = 1;
const MASK: u64 = 4;
/// The type of a tag of 64-bit floats.
const DOUBLE: u16 = 12;

#[derive(Clone, Copy, Debug)]
pub(super) enum Tag {
    NewSubfileType = 254,
    ImageWidth = 256,
    ImageLength = 257,
    BitsPerSample = 258,
    Compression = 259,
    Photometric = 262,
    FillOrder = 266,
    ImageDescription = 270,
    StripOffsets = 273,
    Orientation = 274,
    SamplesPerPixel = 277,
    RowsPerStrip = 278,
    StripByteCounts = 279,
    PlanarConfiguration = 284,
    Predictor = 317,
    ColorMap = 320,
    TileWidth = 322,
    TileLength = 323,
    TileOffsets = 324,
    TileByteCounts = 325,
    ExtraSamples = 338,
    SampleFormat = 339,
    JpegTables = 347,
    YCbCrSubSampling = 530,
    ImageDepth = 32997,
    ModelPixelScale = 33550,
    ModelTiepoint = 33922,
    ModelTransformation = 34264,
    GeoKeyDirectory = 34735,
    GeoDoubleParams = 34736,
    GeoAsciiParams = 34737,
    GdalMetadata = 42112,
    GdalNoData = 42113,
}

#[derive(Clone, Copy)]
struct TagEntry {
    tag: u64,
    kind: u64,
    count: u64,
    /// The position in the file of the entry's last field. That field holds the values if they fit,
    /// or else their offset.
    field: u64,
}

#[derive(Clone)]
pub(super) struct Directory {
    pub file: SharedFile,
    pub is_big_endian: bool,
    /// The bytes in an offset: 4, or 8 in BigTIFF.
    word: u64,
    entries: Vec<TagEntry>,
}

/// The directories that a grid is read from.
pub(super) struct Pages {
    /// The first directory that is neither a preview nor a mask.
    pub first: Option<Directory>,
    /// The first full-size mask, if it comes before any second page.
    pub mask: Option<Directory>,
    pub has_more: bool,
}

impl Directory {
    pub fn pages(file: SharedFile) -> Result<Pages> {
        let mut magic = [0; 4];
        file.span(0, 4)?.read_exact(&mut magic).map_err(decode_error)?;
        let (is_big_endian, word) = match magic {
            [b'I', b'I', version @ (42 | 43), 0] => (false, if version == 42 { 4 } else { 8 }),
            [b'M', b'M', 0, version @ (42 | 43)] => (true, if version == 42 { 4 } else { 8 }),
            _ => {
                let error = invalid("this is not a TIFF image").advise("check the file");
                return Err(error.suggest("go by its content", "format", "auto"));
            }
        };
        let mut this = Self { file, is_big_endian, word, entries: Vec::new() };
        let (mut next, mut seen) = (this.number_at(word, word)?, Vec::new());
        let mut pages = Pages { first: None, mask: None, has_more: false };
        while next != 0 && !pages.has_more && seen.len() < MAX_DIRECTORIES {
            if seen.contains(&next) {
                return Err(corrupt("its pages form a loop"));
            }
            seen.push(next);
            next = this.load(next)?;
            match this.number(Tag::NewSubfileType)?.unwrap_or(0) & (PREVIEW | MASK) {
                0 if pages.first.is_none() => pages.first = Some(this.clone()),
                0 => pages.has_more = true,
                MASK if pages.mask.is_none() => pages.mask = Some(this.clone()),
                _ => {}
            }
        }
        pages.has_more |= next != 0;
        Ok(pages)
    }

    /// Reads the directory at `offset`, and gives the next one's.
    fn load(&mut self, offset: u64) -> Result<u64> {
        let (word, lead) = (self.word, if self.word == 4 { 2 } else { 8 });
        let (count, size) = (self.number_at(offset, lead)?, 4 + 2 * word);
        if count > u16::MAX.into() {
            return Err(corrupt(format!("a page claims {count} tags")));
        }
        let mut from = BufReader::new(self.file.span(offset + lead, count * size + word)?);
        self.entries.clear();
        for at in 0..count {
            let mut next = |size| self.read_number(&mut from, size);
            let (tag, kind, count, _) = (next(2)?, next(2)?, next(word)?, next(word)?);
            let field = offset + lead + at * size + 4 + word;
            self.entries.push(TagEntry { tag, kind, count, field });
        }
        self.read_number(&mut from, word)
    }

    fn read_number(&self, from: &mut dyn Read, size: u64) -> Result<u64> {
        let mut bytes = [0; 8];
        let number = &mut bytes[..size as usize];
        from.read_exact(number).map_err(decode_error)?;
        if self.is_big_endian {
            number.reverse();
        }
        Ok(u64::from_le_bytes(bytes))
    }

    fn number_at(&self, offset: u64, size: u64) -> Result<u64> {
        self.read_number(&mut self.file.span(offset, size)?, size)
    }

    fn entry(&self, tag: Tag) -> Option<&TagEntry> {
        self.entries.iter().find(|entry| entry.tag == tag as u64)
    }

    /// How many values the tag has; 0 if it is absent.
    pub fn count(&self, tag: Tag) -> u64 {
        self.entry(tag).map_or(0, |entry| entry.count)
    }

    /// A tag's whole numbers. It is an error if there are more than `most`.
    pub fn numbers(&self, tag: Tag, most: u64) -> Result<Vec<u64>> {
        let Some(&entry) = self.entry(tag) else { return Ok(Vec::new()) };
        let size = match entry.kind {
            1 | 2 | 6 | 7 => 1,
            3 | 8 => 2,
            4 | 9 | 13 => 4,
            16..=18 => 8,
            _ => return Err(corrupt(format!("its tag {tag:?} is not of whole numbers"))),
        };
        self.values(tag, entry, size, most)
    }

    /// A tag's floats. There are none if it is absent or unsound, as GDAL then ignores it too.
    pub fn floats(&self, tag: Tag) -> Vec<f64> {
        let entry = self.entry(tag).filter(|entry| entry.kind == u64::from(DOUBLE));
        let values = entry.and_then(|&entry| self.values(tag, entry, 8, MAX_TAG / 8).ok());
        values.into_iter().flatten().map(f64::from_bits).collect()
    }

    fn values(&self, tag: Tag, entry: TagEntry, size: u64, most: u64) -> Result<Vec<u64>> {
        let TagEntry { count, field, .. } = entry;
        if count == 0 || count > most {
            return Err(corrupt(format!("its tag {tag:?} claims {count} values")));
        }
        let length = count.saturating_mul(size);
        let offset = if length <= self.word { field } else { self.number_at(field, self.word)? };
        let mut from = BufReader::new(self.file.span(offset, length)?);
        (0..count).map(|_| self.read_number(&mut from, size)).collect()
    }

    /// A tag's value. If the tag has a value for each sample, they must all be the same.
    pub fn number(&self, tag: Tag) -> Result<Option<u64>> {
        let values = self.numbers(tag, u16::MAX.into())?;
        if values.windows(2).any(|pair| pair[0] != pair[1]) {
            return Err(invalid(phrase!("its channels differ in {tag}", tag = format!("{tag:?}")))
                .advise("save one channel"));
        }
        Ok(values.first().copied())
    }

    /// A tag's value, which must be there and fit in 32 bits, and cannot be 0.
    pub fn size(&self, tag: Tag) -> Result<u64> {
        let size = self.number(tag)?.filter(|size| (1..=u32::MAX.into()).contains(size));
        size.ok_or_else(|| corrupt(format!("its tag {tag:?} is missing or out of range")))
    }

    /// A tag's text. It is empty if the tag is absent or unsound.
    pub fn text(&self, tag: Tag) -> String {
        String::from_utf8_lossy(&self.bytes(tag).unwrap_or_default()).into()
    }

    pub fn bytes(&self, tag: Tag) -> Result<Vec<u8>> {
        Ok(self.numbers(tag, MAX_TAG)?.into_iter().map(|byte| byte as u8).collect())
    }
}
