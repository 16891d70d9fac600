//! What the forms for a user's own site send and show. No view holds a secret's value.

use serde::{Deserialize, Serialize};
use tiltyard_model::Viewport;
use ts_rs::TS;
use utoipa::ToSchema;

#[derive(Debug, Clone, Deserialize, TS, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SiteDraftRequest {
    pub name: String,
    pub source: SiteSource,
    /// The Compose service that serves the site. It is guessed if absent.
    pub service: Option<String>,
    /// The port inside its container. It is guessed if absent.
    pub port: Option<u16>,
    /// Start the site once, or visit it, to read its first page.
    pub look: bool,
}

#[derive(Debug, Clone, Deserialize, TS, ToSchema)]
#[serde(tag = "from", rename_all = "snake_case", deny_unknown_fields)]
pub enum SiteSource {
    Image { image: String },
    Compose { path: String, profiles: Vec<String> },
    Url { url: String },
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct SiteDraft {
    pub name: String,
    /// Where it is saved.
    pub path: String,
    pub toml: String,
    /// What did not carry over, or was changed on the way.
    pub notes: Vec<String>,
    /// Those that are saved beside it.
    pub files: Vec<String>,
    pub variables: Vec<SiteVariable>,
    /// Why its first page could not be read, if that was tried.
    pub problem: Option<String>,
}

#[derive(Debug, Clone, Deserialize, TS, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct NewSite {
    /// What it was drafted from, which gives its other files.
    pub request: SiteDraftRequest,
    pub toml: String,
}

/// What a pack needs of its user.
#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct SiteSetup {
    pub name: String,
    pub site: String,
    pub title: String,
    /// Where attempts find it.
    pub address: String,
    /// Absent if it ships with Tiltyard.
    pub path: Option<String>,
    /// It has no containers.
    pub runs_by_itself: bool,
    pub has_reset: bool,
    pub has_login: bool,
    pub variables: Vec<SiteVariable>,
    pub hosts: Vec<SiteHost>,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct SiteVariable {
    pub name: String,
    pub source: VariableSource,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum VariableSource {
    Environment,
    /// It was given to this process, and is forgotten when that ends.
    ThisRun,
    Missing,
}

#[derive(Deserialize, TS, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct SiteSecret {
    pub variable: String,
    pub value: String,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct SiteHost {
    pub origin: String,
    pub access: HostAccess,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum HostAccess {
    /// The pack asks for it, and the user has not allowed it.
    Refused,
    /// Requests leave this machine, to public addresses only.
    Internet,
    /// They may also go to this machine's other ports, or a private network.
    Nearby,
    /// The site itself answers under this name.
    Alias,
}

#[derive(Debug, Clone, Deserialize, TS, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct HostChoice {
    pub origin: String,
    /// Null takes it out of the pack.
    pub access: Option<HostAccess>,
    /// For a shipped pack: make one of the user's own that extends it.
    pub extend: bool,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct LoginRecording {
    /// The pack's.
    pub name: String,
    pub viewport: Viewport,
    /// Without its query.
    pub url: String,
    pub can_go_back: bool,
    pub notice: Option<String>,
    /// In words.
    pub steps: Vec<String>,
    pub has_password: bool,
    /// Origins.
    pub refused_hosts: Vec<String>,
}

#[derive(Debug, Clone, Deserialize, TS, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct LoginFinish {
    /// For a shipped pack: make one of the user's own that extends it.
    pub extend: bool,
    /// Save it even if it fails its try.
    pub despite_failure: bool,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
pub struct LoginOutcome {
    pub account: String,
    /// It must hold the password whenever Tiltyard starts.
    pub variable: String,
    /// The pack's, if it was saved. That ends the recording.
    pub path: Option<String>,
    /// Why it did not work when it was tried afresh.
    pub problem: Option<String>,
    /// The `[login]` table.
    pub toml: String,
}
