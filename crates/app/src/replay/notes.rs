//! Remarks and failure tags.

use serde::{Deserialize, Serialize};
use tiltyard_model::AttemptId;
use tiltyard_store::notes::{AttemptNote, Remark};
use ts_rs::TS;
use utoipa::ToSchema;

use super::require_step;
use crate::{App, AppError, settings::check_name};

pub const FAILURE_TAGS: [&str; 5] =
    ["inefficient path", "hidden content", "map handling", "miscounting", "ignored preference"];

const MAX_TAG_CHARS: usize = 60;
const MAX_TEXT_CHARS: usize = 2000;

/// It needs a tag, a text or both.
#[derive(Debug, Clone, Default, Deserialize, TS, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NoteRequest {
    /// By default, the person in the settings.
    pub author: Option<String>,
    /// Without one, the note is on the whole attempt.
    pub step: Option<u32>,
    pub tag: Option<String>,
    pub text: Option<String>,
}

#[derive(Debug, Clone, Default, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct Notebook {
    /// Those that stand: the whole attempt's first, and then by step.
    pub notes: Vec<AttemptNote>,
    /// The tags to offer: Tiltyard's own, and then those in use.
    pub tags: Vec<String>,
    /// False while a person is being measured, when both lists are empty.
    pub is_open: bool,
}

impl App {
    pub async fn add_note(&self, id: AttemptId, note: NoteRequest) -> Result<Notebook, AppError> {
        self.refuse_while_measuring(None)?;
        let stored = self.readable_attempt(id).await?;
        note.step.map(|step| require_step(&stored, step)).transpose()?;
        let author = note.author.as_deref().map_or_else(|| Ok(self.person().name), check_name);
        let author = author.map_err(|problem| AppError::Input(format!("`author`: {problem}")))?;
        let tag = spelling(&note.tag.unwrap_or_default(), &self.offered_tags().await?)?;
        let text = note.text.as_deref().map(str::trim).filter(|text| !text.is_empty());
        if text.is_some_and(|text| text.chars().count() > MAX_TEXT_CHARS) {
            let limit = format!("a note can have at most {MAX_TEXT_CHARS} characters: shorten it");
            return Err(AppError::Input(limit));
        }
        if tag.is_none() && text.is_none() {
            return Err(AppError::Input("a note needs a tag, a text or both".into()));
        }
        let remark = Remark { step: note.step, author, tag, text: text.map(str::to_owned) };
        self.store.add_note(id, remark).await?;
        self.notebook(id).await
    }

    pub async fn take_back_note(&self, id: AttemptId, note: &str) -> Result<Notebook, AppError> {
        self.refuse_while_measuring(None)?;
        if !self.store.take_back_note(id, note).await? {
            return Err(AppError::NotFound(format!("attempt {id} has no note {note}")));
        }
        self.notebook(id).await
    }

    pub async fn notebook(&self, id: AttemptId) -> Result<Notebook, AppError> {
        self.readable_attempt(id).await?;
        // An onlooker's note, or even a tag, could be a hint.
        if self.refuse_while_measuring(None).is_err() {
            return Ok(Notebook::default());
        }
        let (notes, tags) = (self.store.notes(id).await?, self.offered_tags().await?);
        Ok(Notebook { notes, tags, is_open: true })
    }

    async fn offered_tags(&self) -> Result<Vec<String>, AppError> {
        let used = self.store.tags_in_use().await?;
        let own = used.into_iter().filter(|tag| !FAILURE_TAGS.contains(&tag.as_str()));
        Ok(FAILURE_TAGS.map(String::from).into_iter().chain(own).collect())
    }
}

/// The known tag that differs only in case and spaces. A new one is put in lower case with single
/// spaces, so that it is also the same tag when it comes from another machine.
fn spelling(typed: &str, known: &[String]) -> Result<Option<String>, AppError> {
    let tag = typed.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    if tag.chars().count() > MAX_TAG_CHARS || tag.contains(char::is_control) {
        return Err(AppError::Input(format!(
            "a tag must be plain text of at most {MAX_TAG_CHARS} characters: put the rest in the note"
        )));
    }
    let letters = tag.replace(' ', "");
    let same = known.iter().find(|known| known.replace(' ', "") == letters);
    Ok(same.cloned().or(Some(tag)).filter(|tag| !tag.is_empty()))
}
