//! Follows an attempt's state as it changes. It reads on the side, never in the actor's tabs.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use parking_lot::Mutex;
use tiltyard_browser::View;
use tiltyard_model::{Evidence, Rules, Task, Traffic, Verdict};
use tokio::{sync::watch, time::timeout};

use super::{NetworkChecks, pages, query_readings, state};
use crate::{attempt::Progress, login::LoggedIn, side::Side};

/// A page's requests are let finish for this long, so that one reading follows them all.
const BURST: Duration = Duration::from_millis(300);

pub(crate) struct LiveChecks {
    side: Arc<Side>,
    task: Arc<Task>,
    rules: Rules,
    traffic: watch::Receiver<Traffic>,
    view: watch::Receiver<View>,
    progress: watch::Sender<Progress>,
    evidence: Mutex<Evidence>,
    network: Option<NetworkChecks>,
    /// Kept apart, since a long trace is too much to go through at each key of the answer.
    network_verdicts: Mutex<BTreeMap<usize, Verdict>>,
    /// The count of [`requests_ended`] and the address that the trace was last read at.
    traced_at: tokio::sync::Mutex<Option<(u64, String)>>,
    /// The count of changes that the queries were last read at.
    queried_at: tokio::sync::Mutex<Option<u64>>,
    /// The count of [`requests_ended`] that the state was last read at.
    state_read_at: watch::Sender<Option<u64>>,
}

impl LiveChecks {
    pub fn new(
        side: Arc<Side>,
        task: Arc<Task>,
        rules: Rules,
        traffic: watch::Receiver<Traffic>,
        view: watch::Receiver<View>,
        progress: watch::Sender<Progress>,
        network: Option<NetworkChecks>,
    ) -> Self {
        let evidence = Mutex::new(Evidence { answer: Some(String::new()), ..Evidence::default() });
        let (network_verdicts, traced_at, queried_at, state_read_at) = Default::default();
        Self {
            side,
            task,
            rules,
            traffic,
            view,
            progress,
            evidence,
            network,
            network_verdicts,
            traced_at,
            queried_at,
            state_read_at,
        }
    }

    /// Whether [`Self::follow_pages`] has anything to read, and so needs a login of its own.
    pub fn reads_pages(task: &Task) -> bool {
        !pages::live_probes(task).is_empty()
    }

    pub fn set_answer(&self, answer: &str) {
        self.progress.send_modify(|progress| answer.clone_into(&mut progress.draft));
        self.update(|evidence| evidence.answer = Some(answer.to_owned()));
    }

