//! WebArena's own tasks: the scores recorded from its evaluator, and cases with their right verdicts.

use std::path::PathBuf;
use std::sync::LazyLock;

use serde_json::Value;
use tiltyard_model::{Evidence, Expect, Reading, Reference, Rules, Scored, Source, Task, Verdict};
use tiltyard_score::{Errata, score_in_full};
use tiltyard_task::{TaskSet, TaskSource};

fn shared(file: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../../../shared/webarena").join(file)
}

fn read_tasks(addresses: &[(&str, &str)]) -> Vec<Task> {
    let source = TaskSource::Path(shared("data/test.raw.json"));
    let Ok(TaskSet::WebArena(tasks)) = tiltyard_task::read(&source) else { panic!("unreadable") };
    let addresses = addresses.iter().map(|(site, url)| (site.to_string(), url.to_string()));
    tasks.resolve(&addresses.collect()).unwrap().tasks
}

static TASKS: LazyLock<Vec<Task>> = LazyLock::new(|| read_tasks(&[]));

fn is_absent() -> bool {
    let absent = !shared("data/test.raw.json").exists();
    if absent {
        eprintln!("skipped: ../shared/webarena is absent");
    }
    absent
}

/// Scores each line. Every failed check must explain itself.
async fn scored_lines(path: PathBuf, rules: Rules, errata: &Errata) -> Vec<(Value, Scored)> {
    let mut all = Vec::new();
    for line in std::fs::read_to_string(path).unwrap().lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let task = &TASKS[case["task_id"].as_u64().unwrap() as usize];
        let [answer, url] = ["answer", "url"].map(|key| case[key].as_str().map(str::to_owned));
        let evidence = Evidence { answer, url, ..Evidence::default() };
        let scored = score_in_full(task, &evidence, rules, None, errata).await;
        scored.score.checks.iter().for_each(crate::assert_explained);
        all.push((case, scored));
    }
    all
}

#[tokio::test]
async fn agrees_with_every_recorded_score() {
    if is_absent() {
        return;
    }
    let all =
        scored_lines(shared("vectors/classic.jsonl"), Rules::Webarena, Errata::shipped()).await;
    assert!(all.len() > 5000);
    for (case, Scored { score, basis }) in all {
        let recorded = if case["score"] == 1 { Verdict::Pass } else { Verdict::Fail };
        assert_eq!((score.verdict, basis.errata.len()), (recorded, 0), "{case}");
    }
}

#[tokio::test]
async fn fair_rules_explain_every_recorded_case() {
    if is_absent() {
        return;
    }
    let all = scored_lines(shared("vectors/classic.jsonl"), Rules::Fair, Errata::shipped()).await;
    let decided = all.iter().filter(|(_, scored)| scored.score.verdict != Verdict::Undecided);
    assert!(decided.count() * 10 > all.len() * 9);
}

async fn expect_no_wrong_verdict(path: PathBuf, least_percent_decided: usize) {
    let all = scored_lines(path.clone(), Rules::Fair, Errata::shipped()).await;
    let plain = scored_lines(path, Rules::Fair, &Errata::default()).await;
    let (mut wrong, mut decided, mut on_errata) = (Vec::new(), 0, 0);
    for ((case, Scored { score, .. }), (_, plain)) in all.iter().zip(plain) {
        if score.verdict == Verdict::Undecided {
            eprintln!("undecided: {case}: {:?}", score.cause);
            continue;
        }
        decided += 1;
        on_errata += usize::from(plain.score.verdict != score.verdict);
        if case["right"] != (score.verdict == Verdict::Pass) {
            wrong.push(format!("{case}: {:?}", score.checks));
        }
    }
    eprintln!("{decided} of {} decided, {on_errata} through errata", all.len());
    assert!(wrong.is_empty(), "{} wrong:\n{}", wrong.len(), wrong.join("\n"));
    assert!(decided * 100 >= all.len() * least_percent_decided);
}

#[tokio::test]
async fn fair_rules_put_misjudged_answers_right() {
    if !is_absent() {
        expect_no_wrong_verdict(shared("misjudged.jsonl"), 95).await;
    }
}

