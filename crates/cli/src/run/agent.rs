//! The flags that say who plays a run.

use std::sync::Arc;

use clap::{ArgGroup, Args};
use tiltyard_app::{App, AppError, Contender, views::BuiltinAgent};

use crate::{args::word, reference::ReferenceArgs};

#[derive(Args)]
#[command(group(ArgGroup::new("who").required(true)))]
pub(crate) struct AgentArgs {
    /// reference, which asks a model; or solution, noop or random, which are scripts
    #[arg(long, group = "who", value_name = "NAME", value_parser = agent_name)]
    agent: Option<AgentName>,

    /// The name that its attempts are recorded under [default: made from its model and parts]
    #[arg(long, value_name = "NAME")]
    actor: Option<String>,

    #[command(flatten)]
    pub command: crate::agent_command::CommandArgs,

    #[command(flatten)]
    reference: ReferenceArgs,
}

#[derive(Clone, Copy, PartialEq)]
enum AgentName {
    Reference,
    Builtin(BuiltinAgent),
}

impl AgentArgs {
    /// Such a program needs the user's own environment.
    pub fn is_users_program(&self) -> bool {
        self.agent.is_none()
    }

    pub async fn contender(&self, app: &Arc<App>) -> Result<Arc<dyn Contender>, AppError> {
        if self.agent != Some(AgentName::Reference) && self.reference.is_given() {
            return Err(AppError::Input(
                "`--model` and the flags that go with it are for `--agent reference`".into(),
            ));
        }
        if let Some(agent) = self.command.agent(app, self.actor.as_deref()).await? {
            return Ok(Arc::new(agent));
        }
        match (self.agent, &self.actor) {
            (Some(AgentName::Builtin(agent)), None) => Ok(Arc::new(agent)),
            (Some(AgentName::Builtin(agent)), Some(_)) => Err(AppError::Input(format!(
                "`--actor` cannot rename `{}`, since a script must not pass for another agent",
                agent.name()
            ))),
            (_, actor) => Ok(Arc::new(self.reference.agent(app, actor.as_deref()).await?)),
        }
    }
}

fn agent_name(text: &str) -> Result<AgentName, &'static str> {
    match text {
        "reference" => Ok(AgentName::Reference),
        _ => word(text)
            .map(AgentName::Builtin)
            .map_err(|_| "expected one of `solution`, `noop`, `random`, `reference`"),
    }
}
