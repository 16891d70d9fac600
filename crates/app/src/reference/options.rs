//! The reference agent's settings, as flags, the settings file and the Settings page give them.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tiltyard_chat::{Endpoint, Patience};
use tiltyard_reference::{Budgets, Part, Parts, Prices, Prompts, Reference, Settings};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::{
    AppError,
    models::{self, is_unchanged},
};

const NAME_A_MODEL: &str = "the reference agent has no model; name one with `--model`, on the \
                            Settings page, or as `model` under `[agent]` in settings.toml";

/// The `[agent]` table of the settings file. What is absent has its default.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ReferenceOptions {
    pub model: Option<String>,
    pub url: Option<String>,
    /// `openai` or `anthropic`.
    pub api: Option<String>,
    /// The parts that are switched off.
    pub without: Option<Vec<String>>,
    pub context_tokens: Option<u32>,
    pub reply_tokens: Option<u32>,
    pub temperature: Option<f64>,
    /// For one attempt, as are the other budgets. 0 is none.
    pub budget_steps: Option<u32>,
    pub budget_seconds: Option<u32>,
    pub budget_tokens: Option<u32>,
    /// In US dollars a million tokens, as is `output_price`.
    pub input_price: Option<f64>,
    pub output_price: Option<f64>,
    /// A folder. In the settings file it is relative to the data folder.
    #[schema(value_type = Option<String>)]
    pub prompts: Option<PathBuf>,
    pub timeout_s: Option<u32>,
    pub retries: Option<u32>,
}

impl ReferenceOptions {
    /// What `TILTYARD_MODEL`, `TILTYARD_MODEL_URL` and `TILTYARD_MODEL_API` say.
    pub fn from_environment() -> Self {
        // Scripts unset a variable by leaving it empty.
        let read = |name| std::env::var(name).ok().filter(|value| !value.trim().is_empty());
        Self {
            model: read("TILTYARD_MODEL"),
            url: read("TILTYARD_MODEL_URL"),
            api: read("TILTYARD_MODEL_API"),
            ..Self::default()
        }
    }

    /// These saved ones, where `given` says nothing.
    pub(super) fn under(self, given: &Self, data: &Path) -> Self {
        let given = given.clone();
        // Another model has its own prices and its own context.
        let is_same_model = is_unchanged(&given.model, &self.model);
        let is_same_server = is_unchanged(&given.url, &self.url);
        Self {
            model: given.model.or(self.model),
            url: given.url.or(self.url),
            api: given.api.or(self.api.filter(|_| is_same_server)),
            without: given.without.or(self.without),
            context_tokens: given.context_tokens.or(self.context_tokens.filter(|_| is_same_model)),
            reply_tokens: given.reply_tokens.or(self.reply_tokens),
            temperature: given.temperature.or(self.temperature),
            budget_steps: given.budget_steps.or(self.budget_steps),
            budget_seconds: given.budget_seconds.or(self.budget_seconds),
            budget_tokens: given.budget_tokens.or(self.budget_tokens),
            input_price: given.input_price.or(self.input_price.filter(|_| is_same_model)),
            output_price: given.output_price.or(self.output_price.filter(|_| is_same_model)),
            prompts: given.prompts.or(self.prompts.map(|folder| data.join(folder))),
            timeout_s: given.timeout_s.or(self.timeout_s),
            retries: given.retries.or(self.retries),
        }
    }

    pub(super) fn endpoint(&self) -> Result<Endpoint, AppError> {
        let model = self.model.as_deref().ok_or_else(|| AppError::Input(NAME_A_MODEL.into()))?;
        models::endpoint(model, self.url.as_deref(), self.api.as_deref()).map_err(set_wrongly)
    }

    pub(super) fn patience(&self) -> Result<Patience, AppError> {
        models::patience(Reference::patience(), self.timeout_s, self.retries).map_err(set_wrongly)
    }

    pub(super) fn settings(&self) -> Result<Settings, AppError> {
        let mut settings = Settings::default();
        settings.parts = self.parts().map_err(set_wrongly)?;
        settings.context_tokens = self.context_tokens.unwrap_or(settings.context_tokens);
        settings.reply_tokens = self.reply_tokens.unwrap_or(settings.reply_tokens);
        settings.temperature = self.temperature;
        let budget = |given: Option<u32>| given.filter(|&budget| budget > 0);
        settings.budgets = Budgets {
            steps: budget(self.budget_steps),
            seconds: budget(self.budget_seconds),
            tokens: budget(self.budget_tokens).map(u64::from),
        };
        settings.prices = match (self.input_price, self.output_price) {
            (Some(input), Some(output)) => Some(Prices { input, output }),
            (None, None) => None,
            _ => return Err(set_wrongly("give both the input price and the output price")),
        };
        if let Some(folder) = &self.prompts {
            settings.prompts = Prompts::load(folder).map_err(set_wrongly)?;
        }
        settings.check().map_err(set_wrongly)?;
        Ok(settings)
    }

    fn parts(&self) -> Result<Parts, String> {
        let mut names = self.without.iter().flatten().filter(|name| !name.trim().is_empty());
        names.try_fold(Parts::ALL, |parts, name| Ok(parts.without(name.trim().parse::<Part>()?)))
    }
}

pub(super) fn set_wrongly(problem: impl std::fmt::Display) -> AppError {
    AppError::Input(format!("the reference agent is set wrongly: {problem}"))
}
