//! Shapes as SVG.

use base64::prelude::{BASE64_STANDARD, Engine};

use super::{Bitmap, Colour, Picture, Rect, Shape, png};

/// More tiles than this go in as one image.
const MOST_RECTS: usize = 1024;

/// `text`, safe between tags and in a quoted attribute.
pub(crate) fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub(super) fn write(Picture { size: (width, height), shapes }: &Picture) -> String {
    let shapes: String = shapes.iter().map(|shape| element(shape) + "\n").collect();
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Menlo, Consolas, 'DejaVu Sans Mono', monospace" font-size="15" text-anchor="middle" stroke-linecap="round" stroke-linejoin="round">
<rect width="{width}" height="{height}" fill="#ffffff"/>
{shapes}</svg>
"##
    )
}

fn hex([red, green, blue]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

fn element(shape: &Shape) -> String {
    match shape {
        Shape::Tiles(area, bitmap) => tiles(*area, bitmap),
        Shape::Line { points, width, colour } => {
            let colour = hex(*colour);
            if let [(x, y)] = points[..] {
                return format!(
                    r#"<circle cx="{x:.1}" cy="{y:.1}" r="{:.1}" fill="{colour}"/>"#,
                    width / 2.0
                );
            }
            let points: Vec<_> = points.iter().map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
            let points = points.join(" ");
            format!(
                r#"<polyline points="{points}" fill="none" stroke="{colour}" stroke-width="{width:.1}"/>"#
            )
        }
        Shape::Text { centre: (x, y), text, colour } => {
            format!(
                r#"<text x="{x:.1}" y="{:.1}" fill="{}">{}</text>"#,
                y + 5.0,
                hex(*colour),
                escape(text)
            )
        }
    }
}

fn tiles(Rect { corner: (left, top), size: (width, height) }: Rect, bitmap: &Bitmap) -> String {
    if bitmap.colours.len() > MOST_RECTS {
        let data = BASE64_STANDARD.encode(png::encode(bitmap));
        return format!(
            r#"<image x="{left}" y="{top}" width="{width}" height="{height}" preserveAspectRatio="none" image-rendering="optimizeSpeed" style="image-rendering:pixelated" href="data:image/png;base64,{data}"/>"#
        );
    }
    // Edges are rounded alike for both neighbours, so that no seam shows.
    let x = |col: usize| ((left + width * col as f64 / bitmap.width as f64) * 4.0).round() / 4.0;
    let y = |row: usize| ((top + height * row as f64 / bitmap.height() as f64) * 4.0).round() / 4.0;
    let rect = |(index, &colour): (usize, &Colour)| {
        let (row, col) = (index / bitmap.width, index % bitmap.width);
        let (x, y, width, height) = (x(col), y(row), x(col + 1) - x(col), y(row + 1) - y(row));
        format!(
            r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{}"/>"#,
            hex(colour)
        )
    };
    let rects: String = bitmap.colours.iter().enumerate().map(rect).collect();
    format!(r#"<g shape-rendering="crispEdges">{rects}</g>"#)
}
