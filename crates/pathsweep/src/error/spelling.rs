//! How each front end writes a key, and a key with its value.

/// How a front end writes keys and their values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Spelling {
    /// As on a command line: `max-run`, and `--memory 64M`. An [`Error`](super::Error) displays
    /// like this.
    Flags,
    /// As keyword arguments: `max_run`, and `memory="64M"`.
    Keywords,
    /// As in a rules file: `max-run`, and `blocked = "#"`.
    Toml,
}

/// A key that carries out a remedy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setting {
    /// A key of the rules, or an option such as `header`, as a flag spells it after its dashes.
    pub key: &'static str,
    /// The value to give the key, which is `true` or `false` for a switch. It is `None` if only the
    /// user can know the value.
    pub value: Option<String>,
}

impl Setting {
    /// The setting, as a user of the front end would type it.
    pub fn spelled(&self, spelling: Spelling) -> String {
        let (key, keyword) = (self.key, self.key.replace('-', "_"));
        let is_integer = |value: &str| value.parse::<i64>().is_ok_and(|n| n.to_string() == value);
        match (spelling, self.value.as_deref()) {
            (Spelling::Flags, None | Some("true")) => format!("--{key}"),
            (Spelling::Flags, Some("false")) => format!("--{key}=false"),
            (Spelling::Flags, Some(value)) => format!("--{key} {}", for_shell(value)),
            (Spelling::Keywords, None) => keyword,
            (Spelling::Keywords, Some("true")) => format!("{keyword}=True"),
            (Spelling::Keywords, Some("false")) => format!("{keyword}=False"),
            (Spelling::Keywords, Some(value)) if is_integer(value) => format!("{keyword}={value}"),
            (Spelling::Keywords, Some(value)) => format!("{keyword}={value:?}"),
            (Spelling::Toml, None) => key.to_owned(),
            (Spelling::Toml, Some(value @ ("true" | "false"))) => format!("{key} = {value}"),
            (Spelling::Toml, Some(value)) if is_integer(value) => format!("{key} = {value}"),
            (Spelling::Toml, Some(value)) => format!("{key} = {value:?}"),
        }
    }
}

/// Quotes `value` as one word of a shell's command. The value may come from a user's file, and the
/// user may paste the remedy into a shell.
fn for_shell(value: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "+-.,:/=@_%".contains(c);
    match !value.is_empty() && value.chars().all(is_plain) {
        true => value.to_owned(),
        false => format!("'{}'", value.replace('\'', r"'\''")),
    }
}

impl Spelling {
    /// Spells the keys in `text`, which are what stands between backticks.
    pub(super) fn keys_in(self, text: &str) -> String {
        let is_key = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_lowercase())
                && part.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
        };
        let spell = |(index, part): (usize, &str)| match self {
            Self::Keywords if index % 2 == 1 && is_key(part) => part.replace('-', "_"),
            _ => part.to_owned(),
        };
        text.split('`').enumerate().map(spell).collect::<Vec<_>>().join("`")
    }
}
