//! The headless Chromium backend: one process, and a browser context for each attempt.

mod connection;
mod context;
mod guests;
mod input;
mod launch;
mod network_changes;
mod profile;
mod router;
mod tab;
#[cfg(test)]
mod tests;

use std::{path::PathBuf, sync::Arc, time::Duration};

use async_trait::async_trait;
use parking_lot::Mutex;
use tokio::time::timeout;

pub use self::guests::GuestChromium;
use self::{context::ChromiumDriver, launch::Process};
use crate::{
    BrowserError,
    driver::{Browser, ContextSpec, Driver, Events},
};

/// A process that takes this long over a new context would spoil every later attempt too.
const FROZEN_AFTER: Duration = Duration::from_secs(45);

/// The process starts on first use, and quits once this and all its contexts are dropped or this
/// program ends in any way.
pub struct Chromium {
    program: PathBuf,
    process: tokio::sync::Mutex<Option<Arc<Process>>>,
    description: Mutex<String>,
}

impl Chromium {
    /// Finds the program: `setting` if there is one, or else by its usual names.
    pub fn new(setting: Option<PathBuf>) -> Result<Self, BrowserError> {
        Ok(Self {
            program: launch::find(setting)?,
            process: tokio::sync::Mutex::default(),
            description: Mutex::new("chromium".into()),
        })
    }

    /// Starts it ahead of the first context. From then on [`Browser::describe`] has the version.
    pub async fn start(&self) -> Result<(), BrowserError> {
        self.running().await.map(drop)
    }

    async fn running(&self) -> Result<Arc<Process>, BrowserError> {
        let mut slot = self.process.lock().await;
        if let Some(process) = slot.as_ref().filter(|process| process.connection.is_open()) {
            return Ok(process.clone());
        }
        let process = Arc::new(Process::start(&self.program).await?);
        *self.description.lock() = format!("chromium {}", process.version);
        Ok(slot.insert(process).clone())
    }
}

#[async_trait]
impl Browser for Chromium {
    fn describe(&self) -> String {
        self.description.lock().clone()
    }

    async fn open(&self, spec: ContextSpec) -> Result<(Arc<dyn Driver>, Events), BrowserError> {
        let process = self.running().await?;
        match timeout(FROZEN_AFTER, ChromiumDriver::open(process.clone(), spec.clone())).await {
            // It had died, and this was the first that we heard of it.
            Ok(Err(BrowserError::Gone)) => {}
            Ok(opened) => return opened,
            Err(_) => process.dismiss(),
        }
        ChromiumDriver::open(self.running().await?, spec).await
    }
}