/// These cases are model-labelled. The awkward and the short ones were written to mislead the rules.
#[tokio::test]
async fn fair_rules_hold_on_other_cases() {
    if is_absent() {
        return;
    }
    let cases = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/score/cases");
    expect_no_wrong_verdict(cases.join("second.jsonl"), 95).await;
    expect_no_wrong_verdict(cases.join("awkward.jsonl"), 45).await;
    expect_no_wrong_verdict(cases.join("short.jsonl"), 70).await;
}

/// Evidence that says what the references say.
fn as_referenced(task: &Task) -> Evidence {
    let first = |text: &String| text.split(" |OR| ").next().unwrap().to_owned();
    let joined = |items: &[String]| items.iter().map(first).collect::<Vec<_>>().join("\n");
    let mut evidence = crate::said("");
    for (index, check) in task.checks.iter().enumerate() {
        let text = match &check.expect {
            Expect::UrlMatch(text) | Expect::ExactMatch(text) => first(text),
            Expect::MustInclude(items) => joined(items),
            Expect::StringMatch(references) => {
                let text = |reference: &Reference| match reference {
                    Reference::ExactMatch(text) => first(text),
                    Reference::MustInclude(items) | Reference::FuzzyMatch(items) => joined(items),
                    Reference::Unachievable { reason } => format!("N/A: {reason}"),
                };
                references.iter().map(text).collect::<Vec<_>>().join("\n")
            }
            other => panic!("not WebArena's: {other:?}"),
        };
        match check.source {
            Source::Answer => evidence.answer = Some(text),
            Source::Url => evidence.url = Some(text),
            _ => drop(evidence.readings.insert(index, Reading::Located(text.into()))),
        }
    }
    evidence
}

#[tokio::test]
async fn every_reference_passes_its_own_task() {
    if is_absent() {
        return;
    }
    let mut others = Vec::new();
    for task in TASKS.iter() {
        let evidence = as_referenced(task);
        let Scored { score, .. } =
            score_in_full(task, &evidence, Rules::Fair, None, &Errata::default()).await;
        if score.verdict != Verdict::Pass {
            others.push(format!("{}: {:?}", task.id, score.checks));
        }
    }
    assert!(others.is_empty(), "{}", others.join("\n"));
}

#[tokio::test]
async fn trivial_answers_pass_no_task() {
    if is_absent() {
        return;
    }
    let is_full = std::env::var_os("TILTYARD_FULL_TESTS").is_some();
    let numbers = (0..=1000).map(|number| number.to_string()).collect::<Vec<_>>().join(" ");
    for task in TASKS.iter().filter(|task| task.checks[0].source == Source::Answer) {
        let done = as_referenced(task);
        // A thousand numbers are slow to read in a debug build.
        let list = if is_full || task.id.ends_with('0') {
            numbers.as_str()
        } else {
            "0 1 2 3 4 5 6 7 8 9"
        };
        for answer in ["", &task.intent, list, "yes or no", "Early stop: Reach max steps 30"] {
            let evidence = Evidence { answer: Some(answer.to_owned()), ..done.clone() };
            let score = tiltyard_score::score(task, &evidence, Rules::Fair, None).await;
            assert_ne!(score.verdict, Verdict::Pass, "task {}: {answer:.80}", task.id);
        }
    }
}

#[test]
fn every_shipped_erratum_fits_its_tasks_wherever_the_sites_are() {
    if is_absent() {
        return;
    }
    let errata = Errata::shipped();
    let moved = read_tasks(&[("gitlab", "https://code.test"), ("shopping", "http://shop.test:81")]);
    for erratum in errata.entries().iter().filter(|erratum| erratum.suite == Rules::Webarena) {
        for id in &erratum.tasks {
            for tasks in [&*TASKS, &moved] {
                let task = &tasks[id.parse::<usize>().unwrap()];
                assert!(errata.applied_to(task).contains(&erratum), "{id}: {}", erratum.reason);
            }
        }
    }
}