    /// Brings the address, query and network checks up to date, and gives every check's verdict.
    pub async fn refresh(&self) -> Vec<Verdict> {
        self.read_trace().await;
        let mut queried_at = self.queried_at.lock().await;
        let changes = Some(self.traffic.borrow().changes);
        let readings = if *queried_at == changes {
            Default::default()
        } else {
            query_readings(&self.side, &self.task).await
        };
        *queried_at = changes;
        let url = self.view.borrow().active_url();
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
            let url = view.borrow_and_update().active_url();
            self.refresh().await;
            let open = tokio::select! {
                now = traffic.wait_for(|now| now.changes != changes) => now.is_ok(),
                now = view.wait_for(|now| now.active_url() != url) => now.is_ok(),
            };
            if !open {
                return;
            }
        }
    }

    /// Network checks read requests of every kind, even those that no step set off.
    pub async fn follow_trace(self: Arc<Self>) {
        let mut traffic = self.traffic.clone();
        while self.network.is_some() {
            let seen = requests_ended(&traffic.borrow());
            self.refresh().await;
            if !next_burst(&mut traffic, requests_ended, seen).await {
                return;
            }
        }
    }

    /// Reads the state after any request, since a GET can write too. One reading runs at a time.
    pub async fn follow_state(self: Arc<Self>) {
        let mut traffic = self.traffic.clone();
        while state::is_read_by(&self.task) {
            let seen = requests_ended(&traffic.borrow());
            let readings = state::read(&self.side, &self.task).await;
            self.update(|evidence| evidence.readings.extend(readings));
            let is_repeat = self.state_read_at.send_replace(Some(seen)) == Some(seen);
            let next = next_burst(&mut traffic, requests_ended, seen);
            // Once more after a while, for what the site does after it has answered.
            let is_open = match is_repeat {
                true => next.await,
                false => timeout(state::LATE_WRITES, next).await.unwrap_or(true),
            };
            if !is_open {
                return;
            }
        }
    }

    /// Resolves when the state checks show all requests that have ended by now.
    pub async fn catch_up(&self) {
        if state::is_read_by(&self.task) {
            let now = Some(requests_ended(&self.traffic.borrow()));
            let _ = self.state_read_at.subscribe().wait_for(|read_at| *read_at >= now).await;
        }
    }

    /// Page checks take a page load each, so they have their own loop and hold nothing else up.
    /// They follow writes, or with `after_reads` all requests.
    pub async fn follow_pages(self: Arc<Self>, logged_in: LoggedIn, after_reads: bool) {
        let page = match self.side.open(logged_in.cookies).await {
            Ok(page) => page,
            Err(cause) => return tracing::warn!(cause, "page checks wait for the end"),
        };
        for login in &logged_in.forms {
            // The actor's login has ended this one, so renewing it would end the actor's.
            if login.holds(&page).await == Ok(false) {
                return tracing::info!(
                    login.site,
                    "one session an account: checks wait for the end"
                );
            }
        }
        let count = if after_reads { requests_ended } else { |traffic: &Traffic| traffic.changes };
        let mut traffic = self.traffic.clone();
        loop {
            let seen = count(&traffic.borrow());
            let readings = pages::read_live(&self.side, &self.task, &page, &logged_in.forms).await;
            self.update(|evidence| evidence.readings.extend(readings));
            if !next_burst(&mut traffic, count, seen).await {
                return;
            }
        }
    }

    async fn read_trace(&self) {
        let Some(network) = &self.network else { return };
        let mut traced_at = self.traced_at.lock().await;
        let url = self.view.borrow().active_url().unwrap_or_default();
        let now = Some((requests_ended(&self.traffic.borrow()), url.clone()));
        if *traced_at != now {
            let verdicts = network.live_verdicts(url, self.rules).await;
            (*self.network_verdicts.lock(), *traced_at) = (verdicts, now);
        }
    }

    fn update(&self, change: impl FnOnce(&mut Evidence)) -> Vec<Verdict> {
        let mut evidence = self.evidence.lock();
        change(&mut evidence);
        let network = self.network_verdicts.lock();
        let judge = |index| tiltyard_score::check(&self.task, index, &evidence, self.rules).verdict;
        let verdicts: Vec<Verdict> = (0..self.task.checks.len())
            .map(|index| network.get(&index).copied().unwrap_or_else(|| judge(index)))
            .collect();
        self.progress.send_if_modified(|progress| {
            let changed = progress.checks != verdicts;
            progress.checks.clone_from(&verdicts);
            changed
        });
        verdicts
    }
}

/// It only grows. A write that the browser gave up on ends twice: for it, and for the site.
fn requests_ended(traffic: &Traffic) -> u64 {
    traffic.begun - traffic.open.len() as u64 + traffic.changes
}

/// Waits until the count has moved on from `seen`. False if the attempt is over.
async fn next_burst(
    traffic: &mut watch::Receiver<Traffic>,
    count: fn(&Traffic) -> u64,
    seen: u64,
) -> bool {
    let is_open = traffic.wait_for(|now| count(now) != seen).await.is_ok();
    let is_quiet = |now: &Traffic| now.open.iter().all(|open| open.since.elapsed() > BURST);
    let _ = timeout(BURST, traffic.wait_for(is_quiet)).await;
    is_open
}
