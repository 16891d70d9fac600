//! What the harness does between an action and its observation when a site fails or a login ends.

use std::time::Instant;

use tiltyard_browser::Action;
use tiltyard_model::Exchange;

use super::life::{Done, Life};
use crate::{
    exchanges::{REDACTED, actor_wrote, header, is_page, is_tabs_page, is_write, same_page},
    login::SignIn,
    secrets::Secrets,
    side::await_load,
};

const WRITE_LOST: &str =
    "the login had expired, so the site may not have taken this; it is renewed, so do it again";

enum Renewal {
    NotNeeded,
    Done,
    Failed(String),
}

fn change_lost(login: &SignIn) -> String {
    format!(
        "the login to `{}` expired, and a change that the actor sent may be lost. Start the task \
         again, and if it recurs let the site keep its sessions for longer",
        login.site
    )
}

impl Life {
    /// The cause, if the latest step met a site that is broken.
    pub(super) async fn site_fault(&mut self) -> Option<String> {
        let since = Instant::now();
        let outage = self.lookout.outage(&self.side).await;
        self.clock.excuse(since);
        outage.or_else(|| self.lookout.failure())
    }

    pub(super) fn note_typing(&mut self, done: &Done) {
        let types = done.action.as_ref().is_some_and(|action| Secrets::mask(action) != *action);
        if types && done.target.as_ref().is_some_and(|target| target.secret) {
            self.keeper.note_password_typed(&self.last.url);
        }
    }

    /// Renews a login that this step shows to have expired. True if the page may have changed.
    pub(super) async fn keep_logged_in(&mut self, done: &mut Done) -> bool {
        self.keeper.note_requests(self.lookout.requests());
        let mut renewed = false;
        for login in self.keeper.kept.clone() {
            let requests = self.lookout.requests().iter().filter(|it| login.serves(&it.url));
            let requests: Vec<_> = requests.cloned().collect();
            let was_refused = requests.iter().any(|it| matches!(it.status, Some(401 | 403)));
            let is_new = requests.iter().any(|it| is_page(it) || is_write(it));
            if !(was_refused || is_new && login.looks_lost(&self.session).await) {
                continue;
            }
            let (since, shown) = (Instant::now(), self.active_url());
            let renewal = self.renew(&login).await;
            let has_expired = !matches!(renewal, Renewal::NotNeeded);
            match renewal {
                Renewal::NotNeeded => {}
                Renewal::Failed(cause) => self.keeper.mishap = Some(cause),
                Renewal::Done => {
                    renewed = true;
                    if actor_wrote(&requests) {
                        done.error = Some(WRITE_LOST.into());
                        self.keeper.mishap = Some(change_lost(&login));
                    }
                    // A person may have gone on meanwhile.
                    if self.active_url() == shown {
                        self.return_to_page(&login, &requests, &shown).await;
                    }
                }
            }
            if has_expired || !self.is_persons() {
                self.clock.excuse(since);
            }
        }
        renewed
    }

    /// No page has been asked for in a long while.
    pub(super) async fn keep_logins_alive(&mut self) {
        self.keeper.note_requests(self.lookout.requests());
        let since = Instant::now();
        for login in self.keeper.kept.clone() {
            // If this fails, the next page shows whether it matters.
            self.renew(&login).await;
        }
        if !self.is_persons() {
            self.clock.excuse(since);
        }
        self.keeper.put_off();
    }

    /// The cause, if the actor sent a change and a login turns out to have ended unnoticed. No
    /// step shows that where a script sends the change, or the login page is slow to come.
    pub(super) async fn unnoticed_expiry(&mut self) -> Option<String> {
        self.lookout.last_write()?;
        for login in self.keeper.kept.clone() {
            // If a new login is not confirmed either, the actor may have changed the account.
            if matches!(self.renew(&login).await, Renewal::Done) {
                return Some(change_lost(&login));
            }
        }
        None
    }

    async fn renew(&mut self, login: &SignIn) -> Renewal {
        // That is a logout of the actor's own.
        if self.session.have_guests_changed_cookies() {
            return Renewal::NotNeeded;
        }
        // If it cannot be told, the site is at fault, which is found out elsewhere.
        if login.holds_for(&self.side, &self.session).await != Ok(false) {
            return Renewal::NotNeeded;
        }
        let cookies = login.again(&self.side).await;
        // A person may have logged out meanwhile.
        let open = self.lookout.gateway.traffic().borrow().open.clone();
        let ended = self.lookout.requests().iter().map(|request| &request.url);
        if open.iter().map(|request| &request.url).chain(ended).any(|url| login.is_logout(url)) {
            return Renewal::NotNeeded;
        }
        let set = async { self.session.set_cookies(&cookies?).await.map_err(|it| it.to_string()) };
        set.await.map_or_else(Renewal::Failed, |()| Renewal::Done)
    }

    /// Shows the page that the actor had asked for. A form is never sent again.
    async fn return_to_page(&self, login: &SignIn, requests: &[Exchange], shown: &str) {
        let wanted = match requests.iter().find(|it| is_tabs_page(it)) {
            Some(page) if !is_write(page) => Some(page.url.as_str()),
            // What the site answered to a form may still hold what was typed.
            Some(form) if login.asks_password(&self.session).await => {
                header(&form.request_headers, "referer")
            }
            _ => None,
        };
        let Some(wanted) = wanted.filter(|url| !url.contains(REDACTED)) else { return };
        let was_form = requests.iter().any(|it| is_tabs_page(it) && is_write(it));
        let action = match same_page(wanted, shown) && !was_form {
            true => Action::Reload,
            false => Action::Goto(wanted.to_owned()),
        };
        // A page that breaks here is found out by the observation that follows.
        if self.session.act(&action).await.is_ok() {
            let _ = await_load(&self.session).await;
        }
    }
}
