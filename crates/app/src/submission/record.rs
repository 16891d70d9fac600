//! One attempt, as a bundle holds it.

use serde::{Deserialize, Serialize};
use tiltyard_model::{
    AgentProfile, AttemptId, Conditions, Handoff, HandoffKind, Reading, Rules, Ruling, Score,
    Scored, Task, Verdict,
};
use tiltyard_store::{Scorecard, StoredVerdict, ruled, side_by_side, spoils, standing};

use super::paths::hide_local_paths;
use crate::{
    scoring::{Case, Scorer, why_it_differs},
    wording::word,
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Record {
    pub id: AttemptId,
    pub task: String,
    pub repeat: u32,
    pub assisted: bool,
    /// With a person's steps, these two are what can make it assisted.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub handoffs: Vec<Handoff>,
    /// The attempt before it in its chain, if that one was assisted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub follows_assisted: Option<AttemptId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<AgentProfile>,
    /// The steps that were worked out from page events.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inferred_steps: Vec<u32>,
    pub conditions: Conditions,
    pub started_at_ms: i64,
    pub elapsed_ms: u64,
    pub steps: u32,
    pub ending_detail: Option<String>,
    #[serde(rename = "end")]
    pub case: Case,
    /// Oldest first. Under each rules the last one stands.
    pub verdicts: Vec<StoredVerdict>,
    pub rulings: Vec<Ruling>,
}

impl Record {
    pub fn had_help_beside_steps(&self) -> bool {
        let mut kinds = self.handoffs.iter().map(|handoff| handoff.kind);
        self.follows_assisted.is_some() || kinds.any(|kind| kind != HandoffKind::AskedForHelp)
    }

    pub fn card(&self, own: Rules) -> Scorecard {
        let stands = |rules| Some(standing(&self.verdicts, rules)?.scored.clone());
        let scores = side_by_side(own).into_iter().filter_map(stands).collect();
        Scorecard::new(scores, spoils(self.case.ending), ruled(&self.rulings))
    }

    /// Scores the evidence again, with the recorded votes for a judge. It gives each verdict that
    /// comes out otherwise, in a sentence, and whether one had to be taken on trust.
    pub async fn recheck(&self, task: &Task, own: Rules, scorer: &Scorer) -> (Vec<String>, bool) {
        let (mut differences, mut is_trusted) = (Vec::new(), false);
        for stated in &self.card(own).standing {
            let rules = stated.score.rules;
            let again = scorer.replay(task, &self.case, stated).await;
            is_trusted |= again.kept.is_some();
            let (was, is) = (stated.score.verdict, again.scored.score.verdict);
            if was != is || check_verdicts(stated) != check_verdicts(&again.scored) {
                let [rules, was, is] = [word(&rules), word(&was), word(&is)];
                let why = why_it_differs(stated, &again.scored).replace('\n', " ");
                differences.push(format!(
                    "task {}: the `{rules}` verdict is given as {was}, and its evidence gives {is}. {why}",
                    self.task
                ));
            }
        }
        (differences, is_trusted)
    }

    /// Only in what the harness wrote. What the checks read stays as it is.
    pub fn hide_local_paths(&mut self) {
        let Case { evidence, first_score, .. } = &mut self.case;
        let unread = evidence.readings.values_mut().filter_map(|reading| match reading {
            Reading::Failed(cause) => Some(cause),
            _ => None,
        });
        let scores = self.verdicts.iter_mut().map(|verdict| &mut verdict.scored.score);
        let causes = scores.chain([first_score]).flat_map(causes);
        unread.chain(causes).chain(&mut self.ending_detail).for_each(hide_local_paths);
    }
}

fn check_verdicts(scored: &Scored) -> Vec<Verdict> {
    scored.score.checks.iter().map(|check| check.verdict).collect()
}

fn causes(score: &mut Score) -> impl Iterator<Item = &mut String> {
    let undecided = score.checks.iter_mut().filter(|check| check.verdict == Verdict::Undecided);
    undecided.flat_map(|check| &mut check.note).chain(&mut score.cause)
}
