//! The folders are the architecture: each uses only those that come before it.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

const FOLDERS: [&str; 17] = [
    "simd", "runtime", "algebra", "input", "formula", "rules", "machine", "problem", "graph",
    "kernel", "sweep", "program", "network", "lines", "solve", "batch", "explain",
];

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn files_in(path: &Path) -> Vec<PathBuf> {
    match path.is_dir() {
        true => entries(path).iter().flat_map(|entry| files_in(entry)).collect(),
        false => vec![path.to_owned()],
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The place in [`FOLDERS`] of each folder, and of each name that the crate exports from one.
fn ranks() -> HashMap<String, usize> {
    let lib = fs::read_to_string(source().join("lib.rs")).unwrap();
    let mut ranks = HashMap::new();
    for (rank, folder) in FOLDERS.iter().enumerate() {
        ranks.insert(folder.to_string(), rank);
        for export in lib.split(&format!("\npub use {folder}::")).skip(1) {
            ranks.extend(words(export.split(';').next().unwrap()).map(|name| (name.into(), rank)));
        }
    }
    ranks
}

/// The names that `code` takes from the crate's root, leaving out its comments and its tests.
fn names_used(code: &str) -> Vec<String> {
    let code = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
    let is_code = |line: &&str| !line.trim_start().starts_with("//");
    let code: String = code.lines().filter(is_code).collect();
    let names = |rest: &str| match rest.strip_prefix('{') {
        Some(list) => words(list.split('}').next().unwrap()).map(str::to_owned).collect(),
        None => words(rest).take(1).map(str::to_owned).collect::<Vec<_>>(),
    };
    code.split("crate::").skip(1).flat_map(names).collect()
}

#[test]
fn a_folder_uses_only_those_before_it() {
    let ranks = ranks();
    assert_eq!((ranks["Grid"], ranks["Solver"]), (ranks["input"], ranks["solve"]));
    for entry in entries(&source()) {
        let name = entry.file_name().unwrap().to_str().unwrap();
        if ["lib.rs", "tests"].contains(&name) {
            continue;
        }
        // Errors, and the files at the top, come before every folder.
        let own = (entry.is_dir() && name != "error").then(|| ranks[name]);
        for file in files_in(&entry).into_iter().filter(|file| !file.ends_with("tests.rs")) {
            for used in names_used(&fs::read_to_string(&file).unwrap()) {
                // The rules keep the machine that they compile to.
                let is_kept = used == "machine" && file.ends_with("rules/mod.rs");
                assert!(
                    is_kept || ranks.get(&used).copied() <= own,
                    "{} uses {used}",
                    file.display()
                );
            }
        }
    }
}

/// The files of these `folders`, without their tests.
fn code_in(folders: &[&str]) -> impl Iterator<Item = (PathBuf, String)> {
    let files = folders.iter().flat_map(|folder| files_in(&source().join(folder)));
    files.filter(|file| !file.ends_with("tests.rs")).map(|file| {
        let code = fs::read_to_string(&file).unwrap();
        (file, code)
    })
}

#[test]
fn engines_see_only_the_machine() {
    let sees_rules = |code: &str| {
        let mut lines = code.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
        names_used(code).iter().any(|name| name == "rules" || name.starts_with("Rules"))
            || lines.any(|line| !line.trim_start().starts_with("//") && line.contains(".rules"))
    };
    let engines = code_in(&["problem", "graph", "kernel", "sweep", "program", "network", "lines"]);
    // The rest of `batch` states rules and asks for solves, as a user would.
    let engines =
        engines.chain(code_in(&["batch"]).filter(|(_, code)| code.contains("vectorize!")));
    let readers: Vec<_> =
        engines.filter(|(_, code)| sees_rules(code)).map(|(file, _)| file).collect();
    // The reference must not share the machine's reading of the rules.
    assert_eq!(readers, [source().join("graph/exhaustive.rs")]);
}

#[test]
fn a_pattern_names_every_field_of_the_machine() {
    let mut patterns = 0;
    for (file, code) in code_in(&FOLDERS) {
        for rest in
            ["let Machine {", "let &Machine {"].iter().flat_map(|start| code.split(start).skip(1))
        {
            let (fields, _) = rest.split_once("} =").unwrap();
            assert!(!fields.contains(".."), "{} ignores part of the machine", file.display());
            patterns += 1;
        }
    }
    assert!(patterns > 0);
}
