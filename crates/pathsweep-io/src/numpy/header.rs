//! The header of an `.npy` file: a Python dictionary of `descr`, `fortran_order` and `shape`.
//!
//! It is read here, and not by a crate, so that a header past our limit is refused before it is
//! allocated, and each type that is no grid's gets its own remedy.

use std::io::Read;

use pathsweep::__private::phrase;
use pathsweep::{Error, Result};

use crate::bytes::block::Kind;
use crate::bytes::input::read_error;
use crate::bytes::limits;
use crate::error::{corrupt, invalid, quote};
use crate::settings::Purpose;

/// A grid's header takes 128 bytes. Only a structured array's is ever long.
const MAX_HEADER: usize = 1 << 20;

/// What a header states, whether or not that is a grid.
pub(crate) struct NpyHeader {
    /// The bytes before the first cell.
    pub length: u64,
    pub is_fortran: bool,
    pub shape: Vec<u64>,
    /// `None` for a structured type.
    descr: Option<String>,
}

/// How a cell is stored.
#[derive(Clone, Copy)]
pub(super) struct Dtype {
    /// The type in which the cell is given to the solver.
    pub kind: Kind,
    pub class: char,
    pub size: usize,
    pub is_swapped: bool,
}

impl NpyHeader {
    pub fn read(from: &mut dyn Read) -> Result<Self> {
        let mut lead = [0; 8];
        from.read_exact(&mut lead).map_err(read_error)?;
        let width = match lead {
            [0x93, b'N', b'U', b'M', b'P', b'Y', 1, _] => 2,
            [0x93, b'N', b'U', b'M', b'P', b'Y', 2 | 3, _] => 4,
            [0x93, b'N', b'U', b'M', b'P', b'Y', major, minor] => {
                return Err(invalid(phrase!(
                    "version {major}.{minor} of .npy is unknown",
                    major,
                    minor
                ))
                .advise("save it with `numpy.save`"));
            }
            _ => {
                return Err(
                    invalid("this is not a NumPy array").advise("save it with `numpy.save`")
                );
            }
        };
        let mut count = [0; 4];
        from.read_exact(&mut count[..width]).map_err(read_error)?;
        let count = u32::from_le_bytes(count) as usize;
        if count > MAX_HEADER {
            return Err(corrupt(format!(
                "its header claims {count} bytes, past the limit of 1 MiB"
            )));
        }
        let mut text = vec![0; count];
        from.read_exact(&mut text).map_err(read_error)?;
        Self::parse(&String::from_utf8_lossy(&text), (lead.len() + width + count) as u64)
            .ok_or_else(|| corrupt(format!("its header, {}, describes no array", quote(&text))))
    }

    fn parse(text: &str, length: u64) -> Option<Self> {
        let text = text.trim().strip_prefix('{')?.strip_suffix('}')?.replace('"', "'");
        // Take the last occurrence of a key, since the fields of a structured type come first, and
        // may have any name.
        let value = |key| Some(text.rsplit_once(key)?.1.trim_start().strip_prefix(':')?.trim());
        let descr = match value("'descr'")?.split_at_checked(1)? {
            ("'", rest) => Some(rest.split_once('\'')?.0.to_owned()),
            ("[" | "(", _) => None,
            _ => return None,
        };
        let is_fortran = match value("'fortran_order'")?.split(',').next()?.trim() {
            "True" => true,
            "False" => false,
            _ => return None,
        };
        let sides = value("'shape'")?.strip_prefix('(')?.split_once(')')?.0.trim();
        // Python 2 wrote `3L`.
        let side = |side: &str| side.trim().trim_end_matches('L').parse().ok();
        let shape = sides.split_terminator(',').take(64).map(side).collect::<Option<_>>()?;
        Some(Self { length, is_fortran, shape, descr })
    }

    /// The shape as Python prints it.
    pub fn tuple(&self) -> String {
        let sides: Vec<_> = self.shape.iter().map(u64::to_string).collect();
        format!("({}{})", sides.join(", "), if sides.len() == 1 { "," } else { "" })
    }

    /// The rows and columns, or why the array is no grid.
    pub(super) fn grid_shape(&self, purpose: Purpose) -> Result<(usize, usize)> {
        let (tuple, count) = (self.tuple(), self.shape.len());
        let remedy = match self.shape[..] {
            _ if self.shape.contains(&0) => {
                let fault = format!("the array is empty, of shape {tuple}");
                return Err(invalid(fault).advise("a grid needs at least one cell"));
            }
            [rows, cols] => return limits::shape(rows, cols),
            [cols] if purpose == Purpose::Penalties => return limits::shape(1, cols),
            [rows] if purpose == Purpose::Series => return limits::shape(rows, 1),
            [] | [_] => "save `a.reshape(1, -1)` for one row, or `a.reshape(-1, 1)` for one column",
            _ if self.shape.iter().filter(|&&side| side > 1).count() == 2 => "save `a.squeeze()`",
            _ => "save one slice of it, such as `a[0]` or `a[:, :, 0]`",
        };
        Err(invalid(phrase!(
            "the array is {count}-D, of shape {tuple}, but a grid has 2 dimensions",
            count,
            tuple
        ))
        .advise(remedy))
    }

    pub(super) fn dtype(&self) -> Result<Dtype> {
        let Some(descr) = &self.descr else {
            return Err(invalid("the array is structured, with named fields").advise(
                "save one field, or `numpy.lib.recfunctions.structured_to_unstructured(a)`",
            ));
        };
        let foreign = if cfg!(target_endian = "little") { '>' } else { '<' };
        let is_swapped = descr.starts_with(foreign);
        let mut rest = descr.trim_start_matches(['<', '>', '|', '=']).chars();
        let (class, size) = (rest.next().unwrap_or(' '), rest.as_str().parse().unwrap_or(0));
        let kind = match (class, size) {
            ('b', 1) => Some(Kind::U8),
            // The file does not say which long double it holds. Like NumPy, take the machine's.
            ('f', 16) if cfg!(target_arch = "x86_64") && !is_swapped => Some(Kind::F64),
            _ => Kind::of(class, size),
        };
        let kind = kind.ok_or_else(|| not_numbers(class, descr))?;
        Ok(Dtype { kind, class, size, is_swapped })
    }
}

fn not_numbers(class: char, descr: &str) -> Error {
    let (what, remedy) = match class {
        'c' => ("complex numbers", "`abs(a)` or `a.real`"),
        'O' => ("pickled Python objects", "`a.astype(float)`"),
        'U' | 'S' => ("strings", "`a.astype(float)`"),
        'M' | 'm' => ("dates or times", "`a.astype('int64')`"),
        'f' => ("another machine's long doubles", "`a.astype(float)`"),
        _ => ("an unknown type", "it as integers or floats"),
    };
    invalid(phrase!(
        "the array holds {what} (dtype {descr})",
        what,
        descr = quote(descr.as_bytes())
    ))
    .advise(phrase!("save {remedy}", remedy))
}
