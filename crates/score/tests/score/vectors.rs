//! Agreement with scores recorded from WebArena's own evaluator.

use std::path::Path;

use serde_json::Value;
use tiltyard_model::{Evidence, Rules, Verdict};
use tiltyard_task::{TaskSet, TaskSource};

#[tokio::test]
async fn agrees_with_every_recorded_score() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/webarena");
    let Ok(vectors) = std::fs::read_to_string(folder.join("vectors/classic.jsonl")) else {
        return eprintln!("skipped: ../shared/webarena is absent");
    };
    let source = TaskSource::Path(folder.join("data/test.raw.json"));
    let Ok(TaskSet::WebArena(tasks)) = tiltyard_task::read(&source) else { panic!("unreadable") };
    let suite = tasks.resolve(&Default::default()).unwrap();
    let mut wrong = Vec::new();
    for line in vectors.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let task = &suite.tasks[case["task_id"].as_u64().unwrap() as usize];
        let [answer, url] = ["answer", "url"].map(|key| case[key].as_str().map(str::to_owned));
        let evidence = Evidence { answer, url, ..Evidence::default() };
        let score = tiltyard_score::score(task, &evidence, Rules::Webarena, None).await;
        if score.verdict != if case["score"] == 1 { Verdict::Pass } else { Verdict::Fail } {
            wrong.push(line);
        }
    }
    assert!(vectors.lines().count() > 5000);
    assert!(wrong.is_empty(), "{} differ:\n{}", wrong.len(), wrong.join("\n"));
}
