//! Exclusions and withdrawals, of whoever the operator names.

use serde::{Deserialize, Serialize};
use tiltyard_model::AttemptId;
use tiltyard_store::oversight::{Exclusion, Roster, RosterEntry, RosterTrial, Withdrawal};
use ts_rs::TS;
use utoipa::ToSchema;

use super::{Oversight, refusal_as};
use crate::{
    AppError,
    studies::{Role, Study, find_study},
};

const LONGEST_REASON: usize = 500;

#[derive(Debug, Clone, Default, Deserialize, TS, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ExclusionRequest {
    /// A code or an id.
    pub participant: String,
    /// The id of one of their attempts, or of its task. Without it, all of their attempts.
    pub attempt: Option<String>,
    /// False takes an exclusion back.
    pub excluded: bool,
    /// Reports print it.
    pub reason: String,
}

#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct ExclusionChange {
    pub participant: String,
    pub code: String,
    pub attempt: Option<AttemptId>,
    pub task: Option<String>,
    pub excluded: bool,
    pub reason: String,
}

impl Oversight {
    pub async fn exclude(
        &self,
        study: &str,
        request: &ExclusionRequest,
    ) -> Result<ExclusionChange, AppError> {
        let reason = checked_reason(&request.reason)?;
        let (study, roster) = self.roster(study).await?;
        let who = present(&study, &roster, &request.participant)?;
        let trial = request.attempt.as_deref().map(|named| trial_of(who, named)).transpose()?;
        let (code, excluded) = (who.code.clone(), request.excluded);
        if !excluded && !Exclusion::stands(trial.map_or(&who.exclusions, |it| &it.exclusions)) {
            return Err(AppError::Input(match trial {
                None => format!("`{code}` is not excluded as a whole"),
                Some(_) if Exclusion::stands(&who.exclusions) => {
                    format!("`{code}` is excluded as a whole; take that back instead")
                }
                Some(trial) => {
                    format!("the attempt of `{code}` at `{}` is not excluded", trial.task)
                }
            }));
        }
        let attempt = trial.map(|trial| trial.attempt);
        let saved = self.store.set_excluded(&who.id, attempt, excluded, &reason).await;
        saved.map_err(refusal_as(AppError::Conflict))?;
        let task = trial.map(|trial| trial.task.clone());
        Ok(ExclusionChange { participant: who.id.clone(), code, attempt, task, excluded, reason })
    }

    /// How many attempts [`Self::withdraw`] would erase.
    pub async fn attempts_of(&self, study: &str, participant: &str) -> Result<usize, AppError> {
        let (study, roster) = self.roster(study).await?;
        Ok(match find(&study, &roster, participant)? {
            Found::Present(who) => who.trials.len(),
            Found::Withdrawn(_) => 0,
        })
    }

    /// By code or id. For one who has withdrawn already, it clears the data folder again.
    pub async fn withdraw(&self, study: &str, participant: &str) -> Result<Withdrawal, AppError> {
        let (study, roster) = self.roster(study).await?;
        match find(&study, &roster, participant)? {
            Found::Present(who) => self.erase(&who.id).await,
            Found::Withdrawn(id) => self.erase(id).await,
        }
    }

    pub(super) async fn erase(&self, id: &str) -> Result<Withdrawal, AppError> {
        let withdrawal = self.store.withdraw(id).await.map_err(refusal_as(AppError::Conflict))?;
        withdrawal.ok_or_else(|| AppError::NotFound(format!("there is no participant {id}")))
    }

    async fn roster(&self, study: &str) -> Result<(Study, Roster), AppError> {
        let study = find_study(&self.store, study).await?;
        let roster = self.store.roster(&study.id).await?;
        Ok((study, roster))
    }
}

enum Found<'a> {
    Present(&'a RosterEntry),
    Withdrawn(&'a str),
}

/// An id must be whole, since an erasure cannot be undone.
fn find<'a>(study: &Study, roster: &'a Roster, named: &str) -> Result<Found<'a>, AppError> {
    let (named, code) = (named.trim(), study.code(named));
    let is_named = |who: &&RosterEntry| {
        who.id.eq_ignore_ascii_case(named)
            || who.code.eq_ignore_ascii_case(code.as_ref().map_or(named, |code| &code.code))
    };
    let seat = code.as_ref().filter(|code| code.role != Role::Pilot).map(|code| code.seat);
    let withdrawn = roster.withdrawals.iter().find(|tombstone| {
        tombstone.participant.eq_ignore_ascii_case(named)
            || seat.is_some() && tombstone.seat == seat
    });
    let problem = match (
        &Vec::from_iter(roster.participants.iter().filter(is_named))[..],
        withdrawn,
    ) {
        ([who], None) => return Ok(Found::Present(who)),
        ([], Some(tombstone)) => return Ok(Found::Withdrawn(&tombstone.participant)),
        ([], None) if code.is_some() => format!(
            "nobody has begun with `{named}` in this data folder. If they did on another machine, \
             merge its results first"
        ),
        ([], None) => format!("`{named}` is not a code or a participant's id in `{}`", study.name),
        (several, _) => format!(
            "more than one session began with `{named}`. Give the participant's id instead:\n  {}",
            Vec::from_iter(several.iter().map(|who| described(who))).join("\n  ")
        ),
    };
    Err(AppError::Input(problem))
}

fn present<'a>(
    study: &Study,
    roster: &'a Roster,
    named: &str,
) -> Result<&'a RosterEntry, AppError> {
    match find(study, roster, named)? {
        Found::Present(who) => Ok(who),
        Found::Withdrawn(_) => Err(AppError::Input(format!("`{named}` withdrew, and is erased"))),
    }
}

fn described(who: &RosterEntry) -> String {
    let began = jiff::Timestamp::from_millisecond(who.started_at_ms).unwrap_or_default();
    let (began, attempts) = (began.strftime("%F %R UTC"), who.trials.len());
    format!("{} (began {began}; attempts: {attempts})", who.id)
}

fn trial_of<'a>(who: &'a RosterEntry, named: &str) -> Result<&'a RosterTrial, AppError> {
    let (code, named) = (&who.code, named.trim());
    let is_named = |it: &&RosterTrial| it.task == named || it.attempt.to_string() == named;
    let problem = match Vec::from_iter(who.trials.iter().filter(is_named))[..] {
        [] => format!("`{code}` has no attempt with the id or the task `{named}`"),
        [trial, ..] if trial.practice => {
            format!("`{}` is practice, which never counts", trial.task)
        }
        [trial] => return Ok(trial),
        _ => format!("`{code}` attempted `{named}` more than once; give the attempt's id"),
    };
    Err(AppError::Input(problem))
}

/// In one line.
fn checked_reason(reason: &str) -> Result<String, AppError> {
    let reason = Vec::from_iter(reason.split_whitespace()).join(" ");
    match reason.chars().count() {
        0 => Err(AppError::Input("give a reason; it is kept with the decision".into())),
        1..=LONGEST_REASON => Ok(reason),
        _ => Err(AppError::Input(format!("a reason may have at most {LONGEST_REASON} characters"))),
    }
}
