//! The page and the text that tell that a login holds.

use std::sync::LazyLock;

use regex::Regex;

use super::{Page, RecordedLogin, path_under, steady};
use crate::pattern;

const TEXT_CHARS: std::ops::RangeInclusive<usize> = 4..=40;

static LOGOUT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)\b(log|sign)[ _-]?(out|off)\b"));

/// What a visitor with no login gets at an address.
pub struct Visit {
    /// After any redirects.
    pub url: String,
    pub html: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Confirmation {
    pub page: String,
    pub contains: Option<String>,
    /// Part of the address that logs out.
    pub logout: Option<String>,
}

impl Page {
    /// Where to look for the login again.
    pub fn confirming_url(&self, login: &RecordedLogin) -> String {
        steady(&self.url, &login.password)
    }
}

impl Confirmation {
    /// The likeliest first. `page` is what the person sees once they are in, and `stranger` is a
    /// visit to its [`Page::confirming_url`].
    pub fn candidates(
        page: &Page,
        stranger: &Visit,
        login: &RecordedLogin,
        address: &str,
    ) -> Vec<Self> {
        let url = page.confirming_url(login);
        let Some(path) = path_under(&url, address) else { return Vec::new() };
        let account = login.account.as_deref().filter(|name| !name.is_empty());
        let is_account = |part: &str| Some(part) == account;
        let parts = path.split('/').map(|part| if is_account(part) { "{{account}}" } else { part });
        let path = Vec::from_iter(parts).join("/");

        let is_own = |text: &str| !stranger.html.contains(text) && !text.contains("{{");
        let name = account.filter(|name| is_own(name) && page.texts().any(|it| it.contains(name)));
        let lasting = page.texts().filter(|text| {
            TEXT_CHARS.contains(&text.chars().count())
                && !text.contains(|c: char| c.is_numeric() || c.is_control() || "&<>".contains(c))
                && !text.contains(&login.password)
                && is_own(text)
        });
        let (leaving, others): (Vec<_>, Vec<_>) = lasting.partition(|text| LOGOUT.is_match(text));
        let plain =
            |url: &str| url.split('#').next().unwrap_or("").trim_end_matches('/').to_owned();
        let is_turned_away = plain(&stranger.url) != plain(&url);

        let mut texts = Vec::from_iter(name.map(|_| Some("{{account}}")));
        texts.extend(leaving.first().map(|text| Some(*text)));
        texts.extend(is_turned_away.then_some(None));
        // The last, since a greeting that is shown once comes early.
        texts.extend(others.last().map(|text| Some(*text)));
        let logout = logout(page);
        let confirmation = |contains: Option<&str>| Self {
            page: path.clone(),
            contains: contains.map(str::to_owned),
            logout: logout.clone(),
        };
        texts.into_iter().map(confirmation).collect()
    }
}

/// Only where the address would not be known for a logout by its own words.
fn logout(page: &Page) -> Option<String> {
    page.nodes.iter().enumerate().find_map(|(at, node)| {
        let target = node.attribute("href").or(node.attribute("action"))?;
        let path = target.split(['?', '#', ';']).next()?;
        let is_it = !LOGOUT.is_match(target) && LOGOUT.is_match(&page.text_within(at));
        (is_it && path.starts_with('/') && path.len() > 1).then(|| path.to_owned())
    })
}
