//! Finds a page check's page, and the value on it.

use serde_json::Value;
use tiltyard_browser::{BrowserError, Session};
use tiltyard_model::{Helper, Locator, PageChoice, PageProbe, Reading, Source, Task};

use super::{Readings, helpers};
use crate::{
    login::SignIn,
    side::{Side, SidePage, await_load, dismiss_dialogs, html},
};

/// The checks that can be read without acting on a page and without the actor's tabs.
pub(super) fn live_probes(task: &Task) -> Vec<(usize, &PageProbe)> {
    let stands_alone = |probe: &PageProbe| match probe.page {
        PageChoice::Url(_) | PageChoice::Helper(Helper::ShoppingLatestOrderUrl) => {
            probe.prepare.is_empty()
        }
        PageChoice::Last => asks_shop(probe),
        PageChoice::Helper(_) => false,
    };
    probes(task).filter(|(_, probe)| stands_alone(probe)).collect()
}

/// Reads a page again if it shows that one of `logins` has expired.
pub(super) async fn read_live(
    side: &Side,
    task: &Task,
    page: &SidePage,
    logins: &[SignIn],
) -> Readings {
    let mut readings = Readings::new();
    for (index, probe) in live_probes(task) {
        let read = async {
            if let Some(url) = address(side, page, &probe.page, "").await? {
                page.load(&url).await?;
                for login in logins {
                    if login.looks_lost(&page.session).await {
                        login.renew_if_expired(side, page).await?;
                        page.load(&url).await?;
                    }
                }
            }
            locate(side, &page.session, probe).await
        };
        readings.insert(index, read.await.map_or_else(Reading::Failed, Reading::Located));
    }
    readings
}

pub(super) fn probes(task: &Task) -> impl Iterator<Item = (usize, &PageProbe)> {
    task.checks.iter().enumerate().filter_map(|(index, check)| match &check.source {
        Source::Page(probe) => Some((index, probe)),
        _ => None,
    })
}

/// Its value comes from the shop's API, whatever the page.
pub(super) fn asks_shop(probe: &PageProbe) -> bool {
    matches!(
        probe.locator,
        Locator::Helper(
            Helper::ShoppingLatestReviewAuthor { .. } | Helper::ShoppingLatestReviewRating { .. }
        )
    )
}

pub(super) async fn address(
    side: &Side,
    page: &SidePage,
    choice: &PageChoice,
    current_url: &str,
) -> Result<Option<String>, String> {
    Ok(match choice {
        PageChoice::Last => None,
        PageChoice::Url(url) => Some(url.clone()),
        PageChoice::Helper(helper) => {
            let url = helpers::call(side, helper, current_url, None).await?;
            // An actor who ends outside the task's sites has left nothing to find there.
            Some(if page.gateway.allows()(&url) { url } else { "about:blank".into() })
        }
    })
}

pub(super) async fn locate(
    side: &Side,
    session: &Session,
    probe: &PageProbe,
) -> Result<Value, String> {
    dismiss_dialogs(session).await?;
    match &probe.locator {
        Locator::Document => Ok(html(session).await?.into()),
        Locator::Script(expression) => {
            prepare(session, &probe.prepare).await?;
            Ok(evaluate(session, expression).await?.unwrap_or_else(|| "".into()))
        }
        Locator::Helper(helper) => {
            let url = session.view().borrow().active_url().unwrap_or_default();
            Ok(helpers::call(side, helper, &url, Some(session)).await?.into())
        }
    }
}

/// `None` if the expression threw, which is an ordinary result: the element is not there.
pub(super) async fn evaluate(session: &Session, expression: &str) -> Result<Option<Value>, String> {
    match session.evaluate(expression).await {
        Ok(value) => Ok(Some(value)),
        Err(BrowserError::Script(_)) => Ok(None),
        Err(error) => Err(error.to_string()),
    }
}

async fn prepare(session: &Session, steps: &[String]) -> Result<(), String> {
    for step in steps {
        match session.evaluate(step).await {
            Ok(_) => {}
            Err(BrowserError::Script(_)) => break,
            Err(BrowserError::Navigated) => await_load(session).await?,
            Err(error) => return Err(error.to_string()),
        }
    }
    Ok(())
}
