//! Building an image from a pack's files, with the engine's classic builder.

use std::{io, sync::Arc};

use bollard::{
    body_full,
    errors::Error as ApiError,
    query_parameters::{BuildImageOptions, BuilderVersion},
};
use futures_util::TryStreamExt;
use regex::Regex;
use tiltyard_pack::{Build, Image, Pack};

use super::{Network, Stage, dockerfile::Dockerfile, lock::Lock};
use crate::{
    ContainerError, Docker, Reporter,
    error::{quote, tells_of_full_disk},
};

const KEPT_OUTPUT_BYTES: usize = 64 << 10;

/// The image that a build starts from.
pub(super) struct Base<'a> {
    pub name: &'a str,
    pub id: String,
}

impl Docker {
    pub(super) async fn build(
        &self,
        network: Network,
        pack: &Pack,
        build: &Build,
        report: &Reporter,
    ) -> Result<String, ContainerError> {
        let base = match (self.present_base(build).await?, build.bases.last()) {
            (None, Some(name)) => {
                let id = self.pull(network, name, build.hint.as_deref(), report).await?;
                Some(Base { name, id })
            }
            (present, _) => present,
        };
        let tag = self.built_tag(pack, build, base.as_ref());
        let base = base.map(|base| base.name);
        let subject = subject(pack, build);
        let stage = Stage::new(report, format!("Building the image of {subject}"));
        stage.tell(None, None);
        let _lock = Lock::take(&self.options.downloads, &tag, &stage).await?;
        if let Some(id) = self.id_of_named(&tag).await? {
            return Ok(id);
        }

        let doing = format!("build the image of `{subject}`");
        let text = build.context.iter().find(|file| file.path == "Dockerfile");
        let text = text.map(|file| String::from_utf8_lossy(&file.bytes)).unwrap_or_default();
        let dockerfile = Dockerfile::read(&text);
        if network == Network::Offline {
            for image in dockerfile.images(base) {
                if self.id_of_named(&image).await?.is_none() {
                    return self.pull(network, &image, build.hint.as_deref(), report).await;
                }
            }
        }
        let context = archive(build, &dockerfile.labelled(&self.labels(&pack.name)))
            .map_err(|error| ContainerError::Failed(format!("could not {doing}: {error}")))?;
        let options = BuildImageOptions {
            t: Some(tag.clone()),
            buildargs: base.map(|base| [("BASE".to_owned(), base.to_owned())].into()),
            // Also when a step fails, or the connection closes because the job was dropped.
            forcerm: true,
            networkmode: (network == Network::Offline).then(|| "none".into()),
            version: BuilderVersion::BuilderV1,
            ..Default::default()
        };
        let (built, output) = self.run_builder(options, context, &stage).await;
        let output = quote("Its output", &output);
        let cause = match built.map_err(|error| self.failure(&doing, error)) {
            Ok(()) => match self.id_of_named(&tag).await? {
                Some(id) => return Ok(id),
                None => "the build ended without an image".to_owned(),
            },
            Err(ContainerError::Refused { .. }) if tells_of_full_disk(&output) => {
                return Err(ContainerError::DiskFull { doing, output });
            }
            Err(ContainerError::Refused { message, .. }) => message,
            Err(other) => return Err(other),
        };
        let or_else = match network {
            Network::Offline => ", or unset TILTYARD_OFFLINE if it needs the network",
            Network::Online => "",
        };
        Err(ContainerError::Failed(format!(
            "could not {doing}: {cause}; correct its Dockerfile or what it reports{or_else}{output}"
        )))
    }

    /// The first of its bases that is in the engine.
    pub(super) async fn present_base<'a>(
        &self,
        build: &'a Build,
    ) -> Result<Option<Base<'a>>, ContainerError> {
        for name in &build.bases {
            if let Some(id) = self.id_of_named(name).await? {
                return Ok(Some(Base { name, id }));
            }
        }
        Ok(None)
    }

    /// How it ended, and the end of its output.
    async fn run_builder(
        &self,
        options: BuildImageOptions,
        context: Vec<u8>,
        stage: &Stage,
    ) -> (Result<(), ApiError>, String) {
        let colours = Regex::new("\x1b\\[[0-9;]*[A-Za-z]").expect("the pattern is valid");
        let (api, mut output) = (self.patient(), String::new());
        let answers = api.build_image(options, None, Some(body_full(context.into())));
        let built = answers.try_for_each(|news| {
            if let Some(text) = &news.stream {
                output += &colours.replace_all(text, "").replace('\r', "\n");
                output.drain(
                    ..output.ceil_char_boundary(output.len().saturating_sub(KEPT_OUTPUT_BYTES)),
                );
            }
            let last = output.lines().rfind(|line| !line.trim().is_empty());
            stage.tell(news.status.as_deref().or(last), None);
            async { Ok(()) }
        });
        (built.await, output)
    }
}

/// The first container that uses it.
fn subject<'a>(pack: &'a Pack, build: &Build) -> &'a str {
    let user = pack.containers.iter().find(|container| {
        matches!(&container.image, Image::Build(own) if Arc::ptr_eq(&own.context, &build.context))
    });
    user.map_or(&pack.name, |container| &container.name)
}

fn archive(build: &Build, dockerfile: &str) -> io::Result<Vec<u8>> {
    let mut archive = tar::Builder::new(Vec::new());
    for file in build.context.iter() {
        let bytes = if file.path == "Dockerfile" { dockerfile.as_bytes() } else { &file.bytes };
        let mut header = tar::Header::new_gnu();
        header.set_size(bytes.len() as u64);
        header.set_mode(if file.executable { 0o755 } else { 0o644 });
        header.set_uid(0);
        header.set_gid(0);
        // A fixed time, since some programs take zero for none.
        header.set_mtime(1_000_000_000);
        archive.append_data(&mut header, &file.path, bytes)?;
    }
    archive.into_inner()
}
