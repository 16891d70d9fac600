//! A row as a check finds it: by values of its own, and by the rows that it points at.

use tiltyard_data::DataTable;

use super::{choices::Origin, columns::name_rank, links::Link, terms::Term};
use crate::names::own_words;

#[derive(Clone)]
pub(super) struct Subject<'a> {
    pub table: &'a DataTable,
    pub terms: Vec<Term>,
    pub links: Vec<(Link<'a>, Subject<'a>)>,
    /// Nothing but its id tells it from others.
    pub is_by_id: bool,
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

    pub fn is_empty(&self) -> bool {
        self.terms.is_empty() && self.links.is_empty()
    }

    pub fn has(&self, column: &str) -> bool {
        self.terms.iter().any(|term| term.column == column)
            || self.links.iter().any(|(link, _)| link.column == column)
    }

    /// Adds the other's terms and links on `column`.
    pub fn take(&mut self, other: &Self, column: &str) {
        if !self.has(column) {
            self.terms.extend(other.terms.iter().filter(|term| term.column == column).cloned());
            self.links
                .extend(other.links.iter().filter(|(link, _)| link.column == column).cloned());
        }
    }
}

pub(super) fn is_name(table: &DataTable, term: &Term) -> bool {
    let is_said_number = term.value.is_number()
        && term.origin == Origin::Intent
        && own_words(table, &term.column) == ["number"];
    is_said_number || term.value.is_string() && name_rank(table, &term.column).is_some()
}
