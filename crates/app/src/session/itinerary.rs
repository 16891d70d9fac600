//! What a participant still has to do. It follows from the protocol and their stored trials, so a
//! session goes on in the same way after a crash or on another day.

use tiltyard_model::AttemptId;
use tiltyard_store::sessions::{Enrolment, Trial, TrialEnding};
use tiltyard_study::Protocol;

use super::KioskPlace;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Stop {
    pub task: String,
    pub practice: bool,
    pub replaces: Option<AttemptId>,
}

/// In order, without the task that is running.
pub(super) fn stops_ahead(protocol: &Protocol, who: &Enrolment, trials: &[Trial]) -> Vec<Stop> {
    let stop = |id: &str, practice, replaces| Stop { task: id.to_owned(), practice, replaces };
    let mut stops = Vec::new();
    for task in &protocol.practice {
        // Nothing is measured on it, so one that was interrupted can be had again.
        let mut tries = trials.iter().filter(|trial| trial.task == task.id);
        if tries.all(|trial| trial.outcome == Some(TrialEnding::Interrupted)) {
            stops.push(stop(&task.id, true, None));
        }
    }

    let (seat, known) = (who.seat, &who.known_templates);
    let mut shown: Vec<_> = trials.iter().map(|trial| trial.task.clone()).collect();
    let is_replaced = |lost: &Trial| trials.iter().any(|it| it.replaces == Some(lost.attempt));
    for lost in trials.iter().filter(|it| !it.practice && is_lost(it) && !is_replaced(it)) {
        if let Some(task) = protocol.replacement(seat, known, &shown, &lost.task) {
            shown.push(task.id.clone());
            stops.push(stop(&task.id, false, Some(lost.attempt)));
        }
    }
    let assigned = protocol.assignment(seat, known).into_iter();
    let unmet = assigned.filter(|task| trials.iter().all(|it| it.template != task.template));
    stops.extend(unmet.map(|task| stop(&task.id, false, None)));
    stops
}

/// Of the running task, or else of the next one. `practice` says which kind that is.
pub(super) fn place(practice: bool, trials: &[Trial], ahead: &[Stop]) -> KioskPlace {
    let kept = || trials.iter().filter(|it| it.practice == practice && !is_lost(it));
    KioskPlace {
        practice,
        number: kept().filter(|it| it.outcome.is_some()).count() + 1,
        of: kept().count() + ahead.iter().filter(|it| it.practice == practice).count(),
    }
}

pub(super) fn is_lost(trial: &Trial) -> bool {
    trial.outcome.is_some_and(TrialEnding::is_spoiled)
}
