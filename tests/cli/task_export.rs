//! `tasks export`, and what Tiltyard makes of the files that it writes.

use std::{collections::BTreeMap, fs, path::Path};

use serde_json::{Value, json};
use tiltyard_host::World;
use tiltyard_model::{AnswerKind, Expect, ExpectedAnswer, Source, Task};
use tiltyard_task::{TaskSet, TaskSource};

use crate::{
    stand_in::StandIn,
    support::{FEW_TASKS, Ran, Tiltyard, python::checkout, text, webarena_file},
};

fn export(tiltyard: &Tiltyard, out: &str, flags: &[&str]) -> Ran {
    tiltyard.run(&[&["tasks", "export", "--format=webarena", "--out", out], flags].concat())
}

fn beside_data(tiltyard: &Tiltyard, name: &str) -> String {
    tiltyard.data().with_file_name(name).display().to_string()
}

fn read(path: &str) -> Vec<Value> {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

#[test]
fn official_tasks_come_back_unchanged() {
    let Some(file) = webarena_file("data/test.raw.json") else { return };
    let (tiltyard, official) = (Tiltyard::new(), read(&file));
    let out = beside_data(&tiltyard, "out.json");
    let all = export(&tiltyard, &out, &["--tasks", &file, "--site=gitlab=http://git.localhost:1"]);
    assert_eq!((all.code, all.lines.len()), (0, 812), "{}", all.stderr);
    assert!(read(&out) == official);
    assert_eq!(all.lines[7], json!({"id": "7", "task_id": 7, "left_out": null, "differences": []}));

    // A slice as someone may have kept it: out of order, with a key of their own, as JSON Lines.
    let mut slice = [official[811].clone(), official[0].clone(), official[44].clone()];
    slice[0]["checked_by"] = json!({"name": "Zoë", "on": null});
    let lines = slice.each_ref().map(Value::to_string).join("\r\n");
    let file = tiltyard.file("slice.jsonl", format!("\u{feff}{lines}"));
    assert_eq!(export(&tiltyard, &out, &["--tasks", &file, "--ids=0,811", "--replace"]).code, 0);
    assert_eq!(read(&out), slice[..2]);
}

#[test]
fn verified_tasks_are_written_only_in_their_own_format() {
    let Some(file) = webarena_file("data/webarena-verified.json") else { return };
    let tiltyard = Tiltyard::new();
    let slice = &read(&file)[400..420];
    let (file, out) =
        (tiltyard.file("v.json", json!(slice).to_string()), beside_data(&tiltyard, "o"));
    export(&tiltyard, &out, &["--tasks", &file]).refused(2, &["`--format webarena-verified`"]);
    tiltyard.lines(&[
        "tasks",
        "export",
        "--format=webarena-verified",
        "--tasks",
        &file,
        "--out",
        &out,
    ]);
    assert_eq!(read(&out), slice);
}

#[test]
fn a_file_is_replaced_only_when_asked_and_only_by_tasks() {
    let tiltyard = Tiltyard::new();
    let out = tiltyard.file("out.json", "mine");
    export(&tiltyard, &out, &[FEW_TASKS]).refused(2, &["already there", "--replace"]);
    let folder = Path::new(&out).parent().unwrap().to_str().unwrap();
    export(&tiltyard, folder, &[FEW_TASKS, "--replace"]).refused(2, &["not a plain file"]);

    let pack = ["--tasks=mediawiki", "--replace"];
    let none = export(&tiltyard, &out, &[&pack[..], &["--only=mediawiki/block-vandal"]].concat());
    assert_eq!(none.code, 1, "{none:#?}");
    assert!(text(&none.lines[0]["differences"][0]["detail"]).contains("the pack's query"));
    assert_eq!(fs::read_to_string(&out).unwrap(), "mine");

    let some = export(&tiltyard, &out, &pack);
    assert!(some.stderr.contains("`mediawiki` at http://mediawiki.localhost:8181"), "{some:#?}");
    let read_back = tiltyard.lines(&["tasks", "list", "--tasks", &out]);
    assert_eq!(read_back.len(), some.lines.iter().filter(|it| it["left_out"].is_null()).count());
    assert_eq!(read_back[0]["sites"], json!(["mediawiki"]));
    let moved = format!("--site=mediawiki={}", StandIn::start().url);
    tiltyard
        .run(&["run", "--agent=noop", "--tasks", &out, &moved])
        .refused(2, &["was exported with `mediawiki` at"]);
}

/// The tasks as Tiltyard has them, which the export's answers must agree with.
fn own_tasks(source: &TaskSource) -> Vec<Task> {
    let Ok(TaskSet::Templates(templates)) = tiltyard_task::read(source) else { panic!() };
    let sites = tiltyard_world::sites_for(templates.sites().iter().map(String::as_str));
    let world = World::generate(&sites, 0).unwrap().copy().unwrap();
    let addresses = sites.iter().map(|it| (it.name().into(), format!("http://{}", it.host())));
    templates.instantiate(&world, "", 0, &addresses.collect()).unwrap().tasks
}

fn right_and_wrong(expected: &ExpectedAnswer) -> [String; 2] {
    let values = expected.values.iter();
    let wrong = |value: &String| match (expected.kind, value.parse::<f64>()) {
        (AnswerKind::YesNo, _) => if value == "no" { "yes" } else { "no" }.to_owned(),
        (AnswerKind::Number | AnswerKind::Money, Ok(number)) => (number + 1.0).to_string(),
        _ => expected.rivals.first().cloned().unwrap_or("Something else".into()),
    };
    [expected.values.join(", "), Vec::from_iter(values.map(wrong)).join(", ")]
}

/// Answers and final addresses: the right one first, and then wrong ones.
fn attempts(task: &Task) -> Vec<(String, String)> {
    let (mut answers, start) = (Vec::new(), &task.start_urls[0]);
    let mut url = start;
    for check in &task.checks {
        match &check.expect {
            Expect::Answer(expected) => answers.push(right_and_wrong(expected)),
            Expect::Impossible { .. } => answers.push(["N/A".into(), "Done".into()]),
            Expect::Address(expected) => url = &expected.urls[0],
            _ => {}
        }
    }
    let [right, wrong] =
        [0, 1].map(|at| Vec::from_iter(answers.iter().map(|it| &*it[at])).join("; "));
    let mut all = vec![(right, url.clone())];
    all.extend((!answers.is_empty()).then(|| (wrong, url.clone())));
    let idle = ["", &task.intent, "Early stop: Reach max steps 30"];
    all.extend(idle.map(|answer| (answer.to_owned(), start.clone())));
    all
}

#[test]
fn built_in_tasks_keep_their_right_and_wrong_answers() {
    let folder = checkout(if tiltyard_probe::is_full_test() { "tasks" } else { "tasks/shop" });
    let (tiltyard, tasks) = (Tiltyard::new(), own_tasks(&TaskSource::Path(folder.clone())));
    let out = beside_data(&tiltyard, "out.json");
    let ran = export(&tiltyard, &out, &["--tasks", folder.to_str().unwrap()]);
    assert_eq!((ran.code, ran.lines.len()), (0, tasks.len()), "{}", ran.stderr);

    let (entries, mut answers, mut allowed) = (read(&out), String::new(), Vec::new());
    for (task, line) in tasks.iter().zip(&ran.lines) {
        let named = |how: &str| {
            let all = line["differences"].as_array().unwrap().iter();
            Vec::from_iter(all.filter(|it| it["how"] == how).map(|it| it["check"].clone()))
        };
        let reads_data = |(_, check): &(usize, &tiltyard_model::Check)| {
            matches!(check.source, Source::Query { .. })
        };
        for (number, _) in (1..).zip(&task.checks).filter(reads_data) {
            assert!(named("dropped").contains(&json!(number)), "{line}");
        }
        let Some(number) = line["task_id"].as_u64() else { continue };
        let entry = &entries[number as usize];
        assert_eq!(
            [&entry["task_id"], &entry["tiltyard"]["id"]],
            [&json!(number), &json!(task.id)]
        );
        // A judge's part and a page's stay open here, and nothing else does.
        let is_open = !named("judged").is_empty() || entry["eval"]["program_html"] != json!([]);
        for (at, (answer, url)) in attempts(task).into_iter().enumerate() {
            answers += &format!("{}\n", json!({"task_id": number, "answer": answer, "url": url}));
            allowed.push((if at == 0 { "pass" } else { "fail" }, is_open, &task.id, answer));
        }
    }
    let answers = tiltyard.file("answers.jsonl", answers);
    let scored = tiltyard.lines(&["score", "--tasks", &out, "--answers", &answers]);
    assert_eq!(scored.len(), allowed.len());
    let mut counts = BTreeMap::<_, usize>::new();
    for (score, (wanted, is_open, id, answer)) in scored.iter().zip(allowed) {
        let verdict = text(&score["verdict"]);
        assert!(
            verdict == wanted || is_open && verdict == "undecided",
            "{id}, {answer:?}: {score}"
        );
        *counts.entry((wanted, verdict == wanted)).or_default() += 1;
    }
    println!("{} of {} tasks; (wanted, decided): {counts:?}", entries.len(), tasks.len());
    assert!(counts[&("pass", true)] > entries.len() / 2, "{counts:?}");
}

const PAGE_CHECKS: &str = r#"
sites = ["shopping"]
kind = "change"
intent = "Look."
login = false
check = [
  { page = "last", contains = ["welcome", "Sign  out!"], lacks = "Sign in" },
  { page = "last", contains = "Welcom" },
  { page = "last", contains = "Welcome", lacks = "pay" },
  { page = "last", locator = "[2000, 'Café & tea'].join() // no `document.`", equals = "2000 cafe and tea" },
  { page = "last", locator = "Promise.resolve(2000);", contains = "200" },
  { page = "last", locator = "document.querySelector('#none').value", equals = "" },
  { page = "last", locator = "'holds'", equals = "\"; it's <b>" },
  { page = "/f/books/12/", prepare = "document.body.append(' & more');", equals = "A post and more" },
]
"#;

#[test]
fn page_checks_give_the_same_verdicts_once_exported() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let (template, out) =
        (tiltyard.file("look.toml", PAGE_CHECKS), beside_data(&tiltyard, "out.json"));
    assert_eq!(export(&tiltyard, &out, &["--tasks", &template, &site.attach()]).code, 0);
    assert_eq!(read(&out)[0]["start_url"], "__SHOPPING__/");
    for (tasks, id) in [(&template, "shopping/look.0"), (&out, "0")] {
        let served = tiltyard.start(&["serve", "--tasks", tasks, &site.attach()]);
        let mut attempt = served.begin(json!({"task": id}));
        attempt.step("stop []");
        let checks = served.detail(&attempt.id)["score"]["checks"].take();
        let verdicts =
            Vec::from_iter(checks.as_array().unwrap().iter().map(|it| text(&it["verdict"])));
        assert_eq!(verdicts.join(" "), "pass fail fail pass fail pass fail pass", "{checks:#}");
    }
}
