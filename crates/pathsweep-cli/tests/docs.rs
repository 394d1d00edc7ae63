//! Runs every `console` block of the READMEs and of docs/.
//!
//! Each page has a folder of its own, with a copy of `examples/`. A line that starts with `$ ` is a
//! command, which goes on after a closing `\` and through a `<<EOF` document. The lines below it are
//! its stdout and then its stderr, where `...` stands for any lines.
#![cfg(unix)]

mod common;

use std::fs;

use common::{Folder, repository};

struct Example<'a> {
    line: usize,
    command: String,
    output: Vec<&'a str>,
}

fn examples(page: &str) -> Vec<Example<'_>> {
    let mut examples: Vec<Example> = Vec::new();
    let mut lines = page.lines().zip(1..);
    while let Some((fence, _)) = lines.find(|(text, _)| text.trim() == "```console") {
        let indent = &fence[..fence.len() - fence.trim_start().len()];
        let mut block = (lines.by_ref().take_while(|(text, _)| text.trim() != "```"))
            .map(|(text, line)| (text.strip_prefix(indent).unwrap_or(text), line));
        while let Some((text, line)) = block.next() {
            let Some(command) = text.strip_prefix("$ ") else {
                examples.last_mut().expect("a block starts with a command").output.push(text);
                continue;
            };
            let mut command =
                command.replace("cargo run --release -q -p pathsweep-cli --", "pathsweep");
            let has_document = command.contains("<<") && command.contains("EOF");
            while command.ends_with('\\') || (has_document && !command.ends_with("\nEOF")) {
                command = command + "\n" + block.next().expect("the command has an end").0;
            }
            examples.push(Example { line, command, output: Vec::new() });
        }
    }
    examples
}

fn matches(expected: &[&str], actual: &[&str]) -> bool {
    match expected {
        [] => actual.is_empty(),
        ["...", rest @ ..] => (0..=actual.len()).any(|skip| matches(rest, &actual[skip..])),
        [line, rest @ ..] => actual.first() == Some(line) && matches(rest, &actual[1..]),
    }
}

#[test]
fn an_ellipsis_stands_for_any_lines_and_nothing_else_does() {
    assert!(matches(&["a", "...", "d"], &["a", "b", "c", "d"]));
    assert!(matches(&["a", "..."], &["a"]));
    assert!(!matches(&["a", "...", "d"], &["a", "d", "e"]));
    assert!(!matches(&["a"], &["a", "b"]));
}

#[test]
fn every_example_prints_what_it_shows() {
    let list = |folder| {
        fs::read_dir(repository().join(folder)).unwrap().map(|entry| entry.unwrap().path())
    };
    let readmes =
        list(".").filter(|path| path.file_stem().unwrap().to_string_lossy().starts_with("README"));
    let pages =
        list("docs").chain(readmes).filter(|path| path.extension().is_some_and(|end| end == "md"));
    let (mut count, mut faults) = (0, String::new());
    for page in pages {
        let (folder, mut status) = (Folder::new(), 0);
        for Example { line, command, output } in examples(&fs::read_to_string(&page).unwrap()) {
            // The last status carries over, for `echo $?`.
            let outcome = folder.run(&format!("(exit {status}); {command}"));
            let printed = outcome.stdout + &outcome.stderr;
            if !matches(&output, &printed.lines().collect::<Vec<_>>()) {
                let name = page.file_name().unwrap().display();
                faults += &format!("\n{name}:{line}: `{command}` printed:\n{printed}");
            }
            (status, count) = (outcome.status, count + 1);
        }
    }
    assert!(faults.is_empty(), "{faults}");
    assert!(count > 0, "no examples were found");
}
