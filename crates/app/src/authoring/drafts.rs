//! Drafts: templates that are being written. Every change is on disk before it is acknowledged.

mod choices;
mod folder;
mod instances;
mod memo;
mod opening;
mod own_file;
mod reading;
mod record;
mod saving;
mod showing;
mod store;
mod views;
mod watch;

use serde_json::Value;
pub use tiltyard_draft::Edit;
use tiltyard_draft::{Document, check_name};

pub use self::views::*;
pub(crate) use self::{instances::DraftInstance, reading::Readings};
use self::{
    record::Record,
    store::{DraftStore, Kept},
};
use crate::{App, AppError, workspace::parse_seed};

impl App {
    pub async fn drafts(&self) -> Result<DraftList, AppError> {
        let (kept, damaged) = self.draft_store().all().await?;
        let mut drafts = Vec::from_iter(kept.iter().map(DraftSummary::of));
        if self.require_drafts_open().is_err() {
            // That a task is impossible is its answer.
            drafts.iter_mut().for_each(|draft| draft.kind = None);
        }
        drafts.sort_by(|a, b| (b.edited_at_ms, &b.id).cmp(&(a.edited_at_ms, &a.id)));
        Ok(DraftList { drafts, damaged })
    }

    pub async fn draft(&self, id: &str) -> Result<DraftView, AppError> {
        Ok(self.view_of(self.kept_draft(id).await?).await)
    }

    pub async fn edit_draft(&self, id: &str, edits: &[Edit]) -> Result<DraftView, AppError> {
        self.edit_draft_as_of(id, edits, None).await
    }

    /// With a `revision`, they are refused if the text has changed since, as an index may then
    /// mean another item.
    pub async fn edit_draft_as_of(
        &self,
        id: &str,
        edits: &[Edit],
        revision: Option<u64>,
    ) -> Result<DraftView, AppError> {
        self.change_draft(id, |record| {
            if record.has_changed_since(revision) {
                let why = "the draft changed meanwhile, so this edit was not made; try again";
                return Err(AppError::Conflict(why.into()));
            }
            apply(record, |_| Ok(edits.to_vec()))
        })
        .await
    }

    /// Nothing else changes the draft between `plan` seeing its template and the edits.
    pub(crate) async fn edit_draft_with(
        &self,
        id: &str,
        plan: impl FnOnce(&Value) -> Result<Vec<Edit>, AppError>,
    ) -> Result<DraftView, AppError> {
        self.change_draft(id, |record| apply(record, plan)).await
    }

    /// It need not be valid TOML.
    pub async fn set_draft_text(&self, id: &str, new: &DraftText) -> Result<DraftView, AppError> {
        let text = own_file::plain_text("the text", new.toml.as_bytes())?;
        self.change_draft(id, |record| {
            if record.has_changed_since(new.revision) && text != record.text {
                return Err(AppError::Conflict(
                    "the draft has changed since this text was taken from it, and the change \
                     would be lost; make yours in the newer text"
                        .into(),
                ));
            }
            record.write(&text);
            Ok(())
        })
        .await
    }

    pub async fn undo_draft(&self, id: &str) -> Result<DraftView, AppError> {
        self.change_draft(id, Record::undo).await
    }

    pub async fn redo_draft(&self, id: &str) -> Result<DraftView, AppError> {
        self.change_draft(id, Record::redo).await
    }

    pub async fn settle_draft(
        &self,
        id: &str,
        wanted: DraftSettings,
    ) -> Result<DraftView, AppError> {
        let DraftSettings { name, seed, instance, pinned } = wanted;
        let seed = seed.as_deref().map(parse_seed).transpose()?;
        self.change_draft(id, |record| {
            match name.as_deref().map(str::trim) {
                Some("") => record.forget_name(),
                Some(name) if name == record.name => record.is_named = true,
                Some(name) => record.rename(check_name(name).map_err(AppError::Input)?),
                None => {}
            }
            record.seed = seed.unwrap_or(record.seed);
            record.instance = instance.unwrap_or(record.instance);
            if let Some(pinned) = pinned.or(instance.map(|_| Default::default())) {
                record.pinned = pinned;
            }
            Ok(())
        })
        .await
    }

    /// A file that it was saved to stays.
    pub async fn discard_draft(&self, id: &str) -> Result<(), AppError> {
        self.forget_take(id).await;
        self.draft_store().remove(id).await?;
        self.forget_draft_proof(id).await;
        self.forget_values(id);
        self.authoring.tell();
        Ok(())
    }

    fn draft_store(&self) -> DraftStore {
        DraftStore::new(&self.options.data, self.author_folder())
    }

    /// A draft may be of the very task that a person is being measured on.
    fn require_drafts_open(&self) -> Result<(), AppError> {
        let why =
            "drafts show their answers, so they stay closed until the measured attempt has ended";
        self.refuse_while_measuring(None).map_err(|_| AppError::Conflict(why.into()))
    }

    async fn kept_draft(&self, id: &str) -> Result<Kept, AppError> {
        self.require_drafts_open()?;
        Ok(self.draft_store().hold(id).await?.kept)
    }

    async fn change_draft(
        &self,
        id: &str,
        change: impl FnOnce(&mut Record) -> Result<(), AppError>,
    ) -> Result<DraftView, AppError> {
        self.require_drafts_open()?;
        let mut held = self.draft_store().hold(id).await?;
        let earlier = held.kept.record.clone();
        change(&mut held.kept.record)?;
        let mut held = held.committed().await?;
        if let Some(pinned) = Box::pin(self.pins_for_renaming(&earlier, &held.kept.record)).await {
            held.kept.record.pinned = pinned;
        }
        let kept = held.release().await?;
        if kept.record.revision != earlier.revision {
            self.authoring.tell();
        }
        Ok(self.view_of(kept).await)
    }
}

fn apply(
    record: &mut Record,
    plan: impl FnOnce(&Value) -> Result<Vec<Edit>, AppError>,
) -> Result<(), AppError> {
    let mut document = Document::parse(&record.text).map_err(|problems| {
        AppError::Conflict(format!("mend the draft's TOML text first: {problems}"))
    })?;
    let edits = plan(document.json())?;
    document.apply(&edits).map_err(|error| AppError::Input(error.to_string()))?;
    record.write(document.text());
    Ok(())
}
