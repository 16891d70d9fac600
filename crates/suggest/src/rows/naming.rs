//! Finds a row again without its id: by its name, and by the names of what it points at.

use serde_json::{Map, Value};
use tiltyard_data::{DataTable, RowEffect};
use tiltyard_model::RowChange;

use super::{
    Scene,
    choices::Origin,
    columns::{self, Sort, holds_people, name_rank, noun, own_words, sort},
    links::{self, Link, only_key},
    selection::Selection,
    sql::Writer,
    terms::{Form, Picker, Row, Term},
};

/// How many links are followed from a changed row.
const DEEPEST: usize = 3;
const LONGEST_NAME: usize = 400;

#[derive(Clone)]
pub(super) struct Subject<'a> {
    pub table: &'a DataTable,
    pub terms: Vec<Term>,
    pub links: Vec<(Link<'a>, Subject<'a>)>,
    /// Nothing but its id tells it from others.
    pub is_by_id: bool,
}

pub(super) struct Namer<'a> {
    scene: &'a Scene<'a>,
}

impl<'a> Subject<'a> {
    pub fn any(table: &'a DataTable) -> Self {
        Self { table, terms: Vec::new(), links: Vec::new(), is_by_id: false }
    }

    /// It and all that it is tied to.
    pub fn all(&self) -> Vec<&Self> {
        let further = self.links.iter().flat_map(|(_, target)| target.all());
        [self].into_iter().chain(further).collect()
    }

    pub fn origin(&self) -> Origin {
        let terms = self.all().into_iter().flat_map(|subject| &subject.terms);
        terms.map(|term| term.origin).max().unwrap_or(Origin::Implied)
    }

    fn is_empty(&self) -> bool {
        self.terms.is_empty() && self.links.is_empty()
    }

    fn has(&self, column: &str) -> bool {
        self.terms.iter().any(|term| term.column == column)
            || self.links.iter().any(|(link, _)| link.column == column)
    }

    /// Adds the other's terms and links on `column`.
    fn take(&mut self, other: &Self, column: &str) {
        if !self.has(column) {
            self.terms.extend(other.terms.iter().filter(|term| term.column == column).cloned());
            self.links
                .extend(other.links.iter().filter(|(link, _)| link.column == column).cloned());
        }
    }
}

impl<'a> Namer<'a> {
    pub fn new(scene: &'a Scene<'a>) -> Self {
        Self { scene }
    }

