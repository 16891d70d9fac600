//! The rows of the suite table.

use std::{collections::HashSet, path::Path};

use tiltyard_model::{Task, Verdict};

use super::{StandingRow, TaskStanding, blind::blind_among, shelved::Shelved};
use crate::{
    App, AppError,
    authoring::drafts::DraftSaving as Saving,
    validate::{Dossier, Edition},
};

pub(super) struct Rows {
    pub rows: Vec<StandingRow>,
    /// The tasks that it is safe to prove unasked, by id.
    pub due: HashSet<String>,
}

impl App {
    /// Its tasks in their order, and then the files that give none.
    pub(super) async fn rows_of(&self, shelved: &Shelved) -> Result<Rows, AppError> {
        let (mut rows, mut due) = (Vec::new(), HashSet::new());
        if let Some(catalog) = &shelved.catalog {
            let (images, attempts) =
                (self.images_of(catalog).await, self.peoples_attempts(catalog).await?.firsts);
            let (records, proofs) = (self.proof_records(), &self.authoring.proofs);
            for (at, task) in catalog.tasks.iter().enumerate() {
                let edition = shelved.editions[at].clone().with(&images);
                let dossier = records.dossier(task, &edition);
                let attempts = attempts.get(&shelved.statements[at]).map_or(&[][..], Vec::as_slice);
                let mut row = StandingRow {
                    blind: blind_among(attempts, &dossier.insiders),
                    file: shelved.files.get(&task.template).cloned(),
                    can_attempt: catalog.missing_sites(task).is_empty(),
                    obstacle: proofs.unproved.lock().get(&edition).cloned(),
                    ..row_of(task, &edition, dossier)
                };
                let is_solved = row.blind.iter().any(|attempt| attempt.verdict == Verdict::Pass);
                if is_solved && row.standing >= TaskStanding::Draft {
                    row.standing = TaskStanding::Blind;
                }
                // A judge costs money.
                let is_safe = edition.is_at_hand() && !crate::validate::may_need_judge(task);
                if row.standing == TaskStanding::Outdated
                    && is_safe
                    && !proofs.tried.lock().contains(&edition)
                {
                    due.insert(row.id.clone());
                }
                row.obstacle.take_if(|_| row.proven);
                rows.push(row);
            }
        }
        rows.extend(shelved.unreadable.iter().map(|(file, problems)| StandingRow {
            id: Path::new(file).file_name().unwrap_or_default().to_string_lossy().into_owned(),
            standing: TaskStanding::Unreadable,
            problems: vec![problems.clone()],
            file: Some(file.clone()),
            ..StandingRow::default()
        }));
        Ok(Rows { rows, due })
    }

    /// Marks the files that have unsaved edits, and with `unsaved` adds the drafts that have no file.
    pub(super) async fn add_drafts(
        &self,
        rows: &mut Vec<StandingRow>,
        unsaved: bool,
    ) -> Result<(), AppError> {
        let mut own = Vec::new();
        for draft in self.drafts().await?.drafts {
            match draft.saving {
                Saving::Saved => {}
                Saving::Changed | Saving::Conflict => {
                    let path = Path::new(&draft.path).canonicalize().ok();
                    let is_its = |row: &&mut StandingRow| {
                        row.file.as_deref().map(Path::new) == path.as_deref()
                    };
                    let its = rows.iter_mut().filter(|row| row.file.is_some()).filter(is_its);
                    its.for_each(|row| row.draft = Some(draft.id.clone()));
                }
                Saving::Unsaved | Saving::Gone => own.extend(unsaved.then(|| StandingRow {
                    id: draft.name,
                    intent: draft.intent,
                    sites: draft.sites,
                    cause: Some("It is not saved.".into()),
                    draft: Some(draft.id),
                    ..StandingRow::default()
                })),
            }
        }
        rows.splice(..0, own);
        Ok(())
    }
}

fn row_of(task: &Task, edition: &Edition, dossier: Dossier) -> StandingRow {
    let Dossier { present, last_passed, insiders } = dossier;
    let moved = last_passed.as_ref().and_then(|last| edition.change_since(&last.sites));
    let (standing, cause) = match (&present, moved) {
        (Some(record), _) if record.problems.is_empty() => (TaskStanding::Proven, None),
        (Some(_), moved) => (TaskStanding::Failing, moved),
        _ if task.solution.is_none() => (TaskStanding::Draft, Some("It has no solution.".into())),
        (None, Some(moved)) => (TaskStanding::Outdated, Some(moved)),
        (None, None) => {
            let edited = last_passed.as_ref().map(|_| "It has changed since its proof.".into());
            (TaskStanding::Draft, edited)
        }
    };
    let authors = insiders.into_iter().filter(|insider| !insider.only_read);
    let mut authors = Vec::from_iter(authors.map(|insider| insider.name));
    authors.sort();
    authors.dedup();
    StandingRow {
        id: task.id.clone(),
        intent: task.intent.clone(),
        sites: task.sites.clone(),
        standing,
        proven: standing == TaskStanding::Proven,
        newly_failing: standing == TaskStanding::Failing && last_passed.is_some(),
        cause,
        proved_at_ms: present.as_ref().map(|record| record.at_ms),
        problems: present.map(|record| record.problems).unwrap_or_default(),
        authors,
        ..StandingRow::default()
    }
}
