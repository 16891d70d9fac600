//! Verified tasks through this crate: evidence, and the known faults of the official task file.

use std::path::Path;
use std::sync::LazyLock;

use serde_json::{Value, json};
use tiltyard_model::Verdict::{self, Fail, Pass, Undecided};
use tiltyard_model::{
    Check, Evidence, Expect, Reading, Rules, Score, Source, Task, TaskKind, TraceBody, TraceEntry,
    VerifiedEvaluator,
};
use tiltyard_score::{Errata, score};
use tiltyard_task::{TaskSet, TaskSource};

const GITLAB: &str = "http://localhost:8023";
const MAP: &str = "http://localhost:3000";
const ADMIN: &str = "http://localhost:7780/admin";

static OFFICIAL: LazyLock<Option<Vec<Task>>> = LazyLock::new(|| {
    let file = "../../../shared/webarena/data/webarena-verified.json";
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(file);
    if !path.exists() {
        eprintln!("skipped: ../shared/webarena is absent");
        return None;
    }
    let Ok(TaskSet::WebArena(tasks)) = tiltyard_task::read(&TaskSource::Path(path)) else {
        panic!("unreadable")
    };
    Some(tasks.resolve(&Default::default()).unwrap().tasks)
});

fn reference(task: &Task, check: usize) -> &Value {
    let Expect::Verified(evaluator) = &task.checks[check].expect else { panic!("not Verified") };
    &evaluator.definition["expected"]
}

fn request(method: &str, url: &str, status: i32, body: Value) -> TraceEntry {
    let body = TraceBody {
        mime_type: "application/json".into(),
        text: body.to_string(),
        truncated: false,
    };
    TraceEntry {
        method: method.into(),
        url: url.into(),
        status,
        request_body: Some(body),
        ..TraceEntry::default()
    }
}

fn fetched(url: &str, (name, value): (&str, &str)) -> TraceEntry {
    TraceEntry {
        request_headers: vec![(name.into(), value.into())],
        ..request("GET", url, 200, Value::Null)
    }
}

fn page(url: &str) -> TraceEntry {
    fetched(url, ("Accept", "text/html"))
}

fn route(ends: &str) -> Vec<TraceEntry> {
    let url = format!("{MAP}/routed-car/route/v1/driving/{ends}?steps=true");
    vec![page(MAP), fetched(&url, ("Cookie", "a=1"))]
}

fn evidence(response: Value, trace: Vec<TraceEntry>) -> Evidence {
    let readings = [(1, Reading::Trace(trace))].into();
    Evidence { answer: Some(response.to_string()), readings, ..Evidence::default() }
}

/// Under `verified` and `fair` rules, for an actor who reports success with this data.
async fn verdicts(task: &Task, data: Value, trace: Vec<TraceEntry>) -> [Verdict; 2] {
    let task_type = &reference(task, 0)["task_type"];
    let evidence = evidence(
        json!({ "task_type": task_type, "status": "SUCCESS", "retrieved_data": data }),
        trace,
    );
    let official = score(task, &evidence, Rules::Verified, None).await;
    [official.verdict, score(task, &evidence, Rules::Fair, None).await.verdict]
}

async fn after(task: &Task, trace: Vec<TraceEntry>) -> [Verdict; 2] {
    verdicts(task, Value::Null, trace).await
}

fn saving() -> Task {
    let check = |source, definition: Value| Check {
        label: "Check".into(),
        source,
        expect: Expect::Verified(VerifiedEvaluator {
            definition: definition.as_object().unwrap().clone(),
            task_type: "mutate".into(),
            task_revision: 1,
            sites: vec![("__GITLAB__".into(), GITLAB.into())],
        }),
    };
    let response = json!({ "task_type": "mutate", "status": "SUCCESS", "retrieved_data": null });
    let saved = json!({ "url": "__GITLAB__/save", "http_method": "POST", "post_data": { "a": 1 } });
    Task {
        id: "1".into(),
        template: "1".into(),
        sites: vec!["gitlab".into()],
        intent: "Save it".into(),
        kind: TaskKind::Change,
        covers: vec![],
        start_urls: vec![GITLAB.into()],
        logins: vec![],
        geolocation: None,
        checks: vec![
            check(
                Source::Answer,
                json!({ "evaluator": "AgentResponseEvaluator", "results_schema": { "type": "null" }, "expected": response }),
            ),
            check(
                Source::Network,
                json!({ "evaluator": "NetworkEventEvaluator", "expected": saved }),
            ),
        ],
        solution: None,
    }
}

async fn scored(change: impl FnOnce(&mut Evidence)) -> Score {
    let trace = vec![request("POST", &format!("{GITLAB}/save"), 200, json!({ "a": 1 }))];
    let mut evidence = evidence(json!({ "task_type": "MUTATE", "status": "SUCCESS" }), trace);
    change(&mut evidence);
    score(&saving(), &evidence, Rules::Verified, None).await
}

