//! A backend with a side door, through which a case can do what a person or the system would.

use std::sync::{Arc, OnceLock};

use async_trait::async_trait;
use tiltyard_browser::{
    Browser, BrowserError, Driver,
    driver::{ContextSpec, Event, Events, TabId},
};
use tokio::sync::{mpsc, watch};

/// Passes one context through unchanged.
pub struct Tap {
    browser: Arc<dyn Browser>,
    driver: OnceLock<Arc<dyn Driver>>,
    /// The tab that most recently got a document.
    newest: watch::Sender<Option<TabId>>,
}

impl Tap {
    pub fn new(browser: Arc<dyn Browser>) -> Self {
        Self { browser, driver: OnceLock::new(), newest: Default::default() }
    }

    pub fn driver_and_tab(&self) -> Option<(&dyn Driver, TabId)> {
        Some((self.driver.get()?.as_ref(), (*self.newest.borrow())?))
    }
}

#[async_trait]
impl Browser for Tap {
    fn describe(&self) -> String {
        self.browser.describe()
    }

    async fn open(&self, spec: ContextSpec) -> Result<(Arc<dyn Driver>, Events), BrowserError> {
        let (driver, mut events) = self.browser.open(spec).await?;
        let _ = self.driver.set(driver.clone());
        let (sender, passed_on) = mpsc::unbounded_channel();
        let newest = self.newest.clone();
        tokio::spawn(async move {
            while let Some((tab, event)) = events.recv().await {
                if let Event::Committed { .. } = event {
                    newest.send_replace(Some(tab));
                }
                let _ = sender.send((tab, event));
            }
        });
        Ok((driver, passed_on))
    }
}
