//! One program on one attempt, from its start until both have ended.

use std::{
    fs, io,
    path::PathBuf,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use tiltyard_engine::Attempt;
use tiltyard_model::{Ending, RunId, Turn};
use tokio::time::timeout;

use super::{
    exit::{Circumstances, Exit, is_clean},
    group::{Environment, Group},
    output::{last_words, mask_keys},
    papers::Papers,
    tokens::Token,
};
use crate::{App, briefing::intent_for_agent, keys::KEY_VARIABLES};

/// How long a program has to finish by itself once its attempt has ended.
const GRACE: Duration = Duration::from_secs(3);

pub struct Visit {
    pub app: Arc<App>,
    pub attempt: Attempt,
    pub run: RunId,
    pub command: String,
    pub api_url: String,
    pub told_of_impossible: bool,
    pub log: PathBuf,
    pub inherited_memory: Option<PathBuf>,
    pub kept_memory: Option<PathBuf>,
    pub is_proven: Arc<AtomicBool>,
}

impl Visit {
    /// Gives the exit, if that is what ended the attempt.
    pub async fn run(self) -> Option<Exit> {
        let intent = intent_for_agent(&self.attempt.start().task, self.told_of_impossible);
        let token = Token::issue(&self.app, &self.attempt, self.run, &intent);
        match self.see_through(&token, &intent).await {
            Ok(exit) => exit,
            Err(error) => {
                let cause = format!("the agent's program could not be run: {error}");
                let _ = self.attempt.interrupt(&cause).await;
                Some(Exit::Fatal(cause))
            }
        }
    }

    async fn see_through(&self, token: &Token, intent: &str) -> io::Result<Option<Exit>> {
        let papers = Papers::new(self.inherited_memory.as_deref())?;
        let mut group = Group::start(&self.command, &self.environment(token, intent, &papers))?;
        let status = tokio::select! {
            biased;
            outcome = self.attempt.outcome() => {
                if outcome.is_ok_and(|outcome| outcome.ending != Ending::Interrupted) {
                    let _ = timeout(GRACE, group.exited()).await;
                }
                None
            }
            status = group.exited() => Some(status?),
        };
        let is_clean = status.is_some_and(|it| is_clean(it, papers.has_answer()));
        if is_clean {
            // Before its processes are seen out, which must not take up its time.
            self.send_answer(&papers).await;
        }
        let mut output = group.end().await;
        mask_keys(&mut output, &self.command);
        if let Some(folder) = &self.kept_memory
            && let Err(error) = papers.keep_memory(folder)
        {
            tracing::warn!(%error, "an agent's memory was not kept for the next task of its chain");
        }

        let took_steps = !self.attempt.progress().borrow().steps.is_empty();
        let has_worked = took_steps || is_clean;
        let is_proven = self.is_proven.fetch_or(has_worked, Ordering::SeqCst);
        let words = last_words(&output);
        let known = Circumstances { took_steps, is_proven, last_words: words.as_deref() };
        let exit = match status.filter(|_| !is_clean) {
            Some(status) => self.end_attempt(Exit::of(status, &known)).await,
            None => None,
        };
        self.attempt.scrub(&mut output);
        if let Err(error) = self.write_log(&output) {
            tracing::warn!(%error, log = %self.log.display(), "an agent's output was not kept");
        }
        Ok(exit)
    }

    async fn send_answer(&self, papers: &Papers) {
        match papers.answer() {
            Ok(action) => {
                // A person who watches can overrule it, and hand the attempt back.
                let step = || self.attempt.step(Turn::of(&action));
                while step().await.is_ok_and(|reply| reply.outcome.is_none()) {}
            }
            Err(why) => drop(self.attempt.abandon(Some(why)).await),
        }
    }

    /// Gives the exit back with its cause as it was stored, unless another end came first.
    async fn end_attempt(&self, exit: Exit) -> Option<Exit> {
        let attempt = &self.attempt;
        let outcome = match &exit {
            Exit::Failed(why) => attempt.abandon(Some(why.clone())).await,
            Exit::Outage(cause) => attempt.report_fault(cause.clone()).await,
            Exit::Fatal(cause) => attempt.interrupt(cause).await,
        };
        let outcome = outcome.ok()?;
        match (exit, outcome.ending) {
            (Exit::Outage(_), Ending::Fault) if outcome.steps == 0 => {
                outcome.detail.map(Exit::Outage)
            }
            (Exit::Fatal(_), Ending::Interrupted) => {
                let (cause, log) = (outcome.detail?, self.log.display());
                Some(Exit::Fatal(format!("{cause}. Its output is in {log}")))
            }
            _ => None,
        }
    }

    fn environment(&self, token: &Token, intent: &str, papers: &Papers) -> Environment {
        let (id, url) = (self.attempt.id(), &self.api_url);
        // No variable can hold a NUL.
        let text = |text: &str| Some(text.replace('\0', "\u{fffd}").into());
        let mut environment = vec![
            ("TILTYARD_URL", text(url)),
            ("TILTYARD_TOKEN", text(&token.text)),
            ("TILTYARD_ATTEMPT", text(&id.to_string())),
            ("TILTYARD_ATTEMPT_URL", text(&format!("{url}/v1/attempts/{id}"))),
            ("TILTYARD_TASK", text(&self.attempt.start().task.id)),
            ("TILTYARD_INTENT", text(intent)),
            ("TILTYARD_RESPONSE_FORMAT", self.app.agent_response_format(id).and_then(text)),
            ("TILTYARD_CDP_URL", self.attempt.cdp_url().and_then(text)),
            ("TILTYARD_ANSWER_FILE", Some(papers.answer_file().into())),
            ("TILTYARD_MEMORY", Some(papers.memory().into())),
        ];
        environment.extend(KEY_VARIABLES.map(|name| (name, None)));
        environment
    }

    fn write_log(&self, output: &str) -> io::Result<()> {
        self.log.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(&self.log, output)
    }
}
