//! Keeps the actor logged in, unless they end or change the login themselves.

use std::time::{Duration, Instant};

use tiltyard_browser::Session;
use tiltyard_model::{Exchange, Traffic};
use tokio::sync::watch;

use super::SignIn;
use crate::{exchanges::is_page, side::Side};

/// Sites end idle sessions, Magento's admin after 15 minutes. Confirming one keeps it alive.
const IDLE: Duration = Duration::from_secs(300);
/// For a pack that does not say how its site logs out.
const USUAL_LOGOUTS: [&str; 7] =
    ["logout", "log_out", "log-out", "logoff", "signout", "sign_out", "sign-out"];

pub(crate) struct Keeper {
    /// The logins that are still as the attempt made them.
    pub kept: Vec<SignIn>,
    /// When to confirm them, if no page is asked for until then.
    due: Instant,
    /// Why the actor may have failed through no fault of their own.
    pub mishap: Option<String>,
}

pub(crate) enum Renewal {
    NotNeeded,
    Done,
    Failed(String),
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
        self.kept.retain(|login| !requests.iter().any(|request| logs_out(login, &request.url)));
        if requests.iter().any(is_page) {
            self.put_off();
        }
    }

    /// An actor who types a password may be changing it, or logging in as someone else.
    pub fn note_password_typed(&mut self, url: &str) {
        self.kept.retain(|login| !login.serves(url));
    }

    /// Confirms the actor's own session on the side, and replaces it if it has expired.
    pub async fn renew(
        login: &SignIn,
        side: &Side,
        actor: &Session,
        traffic: watch::Receiver<Traffic>,
        has_logged_out: impl FnOnce() -> bool,
    ) -> Renewal {
        let holds = async {
            let cookies = actor.cookies(login.cookie_urls()).await;
            let page = side.open(cookies.map_err(|error| error.to_string())?).await?;
            let holds = login.holds(&page).await;
            page.close().await;
            holds
        };
        // If it cannot be told, the site is at fault, which is found out elsewhere.
        if holds.await != Ok(false) {
            return Renewal::NotNeeded;
        }
        let cookies = login.again(side).await;
        // A person goes on meanwhile.
        let is_leaving = traffic.borrow().open.iter().any(|open| logs_out(login, &open.url));
        if is_leaving || has_logged_out() {
            return Renewal::NotNeeded;
        }
        let set = async { actor.set_cookies(&cookies?).await.map_err(|error| error.to_string()) };
        set.await.map_or_else(Renewal::Failed, |()| Renewal::Done)
    }

    pub fn is_logout(login: &SignIn, request: &Exchange) -> bool {
        logs_out(login, &request.url)
    }
}

fn logs_out(login: &SignIn, url: &str) -> bool {
    let plain =
        |text| percent_encoding::percent_decode_str(text).decode_utf8_lossy().to_lowercase();
    let address = plain(url);
    login.serves(url)
        && match &login.form.logout {
            Some(part) => address.contains(&plain(part)),
            None => USUAL_LOGOUTS.iter().any(|part| address.contains(part)),
        }
}
