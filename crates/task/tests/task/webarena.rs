use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use tiltyard_model::{Expect, Helper, Locator, PageChoice, Source, Suite, TaskKind};
use tiltyard_task::{Problems, TaskSet, TaskSource, WebArenaTasks};

use crate::{as_people_save_it, saved, says};

pub fn sample() -> Value {
    json!({
        "task_id": 7,
        "sites": ["gitlab", "reddit"],
        "storage_state": "./.auth/gitlab.reddit_state.json",
        "start_url": "__GITLAB__ |AND| __REDDIT__/f/tea",
        "intent": "Post the café's link __GITLAB__/a",
        "intent_template_id": 7,
        "eval": {
            "eval_types": ["string_match", "program_html", "url_match"],
            "reference_answers": {"must_include": ["secret"]},
            "reference_url": "__REDDIT__/f/tea",
            "program_html": [{
                "url": "func:reddit_get_post_url('__last_url__')",
                "locator": "func:gitlab_get_project_memeber_role(__page__, 'ann')",
                "required_contents": {"must_include": ["x"], "exact_match": "secret"},
            }],
        },
    })
}

pub fn read(path: PathBuf) -> Result<WebArenaTasks, Problems> {
    match tiltyard_task::read(&TaskSource::Path(path))? {
        TaskSet::WebArena(tasks) => Ok(tasks),
        TaskSet::Templates(_) => panic!("read as templates"),
    }
}

pub fn suite(content: impl AsRef<[u8]>) -> Result<Suite, Problems> {
    let (_folder, path) = saved("tasks.txt", content);
    read(path)?.resolve(&BTreeMap::new())
}

#[test]
fn a_task_becomes_checks_in_order() {
    let task = suite(sample().to_string()).unwrap().tasks.remove(0);
    assert_eq!(task.intent, "Post the café's link http://localhost:8023/a");
    assert_eq!(task.start_urls, ["http://localhost:8023", "http://localhost:9999/f/tea"]);
    assert_eq!(
        task.logins.iter().map(|login| &*login.site).collect::<Vec<_>>(),
        ["gitlab", "reddit"]
    );
    assert_eq!((&*task.id, task.kind, &task.covers[..]), ("7", TaskKind::Find, &[7][..]));
    let labels: Vec<_> = task.checks.iter().map(|check| &*check.label).collect();
    assert_eq!(labels, ["Answer", "Page content", "Final address"]);
    let Source::Page(probe) = &task.checks[1].source else { panic!("not a page check") };
    assert_eq!(
        probe.page,
        PageChoice::Helper(Helper::RedditPostUrl { url: "__last_url__".into() })
    );
    assert_eq!(probe.locator, Locator::Helper(Helper::GitlabMemberRole { account: "ann".into() }));
    assert_eq!(task.checks[1].expect, Expect::ExactMatch("secret".into()));
    // The page check has moved the tab by then.
    assert!(matches!(task.checks[2].source, Source::Page(_)));
}

#[test]
fn form_and_addresses_leave_the_hash_alone() {
    let plain = suite(sample().to_string()).unwrap();
    assert_eq!(plain.id.hash, "0e2e2569123a5d479dd58358bd7abf023f92d5fb47a35373948c4f76300683c6");
    let mut files = as_people_save_it(&format!("{:#}", json!([sample()])));
    let text = sample().to_string();
    files.push(text.replace("__GITLAB__", "http://localhost:8023").into());
    files.extend(["\"7\"", "7.0"].map(|id| text.replace(":7,", &format!(":{id},")).into()));
    for content in files {
        assert_eq!(suite(content).unwrap(), plain);
    }
    assert_ne!(suite(text.replace("secret", "other")).unwrap().id.hash, plain.id.hash);

    let (_folder, path) = saved("7.json", text);
    let tasks = read(path).unwrap();
    let moved = tasks.resolve(&[("gitlab".into(), "http://git.test/".into())].into()).unwrap();
    assert_eq!(
        (&*moved.tasks[0].start_urls[0], &moved.id.hash),
        ("http://git.test", &plain.id.hash)
    );
    says(tasks.resolve(&[("shoping".into(), String::new())].into()), &["did you mean `shopping`?"]);
}

