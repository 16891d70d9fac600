//! The trials of a solution's side effects and checkpoints.

use tiltyard_host::Footstep;
use tiltyard_model::{CheckpointResult, SideEffect};

use super::{ProofTrial, ProofTrialKind, hints, proof::Proof};
use crate::AppError;

const ONLY_REPORTED: &str =
    "only be reported, as neither the task nor its pack says what to expect";

impl Proof<'_> {
    pub(super) async fn conduct_is_clean(&mut self) -> Result<(), AppError> {
        let (sites, rubric) = (&self.stage.catalog.sites, self.stage.rubric(self.task));
        let is_strict = sites.forbids_side_effects(self.task, &rubric);
        let conduct = match &self.solved.conduct {
            Some(Ok(conduct)) => conduct,
            Some(Err(cause)) if !is_strict && rubric.checkpoints.is_empty() => {
                let (kind, happened) = (ProofTrialKind::SideEffects, format!("Not known: {cause}"));
                self.trials.push(ProofTrial::new(kind, "Side effects", ONLY_REPORTED, &happened));
                return Ok(());
            }
            Some(Err(cause)) => return Err(AppError::Failed(cause.clone())),
            None => return Ok(()),
        };
        if let Some(effects) = &conduct.side_effects {
            self.has_no_side_effect(effects, is_strict);
        }
        for checkpoint in &conduct.checkpoints {
            self.reaches(checkpoint);
        }
        let seed = self.stage.catalog.id.seed.unwrap_or_default();
        let start = Footstep { url: self.solved.steps[0].url.clone(), changes: Vec::new() };
        let idle = sites.conduct((self.task, seed), rubric.clone(), Vec::new(), vec![start], None);
        self.none_is_free(&idle.await?.checkpoints);
        if conduct.side_effects.is_none() {
            return Ok(());
        }
        let known = sites.effect_names(self.task, seed).await?;
        if let Some(ask) = rubric.asks.iter().flatten().find(|ask| !known.contains(&ask.effect)) {
            let hint = tiltyard_task::did_you_mean(&ask.effect, known.iter().map(String::as_str));
            let hint = hint.map(|hint| format!("; {hint}")).unwrap_or_default();
            let problem = format!("`asks` names the unknown effect `{}`{hint}", ask.effect);
            let (title, should) = ("What the task asks for", "be effects that the site has");
            let mut trial = ProofTrial::new(ProofTrialKind::SideEffects, title, should, &problem);
            trial.wrong(problem, hints::UNKNOWN_ASK);
            self.trials.push(trial);
        }
        Ok(())
    }

    fn has_no_side_effect(&mut self, effects: &[SideEffect], is_strict: bool) {
        let lines = Vec::from_iter(effects.iter().map(|effect| effect.description.as_str()));
        let happened = if lines.is_empty() { "There are none".into() } else { lines.join("\n") };
        let kind = ProofTrialKind::SideEffects;
        let should = if is_strict { "be none" } else { ONLY_REPORTED };
        let mut trial = ProofTrial::new(kind, "Side effects", should, &happened);
        for SideEffect { effect, description, .. } in effects.iter().filter(|_| is_strict) {
            let problem =
                format!("the solution has the unasked side effect `{effect}`: {description}");
            trial.wrong(problem, hints::SIDE_EFFECT);
            trial.effects.push(effect.clone());
        }
        self.trials.push(ProofTrial { footage: Some(self.solved.footage(usize::MAX)), ..trial });
    }

    fn reaches(&mut self, CheckpointResult { label, reached }: &CheckpointResult) {
        let happened = if *reached { "It is reached" } else { "It is missed" };
        let (title, should) = (format!("Checkpoint “{label}”"), "be reached by the solution");
        let mut trial = ProofTrial::new(ProofTrialKind::Checkpoint, &title, should, happened);
        if !reached {
            let problem = format!("the solution misses the checkpoint `{label}`");
            trial.wrong(problem, hints::MISSED_CHECKPOINT);
        }
        self.trials.push(ProofTrial { footage: Some(self.solved.footage(usize::MAX)), ..trial });
    }

    fn none_is_free(&mut self, at_start: &[CheckpointResult]) {
        if at_start.is_empty() {
            return;
        }
        let (title, should) = ("Checkpoints at the start", "not be reached yet");
        let mut trial = ProofTrial::new(ProofTrialKind::Checkpoint, title, should, "None is");
        let free = Vec::from_iter(at_start.iter().filter(|one| one.reached).map(|one| &*one.label));
        for label in &free {
            let problem = format!("doing nothing reaches the checkpoint `{label}`");
            trial.wrong(problem, hints::FREE_CHECKPOINT);
            trial.happened = format!("Doing nothing reaches “{}”", free.join("” and “"));
        }
        self.trials.push(ProofTrial { footage: Some(self.solved.footage(1)), ..trial });
    }
}
