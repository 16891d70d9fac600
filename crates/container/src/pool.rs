//! Keeps clean copies of one site ready, and replaces used ones in the background.

use std::{
    collections::VecDeque,
    sync::{Arc, Weak},
    time::{Duration, Instant},
};

use futures_util::future::{BoxFuture, join_all};
use parking_lot::Mutex;
use tiltyard_model::Rows;
use tiltyard_pack::Pack;
use tokio::{
    runtime::Handle,
    sync::{Semaphore, oneshot},
};
use tokio_util::sync::CancellationToken;

use crate::{ContainerError, Docker, Replica, Snapshot};

/// Clean copies beyond the pool's size are removed once they have been idle for this long.
const SURPLUS_LIFE: Duration = Duration::from_secs(60);
/// Copies that were started for one `take`, and broke before it, until it gives up.
const MOST_BAD_COPIES: usize = 3;

#[derive(Clone)]
pub struct Pool(Arc<Shared>);

/// A clean copy, held by one attempt. It is replaced when this is dropped.
pub struct Taken {
    copy: Arc<Member>,
    pool: Arc<Shared>,
    may_be_clean: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PoolStatus {
    pub ready: usize,
    /// Being started, or being checked after an attempt.
    pub starting: usize,
    pub in_use: usize,
    /// Why the last start failed, until one succeeds.
    pub problem: Option<String>,
    /// How long the latest attempt waited for its copy.
    pub last_wait: Option<Duration>,
}

struct Shared {
    docker: Docker,
    snapshot: Snapshot,
    warm: usize,
    /// More starts at once than there are cores only make each slower, up to its deadline.
    starts: Semaphore,
    closed: CancellationToken,
    runtime: Handle,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    ready: VecDeque<(Arc<Member>, Instant)>,
    waiting: VecDeque<oneshot::Sender<Result<Taken, ContainerError>>>,
    coming: usize,
    in_use: usize,
    /// After a failure copies are started only on demand, so that a broken site does not loop.
    failure: Option<ContainerError>,
    last_wait: Option<Duration>,
    is_retired: bool,
}

struct Member {
    replica: Arc<Replica>,
    /// The fingerprint's rows before any attempt.
    fresh: Option<Rows>,
}

impl Pool {
    /// It starts filling at once, and keeps `warm` clean copies ready besides those in use.
    pub fn new(docker: Docker, snapshot: Snapshot, warm: usize) -> Self {
        let cores = std::thread::available_parallelism().map_or(2, usize::from);
        let shared = Arc::new(Shared {
            docker,
            snapshot,
            warm,
            starts: Semaphore::new(cores.max(2)),
            closed: CancellationToken::new(),
            runtime: Handle::current(),
            state: Mutex::default(),
        });
        shared.update(|_| {});
        tokio::spawn(trim(Arc::downgrade(&shared)));
        Self(shared)
    }

    pub fn snapshot(&self) -> &Snapshot {
        &self.0.snapshot
    }

    /// A copy that has just been seen to be healthy and unchanged.
    pub async fn take(&self) -> Result<Taken, ContainerError> {
        let asked = Instant::now();
        let mut chances = self.status().ready + MOST_BAD_COPIES;
        loop {
            let (sender, served) = oneshot::channel();
            self.0.update(|state| state.waiting.push_back(sender));
            let taken = served.await.map_err(|_| self.0.stopped())??;
            // It may have died while it was idle, or finished a write after it was handed back.
            let (health, clean) =
                tokio::join!(taken.replica().health(), taken.copy.confirm_clean());
            let Err(problem) = health.and(clean) else {
                self.0.state.lock().last_wait = Some(asked.elapsed());
                return Ok(taken);
            };
            tracing::debug!(%problem, "an idle copy is replaced");
            self.0.update(|state| state.ready.retain(|(copy, _)| !Arc::ptr_eq(copy, &taken.copy)));
            chances -= 1;
            if chances == 0 {
                return Err(problem);
            }
        }
    }

    pub fn status(&self) -> PoolStatus {
        let state = self.0.state.lock();
        PoolStatus {
            ready: state.ready.len(),
            starting: state.coming,
            in_use: state.in_use,
            problem: state.failure.as_ref().map(ToString::to_string),
            last_wait: state.last_wait,
        }
    }

    /// It still serves those who ask, but keeps no copy for later.
    pub(crate) fn retire(&self) {
        self.0.update(|state| state.is_retired = true);
    }

    /// Removes its copies. Those in use go when they are handed back.
    pub async fn close(&self) {
        self.0.closed.cancel();
        let ready = std::mem::take(&mut self.0.state.lock().ready);
        self.0.update(|_| {});
        let idle = ready.into_iter().filter_map(|(copy, _)| Arc::into_inner(copy));
        join_all(idle.filter_map(|copy| Arc::into_inner(copy.replica)).map(Replica::remove)).await;
    }
}

impl Taken {
    pub fn replica(&self) -> &Arc<Replica> {
        &self.copy.replica
    }

