//! What is kept in memory of an author's take, beside what any attempt stores.

use std::sync::Arc;

use parking_lot::Mutex;
use tiltyard_browser::{Action, Deed, Session, Target};
use tiltyard_host::{Footstep, HostError, Lease};
use tiltyard_model::{Exchange, ExchangeOutcome, Observation, RowChange};
use tokio::sync::mpsc;
use url::Url;

use crate::secrets::Secrets;

/// A page can ask for hosts without end.
const MOST_REFUSED_HOSTS: usize = 100;

/// It closes when the take has ended.
pub type Deeds = mpsc::UnboundedReceiver<Deed>;

/// One that a page asked for, and that is none of the task's sites.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct RefusedHost {
    pub origin: String,
    /// The first that was asked for.
    pub url: String,
    pub requests: u32,
}

#[derive(Default)]
pub(super) struct Journal {
    /// From step 0.
    pub trail: Vec<Footstep>,
    /// Since the last of those.
    pub pending: Vec<RowChange>,
    pub refused: Vec<RefusedHost>,
    pub secrets: Secrets,
}

/// The attempt's own hand on its journal.
pub(super) struct Scribe {
    pub journal: Arc<Mutex<Journal>>,
    deeds: mpsc::UnboundedSender<Deed>,
    page: Arc<Observation>,
}

impl Journal {
    pub fn gather_changes(&mut self, lease: &Lease) -> Result<(), HostError> {
        self.pending.extend(lease.take_changes()?);
        Ok(())
    }

    pub fn note_requests(&mut self, requests: &[Exchange]) {
        for request in requests.iter().filter(|it| it.outcome == ExchangeOutcome::Refused) {
            let origin = Url::parse(&request.url).map(|url| url.origin());
            let Some(origin) = origin.ok().filter(|origin| origin.is_tuple()) else { continue };
            let origin = origin.ascii_serialization();
            if let Some(known) = self.refused.iter_mut().find(|known| known.origin == origin) {
                known.requests += 1;
            } else if self.refused.len() < MOST_REFUSED_HOSTS {
                self.refused.push(RefusedHost { origin, url: request.url.clone(), requests: 1 });
            }
        }
    }
}

impl Scribe {
    pub fn new() -> (Self, Deeds) {
        let (deeds, receiver) = mpsc::unbounded_channel();
        (Self { journal: Arc::default(), deeds, page: Arc::default() }, receiver)
    }

    /// `act` is absent unless the step was the author's own.
    pub fn note_step(
        &mut self,
        act: Option<(Action, Option<Target>, Option<String>)>,
        after: Arc<Observation>,
        session: &Session,
        secrets: &Secrets,
    ) {
        let mut journal = self.journal.lock();
        journal.secrets.clone_from(secrets);
        let changes = std::mem::take(&mut journal.pending);
        journal.trail.push(Footstep { url: after.url.clone(), changes });

        let before = std::mem::replace(&mut self.page, after.clone());
        let Some((action, target, error)) = act else { return };
        let scene = target.as_ref().and_then(|target| session.take_scene(target.id));
        let _ = self.deeds.send(Deed { action, target, error, before, scene, after });
    }
}
