//! A grid of any size as a heat map, with its paths and a colour scale.
//!
//! `rows -> heat map -> shapes -> SVG or PNG`

mod canvas;
mod heat;
mod layout;
mod markers;
mod png;
mod scale;
mod svg;
mod trail;

pub use heat::Sketcher;
pub(crate) use svg::escape;

/// Red, green and blue.
type Colour = [u8; 3];
/// Pixels right and down from the top-left corner.
type Point = (f64, f64);

/// The advance of one character, and the height of a line.
const GLYPH: Point = (9.0, 20.0);

#[derive(Clone, Copy, Debug)]
struct Rect {
    corner: Point,
    size: Point,
}

/// Colours, row after row.
#[derive(Clone, Debug)]
struct Bitmap {
    width: usize,
    colours: Vec<Colour>,
}

impl Bitmap {
    fn height(&self) -> usize {
        self.colours.len() / self.width
    }
}

#[derive(Clone, Debug)]
enum Shape {
    /// A bitmap, stretched with no smoothing.
    Tiles(Rect, Bitmap),
    /// A line through points, with round joins and ends. One point makes a disc.
    Line { points: Vec<Point>, width: f64, colour: Colour },
    /// One line of ASCII.
    Text { centre: Point, text: String, colour: Colour },
}

/// A finished picture, from [`Sketcher::finish`].
#[derive(Clone, Debug)]
pub struct Picture {
    size: (usize, usize),
    /// The shapes, which are drawn in this order on white.
    shapes: Vec<Shape>,
}

impl Picture {
    /// The picture as an SVG file.
    pub fn svg(&self) -> String {
        svg::write(self)
    }

    /// The picture as a PNG file.
    pub fn png(&self) -> Vec<u8> {
        png::encode(&canvas::paint(self))
    }
}
