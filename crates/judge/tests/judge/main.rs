//! The judge against a scripted model.

mod asking;
#[path = "../../../chat/tests/client/mock.rs"]
mod mock;
mod prompts;

use std::{path::Path, time::Duration};

use tiltyard_chat::{Client, Endpoint, Key, Patience};
use tiltyard_judge::{ModelJudge, Setup};
use tiltyard_model::{JudgeQuestion, JudgeTopic};

fn judge_of(model: &str, url: &str, adjust: impl FnOnce(&mut Setup)) -> ModelJudge {
    let endpoint = Endpoint::new(model, Some(url), None).unwrap();
    let key = Key::from_variables("TEST_KEY", &endpoint, |_| None).unwrap();
    let mut patience = Patience::default();
    (patience.first_wait, patience.retries) = (Duration::from_millis(1), 1);
    let mut setup = Setup::default();
    setup.pause = Duration::from_secs(3600);
    adjust(&mut setup);
    ModelJudge::new(Client::new(endpoint, key, patience).unwrap(), setup)
}

fn judge(mock: &mock::Mock) -> ModelJudge {
    judge_of("small", &mock.url, |_| {})
}

fn caching(mock: &mock::Mock, folder: &Path) -> ModelJudge {
    judge_of("small", &mock.url, |setup| setup.cache = Some(folder.into()))
}

fn question(answer: &str) -> JudgeQuestion {
    JudgeQuestion {
        topic: JudgeTopic::SameAnswer,
        intent: "How far is the mill?".into(),
        reference: "2 km".into(),
        answer: answer.into(),
    }
}

fn reason(answer: &str) -> JudgeQuestion {
    JudgeQuestion { topic: JudgeTopic::SameReasonForImpossible, ..question(answer) }
}