    /// Offers it for another attempt, which it gets only if its fingerprint is as it was. Nothing
    /// may still be able to reach it.
    pub fn hand_back(mut self) {
        self.may_be_clean = true;
    }
}

impl Drop for Taken {
    fn drop(&mut self) {
        let check = self.may_be_clean && self.copy.fresh.is_some() && !self.pool.pack().read_only;
        self.pool.update(|state| {
            state.in_use -= 1;
            state.coming += usize::from(check);
        });
        if check {
            let copy = self.copy.clone();
            self.pool
                .bring(Box::pin(async move { Ok(copy.confirm_clean().await.ok().map(|()| copy)) }));
        }
    }
}

impl Shared {
    fn pack(&self) -> &Pack {
        &self.snapshot.pack
    }

    /// Changes the state, then serves those who wait and starts what is lacking.
    fn update(self: &Arc<Self>, change: impl FnOnce(&mut State)) {
        let mut state = self.state.lock();
        change(&mut state);
        if self.closed.is_cancelled() {
            state.waiting.clear();
            state.ready.clear();
            return;
        }
        state.waiting.retain(|waiter| !waiter.is_closed());
        let is_shared = self.pack().read_only;
        let mut served = Vec::new();
        while let Some((copy, _)) = state.ready.front().cloned()
            && let Some(waiter) = state.waiting.pop_front()
        {
            if !is_shared {
                state.ready.pop_front();
            }
            state.in_use += 1;
            served.push((waiter, Taken { copy, pool: self.clone(), may_be_clean: false }));
        }
        if state.is_retired {
            state.ready.clear();
        }
        let spare = if state.failure.is_some() || state.is_retired { 0 } else { self.warm };
        let wanted = (state.waiting.len() + spare).min(if is_shared { 1 } else { usize::MAX });
        let lacking = wanted.saturating_sub(state.ready.len() + state.coming);
        state.coming += lacking;
        // Unlocked, since a copy that its waiter no longer wants comes straight back here.
        drop(state);
        for (waiter, taken) in served {
            let _ = waiter.send(Ok(taken));
        }
        for _ in 0..lacking {
            let pool = self.clone();
            self.bring(Box::pin(async move { pool.start().await.map(Some) }));
        }
    }

    /// Runs work that `coming` already counts. It gives `None` for a copy that was not clean.
    fn bring(
        self: &Arc<Self>,
        work: BoxFuture<'static, Result<Option<Arc<Member>>, ContainerError>>,
    ) {
        let pool = self.clone();
        self.runtime.spawn(async move {
            let brought = pool.closed.run_until_cancelled(work).await.unwrap_or(Ok(None));
            pool.update(|state| {
                state.coming -= 1;
                match brought {
                    Ok(None) => {}
                    Ok(Some(copy)) => {
                        state.failure = None;
                        state.ready.push_back((copy, Instant::now()));
                    }
                    Err(error) => {
                        if let Some(waiter) = state.waiting.pop_front() {
                            let _ = waiter.send(Err(error.clone()));
                        }
                        state.failure = Some(error);
                    }
                }
            });
        });
    }

    async fn start(&self) -> Result<Arc<Member>, ContainerError> {
        let _turn = self.starts.acquire().await;
        let replica = Arc::new(self.docker.start(&self.snapshot).await?);
        let fresh = fingerprint(&replica).await.unwrap_or_else(|problem| {
            tracing::warn!(%problem, "this copy will be used only once");
            None
        });
        Ok(Arc::new(Member { replica, fresh }))
    }

    fn stopped(&self) -> ContainerError {
        let name = &self.pack().name;
        ContainerError::Failed(format!("the site `{name}` was stopped; start the task again"))
    }
}

impl Member {
    async fn confirm_clean(&self) -> Result<(), ContainerError> {
        if self.fresh.is_none() || fingerprint(&self.replica).await? == self.fresh {
            return Ok(());
        }
        Err(ContainerError::Failed(format!(
            "the fingerprint of `{}` changes though nobody uses the site. Leave out of it what \
             the site changes by itself, such as logs and scheduled jobs",
            self.replica.pack().name
        )))
    }
}

async fn fingerprint(replica: &Replica) -> Result<Option<Rows>, ContainerError> {
    let pack = replica.pack();
    let Some(query) = &pack.fingerprint else { return Ok(None) };
    replica.query(query, &Default::default()).await.map(Some).map_err(|error| {
        ContainerError::Failed(format!(
            "the fingerprint of `{}` cannot be read: {error}",
            pack.name
        ))
    })
}

/// A burst of attempts leaves more clean copies than the pool's size.
async fn trim(pool: Weak<Shared>) {
    loop {
        tokio::time::sleep(SURPLUS_LIFE / 4).await;
        let Some(pool) = pool.upgrade() else { return };
        pool.update(|state| {
            while state.ready.len() > pool.warm.max(usize::from(pool.pack().read_only))
                && state.ready.front().is_some_and(|(_, since)| since.elapsed() > SURPLUS_LIFE)
            {
                state.ready.pop_front();
            }
        });
    }
}
