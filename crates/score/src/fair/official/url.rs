//! `url_match`, by what the address shows on WebArena's sites.

use std::collections::{BTreeMap, BTreeSet};

use percent_encoding::percent_decode_str;
use url::Url;

use crate::describe::quoted;
use crate::fair::address::fold;
use crate::fair::names;
use crate::fair::vocabulary::is_filler;
use crate::fair::words::{Word, words};
use crate::finding::Finding;
use crate::webarena::OR;

/// Keys that change how a page looks, and not what it is about.
const LOOKS: &str = "product_list_limit product_list_mode first_page_size per_page non_archived \
    utf8 zoom lat lon minlat minlon maxlat maxlon ref referrer fbclid gclid _";
const SEARCHES: [&str; 3] = ["q", "query", "search"];
/// Keys that narrow a list.
const FILTERS: &str = "price cat label_name[] not[label_name][] milestone_title author_username \
    assignee_username assignee_username[] reviewer_username assignee_id author_id";
const SORTS: [&str; 2] = ["product_list_order", "sort"];
const DIRECTION: &str = "product_list_dir";

/// `is_area` where page checks follow: the reference then only says under which page to end.
/// An alternative that starts with `/` is on the first one's host.
pub(super) fn compare(reference: &str, actual: &str, intent: &str, is_area: bool) -> Finding {
    let Ok(actual) = Url::parse(actual.trim()) else {
        return Finding::fail("It is not an address.");
    };
    let first = Url::parse(reference.split(OR).next().unwrap_or_default().trim());
    let wanted =
        first.and_then(|first| reference.split(OR).map(|url| first.join(url.trim())).collect());
    let Ok::<Vec<_>, _>(wanted) = wanted else {
        return Finding::undecided("The expected address is not valid.");
    };
    let (actual, intent) = (Page::of(&actual), words(intent));
    let findings = wanted.iter().map(Page::of).map(|wanted| {
        let is_there = if is_area {
            actual.path.starts_with(&wanted.path)
        } else {
            actual.path == wanted.path
        };
        if actual.site != wanted.site {
            Finding::fail("It is on another site.")
        } else if is_there {
            compare_queries(&wanted, &actual, &intent, is_area)
        } else if actual.may_be_alias_of(&wanted) {
            Finding::undecided("It names a page by a number that only the site knows.")
        } else {
            Finding::fail("It is another page.")
        }
    });
    findings.reduce(Finding::or).unwrap_or(Finding::Pass)
}

struct Page {
    site: (String, Option<u16>),
    path: Vec<String>,
    query: BTreeMap<String, BTreeSet<String>>,
}

impl Page {
    fn of(url: &Url) -> Self {
        let host = url.host_str().unwrap_or_default();
        let host = if matches!(host, "127.0.0.1" | "[::1]") { "localhost" } else { host };
        let mut query = BTreeMap::<_, BTreeSet<_>>::new();
        for (key, value) in url.query_pairs().filter(|(_, value)| !value.trim().is_empty()) {
            let values = query.entry(key.to_string()).or_default();
            // Rails and PHP keep only the last value of a key that is no list.
            if !key.ends_with("[]") {
                values.clear();
            }
            values.insert(if value == "created_desc" {
                "created_date".to_owned()
            } else {
                fold(&value)
            });
        }
        query.retain(|key, _| !is_listed(LOOKS, key) && !key.starts_with("utm_"));
        Self { site: (host.to_owned(), url.port()), path: path(url), query }
    }

    /// What the site assumes where the key is absent.
    fn default(&self, key: &str) -> Option<&'static str> {
        let has = |segment| self.path.iter().any(|own| own == segment);
        Some(match key {
            "p" | "page" => "1",
            "scope" => "all",
            "state" if has("todos") => "pending",
            "state" => "opened",
            "sort" if has("issues") || has("merge_requests") => "created_date",
            "product_list_order" if has("catalogsearch") => "relevance",
            "product_list_order" => "position",
            DIRECTION if has("catalogsearch") => "desc",
            DIRECTION => "asc",
            _ => return None,
        })
    }

    fn values(&self, key: &str) -> BTreeSet<String> {
        let default = || self.default(key).map(str::to_owned).into_iter().collect();
        self.query.get(key).cloned().unwrap_or_else(default)
    }

    /// The shop also reaches a product by its id, and a category as a filter of one above it.
    fn may_be_alias_of(&self, wanted: &Self) -> bool {
        let (own, other) = (self.path.join("/"), wanted.path.join("/"));
        let is_above =
            own.strip_suffix(".html").is_some_and(|own| other.starts_with(&format!("{own}/")));
        let by_id = ["product", "category"]
            .iter()
            .any(|sort| own.starts_with(&format!("catalog/{sort}/view/")));
        other.ends_with(".html") && (by_id || is_above && self.query.contains_key("cat"))
    }
}

