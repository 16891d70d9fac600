//! What a draft's text amounts to. The pages ask after every edit, so readings, sites and worlds
//! are kept.

use std::{
    collections::{BTreeSet, VecDeque},
    sync::Arc,
};

use parking_lot::Mutex;
use serde_json::{Value, json};
use tiltyard_host::Sites;
use tiltyard_pack::Packs;
use tiltyard_task::{
    Ground, Problem, Problems, RoughTemplate, Templates, reading::TextFile, slots::Variables,
    with_warnings,
};
use tokio::sync::OnceCell;

use super::{DraftInstance, choices::unknown_accounts, memo::Answers, record::Record};
use crate::{
    App, AppError, Catalog,
    footing::Footing,
    sites::{other_sites, require_readable_packs, sites_of_templates},
    threads::try_blocking,
};

const READINGS_KEPT: usize = 24;
/// Each keeps a few worlds.
const SITE_SETS_KEPT: usize = 3;

#[derive(Default)]
pub(crate) struct Readings {
    recent: Mutex<Recent>,
    answers: Arc<Answers>,
}

/// The most recently used come first.
#[derive(Default)]
struct Recent {
    /// The packs and the settings that all of these were made with.
    basis: Option<(Arc<Packs>, Value)>,
    sites: VecDeque<(BTreeSet<String>, Arc<Sites>)>,
    readings: VecDeque<(Question, Arc<OnceCell<Arc<Reading>>>)>,
}

#[derive(Clone, PartialEq)]
pub(super) struct Question {
    pub name: String,
    pub text: String,
    pub seed: u64,
    pub pinned: Variables,
}

pub(super) struct Reading {
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
    /// The errors, in words.
    pub flaw: Option<String>,
    pub catalog: Result<Arc<Catalog>, AppError>,
    /// Never an empty list.
    pub instances: Result<Vec<Arc<DraftInstance>>, AppError>,
    /// The draw that is nearest to the pinned values, which may be none of the instances.
    pub pinned: Option<Arc<DraftInstance>>,
    pub rejections: Vec<(String, usize)>,
}

impl App {
    /// The sites of templates that name `used`, whose worlds are shared by all who ask.
    pub(crate) fn sites_for_templates(
        &self,
        used: &BTreeSet<String>,
    ) -> Result<(Arc<Sites>, Arc<Packs>), AppError> {
        let (mut recent, packs) = self.recent_readings();
        let make = || self.new_sites(used, &packs).map(Arc::new);
        Ok((used_again(&mut recent.sites, used, SITE_SETS_KEPT, make)?, packs))
    }

    pub(super) fn new_sites(
        &self,
        used: &BTreeSet<String>,
        packs: &Packs,
    ) -> Result<Sites, AppError> {
        let pools = Some(self.containers.pools.clone());
        let others = other_sites(&self.settings.lock(), packs, None, pools)?;
        let consent = crate::authoring::sites::consent(&self.settings.lock());
        Ok(sites_of_templates(used, false, others, packs)?.with_consent(consent))
    }

    pub(super) async fn reading_on(
        &self,
        record: &Record,
        seed: u64,
    ) -> Result<Arc<Reading>, AppError> {
        let (name, text) = (record.name.clone(), record.text.clone());
        let pinned = if seed == record.seed { record.pinned.clone() } else { Variables::new() };
        let question = Question { name, text, seed, pinned };
        let slot = {
            let readings = &mut self.recent_readings().0.readings;
            used_again(readings, &question, READINGS_KEPT, || Ok(Arc::default()))?
        };
        let read = || async { Box::pin(self.read_draft(question)).await.map(Arc::new) };
        slot.get_or_try_init(read).await.cloned()
    }

