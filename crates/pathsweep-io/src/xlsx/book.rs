//! What the sheets of a workbook share: their names, its strings, and which styles show dates.

use std::collections::{BTreeSet, HashMap};

use pathsweep::__private::phrase;
use pathsweep::{Error, Result};

use super::xml::{Node, Xml};
use crate::bytes::limits::Need;
use crate::bytes::zip::Archive;
use crate::error::{corrupt, invalid};

/// The most sheets, relations, number formats or styles. Excel stops at 65,490 styles.
const MAX_ITEMS: usize = 1 << 17;
/// The most bytes in a name or a path.
const MAX_NAME: usize = 255;

pub(super) struct Tab {
    pub name: String,
    pub part: String,
    pub is_hidden: bool,
}

#[derive(Default)]
pub(super) struct Book {
    /// The worksheets, in order.
    pub tabs: Vec<Tab>,
    /// Whether its writer left the formulas for a spreadsheet to work out.
    pub is_uncomputed: bool,
    strings: String,
    string_ends: Vec<usize>,
    date_styles: Vec<bool>,
}

/// A link from one part to another.
struct Relation {
    /// The last word of its type, such as `worksheet`.
    role: String,
    part: String,
}

impl Book {
    /// The part that lists the sheets, if the archive is a workbook.
    pub fn main_part(archive: &Archive) -> Result<Option<String>> {
        if archive.find("_rels/.rels").is_none() {
            return Ok(archive.find("xl/workbook.xml").map(|entry| entry.name.clone()));
        }
        let mut links = relations(archive, "")?.into_values();
        let main = links.find(|link| link.role == "officeDocument").map(|link| link.part);
        let is_other = |part: &String| part.starts_with("word/") || part.starts_with("ppt/");
        Ok(main.filter(|part| part.ends_with(".xml") && !is_other(part)))
    }

    pub fn read(archive: &Archive, main: &str, memory: usize) -> Result<Self> {
        let (links, mut book) = (relations(archive, main)?, Self::default());
        Xml::open(archive, main)?.for_each(|element, _| {
            if element.is("calcPr") {
                let [on_load] = element.get(["fullCalcOnLoad"])?;
                book.is_uncomputed = matches!(on_load.as_deref(), Some("1" | "true"));
            } else if element.is("sheet")
                && let [Some(name), Some(id), state] = element.get(["name", "id", "state"])?
            {
                let link = links.get(&*id).ok_or_else(|| corrupt("a sheet is missing"))?;
                check_item(book.tabs.len(), &name)?;
                let is_hidden = state.is_some_and(|state| state != "visible");
                if link.role == "worksheet" {
                    book.tabs.push(Tab { name: name.into(), part: link.part.clone(), is_hidden });
                }
            }
            Ok(())
        })?;
        let part = |role| {
            let link = links.values().find(|link| link.role == role);
            let present = link.filter(|link| archive.find(&link.part).is_some());
            present.map(|link| Xml::open(archive, &link.part)).transpose()
        };
        if let Some(xml) = part("sharedStrings")? {
            book.read_strings(xml, memory)?;
        }
        if let Some(xml) = part("styles")? {
            book.date_styles = date_styles(xml)?;
        }
        Ok(book)
    }

    fn read_strings(&mut self, mut xml: Xml, memory: usize) -> Result<()> {
        let (mut text, mut needed) = (String::new(), 0);
        while let Some(node) = xml.next()? {
            if matches!(node, Node::Open(element) if element.is("si")) {
                xml.read_value(&mut text, true)?;
                needed += (text.len() + size_of::<usize>()) as u128;
                // Past the budget, strings are only counted, so that the error can name a budget
                // that would do.
                if needed <= memory as u128 {
                    self.strings.push_str(&text);
                    self.string_ends.push(self.strings.len());
                }
            }
        }
        Need { bytes: needed, shape: None }.afford("the workbook's text", memory)
    }

    /// The rows of `tab` that the workbook marks as the totals of a table.
    pub fn total_rows(archive: &Archive, tab: &Tab) -> Result<Vec<usize>> {
        let mut rows = Vec::new();
        if archive.find(&relations_part(&tab.part).1).is_none() {
            return Ok(rows);
        }
        let links = relations(archive, &tab.part)?.into_values();
        let tables: BTreeSet<_> =
            links.filter(|link| link.role == "table").map(|link| link.part).collect();
        for table in tables {
            Xml::open(archive, &table)?.for_each(|element, depth| {
                if depth == 0
                    && let [Some(range), Some(count)] = element.get(["ref", "totalsRowCount"])?
                    && count != "0"
                {
                    let last = range.rsplit(|c: char| !c.is_ascii_digit()).next();
                    rows.extend(last.and_then(|row| row.parse::<usize>().ok()));
                }
                Ok(())
            })?;
        }
        rows.sort_unstable();
        Ok(rows)
    }

    /// The bytes that its text takes.
    pub fn memory(&self) -> usize {
        self.strings.len() + size_of_val(&self.string_ends[..])
    }

    pub fn string(&self, index: usize) -> Option<&str> {
        let end = *self.string_ends.get(index)?;
        Some(&self.strings[index.checked_sub(1).map_or(0, |last| self.string_ends[last])..end])
    }

