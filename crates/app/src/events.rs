//! The one stream that keeps the app's pages up to date.

use std::{future::pending, sync::Arc, time::Duration};

use tiltyard_engine::{AppKey, Attempt};
use tokio::sync::{mpsc, watch};

use crate::{
    App,
    views::{AppEvent, AppShortcut},
};

/// Other processes write to the same database and cannot tell this one, so it looks.
const STORE_POLL: Duration = Duration::from_millis(500);

/// A download reports far more often than a page needs.
const SITES_PAUSE: Duration = Duration::from_millis(250);
const AUTHOR_PAUSE: Duration = Duration::from_millis(60);

type Outbox = mpsc::Sender<AppEvent>;

impl App {
    /// Events until the receiver is dropped. A slow reader gets the latest state, not a backlog.
    pub fn events(self: &Arc<Self>) -> mpsc::Receiver<AppEvent> {
        let (outbox, events) = mpsc::channel(1);
        let app = self.clone();
        tokio::spawn(async move {
            tokio::select! {
                biased;
                _ = app.follow_stage(&outbox) => {}
                _ = app.follow_store(&outbox) => {}
                _ = relay(&app.containers.changed, || AppEvent::Sites, SITES_PAUSE, &outbox) => {}
                _ = relay(&app.authoring.changed, || AppEvent::Author, AUTHOR_PAUSE, &outbox) => {}
                () = app.watch_drafts() => {}
                () = outbox.closed() => {}
            }
        });
        events
    }

    async fn follow_stage(&self, outbox: &Outbox) -> Option<()> {
        let mut shown = self.stage.shown.subscribe();
        let mut attempt = shown.borrow_and_update().clone().filter(|attempt| !attempt.has_ended());
        loop {
            tokio::select! {
                _ = follow_attempt(self, attempt, outbox) => return None,
                changed = shown.changed() => changed.ok()?,
            }
            attempt = shown.borrow_and_update().clone();
        }
    }

    async fn follow_store(&self, outbox: &Outbox) -> Option<()> {
        let mut seen = self.store.revision().await.ok();
        loop {
            tokio::time::sleep(STORE_POLL).await;
            let now = self.store.revision().await.ok();
            if std::mem::replace(&mut seen, now) != now {
                outbox.send(AppEvent::History).await.ok()?;
            }
        }
    }
}

async fn relay(
    changes: &watch::Sender<()>,
    event: fn() -> AppEvent,
    pause: Duration,
    outbox: &Outbox,
) -> Option<()> {
    let mut changes = changes.subscribe();
    loop {
        changes.changed().await.ok()?;
        outbox.send(event()).await.ok()?;
        tokio::time::sleep(pause).await;
    }
}

/// Returns only if the reader has gone.
async fn follow_attempt(app: &App, attempt: Option<Attempt>, outbox: &Outbox) -> Option<()> {
    let Some(attempt) = attempt else {
        outbox.send(AppEvent::Stage { stage: None }).await.ok()?;
        return pending().await;
    };
    let (mut progress, mut view, mut keys) = (attempt.progress(), attempt.view(), attempt.keys());
    loop {
        let room = outbox.reserve().await.ok()?;
        let ended = attempt.has_ended();
        room.send(AppEvent::Stage { stage: app.visible_stage(&attempt).map(Box::new) });
        if ended {
            return pending().await;
        }
        tokio::select! {
            _ = progress.changed() => {}
            Ok(()) = view.changed() => {}
            Ok(key) = keys.recv() => {
                let shortcut = match key {
                    AppKey::Find => AppShortcut::Find,
                    AppKey::Address => AppShortcut::Address,
                };
                outbox.send(AppEvent::Shortcut { shortcut }).await.ok()?;
            }
        }
    }
}
