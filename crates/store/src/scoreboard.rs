//! The scores of some attempts under each rules, side by side. It is arithmetic alone.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use tiltyard_model::{JudgeIdentity, Judgement, Rules, Scored, Verdict};
use ts_rs::TS;
use utoipa::ToSchema;

/// What one attempt, or one saved answer, adds to the scores.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Scorecard {
    /// The verdict that stands under each rules that has scored it.
    pub standing: Vec<Scored>,
    /// A fault or an interruption ended it, so it is undecided whoever looks at it.
    pub spoiled: bool,
    /// What its reviewers make of it.
    pub ruled: Option<Verdict>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct Scoreboard {
    /// Under the suite's own rules, and then under `fair` if those are others.
    pub scores: Vec<RulesScore>,
    /// The fair score with reviewers' rulings in place of its verdicts. Absent if there are none.
    pub reviewed: Option<ReviewedScore>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct Rate {
    /// Undecided ones included.
    pub n: u32,
    pub passed: u32,
    pub undecided: u32,
    /// `passed` over `n`; absent if that is 0.
    pub rate: Option<f64>,
    /// The rate if all that is undecided failed, and if it all passed.
    pub bounds: [f64; 2],
    /// The rate's 95% Wilson interval.
    pub wilson: [f64; 2],
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct RulesScore {
    pub rules: Rules,
    #[serde(flatten)]
    pub rate: Rate,
    /// Those of `undecided` that these rules have not scored yet, as `score --run` would.
    pub unscored: u32,
    /// How many verdicts rest on a judge's votes.
    pub judged: u32,
    pub judges: Vec<JudgeIdentity>,
    /// What must be said beside the score if any was judged.
    pub judge_note: Option<String>,
    /// Absent unless the judge was asked with several prompts.
    pub across_prompts: Option<AcrossPrompts>,
    /// How many verdicts are on a task that the errata corrected.
    pub corrected: u32,
}

/// How far the rate depends on the judge's wording.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct AcrossPrompts {
    pub rates: Vec<PromptRate>,
    pub mean: f64,
    /// The standard deviation of `rates`.
    pub spread: f64,
    /// On how many attempts the prompts disagreed.
    pub split: u32,
}

/// The rate over all of `n`, had this prompt alone been asked.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct PromptRate {
    pub prompt: String,
    pub rate: f64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct ReviewedScore {
    #[serde(flatten)]
    pub rate: Rate,
    /// How many of `n` have a ruling.
    pub ruled: u32,
}

/// The rules that attempts are scored by, given their suite's own.
pub fn side_by_side(own: Rules) -> Vec<Rules> {
    if own == Rules::Fair { vec![own] } else { vec![own, Rules::Fair] }
}

impl Scorecard {
    pub fn new(standing: Vec<Scored>, spoiled: bool, ruled: Option<Verdict>) -> Self {
        Self { standing, spoiled, ruled: ruled.filter(|_| !spoiled) }
    }

    pub fn under(&self, rules: Rules) -> Option<&Scored> {
        self.standing.iter().find(|scored| scored.score.rules == rules)
    }

    pub fn verdict(&self, rules: Rules) -> Verdict {
        self.under(rules).map_or(Verdict::Undecided, |scored| scored.score.verdict)
    }
}

impl Scoreboard {
    pub fn of<'a>(own: Rules, cards: impl IntoIterator<Item = &'a Scorecard>) -> Self {
        let cards = Vec::from_iter(cards);
        let ruled = count(&cards, |card| card.ruled.is_some());
        let reviewed = cards.iter().map(|card| card.ruled.unwrap_or(card.verdict(Rules::Fair)));
        Self {
            scores: side_by_side(own).into_iter().map(|it| RulesScore::of(it, &cards)).collect(),
            reviewed: (ruled > 0).then(|| ReviewedScore { rate: Rate::of(reviewed), ruled }),
        }
    }
}

impl Rate {
    pub fn of(verdicts: impl IntoIterator<Item = Verdict>) -> Self {
        let verdicts = Vec::from_iter(verdicts);
        let [passed, undecided] = [Verdict::Pass, Verdict::Undecided]
            .map(|wanted| count(&verdicts, |verdict| *verdict == wanted));
        Self::new(verdicts.len() as u32, passed, undecided)
    }

