//! `run --agent-command`.

use std::sync::Arc;

use clap::Args;
use tiltyard_api::Server;
use tiltyard_app::{ApiOrigin, App, AppError, CommandAgent, MAX_CDP_ATTEMPTS};

use crate::output::note;

#[derive(Args)]
pub(crate) struct CommandArgs {
    /// A shell command to start for each attempt, with the attempt in its environment. It is not sandboxed
    #[arg(long, group = "who", value_name = "CMD")]
    agent_command: Option<String>,

    /// Give the command a Chromium of its own to drive, at TILTYARD_CDP_URL
    #[arg(long, conflicts_with = "agent")]
    cdp: bool,
}

struct OwnServer(Server);

impl ApiOrigin for OwnServer {
    fn url(&self) -> &str {
        self.0.url()
    }
}

impl CommandArgs {
    pub fn check(&self, app: &App, jobs: usize, watch: bool) -> Result<(), AppError> {
        if self.cdp && jobs > MAX_CDP_ATTEMPTS {
            return Err(AppError::Input(format!(
                "with `--cdp` each attempt has a Chromium of its own, so `--jobs` may be \
                 {MAX_CDP_ATTEMPTS} at most"
            )));
        }
        if self.cdp { app.require_cdp(watch) } else { Ok(()) }
    }

    /// Absent if no command was given.
    pub async fn agent(
        &self,
        app: &Arc<App>,
        actor: Option<&str>,
    ) -> Result<Option<CommandAgent>, AppError> {
        let Some(command) = &self.agent_command else { return Ok(None) };
        // Nobody is told this server's own token or link, so only attempts' tokens open it.
        let server = Server::start(app.clone(), 0).await.map_err(|error| {
            AppError::Failed(format!("could not listen for the agent's program: {error}"))
        })?;
        let agent = CommandAgent::new(app.clone(), Box::new(OwnServer(server)), command, actor)?;
        let logs = app.program_output_folder().join("RUN").join("ATTEMPT.log");
        note(format!("The end of each program's output is kept in {}", logs.display()));
        Ok(Some(if self.cdp { agent.with_cdp() } else { agent }))
    }
}
