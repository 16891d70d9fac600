//! The agent against a scripted model server and a small site.

mod faults;
mod limits;
#[path = "../../../chat/tests/client/mock.rs"]
mod mock;
mod paths;
mod prompts;
mod site;
mod work;

use std::{sync::Arc, time::Duration};

use mock::{Canned, Mock, completion};
use serde_json::json;
use site::Site;
use tiltyard_browser::Action;
use tiltyard_chat::{Api, Client, Endpoint, Key};
use tiltyard_model::{Agent, Handback, ModelCall, Move, Sight};
use tiltyard_reference::{Brief, Memory, Part, Parts, Reference, Settings};

const TASK: &str = "What did my orders come to?";

fn without(parts: &[Part]) -> Settings {
    let mut settings = Settings::default();
    settings.parts = parts.iter().fold(Parts::ALL, |all, &part| all.without(part));
    settings
}

/// The browsing loop with nothing around it.
fn bare() -> Settings {
    without(&[Part::Planner, Part::AnswerPass])
}

fn says(calls: &str) -> Canned {
    let mut reply = completion(&format!("I think so.\n<action>\n{calls}\n</action>"), "stop");
    reply["usage"] = json!({ "prompt_tokens": 100, "completion_tokens": 10 });
    Canned::ok(reply)
}

fn script(replies: &[&str]) -> Mock {
    Mock::in_turn(replies.iter().map(|calls| says(calls)).collect())
}

fn reference(url: &str, api: Api, settings: Settings) -> Reference {
    let endpoint = Endpoint::new("small", Some(url), Some(api)).unwrap();
    let key = Key::from_variables("TEST_KEY", &endpoint, |_| Some("sk-0123456789".into())).unwrap();
    let mut patience = Reference::patience();
    patience.first_wait = Duration::from_micros(50);
    Reference::new(Arc::new(Client::new(endpoint, key, patience).unwrap()), settings).unwrap()
}

struct Play {
    agent: Box<dyn Agent>,
    site: Site,
    error: Option<String>,
    handback: Option<Handback>,
    moves: Vec<Move>,
    calls: Vec<ModelCall>,
}

impl Play {
    fn new(model: &Mock, settings: Settings) -> Self {
        Self::briefed(model, settings, Brief::new(TASK))
    }

    fn briefed(model: &Mock, settings: Settings, brief: Brief) -> Self {
        Self::of(reference(&model.url, Api::OpenAi, settings).agent(brief, Memory::default()))
    }

    fn of(agent: Box<dyn Agent>) -> Self {
        let mut site = Site::default();
        site.path = "/".into();
        Self { agent, site, error: None, handback: None, moves: Vec::new(), calls: Vec::new() }
    }

    async fn think(&mut self) -> Move {
        let (observation, handback) = (self.site.observe(), self.handback.take());
        let mut sight = Sight::new(&observation, &self.site);
        (sight.error, sight.handback) = (self.error.as_deref(), handback.as_ref());
        let chosen = self.agent.next(sight).await;
        self.calls.extend(self.agent.take_calls());
        self.moves.push(chosen.clone());
        chosen
    }

    /// Each move in a line, up to the one that ends the attempt.
    async fn through(&mut self) -> Vec<String> {
        let mut lines = Vec::new();
        while lines.len() < 40 {
            match self.think().await {
                Move::Act(turn) => {
                    let action = Action::parse(&turn.action).unwrap();
                    lines.push(turn.action.replace(site::HOST, ""));
                    if let Action::Stop(_) | Action::Infeasible(_) = action {
                        break;
                    }
                    self.error = self.site.act(&action);
                }
                Move::Unusable { problem, .. } => {
                    self.error = Some(problem);
                    lines.push("unusable".into());
                }
                other => {
                    lines.push(format!("{other:?}"));
                    break;
                }
            }
        }
        lines
    }

    fn purposes(&self) -> Vec<&str> {
        self.calls.iter().map(|call| call.purpose.as_str()).collect()
    }

    fn system(&self, call: usize) -> &str {
        &self.calls[call].messages[0].text
    }

    fn prompt(&self, call: usize) -> &str {
        &self.calls[call].messages[1].text
    }

    #[track_caller]
    fn told(&self, call: usize, words: &str) {
        assert!(self.prompt(call).contains(words), "no `{words}` in:\n{}", self.prompt(call));
    }
}
