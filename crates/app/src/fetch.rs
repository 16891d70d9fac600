//! Downloads WebArena's task file, of which Tiltyard ships no copy.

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
const WEBARENA_SHA256: &str = "7b50386fd69163dbc05d615d834df4c6ed2c35596e97a1b10d17451c02537652";

/// The file has under a megabyte.
const MAX_BYTES: usize = 8 << 20;
const SILENCE_DEADLINE: Duration = Duration::from_secs(30);

/// Saves it in the data folder only if its hash is the official file's. A good copy is kept.
pub async fn fetch_webarena(data: &Path, url: &str) -> Result<PathBuf, AppError> {
    let path = webarena_path(data);
    if std::fs::read(&path).is_ok_and(|saved| sha256(&saved) == WEBARENA_SHA256) {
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
    if hash != WEBARENA_SHA256 {
        return Err(AppError::Unavailable(format!(
            "{url} is not WebArena's official task file: its SHA-256 is {hash}, not {WEBARENA_SHA256}. \
             Nothing was saved"
        )));
    }
    write_whole(&path, &bytes)?;
    Ok(path)
}

pub(crate) fn webarena_path(data: &Path) -> PathBuf {
    task_folder(data).join("webarena.json")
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

fn sha256(bytes: &[u8]) -> String {
    hex::encode(Sha256::digest(bytes))
}
