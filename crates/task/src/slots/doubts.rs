//! What a text or an expression may have, but seldom by intent.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

use super::filters::TESTS;
use super::syntax::{Piece, pieces, without_strings};
use crate::Place;

/// The names that stand in single braces, which make no slot.
pub(crate) fn in_single_braces(text: &str) -> BTreeSet<String> {
    static BRACED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\{\s*([A-Za-z_][A-Za-z0-9_]*)\s*(?:\|[^{}]*)?\}")
            .expect("the pattern is valid")
    });
    let pieces = pieces(text).unwrap_or_default().into_iter();
    let plain = pieces.filter_map(|it| if let Piece::Text(text) = it { Some(text) } else { None });
    plain.flat_map(|text| BRACED.captures_iter(text)).map(|found| found[1].to_owned()).collect()
}

pub(crate) fn warn_of_single_braces(name: &str, place: &Place) {
    let problem = place.problem(format!("has `{name}` in single braces, which stay as they are"));
    problem.hint(format!("for its value, write `{{{{{name}}}}}`")).warn();
}

pub(crate) fn warn_of_text(text: &str, place: &Place) {
    if text.contains("{%") && text.contains("%}") {
        let hint = "there are only expressions, in `{{ }}`; use a filter such as `join`, or a step";
        place.problem("has a `{% %}` statement, which stays as it is").hint(hint).warn();
    }
    for piece in pieces(text).unwrap_or_default() {
        if let Piece::Slot(source) = piece {
            warn_of_expression(source, place);
        }
    }
}

pub(crate) fn warn_of_expression(source: &str, place: &Place) {
    static TEST: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\bis\s+(?:not\s+)?(\w+)").expect("the pattern is valid"));
    for found in TEST.captures_iter(&without_strings(source)) {
        if !TESTS.contains(&&found[1]) {
            place.unknown("test", &found[1], &TESTS).warn();
        }
    }
}
