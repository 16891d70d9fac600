//! The attempts that outside agents may reach, by their ids.

use std::{collections::BTreeMap, sync::Arc};

use parking_lot::Mutex;
use tiltyard_engine::Attempt;
use tiltyard_model::{AttemptId, Observe};
use tokio::sync::OwnedSemaphorePermit;

use super::{
    Structure,
    admission::{Admission, Attendance, Room, Visit},
};
use crate::AppError;

/// Ended attempts are remembered for a while, so that a late request hears how they ended.
const MAX_REMEMBERED: usize = 1000;

pub(crate) struct AgentAttempts {
    known: Mutex<BTreeMap<AttemptId, Known>>,
    pub(super) room: Mutex<Room>,
    places: Mutex<BTreeMap<AttemptId, Vec<OwnedSemaphorePermit>>>,
    /// Held while a later task of a chain starts, so that no two go on from the same attempt.
    pub(super) continuing: tokio::sync::Mutex<()>,
}

#[derive(Clone)]
pub(super) struct Known {
    pub(super) attempt: Attempt,
    pub(super) observe: Observe,
    pub(super) structure: Structure,
    attendance: Arc<Attendance>,
    told_of_end: bool,
}

impl Default for AgentAttempts {
    fn default() -> Self {
        let (known, places, continuing) = Default::default();
        Self { known, room: Room::new(Admission::DEFAULT).into(), places, continuing }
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

    /// For a request of its own client.
    pub fn attempt(&self, id: AttemptId) -> Result<Attempt, AppError> {
        Ok(self.visit(id)?.0.attempt)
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
        let (structure, attendance) = (Structure::default(), Arc::new(Attendance::new()));
        known.insert(
            attempt.id(),
            Known { attempt, observe, structure, attendance, told_of_end: false },
        );
    }

    /// Holds `places` until the attempt has ended, and ends it if its client falls silent.
    pub(super) fn look_after(self: &Arc<Self>, id: AttemptId, places: Vec<OwnedSemaphorePermit>) {
        let Ok(Known { attempt, attendance, .. }) = self.get(id) else { return };
        let (all, max_idle) = (self.clone(), self.room.lock().admission.max_idle_seconds);
        self.places.lock().insert(id, places);
        tokio::spawn(async move {
            match max_idle {
                Some(seconds) => attendance.reclaim_when_idle(&attempt, seconds).await,
                None => drop(attempt.outcome().await),
            }
            all.places.lock().remove(&id);
        });
    }

    /// For a request of the attempt's own client. It is not idle while the visit lasts.
    pub(super) fn visit(&self, id: AttemptId) -> Result<(Known, Visit), AppError> {
        self.get(id).map(|known| (known.clone(), known.attendance.visit()))
    }

    pub(super) fn get(&self, id: AttemptId) -> Result<Known, AppError> {
        self.known.lock().get(&id).cloned().ok_or_else(|| {
            AppError::NotFound(format!(
                "there is no attempt {id} of yours here; start one with POST /v1/attempts"
            ))
        })
    }

    /// Whether this is the first that the agent hears of the end. Its next request finds the place free.
    pub(super) fn tell_of_end(&self, id: AttemptId) -> bool {
        self.places.lock().remove(&id);
        self.known
            .lock()
            .get_mut(&id)
            .is_some_and(|known| !std::mem::replace(&mut known.told_of_end, true))
    }
}
