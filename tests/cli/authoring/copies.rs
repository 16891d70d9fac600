//! Any task, opened from its suite or from an attempt, and saved as a corrected copy.

use serde_json::{Value, json};

use super::Author;
use crate::{
    stand_in::{StandIn, question},
    support::{FEW_TASKS, Tiltyard, text},
};

#[test]
fn an_official_task_with_a_wrong_label_is_corrected_from_its_failed_attempt() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let mut task = question();
    task["eval"]["reference_answers"] = json!({ "must_include": ["41"] });
    let served = site.serve(&tiltyard, task.clone(), &[]);
    let author = Author { served, tiltyard };
    let mut attempt = author.served.begin(json!({ "task": task["task_id"].to_string() }));
    assert_eq!(attempt.step("stop [42]")["verdict"], "fail");

    let draft = author.begin(json!({ "from": "attempt", "attempt": attempt.id }));
    let reference = json!(["check", 0, "webarena", "must_include"]);
    draft.edit(json!([{ "op": "set", "path": reference, "value": ["42"] }]));
    let saved = draft.post("/save", json!({}));
    let toml = text(&saved["toml"]);
    assert!(toml.starts_with("# A copy of task ") && !toml.contains("127.0.0.1"), "{toml}");

    let corrected =
        author.tiltyard.start(&["serve", "--tasks", &text(&saved["path"]), &site.attach()]);
    let id = format!("shopping/task-{}.0", task["task_id"]);
    for (answer, verdict) in [("42", "pass"), ("41", "fail")] {
        let mut attempt = corrected.begin(json!({ "task": id }));
        assert_eq!(attempt.step(&format!("stop [{answer}]"))["verdict"], verdict);
    }
}

#[test]
fn a_templates_copy_is_the_same_task_even_when_its_file_is_gone() {
    let author = Author::new();
    let id = "shop/join-newsletter.1";
    let listed = author.tiltyard.lines(&["tasks", "list", FEW_TASKS, "--only", id]).remove(0);
    let copy = author.begin(json!({ "from": "task", "task": id })).view();
    assert_eq!((&copy["intent"], &copy["instance"]), (&listed["intent"], &json!(1)));
    assert_eq!(copy["saving"], "unsaved");
    assert!(text(&copy["path"]).starts_with(author.tiltyard.data().to_str().unwrap()));

    let file = author.tiltyard.file("gone.toml", text(&copy["toml"]));
    let ran = author.tiltyard.lines(&["run", "--agent=noop", "--tasks", &file, "--only=*.0"]);
    std::fs::remove_file(file).unwrap();
    let rebuilt = author.begin(json!({ "from": "attempt", "attempt": ran[0]["attempt"] })).view();
    assert_eq!(rebuilt["intent"], author.served.detail(&ran[0]["attempt"])["summary"]["intent"]);
    assert_eq!(rebuilt["template"]["solution"], Value::Null);
    assert_eq!(rebuilt["problems"], json!([]), "{}", text(&rebuilt["toml"]));
}
