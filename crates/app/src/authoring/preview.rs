//! The tasks that a draft would give on a seed.

use serde::Serialize;
use tiltyard_model::{Evidence, Rules};
use tiltyard_task::slots::Variables;
use ts_rs::TS;
use utoipa::ToSchema;

use super::drafts::DraftInstance;
use crate::{App, AppError, workspace::parse_seed};

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct SeedPreview {
    pub seed: String,
    pub instances: Vec<InstancePreview>,
    pub rejections: Vec<DrawRejection>,
    /// Why `--tasks` would give no tasks on this seed. The instances are then as far as they can be made.
    pub flaw: Option<String>,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct InstancePreview {
    pub intent: String,
    #[ts(type = "Record<string, unknown>")]
    #[schema(value_type = Object)]
    pub parameters: Variables,
    pub checks: Vec<CheckPreview>,
    /// It is the one that takes and live checks are about.
    pub is_tried: bool,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct CheckPreview {
    pub label: String,
    pub expected: String,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct DrawRejection {
    pub why: String,
    pub draws: usize,
}

impl App {
    pub async fn preview_draft(&self, id: &str, seed: &str) -> Result<SeedPreview, AppError> {
        let (seed, tried) = (parse_seed(seed)?, self.draft_instance(id).await?);
        let instances = self.draft_instances(id, seed).await?;
        let rejections = self.draft_rejections(id, seed).await?.into_iter();
        Ok(SeedPreview {
            seed: seed.to_string(),
            instances: instances.iter().map(|instance| preview(instance, &tried)).collect(),
            rejections: rejections.map(|(why, draws)| DrawRejection { why, draws }).collect(),
            flaw: instances.first().and_then(|instance| instance.flaw.clone()),
        })
    }
}

fn preview(instance: &DraftInstance, tried: &DraftInstance) -> InstancePreview {
    let task = &instance.task;
    let check = |at| {
        let result = tiltyard_score::check(task, at, &Evidence::default(), Rules::Fair);
        CheckPreview { label: result.label, expected: result.expected }
    };
    InstancePreview {
        intent: task.intent.clone(),
        parameters: instance.parameters.clone(),
        checks: (0..task.checks.len()).map(check).collect(),
        is_tried: (instance.seed, &instance.parameters) == (tried.seed, &tried.parameters),
    }
}
