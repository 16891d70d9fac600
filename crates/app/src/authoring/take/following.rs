//! Follows a take to its end: its steps go into the draft, and the pages hear of every change.

use std::{future::pending, sync::atomic::Ordering, time::Duration};

use futures_util::FutureExt;
use tiltyard_browser::{Deed, can_upload};
use tiltyard_engine::Deeds;
use tiltyard_suggest::steps::{Meaning, steps_of};
use tokio::time::sleep;

use super::Take;
use crate::{App, AppError};

/// A container site may finish a write after it has answered, as MediaWiki does with links.
const LATE_WRITES: Duration = Duration::from_millis(1500);

impl App {
    pub(super) async fn follow_take(&self, take: &Take, mut deeds: Deeds) {
        let steps = async {
            while let Some(deed) = deeds.recv().await {
                if take.records()
                    && let Err(error) = self.record_deed(take, &deed).await
                {
                    take.state.lock().recording.note_loss(&error.to_string());
                }
                self.tell_of(take);
            }
        };
        let rest = async {
            tokio::join!(self.follow_site(take), self.follow_picks(take).boxed());
            pending().await
        };
        tokio::select! {
            () = steps => {}
            () = rest => {}
        }

        let detail = match take.attempt.outcome().await {
            Ok(outcome) => outcome.detail,
            Err(error) => Some(error.to_string()),
        };
        let mut state = take.state.lock();
        // A container's last output follows, which is too much for a note.
        let cause = detail.as_deref().and_then(|detail| detail.lines().next());
        state.ending = cause.filter(|_| !state.is_ended_by_author).map(str::to_owned);
        // It has no page of results to lead to.
        self.stage.shown.send_if_modified(|shown| {
            shown.take_if(|attempt| attempt.id() == take.attempt.id()).is_some()
        });
        self.tell_of(take);
    }

    fn tell_of(&self, take: &Take) {
        take.revision.fetch_add(1, Ordering::SeqCst);
        self.authoring.tell();
    }

    async fn record_deed(&self, take: &Take, deed: &Deed) -> Result<(), AppError> {
        let uploads = self.uploads_folder();
        let meaning = self
            .present_draft(take)
            .await?
            .with(take, |backdrop| Meaning::of(deed, backdrop, |file| can_upload(&uploads, file)));
        self.edit_draft_with(&take.draft, |template| {
            Ok(take.state.lock().recording.hear(meaning, steps_of(template)))
        })
        .await
        .map(drop)
    }

    /// What changes between steps: the address, and the sites' data.
    async fn follow_site(&self, take: &Take) {
        let (mut traffic, mut view) = (take.insight.traffic(), take.attempt.view());
        // Only a built-in site tells of a GET that wrote.
        let any_request_counts = take.task.sites.iter().any(|it| take.lease().pack(it).is_some());
        let (mut seen, mut awaits_late_writes) = (None, false);
        loop {
            let (changes, ended) = {
                let now = traffic.borrow_and_update();
                (now.changes, (now.open.is_empty() && any_request_counts).then_some(now.begun))
            };
            let before = seen.as_ref().and_then(|(_, ended, _)| *ended);
            let now = Some((changes, ended.or(before), view.borrow_and_update().active_url()));
            if now != seen {
                (seen, awaits_late_writes) = (now, any_request_counts);
                self.tell_of(take);
            }
            tokio::select! {
                Ok(()) = traffic.changed() => {}
                Ok(()) = view.changed() => {}
                () = sleep(LATE_WRITES), if awaits_late_writes => {
                    awaits_late_writes = false;
                    self.tell_of(take);
                }
                else => return,
            }
        }
    }
}
