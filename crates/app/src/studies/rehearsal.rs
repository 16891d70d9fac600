//! `study check`: goes through a study's tasks before anyone is invited.

use std::{
    collections::BTreeSet,
    sync::Arc,
    time::{Duration, Instant},
};

use futures_util::{StreamExt, stream};
use tiltyard_browser::driver::Presence;
use tiltyard_engine::{AttemptPlan, Engine, Setup, Terms, drive};
use tiltyard_model::{AttemptEnd, Expect, Reading, Reference, Task, TaskKind, Verdict};
use tiltyard_store::{Store, spoils};
use tokio_util::sync::CancellationToken;

use super::{Protocol, Rehearsal, RehearsedTask, Study};
use crate::{App, AppError, Catalog, views::BuiltinAgent};

struct Stage<'a> {
    app: &'a App,
    catalog: Arc<Catalog>,
    engine: Engine,
    setup: Setup,
}

struct Played {
    open: Duration,
    /// A site was attached with no reset.
    is_shared: bool,
    end: AttemptEnd,
}

impl App {
    /// Reports each task as it is done. Its attempts go to a scratch store, never to the history.
    /// Once cancelled, it ends with the tasks that are open.
    pub async fn rehearse(
        &self,
        study: &Study,
        jobs: usize,
        cancel: &CancellationToken,
        report: &(dyn Fn(&RehearsedTask) + Sync),
    ) -> Result<Rehearsal, AppError> {
        let (catalog, protocol) = (self.study_catalog(study).await?, &study.protocol);
        self.look_for_sites(&catalog, &catalog.tasks).await;
        // Participants get the webview, and their laptop may have no Chromium.
        let browser = match &self.webview {
            Some(webview) => webview.browser.clone(),
            None => self.browser(Presence::Offscreen).await?,
        };
        let mut setup = self.setup_in(browser, &catalog, "rehearsal", Presence::Offscreen);
        (setup.limits, setup.viewport) = (Default::default(), protocol.design.viewport);
        let scratch = tempfile::tempdir().map_err(|error| {
            AppError::Failed(format!("could not make a scratch folder: {error}"))
        })?;
        let engine = Engine { sites: catalog.sites.clone(), store: Store::open(scratch.path())? };
        let stage = Stage { app: self, catalog: catalog.clone(), engine, setup };

        let mut rehearsal = Rehearsal::default();
        let turns: Vec<_> =
            catalog.tasks.iter().map(|it| stage.task(it, protocol, cancel)).collect();
        let mut turns = stream::iter(turns).buffered(jobs.max(1));
        while let Some(task) = turns.next().await {
            task.iter().for_each(report);
            rehearsal.tasks.extend(task);
        }
        if cancel.is_cancelled() {
            return Err(AppError::Failed("the check was stopped before it was done".into()));
        }
        self.time_resets(&catalog, protocol, &mut rehearsal).await;
        let judged = catalog.tasks.iter().filter(|task| may_need_judge(task)).count();
        if judged > 0 && !self.scorer.lock().has_judge() {
            rehearsal.warnings.push(format!(
                "No judge is set, so some answers stay undecided. Tasks that may need one: {judged}."
            ));
        }
        rehearsal.ok = rehearsal.problems.is_empty() && rehearsal.tasks.iter().all(|task| task.ok);
        rehearsal.summary = summary(&rehearsal);
        Ok(rehearsal)
    }
}

