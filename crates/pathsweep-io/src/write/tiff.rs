//! A table as a GeoTIFF of deflated tiles. The crate `tiff` writes the file's structure. It cuts
//! images only into strips, so the tiles are cut here.

use std::io::{self, Seek, Write};
use std::thread;

use flate2::Compression;
use flate2::write::ZlibEncoder;
use pathsweep::{Number, Scores};
use tiff::encoder::{DirectoryEncoder, TiffEncoder, TiffKind};
use tiff::tags::{Tag, Type};
use tiff::{Directory, TiffError, TiffResult};

use super::{Cells, Table};
use crate::map::{GeoKeys, Georeference, Transform};

/// The rows and columns of a tile. A smaller table gets smaller tiles.
const SIDE: usize = 256;
/// With more bytes of tiles than this, the file might outgrow offsets of 32 bits.
const MAX_CLASSIC: u64 = 4_000_000_000;
/// The number of the compression Deflate, and a level at which it is quick.
const DEFLATE: u16 = 8;
const LEVEL: u32 = 2;

/// Writes `table` as a TIFF. Scores are `float64`, which every GIS opens, or `int64` if a float
/// would round an exact score. Labels are `int32`. A cell that no path reaches has the no-data
/// value. Up to so many `threads` deflate the tiles, or one for each core if that is 0.
pub fn write_tiff(
    out: &mut (impl Write + Seek),
    table: &Table,
    map: Option<&Georeference>,
    threads: usize,
) -> io::Result<()> {
    let tiles = Tiles::new(table, threads);
    let written = match tiles.bytes() > MAX_CLASSIC {
        true => TiffEncoder::new_big(out).and_then(|file| tiles.write(file, map)),
        false => TiffEncoder::new(out).and_then(|file| tiles.write(file, map)),
    };
    written.map_err(|error| {
        if let TiffError::IoError(error) = error { error } else { io::Error::other(error) }
    })
}

struct Tiles<'a> {
    table: &'a Table,
    /// The rows and columns of one tile.
    size: (usize, usize),
    /// The value for a cell that no path reaches. The cells are written as floats if this is a
    /// float, and otherwise as integers.
    no_data: Number,
    threads: usize,
}

impl<'a> Tiles<'a> {
    fn new(table: &'a Table, threads: usize) -> Self {
        let is_rounded = |&score: &i64| score != i64::MAX && score.unsigned_abs() > 1 << 53;
        let is_negative = |&score: &f64| score.is_finite() && score < 0.0;
        let no_data = match &table.cells {
            Cells::Labels(_) => Number::Int(-1),
            Cells::Scores(Scores::Int(all)) if all.iter().any(is_rounded) => Number::Int(i64::MAX),
            Cells::Scores(Scores::Int(all)) if all.iter().any(|&it| it < 0) => f64::MIN.into(),
            Cells::Scores(Scores::Float(all)) if all.iter().any(is_negative) => f64::MIN.into(),
            Cells::Scores(_) => Number::Float(-9999.0),
        };
        let side = |count: usize| count.next_multiple_of(16).min(SIDE);
        let cores = thread::available_parallelism().map_or(1, usize::from);
        let threads = if threads == 0 { cores } else { threads.min(cores) };
        Self { table, size: (side(table.shape.0), side(table.shape.1)), no_data, threads }
    }

    fn cell_bytes(&self) -> usize {
        if matches!(self.table.cells, Cells::Labels(_)) { 4 } else { 8 }
    }

    fn across(&self) -> usize {
        self.table.shape.1.div_ceil(self.size.1)
    }

    fn count(&self) -> usize {
        self.table.shape.0.div_ceil(self.size.0) * self.across()
    }

    /// The bytes in all the tiles, before they are deflated.
    fn bytes(&self) -> u64 {
        self.count() as u64 * (self.size.0 * self.size.1 * self.cell_bytes()) as u64
    }

