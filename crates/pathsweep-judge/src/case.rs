//! One case of a contest's input, held in memory.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use pathsweep::Grid;

use crate::problem::Alphabet;

/// One case of a contest's input: a grid, and the numbers, arrays and texts that come with it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Case {
    shape: (usize, usize),
    /// Row after row, each padded to the full width.
    cells: Vec<i64>,
    /// Whether each cell is padding. The list is empty if no cell is.
    padding: Vec<bool>,
    decoded: Option<Decoded>,
    /// What each of the problem's fields holds. A number is one item, a text is its code points,
    /// and a table is row after row.
    pub(crate) given: Vec<Vec<i64>>,
}

/// What the cells stand for, where they are the codes of characters.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
struct Decoded {
    values: Vec<i64>,
    walls: Vec<bool>,
    characters: Vec<u32>,
}

impl Case {
    /// A grid `cols` wide. Short rows, as a triangle has, end in walls.
    pub(crate) fn from_rows<R: IntoIterator<Item = i64>>(
        cols: usize,
        rows: impl IntoIterator<Item = R>,
    ) -> Self {
        let mut case = Self { shape: (0, cols), ..Self::default() };
        for row in rows {
            case.cells.extend(row);
            case.shape.0 += 1;
            let end = case.shape.0 * cols;
            if case.cells.len() < end || !case.padding.is_empty() {
                case.padding.resize(case.cells.len(), false);
                case.padding.resize(end, true);
                case.cells.resize(end, 0);
            }
        }
        case
    }

    /// This case, with each cell read as a code of `alphabet` to find its character and its value.
    pub(crate) fn decode(mut self, alphabet: &Alphabet) -> Self {
        let cells = self.cells.iter().enumerate().map(|(index, &code)| {
            let value = alphabet.value(code).filter(|_| self.padding.get(index) != Some(&true));
            (value.unwrap_or(0), value.is_none())
        });
        let (values, walls) = cells.unzip();
        let characters = self.cells.iter().map(|&code| alphabet.character(code).into()).collect();
        self.decoded = Some(Decoded { values, walls, characters });
        self
    }

    /// The number of rows, and the length of the longest. Both are 0 where the input has no grid.
    pub fn shape(&self) -> (usize, usize) {
        self.shape
    }

    /// The cells of one row, as the input has them: numbers, or the codes of characters.
    pub fn row(&self, row: usize) -> &[i64] {
        let span = row * self.shape.1..(row + 1) * self.shape.1;
        let padding = self.padding.get(span.clone());
        let length = padding.map_or(span.len(), |flags| flags.partition_point(|&flag| !flag));
        &self.cells[span][..length]
    }

    /// Each [row](Self::row).
    pub fn rows(&self) -> impl Iterator<Item = &[i64]> {
        (0..self.shape.0).map(|row| self.row(row))
    }

    /// The cells of all the rows, in reading order.
    pub(crate) fn values(&self) -> Vec<i64> {
        self.rows().flatten().copied().collect()
    }

    /// The values of the cells, with any walls that the characters or the padding make.
    pub(crate) fn grid(&self) -> Grid<'_> {
        let (cells, walls) = match &self.decoded {
            Some(decoded) => (&decoded.values, &decoded.walls),
            None => (&self.cells, &self.padding),
        };
        let grid = Grid::new(cells, self.shape).expect("every row is padded");
        let Ok(walls) = Grid::new(walls, self.shape) else { return grid };
        grid.with_walls(walls).expect("the shapes are equal")
    }

    /// The code points of the cells, with their walls, where they are characters.
    pub(crate) fn characters(&self) -> Option<Grid<'_>> {
        let Decoded { characters, walls, .. } = self.decoded.as_ref()?;
        Grid::new(characters, self.shape).ok()?.with_walls(Grid::new(walls, self.shape).ok()?).ok()
    }
}

/// A hash of an input, to tell whether it was seen before without keeping it.
pub(crate) fn fingerprint(input: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(input)
}
