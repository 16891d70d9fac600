use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};
use tiltyard_model::{Rules, Source, Suite, TaskKind};
use tiltyard_task::verified::evaluators;
use tiltyard_task::{Problems, Selection, TaskSet, TaskSource, read_with};

use crate::webarena::{read, suite};
use crate::{as_people_save_it, saved, says};

/// The SHA-256 of `[1,3]`.
const CHECKSUM: &str = "2335c54ffe3749ceafac20eea51040b4fa52beab7682f26d5d1bb75d1878478b";

pub fn sample(id: u32) -> Value {
    json!({
        "task_id": id,
        "intent_template_id": 12,
        "revision": 2,
        "sites": ["map", "gitlab"],
        "start_urls": ["__GITLAB__/explore", "__MAP__"],
        "intent": "Star the café's project",
        "eval": [
            {
                "evaluator": "AgentResponseEvaluator",
                "results_schema": {"type": "null"},
                "expected": {"task_type": "mutate", "status": "SUCCESS", "retrieved_data": null},
            },
            {
                "evaluator": "NetworkEventEvaluator",
                "expected": {"url": "__GITLAB__/secret/star", "http_method": "POST"},
            },
        ],
    })
}

fn three() -> String {
    json!([sample(1), sample(2), sample(3)]).to_string()
}

fn ids(suite: &Suite) -> Vec<&str> {
    suite.tasks.iter().map(|task| task.id.as_str()).collect()
}

#[test]
fn a_task_has_a_check_for_each_evaluator_and_its_sites_addresses() {
    let (_folder, path) = saved("tasks.json", sample(7).to_string());
    let addresses = BTreeMap::from([("gitlab".to_owned(), "http://git.test/".to_owned())]);
    let moved = read(path).unwrap().resolve(&addresses).unwrap();
    let task = &moved.tasks[0];
    assert_eq!((moved.rules, task.kind), (Rules::Verified, TaskKind::Change));
    assert_eq!(task.start_urls, ["http://git.test/explore", "http://localhost:3000"]);
    assert_eq!(Vec::from_iter(task.logins.iter().map(|login| &login.site)), ["gitlab"]);
    let sources = Vec::from_iter(task.checks.iter().map(|check| check.source.clone()));
    assert_eq!(sources, [Source::Answer, Source::Network]);
    let network = evaluators(task).nth(1).unwrap();
    assert_eq!(json!(network.definition), sample(7)["eval"][1]);
    assert_eq!(
        json!([network.task_type, network.task_revision, network.sites]),
        json!([
            "mutate",
            2,
            [["__MAP__", "http://localhost:3000"], ["__GITLAB__", "http://git.test"]]
        ])
    );
    assert_eq!(moved.id.hash, suite(sample(7).to_string()).unwrap().id.hash);
}

#[test]
fn labels_are_alike_whatever_is_expected() {
    let mut other = sample(7);
    other["eval"][0]["expected"] =
        json!({"task_type": "RETRIEVE", "status": "NOT_FOUND_ERROR", "retrieved_data": null});
    other["eval"][1] = json!({
        "evaluator": "NetworkEventEvaluator", "should_not_exist": true, "expected": {"url": "__MAP__"},
    });
    let [one, other] =
        [sample(7), other].map(|task| suite(task.to_string()).unwrap().tasks.remove(0));
    assert_eq!(other.kind, TaskKind::Impossible);
    assert!(one.checks.iter().zip(&other.checks).all(|(one, other)| one.label == other.label));
}

#[test]
fn the_hash_tells_an_absent_key_from_false_and_null() {
    let hash = |edit: fn(&mut Value)| {
        let mut task = sample(7);
        edit(&mut task);
        suite(task.to_string()).unwrap().id.hash
    };
    let plain = hash(|_| {});
    assert_ne!(plain, hash(|task| task["eval"][1]["last_event_only"] = json!(false)));
    assert_ne!(plain, hash(|task| task["revision"] = json!(3)));
    let without_data = |task: &mut Value| {
        task["eval"][0]["expected"].as_object_mut().unwrap().remove("retrieved_data");
    };
    assert_ne!(plain, hash(without_data));
    assert_eq!(plain, hash(Value::sort_all_objects));
    assert_eq!(plain, hash(|task| task["start_urls"][1] = json!("http://localhost:3000")));
}

#[test]
fn every_spelling_reads_the_same() {
    let expected = suite(three()).unwrap();
    let lines = format!("{}\n{}\n{}", sample(1), sample(2), sample(3));
    for text in [format!("{:#}", json!([sample(1), sample(2), sample(3)])), lines] {
        for content in as_people_save_it(&text) {
            assert_eq!(suite(content).unwrap(), expected);
        }
    }
}

#[test]
fn a_status_may_be_written_as_data_frames_write_it() {
    let with = |status: Value| {
        let mut task = sample(1);
        task["eval"][1]["expected"]["response_status"] = status;
        suite(task.to_string()).unwrap()
    };
    assert_eq!([json!(302.0), json!("302")].map(with), [json!(302), json!(302)].map(with));
}

