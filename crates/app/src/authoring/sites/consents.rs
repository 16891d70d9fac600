//! `allowed-hosts.toml` in the data folder: the outside hosts that the user has allowed each pack.
//! It is kept apart from the packs, so that one from elsewhere cannot bring its own consent.

use std::{collections::BTreeMap, path::Path, sync::Arc};

use serde::{Deserialize, Serialize};
use tiltyard_host::{Consent, Reach};
use tiltyard_task::reading::TextFile;

use crate::{AppError, settings::Settings, workspace::write_whole};

const FILE_NAME: &str = "allowed-hosts.toml";
const HEADING: &str =
    "# The outside hosts that you have allowed each pack. Tiltyard rewrites this file.\n\n";

/// By the pack's name, and then by origin.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Consents(BTreeMap<String, BTreeMap<String, Written>>);

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Written {
    Internet,
    Nearby,
}

/// It asks the file at each attempt's start, so that withdrawing consent holds in every process.
pub(crate) fn consent(settings: &Settings) -> Consent {
    let data = settings.folder.clone();
    Arc::new(move |pack, origin| {
        let consents =
            Consents::read(data.as_ref()?).inspect_err(|error| tracing::warn!("{error}")).ok()?;
        consents.reach(&pack.name, &origin.origin().ascii_serialization())
    })
}

impl Consents {
    pub fn read(data: &Path) -> Result<Self, AppError> {
        let path = data.join(FILE_NAME);
        if !path.exists() {
            return Ok(Self::default());
        }
        toml::from_str(&TextFile::read(&path)?.text)
            .map_err(|error| AppError::Input(format!("{}: {error}", path.display())))
    }

    pub fn write(&self, data: &Path) -> Result<(), AppError> {
        let text = toml::to_string(self).map_err(|error| AppError::Failed(error.to_string()))?;
        write_whole(&data.join(FILE_NAME), format!("{HEADING}{text}").as_bytes())
    }

    pub fn reach(&self, pack: &str, origin: &str) -> Option<Reach> {
        Some(match self.0.get(pack)?.get(origin)? {
            Written::Internet => Reach::Internet,
            Written::Nearby => Reach::Nearby,
        })
    }

    /// Whether it had any.
    pub fn forget(&mut self, pack: &str) -> bool {
        self.0.remove(pack).is_some()
    }

    pub fn set(&mut self, pack: &str, origin: &str, reach: Option<Reach>) {
        let own = self.0.entry(pack.to_owned()).or_default();
        match reach {
            Some(Reach::Internet) => own.insert(origin.to_owned(), Written::Internet),
            Some(Reach::Nearby) => own.insert(origin.to_owned(), Written::Nearby),
            None => own.remove(origin),
        };
        self.0.retain(|_, own| !own.is_empty());
    }
}
