//! An author's view into their own take: its sites, what has changed, and any check's reading.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use tiltyard_browser::{Session, View};
use tiltyard_host::{Footstep, Lease};
use tiltyard_model::{Check, Evidence, Task, Traffic};
use tokio::sync::watch;

use super::journal::{Journal, RefusedHost};
use crate::{EngineError, checks::read_aside, side::Side};

/// It outlives the take, and with it the built-in sites' data.
pub struct Insight {
    pub(super) side: Arc<Side>,
    pub(super) task: Arc<Task>,
    pub(super) session: Weak<Session>,
    pub(super) view: watch::Receiver<View>,
    pub(super) traffic: watch::Receiver<Traffic>,
    pub(super) journal: Arc<Mutex<Journal>>,
}

impl Insight {
    pub fn lease(&self) -> &Lease {
        &self.side.lease
    }

    /// For looking and picking. What is done through it is no step.
    pub fn session(&self) -> Result<Arc<Session>, EngineError> {
        self.session.upgrade().ok_or(EngineError::Ended)
    }

    pub fn traffic(&self) -> watch::Receiver<Traffic> {
        self.traffic.clone()
    }

    /// The active tab's address, or the last that it had.
    pub fn url(&self) -> String {
        self.view.borrow().active_url().unwrap_or_default()
    }

    /// From step 0. What has changed since the last step comes as one more.
    pub fn trail(&self) -> Vec<Footstep> {
        let mut journal = self.journal.lock();
        if let Err(error) = journal.gather_changes(&self.side.lease) {
            tracing::warn!(%error, "a take's latest changes could not be read");
        }
        let latest = Footstep { url: self.url(), changes: journal.pending.clone() };
        let latest = Some(latest).filter(|latest| !latest.changes.is_empty());
        journal.trail.iter().cloned().chain(latest).collect()
    }

    /// Up to the latest step.
    pub fn refused_hosts(&self) -> Vec<RefusedHost> {
        self.journal.lock().refused.clone()
    }

    /// With the passwords that were typed so far masked. One that the intent shows is in the
    /// task's file anyway, and its solution needs it.
    pub fn scrubbed(&self, text: &str, intent: &str) -> String {
        let mut text = text.to_owned();
        self.journal.lock().secrets.not_in(intent).scrub(&mut text);
        text
    }

    /// What these would read if the take ended now, by their place in the slice.
    pub async fn read(&self, checks: &[Check]) -> Evidence {
        let session = self.session.upgrade();
        Box::pin(read_aside(&self.side, &self.task, checks, session.as_deref(), self.url())).await
    }
}
