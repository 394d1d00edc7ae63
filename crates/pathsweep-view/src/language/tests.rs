//! No language lacks a phrase, and no phrase lacks a use.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use super::Language;

/// The keys that every language must have. A singular, and a key's help, are optional.
fn keys(language: Language) -> BTreeSet<String> {
    let sections = language.phrases().iter().filter(|(title, _)| *title != "help");
    let keys = sections
        .flat_map(|(title, phrases)| phrases.keys().map(move |name| format!("{title}.{name}")));
    keys.filter(|key| !key.ends_with("-one")).collect()
}

fn names_in(phrase: &str) -> BTreeSet<&str> {
    phrase.split(['{', '}']).skip(1).step_by(2).collect()
}

/// All the code and markup at or under `path`.
fn sources(path: &Path) -> String {
    match path.extension().and_then(|kind| kind.to_str()) {
        None if path.is_dir() => {
            fs::read_dir(path).unwrap().map(|entry| sources(&entry.unwrap().path())).collect()
        }
        Some("rs" | "js" | "html") => fs::read_to_string(path).unwrap(),
        _ => String::new(),
    }
}

#[test]
fn each_language_has_every_phrase_with_the_same_blanks() {
    let english = Language::English;
    for language in Language::ALL {
        let odd: Vec<_> = keys(language).symmetric_difference(&keys(english)).cloned().collect();
        assert!(odd.is_empty(), "{language:?} and English differ in {odd:?}");
        for key in keys(english) {
            let names = names_in(english.phrase(&key).unwrap());
            assert_eq!(names_in(language.phrase(&key).unwrap()), names, "{language:?}: {key}");
            let singular = language.phrase(&format!("{key}-one")).unwrap_or_default();
            assert!(names_in(singular).is_subset(&names), "{language:?}: {key}-one");
        }
    }
}

#[test]
fn the_keys_in_the_code_are_the_keys_in_the_files() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let code = ["src", "../../web/page"].map(|folder| sources(&root.join(folder))).concat();
    let is_key = |text: &&str| {
        text.split_once('.').is_some_and(|(section, name)| {
            Language::English.phrases().contains_key(section)
                && name.chars().all(|letter| letter.is_ascii_lowercase() || letter == '-')
                && !["", "js", "css", "html"].contains(&name)
        })
    };
    let used: BTreeSet<_> = code.split('"').filter(is_key).map(str::to_owned).collect();
    // The playground looks these up by the preset's or the tag's own name, and its tests try each.
    let mut written = keys(Language::English);
    written.retain(|key| !key.starts_with("preset.") && !key.starts_with("idea."));
    let odd: Vec<_> = used.symmetric_difference(&written).collect();
    assert!(odd.is_empty(), "these are missing or unused: {odd:?}");
}

#[test]
fn a_count_of_one_takes_the_singular_and_a_value_stays_text() {
    let say = |count: &str| Language::English.say("word.rows", &[("count", &count)]);
    assert_eq!([say("1"), say("2"), say("{count}")], ["1 row", "2 rows", "{count} rows"]);
}

/// The Rust under `folder`, with its string literals as they read once compiled.
fn literals(folder: &Path) -> String {
    let code = sources(folder).replace("\\\"", "\"");
    code.split("\\\n").map(str::trim_start).collect::<String>().replace("\\n", "\n")
}

#[test]
fn each_translated_message_is_in_the_code_and_keeps_its_blanks() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let crates = ["../pathsweep", "../pathsweep-io", "../pathsweep-judge", "../pathsweep-cli"];
    let folders = crates.iter().chain(&["../../web"]).map(|name| root.join(name).join("src"));
    let code: String = folders.map(|folder| literals(&folder)).collect();
    for (english, korean) in super::messages::korean() {
        assert!(code.contains(&format!("\"{english}\"")), "nothing says {english:?}");
        assert_eq!(names_in(korean), names_in(english), "{english}");
    }
}

#[test]
fn whatever_a_learner_can_get_wrong_is_said_in_korean() {
    let crates = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let parts = [
        "../web/src",
        "pathsweep/src/formula",
        "pathsweep/src/program",
        "pathsweep/src/explain",
        "pathsweep/src/rules/keys",
        "pathsweep/src/rules/validate",
        "pathsweep-io/src/tabular",
        "pathsweep-judge/src/generate",
        "pathsweep-judge/src/input",
        "pathsweep-judge/src/problem",
        "pathsweep-judge/src/program",
        "pathsweep-judge/src/referee",
        "pathsweep-judge/src/run",
        "pathsweep-judge/src/stress",
        "pathsweep-judge/src/suite",
        "pathsweep-judge/src/lib.rs",
        "pathsweep-judge/src/text.rs",
        "pathsweep-cli/src/stress",
        "pathsweep-cli/src/grade.rs",
        "pathsweep-cli/src/judge.rs",
    ];
    let code: String = parts.iter().map(|name| literals(&crates.join(name))).collect();
    let known = |text: &str| {
        super::messages::korean().keys().any(|english| text.starts_with(&format!("{english}\"")))
    };
    let mut missing = Vec::new();
    let calls = "phrase!( .advise( .suggest( .error( .expected( ::rules( ::input( invalid( cannot(";
    for call in calls.split(' ') {
        // Text that is put together first can no longer be looked up.
        assert!(!code.contains(&format!("{call}format")), "{call}format!(..)) stays English");
        let texts = code.split(call).skip(1).filter_map(|it| it.trim_start().strip_prefix('"'));
        // A phrase that is only blanks and marks is the same in every language.
        let has_words = |text: &&str| {
            let mut between = text.split('"').next().unwrap().split(['{', '}']).step_by(2);
            between.any(|part| part.contains(char::is_alphabetic))
        };
        missing.extend(texts.filter(has_words).filter(|it| !known(it)).map(|it| it.lines().next()));
    }
    assert!(missing.is_empty(), "{missing:#?}");
}
