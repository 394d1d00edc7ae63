//! Placing the heat map, its axes, its colour scale, the paths and their key.

use pathsweep::__private::explain::wrapping_axis;
use pathsweep::{Best, Goal, Rules};

use super::heat::{HeatMap, MOST_BINS};
use super::markers::{Marker, markers};
use super::scale::{Scale, round_step};
use super::trail::Plot;
use super::{Bitmap, Colour, GLYPH, Picture, Point, Rect, Shape};
use crate::figures::{counted, grouped, rounded};

const WHITE: Colour = [255; 3];
const INK: Colour = [29, 36, 48];
const FAINT: Colour = [90, 99, 114];
/// Walls are grey, which no colour of the scale is.
const WALL: Colour = [214, 216, 220];
const PATHS: [Colour; 2] = [[226, 48, 36], [20, 20, 24]];

const MARGIN: f64 = 20.0;
const LINE: f64 = 26.0;
/// The width of a marker.
const BADGE: f64 = 22.0;
/// The longer side of the heat map, which leaves each bin a pixel at least.
const LONGEST: f64 = MOST_BINS as f64;
/// The shorter side of a long thin grid is stretched to this.
const SHORTEST: f64 = 240.0;
const LARGEST_CELL: f64 = 64.0;
/// A grid shows its numbers if they fit in this many pixels each way.
const LONGEST_WITH_NUMBERS: f64 = 1100.0;

pub(super) fn compose(map: &HeatMap, answers: &[Best], rules: &Rules) -> Picture {
    let (scale, (rows, cols)) = (Scale::of(map), map.shape);
    let numbers = numbers(map);
    let has_numbers = numbers.is_some();
    let corner = (
        MARGIN + width_of(&grouped(&rows.to_string())) + 10.0,
        MARGIN + LINE * (answers.len() + 1) as f64 + 6.0,
    );
    let side = |count: usize| match &numbers {
        Some(numbers) => numbers.cell * count as f64,
        None => {
            let cell = (LONGEST / rows.max(cols) as f64).min(LARGEST_CELL);
            let cell = cell.max((SHORTEST / count as f64).min(LARGEST_CELL));
            (if cell >= 4.0 { cell.floor() } else { cell } * count as f64).round()
        }
    };
    // The plot has at least a pixel for each bin, which stretches only a grid of extreme shape.
    let size =
        (side(cols).max(map.width as f64), side(rows).max((map.means.len() / map.width) as f64));
    let plot = Plot { area: Rect { corner, size }, shape: map.shape };

    let mut drawing = Drawing::default();
    let colours = map.means.iter().map(|mean| mean.map_or(WALL, |mean| scale.colour(mean)));
    drawing.tiles(plot.area, Bitmap { width: map.width, colours: colours.collect() });
    drawing.axes(&plot);
    let bottom = drawing.colour_scale(&plot, &scale, map.means.contains(&None));
    drawing.paths(
        &plot,
        answers,
        wrapping_axis(rules),
        numbers.as_ref().map(|numbers| numbers.ring),
    );
    for (index, text) in numbers.into_iter().flat_map(|numbers| numbers.texts).enumerate() {
        let cell = (index / cols, index % cols);
        let is_on_path = answers.iter().any(|best| best.path().unwrap_or_default().contains(&cell));
        let is_dark = map.means[index].is_some_and(|mean| scale.fraction(mean) < 0.6);
        drawing.text(plot.centre(cell), text, if is_dark && !is_on_path { WHITE } else { INK });
    }
    let key = bottom.max(corner.1 + size.1) + LINE + 4.0;
    drawing.markers(&plot, &markers(rules, answers, map.shape), has_numbers, key);
    drawing.caption(map, &plot, &scale, key + LINE);
    Picture {
        size: ((drawing.extent.0 + MARGIN) as usize, (drawing.extent.1 + MARGIN) as usize),
        shapes: drawing.shapes,
    }
}

/// The numbers that are written on the cells of a small grid, and the room that they need.
struct Numbers {
    /// Each cell's number, row after row.
    texts: Vec<String>,
    /// The side of a cell, and the width of a disc that holds any of the texts.
    cell: f64,
    ring: f64,
}

