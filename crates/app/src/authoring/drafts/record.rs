//! What is stored of a draft.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tiltyard_task::slots::Variables;

use crate::AppError;

pub(super) const FORMAT: u32 = 1;
const MOST_UNDONE: usize = 200;
const MOST_HISTORY_BYTES: usize = 4 << 20;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Record {
    pub format: u32,
    pub revision: u64,
    /// The revision that last changed the text.
    pub text_revision: u64,
    pub edited_at_ms: i64,
    pub name: String,
    /// Otherwise the name follows the intent.
    pub is_named: bool,
    /// The folder that it belongs in: its first site, when its text could last be read.
    pub home: String,
    pub seed: u64,
    pub instance: usize,
    pub pinned: Variables,
    /// It has no byte order mark, and its lines end in `\n`.
    pub text: String,
    pub file: Option<Link>,
    /// Of the file that was last replaced on purpose.
    pub backup: Option<PathBuf>,
    pub undo: Vec<Splice>,
    pub redo: Vec<Splice>,
}

/// The file that a draft was opened from or saved to.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Link {
    pub path: PathBuf,
    /// What the two last had in common.
    pub text: String,
}

/// Turns a text into its neighbour in the history.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Splice {
    start: usize,
    end: usize,
    text: String,
}

impl Record {
    pub fn new(name: &str, text: String, seed: u64) -> Self {
        let is_named = !name.is_empty();
        Self { format: FORMAT, name: name.into(), is_named, text, seed, ..Self::default() }
    }

    pub fn write(&mut self, text: &str) {
        if text == self.text {
            return;
        }
        self.undo.push(Splice::between(text, &self.text));
        self.redo.clear();
        self.text = text.into();
        let mut bytes = 0;
        let fits = |splice: &&Splice| {
            bytes += splice.text.len();
            bytes <= MOST_HISTORY_BYTES
        };
        let kept = self.undo.iter().rev().take(MOST_UNDONE).take_while(fits).count();
        self.undo.drain(..self.undo.len() - kept);
    }

    /// Takes in a change from outside. What was undone can then be had back by undoing that.
    pub fn take_in(&mut self, text: &str) {
        if text != self.text {
            while self.redo().is_ok() {}
            self.write(text);
        }
    }

    pub fn has_changed_since(&self, revision: Option<u64>) -> bool {
        revision.is_some_and(|seen| seen < self.text_revision)
    }

    pub fn undo(&mut self) -> Result<(), AppError> {
        let splice = self.undo.pop().and_then(|splice| splice.apply(&mut self.text));
        self.redo.push(splice.ok_or(AppError::Conflict("there is nothing to undo".into()))?);
        Ok(())
    }

    pub fn redo(&mut self) -> Result<(), AppError> {
        let splice = self.redo.pop().and_then(|splice| splice.apply(&mut self.text));
        self.undo.push(splice.ok_or(AppError::Conflict("there is nothing to redo".into()))?);
        Ok(())
    }

    pub fn rename(&mut self, name: String) {
        (self.name, self.is_named) = (name, true);
    }

    /// It is then its file's again, or suggested.
    pub fn forget_name(&mut self) {
        match &self.file {
            Some(link) => self.name = link.stem(),
            None => self.is_named = false,
        }
    }
}

impl Link {
    pub fn stem(&self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }
}

impl Splice {
    fn between(from: &str, to: &str) -> Self {
        let shared = |(a, b): (char, char)| (a == b).then_some(a.len_utf8());
        let start: usize = from.chars().zip(to.chars()).map_while(shared).sum();
        let from_the_end = from[start..].chars().rev().zip(to[start..].chars().rev());
        let tail: usize = from_the_end.map_while(shared).sum();
        Self { start, end: from.len() - tail, text: to[start..to.len() - tail].into() }
    }

    /// Gives the splice that takes it back. Nothing if the stored text was changed by hand.
    fn apply(self, text: &mut String) -> Option<Self> {
        let old = text.get(self.start..self.end)?.to_owned();
        text.replace_range(self.start..self.end, &self.text);
        Some(Self { start: self.start, end: self.start + self.text.len(), text: old })
    }
}
