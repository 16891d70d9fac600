//! A template's checks, and what each becomes for one draw.

use serde_json::Value;
use tiltyard_model::{
    AnswerKind, Check, Expect, ExpectedAddress, Locator, PageChoice, PageProbe, Source,
};

use super::answer::AnswerTemplate;
use super::ground::{ContainerSite, Ground};
use super::instance::Instance;
use super::state::StateTemplate;
use super::text::{Literal, own_site};
use super::{Address, Sql, Text, Unmade};
use crate::fields::{Field, Table};
use crate::slots::{Escape, Variables, plain};
use crate::{Place, Problems};

#[derive(Debug, Clone)]
pub(super) struct CheckTemplate {
    label: Option<Text>,
    subject: Subject,
}

#[derive(Debug, Clone)]
enum Subject {
    Answer(Box<AnswerTemplate>),
    Impossible(Text),
    Url(UrlTemplate),
    Query(Box<QueryTemplate>),
    State(Box<StateTemplate>),
    Page(Box<PageTemplate>),
    Official(Box<Check>),
}

#[derive(Debug, Clone)]
struct UrlTemplate {
    urls: Vec<Address>,
    ignore: Vec<Text>,
    forbid: Vec<Text>,
}

#[derive(Debug, Clone)]
struct QueryTemplate {
    site: String,
    sql: Sql,
    expected: ExpectedRows,
    ordered: bool,
}

#[derive(Debug, Clone)]
enum ExpectedRows {
    Written(Vec<Vec<Literal>>, Place),
    Fresh(Sql),
    Unchanged,
}

#[derive(Debug, Clone)]
struct PageTemplate {
    /// The last page if absent.
    page: Option<Address>,
    prepare: Vec<Text>,
    locator: Option<Text>,
    equals: Option<Text>,
    contains: Vec<Text>,
    lacks: Vec<Text>,
}

/// Whether two answer checks want the same type of figure, so that swapping them would pass.
pub(super) fn repeats_a_figure(kinds: impl Iterator<Item = AnswerKind>) -> bool {
    let figures: Vec<_> = kinds.filter(|kind| *kind != AnswerKind::Text).collect();
    (1..figures.len()).any(|at| figures[..at].contains(&figures[at]))
}

impl CheckTemplate {
    pub fn read(field: &Field, sites: &[String]) -> Option<Self> {
        let table = field.table()?;
        let label = table.optional("label", Text::read_filled);
        // These are named only to those who use them.
        let official =
            ["webarena", "verified"].into_iter().find(|key| field.value.get(key).is_some());
        let form = official.and_then(|key| Some((key, table.get(key)?)));
        let form = form.or_else(|| table.one_of(&["answer", "url", "query", "state", "page"]));
        let subject = match form? {
            (key @ ("webarena" | "verified"), evaluator) => {
                super::official::read(key, &evaluator, sites).map(Box::new).map(Subject::Official)
            }
            ("answer", kind) => {
                AnswerTemplate::read(&kind, &table).map(Box::new).map(Subject::Answer)
            }
            ("url", urls) => UrlTemplate::read(&urls, &table, sites).map(Subject::Url),
            ("query", sql) => {
                QueryTemplate::read(&sql, &table, sites).map(Box::new).map(Subject::Query)
            }
            ("state", query) => {
                StateTemplate::read(&query, &table, sites).map(Box::new).map(Subject::State)
            }
            (_, page) => PageTemplate::read(&page, &table, sites).map(Box::new).map(Subject::Page),
        };
        table.refuse_unknown_keys();
        Some(Self { label, subject: subject? })
    }

    pub fn impossible(reason: Text) -> Self {
        Self { label: None, subject: Subject::Impossible(reason) }
    }

    pub fn answer(&self) -> Option<&AnswerTemplate> {
        if let Subject::Answer(answer) = &self.subject { Some(answer) } else { None }
    }

    pub fn is_official_answer(&self) -> bool {
        matches!(&self.subject, Subject::Official(check) if check.source == Source::Answer)
    }

