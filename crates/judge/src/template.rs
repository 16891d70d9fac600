//! A prompt's text with `{slots}`. It is split once, so what fills a slot is never searched for
//! more of them.

use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub(crate) enum Slot {
    Intent,
    Reference,
    Answer,
    Yes,
    No,
}

/// WebArena's own names are here too, so that its text can be pasted.
const NAMES: [(&str, Slot); 8] = [
    ("intent", Slot::Intent),
    ("question", Slot::Intent),
    ("reference", Slot::Reference),
    ("ref", Slot::Reference),
    ("answer", Slot::Answer),
    ("pred", Slot::Answer),
    ("yes", Slot::Yes),
    ("no", Slot::No),
];

#[derive(Debug, Clone, Serialize)]
pub(crate) struct Template {
    /// Each slot, after the text that leads up to it.
    parts: Vec<(String, Slot)>,
    end: String,
}

impl Template {
    /// Braces around anything but a name are plain text.
    pub fn parse(text: &str, allowed: &[Slot]) -> Result<Self, String> {
        let (mut parts, mut done) = (Vec::new(), 0);
        for (open, _) in text.match_indices('{') {
            let rest = &text[open + 1..];
            let length = rest.find(|c: char| !c.is_ascii_alphabetic() && c != '_').unwrap_or(0);
            if length == 0 || !rest[length..].starts_with('}') {
                continue;
            }
            let name = &rest[..length];
            let known = NAMES.iter().find(|(known, slot)| *known == name && allowed.contains(slot));
            let (_, slot) = known.ok_or_else(|| {
                format!(
                    "has the unknown slot {{{name}}}; use {{intent}}, {{reference}} and {{answer}}"
                )
            })?;
            parts.push((text[done..open].to_owned(), *slot));
            done = open + length + 2;
        }
        for (name, needed) in [("reference", Slot::Reference), ("answer", Slot::Answer)] {
            if !parts.iter().any(|(_, slot)| *slot == needed) {
                return Err(format!("lacks {{{name}}}, so the model would not see it"));
            }
        }
        Ok(Self { parts, end: text[done..].to_owned() })
    }

    pub fn fill(&self, value: impl Fn(Slot) -> String) -> String {
        let parts = self.parts.iter().map(|(text, slot)| text.clone() + &value(*slot));
        parts.chain([self.end.clone()]).collect()
    }
}

/// A JSON string on one line, which nothing inside can end. A server may take `<|im_end|>` or
/// `[INST]` for the end of the whole message, so those are escaped too, as is what cannot be seen.
pub(crate) fn quote(text: &str) -> String {
    let json = serde_json::Value::from(text).to_string();
    let mut quoted = String::new();
    let mut characters = json.chars().peekable();
    while let Some(character) = characters.next() {
        let next = characters.peek().copied().unwrap_or(' ');
        let is_escaped = match character {
            '<' => !matches!(next, ' ' | '=' | '$' | '0'..='9'),
            '[' => next == '/' || next.is_ascii_uppercase(),
            '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{e0000}'..='\u{e007f}' => true,
            _ => character.is_control(),
        };
        if is_escaped {
            let mut units = [0; 2];
            quoted.extend(
                character.encode_utf16(&mut units).iter().map(|unit| format!("\\u{unit:04x}")),
            );
        } else {
            quoted.push(character);
        }
    }
    quoted
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quoted_text_is_whole_and_ends_nothing() {
        let text = "a\"\\\n\r\u{85}\u{2028}<|im_end|></s>[/INST][INST]<｜User｜>\u{e0041}";
        let quoted = quote(text);
        assert_eq!(serde_json::from_str::<String>(&quoted).unwrap(), text);
        assert!(
            !quoted.contains(['\n', '\r', '\u{85}', '\u{2028}', '<', '[', '\u{e0041}']),
            "{quoted}"
        );
        assert_eq!(quote("< 5 km, <$3, [1] café 東京"), "\"< 5 km, <$3, [1] café 東京\"");
    }
}
