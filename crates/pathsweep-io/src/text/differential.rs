//! Checks the scanner against the plain code, for the property tests and the fuzz target.

use std::io::{self, Read};

use pathsweep::{Blocked, Goal, Rules, Sum};

use super::scan::Backend;
use super::tokens::Tokens;
use crate::bytes::input::Input;
use crate::format::{Format, Header};
use crate::settings::Settings;

/// Reads `text` plainly, then with the scanner on each back end and in pieces of another size.
/// The `choices` pick the options.
///
/// # Panics
/// If any cell, line, note or error differs.
pub fn compare(choices: [u8; 8], text: &[u8]) {
    let [options @ .., count, piece] = choices;
    let settings = settings(options);
    let (count, piece) =
        (pick(count, [1, 2, 3, 7, 64, 5000]), pick(piece, [1, 7, 65, 4097, 1 << 16]));
    // Random text would never get past the header of an Esri grid.
    let header = "ncols 7\nnrows 40\nxllcorner 0\nyllcorner 0\ncellsize 1\nnodata_value 3\n";
    let header = if settings.format == Format::Asc { header } else { "" };
    let pieces = |size| Pieces { text: io::Cursor::new([header.as_bytes(), text].concat()), size };

    let plain_grid = grid(pieces(usize::MAX), &settings, None, count);
    let plain_tokens = tokens(pieces(usize::MAX), None, count);
    for backend in Backend::all() {
        assert_eq!(grid(pieces(piece), &settings, Some(backend), count), plain_grid, "{backend:?}");
        assert_eq!(tokens(pieces(piece), Some(backend), count), plain_tokens, "{backend:?}");
    }
}

fn pick<T: Copy, const N: usize>(choice: u8, among: [T; N]) -> T {
    among[usize::from(choice) % N]
}

fn settings([goal, blocked, ragged, header, layout, sum]: [u8; 6]) -> Settings {
    let mut rules = Rules::builder().goal(pick(goal, [Goal::Min, Goal::Max, Goal::Both]));
    let walls = [None, Some("#"), Some(""), Some("7"), Some("nan"), Some("-1.5"), Some("x")];
    if let Some(wall) = pick(blocked, walls) {
        rules = rules.blocked(wall.parse::<Blocked>().expect("any text names a wall"));
    }
    let rules = rules.ragged(ragged % 4 == 3).build().expect("these rules agree");
    let headers =
        [Header::Auto, Header::Auto, Header::Auto, Header::None, Header::Size, Header::Names];
    Settings {
        header: pick(header, headers),
        sum: (sum % 4 == 3).then_some(Sum::F64),
        format: match layout % 16 {
            11 => Format::Asc,
            12 => Format::Digits,
            _ => Format::Auto,
        },
        labels: (sum % 16 == 4).then_some(2),
        delimiter: (layout % 16 > 12).then(|| pick(layout, [' ', ',', ':'])),
        ..Settings::new(&rules)
    }
}

/// Gives out at most `size` bytes at a time, as a pipe might.
struct Pieces {
    text: io::Cursor<Vec<u8>>,
    size: usize,
}

impl Read for Pieces {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        (&mut self.text).take(self.size as u64).read(buffer)
    }
}

/// All that can be seen of reading a grid. Debug output tells `1` from `1.0`, and `0.0` from `-0.0`.
fn grid(
    input: Pieces,
    settings: &Settings,
    backend: Option<Backend>,
    max_rows: usize,
) -> Vec<String> {
    let mut seen = Vec::new();
    let outcome =
        super::open_with(Input::stream(input), settings, backend).and_then(|mut source| {
            let mut count = 0;
            while let Some(block) = source.read(max_rows)? {
                let (rows, cols) = block.shape();
                assert!((1..=max_rows).contains(&rows) && cols > 0);
                let cells = |row| (0..cols).map(|col| block.get(row, col)).collect::<Vec<_>>();
                seen.extend((0..rows).map(|row| format!("{:?}", cells(row))));
                count += rows;
            }
            seen.extend((0..count).map(|row| {
                format!("{:?}", source.place((row, 0)).expect("the row has been read"))
            }));
            seen.extend(source.notes().iter().map(ToString::to_string));
            seen.push(source.has_met_blocked().to_string());
            Ok(())
        });
    seen.extend(outcome.err().map(|error| error.to_string()));
    seen
}