    pub fn official_mut(&mut self) -> Option<&mut Check> {
        if let Subject::Official(check) = &mut self.subject { Some(check) } else { None }
    }

    pub fn query_place(&self) -> Option<&Place> {
        if let Subject::Query(query) = &self.subject { Some(&query.sql.place) } else { None }
    }

    /// The site that its `query` reads, and where that is written.
    pub fn queried(&self) -> Option<(&str, &Place)> {
        let Subject::Query(query) = &self.subject else { return None };
        Some((&query.site, &query.sql.place))
    }

    /// The check as its site answers it, if that can.
    pub fn on(&self, ground: &Ground) -> Result<Self, Problems> {
        match &self.subject {
            Subject::State(state) => state.suits(ground)?,
            Subject::Query(query) => {
                if let Some(container) = ground.containers.get(&query.site) {
                    let subject = Subject::State(query.in_container(container)?.into());
                    return Ok(Self { label: self.label.clone(), subject });
                }
            }
            _ => {}
        }
        Ok(self.clone())
    }

    /// The check, and whether it is known to hold before anything is done.
    pub fn make(&self, instance: &Instance) -> Result<(Check, bool), Unmade> {
        let parameters = &instance.parameters;
        let mut already_holds = false;
        // An impossible task's label is that of any answer, or it would give the task away.
        let (usual_label, (source, expect)) = match &self.subject {
            Subject::Answer(answer) => {
                ("Answer", (Source::Answer, Expect::Answer(answer.make(instance)?)))
            }
            Subject::Impossible(reason) => {
                let reason = reason.render(parameters)?;
                ("Answer", (Source::Answer, Expect::Impossible { reason }))
            }
            Subject::Url(url) => ("Final address", (Source::Url, url.make(parameters)?)),
            Subject::Query(query) => ("Saved data", query.make(instance, &mut already_holds)?),
            Subject::State(state) => ("Saved data", state.make(parameters)?),
            Subject::Page(page) => ("Page content", page.make(parameters)?),
            Subject::Official(check) => {
                (check.label.as_str(), (check.source.clone(), check.expect.clone()))
            }
        };
        let label = match &self.label {
            Some(label) => instance.label(label)?,
            None => usual_label.to_owned(),
        };
        Ok((Check { label, source, expect }, already_holds))
    }
}

fn render_all(texts: &[Text], escape: Escape, values: &Variables) -> Result<Vec<String>, Problems> {
    texts.iter().map(|text| text.render_as(escape, values)).collect()
}

impl UrlTemplate {
    fn read(urls: &Field, table: &Table, sites: &[String]) -> Option<Self> {
        let ignore = table.several("ignore", Text::read_filled);
        let forbid = table.several("forbid", Text::read_filled);
        Some(Self { urls: urls.several(|url| Address::read(url, sites))?, ignore, forbid })
    }

    fn make(&self, parameters: &Variables) -> Result<Expect, Problems> {
        Ok(Expect::Address(ExpectedAddress {
            urls: self.urls.iter().map(|url| url.render(parameters)).collect::<Result<_, _>>()?,
            ignore: render_all(&self.ignore, Escape::None, parameters)?,
            forbid: render_all(&self.forbid, Escape::None, parameters)?,
        }))
    }
}

impl QueryTemplate {
    fn read(sql: &Field, table: &Table, sites: &[String]) -> Option<Self> {
        let site = table.optional("site", |site| own_site(site, &site.text()?, sites));
        let (sql, ordered) = (Sql::read(sql), table.flag("ordered"));
        let expected = match table.one_of(&["rows", "fresh", "unchanged"])? {
            ("rows", rows) => {
                ExpectedRows::Written(rows.list(|row| row.several(Literal::read))?, rows.place())
            }
            ("fresh", fresh) => ExpectedRows::Fresh(Sql::read(&fresh)?),
            (_, flag) if flag.flag()? => ExpectedRows::Unchanged,
            (_, flag) => return flag.must_be("true"),
        };
        Some(Self { site: site.or_else(|| sites.first().cloned())?, sql: sql?, expected, ordered })
    }

