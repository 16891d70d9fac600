//! Taking turns on an attached site, among all of this user's processes.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Read, Write},
    sync::LazyLock,
    time::Duration,
};

use sha2::{Digest, Sha256};

use crate::{
    HostError,
    site::{Kind, Site},
};

const POLL: Duration = Duration::from_millis(50);

/// Left in the lock file to say that this process was the last on the site, and changed nothing.
static CLEAN_MARK: LazyLock<String> = LazyLock::new(|| uuid::Uuid::new_v4().to_string());

/// The system ends it however the process ends.
pub(crate) struct Turn {
    lock: File,
    /// The site is as its reset left it. The next turn hears of that.
    pub is_clean: bool,
}

impl Turn {
    pub async fn take(site: &Site) -> Result<Self, HostError> {
        let take = async {
            let mut lock = wait_for_lock(site).await?;
            let mut mark = String::new();
            lock.read_to_string(&mut mark)?;
            lock.set_len(0)?;
            io::Result::Ok(Self { lock, is_clean: mark == *CLEAN_MARK })
        };
        take.await.map_err(|cause| HostError::Turn { site: site.name.clone(), cause })
    }

    /// Resolves when nobody has a turn. If that cannot be told, taking one will say why.
    pub async fn wait_until_free(site: &Site) {
        if let Ok(lock) = wait_for_lock(site).await {
            lock.unlock().ok();
        }
    }

    /// Resets the site unless it is clean. A reset cannot be called back, and would wipe what the
    /// next attempt does, so it keeps the turn to its end even if nobody waits for it.
    pub async fn cleaned(mut self, site: &Site) -> Result<Self, HostError> {
        let reset = match &site.kind {
            Kind::Attached { reset: Some(reset), .. } if !self.is_clean => reset.clone(),
            _ => return Ok(self),
        };
        let (name, site) = (site.name.clone(), site.clone());
        let resetting = tokio::spawn(async move {
            reset.run(&site).await?;
            self.is_clean = true;
            Ok(self)
        });
        resetting.await.map_err(|end| HostError::Reset { site: name, problem: end.to_string() })?
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        if self.is_clean {
            // Without the mark the site is only reset once more.
            self.lock.write_all(CLEAN_MARK.as_bytes()).ok();
        }
        // Closing is not enough while a child that is being started holds a copy of the handle.
        self.lock.unlock().ok();
    }
}

async fn wait_for_lock(site: &Site) -> io::Result<File> {
    let folder = dirs::cache_dir().unwrap_or_else(std::env::temp_dir).join("tiltyard/turns");
    fs::create_dir_all(&folder)?;
    let name = hex::encode(&Sha256::digest(format!("{} {}", site.name, site.address))[..16]);
    let lock = File::options().read(true).append(true).create(true).open(folder.join(name))?;
    loop {
        match lock.try_lock() {
            Ok(()) => return Ok(lock),
            Err(TryLockError::WouldBlock) => tokio::time::sleep(POLL).await,
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
}
