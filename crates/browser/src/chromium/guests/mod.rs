//! Chromium for an agent that brings its own DevTools client. Chromium still has only its pipe: the
//! client talks to a socket of ours, and gets sessions of its own on that pipe.

mod commands;
mod deeds;
mod envelope;
mod socket;
mod switchboard;

use std::{path::PathBuf, sync::Arc};

use async_trait::async_trait;

pub(super) use self::{socket::open_door, switchboard::Switchboard};
use super::{context::ChromiumDriver, launch};
use crate::{
    BrowserError,
    driver::{Browser, ContextSpec, Driver, Events},
};

/// Starts a process for each context, which quits with it.
pub struct GuestChromium {
    program: PathBuf,
    side: Arc<dyn Browser>,
}

impl GuestChromium {
    /// `side` is the same program, for all that a guest must not see.
    pub fn new(setting: Option<PathBuf>, side: Arc<dyn Browser>) -> Result<Self, BrowserError> {
        Ok(Self { program: launch::find(setting)?, side })
    }
}

#[async_trait]
impl Browser for GuestChromium {
    fn describe(&self) -> String {
        self.side.describe()
    }

    async fn open(&self, spec: ContextSpec) -> Result<(Arc<dyn Driver>, Events), BrowserError> {
        ChromiumDriver::open(Arc::new(launch::Process::start(&self.program).await?), spec).await
    }

    fn away_from_guests(&self) -> Option<Arc<dyn Browser>> {
        Some(self.side.clone())
    }
}
