//! Checks that are proposed from the rows that the author's take changed.

mod acceptance;
mod reader;

use std::{collections::BTreeMap, sync::Arc};

use serde::Serialize;
use serde_json::Value;
use tiltyard_data::DataChanges;
use tiltyard_model::{RowChange, TaskKind};
use tiltyard_pack::{Pack, QuerySource};
use tiltyard_suggest::rows::{Choices, PackQuery, Reader, RowOffer, Scene, propose};
use ts_rs::TS;
use utoipa::ToSchema;

use super::{
    Proposal, Take,
    drafts::DraftInstance,
    values::{Age, PresentState, own_part},
};
use crate::{App, AppError, threads};

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS, ToSchema)]
pub struct RowProposals {
    /// The recommended ones first. Those that the draft has are left out.
    pub proposals: Vec<Proposal>,
    /// What could not be proposed, and why.
    pub notes: Vec<String>,
    /// Whether the take has changed any row.
    pub has_changes: bool,
}

/// The offers for one moment of a take.
pub(super) struct Offered {
    age: Age,
    found: Found,
}

#[derive(Clone, Default)]
struct Found {
    /// What they were found from.
    choices: Choices,
    rows: Vec<RowChange>,
    offers: Vec<RowOffer>,
    notes: Vec<String>,
    /// How often each effect came about.
    effects: BTreeMap<String, usize>,
    /// Something could not be read, whose cause may pass.
    has_failed: bool,
}

/// A draft's id, its instance and its take.
type About<'a> = (&'a str, &'a DraftInstance, &'a Take);

#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    Offers,
    /// Only to have the take read, and so remember, what the offers will need of it.
    Rehearsal,
}

impl App {
    pub async fn row_proposals(&self, id: &str) -> Result<RowProposals, AppError> {
        let (draft, instance) = self.draft_with_instance(id).await?;
        let template = own_part(&draft.template, &instance);
        let take = match self.take_of_instance(id, &instance) {
            _ if !takes_proposals(&instance) => None,
            (PresentState::OtherInstance, _) => {
                let note = "The last take was of another instance. Do this one to get proposals.";
                return Ok(RowProposals { notes: vec![note.into()], ..RowProposals::default() });
            }
            (_, take) => take,
        };
        let Some(take) = take else { return Ok(RowProposals::default()) };
        let choices = choices(template, &instance);

        let readings = self.readings(id);
        let mut offered = readings.offered.lock().await;
        let known = offered.as_ref().filter(|known| known.age.is_of(&take));
        let age = Age::renewed(known.map(|known| &known.age), &take);
        let found = match known {
            Some(known)
                if age.is_none() && known.found.choices == choices && !known.found.has_failed =>
            {
                known.found.clone()
            }
            _ => {
                let age = age.or_else(|| known.map(|known| known.age.clone()));
                let earlier = known.map(|known| &known.found);
                let about = (id, &*instance, &*take);
                let found =
                    Box::pin(self.find_offers(about, Purpose::Offers, choices, earlier)).await?;
                *offered = age.map(|age| Offered { age, found: found.clone() });
                found
            }
        };
        let standing = acceptance::Standing::of(template, &instance, &found.effects);
        let mut proposals = Vec::from_iter(
            found.offers.iter().filter_map(|it| standing.proposal(it, &found.offers)),
        );
        proposals.sort_by_key(|proposal| !proposal.recommended);
        let (all, mut notes) = (proposals.len(), found.notes);
        proposals.retain(|proposal| {
            let written = serde_json::json!(proposal).to_string();
            take.insight.scrubbed(&written, &instance.task.intent) == written
        });
        if proposals.len() < all {
            notes.push("A proposal is left out, since it holds a password that you typed.".into());
        }
        Ok(RowProposals { proposals, notes, has_changes: !found.rows.is_empty() })
    }

    /// It waits neither for a fresh copy nor for offers that are being worked out.
    pub(super) async fn read_for_proposals(
        &self,
        about @ (id, instance, take): About<'_>,
        template: &Value,
    ) {
        if !takes_proposals(instance) {
            return;
        }
        let readings = self.readings(id);
        let earlier = readings.offered.try_lock().ok().and_then(|offered| {
            offered.as_ref().filter(|it| it.age.is_of(take)).map(|it| it.found.clone())
        });
        let choices = choices(template, instance);
        let _ = self.find_offers(about, Purpose::Rehearsal, choices, earlier.as_ref()).await;
    }

