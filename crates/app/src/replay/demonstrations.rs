//! People's attempts as observation-action pairs: which are taken, and the folder that holds them.

mod pairs;

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use serde::Serialize;
use tiltyard_model::{AttemptId, Verdict};
use tiltyard_store::{HistoryEntry, Participation, Store, ruled, spoils};

use self::pairs::Pairs;
use crate::{AppError, Options, workspace::write_whole};

const FORMAT: u32 = 1;
const MANIFEST: &str = "manifest.json";

const WARNING: &str = "This folder is a copy of what people saw and typed. A later withdrawal \
    cannot reach it: if a participant withdraws, delete it and every copy of it, and export again. \
    Check that their consent covers training and sharing.";

#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct DemonstrationChoice {
    /// Its name or its id. Without one, attempts outside any study are taken too.
    pub study: Option<String>,
    pub with_failed: bool,
    pub with_pilots: bool,
    pub with_excluded: bool,
    pub with_scripted: bool,
}

/// What a folder holds, as its manifest says.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Demonstrations {
    pub format: u32,
    pub tiltyard: &'static str,
    pub attempts: usize,
    pub pairs: usize,
    /// How many of the attempts a program made, and no person.
    pub scripted: usize,
    /// Pairs whose action has bullets in place of a password.
    pub masked: usize,
    /// Pairs whose action names an id that their tree lacks.
    pub ungrounded: usize,
    /// Each attempt is counted under its first reason.
    pub left_out: BTreeMap<Omission, usize>,
    pub warning: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Omission {
    Spoiled,
    NoAction,
    NotPassed,
    Scripted,
    Pilot,
    Excluded,
}

impl Demonstrations {
    /// Such as `Left out: 2 by pilots (…)`. Absent if none was.
    pub fn left_out_text(&self) -> Option<String> {
        let reasons = self.left_out.iter().map(|(omission, count)| {
            let why = match omission {
                Omission::Spoiled => "interrupted or broken",
                Omission::NoAction => "with no action",
                Omission::NotPassed => "that did not pass (see `--with-failed`)",
                Omission::Scripted => "scripted (see `--with-scripted`)",
                Omission::Pilot => "by pilots (see `--with-pilots`)",
                Omission::Excluded => "excluded (see `--with-excluded`)",
            };
            format!("{count} {why}")
        });
        reasons.reduce(|all, next| format!("{all}, {next}")).map(|all| format!("Left out: {all}."))
    }
}

impl DemonstrationChoice {
    /// A pass that reviewers overruled or dispute is no example to learn from.
    fn omission(&self, entry: &HistoryEntry, ruled: Option<Verdict>) -> Option<Omission> {
        let (attempt, part) = (&entry.summary, entry.participation.as_ref());
        let passed = ruled.or(attempt.verdict) == Some(Verdict::Pass);
        let is = |holds: fn(&Participation) -> bool| part.is_some_and(holds);
        let is_broken = is(|part| part.outcome.as_deref() == Some("broken"));
        let reasons = [
            (Omission::Spoiled, is_broken || attempt.ending.is_some_and(spoils)),
            (Omission::NoAction, attempt.steps == 0),
            (Omission::NotPassed, !self.with_failed && !passed),
            (Omission::Scripted, !self.with_scripted && is(|part| part.scripted)),
            (Omission::Pilot, !self.with_pilots && is(|part| part.pilot)),
            (Omission::Excluded, !self.with_excluded && is(|part| part.exclusion.is_some())),
        ];
        reasons.into_iter().find_map(|(omission, holds)| holds.then_some(omission))
    }
}

/// `out` must be new or empty. Nothing is there until all of it is.
pub async fn export_demonstrations(
    options: &Options,
    choice: &DemonstrationChoice,
    out: &Path,
) -> Result<Demonstrations, AppError> {
    let data = options.data.display();
    if !Store::exists(&options.data) {
        return Err(AppError::Input(format!("there are no attempts in {data}")));
    }
    let target = vacant(out)?;
    let store = Store::open(&options.data)?;
    let study = match &choice.study {
        Some(study) => Some(crate::studies::find_study(&store, study).await?.id),
        None => None,
    };
    let (format, tiltyard) = (FORMAT, env!("CARGO_PKG_VERSION"));
    let mut made = Demonstrations { format, tiltyard, warning: WARNING, ..Default::default() };
    let mut attempts = Vec::new();
    for entry in store.attempts_by_hand(study).await? {
        let ruled = ruled(&store.rulings(entry.summary.id).await?);
        match choice.omission(&entry, ruled) {
            Some(omission) => *made.left_out.entry(omission).or_default() += 1,
            None => attempts.push((entry, ruled)),
        }
    }
    if attempts.is_empty() {
        let why = made.left_out_text().unwrap_or_else(|| "No person has ended one.".into());
        return Err(AppError::Input(format!("there is no attempt to export in {data}. {why}")));
    }

    let parent = target.parent().unwrap_or(&target);
    let draft = fs::create_dir_all(parent)
        .and_then(|()| tempfile::Builder::new().prefix(".demonstrations-").tempdir_in(parent))
        .map_err(unwritable(out))?;
    let mut pairs = Pairs::create(&store, draft.path())?;
    for (entry, ruled) in &attempts {
        pairs.add(entry, *ruled, &mut made).await?;
    }
    pairs.finish()?;
    let manifest = format!("{:#}\n", serde_json::json!(made));
    write_whole(&draft.path().join(MANIFEST), manifest.as_bytes())?;
    // A withdrawal may have come while the folder was written.
    for (entry, _) in &attempts {
        let id = entry.summary.id;
        store.has_evidence(id).await?.ok_or_else(|| erased(id))?;
    }
    // Not every system renames over an empty folder. If it stays, the renaming tells.
    let _ = fs::remove_dir(&target);
    fs::rename(draft.path(), &target).map_err(unwritable(out))?;
    Ok(made)
}

/// Its full path, through any link.
fn vacant(out: &Path) -> Result<PathBuf, AppError> {
    let found = match out.read_dir().map(|mut entries| entries.next().is_none()) {
        Ok(true) => out.canonicalize(),
        Ok(false) => Err(io::Error::other("it is not empty")),
        Err(error) if error.kind() == io::ErrorKind::NotFound => std::path::absolute(out),
        Err(error) => Err(error),
    };
    found.map_err(|error| {
        let out = out.display();
        AppError::Input(format!("cannot use {out}: {error}; name a new folder with `--out`"))
    })
}

fn unwritable(path: &Path) -> impl Fn(io::Error) -> AppError {
    move |error| AppError::Failed(format!("could not write {}: {error}", path.display()))
}

fn erased(id: AttemptId) -> AppError {
    AppError::Conflict(format!(
        "attempt {id} was erased meanwhile, so nothing was written; try again"
    ))
}
