//! Proves a pack on copies of its own, by the path that attempts take.

use std::{sync::Arc, time::Instant};

use serde_json::Map;
use tiltyard_browser::driver::Presence;
use tiltyard_container::Reporter;
use tiltyard_host::{Lease, Use};
use tiltyard_model::Rows;
use tiltyard_pack::Pack;

use super::jobs::stage;
use crate::{
    App, AppError,
    authoring::sites::Alone,
    views::{ProofResult, ProofStep},
};

struct Prover<'a> {
    app: &'a App,
    pack: &'a Arc<Pack>,
    report: &'a Reporter,
}

impl App {
    /// It stops at the first step that fails.
    pub(super) async fn prove(&self, pack: &Arc<Pack>, report: &Reporter) -> Result<(), AppError> {
        Prover { app: self, pack, report }.prove().await
    }
}

impl Prover<'_> {
    async fn prove(&self) -> Result<(), AppError> {
        let pack = self.pack;
        let Alone { pool, lease, .. } = self.step("start", self.start()).await?;
        match pack.login.is_some() && !pack.accounts.is_empty() {
            true => self.step("log in", self.log_in(&lease)).await?,
            false => self.skip(&["log in"], "the pack has no login"),
        }
        self.step("read", self.read(&lease)).await?;
        let Some((proof, pool)) = pack.proof.as_ref().zip(pool) else {
            let why = match pack.read_only {
                _ if pack.is_attached() => "the site runs by itself",
                true => "the site is read-only",
                false => "the pack has no [proof]",
            };
            self.skip(&["change", "reset", "change gone"], why);
            return Ok(());
        };
        let query = &proof.query;

        let change = async {
            let before = self.rows(&lease, query).await?;
            let replica = lease.replica(&pack.site).ok_or_else(|| failed("the copy is gone"))?;
            replica.run(&proof.change).await?;
            if self.rows(&lease, query).await? == before {
                return Err(failed(format!(
                    "`{query}` gives the same rows after the change; correct [proof] in the pack"
                )));
            }
            Ok((before, format!("`{query}` shows the change")))
        };
        let before = self.step("change", change).await?;

        let reset = async {
            lease.note_use(Use { wrote: true, unfinished: false });
            lease.release().await;
            Ok((Lease::of_pool(&pool).await?, "the pool gave the next copy".to_owned()))
        };
        let lease = self.step("reset", reset).await?;

        let gone = async {
            if self.rows(&lease, query).await? == before {
                return Ok(((), format!("`{query}` gives its first rows again")));
            }
            Err(failed(format!(
                "`{query}` does not give its first rows again. Either the pack's `fingerprint` or \
                 `read_only` hides the change, or the query differs from copy to copy"
            )))
        };
        self.step("change gone", gone).await
    }

    async fn start(&self) -> Result<(Alone, String), AppError> {
        let site = self.app.site_alone(self.pack, self.report).await?;
        let seen = site.require_ready(self.pack).await?;
        Ok((site, seen))
    }

    async fn log_in(&self, lease: &Lease) -> Result<((), String), AppError> {
        let browser = self.app.browser(Presence::Offscreen).await?;
        let mut names = Vec::new();
        for (name, login) in tiltyard_engine::prove_logins(browser, lease, &self.pack.site).await {
            login.map_err(|cause| failed(format!("as `{name}`: {cause}")))?;
            names.push(name);
        }
        Ok(((), format!("as {}", names.join(", "))))
    }

    async fn read(&self, lease: &Lease) -> Result<((), String), AppError> {
        let (mut read, mut unread) = (Vec::new(), Vec::new());
        for (name, query) in &self.pack.queries {
            if query.parameters.is_empty() {
                self.rows(lease, name).await?;
                read.push(name.as_str());
            } else {
                unread.push(name.as_str());
            }
        }
        if let Some(fault) = lease.fault().await {
            return Err(failed(fault));
        }
        let mut detail = ["its probe"].into_iter().chain(read).collect::<Vec<_>>().join(", ");
        if !unread.is_empty() {
            detail += &format!("; not run, for lack of arguments: {}", unread.join(", "));
        }
        Ok(((), detail))
    }

    async fn rows(&self, lease: &Lease, query: &str) -> Result<Rows, AppError> {
        lease.state(&self.pack.site, query, &Map::new()).await.map_err(failed)
    }

    /// `work` gives a value, and what it saw.
    async fn step<T>(
        &self,
        step: &str,
        work: impl Future<Output = Result<(T, String), AppError>>,
    ) -> Result<T, AppError> {
        (self.report)(stage(&format!("Checking: {step}")));
        let began = Instant::now();
        let done = work.await;
        let (result, detail) = match &done {
            Ok((_, detail)) => (ProofResult::Passed, detail.clone()),
            Err(error) => (ProofResult::Failed, error.to_string()),
        };
        self.note(step, result, detail, began.elapsed().as_secs_f64());
        let name = &self.pack.name;
        done.map(|(value, _)| value)
            .map_err(|error| failed(format!("`{name}` fails its proof at \"{step}\": {error}")))
    }

    fn skip(&self, steps: &[&str], why: &str) {
        steps.iter().for_each(|step| self.note(step, ProofResult::Skipped, why.to_owned(), 0.0));
    }

    fn note(&self, step: &str, result: ProofResult, detail: String, seconds: f64) {
        let step = ProofStep { step: step.to_owned(), result, detail, seconds };
        self.app.record(self.pack, |record| record.proof.push(step));
    }
}

fn failed(cause: impl ToString) -> AppError {
    AppError::Failed(cause.to_string())
}
