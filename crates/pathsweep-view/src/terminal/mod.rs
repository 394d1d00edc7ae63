//! A lesson as text. Colour only adds to what the characters already say.

mod tables;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use tables::{Line, Slot, grid, legend, scores};

use crate::language::say;
use crate::words::Words;
use crate::{Language, Lesson};

const PROSE_WIDTH: usize = 84;
const INDENT: &str = "  ";

const PLAIN: Style = Style::new();
const HEADING: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
const PATH: Style = AnsiColor::Green.on_default().bold();
const FORMULA: Style = AnsiColor::Cyan.on_default();

/// Where text is going.
#[derive(Clone, Copy, Debug, Default)]
pub struct Terminal {
    /// Whether to use ANSI colours.
    pub has_colour: bool,
    /// The columns that there are room for; a wider table is cut into panels.
    pub width: Option<usize>,
    /// The language of the text.
    pub language: Language,
}

impl Terminal {
    /// The rules, the recurrence, the table, the path and the work saved.
    pub fn show(self, lesson: &Lesson) -> String {
        let mut screen = Screen { terminal: self, text: String::new() };
        let goals: Vec<_> = Words::each(&lesson.explanation, self.language).collect();
        let (first, title) = (&goals[0], lesson.heading(self.language));
        screen.text += &screen.paint(HEADING, &format!("{title}: {}", first.size()));
        screen.text.push('\n');
        for words in &goals {
            let goal = if goals.len() > 1 { format!(" ({})", words.name()) } else { "".into() };
            screen.method(words, &goal, first);
            screen.tables(words, &goal);
            screen.answer(words, &goal);
        }
        let work = first.work();
        if !work.is_empty() {
            screen.heading(&say!(first, "heading.work"));
            work.iter().for_each(|text| screen.prose(text));
        }
        screen.text
    }
}

/// The text of a lesson so far, and the terminal that it is laid out for.
struct Screen {
    terminal: Terminal,
    text: String,
}

impl Screen {
    /// The rules and the recurrence, but for what the `first` goal has already said.
    fn method(&mut self, words: &Words, goal: &str, first: &Words) {
        let (sentences, is_first) = (words.rule_sentences(), std::ptr::eq(words, first));
        if is_first || sentences != first.rule_sentences() {
            self.heading(&(say!(words, "heading.rules") + if is_first { "" } else { goal }));
            self.prose(&sentences.join(" "));
        }
        let (method, formula) = (words.method(), words.formula());
        if is_first || method != first.method() {
            self.heading(&(words.method_title() + if formula.is_empty() { "" } else { goal }));
            self.prose(&method.join(" "));
        }
        if !formula.is_empty() {
            self.text.push('\n');
            formula.iter().for_each(|line| self.line(&self.paint(FORMULA, line)));
        }
    }

    fn tables(&mut self, words: &Words, goal: &str) {
        if !words.counts_every_path() {
            self.heading(&(say!(words, "heading.grid") + goal));
            self.table(&grid(words));
        }
        let title = match words.counts() {
            Some(_) => "heading.counts",
            None if words.is_search() => "heading.final-scores",
            None => "heading.scores",
        };
        self.heading(&(say!(words, title) + goal));
        let table = scores(words);
        self.table(&table);
        let notes = [legend(words, &table)].into_iter().chain(words.notes());
        for (index, text) in notes.filter(|text| !text.is_empty()).enumerate() {
            self.text += if index == 0 { "\n" } else { "" };
            self.prose(&text);
        }
    }

    fn answer(&mut self, words: &Words, goal: &str) {
        if let Some(total) = words.total() {
            self.heading(&(say!(words, "heading.total") + goal));
            return self.result(&total);
        }
        let Some(path) = &words.working.path else {
            self.heading(&(say!(words, "heading.no-path") + goal));
            return self.prose(&words.no_path().unwrap_or_default());
        };
        self.heading(&say!(words, "heading.path", best = words.best()));
        self.prose(&words.route(path));
        self.result(&words.sum(path));
        let refusal = (0..path.entries.len()).find_map(|visit| words.refusal(path, visit));
        let remarks = words.tie().into_iter().chain(refusal.map(|refusal| refusal.text));
        remarks.for_each(|text| self.prose(&text));
    }

    fn result(&mut self, sum: &str) {
        wrap(sum, self.room()).iter().for_each(|line| self.line(&self.paint(PATH, line)));
    }

    fn room(&self) -> usize {
        self.terminal.width.map_or(usize::MAX, |width| width.saturating_sub(INDENT.len()))
    }

    fn paint(&self, style: Style, text: &str) -> String {
        if self.terminal.has_colour { format!("{style}{text}{style:#}") } else { text.to_owned() }
    }

    fn heading(&mut self, text: &str) {
        self.text += &format!("\n{}\n", self.paint(HEADING, text));
    }

    fn line(&mut self, text: &str) {
        self.text += format!("{INDENT}{text}").trim_end();
        self.text.push('\n');
    }

    fn prose(&mut self, text: &str) {
        wrap(text, self.room().min(PROSE_WIDTH - INDENT.len()))
            .iter()
            .for_each(|line| self.line(line));
    }

    fn table(&mut self, lines: &[Line]) {
        let slots = || lines.iter().flat_map(|(_, slots)| slots);
        let cols = lines[0].1.len();
        let margin = widest(lines.iter().map(|(label, _)| label));
        let arrows = widest(slots().map(|slot| &slot.arrow));
        let arrows = if arrows > 0 { arrows + 1 } else { 0 };
        let figures = widest(slots().map(|slot| &slot.figure)).max((cols - 1).to_string().len());
        let per_panel = (self.room().saturating_sub(margin) / (arrows + figures + 3)).max(1);
        for first in (0..cols).step_by(per_panel) {
            if first > 0 {
                self.text.push('\n');
            }
            let numbers =
                (first..cols.min(first + per_panel)).map(|col| Slot::faint(&col.to_string()));
            let header = (String::new(), numbers.collect::<Vec<_>>());
            for (index, (label, slots)) in [&header].into_iter().chain(lines).enumerate() {
                let mut text = self.paint(FAINT, &format!("{label:margin$}"));
                let skipped = if index == 0 { 0 } else { first };
                for Slot { arrow, figure, style } in slots.iter().skip(skipped).take(per_panel) {
                    let (open, close) = if *style == PATH { ('[', ']') } else { (' ', ' ') };
                    let slot = format!(" {open}{arrow:arrows$}{figure:>figures$}{close}");
                    text += &self.paint(*style, &slot);
                }
                self.line(&text);
            }
        }
    }
}

fn widest<'a>(texts: impl Iterator<Item = &'a String>) -> usize {
    texts.map(|text| text.chars().count()).max().unwrap_or(0)
}

/// Breaks `text` into lines that fit `width`, but never at a no-break space. A Korean syllable
/// takes two columns.
fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ').map(|word| word.replace('\u{a0}', " ")) {
        match lines.last_mut() {
            Some(line) if line.width() + word.width() < width => {
                *line += &format!(" {word}");
            }
            _ => lines.push(word),
        }
    }
    lines
}
