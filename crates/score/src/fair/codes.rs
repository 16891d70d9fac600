//! Values that are known by their form, whatever words stand around them.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::mention::{Mention, Reading, Standing};
use super::vocabulary::Given;
use super::wanted::Wanted;
use super::words::{Word, words};
use crate::finding::Finding;
use crate::pattern;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Code {
    /// An SSH address to clone from.
    Repository,
    Email,
    Web,
    Phone,
    Zip,
}

/// In the order of [`Code`].
static FORMS: LazyLock<[Regex; 5]> = LazyLock::new(|| {
    [
        r"(?:ssh://)?\bgit@([^\s/:]+)(?::[0-9]+/|[:/])([\w./-]*\w)",
        r"\w[\w.%+-]*@[\w-]+(?:\.[\w-]+)+",
        r#"(?:https?://([\w.-]*\w(?::[0-9]+)?)|\b((?:[\w-]+\.)+[a-z]{2,})\b)(/[^\s"'`<>,;*)\]]*)?"#,
        r"(?:\b1[ .(-]*|\b)([0-9]{3})[) .-]*([0-9]{3})[ .-]*([0-9]{4})\b",
        r"\b([0-9]{5})(?:-[0-9]{4})?\b",
    ]
    .map(pattern)
});
static FORUM_POST: LazyLock<Regex> = LazyLock::new(|| pattern(r"^/f/\w+/[0-9]+\b"));

impl Code {
    /// Whether the text is one such value and nothing else.
    pub fn is_all_of(self, text: &str) -> bool {
        let words = words(text);
        self.find(&words).first().is_some_and(|(span, _)| span.len() == words.len())
    }

    /// Where each value stands, and what all its spellings share.
    fn find(self, words: &[Word]) -> Vec<(Range<usize>, String)> {
        let (mut text, mut places) = (String::new(), Vec::new());
        for word in words {
            text += &word.before;
            places.push(text.len()..text.len() + word.text.len());
            text += &word.text;
        }
        let found = FORMS[self as usize].captures_iter(&text).filter_map(|parts| {
            let whole = parts.get(0)?.range();
            let first = places.iter().position(|place| place.start == whole.start)?;
            let last = places.iter().rposition(|place| place.start < whole.end)?;
            let part = |index| parts.get(index).map_or("", |part| part.as_str());
            let key = match self {
                // The host is the deployment's own, which the task does not know.
                Self::Repository if part(1) != "github.com" => {
                    part(2).trim_end_matches(".git").to_owned()
                }
                Self::Repository | Self::Email => part(0).to_owned(),
                Self::Web => web_key(&[part(1), part(2)].concat(), part(3)),
                Self::Phone | Self::Zip => [part(1), part(2), part(3)].concat(),
            };
            // `15213.5` only begins as a zip code does.
            (places[last].end <= whole.end).then_some((first..last + 1, key))
        });
        found.collect()
    }
}

/// A forum's post is known by its number, under whichever host and title.
fn web_key(host: &str, path: &str) -> String {
    match FORUM_POST.find(path) {
        Some(post) => post.as_str().to_owned(),
        None => [host.trim_start_matches("www."), path.trim_end_matches(['/', '.'])].concat(),
    }
}

pub(super) fn compare(code: Code, words: &[Word], given: &Given, expected: &Wanted) -> Finding {
    Reading { words, given, expected, mentions: mentions(code, words, given, expected) }.finding()
}

pub(super) fn mentions(
    code: Code,
    answer: &[Word],
    given: &Given,
    expected: &Wanted,
) -> Vec<Mention> {
    let keys = |words: &[Word]| code.find(words).into_iter().map(|(_, key)| key);
    let wanted: Vec<_> = expected
        .spellings()
        .filter_map(|(member, value)| Some((member, keys(&words(value)).next()?)))
        .collect();
    let in_intent: Vec<_> = keys(given.intent()).collect();
    let mention = |(span, text): (Range<usize>, String)| {
        let same = wanted.iter().find(|(_, key)| *key == text);
        // `example.org` may well lead to `web.example.org`.
        let below =
            wanted.iter().find(|(_, key)| code == Code::Web && key.ends_with(&format!(".{text}")));
        let standing = match (same, below) {
            (None, Some(_)) => Standing::Vague,
            _ if in_intent.contains(&text) => Standing::Echo,
            _ => Standing::Firm,
        };
        Mention { member: same.or(below).map(|(member, _)| *member), standing, span, text }
    };
    code.find(answer).into_iter().map(mention).collect()
}
