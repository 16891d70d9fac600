//! Proofs of drafts, and how far each task of a suite has got.

mod blind;
mod drafts;
mod job;
mod readiness;
mod shelved;
mod standing;
mod suite;
mod views;

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use parking_lot::Mutex;

pub use self::views::*;
use self::{job::Job, shelved::Shelved};
use crate::validate::Edition;
pub use crate::validate::{ProofFinding, ProofFootage, ProofTrial, ProofTrialKind, TaskProof};

#[derive(Default)]
pub(crate) struct Proofs {
    /// With their drafts' ids, the latest last.
    of_drafts: Mutex<Vec<(String, Arc<Job>)>>,
    of_suite: Mutex<Option<Arc<Job>>>,
    /// The suite that was read last.
    shelved: tokio::sync::Mutex<Option<Arc<Shelved>>>,
    /// What is not proven by itself a second time, since that was cancelled or came to nothing.
    tried: Mutex<HashSet<Edition>>,
    /// Why a task's last proof came to no finding.
    unproved: Mutex<HashMap<Edition, String>>,
}

impl Proofs {
    /// Stops every proof, and removes the replays.
    pub async fn shut_down(&self) {
        let of_drafts = std::mem::take(&mut *self.of_drafts.lock());
        let of_suite = self.of_suite.lock().take();
        for job in Vec::from_iter(of_drafts.into_iter().map(|(_, job)| job).chain(of_suite)) {
            job.discard().await;
        }
    }
}
