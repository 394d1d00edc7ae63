//! A contest problem: rules, the layout of its input, its output and its limits.

mod alphabet;
mod fields;
mod layout;
mod limits;
mod outline;
mod output;
mod promises;
mod rulebook;
mod write;

use std::borrow::Cow;
use std::path::Path;
use std::time::Duration;

use pathsweep::__private::did_you_mean;
use pathsweep::__private::keys::{Document, Entry, Shape as Stated, read_table};
use pathsweep::{Counting, Result, Rules, Solver, parse_size};

pub(crate) use alphabet::Alphabet;
pub(crate) use fields::{Argument, Field, Fields, Line, Side, Values};
pub(crate) use layout::{Axis, Cases, Format, InputLayout, Shape};
pub(crate) use limits::Culprit;
pub use output::Asked;
pub(crate) use output::{Output, Piece, score_names, solver};
pub(crate) use promises::Promises;
pub use rulebook::Posed;
pub(crate) use rulebook::{Keys, Rulebook, typed};

use crate::files::{Beside, read_toml};
use crate::text::{printable, quote, same_tokens};
use crate::{Case, Checks, Input, Phrase, catalogue, invalid, phrase};

/// A contest problem, from the catalogue or from a user's file.
#[derive(Debug)]
pub struct Problem {
    id: String,
    text: Cow<'static, str>,
    link: String,
    tag: String,
    about: About,
    korean: About,
    example: Option<Example>,
    /// A file may leave the rules out, if the answers are to come from another program.
    rulebook: Option<Rulebook>,
    pub(crate) layout: InputLayout,
    pub(crate) output: Output,
    pub(crate) time: Duration,
    pub(crate) memory: u64,
}

/// What a problem asks, in one language. Either part may be empty.
#[derive(Clone, Debug, Default)]
pub struct About {
    /// The task in one line.
    pub summary: String,
    /// The task, the input and the output, in full.
    pub statement: String,
}

/// An input and its output, as a problem file gives them.
#[derive(Debug)]
pub struct Example {
    /// The input, as the contest would write it.
    pub input: String,
    /// Its right output.
    pub output: String,
}

impl Problem {
    /// The problem that `name` stands for: an id in the catalogue, or else a problem file.
    pub fn load(name: impl AsRef<Path>) -> Result<Self> {
        let path = name.as_ref();
        let name = path.to_string_lossy();
        let (id, text) = match catalogue::file(&name) {
            Some(text) => (name.to_ascii_lowercase(), text.into()),
            None if name.ends_with(".toml") || path.exists() => {
                let stem = path.file_stem().unwrap_or_default().to_string_lossy();
                (stem.into_owned(), read_toml(path)?.into())
            }
            None => return Err(unknown(&name)),
        };
        Self::parse(id, text, path).map_err(|error| error.within(name))
    }

    /// The problem whose file holds `text`.
    pub fn from_text(id: &str, text: &str) -> Result<Self> {
        Self::parse(id.to_owned(), text.to_owned().into(), Path::new(""))
    }

    fn parse(id: String, text: Cow<'static, str>, path: &Path) -> Result<Self> {
        let document = Document::parse(&text)?;
        let root = document.root();
        root.table(&[
            "version",
            "summary",
            "link",
            "tag",
            "statement",
            "ko",
            "example",
            "rules",
            "input",
            "output",
            "limits",
        ])?;
        root.require("version", "`version = 1` on the first line")?;
        let word = |key| root.get(key).map_or(Ok(String::new()), Entry::word);
        let (link, tag, about) = (word("link")?, word("tag")?, about(root, &About::default())?);
        let korean = root.get("ko").map(|table| table.table(&["summary", "statement"]));
        let korean = korean.map_or(Ok(about.clone()), |table| self::about(table?, &about))?;
        let example = root.get("example").map(example).transpose()?;
        let stated = root.get("rules");
        let builder =
            stated.map(|table| read_table(table, &[], &Beside::file(path))).transpose()?;
        let keys = builder.as_ref().map(Keys::of);
        let blocked = stated.and_then(|table| table.get("blocked")).zip(keys.as_ref());
        let blocked = blocked.map(|(value, keys)| wall(value, keys)).transpose()?.flatten();
        let input = root.require("input", "[input] over `rows = [1, 100]`")?;
        let layout = InputLayout::parse(input, keys.as_ref(), blocked)?;
        let rulebook = stated.zip(keys).map(|(table, keys)| rulebook(table, keys, &layout));
        let rulebook = rulebook.transpose()?;
        let output = Output::parse(root.get("output"), rulebook.as_ref(), &layout.fields)?;
        let (time, memory) = limits(root.get("limits"))?;
        drop(document);
        Ok(Self {
            id,
            text,
            link,
            tag,
            about,
            korean,
            example,
            rulebook,
            layout,
            output,
            time,
            memory,
        })
    }

