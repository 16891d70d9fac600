//! A disk that can really be filled: a small tmpfs, in a mount namespace of the test's own.

use std::{
    fs::{self, File},
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
    process::Command,
};

use crate::support::skip_unless;

const IS_INSIDE: &str = "TILTYARD_TEST_HAS_OWN_MOUNTS";
const UNSHARE: [&str; 3] = ["--user", "--map-root-user", "--mount"];

/// Only a new process can enter a namespace, so the calling test is run again in one. True in that
/// run. The first has nothing left to do.
pub fn has_own_mounts() -> bool {
    if std::env::var_os(IS_INSIDE).is_some() {
        return true;
    }
    let mut trial = Command::new("unshare");
    trial.args(UNSHARE).args(["mount", "-t", "tmpfs", "none"]).arg(std::env::temp_dir());
    let is_allowed = trial.output().is_ok_and(|output| output.status.success());
    if skip_unless(is_allowed, "a full disk needs `unshare`, and leave to mount a tmpfs with it") {
        let mut again = Command::new("unshare");
        again.args(UNSHARE).arg(std::env::current_exe().unwrap()).env(IS_INSIDE, "1");
        let output =
            again.args(["--exact", std::thread::current().name().unwrap()]).output().unwrap();
        let printed =
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        assert!(output.status.success() && printed.contains(" 1 passed"), "{printed}");
    }
    false
}

pub struct SmallDisk(pub PathBuf);

impl SmallDisk {
    pub fn mount(folder: &Path) -> Self {
        assert!(std::env::var_os(IS_INSIDE).is_some(), "ask `has_own_mounts` first");
        fs::create_dir_all(folder).unwrap();
        let mut mount = Command::new("mount");
        assert!(
            mount
                .args(["-t", "tmpfs", "-o", "size=32m", "none"])
                .arg(folder)
                .status()
                .unwrap()
                .success()
        );
        Self(folder.to_owned())
    }

    pub fn fill(&self, but_for_kb: u64) {
        let mut ballast = File::create(self.0.join("ballast")).unwrap();
        let full =
            std::iter::repeat_with(|| ballast.write_all(&[1; 1 << 16])).find_map(Result::err);
        assert_eq!(full.unwrap().kind(), ErrorKind::StorageFull);
        ballast.set_len(ballast.metadata().unwrap().len() - but_for_kb * 1024).unwrap();
    }

    pub fn make_room(&self) {
        fs::remove_file(self.0.join("ballast")).unwrap();
    }
}

impl Drop for SmallDisk {
    fn drop(&mut self) {
        let _ = Command::new("umount").arg("--lazy").arg(&self.0).status();
    }
}