/// Each cell's number, if the grid is small enough to show them.
fn numbers(map: &HeatMap) -> Option<Numbers> {
    let longest = map.shape.0.max(map.shape.1) as f64;
    let fitting = |digits| {
        let text = |mean: &Option<f64>| mean.map(|mean| rounded(mean, digits)).unwrap_or_default();
        let texts: Vec<_> = map.means.iter().map(text).collect();
        let ring = texts.iter().map(|text| width_of(text)).fold(GLYPH.0 * 2.0, f64::max) + 16.0;
        let cell = (ring + 6.0).max((LONGEST / longest).floor().min(LARGEST_CELL));
        (cell * longest <= LONGEST_WITH_NUMBERS).then_some(Numbers {
            texts,
            cell,
            ring: ring.max(cell * 0.6),
        })
    };
    (longest <= 32.0).then(|| [4, 2].into_iter().find_map(fitting)).flatten()
}

fn width_of(text: &str) -> f64 {
    text.len() as f64 * GLYPH.0
}

/// Shapes, and how far right and down they go.
#[derive(Default)]
struct Drawing {
    shapes: Vec<Shape>,
    extent: Point,
}

impl Drawing {
    fn reach(&mut self, (x, y): Point) {
        self.extent = (self.extent.0.max(x), self.extent.1.max(y));
    }

    fn tiles(&mut self, area: Rect, bitmap: Bitmap) {
        self.reach((area.corner.0 + area.size.0, area.corner.1 + area.size.1));
        self.shapes.push(Shape::Tiles(area, bitmap));
    }

    fn fill(&mut self, (x, y): Point, size: Point, colour: Colour) {
        let area = Rect { corner: (x.floor(), y.floor()), size };
        self.tiles(area, Bitmap { width: 1, colours: vec![colour] });
    }

    fn line(&mut self, points: Vec<Point>, width: f64, colour: Colour) {
        self.shapes.push(Shape::Line { points, width, colour });
    }

    fn text(&mut self, centre: Point, text: String, colour: Colour) {
        self.reach((centre.0 + width_of(&text) / 2.0, centre.1 + GLYPH.1 / 2.0));
        self.shapes.extend((!text.is_empty()).then_some(Shape::Text { centre, text, colour }));
    }

    /// Text that begins at `x`.
    fn label(&mut self, (x, y): Point, text: String, colour: Colour) {
        self.text((x + width_of(&text) / 2.0, y), text, colour);
    }

    fn axes(&mut self, plot: &Plot) {
        let ((left, top), (rows, cols)) = (plot.area.corner, plot.shape);
        let step = |room: f64, cell: f64| round_step((room / cell).max(1.0)).round() as usize;
        for row in (0..rows).step_by(step(if rows > 32 { 56.0 } else { 24.0 }, plot.cell().1)) {
            let (y, text) = (plot.centre((row, 0)).1, grouped(&row.to_string()));
            self.fill((left - 4.0, y), (4.0, 1.0), FAINT);
            self.label((left - 9.0 - width_of(&text), y), text, FAINT);
        }
        let room = width_of(&grouped(&cols.to_string())) + if cols > 32 { 36.0 } else { 6.0 };
        for col in (0..cols).step_by(step(room, plot.cell().0)) {
            let x = plot.centre((0, col)).0;
            self.fill((x, top - 4.0), (1.0, 4.0), FAINT);
            self.text((x, top - 16.0), grouped(&col.to_string()), FAINT);
        }
    }

    /// Draws the colour scale beside the plot, and gives the `y` of its lower edge.
    fn colour_scale(&mut self, plot: &Plot, scale: &Scale, has_walls: bool) -> f64 {
        const SHADES: usize = 96;
        let Rect { corner, size } = plot.area;
        let (x, top) = (corner.0 + size.0 + 24.0, corner.1);
        let height = (size.1 - if has_walls { 40.0 } else { 0.0 }).clamp(120.0, 384.0);
        let shade = |index: usize| scale.shade(1.0 - index as f64 / (SHADES - 1) as f64);
        let bitmap = Bitmap { width: 1, colours: (0..SHADES).map(shade).collect() };
        self.tiles(Rect { corner: (x, top), size: (18.0, height) }, bitmap);
        for (value, text) in scale.labels(height) {
            let y = top + (1.0 - scale.fraction(value)) * (height - 1.0);
            self.fill((x + 18.0, y), (4.0, 1.0), FAINT);
            self.label((x + 27.0, y), text, INK);
        }
        if !has_walls {
            return top + height;
        }
        self.fill((x, top + height + 22.0), (18.0, 18.0), WALL);
        self.label((x + 27.0, top + height + 31.0), "wall".into(), INK);
        top + height + 40.0
    }

