//! Picks the few candidates that express the task, and makes offers of them all.

use std::{cmp::Reverse, collections::BTreeSet};

use serde_json::Value;
use tiltyard_data::RowEvent;
use tiltyard_model::Harm;

use super::{
    RowOffer, Scene,
    candidate::{Basis, Candidate},
    choices::{Origin, stem},
    columns::is_record,
    groups::Group,
    wording,
};
use crate::names::words;

/// They are in the names of many effects, and so point at none.
const COMMON_WORDS: [&str; 6] = ["added", "changed", "removed", "page", "post", "with"];

struct Ranking<'r> {
    scene: &'r Scene<'r>,
    groups: &'r [Group<'r>],
    candidates: &'r [Candidate],
    /// The recommended candidates, each with the groups that it stands for.
    picked: Vec<(usize, Vec<usize>)>,
}

pub(super) fn offers(
    scene: &Scene,
    groups: &[Group],
    candidates: Vec<Candidate>,
    notes: &mut Vec<String>,
) -> Vec<RowOffer> {
    let mut ranking = Ranking { scene, groups, candidates: &candidates, picked: Vec::new() };
    ranking.pick_effects(true);
    ranking.pick_pack_queries();
    ranking.pick_effects(false);
    ranking.pick_quiet_rows();
    ranking.picked.sort_by_key(|(_, own)| own.iter().min().copied().unwrap_or(usize::MAX));

    let loud = || (0..groups.len()).filter(|at| !groups[*at].effects.is_empty());
    let along =
        Vec::from_iter(loud().filter(|at| ranking.picked.iter().all(|(_, own)| !own.contains(at))));
    let mut offers = Vec::new();
    for (place, (at, own)) in ranking.picked.iter().enumerate() {
        let mut offer = ranking.offer(&candidates[*at], own, if place == 0 { &along } else { &[] });
        if let (Basis::PackQuery(_), [group]) = (&candidates[*at].basis, &own[..]) {
            // The deed says more to the author than the query's rows do.
            let rows = std::mem::replace(&mut offer.words, wording::deed(scene, &groups[*group]));
            offer.detail = offer.detail.map(|detail| format!("{rows}. {detail}"));
        }
        // Two effects on one table have the same guard.
        offer.checks.retain(|check| {
            offers.iter().all(|earlier: &RowOffer| !earlier.checks.contains(check))
        });
        offers.extend(
            (!offer.checks.is_empty() || !offer.asks.is_empty())
                .then_some(RowOffer { recommended: true, ..offer }),
        );
    }
    let others = candidates.iter().enumerate().filter(|(at, _)| !ranking.is_picked(*at));
    let mut others = Vec::from_iter(others.map(|(_, candidate)| candidate));
    others.retain(|one| ranking.group(one).is_none_or(|group| !group.effects.is_empty()));
    others.sort_by_key(|one| {
        (ranking.group(one).is_some_and(|group| is_record(group.table)), Reverse(weight(one)))
    });
    for candidate in others {
        let own = match candidate.basis {
            Basis::Group(at) | Basis::Variant(at) => vec![at],
            Basis::PackQuery(_) => Vec::from_iter(loud()),
        };
        let rest = Vec::from_iter(along.iter().copied().filter(|at| !own.contains(at)));
        let mut offer = ranking.offer(candidate, &own, &rest);
        // A pack's query that has taken its place has taken its words too.
        if offers.iter().any(|earlier| earlier.words == offer.words) {
            offer.words += ", checked by its rows";
        }
        offers.push(offer);
    }
    let has_no_check = offers.is_empty();
    for at in loud() {
        let (words, asks) = (wording::deed(scene, &groups[at]), groups[at].asks(scene));
        // What goes with a deleted row needs no check of its own.
        let is_missed = groups[at].event != RowEvent::Delete && ranking.is_alluded_to(&groups[at]);
        if groups[at].is_ruled()
            && candidates.iter().all(|one| one.basis != Basis::Group(at))
            && (has_no_check || is_missed)
        {
            notes.push(format!("No check was found for “{words}”. Pick an element that shows it."));
        }
        let detail = Some("It is then no side effect, and nothing checks it.".to_owned());
        let (words, effects) = (format!("Allow without checking: {words}"), ranking.effects(&[at]));
        let allowance = RowOffer {
            words,
            detail,
            recommended: false,
            checks: Vec::new(),
            source: None,
            asks,
            effects,
            family: None,
        };
        offers.extend(Some(allowance).filter(|offer| !offer.asks.is_empty()));
    }
    offers
}

