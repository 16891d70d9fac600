//! One attempt's tabs: acting, settling, observing and recording, the same on every backend.

mod outcome;

use std::{net::SocketAddr, path::PathBuf, sync::Arc, time::Instant};

pub use outcome::{Acted, ActionError, Target};
use tiltyard_model::{Cookie, Geolocation, Observation, Observe, Tab, Traffic, Viewport};
use tokio::sync::{mpsc, watch};

use crate::{
    Action, Browser, BrowserError,
    driver::{Dialog, Presence},
};

#[derive(Clone)]
pub struct SessionSpec {
    pub proxy: SocketAddr,
    pub traffic: watch::Receiver<Traffic>,
    pub allows: Arc<dyn Fn(&str) -> bool + Send + Sync>,
    pub viewport: Viewport,
    pub cookies: Vec<Cookie>,
    pub geolocation: Option<Geolocation>,
    pub presence: Presence,
    pub uploads: Option<PathBuf>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct View {
    pub tabs: Vec<Tab>,
    pub can_go_back: bool,
    pub can_go_forward: bool,
    pub loading: bool,
    pub dialog: Option<Dialog>,
    pub notice: Option<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Recorded {
    Step { action: Action, target: Option<Target>, at: Instant },
    Shortcut(Shortcut),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Shortcut {
    Find,
    Address,
    NewTab,
    CloseTab,
    NextTab,
    PreviousTab,
    Back,
    Forward,
    Reload,
}

pub struct Session {
    view: watch::Sender<View>,
}

impl Session {
    pub async fn open(_: &dyn Browser, _: SessionSpec, _: &[String]) -> Result<Self, BrowserError> {
        Err(BrowserError::Gone)
    }
    pub async fn act(&self, _: &Action) -> Result<Acted, BrowserError> {
        Err(BrowserError::Gone)
    }
    pub async fn settle(&self) -> Result<bool, BrowserError> {
        Err(BrowserError::Gone)
    }
    pub async fn observe(&self, _: Observe) -> Result<Observation, BrowserError> {
        Err(BrowserError::Gone)
    }
    pub async fn evaluate(&self, _: &str) -> Result<serde_json::Value, BrowserError> {
        Err(BrowserError::Gone)
    }
    pub fn view(&self) -> watch::Receiver<View> {
        self.view.subscribe()
    }
    pub fn recorded(&self) -> Option<mpsc::UnboundedReceiver<Recorded>> {
        None
    }
    pub async fn flush_recording(&self) {}
    pub async fn find(&self, _text: &str, _backwards: bool) -> Result<u32, BrowserError> {
        Err(BrowserError::Gone)
    }
    pub async fn cookies(&self, _urls: &[String]) -> Result<Vec<Cookie>, BrowserError> {
        Err(BrowserError::Gone)
    }
    pub async fn close(&self) {}
}
