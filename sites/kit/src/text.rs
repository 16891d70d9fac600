//! Words for addresses, searches and sentences.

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
