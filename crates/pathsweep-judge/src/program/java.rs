//! Java, where a file's name, its package and the class with `main` need not agree.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use pathsweep::Result;

use super::harness;
use super::source::Source;
use crate::{invalid, phrase};

/// How a class file spells the name `main`, and the type of a method that takes `String[]`.
const MAIN_METHOD: [&[u8]; 2] = [b"\x01\x00\x04main", b"([Ljava/lang/String;)V"];

impl Source<'_> {
    pub(super) fn java(&self) -> Result<Vec<OsString>> {
        let (javac, java) = (self.tool(&["javac"])?, self.tool(&["java"])?);
        // Solutions are `public class Main` whatever their file is called, and have comments in
        // any encoding. `javac` refuses both, so it gets a copy.
        let code = self.code()?;
        let is_lone = harness::is_needed(self.layout, &code);
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let public = public_class(&code).unwrap_or(&stem);
        let whole = if is_lone { harness::java(&code) } else { code.clone() };
        let copy = self.write(&format!("{public}.java"), &whole)?;

        let beside = Path::new(".").join(self.path).with_file_name("");
        let mut words = vec![javac, copy.clone().into(), "-d".into(), self.folder.into()];
        words.extend(["-sourcepath".into(), beside.into()]);
        words.extend(["-encoding", "UTF-8", "-nowarn"].map(Into::into));
        if is_lone {
            words.push(self.write("pathsweep-harness.java", harness::JAVA)?.into());
        }
        self.compile(&words, &copy)?;

        let start = if is_lone {
            vec![harness::JAVA_CLASS.into(), self.layout.function.as_str().into()]
        } else {
            vec![self.main_class(public)?.into()]
        };
        // The stack is deep, as judges make it for recursion.
        let flags = ["-Xss256m", "-XX:+UseSerialGC", "-cp"].map(Into::into);
        Ok([java].into_iter().chain(flags).chain([self.folder.into()]).chain(start).collect())
    }

    /// The class whose `main` is run. Of several, the `public` class is preferred, and then `Main`.
    fn main_class(&self, public: &str) -> Result<String> {
        let is_named = |class: &str, name| class.rsplit('.').next() == Some(name);
        let classes = main_classes(self.folder).into_iter();
        let class = classes.min_by_key(|class| {
            (!is_named(class, public), !is_named(class, "Main"), class.clone())
        });
        class.ok_or_else(|| {
            invalid(phrase!(
                "cannot run {name}: no class has `public static void main(String[] args)`; add one \
                 that reads standard input and prints the answer",
                name = self.name()
            ))
        })
    }
}

/// The name of the least indented public class, which is the outer one if there is any.
fn public_class(code: &str) -> Option<&str> {
    let classes = code.lines().filter_map(|line| {
        let statement =
            line.split(';').map(str::trim_start).find(|part| part.starts_with("public "))?;
        let is_apart = |c: char| !(c.is_alphanumeric() || c == '_' || c == '$');
        let mut words =
            statement.split(is_apart).filter(|&word| !["", "public", "final"].contains(&word));
        words.next().filter(|&word| word == "class")?;
        Some((line.len() - line.trim_start().len(), words.next()?))
    });
    classes.min_by_key(|&(indent, _)| indent).map(|(_, name)| name)
}

/// The full name of each class under `folder` that has a `main`.
fn main_classes(folder: &Path) -> Vec<String> {
    let mut classes = Vec::new();
    for path in fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()) {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        if path.is_dir() {
            classes.extend(main_classes(&path).iter().map(|class| format!("{name}.{class}")));
        } else if let Ok(bytes) = fs::read(&path)
            && MAIN_METHOD.iter().all(|part| bytes.windows(part.len()).any(|found| found == *part))
        {
            classes.push(name.into_owned());
        }
    }
    classes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_public_class_is_the_outer_one() {
        for (code, name) in [
            ("import java.io.*; public final class Main{}", Some("Main")),
            ("class A {\n  public class Inner {}\n}\npublic class B_2 {}", Some("B_2")),
            ("// public class Old\nclass Main { public static void main() {} }", None),
        ] {
            assert_eq!(public_class(code), name, "{code}");
        }
    }
}
