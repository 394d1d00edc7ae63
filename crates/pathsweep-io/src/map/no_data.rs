//! Whether a float is a raster's no-data value, as GDAL decides that.
//!
//! The value is stored as text, and has often been through `f32` or lost digits on the way. So two
//! floats match if they differ by less than two `f32` epsilons of their sum. The sum is taken in the
//! cell's own type. Where it overflows, any two match: that is how `-3.4e38` finds the least `f32`.

macro_rules! matches_in {
    ($name:ident, $float:ty) => {
        #[inline(always)]
        pub(crate) fn $name(cell: $float, no_data: $float) -> bool {
            let tolerance = <$float>::from(f32::EPSILON) * (cell + no_data).abs() * 2.0;
            (cell == no_data)
                | ((cell - no_data).abs() < tolerance)
                | cell.is_nan() & no_data.is_nan()
        }
    };
}

matches_in!(matches_f32, f32);
matches_in!(matches_f64, f64);

/// Whether `value` is a whole number that no text or float would have rounded, such as -9999.
pub(crate) fn is_short_integer(value: f64) -> bool {
    value.abs() < f64::from(1 << 24) && value == f64::from(value as i32)
}

/// Whether a cell that is written as text, and so has no type, is the no-data value. GDAL reads
/// such a grid as `f32`.
#[inline]
pub(crate) fn matches_text(cell: f64, no_data: f64) -> bool {
    let is_large_integer = no_data == no_data as i64 as f64 && cell == cell as i64 as f64;
    if is_short_integer(no_data) || is_large_integer {
        cell == no_data
    } else if (no_data as f32).is_finite() {
        matches_f32(cell as f32, no_data as f32)
    } else {
        matches_f64(cell, no_data)
    }
}
