//! How far a study has come, by participant and by task.

use std::collections::HashMap;

use serde::Serialize;
use tiltyard_model::{TaskKind, Verdict};
use tiltyard_store::{
    oversight::{Exclusion, Roster, RosterEntry, RosterTrial, Tombstone},
    sessions::TrialEnding,
};
use ts_rs::TS;
use utoipa::ToSchema;

use super::{
    Oversight,
    flags::{self, Flag, clock_ms, median},
};
use crate::{
    AppError,
    studies::{Role, Study, StudyTask, find_study},
};

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct StudyProgress {
    /// Its id.
    pub study: String,
    pub name: String,
    pub totals: ProgressTotals,
    /// When an attempt is flagged, in words.
    pub flag_rule: String,
    /// By seat, with pilots last.
    pub participants: Vec<ParticipantProgress>,
    /// The measured ones, in the protocol's order.
    pub tasks: Vec<TaskProgress>,
    /// For each share that nobody has taken, or only one who withdrew, is excluded or is scripted.
    pub codes_to_hand_out: Vec<String>,
    pub withdrawals: Vec<Tombstone>,
    /// A withdrawal could not yet clear the disk.
    pub traces_remain: bool,
}

/// Pilots and scripted participants are in no figure but their own.
#[derive(Debug, Clone, Default, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct ProgressTotals {
    /// How many participants the design wants.
    pub seats: usize,
    pub finished: usize,
    pub unfinished: usize,
    pub excluded: usize,
    pub withdrawn: usize,
    pub pilots: usize,
    pub scripted: usize,
    pub counted_attempts: usize,
    pub wanted_attempts: usize,
    /// Those that are not excluded, with scripted ones.
    pub flagged_attempts: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum ParticipantState {
    OnTask,
    Unfinished,
    Finished,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct ParticipantProgress {
    pub id: String,
    pub code: String,
    pub pilot: bool,
    pub scripted: bool,
    pub state: ParticipantState,
    pub started_at_ms: i64,
    /// Measured tasks that they have ended, less broken and interrupted ones.
    pub done: usize,
    /// The size of their share.
    pub assigned: usize,
    /// Someone else began with this code on another machine, and may since have withdrawn.
    pub shares_code: bool,
    pub excluded: bool,
    /// Of the whole participant, oldest first.
    pub exclusions: Vec<Exclusion>,
    pub attempts: Vec<AttemptProgress>,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct AttemptProgress {
    #[serde(flatten)]
    pub trial: RosterTrial,
    /// By itself, whatever holds for its participant.
    pub excluded: bool,
    pub flag: Option<Flag>,
}

/// People's attempts that count, unless a field says otherwise.
#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct TaskProgress {
    pub id: String,
    pub site: String,
    pub kind: TaskKind,
    pub wanted: usize,
    pub counted: usize,
    pub passed: usize,
    pub undecided: usize,
    pub median_ms: Option<u64>,
    /// Broken or interrupted.
    pub lost: usize,
    pub excluded: usize,
    /// What would count if no program had given the input.
    pub scripted: usize,
}

/// The measured attempts that have ended, of all but pilots, by task.
type ByTask<'a> = HashMap<&'a str, Vec<(&'a RosterEntry, &'a RosterTrial)>>;

impl Oversight {
    pub async fn progress(&self, study: &str) -> Result<StudyProgress, AppError> {
        let study = find_study(&self.store, study).await?;
        Ok(StudyProgress::of(&study, self.store.roster(&study.id).await?))
    }
}

impl StudyProgress {
    fn of(study: &Study, roster: Roster) -> Self {
        let mut by_task = ByTask::new();
        for who in roster.participants.iter().filter(|who| !who.pilot) {
            for trial in who.trials.iter().filter(|it| !it.practice && it.outcome.is_some()) {
                by_task.entry(&trial.task).or_default().push((who, trial));
            }
        }
        let (protocol, shares) = (&study.protocol, study.protocol.shares());
        let participants = Vec::from_iter(roster.participants.iter().map(|who| {
            let assigned = shares[protocol.share_of(who.seat) as usize].len();
            participant(who, assigned, &roster, &by_task)
        }));
        let wanted = protocol.design.attempts_per_task as usize;
        let tasks = Vec::from_iter(protocol.tasks.iter().map(|it| task(it, wanted, &by_task)));
        Self {
            study: study.id.clone(),
            name: study.name.clone(),
            totals: totals(shares.len(), &participants, &tasks, &roster.withdrawals),
            flag_rule: flags::RULE.to_owned(),
            codes_to_hand_out: codes_to_hand_out(study, &roster),
            participants,
            tasks,
            withdrawals: roster.withdrawals,
            traces_remain: roster.traces_remain,
        }
    }

    /// Those that are not excluded yet.
    pub fn flagged(&self) -> impl Iterator<Item = (&ParticipantProgress, &AttemptProgress)> {
        self.participants.iter().flat_map(|who| who.flagged().map(move |attempt| (who, attempt)))
    }
}

impl ParticipantProgress {
    fn flagged(&self) -> impl Iterator<Item = &AttemptProgress> {
        self.attempts.iter().filter(|it| it.flag.is_some() && !it.excluded && !self.excluded)
    }
}

fn participant(
    who: &RosterEntry,
    assigned: usize,
    roster: &Roster,
    by_task: &ByTask<'_>,
) -> ParticipantProgress {
    let attempt = |trial: &RosterTrial| {
        // Excluded attempts stay among the others, so that no exclusion raises a new flag.
        let others =
            by_task.get(trial.task.as_str()).into_iter().flatten().filter(|(other, it)| {
                other.id != who.id
                    && other.scripted == who.scripted
                    && it.outcome == Some(TrialEnding::Answered)
            });
        let flag = flags::flag(trial, others.map(|(_, it)| clock_ms(it)).collect());
        AttemptProgress {
            trial: trial.clone(),
            excluded: Exclusion::stands(&trial.exclusions),
            flag: flag.filter(|_| !who.pilot && !trial.practice),
        }
    };
    let is_done = |it: &&RosterTrial| !it.practice && it.outcome.is_some() && !is_lost(it);
    ParticipantProgress {
        id: who.id.clone(),
        code: who.code.clone(),
        pilot: who.pilot,
        scripted: who.scripted,
        state: match who.finished_at_ms {
            Some(_) => ParticipantState::Finished,
            None if who.trials.iter().any(|it| it.outcome.is_none()) => ParticipantState::OnTask,
            None => ParticipantState::Unfinished,
        },
        started_at_ms: who.started_at_ms,
        done: who.trials.iter().filter(is_done).count(),
        assigned,
        shares_code: !who.pilot && times_taken(roster, who.seat) > 1,
        excluded: Exclusion::stands(&who.exclusions),
        exclusions: who.exclusions.clone(),
        attempts: who.trials.iter().map(attempt).collect(),
    }
}

fn task(task: &StudyTask, wanted: usize, by_task: &ByTask<'_>) -> TaskProgress {
    let (mut counted, mut lost, mut excluded, mut scripted) = (Vec::new(), 0, 0, 0);
    for &(who, trial) in by_task.get(task.id.as_str()).into_iter().flatten() {
        if Exclusion::stands(&who.exclusions) || Exclusion::stands(&trial.exclusions) {
            excluded += usize::from(!who.scripted);
        } else if is_lost(trial) {
            lost += usize::from(!who.scripted);
        } else if who.scripted {
            scripted += 1;
        } else {
            counted.push(trial);
        }
    }
    let with = |verdict| counted.iter().filter(|trial| trial.verdict == Some(verdict)).count();
    TaskProgress {
        id: task.id.clone(),
        site: task.site(),
        kind: task.kind,
        wanted,
        counted: counted.len(),
        passed: with(Verdict::Pass),
        undecided: with(Verdict::Undecided),
        median_ms: median(counted.iter().map(|trial| clock_ms(trial)).collect()),
        lost,
        excluded,
        scripted,
    }
}

fn totals(
    seats: usize,
    participants: &[ParticipantProgress],
    tasks: &[TaskProgress],
    withdrawals: &[Tombstone],
) -> ProgressTotals {
    let mut totals = ProgressTotals {
        seats,
        withdrawn: withdrawals.iter().filter(|it| it.seat.is_some()).count(),
        counted_attempts: tasks.iter().map(|task| task.counted).sum(),
        wanted_attempts: tasks.iter().map(|task| task.wanted).sum(),
        ..ProgressTotals::default()
    };
    for who in participants {
        totals.flagged_attempts += who.flagged().count();
        *match who.state {
            _ if who.pilot => &mut totals.pilots,
            _ if who.scripted => &mut totals.scripted,
            _ if who.excluded => &mut totals.excluded,
            ParticipantState::Finished => &mut totals.finished,
            _ => &mut totals.unfinished,
        } += 1;
    }
    totals
}

/// A seat's own code comes before its spare.
fn codes_to_hand_out(study: &Study, roster: &Roster) -> Vec<String> {
    let share_of = |seat| study.protocol.share_of(seat);
    let counted = roster.participants.iter().filter(|who| !who.pilot && !who.scripted);
    let counted = counted.filter(|who| !Exclusion::stands(&who.exclusions));
    let mut filled = Vec::from_iter(counted.map(|who| share_of(who.seat)));
    let mut open = Vec::new();
    for code in study.codes().into_iter().filter(|code| code.role != Role::Pilot) {
        if !filled.contains(&share_of(code.seat)) && times_taken(roster, code.seat) == 0 {
            filled.push(share_of(code.seat));
            open.push(code.code);
        }
    }
    open
}

fn times_taken(roster: &Roster, seat: u32) -> usize {
    let present = roster.participants.iter().filter(|who| !who.pilot && who.seat == seat);
    present.count() + roster.withdrawals.iter().filter(|it| it.seat == Some(seat)).count()
}

fn is_lost(trial: &RosterTrial) -> bool {
    trial.outcome.is_some_and(TrialEnding::is_spoiled)
}
