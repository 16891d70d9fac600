//! The reference agent's flags, and `tiltyard agent`.

use std::path::PathBuf;

use clap::{Args, Subcommand};
use serde_json::json;
use tiltyard_app::{
    App, AppError, Options,
    reference::{ModelTest, ReferenceAgent, ReferenceOptions, write_prompts},
};

use crate::output::{Output, note};

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Reference agent")]
pub(crate) struct ReferenceArgs {
    /// The agent's model. Its key is read from TILTYARD_MODEL_KEY or the keyring [env: TILTYARD_MODEL]
    #[arg(long, value_name = "NAME")]
    model: Option<String>,

    /// The model's server, such as http://localhost:8080/v1 [default: OpenAI's or Anthropic's] [env: TILTYARD_MODEL_URL]
    #[arg(long, value_name = "URL")]
    model_url: Option<String>,

    /// openai or anthropic [default: told by the address, or else by the model's name] [env: TILTYARD_MODEL_API]
    #[arg(long, value_name = "API")]
    model_api: Option<String>,

    /// Parts to switch off: screenshots, dom, tree, pathfinding, planner, memory, answer-pass, help,
    /// guidelines
    #[arg(long, value_name = "PARTS", value_delimiter = ',')]
    without: Option<Vec<String>>,

    /// The size of the model's context, to which prompts are trimmed [default: 128000]
    #[arg(long, value_name = "N")]
    context_tokens: Option<u32>,

    /// The longest reply, with any hidden reasoning [default: 8192]
    #[arg(long, value_name = "N")]
    reply_tokens: Option<u32>,

    /// From 0 to 2 [default: the provider's]
    #[arg(long, value_name = "T")]
    temperature: Option<f64>,

    /// The steps that the agent may spend on an attempt; 0 for no budget
    #[arg(long, value_name = "N")]
    budget_steps: Option<u32>,

    /// The same for seconds
    #[arg(long, value_name = "N")]
    budget_seconds: Option<u32>,

    /// The same for tokens, sent and received
    #[arg(long, value_name = "N")]
    budget_tokens: Option<u32>,

    /// US dollars a million tokens sent, to work out the cost
    #[arg(long, value_name = "USD")]
    input_price: Option<f64>,

    /// US dollars a million tokens received
    #[arg(long, value_name = "USD")]
    output_price: Option<f64>,

    /// Prompts, guidelines and examples that replace the default ones; see `agent prompts`
    #[arg(long, value_name = "DIR")]
    prompts: Option<PathBuf>,
}

impl ReferenceArgs {
    pub(crate) fn is_given(&self) -> bool {
        *self != Self::default()
    }

    pub(crate) async fn agent(
        &self,
        app: &App,
        actor: Option<&str>,
    ) -> Result<ReferenceAgent, AppError> {
        let agent = app.reference_agent_with(&self.options()).await?;
        match actor {
            Some(name) => agent.named(name),
            None => Ok(agent),
        }
    }

    /// The variables are read here and not by clap, so that they disturb no other agent's run.
    fn options(&self) -> ReferenceOptions {
        let mut options = ReferenceOptions::from_environment();
        options.model = self.model.clone().or(options.model);
        options.url = self.model_url.clone().or(options.url);
        options.api = self.model_api.clone().or(options.api);
        options.without = self.without.clone();
        options.context_tokens = self.context_tokens;
        options.reply_tokens = self.reply_tokens;
        options.temperature = self.temperature;
        options.budget_steps = self.budget_steps;
        options.budget_seconds = self.budget_seconds;
        options.budget_tokens = self.budget_tokens;
        options.input_price = self.input_price;
        options.output_price = self.output_price;
        options.prompts = self.prompts.clone();
        options
    }
}

#[derive(Subcommand)]
pub(crate) enum AgentCommand {
    /// Send the model one short request, to prove its address, its name and the key
    Test(Box<ReferenceArgs>),
    /// Write the default prompts to a folder, to edit them and pass it to `--prompts`
    Prompts {
        /// The folder to write them into
        #[arg(value_name = "DIR")]
        folder: PathBuf,
    },
}

pub(crate) async fn agent(
    options: &Options,
    command: &AgentCommand,
    output: Output,
) -> Result<(), AppError> {
    match command {
        AgentCommand::Test(args) => {
            let test = ReferenceAgent::open(&options.data, &args.options()).await?.test().await?;
            let ModelTest { model, url, reply, took_ms, .. } = &test;
            output.line(&test, || format!("`{model}` at {url} answered in {took_ms} ms: {reply}"))
        }
        AgentCommand::Prompts { folder } => {
            for path in write_prompts(folder)? {
                let path = path.display().to_string();
                output.line(&json!({ "path": path }), || path.clone())?;
            }
            note(format!("Edit them, and pass `--prompts {}`.", folder.display()));
            Ok(())
        }
    }
}
