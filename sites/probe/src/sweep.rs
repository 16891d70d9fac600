//! Junk in every field, query key and part of a path that a crawl found: it must stay text, and
//! nothing may break.

use std::collections::BTreeSet;

use tiltyard_kit::{excerpt, url_part};
use url::form_urlencoded;

use crate::forms::Submission;
use crate::visitor::{encoded, split_url};
use crate::{Crawl, Fetched, Page, Visitor, assert_no_problems, is_full_test, with};

#[derive(Default)]
pub struct Sweep {
    pub problems: Vec<String>,
    pub requests: usize,
    /// The routes and fields that have had their junk.
    tried: BTreeSet<String>,
}

/// Each POST form gets a copy of the visitor's data, since it may delete things or sign out.
pub fn sweep(visitor: &Visitor, found: &Crawl) -> Sweep {
    let mut sweep = Sweep::default();
    let reader = visitor.fork();
    for form in found.forms.values() {
        sweep.form(&reader, form);
    }
    for page in &found.pages {
        sweep.path(&reader, page);
        sweep.query(&reader, page);
    }
    sweep
}

impl Sweep {
    #[track_caller]
    pub fn assert_sound(&self) {
        assert_no_problems(&self.problems);
    }

    fn form(&mut self, reader: &Visitor, form: &Submission) {
        let fork = form.is_post.then(|| reader.fork());
        let visitor = fork.as_ref().unwrap_or(reader);
        let route = visitor.route(split_url(&form.action).0).pattern;
        let filled = form.filled();
        for (name, _) in &filled {
            if !self.is_untried(&route, name, form.is_post) {
                continue;
            }
            for value in junk() {
                let page = form.send(visitor, &with(&filled, name, &value));
                self.judge(&page, &form.action, name, &value);
                if form.is_post && value == MARKUP {
                    self.judge(&visitor.get(&form.page_url), &form.action, name, &value);
                }
            }
        }
        self.judge(&form.send(visitor, &filled), &form.action, "every field", "plausible");
        self.judge(&form.send(visitor, &[]), &form.action, "every field", "missing");
    }

    fn query(&mut self, visitor: &Visitor, Fetched { url, kind, .. }: &Fetched) {
        let (path, query) = split_url(url);
        let pairs: Vec<_> = form_urlencoded::parse(query.as_bytes()).collect();
        let fields: Vec<_> = pairs.iter().map(|(key, value)| (&**key, &**value)).collect();
        for (key, _) in &fields {
            if !self.is_untried(kind, key, false) {
                continue;
            }
            for value in junk() {
                let page = visitor.get(&format!("{path}?{}", encoded(&with(&fields, key, &value))));
                self.judge(&page, url, key, &value);
            }
        }
    }

    fn path(&mut self, visitor: &Visitor, Fetched { url, kind, .. }: &Fetched) {
        for (index, part) in kind.split('/').enumerate().filter(|(_, part)| part.contains('{')) {
            if !self.is_untried(kind, part, false) {
                continue;
            }
            for value in [&url_part(MARKUP), "%FF%00", LARGEST, "-1"] {
                let mut segments: Vec<_> = split_url(url).0.split('/').collect();
                segments[index] = value;
                self.judge(&visitor.get(&segments.join("/")), url, part, value);
            }
        }
    }

    fn is_untried(&mut self, route: &str, name: &str, is_post: bool) -> bool {
        let name = name.replace(|letter: char| letter.is_ascii_digit(), "");
        self.tried.insert(format!("{is_post} {route} {name}"))
    }

    fn judge(&mut self, page: &Page, url: &str, name: &str, value: &str) {
        self.requests += 1;
        let is_markup = page.is_html() || page.header("content-type").contains("svg");
        let fault = match page.status {
            500.. => format!("gives {}", page.status),
            _ if is_markup && page.body.contains("<odd>") => "holds typed markup".into(),
            _ => return,
        };
        let (value, reached) = (excerpt(value, 30), excerpt(&page.url, 80));
        self.problems.push(format!("{url} with {name} = `{value}`: {reached} {fault}"));
    }
}

const MARKUP: &str = r#""'><odd>%_\é🙂"#;
const LARGEST: &str = "9223372036854775807";

fn junk() -> Vec<String> {
    let mut values = [MARKUP, "", LARGEST, "-1"].map(String::from).to_vec();
    if is_full_test() {
        let more = ["0", "-9223372036854775808", "NaN", "1e308", "'); --", "é:\n,", "9999-12-31"];
        values.extend(more.map(String::from).into_iter().chain(["a ".repeat(3_000)]));
    }
    values
}
