//! Reads JSON that comes from a page, whose strings may hold half of a surrogate pair. Rust's cannot.

use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};
use serde::de::DeserializeOwned;

pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> serde_json::Result<T> {
    static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?i-u)\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)").expect("a valid pattern")
    });
    serde_json::from_slice(bytes).or_else(|_| {
        serde_json::from_slice(&ESCAPE.replace_all(bytes, |found: &Captures| match found.get(1) {
            Some(_) => br"\ufffd".to_vec(),
            None => found[0].to_vec(),
        }))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn half_a_surrogate_pair_becomes_a_replacement_character() {
        let text: String = super::parse(br#""\ud83d \ud83d\ude00 \\ud83d \ude00""#).unwrap();
        assert_eq!(text, "\u{fffd} 😀 \\ud83d \u{fffd}");
    }
}
