//! Writing tasks by doing them: drafts, the author's takes, proposed checks and proofs.

mod copies;
pub mod data;
pub mod drafts;
pub mod impossible;
pub mod parameters;
pub mod preview;
pub mod proof;
pub mod proposals;
pub mod sites;
pub mod take;
pub mod values;

use serde::Serialize;
use tiltyard_draft::Edit;
use tokio::sync::watch;
use ts_rs::TS;
use utoipa::ToSchema;

pub(crate) use self::take::Take;

#[derive(Default)]
pub(crate) struct Authoring {
    pub changed: watch::Sender<()>,
    pub proofs: proof::Proofs,
    login: sites::RecordingSlot,
    borrowed: data::Borrowed,
    readings: drafts::Readings,
    takes: take::Takes,
    values: values::LiveValues,
}

impl Authoring {
    /// Has the pages fetch again what they show.
    pub fn tell(&self) {
        self.changed.send_replace(());
    }
}

/// Something that Tiltyard offers to add to a draft.
#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
pub struct Proposal {
    /// The same for as long as the offer is.
    pub key: String,
    pub source: ProposalSource,
    pub words: String,
    pub detail: Option<String>,
    pub recommended: bool,
    /// They accept it.
    pub edits: Vec<Edit>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ProposalSource {
    Rows,
    Element,
    Selection,
    Address,
    Parameter,
}