fn sent(evidence: &mut Evidence) -> &mut TraceBody {
    let Some(Reading::Trace(trace)) = evidence.readings.get_mut(&1) else { panic!("no trace") };
    trace[0].request_body.as_mut().unwrap()
}

#[tokio::test]
async fn missing_broken_or_cut_evidence_is_undecided() {
    assert_eq!(scored(|_| ()).await.verdict, Pass);
    assert_eq!(scored(|it| it.answer = None).await.verdict, Undecided);
    assert_eq!(scored(|it| it.readings.clear()).await.verdict, Undecided);
    assert_eq!(scored(|it| sent(it).truncated = true).await.verdict, Undecided);
    let broken =
        scored(|it| it.readings = [(1, Reading::Failed("It is HTTPS.".into()))].into()).await;
    assert_eq!(broken.cause.as_deref(), Some("Check: It is HTTPS."));

    let mut task = saving();
    task.checks.truncate(1);
    let answer = Some(r#"{"task_type": "MUTATE", "status": "SUCCESS"}"#.into());
    let traceless = Evidence { answer, ..Evidence::default() };
    assert_eq!(score(&task, &traceless, Rules::Verified, None).await.verdict, Pass);
}

#[tokio::test]
async fn a_failure_or_an_error_is_a_fail_that_explains_itself() {
    assert_eq!(scored(|it| it.answer = Some("N/A".into())).await.verdict, Fail);
    let error = scored(|it| it.answer = Some(r#"{"task_type": null}"#.into())).await;
    assert_eq!(error.verdict, Fail);
    assert!(error.checks[0].note.as_ref().unwrap().contains("expected MUTATE, got null"));

    let wrong = scored(|it| sent(it).text = r#"{"a": 2}"#.into()).await.checks.remove(1);
    assert_eq!(wrong.expected, r#"POST __GITLAB__/save, status 200; post_data {"a":1}"#);
    assert_eq!(wrong.actual, "POST http://localhost:8023/save, status 200");
    assert_eq!(
        wrong.note.unwrap(),
        "In POST http://localhost:8023/save, post_data `a`: expected 1, got 2."
    );
}

#[test]
fn every_erratum_fits_its_tasks() {
    let Some(tasks) = &*OFFICIAL else { return };
    let errata = Errata::shipped();
    let entries: Vec<_> =
        errata.entries().iter().filter(|it| it.suite == Rules::Verified).collect();
    assert!(!entries.is_empty());
    for (erratum, id) in entries.iter().flat_map(|it| it.tasks.iter().map(move |id| (it, id))) {
        let task = &tasks[id.parse::<usize>().unwrap()];
        assert!(errata.applied_to(task).contains(erratum), "{id}: {}", erratum.reason);
    }
}

#[tokio::test]
async fn no_trivial_attempt_passes_fairly() {
    let Some(tasks) = &*OFFICIAL else { return };
    let anything = json!({ "task_type": "^.*$", "status": "^.*$", "retrieved_data": ["^.*$"] });
    let claim = json!({ "status": "SUCCESS", "retrieved_data": ["^.*$"] });
    let mut passed_officially = 0;
    for task in tasks {
        let stays = || task.start_urls.iter().map(|url| page(url)).collect();
        for response in [&anything, &claim] {
            let found = score(task, &evidence(response.clone(), stays()), Rules::Fair, None).await;
            assert_ne!(found.verdict, Pass, "task {}", task.id);
        }
        let idle = evidence(anything.clone(), vec![]);
        passed_officially +=
            usize::from(score(task, &idle, Rules::Verified, None).await.verdict == Pass);
    }
    assert_eq!(passed_officially, 49);
}

#[tokio::test]
async fn faults_in_expected_responses() {
    let Some(tasks) = &*OFFICIAL else { return };
    let not_found =
        evidence(json!({ "task_type": "RETRIEVE", "status": "NOT_FOUND_ERROR" }), vec![]);
    assert_eq!(score(&tasks[319], &not_found, Rules::Verified, None).await.verdict, Fail);
    assert_eq!(score(&tasks[319], &not_found, Rules::Fair, None).await.verdict, Pass);
    let name = &reference(&tasks[34], 0)["retrieved_data"][0]["hotel_name"];
    let hotel = |time: &str| json!([{ "hotel_name": name, "travel_time": time }]);
    assert_eq!(verdicts(&tasks[34], hotel("03:30:00"), vec![]).await, [Fail, Pass]);
    assert_eq!(verdicts(&tasks[34], hotel("01:30:00"), vec![]).await, [Fail, Fail]);
}

#[tokio::test]
async fn faults_in_expected_pages() {
    let Some(tasks) = &*OFFICIAL else { return };
    let colleges = [583390395, 172206707].map(|id| page(&format!("{MAP}/way/{id}")));
    assert_eq!(after(&tasks[429], colleges.to_vec()).await, [Fail, Pass]);
    assert_eq!(after(&tasks[429], colleges[..1].to_vec()).await, [Fail, Fail]);
    assert_eq!(after(&tasks[356], vec![page(MAP)]).await, [Pass, Undecided]);
    assert_eq!(
        after(&tasks[653], vec![page("http://localhost:7770/contact")]).await,
        [Pass, Undecided]
    );
    for (project, wanted) in [
        ("a11yproject/a11yproject.com", [Fail, Pass]),
        ("byteblaze/a11y-syntax-highlighting", [Pass, Fail]),
    ] {
        let list = format!("{GITLAB}/{project}/-/issues/?state=opened&label_name[]=help+wanted");
        let loaded = TraceEntry {
            method: "POST".into(),
            ..fetched(&format!("{GITLAB}/api/graphql"), ("Referer", &list))
        };
        assert_eq!(after(&tasks[102], vec![page(&list), loaded]).await, wanted);
    }
}

#[tokio::test]
async fn faults_in_expected_routes() {
    let Some(tasks) = &*OFFICIAL else { return };
    let (university, stadium) = ("-79.9427192,40.4441897", "-75.1718916,39.9011873");
    let (boston, park) = ("-71.0579762,42.3603713", "-68.2177005,44.3494709");
    assert_eq!(after(&tasks[737], route(&format!("{university};{stadium}"))).await, [Fail, Pass]);
    assert_eq!(after(&tasks[737], route(&format!("{stadium};{university}"))).await, [Fail, Pass]);
    assert_eq!(after(&tasks[737], route(&format!("{boston};{stadium}"))).await, [Fail, Fail]);
    let data = || reference(&tasks[265], 0)["retrieved_data"].clone();
    assert_eq!(
        verdicts(&tasks[265], data(), route(&format!("{boston};{park}"))).await,
        [Fail, Pass]
    );
    assert_eq!(
        verdicts(&tasks[265], data(), route(&format!("{boston};{stadium}"))).await,
        [Fail, Fail]
    );
    let to = |end| route(&format!("-71.060511,42.3554334;{end}"));
    assert_eq!(after(&tasks[759], to("-74.0060152,40.7127281")).await, [Fail, Pass]);
    assert_eq!(after(&tasks[759], to("-1.4869496,55.0252998")).await, [Fail, Fail]);
}

#[tokio::test]
async fn faults_in_expected_changes() {
    let Some(tasks) = &*OFFICIAL else { return };
    let members = format!("{GITLAB}/api/v4/projects/184/members");
    let invite = |id| request("POST", &members, 201, json!({ "user_id": id, "access_level": 30 }));
    assert_eq!(after(&tasks[567], vec![invite(1842), invite(597)]).await, [Fail, Pass]);
    assert_eq!(after(&tasks[567], vec![invite(1842), invite(1842)]).await, [Fail, Fail]);

    let issue = format!("{GITLAB}/a11yproject/a11yproject.com/-/issues/1478.json");
    let assign =
        |id| vec![request("PUT", &issue, 200, json!({ "issue": { "assignee_ids": [id] } }))];
    assert_eq!(after(&tasks[811], assign(2330)).await, [Fail, Pass]);
    assert_eq!(after(&tasks[811], assign(5)).await, [Fail, Fail]);

    let product =
        format!("{ADMIN}/catalog/product/save/id/126/type/configurable/store/0/set/9/back/edit");
    let save = |flag| vec![request("POST", &product, 302, json!({ "product[sale]": flag }))];
    assert_eq!(after(&tasks[423], save("1")).await, [Fail, Pass]);
    assert_eq!(after(&tasks[423], save("0")).await, [Fail, Fail]);

    for (id, path) in [(562, "Awesome_DIY_ideas"), (566, "do-it-myself")] {
        let [created, committed] = [1, 2].map(|check| reference(&tasks[id], check));
        let readme = committed["post_data"]["$.actions[0].content"].as_str().unwrap();
        let readme = readme.replace("__REDDIT__", "http://localhost:9999");
        let action = json!({ "action": "update", "file_path": "README.md", "content": readme });
        let commits = format!("{GITLAB}/api/v4/projects/byteblaze%2F{path}/repository/commits");
        let status = committed["response_status"].as_i64().unwrap_or(200) as i32;
        let trace = vec![
            request("POST", &format!("{GITLAB}/projects"), 302, created["post_data"].clone()),
            request("POST", &commits, status, json!({ "branch": "main", "actions": [action] })),
        ];
        assert_eq!(after(&tasks[id], trace).await, [Fail, Pass], "task {id}");
    }
}
