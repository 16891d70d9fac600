//! Why a site could not be provided.

use tiltyard_kit::SiteError;

#[derive(Debug, thiserror::Error)]
pub enum HostError {
    #[error(
        "task `{task}` needs the site `{site}`, which is not built in. \
         Start it and pass `--site {site}=URL`"
    )]
    MissingSite { task: String, site: String },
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
