//! Statements, in the three languages.

use super::Target::{self, Cpp, Java, Python};
use super::term::{Term, Type};

/// The type of a variable.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Storage {
    Number(Type),
    /// A count of paths. It may wrap round on the way to an answer that fits.
    Count,
    /// An array of so many dimensions.
    Numbers(usize),
    Letters(usize),
    Counts,
    Bytes,
}

pub(super) const INT: Storage = Storage::Number(Type::Int);
pub(super) const LONG: Storage = Storage::Number(Type::Long);

/// The text of a program that is being written.
pub(super) struct Code {
    pub target: Target,
    text: String,
    depth: usize,
}

impl Code {
    pub fn new(target: Target) -> Self {
        Self { target, text: String::new(), depth: usize::from(target == Java) }
    }

    pub fn into_text(self) -> String {
        self.text
    }

    /// The one of three spellings that is this language's.
    pub fn pick<T>(&self, cpp: T, java: T, python: T) -> T {
        self.target.pick(cpp, java, python)
    }

    pub fn line(&mut self, text: &str) {
        self.text += &format!("{}{text}\n", "    ".repeat(self.depth));
    }

    /// Leaves the usual room between functions.
    pub fn gap(&mut self) {
        let gap = self.pick("\n\n", "\n\n", "\n\n\n");
        if !self.text.is_empty() {
            self.text = self.text.trim_end().to_owned() + gap;
        }
    }

    /// A comment, in lines that fit the page.
    pub fn comment(&mut self, text: &str) {
        // A backslash would join two lines of C++, and begin an escape in Java.
        let is_plain = |c: char| {
            (c.is_ascii_graphic() && c != '\\') || (self.target != Java && c.is_alphanumeric())
        };
        let text: String = text.chars().map(|c| if is_plain(c) { c } else { ' ' }).collect();
        let lead =
            self.pick("//", "//", "#").to_owned() + &text[..text.len() - text.trim_start().len()];
        let mut line = lead.clone();
        for word in text.split_whitespace() {
            if line.len() + word.len() > 92 && line != lead {
                self.line(&std::mem::replace(&mut line, lead.clone()));
            }
            line = format!("{line} {word}");
        }
        self.line(line.trim_end());
    }

    pub fn statement(&mut self, text: &str) {
        self.line(&format!("{text}{}", self.pick(";", ";", "")));
    }

    pub fn open(&mut self, head: &str) {
        self.line(&format!("{head}{}", self.pick(" {", " {", ":")));
        self.depth += 1;
    }

    pub fn close(&mut self) {
        self.depth -= 1;
        if self.target != Python {
            self.line("}");
        }
    }

    pub fn close_all(&mut self, count: usize) {
        (0..count).for_each(|_| self.close());
    }

    fn head(&self, keyword: &str, test: &str) -> String {
        if self.target == Python {
            format!("{keyword} {test}")
        } else {
            format!("{keyword} ({test})")
        }
    }

    pub fn open_if(&mut self, test: &str) {
        self.open(&self.head("if", test));
    }

    pub fn open_while(&mut self, test: &str) {
        self.open(&self.head("while", test));
    }

    /// Closes an `if`, and opens what follows it: with a `test`, another `if`.
    pub fn otherwise(&mut self, test: Option<&str>) {
        self.depth -= 1;
        let head = test
            .map_or("else".into(), |test| self.head(self.pick("else if", "else if", "elif"), test));
        self.open(&format!("{}{head}", self.pick("} ", "} ", "")));
    }

    /// One statement under a test that is already text.
    pub fn only_if(&mut self, test: &str, statement: &str) {
        let line = format!("{} {statement};", self.head("if", test));
        if self.target != Python && line.len() + 4 * self.depth <= 100 {
            return self.line(&line);
        }
        self.open_if(test);
        self.statement(statement);
        self.close();
    }

    /// One statement under a test, which is left out if it is constant.
    pub fn when(&mut self, test: &Term, statement: &str) {
        match test.constant() {
            Some(0) => {}
            Some(_) => self.statement(statement),
            None => self.only_if(&test.text, statement),
        }
    }

    /// Opens a loop from `low` up to before `end`.
    pub fn count_up(&mut self, name: &str, low: &Term, end: &Term) {
        let kind = self.spell(Storage::Number(low.kind.wider(end.kind)));
        self.open(&match self.target {
            Python if low.constant() == Some(0) => format!("for {name} in range({end})"),
            Python => format!("for {name} in range({low}, {end})"),
            _ => format!("for ({kind} {name} = {low}; {name} < {}; {name}++)", end.operand()),
        });
    }

    /// Opens a loop from before `end` down to 0.
    pub fn count_down(&mut self, name: &str, end: &Term) {
        self.open(&match self.target {
            Python => format!("for {name} in reversed(range({end}))"),
            _ => format!("for (int {name} = {}; {name} >= 0; {name}--)", end.plus(-1)),
        });
    }

