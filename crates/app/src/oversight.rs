//! Looking after a study: its progress, exclusions, withdrawals, and results from other machines.

mod flags;
mod merging;
mod people;
mod progress;
mod results_file;

use std::path::{Path, PathBuf};

use tiltyard_store::{Store, StoreError};
pub use tiltyard_store::{
    merge::{MergeReport, MergedSource},
    oversight::{Exclusion, RosterTrial, SharedCode, Tombstone, Withdrawal},
};

pub use self::{
    flags::{Flag, FlagKind},
    merging::ExportedResults,
    people::{ExclusionChange, ExclusionRequest},
    progress::{
        AttemptProgress, ParticipantProgress, ParticipantState, ProgressTotals, StudyProgress,
        TaskProgress,
    },
};
use crate::{App, AppError};

/// It needs no suite, so a command that uses only this starts at once.
pub struct Oversight {
    store: Store,
    data: PathBuf,
}

impl Oversight {
    /// Makes the data folder if there is none.
    pub fn open(data: &Path) -> Result<Self, AppError> {
        Ok(Self { store: Store::open(data)?, data: data.to_owned() })
    }

    pub fn open_existing(data: &Path) -> Result<Self, AppError> {
        if !Store::exists(data) {
            let data = data.display();
            return Err(AppError::Input(format!("nothing is stored in {data}; check `--data`")));
        }
        Self::open(data)
    }
}

impl App {
    pub fn oversight(&self) -> Oversight {
        Oversight { store: self.store.clone(), data: self.options.data.clone() }
    }

    /// Erases the participant with this id for good, and leaves a tombstone. Their attempt must
    /// have ended first; a running one is a `Conflict`. Asking again is harmless.
    pub async fn withdraw_participant(&self, participant: &str) -> Result<Withdrawal, AppError> {
        let withdrawal = self.oversight().erase(participant).await?;
        withdrawal.warnings.iter().for_each(|warning| tracing::warn!("{warning}"));
        Ok(withdrawal)
    }
}

/// For `map_err`: gives the store's refusals that kind.
fn refusal_as(kind: fn(String) -> AppError) -> impl Fn(StoreError) -> AppError {
    move |error| match error {
        StoreError::Refused(why) => kind(why),
        other => other.into(),
    }
}
