//! Pulling an image from its registry.

use std::collections::HashMap;

use bollard::{models::CreateImageInfo, query_parameters::CreateImageOptions};
use futures_util::TryStreamExt;

use super::{Network, Stage};
use crate::{ContainerError, Docker, Reporter};

impl Docker {
    /// `hint` is the pack's word on another way to get it.
    pub(super) async fn pull(
        &self,
        network: Network,
        name: &str,
        hint: Option<&str>,
        report: &Reporter,
    ) -> Result<String, ContainerError> {
        let missing = |remedy: String| ContainerError::MissingImage {
            image: name.to_owned(),
            remedy: hint.map_or(remedy.clone(), |hint| format!("{remedy}. {hint}")),
        };
        if network == Network::Offline {
            return Err(missing(format!(
                "nothing is pulled while TILTYARD_OFFLINE is set, so unset it, or run \
                 `docker pull {name}`"
            )));
        }
        let stage = Stage::new(report, format!("Pulling {name}"));
        stage.tell(None, None);
        let options = CreateImageOptions { from_image: Some(with_tag(name)), ..Default::default() };
        let mut layers = Layers::default();
        let pulled = self.patient().create_image(Some(options), None, None).try_for_each(|news| {
            stage.tell(news.status.as_deref(), layers.count(&news));
            async { Ok(()) }
        });
        match pulled.await.map_err(|error| self.failure(&format!("pull `{name}`"), error)) {
            Err(ContainerError::Refused { message, .. }) => Err(missing(format!(
                "pulling it failed with \"{message}\", so check its name and the network, or run \
                 `docker pull {name}` yourself if its registry needs a login"
            ))),
            Err(other) => Err(other),
            Ok(()) => {
                let id = self.id_of_named(name).await?;
                id.ok_or_else(|| missing("its pull ended early, so try again".into()))
            }
        }
    }
}

/// Without a tag or a digest, the engine would pull every tag there is.
fn with_tag(name: &str) -> String {
    let last = name.rsplit('/').next().unwrap_or(name);
    if last.contains(':') { name.to_owned() } else { format!("{name}:latest") }
}

/// The bytes done and in all, of each layer whose download has begun.
#[derive(Default)]
struct Layers(HashMap<String, (u64, u64)>);

impl Layers {
    fn count(&mut self, news: &CreateImageInfo) -> Option<(u64, u64)> {
        let bytes = news.progress_detail.as_ref().and_then(|detail| {
            Some((u64::try_from(detail.current?).ok()?, u64::try_from(detail.total?).ok()?))
        });
        match (&news.id, news.status.as_deref(), bytes) {
            (Some(layer), Some("Downloading"), Some(bytes)) => {
                self.0.insert(layer.clone(), bytes);
            }
            (Some(layer), Some("Download complete"), _) => {
                self.0.entry(layer.clone()).and_modify(|(done, all)| *done = *all);
            }
            _ => {}
        }
        self.0.values().copied().reduce(|sum, layer| (sum.0 + layer.0, sum.1 + layer.1))
    }
}