    pub fn spell(&self, storage: Storage) -> String {
        let nested = |item: &str, depth: usize| match self.target {
            Java => format!("{item}{}", "[]".repeat(depth)),
            _ => format!("{}{item}{}", "vector<".repeat(depth), ">".repeat(depth)),
        };
        let (long, count) =
            (self.pick("long long", "long", ""), self.pick("unsigned long long", "long", ""));
        match storage {
            Storage::Number(Type::Truth) => self.pick("bool", "boolean", "").into(),
            Storage::Number(Type::Long) => long.into(),
            Storage::Number(_) => "int".into(),
            Storage::Count => count.into(),
            Storage::Numbers(depth) => nested(long, depth),
            Storage::Letters(depth) if self.target == Java => nested("char", depth),
            Storage::Letters(depth) => nested("string", depth - 1),
            Storage::Counts => nested(count, 1),
            Storage::Bytes => nested(self.pick("char", "byte", ""), 1),
        }
    }

    /// Declares a variable outside every function. Python needs nothing.
    pub fn global(&mut self, storage: Storage, names: &str) {
        if self.target != Python {
            self.statement(&format!(
                "{}{} {names}",
                self.pick("", "static ", ""),
                self.spell(storage)
            ));
        }
    }

    /// Lets a function assign to these globals. Only Python needs a statement for that.
    pub fn assigns(&mut self, names: &[&str]) {
        if self.target == Python && !names.is_empty() {
            self.line(&format!("global {}", names.join(", ")));
        }
    }

    pub fn declare(&mut self, storage: Storage, name: &str, value: impl std::fmt::Display) {
        let kind = if self.target == Python { String::new() } else { self.spell(storage) + " " };
        self.statement(&format!("{kind}{name} = {value}"));
    }

    pub fn assign(&mut self, name: &str, value: impl std::fmt::Display) {
        self.statement(&format!("{name} = {value}"));
    }

    /// Opens a function, after a comment that says what it is for.
    pub fn function(
        &mut self,
        about: &str,
        gives: Option<Storage>,
        name: &str,
        takes: &[(Storage, String)],
    ) {
        self.gap();
        if !about.is_empty() {
            self.comment(about);
        }
        let parameter = |(storage, name): &(Storage, String)| match self.target {
            Python => name.clone(),
            _ => format!("{} {name}", self.spell(*storage)),
        };
        let takes = takes.iter().map(parameter).collect::<Vec<_>>().join(", ");
        let gives = gives.map_or("void".into(), |gives| self.spell(gives));
        self.open(&match self.target {
            Cpp => format!("static inline {gives} {name}({takes})"),
            Java => format!("static {gives} {name}({takes})"),
            Python => format!("def {name}({takes})"),
        });
    }

    /// Makes `name` an array of `length` items, each of them `item`.
    pub fn allocate(&mut self, storage: Storage, name: &str, length: &Term, item: &str) {
        let kind = self.spell(storage);
        match self.target {
            Cpp => self.statement(&format!("{name}.assign({length}, {item})")),
            Python => self.assign(name, format!("[{item}] * {}", length.atom())),
            Java => {
                self.assign(
                    name,
                    format!("new {}[{}]", kind.trim_end_matches("[]"), length.index()),
                );
                if item != "0" {
                    self.statement(&format!("Arrays.fill({name}, {item})"));
                }
            }
        }
    }

    /// Sets `length` items of `name` to `item`, from the place `start` on.
    pub fn refill(&mut self, name: &str, start: &str, length: &Term, item: &str) {
        let length = length.index();
        self.statement(&match self.target {
            Cpp => format!("fill_n({name}.begin() + {start}, {length}, {item})"),
            Java => format!("Arrays.fill({name}, {start}, {start} + {length}, {item})"),
            Python => {
                format!("{name}[{start} : {start} + {length}] = [{item}] * {}", length.atom())
            }
        });
    }

    /// A constant array of integers, in any number of dimensions, from its `[1, 2]` spelling.
    pub fn constant(&mut self, name: &str, depth: usize, kind: Type, items: &str) {
        let (item, braced) =
            (self.spell(Storage::Number(kind)), items.replace('[', "{").replace(']', "}"));
        self.statement(&match self.target {
            Cpp if depth == 1 => format!("const {item} {name}[] = {braced}"),
            Cpp => format!("const {} {name} = {braced}", self.spell(Storage::Numbers(depth))),
            Java => format!("static final {item}{} {name} = {braced}", "[]".repeat(depth)),
            Python => format!("{name} = {items}"),
        });
    }

    /// `text` as a string literal of this language, escaped so that no part of it can act as code.
    pub fn literal(&self, text: &str) -> String {
        let escaped = text.chars().map(|character| match (character, self.target) {
            ('"' | '\\', _) | ('?', Cpp) => format!("\\{character}"),
            (' '..='~', _) => character.to_string(),
            (..='\x7f', _) => format!("\\{:03o}", u32::from(character)),
            (_, Cpp) => character.to_string().bytes().map(|byte| format!("\\{byte:03o}")).collect(),
            (_, Java) => character
                .encode_utf16(&mut [0; 2])
                .iter()
                .map(|unit| format!("\\u{unit:04x}"))
                .collect(),
            (_, Python) => format!("\\U{:08x}", u32::from(character)),
        });
        format!("\"{}\"", escaped.collect::<String>())
    }
}
