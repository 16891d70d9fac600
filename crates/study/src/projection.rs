//! What a design will give and what it will cost, before anyone takes part.

use std::collections::{BTreeMap, HashSet};

use serde::Serialize;
use tiltyard_model::TaskKind;
use tiltyard_stats::{ENOUGH_PARTICIPANTS, planned_interval};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::Protocol;

/// For consent, the instructions and the background questions.
const WELCOME_SECONDS: f64 = 300.0;
/// For the two ratings after a task, and for opening the next.
const BETWEEN_TASKS_SECONDS: f64 = 15.0;
const LONG_SESSION_MINUTES: f64 = 120.0;

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
#[ts(rename = "StudyProjection")]
#[schema(as = StudyProjection)]
#[non_exhaustive]
pub struct Projection {
    pub tasks: u32,
    pub templates: u32,
    /// Measured ones, by all participants.
    pub attempts: u32,
    /// Measured tasks in the smallest and in the largest share.
    pub tasks_each: [u32; 2],
    /// The clustered 95% interval, if people succeed at the expected rate.
    pub interval: [f64; 2],
    /// Of the longest session, at the expected pace.
    pub session_minutes: f64,
    /// Of all sessions, at the expected pace.
    pub participant_hours: f64,
    /// The same if every task ran to its time limit.
    pub most_participant_hours: f64,
    pub strata: Vec<Stratum>,
    /// What is allowed but unwise, as sentences.
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
#[ts(rename = "StudyStratum")]
#[schema(as = StudyStratum)]
#[non_exhaustive]
pub struct Stratum {
    pub site: String,
    pub kind: TaskKind,
    pub tasks: u32,
}

impl Protocol {
    pub fn projection(&self) -> Projection {
        let design = &self.design;
        let (tasks, seats) = (self.tasks.len() as u32, design.participants.max(1));
        let templates = HashSet::<_>::from_iter(self.tasks.iter().map(|task| &task.template));
        let (templates, attempts) = (templates.len() as u32, tasks * design.attempts_per_task);
        let (busy, largest_share) = (seats.min(attempts), attempts.div_ceil(seats));
        let seconds = |people: u32, measured: u32, each: u32| {
            let tasks = f64::from(measured) + f64::from(people) * self.practice.len() as f64;
            f64::from(people) * WELCOME_SECONDS + tasks * (f64::from(each) + BETWEEN_TASKS_SECONDS)
        };
        let usual = design.expected_seconds.min(design.time_limit_seconds);
        let rate = f64::from(design.expected_percent) / 100.0;
        let mut projection = Projection {
            tasks,
            templates,
            attempts,
            tasks_each: [attempts / seats, largest_share],
            interval: planned_interval(rate, attempts, templates, busy),
            session_minutes: seconds(1, largest_share, usual) / 60.0,
            participant_hours: seconds(busy, attempts, usual) / 3600.0,
            most_participant_hours: seconds(busy, attempts, design.time_limit_seconds) / 3600.0,
            strata: self.strata(),
            warnings: Vec::new(),
        };
        projection.warnings = self.warnings(&projection);
        projection
    }

    fn strata(&self) -> Vec<Stratum> {
        let mut strata = BTreeMap::new();
        for task in &self.tasks {
            let empty = || Stratum { site: task.site(), kind: task.kind, tasks: 0 };
            strata.entry(task.stratum()).or_insert_with(empty).tasks += 1;
        }
        strata.into_values().collect()
    }

    fn warnings(&self, projection: &Projection) -> Vec<String> {
        let Projection { attempts, templates, tasks_each: [_, most], session_minutes, .. } =
            *projection;
        let (design, mut warnings) = (&self.design, Vec::new());
        if design.participants > attempts {
            warnings.push(format!(
                "Only {attempts} of the {} participants get a measured task.",
                design.participants
            ));
        }
        if (design.participants.min(attempts) as usize) < ENOUGH_PARTICIPANTS {
            warnings.push(format!(
                "With fewer than {ENOUGH_PARTICIPANTS} participants, the interval errs wide."
            ));
        }
        if session_minutes > LONG_SESSION_MINUTES {
            warnings.push(format!(
                "A session takes {:.1} hours, and tired people fail more. Have more participants \
                 or fewer tasks, or split each session over several days.",
                session_minutes / 60.0
            ));
        }
        if most >= templates {
            let why = "A share has every template, so an interrupted task cannot be replaced.";
            warnings.push(why.into());
        }
        if design.expected_seconds > design.time_limit_seconds {
            warnings.push("The time limit is shorter than a task is expected to take.".into());
        }
        if self.practice.is_empty() {
            let why = "With no practice task, people learn the controls on a measured one.";
            warnings.push(why.into());
        }
        warnings
    }
}