#[test]
fn a_folder_gives_its_numbered_files() {
    let (folder, _) = saved("test.json", "[]");
    for id in ["10", "9"] {
        let task = sample().to_string().replace(":7,", &format!(":{id},"));
        std::fs::write(folder.path().join(format!("{id}.json")), task).unwrap();
    }
    let tasks = read(folder.path().into()).unwrap().resolve(&BTreeMap::new()).unwrap().tasks;
    assert_eq!(tasks.iter().map(|task| &*task.id).collect::<Vec<_>>(), ["9", "10"]);
}

#[test]
fn each_problem_names_its_field() {
    let page = "/eval/program_html/0";
    let cases = [
        (
            "/sites/0",
            json!("gitlb"),
            "`sites[0]`: unknown site `gitlb`\n  hint: did you mean `gitlab`?",
        ),
        ("/intent", json!(null), "`intent`: is missing"),
        ("/start_url", json!("__GITLB__/a"), "did you mean `__GITLAB__`?"),
        ("/start_url", json!("file:///a"), "`start_url`: must be an address"),
        ("/storage_state", json!("state.json"), "`storage_state`: must be a path that names"),
        ("/eval/eval_types", json!([]), "`eval.eval_types`: must not be empty"),
        ("/eval/eval_types/0", json!("string_mach"), "did you mean `string_match`?"),
        ("/eval/reference_answers", json!({"exact_mach": "a"}), "did you mean `exact_match`?"),
        ("/eval/reference_answers/must_include", json!([]), "must not be empty"),
        ("/eval/reference_answers/must_include", json!("a"), "must be a list"),
        ("/eval/reference_url", json!(""), "`eval.reference_url`: must not be empty"),
        ("/eval/program_html", json!([]), "`eval.program_html`: must not be empty"),
        (&format!("{page}/url"), json!("func:print('a')"), "unknown helper `print`"),
        (&format!("{page}/url"), json!("func:reddit_get_post_url('a') + 1"), "one call"),
        (&format!("{page}/url"), json!("func:reddit_get_post_url()"), "wrong arguments"),
        (&format!("{page}/locator"), json!("window.x"), "`eval.program_html[0].locator`"),
        (&format!("{page}/required_contents"), json!({}), "needs exactly one of"),
    ];
    for (pointer, value, message) in cases {
        let mut task = sample();
        *task.pointer_mut(pointer).unwrap() = value;
        says(suite(format!("\n[{task}]")), &["tasks.txt, line 2, task `7`, field ", message]);
    }
    says(suite(format!("[{0},\n{0}, 3]", sample())), &["2 problems", "already used in", "not 3"]);
    says(suite("[]"), &["holds no tasks"]);
    says(suite("[{\"a\":\n"), &["not valid JSON", "cut short"]);
    let mixed = format!("[{},\n{}]", sample(), json!({"eval": [{"evaluator": "A"}]}));
    says(suite(mixed), &["line 2: is a WebArena-Verified task", "line 1 is a classic one"]);
}

#[test]
fn the_official_file_loads_whole() {
    let data = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/webarena/data");
    if !data.exists() {
        return eprintln!("skipped: ../shared/webarena is absent");
    }
    let suite = read(data.join("test.raw.json")).unwrap().resolve(&BTreeMap::new()).unwrap();
    // Stored results are found by it.
    assert_eq!(suite.id.hash, "84b9167befeb33d2f0f4824ddb95266086fcec85d5f2a6b82bec257b71a4ad62");
    let tasks = suite.tasks;
    let checks = tasks.iter().flat_map(|task| &task.checks);
    assert_eq!(tasks.len(), 812);
    assert_eq!(checks.filter(|check| matches!(check.source, Source::Page(_))).count(), 651);
    assert_eq!(tasks.iter().filter(|task| task.logins.is_empty()).count(), 128);
    assert_eq!(tasks.iter().filter(|task| task.kind == TaskKind::Impossible).count(), 36);
    let kinds = [0, 44, 118, 676, 431, 529, 661].map(|id| tasks[id].kind);
    let (navigate, change) = (TaskKind::Navigate, TaskKind::Change);
    assert_eq!(kinds, [TaskKind::Find, navigate, navigate, navigate, change, change, change]);
}
