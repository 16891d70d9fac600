//! The browsers of attempts whose agent brings its own DevTools client.

use std::sync::Arc;

use tiltyard_browser::{GuestChromium, driver::Presence};
use tiltyard_engine::Setup;
use tiltyard_model::{AttemptId, Turn};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::{App, AppError, Backend};

/// How many such attempts run at once. Each has a Chromium of its own.
pub const MAX_CDP_ATTEMPTS: usize = 8;

pub(crate) struct CdpRoom(Arc<Semaphore>);

impl Default for CdpRoom {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(MAX_CDP_ATTEMPTS)))
    }
}

impl App {
    /// Absent unless the attempt was begun with one.
    pub fn agent_cdp_url(&self, id: AttemptId) -> Option<String> {
        self.agents.attempt(id).ok()?.cdp_url().map(Into::into)
    }

    /// Keeps the turn's reasoning, tokens and cost for the next step. False if the attempt has ended.
    pub fn agent_report(&self, id: AttemptId, turn: Turn) -> Result<bool, AppError> {
        let attempt = self.agents.attempt(id)?;
        attempt.report(turn);
        Ok(!attempt.has_ended())
    }

    pub fn require_cdp(&self, is_watched: bool) -> Result<(), AppError> {
        let obstacle = match self.options.backend {
            _ if is_watched => {
                "a watched attempt runs in the window's webview; do without watching"
            }
            Backend::Webview => "Tiltyard was started with `--browser webview`; leave that out",
            _ => return Ok(()),
        };
        Err(AppError::Input(format!("a CDP address needs Chromium, but {obstacle}")))
    }

    /// The permit must be held until the attempt has ended.
    pub(crate) fn admit_cdp(&self, is_watched: bool) -> Result<OwnedSemaphorePermit, AppError> {
        self.require_cdp(is_watched)?;
        self.cdp_room.0.clone().try_acquire_owned().map_err(|_| {
            AppError::Busy(format!(
                "{MAX_CDP_ATTEMPTS} attempts with a CDP address are running; end or delete one, \
                 then try again"
            ))
        })
    }

    /// Gives each attempt a process of its own. Logins and checks stay in the shared one.
    pub(crate) async fn open_to_cdp(&self, setup: &mut Setup) -> Result<(), AppError> {
        let shared = self.browser(Presence::Offscreen).await?;
        let program = self.settings.lock().chromium.clone();
        setup.browser = Arc::new(GuestChromium::new(program, shared)?);
        Ok(())
    }
}
