//! Long work on a site, one job at a time for each.

use std::sync::Arc;

use tiltyard_container::{Progress, PruneScope, Reporter};
use tiltyard_pack::Pack;
use tokio_util::sync::CancellationToken;

use crate::{
    App, AppError,
    views::{ProofStep, SiteAction, SiteJob},
};

/// Hears a pack's name and its job's progress. It is called often, so it must be quick.
pub type JobReporter = Arc<dyn Fn(&str, &SiteJob) + Send + Sync>;

/// A site's running job, and what its last one left to show.
#[derive(Clone, Default)]
pub(super) struct Record {
    pub job: Option<(SiteJob, CancellationToken)>,
    pub problem: Option<String>,
    pub proof: Vec<ProofStep>,
}

/// The right to work on a site. Dropping it ends the job.
struct Claim {
    app: Arc<App>,
    pack: Arc<Pack>,
    action: SiteAction,
    cancel: CancellationToken,
}

impl App {
    /// Returns at once. [`Self::sites`] shows the progress, and a failure.
    pub fn begin_site_job(
        self: &Arc<Self>,
        name: &str,
        action: SiteAction,
    ) -> Result<(), AppError> {
        let claim = Claim::new(self, name, action)?;
        tokio::spawn(async move {
            let done = claim.work(Arc::new(|_, _| {})).await;
            if done.is_ok() && action == SiteAction::Up && claim.pack.tasks.is_some() {
                claim.app.containers.pools.pool(&claim.pack).await.ok();
            }
            let (app, pack) = (claim.app.clone(), claim.pack.name.clone());
            drop(claim);
            if done.is_ok() && action == SiteAction::Up {
                Box::pin(app.follow_prepared_site(&pack)).await;
            }
        });
        Ok(())
    }

    /// Dropping the future cancels the job.
    pub async fn do_site_job(
        self: &Arc<Self>,
        name: &str,
        action: SiteAction,
        report: JobReporter,
    ) -> Result<(), AppError> {
        Claim::new(self, name, action)?.work(report).await
    }

    pub fn cancel_site_job(&self, name: &str) {
        self.containers.records.lock().get(name).map(Record::cancel);
    }

    /// The steps of the site's last proof in this process.
    pub fn site_proof(&self, name: &str) -> Vec<ProofStep> {
        self.containers.records.lock().get(name).map_or(Vec::new(), |record| record.proof.clone())
    }

    pub(super) fn record(&self, pack: &Pack, change: impl FnOnce(&mut Record)) {
        change(self.containers.records.lock().entry(pack.name.clone()).or_default());
        self.containers.changed.send_replace(());
    }
}

impl Record {
    pub fn cancel(&self) {
        self.job.iter().for_each(|(_, cancel)| cancel.cancel());
    }
}

impl Claim {
    fn new(app: &Arc<App>, name: &str, action: SiteAction) -> Result<Self, AppError> {
        let (pack, cancel) = (app.containers.pack(name)?, CancellationToken::new());
        let mut is_free = false;
        app.record(&pack, |record| {
            is_free = record.job.is_none();
            if is_free {
                let job = Some((job(action, stage("Reaching Docker")), cancel.clone()));
                let keeps_proof = !matches!(action, SiteAction::Check | SiteAction::Remove);
                let proof = if keeps_proof { record.proof.clone() } else { Vec::new() };
                *record = Record { job, problem: None, proof };
            }
        });
        match is_free {
            true => Ok(Self { app: app.clone(), pack, action, cancel }),
            false => Err(AppError::Conflict(format!(
                "`{name}` is busy with another job; wait for it, or cancel it"
            ))),
        }
    }

    async fn work(&self, listener: JobReporter) -> Result<(), AppError> {
        let (app, pack, action) = (self.app.clone(), self.pack.clone(), self.action);
        let report: Reporter = Arc::new(move |progress| {
            let now = job(action, progress);
            listener(&pack.name, &now);
            app.record(&pack, |record| record.job.iter_mut().for_each(|job| job.0 = now.clone()));
        });
        let done = self.cancel.run_until_cancelled(self.act(&report)).await;
        let done = done.ok_or_else(|| AppError::Failed("the job was cancelled".into()))?;
        let problem = done.as_ref().err().map(ToString::to_string);
        self.app.record(&self.pack, |record| record.problem = problem);
        done
    }

    async fn act(&self, report: &Reporter) -> Result<(), AppError> {
        let (pack, pools) = (&self.pack, &self.app.containers.pools);
        if pack.is_attached() {
            return match self.action {
                SiteAction::Check => self.app.prove(pack, report).await,
                _ => Err(AppError::Conflict(format!(
                    "`{}` runs by itself, so Tiltyard does not start, stop or replace it",
                    pack.name
                ))),
            };
        }
        let (name, docker) = (&pack.name, pools.docker().await?);
        match self.action {
            SiteAction::Up | SiteAction::Reset => {
                let resets = self.action == SiteAction::Reset;
                if resets && !docker.holdings().await?.is_prepared(pack) {
                    return Err(AppError::Conflict(format!(
                        "`{name}` is not set up as its pack now reads, so it has no clean state \
                         to go back to; run `tiltyard sites up {name}`"
                    )));
                }
                let snapshot = pools.prepare(pack, report).await?;
                if resets {
                    report(stage("Removing the standing copy"));
                    docker.remove_standing(name).await?;
                }
                // One that was running already has not been probed.
                docker.start_standing(&snapshot, report).await?.health().await?;
            }
            SiteAction::Down => {
                report(stage("Removing its copies"));
                pools.drain(name).await;
                docker.remove_standing(name).await?;
            }
            SiteAction::Check => self.app.prove(pack, report).await?,
            SiteAction::Remove => {
                report(stage("Removing its copies and its snapshot"));
                pools.prune(PruneScope::Pack(name.clone())).await?;
                if pools.look(std::slice::from_ref(pack)).await?.is_prepared(pack) {
                    return Err(AppError::Conflict(format!(
                        "the snapshot of `{name}` stays, because an attempt or another Tiltyard \
                         uses it; try again when that has ended"
                    )));
                }
            }
        }
        Ok(())
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.app.record(&self.pack, |record| record.job = None);
    }
}

pub(super) fn stage(stage: &str) -> Progress {
    Progress { stage: stage.to_owned(), ..Progress::default() }
}

pub(crate) fn job(action: SiteAction, Progress { stage, detail, bytes }: Progress) -> SiteJob {
    let (bytes_done, bytes_total) = bytes.unzip();
    SiteJob { action, stage, detail, bytes_done, bytes_total }
}