    fn write<W: Write + Seek, K: TiffKind>(
        &self,
        mut file: TiffEncoder<W, K>,
        map: Option<&Georeference>,
    ) -> TiffResult<()> {
        let mut page = file.image_directory()?;
        let (mut offsets, mut lengths) = (Vec::new(), Vec::new());
        // Each thread deflates a few megabytes at a time.
        let share = 8 * SIDE * SIDE / (self.size.0 * self.size.1);
        for first in (0..self.count()).step_by(share * self.threads) {
            let deflate = |thread: usize| {
                let numbers = (first + thread * share..self.count()).take(share);
                numbers.map(|number| self.deflated(number)).collect::<io::Result<Vec<_>>>()
            };
            let shares = thread::scope(|scope| {
                let busy =
                    (1..self.threads).take_while(|thread| first + thread * share < self.count());
                let start = |number| {
                    (number, thread::Builder::new().spawn_scoped(scope, move || deflate(number)))
                };
                let others: Vec<_> = busy.map(start).collect();
                // This thread does the share of any thread that could not be started.
                let others = others.into_iter().map(|(number, thread)| {
                    thread.map_or_else(
                        |_| deflate(number),
                        |it| it.join().expect("deflating does not panic"),
                    )
                });
                [deflate(0)].into_iter().chain(others).collect::<io::Result<Vec<_>>>()
            })?;
            for tile in shares.iter().flatten() {
                offsets.push(K::convert_offset(page.write_data(&tile[..])?)?);
                lengths.push(K::convert_offset(tile.len() as u64)?);
            }
        }
        page.write_tag(Tag::TileOffsets, K::convert_slice(&offsets))?;
        page.write_tag(Tag::TileByteCounts, K::convert_slice(&lengths))?;
        self.describe(&mut page)?;
        map.map_or(Ok(()), |map| describe_map(&mut page, map))?;
        page.finish()
    }

    fn describe<W: Write + Seek, K: TiffKind>(
        &self,
        page: &mut DirectoryEncoder<W, K>,
    ) -> TiffResult<()> {
        let ((rows, cols), is_float) = (self.table.shape, matches!(self.no_data, Number::Float(_)));
        let sizes = [
            (Tag::ImageLength, rows),
            (Tag::ImageWidth, cols),
            (Tag::TileLength, self.size.0),
            (Tag::TileWidth, self.size.1),
        ];
        for (tag, size) in sizes {
            page.write_tag(tag, u32::try_from(size)?)?;
        }
        let codes = [
            (Tag::BitsPerSample, 8 * self.cell_bytes() as u16),
            (Tag::SampleFormat, if is_float { 3 } else { 2 }),
            (Tag::Predictor, if is_float { 3 } else { 1 }),
            (Tag::Compression, DEFLATE),
            (Tag::PhotometricInterpretation, 1),
            (Tag::SamplesPerPixel, 1),
        ];
        codes.into_iter().try_for_each(|(tag, code)| page.write_tag(tag, code))?;
        page.write_tag(Tag::GdalNodata, &*self.no_data.to_string())
    }

    fn deflated(&self, number: usize) -> io::Result<Vec<u8>> {
        let ((rows, cols), (height, width)) = (self.table.shape, self.size);
        let (top, left) = (number / self.across() * height, number % self.across() * width);
        let line = width * self.cell_bytes();
        let mut bytes = vec![0; height * line];
        for (row, out) in (top..rows).zip(bytes.chunks_mut(line)) {
            let cells = row * cols + left..row * cols + cols.min(left + width);
            let mut copy = |cells: &[u8]| out[..cells.len()].copy_from_slice(cells);
            match (&self.table.cells, self.no_data) {
                (Cells::Labels(labels), _) => copy(bytemuck::cast_slice(&labels[cells])),
                (Cells::Scores(Scores::Int(scores)), Number::Int(_)) => {
                    copy(bytemuck::cast_slice(&scores[cells]))
                }
                (Cells::Scores(Scores::Int(scores)), Number::Float(none)) => {
                    predict(
                        scores[cells]
                            .iter()
                            .map(|&it| if it == i64::MAX { none } else { it as f64 }),
                        out,
                    );
                }
                (Cells::Scores(Scores::Float(scores)), none) => {
                    predict(
                        scores[cells]
                            .iter()
                            .map(|&it| if it.is_finite() { it } else { none.to_f64() }),
                        out,
                    );
                }
            }
        }
        let mut deflater = ZlibEncoder::new(Vec::new(), Compression::new(LEVEL));
        deflater.write_all(&bytes)?;
        deflater.finish()
    }
}

