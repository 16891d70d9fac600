//! Review through the operator's routes: the queue, blindness, rulings and agreement.

mod agreement;
mod blindness;
mod seed;

use reqwest::Method;
use serde_json::{Value, json};
use tiltyard_model::AttemptId;

use self::seed::{Seed, judged, scored, store_all};
use crate::{
    stand_in::{StandIn, question},
    support::{FEW_TASKS, Served, Tiltyard, has_webview, send, text},
};

/// A server over stored attempts.
struct Desk {
    served: Served,
    tiltyard: Tiltyard,
    attempts: Vec<AttemptId>,
}

impl Desk {
    fn with(seeds: &[Seed]) -> Self {
        let tiltyard = Tiltyard::new();
        let attempts = store_all(&tiltyard, seeds);
        Self { served: tiltyard.start(&["serve", FEW_TASKS]), tiltyard, attempts }
    }

    #[track_caller]
    fn get(&self, path: &str) -> Value {
        self.served.operator(Method::GET, path, Value::Null)
    }

    fn status(&self, method: Method, path: &str, body: Value) -> u16 {
        send(self.served.as_operator(method, path), body).0
    }

    /// In the queue's order.
    fn cases(&self, query: &str) -> Vec<Value> {
        let queue = self.get(&format!("/review/queue?{query}"));
        let ids = queue["cases"].as_array().unwrap().iter();
        ids.map(|id| self.get(&format!("/review/cases/{}", text(id)))).collect()
    }

    fn tasks(&self, query: &str) -> Vec<String> {
        let mut tasks: Vec<_> = self.cases(query).iter().map(|case| text(&case["task"])).collect();
        tasks.sort();
        tasks
    }

    /// From the attempt's page.
    fn rule(&self, seed: usize, reviewer: &str, verdict: &str) -> Value {
        let path = format!("/attempts/{}/rulings", self.attempts[seed]);
        self.served.operator(Method::POST, &path, json!({"reviewer": reviewer, "verdict": verdict}))
    }
}

#[test]
fn the_queue_holds_what_a_person_can_settle() {
    let desk = Desk::with(&[
        Seed::new("open", "undecided", &[]),
        Seed::new("differ", "pass", &[scored("fair", "fail")]),
        Seed::new("split", "fail", &[judged("m", [true, false, true])]),
        Seed::new("judged", "pass", &[judged("m", [true; 3])]),
        Seed::new("agreed", "pass", &[scored("fair", "pass")]),
        Seed::new("mended", "undecided", &[scored("webarena", "fail")]),
        Seed { suite: "second", ..Seed::new("elsewhere", "fail", &[scored("fair", "undecided")]) },
        Seed { ending: "fault", ..Seed::new("fault", "undecided", &[]) },
        Seed { ending: "interrupted", ..Seed::new("interrupted", "undecided", &[]) },
    ]);
    assert_eq!(desk.tasks(""), ["differ", "elsewhere", "judged", "open", "split"]);
    assert_eq!(desk.tasks("reason=undecided"), ["elsewhere", "open"]);
    assert_eq!(desk.tasks("reason=undecided&suite=first"), ["open"]);
    assert_eq!(desk.tasks("reason=rules_differ"), ["differ"]);
    assert_eq!(desk.tasks("reason=judge_split"), ["split"]);
    assert_eq!(desk.tasks("reason=sample"), ["judged"]);
    let queue = desk.get("/review/queue?limit=1");
    assert_eq!((queue["cases"].as_array().unwrap().len(), &queue["waiting"]), (1, &json!(5)));
    let counts = json!({"undecided": 2, "rules_differ": 1, "judge_split": 1, "sample": 1});
    assert_eq!(queue["counts"], counts);
    assert_eq!(queue["suites"].as_array().unwrap().len(), 2);

    desk.rule(0, "one", "pass");
    assert_eq!(desk.tasks("reviewer=one&reason=undecided"), ["elsewhere"]);
    assert_eq!(desk.tasks("reviewer=one&reason=ruled"), ["open"]);
    assert_eq!(desk.tasks("reviewer=two&reason=undecided"), ["elsewhere", "open"]);
    assert_eq!(desk.tasks("reviewer=two&reason=undecided&unsettled=true"), ["elsewhere"]);
    desk.rule(0, "one", "undecided");
    assert_eq!(desk.tasks("reviewer=one&reason=undecided"), ["elsewhere", "open"]);

    desk.rule(4, "one", "pass");
    assert!(!desk.tasks("reviewer=three").contains(&"agreed".into()));
    desk.rule(4, "two", "fail");
    assert!(desk.tasks("reviewer=three&unsettled=true").contains(&"agreed".into()));
    assert!(!desk.tasks("reviewer=two").contains(&"agreed".into()));
    assert_eq!(desk.tasks("reviewer=two&reason=reviewers_differ"), ["agreed"]);
}

#[test]
fn each_judge_has_a_sample_that_rulings_do_not_shift() {
    let seed = |at| {
        let model = if at < 8 { "large" } else { "small" };
        Seed::new(&format!("{at}"), "pass", &[judged(model, [true; 3])])
    };
    let desk = Desk::with(&Vec::from_iter((0..10).map(seed)));
    let sample = desk.tasks("reviewer=one&sample=3");
    assert_eq!(sample[3..], ["8", "9"]);
    assert_eq!(desk.get("/review/queue?sample=3")["beyond_sample"], 5);
    desk.rule(sample[0].parse().unwrap(), "one", "pass");
    assert_eq!(desk.tasks("reviewer=one&sample=3"), sample[1..]);
    assert_eq!(desk.tasks("reviewer=two&sample=3"), sample);
}

