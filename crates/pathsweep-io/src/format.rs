//! The kinds of file, and how to tell them apart.

use std::{fmt, str::FromStr};

use pathsweep::__private::{Phrase, phrase};
use pathsweep::{Error, ErrorKind, Result};

use crate::error::invalid;

/// How a file stores its grid. Any of them may be under gzip.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Recognised by content. This is never [`Digits`](Self::Digits).
    #[default]
    Auto,
    /// Numbers between separators, or nested arrays. Also named `csv`, `tsv` and `json`.
    Text,
    /// Rows of unseparated digits, a cell each.
    Digits,
    /// A NumPy array.
    Npy,
    /// An archive of NumPy arrays.
    Npz,
    /// A PNG image.
    Png,
    /// A TIFF or GeoTIFF image.
    Tiff,
    /// An Excel workbook.
    Xlsx,
    /// An Esri ASCII grid.
    Asc,
}

/// What the first line of a table is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Header {
    /// Skip titles, names and labels, and take a size line, where that is safe.
    #[default]
    Auto,
    /// Data, like every other line.
    None,
    /// The number of rows, or of rows and columns.
    Size,
    /// The names of the columns, even if they are numbers.
    Names,
}

macro_rules! named {
    ($type:ty, $what:literal, $($name:literal $(| $alias:literal)* => $value:ident),+) => {
        impl FromStr for $type {
            type Err = Error;

            fn from_str(text: &str) -> Result<Self> {
                match text.trim().to_ascii_lowercase().as_str() {
                    $($name $(| $alias)* => Ok(Self::$value),)+
                    _ => {
                        let names = [$($name),+].join(", ");
                        let text = format!("{text:?}");
                        let message = phrase!("unknown {what} {text}", what = $what, text);
                        let advice = phrase!("choose from {names}", names);
                        Err(Error::saying(ErrorKind::Rules, message).advise(advice))
                    }
                }
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self { $(Self::$value => $name),+ })
            }
        }
    };
}

named!(Header, "header", "auto" => Auto, "none" => None, "size" => Size, "names" => Names);
named!(
    Format, "format",
    "auto" => Auto, "text" | "csv" | "tsv" | "txt" | "json" => Text, "digits" => Digits,
    "npy" => Npy, "npz" => Npz, "png" => Png, "tiff" | "tif" => Tiff, "xlsx" => Xlsx,
    "asc" => Asc
);

/// Files that people may well try, each with what to do instead.
const UNSUPPORTED: &[(&[u8], &str, &str)] = &[
    (b"\xff\xd8\xff", "a JPEG image", "save it as PNG or TIFF"),
    (b"GIF8", "a GIF image", "save it as PNG or TIFF"),
    (b"\xd0\xcf\x11\xe0", "an old or password-protected Office file", "save it as .xlsx or CSV"),
    (b"\x89HDF", "an HDF5 file", "save the array as .npy"),
    (b"MATLAB 5.0 MAT", "a MATLAB file", "save the array as .npy or CSV"),
    (b"PAR1\x15", "a Parquet file", "save the table as CSV"),
    (b"%PDF-", "a PDF document", "save the table as CSV"),
    (b"\x28\xb5\x2f\xfd", "compressed with zstd", "pipe it through `zstd -dc`"),
    (b"\xfd7zXZ", "compressed with xz", "pipe it through `xz -dc`"),
    (b"BZh91AY", "compressed with bzip2", "pipe it through `bzip2 -dc`"),
];

/// What the header of an Esri ASCII grid may state.
pub(crate) const ASC_KEYS: &[&str] = &[
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];

impl Format {
    /// How many bytes [`recognise`](Self::recognise) wants to see.
    pub(crate) const HEAD: usize = 512;

    /// The format of a file that starts with `head`.
    pub(crate) fn recognise(head: &[u8]) -> Result<Self> {
        if let Some((_, what, remedy)) = UNSUPPORTED.iter().find(|kind| head.starts_with(kind.0)) {
            return Err(invalid(phrase!(
                "this is {what}, which cannot be read",
                what = Phrase::from(*what)
            ))
            .advise(*remedy));
        }
        Ok(match head {
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Self::Npy,
            [0x89, b'P', b'N', b'G', ..] => Self::Png,
            [b'I', b'I', 42 | 43, 0, ..] | [b'M', b'M', 0, 42 | 43, ..] => Self::Tiff,
            [b'P', b'K', 3, 4, ..] if !first_member(head).ends_with(b".npy") => Self::Xlsx,
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Self::Npz,
            _ if is_asc(head) => Self::Asc,
            _ => Self::Text,
        })
    }
}

/// The name in a zip archive's first local header.
fn first_member(head: &[u8]) -> &[u8] {
    let Some(&[low, high, _, _, ref rest @ ..]) = head.get(26..) else { return &[] };
    rest.get(..u16::from_le_bytes([low, high]).into()).unwrap_or_default()
}

/// Whether the first three lines each start with a key of an Esri ASCII grid.
fn is_asc(head: &[u8]) -> bool {
    // Keeping only ASCII bytes other than 0 makes UTF-16 read like UTF-8, and drops a byte-order
    // mark.
    let head: Vec<u8> = head.iter().copied().filter(|byte| matches!(byte, 1..=0x7f)).collect();
    let lines = head.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii);
    let starts_with_key = |line: &&[u8]| {
        let word = line.split(u8::is_ascii_whitespace).next().unwrap_or_default();
        ASC_KEYS.iter().any(|key| word.eq_ignore_ascii_case(key.as_bytes()))
    };
    lines.filter(|line| !line.is_empty()).take(3).filter(starts_with_key).count() == 3
}
