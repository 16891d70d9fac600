//! A study on the stand-in shop, and its kiosk as the window's page reaches it.

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    stand_in::{StandIn, question},
    support::{Served, Tiltyard, send, text},
};

pub const PASSPHRASE: &str = "owl at dusk";
/// To every task.
pub const ANSWER: &str = "zucchini";

/// Two seats share eight tasks, each of a template of its own. `more` is further TOML.
pub fn add_study(tiltyard: &Tiltyard, more: &str) {
    let tasks = (0..8).map(|number| {
        let mut task = question();
        (task["task_id"], task["intent_template_id"]) = (json!(number), json!(100 + number));
        task["intent"] = json!(format!("What is in crate {number}?"));
        task["eval"]["reference_answers"]["must_include"] = json!([ANSWER]);
        task
    });
    tiltyard.file("crates.json", Value::from_iter(tasks).to_string());
    let study = format!(
        "name = 'Crates'\nsuite = './crates.json'\nparticipants = 2\nattempts_per_task = 1\n\
         consent = 'May we?'\n{more}"
    );
    tiltyard.lines(&["study", "add", &tiltyard.file("study.toml", study)]);
}

pub struct Kiosk(pub Served);

impl Kiosk {
    pub fn open(tiltyard: &Tiltyard, site: &StandIn, flags: &[&str]) -> Self {
        Self::open_unmarked(tiltyard, site, &[&["--scripted"], flags].concat())
    }

    pub fn open_unmarked(tiltyard: &Tiltyard, site: &StandIn, flags: &[&str]) -> Self {
        let tasks = tiltyard.data().with_file_name("crates.json").display().to_string();
        Self(tiltyard.start(&[&["--tasks", &tasks, &site.attach()], flags].concat()))
    }

    pub fn form(&self) -> Value {
        self.0.operator(Method::GET, "/handover/Crates", Value::Null)
    }

    /// For the first code that is open.
    pub fn handover(&self) -> Value {
        json!({"study": "Crates", "code": self.form()["codes"][0]["code"], "passphrase": PASSPHRASE})
    }

    pub fn post(&self, path: &str, body: Value) -> Value {
        self.0.operator(Method::POST, path, body)
    }

    /// From the operator's pages to where the first task can be started.
    pub fn arrive(&self) {
        self.post("/handover", self.handover());
        self.press("consent");
        self.press("proceed");
    }

    pub fn unlock(&self) {
        self.post("/kiosk/unlock", json!({ "passphrase": PASSPHRASE }));
    }

    pub fn screen(&self) -> Value {
        self.0.operator(Method::GET, "/kiosk", Value::Null)["screen"].take()
    }

    /// Gives the next screen, as do the three below.
    #[track_caller]
    pub fn command(&self, command: Value) -> Value {
        self.post("/kiosk", command)["screen"].take()
    }

    #[track_caller]
    pub fn press(&self, command: &str) -> Value {
        self.command(json!({ "command": command }))
    }

    pub fn finish(&self, how: Value) -> Value {
        self.command(json!({"command": "finish", "finish": how}))
    }

    pub fn rate(&self) -> Value {
        self.command(rating(&self.screen()["attempt"], 4))
    }

    #[track_caller]
    pub fn refuses(&self, path: &str, body: Value, status: u16, words: &str) {
        let (found, reply) = send(self.0.as_operator(Method::POST, path), body);
        assert_eq!(found, status, "{reply}");
        assert!(text(&reply["error"]["message"]).contains(words), "{reply}");
    }
}

pub fn rating(attempt: &Value, confidence: u8) -> Value {
    let rating =
        json!({"attempt": attempt, "confidence": confidence, "difficulty": 2, "comment": " Fine "});
    json!({"command": "rate", "rating": rating})
}

pub fn answer(text: &str) -> Value {
    json!({"how": "answer", "answer": text})
}
