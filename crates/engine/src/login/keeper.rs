//! Keeps the actor logged in, unless they end or change the login themselves.

use std::time::{Duration, Instant};

use tiltyard_model::Exchange;

use super::SignIn;
use crate::exchanges::is_page;

/// Sites end idle sessions, Magento's admin after 15 minutes. Confirming one keeps it alive.
const IDLE: Duration = Duration::from_secs(300);

pub(crate) struct Keeper {
    /// The logins that are still as the attempt made them.
    pub kept: Vec<SignIn>,
    /// When to confirm them, if no page is asked for until then.
    due: Instant,
    /// Why the actor may have failed through no fault of their own.
    pub mishap: Option<String>,
}

impl Keeper {
    pub fn new(kept: Vec<SignIn>) -> Self {
        Self { kept, due: Instant::now() + IDLE, mishap: None }
    }

    pub fn due(&self) -> Option<Instant> {
        (!self.kept.is_empty()).then_some(self.due)
    }

    pub fn put_off(&mut self) {
        self.due = Instant::now() + IDLE;
    }

    pub fn note_requests(&mut self, requests: &[Exchange]) {
        self.kept.retain(|login| !requests.iter().any(|request| login.is_logout(&request.url)));
        if requests.iter().any(is_page) {
            self.put_off();
        }
    }

    /// An actor who types a password may be changing it, or logging in as someone else.
    pub fn note_password_typed(&mut self, url: &str) {
        self.kept.retain(|login| !login.serves(url));
    }
}
