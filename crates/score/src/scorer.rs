//! Assesses the checks of one task, as errata leave it, under one set of rules.

use tiltyard_model::{Check, CheckResult, Evidence, Expect, Judge, Judgement, Rules, Source, Task};

use crate::errata::{Corrected, Errata};
use crate::finding::Finding;
use crate::judging::Questions;
use crate::seen::Seen;
use crate::{describe, fair, supports, verified, webarena};

pub(crate) struct Scorer<'a> {
    corrected: Corrected<'a, 'a>,
    evidence: &'a Evidence,
    rules: Rules,
}

pub(crate) struct Assessed {
    pub finding: Finding,
    pub result: CheckResult,
    index: usize,
    questions: Questions,
}

impl Assessed {
    pub fn awaits_judge(&self) -> bool {
        matches!(self.finding, Finding::Undecided(_)) && !self.questions.is_empty()
    }
}

impl<'a> Scorer<'a> {
    pub fn new(task: &'a Task, evidence: &'a Evidence, rules: Rules, errata: &'a Errata) -> Self {
        let corrected =
            if rules == Rules::Fair { errata.correct(task) } else { Corrected::untouched(task) };
        Self { corrected, evidence, rules }
    }

    pub fn errata(&self) -> Vec<String> {
        self.corrected.reasons()
    }

    pub fn has_checks(&self) -> bool {
        (0..self.corrected.task.checks.len()).any(|at| self.corrected.why_dropped(at).is_none())
    }

    pub fn assess(&self, index: usize) -> Assessed {
        let mut questions = Questions::of_check(index);
        let (finding, result) = self.conclude(index, &mut questions);
        Assessed { finding, result, index, questions }
    }

    /// Puts the check's questions to the judge, and assesses it again.
    pub async fn consult(&self, judge: &dyn Judge, check: &mut Assessed) -> Vec<Judgement> {
        check.questions.ask(judge, self.rules).await;
        (check.finding, check.result) = self.conclude(check.index, &mut check.questions);
        if let Some(credit) = check.questions.credit(self.rules, judge.identity().as_ref()) {
            let opening = check.result.note.take().map(|note| note + " ");
            check.result.note = Some(opening.unwrap_or_default() + &credit);
        }
        check.questions.judgements().cloned().collect()
    }

    fn conclude(&self, index: usize, questions: &mut Questions) -> (Finding, CheckResult) {
        let check = &self.corrected.task.checks[index];
        let (mut finding, actual) = self.compare(index, questions);
        let mut note = finding.note();
        if let Some(reason) = self.corrected.why_undecidable() {
            finding = Finding::Undecided(format!("The task's checks cannot be trusted. {reason}"));
            (note, *questions) = (finding.note(), Questions::of_check(index));
        } else if let Some(reason) = self.corrected.why_dropped(index) {
            (finding, note) = (Finding::Pass, Some(format!("An erratum drops it. {reason}")));
        }
        let expected = match self.rules {
            Rules::Fair => fair::expected(&self.corrected.task, index),
            _ => describe::expected(&check.expect),
        };
        let (label, verdict) = (check.label.clone(), finding.verdict());
        (finding, CheckResult { label, verdict, expected, actual, note })
    }

    /// The finding, and the actual value in words.
    fn compare(&self, index: usize, questions: &mut Questions) -> (Finding, String) {
        let (task, evidence, rules) = (&*self.corrected.task, self.evidence, self.rules);
        let Check { source, expect, .. } = &task.checks[index];
        let unsupported = supports(task, rules).err().map(|why| Finding::Undecided(why.0));
        if let Expect::Verified(evaluator) = expect {
            let (finding, actual) = verified::assess(evaluator, &task.intent, evidence, rules);
            let response = evidence.answer.as_deref().filter(|_| *source == Source::Answer);
            let finding = match response.filter(|_| rules == Rules::Fair) {
                Some(response) => self.or_judged(finding, index, response, questions),
                None => finding,
            };
            return (unsupported.unwrap_or(finding), actual);
        }
        let seen = Seen::of(source, index, evidence);
        let mut actual = seen.as_ref().map_or_else(|_| "(not recorded)".to_owned(), Seen::describe);
        if let (Source::Answer, Some(reason)) = (source, &evidence.reason) {
            let both = format!("{actual}: {reason}");
            actual = describe::actual_text(both.trim_end_matches([':', ' ']));
        }
        let finding = match (unsupported, seen) {
            (Some(finding), _) => Some(finding),
            _ if rules == Rules::Fair && fair::gives_up_wrongly(task, evidence) => {
                Some(Finding::fail("The task was called impossible, but it can be done."))
            }
            (_, Err(missing)) => Some(missing),
            (_, Ok(seen)) if rules == Rules::Fair => self.compare_fairly(index, &seen, questions),
            (_, Ok(seen)) => webarena::compare(expect, &seen, &task.intent, questions),
        };
        let unusable = || Finding::undecided("The check cannot use what it reads.");
        (finding.unwrap_or_else(unusable), actual)
    }

    fn compare_fairly(
        &self,
        index: usize,
        seen: &Seen,
        questions: &mut Questions,
    ) -> Option<Finding> {
        let finding = fair::compare(&self.corrected.task, index, seen)?;
        Some(match seen {
            Seen::Text(text) => self.or_judged(finding, index, text, questions),
            Seen::Rows(_) => finding,
        })
    }

    /// An answer whose meaning the rules cannot tell is left to the judge.
    fn or_judged(
        &self,
        finding: Finding,
        index: usize,
        answer: &str,
        questions: &mut Questions,
    ) -> Finding {
        if !matches!(finding, Finding::Undecided(_)) {
            return finding;
        }
        let question = fair::question(&self.corrected.task, index, answer);
        question.and_then(|question| questions.finding(question)).unwrap_or(finding)
    }
}