    pub fn shows_date(&self, style: usize) -> bool {
        self.date_styles.get(style) == Some(&true)
    }
}

fn check_item(count: usize, name: &str) -> Result<()> {
    if count >= MAX_ITEMS || name.len() > MAX_NAME {
        return Err(corrupt("it has too many sheets or styles, or too long a name"));
    }
    Ok(())
}

/// The folder of `part`, and the part that lists its links.
fn relations_part(part: &str) -> (&str, String) {
    let (folder, file) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
    (folder, format!("{folder}_rels/{file}.rels"))
}

/// The links from `part` to others in the archive, by id.
fn relations(archive: &Archive, part: &str) -> Result<HashMap<String, Relation>> {
    let ((folder, list), mut links) = (relations_part(part), HashMap::new());
    Xml::open(archive, &list)?.for_each(|element, _| {
        if let [Some(id), Some(kind), Some(target), mode] =
            element.get(["Id", "Type", "Target", "TargetMode"])?
            && mode.is_none_or(|mode| mode != "External")
        {
            [&id, &kind, &target].into_iter().try_for_each(|text| check_item(links.len(), text))?;
            let role = kind.rsplit('/').next().unwrap_or_default().into();
            links.insert(id.into(), Relation { role, part: resolve(folder, &target) });
        }
        Ok(())
    })?;
    Ok(links)
}

fn resolve(folder: &str, target: &str) -> String {
    let base = if target.starts_with('/') { "" } else { folder };
    let mut path = Vec::new();
    for step in base.split('/').chain(target.split(['/', '\\'])) {
        match step {
            "" | "." => {}
            ".." => drop(path.pop()),
            _ => path.push(step),
        }
    }
    path.join("/")
}

/// For each style of cell, whether it shows its number as a date or a time.
fn date_styles(xml: Xml) -> Result<Vec<bool>> {
    let (mut custom, mut styles) = (HashMap::new(), Vec::new());
    let (mut in_formats, mut in_styles) = (false, false);
    xml.for_each(|element, depth| {
        if depth == 1 {
            (in_formats, in_styles) = (element.is("numFmts"), element.is("cellXfs"));
        } else if depth == 2 && (in_formats || in_styles) {
            check_item(custom.len().max(styles.len()), "")?;
            let [id, code] = element.get(["numFmtId", "formatCode"])?;
            let id: u32 = id.and_then(|id| id.parse().ok()).unwrap_or(0);
            match code {
                Some(code) => drop(custom.insert(id, is_date_format(&code))),
                None if in_styles => styles.push(id),
                None => {}
            }
        }
        Ok(())
    })?;
    let is_built_in = |id| matches!(id, 14..=22 | 27..=36 | 45..=47 | 50..=58 | 71..=81);
    Ok(styles.into_iter().map(|id| custom.get(&id).copied().unwrap_or(is_built_in(id))).collect())
}

fn is_date_format(code: &str) -> bool {
    let is_unit = |c: char| "ymdhsYMDHS".contains(c);
    // Korean Excel spells `General` like this.
    let mut rest = code.trim_start_matches("G/표준").chars();
    while let Some(c) = rest.next() {
        match c {
            '"' => drop(rest.find(|&c| c == '"')),
            '\\' | '_' | '*' => drop(rest.next()),
            // A colour, a currency or a condition, unless it is elapsed time, like `[h]`.
            '[' => {
                let inside: String = rest.by_ref().take_while(|&c| c != ']').collect();
                if !inside.is_empty() && inside.chars().all(is_unit) {
                    return true;
                }
            }
            _ if is_unit(c) => return true,
            _ => {}
        }
    }
    false
}

/// What to say of a zip archive that is not a workbook.
pub(super) fn not_a_workbook(archive: &Archive) -> Error {
    let has = |end: &str| archive.entries.iter().any(|entry| entry.name.ends_with(end));
    let (what, remedy) = if has("mimetype") && has("content.xml") {
        ("an OpenDocument file (.ods)", "save it as .xlsx or CSV")
    } else if has("workbook.bin") {
        ("a binary workbook (.xlsb)", "save it as .xlsx or CSV")
    } else if has(".iwa") {
        ("an Apple Numbers file", "export it as .xlsx or CSV")
    } else if has("word/document.xml") || has("ppt/presentation.xml") {
        ("a Word or PowerPoint file", "paste the table into a sheet, or save it as CSV")
    } else if has("data.pkl") {
        ("a PyTorch file", "save `tensor.numpy()` with `numpy.save`")
    } else {
        ("a zip archive with no workbook in it", "unpack it, or pipe the grid from `unzip -p`")
    };
    invalid(phrase!("this is {what}, which cannot be read", what)).advise(remedy)
}

#[cfg(test)]
mod tests {
    use super::is_date_format;

    #[test]
    fn units_and_colours_are_not_dates() {
        for code in ["yyyy-mm-dd", "[h]", "[$-409]d\\-mmm", "h:mm AM/PM", "\"on\" D"] {
            assert!(is_date_format(code), "{code}");
        }
        for code in ["General", "0.0\" days\"", "[Red]0;[Magenta]-0", "0\\m", "0.0E+00", "[$USD] 0"]
        {
            assert!(!is_date_format(code), "{code}");
        }
    }
}
