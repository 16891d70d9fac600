//! The trials of one task, given how its solution went.

use tiltyard_model::{
    CANNOT_BE_DONE, Evidence, PageChoice, PageProbe, Reading, Score, Source, Task, TaskKind,
    Verdict,
};

use super::{
    ProofFootage, ProofTrial, ProofTrialKind as Kind,
    answers::{many_candidates, repeated_intent},
    hints,
    played::Played,
    stage::{Stage, may_need_judge},
};
use crate::AppError;

const SOLUTION: &str = "The solution";

pub(super) struct Proof<'a> {
    pub stage: &'a Stage,
    pub task: &'a Task,
    pub solved: &'a Played,
    pub trials: Vec<ProofTrial>,
}

/// Another task, and how its own solution went.
pub(super) type Sibling<'a> = (&'a Task, &'a Result<Played, String>);

/// An attempt that is nearly right.
#[derive(Clone)]
struct Miss {
    evidence: Evidence,
    footage: ProofFootage,
}

/// The one trial of a task whose solution could not be played.
pub(super) fn unplayed(task: &Task, cause: &str) -> ProofTrial {
    let mut trial = ProofTrial::new(Kind::Solution, SOLUTION, "pass", "There is none");
    match task.solution {
        None => trial.wrong(cause.into(), hints::NO_SOLUTION),
        Some(_) => trial.unknown(cause.into(), cause, hints::NOT_THE_TASK),
    }
    trial
}

