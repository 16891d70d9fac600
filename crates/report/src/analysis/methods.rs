//! The facts of a study that a methods section gives.

use serde_json::Value;
use tiltyard_store::{
    outcomes::{Enrolled, StudyPeople},
    studies::StoredStudy,
};

use super::{AnswerTally, BackgroundTally, ExclusionFacts, StudyFacts, commonest_first};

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
