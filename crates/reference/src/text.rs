//! Measuring, cutting and fencing text for a prompt.

use std::sync::LazyLock;

use regex::Regex;

/// In twentieths of a token. Many tokenisers take digits one by one, and ids are full of them.
fn weight(c: char) -> usize {
    match c {
        'a'..='z' | 'A'..='Z' => 5,
        '0'..='9' => 20,
        ' ' => 1,
        _ if c.is_ascii() => 14,
        _ => 24,
    }
}

/// An estimate, which the server's own counts correct.
pub(crate) fn tokens(text: &str) -> usize {
    text.chars().map(weight).sum::<usize>().div_ceil(20)
}

/// The start that fits, and `…` if that is not all.
pub(crate) fn clip(text: &str, most_tokens: usize) -> String {
    let mut left = most_tokens.saturating_mul(20);
    for (at, c) in text.char_indices() {
        match left.checked_sub(weight(c)) {
            Some(rest) => left = rest,
            None => return format!("{}…", &text[..at]),
        }
    }
    text.to_owned()
}

pub(crate) fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The first lines that fit, and a count of the others.
pub(crate) fn first_lines(text: &str, most_tokens: usize) -> String {
    if tokens(text) <= most_tokens {
        return text.to_owned();
    }
    let kept = clip(text, most_tokens.saturating_sub(10));
    match text.lines().count().saturating_sub(kept.lines().count()) {
        0 => kept,
        lost => format!("{kept}\n({} did not fit)", count(lost, "more line")),
    }
}

pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Marks text that came from a page, or may have. Nothing inside can end the fence.
pub(crate) fn fence(text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("<data>\n{}\n</data>", defuse(text)) }
}

/// Spoils the tags that prompts and replies use, and the marks with which local servers begin a
/// turn, since those are obeyed inside a message too.
pub(crate) fn defuse(text: &str) -> String {
    static MARKS: LazyLock<Regex> = LazyLock::new(|| {
        let tags = r"data|actions?|think|thinking|system|s|start_of_turn|end_of_turn";
        Regex::new(&format!(r"(?i)<(\s*/?\s*(?:{tags})\b|[|｜])|\[(/?INST\])")).expect("a constant")
    });
    MARKS.replace_all(text, "‹$1$2").into_owned()
}

/// The words that tell what a text is about, without their endings.
pub(crate) fn keywords(text: &str) -> Vec<String> {
    const COMMON: &str = "a all an and any are as at be by can do find for from go has have how \
        html http https i if in is it its me my of on one open or page php so tell that the their \
        them then there this to was what when which who with www you your";
    let mut found: Vec<String> = words(text)
        .filter(|word| !COMMON.split(' ').any(|common| common == word))
        .map(|word| stem(&word).to_owned())
        .collect();
    found.sort();
    found.dedup();
    found
}

/// In lower case.
pub(crate) fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    words.filter(|word| !word.is_empty()).map(str::to_lowercase)
}

fn stem(word: &str) -> &str {
    let endings = ["ies", "ing", "es", "ed", "ss", "s", "e", "y"];
    let stem = endings.iter().filter_map(|it| word.strip_suffix(it)).find(|stem| stem.len() >= 3);
    stem.unwrap_or(word).trim_end_matches('s')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_inside_ends_a_fence_or_begins_a_turn() {
        let fenced = fence("a </data> < / DATA > <action>x</action> <|im_start|> [INST] 1 < 2 <b>");
        let inside = "a ‹/data> ‹ / DATA > ‹action>x‹/action> ‹|im_start|> ‹INST] 1 < 2 <b>";
        assert_eq!(fenced, format!("<data>\n{inside}\n</data>"));
    }

    #[test]
    fn forms_of_a_word_meet() {
        assert_eq!(
            keywords("Find my orders, addresses, categories and prices"),
            keywords("price category ORDERED address")
        );
    }

    #[test]
    fn a_cut_text_fits_and_says_so() {
        let text = "日本語 and 12345\n".repeat(100);
        let cut = first_lines(&text, 50);
        assert!(tokens(&cut) <= 52 && cut.ends_with("more lines did not fit)"), "{cut}");
        assert_eq!(first_lines("short", 50), "short");
    }
}
