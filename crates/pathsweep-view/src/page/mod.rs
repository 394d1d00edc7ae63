//! One self-contained page that steps through lessons.
//!
//! Every number and every verdict is worked out here, in `data`. The player only shows them, and
//! only ever as text. The playground is built round the same player.

mod data;
mod offers;

use serde_json::{Value, json};

pub use data::lesson_data;

use crate::picture::escape;
use crate::{Language, Lesson, printable};

const SCRIPT: &str = concat!(
    include_str!("player/text.js"),
    include_str!("player/board.js"),
    include_str!("player/scene.js"),
    include_str!("player/fill.js"),
    include_str!("player/search.js"),
    include_str!("player/finish.js"),
    include_str!("player/player.js"),
    include_str!("page.js"),
);

/// The sections of a language's file that the player words its steps with.
const PLAYER_PHRASES: [&str; 6] = ["word", "heading", "player", "fill", "search", "finish"];

/// The page for `lessons`, which the reader can choose between. It loads nothing. It holds every
/// language, and opens in `language`, or else in the browser's. If the lessons are cases of a
/// problem, `about` gives that problem's summary and statement in each language.
pub fn page<'a>(
    title: &str,
    lessons: &[Lesson],
    about: &dyn Fn(Language) -> Option<[&'a str; 2]>,
    language: Option<Language>,
) -> String {
    let in_each_language = |value: &dyn Fn(Language) -> Value| {
        Value::from_iter(Language::ALL.map(|language| (language.code(), value(language))))
    };
    let data = json!({
        "language": language.map(Language::code),
        "phrases": in_each_language(&|language| {
            Value::from_iter(PLAYER_PHRASES.map(|title| (title, json!(language.phrases()[title]))))
        }),
        "about": in_each_language(&|language| json!(about(language))),
        "lessons": in_each_language(&|language| {
            lessons.iter().map(|lesson| lesson_data(lesson, language)).collect()
        }),
    });
    let language = language.unwrap_or_default();
    format!(
        include_str!("page.html"),
        language = language.code(),
        title = escape(&printable(title)),
        no_script = language.say("player.no-script", &[]),
        style = include_str!("player/player.css"),
        player = include_str!("player/player.html"),
        // Each `<` is escaped, so that nothing in the data can end the script element.
        data = data.to_string().replace('<', "\\u003c"),
        script = SCRIPT,
    )
}
