//! A `main` for a source file that has only a function, as LeetCode and Programmers take it.

use crate::problem::{Argument, Format, InputLayout};

pub(super) const PYTHON: &str = include_str!("main.py");
pub(super) const JAVA: &str = include_str!("Harness.java");
pub(super) const JAVA_CLASS: &str = "PathsweepHarness";

/// What a harness says when the file has no function of the problem's name.
pub(super) const MISSING: &str = "the function to call is missing";

/// Whether `code` waits to be called, and does not read the input for itself.
pub(super) fn is_needed(layout: &InputLayout, code: &str) -> bool {
    const READERS: [&str; 8] =
        ["input(", "stdin", "open(0", "read(0", "cin", "scanf", "getchar", "System.in"];
    // A common Python template sets `input = sys.stdin.readline`, which reads nothing by itself.
    let code = without_comments(code).replace(" = ", "=").replace("input=sys.stdin.readline\n", "");
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    let reads = |reader: &&str| {
        code.match_indices(reader).any(|(at, _)| {
            let goes_on = *reader == "cin" && code[at + reader.len()..].starts_with(is_in_name);
            !code[..at].ends_with(is_in_name) && !goes_on
        })
    };
    let has_function = code.replace(" (", "(").contains(&format!("{}(", layout.function));
    layout.format == Format::Json
        && (has_class(&code) || has_function)
        && !READERS.iter().any(reads)
}

fn has_class(code: &str) -> bool {
    let code = without_comments(code).replace(' ', "");
    code.contains("classSolution") || code.contains("structSolution")
}

/// `code` less its lines that are only comments, which often quote a statement's examples.
fn without_comments(code: &str) -> String {
    let is_comment = |line: &&str| ["#", "//", "/*", "*"].iter().any(|it| line.starts_with(it));
    code.lines()
        .map(str::trim_start)
        .filter(|line| !is_comment(line))
        .collect::<Vec<_>>()
        .join("\n")
}

/// A whole C++ program around `code`, whose lines keep their numbers and the file's `name`.
pub(super) fn cpp(layout: &InputLayout, code: &str, name: &str) -> String {
    let (mut reads, mut arguments) = (String::new(), Vec::new());
    for (index, (_, argument)) in layout.fields.arguments().into_iter().enumerate() {
        let kind = cpp_type(layout, argument);
        reads += &format!("    {kind} argument{index};\n    pathsweep::read(argument{index});\n");
        arguments.push(format!("argument{index}"));
    }
    // The `Solution` is made on the heap, as the class may hold a large table.
    let owner = if has_class(code) { "(new Solution())->" } else { "" };
    let (before, function) = (include_str!("before.cpp"), &layout.function);
    let (name, arguments) = (name.replace('\\', "/").replace('"', "'"), arguments.join(", "));
    format!(
        "{before}#line 1 \"{name}\"\n{code}\n#undef main\n#undef int\n\
         #line 1 \"the call of {function}\"\nint main() {{\n{reads}    \
         std::ostream answers(std::cout.rdbuf(std::cerr.rdbuf()));\n    \
         answers << {owner}{function}({arguments}) << std::endl;\n}}\n"
    )
}

fn cpp_type(layout: &InputLayout, argument: Argument) -> String {
    let fields = &layout.fields;
    let (depth, bounds) = match argument {
        Argument::Grid if layout.alphabet.is_some() => return "std::vector<std::string>".into(),
        Argument::Field(at) if fields.all[at].is_text() => return "std::string".into(),
        Argument::Grid => (2, vec![layout.values.clone()]),
        Argument::Field(at) => (fields.all[at].sizes.len(), vec![fields.widest(at)]),
        Argument::Columns(own) => (2, own.iter().map(|&at| fields.widest(at)).collect()),
    };
    let mut ends = bounds.iter().flat_map(|range| [*range.start(), *range.end()]);
    let item = if ends.all(|end| i32::try_from(end).is_ok()) { "int" } else { "long long" };
    format!("{}{item}{}", "std::vector<".repeat(depth), ">".repeat(depth))
}

/// `code` with the imports that LeetCode supplies, and in no package. Its lines keep their numbers.
pub(super) fn java(code: &str) -> String {
    let lines = code.lines().map(|line| match line.trim_start().strip_prefix("package ") {
        Some(rest) => rest.split_once(';').map_or("", |(_, rest)| rest),
        None => line,
    });
    let imports = "import java.util.*; import java.util.function.*; import java.util.stream.*; ";
    imports.to_owned() + &lines.collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_function_that_reads_nothing_needs_a_main() {
        let layout = crate::Problem::load("programmers-1844").unwrap().layout;
        for (code, is_lone) in [
            ("# print(solution(input()))\ndef solution(maps): return racing", true),
            ("int solution (vector<vector<int>> maps) { int cinema; }", true),
            ("def solution(maps): pass\nfor row in input(): pass", false),
            ("class Solution {}; int main() { getline(std::cin, line); }", false),
            ("input = sys.stdin.readline\ndef solution(maps): pass", true),
            ("input = sys.stdin.readline\ndef solution(maps): pass\ninput()", false),
            ("print(1)", false),
        ] {
            assert_eq!(is_needed(&layout, code), is_lone, "{code}");
        }
    }
}
