//! Getting a pack's images and large files: local, pulled, loaded or built.

mod about;
mod build;
mod built;
mod disk;
mod dockerfile;
mod download;
mod load;
mod lock;
mod partial;
mod pull;
#[cfg(test)]
pub(crate) mod tests;
mod transfer;

use std::{
    io,
    path::{Path, PathBuf},
};

use bollard::models::ImageInspect;
use tiltyard_pack::{Download, Image, Pack};

pub use self::about::AboutImage;
use self::download::Downloads;
use crate::{
    ContainerError, Docker, Progress, Reporter,
    error::{is_missing, shorten},
};

const DETAIL_CHARACTERS: usize = 200;

/// Whether anything may be pulled or downloaded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Network {
    Online,
    Offline,
}

/// Reports under one heading.
#[derive(Clone)]
struct Stage {
    name: String,
    report: Reporter,
}

impl Docker {
    /// The image's id, if it is in the engine.
    pub(crate) async fn find_image(
        &self,
        pack: &Pack,
        image: &Image,
    ) -> Result<Option<String>, ContainerError> {
        Ok(self.inspect_source(pack, image).await?.and_then(|image| image.id))
    }

    /// The image's id, after pulling, loading or building it if need be.
    pub(crate) async fn obtain_image(
        &self,
        pack: &Pack,
        image: &Image,
        report: &Reporter,
    ) -> Result<String, ContainerError> {
        self.obtain_image_over(Network::from_environment(), pack, image, report).await
    }

    /// The whole file on this machine, after downloading what is missing of it.
    pub(crate) async fn obtain_file(
        &self,
        file: &Download,
        report: &Reporter,
    ) -> Result<PathBuf, ContainerError> {
        self.downloads(Network::from_environment()).obtain(file, report).await
    }

    async fn obtain_image_over(
        &self,
        network: Network,
        pack: &Pack,
        image: &Image,
        report: &Reporter,
    ) -> Result<String, ContainerError> {
        if let Some(id) = self.find_image(pack, image).await? {
            return Ok(id);
        }
        match image {
            Image::Local { name, hint } => {
                let usual = "build it, or add it with `docker pull` or `docker load`";
                let remedy = hint.as_deref().unwrap_or(usual).to_owned();
                Err(ContainerError::MissingImage { image: name.clone(), remedy })
            }
            Image::Pull { name } => self.pull(network, name, None, report).await,
            Image::Load { name, archive } => self.load(network, name, archive, report).await,
            Image::Build(build) => self.build(network, pack, build, report).await,
        }
    }

    fn downloads(&self, network: Network) -> Downloads<'_> {
        Downloads::new(&self.options.downloads, network)
    }

    async fn inspect_source(
        &self,
        pack: &Pack,
        image: &Image,
    ) -> Result<Option<ImageInspect>, ContainerError> {
        match image {
            Image::Local { name, .. } | Image::Pull { name } | Image::Load { name, .. } => {
                self.inspect_named(name).await
            }
            Image::Build(build) => match self.present_tag(pack, build).await? {
                Some(tag) => self.inspect_named(&tag).await,
                None => Ok(None),
            },
        }
    }

    async fn inspect_named(&self, name: &str) -> Result<Option<ImageInspect>, ContainerError> {
        match self.api.inspect_image(name).await {
            Ok(image) => Ok(Some(image)),
            Err(error) if is_missing(&error) => Ok(None),
            Err(error) => Err(self.failure(&format!("look for the image `{name}`"), error)),
        }
    }

    async fn id_of_named(&self, name: &str) -> Result<Option<String>, ContainerError> {
        Ok(self.inspect_named(name).await?.and_then(|image| image.id))
    }
}

impl Network {
    fn from_environment() -> Self {
        match std::env::var_os("TILTYARD_OFFLINE") {
            Some(value) if !value.is_empty() => Self::Offline,
            _ => Self::Online,
        }
    }
}

impl Stage {
    fn new(report: &Reporter, name: String) -> Self {
        Self { name, report: report.clone() }
    }

    fn tell(&self, detail: Option<&str>, bytes: Option<(u64, u64)>) {
        let detail = detail.map(|line| shorten(line.trim(), DETAIL_CHARACTERS));
        (self.report)(Progress { stage: self.name.clone(), detail, bytes });
    }
}

/// `verb` completes "could not …", before the path.
fn file_failure(verb: &str, path: &Path, error: &io::Error) -> ContainerError {
    let remedy = match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => "free some space on its disk",
        io::ErrorKind::NotFound => "put it there, or correct its path in the pack",
        _ => "see that this user may do so",
    };
    let path = path.display();
    ContainerError::Failed(format!("could not {verb} {path}: {error}; {remedy}, and try again"))
}
