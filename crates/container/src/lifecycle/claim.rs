//! What this process has created, so that it is removed however the work on it ends.

use std::{
    collections::HashMap,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
    },
    time::Duration,
};

use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use tokio::{runtime::Handle, sync::OnceCell, task::JoinHandle};
use tokio_util::task::TaskTracker;

use super::{
    names::{self, Labels},
    owner::Owner,
    removal::Objects,
};
use crate::{ContainerError, Docker};

const RETRY_PAUSE: Duration = Duration::from_secs(3);

pub(crate) struct Claim {
    /// Stands for the engine and the scope in names.
    pub(super) prefix: String,
    /// Always closed, so that waiting for it ends whenever it is empty.
    pub(super) removals: TaskTracker,
    pub(super) security_options: OnceCell<Vec<String>>,
    /// Groups that were neither kept nor wholly removed.
    unsettled: AtomicUsize,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Made on first need, since only looking changes nothing.
    owner: Option<Owner>,
    groups: HashMap<String, Trail>,
    is_shut_down: bool,
}

#[derive(Clone)]
struct Trail {
    objects: Arc<Mutex<Objects>>,
    /// The engine goes on with a call whose caller has left, so removal waits for these.
    calls: TaskTracker,
    runtime: Handle,
}

/// Objects that go together. Dropping this removes them in the background.
pub struct Group {
    pub id: String,
    /// For each of its objects.
    pub labels: Labels,
    /// Each is noted before the call that creates it.
    pub objects: Arc<Mutex<Objects>>,
    docker: Docker,
}

impl Claim {
    pub fn new(address: &str, scope: &str) -> Self {
        let removals = TaskTracker::new();
        removals.close();
        let prefix = hex::encode(&Sha256::digest(format!("{address}\n{scope}"))[..6]);
        let (security_options, unsettled, state) = Default::default();
        Self { prefix, removals, security_options, unsettled, state }
    }

    /// While something may be left, the file stays as the proof that its owner is dead.
    fn give_up_ownership(&self) {
        let owner = self.state.lock().owner.take();
        if let Some(owner) = owner.filter(|_| self.unsettled.load(Ordering::SeqCst) == 0) {
            owner.retire();
        }
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.give_up_ownership();
    }
}

impl Docker {
    /// Removes everything that this process started, but for standing copies, and waits for that.
    /// Nothing can be started afterwards.
    pub async fn shut_down(&self) {
        let groups: Vec<_> = {
            let mut state = self.claim.state.lock();
            state.is_shut_down = true;
            state.groups.keys().cloned().collect()
        };
        for id in groups {
            self.release(&id);
        }
        self.claim.removals.wait().await;
        self.claim.give_up_ownership();
    }

    pub(super) fn group(&self, pack: &str, role: &str) -> Result<Group, ContainerError> {
        let mut state = self.claim.state.lock();
        if state.is_shut_down {
            return Err(shutting_down());
        }
        let owner = match &mut state.owner {
            Some(owner) => owner,
            absent => absent.insert(Owner::new(&self.claim.prefix)?),
        };
        let id = names::new_id();
        let labels = names::with(&self.labels(pack), [(names::GROUP, &id), (names::ROLE, role)]);
        let labels = owner.label(&labels);
        let objects = Arc::<Mutex<Objects>>::default();
        let (calls, runtime) = (TaskTracker::new(), Handle::current());
        state.groups.insert(id.clone(), Trail { objects: objects.clone(), calls, runtime });
        self.claim.unsettled.fetch_add(1, Ordering::SeqCst);
        Ok(Group { id, labels, objects, docker: self.clone() })
    }

