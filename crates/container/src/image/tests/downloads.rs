use std::{fs, path::PathBuf, time::Duration};

use tempfile::TempDir;
use tiltyard_pack::Download;

use super::{
    Reports, assert_says,
    mirror::{Answer, Mirror},
    sha256, until,
};
use crate::{
    ContainerError,
    image::{Network, download::Downloads},
};

const PAGE: &[u8] = b"\xef\xbb\xbf\n<!DOCTYPE html><title>Sign in</title>";

struct Folder {
    root: TempDir,
    reports: Reports,
    network: Network,
    stall: Duration,
}

impl Folder {
    fn new() -> Self {
        let (root, stall) = (TempDir::new().unwrap(), Duration::from_secs(120));
        Self { root, reports: Reports::default(), network: Network::Online, stall }
    }

    async fn obtain(&self, file: &Download) -> Result<PathBuf, ContainerError> {
        let mut downloads = Downloads::new(self.root.path(), self.network);
        (downloads.stall, downloads.pause) = (self.stall, Duration::ZERO);
        downloads.obtain(file, &self.reports.reporter()).await
    }

    /// Also that nothing else is left in the folder.
    async fn assert_gives(&self, file: &Download, wanted: &[u8]) {
        let path = self.obtain(file).await.unwrap();
        assert!(fs::read(path).unwrap() == wanted, "the file has other bytes");
        assert_eq!(self.names(), ["site.tar"]);
    }

    /// Drops the job once it has so many bytes.
    async fn abandon(&self, file: &Download, bytes: u64) {
        let reached = async || self.reports.any(|told| told.bytes.is_some_and(|of| of.0 == bytes));
        tokio::select! {
            ended = self.obtain(file) => panic!("it ended with {ended:?}"),
            () = until("a part is there", reached) => {}
        }
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(self.root.path()).unwrap();
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect()
    }
}

fn content(seed: u32) -> Vec<u8> {
    (0..10_000u32).flat_map(|at| (at + seed).to_le_bytes()).collect()
}

fn at(mirrors: &[&Mirror]) -> Download {
    let urls = mirrors.iter().map(|mirror| mirror.url.clone()).collect();
    Download { file: "site.tar".into(), path: None, urls, sha256: None }
}

fn hashed(file: Download) -> Download {
    Download { sha256: Some(sha256(&content(0))), ..file }
}

#[tokio::test]
async fn a_file_is_downloaded_once_with_progress() {
    let (folder, mirror) = (Folder::new(), Mirror::start([Answer::of(&content(0))]).await);
    folder.assert_gives(&at(&[&mirror]), &content(0)).await;
    folder.assert_gives(&hashed(at(&[&mirror])), &content(0)).await;
    assert_eq!(mirror.asked("range"), [""]);
    for stage in ["Downloading site.tar", "Checking site.tar"] {
        assert!(
            folder.reports.any(|told| told.stage == stage && told.bytes == Some((40_000, 40_000)))
        );
    }
}

#[tokio::test]
async fn cuts_are_resumed_for_as_long_as_they_bring_more() {
    for validator in [("etag", "\"one\""), ("last-modified", "Tue, 01 Aug 2023 10:00:00 GMT")] {
        let answer = Answer { validator: Some(validator), ..Answer::of(&content(0)) };
        let mirror = Mirror::start([answer.cut(5000)]).await;
        Folder::new().assert_gives(&at(&[&mirror]), &content(0)).await;
        assert_eq!(mirror.asked("range")[..3], ["", "bytes=5000-", "bytes=10000-"]);
        assert_eq!(mirror.asked("if-range")[1..], [validator.1; 7]);
    }
}

#[tokio::test]
async fn a_later_job_resumes_from_the_same_mirror() {
    let answer = Answer::of(&content(0));
    let first = Mirror::start([Answer::status(404), answer.clone()]).await;
    let second = Mirror::start([answer.stalled(5000), answer]).await;
    let (folder, file) = (Folder::new(), at(&[&first, &second]));
    folder.abandon(&file, 5000).await;
    assert!(!folder.names().contains(&"site.tar".into()));
    folder.assert_gives(&file, &content(0)).await;
    assert_eq!(first.asked("range"), [""]);
    assert_eq!(second.asked("range"), ["", "bytes=5000-"]);
}

#[tokio::test]
async fn two_versions_of_a_file_are_never_joined() {
    let old = Answer::of(&content(1));
    let new = Answer { validator: Some(("etag", "\"two\"")), ..Answer::of(&content(0)) };
    let under = |validator, answer: &Answer| Answer { validator, ..answer.clone() };
    let weak = Some(("etag", "W/\"one\""));
    for (before, after) in [
        (old.clone(), new.clone()),
        (old.clone(), Answer { ignores_if_range: true, ..new.clone() }),
        (old.clone(), Answer { ignores_range: true, ..under(old.validator, &new) }),
        (under(None, &old), under(None, &new)),
        (under(weak, &old), under(weak, &new)),
        (old.clone(), Answer::of(&content(0)[..30_000])),
        (old.clone(), Answer::of(&content(0)[..3000])),
    ] {
        let mirror = Mirror::start([before.cut(5000), after.clone()]).await;
        Folder::new().assert_gives(&at(&[&mirror]), &after.body).await;
    }
}

