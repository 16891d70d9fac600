//! Writes the selected tasks as a file for another harness.

use std::{
    collections::BTreeMap,
    fs,
    io::{self, Write},
    os::unix::fs::PermissionsExt,
    path::Path,
    sync::Arc,
};

use serde_json::Value;
use tiltyard_export::{Candidate, Origin, translate, unchanged};
pub use tiltyard_export::{Export, PACK_SCHEMA, TEMPLATE_SCHEMA, TaskReport};
use tiltyard_model::{Rules, Task};

use crate::{AppError, Catalog, Options, audit::untouched_evidence};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TaskFormat {
    WebArena,
    Verified,
}

pub struct TaskExport<'a> {
    pub format: TaskFormat,
    pub out: &'a Path,
    pub replace: bool,
    /// Also write tasks that lose a deciding check, if doing nothing still fails them.
    pub partial: bool,
}

/// The file is written whole or not at all, and not if every task is left out.
pub async fn export_tasks(options: &Options, request: &TaskExport<'_>) -> Result<Export, AppError> {
    require_room(request)?;
    let catalog = Catalog::open(options).await?;
    let export = match (request.format, catalog.rules) {
        (TaskFormat::WebArena, Rules::Fair) => translated(&catalog, request.partial).await?,
        (TaskFormat::WebArena, Rules::Webarena) | (TaskFormat::Verified, Rules::Verified) => {
            let written = |id: &String| catalog.written.get_key_value(id);
            let tasks = catalog.tasks.iter().filter_map(|task| written(&task.id));
            unchanged(tasks.map(|(id, text)| (id.as_str(), text.as_str())))
        }
        (TaskFormat::WebArena, Rules::Verified) => {
            return Err(AppError::Input(
                "WebArena's format can express none of WebArena-Verified's checks, which read a \
                 JSON response and the browser's requests\n\nhint: `--format webarena-verified` \
                 writes these tasks unchanged, and `--tasks webarena` has their classic versions, \
                 under the same ids"
                    .into(),
            ));
        }
        (TaskFormat::Verified, _) => {
            return Err(AppError::Input(
                "only WebArena-Verified's own tasks can be written in its format\n\nhint: use \
                 `--format webarena`"
                    .into(),
            ));
        }
    };
    if export.written() > 0 {
        write(request, &export.text).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => is_there(request.out),
            _ => AppError::Failed(format!("could not write {}: {error}", request.out.display())),
        })?;
    }
    Ok(export)
}

async fn translated(catalog: &Catalog, partial: bool) -> Result<Export, AppError> {
    let untouched = untouched_evidence(catalog).await?;
    let candidates = catalog.tasks.iter().zip(&untouched).map(|(task, untouched)| Candidate {
        task,
        untouched,
        continues_a_chain: !catalog.rubric(&task.id).follows.is_empty(),
    });
    let origin = Origin {
        suite: &catalog.id,
        addresses: &catalog.sites.addresses(),
        built_in: &catalog.sites.builtin_addresses().into_keys().collect(),
    };
    Ok(translate(&Vec::from_iter(candidates), &origin, partial))
}

/// An exported task has no placeholder for a site that is not WebArena's. With that site anywhere
/// else its pages would be refused, and the actor would get the blame.
pub(crate) fn require_sites_in_place(
    tasks: &[Arc<Task>],
    written: &BTreeMap<String, String>,
    addresses: &BTreeMap<String, String>,
) -> Result<(), AppError> {
    for task in tasks {
        let Some(text) = written.get(&task.id).filter(|it| it.contains("\"tiltyard\"")) else {
            continue;
        };
        let entry: Value = serde_json::from_str(text).unwrap_or_default();
        for (site, now) in addresses {
            let then = entry["tiltyard"]["addresses"][site].as_str().unwrap_or(now);
            if then.trim_end_matches('/') != now.trim_end_matches('/') {
                return Err(AppError::Input(format!(
                    "task `{}` was exported with `{site}` at {then}, but that site is at {now}\n\n\
                     hint: replace the address throughout the file, or use the task's template",
                    task.id
                )));
            }
        }
    }
    Ok(())
}

/// Before the suite is opened, which can take seconds.
fn require_room(&TaskExport { out, replace, .. }: &TaskExport) -> Result<(), AppError> {
    if fs::metadata(out).is_ok_and(|found| !found.is_file()) {
        let message =
            format!("{} is not a plain file; name one, such as `tasks.json`", out.display());
        Err(AppError::Input(message))
    } else if !replace && fs::symlink_metadata(out).is_ok() {
        Err(is_there(out))
    } else {
        Ok(())
    }
}

fn is_there(path: &Path) -> AppError {
    AppError::Input(format!("{} is already there; add `--replace` to overwrite it", path.display()))
}

fn write(request: &TaskExport, text: &str) -> io::Result<()> {
    // A link stays one, and what it names is replaced.
    let path = request.out.canonicalize().or_else(|_| std::path::absolute(request.out))?;
    let folder = path.parent().unwrap_or(&path);
    fs::create_dir_all(folder).map_err(io::Error::other)?;
    // Less the user's umask. A temporary file is otherwise for its owner alone.
    let usual = fs::Permissions::from_mode(0o666);
    let mut file = tempfile::Builder::new().permissions(usual).tempfile_in(folder)?;
    if let Ok(old) = fs::metadata(&path) {
        file.as_file().set_permissions(old.permissions())?;
    }
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    let kept = if request.replace { file.persist(&path) } else { file.persist_noclobber(&path) };
    kept.map(drop).map_err(|failure| failure.error)
}
