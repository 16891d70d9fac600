//! Where NLTK's `word_tokenize` splits lower-case text, as far as that decides whether a single
//! character stands alone.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::python::is_space;
use crate::pattern;

pub(super) fn has_token(text: &str, token: &str) -> bool {
    let text = text.replace(is_space, " ");
    let mut text = cut_sentence_stops(&text);
    for (regex, spaced) in SPLITS.iter() {
        text = regex.replace_all(&text, *spaced).into_owned();
    }
    // NLTK rewrites straight double quotes, so one never comes out as a token.
    token != "\"" && text.split(' ').any(|word| word == token)
}

/// In order. Each puts spaces around what it finds.
static SPLITS: LazyLock<[(Regex, &str); 7]> = LazyLock::new(|| {
    [
        (r#"([^.])\.([\])}>"'»”’ ]*)$"#, "$1 . $2"),
        (r#"[;@#$%&?!*()\[\]{}<>"«»“”‘’„]|``?|\.{2,}|--|''"#, " $0 "),
        (r"([,:])(\D|$)", " $1 $2"),
        (r"'([\w--[mtsdn]])\b", "' $1"),
        (r"([^' ])'( |$)", "$1 ' "),
        (r"([^' ])('[smd])( |$)", "$1 $2 "),
        (r"([^' ])('ll|'re|'ve|n't)( |$)", "$1 $2 "),
    ]
    .map(|(source, spaced)| (pattern(source), spaced))
});

static STOP: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(\.+)([)\]}"']* +)"#));
static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"^-?[.,]?\d[\d,.\-]*$"));

/// Before a lower-case word, the sentence splitter takes `6.` for an ordinal and leaves it whole.
fn cut_sentence_stops(text: &str) -> String {
    let cut = |stop: &Captures| {
        let whole = stop.get_match();
        let word = text[..whole.start()].rsplit(|c| " )\";}]*:@'({[?!".contains(c)).next();
        let word = word.unwrap_or_default().trim_start_matches(['`', '&', '#', ',', '-']);
        let goes_on =
            text[whole.end()..].starts_with(|c: char| c.is_alphabetic() || ";:,.!?".contains(c));
        let ordinal = goes_on && NUMBER.is_match(word);
        if stop[1].len() > 1 || ordinal { stop[0].to_owned() } else { format!(" . {}", &stop[2]) }
    };
    STOP.replace_all(text, cut).into_owned()
}
