//! Painting shapes into pixels.

use std::collections::HashMap;

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster};

use super::{Bitmap, Colour, GLYPH, Picture, Point, Rect, Shape};

pub(super) fn paint(picture: &Picture) -> Bitmap {
    let (width, height) = picture.size;
    let mut canvas = Bitmap { width, colours: vec![[255; 3]; width * height] };
    for shape in &picture.shapes {
        match shape {
            Shape::Tiles(area, bitmap) => canvas.tiles(*area, bitmap),
            Shape::Line { points, width, colour } => canvas.line(points, width / 2.0, *colour),
            Shape::Text { centre, text, colour } => canvas.text(*centre, text, *colour),
        }
    }
    canvas
}

impl Bitmap {
    fn blend(&mut self, (x, y): (usize, usize), colour: Colour, cover: f64) {
        let Some(pixel) = self.colours.get_mut(y * self.width + x).filter(|_| x < self.width)
        else {
            return;
        };
        for (old, new) in pixel.iter_mut().zip(colour) {
            *old = (f64::from(*old) * (1.0 - cover) + f64::from(new) * cover + 0.5) as u8;
        }
    }

    fn tiles(&mut self, Rect { corner, size }: Rect, tiles: &Bitmap) {
        let (left, top, width, height) =
            (corner.0 as usize, corner.1 as usize, size.0 as usize, size.1 as usize);
        for y in 0..height {
            let row = &tiles.colours[y * tiles.height() / height * tiles.width..];
            let pixels = &mut self.colours[(top + y) * self.width + left..][..width];
            for (x, pixel) in pixels.iter_mut().enumerate() {
                *pixel = row[x * tiles.width / width];
            }
        }
    }

    /// Paints a line through `points`. Each pixel takes the colour in proportion to how much of it
    /// lies within `radius` of the nearest segment.
    fn line(&mut self, points: &[Point], radius: f64, colour: Colour) {
        let mut covers = HashMap::new();
        let firsts = points.iter().take(1).chain(points);
        for (&a, &b) in firsts.zip(points) {
            let around =
                |a: f64, b: f64| (a.min(b) - radius) as usize..=(a.max(b) + radius + 1.0) as usize;
            for pixel in around(a.1, b.1).flat_map(|y| around(a.0, b.0).map(move |x| (x, y))) {
                let cover =
                    radius + 0.5 - distance((pixel.0 as f64 + 0.5, pixel.1 as f64 + 0.5), a, b);
                if cover > 0.0 {
                    let most: &mut f64 = covers.entry(pixel).or_default();
                    *most = most.max(cover.min(1.0));
                }
            }
        }
        covers.into_iter().for_each(|(pixel, cover)| self.blend(pixel, colour, cover));
    }

    fn text(&mut self, centre: Point, text: &str, colour: Colour) {
        let left = (centre.0 - text.len() as f64 * GLYPH.0 / 2.0).round() as usize;
        let top = (centre.1 - GLYPH.1 / 2.0).round() as usize;
        for (index, letter) in text.chars().enumerate() {
            let Some(glyph) = get_raster(letter, FontWeight::Regular, RasterHeight::Size20) else {
                continue;
            };
            for (at, &ink) in glyph.pixels().iter().enumerate() {
                let pixel =
                    (left + index * glyph.width() + at % glyph.width(), top + at / glyph.width());
                self.blend(pixel, colour, f64::from(ink) / 255.0);
            }
        }
    }
}

/// The distance from `point` to the segment between `a` and `b`.
fn distance(point: Point, a: Point, b: Point) -> f64 {
    let ((x, y), (dx, dy)) = ((point.0 - a.0, point.1 - a.1), (b.0 - a.0, b.1 - a.1));
    let along = ((x * dx + y * dy) / (dx * dx + dy * dy).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
    ((x - along * dx).powi(2) + (y - along * dy).powi(2)).sqrt()
}
