//! Reads page checks as WebArena does: in order, each on the page that the last one went to.

use std::time::Duration;

use serde_json::Value;
use tiltyard_browser::{BrowserError, Session};
use tiltyard_model::{
    Evidence, Helper, Locator, Observe, PageChoice, PageProbe, Reading, Rules, Source, Task,
    Verdict,
};
use tokio::time::{Instant, sleep, sleep_until};

use super::{Readings, helpers};
use crate::side::{Side, active_url, dismiss_dialogs};

/// WebArena reads a page this long after it has loaded. A check that passes sooner does not wait.
const LATE_CONTENT: Duration = Duration::from_secs(3);
const REREAD_PAUSE: Duration = Duration::from_millis(200);

/// The checks that can be read without acting on a page and without the actor's tabs.
pub(super) fn live_probes(task: &Task) -> Vec<(usize, &PageProbe)> {
    let stands_alone = |probe: &PageProbe| {
        let own_page = matches!(
            probe.page,
            PageChoice::Url(_) | PageChoice::Helper(Helper::ShoppingLatestOrderUrl)
        );
        own_page && probe.prepare.is_empty()
    };
    probes(task).filter(|(_, probe)| stands_alone(probe)).collect()
}

pub(super) async fn read_live(side: &Side, task: &Task, session: &Session) -> Readings {
    let mut readings = Readings::new();
    for (index, probe) in live_probes(task) {
        let read = async {
            if let Some(url) = address(side, &probe.page, "").await? {
                side.load(session, &url).await?;
            }
            locate(side, session, probe).await
        };
        readings.insert(index, read.await.map_or_else(Reading::Failed, Reading::Located));
    }
    readings
}

/// Other pages open on the side with the actor's own cookies, which is what WebArena's checks see.
pub(super) async fn read_final(
    side: &Side,
    task: &Task,
    rules: Rules,
    actor: &Session,
    last_url: &str,
) -> Readings {
    let mut readings = Readings::new();
    let mut elsewhere: Option<Session> = None;
    let mut complete_at = Instant::now();
    for (index, probe) in probes(task) {
        let passes = |value: &Value| {
            let readings = [(index, Reading::Located(value.clone()))].into();
            let evidence = Evidence { readings, ..Evidence::default() };
            tiltyard_score::check(task, index, &evidence, rules).verdict == Verdict::Pass
        };
        let read = async {
            let here = elsewhere.as_ref().and_then(|session| active_url(&session.view().borrow()));
            if let Some(url) =
                address(side, &probe.page, here.as_deref().unwrap_or(last_url)).await?
            {
                let session = match elsewhere.take() {
                    Some(session) => session,
                    None => open_as(side, task, actor).await?,
                };
                side.load(elsewhere.insert(session), &url).await?;
                complete_at = Instant::now() + LATE_CONTENT;
            }
            if !probe.prepare.is_empty() {
                // These act on the page, so they get only one try.
                sleep_until(complete_at).await;
            }
            loop {
                let is_complete = Instant::now() >= complete_at;
                let value = locate(side, elsewhere.as_ref().unwrap_or(actor), probe).await?;
                // An empty value passes a check for absence only because nothing has come yet.
                if is_complete || value != "" && passes(&value) {
                    return Ok(value);
                }
                sleep(REREAD_PAUSE).await;
            }
        };
        readings.insert(index, read.await.map_or_else(Reading::Failed, Reading::Located));
    }
    if let Some(session) = elsewhere {
        session.close().await;
    }
    readings
}

fn probes(task: &Task) -> impl Iterator<Item = (usize, &PageProbe)> {
    task.checks.iter().enumerate().filter_map(|(index, check)| match &check.source {
        Source::Page(probe) => Some((index, probe)),
        _ => None,
    })
}

async fn open_as(side: &Side, task: &Task, actor: &Session) -> Result<Session, String> {
    let sites = task.sites.iter().chain(task.logins.iter().map(|login| &login.site));
    let mut urls: Vec<String> = sites.filter_map(|site| side.lease.address(site)).collect();
    urls.extend(probes(task).filter_map(|(_, probe)| match &probe.page {
        PageChoice::Url(url) => Some(url.clone()),
        _ => None,
    }));
    let cookies = actor.cookies(&urls).await.map_err(|error| error.to_string())?;
    side.open(cookies).await.map_err(|error| error.to_string())
}

async fn address(
    side: &Side,
    page: &PageChoice,
    current_url: &str,
) -> Result<Option<String>, String> {
    Ok(match page {
        PageChoice::Last => None,
        PageChoice::Url(url) => Some(url.clone()),
        PageChoice::Helper(helper) => {
            let url = helpers::call(side, helper, current_url, None).await?;
            // An actor who ends outside the task's sites has left nothing to find there.
            let allows = side.gateway().await.map_err(|error| error.to_string())?.allows();
            Some(if allows(&url) { url } else { "about:blank".into() })
        }
    })
}

async fn locate(side: &Side, session: &Session, probe: &PageProbe) -> Result<Value, String> {
    dismiss_dialogs(session).await?;
    match &probe.locator {
        Locator::Document => {
            let page = session.observe(Observe { html: true, ..Observe::default() }).await;
            Ok(page.map_err(|error| error.to_string())?.html.unwrap_or_default().into())
        }
        Locator::Script(expression) => {
            for step in &probe.prepare {
                if evaluate(session, step).await?.is_none() {
                    break;
                }
            }
            Ok(evaluate(session, expression).await?.unwrap_or_else(|| "".into()))
        }
        Locator::Helper(helper) => {
            let url = active_url(&session.view().borrow()).unwrap_or_default();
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
