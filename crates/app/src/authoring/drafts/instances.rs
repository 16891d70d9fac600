//! A draft's tasks: strictly as its suite, and leniently so that an unfinished one can be tried.

use std::sync::Arc;

use hex::ToHex;
use sha2::{Digest, Sha256};
use tiltyard_host::Sites;
use tiltyard_model::{Check, Checkpoint, Rules, Suite, SuiteId, Task, TaskKind};
use tiltyard_pack::Packs;
use tiltyard_task::{Ground, RoughTemplate, Sketch, slots::Variables};

use super::{
    reading::{Question, Reading},
    record::Record,
    showing::template_of,
};
use crate::{App, AppError, Catalog};

/// One draw of a draft, as far as it can be made. A whole draft's is a task of its suite.
pub(crate) struct DraftInstance {
    /// It has `task` and its rubric.
    pub catalog: Arc<Catalog>,
    /// It has those of the checks that could be made, which may be none.
    pub task: Arc<Task>,
    pub parameters: Variables,
    /// In the draft's order: what each gives, or why it gives nothing.
    pub checks: Vec<Result<Vec<Check>, String>>,
    pub checkpoints: Vec<Result<Checkpoint, String>>,
    pub seed: u64,
    /// Which of a chain's tasks it is.
    pub link: Option<usize>,
    /// Why `--tasks` could not read the draft.
    pub flaw: Option<String>,
}

impl App {
    /// Just as `--tasks` would read its file.
    pub(crate) async fn draft_catalog(
        &self,
        id: &str,
        seed: u64,
    ) -> Result<Arc<Catalog>, AppError> {
        self.draft_reading(id, seed).await?.catalog.clone()
    }

    /// The one that its author is trying. It needs only valid TOML and known sites.
    pub(crate) async fn draft_instance(&self, id: &str) -> Result<Arc<DraftInstance>, AppError> {
        let record = self.kept_draft(id).await?.record;
        Ok(self.reading_on(&record, record.seed).await?.tried(&record)?.1)
    }

    /// Never empty.
    pub(crate) async fn draft_instances(
        &self,
        id: &str,
        seed: u64,
    ) -> Result<Vec<Arc<DraftInstance>>, AppError> {
        self.draft_reading(id, seed).await?.instances.clone()
    }

    /// Why draws were rejected on the way to a whole draft's tasks, and how many.
    pub(crate) async fn draft_rejections(
        &self,
        id: &str,
        seed: u64,
    ) -> Result<Vec<(String, usize)>, AppError> {
        Ok(self.draft_reading(id, seed).await?.rejections.clone())
    }

    /// The name and the first site decide the draws. If one of them has changed, and nothing else
    /// that chooses a draw has, these keep the draw that was being tried.
    pub(super) async fn pins_for_renaming(
        &self,
        earlier: &Record,
        later: &Record,
    ) -> Option<Variables> {
        if (&earlier.name, &earlier.home) == (&later.name, &later.home)
            || (earlier.seed, earlier.instance) != (later.seed, later.instance)
            || earlier.pinned != later.pinned
        {
            return None;
        }
        let template = template_of(&earlier.text);
        if template["draw"].is_null() || template["draw"] != template_of(&later.text)["draw"] {
            return None;
        }
        let (_, tried) = self.reading_on(earlier, earlier.seed).await.ok()?.tried(earlier).ok()?;
        // A pinned draw that is none of the instances would lack what `[impossible]` makes of it.
        let is_made_impossible =
            tried.task.kind == TaskKind::Impossible && !template["impossible"].is_null();
        let pins = earlier.pinned.clone().into_iter().chain(tried.parameters.clone());
        (!is_made_impossible).then(|| pins.collect())
    }

    async fn draft_reading(&self, id: &str, seed: u64) -> Result<Arc<Reading>, AppError> {
        self.reading_on(&self.kept_draft(id).await?.record, seed).await
    }
}

impl Reading {
    /// The instance that the draft's settings choose, with its number if it has one.
    pub fn tried(&self, record: &Record) -> Result<(Option<usize>, Arc<DraftInstance>), AppError> {
        let instances = self.instances.as_ref().map_err(AppError::clone)?;
        let Some(pinned) = &self.pinned else {
            let number = record.instance.min(instances.len() - 1);
            return Ok((Some(number), instances[number].clone()));
        };
        let number = instances.iter().position(|it| it.parameters == pinned.parameters);
        Ok((number, number.map_or(pinned, |number| &instances[number]).clone()))
    }

    pub fn sketch(
        &mut self,
        rough: &RoughTemplate,
        ground: &Ground,
        question: &Question,
        sites: &Arc<Sites>,
        packs: &Arc<Packs>,
    ) {
        let sketches = match rough.sketches(ground) {
            Ok(sketches) => sketches,
            Err(problems) => {
                self.instances = Err(problems.clone().into());
                let unheard = problems.0.into_iter().filter(|_| !self.errors_name_a_site());
                self.errors.splice(..0, Vec::from_iter(unheard));
                return;
            }
        };
        let of_its_own = |sketches: &[Sketch]| {
            let tasks = Vec::from_iter(sketches.iter().map(|sketch| sketch.task.clone()));
            let rubrics = sketches.iter().map(|it| (it.task.id.clone(), it.rubric.clone()));
            let hash = Sha256::digest(serde_json::json!(tasks).to_string()).encode_hex();
            let id = SuiteId { name: rough.name().into(), hash, seed: Some(ground.seed) };
            let suite = Suite { id, rules: Rules::Fair, tasks };
            Arc::new(Catalog::of_suite(suite, rubrics.collect(), sites.clone(), packs.clone()))
        };
        let instance = |sketch: Sketch, catalog: Arc<Catalog>| {
            Arc::new(DraftInstance {
                catalog,
                task: Arc::new(sketch.task),
                parameters: sketch.parameters,
                checks: sketch.checks.into_iter().map(|it| it.map(|check| vec![check])).collect(),
                checkpoints: sketch.checkpoints,
                seed: ground.seed,
                link: sketch.link,
                flaw: self.flaw.clone(),
            })
        };
        let near = || rough.sketch_near(ground, &question.pinned, sketches.all.len());
        let pinned = (!question.pinned.is_empty()).then(near).flatten();
        let pinned = pinned.map(|it| instance(it.clone(), of_its_own(&[it])));
        let catalog = self.catalog.clone().unwrap_or_else(|_| of_its_own(&sketches.all));
        let instances = sketches.all.into_iter().map(|sketch| instance(sketch, catalog.clone()));
        self.instances = Ok(instances.collect());
        (self.pinned, self.rejections) = (pinned, sketches.rejections);
    }

    fn errors_name_a_site(&self) -> bool {
        self.errors.iter().any(|error| error.message.starts_with("unknown site"))
    }
}
