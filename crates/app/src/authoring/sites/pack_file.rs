//! A pack's file while it is edited. What someone else wrote meanwhile is never overwritten.

use std::{fs, io::ErrorKind, path::PathBuf};

use tiltyard_pack::Pack;
use tiltyard_scaffold::PackText;
use tiltyard_task::reading::TextFile;

use crate::{App, AppError, workspace::write_whole};

#[derive(Clone)]
pub(super) struct PackFile {
    pub path: PathBuf,
    pub text: PackText,
    /// Absent for a new file.
    before: Option<Vec<u8>>,
}

impl App {
    /// With `extend`, a shipped pack gets a file of the user's own that extends it.
    pub(super) fn pack_file(&self, name: &str, extend: bool) -> Result<PackFile, AppError> {
        let packs = self.containers.shelf.packs();
        let pack = packs.get(name)?;
        let Some(path) = pack.path.clone() else {
            let path = self.containers.shelf.folder.join(format!("{name}.toml"));
            return match extend {
                true => Ok(PackFile { path, text: PackText::extending(pack), before: None }),
                false => Err(AppError::Conflict(format!(
                    "`{name}` ships with Tiltyard and cannot be changed. Have {} made, which \
                     extends it (`--extend`)",
                    path.display()
                ))),
            };
        };
        let wrong = |why: String| AppError::Input(format!("{}: {why}", path.display()));
        let bytes = fs::read(&path).map_err(|error| wrong(error.to_string()))?;
        let file = TextFile::decode(path.display().to_string(), &bytes)?;
        let text = PackText::parse(&file.text).map_err(wrong)?;
        Ok(PackFile { path, text, before: Some(bytes) })
    }
}

impl PackFile {
    /// As it would read if it were saved now.
    pub fn pack(&self) -> Result<Pack, AppError> {
        let file = TextFile::decode(self.path.display().to_string(), self.text.text().as_bytes())?;
        Ok(Pack::read_as(&self.path, &file)?)
    }

    pub fn save(&self) -> Result<(), AppError> {
        self.pack()?;
        let now = match fs::read(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            read => Some(read.unwrap_or_default()),
        };
        if now != self.before {
            return Err(AppError::Conflict(format!(
                "{} was changed meanwhile, so nothing was written; try again",
                self.path.display()
            )));
        }
        let mut text = self.text.text();
        if now.is_some_and(|bytes| bytes.contains(&b'\r')) {
            text = text.replace('\n', "\r\n");
        }
        // A link may stand for a pack that is kept elsewhere.
        let path = self.path.canonicalize().unwrap_or_else(|_| self.path.clone());
        let mode = fs::metadata(&path).map(|about| about.permissions());
        write_whole(&path, text.as_bytes())?;
        mode.and_then(|mode| fs::set_permissions(&path, mode)).ok();
        Ok(())
    }
}
