//! Telling an interpreter or a virtual machine from a native program, by the command's name.

use std::ffi::OsString;
use std::path::Path;

use super::script::Script;

/// What runs a program, from the least demanding to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Runtime {
    Native,
    Interpreter,
    /// A runtime such as Java's, which lets garbage pile up while the machine has memory to spare.
    VirtualMachine,
}

const INTERPRETERS: &str = "python py ruby perl php lua luajit awk gawk mawk tclsh runghc ocaml uv";
const VIRTUAL_MACHINES: &str =
    "java kotlin scala groovy clojure dotnet mono node nodejs deno bun pypy julia rscript racket";
const SHELLS: &str = "sh bash dash zsh ksh fish pwsh powershell";
const WRAPPERS: &str = "env time timeout nice stdbuf taskset uv poetry conda";

impl Runtime {
    pub fn of(command: &[OsString]) -> Self {
        let Some((program, args)) = command.split_first() else { return Self::Native };
        let args = args.iter().map(|arg| arg.to_string_lossy().into_owned());
        let rest = args.collect::<Vec<_>>().join(" ");
        let direct = Self::of_words(&program.to_string_lossy(), &rest);
        let line = Script::find(Path::new(program)).map(|script| script.line).unwrap_or_default();
        let (first, rest) = line.split_once(' ').unwrap_or((&line, ""));
        direct.max(Self::of_words(first, rest))
    }

    fn of_words(program: &str, rest: &str) -> Self {
        let own = Self::named(program);
        if is_among(program, SHELLS) || is_among(program, WRAPPERS) {
            return rest.split_whitespace().map(Self::named).fold(own, Self::max);
        }
        own
    }

    fn named(program: &str) -> Self {
        if is_among(program, VIRTUAL_MACHINES) {
            Self::VirtualMachine
        } else if is_among(program, INTERPRETERS) || is_among(program, SHELLS) {
            Self::Interpreter
        } else {
            Self::Native
        }
    }
}

/// Whether `program` is one of `names`, whatever its folder and its version.
pub(super) fn is_among(program: &str, names: &str) -> bool {
    let name = program.rsplit(['/', '\\']).next().unwrap_or_default().to_lowercase();
    let name =
        name.trim_end_matches(".exe").trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    names.split(' ').any(|known| known == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_runtime_is_known_by_its_name() {
        for (command, runtime) in [
            ("./solution python", Runtime::Native),
            ("env A=1 ./solution", Runtime::Native),
            ("/opt/python3.12 a.py", Runtime::Interpreter),
            (r"C:\Tools\Python.exe a.py", Runtime::Interpreter),
            ("env A=1 python3 a.py", Runtime::Interpreter),
            ("java -Xss64m Main", Runtime::VirtualMachine),
            ("sh -c pypy3", Runtime::VirtualMachine),
        ] {
            let words: Vec<OsString> = command.split(' ').map(Into::into).collect();
            assert_eq!(Runtime::of(&words), runtime, "{command}");
        }
    }
}
