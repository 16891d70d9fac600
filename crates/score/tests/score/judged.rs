//! The judge's part under fair rules, and how a judged score says so.

use async_trait::async_trait;
use tiltyard_model::AnswerKind::Text;
use tiltyard_model::Verdict::{Fail, Pass, Undecided};
use tiltyard_model::{
    Evidence, Expect, Judge, JudgeIdentity, JudgeQuestion, Reference, Rules, Scored, Source, Task,
    VerifiedEvaluator, Vote,
};
use tiltyard_score::{Errata, score_in_full};

use crate::answers::of;
use crate::{said, task, texts};

struct Voting(&'static [bool]);

#[async_trait]
impl Judge for Voting {
    async fn accepts(&self, _: &JudgeQuestion) -> Result<bool, String> {
        self.0.first().copied().ok_or("offline".into())
    }

    async fn poll(&self, _: &JudgeQuestion) -> Result<Vec<Vote>, String> {
        Ok(self.0.iter().map(|&accepted| Vote { prompt: "p".into(), accepted }).collect())
    }

    fn identity(&self) -> Option<JudgeIdentity> {
        Some(JudgeIdentity::default())
    }
}

async fn judged(task: &Task, evidence: Evidence, rules: Rules, votes: &'static [bool]) -> Scored {
    score_in_full(task, &evidence, rules, Some(&Voting(votes)), Errata::shipped()).await
}

fn fuzzy(reference: &str) -> (Source, Expect) {
    (Source::Answer, Expect::StringMatch(vec![Reference::FuzzyMatch(texts(&[reference]))]))
}

#[tokio::test]
async fn only_unanimous_votes_decide() {
    let impossible = Expect::Impossible { reason: "No such order".into() };
    for (check, answer) in [
        (fuzzy("It is warm"), "Cosy"),
        ((Source::Answer, Expect::Answer(of(Text, &["Mist"]))), "Dark Mist"),
        ((Source::Answer, impossible), "I found no order 9"),
    ] {
        let task = task("What about it?", [check]);
        for (votes, verdict, note) in [
            (&[true, true, true][..], Pass, "3 of 3 accept it (mean 1.00, spread 0.00)"),
            (&[false, false, false], Fail, "0 of 3 accept it"),
            (&[true, false, true], Undecided, "2 of 3 accept it (mean 0.67, spread 0.47)"),
            (&[], Undecided, "The judge failed"),
        ] {
            let Scored { score, basis } = judged(&task, said(answer), Rules::Fair, votes).await;
            assert_eq!(score.verdict, verdict, "{answer}");
            assert!(score.checks[0].note.as_ref().unwrap().contains(note), "{score:?}");
            let recorded = basis.judgements.iter().flat_map(|one| &one.votes).count();
            assert_eq!((recorded, basis.judge.is_some()), (votes.len(), true));
        }
    }
}

#[tokio::test]
async fn the_judge_is_spared_what_needs_no_judgement() {
    let elsewhere = (Source::Url, Expect::UrlMatch("http://h/".into()));
    for (checks, evidence, verdict) in [
        (vec![fuzzy("7 min")], said("7 minutes"), Pass),
        (vec![fuzzy("7 min")], said("17 minutes"), Fail),
        (vec![fuzzy("It is warm")], Evidence::default(), Undecided),
        (vec![fuzzy("It is warm"), elsewhere], said("Cosy"), Fail),
    ] {
        let Scored { score, basis } =
            judged(&task("Well?", checks), evidence, Rules::Fair, &[true]).await;
        assert_eq!((score.verdict, basis), (verdict, Default::default()));
    }
}

#[tokio::test]
async fn a_judged_webarena_score_says_so() {
    let task = task("How long?", [fuzzy("7 min")]);
    let Scored { score, basis } =
        judged(&task, said("7 min"), Rules::Webarena, &[true, false]).await;
    assert_eq!((score.verdict, basis.judgements[0].votes.len()), (Pass, 1));
    assert!(score.checks[0].note.as_ref().unwrap().contains("not WebArena's"));
}

#[tokio::test]
async fn prose_for_a_verified_task_goes_to_the_judge() {
    let definition = serde_json::json!({
        "evaluator": "AgentResponseEvaluator",
        "results_schema": { "type": "array", "items": { "type": "string" } },
        "expected": { "task_type": "retrieve", "status": "SUCCESS", "retrieved_data": ["Mist"] },
    });
    let definition = definition.as_object().unwrap().clone();
    let evaluator =
        VerifiedEvaluator { definition, task_type: "retrieve".into(), ..Default::default() };
    let task = task("Which colour?", [(Source::Answer, Expect::Verified(evaluator))]);
    for (rules, verdict, asked) in [(Rules::Fair, Pass, 1), (Rules::Verified, Fail, 0)] {
        let answer = said("You picked the colour called Mist");
        let Scored { score, basis } = judged(&task, answer, rules, &[true]).await;
        assert_eq!((score.verdict, basis.judgements.len()), (verdict, asked));
    }
}
