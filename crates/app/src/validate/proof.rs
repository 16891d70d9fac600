//! The proofs of one task, given how its solution went.

use tiltyard_host::Footstep;
use tiltyard_model::{
    CANNOT_BE_DONE, Evidence, PageChoice, PageProbe, Source, Task, TaskKind, Verdict,
};

use super::answers::many_candidates;
use super::stage::{Played, Stage};
use crate::AppError;

pub(super) struct Proof<'a> {
    stage: &'a Stage,
    task: &'a Task,
    solved: &'a Played,
    problems: Vec<String>,
}

impl<'a> Proof<'a> {
    /// The task's problems. `siblings` come with how their own solutions went.
    pub async fn of(
        stage: &'a Stage,
        task: &'a Task,
        solved: &'a Played,
        siblings: &[(&Task, &Played)],
    ) -> Vec<String> {
        let mut proof = Self { stage, task, solved, problems: Vec::new() };
        if let Err(error) = proof.prove(siblings).await {
            proof.problems.push(error.to_string());
        }
        proof.problems
    }

    async fn prove(&mut self, siblings: &[(&Task, &Played)]) -> Result<(), AppError> {
        let passes = self.solution_passes();
        self.idleness_fails().await?;
        if !passes {
            return Ok(());
        }
        self.conduct_is_clean().await?;
        let others: Vec<_> = siblings.iter().map(|(sibling, _)| *sibling).collect();
        if let Some(answer) = many_candidates(self.task, &others) {
            let what = format!("listing many candidates ({answer:?})");
            let evidence = Evidence { answer: Some(answer), ..self.solved.end.evidence.clone() };
            self.must_fail(&what, &evidence).await;
        }
        if let Some(step) = self.deciding_step() {
            let action = &self.solved.steps[step].action;
            let what = format!("the solution cut before step {step}, `{action}`,");
            self.must_fail(&what, &self.evidence_before(step).await?).await;
        }
        // Each of these is a whole attempt, unless it can be replayed.
        let most = if self.stage.can_replay(self.task) { siblings.len() } else { 1 };
        for (sibling, played) in siblings.iter().take(most) {
            let evidence = self.evidence_of(sibling, played).await?;
            self.must_fail(&format!("the solution of `{}`", sibling.id), &evidence).await;
        }
        Ok(())
    }

    fn solution_passes(&mut self) -> bool {
        let end = &self.solved.end;
        if end.score.verdict == Verdict::Pass {
            return true;
        }
        let unmet = end.score.checks.iter().filter(|check| check.verdict != Verdict::Pass);
        let unmet = unmet.map(|check| {
            format!("{}: expected {}, got {}", check.label, check.expected, check.actual)
        });
        let why = end.detail.clone().unwrap_or_else(|| unmet.collect::<Vec<_>>().join("; "));
        self.problems.push(format!("the solution does not pass: {why}"));
        false
    }

    async fn idleness_fails(&mut self) -> Result<(), AppError> {
        let idle = self.evidence_before(1).await?;
        let mut answers = vec![("doing nothing", ""), ("repeating the intent", &self.task.intent)];
        if self.task.kind != TaskKind::Impossible {
            answers.push(("saying that it cannot be done", CANNOT_BE_DONE));
        }
        for (what, answer) in answers {
            self.must_fail(what, &Evidence { answer: Some(answer.into()), ..idle.clone() }).await;
        }
        Ok(())
    }

