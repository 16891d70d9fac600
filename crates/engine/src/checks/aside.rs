//! Reads checks that are not the attempt's own, for an author who is trying them out.

use std::sync::Arc;

use tiltyard_browser::Session;
use tiltyard_host::Sites;
use tiltyard_model::{Check, Evidence, PageChoice, Reading, Rules, Source, Task};

use super::{Aftermath, pages::probes, query_readings, state};
use crate::{
    EngineError, Setup,
    login::log_in,
    side::{Device, Side},
};

const TAKE_ENDED: &str = "the take has ended, and its pages with it";
const WOULD_ACT: &str = "its `prepare` would act on the open page, so only a proof reads it";
const DIALOG_OPEN: &str = "a dialog is open in the page";

/// What the task's checks read on fresh sites, after the login and on its start pages.
pub async fn read_fresh(
    sites: &Sites,
    task: Arc<Task>,
    setup: &Setup,
) -> Result<Evidence, EngineError> {
    let lease = sites.lease(&task, setup.suite.seed.unwrap_or_default()).await?;
    let (browser, viewport) = (setup.browser.clone(), setup.viewport);
    let device = Device { browser, viewport, geolocation: task.geolocation };
    let side = Arc::new(Side { lease, device });
    let Side { lease, device } = &*side;
    let cookies = log_in(lease, device, &task.logins).await?.cookies;
    let gateway = lease.gateway().await?;
    let spec = device.spec(&gateway, cookies);
    let session = Session::open(&*device.browser, spec, &task.start_urls).await?;
    let url = session.view().borrow().active_url().unwrap_or_default();
    let readings = Box::pin(aftermath(&side, &task, &session, &url).read()).await;
    session.close().await;
    lease.release().await;
    Ok(Evidence { answer: Some(String::new()), url: Some(url), readings, reason: None })
}

/// As at an attempt's end, but it leaves the actor's tab as it is.
pub(crate) async fn read_aside(
    side: &Arc<Side>,
    task: &Task,
    checks: &[Check],
    actor: Option<&Session>,
    url: String,
) -> Evidence {
    let mut task = Task { checks: checks.to_vec(), ..task.clone() };
    let has_dialog = actor.is_some_and(|actor| actor.view().borrow().dialog.is_some());
    let mut in_own_tab = true;
    let mut obstacles = Vec::new();
    for (index, probe) in probes(&task) {
        in_own_tab &= probe.page == PageChoice::Last;
        let obstacle = match actor {
            None => TAKE_ENDED,
            Some(_) if in_own_tab && has_dialog => DIALOG_OPEN,
            Some(_) if in_own_tab && !probe.prepare.is_empty() => WOULD_ACT,
            Some(_) => continue,
        };
        obstacles.push((index, Reading::Failed(obstacle.into())));
    }
    for (index, _) in &obstacles {
        // A source that takes no reading keeps the others in their places.
        task.checks[*index].source = Source::Answer;
    }
    let task = Arc::new(task);
    let mut readings = query_readings(side, &task).await;
    readings.extend(state::read(side, &task).await);
    if let Some(actor) = actor {
        readings.extend(aftermath(side, &task, actor, &url).read_pages().await);
    }
    readings.extend(obstacles);
    Evidence { answer: Some(String::new()), url: Some(url), readings, reason: None }
}

fn aftermath<'a>(
    side: &'a Arc<Side>,
    task: &'a Arc<Task>,
    actor: &'a Session,
    url: &'a str,
) -> Aftermath<'a> {
    let (rules, error_page, last_write) = (Rules::Fair, None, None);
    Aftermath { side, task, rules, actor, url, error_page, last_write, logins: &[] }
}
