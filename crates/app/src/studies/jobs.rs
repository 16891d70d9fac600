//! Checks and runs that the app's pages begin, and that outlast a request.

use std::sync::Arc;

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use super::{Study, StudyJob, StudyJobKind};
use crate::{App, AppError, RunRequest, views::BuiltinAgent};

pub(super) struct Job {
    state: Mutex<StudyJob>,
    cancel: CancellationToken,
}

impl App {
    /// Rehearses the study, or with an agent runs that on it. [`Self::study_jobs`] follows it.
    pub async fn begin_study_job(
        self: &Arc<Self>,
        named: &str,
        agent: Option<BuiltinAgent>,
    ) -> Result<(), AppError> {
        let study = self.study(named).await?;
        let (tasks, practice) = (study.protocol.tasks.len(), study.protocol.practice.len());
        let (kind, total) = match agent {
            Some(_) => (StudyJobKind::Run, tasks as u32),
            None => (StudyJobKind::Check, (tasks + practice) as u32),
        };
        let state = StudyJob {
            kind,
            running: true,
            done: 0,
            total,
            problem: None,
            rehearsal: None,
            run: None,
        };
        let job = Arc::new(Job { state: state.into(), cancel: self.closing.child_token() });
        {
            let mut jobs = self.studies.jobs.lock();
            require_none_running(jobs.values())?;
            jobs.insert((study.hash.clone(), kind), job.clone());
        }
        let (app, working) = (self.clone(), job.clone());
        let work = tokio::spawn(async move {
            match agent {
                Some(agent) => app.run_as_job(&study, agent, &working).await,
                None => app.check_as_job(&study, &working).await,
            }
        });
        tokio::spawn(async move {
            let ended = work.await.unwrap_or_else(|panic| Err(AppError::Failed(panic.to_string())));
            let mut state = job.state.lock();
            (state.running, state.problem) = (false, ended.err().map(|why| why.to_string()));
        });
        Ok(())
    }

    /// Those on the study's present protocol.
    pub async fn study_jobs(&self, named: &str) -> Result<Vec<StudyJob>, AppError> {
        let study = self.study(named).await?;
        let jobs = self.studies.jobs.lock();
        let own = jobs.iter().filter(|((hash, _), _)| *hash == study.hash);
        Ok(own.map(|(_, job)| job.state.lock().clone()).collect())
    }

    /// Only one runs at a time.
    pub fn stop_study_job(&self) {
        self.studies.jobs.lock().values().for_each(|job| job.cancel.cancel());
    }

    /// A job would take a participant's sites and processor while their clock runs.
    pub(crate) fn require_no_study_job(&self) -> Result<(), AppError> {
        require_none_running(self.studies.jobs.lock().values())
    }

    async fn check_as_job(&self, study: &Study, job: &Job) -> Result<(), AppError> {
        let rehearsal =
            self.rehearse(study, 1, &job.cancel, &|_| job.state.lock().done += 1).await?;
        job.state.lock().rehearsal = Some(rehearsal);
        Ok(())
    }

    async fn run_as_job(
        &self,
        study: &Study,
        agent: BuiltinAgent,
        job: &Job,
    ) -> Result<(), AppError> {
        let request = RunRequest { agent, repeats: 1, jobs: 1, resume: None, watch: false };
        let run = self.plan_run_on(self.catalog_for_agents(study).await?, &request).await?;
        job.state.lock().run = Some(run.id);
        let count = |it: crate::Finished| job.state.lock().done += u32::from(!it.retried);
        self.execute_run(&run, &job.cancel, &count).await?;
        match job.cancel.is_cancelled() {
            true => Err(AppError::Failed("the run was stopped before it was done".into())),
            false => Ok(()),
        }
    }
}

fn require_none_running<'a>(mut jobs: impl Iterator<Item = &'a Arc<Job>>) -> Result<(), AppError> {
    if jobs.any(|job| job.state.lock().running) {
        let why = "a study is being checked or run; wait for that, or stop it on the study's page";
        return Err(AppError::Conflict(why.into()));
    }
    Ok(())
}