#[test]
fn a_bad_task_names_its_field() {
    for (pointer, value, message) in [
        ("/task_id", json!("../7"), "`task_id`: must be a whole number"),
        ("/sites/1", json!("gitlub"), "did you mean `gitlab`?"),
        ("/start_urls", json!([]), "`start_urls`: must not be empty"),
        ("/start_urls/0", json!("__GIT__/x"), "unknown placeholder `__GIT__`"),
        ("/revision", json!(0), "`revision`: must be a whole number from 1"),
        ("/eval", json!([]), "must begin with an `AgentResponseEvaluator`"),
        ("/eval/1/evaluator", json!("NetworkEvaluator"), "`eval[1].evaluator`: unknown evaluator"),
        ("/eval/0/expected/task_type", json!("mutat"), "did you mean `mutate`?"),
        ("/eval/0/expected/status", json!("SUCCESS."), "field `eval[0]`: "),
        ("/eval/1/expected", json!({"uri": "__MAP__"}), "field `eval[1]`: "),
    ] {
        let mut task = sample(7);
        *task.pointer_mut(pointer).unwrap() = value;
        says(suite(task.to_string()), &["tasks.txt, line 1", message]);
    }
    let mut task = sample(7);
    task["revison"] = json!(3);
    says(suite(task.to_string()), &["unknown key `revison`"]);
    says(suite(json!([sample(7), sample(7)]).to_string()), &["already used"]);
}

fn select(tasks: &Suite, subset: Value) -> Result<Vec<String>, Problems> {
    let (_folder, path) = saved("some, of them.json", subset.to_string());
    let selection = Selection { ids: vec![path.display().to_string()], ..Selection::default() };
    Ok(selection.apply(tasks)?.into_iter().map(|task| task.id).collect())
}

#[test]
fn a_subset_file_selects_tasks_if_its_checksum_holds() {
    let tasks = suite(three()).unwrap();
    let whole = json!({"description": null, "task_ids": [3, 1], "checksum": CHECKSUM});
    assert_eq!(select(&tasks, whole.clone()).unwrap(), ["1", "3"]);
    assert_eq!(select(&tasks, json!({"task_ids": [2]})).unwrap(), ["2"]);
    let edited = json!({"task_ids": [1, 2], "checksum": CHECKSUM});
    says(select(&tasks, edited), &["field `checksum`: is not that of `task_ids`"]);
    says(select(&tasks, json!({"task_ids": [1, 8, 9]})), &["lacks 2 of its tasks: 8, 9"]);
    says(select(&tasks, sample(1)), &["is not a subset file"]);
    let classic = suite(crate::webarena::sample().to_string()).unwrap();
    says(select(&classic, whole), &["a subset of WebArena-Verified"]);
}

#[test]
fn a_subset_file_finds_its_tasks() {
    let subset = json!({"task_ids": [1, 3], "checksum": CHECKSUM}).to_string();
    let (folder, beside) = saved("hard.json", &subset);
    says(read(beside.clone()), &["lists only ids", "tasks fetch webarena-verified"]);
    let (_elsewhere, fetched) = saved("fetched.json", three());
    let found = read_with(&TaskSource::Path(beside.clone()), Some(&fetched)).unwrap();
    assert!(matches!(found, TaskSet::WebArena(tasks) if tasks.file() == Some(&*fetched)));

    fs::write(folder.path().join("webarena-verified.json"), three()).unwrap();
    let below = folder.path().join("subsets/hard.json");
    fs::create_dir(folder.path().join("subsets")).unwrap();
    fs::write(&below, &subset).unwrap();
    for path in [beside, below] {
        let some = read(path).unwrap().resolve(&BTreeMap::new()).unwrap();
        assert_eq!(ids(&some), ["1", "3"]);
        assert_eq!(some.id.hash, suite(three()).unwrap().id.hash);
    }
    let all = read(folder.path().to_owned()).unwrap().resolve(&BTreeMap::new()).unwrap();
    assert_eq!(ids(&all), ["1", "2", "3"]);
}

#[test]
fn the_official_files_load_whole() {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/webarena/data");
    if !data.exists() {
        return eprintln!("skipped: ../shared/webarena is absent");
    }
    let open = |name| read(data.join(name)).unwrap().resolve(&BTreeMap::new()).unwrap();
    let Suite { id, tasks, .. } = open("webarena-verified.json");
    // Stored results are found by it.
    assert_eq!(id.hash, "e3ff0d643f50ac4b6efcd6cd94c5620057e23d728372e78927c21d9cccbc54ba");
    let checks = tasks.iter().flat_map(|task| &task.checks);
    assert_eq!(checks.filter(|check| check.source == Source::Network).count(), 663);
    let kinds = [TaskKind::Find, TaskKind::Navigate, TaskKind::Change, TaskKind::Impossible];
    let counts = kinds.map(|kind| tasks.iter().filter(|task| task.kind == kind).count());
    assert_eq!(counts, [297, 111, 364, 40]);
    assert_eq!(tasks.iter().filter(|task| task.logins.is_empty()).count(), 126);
    assert_eq!(open("webarena-verified-hard.json").tasks.len(), 258);
}
