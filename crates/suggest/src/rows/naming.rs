//! Finds a row again without its id: by its name, and by the names of what it points at.

use serde_json::{Map, Value};
use tiltyard_data::{DataTable, RowEffect};
use tiltyard_model::RowChange;
use tiltyard_task::slots::has_words;

use super::{
    Scene,
    choices::Origin,
    links::{self, Link},
    picker::Picker,
    selection::Selection,
    sql::Writer,
    subject::{Subject, is_name},
    terms::{Row, Term},
};
use crate::names::holds_people;

/// How many links are followed from a changed row.
const DEEPEST: usize = 3;
/// A row that takes more than this beyond its name is better known by its id.
const MOST_TRAITS: usize = 2;

pub(super) struct Namer<'a> {
    pub scene: &'a Scene<'a>,
}

impl<'a> Namer<'a> {
    pub fn new(scene: &'a Scene<'a>) -> Self {
        Self { scene }
    }

    pub fn picker(&self, table: &'a DataTable, effect: Option<&'a RowEffect>) -> Picker<'a> {
        Picker { scene: self.scene, table, effect }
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
        if let Some(said) = by_id.clone().filter(|term| term.origin > Origin::Implied) {
            return Subject { terms: vec![said], ..Subject::any(table) };
        }
        let is_linked = Vec::from_iter(
            links::of(self.scene.changes, table, row).into_iter().map(|link| link.column),
        );
        known.terms = self.traits(table, row, &[changed, &is_linked].concat());

        let mut subject = self.first_guess(&known);
        let count = |subject: &Subject| self.count(&Selection::of(Writer::LOCAL, subject, &[]));
        let (mut found, mut added) = (count(&subject), 0);
        let link_columns = known.links.iter().map(|(link, _)| &link.column);
        for column in link_columns.chain(known.terms.iter().map(|term| &term.column)) {
            if found == Some(left) && !subject.is_empty() {
                break;
            }
            let mut narrower = subject.clone();
            narrower.take(&known, column);
            let fewer = count(&narrower);
            if fewer.is_some() && (fewer < found || subject.is_empty()) {
                (subject, found, added) = (narrower, fewer, added + 1);
            }
        }
        match by_id.filter(|_| found != Some(left) || subject.is_empty() || added > MOST_TRAITS) {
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
            // The intent has "Boots" in a product's name without saying its category.
            let is_said = |term: &Term| {
                term.origin == Origin::Intent
                    && said.iter().all(|own| !has_words(&own.text(), &term.text()))
            };
            if names.is_empty() || target.terms.iter().any(is_said) {
                subject.take(known, &link.column);
            }
        }
        subject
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