impl Stage<'_> {
    async fn task(
        &self,
        task: &Arc<Task>,
        protocol: &Protocol,
        cancel: &CancellationToken,
    ) -> Option<RehearsedTask> {
        if cancel.is_cancelled() {
            return None;
        }
        let mut found = RehearsedTask {
            id: task.id.clone(),
            practice: protocol.practice.iter().any(|it| it.id == task.id),
            ok: false,
            problems: Vec::new(),
            logins: Vec::new(),
            open_seconds: None,
            solved: false,
        };
        if let Err(error) = self.examine(task, &mut found).await {
            found.problems.push(error.to_string());
        }
        found.ok = found.problems.is_empty();
        Some(found)
    }

    async fn examine(&self, task: &Arc<Task>, found: &mut RehearsedTask) -> Result<(), AppError> {
        self.app.require_sites(&self.catalog, task).await?;
        let idle = self.play(task, BuiltinAgent::Noop).await?;
        found.open_seconds = Some(idle.open.as_secs_f64());
        found.logins = task.logins.iter().map(|login| login.site.clone()).collect();
        for (&index, reading) in &idle.end.evidence.readings {
            if let (Reading::Failed(cause), Some(check)) = (reading, task.checks.get(index)) {
                found.problems.push(format!("the check `{}` cannot be read: {cause}", check.label));
            }
        }
        match idle.end.score.verdict {
            Verdict::Pass => found.problems.push("doing nothing passes".into()),
            Verdict::Undecided if found.problems.is_empty() && !may_need_judge(task) => {
                found.problems.push(format!("its checks cannot decide: {}", why_not(&idle.end)));
            }
            _ => {}
        }
        // On a site that nothing resets, the solution would do the participants' task for them.
        if task.solution.is_none() || idle.is_shared && task.kind == TaskKind::Change {
            return Ok(());
        }
        let end = self.play(task, BuiltinAgent::Solution).await?.end;
        found.solved = end.score.verdict == Verdict::Pass;
        if !found.solved {
            found.problems.push(format!("its solution does not pass: {}", why_not(&end)));
        }
        Ok(())
    }

    async fn play(&self, task: &Arc<Task>, agent: BuiltinAgent) -> Result<Played, AppError> {
        let actor = agent.actor(task, 0)?;
        let plan = AttemptPlan { task: task.clone(), slot: None, setup: self.setup.clone() };
        let terms = Terms::new(self.catalog.rubric(&task.id), Vec::new());
        let asked = Instant::now();
        let (attempt, first) = self.engine.start_with(&plan, &terms).await?;
        let open = asked.elapsed();
        let outcome = drive(&attempt, first, actor, Duration::ZERO).await?;
        if spoils(outcome.ending) {
            return Err(AppError::Failed(outcome.detail.unwrap_or_else(|| "it broke".into())));
        }
        let end = self.engine.store.attempt(attempt.id()).await?.and_then(|stored| stored.end);
        let end = end.ok_or_else(|| AppError::Failed("the attempt's end was not stored".into()))?;
        let is_shared = attempt.start().conditions.sites.iter().any(|site| site.shared_state);
        Ok(Played { open, is_shared, end })
    }
}

fn may_need_judge(task: &Task) -> bool {
    let is_fuzzy =
        |it: &Reference| matches!(it, Reference::FuzzyMatch(_) | Reference::Unachievable { .. });
    let mut expected = task.checks.iter().map(|check| &check.expect);
    expected.any(|it| matches!(it, Expect::StringMatch(all) if all.iter().any(is_fuzzy)))
}

fn why_not(end: &AttemptEnd) -> String {
    let unmet = end.score.checks.iter().filter(|check| check.verdict != Verdict::Pass);
    let unmet =
        unmet.map(|it| format!("{}: expected {}, got {}", it.label, it.expected, it.actual));
    let cause = end.score.cause.clone().or_else(|| end.detail.clone());
    cause.unwrap_or_else(|| Vec::from_iter(unmet).join("; "))
}

fn summary(Rehearsal { tasks, sites, .. }: &Rehearsal) -> Vec<String> {
    let (all, ok) = (tasks.len(), tasks.iter().filter(|task| task.ok).count());
    let solved = tasks.iter().filter(|task| task.solved).count();
    let mut lines = vec![format!(
        "{ok} of {all} tasks open, have checks that can be read, and are not passed by doing \
         nothing. Solutions played to a pass: {solved}."
    )];
    let logins: BTreeSet<_> = tasks.iter().flat_map(|task| task.logins.clone()).collect();
    if !logins.is_empty() {
        lines.push(format!("Logged in to {}.", Vec::from_iter(logins).join(", ")));
    }
    let mut opens: Vec<_> = tasks.iter().filter_map(|task| task.open_seconds).collect();
    opens.sort_by(f64::total_cmp);
    if let Some(slowest) = opens.last() {
        let median = (opens[(opens.len() - 1) / 2] + opens[opens.len() / 2]) / 2.0;
        lines.push(format!(
            "A task opens in {median:.1} s at the median, and {slowest:.1} s at most."
        ));
    }
    for site in sites {
        let (name, wait) = (&site.site, site.session_wait_seconds);
        lines.extend(site.reset_seconds.map(|reset| {
            format!(
                "`{name}` is clean again in {reset:.1} s, so a session waits about {wait:.0} s \
                 for it in all."
            )
        }));
    }
    if sites.is_empty() && ok == all {
        lines.push("All its sites are built in, so nobody waits for a reset.".into());
    }
    lines
}
