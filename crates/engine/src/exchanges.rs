//! What a network log tells of pages and writes.

use tiltyard_model::{Exchange, ExchangeOutcome};
use url::Url;

/// What the log has in place of a credential.
pub(crate) const REDACTED: &str = "REDACTED";

pub(crate) fn header<'a>(headers: &'a [(String, String)], name: &str) -> Option<&'a str> {
    headers.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
}

pub(crate) fn is_page(exchange: &Exchange) -> bool {
    header(&exchange.request_headers, "accept").is_some_and(|types| types.starts_with("text/html"))
}

/// A page that a tab shows, as far as can be told: not a frame's, nor a part that a script fetched.
pub(crate) fn is_tabs_page(exchange: &Exchange) -> bool {
    let sent = |name| header(&exchange.request_headers, name);
    is_page(exchange)
        && !matches!(sent("sec-fetch-dest"), Some("iframe" | "frame" | "object" | "embed"))
        && sent("x-requested-with").is_none()
}

/// Whether a step's action sent a change. What a page sends once it is opened is the page's doing.
pub(crate) fn actor_wrote(requests: &[Exchange]) -> bool {
    let opened = requests.iter().filter(|it| is_tabs_page(it)).map(|it| it.serial).min();
    let mut writes = requests.iter().filter(|it| is_write(it));
    writes.any(|write| is_tabs_page(write) || opened.is_none_or(|serial| write.serial < serial))
}

pub(crate) fn may_write(method: &str) -> bool {
    !matches!(method, "GET" | "HEAD" | "OPTIONS" | "TRACE")
}

pub(crate) fn is_write(exchange: &Exchange) -> bool {
    may_write(&exchange.method) && exchange.outcome != ExchangeOutcome::Refused
}

pub(crate) fn server_error(exchange: &Exchange) -> Option<u16> {
    exchange.status.filter(|status| *status >= 500)
}

pub(crate) fn same_origin(one: &str, other: &str) -> bool {
    let origin = |url| Url::parse(url).ok().map(|url| url.origin());
    origin(one).is_some_and(|one| origin(other) == Some(one))
}

/// Whether a logged address is this one, but for its fragment and what was redacted.
pub(crate) fn same_page(logged: &str, url: &str) -> bool {
    let (Ok(logged), Ok(url)) = (Url::parse(logged), Url::parse(url)) else { return false };
    let mut pairs = logged.query_pairs().zip(url.query_pairs());
    (logged.origin(), logged.path()) == (url.origin(), url.path())
        && logged.query_pairs().count() == url.query_pairs().count()
        && pairs.all(|(one, other)| one == other || one.0 == other.0 && one.1.contains(REDACTED))
}

/// The pages whose latest answer was a server error, with its status.
#[derive(Default)]
pub(crate) struct ErrorPages(Vec<(String, u16)>);

impl ErrorPages {
    pub fn note(&mut self, exchange: &Exchange) {
        if is_tabs_page(exchange) && exchange.status.is_some() {
            self.0.retain(|(url, _)| *url != exchange.url);
            self.0.extend(server_error(exchange).map(|status| (exchange.url.clone(), status)));
        }
    }

    pub fn status_of(&self, url: &str) -> Option<u16> {
        self.0.iter().find(|(logged, _)| same_page(logged, url)).map(|(_, status)| *status)
    }

    pub fn any(&self) -> Option<&(String, u16)> {
        self.0.first()
    }
}

#[cfg(test)]
mod tests {
    use super::same_page;

    #[test]
    fn a_logged_address_matches_despite_redaction_and_fragment() {
        let logged = "http://w/index.php?title=A&token=REDACTED";
        assert!(same_page(logged, "http://w/index.php?title=A&token=a%2B#top"));
        assert!(!same_page(logged, "http://w/index.php?title=B&token=a"));
        assert!(!same_page(logged, "http://w/index.php?title=A"));
    }
}