    pub fn new(n: u32, passed: u32, undecided: u32) -> Self {
        let share = |part: u32| f64::from(part) / f64::from(n);
        let rate = (n > 0).then(|| share(passed));
        let bounds = rate.map_or([0.0, 1.0], |rate| [rate, share(passed + undecided)]);
        let wilson = tiltyard_stats::wilson(rate.unwrap_or_default(), n.into());
        Self { n, passed, undecided, rate, bounds, wilson }
    }
}

impl RulesScore {
    fn of(rules: Rules, cards: &[&Scorecard]) -> Self {
        let scored: Vec<_> = cards.iter().filter_map(|card| card.under(rules)).collect();
        let judged: Vec<_> = scored.iter().filter(|it| !it.basis.judgements.is_empty()).collect();
        let mut judges = Vec::new();
        for judge in judged.iter().filter_map(|scored| scored.basis.judge.as_ref()) {
            if !judges.contains(judge) {
                judges.push(judge.clone());
            }
        }
        let notes: Vec<_> = judges.iter().map(|judge| judge_note(judge, rules)).collect();
        Self {
            rules,
            rate: Rate::of(cards.iter().map(|card| card.verdict(rules))),
            unscored: count(cards, |card| !card.spoiled && card.under(rules).is_none()),
            judged: judged.len() as u32,
            judge_note: (!notes.is_empty()).then(|| notes.join("; ")),
            judges,
            across_prompts: AcrossPrompts::of(&scored, cards.len()),
            corrected: count(&scored, |scored| !scored.basis.errata.is_empty()),
        }
    }
}

impl AcrossPrompts {
    fn of(scored: &[&Scored], n: usize) -> Option<Self> {
        let judgements = scored.iter().flat_map(|scored| &scored.basis.judgements);
        let polls = judgements.filter(|judgement| judgement.votes.len() > 1);
        let prompts: BTreeSet<_> =
            polls.flat_map(|poll| &poll.votes).map(|vote| &vote.prompt).collect();
        let rate = |prompt: &String| PromptRate {
            prompt: prompt.clone(),
            rate: f64::from(count(scored, |scored| passes_by(scored, prompt))) / n as f64,
        };
        let rates: Vec<_> = prompts.into_iter().map(rate).collect();
        let mean_of = |value: &dyn Fn(f64) -> f64| {
            rates.iter().map(|it| value(it.rate)).sum::<f64>() / rates.len() as f64
        };
        let mean = mean_of(&|rate| rate);
        let spread = mean_of(&|rate| (rate - mean).powi(2)).sqrt();
        let split = count(scored, |it| it.basis.judgements.iter().any(Judgement::is_split));
        (!rates.is_empty()).then_some(Self { rates, mean, spread, split })
    }
}

/// Whether it would pass if this prompt settled each question on which the prompts disagreed.
fn passes_by(Scored { score, basis }: &Scored, prompt: &str) -> bool {
    let split: Vec<_> = basis.judgements.iter().filter(|judgement| judgement.is_split()).collect();
    if split.is_empty() || score.verdict == Verdict::Fail {
        return score.verdict == Verdict::Pass;
    }
    let accepts = |it: &&Judgement| it.votes.iter().any(|v| v.prompt == prompt && v.accepted);
    let mut unmet = score.checks.iter().enumerate().filter(|(_, it)| it.verdict != Verdict::Pass);
    split.iter().all(accepts) && unmet.all(|(at, _)| split.iter().any(|it| it.check == at))
}

fn judge_note(JudgeIdentity { model, prompt_file, .. }: &JudgeIdentity, rules: Rules) -> String {
    match (rules, prompt_file) {
        (Rules::Fair, _) => format!("judged with Tiltyard's prompts, by {model}"),
        (_, Some(file)) => format!("judged with the prompts of {file}, by {model}"),
        (_, None) => format!("judged with Tiltyard's prompts, not the official ones, by {model}"),
    }
}

fn count<T>(items: &[T], counts: impl Fn(&T) -> bool) -> u32 {
    items.iter().filter(|item| counts(item)).count() as u32
}
