//! Downloads the official task files, of which Tiltyard ships no copy.

use std::{
    error::Error,
    path::{Path, PathBuf},
    time::Duration,
};

use sha2::{Digest, Sha256};

use crate::{
    AppError,
    workspace::{task_folder, write_whole},
};

pub const WEBARENA_URL: &str = "https://raw.githubusercontent.com/web-arena-x/webarena/f62e0b99bc7d9e0cd996d0cf5ebb2225780ec279/config_files/test.raw.json";
pub const VERIFIED_URL: &str = "https://raw.githubusercontent.com/ServiceNow/webarena-verified/6473f72db5dcefc97b5725b59e734504edc28a21/assets/dataset/webarena-verified.json";

struct Official {
    /// What `--tasks` calls it. With `.json`, it names the copy in the data folder.
    name: &'static str,
    title: &'static str,
    sha256: &'static str,
}

const WEBARENA: Official = Official {
    name: "webarena",
    title: "WebArena's official task file",
    sha256: "7b50386fd69163dbc05d615d834df4c6ed2c35596e97a1b10d17451c02537652",
};
const VERIFIED: Official = Official {
    name: "webarena-verified",
    title: "WebArena-Verified's official task file",
    sha256: "d65275660814663375028e9017e1f929e3c38321041b125795e2713b52243d30",
};
const HARD: Official = Official {
    name: "webarena-verified-hard",
    title: "WebArena-Verified's official hard subset",
    sha256: "3b0a4df231bb5a0c642215e521c3fa97701a384f52a734dc2db8f617ad0591a7",
};
const ALL: [Official; 3] = [WEBARENA, VERIFIED, HARD];

/// Each file has under a megabyte.
const MAX_BYTES: usize = 8 << 20;
const SILENCE_DEADLINE: Duration = Duration::from_secs(30);

/// Saves it in the data folder only if its hash is the official file's. A good copy is kept.
pub async fn fetch_webarena(data: &Path, url: &str) -> Result<PathBuf, AppError> {
    WEBARENA.fetch(data, url).await
}

/// The same for Verified's task file, at `url`, and then for its hard subset, which is in
/// `subsets/` beside it as upstream has it, or right beside it.
pub async fn fetch_verified(data: &Path, url: &str) -> Result<[PathBuf; 2], AppError> {
    let tasks = VERIFIED.fetch(data, url).await?;
    let folder = url.rsplit_once('/').map_or(url, |(folder, _)| folder);
    let mut subset = HARD.fetch(data, &format!("{folder}/subsets/{}.json", HARD.name)).await;
    if subset.is_err() {
        subset = HARD.fetch(data, &format!("{folder}/{}.json", HARD.name)).await.or(subset);
    }
    let subset = subset.map_err(|error| {
        AppError::Unavailable(format!(
            "{error}\n\nnote: that is only the hard subset; `--tasks {}` works",
            VERIFIED.name
        ))
    })?;
    Ok([tasks, subset])
}

pub(crate) fn webarena_path(data: &Path) -> PathBuf {
    WEBARENA.path(data)
}

/// What `--tasks` calls the official file whose place in the data folder this is.
pub(crate) fn reserved_for(data: &Path, path: &Path) -> Option<&'static str> {
    ALL.iter().find(|file| file.path(data) == path).map(|file| file.name)
}

/// The official file, and not one of the user's that the app has kept under its name.
pub(crate) fn fetched_verified(data: &Path) -> Option<PathBuf> {
    VERIFIED.saved(data)
}

/// What `--tasks` calls this file, if it is a fetched one.
pub(crate) fn fetched_as(data: &Path, path: &Path) -> Option<&'static str> {
    reserved_for(data, path)
        .filter(|name| verified_source(data, name).is_none_or(|saved| saved.is_ok()))
}

/// The copy of the Verified file that `source` names, if it names one.
pub(crate) fn verified_source(data: &Path, source: &str) -> Option<Result<PathBuf, AppError>> {
    let file = [VERIFIED, HARD].into_iter().find(|file| file.name == source)?;
    match VERIFIED.saved(data).and(file.saved(data)) {
        Some(path) => Some(Ok(path)),
        None if Path::new(source).exists() => None,
        None => Some(Err(AppError::Input(format!(
            "{} has not been downloaded; run `tiltyard tasks fetch {}`, or give the path of \
             `{source}.json`",
            file.title, VERIFIED.name
        )))),
    }
}

impl Official {
    fn path(&self, data: &Path) -> PathBuf {
        task_folder(data).join(format!("{}.json", self.name))
    }

    fn saved(&self, data: &Path) -> Option<PathBuf> {
        let path = self.path(data);
        std::fs::read(&path).is_ok_and(|saved| sha256(&saved) == self.sha256).then_some(path)
    }

    async fn fetch(&self, data: &Path, url: &str) -> Result<PathBuf, AppError> {
        if let Some(path) = self.saved(data) {
            return Ok(path);
        }
        let bytes = download(url).await.map_err(|error| {
            let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
            let cause = causes.last().map(ToString::to_string).unwrap_or_default();
            AppError::Unavailable(format!(
                "could not download {url}: {cause}. Get the file another way and pass its path to `--tasks`"
            ))
        })?;
        let hash = sha256(&bytes);
        if hash != self.sha256 {
            return Err(AppError::Unavailable(format!(
                "{url} is not {}: its SHA-256 is {hash}, not {}. It was not saved",
                self.title, self.sha256
            )));
        }
        let path = self.path(data);
        write_whole(&path, &bytes)?;
        Ok(path)
    }
}

async fn download(url: &str) -> reqwest::Result<Vec<u8>> {
    let client =
        reqwest::Client::builder().connect_timeout(SILENCE_DEADLINE).read_timeout(SILENCE_DEADLINE);
    let mut response = client.build()?.get(url).send().await?.error_for_status()?;
    let mut bytes = Vec::new();
    while bytes.len() <= MAX_BYTES
        && let Some(chunk) = response.chunk().await?
    {
        bytes.extend_from_slice(&chunk);
    }
    Ok(bytes)
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}
