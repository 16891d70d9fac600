//! Uploads, which can take files from the attempt's upload folder and from nowhere else.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use serde_json::json;

use super::{
    ActionError,
    act::Step,
    link::{Halt, promptly},
    state::Arrival,
};
use crate::{
    action::Place,
    driver::{Button, Key},
};

const CHOOSER_PATIENCE: Duration = Duration::from_secs(3);

impl Step<'_> {
    pub async fn upload(&mut self, on: Place, names: &[String]) -> Result<(), Halt> {
        let (link, tab) = (self.link, self.tab);
        let folder = link.spec.uploads.as_deref();
        let files = names.iter().map(|name| find_file(folder, name));
        let files = files.collect::<Result<Vec<_>, _>>()?;
        let at = match on {
            Place::Point(at) => Some(self.inside(at)?),
            Place::Node(id) => self.prepare("upload", id, json!({})).await?.point(),
        };
        match at {
            Some(at) => self.click(at, Button::Left, 1).await?,
            None => self.tap(Key::Char(' ')).await?,
        }
        let opened = |state: &super::State| state.tab(tab).ok().and_then(|tab| tab.chooser);
        link.within(CHOOSER_PATIENCE, |state| opened(state).is_some()).await;
        let takes_several = link.read(opened).ok_or(ActionError::NoFileChooser)?;
        if files.len() > 1 && !takes_several {
            return Err(ActionError::OnlyOneFile.into());
        }
        link.update_tab(tab, |tab| tab.chooser = None);
        self.deliver(link.driver.choose_files(tab, files), Some(Arrival::Files)).await
    }

    /// Cancels a chooser that an earlier click opened.
    pub async fn dismiss_chooser(&self) {
        if self.link.update_tab(self.tab, |tab| tab.chooser.take()).flatten().is_some() {
            let _ = promptly(self.link.driver.choose_files(self.tab, Vec::new())).await;
        }
    }
}

/// Whether an agent with this upload folder could upload the file.
pub fn can_upload(folder: &Path, name: &str) -> bool {
    find_file(Some(folder), name).is_ok()
}

/// Links are followed before the check, so that none leads out of the folder.
fn find_file(folder: Option<&Path>, name: &str) -> Result<PathBuf, ActionError> {
    let folder = folder.and_then(|folder| folder.canonicalize().ok());
    let find = |name: &str| {
        let folder = folder.as_ref()?;
        let file = folder.join(name).canonicalize().ok()?;
        (file.starts_with(folder) && file.is_file()).then_some(file)
    };
    find(name).ok_or_else(|| {
        let entries = folder.iter().filter_map(|folder| folder.read_dir().ok()).flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        let mut files: Vec<_> = names.filter(|name| find(name).is_some()).collect();
        files.sort();
        ActionError::NoSuchFile { name: name.into(), files }
    })
}
