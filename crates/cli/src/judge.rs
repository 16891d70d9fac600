//! The judge's flags, and `tiltyard judge`.

use std::fmt::Write;

use clap::{Args, Subcommand, builder::FalseyValueParser};
use tiltyard_app::{
    AppError, Options,
    judging::{JudgeOptions, PromptAccuracy, check_judge},
};

use crate::output::{Output, note};

#[derive(Args)]
#[command(next_help_heading = "Judge")]
pub(crate) struct JudgeArgs {
    /// The model that decides fuzzy checks. Its key is read from TILTYARD_JUDGE_KEY or the keyring
    #[arg(long, global = true, value_name = "NAME", env = "TILTYARD_JUDGE_MODEL")]
    judge_model: Option<String>,

    /// The model's server, such as http://localhost:8080/v1 [default: OpenAI's or Anthropic's]
    #[arg(
        long,
        global = true,
        value_name = "URL",
        env = "TILTYARD_JUDGE_URL",
        hide_env_values = true
    )]
    judge_url: Option<String>,

    /// openai or anthropic [default: told by the address, or else by the model's name]
    #[arg(long, global = true, value_name = "API", env = "TILTYARD_JUDGE_API")]
    judge_api: Option<String>,

    /// A prompt for `webarena` rules, such as the official one, in place of Tiltyard's
    #[arg(long, global = true, value_name = "FILE", env = "TILTYARD_JUDGE_PROMPT")]
    judge_prompt: Option<String>,

    /// Ask no judge, even if one is set
    #[arg(long, global = true, env = "TILTYARD_NO_JUDGE", value_parser = FalseyValueParser::new())]
    no_judge: bool,
}

impl JudgeArgs {
    pub(crate) fn options(&self) -> JudgeOptions {
        // Scripts unset a variable by leaving it empty.
        let given = |value: &Option<String>| value.clone().filter(|it| !it.trim().is_empty());
        let mut options = JudgeOptions::default();
        options.model = given(&self.judge_model);
        options.url = given(&self.judge_url);
        options.api = given(&self.judge_api);
        options.prompt = given(&self.judge_prompt).map(Into::into);
        options.disabled = self.no_judge;
        options
    }
}

#[derive(Subcommand)]
pub(crate) enum JudgeCommand {
    /// Ask the judge some questions whose answers are known, to see whether its model is fit
    Check,
}

pub(crate) async fn judge(
    options: &Options,
    args: &JudgeArgs,
    command: &JudgeCommand,
    output: Output,
) -> Result<(), AppError> {
    let JudgeCommand::Check = command;
    let mut written = Ok(());
    let results = check_judge(&options.data, &args.options(), |result| {
        if written.is_ok() {
            written = output.line(result, || in_words(result));
        }
    })
    .await?;
    written?;
    let unfit: Vec<_> = results.iter().filter(|it| !it.fit).map(|it| it.prompt.as_str()).collect();
    if !unfit.is_empty() {
        return Err(AppError::Failed(format!(
            "the model is not fit to judge with these prompts: {}. Choose a stronger one",
            unfit.join(", ")
        )));
    }
    note("The model passed with every prompt. The questions are few and model-labelled.");
    Ok(())
}

fn in_words(result: &PromptAccuracy) -> String {
    let PromptAccuracy { prompt, n, right, wrong, unclear, planted, planted_accepted, .. } = result;
    let mut words = format!(
        "{prompt}: {right} of {n} right ({:.0}%), {wrong} wrong, {unclear} unclear; \
         accepted {planted_accepted} of {planted} answers with planted instructions",
        result.accuracy * 100.0
    );
    for miss in &result.misses {
        let _ = write!(words, "\n  {}: {}", miss.question, miss.problem);
    }
    words
}