    fn recent_readings(&self) -> (parking_lot::MutexGuard<'_, Recent>, Arc<Packs>) {
        let (packs, settings) = (self.containers.shelf.packs(), self.settings.lock().clone());
        let settings = json!([settings.sites, settings.resets, settings.packs]);
        let mut recent = self.authoring.readings.recent.lock();
        let is_current = |basis: &(_, _)| Arc::ptr_eq(&basis.0, &packs) && basis.1 == settings;
        if !recent.basis.as_ref().is_some_and(is_current) {
            *recent = Recent { basis: Some((packs.clone(), settings)), ..Recent::default() };
        }
        (recent, packs)
    }

    async fn read_draft(&self, question: Question) -> Result<Reading, AppError> {
        let file_name = format!("{}.toml", question.name);
        let (name, text) = (file_name.clone(), question.text.clone());
        let ((strict, rough), mut warnings) = try_blocking(move || {
            let file = || TextFile::decode(name.clone(), text.as_bytes());
            let rough = || file().and_then(|file| RoughTemplate::read(&file));
            let (strict, warnings) = with_warnings(|| Templates::read(name.clone(), [file()]));
            Ok(((strict, with_warnings(rough).0), warnings))
        })
        .await?;
        let rough = match rough {
            Ok(rough) => rough,
            Err(problems) => {
                return Ok(Reading::of(Err(strict.err().unwrap_or(problems)), warnings));
            }
        };
        let mut used = rough.sites();
        let (sites, packs) = self.sites_for_templates(&used)?;
        let footing = Footing::of(&used, &sites, question.seed).await?;
        let builtin = sites.builtin_addresses();
        used.retain(|site| !builtin.contains_key(site));
        require_readable_packs(&used, &self.settings.lock(), &packs)?;

        let answers = self.authoring.readings.answers.clone();
        try_blocking(move || {
            let plain = footing.ground();
            let world = plain.world.map(|(world, version)| (answers.of(world, version), version));
            let world = world.as_ref().map(|(world, version)| (world as _, *version));
            let ground = Ground { world, ..plain };
            let (suite, more) = with_warnings(|| {
                let templates = strict?;
                templates.refuse_queries_on(|site| sites.is_attached(site))?;
                templates.instantiate_with_rubrics(&ground)
            });
            warnings.extend(more);
            let catalog = suite.map(|(suite, rubrics)| {
                Arc::new(Catalog::of_suite(suite, rubrics, sites.clone(), packs.clone()))
            });
            let mut reading = Reading::of(catalog, warnings);
            with_warnings(|| reading.sketch(&rough, &ground, &question, &sites, &packs));
            if let Ok([first, ..]) = reading.instances.as_deref() {
                let unknown = unknown_accounts(&first.task, &footing);
                reading.errors.extend(unknown);
                reading.flaw = flaw_of(&reading.errors);
            }
            Ok(reading)
        })
        .await
    }
}

impl Reading {
    fn of(catalog: Result<Arc<Catalog>, Problems>, warnings: Vec<Problem>) -> Self {
        let errors = catalog.as_ref().err().cloned().unwrap_or_default();
        Self {
            flaw: flaw_of(&errors.0),
            catalog: catalog.map_err(AppError::from),
            instances: Err(errors.clone().into()),
            errors: errors.0,
            warnings,
            pinned: None,
            rejections: Vec::new(),
        }
    }
}

fn flaw_of(errors: &[Problem]) -> Option<String> {
    (!errors.is_empty()).then(|| Problems(errors.to_vec()).to_string())
}

fn used_again<K: PartialEq + Clone, V: Clone>(
    recent: &mut VecDeque<(K, V)>,
    key: &K,
    most: usize,
    make: impl FnOnce() -> Result<V, AppError>,
) -> Result<V, AppError> {
    let kept = recent.iter().position(|(kept, _)| kept == key).and_then(|at| recent.remove(at));
    let (key, value) = kept.map_or_else(|| make().map(|value| (key.clone(), value)), Ok)?;
    recent.push_front((key, value.clone()));
    recent.truncate(most);
    Ok(value)
}
