//! NumPy's `.npz`: a zip archive of arrays, one of which is the grid.

use pathsweep::__private::phrase;
use pathsweep::Result;

use super::header::NpyHeader;
use super::npy::{Array, Store};
use crate::bytes::input::Input;
use crate::bytes::zip::{Archive, Listing, Member};
use crate::error::{invalid, list, quote};
use crate::file::FormatSource;
use crate::settings::Settings;

/// The most arrays whose headers are read to find the grid, when the user has given no `key`.
const MAX_SURVEYED: usize = 1000;

impl Store for Member {
    fn length(&self) -> Option<u64> {
        Some(self.size())
    }

    fn can_replay(&self) -> bool {
        self.can_replay()
    }

    fn go_to(&mut self, offset: u64) -> Result<()> {
        self.go_to(offset)
    }

    fn check_unchanged(&self) -> Result<()> {
        self.check_unchanged()
    }
}

pub(crate) fn open(input: Input, settings: &Settings) -> Result<Box<dyn FormatSource>> {
    open_archive(&Archive::open(input)?, settings)
}

pub(crate) fn open_archive(
    archive: &Archive,
    settings: &Settings,
) -> Result<Box<dyn FormatSource>> {
    let arrays: Vec<_> = archive.entries.iter().filter(|entry| is_array(entry)).collect();
    let entry = match (&settings.key, &arrays[..]) {
        (_, []) => {
            return Err(invalid("the archive has no arrays").advise("save one with `numpy.savez`"));
        }
        (Some(wanted), _) => {
            let find =
                |name: fn(&Listing) -> &str| arrays.iter().find(|entry| name(entry) == wanted);
            find(key).or(find(|entry| &entry.name)).copied().ok_or_else(|| {
                let (wanted, all) = (quote(wanted.as_bytes()), describe(archive, &arrays));
                invalid(phrase!("there is no array {wanted}", wanted))
                    .point_to(phrase!("choose one of {all}", all), "key")
            })?
        }
        (None, [only]) => only,
        (None, _) => only_grid(archive, &arrays)?,
    };
    let name = quote(key(entry).as_bytes());
    let array = Array::open(Box::new(archive.read(entry)?), settings);
    let mut array = array.map_err(|error| error.within(format_args!("array {name}")))?;
    if settings.key.is_none() && arrays.len() > 1 {
        array.notes.push(format!("array {name} was read, as the only 2-D one"));
    }
    Ok(Box::new(array))
}

/// Whether a member is an array. The companion files that macOS adds under `__MACOSX/` are not.
pub(crate) fn is_array(entry: &Listing) -> bool {
    entry.name.ends_with(".npy") && !entry.name.starts_with("__MACOSX/")
}

fn key(entry: &Listing) -> &str {
    entry.name.strip_suffix(".npy").unwrap_or(&entry.name)
}

fn header(archive: &Archive, entry: &Listing) -> Result<NpyHeader> {
    NpyHeader::read(&mut archive.read(entry)?)
}

fn only_grid<'a>(archive: &Archive, arrays: &[&'a Listing]) -> Result<&'a Listing> {
    let mut grids = Vec::new();
    for &entry in arrays.iter().take(MAX_SURVEYED) {
        if header(archive, entry)?.shape.len() == 2 {
            grids.push(entry);
        }
    }
    let is_sparse = ["format.npy", "shape.npy", "data.npy"].map(|name| archive.find(name));
    let all = || describe(archive, arrays);
    Err(match grids[..] {
        _ if is_sparse.iter().all(Option::is_some) => {
            invalid("this is a SciPy sparse matrix").advise("save `m.toarray()` with `numpy.save`")
        }
        [only] if arrays.len() <= MAX_SURVEYED => return Ok(only),
        [] if arrays.len() <= MAX_SURVEYED => {
            invalid(phrase!("none of its arrays is 2-D: {all}", all = all()))
                .advise("save one that is")
        }
        _ => invalid("it has several arrays")
            .point_to(phrase!("choose one of {all}", all = all()), "key"),
    })
}

fn describe(archive: &Archive, arrays: &[&Listing]) -> String {
    list(arrays.iter().enumerate().map(|(at, entry)| {
        let header = (at < MAX_SURVEYED).then(|| header(archive, entry).ok()).flatten();
        let shape = header.map_or(String::new(), |header| format!(" {}", header.tuple()));
        quote(key(entry).as_bytes()) + &shape
    }))
}