/// TIFF's predictor for floats: the highest byte of each, then the next of each, and so on, with
/// every byte less the one before it. Neighbours share their high bytes, which then deflate well.
fn predict(floats: impl Iterator<Item = f64>, line: &mut [u8]) {
    let width = line.len() / 8;
    for (col, float) in floats.enumerate() {
        for (plane, byte) in float.to_be_bytes().into_iter().enumerate() {
            line[plane * width + col] = byte;
        }
    }
    let mut before = 0;
    for byte in line {
        (*byte, before) = (byte.wrapping_sub(before), *byte);
    }
}

fn describe_map<W: Write + Seek, K: TiffKind>(
    page: &mut DirectoryEncoder<W, K>,
    map: &Georeference,
) -> TiffResult<()> {
    let keys = match &map.crs.text {
        Some(text) => map
            .known_system()
            .and_then(|system| system.keys())
            .unwrap_or_else(|| GeoKeys::of_wkt(text)),
        None => map.crs.keys.clone(),
    };
    let transform =
        if keys.is_pixel_point() { map.transform.moved(0.5, 0.5) } else { map.transform };
    let Transform { origin, across, down } = transform;
    if transform.is_upright() && down.1 < 0.0 {
        page.write_tag(Tag::ModelPixelScaleTag, &[across.0, -down.1, 0.0][..])?;
        page.write_tag(Tag::ModelTiepointTag, &[0.0, 0.0, 0.0, origin.0, origin.1, 0.0][..])?;
    } else {
        let (x, y) = ([across.0, down.0, 0.0, origin.0], [across.1, down.1, 0.0, origin.1]);
        let matrix = [x, y, [0.0; 4], [0.0, 0.0, 0.0, 1.0]];
        page.write_tag(Tag::ModelTransformationTag, matrix.as_flattened())?;
    }
    // The input's own text need not be ASCII, so the keys are passed on as bytes.
    let tags = [
        (Tag::GeoKeyDirectoryTag, Type::SHORT, bytemuck::cast_slice(&keys.directory)),
        (Tag::GeoDoubleParamsTag, Type::DOUBLE, bytemuck::cast_slice(&keys.numbers)),
        (Tag::GeoAsciiParamsTag, Type::ASCII, &keys.text[..]),
    ];
    for (tag, kind, bytes) in tags.into_iter().filter(|(.., bytes)| !bytes.is_empty()) {
        let entry = page.write_entry_bytes(kind, bytes)?;
        page.extend_from(&Directory::from_iter([(tag, entry)]));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use pathsweep::{Grid, RowSource, Rules, Solver};

    use super::*;
    use crate::reader::Reader;

    #[test]
    fn both_sizes_of_offset_read_back_over_several_tiles_and_threads() {
        let (rules, shape) = (Rules::default(), (34_000, 3));
        let cells: Vec<i32> = (0..3 * 34_000).collect();
        let scores = Solver::new(&rules).table(Grid::new(&cells, shape).unwrap()).unwrap();
        let table = Table::from(scores.clone());
        let tiles = Tiles { threads: 2, ..Tiles::new(&table, 1) };
        let (mut classic, mut big) = (io::Cursor::default(), io::Cursor::default());
        tiles.write(TiffEncoder::new(&mut classic).unwrap(), None).unwrap();
        tiles.write(TiffEncoder::new_big(&mut big).unwrap(), None).unwrap();
        for bytes in [classic, big].map(io::Cursor::<Vec<u8>>::into_inner) {
            assert!(bytes.len() < 8 * cells.len());
            let mut file = Reader::new(&rules).read_from(io::Cursor::new(bytes), "out").unwrap();
            let read = file.read(usize::MAX).unwrap().unwrap();
            assert_eq!(read.shape(), shape);
            for (row, col) in [(0, 0), (2730, 1), (33_999, 2)] {
                assert_eq!(read.get(row, col), scores.get(row, col).map(|it| it.to_f64().into()));
            }
        }
    }
}
