//! The files that lie beside a raster and add to it, such as `land.tif.msk` and `land.prj`.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

/// The most bytes that are read of a sidecar of text.
const MAX_TEXT: u64 = 32 << 10;

/// Finds the sidecars of the raster at a path. A stream has no path, and so no sidecars.
#[derive(Clone, Default)]
pub(crate) struct Sidecars(Option<PathBuf>);

impl Sidecars {
    pub fn of(path: &Path) -> Self {
        Self(Some(path.into()))
    }

    /// The sidecars of the file that this gzip file unpacks to, whose name lacks the `.gz`.
    pub fn unpacked(mut self) -> Self {
        if let Some(path) = &mut self.0
            && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
        {
            path.set_extension("");
        }
        self
    }

    /// The file with `extension` after the raster's own.
    pub fn with_added(&self, extension: &str) -> Option<PathBuf> {
        self.find(extension, |path, extension| path.with_added_extension(extension))
    }

    /// The text of the file with `extension` in place of the raster's own.
    pub fn text(&self, extension: &str) -> Option<String> {
        let path = self.find(extension, |path, extension| path.with_extension(extension))?;
        let mut bytes = Vec::new();
        File::open(path).ok()?.take(MAX_TEXT).read_to_end(&mut bytes).ok()?;
        Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().into())
    }

    fn find(&self, extension: &str, name: fn(&Path, String) -> PathBuf) -> Option<PathBuf> {
        let path = self.0.as_deref()?;
        let names = [extension.to_owned(), extension.to_uppercase()].map(|end| name(path, end));
        names.into_iter().find(|name| name.is_file())
    }
}