/// How much of the intent it asks for, and then how much of what else was entered.
fn weight(candidate: &Candidate) -> (usize, usize) {
    let said = candidate.covers.values().filter(|origin| **origin == Origin::Intent).count();
    (said, candidate.covers.len() - said)
}

impl Ranking<'_> {
    /// An effect that a rule names is part of the task, unless it merely came along with a graver
    /// one. Of the rest, only those count that hold something of the author's which no other does.
    fn pick_effects(&mut self, are_ruled: bool) {
        let gravest = self.groups.iter().filter(|group| group.is_ruled()).map(Group::harm).max();
        let mut order =
            self.of_groups(|group| !group.effects.is_empty() && group.is_ruled() == are_ruled);
        order.sort_by_key(|(at, group)| {
            let (one, group) = (&self.candidates[*at], &self.groups[*group]);
            (
                is_record(group.table),
                Reverse((self.is_alluded_to(group), weight(one), group.harm())),
                one.is_by_id,
            )
        });
        for (at, place) in order {
            let (group, adds) = (&self.groups[place], self.adds(at, Origin::Intent));
            let is_wanted = match are_ruled {
                true => {
                    adds || self.is_alluded_to(group)
                        || group.harm() > Harm::Harmless
                        || Some(group.harm()) == gravest
                }
                false => {
                    self.picked.is_empty()
                        || !is_record(group.table) && self.adds(at, Origin::Entered)
                }
            };
            if is_wanted {
                self.picked.push((at, vec![place]));
            }
        }
    }

    /// One takes the place of checks that say less. One that says more of the intent is added.
    fn pick_pack_queries(&mut self) {
        let is_named = |at: &usize| matches!(self.candidates[*at].basis, Basis::PackQuery(_));
        let mut order = Vec::from_iter((0..self.candidates.len()).filter(is_named));
        order.sort_by_key(|at| {
            let Basis::PackQuery(name) = &self.candidates[*at].basis else {
                return Reverse((0, false, 0));
            };
            let (said, entered) = weight(&self.candidates[*at]);
            Reverse((said, self.groups.iter().any(|group| is_about(name, group)), entered))
        });
        for at in order {
            let (candidates, groups) = (self.candidates, self.groups);
            let (one, adds) = (&candidates[at], self.adds(at, Origin::Intent));
            let Basis::PackQuery(name) = &one.basis else { continue };
            let says_more =
                self.adds(at, Origin::Entered) && one.checks.iter().any(|it| it.is_on_text());
            let is_bettered = |(other, _): &mut (usize, Vec<usize>)| {
                let other = &candidates[*other];
                let Basis::Group(group) = other.basis else { return false };
                let said = other.covers.iter().filter(|(_, origin)| **origin == Origin::Intent);
                let has_all = said.into_iter().all(|(text, _)| one.covers.contains_key(text));
                // The pack's author wrote it for checking just this.
                let is_meant = is_about(name, &groups[group])
                    && other.covers.keys().all(|text| one.covers.contains_key(text));
                is_meant || has_all && (adds || says_more)
            };
            let taken =
                Vec::from_iter(self.picked.extract_if(.., is_bettered).flat_map(|(_, own)| own));
            let is_telling = adds && weight(one).0 > 1;
            let has_no_rule =
                || groups.iter().all(|group| !group.is_ruled()) && self.picked.is_empty() && adds;
            if !taken.is_empty() || is_telling || has_no_rule() {
                self.picked.push((at, taken));
            }
        }
    }

    /// Rows that no rule speaks of may still be the only place for the intent's words.
    fn pick_quiet_rows(&mut self) {
        let mut order = self.of_groups(|group| group.effects.is_empty());
        order.sort_by_key(|(at, _)| Reverse(weight(&self.candidates[*at])));
        for (at, place) in order {
            let mut values = self.groups[place].members.iter().flat_map(|member| &member.values);
            let is_typed =
                |text: &str| self.scene.choices.typed.iter().any(|typed| typed.contains(text));
            let is_new = |text: String| {
                is_typed(&text)
                    && !self.covered().iter().any(|known| known.contains(&text.to_lowercase()))
            };
            if self.picked.is_empty() && weight(&self.candidates[at]).0 > 0
                || values.any(|term| {
                    term.origin == Origin::Intent && term.text().len() > 3 && is_new(term.text())
                })
            {
                self.picked.push((at, Vec::new()));
            }
        }
    }

    fn of_groups(&self, is_wanted: impl Fn(&Group) -> bool) -> Vec<(usize, usize)> {
        let each = self.candidates.iter().enumerate().filter_map(|(at, one)| match one.basis {
            Basis::Group(group) if is_wanted(&self.groups[group]) => Some((at, group)),
            _ => None,
        });
        each.collect()
    }

    fn group(&self, candidate: &Candidate) -> Option<&Group<'_>> {
        candidate.basis.group().map(|at| &self.groups[at])
    }

    fn is_picked(&self, at: usize) -> bool {
        self.picked.iter().any(|(picked, _)| *picked == at)
    }

    fn covered(&self) -> BTreeSet<&String> {
        self.picked.iter().flat_map(|(at, _)| self.candidates[*at].covers.keys()).collect()
    }

    /// Whether it asks for something, at least this surely the author's, that no picked one does.
    fn adds(&self, at: usize, least: Origin) -> bool {
        let covered = self.covered();
        self.candidates[at]
            .covers
            .iter()
            .any(|(text, origin)| *origin >= least && !covered.contains(text))
    }

    fn is_alluded_to(&self, group: &Group) -> bool {
        own_words(group).iter().any(|word| self.scene.choices.alludes_to(word))
    }

    fn effects(&self, groups: &[usize]) -> Vec<String> {
        groups.iter().filter_map(|at| self.groups[*at].effect()).map(str::to_owned).collect()
    }

    /// `along` are the groups that it allows and does not check.
    fn offer(&self, candidate: &Candidate, own: &[usize], along: &[usize]) -> RowOffer {
        let scene = self.scene;
        let asks: Vec<Value> =
            own.iter().chain(along).flat_map(|at| self.groups[*at].asks(scene)).collect();
        let mut remarks = candidate.remarks.clone();
        remarks.extend(wording::guards(scene, candidate));
        remarks.extend(wording::allowed(scene, along.iter().map(|at| &self.groups[*at])));
        RowOffer {
            words: candidate.words.clone(),
            detail: Some(remarks.join(" ")).filter(|detail| !detail.is_empty()),
            recommended: false,
            checks: candidate.checks.iter().map(|check| check.written(scene)).collect(),
            source: candidate.checks.first().map(|check| check.question.source(scene)),
            asks,
            effects: self.effects(own),
            family: candidate.basis.group(),
        }
    }
}

/// Those of its effect's name that tell it from other effects.
fn own_words(group: &Group) -> Vec<String> {
    let name = group.effect().unwrap_or_default();
    let mut found = words(name.split_once('/').map_or(name, |(_, own)| own));
    found.retain(|word| !COMMON_WORDS.contains(&word.as_str()));
    found
}

/// As `moved_to` is about `page-moved`.
fn is_about(query: &str, group: &Group) -> bool {
    own_words(group).iter().any(|word| word.len() > 3 && query.contains(stem(word)))
}