    fn release(&self, id: &str) -> Option<JoinHandle<()>> {
        // Under the lock, so that `shut_down` finds either the group or its removal.
        let (trail, pending) = {
            let mut state = self.claim.state.lock();
            (state.groups.remove(id)?, self.claim.removals.token())
        };
        let docker = self.clone();
        Some(trail.runtime.spawn(async move {
            trail.calls.close();
            trail.calls.wait().await;
            let objects = std::mem::take(&mut *trail.objects.lock());
            match docker.remove_objects(objects.clone()).await {
                Ok(_) => _ = docker.claim.unsettled.fetch_sub(1, Ordering::SeqCst),
                Err(error) => {
                    tracing::warn!(%error, "this will be cleared later, or by the next start");
                    tokio::spawn(docker.keep_removing(objects));
                }
            }
            drop(pending);
        }))
    }

    /// As after a restart of the engine. No other process clears what a living one has left, and
    /// a turn that is left would be waited for without end.
    async fn keep_removing(self, objects: Objects) {
        loop {
            tokio::time::sleep(RETRY_PAUSE).await;
            if self.claim.state.lock().is_shut_down {
                return;
            }
            if self.remove_objects(objects.clone()).await.is_ok() {
                self.claim.unsettled.fetch_sub(1, Ordering::SeqCst);
                return;
            }
        }
    }
}

impl Group {
    /// Starts a call that changes the engine. It runs to its end even if nobody waits for it.
    pub fn call<T, F>(&self, call: F) -> impl Future<Output = Result<T, ContainerError>> + use<T, F>
    where
        T: Send + 'static,
        F: Future<Output = T> + Send + 'static,
    {
        let state = self.docker.claim.state.lock();
        let task = state.groups.get(&self.id).map(|trail| trail.calls.spawn(call));
        async move { task.ok_or_else(shutting_down)?.await.map_err(|_| shutting_down()) }
    }

    /// Leaves its objects in the engine for good.
    pub fn keep(&self) -> Result<(), ContainerError> {
        let claim = &self.docker.claim;
        claim.state.lock().groups.remove(&self.id).ok_or_else(shutting_down)?;
        claim.unsettled.fetch_sub(1, Ordering::SeqCst);
        Ok(())
    }

    pub async fn remove(&self) {
        if let Some(removal) = self.docker.release(&self.id) {
            removal.await.ok();
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        self.docker.release(&self.id);
    }
}

fn shutting_down() -> ContainerError {
    ContainerError::Failed("Tiltyard is shutting down; start it again to use the site".into())
}

#[cfg(test)]
mod tests {
    use axum::{Json, Router, http::StatusCode, routing::delete};
    use serde_json::json;
    use tokio::{net::TcpListener, sync::watch};

    use super::*;
    use crate::DockerOptions;

    #[derive(Clone, Copy, PartialEq)]
    enum Engine {
        Failing,
        Back,
        Emptied,
    }

    #[tokio::test]
    async fn a_removal_that_failed_is_made_once_the_engine_is_back() {
        let engine = watch::Sender::new(Engine::Failing);
        let state = engine.clone();
        let remove = delete(async move || {
            if *state.borrow() == Engine::Failing {
                return StatusCode::INTERNAL_SERVER_ERROR;
            }
            state.send_replace(Engine::Emptied);
            StatusCode::NO_CONTENT
        });
        let version = async || Json(json!({"ApiVersion": "1.41"}));
        let mock = Router::new().route("/v1.41/volumes/turn", remove).fallback(version);
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let host = Some(format!("tcp://{}", listener.local_addr().unwrap()));
        tokio::spawn(axum::serve(listener, mock).into_future());
        let options = DockerOptions { host, scope: names::new_id(), downloads: "unused".into() };
        let docker = Docker::connect(options).await.unwrap();

        let group = docker.group("pack", names::TURN_ROLE).unwrap();
        group.objects.lock().volumes.push("turn".into());
        group.remove().await;
        engine.send_replace(Engine::Back);
        let settled = async {
            while docker.claim.unsettled.load(Ordering::SeqCst) > 0 {
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
        };
        tokio::time::timeout(Duration::from_secs(120), settled).await.unwrap();
        assert!(*engine.borrow() == Engine::Emptied);
    }
}
