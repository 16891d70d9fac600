//! Saving a draft to its file. Nothing is overwritten that the draft has not seen.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use tiltyard_draft::{check_name, encoded_like};

use super::{
    DraftSave, DraftSaving, DraftView,
    folder::refuse_builtin,
    own_file::{OwnFile, namesakes, taken},
    record::{Link, Record},
    store::Held,
};
use crate::{App, AppError, threads::try_blocking};

/// A loop of links ends here.
const MOST_LINKS: usize = 40;

impl App {
    pub async fn save_draft(&self, id: &str, wish: DraftSave) -> Result<DraftView, AppError> {
        let new_name = wish.save_as.as_deref().map(check_name).transpose();
        let new_name = new_name.map_err(AppError::Input)?;
        let mut checked = self.kept_draft(id).await?.record;
        checked.name = new_name.clone().unwrap_or(checked.name);
        self.require_readable(&checked).await?;
        if !wish.despite_flags {
            self.refuse_flags(id).await?;
        }

        let mut held = self.draft_store().hold(id).await?;
        let record = &held.kept.record;
        if record.text != checked.text || (new_name.is_none() && record.name != checked.name) {
            let why = "the draft changed while it was being checked; save it again";
            return Err(AppError::Conflict(why.into()));
        }
        if let Some(pinned) = Box::pin(self.pins_for_renaming(record, &checked)).await {
            held.kept.record.pinned = pinned;
        }
        let kept =
            try_blocking(move || save(&mut held, new_name, wish.replace).map(|()| held.kept));
        let kept = kept.await?;
        self.note_saved_draft(id).await;
        self.authoring.tell();
        self.follow_saved_file(&kept.standing.path).await;
        Ok(self.view_of(kept).await)
    }

    /// Takes the file's text. Undo brings the draft's own back.
    pub async fn reload_draft(&self, id: &str) -> Result<DraftView, AppError> {
        self.change_draft(id, |record| {
            let unsaved = || AppError::Conflict("this draft has no file yet".into());
            let path = record.file.as_ref().ok_or_else(unsaved)?.path.clone();
            let gone = || AppError::Conflict(format!("{} is gone", path.display()));
            let OwnFile { text, .. } = OwnFile::read(&path)?.ok_or_else(gone)?;
            record.write(&text);
            record.file = Some(Link { path, text });
            record.forget_name();
            Ok(())
        })
        .await
    }

    async fn refuse_flags(&self, id: &str) -> Result<(), AppError> {
        let flags = self.draft_flags(id).await?;
        if flags.is_empty() {
            return Ok(());
        }
        let flags = flags.join("\n");
        Err(AppError::Conflict(format!("it is flagged; mend that, or save it anyway\n{flags}")))
    }

    /// As `--tasks` would find, on the draft's seed and on the one that it takes by default.
    async fn require_readable(&self, record: &Record) -> Result<(), AppError> {
        for seed in BTreeSet::from([0, record.seed]) {
            if let Some(flaw) = &self.reading_on(record, seed).await?.flaw {
                return Err(AppError::Input(format!(
                    "this cannot be saved yet, since `--tasks` could not use it; the draft is \
                     kept\n{flaw}"
                )));
            }
        }
        Ok(())
    }
}

fn save(held: &mut Held, new_name: Option<String>, may_replace: bool) -> Result<(), AppError> {
    let (record, standing) = (&mut held.kept.record, &held.kept.standing);
    let mut path = standing.path.clone();
    if let Some(name) = new_name {
        path.set_file_name(format!("{name}.toml"));
        record.file.take_if(|link| link.path != path);
        record.name = name;
    }
    refuse_builtin(&path)?;
    let old = record.file.as_ref().map(|link| link.path.clone());
    let others = namesakes(record, &held.store.author_folder, &path);
    if let Some(other) = others.iter().find(|other| Some(*other) != old.as_ref()) {
        return Err(AppError::Conflict(taken(other)));
    }
    let mut form = Vec::new();
    if let Some(old) = &old {
        match (standing.saving, may_replace) {
            (DraftSaving::Conflict, false) => return Err(conflict(old)),
            (DraftSaving::Conflict, true) => {
                record.backup = Some(back_up(old, &held.store.backups(), &record.name)?);
            }
            _ => {}
        }
        form = OwnFile::read(old).ok().flatten().map(|file| file.bytes).unwrap_or_default();
    }
    let is_there = OwnFile::read(&path).is_ok_and(|it| it.is_some_and(|it| it.text == record.text));
    if !is_there {
        let is_own = old.as_ref() == Some(&path);
        let target = if is_own { behind_links(&path) } else { path.clone() };
        let replaces = is_own && standing.saving != DraftSaving::Gone;
        write(&target, &encoded_like(&form, &record.text), replaces).map_err(
            |error| match error.kind() {
                io::ErrorKind::AlreadyExists if path.symlink_metadata().is_ok() => {
                    AppError::Conflict(taken(&path))
                }
                _ => AppError::Conflict(format!(
                    "could not write {}: {error}; the draft is kept",
                    path.display()
                )),
            },
        )?;
    }
    record.file = Some(Link { path: path.clone(), text: record.text.clone() });
    record.is_named = true;
    held.commit()?;
    // Where case is ignored, two names can be one file.
    match old
        .filter(|old| old.canonicalize().is_ok_and(|old| Some(old) != path.canonicalize().ok()))
    {
        Some(old) => fs::remove_file(&old).map_err(|error| {
            let (path, old) = (path.display(), old.display());
            AppError::Conflict(format!("it was saved as {path}, but {old} is still there: {error}"))
        }),
        None => Ok(()),
    }
}

fn conflict(path: &Path) -> AppError {
    AppError::Conflict(format!(
        "{} was changed outside Tiltyard, and so was the draft; nothing was written. Take the \
         file's text, save under another name, or replace the file",
        path.display()
    ))
}

fn back_up(file: &Path, folder: &Path, name: &str) -> Result<PathBuf, AppError> {
    let moment = jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S%.3f");
    let backup = folder.join(format!("{name}-{moment}.toml"));
    let copy = || {
        fs::create_dir_all(folder)?;
        fs::copy(file, &backup)?;
        File::open(&backup)?.sync_all()
    };
    copy().map_err(|error| {
        AppError::Conflict(format!("{} stays, as no copy could be kept: {error}", file.display()))
    })?;
    Ok(backup)
}

/// So that a link stays a link, even while what it leads to is gone.
fn behind_links(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| Some(link.parent()?.join(link.read_link().ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(MOST_LINKS).last().unwrap_or_default()
}

/// In one move, and with the permissions that the file had, or that an editor would give it.
fn write(path: &Path, bytes: &[u8], replaces: bool) -> io::Result<()> {
    let folder = path.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let create = |path: &Path| File::create_new(path);
    let mut file = tempfile::Builder::new().make_in(folder, create)?;
    if replaces {
        let permissions = fs::metadata(path)?.permissions();
        if permissions.readonly() {
            return Err(io::Error::other("the file is read-only"));
        }
        file.as_file().set_permissions(permissions)?;
    }
    file.write_all(bytes)?;
    file.as_file().sync_all()?;
    if replaces { file.persist(path) } else { file.persist_noclobber(path) }?;
    crate::workspace::sync_folder(folder);
    Ok(())
}
