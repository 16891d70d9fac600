//! The attempts that outside agents may reach, by their ids.

use std::{collections::BTreeMap, sync::Arc};

use parking_lot::Mutex;
use tiltyard_engine::Attempt;
use tiltyard_model::{AttemptId, Observe};
use tokio::sync::Semaphore;

use super::Structure;
use crate::AppError;

/// Each holds a browser context.
pub(super) const MAX_RUNNING: usize = 64;
/// Ended attempts are remembered for a while, so that a late request hears how they ended.
const MAX_REMEMBERED: usize = 1000;

pub(crate) struct AgentAttempts {
    known: Mutex<BTreeMap<AttemptId, Known>>,
    pub(super) room: Arc<Semaphore>,
    /// Held while a later task of a chain starts, so that no two go on from the same attempt.
    pub(super) continuing: tokio::sync::Mutex<()>,
}

#[derive(Clone)]
pub(super) struct Known {
    pub(super) attempt: Attempt,
    pub(super) observe: Observe,
    pub(super) structure: Structure,
    told_of_end: bool,
}

impl Default for AgentAttempts {
    fn default() -> Self {
        let room = Arc::new(Semaphore::new(MAX_RUNNING));
        Self { known: Mutex::default(), room, continuing: Default::default() }
    }
}

impl AgentAttempts {
    pub fn running(&self) -> Vec<Attempt> {
        let known = self.known.lock();
        known
            .values()
            .map(|known| known.attempt.clone())
            .filter(|attempt| !attempt.has_ended())
            .collect()
    }

    pub fn attempt(&self, id: AttemptId) -> Result<Attempt, AppError> {
        Ok(self.get(id)?.attempt)
    }

    pub fn set_observe(&self, id: AttemptId, observe: Observe) {
        self.known.lock().entry(id).and_modify(|known| known.observe = observe);
    }

    pub(super) fn set_structure(&self, id: AttemptId, structure: Structure) {
        self.known.lock().entry(id).and_modify(|known| known.structure = structure);
    }

    pub fn add(&self, attempt: Attempt, observe: Observe) {
        let mut known = self.known.lock();
        if known.len() >= MAX_REMEMBERED
            && let Some(oldest) = known
                .values()
                .find(|known| known.attempt.has_ended())
                .map(|known| known.attempt.id())
        {
            known.remove(&oldest);
        }
        known.insert(
            attempt.id(),
            Known { attempt, observe, structure: Structure::default(), told_of_end: false },
        );
    }

    pub(super) fn get(&self, id: AttemptId) -> Result<Known, AppError> {
        self.known.lock().get(&id).cloned().ok_or_else(|| {
            AppError::NotFound(format!(
                "there is no attempt {id} of yours here; start one with POST /v1/attempts"
            ))
        })
    }

    /// Whether this is the first that the agent hears of the end.
    pub(super) fn tell_of_end(&self, id: AttemptId) -> bool {
        self.known
            .lock()
            .get_mut(&id)
            .is_some_and(|known| !std::mem::replace(&mut known.told_of_end, true))
    }
}
