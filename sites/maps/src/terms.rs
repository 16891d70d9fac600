//! The words by which places are stored and searched for.

/// In lower case, with abbreviations spelled out and without the words that people leave out.
pub fn terms(text: &str) -> Vec<String> {
    let words = tiltyard_kit::words(&text.replace(['é', 'É'], "e")).into_iter();
    let term = |word: String| match word.as_str() {
        "the" | "and" | "of" | "a" | "an" | "at" | "on" => None,
        "st" => Some("street".into()),
        "ave" | "av" => Some("avenue".into()),
        "rd" => Some("road".into()),
        "ln" => Some("lane".into()),
        "dr" => Some("drive".into()),
        "blvd" => Some("boulevard".into()),
        "mt" => Some("mount".into()),
        "univ" => Some("university".into()),
        "intl" => Some("international".into()),
        "theatre" => Some("theater".into()),
        "centre" => Some("center".into()),
        _ => Some(word),
    };
    words.filter_map(term).collect()
}

/// The terms with a space before and after each, as `maps_places` holds them.
pub fn spaced(text: &str) -> String {
    format!(" {} ", terms(text).join(" "))
}
