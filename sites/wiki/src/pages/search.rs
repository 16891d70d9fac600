//! The search box: suggestions, going straight to a title, and searching the text.

use askama::Template;
use rusqlite::{Result, params_from_iter};
use tiltyard_kit::{
    Form, Pager, Reply, Sql, Suggestion, Visit, excerpt, like_pattern, like_prefix, record,
    redirect, suggestions,
};

use super::article::destination;
use super::layout::{Entry, KindFilter, article_url, page};
use crate::markup::plain;

const MOST_LETTERS: usize = 200;
const MOST_WORDS: usize = 10;
const EXCERPT_LETTERS: usize = 230;

record! {
    /// `ids` is a JSON array, best first.
    #[derive(Default)]
    struct Hits { total: i64, ids: Option<String> }
}

record! {
    struct Found { title: String, description: String, lead: String, body: String }
}

pub fn suggest(visit: &Visit) -> Reply {
    let typed: String = visit.request.query.get("q").chars().take(MOST_LETTERS).collect();
    let from = format!(
        r"{} WHERE ' ' || title LIKE '% ' || ?1 ESCAPE '\'
            OR id IN (SELECT article_id FROM wiki_redirects WHERE title LIKE ?1 ESCAPE '\')
        ORDER BY title <> ?2, title NOT LIKE ?1 ESCAPE '\', inbound DESC, title LIMIT 8",
        Entry::TABLES
    );
    let entries = visit.db.all::<Entry>(&from, [&like_prefix(&typed), &typed])?;
    let offer = |it: &Entry| Suggestion::new(&it.title).detail(&it.description).url(it.url());
    suggestions(entries.iter().map(offer))
}

pub fn go(visit: &Visit) -> Reply {
    let typed = visit.request.query.get("q");
    let search = || Form::default().and("q", typed).url("/search");
    redirect(&destination(visit.db, typed)?.unwrap_or_else(search))
}

pub fn search(visit: &Visit) -> Reply {
    let mut form = visit.request.query.clone();
    let typed = form.optional("q", MOST_LETTERS);
    let filter = KindFilter::new(visit);
    let terms = if form.is_valid() { terms(&typed) } else { Vec::new() };
    let hits = hits(visit, &terms, filter.chosen)?;
    let pager = Pager::new("/search", &form, 15, hits.total);
    let from = format!(
        "(SELECT key AS place, value AS id FROM json_each(?) {}) JOIN wiki_articles USING (id)
        JOIN wiki_texts USING (id) ORDER BY place",
        pager.limit()
    );
    let results = visit.db.all(&from, [hits.ids])?;
    let exact = destination(visit.db, &typed)?;
    page(visit, "Search results", &Results { form, filter, terms, exact, results, pager })
}

/// Words, and phrases in double quotes, in lower case.
fn terms(typed: &str) -> Vec<String> {
    let typed = typed.to_ascii_lowercase();
    let pieces = typed.split('"').enumerate().flat_map(|(index, piece)| match index % 2 {
        0 => piece.split_whitespace().collect(),
        _ => vec![piece.trim()],
    });
    let terms = pieces.map(|term| term.trim_matches([',', '.', '?', '!', ':', ';']));
    terms.filter(|term| !term.is_empty()).take(MOST_WORDS).map(String::from).collect()
}

/// The articles that hold every term: first those with most in the title, then in the opening.
fn hits(visit: &Visit, terms: &[String], kind: Option<&str>) -> Result<Hits> {
    if terms.is_empty() {
        return Ok(Hits::default());
    }
    let each = |pattern: &str, join: &str| {
        let one = |number: usize| pattern.replace('?', &format!(r"LIKE ?{number} ESCAPE '\'"));
        (2..terms.len() + 2).map(one).collect::<Vec<_>>().join(join)
    };
    let from = format!(
        "(SELECT count(*) AS total, json_group_array(id ORDER BY {} DESC, inbound DESC, id) AS ids
        FROM {} WHERE kind = coalesce(?1, kind) AND {})",
        each("4 * (title ?) + (lead ?)", " + "),
        Entry::TABLES,
        each("(title ? OR lead ? OR infobox ? OR body ?)", " AND "),
    );
    let patterns = terms.iter().map(|term| Some(like_pattern(term)));
    let parameters = params_from_iter([kind.map(String::from)].into_iter().chain(patterns));
    Ok(visit.db.first(&from, parameters)?.unwrap_or_default())
}

#[derive(Template)]
#[template(path = "search.html")]
struct Results {
    form: Form,
    filter: KindFilter,
    terms: Vec<String>,
    exact: Option<String>,
    results: Vec<Found>,
    pager: Pager,
}

impl Results {
    /// The opening, or else the first sentence that holds a term.
    fn excerpt(&self, found: &Found) -> String {
        let holds = |text: &str| {
            let text = text.to_ascii_lowercase();
            self.terms.iter().any(|term| text.contains(term))
        };
        let prose = |line: &&str| !line.starts_with(['|', '!', '=', '+']);
        let sentence =
            (!holds(&found.lead)).then(|| found.body.lines().filter(prose).find(|it| holds(it)));
        let text = sentence.flatten().map_or(found.lead.as_str(), |it| it.trim_start_matches("- "));
        excerpt(&plain(text), EXCERPT_LETTERS)
    }
}
