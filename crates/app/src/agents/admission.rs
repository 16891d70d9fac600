//! How many outside agents' attempts run at once, and when one is taken back from a silent client.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use tiltyard_engine::Attempt;
use tokio::{
    sync::{OwnedSemaphorePermit, Semaphore},
    time::timeout,
};

use crate::{App, AppError};

const IDLE_POLL: Duration = Duration::from_millis(250);

#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Admission {
    /// Each holds a browser context.
    pub max_attempts: u16,
    pub max_idle_seconds: Option<u32>,
}

impl Admission {
    /// The idle limit is above the standard time limit, so it changes no result under that.
    pub const DEFAULT: Self = Self { max_attempts: 64, max_idle_seconds: Some(3600) };
}

#[derive(Clone)]
pub(super) struct Room {
    pub admission: Admission,
    places: Arc<Semaphore>,
}

/// When an attempt's client was last there.
pub(super) struct Attendance(Mutex<Visits>);

struct Visits {
    under_way: usize,
    last: Instant,
}

/// A request that is being answered.
pub(super) struct Visit(Arc<Attendance>);

impl App {
    /// For the attempts that outside agents begin. Call it before the first.
    pub fn admit_agents(&self, admission: Admission) {
        *self.agents.room.lock() = Room::new(admission);
    }
}

impl Room {
    pub fn new(admission: Admission) -> Self {
        Self { admission, places: Arc::new(Semaphore::new(admission.max_attempts.into())) }
    }

    pub fn require_place(&self) -> Result<(), AppError> {
        if self.places.available_permits() == 0 { Err(self.full()) } else { Ok(()) }
    }

    pub fn take_place(&self) -> Result<OwnedSemaphorePermit, AppError> {
        self.places.clone().try_acquire_owned().map_err(|_| self.full())
    }

    fn full(&self) -> AppError {
        let most = self.admission.max_attempts;
        AppError::Busy(format!(
            "{most} attempts are running, as many as `--max-attempts` allows; end or delete one, \
             then try again"
        ))
    }
}

impl Attendance {
    pub fn new() -> Self {
        Self(Mutex::new(Visits { under_way: 0, last: Instant::now() }))
    }

    pub fn visit(self: &Arc<Self>) -> Visit {
        self.0.lock().under_way += 1;
        Visit(self.clone())
    }

    /// Returns when the attempt has ended. Nothing tells why a client fell silent, so a reclaimed
    /// attempt is not scored as its agent's result.
    pub async fn reclaim_when_idle(&self, attempt: &Attempt, max_seconds: u32) {
        while timeout(IDLE_POLL, attempt.outcome()).await.is_err() {
            if self.idle_time(attempt) >= Duration::from_secs(max_seconds.into()) {
                let why = format!(
                    "Its client sent nothing for {max_seconds} s (`--max-idle-seconds`), so it was reclaimed."
                );
                // An end that cannot be saved is told to whoever asks next.
                let _ = attempt.interrupt(&why).await;
            }
        }
    }

    fn idle_time(&self, attempt: &Attempt) -> Duration {
        let is_held = attempt.helm().is_some_and(|helm| helm.paused || helm.person_holds);
        let mut visits = self.0.lock();
        if visits.under_way > 0 || is_held || attempt.has_guests() {
            visits.last = Instant::now();
        }
        visits.last.elapsed()
    }
}

impl Drop for Visit {
    fn drop(&mut self) {
        let mut visits = self.0.0.lock();
        (visits.under_way, visits.last) = (visits.under_way - 1, Instant::now());
    }
}
