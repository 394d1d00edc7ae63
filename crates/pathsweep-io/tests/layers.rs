//! The crate's modules are layers: each uses only those before it.

use std::fs;
use std::path::{Path, PathBuf};

const LAYERS: [&str; 14] = [
    "error", "format", "settings", "bytes", "map", "file", "tabular", "text", "numpy", "image",
    "xlsx", "reader", "places", "write",
];

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect()
}

fn top() -> Vec<PathBuf> {
    entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"))
}

/// The code under `path`, less comments, whose links may point anywhere.
fn code(path: &Path) -> String {
    if path.is_dir() {
        return entries(path).iter().map(|entry| code(entry)).collect();
    }
    let text = fs::read_to_string(path).unwrap();
    text.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//")).collect()
}

/// The first name of each path that starts `crate::`, braces included.
fn modules_used(code: &str) -> Vec<&str> {
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.map(|path| path.trim().split(|c: char| !c.is_alphanumeric()).next().unwrap()).collect()
}

#[test]
fn a_module_uses_only_those_before_it() {
    for path in top().iter().filter(|path| !path.ends_with("lib.rs")) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let rank = LAYERS.iter().position(|&layer| layer == name).expect(name);
        let code = code(path);
        assert!(!code.contains("super::super::"), "{name} hides a path from this test");
        for used in modules_used(&code) {
            assert!(LAYERS[..=rank].contains(&used), "{name} uses {used}");
        }
    }
}
