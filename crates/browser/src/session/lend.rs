//! Lends a watched agent's tabs to the person at the window, and takes them back.

use std::time::Duration;

use serde_json::Value;
use tokio::time::{Instant, timeout_at};

use super::{
    Session,
    input::Hands,
    link::{Link, promptly},
};
use crate::{BrowserError, driver::World};

/// A page that is slower still hears of the change before it gets any input.
const TELLING_PATIENCE: Duration = Duration::from_secs(2);

impl Session {
    /// From now on the tabs take the real mouse and keyboard, and [`Session::recorded`] tells what
    /// is done with them. If it fails, the agent still has them.
    pub async fn lend_to_person(&self) -> Result<(), BrowserError> {
        // Releasing what the agent holds down could complete a click, so it is only forgotten.
        *self.hands.lock().await = Hands::default();
        self.dismiss_choosers().await;
        self.link.tell_pages("lend", true.into()).await;
        self.link.catch_up(true).await;
        self.link.update(|state| state.lent = true);
        let lent = self.move_tabs(true).await;
        // Again, for a document that began between the two.
        self.link.tell_pages("lend", lent.is_ok().into()).await;
        self.link.update(|state| state.lent = lent.is_ok());
        lent
    }

    /// Locks the person out. Afterwards all that they did is in the recorder's channel.
    pub async fn take_back(&self) -> Result<(), BrowserError> {
        self.move_tabs(false).await?;
        self.flush_recording().await;
        self.link.tell_pages("lend", false.into()).await;
        self.link.catch_up(true).await;
        self.link.update(|state| state.lent = false);
        Ok(())
    }

    async fn move_tabs(&self, lent: bool) -> Result<(), BrowserError> {
        self.link.tell_pages("noteScroll", lent.into()).await;
        let moved = promptly(self.link.driver.set_lent(lent)).await;
        self.link.tell_pages("restoreScroll", lent.into()).await;
        moved
    }

    async fn dismiss_choosers(&self) {
        let open: Vec<_> = self.link.update(|state| {
            let tabs = state.tabs.iter_mut();
            tabs.filter_map(|tab| tab.chooser.take().map(|_| tab.id)).collect()
        });
        for tab in open {
            let _ = promptly(self.link.driver.choose_files(tab, Vec::new())).await;
        }
    }
}

impl Link {
    /// Past the link's guard, since a page behind a dialog must hear of it too, once that closes.
    pub async fn tell_pages(&self, method: &str, argument: Value) {
        const BODY: &str = "return globalThis.tiltyard?.(argument) ?? '';";
        let request = serde_json::json!([method, argument]).to_string();
        let (tabs, has_dialog): (Vec<_>, _) = self.read(|state| {
            (state.tabs.iter().map(|tab| tab.id).collect(), state.dialog().is_some())
        });
        let patience = if has_dialog { Duration::ZERO } else { TELLING_PATIENCE };
        let deadline = Instant::now() + patience;
        for tab in tabs {
            let told = self.driver.call(tab, World::Isolated, BODY, &request);
            let _ = timeout_at(deadline, told).await;
        }
    }
}
