//! Notices when an editor, git or another Tiltyard changes a draft or its file.

use std::{
    fs,
    path::PathBuf,
    time::{Duration, SystemTime},
};

use super::store::DraftStore;
use crate::{App, threads::blocking};

const POLL: Duration = Duration::from_millis(500);

type Stamps = Vec<(PathBuf, Option<(u64, Option<SystemTime>)>)>;

#[derive(Clone, Default, PartialEq)]
struct Sight {
    stored: Stamps,
    linked: Stamps,
}

impl App {
    /// It never returns. The pages that it tells fetch their drafts, which takes the changes in.
    pub(crate) async fn watch_drafts(&self) {
        let mut seen: Option<Sight> = None;
        loop {
            let (store, before) = (self.draft_store(), seen.clone().unwrap_or_default());
            if let Ok(now) = blocking(move || look(&store, before)).await
                && seen.replace(now.clone()).is_some_and(|before| before != now)
            {
                self.authoring.tell();
            }
            tokio::time::sleep(POLL).await;
        }
    }
}

fn look(store: &DraftStore, before: Sight) -> Sight {
    let stored = stamps(store.stored_files());
    let linked = match stored == before.stored {
        true => before.linked.into_iter().map(|(path, _)| path).collect(),
        false => store.linked_files(),
    };
    Sight { stored, linked: stamps(linked) }
}

fn stamps(paths: Vec<PathBuf>) -> Stamps {
    let stamp = |path: &PathBuf| fs::metadata(path).ok().map(|it| (it.len(), it.modified().ok()));
    paths.into_iter().map(|path| (path.clone(), stamp(&path))).collect()
}