    /// Its id in the catalogue, or its file's name without the extension.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The text of its problem file.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// What it asks, in Korean if that is wanted and the file has it.
    pub fn about(&self, in_korean: bool) -> &About {
        if in_korean { &self.korean } else { &self.about }
    }

    /// Where it was published. It may be empty.
    pub fn link(&self) -> &str {
        &self.link
    }

    /// The idea that it teaches, in a word or two. It may be empty.
    pub fn tag(&self) -> &str {
        &self.tag
    }

    /// The time and the bytes that a native program gets for an input.
    pub fn limits(&self) -> (Duration, u64) {
        (self.time, self.memory)
    }

    /// An input with its output, if the file gives one.
    pub fn example(&self) -> Option<&Example> {
        self.example.as_ref()
    }

    /// What it asks about each grid.
    pub fn asked(&self) -> Asked {
        self.output.asked()
    }

    /// How the example disagrees with the rest of the file, as it may once the rules are edited.
    pub fn example_fault(&self) -> Option<Phrase> {
        let example = self.example.as_ref()?;
        let (mut input, text) = (Input::new(self, Checks::Strict), example.input.as_bytes());
        let output = match self.rulebook {
            Some(_) => input.judge(text, None).map(Some),
            None => input.cases(text).map(|_| None),
        };
        match output {
            Ok(None) => None,
            Ok(Some(output)) if same_tokens(&output, &example.output) => None,
            Ok(Some(output)) => {
                let output = quote(output.trim());
                Some(phrase!("by these rules, the [example]'s output is {output}", output = output))
            }
            Err(error) => {
                let cause = error.message().cause.clone();
                Some(phrase!("the [example]'s input is refused: {cause}", cause = cause))
            }
        }
    }

    /// Whether the file has rules, and so can answer an input.
    pub fn has_rules(&self) -> bool {
        self.rulebook.is_some()
    }

    pub(crate) fn rulebook(&self) -> Result<&Rulebook> {
        self.rulebook.as_ref().ok_or_else(|| {
            invalid(phrase!("{id}: `rules` is missing, so there are no answers; add [rules] over a line such as \
                 `preset = \"descent\"`, or take the answers from your own brute force with \
                 `--against 'COMMAND'` in `stress` or `generate`", id = printable(&self.id)))
        })
    }

    /// The rules of the smallest case. The rules of any other case differ only in their `let`.
    pub fn rules(&self) -> Result<&Rules> {
        self.rulebook().map(Rulebook::rules)
    }

    /// The rules and the grid that `case` comes to.
    pub fn pose<'a>(&'a self, case: &'a Case) -> Result<Posed<'a>> {
        self.rulebook()?.pose(&self.layout, case)
    }

    /// The input that holds `cases`, as the contest would write it.
    pub fn input_text(&self, cases: &[Case]) -> String {
        self.layout.write(cases)
    }

    /// The right output for `cases`.
    pub fn answer(&self, cases: &[Case]) -> Result<String> {
        let line = |(case, number)| self.output.answer(number, &self.pose(case)?, None);
        cases.iter().zip(1..).map(line).collect()
    }

