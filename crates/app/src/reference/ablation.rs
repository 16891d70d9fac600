//! An ablation: a run of the full agent and one of each variant, on the same tasks.

use std::{
    fmt, fs,
    path::{Path, PathBuf},
    str::FromStr,
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use tiltyard_model::RunId;
use tiltyard_reference::{Part, Parts};

use super::{ReferenceAgent, with_suffix};
use crate::{App, AppError, PlannedRun, RunShape, workspace::write_whole};

const FOLDER: &str = "ablations";
pub(super) const FULL: &str = "full";
const USUAL: [&[Part]; 5] = [
    &[Part::Screenshots],
    &[Part::Dom, Part::Tree],
    &[Part::Pathfinding],
    &[Part::Planner],
    &[Part::Memory],
];

/// The agent less some parts, written `no-planner` or `no-dom+tree`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Variant(Vec<Part>);

/// Its runs are on disk.
pub struct PlannedAblation {
    /// That of the full agent's run.
    pub id: RunId,
    /// The full agent's comes first.
    pub runs: Vec<PlannedRun>,
    pub notes: Vec<String>,
}

/// The file that says which runs belong together.
#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    pub full: RunId,
    pub variants: Vec<(String, RunId)>,
}

impl Variant {
    pub(super) fn of(off: &[Part]) -> Option<Self> {
        let off = Vec::from_iter(Part::ALL.into_iter().filter(|part| off.contains(part)));
        (!off.is_empty()).then_some(Self(off))
    }
}

impl FromStr for Variant {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let form = || "write a variant as no-PART or no-PART+PART, such as no-planner".to_owned();
        let names = text.trim().strip_prefix("no-").ok_or_else(form)?.split('+');
        Self::of(&names.map(str::parse).collect::<Result<Vec<Part>, _>>()?).ok_or_else(form)
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "no-{}", Vec::from_iter(self.0.iter().map(|part| part.name())).join("+"))
    }
}

impl ReferenceAgent {
    /// The error says why it cannot be compared with this agent.
    fn less(&self, variant: &Variant) -> Result<Self, String> {
        let mut settings = self.settings.clone();
        settings.parts = variant.0.iter().copied().fold(settings.parts, Parts::without);
        if settings.parts == self.settings.parts {
            return Err("the full agent already lacks that".into());
        }
        settings.check().map_err(|error| error.to_string())?;
        let name = with_suffix(&self.name, &format!("/{variant}"));
        Self::new(name, self.client.clone(), settings).map_err(|error| error.to_string())
    }
}

impl App {
    /// With no `variants`, the usual five, less those that `full` rules out. To resume, `shape`
    /// names the ablation, which then has the variants that it began with.
    pub async fn plan_ablation(
        &self,
        full: ReferenceAgent,
        variants: &[Variant],
        shape: RunShape,
    ) -> Result<PlannedAblation, AppError> {
        let data = &self.options.data;
        let wanted: Vec<(Variant, Option<RunId>)> = match shape.resume {
            Some(id) => Record::read(data, id)?.parsed()?,
            None if variants.is_empty() => USUAL.map(|off| (Variant(off.into()), None)).into(),
            None => variants.iter().map(|variant| (variant.clone(), None)).collect(),
        };
        let (mut arms, mut notes) = (Vec::<(Variant, _, _)>::new(), Vec::new());
        for (variant, resume) in wanted {
            match full.less(&variant) {
                Ok(_) if arms.iter().any(|(known, ..)| *known == variant) => {}
                Ok(agent) => arms.push((variant, agent, resume)),
                Err(why) if variants.is_empty() && resume.is_none() => {
                    notes.push(format!("`{variant}` is left out: {why}."));
                }
                Err(why) => {
                    return Err(AppError::Input(format!("`{variant}` cannot be run: {why}")));
                }
            }
        }
        if arms.is_empty() {
            return Err(AppError::Input(format!("no variant is left. {}", notes.join(" "))));
        }

        let mut runs = vec![self.plan_run_by(Arc::new(full), shape).await?];
        let mut record = Record { full: runs[0].id, variants: Vec::new() };
        for (variant, agent, resume) in arms {
            let run = self.plan_run_by(Arc::new(agent), RunShape { resume, ..shape }).await?;
            record.variants.push((variant.to_string(), run.id));
            runs.push(run);
        }
        if shape.resume.is_none() {
            record.write(data)?;
        }
        notes.extend(runs[0].notes.iter().cloned());
        Ok(PlannedAblation { id: record.full, runs, notes })
    }
}

impl Record {
    pub fn read(data: &Path, id: RunId) -> Result<Self, AppError> {
        let path = path(data, id);
        if !path.exists() {
            return Err(AppError::Input(format!(
                "there is no ablation {id} in {}; an ablation has the id of its full agent's run",
                data.display()
            )));
        }
        let read = fs::read(&path).and_then(|bytes| Ok(serde_json::from_slice(&bytes)?));
        read.map_err(|error| AppError::Failed(format!("cannot read {}: {error}", path.display())))
    }

    fn write(&self, data: &Path) -> Result<(), AppError> {
        let bytes =
            serde_json::to_vec(self).map_err(|error| AppError::Failed(error.to_string()))?;
        write_whole(&path(data, self.full), &bytes)
    }

    fn parsed(&self) -> Result<Vec<(Variant, Option<RunId>)>, AppError> {
        let parse = |(name, run): &(String, RunId)| Ok((name.parse()?, Some(*run)));
        self.variants.iter().map(parse).collect::<Result<_, _>>().map_err(AppError::Failed)
    }
}

fn path(data: &Path, id: RunId) -> PathBuf {
    data.join(FOLDER).join(format!("{id}.json"))
}
