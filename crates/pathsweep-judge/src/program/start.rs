//! Telling a program that never started from one that failed on its input.
//!
//! A launcher such as `python3` or `java` starts well enough, and says on stderr what it lacked.

use std::ffi::OsString;
use std::path::Path;

use super::harness;
use crate::run::Run;
use crate::text::{ending, excerpt, printable};
use crate::{Phrase, phrase};

const NO_CLASS: &str = "Java cannot find the class; give the .java file in place of the command";
const NO_MODULE: &str = "it needs a module that is not installed";
const SCRIPTS: &str = "py java jar js mjs ts rb pl php lua sh kts jl dll";

/// What a launcher says, and what that means. Java translates its sentences, but not the names of
/// its exceptions.
const COMPLAINTS: &[(&str, &str)] = &[
    ("ClassNotFoundException", NO_CLASS),
    ("NoClassDefFoundError", NO_CLASS),
    ("UnsupportedClassVersionError", "it was compiled for a later Java than this one"),
    ("public static void main(String[] args)", "the class has no `main`"),
    ("can't find main(String[])", "the first class has no `main`"),
    (harness::MISSING, "it has no function of the name that the problem calls"),
    ("No module named", NO_MODULE),
    ("Cannot find module", NO_MODULE),
];

/// Why the program with these `args` never started, if its first `run` shows that.
pub(super) fn fault(args: &[OsString], run: &Run) -> Option<Phrase> {
    let said = &run.stderr_tail;
    if run.status.success() || run.output > 0 || said.is_empty() {
        return None;
    }
    if has_compile_error(said) {
        return Some(phrase!(
            "it has a compile error:\n{lines}",
            lines = excerpt(&run.stderr_head)
        ));
    }
    let cause = if let Some(script) = args.iter().map(Path::new).find(|arg| is_missing(arg, said)) {
        let script = printable(&script.to_string_lossy());
        phrase!("there is no file {script}; check its name, and the folder", script)
    } else if let Some((_, cause)) = COMPLAINTS.iter().find(|(words, _)| said.contains(words)) {
        (*cause).into()
    } else if matches!(run.status.code(), Some(126 | 127)) {
        // Shells, `env` and the loader keep these two statuses for a program that they cannot start.
        "a program that it calls is missing, or cannot be run".into()
    } else {
        return None;
    };
    Some(phrase!("{cause}. It said:\n{lines}", cause, lines = ending(said)))
}

fn has_compile_error(said: &str) -> bool {
    // Python prints a traceback with a syntax error only if the error arose while the program ran,
    // as from `eval(input())`.
    let is_python = |line: &str| {
        ["SyntaxError:", "IndentationError:", "TabError:"].iter().any(|name| line.starts_with(name))
    };
    let last = said.lines().last().unwrap_or_default();
    last == "error: compilation failed" || (is_python(last) && !said.contains("Traceback"))
}

/// Whether `arg` names a file that is not there, and that the launcher complained of.
fn is_missing(arg: &Path, said: &str) -> bool {
    let name = arg.to_string_lossy();
    let extension = arg.extension().and_then(|extension| extension.to_str());
    let is_script =
        extension.is_some_and(|extension| SCRIPTS.split(' ').any(|known| known == extension));
    let names_it = |line: &str| {
        let is_apart = |c: char| c.is_whitespace() || "'\":".contains(c);
        line.contains("No such file")
            && line.split(is_apart).any(|word| Path::new(word).ends_with(arg))
    };
    !name.is_empty()
        && !arg.exists()
        && if is_script { said.contains(&*name) } else { said.lines().any(names_it) }
}
