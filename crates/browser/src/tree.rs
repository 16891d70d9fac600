//! WebArena's text form of an accessibility tree.

use std::fmt::{self, Write};

use tiltyard_model::Node;

/// A line a node, such as `[12] link 'Next page'`, indented with tabs.
pub fn render_tree(nodes: &[Node]) -> String {
    let mut text = String::with_capacity(nodes.len() * 48);
    for node in nodes {
        if !text.is_empty() {
            text.push('\n');
        }
        text.extend(std::iter::repeat_n('\t', node.depth.into()));
        // Writing to a string cannot fail.
        let _ = write!(text, "[{}] {} {}", node.id, node.role, Quoted(&node.name));
        for (key, value) in &node.properties {
            // The page's own text is quoted, so that it cannot pass for a property or a line.
            let _ = if key == "value" || !value.bytes().all(|byte| byte.is_ascii_graphic()) {
                write!(text, " {key}: {}", Quoted(value))
            } else {
                write!(text, " {key}: {value}")
            };
        }
    }
    text
}

/// Text as Python's `repr` writes it.
pub(crate) struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.0;
        let quote = if text.contains('\'') && !text.contains('"') { '"' } else { '\'' };
        f.write_char(quote)?;
        let mut written = 0;
        for (at, c) in text.char_indices() {
            if c != quote && c != '\\' && is_printable(c) {
                continue;
            }
            f.write_str(&text[written..at])?;
            written = at + c.len_utf8();
            match (c, u32::from(c)) {
                ('\n', _) => f.write_str("\\n"),
                ('\r', _) => f.write_str("\\r"),
                ('\t', _) => f.write_str("\\t"),
                ('\\' | '\'' | '"', _) => write!(f, "\\{c}"),
                (_, code @ ..=0xff) => write!(f, "\\x{code:02x}"),
                (_, code @ ..=0xffff) => write!(f, "\\u{code:04x}"),
                (_, code) => write!(f, "\\U{code:08x}"),
            }?;
        }
        f.write_str(&text[written..])?;
        f.write_char(quote)
    }
}

/// False for controls, separators other than the space, private use and the common format marks.
fn is_printable(c: char) -> bool {
    match c {
        ' '..='~' => true,
        '\u{ad}'
        | '\u{61c}'
        | '\u{200b}'..='\u{200f}'
        | '\u{202a}'..='\u{202e}'
        | '\u{2060}'..='\u{206f}'
        | '\u{e000}'..='\u{f8ff}'
        | '\u{feff}'
        | '\u{e0000}'..='\u{e007f}'
        | '\u{f0000}'.. => false,
        _ => !c.is_control() && !c.is_whitespace(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_quoted_as_python_does() {
        for (text, expected) in [
            ("", "''"),
            ("Today's sales", r#""Today's sales""#),
            (r#"5" nails"#, r#"'5" nails'"#),
            (r#"it's 5""#, r#"'it\'s 5"'"#),
            ("a\\b\n\t\r\0", r"'a\\b\n\t\r\x00'"),
            ("é日本😀\u{a0}\u{2028}\u{f002}\u{f0001}", r"'é日本😀\xa0\u2028\uf002\U000f0001'"),
        ] {
            assert_eq!(Quoted(text).to_string(), expected);
        }
    }

    #[test]
    fn a_value_cannot_pass_for_a_line() {
        let properties = [("value", "a\n[9] link 'b'"), ("hasPopup", "x\ny"), ("required", "True")];
        let node = Node {
            id: 7,
            depth: 1,
            role: "textbox".into(),
            properties: properties.map(|(key, value)| (key.into(), value.into())).into(),
            ..Node::default()
        };
        assert_eq!(
            render_tree(&[node]),
            "\t[7] textbox '' value: \"a\\n[9] link 'b'\" hasPopup: 'x\\ny' required: True"
        );
    }
}
