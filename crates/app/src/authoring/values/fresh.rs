//! Reads checks on sites that nobody has touched, each once.

use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};

use serde_json::Map;
use tiltyard_host::Sites;
use tiltyard_model::{Check, Evidence, Reading, Source, WorldQuery};

use super::keys;
use crate::{App, AppError, authoring::drafts::DraftInstance};

/// A failure is not kept, as its cause may pass, but neither is it tried again at each key.
const FAILURE_LIFE: Duration = Duration::from_secs(3);
/// A site may be prepared anew, or be attached and change by itself.
const READING_LIFE: Duration = Duration::from_secs(600);

#[derive(Default)]
pub(super) struct FreshReadings {
    sites: Option<Arc<Sites>>,
    /// The seed, the logins and the start.
    terms: String,
    by_key: BTreeMap<String, (Reading, Instant)>,
}

impl App {
    /// What cannot be read is a failed reading, for an address too.
    pub(in crate::authoring) async fn fresh_evidence(
        &self,
        id: &str,
        instance: &DraftInstance,
        checks: &[Check],
    ) -> Evidence {
        let readings = self.readings(id);
        let mut known = readings.fresh.lock().await;
        known.keep_those_of(instance);
        let keys = keys(checks);
        let lacking = |is: fn(&Source) -> bool, known: &FreshReadings| {
            Vec::from_iter(
                (0..checks.len())
                    .filter(|at| is(&checks[*at].source) && !known.by_key.contains_key(&keys[*at])),
            )
        };
        let needs_browser: fn(&Source) -> bool =
            |source| matches!(source, Source::Page(_) | Source::Url);
        let mut rounds = vec![
            lacking(|source| matches!(source, Source::Query { .. }), &known),
            lacking(|source| matches!(source, Source::State { .. }), &known),
        ];
        // Pages are read in order, each on what the last one left.
        if !lacking(needs_browser, &known).is_empty() {
            rounds.push(lacking(needs_browser, &FreshReadings::default()));
        }
        for round in rounds.into_iter().filter(|round| !round.is_empty()) {
            let wanted = Vec::from_iter(round.iter().map(|at| checks[*at].clone()));
            let read = Box::pin(self.read_untouched(instance, &wanted)).await;
            for (place, at) in round.into_iter().enumerate() {
                let reading = match (&read, &checks[at].source) {
                    (Err(error), _) => Some(Reading::Failed(error.to_string())),
                    (Ok(read), Source::Url) => {
                        read.url.clone().map(|url| Reading::Located(url.into()))
                    }
                    (Ok(read), _) => read.readings.get(&place).cloned(),
                };
                let reading =
                    reading.unwrap_or_else(|| Reading::Failed("the site gave no value".into()));
                known.by_key.insert(keys[at].clone(), (reading, Instant::now()));
            }
        }
        let mut evidence = Evidence { answer: Some(String::new()), ..Evidence::default() };
        for (at, key) in keys.iter().enumerate() {
            match (&checks[at].source, known.by_key.get(key)) {
                (Source::Url, Some((Reading::Located(url), _))) => {
                    evidence.url = url.as_str().map(str::to_owned)
                }
                (_, known) => {
                    evidence.readings.extend(known.map(|(reading, _)| (at, reading.clone())))
                }
            }
        }
        evidence
    }

    /// The world's data needs no lease, which would hold a copy of each container site too.
    async fn read_untouched(
        &self,
        instance: &DraftInstance,
        checks: &[Check],
    ) -> Result<Evidence, AppError> {
        let queries = Vec::from_iter(checks.iter().filter_map(|check| match &check.source {
            Source::Query { sql, .. } => Some(sql.clone()),
            _ => None,
        }));
        if queries.is_empty() {
            return self.read_fresh(&instance.catalog, &instance.task, checks).await;
        }
        let world = instance.catalog.sites.world(instance.seed).await?.copy()?;
        let read = move |sql: String| {
            world
                .query(&sql, &Map::new())
                .map_or_else(|error| Reading::Failed(error.0), Reading::Rows)
        };
        let readings = tokio::task::spawn_blocking(move || {
            queries.into_iter().map(read).enumerate().collect()
        });
        let readings = readings.await.map_err(|error| AppError::Failed(error.to_string()))?;
        Ok(Evidence { readings, ..Evidence::default() })
    }
}

impl FreshReadings {
    fn keep_those_of(&mut self, instance: &DraftInstance) {
        let (task, sites) = (&instance.task, &instance.catalog.sites);
        let terms =
            format!("{:?}", (instance.seed, &task.logins, &task.start_urls, task.geolocation));
        if terms != self.terms
            || !self.sites.as_ref().is_some_and(|known| Arc::ptr_eq(known, sites))
        {
            *self = Self { sites: Some(sites.clone()), terms, by_key: BTreeMap::new() };
        }
        self.by_key.retain(|_, (reading, at)| {
            at.elapsed()
                < if matches!(reading, Reading::Failed(_)) { FAILURE_LIFE } else { READING_LIFE }
        });
    }
}
