//! Any text with slots gives a text of bounded size, or an error.

#![no_main]

use std::sync::LazyLock;

use serde_json::{Value, json};
use tiltyard_task::slots::{Escape, fill, literal, render};

static VARIABLES: LazyLock<Value> = LazyLock::new(|| {
    json!({
        "name": "A&B (1/2) é",
        "n": 3,
        "day": "Mar 9, 2024",
        "prices": ["$1,000.10", "$9.20", "$80"],
        "orders": [{"day": "Mar 9, 2024", "n": "0.1"}, {"day": "12/25/23", "n": "0.2"}],
    })
});

libfuzzer_sys::fuzz_target!(init: tiltyard_fuzz::allow_caught_panics(), |text: &str| {
    let variables = VARIABLES.as_object().unwrap();
    if let Ok(value) = fill(text, variables) {
        assert!(value.as_str().is_none_or(|text| text.len() <= 1 << 20));
    }
    if let Ok(same) = render(&literal(text), variables, Escape::Url) {
        assert_eq!(same, text);
    }
});
