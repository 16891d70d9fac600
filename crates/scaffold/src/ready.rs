//! The text that shows that a site is up.

use std::sync::LazyLock;

use regex::Regex;

use crate::pattern;

const LEAST_CHARS: usize = 3;
const MOST_CHARS: usize = 60;

/// A piece of HTML that two loads of the first page both hold. It has no digit, since counts and
/// dates change, and comes from the title or a heading if it can, since tasks seldom change those.
pub fn ready_text(first: &str, second: &str) -> Option<String> {
    static PLACES: LazyLock<[Regex; 4]> = LazyLock::new(|| {
        ["<title[^>]*>([^<]+)", "<h[12][^>]*>([^<]+)", "(?:^|>)([^<>]+)", r#"\s(id="[^"]+")"#]
            .map(|place| pattern(&format!("(?i){place}")))
    });
    static UNSEEN: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?is)<script.*?</script>|<style.*?</style>|<!--.*?-->"));
    let seen = UNSEEN.replace_all(first, "<>");
    let found = PLACES.iter().flat_map(|place| place.captures_iter(&seen));
    let mut texts = found.filter_map(|found| steady_part(found.get(1)?.as_str()));
    texts.find(|text| first.contains(text) && second.contains(text))
}

fn steady_part(text: &str) -> Option<String> {
    let parts = text.split(|c: char| c.is_numeric() || c.is_control() || "()\u{fffd}".contains(c));
    let parts = parts.map(|part| part.trim_matches(|c: char| !c.is_alphabetic() && c != '"'));
    let longest = parts.max_by_key(|part| part.chars().count())?;
    let kept: String = longest.chars().take(MOST_CHARS).collect();
    (kept.chars().count() >= LEAST_CHARS).then(|| kept.trim_end().to_owned())
}
