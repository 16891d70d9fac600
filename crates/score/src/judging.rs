//! The questions that one check has for the judge, and what its votes come to.

use tiltyard_model::{Judge, JudgeIdentity, JudgeQuestion, Judgement, Rules, Vote};

use crate::describe::quoted;
use crate::finding::Finding;

/// A check is assessed once to gather its questions, and again when they have replies.
pub(crate) struct Questions {
    check: usize,
    asked: Vec<(JudgeQuestion, Option<Result<Judgement, String>>)>,
}

impl Questions {
    pub fn of_check(check: usize) -> Self {
        Self { check, asked: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.asked.is_empty()
    }

    pub async fn ask(&mut self, judge: &dyn Judge, rules: Rules) {
        for (question, reply) in &mut self.asked {
            let votes = if rules == Rules::Fair {
                judge.poll(question).await
            } else {
                let vote = |accepted| vec![Vote { prompt: "webarena".to_owned(), accepted }];
                judge.accepts(question).await.map(vote)
            };
            *reply = Some(votes.and_then(|votes| {
                if votes.is_empty() {
                    return Err("it gave no vote".to_owned());
                }
                Ok(Judgement { check: self.check, reference: question.reference.clone(), votes })
            }));
        }
    }

    /// Absent until the judge has replied.
    pub fn finding(&mut self, question: JudgeQuestion) -> Option<Finding> {
        let Some((_, reply)) = self.asked.iter().find(|(asked, _)| *asked == question) else {
            self.asked.push((question, None));
            return None;
        };
        Some(match reply.as_ref()? {
            Err(cause) => Finding::Broken(format!("The judge failed: {cause}")),
            Ok(judgement) if judgement.is_split() => {
                Finding::Undecided(format!("The judge's prompts disagree: {}.", tally(judgement)))
            }
            Ok(judgement) => Finding::pass_if(judgement.votes[0].accepted, || {
                format!("The judge found that it does not mean {}.", quoted(&judgement.reference))
            }),
        })
    }

    pub fn judgements(&self) -> impl Iterator<Item = &Judgement> {
        self.asked.iter().filter_map(|(_, reply)| reply.as_ref()?.as_ref().ok())
    }

    /// What the note of a check that the judge decided must add.
    pub fn credit(&self, rules: Rules, judge: Option<&JudgeIdentity>) -> Option<String> {
        let first = self.judgements().next().filter(|judgement| !judgement.is_split())?;
        Some(match judge.and_then(|judge| judge.prompt_file.as_ref()) {
            _ if rules == Rules::Fair => format!("Judged: {}.", tally(first)),
            Some(file) => format!("Judged with the prompt in {}.", quoted(file)),
            None => "Judged with Tiltyard's prompt, not WebArena's.".to_owned(),
        })
    }
}

fn tally(judgement: &Judgement) -> String {
    let accepted = judgement.votes.iter().filter(|vote| vote.accepted).count();
    let (count, mean, spread) = (judgement.votes.len(), judgement.mean(), judgement.spread());
    format!("{accepted} of {count} accept it (mean {mean:.2}, spread {spread:.2})")
}
