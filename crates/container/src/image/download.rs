//! The downloads folder: which file to use, which mirror to ask, and when to give up.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use sha2::{Digest, Sha256};
use tiltyard_pack::Download;
use tokio::{fs::File, io::AsyncReadExt};

use super::{
    Network, Stage,
    disk::size,
    file_failure,
    lock::Lock,
    partial::Partial,
    transfer::{Setback, Transfer, without_login},
};
use crate::{ContainerError, Reporter};

/// Of one mirror, in a row, that bring nothing new.
const TRIES: u32 = 4;
/// The same once it has sent a part, which the next mirror may have to throw away.
const TRIES_WITH_A_PART: u32 = 7;
const CHUNK_BYTES: usize = 1 << 20;

pub(super) struct Downloads<'a> {
    folder: &'a Path,
    network: Network,
    /// How long a server may send nothing.
    pub stall: Duration,
    /// Before the first retry. It doubles with each that brings nothing new.
    pub pause: Duration,
}

impl<'a> Downloads<'a> {
    pub fn new(folder: &'a Path, network: Network) -> Self {
        Self { folder, network, stall: Duration::from_secs(60), pause: Duration::from_secs(1) }
    }

    pub async fn obtain(
        &self,
        file: &Download,
        report: &Reporter,
    ) -> Result<PathBuf, ContainerError> {
        let whole = self.place(file);
        if !whole.exists() && file.path.is_none() {
            if let Some(obstacle) = self.obstacle(file) {
                return Err(self.failure(file, obstacle, ""));
            }
            let stage = Stage::new(report, format!("Downloading {}", file.file));
            stage.tell(None, None);
            let _lock = Lock::take(self.folder, &format!("file {}", file.file), &stage).await?;
            if !whole.exists() {
                self.download(file, &stage).await?.finish(&whole).await?;
                return Ok(whole);
            }
        }
        match flaw(file, &whole, report).await? {
            None => Ok(whole),
            Some(flaw) => Err(ContainerError::Failed(format!(
                "{} is not the file that the pack asks for: {flaw}; replace or delete it, and try \
                 again",
                whole.display()
            ))),
        }
    }

    pub fn bytes_present(&self, file: &Download) -> u64 {
        let whole = fs::metadata(self.place(file));
        whole.map_or_else(|_| Partial::new(self.folder, &file.file).bytes(), |whole| whole.len())
    }

    fn place(&self, file: &Download) -> PathBuf {
        file.path.clone().unwrap_or_else(|| self.folder.join(&file.file))
    }

    fn obstacle(&self, file: &Download) -> Option<&'static str> {
        if file.urls.is_empty() {
            return Some("the pack gives no address for it; add one to `urls`");
        }
        let offline = "nothing is downloaded while TILTYARD_OFFLINE is set; unset it";
        (self.network == Network::Offline).then_some(offline)
    }

    fn failure(&self, file: &Download, cause: &str, details: &str) -> ContainerError {
        ContainerError::Failed(format!(
            "could not download {}: {cause}, or get the file yourself and put it at {}{details}",
            file.file,
            self.place(file).display()
        ))
    }

    async fn download(&self, file: &Download, stage: &Stage) -> Result<Partial, ContainerError> {
        let partial = Partial::new(self.folder, &file.file);
        // The mirror that a part came from goes first, since another may have to start afresh.
        let begun = partial.source().map(|source| source.url);
        let mut urls: Vec<_> = file.urls.iter().collect();
        urls.sort_by_key(|url| Some(without_login(url)) != begun);
        let mut details = String::new();
        for url in urls {
            let transfer = Transfer { file, url, partial: &partial, stage, stall: self.stall };
            match self.exhaust(&transfer).await {
                Ok(()) => return Ok(partial),
                Err(Setback::Local(error)) => return Err(error),
                Err(Setback::Passing(cause) | Setback::Lasting(cause)) => {
                    details += &format!("\n  {}: {cause}", without_login(url));
                }
            }
        }
        let kept = match partial.bytes() {
            0 => String::new(),
            bytes => format!(" (the {} so far are kept)", size(bytes)),
        };
        Err(self.failure(file, &format!("no address gave it; try again{kept}"), &details))
    }

    /// Asks one mirror for as long as that gets further.
    async fn exhaust(&self, transfer: &Transfer<'_>) -> Result<(), Setback> {
        let Transfer { file, url, partial, stage, .. } = *transfer;
        let (mut furthest, mut fruitless) = (0, 0);
        let mut inherited = partial.bytes() > 0;
        loop {
            let cause = match transfer.run().await {
                Ok(()) => {
                    let Some(flaw) = flaw(file, &partial.path, &stage.report).await? else {
                        return Ok(());
                    };
                    partial.discard()?;
                    // The fault may lie in what an earlier try, or another mirror, left.
                    if !std::mem::take(&mut inherited) {
                        return Err(Setback::Lasting(flaw));
                    }
                    furthest = 0;
                    continue;
                }
                Err(Setback::Passing(cause)) => cause,
                Err(other) => return Err(other),
            };
            let own = partial.source().is_some_and(|source| source.url == without_login(url));
            let reached = if own { partial.bytes() } else { 0 };
            fruitless = if reached > furthest { 0 } else { fruitless + 1 };
            furthest = furthest.max(reached);
            if fruitless >= if reached > 0 { TRIES_WITH_A_PART } else { TRIES } {
                return Err(Setback::Lasting(cause));
            }
            stage.tell(Some(&format!("Trying again, since {cause}")), None);
            tokio::time::sleep(self.pause * 2u32.pow(fruitless)).await;
        }
    }
}

/// Why the file at `path` cannot be the one that is meant.
async fn flaw(
    file: &Download,
    path: &Path,
    report: &Reporter,
) -> Result<Option<String>, ContainerError> {
    let unreadable = |error| file_failure("read", path, &error);
    let mut reader = File::open(path).await.map_err(unreadable)?;
    let total = reader.metadata().await.map_err(unreadable)?.len();
    let mut chunk = vec![0; CHUNK_BYTES];
    let mut read = reader.read(&mut chunk).await.map_err(unreadable)?;
    if is_stray_page(file, &chunk[..read]) {
        return Ok(Some("it is a web page".into()));
    }
    let Some(wanted) = &file.sha256 else { return Ok((total == 0).then(|| "it is empty".into())) };
    let stage = Stage::new(report, format!("Checking {}", file.file));
    let (mut hash, mut done) = (Sha256::new(), 0);
    while read > 0 {
        hash.update(&chunk[..read]);
        done += read as u64;
        stage.tell(None, Some((done, total)));
        read = reader.read(&mut chunk).await.map_err(unreadable)?;
    }
    let found = hex::encode(hash.finalize());
    let differs = !found.eq_ignore_ascii_case(wanted);
    Ok(differs.then(|| format!("its SHA-256 is {found}, not {wanted}")))
}

/// Hosts answer with a page, and status 200, to ask for a login or a click.
pub(super) fn is_stray_page(file: &Download, start: &[u8]) -> bool {
    let name = file.file.to_lowercase();
    let start = start.strip_prefix(b"\xef\xbb\xbf").unwrap_or(start).trim_ascii_start();
    let start = String::from_utf8_lossy(&start[..start.len().min(1024)]).to_lowercase();
    let page =
        start.starts_with('<') && (start.contains("<!doctype html") || start.contains("<html"));
    page && ![".html", ".htm", ".xhtml", ".php"].iter().any(|end| name.ends_with(end))
}
