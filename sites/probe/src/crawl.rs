//! Follows links, pictures and GET forms, and notes whatever is broken.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet, VecDeque};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use url::form_urlencoded;

use crate::forms::{Submission, submissions};
use crate::html::{Tag, tags};
use crate::visitor::{Route, split_url, without_fragment};
use crate::{Page, Visitor, assert_no_problems, is_full_test};

#[derive(Default)]
pub struct Crawl {
    pub pages: Vec<Fetched>,
    pub problems: Vec<String>,
    /// Links that lead off the site. They are not followed.
    pub external: BTreeSet<String>,
    /// One for each route, button and set of fields.
    pub(crate) forms: BTreeMap<String, Submission>,
}

#[derive(Debug, Clone)]
pub struct Fetched {
    pub url: String,
    /// Its route, such as `/orders/{id}`.
    pub kind: String,
    pub elapsed: Duration,
    pub size_bytes: usize,
    /// A browser may keep it for good.
    pub is_immutable: bool,
}

/// Every link and form that is found must have a route. For each route, the crawl fetches eight
/// paths and four values of each query key; in a full test, all of them. It works on a copy of the
/// visitor's data.
pub fn crawl(visitor: &Visitor, starts: &[&str]) -> Crawl {
    let visitor = &visitor.fork();
    let (sender, written_tables) = mpsc::channel();
    let note_write = move |_, _: &str, table: &str, _| drop(sender.send(table.to_owned()));
    visitor.db.lock().update_hook(Some(note_write)).unwrap();

    let mut crawler = Crawler { is_full: is_full_test(), ..Crawler::default() };
    for start in starts {
        crawler.consider(visitor, "/", start, false);
    }
    while let Some(link) = crawler.queue.pop_front() {
        crawler.fetch(visitor, &link);
        let changed = written_tables.try_iter().filter(|table| !table.starts_with('_'));
        for table in BTreeSet::from_iter(changed) {
            crawler.found.problems.push(format!("GET {} changes {table}", link.url));
        }
    }
    crawler.check_fragments();
    crawler.found
}

impl Crawl {
    #[track_caller]
    pub fn assert_sound(&self) {
        assert_no_problems(&self.problems);
    }

    /// Whether it fetched a page of this route.
    pub fn reached(&self, kind: &str) -> bool {
        self.pages.iter().any(|page| page.kind == kind)
    }

    /// The slowest first.
    pub fn slowest(&self, count: usize) -> Vec<&Fetched> {
        let mut pages = Vec::from_iter(&self.pages);
        pages.sort_by_key(|page| std::cmp::Reverse(page.elapsed));
        pages.truncate(count);
        pages
    }
}

/// Attributes whose address a browser loads, and those that a script does.
const LOADED: [&str; 2] = ["href", "src"];
const FETCHED: [&str; 3] = ["data-popup", "data-source", "data-picture"];
/// Attributes that name an element of the same page.
const REFERENCES: [&str; 4] = ["for", "form", "data-opens", "data-toggles"];

/// Of one route, or one query key. The map has a page for any two places, so even this has an end.
const MOST_IN_FULL: usize = 6_000;

#[derive(Default)]
struct Crawler {
    is_full: bool,
    found: Crawl,
    queue: VecDeque<Link>,
    considered: HashSet<String>,
    queued: HashSet<String>,
    routes: HashMap<String, Route>,
    /// The values taken so far, by route and query key.
    taken: HashMap<(String, String), HashSet<String>>,
    ids_by_url: HashMap<String, HashSet<String>>,
    fragment_links: Vec<Link>,
}

struct Link {
    from: String,
    url: String,
    in_background: bool,
}

impl Crawler {
    fn fetch(&mut self, visitor: &Visitor, Link { from, url, in_background }: &Link) {
        let start = Instant::now();
        let page = if *in_background { visitor.get_in_background(url) } else { visitor.get(url) };
        let elapsed = start.elapsed();
        let kind = self.route(visitor, url).pattern;
        let is_immutable = page.header("cache-control").contains("immutable");
        let size_bytes = page.body.len();
        self.found.pages.push(Fetched {
            url: url.clone(),
            kind,
            elapsed,
            size_bytes,
            is_immutable,
        });
        if page.status >= 400 {
            self.found.problems.push(format!("{url} gives {} (from {from})", page.status));
        } else if page.is_html() {
            self.read(visitor, url, &page);
        }
    }