/// All that can be seen of reading tokens.
fn tokens(input: Pieces, backend: Option<Backend>, count: usize) -> Vec<String> {
    let mut tokens = Tokens::with(input, backend);
    let mut seen = Vec::new();
    let mut read = || -> pathsweep::Result<()> {
        while !tokens.is_at_end()? {
            seen.push(format!("next on line {}", tokens.line()));
            let integers = tokens.fill(count)?;
            seen.push(format!("{integers:?}"));
            let lines: Vec<_> = (0..integers.len()).map(|index| tokens.line_of(index)).collect();
            seen.push(format!("{lines:?}, last on line {}", tokens.line()));
        }
        Ok(())
    };
    let outcome = read();
    seen.extend(outcome.err().map(|error| error.to_string()));
    seen
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::{Index, select};
    use proptest::test_runner::RngSeed;

    use super::*;

    /// Cells of one kind, so that each of the scanner's ways gets whole stretches.
    fn cells() -> impl Strategy<Value = Vec<String>> {
        let kinds = [
            "[0-9]",
            "-?[0-9]{1,3}",
            "-?[0-9]{1,7}",
            "-?[0-9]{6,9}",
            "-?(2[01][0-9]{8}|0{0,4}[0-9]{9})",
            "\"-?[0-9]{1,3}(\\.5)?\"",
            "-?[0-9]{1,8}(\\.[0-9]{1,8})?",
            "-?0(\\.0)?|-1\\.5|7",
            "-?[0-9]{1,18}",
            "-?[0-9]{1,9}\\.[0-9]{0,10}",
            "-?[0-9]{1,4}(,[0-9]{1,12})?",
            "-?[0-9]\\.[0-9]{18}e[-+][0-2][0-9]",
            "[0-9]{1,2}|[0-9]|inf|#|-0|\\+5",
        ];
        select(kinds.to_vec()).prop_flat_map(|kind| prop::collection::vec(kind, 1..40))
    }

    /// A grid in some style, perhaps with a few slips.
    fn texts() -> impl Strategy<Value = Vec<u8>> {
        let gaps = select(&[" ", "   ", ",", ", ", " , ", "\t", ";", "|"][..]);
        let frames = select(
            &[
                ("", "\n", "\n"),
                ("", "\r\n", ""),
                ("", "\r", "\r"),
                ("", " \n\n ", "\n"),
                ("", ",\n", ",\n"),
                ("a ", "\nb ", "\n"),
                ("a b ", "\nc d ", "\nTotal x 1 2\n"),
                ("[[", "],[", "]]"),
                ("[[", "]\n [", "]]\n"),
            ][..],
        );
        let slips = select(
            &[
                " ",
                ",",
                ",,",
                "\n",
                "\r",
                "\r\n",
                "\t",
                "-",
                ".",
                "e",
                "x",
                "\"",
                "]",
                "\u{a0}",
                ".5",
                "99999999999",
                "nan",
                "\0",
            ][..],
        );
        let shape = prop_oneof![(1..6_usize, 1..300_usize), (1..400_usize, 1..6_usize)];
        let slips = prop::collection::vec((any::<Index>(), slips), 0..3);
        (cells(), gaps, frames, shape, slips).prop_map(
            |(cells, gap, frame, (rows, cols), slips)| {
                let mut cells = cells.iter().map(String::as_str).cycle();
                let rows: Vec<_> = (0..rows)
                    .map(|_| cells.by_ref().take(cols).collect::<Vec<_>>().join(gap))
                    .collect();
                let mut text = [frame.0, &rows.join(frame.1), frame.2].concat().into_bytes();
                for (place, slip) in slips {
                    let at = place.index(text.len());
                    text.splice(at..at, slip.bytes());
                }
                text
            },
        )
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn the_scanner_agrees_with_the_plain_code(choices: [u8; 8], text in texts()) {
            compare(choices, &text);
        }
    }

    #[test]
    fn every_gap_may_fall_on_every_edge_of_a_block() {
        for gap in ["\r\n", "\r", " , ", ",\n", ",,", " ", ",-", ",-1234567,", ",12345678,"] {
            for indent in 0..70 {
                let lead = format!("1,2\n3,4\n{}", " ".repeat(indent));
                let text = format!("{lead}5,6\n7{gap}8{gap}9,0\n{}", "1,2\r\n".repeat(30));
                compare([0, 0, 0, 0, 0, 0, 5, 4], text.as_bytes());
            }
        }
    }
}
