//! People's Markdown as HTML that can do no harm.

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd, TextMergeStream, html};

use crate::{Markup, local_url};

/// With tables, task lists and strikethrough. A line break stays one, and bare addresses become
/// links. HTML is shown as text, a link of an unknown scheme as its words, and a picture from
/// elsewhere as a link.
pub fn markdown(text: &str) -> Markup {
    markdown_with(text, |_| None)
}

/// Also links each word, such as `#12` or `@nora`, for which `address_of` has an address.
pub fn markdown_with(text: &str, mut address_of: impl FnMut(&str) -> Option<String>) -> Markup {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_TASKLISTS | Options::ENABLE_STRIKETHROUGH;
    Markup(render(Parser::new_ext(text, options), &mut address_of))
}

type Addresses<'a> = dyn FnMut(&str) -> Option<String> + 'a;

fn render(parser: Parser, address_of: &mut Addresses) -> String {
    let mut events = Vec::new();
    // How each open link, picture or code block is to end. Words inside them are not linked.
    let mut ends = Vec::new();
    for event in TextMergeStream::new(parser) {
        match event {
            Event::Start(tag @ (Tag::Link { .. } | Tag::Image { .. } | Tag::CodeBlock(_))) => {
                let tag = made_safe(tag);
                ends.push(tag.as_ref().map(Tag::to_end));
                events.extend(tag.map(Event::Start));
            }
            Event::End(TagEnd::Link | TagEnd::Image | TagEnd::CodeBlock) => {
                events.extend(ends.pop().flatten().map(Event::End));
            }
            Event::Start(Tag::HtmlBlock) => events.push(Event::Start(Tag::Paragraph)),
            Event::End(TagEnd::HtmlBlock) => events.push(Event::End(TagEnd::Paragraph)),
            Event::Html(text) | Event::InlineHtml(text) => events.push(Event::Text(text)),
            Event::SoftBreak => events.push(Event::HardBreak),
            Event::Text(text) if ends.is_empty() => link_words(&text, address_of, &mut events),
            other => events.push(other),
        }
    }
    let mut page = String::new();
    html::push_html(&mut page, events.into_iter());
    page
}

fn made_safe(tag: Tag) -> Option<Tag> {
    match &tag {
        Tag::Link { link_type: LinkType::Email, .. } => Some(tag),
        Tag::Link { dest_url, .. } => is_safe(dest_url).then_some(tag),
        Tag::Image { dest_url, .. } if local_url(dest_url).is_none() => {
            is_safe(dest_url).then(|| link_to(dest_url.to_string()))
        }
        _ => Some(tag),
    }
}

fn is_safe(url: &str) -> bool {
    match url.split(['/', '?', '#']).next().and_then(|start| start.split_once(':')) {
        Some((scheme, _)) => ["http", "https", "mailto"].contains(&&*scheme.to_lowercase()),
        None => !url.starts_with("//"),
    }
}

fn link_words(text: &str, address_of: &mut Addresses, events: &mut Vec<Event>) {
    let plain = |text: &str| Event::Text(text.to_owned().into());
    let (mut copied, mut next) = (0, 0);
    for piece in text.split(' ') {
        let opened = piece.trim_start_matches(['(', '"']);
        let start = next + piece.len() - opened.len();
        next += piece.len() + 1;
        let word = without_closing_marks(opened);
        let is_address =
            matches!(word.split_once("://"), Some(("http" | "https", rest)) if !rest.is_empty());
        let url = match word {
            "" => None,
            _ if is_address => Some(word.to_owned()),
            _ => address_of(word),
        };
        if let Some(url) = url {
            events.extend([plain(&text[copied..start]), Event::Start(link_to(url))]);
            events.extend([plain(word), Event::End(TagEnd::Link)]);
            copied = start + word.len();
        }
    }
    events.push(plain(&text[copied..]));
}

/// A bracket that the word itself opened belongs to it, as in `/wiki/Alder_(river)`.
fn without_closing_marks(word: &str) -> &str {
    let keeps_bracket = word.contains('(');
    word.trim_end_matches(|mark| {
        matches!(mark, '.' | ',' | ';' | ':' | '!' | '?' | '"') || mark == ')' && !keeps_bracket
    })
}

fn link_to<'a>(url: String) -> Tag<'a> {
    Tag::Link { link_type: LinkType::Inline, dest_url: url.into(), title: "".into(), id: "".into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(text: &str, expected: &str) {
        let issue = |word: &str| Some(format!("/issues/{}", word.strip_prefix('#')?));
        let html = markdown_with(text, issue).to_string();
        assert_eq!(html.trim().trim_start_matches("<p>").trim_end_matches("</p>"), expected);
    }

    #[test]
    fn html_stays_text() {
        check("<script>a</script>", "&lt;script&gt;a&lt;/script&gt;");
        check("a <b>*c*", "a &lt;b&gt;<em>c</em>");
    }

    #[test]
    fn only_known_schemes_are_linked() {
        check("[a](JavaScript:x) [b](java&#9;script:x) ![c](data:x) [d](//e.test)", "a b c d");
        check(
            "[a](/b:c) <d@e.test>",
            r#"<a href="/b:c">a</a> <a href="mailto:d@e.test">d@e.test</a>"#,
        );
        check("![a](http://b.test/c.png)", r#"<a href="http://b.test/c.png">a</a>"#);
        check("![a](/c.png)", r#"<img src="/c.png" alt="a" />"#);
    }

    #[test]
    fn bare_addresses_and_references_are_linked_outside_code_and_links() {
        check(
            "é (http://a.test/b_c).",
            r#"é (<a href="http://a.test/b_c">http://a.test/b_c</a>)."#,
        );
        check(
            "See #1, `#2`, [#3](/x)",
            r#"See <a href="/issues/1">#1</a>, <code>#2</code>, <a href="/x">#3</a>"#,
        );
        check("    #1", "<pre><code>#1</code></pre>");
    }

    #[test]
    fn tables_task_lists_and_line_breaks() {
        let html = markdown("a\nb\n\n- [x] c\n\n|d|\n|-|\n|e|").to_string();
        assert!(["a<br />", "checked", "<td>e</td>"].iter().all(|part| html.contains(part)));
    }
}