    async fn find_offers(
        &self,
        about @ (_, instance, take): About<'_>,
        purpose: Purpose,
        choices: Choices,
        earlier: Option<&Found>,
    ) -> Result<Found, AppError> {
        let (sites, task) = (&instance.catalog.sites, &instance.task);
        let (mut all, rows) = (take.container_changes().await, take.changes());
        let builtin = sites.builtin_addresses();
        // The built-in sites share one database.
        if let Some(site) =
            task.sites.iter().find(|site| builtin.contains_key(*site)).filter(|_| !rows.is_empty())
        {
            let (world, own) = (sites.world(take.seed).await?, task.sites.clone());
            let changes = blocking(move || world.data_changes(&own, &rows)).await?;
            all.insert(site.clone(), changes.map(Arc::new).map_err(|error| error.to_string()));
        }
        let rows = Vec::from_iter(all.values().flatten().flat_map(|changes| changes.rows.clone()));
        // Nothing new can be tried on a copy that is gone.
        let is_gone = !take.is_running() && !take.lease().has_world();
        // Most steps change nothing.
        let is_same = |it: &&Found| {
            it.rows == rows
                && (is_gone || it.choices == choices)
                && !it.has_failed
                && all.values().all(Result::is_ok)
        };
        if let Some(earlier) = earlier.filter(is_same) {
            return Ok(earlier.clone());
        }
        let mut found = Found { choices, rows, ..Found::default() };
        for site in &task.sites {
            match all.remove(site) {
                Some(Ok(changes)) => {
                    self.add_offers(&mut found, about, purpose, site, changes).await?
                }
                Some(Err(cause)) => {
                    found.has_failed = true;
                    found.notes.push(format!("What changed on `{site}` could not be read: {cause}"))
                }
                None if sites.has_database(site) => {}
                None => found.notes.push(format!(
                    "The data of `{site}` cannot be compared, so pick an element to check it."
                )),
            }
        }
        Ok(found)
    }

    async fn add_offers(
        &self,
        found: &mut Found,
        about @ (_, instance, take): About<'_>,
        purpose: Purpose,
        site: &str,
        changes: Arc<DataChanges>,
    ) -> Result<(), AppError> {
        if !changes.uncompared.is_empty() {
            found.notes.push(format!(
                "Too large to compare whole: `{}`.",
                changes.uncompared.join("`, `")
            ));
        }

        changes
            .effects
            .iter()
            .for_each(|effect| *found.effects.entry(effect.name.clone()).or_default() += 1);
        let (task, pack) = (&instance.task, take.lease().pack(site));
        let login = task.logins.iter().find(|login| login.site == site);
        let account = login.and_then(|login| {
            login.account.clone().or_else(|| Some(pack?.accounts.first()?.name.clone()))
        });
        let (choices, pack_queries) = (
            Choices { account, ..found.choices.clone() },
            pack.map_or(Vec::new(), |pack| queries(pack)),
        );
        let (is_first_site, site) =
            (task.sites.first().is_some_and(|first| first == site), site.to_owned());
        let (reader, questions) = reader::channel();
        let proposing = blocking(move || {
            let reader = changes.dialect.map(|_| &reader as &dyn Reader);
            propose(&Scene {
                site: &site,
                is_first_site,
                changes: &changes,
                choices: &choices,
                pack_queries: &pack_queries,
                reader,
            })
        });
        let (offers, has_failed) =
            tokio::join!(proposing, self.answer_reader(questions, about, purpose));
        found.has_failed |= has_failed;
        let offers = offers?;
        found.offers.extend(offers.offers);
        found.notes.extend(offers.notes);
        Ok(())
    }
}

fn takes_proposals(instance: &DraftInstance) -> bool {
    instance.link.is_none() && instance.task.kind != TaskKind::Impossible
}

fn choices(template: &Value, instance: &DraftInstance) -> Choices {
    let steps = &template["solution"]["steps"];
    Choices::of_solution(&instance.task.intent, steps, &instance.parameters)
}

/// The fingerprint differs after any change, and says nothing of which.
fn queries(pack: &Pack) -> Vec<PackQuery> {
    let own = pack.queries.iter().filter(|(name, _)| pack.fingerprint.as_ref() != Some(name));
    let each = own.map(|(name, query)| PackQuery {
        name: name.clone(),
        parameters: query.parameters.clone(),
        sql: if let QuerySource::Sql(sql) = &query.source { Some(sql.clone()) } else { None },
    });
    each.collect()
}

async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, AppError> {
    let done = threads::blocking(work).await;
    done.map_err(|error| AppError::Failed(format!("checks could not be proposed: {error}")))
}