    /// Draws the paths, and a line of text for each. With a `ring`, each cell of a path gets a disc
    /// that wide, to hold its number.
    fn paths(&mut self, plot: &Plot, answers: &[Best], wrapping: Option<usize>, ring: Option<f64>) {
        let cell = plot.cell().0.min(plot.cell().1);
        let width = (cell / 4.0).clamp(2.5, 4.5);
        let paths = || answers.iter().map(|best| best.path().unwrap_or_default()).zip(PATHS);
        let trails: Vec<_> = paths().map(|(path, _)| plot.trail(path, wrapping)).collect();
        // Of two paths the first is the broader, so that both show where they run together.
        let extra = |index: usize| if index + 1 < answers.len() { width * 0.7 } else { 0.0 };
        for (casing, is_white) in [(2.5, true), (0.0, false)] {
            for (index, (lines, colour)) in trails.iter().zip(PATHS).enumerate() {
                let (width, colour) =
                    (width + extra(index) + casing, if is_white { WHITE } else { colour });
                lines.iter().for_each(|line| self.line(line.clone(), width, colour));
            }
        }
        for (index, (path, colour)) in paths().enumerate() {
            let Some(ring) = ring else { break };
            for &at in path {
                let is_shared = index > 0 && paths().take(1).any(|(first, _)| first.contains(&at));
                let outer = if is_shared { ring - 6.0 } else { ring };
                self.line(vec![plot.centre(at)], outer, colour);
                self.line(vec![plot.centre(at)], outer - 6.0, WHITE);
            }
        }
        for (index, (best, (path, colour))) in answers.iter().zip(paths()).enumerate() {
            let (x, y) = (plot.area.corner.0, MARGIN + 6.0 + LINE * index as f64);
            let goal = if best.goal() == Goal::Max { "greatest" } else { "least" };
            let ends = path.first().zip(path.last());
            let ends = ends.map(|(a, b)| format!(", from ({},{}) to ({},{})", a.0, a.1, b.0, b.1));
            self.line(vec![(x + 2.0, y), (x + 24.0, y)], 4.0, colour);
            self.label(
                (x + 36.0, y),
                format!("{goal} score {}{}", best.score(), ends.unwrap_or_default()),
                INK,
            );
        }
    }

    fn badge(&mut self, centre: Point, marker: Marker) {
        self.line(vec![centre], BADGE, INK);
        self.line(vec![centre], BADGE - 4.0, WHITE);
        self.text(centre, marker.letter().into(), INK);
    }

    /// Draws `markers`, and their key at the height `key`. They keep clear of any numbers.
    fn markers(
        &mut self,
        plot: &Plot,
        markers: &[(Marker, (usize, usize))],
        has_numbers: bool,
        key: f64,
    ) {
        for &(marker, cell) in markers {
            let (x, y) = plot.centre(cell);
            let shift = if has_numbers { plot.cell().0 / 2.0 - BADGE / 3.0 } else { 0.0 };
            let (right, down) = match marker {
                Marker::Start => (-shift, -shift),
                Marker::Via => (shift, -shift),
                Marker::End => (shift, shift),
            };
            self.badge((x + right, y + down), marker);
        }
        let mut x = plot.area.corner.0;
        for marker in Marker::ALL.into_iter().filter(|&kind| markers.iter().any(|at| at.0 == kind))
        {
            self.badge((x + BADGE / 2.0, key), marker);
            self.label((x + BADGE + 6.0, key), marker.name().into(), INK);
            x += BADGE + width_of(marker.name()) + 24.0;
        }
    }

    fn caption(&mut self, map: &HeatMap, plot: &Plot, scale: &Scale, top: f64) {
        let (rows, cols) = map.shape;
        let bin = [map.bin.0, map.bin.1].map(|side| grouped(&side.to_string()));
        let lines = [
            Some(format!("{}, {}", counted(rows, "row"), counted(cols, "column"))),
            (map.bin != (1, 1))
                .then(|| format!("each colour is the mean of {} x {} cells", bin[0], bin[1])),
            scale.is_by_rank().then(|| "the values are skewed, so colours go by rank".to_owned()),
            plot.is_fine().then(|| "a path is drawn through its mean position".to_owned()),
        ];
        for (index, line) in lines.into_iter().flatten().enumerate() {
            self.label((plot.area.corner.0, top + GLYPH.1 * index as f64), line, FAINT);
        }
    }
}
