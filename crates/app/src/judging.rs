//! Which judge is asked.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Serialize};
use tiltyard_chat::{Client, Key, Patience};
pub use tiltyard_judge::PromptAccuracy;
use tiltyard_judge::{ModelJudge, Prompt, Setup};
use tiltyard_model::Judge;

use crate::{
    AppError,
    keys::JUDGE_VARIABLE,
    models::{self, is_unchanged, within},
    settings::Settings,
};

const CACHE_FOLDER: &str = "judge-cache";
const NAME_A_MODEL: &str =
    "name one with `--judge-model`, or as `model` under `[judge]` in settings.toml";

/// What the command line says of the judge, over the settings file.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct JudgeOptions {
    pub model: Option<String>,
    pub url: Option<String>,
    /// `openai` or `anthropic`.
    pub api: Option<String>,
    /// A file to use as the prompt of `webarena` rules.
    pub prompt: Option<PathBuf>,
    /// Ask no judge, whatever else is set.
    pub disabled: bool,
}

/// The `[judge]` table of the settings file.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct JudgeSettings {
    model: Option<String>,
    url: Option<String>,
    api: Option<String>,
    /// Relative to the data folder.
    prompt: Option<PathBuf>,
    jobs: Option<u32>,
    max_tokens: Option<u32>,
    timeout_s: Option<u32>,
    retries: Option<u32>,
}

/// The judge that the options or the data folder's settings name. Nothing is sent yet.
pub fn open_judge(data: &Path, options: &JudgeOptions) -> Result<Option<Arc<dyn Judge>>, AppError> {
    let Some((client, mut setup)) = configure(data, options)? else { return Ok(None) };
    // Not an error, since the cache may hold all that will be asked.
    if let Err(error) = client.check_key() {
        tracing::warn!("the judge can give only its saved replies: {error}");
    }
    setup.cache = Some(data.join(CACHE_FOLDER));
    Ok(Some(Arc::new(ModelJudge::new(client, setup))))
}

/// Asks the judge questions with known answers, and gives `report` each prompt's result as it
/// comes. It uses no cache, so it proves the address and the key too.
pub async fn check_judge(
    data: &Path,
    options: &JudgeOptions,
    report: impl FnMut(&PromptAccuracy),
) -> Result<Vec<PromptAccuracy>, AppError> {
    let (client, setup) = configure(data, options)?.ok_or_else(|| {
        AppError::Input(match options.disabled {
            true => "there is no judge to check, because of `--no-judge`".into(),
            false => format!("there is no judge to check, since no model is set; {NAME_A_MODEL}"),
        })
    })?;
    ModelJudge::new(client, setup).check(report).await.map_err(AppError::Unavailable)
}

fn configure(data: &Path, options: &JudgeOptions) -> Result<Option<(Client, Setup)>, AppError> {
    if options.disabled {
        return Ok(None);
    }
    let saved = Settings::read(data)?.judge.unwrap_or_default();
    let wrong = |problem| AppError::Input(format!("the judge is set wrongly: {problem}"));
    saved.under(options, data).build().map_err(wrong)
}

impl JudgeSettings {
    fn under(self, options: &JudgeOptions, data: &Path) -> Self {
        let is_same_server = is_unchanged(&options.url, &self.url);
        Self {
            model: options.model.clone().or(self.model),
            url: options.url.clone().or(self.url),
            api: options.api.clone().or(self.api.filter(|_| is_same_server)),
            prompt: options.prompt.clone().or(self.prompt.map(|path| data.join(path))),
            ..self
        }
    }

    fn build(self) -> Result<Option<(Client, Setup)>, String> {
        let Some(model) = &self.model else {
            let is_wanted = self.url.is_some() || self.api.is_some() || self.prompt.is_some();
            return if is_wanted {
                Err(format!("it has no model; {NAME_A_MODEL}"))
            } else {
                Ok(None)
            };
        };
        let endpoint = models::endpoint(model, self.url.as_deref(), self.api.as_deref())?;
        let key = Key::from_environment(JUDGE_VARIABLE, &endpoint)?.or_from_keyring(&endpoint);
        let patience = models::patience(Patience::default(), self.timeout_s, self.retries)?;

        let mut setup = Setup::default();
        setup.prompt = self.prompt.as_deref().map(Prompt::read).transpose()?;
        setup.jobs = within("jobs", self.jobs, 1..=64)?.map_or(setup.jobs, |jobs| jobs as usize);
        setup.max_tokens =
            within("max_tokens", self.max_tokens, 16..=128_000)?.unwrap_or(setup.max_tokens);

        let client = Client::new(endpoint, key, patience).map_err(|error| error.to_string())?;
        Ok(Some((client, setup)))
    }
}
