//! What the app's Report page shows. Its HTML is escaped, and has no script.

use std::collections::HashSet;

use serde::Serialize;
use tiltyard_model::Run;
use tiltyard_report::{
    analysis::{Analysis, CohortRole},
    render::{self, AttemptFilter, Limits},
};
use ts_rs::TS;
use utoipa::ToSchema;

use super::Subject;
use crate::{
    App, AppError,
    report::{outcomes, time_text},
};

#[derive(Debug, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct ReportView {
    /// Absent if there is nothing to report.
    pub html: Option<String>,
    /// All that the report can be limited to, newest first, as are `runs`.
    pub studies: Vec<ReportChoice>,
    pub runs: Vec<ReportChoice>,
    /// The pools and actors of this report, which can be compared, as can runs.
    pub sides: Vec<ReportChoice>,
    /// The suites of this report.
    pub suites: Vec<ReportChoice>,
}

#[derive(Debug, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct ReportChoice {
    pub value: String,
    pub label: String,
}

impl App {
    pub async fn report_page(&self, subject: &Subject) -> Result<ReportView, AppError> {
        // A report tells which tasks are impossible.
        self.refuse_while_measuring(None)?;
        let limits = subject.limits();
        let (analysis, all) = subject.results(&self.options.data).await?;
        let studies = self.store.studies().await?.into_iter();
        let run = |Run { id, actor, started_at_ms, .. }| ReportChoice {
            value: id.to_string(),
            label: format!("{}, {}", actor.name, time_text(started_at_ms)),
        };
        let suites = analysis.suites.iter();
        Ok(ReportView {
            html: (!analysis.is_empty()).then(|| render::page(&analysis, &all, limits)),
            studies: studies.map(|it| ReportChoice { value: it.id, label: it.name }).collect(),
            runs: self.store.runs().await?.into_iter().rev().map(run).collect(),
            sides: sides(&analysis),
            suites: suites
                .map(|it| ReportChoice {
                    value: it.suite_hash.clone(),
                    label: render::suite_heading(it),
                })
                .collect(),
        })
    }

    pub async fn comparison_page(&self, subject: &Subject) -> Result<String, AppError> {
        self.refuse_while_measuring(None)?;
        match subject.comparison(&self.options.data).await? {
            Some(comparison) => Ok(render::comparison(&comparison)),
            None => Err(AppError::Input("name two sides, `a` and `b`".into())),
        }
    }

    pub async fn attempts_page(
        &self,
        subject: &Subject,
        filter: &AttemptFilter,
    ) -> Result<String, AppError> {
        self.refuse_while_measuring(None)?;
        let limits = subject.limits();
        let all = outcomes(&self.options.data, limits.study, limits.run).await?;
        Ok(render::attempt_list(&all, filter, limits))
    }
}

impl Subject {
    fn limits(&self) -> Limits<'_> {
        Limits { study: self.study.as_deref(), run: self.run.as_deref() }
    }
}

/// An actor's kind goes before their name, since a person and an agent may share one.
fn sides(analysis: &Analysis) -> Vec<ReportChoice> {
    let mut cohorts = Vec::from_iter(analysis.suites.iter().flat_map(|suite| &suite.cohorts));
    cohorts.retain(|cohort| cohort.estimate.rate.n > 0);
    cohorts.sort_by_key(|cohort| cohort.role as u8);
    let sides = cohorts.into_iter().map(|cohort| {
        let name = &cohort.name;
        let (value, label) = match cohort.role {
            CohortRole::Humans => (name.clone(), "People".into()),
            CohortRole::Scripted => (name.clone(), "Scripted participants (not human data)".into()),
            CohortRole::Agent => (format!("agent:{name}"), name.clone()),
            CohortRole::Person => (format!("human:{name}"), format!("{name} (person)")),
            CohortRole::ScriptedParticipant => {
                (format!("agent:{name}"), format!("{name} (scripted)"))
            }
        };
        ReportChoice { value, label }
    });
    let mut seen = HashSet::new();
    sides.filter(|side| seen.insert(side.value.clone())).collect()
}