#[tokio::test]
async fn another_mirror_goes_on_only_where_a_hash_proves_the_result() {
    for (start, hash, asked) in [
        (content(0), true, &["bytes=5000-"][..]),
        (content(1), true, &["bytes=5000-", ""]),
        (content(1), false, &[""]),
    ] {
        let first = Mirror::start([Answer::of(&start).cut(5000), Answer::status(403)]).await;
        let second = Mirror::start([Answer::of(&content(0))]).await;
        let file = if hash { hashed(at(&[&first, &second])) } else { at(&[&first, &second]) };
        Folder::new().assert_gives(&file, &content(0)).await;
        assert_eq!(second.asked("range"), asked);
    }
}

#[tokio::test]
async fn stalls_and_passing_faults_are_retried() {
    let answer = Answer::of(&content(0));
    let answers = [Answer::status(503), answer.stalled(5000), Answer::status(429), answer];
    let mirror = Mirror::start(answers).await;
    let folder = Folder { stall: Duration::from_secs(2), ..Folder::new() };
    folder.assert_gives(&at(&[&mirror]), &content(0)).await;
    assert!(folder.reports.told("it sent nothing for 2 s"));
    assert_eq!(mirror.asked("range").last().unwrap(), "bytes=5000-");
}

#[tokio::test]
async fn a_failure_names_each_mirrors_fault_and_keeps_the_part() {
    let endless = Answer { ignores_range: true, ..Answer::of(&content(0)).cut(5000) };
    let page = Answer { ignores_range: true, ..Answer::of(PAGE) };
    let mut mirrors = Vec::new();
    for answer in [endless, Answer::status(404), Answer::status(500), page, Answer::of(b"")] {
        mirrors.push(Mirror::start([answer]).await);
    }
    mirrors[1].url = mirrors[1].url.replace("//", "//me:hunter2@");
    let folder = Folder::new();
    let failed = folder.obtain(&at(&mirrors.iter().collect::<Vec<_>>())).await;
    let place = folder.root.path().join("site.tar").display().to_string();
    let faults = ["connection failed", "404", "500", "a web page", "empty", "are kept", &place];
    assert!(!assert_says(failed, &faults).contains("hunter2"));
    let asked: Vec<_> = mirrors.iter().map(|mirror| mirror.asked("range").len()).collect();
    assert_eq!(asked, [8, 1, 4, 1, 1]);
    assert_eq!(fs::read(place + ".part").unwrap(), content(0)[..5000]);
}

#[tokio::test]
async fn a_download_with_another_hash_is_not_kept() {
    let (folder, mirror) = (Folder::new(), Mirror::start([Answer::of(&content(1))]).await);
    let failed = folder.obtain(&hashed(at(&[&mirror]))).await;
    assert_says(failed, &[&sha256(&content(0)), &sha256(&content(1))]);
    assert_eq!(folder.names(), [""; 0]);
}

#[tokio::test]
async fn a_file_too_large_for_the_disk_is_refused_before_it_is_written() {
    let huge = Answer { claimed_bytes: Some(1 << 60), ..Answer::of(&content(0)) };
    let (folder, mirror) = (Folder::new(), Mirror::start([huge]).await);
    assert_says(folder.obtain(&at(&[&mirror])).await, &["1152921504.6 GB more", "free some space"]);
    assert_eq!(folder.names(), [""; 0]);
}

#[tokio::test]
async fn two_jobs_share_one_download() {
    let answer = Answer::of(&content(0)).stalled(5000);
    let (folder, mirror) = (Folder::new(), Mirror::start([answer.clone()]).await);
    let file = at(&[&mirror]);
    let (one, two, ()) = tokio::join!(folder.obtain(&file), folder.obtain(&file), async {
        until("one waits", async || folder.reports.told("Waiting")).await;
        answer.gate.unwrap().notify_one();
    });
    assert_eq!(one.unwrap(), two.unwrap());
    folder.assert_gives(&file, &content(0)).await;
    assert_eq!(mirror.asked("range"), [""]);
}

#[tokio::test]
async fn offline_only_a_file_that_is_there_is_used_and_never_removed() {
    let mirror = Mirror::start([Answer::of(&content(0))]).await;
    let folder = Folder { network: Network::Offline, ..Folder::new() };
    let (file, place) = (hashed(at(&[&mirror])), folder.root.path().join("site.tar"));
    assert_says(folder.obtain(&file).await, &["TILTYARD_OFFLINE", place.to_str().unwrap()]);
    assert_says(folder.obtain(&at(&[])).await, &["no address", place.to_str().unwrap()]);
    for (bytes, flaw) in [(&content(1)[..], "SHA-256"), (PAGE, "a web page")] {
        fs::write(&place, bytes).unwrap();
        assert_says(folder.obtain(&file).await, &[flaw, "replace or delete it"]);
        assert_eq!(fs::read(&place).unwrap(), bytes);
    }
    fs::write(&place, content(0)).unwrap();
    folder.assert_gives(&file, &content(0)).await;
    assert_eq!(mirror.asked("range"), [""; 0]);
}

#[tokio::test]
async fn a_file_given_by_path_is_used_where_it_is() {
    let (folder, elsewhere) = (Folder::new(), TempDir::new().unwrap());
    let path = elsewhere.path().join("my site.tar");
    let file = Download { path: Some(path.clone()), ..at(&[]) };
    assert_says(folder.obtain(&file).await, &["my site.tar", "correct its path"]);
    fs::write(&path, content(0)).unwrap();
    assert_eq!(folder.obtain(&file).await.unwrap(), path);
    assert_eq!(folder.names(), [""; 0]);
}
