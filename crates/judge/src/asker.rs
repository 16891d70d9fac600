//! Gets a request's verdict as cheaply as it can: from the same request in flight, from the cache,
//! or else from the model.

use std::{
    collections::HashMap,
    sync::{Arc, Once, Weak},
    time::Instant,
};

use parking_lot::Mutex;
use tiltyard_chat::{ChatError, Client, Endpoint, Reply, Request};
use tokio::sync::{OnceCell, Semaphore};

use crate::{
    Setup,
    breaker::Breaker,
    cache::Cache,
    hash,
    verdict::{Reading, Unclear},
};

#[derive(Debug, Clone, thiserror::Error)]
pub(crate) enum NoVerdict {
    #[error(transparent)]
    NoReply(#[from] ChatError),
    #[error(transparent)]
    Unclear(#[from] Unclear),
}

/// If the caller that is filling it is cancelled, the next one takes over.
type Flight = OnceCell<Result<bool, NoVerdict>>;

pub(crate) struct Asker {
    client: Client,
    cache: Option<Cache>,
    flights: Mutex<HashMap<String, Weak<Flight>>>,
    slots: Semaphore,
    breaker: Mutex<Breaker>,
    cache_warning: Once,
}

impl Asker {
    pub fn new(client: Client, setup: &Setup) -> Self {
        Self {
            client,
            cache: setup.cache.clone().map(|folder| Cache { folder }),
            flights: Mutex::default(),
            slots: Semaphore::new(setup.jobs.max(1)),
            breaker: Breaker::new(setup.pause).into(),
            cache_warning: Once::new(),
        }
    }

    pub fn endpoint(&self) -> &Endpoint {
        self.client.endpoint()
    }

    pub async fn ask(&self, request: &Request, reading: &Reading) -> Result<bool, NoVerdict> {
        let endpoint = self.endpoint();
        let id = hash(&(endpoint.api().name(), endpoint.url(), endpoint.model(), request));
        // A user's prompt could be the same for both topics, whose replies are read differently.
        let flight = self.flight(format!("{id} {reading:?}"));
        flight.get_or_init(|| self.decide(&id, request, reading)).await.clone()
    }

    fn flight(&self, name: String) -> Arc<Flight> {
        let mut flights = self.flights.lock();
        flights.retain(|_, flight| flight.strong_count() > 0);
        let flying = flights.get(&name).and_then(Weak::upgrade).filter(|it| !it.initialized());
        flying.unwrap_or_else(|| {
            let flight = Arc::default();
            flights.insert(name, Arc::downgrade(&flight));
            flight
        })
    }

    async fn decide(
        &self,
        id: &str,
        request: &Request,
        reading: &Reading,
    ) -> Result<bool, NoVerdict> {
        let cached = self.cache.as_ref().and_then(|cache| cache.get(id));
        if let Some(verdict) = cached.and_then(|reply| reading.of_text(&reply)) {
            return Ok(verdict);
        }
        let reply = self.send(request).await?;
        let verdict = reading.of_reply(&reply)?;
        let Some(cache) = &self.cache else { return Ok(verdict) };
        let stored = cache.put(id, &reply.text, |earlier| reading.of_text(earlier).is_some());
        let earlier = stored.unwrap_or_else(|error| {
            let folder = cache.folder.display();
            self.cache_warning.call_once(|| {
                tracing::warn!("the judge's replies are not kept in {folder}: {error}")
            });
            None
        });
        Ok(earlier.and_then(|earlier| reading.of_text(&earlier)).unwrap_or(verdict))
    }

    async fn send(&self, request: &Request) -> Result<Reply, ChatError> {
        // The slot is held through retries, so a rate limit slows the whole queue.
        let _slot = self.slots.acquire().await;
        let stopped = self.breaker.lock().cause(Instant::now()).cloned();
        stopped.map_or(Ok(()), Err)?;
        let sent = self.client.send(request).await;
        match &sent {
            Ok(_) => self.breaker.lock().succeeded(),
            Err(error) => self.breaker.lock().failed(error, Instant::now()),
        }
        sent
    }
}