    fn read(&mut self, visitor: &Visitor, url: &str, page: &Page) {
        let tags: Vec<_> = tags(&page.body).collect();
        // A part of a page may refer to the rest of it.
        let is_whole = tags.iter().any(|tag| tag.name == "html");
        if is_whole {
            self.check_ids(url, page, &tags);
        }
        for tag in &tags {
            for link in tag.any_of(&LOADED).filter(|link| is_whole || !link.starts_with('#')) {
                self.consider(visitor, &page.url, &link, tag.has("data-background"));
            }
            for link in tag.any_of(&FETCHED).filter(|link| link.starts_with('/')) {
                self.consider(visitor, &page.url, &link, true);
            }
            if let Some(link) = tag.get("data-suggest") {
                let joint = if link.contains('?') { '&' } else { '?' };
                self.consider(visitor, &page.url, &format!("{link}{joint}q=an"), true);
            }
        }
        for form in submissions(&page.url, &tags) {
            self.note_form(visitor, form);
        }
    }

    fn check_ids(&mut self, url: &str, page: &Page, tags: &[Tag]) {
        let mut ids = HashSet::new();
        for id in tags.iter().filter_map(|tag| tag.get("id")) {
            if let Some(id) = ids.replace(id) {
                self.found.problems.push(format!("{url} repeats the id `{id}`"));
            }
        }
        for id in tags.iter().flat_map(|tag| tag.any_of(&REFERENCES)) {
            if !ids.contains(&id) {
                self.found.problems.push(format!("{url} refers to a missing `#{id}`"));
            }
        }
        if page.url.contains('#') {
            let link = Link { from: url.into(), url: page.url.clone(), in_background: false };
            self.fragment_links.push(link);
        }
        self.ids_by_url.insert(without_fragment(&page.url).into(), ids.clone());
        self.ids_by_url.insert(url.into(), ids);
    }

    fn note_form(&mut self, visitor: &Visitor, mut form: Submission) {
        let Some(action) = visitor.resolve(&form.page_url, &form.action) else {
            self.found.external.insert(form.action);
            return;
        };
        form.action = action;
        let route = self.route(visitor, &form.action);
        if !form.is_post {
            self.consider(
                visitor,
                &form.page_url,
                &form.url(&form.untouched()),
                form.in_background,
            );
        } else if !route.methods.contains("POST") {
            let Submission { action, page_url, .. } = &form;
            return self.found.problems.push(format!("POST {action} has no route (on {page_url})"));
        }
        let names: Vec<_> = form.filled().into_iter().map(|(name, _)| name).collect();
        let mut kind = format!("{} {names:?} {:?}", route.pattern, form.button);
        // Row numbers in names and on buttons make no new kind of form.
        kind.retain(|letter| !letter.is_ascii_digit());
        self.found.forms.entry(kind).or_insert(form);
    }

    fn consider(&mut self, visitor: &Visitor, from: &str, link: &str, in_background: bool) {
        if link.starts_with('/') && !self.considered.insert(link.into())
            || link.starts_with("data:")
        {
            return;
        }
        let Some(url) = visitor.resolve(from, link) else {
            self.found.external.insert(link.into());
            return;
        };
        let route = self.route(visitor, &url);
        if !route.methods.contains("GET") {
            return self.found.problems.push(format!("{url} has no route (from {from})"));
        }
        let address = without_fragment(&url).to_owned();
        let is_new = !self.queued.contains(&address);
        if is_new && !link.starts_with('#') && self.is_worth_fetching(&route, &url) {
            self.queued.insert(address.clone());
            self.queue.push_back(Link { from: from.into(), url: address, in_background });
        }
        if url.contains('#') {
            self.fragment_links.push(Link { from: from.into(), url, in_background });
        }
    }

    /// Combinations of filters have no end, so an address must bring a value that is new by itself.
    fn is_worth_fetching(&mut self, route: &Route, url: &str) -> bool {
        let (path, query) = split_url(url);
        let mut traits: Vec<_> = form_urlencoded::parse(query.as_bytes())
            .map(|(key, value)| (key.into_owned(), value.into_owned(), 4))
            .collect();
        if query.is_empty() {
            traits.push((String::new(), path.into(), 8));
        }
        if url.contains('#') {
            traits.push(("#".into(), without_fragment(url).into(), 4));
        }
        let mut is_worth = false;
        for (key, value, most) in traits {
            let values = self.taken.entry((route.pattern.clone(), key)).or_default();
            let most = if self.is_full { MOST_IN_FULL } else { most };
            is_worth |= values.len() < most && values.insert(value);
        }
        is_worth
    }

    /// A fragment with `=` is a script's state, not an id.
    fn check_fragments(&mut self) {
        for Link { from, url, .. } in &self.fragment_links {
            if let Some((address, id)) = url.split_once('#')
                && let Some(ids) = self.ids_by_url.get(address)
                && !(ids.contains(id) || id == "top" || id.contains('='))
            {
                self.found.problems.push(format!("{url} names no element (from {from})"));
            }
        }
    }

    fn route(&mut self, visitor: &Visitor, url: &str) -> Route {
        let path = split_url(url).0;
        self.routes.entry(path.into()).or_insert_with(|| visitor.route(path)).clone()
    }
}
