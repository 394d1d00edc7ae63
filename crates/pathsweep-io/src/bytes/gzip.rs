//! Gzip, as a layer under any format.

use std::io::{self, BufRead, BufReader, Read};

use flate2::bufread::GzDecoder;

use super::ahead::Ahead;
use super::input::Input;
use super::window::MAX_GAP;
use crate::error::invalid;
use pathsweep::__private::phrase;

pub(crate) const MAGIC: &[u8] = b"\x1f\x8b";

/// The bytes that `input` unpacks to.
pub(crate) fn unpack(input: Input, threads: usize) -> Input {
    let sidecars = input.sidecars.clone().unpacked();
    let member = Some(GzDecoder::new(BufReader::with_capacity(64 << 10, input)));
    let mut unpacked = Input::stream(Ahead::new(Gzip { member }, threads));
    unpacked.sidecars = sidecars;
    unpacked
}

/// Reads the members of a gzip file one after another. Zeros may follow each member, as tapes and
/// block devices leave them.
struct Gzip {
    /// The member being read, or `None` after the last.
    member: Option<GzDecoder<BufReader<Input>>>,
}

impl Gzip {
    fn read_members(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.member {
            let count = member.read(buffer)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let has_more = skip_zeros(member.get_mut())?;
            let ended = self.member.take().filter(|_| has_more);
            self.member = ended.map(|member| GzDecoder::new(member.into_inner()));
        }
        Ok(0)
    }
}

/// Skips zero bytes, and tells whether anything follows them. It gives up after [`MAX_GAP`] zeros,
/// and the decoder then refuses the rest as a bad header.
fn skip_zeros(packed: &mut impl BufRead) -> io::Result<bool> {
    let mut skipped = 0;
    loop {
        let bytes = packed.fill_buf()?;
        let zeros = bytes.iter().take_while(|&&byte| byte == 0).count();
        if zeros == 0 || skipped > MAX_GAP {
            return Ok(!bytes.is_empty());
        }
        packed.consume(zeros);
        skipped += zeros as u64;
    }
}

impl Read for Gzip {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.read_members(buffer).map_err(|error| {
            let fault = match error.kind() {
                io::ErrorKind::UnexpectedEof => "cut off".to_owned(),
                io::ErrorKind::InvalidInput => format!("corrupt ({error})"),
                _ => return error,
            };
            let error = invalid(phrase!("the gzip stream is {fault}", fault));
            io::Error::other(error.advise("copy or compress the file again"))
        })
    }
}