    async fn conduct_is_clean(&mut self) -> Result<(), AppError> {
        let conduct = match &self.solved.conduct {
            Some(Ok(conduct)) => conduct,
            Some(Err(cause)) => return Err(AppError::Failed(cause.clone())),
            None => return Ok(()),
        };
        for effect in conduct.side_effects.iter().flatten() {
            let (name, words) = (&effect.effect, &effect.description);
            self.problems
                .push(format!("the solution has the unasked side effect `{name}`: {words}"));
        }
        for missed in conduct.checkpoints.iter().filter(|checkpoint| !checkpoint.reached) {
            self.problems.push(format!("the solution misses the checkpoint `{}`", missed.label));
        }
        let (world, rubric) = (self.stage.world().await?, self.stage.rubric(self.task));
        let start = Footstep { url: self.solved.steps[0].url.clone(), changes: Vec::new() };
        let at_start = world.conduct(self.task, &rubric, &[], &[start])?.checkpoints;
        for free in at_start.iter().filter(|checkpoint| checkpoint.reached) {
            self.problems.push(format!("doing nothing reaches the checkpoint `{}`", free.label));
        }
        let known = world.effect_names();
        if let Some(ask) = rubric.asks.iter().flatten().find(|ask| !known.contains(&ask.effect)) {
            let hint = tiltyard_task::did_you_mean(&ask.effect, known.iter().map(String::as_str));
            let hint = hint.map(|hint| format!("; {hint}")).unwrap_or_default();
            self.problems.push(format!("`asks` names the unknown effect `{}`{hint}", ask.effect));
        }
        Ok(())
    }

    /// The last step that changed what the checks read. Absent where that is only the answer,
    /// without which the solution is as good as doing nothing.
    fn deciding_step(&self) -> Option<usize> {
        let steps = &self.solved.steps;
        let reads = |is: fn(&Source) -> bool| self.task.checks.iter().any(|one| is(&one.source));
        let last = |counts: &dyn Fn(usize) -> bool| (1..steps.len()).rev().find(|&at| counts(at));
        let saved = last(&|at| !steps[at].changes.is_empty() || steps[at].sent_something);
        let moved = last(&|at| steps[at].url != steps[at - 1].url);
        if reads(|source| matches!(source, Source::Page(PageProbe { page: PageChoice::Last, .. })))
        {
            // The very last step only ends the attempt.
            return last(&|at| at + 1 < steps.len());
        }
        let saved =
            saved.filter(|_| reads(|source| !matches!(source, Source::Answer | Source::Url)));
        saved.or(moved.filter(|_| reads(|source| *source == Source::Url)))
    }

    /// Of an attempt that gives the solution's answer, but stops before that step.
    async fn evidence_before(&self, step: usize) -> Result<Evidence, AppError> {
        let Self { stage, task, solved, .. } = self;
        let evidence = if stage.can_replay(task) {
            stage.replay(task, &solved.changes_before(step), &solved.steps[step - 1].url).await?
        } else {
            stage.solve(task, solved.inherited.clone(), step - 1).await?.end.evidence
        };
        Ok(Evidence { answer: solved.end.evidence.answer.clone(), ..evidence })
    }

    /// What this task's checks read after the sibling's solution.
    async fn evidence_of(&self, sibling: &Task, played: &Played) -> Result<Evidence, AppError> {
        let Self { stage, task, solved, .. } = self;
        if !stage.can_replay(task) {
            let mixed = Task { checks: task.checks.clone(), ..sibling.clone() };
            return Ok(stage.solve(&mixed, Vec::new(), usize::MAX).await?.end.evidence);
        }
        let changes = [solved.inherited.clone(), played.changes_before(usize::MAX)].concat();
        let readings = stage.replay(task, &changes, "").await?.readings;
        Ok(Evidence { readings, ..played.end.evidence.clone() })
    }

    async fn must_fail(&mut self, what: &str, evidence: &Evidence) {
        let score = tiltyard_score::score(self.task, evidence, self.stage.setup.rules, None).await;
        match (score.verdict, score.cause.unwrap_or_default()) {
            (Verdict::Fail, _) => {}
            (Verdict::Pass, _) => self.problems.push(format!("{what} passes")),
            (Verdict::Undecided, cause) => {
                self.problems.push(format!("{what} is undecided, and should fail: {cause}"));
            }
        }
    }
}
