//! The other hosts that a site's pages use.

use tiltyard_task::reading::TextFile;
use url::Url;

use crate::{Pack, read};

/// Origins, each with no path.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hosts {
    /// Elsewhere. A pack only asks for these; whether they are reached is the user's choice.
    pub outside: Vec<Url>,
    /// Other names of the site itself.
    pub aliases: Vec<Url>,
}

impl Pack {
    /// As its file has them now. No shipped pack has any, and nor has a file that is broken.
    pub fn hosts(&self) -> Hosts {
        let file = self.path.as_ref().and_then(|path| TextFile::read(path).ok());
        file.and_then(|file| read::hosts::of_file(&file)).unwrap_or_default()
    }

    /// It describes an application that runs by itself, and so has no containers.
    pub fn is_attached(&self) -> bool {
        self.containers.is_empty()
    }
}

/// A scheme, a host and perhaps a port, with nothing else.
pub fn parse_origin(text: &str) -> Option<Url> {
    let url = Url::parse(text.trim()).ok()?;
    let is_bare = url.as_str() == format!("{}/", url.origin().ascii_serialization());
    let is_one_host = url.host_str().is_some_and(|host| !host.contains('*'));
    (is_bare && is_one_host && matches!(url.scheme(), "http" | "https")).then_some(url)
}
