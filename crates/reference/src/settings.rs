//! What a user chooses for a run, and what the agent is told of one task.

use tiltyard_model::{Limits, Viewport};

use crate::{Part, Parts, Prompts};

pub const MIN_CONTEXT_TOKENS: u32 = 2048;

/// Settings or prompts that cannot be used.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct InputError(pub String);

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Settings {
    pub parts: Parts,
    pub budgets: Budgets,
    pub prompts: Prompts,
    /// A prompt and its reply are kept within this, or within what the server says it has.
    pub context_tokens: u32,
    /// Hidden reasoning counts towards it. At most a quarter of the context is asked for.
    pub reply_tokens: u32,
    /// The provider's own if absent.
    pub temperature: Option<f64>,
    pub prices: Option<Prices>,
}

/// For one attempt. Its [`Limits`] apply too, and the lower counts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Budgets {
    pub steps: Option<u32>,
    pub seconds: Option<u32>,
    /// Input and output together.
    pub tokens: Option<u64>,
}

/// In US dollars for a million tokens.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Prices {
    pub input: f64,
    pub output: f64,
}

/// All that the agent knows of a task. It has no place for a check or a solution.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Brief {
    pub intent: String,
    /// The run tells agents that some tasks cannot be done. If not, no prompt may hint at it.
    pub told_of_impossible: bool,
    /// The sites' names, which pick the guidelines and examples.
    pub sites: Vec<String>,
    /// Explains the JSON object that the answer must be.
    pub response_format: Option<String>,
    pub limits: Limits,
    pub viewport: Viewport,
    /// A person is there to be asked for help.
    pub watched: bool,
}

impl Brief {
    pub fn new(intent: impl Into<String>) -> Self {
        Self { intent: intent.into(), ..Self::default() }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            parts: Parts::ALL,
            budgets: Budgets::default(),
            prompts: Prompts::default(),
            context_tokens: 128_000,
            reply_tokens: 8192,
            temperature: None,
            prices: None,
        }
    }
}

impl Settings {
    /// The error names every problem.
    pub fn check(&self) -> Result<(), InputError> {
        let Budgets { steps, seconds, tokens } = self.budgets;
        let is_amount = |number: f64| number.is_finite() && number >= 0.0;
        let too_small = format!("the context must have at least {MIN_CONTEXT_TOKENS} tokens");
        let problems = [
            (
                !self.parts.has_ids() && !self.parts.has(Part::Screenshots),
                "the agent could not see the page: leave on one of `screenshots`, `dom` and `tree`",
            ),
            (steps == Some(0), "the budget of steps must be at least 1"),
            (seconds == Some(0), "the budget of seconds must be at least 1"),
            (tokens == Some(0), "the budget of tokens must be at least 1"),
            (self.context_tokens < MIN_CONTEXT_TOKENS, &too_small),
            (self.reply_tokens == 0, "a reply must be allowed at least 1 token"),
            (
                self.temperature.is_some_and(|it| !(0.0..=2.0).contains(&it)),
                "the temperature must be from 0 to 2",
            ),
            (
                self.prices.is_some_and(|it| !is_amount(it.input) || !is_amount(it.output)),
                "a price must be a number of dollars, 0 or more",
            ),
        ];
        let found: Vec<&str> = problems.iter().filter(|it| it.0).map(|it| it.1).collect();
        if found.is_empty() { Ok(()) } else { Err(InputError(found.join("; "))) }
    }

    /// Names and values for an agent's profile.
    pub(crate) fn describe(&self) -> Vec<(&'static str, String)> {
        let names = |parts: Vec<Part>| match parts.is_empty() {
            true => "none".to_owned(),
            false => parts.into_iter().map(Part::name).collect::<Vec<_>>().join(", "),
        };
        let prices = |it: Prices| format!("${} in, ${} out a million tokens", it.input, it.output);
        let all = [
            ("parts on", Some(names(self.parts.on()))),
            ("parts off", Some(names(self.parts.off()))),
            ("step budget", self.budgets.steps.map(|it| it.to_string())),
            ("time budget", self.budgets.seconds.map(|it| format!("{it} s"))),
            ("token budget", self.budgets.tokens.map(|it| it.to_string())),
            ("context tokens", Some(self.context_tokens.to_string())),
            ("reply tokens", Some(self.reply_tokens.to_string())),
            ("temperature", self.temperature.map(|it| it.to_string())),
            ("prices", self.prices.map(prices)),
            ("prompts", Some(self.prompts.hash().to_owned())),
        ];
        all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }
}
