//! A check on a page, as an entry of `program_html`.
//!
//! The harness finds `200` in `2000` and cannot ask that a text is absent, so an untouched page
//! could pass. The locator therefore does the comparing itself, by whole words.

use serde_json::{Value, json};
use tiltyard_model::{Expect, Locator, PageChoice, PageProbe};

use super::eval::Note;
use crate::How;

/// A text as its words, with a space around each. `X200`, `can't` and `.5` are one word each.
const WORDS: &str = concat!(
    "(text) => ` ${(String(text ?? 'None').replace(/[™®©℠]/g, '').normalize('NFKD')",
    r".replace(/[\u0300-\u036f\u00ad\u200b-\u200f]/g, '').replace(/&/g, ' and ').toLowerCase()",
    r".replace(/\u2019/g, '\x27').match(/(?:(?<![\p{L}\p{N}.])\.(?=[0-9]))?(?:[\p{L}\p{M}\p{N}]",
    r"|(?<=[0-9])[.,](?=[0-9])|(?<=\p{L})\x27(?=\p{L}))+(?:\+\+|#\B)?/gu) ?? []).join(' ')} `",
);
const HOLDS: &str = "holds";

/// `written` gives an address as the file has it.
pub(super) fn entry(
    probe: &PageProbe,
    expect: &Expect,
    written: impl Fn(&str) -> String,
) -> Result<(Value, Vec<Note>), String> {
    let unknown = || Err("It is not a template's check on a page.".to_owned());
    let (Locator::Script(script), Expect::Text { equals, contains, lacks }) =
        (&probe.locator, expect)
    else {
        return unknown();
    };
    let url = match &probe.page {
        PageChoice::Last => "last".to_owned(),
        PageChoice::Url(url) => written(url),
        PageChoice::Helper(_) => return unknown(),
    };
    let mut entry = json!({
        "url": url,
        "locator": locator(script, equals.as_deref(), contains, lacks),
        "required_contents": { "exact_match": HOLDS },
    });
    if !probe.prepare.is_empty() {
        entry["prep_actions"] = probe.prepare.iter().map(|step| enclosed(step)).collect();
    }
    let spelling = "split into words differently, as `T-shirt` and `tshirt` are";
    let mut notes = vec![(How::Stricter, format!("A wanted text fails if it is {spelling}."))];
    if !lacks.is_empty() {
        notes.push((How::Looser, format!("A text in `lacks` is missed if it is {spelling}.")));
    }
    Ok((entry, notes))
}

fn locator(script: &str, equals: Option<&str>, contains: &[String], lacks: &[String]) -> String {
    let equal = equals.map(|text| format!("seen === words({})", json!(text)));
    let present = contains.iter().map(|text| format!("seen.includes(words({}))", json!(text)));
    let absent = lacks.iter().map(|text| format!("!seen.includes(words({}))", json!(text)));
    let tests = Vec::from_iter(equal.into_iter().chain(present).chain(absent)).join(" && ");
    // The harness runs only what starts with `document.`. A script that throws has read nothing.
    format!(
        "document.documentElement && (async () => {script})().catch(() => '').then((found) => {{ \
         const words = {WORDS}; const seen = words(found); \
         return {tests} ? '{HOLDS}' : 'found: ' + found; }})",
        script = enclosed(script),
    )
}

/// It may end in a comment or a semicolon.
fn enclosed(script: &str) -> String {
    format!("({}\n)", script.trim_end_matches(|c: char| c == ';' || c.is_whitespace()))
}
