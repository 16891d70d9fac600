//! What a researcher decides. It is part of the protocol, so this is a stored and hashed format: a
//! field that is added later must be left out of the JSON while it has its default.

use serde::{Deserialize, Serialize};
use tiltyard_model::{Rules, TaskKind, Viewport};
use ts_rs::TS;
use utoipa::ToSchema;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct Design {
    pub name: String,
    /// As for `--tasks`. In a protocol a path is only `./NAME`, which is alike on every machine.
    pub suite: String,
    /// The world's seed.
    #[serde(with = "seed_as_text")]
    #[ts(type = "string")]
    #[schema(value_type = String)]
    pub seed: u64,
    /// The suite's own if absent.
    pub rules: Option<Rules>,
    pub sampling: Sampling,
    /// How many seats the tasks are shared between.
    pub participants: u32,
    /// By different people.
    pub attempts_per_task: u32,
    /// For each task, for people and agents alike.
    pub time_limit_seconds: u32,
    /// People have no such limit, and by default agents have none either.
    pub agent_step_limit: Option<u32>,
    pub viewport: Viewport,
    pub instructions: String,
    pub consent: String,
    pub questions: Vec<Question>,
    /// Task ids. Their templates are not measured.
    pub practice: Vec<String>,
    /// A guess at people's success rate, for the projection alone.
    pub expected_percent: u32,
    /// A guess at the time that a task takes, for the projection alone.
    pub expected_seconds: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct Sampling {
    pub method: Method,
    /// How many tasks. `stratified` needs it, and `per_template` may have it.
    pub size: Option<u32>,
    /// For `listed`.
    pub ids: Vec<String>,
    /// Only tasks that need no other sites, unless it is empty.
    pub sites: Vec<String>,
    /// Only tasks of these kinds, unless it is empty.
    pub kinds: Vec<TaskKind>,
    /// Ids of tasks that are never drawn, such as those that a check found broken.
    pub skip: Vec<String>,
    /// Decides the sample, the shares and their order.
    #[serde(with = "seed_as_text")]
    #[ts(type = "string")]
    #[schema(value_type = String)]
    pub seed: u64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "SamplingMethod")]
#[schema(as = SamplingMethod)]
pub enum Method {
    /// One task of each template.
    #[default]
    PerTemplate,
    /// Each site and kind in proportion to its tasks in the suite.
    Stratified,
    Listed,
}

/// Asked once, after consent. Answers are kept under `id`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[ts(rename = "BackgroundQuestion")]
#[schema(as = BackgroundQuestion)]
#[non_exhaustive]
pub struct Question {
    pub id: String,
    pub text: String,
    /// The answer is free text if there are none.
    pub choices: Vec<String>,
}

/// A design with no name and no texts.
impl Default for Design {
    fn default() -> Self {
        Self {
            name: String::new(),
            suite: "builtin".into(),
            seed: 0,
            rules: None,
            sampling: Sampling::default(),
            participants: 20,
            attempts_per_task: 3,
            time_limit_seconds: 600,
            agent_step_limit: None,
            viewport: Viewport::default(),
            instructions: String::new(),
            consent: String::new(),
            questions: Vec::new(),
            practice: Vec::new(),
            expected_percent: 78,
            expected_seconds: 120,
        }
    }
}

/// JavaScript's numbers cannot hold every seed.
mod seed_as_text {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(seed: &u64, out: S) -> Result<S::Ok, S::Error> {
        out.collect_str(seed)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<u64, D::Error> {
        let wrong =
            |_| D::Error::custom(format!("a seed is a whole number from 0 to {}", u64::MAX));
        String::deserialize(input)?.trim().parse().map_err(wrong)
    }
}
