//! Faults of a browser that no step shows, and that would pass for the actor's failure.

use std::time::Duration;

use tiltyard_browser::{BrowserError, Session};
use tiltyard_model::Cookie;
use tokio::time::timeout;

/// No page can have this host.
const CANARY_HOST: &str = "canary.invalid";
/// For a page that seems hung.
const SECOND_CHANCE: Duration = Duration::from_secs(2);

/// A browser whose network process dies starts another without a word, and has lost its cookies.
pub(super) fn canary() -> Cookie {
    let [name, value, domain, path] = ["alive", "1", CANARY_HOST, "/"].map(String::from);
    Cookie { name, value, domain, path, http_only: true, secure: false }
}

/// Gives the cause if the browser is frozen, or has lost its [`canary`]. One with guests has none.
pub(super) async fn check(session: &Session, has_guests: bool) -> Result<(), String> {
    let cookies = session.cookies(&[format!("http://{CANARY_HOST}/")]).await;
    if cookies.map_err(|error| error.to_string())?.is_empty() && !has_guests {
        return Err(
            "the browser's network process crashed and its logins were lost, which is not \
                    counted against the actor; start the task again"
                .into(),
        );
    }
    Ok(())
}

/// A page is also silent while its machine is suspended or overloaded. Gives the cause if it was so.
pub(super) async fn doubt_hang(session: &Session) -> Option<String> {
    let answer = async {
        loop {
            match session.evaluate("0").await {
                Err(BrowserError::PageHung) => {}
                answer => return answer,
            }
        }
    };
    timeout(SECOND_CHANCE, answer).await.ok()?.ok()?;
    let cause = "the page was silent for a long time and then went on, which is not counted against \
                 the actor; start the task again, with fewer attempts at once if the machine is busy";
    Some(cause.into())
}
