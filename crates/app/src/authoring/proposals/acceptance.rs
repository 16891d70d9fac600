//! Turns an offer into the edits that the draft still lacks.

use std::{
    collections::{BTreeMap, BTreeSet},
    hash::{DefaultHasher, Hash, Hasher},
};

use serde_json::Value;
use tiltyard_data::{DatabaseKind, SqlPart, inline_sql, split_sql};
use tiltyard_draft::{Edit, path};
use tiltyard_model::{Ask, Source};
use tiltyard_suggest::rows::RowOffer;
use tiltyard_task::slots::plain;

use crate::authoring::{Proposal, ProposalSource, drafts::DraftInstance, values::list_of};

/// What a draft already checks and allows.
pub(super) struct Standing<'a> {
    template: &'a Value,
    /// What its data checks read, by their places.
    read: BTreeMap<String, usize>,
    asks: Vec<Ask>,
    /// How often each effect came about in the take.
    effects: &'a BTreeMap<String, usize>,
}

impl<'a> Standing<'a> {
    pub fn of(
        template: &'a Value,
        instance: &DraftInstance,
        effects: &'a BTreeMap<String, usize>,
    ) -> Self {
        let checks = instance.checks.iter().enumerate();
        let read = checks
            .filter_map(|(at, made)| Some((gist(&made.as_ref().ok()?.first()?.source)?, at)))
            .collect();
        Self {
            template,
            read,
            asks: instance.catalog.rubric(&instance.task.id).asks.unwrap_or_default(),
            effects,
        }
    }

    /// Absent if it has been accepted.
    pub fn proposal(&self, offer: &RowOffer, all: &[RowOffer]) -> Option<Proposal> {
        let gist = offer.source.as_ref().and_then(gist);
        if gist.as_ref().is_some_and(|gist| self.read.contains_key(gist)) {
            return None;
        }
        let replaced = self.replaced_by(offer, all);
        let mut edits = Vec::from_iter(
            replaced.iter().rev().map(|at| Edit::Remove { path: path!["check", *at] }),
        );
        let replacing =
            (!replaced.is_empty()).then(|| "It replaces the check that you have.".to_owned());
        if !offer.checks.is_empty() {
            edits.push(Edit::Set { path: path!["kind"], value: "change".into() });
        }
        let new = offer.checks.iter().filter(|check| !self.list("check").contains(check));
        edits.extend(new.map(|check| Edit::Push { path: path!["check"], value: check.clone() }));
        edits.extend(offer.asks.iter().filter_map(|ask| self.allowance(ask)));
        // The author has checked it in another way, or has chosen only to allow it.
        let is_settled = !self.read.is_empty()
            && !offer.effects.is_empty()
            && offer.effects.iter().all(|it| self.allows(it));
        let mut key = DefaultHasher::new();
        (gist, &offer.words).hash(&mut key);
        (!edits.is_empty()).then(|| Proposal {
            key: format!("rows:{:x}", key.finish()),
            source: ProposalSource::Rows,
            words: offer.words.clone(),
            detail: replacing
                .into_iter()
                .chain(offer.detail.clone())
                .reduce(|a, b| format!("{a} {b}")),
            recommended: offer.recommended && !is_settled && replaced.is_empty(),
            edits,
        })
    }

    /// The places of the draft's checks that came from a stricter or looser offer.
    fn replaced_by(&self, offer: &RowOffer, all: &[RowOffer]) -> BTreeSet<usize> {
        let is_akin = |other: &&RowOffer| {
            offer.family.is_some()
                && (other.family, &other.effects) == (offer.family, &offer.effects)
        };
        let mut places = BTreeSet::new();
        for other in all.iter().filter(is_akin) {
            let Some(first) =
                other.source.as_ref().and_then(gist).and_then(|it| self.read.get(&it))
            else {
                continue;
            };
            let own = other.checks.iter().filter(|check| !offer.checks.contains(check));
            places.extend(
                own.filter_map(|check| self.list("check").iter().position(|it| it == check))
                    .chain([*first]),
            );
        }
        places
    }

    /// One that allows too little is replaced.
    fn allowance(&self, ask: &Value) -> Option<Edit> {
        let effect = effect_of(ask).filter(|effect| !self.allows(effect))?;
        let value = if ask.as_object()?.len() == 1 { effect.into() } else { ask.clone() };
        Some(match self.list("asks").iter().position(|known| effect_of(known) == Some(effect)) {
            Some(at) => Edit::Set { path: path!["asks", at], value: ask.clone() },
            None => Edit::Push { path: path!["asks"], value },
        })
    }

    fn allows(&self, effect: &str) -> bool {
        let made: u64 = self
            .asks
            .iter()
            .filter(|ask| ask.effect == effect)
            .map(|ask| u64::from(ask.times))
            .sum();
        let written = self.list("asks").iter().filter(|ask| effect_of(ask) == Some(effect));
        let written: u64 = written.map(|ask| ask["times"].as_u64().unwrap_or(1)).sum();
        made.max(written) >= self.effects.get(effect).map_or(1, |count| *count as u64)
    }

    fn list(&self, key: &str) -> &[Value] {
        list_of(self.template, key)
    }
}

fn effect_of(ask: &Value) -> Option<&str> {
    ask.as_str().or(ask["effect"].as_str())
}

/// What a check reads, in a form that is the same once its literals have become parameters.
fn gist(source: &Source) -> Option<String> {
    let text = match source {
        Source::Query { sql, .. } => sql.clone(),
        Source::State { site, query, arguments } => {
            let value = |name: &str| arguments.get(name).and_then(plain).unwrap_or_default();
            let filled = |part| match part {
                SqlPart::Text(text) => text.to_owned(),
                SqlPart::Parameter(name) => value(name),
            };
            match inline_sql(query) {
                Some(sql) => format!(
                    "{site}:{}",
                    String::from_iter(split_sql(sql, DatabaseKind::Sqlite).into_iter().map(filled))
                ),
                None => format!(
                    "{site}:{query}:{:?}",
                    Vec::from_iter(arguments.keys().map(|name| value(name)))
                ),
            }
        }
        _ => return None,
    };
    Some(text.replace(|c: char| c.is_whitespace() || "()'".contains(c), ""))
}
