//! Follows an attempt's state as it changes. It reads on the side, never in the actor's tabs.

use std::sync::Arc;

use parking_lot::Mutex;
use tiltyard_browser::View;
use tiltyard_model::{Cookie, Evidence, Rules, Task, Traffic, Verdict};
use tokio::sync::watch;

use super::{pages, query_readings};
use crate::{
    attempt::Progress,
    side::{Side, active_url},
};

pub(crate) struct LiveChecks {
    side: Arc<Side>,
    task: Arc<Task>,
    rules: Rules,
    traffic: watch::Receiver<Traffic>,
    view: watch::Receiver<View>,
    progress: watch::Sender<Progress>,
    evidence: Mutex<Evidence>,
    /// The count of changes that the queries were last read at.
    queried_at: tokio::sync::Mutex<Option<u64>>,
}

impl LiveChecks {
    pub fn new(
        side: Arc<Side>,
        task: Arc<Task>,
        rules: Rules,
        traffic: watch::Receiver<Traffic>,
        view: watch::Receiver<View>,
        progress: watch::Sender<Progress>,
    ) -> Self {
        let evidence = Mutex::new(Evidence { answer: Some(String::new()), ..Evidence::default() });
        Self { side, task, rules, traffic, view, progress, evidence, queried_at: None.into() }
    }

    /// Whether [`Self::follow_pages`] has anything to read, and so needs a login of its own.
    pub fn reads_pages(task: &Task) -> bool {
        !pages::live_probes(task).is_empty()
    }

    pub fn set_answer(&self, answer: &str) {
        self.progress.send_modify(|progress| answer.clone_into(&mut progress.draft));
        self.update(|evidence| evidence.answer = Some(answer.to_owned()));
    }

    /// Brings the address and query checks up to date, and gives every check's verdict.
    pub async fn refresh(&self) -> Vec<Verdict> {
        let mut queried_at = self.queried_at.lock().await;
        let changes = Some(self.traffic.borrow().changes);
        let readings = if *queried_at == changes {
            Default::default()
        } else {
            query_readings(&self.side, &self.task).await
        };
        *queried_at = changes;
        let url = active_url(&self.view.borrow());
        self.update(|evidence| {
            evidence.readings.extend(readings);
            evidence.url = url;
        })
    }

    /// Refreshes after each change of state or address, until the attempt is over.
    pub async fn follow(self: Arc<Self>) {
        let (mut traffic, mut view) = (self.traffic.clone(), self.view.clone());
        loop {
            let changes = traffic.borrow_and_update().changes;
            let url = active_url(&view.borrow_and_update());
            self.refresh().await;
            let open = tokio::select! {
                now = traffic.wait_for(|now| now.changes != changes) => now.is_ok(),
                now = view.wait_for(|now| active_url(now) != url) => now.is_ok(),
            };
            if !open {
                return;
            }
        }
    }

    /// Page checks take a page load each, so they have their own loop and hold nothing else up.
    pub async fn follow_pages(self: Arc<Self>, cookies: Vec<Cookie>) {
        let session = match self.side.open(cookies).await {
            Ok(session) => session,
            Err(error) => return tracing::warn!(%error, "page checks wait for the end"),
        };
        let mut traffic = self.traffic.clone();
        loop {
            let changes = traffic.borrow_and_update().changes;
            let readings = pages::read_live(&self.side, &self.task, &session).await;
            self.update(|evidence| evidence.readings.extend(readings));
            if traffic.wait_for(|now| now.changes != changes).await.is_err() {
                return;
            }
        }
    }

    fn update(&self, change: impl FnOnce(&mut Evidence)) -> Vec<Verdict> {
        let mut evidence = self.evidence.lock();
        change(&mut evidence);
        let verdicts: Vec<Verdict> = (0..self.task.checks.len())
            .map(|index| tiltyard_score::check(&self.task, index, &evidence, self.rules).verdict)
            .collect();
        self.progress.send_if_modified(|progress| {
            let changed = progress.checks != verdicts;
            progress.checks.clone_from(&verdicts);
            changed
        });
        verdicts
    }
}
