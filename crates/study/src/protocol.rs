//! A design with the tasks that it drew. This is a stored and hashed format.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use tiltyard_model::{Limits, Rules, Task, TaskKind};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::{Design, reading::MOST_PARTICIPANTS};

/// [`crate::DesignFile::draw`] makes one.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct Protocol {
    pub design: Design,
    pub suite_hash: String,
    /// The design's, or else the suite's own.
    pub rules: Rules,
    /// The measured tasks, in the suite's order.
    pub tasks: Vec<StudyTask>,
    pub practice: Vec<StudyTask>,
    /// What the sample could not be drawn from and why, as sentences for a methods section.
    pub left_out: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct StudyTask {
    pub id: String,
    pub template: String,
    pub sites: Vec<String>,
    pub kind: TaskKind,
}

impl StudyTask {
    pub(crate) fn of(task: &Task) -> Self {
        let Task { id, template, sites, kind, .. } = task;
        Self { id: id.clone(), template: template.clone(), sites: sites.clone(), kind: *kind }
    }

    /// Tasks on several sites are a group of their own, such as `forum + shop`.
    pub fn site(&self) -> String {
        let mut sites = self.sites.clone();
        sites.sort();
        sites.join(" + ")
    }

    pub(crate) fn stratum(&self) -> (String, u8) {
        (self.site(), self.kind as u8)
    }
}

impl Protocol {
    /// As it is stored. [`Self::hash`] is the SHA-256 of this text.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a protocol has only text for keys")
    }

    pub fn from_json(json: &str) -> Result<Self, serde_json::Error> {
        let protocol: Self = serde_json::from_str(json)?;
        let Design { participants, attempts_per_task, .. } = protocol.design;
        // It may come from another machine's database, and codes and shares grow with these.
        if participants > MOST_PARTICIPANTS || !(1..=participants).contains(&attempts_per_task) {
            return Err(serde::de::Error::custom("its participants or attempts are out of range"));
        }
        Ok(protocol)
    }

    pub fn hash(&self) -> String {
        hex::encode(Sha256::digest(self.to_json()))
    }

    pub fn agent_limits(&self) -> Limits {
        let Design { time_limit_seconds, agent_step_limit: steps, .. } = self.design;
        Limits { seconds: Some(time_limit_seconds), steps, ..Limits::default() }
    }

    /// Whether an agent's run under one is also a run under the other.
    pub fn is_alike_for_agents(&self, other: &Self) -> bool {
        let terms = |it: &Self| (it.rules, it.agent_limits(), it.design.viewport);
        (&self.suite_hash, &self.tasks, terms(self))
            == (&other.suite_hash, &other.tasks, terms(other))
    }

    /// A measured or a practice task.
    pub fn task(&self, id: &str) -> Option<&StudyTask> {
        self.tasks.iter().chain(&self.practice).find(|task| task.id == id)
    }
}