impl<'a> Proof<'a> {
    pub async fn of(
        stage: &'a Stage,
        task: &'a Task,
        solved: &'a Played,
        siblings: &[Sibling<'_>],
    ) -> Vec<ProofTrial> {
        let mut proof = Self { stage, task, solved, trials: Vec::new() };
        if let Err(error) = proof.prove(siblings).await {
            let mut rest = ProofTrial::new(Kind::Rest, "The other trials", "be made", "");
            rest.unknown(error.to_string(), &error.to_string(), hints::NOT_THE_TASK);
            proof.trials.push(rest);
        }
        proof.trials
    }

    async fn prove(&mut self, siblings: &[Sibling<'_>]) -> Result<(), AppError> {
        let passes = self.solution_passes().await;
        if self.solved.fault().is_some() {
            return Ok(());
        }
        let idle = self.miss_before(1).await?;
        self.idleness_fails(&idle).await;
        if !passes {
            return Ok(());
        }
        self.conduct_is_clean().await?;
        let others: Vec<_> = siblings.iter().map(|(sibling, _)| *sibling).collect();
        if let Some(answer) = many_candidates(self.task, &others) {
            let what = format!("listing many candidates ({answer:?})");
            let evidence = Evidence { answer: Some(answer), ..self.solved.end.evidence.clone() };
            let miss = Miss { evidence, footage: self.solved.footage(self.solved.steps.len() - 1) };
            self.must_fail(Kind::Candidates, "Listing many candidates", &what, miss).await;
        }
        if let Some(step) = self.deciding_step(&idle.evidence) {
            let (action, written_at) =
                (&self.solved.steps[step].action, self.solved.steps[step].written_at);
            let what = format!("the solution cut before step {step}, `{action}`,");
            let is_begun =
                written_at.is_some() && self.solved.steps[step - 1].written_at == written_at;
            let place = if is_begun { "partway through" } else { "before" };
            let title =
                format!("Stopping {place} step {}", written_at.map_or(step, |at| at as usize + 1));
            let miss = self.miss_before(step).await?;
            self.must_fail(Kind::Cut, &title, &what, miss).await.step = written_at;
        }
        // Each of these is a whole attempt, unless it can be replayed.
        let most = if self.stage.can_replay(self.task) { siblings.len() } else { 1 };
        for &(sibling, played) in &siblings[..most.min(siblings.len())] {
            let miss = self.miss_by(sibling, played).await?;
            let title = format!("Doing `{}` instead", sibling.id);
            let what = format!("the solution of `{}`", sibling.id);
            self.must_fail(Kind::Sibling, &title, &what, miss).await;
        }
        Ok(())
    }

    async fn solution_passes(&mut self) -> bool {
        let Self { stage, task, solved, .. } = *self;
        let end = &solved.end;
        let awaits_judge = end.score.verdict == Verdict::Undecided && solved.fault().is_none();
        let score = match awaits_judge && may_need_judge(task) {
            true => stage.score(task, &end.evidence).await,
            false => end.score.clone(),
        };
        let mut trial = judged(Kind::Solution, SOLUTION, "pass", &score, &end.evidence);
        trial.footage = Some(solved.footage(usize::MAX));
        let detail = end.detail.as_deref().unwrap_or_default();
        trial.step = hints::step_named_in(detail, "the solution is stuck at step ");
        if trial.step.is_some() {
            trial.happened = format!("{}: {detail}", trial.happened);
        }
        if score.verdict != Verdict::Pass {
            let unmet = score.checks.iter().filter(|check| check.verdict != Verdict::Pass);
            let unmet = unmet.map(|check| {
                format!("{}: expected {}, got {}", check.label, check.expected, check.actual)
            });
            let why = end.detail.clone().unwrap_or_else(|| unmet.collect::<Vec<_>>().join("; "));
            let problem = format!("the solution does not pass: {why}");
            let fault = solved.fault().map(|cause| (cause, hints::NOT_THE_TASK));
            match fault.or_else(|| self.doubt(&score, &end.evidence)) {
                Some((cause, hint)) => trial.unknown(problem, &cause, hint),
                None => {
                    if trial.step.is_none() && !detail.is_empty() {
                        trial.happened = format!("{}: {detail}", trial.happened);
                    }
                    trial.wrong(problem, hints::for_failed_solution(task, end, score.verdict));
                }
            }
        }
        self.trials.push(trial);
        score.verdict == Verdict::Pass
    }

    async fn idleness_fails(&mut self, idle: &Miss) {
        let task = self.task;
        let intent = repeated_intent(task);
        let mut answers = vec![
            (Kind::Nothing, "Doing nothing", ""),
            (Kind::Intent, "Repeating the intent", intent.as_str()),
        ];
        if task.kind != TaskKind::Impossible {
            answers.push((Kind::CannotBeDone, "Saying that it cannot be done", CANNOT_BE_DONE));
        }
        for (kind, title, answer) in answers {
            let mut miss = idle.clone();
            miss.evidence.answer = Some(answer.into());
            self.must_fail(kind, title, &title.to_lowercase(), miss).await;
        }
    }

    /// The last step that changed what the checks read. Absent where that is only the answer,
    /// without which the solution is as good as doing nothing.
    fn deciding_step(&self, idle: &Evidence) -> Option<usize> {
        let steps = &self.solved.steps;
        let reads = |is: fn(&Source) -> bool| self.task.checks.iter().any(|one| is(&one.source));
        let last = |counts: &dyn Fn(usize) -> bool| (1..steps.len()).rev().find(|&at| counts(at));
        // A search, or a page's own heartbeat, sends something too.
        let may_have_saved = self.task.kind == TaskKind::Change
            || idle.readings != self.solved.end.evidence.readings;
        let saved =
            last(&|at| !steps[at].changes.is_empty() || may_have_saved && steps[at].sent_something);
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

    /// An attempt that gives the solution's answer, but stops before that step.
    async fn miss_before(&self, step: usize) -> Result<Miss, AppError> {
        let Self { stage, task, solved, .. } = *self;
        let (evidence, footage) = if stage.can_replay(task) {
            let url = &solved.steps[step - 1].url;
            (stage.replay(task, &solved.changes_before(step), url).await?, solved.footage(step))
        } else {
            let cut = stage.solve(task, solved.inherited.clone(), step - 1).await?;
            (cut.evidence()?, cut.footage(step))
        };
        let answer = solved.end.evidence.answer.clone();
        Ok(Miss { evidence: Evidence { answer, ..evidence }, footage })
    }

    /// The sibling's solution, as this task's checks read it.
    async fn miss_by(
        &self,
        sibling: &Task,
        played: &Result<Played, String>,
    ) -> Result<Miss, AppError> {
        let Self { stage, task, solved, .. } = *self;
        if !stage.can_replay(task) {
            let mixed = Task { checks: task.checks.clone(), ..sibling.clone() };
            let played = stage.solve(&mixed, Vec::new(), usize::MAX).await?;
            return Ok(Miss { evidence: played.evidence()?, footage: played.footage(usize::MAX) });
        }
        let played = played.as_ref().map_err(|cause| AppError::Failed(cause.clone()))?;
        let changes = [solved.inherited.clone(), played.changes_before(usize::MAX)].concat();
        let readings = stage.replay(task, &changes, "").await?.readings;
        let footage = ProofFootage { has_own_checks: false, ..played.footage(usize::MAX) };
        Ok(Miss { evidence: Evidence { readings, ..played.evidence()? }, footage })
    }

    async fn must_fail(
        &mut self,
        kind: Kind,
        title: &str,
        what: &str,
        Miss { evidence, footage }: Miss,
    ) -> &mut ProofTrial {
        let score = self.stage.score(self.task, &evidence).await;
        let mut trial = judged(kind, title, "fail", &score, &evidence);
        trial.footage = Some(footage);
        let cause = score.cause.as_deref().unwrap_or_default();
        let (problem, hint) = match score.verdict {
            Verdict::Pass => (format!("{what} passes"), hints::for_passing(kind)),
            _ => (format!("{what} is undecided, and should fail: {cause}"), hints::UNDECIDED),
        };
        match self.doubt(&score, &evidence) {
            _ if score.verdict == Verdict::Fail => {}
            Some((cause, hint)) => trial.unknown(problem, &cause, hint),
            None => trial.wrong(problem, hint),
        }
        self.trials.push(trial);
        self.trials.last_mut().expect("one was just added")
    }

    /// Why an unwanted verdict may not be the task's fault, and what to do.
    fn doubt(&self, score: &Score, evidence: &Evidence) -> Option<(String, &'static str)> {
        let shared = self.solved.sites.iter().find(|site| site.shared_state);
        if let Some(site) = shared.filter(|_| self.task.kind == TaskKind::Change) {
            let cause =
                format!("`{}` is not reset, so it keeps what earlier trials did", site.name);
            return Some((cause, hints::NO_RESET));
        }
        let cause = score.cause.clone().filter(|_| score.verdict == Verdict::Undecided)?;
        if evidence.readings.values().any(|reading| matches!(reading, Reading::Failed(_))) {
            return Some((cause, hints::NOT_THE_TASK));
        }
        may_need_judge(self.task).then(|| match self.stage.has_judge() {
            true => (cause, hints::NOT_THE_TASK),
            false => (format!("no judge is set to decide this. {cause}"), hints::NO_JUDGE),
        })
    }
}

fn judged(kind: Kind, title: &str, should: &str, score: &Score, evidence: &Evidence) -> ProofTrial {
    let happened = match score.verdict {
        Verdict::Pass => "It passes",
        Verdict::Fail => "It fails",
        Verdict::Undecided => "It is undecided",
    };
    let trial = ProofTrial::new(kind, title, should, happened);
    ProofTrial { checks: score.checks.clone(), answer: evidence.answer.clone(), ..trial }
}
