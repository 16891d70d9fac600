//! The author's own folder, which templates are saved in.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::store::drafts_folder;
use crate::{App, AppError, default_data_folder, paths::pasted_path, workspace::write_whole};

const SETTING: &str = "folder.txt";

impl App {
    /// It is made by the first save.
    pub(crate) fn author_folder(&self) -> PathBuf {
        let data = &self.options.data;
        let chosen = fs::read_to_string(drafts_folder(data).join(SETTING)).unwrap_or_default();
        let usual = || {
            let is_usual = default_data_folder().is_ok_and(|usual| usual == *data);
            let at_home = dirs::home_dir().filter(|_| is_usual);
            at_home.map_or_else(|| data.join("my-tasks"), |home| home.join("tiltyard-tasks"))
        };
        let folder = if chosen.trim().is_empty() { usual() } else { chosen.trim().into() };
        std::path::absolute(&folder).unwrap_or(folder)
    }

    /// An empty text brings the usual one back. Drafts that have a file keep it.
    pub fn set_author_folder(&self, typed: &str) -> Result<(), AppError> {
        let folder = pasted_path(typed);
        if !folder.as_os_str().is_empty() {
            let shown = folder.display();
            if !folder.is_absolute() || typed.trim().contains(char::is_control) {
                return Err(AppError::Input(format!(
                    "`{shown}` is not a whole path; give one such as `~/my-tasks`"
                )));
            }
            if let Some(file) = folder.ancestors().find(|it| it.exists() && !it.is_dir()) {
                return Err(AppError::Input(format!("{} is not a folder", file.display())));
            }
            refuse_builtin(&folder)?;
        }
        let setting = drafts_folder(&self.options.data).join(SETTING);
        write_whole(&setting, format!("{}\n", folder.display()).as_bytes())?;
        self.authoring.tell();
        Ok(())
    }
}

/// Whether it is among the built-in templates, in a checkout of Tiltyard's source.
pub(super) fn is_builtin(path: &Path) -> bool {
    let real = path.ancestors().find_map(|known| known.canonicalize().ok()).unwrap_or_default();
    let is_suite = |folder: &Path| {
        folder.ends_with("tasks") && folder.with_file_name("crates/task/build.rs").exists()
    };
    real.ancestors().any(is_suite)
}

pub(super) fn refuse_builtin(path: &Path) -> Result<(), AppError> {
    if !is_builtin(path) {
        return Ok(());
    }
    Err(AppError::Input(format!(
        "{} is in the built-in suite, whose scores others compare theirs with; choose a folder of \
         your own",
        path.display()
    )))
}
