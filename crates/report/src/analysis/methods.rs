//! The facts of a study that a methods section gives.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tiltyard_store::{
    outcomes::{Enrolled, StudyPeople},
    studies::StoredStudy,
};
use ts_rs::TS;
use utoipa::ToSchema;

use super::commonest_first;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct StudyFacts {
    pub id: String,
    pub name: String,
    pub suite: String,
    pub suite_hash: String,
    pub seed: Option<String>,
    /// JSON, as it is stored: the design and the tasks that it sampled.
    pub protocol: String,
    pub hash: String,
    /// In UTC, as RFC 3339 writes it. Absent while the protocol can still change.
    pub frozen: Option<String>,
    /// People who were enrolled, and are no pilots and have not withdrawn.
    pub people: u32,
    /// Those of `people` who finished their session.
    pub finished: u32,
    /// Those of `people` who are excluded whole.
    pub excluded_people: u32,
    pub pilots: u32,
    pub scripted: u32,
    /// Pilots are not among them.
    pub withdrawals: u32,
    /// Of the people who are not excluded whole.
    pub background: Vec<BackgroundTally>,
    pub exclusions: Vec<ExclusionFacts>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct BackgroundTally {
    pub question: String,
    /// Commonest first.
    pub answers: Vec<AnswerTally>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct AnswerTally {
    pub answer: String,
    pub people: u32,
}

/// An exclusion that stands.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, TS, ToSchema)]
#[non_exhaustive]
pub struct ExclusionFacts {
    /// Their code.
    pub participant: String,
    /// Absent if all of their attempts are excluded.
    pub task: Option<String>,
    pub reason: String,
}

impl StudyFacts {
    /// `questions` are the id and the text of each background question.
    pub fn of(study: &StoredStudy, questions: &[(&str, &str)], who: &StudyPeople) -> Self {
        let is_person = |it: &&Enrolled| !it.pilot && !it.scripted;
        let people = who.participants.iter().filter(is_person);
        let count = |holds: &dyn Fn(&&Enrolled) -> bool| {
            who.participants.iter().filter(holds).count() as u32
        };
        let tally = |(id, text): &(&str, &str)| {
            let kept = people.clone().filter(|person| !person.excluded);
            let answers =
                kept.filter_map(|person| person.background.get(*id).and_then(Value::as_str));
            let answers = commonest_first(answers.map(str::trim).filter(|it| !it.is_empty()));
            let answers =
                answers.map(|(answer, people)| AnswerTally { answer: answer.into(), people });
            BackgroundTally { question: (*text).to_owned(), answers: answers.collect() }
        };
        let exclusions = who.exclusions.iter().cloned();
        let frozen = study.frozen_at_ms.and_then(|at| jiff::Timestamp::from_second(at / 1000).ok());
        Self {
            id: study.id.clone(),
            name: study.name.clone(),
            suite: study.suite.name.clone(),
            suite_hash: study.suite.hash.clone(),
            seed: study.suite.seed.map(|seed| seed.to_string()),
            protocol: study.protocol.clone(),
            hash: study.hash.clone(),
            frozen: frozen.map(|at| at.to_string()),
            people: count(&is_person),
            finished: count(&|it| is_person(it) && it.finished),
            excluded_people: count(&|it| is_person(it) && it.excluded),
            pilots: count(&|it| it.pilot),
            scripted: count(&|it| it.scripted && !it.pilot),
            withdrawals: who.withdrawals,
            background: questions.iter().map(tally).collect(),
            exclusions: exclusions
                .map(|it| ExclusionFacts { participant: it.code, task: it.task, reason: it.reason })
                .collect(),
        }
    }
}
