//! An actor or a pool, as a report names it. Its marks go wherever its name goes.

use tiltyard_model::ActorKind;
use tiltyard_store::outcomes::Entrant;

use super::{cell::with_marks, chart::SERIES, link::Link};
use crate::analysis::{Cohort, CohortRole, ComparedSide, HUMANS, SCRIPTED};

/// The keys of a [`Who`] in a data file.
pub(super) const WHO: &str = "actor role source";

/// The built-in agents that have no model behind them.
const SCRIPTED_AGENTS: [&str; 3] = ["solution", "noop", "random"];

/// An agent of such a name could be taken for people.
const POOL_NAMES: [&str; 3] = ["human", HUMANS, "people"];

/// Between an actor and the id of a run of theirs.
const IN_RUN: &str = ", run ";

#[derive(Clone)]
pub(super) struct Who {
    pub name: String,
    pub role: CohortRole,
    pub source: Source,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Source {
    Tiltyard,
    Imported,
    PartlyImported,
}

/// A cohort, and its colour in every chart.
#[derive(Clone, Copy)]
pub(super) struct Entry<'a> {
    pub cohort: &'a Cohort,
    pub series: usize,
}

impl Who {
    pub fn of(cohort: &Cohort) -> Self {
        let source = match cohort.imported {
            0 => Source::Tiltyard,
            all if all >= cohort.estimate.rate.n => Source::Imported,
            _ => Source::PartlyImported,
        };
        Self { name: cohort.name.clone(), role: cohort.role, source }
    }

    pub fn of_entrant(entrant: &Entrant) -> Self {
        let source = if entrant.imported { Source::Imported } else { Source::Tiltyard };
        Self { name: entrant.actor.name.clone(), role: CohortRole::of(entrant), source }
    }

    pub fn of_side(side: &ComparedSide) -> Self {
        let role = match (side.scripted, side.kind, side.name.as_str()) {
            (true, _, SCRIPTED) => CohortRole::Scripted,
            (true, ..) => CohortRole::ScriptedParticipant,
            (_, ActorKind::Human, HUMANS) => CohortRole::Humans,
            (_, ActorKind::Human, _) => CohortRole::Person,
            (_, ActorKind::Agent, _) => CohortRole::Agent,
        };
        let source = match side.imported {
            0 => Source::Tiltyard,
            all if all >= side.attempts.n => Source::Imported,
            _ => Source::PartlyImported,
        };
        let of_run = |actor| format!("{actor}{IN_RUN}{}", side.name);
        Self { name: side.run_by.as_ref().map_or(side.name.clone(), of_run), role, source }
    }

    pub fn title(&self) -> &str {
        match self.role {
            CohortRole::Humans => "People",
            CohortRole::Scripted => "Scripted participants",
            _ => &self.name,
        }
    }

    pub fn marks(&self) -> Vec<&'static str> {
        let is_script = SCRIPTED_AGENTS.contains(&self.name.split(IN_RUN).next().unwrap_or(""));
        let remark = match self.role {
            CohortRole::Scripted => Some("not human data"),
            CohortRole::ScriptedParticipant => Some("scripted, not human data"),
            CohortRole::Agent if is_script && self.source == Source::Tiltyard => Some("scripted"),
            CohortRole::Agent if POOL_NAMES.contains(&self.name.to_lowercase().as_str()) => {
                Some("an agent")
            }
            _ => None,
        };
        let imported = match self.source {
            Source::Tiltyard => None,
            Source::Imported => Some("imported"),
            Source::PartlyImported => Some("partly imported"),
        };
        remark.into_iter().chain(imported).collect()
    }

    /// For a sentence, where marks cannot be drawn.
    pub fn in_words(&self) -> String {
        with_marks(self.title(), &self.marks())
    }
}

impl Source {
    pub fn word(self) -> &'static str {
        match self {
            Self::Tiltyard => "tiltyard",
            Self::Imported => "imported",
            Self::PartlyImported => "partly_imported",
        }
    }
}

impl<'a> Entry<'a> {
    /// The pools and the agents, and then the single participants.
    pub fn all(cohorts: &'a [Cohort]) -> (Vec<Self>, Vec<Self>) {
        let entry = |(at, cohort): (usize, &'a Cohort)| match is_participant(cohort.role) {
            true => Self { cohort, series: SERIES },
            false => Self { cohort, series: at.min(SERIES) },
        };
        cohorts.iter().enumerate().map(entry).partition(|it| !is_participant(it.cohort.role))
    }

    pub fn who(&self) -> Who {
        Who::of(self.cohort)
    }

    /// To its counted attempts, or to those of them that have this site, kind or tag.
    pub fn link(&self, narrowed: Option<(&'static str, &str)>) -> Option<Link> {
        let Who { name, role, source } = self.who();
        let mut filter = vec![("role", role_word(member_of(role)).to_owned())];
        if member_of(role) == role {
            filter.extend([("who", name), ("source", source.word().into())]);
            filter.extend(self.cohort.study.clone().map(|study| ("enrolled", study)));
        }
        filter.extend(narrowed.map(|(key, value)| (key, value.into())));
        Some(Link::Attempts(filter))
    }
}

pub(super) fn role_word(role: CohortRole) -> &'static str {
    match role {
        CohortRole::Humans => "humans",
        CohortRole::Scripted => "scripted",
        CohortRole::Agent => "agent",
        CohortRole::Person => "person",
        CohortRole::ScriptedParticipant => "scripted_participant",
    }
}

fn is_participant(role: CohortRole) -> bool {
    matches!(role, CohortRole::Person | CohortRole::ScriptedParticipant)
}

/// The role of one member of a pool.
fn member_of(role: CohortRole) -> CohortRole {
    match role {
        CohortRole::Humans => CohortRole::Person,
        CohortRole::Scripted => CohortRole::ScriptedParticipant,
        other => other,
    }
}
