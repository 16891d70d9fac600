//! What the Sites page and the `sites` command show.

use serde::{Deserialize, Serialize};
use ts_rs::TS;
use utoipa::ToSchema;

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct SitesView {
    /// The Docker Engine's version and address.
    pub engine: Option<String>,
    /// Why there is no engine, and the remedy.
    pub engine_problem: Option<String>,
    /// Where the user's own packs go.
    pub folder: String,
    pub sites: Vec<SiteCard>,
    pub broken: Vec<BrokenPack>,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct BuiltinSiteCard {
    pub name: String,
    /// Where an attempt finds it.
    pub address: String,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct SiteCard {
    /// The pack's name.
    pub name: String,
    /// The name that tasks use.
    pub site: String,
    pub title: String,
    pub description: String,
    /// Where the standing copy answers while it runs.
    pub address: String,
    pub state: SiteState,
    /// Why it is unhealthy, or why the last job failed, with the remedy.
    pub problem: Option<String>,
    pub job: Option<SiteJob>,
    /// Of all its running copies.
    pub memory_bytes: Option<u64>,
    /// The free space that preparing it takes. 0 if it is small.
    pub disk_bytes: u64,
    pub copies: SiteCopies,
    /// Its name can be opened as a suite.
    pub has_tasks: bool,
    pub accounts: Vec<SiteAccount>,
    /// The address of an attached site that tasks use in its place.
    pub attached: Option<String>,
    /// The last proof, in this process.
    pub proof: Vec<ProofStep>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum SiteState {
    /// It has no snapshot yet, so its tasks are unavailable.
    Unprepared,
    /// It has no standing copy. Attempts start copies of their own.
    Prepared,
    /// Its standing copy passes its probe.
    Running,
    /// Its standing copy has stopped, or fails its probe.
    Unhealthy,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct SiteJob {
    pub action: SiteAction,
    pub stage: String,
    /// The latest line of output.
    pub detail: Option<String>,
    pub bytes_done: Option<u64>,
    pub bytes_total: Option<u64>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum SiteAction {
    /// Prepares it if need be, and starts its standing copy.
    Up,
    /// Removes the standing copy and this process's idle ones. The snapshot stays.
    Down,
    /// Replaces the standing copy with a clean one.
    Reset,
    /// Proves the pack: start, log in, read, change, reset, change gone.
    Check,
    /// Also removes the snapshot and the images that were built for it.
    Remove,
}

/// The copies that attempts use.
#[derive(Debug, Clone, Default, Serialize, TS, ToSchema)]
pub struct SiteCopies {
    pub ready: usize,
    pub starting: usize,
    pub in_use: usize,
    /// All that run on the engine, other processes' too.
    pub total: usize,
    /// How long the latest attempt waited for a clean one.
    pub last_wait_ms: Option<u64>,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct SiteAccount {
    pub name: String,
    /// Absent if it comes from the environment.
    pub password: Option<String>,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct ProofStep {
    /// Such as `log in`.
    pub step: String,
    pub result: ProofResult,
    pub detail: String,
    pub seconds: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ProofResult {
    Passed,
    Failed,
    /// The pack has nothing of this kind, such as no accounts.
    Skipped,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct BrokenPack {
    pub name: String,
    pub problem: String,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct SiteLog {
    /// Which copy, such as `standing`.
    pub copy: String,
    pub container: String,
    pub text: String,
}

/// How many things were removed from the engine.
#[derive(Debug, Clone, Default, Serialize, TS, ToSchema)]
pub struct SitesPruned {
    pub containers: usize,
    pub networks: usize,
    pub volumes: usize,
    pub images: usize,
}
