//! A file that the command is asked to write: whole or not at all, and never over its input.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use pathsweep::__private::phrase;
use pathsweep::Result;
use pathsweep_judge::{cannot, invalid};
use same_file::Handle;
use tempfile::{Builder, TempPath};

/// What a GIS leaves beside a raster, after its whole name: overviews, statistics and masks. It
/// would show them in place of a new raster's cells.
const SIDECARS: [&str; 5] = ["ovr", "aux.xml", "msk", "msk.ovr", "ovr.aux.xml"];

pub struct Destination {
    /// As the user gave it.
    name: PathBuf,
    /// Past any link, so that the link stays one.
    target: PathBuf,
    /// In lower case.
    pub extension: &'static str,
}

impl Destination {
    /// Makes sure, before any work is done, that `flag` names a file with one of `extensions` that
    /// can be written. Each of the `inputs` is a file, or standard input for `None`.
    pub fn new(
        flag: &str,
        name: &Path,
        extensions: &[&'static str],
        inputs: &[Option<&Path>],
    ) -> Result<Self> {
        let refuse = |why: &str| Err(invalid(format!("{flag} {}: {why}", name.display())));
        let is_given =
            |known: &&&str| name.extension().is_some_and(|given| given.eq_ignore_ascii_case(known));
        let Some(&extension) = extensions.iter().find(is_given) else {
            return refuse(&format!("give a name that ends in .{}", extensions.join(" or .")));
        };
        let target = fs::canonicalize(name).unwrap_or_else(|_| name.to_owned());
        let destination = Self { name: name.to_owned(), target, extension };
        if name.to_string_lossy().ends_with(std::path::is_separator)
            || (name.exists() && !name.is_file())
        {
            return refuse("that is not a plain file; give another name");
        }
        let is_any_input = |file: &Path| inputs.iter().any(|&input| is_input(file, input));
        if name.exists() && is_any_input(name) || destination.sidecars().any(|it| is_any_input(&it))
        {
            return refuse("that is an input, which would be lost; give another name");
        }
        if !destination.folder().is_dir() {
            let folder = destination.folder().display();
            return refuse(&format!("there is no folder {folder}; make it, or give another name"));
        }
        destination.draft().map_err(|error| destination.failure(error))?;
        Ok(destination)
    }

    pub fn write(&self, contents: &[u8]) -> Result<()> {
        self.write_with(|out| out.write_all(contents))
    }

    /// The file has no name until it is whole, so nothing is left if the program is stopped.
    pub fn write_with(
        &self,
        fill: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
    ) -> Result<()> {
        let write = || {
            let mut out = BufWriter::with_capacity(1 << 16, self.draft()?);
            fill(&mut out)?;
            let whole = self.named(out.into_inner()?)?;
            if let Ok(old) = self.target.metadata() {
                fs::set_permissions(&whole, old.permissions())?;
            }
            whole.persist(&self.target)?;
            self.sidecars().try_for_each(fs::remove_file)
        };
        write().map_err(|error| self.failure(error))
    }

    /// Whether `other` is the same file, whether or not that exists yet.
    pub fn is(&self, other: &Self) -> bool {
        let folder = |file: &Self| fs::canonicalize(file.folder()).ok();
        self.target.file_name() == other.target.file_name() && folder(self) == folder(other)
    }

    fn sidecars(&self) -> impl Iterator<Item = PathBuf> {
        let is_raster = matches!(self.extension, "tif" | "tiff" | "png");
        let names = [&self.name, &self.target].into_iter().filter(move |_| is_raster);
        let paths = names.flat_map(|name| SIDECARS.map(|end| name.with_added_extension(end)));
        paths.filter(|path| path.is_file())
    }

    fn folder(&self) -> &Path {
        self.target.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
    }

    fn draft(&self) -> io::Result<File> {
        tempfile::tempfile_in(self.folder())
    }

    /// Gives a `draft` a hidden name beside the target, from which it can be renamed at a stroke.
    fn named(&self, mut draft: File) -> io::Result<TempPath> {
        #[cfg(target_os = "linux")]
        {
            use rustix::fs::{AtFlags, CWD, linkat};
            use std::os::fd::AsRawFd;

            let open = format!("/proc/self/fd/{}", draft.as_raw_fd());
            let link = |path: &Path| Ok(linkat(CWD, &open, CWD, path, AtFlags::SYMLINK_FOLLOW)?);
            if let Ok(linked) = Builder::new().make_in(self.folder(), link) {
                return Ok(linked.into_temp_path());
            }
        }
        // Other systems cannot name an open file. The copy is opened by hand to get the usual
        // permissions, and not a temporary file's private ones.
        let mut copy = Builder::new().make_in(self.folder(), |path| File::create_new(path))?;
        draft.rewind()?;
        io::copy(&mut draft, copy.as_file_mut())?;
        Ok(copy.into_temp_path())
    }

    fn failure(&self, error: io::Error) -> pathsweep::Error {
        cannot(phrase!("write {path}", path = self.name.display()), error)
    }
}

fn is_input(file: &Path, input: Option<&Path>) -> bool {
    let input = match input {
        // Opening a named pipe would disturb its writer.
        Some(path) if !path.is_file() => return false,
        Some(path) => Handle::from_path(path),
        None => Handle::stdin(),
    };
    input.is_ok_and(|input| Handle::from_path(file).is_ok_and(|file| file == input))
}
