//! `tour.json` in the data folder. That it exists means that the offer has been answered.

use std::{collections::BTreeMap, fs, path::Path};

use serde::{Deserialize, Serialize};
use tiltyard_model::AttemptId;

use super::TourStop;
use crate::{AppError, workspace::write_whole};

const FILE_NAME: &str = "tour.json";

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Record {
    pub open: bool,
    pub attempts: BTreeMap<TourStop, AttemptId>,
}

impl Record {
    /// A damaged one reads as a tour that was left, since the history has its attempts anyway.
    pub fn read(data: &Path) -> Option<Self> {
        let bytes = fs::read(data.join(FILE_NAME)).ok()?;
        Some(serde_json::from_slice(&bytes).unwrap_or_default())
    }

    pub fn write(&self, data: &Path) -> Result<(), AppError> {
        let bytes =
            serde_json::to_vec(self).map_err(|error| AppError::Failed(error.to_string()))?;
        write_whole(&data.join(FILE_NAME), &bytes)
    }
}
