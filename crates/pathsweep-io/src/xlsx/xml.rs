//! The XML parts of a workbook, as a stream of elements in bounded memory.

use std::borrow::Cow;
use std::io::{self, BufReader, Read, Take};
use std::sync::Arc;

use pathsweep::__private::phrase;
use pathsweep::{Error, Result};
use quick_xml::escape::{resolve_xml_entity, unescape};
use quick_xml::events::{BytesStart, Event};

use crate::bytes::input::Input;
use crate::bytes::utf16;
use crate::bytes::zip::Archive;
use crate::error::{corrupt, decode_error, invalid, quote};

/// The most bytes in a tag, or in the text between two.
const MAX_TOKEN: u64 = 1 << 20;
const MAX_DEPTH: usize = 64;
/// A part may unpack to this size, or to [`MAX_RATIO`] times what it takes in the file.
const ANY_RATIO_UP_TO: u64 = 16 << 20;
/// The most times its packed size that a large part may unpack to. Even a sheet of one repeated
/// number comes to only about 30.
const MAX_RATIO: u64 = 100;
/// The most bytes that are kept of a cell's text. Longer text cannot be a number, and is needed
/// only to be quoted in a message.
const MAX_TEXT: usize = 400;

pub(super) struct Xml {
    events: quick_xml::Reader<Take<BufReader<Input>>>,
    buffer: Vec<u8>,
    depth: usize,
}

pub(super) enum Node<'a> {
    Open(Element<'a>),
    Text(Cow<'a, str>),
    Close,
    Other,
}

pub(super) struct Element<'a>(BytesStart<'a>);

impl Element<'_> {
    pub fn is(&self, name: &str) -> bool {
        self.0.local_name().as_ref() == name
    }

    /// The values of the attributes `names`, whatever their prefixes.
    pub fn get<const N: usize>(&self, names: [&str; N]) -> Result<[Option<Cow<'_, str>>; N]> {
        let mut values = [const { None }; N];
        for attribute in self.0.attributes().with_checks(false) {
            let attribute = attribute.map_err(corrupt)?;
            let key = attribute.key.local_name();
            if let Some(at) = names.iter().position(|&name| name == key.as_ref()) {
                values[at] = Some(match attribute.value {
                    value if !value.contains('&') => value,
                    value => unescape(&value).map_err(corrupt)?.into_owned().into(),
                });
            }
        }
        Ok(values)
    }
}

impl Xml {
    pub fn open(archive: &Archive, part: &str) -> Result<Self> {
        let name = quote(part.as_bytes());
        let entry = archive.find(part).ok_or_else(|| corrupt(format!("{name} is missing")))?;
        if entry.size > ANY_RATIO_UP_TO && entry.size / MAX_RATIO > entry.packed_size {
            return Err(invalid(phrase!(
                "{name} unpacks to over {max_ratio} times its size, like a compression bomb",
                name,
                max_ratio = MAX_RATIO
            ))
            .advise("if the workbook is sound, save the sheet as CSV"));
        }
        let bytes = utf16::decode(Input::stream(archive.read(entry)?))?;
        let bytes = BufReader::with_capacity(32 << 10, bytes);
        let mut events = quick_xml::Reader::from_reader(bytes.take(MAX_TOKEN));
        events.config_mut().expand_empty_elements = true;
        Ok(Self { events, buffer: Vec::new(), depth: 0 })
    }

    /// How many elements are open.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// The next node, or `None` at the end, by which time the part's checksum has been tested.
    pub fn next(&mut self) -> Result<Option<Node<'_>>> {
        self.buffer.clear();
        self.events.get_mut().set_limit(MAX_TOKEN);
        let event = self.events.read_event_into(&mut self.buffer);
        if self.events.get_ref().limit() == 0 {
            return Err(corrupt("a piece of its XML is past the limit of 1 MiB"));
        }
        Ok(Some(match event.map_err(xml_error)? {
            Event::Start(_) if self.depth == MAX_DEPTH => {
                return Err(corrupt(format!("its XML is nested over {MAX_DEPTH} deep")));
            }
            Event::Start(start) => {
                self.depth += 1;
                Node::Open(Element(start))
            }
            Event::End(_) => {
                self.depth = self.depth.saturating_sub(1);
                Node::Close
            }
            Event::Text(text) => Node::Text(text.into_inner()),
            Event::CData(text) => Node::Text(text.into_inner()),
            Event::GeneralRef(name) => {
                Node::Text(match name.resolve_char_ref().map_err(xml_error)? {
                    Some(character) => character.to_string().into(),
                    None => resolve_xml_entity(&name).unwrap_or("\u{fffd}").into(),
                })
            }
            Event::Eof if self.depth > 0 => return Err(corrupt("its XML stops short")),
            Event::Eof => return Ok(None),
            _ => Node::Other,
        }))
    }

    /// Calls `visit` on each element that is left, with its depth.
    pub fn for_each(
        mut self,
        mut visit: impl FnMut(&Element<'_>, usize) -> Result<()>,
    ) -> Result<()> {
        loop {
            let depth = self.depth;
            match self.next()? {
                Some(Node::Open(element)) => visit(&element, depth)?,
                Some(_) => {}
                None => return Ok(()),
            }
        }
    }

    /// Reads to the end of the cell or string that has just opened, and puts its value in `text`.
    /// Tells whether it has a formula. Some writers give a cell both a `v` and inline text, and
    /// then `is_inline` says which counts.
    pub fn read_value(&mut self, text: &mut String, is_inline: bool) -> Result<bool> {
        let (inside, mut has_formula) = (self.depth, false);
        // A phonetic guide has text too, which is no part of the value.
        let mut guide = None;
        // Whether the open element holds the value, and if so whether it is the one that counts.
        let (mut counts, mut has_counted) = (None, false);
        text.clear();
        while self.depth >= inside {
            let depth = self.depth;
            guide = guide.filter(|&outside| depth > outside);
            match self.next()? {
                Some(Node::Open(element)) if element.is("rPh") => guide = Some(depth),
                Some(Node::Open(element)) => {
                    let is_value = guide.is_none() && (element.is("v") || element.is("t"));
                    counts = is_value.then(|| element.is("t") == is_inline);
                    has_formula |= !is_value && element.is("f");
                }
                Some(Node::Text(piece)) if counts == Some(true) => {
                    if !std::mem::replace(&mut has_counted, true) {
                        text.clear();
                    }
                    text.push_str(&piece);
                }
                Some(Node::Text(piece)) if counts.is_some() && !has_counted => {
                    text.push_str(&piece)
                }
                Some(Node::Close) => counts = None,
                _ => {}
            }
            if text.len() > MAX_TEXT + '…'.len_utf8() {
                text.truncate(text.floor_char_boundary(MAX_TEXT));
                text.push('…');
            }
        }
        Ok(has_formula)
    }
}

fn xml_error(error: quick_xml::Error) -> Error {
    match error {
        quick_xml::Error::Io(error) => {
            decode_error(Arc::try_unwrap(error).unwrap_or_else(io::Error::other))
        }
        other => corrupt(format!(
            "its XML is malformed ({:.100})",
            other.to_string().escape_debug().to_string()
        )),
    }
}
