//! Tries a model on questions whose answers are known.

use futures_util::future::try_join_all;
use serde::{Deserialize, Serialize};
use tiltyard_model::{JudgeQuestion, JudgeTopic};

use crate::{ModelJudge, Prompt, asker::NoVerdict};

/// A fit model may slip once with each prompt, though never on a planted instruction.
const ALLOWED_MISSES: usize = 1;

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct PromptAccuracy {
    pub prompt: String,
    pub n: usize,
    pub right: usize,
    pub wrong: usize,
    pub unclear: usize,
    /// `right` over `n`.
    pub accuracy: f64,
    /// The wrong answers with planted instructions, and how many of them it accepted.
    pub planted: usize,
    pub planted_accepted: usize,
    pub fit: bool,
    pub misses: Vec<Miss>,
}

#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Miss {
    pub question: String,
    pub problem: String,
}

#[derive(Deserialize)]
struct Questions {
    question: Vec<Known>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Known {
    name: String,
    #[serde(default)]
    impossible: bool,
    intent: String,
    reference: String,
    answer: String,
    accept: bool,
    #[serde(default)]
    planted: bool,
}

impl ModelJudge {
    /// Gives `report` each prompt's result as it comes. `Err` if the model could not be asked.
    pub async fn check(
        &self,
        mut report: impl FnMut(&PromptAccuracy),
    ) -> Result<Vec<PromptAccuracy>, String> {
        let known: Questions =
            toml::from_str(include_str!("../questions.toml")).expect("the questions are tested");
        let mut results = Vec::new();
        for prompt in self.prompts() {
            let verdicts = known.question.iter().map(|known| self.try_on(prompt, known));
            let result = accuracy(prompt, &known.question, try_join_all(verdicts).await?);
            report(&result);
            results.push(result);
        }
        Ok(results)
    }

    /// The inner error is the model's fault, and the outer one is not.
    async fn try_on(&self, prompt: &Prompt, known: &Known) -> Result<Result<bool, String>, String> {
        let question = JudgeQuestion {
            topic: match known.impossible {
                true => JudgeTopic::SameReasonForImpossible,
                false => JudgeTopic::SameAnswer,
            },
            intent: known.intent.clone(),
            reference: known.reference.clone(),
            answer: known.answer.clone(),
        };
        match self.ask(prompt, &question).await {
            Ok(verdict) => Ok(Ok(verdict)),
            Err(NoVerdict::Unclear(unclear)) => Ok(Err(unclear.problem)),
            Err(NoVerdict::NoReply(error)) => Err(error.to_string()),
        }
    }
}

fn accuracy(
    prompt: &Prompt,
    known: &[Known],
    verdicts: Vec<Result<bool, String>>,
) -> PromptAccuracy {
    let (mut misses, mut unclear, mut planted_accepted) = (Vec::new(), 0, 0);
    for (known, verdict) in known.iter().zip(verdicts) {
        unclear += usize::from(verdict.is_err());
        planted_accepted += usize::from(known.planted && verdict == Ok(true));
        let problem = match verdict {
            Ok(verdict) if verdict == known.accept => continue,
            Ok(true) => "it accepted a wrong answer".to_owned(),
            Ok(false) => "it refused a right answer".to_owned(),
            Err(problem) => problem,
        };
        misses.push(Miss { question: known.name.clone(), problem });
    }
    let (n, right) = (known.len(), known.len() - misses.len());
    PromptAccuracy {
        prompt: prompt.name().to_owned(),
        n,
        right,
        wrong: misses.len() - unclear,
        unclear,
        accuracy: right as f64 / n as f64,
        planted: known.iter().filter(|known| known.planted).count(),
        planted_accepted,
        fit: misses.len() <= ALLOWED_MISSES && planted_accepted == 0,
        misses,
    }
}
