//! UTF-16, as Windows tools write it, turned into UTF-8.

use encoding_rs::{UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;
use pathsweep::Result;

use super::input::Input;
use crate::error::invalid;

/// Converts UTF-16 input to UTF-8, so that digits and separators are ASCII. Any other input but
/// UTF-32, which is refused, is left as it is, so that a file can still be read again.
pub(crate) fn decode(mut input: Input) -> Result<Input> {
    let encoding = match input.peek(4)? {
        [0xff, 0xfe, 0, 0] | [0, 0, 0xfe, 0xff] => {
            return Err(invalid("this text is in UTF-32").advise("save it as UTF-8"));
        }
        [0xff, 0xfe, ..] | [1..=0x7f, 0, 1..=0x7f, 0] => UTF_16LE,
        [0xfe, 0xff, ..] | [0, 1..=0x7f, 0, 1..=0x7f] => UTF_16BE,
        _ => return Ok(input),
    };
    Ok(Input::stream(DecodeReaderBytesBuilder::new().encoding(Some(encoding)).build(input)))
}
