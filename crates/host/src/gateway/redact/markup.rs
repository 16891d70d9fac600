//! Credentials in HTML and XML.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{MASK, is_secret, pattern};

/// Masks secret fields and meta tags, then secrets in links, scripts and XML elements.
pub(super) fn markup(text: &str) -> String {
    static TAG: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"<(?i-u:input|meta)(?:[^>"']|"[^"]*"?|'[^']*'?)*"#));
    static ATTRIBUTE: LazyLock<Regex> =
        LazyLock::new(|| pattern(r#"([a-zA-Z-]+)=("[^"]*"?|'[^']*'?|[^ \t\r\n]*)"#));
    static ASSIGNMENT: LazyLock<Regex> = LazyLock::new(|| {
        let hints = "pass|pwd|token|secret|key|csrf|xsrf|nonce|sess|authorization";
        let name = format!("([a-zA-Z_-]*(?i-u:{hints})[a-zA-Z0-9_-]*)");
        let quoted = r#"["']? *[:=] *(?:"((?:[^"\\]|\\.)+)|'([^']+))"#;
        pattern(&format!(r#"{name}(?:{quoted}|=([^ \r\n&"'<>]+)|>([^<]+)(?:</|<?$))"#))
    });
    let tags_done = TAG.replace_all(text, |tag: &Captures| {
        let mut attributes = ATTRIBUTE.captures_iter(&tag[0]);
        let is_one_of = |name: &str, names: &[&str]| names.contains(&&*name.to_ascii_lowercase());
        if !attributes.any(|a| is_one_of(&a[1], &["name", "type", "id"]) && is_secret(&a[2])) {
            return tag[0].to_owned();
        }
        let masked = ATTRIBUTE.replace_all(&tag[0], |attribute: &Captures| {
            if is_one_of(&attribute[1], &["value", "content"]) {
                format!("{}=\"{MASK}\"", &attribute[1])
            } else {
                attribute[0].to_owned()
            }
        });
        masked.into_owned()
    });
    let clean = ASSIGNMENT.replace_all(&tags_done, |found: &Captures| {
        let whole = found.get_match();
        let mut text = whole.as_str().to_owned();
        if let Some(value) = found.iter().skip(2).flatten().next().filter(|_| is_secret(&found[1]))
        {
            text.replace_range(value.start() - whole.start()..value.end() - whole.start(), MASK);
        }
        text
    });
    clean.into_owned()
}