    pub fn picker(&self, table: &'a DataTable, effect: Option<&'a RowEffect>) -> Picker<'a> {
        Picker { choices: self.scene.choices, table, effect, is_builtin: self.scene.is_builtin() }
    }

    /// How many rows it finds on the present state.
    pub fn count(&self, selection: &Selection) -> Option<usize> {
        let found =
            self.scene.changes.after.query(&selection.select("count(*)"), &Map::new()).ok()?;
        usize::try_from(found.rows.first()?.first()?.as_u64()?).ok()
    }

    /// A row that the take added: what it points at, and as its terms the values to check.
    pub fn new_row(
        &self,
        table: &'a DataTable,
        row: &Row,
        effect: Option<&'a RowEffect>,
        depth: usize,
    ) -> Subject<'a> {
        let mut links =
            self.links(table, row, depth, |link| depth == 0 || link.table.name != table.name);
        let linked = Vec::from_iter(links.iter().map(|(link, _)| link.column.clone()));
        if links.iter().any(|(_, target)| target.origin() > Origin::Implied) {
            links.retain(|(_, target)| !target.is_by_id);
        }
        // A new row that it points at often points at the same things.
        let direct = Vec::from_iter(
            links.iter().map(|(link, target)| (link.column.clone(), target.terms.clone())),
        );
        for (_, target) in &mut links {
            target
                .links
                .retain(|(link, far)| !direct.contains(&(link.column.clone(), far.terms.clone())));
        }
        links.retain(|(_, target)| !target.is_empty());
        let terms = self.picker(table, effect).of_new(row, &linked);
        let terms = terms.into_iter().map(|term| self.respelled(table, term)).collect();
        Subject { table, terms, links, is_by_id: false }
    }

    /// A row that was there before, by columns other than `changed`. `left` is how many rows a good
    /// name finds now: none if it was deleted.
    pub fn old_row(
        &self,
        table: &'a DataTable,
        row: &Row,
        changed: &[String],
        left: usize,
        depth: usize,
    ) -> Subject<'a> {
        let links = self.links(table, row, depth, |link| !changed.contains(&link.column));
        let mut known = Subject { links, ..Subject::any(table) };
        let by_id = self.id_term(table, row);
        if let Some(said) = by_id.clone().filter(|term| term.origin == Origin::Intent) {
            return Subject { terms: vec![said], ..Subject::any(table) };
        }
        let is_linked = Vec::from_iter(
            links::of(self.scene.changes, table, row).into_iter().map(|link| link.column),
        );
        known.terms = self.traits(table, row, &[changed, &is_linked].concat());

        let mut subject = self.first_guess(&known);
        let count = |subject: &Subject| self.count(&Selection::of(Writer::LOCAL, subject, &[]));
        let mut found = count(&subject);
        let link_columns = known.links.iter().map(|(link, _)| &link.column);
        for column in link_columns.chain(known.terms.iter().map(|term| &term.column)) {
            if found == Some(left) && !subject.is_empty() {
                break;
            }
            let mut narrower = subject.clone();
            narrower.take(&known, column);
            let fewer = count(&narrower);
            if fewer.is_some() && (fewer < found || subject.is_empty()) {
                (subject, found) = (narrower, fewer);
            }
        }
        match by_id.filter(|_| found != Some(left) || subject.is_empty()) {
            Some(id) => Subject { terms: vec![id], is_by_id: true, ..Subject::any(table) },
            None => subject,
        }
    }

    /// What would name it in any instance, even if less would do in this one.
    fn first_guess(&self, known: &Subject<'a>) -> Subject<'a> {
        let (table, mut subject) = (known.table, Subject::any(known.table));
        let names = Vec::from_iter(known.terms.iter().filter(|term| is_name(table, term)));
        let said =
            Vec::from_iter(names.iter().copied().filter(|term| term.origin == Origin::Intent));
        let is_part = |at: usize| {
            let text = said[at].text().to_lowercase();
            let others = said.iter().map(|other| other.text().to_lowercase()).enumerate();
            others.into_iter().any(
                |(place, other)| if other == text { place < at } else { other.contains(&text) },
            )
        };
        subject.terms.extend((0..said.len()).filter(|at| !is_part(*at)).map(|at| said[at].clone()));
        if said.is_empty() {
            subject.terms.extend(names.first().copied().cloned());
        }
        let keys = Vec::from_iter(table.unique_keys.iter().chain([&table.primary_key]));
        let is_known = |key: &&Vec<String>| key.iter().all(|column| known.has(column));
        let own_keys = keys
            .into_iter()
            .filter(is_known)
            .filter(|key| key.iter().any(|column| subject.has(column)));
        let key = own_keys.min_by_key(|key| key.len());
        key.into_iter().flatten().for_each(|column| subject.take(known, column));
        for (link, target) in known.links.iter().filter(|_| key.is_none()) {
            if names.is_empty() || target.origin() == Origin::Intent {
                subject.take(known, &link.column);
            }
        }
        subject
    }

    /// The values that could tell it from others, the most telling first.
    fn traits(&self, table: &'a DataTable, row: &Row, but: &[String]) -> Vec<Term> {
        let choices = self.scene.choices;
        let term = |column: &tiltyard_data::DataColumn| {
            let value = row.get(&column.name).filter(|_| !but.contains(&column.name))?;
            let text = columns::text(value);
            let is_keyed = table.unique_keys.iter().flatten().any(|keyed| *keyed == column.name);
            let is_steady = match sort(table, column, value) {
                Sort::Other => value.is_string() || is_keyed,
                Sort::Counter => is_keyed,
                _ => false,
            };
            if !is_steady
                || value.is_null()
                || text.is_empty() && !is_keyed
                || text.len() > LONGEST_NAME
            {
                return None;
            }
            let origin = |text: &str| {
                choices.origin(text).or(choices.was_clicked(text).then_some(Origin::Entered))
            };
            let (plain, spaced) =
                (Term::plain(&column.name, value, Origin::Implied), text.replace('_', " "));
            Some(match (origin(&text), origin(&spaced)) {
                _ if value.is_number() => Term { origin: self.said_number(table, &text), ..plain },
                (Some(origin), _) => self.respelled(table, Term { origin, ..plain }),
                (_, Some(origin)) => {
                    Term { origin, form: Form::Spaced, value: spaced.into(), ..plain }
                }
                _ => plain,
            })
        };
        let mut terms = Vec::from_iter(table.columns.iter().filter_map(term));
        terms.sort_by_key(|term| {
            let rank = name_rank(table, &term.column);
            (
                !is_name(table, term),
                std::cmp::Reverse(term.origin),
                rank,
                std::cmp::Reverse(term.text().len()),
            )
        });
        terms
    }

    fn id_term(&self, table: &DataTable, row: &Row) -> Option<Term> {
        let key = only_key(table)?;
        let value = row.get(key).filter(|value| !tiltyard_data::is_stand_in(value))?;
        let is_own = value.is_number()
            && own_words(table, key).iter().all(|word| word == "id" || *word == noun(table));
        let origin =
            if is_own { self.said_number(table, &value.to_string()) } else { Origin::Implied };
        Some(Term::plain(key, value, origin))
    }

    /// As in "order 170" or "#12".
    fn said_number(&self, table: &DataTable, number: &str) -> Origin {
        let noun = noun(table);
        let forms = [
            format!("{noun} {number}"),
            format!("{noun} number {number}"),
            format!("{noun} #{number}"),
        ];
        let is_numbered = table.columns.iter().any(|column| column.name == "number");
        let marked = ["#", "!"].map(|mark| format!("{mark}{number}"));
        let mut forms =
            forms.iter().chain(marked.iter().filter(|_| is_numbered && number.len() < 5));
        if forms.any(|form| self.scene.choices.says(form)) {
            Origin::Intent
        } else {
            Origin::Implied
        }
    }

    /// A title of one word must be found in the same way as one of two, which a parameter may bring.
    fn respelled(&self, table: &DataTable, term: Term) -> Term {
        let is_title = own_words(table, &term.column) == ["title"] && term.form == Form::Plain;
        let holds = |mark: &str| {
            let (from, column) =
                (Writer::LOCAL.table(table), Writer::LOCAL.column(table, "t", &term.column));
            let sql = format!("SELECT 1 FROM {from} t WHERE instr({column}, '{mark}') LIMIT 1");
            self.scene
                .changes
                .after
                .query(&sql, &Map::new())
                .is_ok_and(|found| !found.rows.is_empty())
        };
        match is_title && !holds(" ") && holds("_") {
            true => {
                Term { form: Form::Spaced, value: term.text().replace('_', " ").into(), ..term }
            }
            false => term,
        }
    }

    /// The rows that it points at and that are there now, each with its name.
    pub fn links(
        &self,
        table: &'a DataTable,
        row: &Row,
        depth: usize,
        is_wanted: impl Fn(&Link) -> bool,
    ) -> Vec<(Link<'a>, Subject<'a>)> {
        let all = links::of(self.scene.changes, table, row).into_iter().filter(|_| depth < DEEPEST);
        let named = |link: Link<'a>| {
            let value = &row[&link.column];
            let target = self.present_row(&link, value)?;
            let is_it = |change: &&RowChange| {
                change.table == link.table.name
                    && change.after.as_ref().and_then(|it| it.get(&link.key)) == Some(value)
            };
            let subject =
                match self.scene.changes.rows.iter().find(is_it).map(|change| &change.before) {
                    Some(None) => self.new_row(link.table, &target, None, depth + 1),
                    // People are known by their names alone.
                    _ => self.old_row(
                        link.table,
                        &target,
                        &[],
                        1,
                        if holds_people(link.table) { DEEPEST } else { depth + 1 },
                    ),
                };
            Some((link, subject))
        };
        all.filter(is_wanted).filter_map(named).collect()
    }

    fn present_row(&self, link: &Link, value: &Value) -> Option<Row> {
        let (table, key) =
            (Writer::LOCAL.table(link.table), Writer::LOCAL.column(link.table, "t", &link.key));
        let sql =
            format!("SELECT * FROM {table} t WHERE {key} = {} LIMIT 1", Writer::LOCAL.value(value));
        let found = self.scene.changes.after.query(&sql, &Map::new()).ok()?;
        Some(found.columns.into_iter().zip(found.rows.into_iter().next()?).collect())
    }
}

pub(super) fn is_name(table: &DataTable, term: &Term) -> bool {
    let is_said_number = term.value.is_number()
        && term.origin == Origin::Intent
        && own_words(table, &term.column) == ["number"];
    is_said_number || term.value.is_string() && name_rank(table, &term.column).is_some()
}
