//! The zip archives that `.npz` and `.xlsx` files are.

use std::io::{self, BufReader, Read};

use flate2::bufread::DeflateDecoder;
use pathsweep::__private::phrase;
use pathsweep::{Error, Result};
use rawzip::{ReaderAt, ZipArchive, ZipArchiveEntryWayfinder, ZipLocator};

use super::input::Input;
use super::limits::MAX_DEFLATE_RATIO;
use super::span::{SharedFile, Span};
use crate::error::{corrupt, cut_off, decode_error, invalid, quote};

/// The most bytes of members' names and records.
const MAX_DIRECTORY: usize = 16 << 20;
const STORED: u16 = 0;
const DEFLATED: u16 = 8;

pub(crate) struct Archive {
    zip: ZipArchive<SharedFile>,
    pub entries: Vec<Listing>,
}

/// What the archive's directory says of a member.
pub(crate) struct Listing {
    pub name: String,
    pub size: u64,
    pub packed_size: u64,
    method: u16,
    crc: u32,
    is_encrypted: bool,
    place: ZipArchiveEntryWayfinder,
}

impl ReaderAt for SharedFile {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.read_at(buffer, offset).map_err(io::Error::other)
    }
}

fn zip_error(error: rawzip::Error) -> Error {
    match error.kind() {
        rawzip::ErrorKind::MissingEndOfCentralDirectory => cut_off("it has no zip directory"),
        _ => corrupt(error),
    }
}

impl Archive {
    pub fn open(input: Input) -> Result<Self> {
        let file = SharedFile::new(input)?;
        let (length, mut buffer) = (file.length, vec![0; rawzip::RECOMMENDED_BUFFER_SIZE]);
        let zip = ZipLocator::new().locate_in_reader(file, &mut buffer, length);
        let zip = zip.map_err(|(_, error)| zip_error(error))?;
        let (mut records, mut entries, mut bytes) = (zip.entries(&mut buffer), Vec::new(), 0);
        while let Some(record) = records.next_entry().map_err(zip_error)? {
            let name = String::from_utf8_lossy(record.file_path().as_bytes()).replace('\\', "/");
            bytes += name.len() + size_of::<Listing>();
            if bytes > MAX_DIRECTORY {
                return Err(
                    invalid("its list of members is past 16 MiB").advise("save the grid alone")
                );
            }
            entries.push(Listing {
                name,
                size: record.uncompressed_size_hint(),
                packed_size: record.compressed_size_hint(),
                method: record.compression_method().as_u16(),
                crc: record.crc32(),
                is_encrypted: record.flags().is_encrypted(),
                place: record.wayfinder(),
            });
        }
        // Only too few members is an error, since some writers let the stated 16-bit count wrap
        // round.
        if (entries.len() as u64) < zip.entries_hint() {
            return Err(corrupt("members are missing from its zip directory"));
        }
        Ok(Self { zip, entries })
    }

    pub fn find(&self, name: &str) -> Option<&Listing> {
        self.entries.iter().find(|entry| entry.name.eq_ignore_ascii_case(name))
    }

    pub fn read(&self, entry: &Listing) -> Result<Member> {
        let name = quote(entry.name.as_bytes());
        let sizes = match entry.method {
            _ if entry.is_encrypted => {
                return Err(invalid(phrase!("{name} is encrypted", name))
                    .advise("save it with no password"));
            }
            STORED => entry.packed_size..=entry.packed_size,
            DEFLATED => 0..=entry.packed_size.saturating_mul(MAX_DEFLATE_RATIO),
            method => {
                return Err(invalid(phrase!(
                    "{name} is packed by zip method {method}",
                    name,
                    method
                ))
                .advise("save it stored or deflated"));
            }
        };
        if !sizes.contains(&entry.size) {
            return Err(corrupt(format!("{name} cannot hold the {} bytes it claims", entry.size)));
        }
        let (start, _) =
            self.zip.get_entry(entry.place).map_err(zip_error)?.compressed_data_range();
        let file = self.zip.get_ref().clone();
        let packed = file.span(start, entry.packed_size)?;
        let buffered = BufReader::with_capacity(packed.buffer_size(), packed.clone());
        let (bytes, stored): (Box<dyn Read + Send>, _) = match entry.method {
            STORED => (Box::new(buffered), Some(packed)),
            _ => (Box::new(DeflateDecoder::new(buffered)), None),
        };
        let (size, crc, hasher) = (entry.size, entry.crc, crc32fast::Hasher::new());
        Ok(Member { file, bytes, stored, size, crc, hasher, position: 0, hashed: 0 })
    }
}

/// A member's bytes. Their length and checksum are tested as the last is read.
pub(crate) struct Member {
    file: SharedFile,
    bytes: Box<dyn Read + Send>,
    /// All the bytes, if they are not compressed.
    stored: Option<Span>,
    size: u64,
    crc: u32,
    hasher: crc32fast::Hasher,
    position: u64,
    /// How many bytes the checksum has covered. Bytes that are read again do not count twice.
    hashed: u64,
}

impl Member {
    pub fn size(&self) -> u64 {
        self.size
    }

    /// Whether [`go_to`](Self::go_to) works, as it does for a member that is not compressed.
    pub fn can_replay(&self) -> bool {
        self.stored.is_some()
    }

    pub fn go_to(&mut self, offset: u64) -> Result<()> {
        let stored = self.stored.clone().ok_or_else(|| invalid("it can be read only once"))?;
        self.position = offset.min(self.size);
        // The checksum must see any bytes that are jumped over.
        let resume = self.position.min(self.hashed);
        let (gap, rest) = (self.position - resume, stored.skip(resume));
        (self.position, self.bytes) = (resume, Box::new(rest));
        io::copy(&mut self.take(gap), &mut io::sink()).map(drop).map_err(decode_error)
    }

    pub fn check_unchanged(&self) -> Result<()> {
        self.file.check_unchanged()
    }

    fn read_checked(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let most = (self.size - self.position).min(buffer.len() as u64) as usize;
        if most == 0 {
            return Ok(0);
        }
        let count = self.bytes.read(&mut buffer[..most]).map_err(decode_error)?;
        let start = self.position;
        self.position += count as u64;
        if (start..self.position).contains(&self.hashed) {
            self.hasher.update(&buffer[(self.hashed - start) as usize..count]);
            self.hashed = self.position;
        }
        let is_last = self.position == self.size;
        if is_last {
            self.file.check_unchanged()?;
        }
        if count == 0 || is_last && self.bytes.read(&mut [0]).map_err(decode_error)? > 0 {
            return Err(corrupt(format!("a member has not the {} bytes it claims", self.size)));
        }
        if self.hashed == self.size && self.hasher.clone().finalize() != self.crc {
            return Err(corrupt("a member fails its CRC check"));
        }
        Ok(count)
    }
}

impl Read for Member {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.read_checked(buffer).map_err(io::Error::other)
    }
}
