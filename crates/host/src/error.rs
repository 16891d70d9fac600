//! Why a site could not be provided.

use tiltyard_container::ContainerError;
use tiltyard_kit::SiteError;

#[derive(Debug, thiserror::Error)]
pub enum HostError {
    #[error(
        "task `{task}` needs the site `{site}`, which is not built in. \
         Start it and pass `--site {site}=URL`"
    )]
    MissingSite { task: String, site: String },
    #[error(
        "task `{task}` needs the site `{site}`, which is not set up. Start it on the Sites page or \
         with `tiltyard sites up {pack}`, or attach a running one with `--site {site}=URL`"
    )]
    Unprepared { task: String, site: String, pack: String },
    #[error(
        "task `{task}` reads the state of `{site}` inside its container, which an attached site \
         does not allow. Leave `{site}` unattached, so that Tiltyard starts it"
    )]
    NeedsContainer { task: String, site: String },
    #[error(
        "the pack `{pack}` has the same host and port as the task's site `{other}`; give it an \
         `address` of its own"
    )]
    SameOrigin { pack: String, other: String },
    #[error(transparent)]
    Container(#[from] ContainerError),
    #[error(
        "could not reset the site `{site}`; check what `--reset` or the settings give: {problem}"
    )]
    Reset { site: String, problem: String },
    #[error(
        "cannot take a turn on the site `{site}`, for lack of a lock file in the cache folder: {cause}"
    )]
    Turn { site: String, cause: std::io::Error },
    #[error("the attempt's sites have been handed back")]
    Released,
    #[error(
        "the site `{site}` does not accept connections at {address} ({cause}). \
         Start it, or correct `--site {site}=URL`"
    )]
    Unreachable { site: String, address: String, cause: String },
    #[error("cannot attach the site `{site}`: {problem}")]
    BadSite { site: String, problem: String },
    #[error("cannot serve {origin}: {problem}")]
    BadRoute { origin: String, problem: &'static str },
    #[error("cannot log in to `{site}`: {problem}")]
    Login { site: String, problem: String },
    #[error("the gateway cannot listen on a loopback port: {0}")]
    Listen(std::io::Error),
    #[error("the data of the site `{site}` could not be generated: {cause}")]
    Generate { site: String, cause: SiteError },
    #[error("the world's data cannot be used: {0}")]
    World(String),
}

impl From<rusqlite::Error> for HostError {
    fn from(error: rusqlite::Error) -> Self {
        Self::World(error.to_string())
    }
}