    /// Refuses `cases` unless they keep every limit and promise, and gives the rules' answer if
    /// there are rules.
    pub(crate) fn valid_answer(&self, cases: &[Case]) -> Result<Option<String>> {
        for case in cases {
            if let Some(breach) = self.layout.breach(case) {
                return Err(invalid(breach.message));
            }
            if let Some(breach) = self.count_breach(case)? {
                return Err(invalid(breach));
            }
        }
        self.has_rules().then(|| self.answer(cases)).transpose()
    }

    /// How `case` breaks the promise `max-count`, if it does. With no rules, nothing is counted.
    pub(crate) fn count_breach(&self, case: &Case) -> Result<Option<Phrase>> {
        let most = self.layout.promises.max_count.filter(|_| self.has_rules());
        let Some(most) = most else { return Ok(None) };
        let posed = self.pose(case)?;
        let count = Solver::new(posed.rules()).threads(1).count(posed.grid(), Counting::all())?;
        let is_within = count.to_u64().is_some_and(|count| count <= most);
        Ok((!is_within).then(|| phrase!("the grid has over {most} paths", most = most)))
    }
}

fn unknown(name: &str) -> pathsweep::Error {
    let by_number = catalogue().find(|id| id.ends_with(&format!("-{name}")));
    let cause = phrase!("unknown problem {name}", name = quote(name));
    invalid(did_you_mean(cause, by_number.unwrap_or(name), catalogue()))
        .advise("give a .toml file, or an id that `pathsweep problems` lists")
}

/// The summary and the statement in `table`. What it lacks comes from `fallback`.
fn about(table: Entry, fallback: &About) -> Result<About> {
    let word = |key, other: &String| table.get(key).map_or(Ok(other.clone()), Entry::word);
    Ok(About {
        summary: word("summary", &fallback.summary)?,
        statement: word("statement", &fallback.statement)?,
    })
}

/// The rules whose `keys` were read from `table`.
fn rulebook(table: Entry, keys: Keys, layout: &InputLayout) -> Result<Rulebook> {
    if layout.has_grid() == keys.get("size").is_some() {
        return Err(table.error(
            "they need one grid: either a line such as \"grid[N][M]\" under [input], or `size`",
        ));
    }
    let rulebook = Rulebook::new(keys, layout).map_err(|error| table.locate(error))?;
    let rules = rulebook.rules();
    if !rules.grids().is_empty() || rules.needs_map() {
        return Err(table.error(
            "a contest's input is one plain grid, so these rules cannot name other grids or a \
             map; write numbers and cells, or use `pathsweep solve`",
        ));
    }
    Ok(rulebook)
}

fn example(table: Entry) -> Result<Example> {
    table.table(&["input", "output"])?;
    let text = |key| table.require(key, &format!("`{key} = \"1 2\"`"))?.word();
    Ok(Example { input: text("input")?, output: text("output")? })
}

/// The value that `blocked` makes a wall, unless it is a formula.
fn wall(value: Entry, keys: &Keys) -> Result<Option<i64>> {
    let number = match keys.get("blocked") {
        Some(Stated::Text(text)) if text.starts_with("where ") => return Ok(None),
        Some(Stated::Number(number)) => number.to_i64(),
        _ => None,
    };
    number.map(Some).ok_or_else(|| value.expected("a whole number, as every cell of a problem is"))
}

fn limits(table: Option<Entry>) -> Result<(Duration, u64)> {
    let table = table.map(|table| table.table(&["seconds", "memory"])).transpose()?;
    let seconds = |value: Entry| {
        let seconds =
            value.word()?.parse().ok().filter(|seconds| (0.001..=86_400.0).contains(seconds));
        seconds.ok_or_else(|| value.expected("a number from 0.001 to 86400"))
    };
    // A bare 256 is more likely a slip for 256M than a count of bytes.
    let memory = |value: Entry| {
        let bytes = parse_size(&value.word()?).ok().filter(|&bytes| bytes >= 1 << 20);
        bytes.ok_or_else(|| value.expected("a size of 1M or more with its unit, such as \"256M\""))
    };
    let get = |key| table.and_then(|table| table.get(key));
    Ok((
        Duration::from_secs_f64(get("seconds").map_or(Ok(2.0), seconds)?),
        get("memory").map_or(Ok(256 << 20), memory)? as u64,
    ))
}
