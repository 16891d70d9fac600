//! One task of a session: warming its sites, starting it, and keeping its times.

use std::{sync::Arc, time::Duration};

use parking_lot::Mutex;
use tiltyard_browser::driver::Presence;
use tiltyard_engine::{Attempt, AttemptPlan, Setup, Terms};
use tiltyard_host::Use;
use tiltyard_model::{ActorKind, ActorName, Limits, Mode, Task, TaskKind};
use tiltyard_store::{
    Lineage, Store,
    sessions::{TrialStart, TrialTimes},
};

use super::{Attention, Kiosk, Standing, timesheet::Timesheet};
use crate::{App, AppError, Catalog, studies::Study};

/// A crash loses at most this much of a trial's times.
const SAVE_GAP: Duration = Duration::from_secs(2);

impl App {
    /// It counts only while a participant's task is running.
    pub fn note_attention(&self, attention: Attention) {
        if let Some(attempt) = self.stage.running().filter(|_| self.is_kiosk()) {
            self.session.timesheet.lock().lock().note(attempt.elapsed_ms(), attention);
        }
    }

    pub(super) async fn start_trial(
        &self,
        kiosk: &mut Kiosk,
        study: &Study,
        standing: &Standing,
    ) -> Result<(), AppError> {
        let starting = async {
            let (catalog, plan, terms) = self.plan_trial(kiosk, study, standing).await?;
            self.require_sites(&catalog, &plan.task).await?;
            Ok::<_, AppError>(self.engine(&catalog).start_with(&plan, &terms).await?.0)
        };
        let started = starting.await;
        kiosk.start_problem = started.as_ref().err().map(ToString::to_string);
        let attempt = started.map_err(for_participant)?;
        let timesheet = Arc::<Mutex<Timesheet>>::default();
        *self.session.timesheet.lock() = timesheet.clone();
        self.stage.shown.send_replace(Some(attempt.clone()));
        tokio::spawn(keep_times(self.store.clone(), attempt, timesheet));
        Ok(())
    }

    /// The operator finds the cause on the attempt's page.
    pub(super) async fn skip_trial(
        &self,
        kiosk: &mut Kiosk,
        study: &Study,
        standing: &Standing,
    ) -> Result<(), AppError> {
        let planned = self.plan_trial(kiosk, study, standing).await;
        let (catalog, plan, terms) = planned.map_err(for_participant)?;
        let cause = kiosk.start_problem.take().unwrap_or_default();
        self.engine(&catalog).record_failed_start(&plan, &terms, cause).await?;
        Ok(())
    }

    /// On the side. Whatever goes wrong here is met again, and told, when the task starts.
    pub(super) fn warm(self: &Arc<Self>, kiosk: &Kiosk, study: &Study, task: &str) {
        let (app, catalog, study) = (self.clone(), kiosk.catalog.clone(), study.clone());
        let task = task.to_owned();
        tokio::spawn(async move {
            let warming = async {
                let catalog = catalog.get_or_try_init(|| app.study_catalog(&study)).await?;
                app.warm_task(catalog, catalog.task(&task)?).await
            };
            if let Some(Err(error)) = app.closing.run_until_cancelled(warming).await {
                tracing::debug!(%error, "the next task's sites were not warmed");
            }
        });
    }

    async fn warm_task(&self, catalog: &Catalog, task: &Arc<Task>) -> Result<(), AppError> {
        self.require_sites(catalog, task).await?;
        for pack in task.sites.iter().filter_map(|site| catalog.sites.pack_of(site)) {
            self.containers.pools.pool(&pack.clone()).await?;
        }
        // Between tasks, a lease that is handed back unused leaves an attached site reset.
        if self.stage.running().is_none() {
            let harmless = Task { kind: TaskKind::Find, ..Task::clone(task) };
            let lease = catalog.sites.lease(&harmless, catalog.id.seed.unwrap_or_default()).await?;
            lease.note_use(Use { wrote: false, unfinished: false });
        }
        Ok(())
    }

    async fn plan_trial(
        &self,
        kiosk: &Kiosk,
        study: &Study,
        Standing { participant, trials, ahead, .. }: &Standing,
    ) -> Result<(Arc<Catalog>, AttemptPlan, Terms), AppError> {
        let stop = ahead.first().ok_or_else(|| AppError::Conflict("no task is left".into()))?;
        let (who, design) = (&participant.enrolment, &study.protocol.design);
        if self.is_scripted() && !who.scripted {
            self.store.readmit(&participant.id, &who.known_templates, true).await?;
        }
        let catalog = kiosk.catalog.get_or_try_init(|| self.study_catalog(study)).await?.clone();
        let actor = ActorName { name: who.code.clone(), kind: ActorKind::Human };
        let lineage = Lineage::Alone { actor: actor.clone(), suite_hash: catalog.id.hash.clone() };
        // A person is always offered to say that it cannot be done.
        let (mut terms, unready) = self.terms(&catalog, &stop.task, &lineage, true).await?;
        if let Some(unready) = unready {
            return Err(unready.refusal(&stop.task));
        }
        terms.trial = Some(TrialStart {
            participant: participant.id.clone(),
            practice: stop.practice,
            position: trials.len() as u32,
            replaces: stop.replaces,
        });
        let setup = Setup {
            actor,
            mode: if stop.practice { Mode::Practice } else { Mode::Measured },
            limits: Limits { seconds: Some(design.time_limit_seconds), ..Limits::default() },
            viewport: design.viewport,
            ..self.setup(&catalog, "", Presence::Person).await?
        };
        let plan = AttemptPlan { task: catalog.task(&stop.task)?.clone(), slot: None, setup };
        Ok((catalog, plan, terms))
    }
}

/// The cause may name the task or quote a check, so only the log has it.
fn for_participant(cause: AppError) -> AppError {
    tracing::error!(%cause, "a participant's task could not be started");
    AppError::Unavailable("The task could not be started. Try again, or call the operator.".into())
}

async fn keep_times(store: Store, attempt: Attempt, timesheet: Arc<Mutex<Timesheet>>) {
    let mut has_ended = false;
    while !has_ended {
        has_ended = tokio::time::timeout(SAVE_GAP, attempt.outcome()).await.is_ok();
        let on_clock = timesheet.lock().until(attempt.elapsed_ms());
        let times = TrialTimes { break_ms: attempt.break_ms(), ..on_clock };
        if let Err(error) = store.save_trial_times(attempt.id(), times).await {
            tracing::warn!(%error, "a trial's times were not saved");
        }
    }
}