#[test]
fn a_ruling_stands_beside_the_verdict_and_undoing_it_appends() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let mut task = question();
    task["eval"]["reference_answers"] = json!({"fuzzy_match": ["the strap tears easily"]});
    let served = site.serve(&tiltyard, task, &[]);
    let desk = Desk { served, tiltyard, attempts: Vec::new() };
    let mut attempt = desk.served.begin(json!({"task": 0}));
    let (id, run) = (text(&attempt.id), text(&attempt.reply["run"]));
    let pass = json!({"verdict": "pass", "note": " Same'); -- meaning "});
    assert_eq!(desk.status(Method::POST, &format!("/attempts/{id}/rulings"), pass.clone()), 409);
    assert_eq!(attempt.step("stop [its band is flimsy]")["verdict"], "undecided");
    let before = desk.get(&format!("/attempts/{id}/verdicts"));

    let [case] = desk.cases("").try_into().unwrap();
    assert_eq!(case["checks"][0]["actual"], "its band is flimsy");
    assert!(text(&case["checks"][0]["expected"]).contains("the strap tears easily"), "{case}");
    let rulings = format!("/review/cases/{}/rulings", text(&case["id"]));
    desk.served.operator(Method::POST, &rulings, pass);
    let summary = desk.get(&format!("/runs/{run}"));
    assert_eq!([&summary["passed"], &summary["reviewed"]["passed"]], [0, 1]);
    assert_eq!(desk.served.detail(&attempt.id)["summary"]["verdict"], "undecided");

    desk.served.operator(Method::POST, &rulings, json!({"verdict": "undecided"}));
    let after = desk.get(&format!("/attempts/{id}/verdicts"));
    assert_eq!((&after["verdicts"], &after["ruled"]), (&before["verdicts"], &Value::Null));
    let stored = "SELECT concat_ws('|', reviewer, verdict, note) FROM rulings ORDER BY id";
    assert_eq!(
        desk.tiltyard.column(stored),
        ["person|pass|Same'); -- meaning", "person|undecided"]
    );
    let unblinded = |verdict: &str| {
        desk.served.operator(Method::POST, &rulings, json!({ "verdict": verdict }));
        desk.get("/review/agreement")["unblinded"].take()
    };
    assert_eq!([unblinded("pass"), unblinded("fail")], [0, 1], "a second thought is not blind");
    let database = rusqlite::Connection::open(desk.tiltyard.data().join("tiltyard.db")).unwrap();
    for edit in ["UPDATE rulings SET verdict = 'fail'", "DELETE FROM rulings"] {
        assert!(database.execute(edit, []).unwrap_err().to_string().contains("append-only"));
    }
}

#[test]
fn review_is_the_operators_alone_and_a_wrong_request_stores_nothing() {
    let broken = Seed { ending: "fault", ..Seed::new("fault", "undecided", &[]) };
    let desk = Desk::with(&[Seed::new("open", "undecided", &[]).by_person(), broken]);
    let case = format!("/review/cases/{}", text(&desk.cases("")[0]["id"]));
    let [attempt, broken] = [0, 1].map(|at| format!("/attempts/{}", desk.attempts[at]));
    let (pass, rulings) = (json!({"verdict": "pass"}), format!("{case}/rulings"));
    for (path, body) in [
        ("/review/queue", &Value::Null),
        ("/review/agreement", &Value::Null),
        (&case, &Value::Null),
        (&format!("{case}/screenshot"), &Value::Null),
        (&format!("{attempt}/verdicts"), &Value::Null),
        (&rulings, &pass),
        (&format!("{attempt}/rulings"), &pass),
    ] {
        let method = if body.is_null() { Method::GET } else { Method::POST };
        let (status, _) = desk.served.agent(method, &format!("/v1/operator{path}"), body.clone());
        assert_eq!(status, 403, "{path}");
    }
    for (path, body, status, cause) in [
        (&rulings, json!({"verdict": "maybe"}), 400, "maybe"),
        (&rulings, json!({"verdict": "pass", "reviewer": " "}), 400, "reviewer"),
        (&rulings, json!({"verdict": "pass", "note": "é".repeat(2001)}), 400, "2000"),
        (&rulings, json!({"verdict": "pass", "notes": "x"}), 400, "notes"),
        (&"/review/cases/00/rulings".into(), pass.clone(), 404, "no case"),
        (&format!("/attempts/{}/rulings", AttemptId::generate()), pass.clone(), 404, "no attempt"),
        (&format!("{broken}/rulings"), pass.clone(), 409, "no evidence"),
    ] {
        let (found, reply) = send(desk.served.as_operator(Method::POST, path), body);
        assert!(found == status && text(&reply["error"]["message"]).contains(cause), "{reply}");
    }
    assert_eq!(desk.status(Method::GET, "/review/queue?reason=hard", Value::Null), 400);
    assert!(desk.tiltyard.column("SELECT id FROM rulings").is_empty());
}

#[test]
fn a_measured_person_cannot_look_up_an_answer_in_review() {
    if !has_webview() {
        return;
    }
    let tiltyard = Tiltyard::new();
    let attempts = store_all(&tiltyard, &[Seed::new("open", "undecided", &[])]);
    let desk = Desk { served: tiltyard.start(&[FEW_TASKS]), tiltyard, attempts };
    let case = format!("/review/cases/{}", text(&desk.cases("")[0]["id"]));
    let stage = json!({"task": "shop/join-newsletter.0", "mode": "measured"});
    desk.served.operator(Method::POST, "/stage", stage);
    for path in [case, format!("/attempts/{}/verdicts", desk.attempts[0])] {
        assert_eq!(desk.status(Method::GET, &path, Value::Null), 409, "{path}");
    }
}
