//! What an error or a note says, as data: where, what, and what to do about it.

use std::fmt;

use super::{Excerpt, Phrase, Setting, Spelling, Voice, phrase};

/// What an error or a note says. It is worded only when a front end shows it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    /// What happened, with its place in front.
    pub cause: Phrase,
    /// What the user could do, with the likeliest first.
    pub remedies: Vec<Remedy>,
    /// The text that is at fault, if it is a formula.
    pub excerpt: Option<Excerpt>,
}

/// One thing that the user could do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remedy {
    /// What to do, in words that suit every front end, and so name no flag.
    pub advice: Phrase,
    /// The key that carries out the advice, if there is one.
    pub setting: Option<Setting>,
}

impl Message {
    /// A message with no remedies yet.
    pub fn new(cause: impl Into<Phrase>) -> Self {
        Self { cause: cause.into(), remedies: Vec::new(), excerpt: None }
    }

    /// Puts a place, such as a line and a column, in front of the cause.
    #[must_use]
    pub fn located(self, place: Phrase) -> Self {
        Self { cause: phrase!("{place}: {cause}", place = place, cause = self.cause), ..self }
    }

    /// Adds a remedy that no key can carry out.
    #[must_use]
    pub fn advise(self, advice: impl Into<Phrase>) -> Self {
        self.offer(advice.into(), None)
    }

    /// Adds a remedy that is carried out by giving `key` this `value`. A switch takes a `bool`.
    #[must_use]
    pub fn suggest(
        self,
        advice: impl Into<Phrase>,
        key: &'static str,
        value: impl fmt::Display,
    ) -> Self {
        self.offer(advice.into(), Some(Setting { key, value: Some(value.to_string()) }))
    }

    /// Adds a remedy that is carried out by `key`, with a value that only the user can know.
    #[must_use]
    pub fn point_to(self, advice: impl Into<Phrase>, key: &'static str) -> Self {
        self.offer(advice.into(), Some(Setting { key, value: None }))
    }

    fn offer(mut self, advice: Phrase, setting: Option<Setting>) -> Self {
        self.remedies.push(Remedy { advice, setting });
        self
    }

    /// The value that a remedy gives to `key`, if one does.
    pub fn setting(&self, key: &str) -> Option<&str> {
        let mut settings = self.remedies.iter().filter_map(|remedy| remedy.setting.as_ref());
        settings.find(|setting| setting.key == key)?.value.as_deref()
    }

    /// The cause and the remedies as one line, in a front end's `voice`. Any excerpt follows on
    /// lines of its own.
    pub fn worded(&self, voice: Voice<'_>) -> String {
        let remedies = self.remedies.iter().map(|Remedy { advice, setting }| match setting {
            None => advice.clone(),
            Some(setting) => phrase!(
                "{advice} (`{setting}`)",
                advice = advice.clone(),
                setting = setting.spelled(voice.spelling)
            ),
        });
        let either = |one, other| phrase!("{one}, or {other}", one = one, other = other);
        let line = match remedies.reduce(either) {
            None => self.cause.worded(voice),
            Some(all) => phrase!("{cause}; {remedies}", cause = self.cause.clone(), remedies = all)
                .worded(voice),
        };
        self.excerpt.iter().fold(line, |line, excerpt| format!("{line}\n{excerpt}"))
    }
}

impl<T: Into<Phrase>> From<T> for Message {
    fn from(cause: T) -> Self {
        Self::new(cause)
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(Spelling::Flags.into()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn message() -> Message {
        Message::new(phrase!("{text} breaks `max-run` in {a set}", text = "`a-b` {text}"))
            .located(phrase!("line {line}", line = 3))
            .advise("correct it")
            .suggest("make it a wall", "blocked", "it's #")
            .suggest("allow it", "no-reverse", false)
            .point_to("name it", "max-run")
    }

    #[test]
    fn each_front_end_spells_the_keys_and_leaves_the_users_text_alone() {
        let worded = |spelling: Spelling| message().worded(spelling.into());
        assert_eq!(
            worded(Spelling::Flags),
            "line 3: `a-b` {text} breaks `max-run` in {a set}; correct it, or make it a wall \
             (`--blocked 'it'\\''s #'`), or allow it (`--no-reverse=false`), or name it (`--max-run`)"
        );
        assert_eq!(
            worded(Spelling::Keywords),
            "line 3: `a-b` {text} breaks `max_run` in {a set}; correct it, or make it a wall \
             (`blocked=\"it's #\"`), or allow it (`no_reverse=False`), or name it (`max_run`)"
        );
        assert!(worded(Spelling::Toml).contains("(`no-reverse = false`)"));
    }

    #[test]
    fn a_translation_takes_the_same_blanks_and_the_rest_stays_english() {
        let translate = |english: &str| (english == "line {line}").then_some("{line}번째 줄");
        let worded = message().worded(Voice { spelling: Spelling::Flags, translate: &translate });
        assert!(worded.starts_with("3번째 줄: `a-b` {text} breaks"), "{worded}");
    }
}
