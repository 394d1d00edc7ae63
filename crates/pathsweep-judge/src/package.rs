//! A problem in the ICPC problem package format, which DOMjudge and Kattis import.
//!
//! It follows the format's `legacy` version, since that is the one that both read.

use std::fs;
use std::path::Path;

use pathsweep::__private::phrase;
use pathsweep::Result;

use crate::case::fingerprint;
use crate::{Order, Problem, Suite, Target, cannot, invalid};

/// The least memory limit that a package states. A judge counts its own process and the libraries
/// towards the limit, so a program may not even start in less.
pub const LEAST_MEMORY_MIB: u64 = 32;

impl Problem {
    /// Writes the package as the new folder `out`, whole or not at all. Its secret tests are those
    /// of `order`, and any in the folder `tests`.
    pub fn package(&self, out: &Path, order: Order, tests: Option<&Path>) -> Result<()> {
        if fs::read_dir(out).map_or(out.exists(), |mut entries| entries.next().is_some()) {
            return Err(invalid(format!("{} is already there; name a new folder", out.display())));
        }
        // Only Python counts past 64 bits.
        let (solution, extension) = match self.solution(Target::Cpp) {
            Ok(program) => (program, "cpp"),
            Err(_) => (self.solution(Target::Python)?, "py"),
        };
        let mut given = Suite::new(self)?;
        given.add_example()?;
        let samples = given.names().len();
        tests.into_iter().try_for_each(|folder| given.add_folder(folder))?;

        let failed = |error| cannot(phrase!("write {path}", path = out.display()), error);
        let parent = out.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let scratch = fs::create_dir_all(parent)
            .and_then(|()| tempfile::tempdir_in(parent))
            .map_err(failed)?;
        let root = scratch.path().join("package");
        let write = |name: &str, text: &str| {
            let path = root.join(name);
            fs::create_dir_all(path.with_file_name(""))
                .and_then(|()| fs::write(path, text))
                .map_err(failed)
        };
        let write_test = |name: &str, input: &str, answer: &str| {
            write(&format!("data/{name}.in"), input)?;
            write(&format!("data/{name}.ans"), answer)
        };
        let seconds = self.time.as_secs_f64();
        write("problem.yaml", &self.settings())?;
        write("domjudge-problem.ini", &format!("timelimit = {seconds}\n"))?;
        write(".timelimit", &format!("{seconds}\n"))?;
        write("problem_statement/problem.en.tex", &self.latex())?;
        write("input_validators/validate.py", &self.validator()?)?;
        write(&format!("submissions/accepted/solution.{extension}"), &solution)?;
        for (index, test) in given.tests().iter().enumerate() {
            let cases = test.cases(self)?;
            self.valid_answer(&cases).map_err(|error| error.within(&test.name))?;
            let name = if index < samples {
                "sample/1".into()
            } else {
                format!("secret/given-{:03}", index - samples + 1)
            };
            write_test(&name, &self.input_text(&cases), &test.answer)?;
        }
        if samples == 0 {
            let test = self.generate(crate::Size::Small, order.seed)?;
            write_test("sample/1", &self.input_text(&test.cases), &test.answer)?;
        }
        order.fill(self, |name, input, answer| {
            write_test(&format!("secret/{}", &name[self.id().len() + 1..]), input, answer)
        })?;
        // If `out` is there as an empty folder, Windows would refuse to rename onto it.
        let _ = fs::remove_dir(out);
        fs::rename(&root, out).map_err(failed)
    }

    fn title(&self) -> &str {
        Some(self.about(false).summary.trim())
            .filter(|summary| !summary.is_empty())
            .unwrap_or(self.id())
    }

    fn settings(&self) -> String {
        // The identity comes from the file, so that packaging it again gives the same package.
        let [high, low] = [0, 1].map(|salt| fingerprint((salt, self.text())));
        let id = format!("{high:016x}{low:016x}");
        let uuid =
            format!("{}-{}-4{}-8{}-{}", &id[..8], &id[8..12], &id[13..16], &id[17..20], &id[20..]);
        let mut text = format!("name: {}\nuuid: {uuid}\n", yaml(self.title()));
        if !self.link().is_empty() {
            text += &format!("source: {}\nsource_url: {}\n", yaml(self.id()), yaml(self.link()));
        }
        let memory = self.memory.div_ceil(1 << 20).max(LEAST_MEMORY_MIB);
        text + &format!("validator_flags: case_sensitive\nlimits:\n  memory: {memory}\n")
    }

    fn latex(&self) -> String {
        let mut text = format!("\\problemname{{{}}}\n", latex(self.title()));
        for paragraph in self.about(false).statement.split("\n\n").map(str::trim) {
            let section = ["Input", "Output"]
                .into_iter()
                .find_map(|title| Some((title, paragraph.strip_prefix(title)?.strip_prefix(':')?)));
            text += &match section {
                Some((title, rest)) => {
                    format!("\n\\section*{{{title}}}\n\n{}\n", latex(rest.trim()))
                }
                None => format!("\n{}\n", latex(paragraph)),
            };
        }
        text
    }
}

/// `text` as a string of YAML.
fn yaml(text: &str) -> String {
    format!("'{}'", text.replace(char::is_control, " ").replace('\'', "''"))
}

/// `text` as LaTeX that only prints it.
fn latex(text: &str) -> String {
    let escaped = text.replace("<=", "≤").replace(">=", "≥");
    let escaped = escaped.chars().map(|character| match character {
        '\\' => r"\textbackslash{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '≤' => r"$\le$".into(),
        '≥' => r"$\ge$".into(),
        '<' | '>' | '|' => format!("${character}$"),
        '{' | '}' | '$' | '&' | '#' | '_' | '%' => format!("\\{character}"),
        _ if character.is_control() && character != '\n' => " ".into(),
        _ => character.to_string(),
    });
    escaped.collect()
}
