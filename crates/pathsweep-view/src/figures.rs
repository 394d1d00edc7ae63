//! Numbers, short enough for a table.

use pathsweep::Number;

/// The significant digits of a float in a table.
pub const DIGITS: usize = 6;

/// An integer in full, or a float to [`DIGITS`] digits.
pub fn figure(number: Number) -> String {
    match number {
        Number::Int(whole) => whole.to_string(),
        Number::Float(value) => rounded(value, DIGITS),
    }
}

/// Whether the [`figure`] of `number` is rounded, and so is not exactly that number.
pub fn is_rounded(number: Number) -> bool {
    matches!(number, Number::Float(value) if figure(number).parse() != Ok(value))
}

/// `value` to so many significant digits, with an exponent only if it is very large or small.
pub fn rounded(value: f64, digits: usize) -> String {
    let near =
        format!("{value:.*e}", digits - 1).parse().ok().filter(|near: &f64| near.is_finite());
    match near.unwrap_or(value) + 0.0 {
        _ if (1e3..1e7).contains(&value.abs()) && value.abs() >= 10_f64.powi(digits as i32) => {
            format!("{value:.0}")
        }
        near if near == 0.0 || (1e-4..1e7).contains(&near.abs()) => near.to_string(),
        near => format!("{near:e}"),
    }
}

/// Decimal digits in groups of three.
pub fn grouped(digits: &str) -> String {
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `1.3 × 10^32`, for a count whose decimal digits are too many to read.
pub fn magnitude(digits: &str) -> Option<String> {
    let leading: f64 = digits.get(..8).filter(|_| digits.len() > 24)?.parse().ok()?;
    let near = format!("{leading:.1e}");
    let (mantissa, power) = near.split_once('e')?;
    Some(format!("{mantissa} × 10^{}", power.parse::<usize>().ok()? + digits.len() - 8))
}

/// `1 row`, `2,000 rows`, `3 entries`.
pub fn counted(count: impl ToString, noun: &str) -> String {
    match (grouped(&count.to_string()), noun.strip_suffix('y')) {
        (one, _) if one == "1" => format!("1 {noun}"),
        (many, Some(stem)) => format!("{many} {stem}ies"),
        (many, None) => format!("{many} {noun}s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn floats_are_rounded_to_be_read() {
        for (value, digits, text) in [
            (0.1 + 0.2, 6, "0.3"),
            (-0.0, 6, "0"),
            (3.0, 6, "3"),
            (12345.6, 3, "12346"),
            (1.23456e-9, 3, "1.23e-9"),
            (-2.5e20, 6, "-2.5e20"),
        ] {
            assert_eq!(rounded(value, digits), text);
        }
    }

    #[test]
    fn counts_are_grouped_or_sized() {
        assert_eq!(counted(1, "entry"), "1 entry");
        assert_eq!(counted(1_234_567, "entry"), "1,234,567 entries");
        assert_eq!(magnitude(&format!("127{}", "0".repeat(30))).unwrap(), "1.3 × 10^32");
        assert_eq!(magnitude(&"9".repeat(30)).unwrap(), "1.0 × 10^30");
        assert_eq!(magnitude(&"9".repeat(24)), None);
    }
}