    fn in_container(&self, container: &ContainerSite) -> Result<StateTemplate, Problems> {
        let Self { site, sql, expected, ordered } = self;
        let Some(kind) = container.database() else {
            let message =
                format!("cannot read `{site}`, a container site whose pack names no database");
            let hint = "add `[database]` to the pack, or name one of its queries with `state`";
            return Err(sql.place.problem(message).hint(hint).into());
        };
        let ExpectedRows::Written(rows, place) = expected else {
            let problem = sql.place.problem(format!("nothing is known of the fresh `{site}`"));
            return Err(problem.hint("on a container site, write the expected `rows` out").into());
        };
        StateTemplate::of_sql(site, sql, kind, (rows, place), *ordered)
    }

    fn make(&self, instance: &Instance, holds: &mut bool) -> Result<(Source, Expect), Problems> {
        let Instance { world, parameters, .. } = instance;
        let before = self.sql.run(*world, parameters)?;
        let (mut rows, place) = match &self.expected {
            ExpectedRows::Written(rows, place) => {
                let row =
                    |row: &Vec<Literal>| row.iter().map(|cell| cell.fill(parameters)).collect();
                (rows.iter().map(row).collect::<Result<Vec<Vec<_>>, _>>()?, place)
            }
            ExpectedRows::Fresh(sql) => (sql.run(*world, parameters)?.rows, &sql.place),
            ExpectedRows::Unchanged => (before.rows.clone(), &self.sql.place),
        };
        let width = before.columns.len();
        if let Some(row) = rows.iter().find(|row| row.len() != width) {
            let message = format!("gives {} columns, but `query` gives {width}", row.len());
            return Err(place
                .problem(message)
                .hint("give each row a value for each column")
                .into());
        }
        let mut before = before.rows;
        if !self.ordered {
            rows.sort_by_cached_key(|row| row_key(row));
            before.sort_by_cached_key(|row| row_key(row));
        }
        *holds = rows.iter().map(|row| row_key(row)).eq(before.iter().map(|row| row_key(row)));
        let sql = self.sql.with_literals(parameters)?;
        Ok((
            Source::Query { site: self.site.clone(), sql },
            Expect::Rows { rows, ordered: self.ordered },
        ))
    }
}

fn row_key(row: &[Value]) -> Vec<Option<String>> {
    let cell = |cell: &Value| cell.as_bool().map(|flag| u8::from(flag).to_string()).or(plain(cell));
    row.iter().map(cell).collect()
}

impl PageTemplate {
    fn read(page: &Field, table: &Table, sites: &[String]) -> Option<Self> {
        let read = Self {
            page: if page.value == "last" { None } else { Address::read(page, sites) },
            prepare: table.several("prepare", Text::read_filled),
            locator: table.optional("locator", Text::read_filled),
            equals: table.optional("equals", Text::read),
            contains: table.several("contains", Text::read_filled),
            lacks: table.several("lacks", Text::read_filled),
        };
        // With `lacks` alone, a page that failed to show anything would pass.
        if table.get("equals").is_none() && table.get("contains").is_none() {
            return table.field.refuse("needs `equals` or `contains`");
        }
        Some(read)
    }

    fn make(&self, parameters: &Variables) -> Result<(Source, Expect), Problems> {
        let page = self.page.as_ref().map(|page| page.render(parameters)).transpose()?;
        let script = match &self.locator {
            Some(locator) => locator.render_as(Escape::JavaScript, parameters)?,
            None => "document.body.innerText".to_owned(),
        };
        let probe = PageProbe {
            page: page.map_or(PageChoice::Last, PageChoice::Url),
            prepare: render_all(&self.prepare, Escape::JavaScript, parameters)?,
            locator: Locator::Script(script),
        };
        let expect = Expect::Text {
            equals: self.equals.as_ref().map(|text| text.render(parameters)).transpose()?,
            contains: render_all(&self.contains, Escape::None, parameters)?,
            lacks: render_all(&self.lacks, Escape::None, parameters)?,
        };
        Ok((Source::Page(probe), expect))
    }
}
