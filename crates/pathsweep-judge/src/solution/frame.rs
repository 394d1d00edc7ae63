//! What goes round the solving: the imports, the helpers that it calls, and `main`.

use super::Target::{self, Cpp, Java, Python};
use crate::formula::words_in;

/// Each file is a list of helpers, with the line `@NAME` before each. A helper calls only those
/// above it, and is left out of a program that never names it.
const HELPERS: [&str; 3] = [
    include_str!("helpers/cpp.txt"),
    include_str!("helpers/java.txt"),
    include_str!("helpers/python.txt"),
];

/// Each line that brings in a library, after the names that call for it.
const CPP_IMPORTS: &[(&str, &str)] = &[
    ("min max fill_n", "#include <algorithm>"),
    ("array", "#include <array>"),
    ("isdigit", "#include <cctype>"),
    ("LLONG_MAX LLONG_MIN", "#include <climits>"),
    ("printf", "#include <cstdio>"),
    ("abs strtoll", "#include <cstdlib>"),
    ("greater", "#include <functional>"),
    ("queue priority_queue", "#include <queue>"),
    ("string", "#include <string>"),
    ("tuple", "#include <tuple>"),
    ("vector", "#include <vector>"),
];
const PYTHON_IMPORTS: &[(&str, &str)] = &[
    ("json", "import json"),
    ("sys", "import sys"),
    ("threading", "import threading"),
    ("deque", "from collections import deque"),
    ("heappush", "from heapq import heappop, heappush"),
    ("inf", "from math import inf"),
];

/// The whole program, with the opening comment `head` and the functions in `body`. `main` names the
/// helper that starts the program, and calls the `run_cases` that `body` defines.
pub(super) fn around(target: Target, head: &str, body: &str, main: &str) -> String {
    let gap = target.pick("\n", "\n", "\n\n");
    let all = target.pick(HELPERS[0], HELPERS[1], HELPERS[2]).replace("\r\n", "\n");
    let helpers: Vec<(&str, &str)> =
        all.split('@').filter_map(|part| part.split_once('\n')).collect();
    let helper =
        |wanted: &str| helpers.iter().find(|(name, _)| *name == wanted).map_or("", |it| it.1);
    let (mut code, main) = (body.to_owned(), helper(main));
    for (name, text) in helpers.iter().rev() {
        if uses(&code, name) || (target == Java && *name == "output") {
            code = format!("{}\n{gap}{code}", text.trim_end());
        }
    }
    let whole = code.clone() + main;
    let imports = |imports: &[(&str, &str)]| -> String {
        let needed =
            imports.iter().filter(|(names, _)| names.split(' ').any(|name| uses(&whole, name)));
        needed.map(|(_, line)| format!("{line}\n")).collect()
    };
    let main = main.trim_end();
    match target {
        // A namespace lets a name such as `y1` or `time` hide the library's.
        Cpp => format!(
            "{head}\n{}using namespace std;\n\nnamespace solution {{\n\n{code}\n}}  // namespace solution\n\n{main}\n",
            imports(CPP_IMPORTS)
        ),
        Java => {
            let head: String =
                head.lines().map(|line| format!("{}\n", line.trim_start())).collect();
            format!(
                "{head}\nimport java.io.*;\nimport java.util.*;\n\npublic class Main {{\n{code}\n{main}\n}}\n"
            )
        }
        Python => format!("{head}\n{}\n{code}{gap}{main}\n", imports(PYTHON_IMPORTS)),
    }
}

/// Whether `code` has the word `name`, outside its comments.
fn uses(code: &str, name: &str) -> bool {
    let is_code = |line: &&str| !line.trim_start().starts_with(['/', '#']);
    code.lines().filter(is_code).any(|line| words_in(line).any(|(_, word)| word == name))
}
