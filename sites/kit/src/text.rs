//! Words for addresses, searches and sentences.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

/// `Home & Kitchen` becomes `home-kitchen`.
pub fn slug(text: &str) -> String {
    words(text).join("-")
}

/// The runs of letters and digits, in lower case. An apostrophe does not end a word.
pub fn words(text: &str) -> Vec<String> {
    let text = text.to_lowercase().replace(['\'', '’'], "");
    let runs = text.split(|letter: char| !letter.is_alphanumeric());
    runs.filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// `1 item`, `2 items`.
pub fn count_of(count: impl std::borrow::Borrow<i64>, noun: &str) -> String {
    let count = *count.borrow();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `1,234,567`.
pub fn thousands(number: impl std::borrow::Borrow<i64>) -> String {
    let mut text = number.borrow().to_string();
    let first_digit = usize::from(text.starts_with('-'));
    for place in (first_digit + 1..text.len().saturating_sub(2)).rev().step_by(3) {
        text.insert(place, ',');
    }
    text
}

/// `text` on one line. If that is too long, it ends after a whole word, with `…`.
pub fn excerpt(text: &str, most_letters: usize) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    let Some((limit, next)) = line.char_indices().nth(most_letters) else { return line };
    let end = if next == ' ' { limit } else { line[..limit].rfind(' ').unwrap_or(limit) };
    format!("{}…", line[..end].trim_end_matches([',', '.', ';', ':']))
}

/// `text` as one segment of a path, or one value of a query.
pub fn url_part(text: &str) -> String {
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');
    utf8_percent_encode(text, RESERVED).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_are_grouped() {
        assert_eq!(
            [0, 999, -999, 1_000, -123_456, 1_234_567].map(thousands),
            ["0", "999", "-999", "1,000", "-123,456", "1,234,567"]
        );
    }

    #[test]
    fn an_excerpt_ends_after_a_word() {
        assert_eq!(
            [2, 8, 9, 15].map(|most| excerpt("één,\n twee drie", most)),
            ["éé…", "één…", "één, twee…", "één, twee drie"]
        );
    }
}