/// Without the segments that a site ignores.
fn path(url: &Url) -> Vec<String> {
    let segments = url.path().split('/').filter(|segment| !segment.is_empty());
    let mut path: Vec<_> =
        segments.map(|s| percent_decode_str(s).decode_utf8_lossy().into_owned()).collect();
    let texts: Vec<_> = path.iter().map(String::as_str).collect();
    let length = match texts[..] {
        // A forum's post is known by its number.
        ["f", _, id, ..] if id.parse::<u64>().is_ok() => 3,
        ["explore", "projects"] => 1,
        // The shop's admin adds a secret key for each session.
        ["admin", .., "key"] => texts.len() - 1,
        ["admin", .., "key", _] => texts.len() - 2,
        _ => texts.len(),
    };
    path.truncate(length);
    while path.pop_if(|last| last == "index").is_some() {}
    if let [f, forum, ..] = &mut path[..]
        && f == "f"
    {
        forum.make_ascii_lowercase();
    }
    path
}

fn is_listed(list: &str, key: &str) -> bool {
    list.split(' ').any(|listed| listed == key)
}

fn compare_queries(wanted: &Page, actual: &Page, intent: &[Word], is_area: bool) -> Finding {
    let others = actual.query.keys().filter(|key| !is_area && !wanted.query.contains_key(*key));
    Finding::all(wanted.query.keys().chain(others).map(|key| {
        let (expected, found) = (wanted.values(key), actual.values(key));
        let shown = |values: &BTreeSet<String>| {
            quoted(&format!("{key}={}", Vec::from_iter(values.iter().cloned()).join(",")))
        };
        let Some(value) = found.first() else {
            return Finding::Fail(format!("It lacks {}.", shown(&expected)));
        };
        let is_search = SEARCHES.contains(&key.as_str());
        let terms = |text: &String| Vec::from_iter(words(text).into_iter().map(|word| word.text));
        if expected == found || is_search && expected.first().map(terms) == Some(terms(value)) {
            return Finding::Pass;
        }
        if !wanted.query.contains_key(key) {
            return added(key, value, intent, format!("It also has {}.", shown(&found)));
        }
        let note = format!("It has {}, not {}.", shown(&found), shown(&expected));
        let is_reworded =
            is_search && expected.iter().any(|own| may_find_the_same(own, value, intent));
        if is_reworded { Finding::Undecided(note) } else { Finding::Fail(note) }
    }))
}

/// A search in other words may show the same, unless the intent dictates the words.
fn may_find_the_same(expected: &str, found: &str, intent: &[Word]) -> bool {
    let is_dictated = intent.iter().any(|word| word.before.contains(['"', '“']))
        && names::contains(intent, &expected.to_owned());
    let (expected, found) = (words(expected), words(found));
    let stem = |word: &Word| word.text.trim_end_matches('s').to_owned();
    let subject = expected.iter().find(|word| !is_filler(word)).map(stem);
    !is_dictated && found.iter().any(|word| Some(stem(word)) == subject)
}

/// A pair that the reference lacks, with a value that is not the site's default.
fn added(key: &str, value: &str, intent: &[Word], note: String) -> Finding {
    let asks = |any_of: &[&str]| intent.iter().any(|word| word.is(any_of));
    let asks_direction =
        asks(&["ascending", "descending", "alphabetically", "recent", "least", "most"]);
    let is_sort = SORTS.contains(&key);
    if is_sort && asks(&[value]) || (is_sort || key == DIRECTION) && !asks_direction {
        return Finding::Pass;
    }
    let asks_state = key == "state" && asks(&["open", "opened"]);
    if key == "state" && value == "all" && !asks_state {
        return Finding::Pass;
    }
    let differs = is_sort
        || key == DIRECTION
        || asks_state
        || is_listed(FILTERS, key)
        || SEARCHES.contains(&key);
    if differs { Finding::Fail(note) } else { Finding::Undecided(note) }
}
