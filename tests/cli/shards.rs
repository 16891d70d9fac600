//! One run, filled by shards on several machines.

use serde_json::{Value, json};

use crate::{
    stand_in::{StandIn, question},
    support::{FEW_TASKS, Tiltyard, text},
};

const RUN: [&str; 4] = ["run", FEW_TASKS, "--agent=solution", "--only=*/open-orders"];

/// What a machine of its own makes of a shard.
fn shard(plan: &Tiltyard, run: &Value, more: &[&str]) -> Tiltyard {
    let node = Tiltyard::new();
    node.lines(&["merge", plan.data().to_str().unwrap()]);
    node.lines(&[&RUN, more, &["--resume", &text(run)]].concat());
    node
}

#[test]
fn a_planned_run_owes_a_lost_shard_until_it_is_resumed() {
    let (head, more) = (Tiltyard::new(), "--only=shop/pay-in-shells.0");
    let plan = [&RUN[..], &[more, "--plan", "--chromium=/absent"]].concat();
    let [planned] = &head.lines(&plan)[..] else { panic!("not one line") };
    assert_eq!(planned["slots"], 2);
    let score = || {
        let report = head.lines(&["report"]).remove(0);
        assert_eq!(report["runs"].as_array().unwrap().len(), 1);
        json!([report["actors"][0]["n"], report["runs"][0]["unattempted"]])
    };

    // A scheduler may run a job twice, and lose another.
    let twins = [(); 2].map(|()| shard(&head, &planned["run"], &[more, "--shard=0/2"]));
    for node in &twins {
        head.lines(&["merge", node.data().to_str().unwrap()]);
    }
    assert_eq!(score(), json!([1, 1]));

    let rest = head.lines(&[&RUN[..], &[more, "--resume", &text(&planned["run"])]].concat());
    assert_eq!(Vec::from_iter(rest.iter().map(|it| &it["task"])), ["shop/pay-in-shells.0"]);
    assert_eq!(score(), json!([2, 0]));
}

#[test]
fn shards_with_other_settings_are_never_pooled_silently() {
    let (head, site) = (Tiltyard::new(), StandIn::start());
    let mut second = question();
    second["task_id"] = json!(1);
    let tasks = head.file("tasks.json", json!([question(), second]).to_string());
    let run = ["run", "--tasks", &tasks, &site.attach(), "--actor=mine"];
    let [right, wrong] =
        [42, 41].map(|it| format!("--agent-command=echo {it} > \"$TILTYARD_ANSWER_FILE\""));
    let planned = head.lines(&[&run[..], &[&right, "--plan"]].concat()).remove(0);
    let resume = format!("--resume={}", text(&planned["run"]));
    let nodes = [
        [&right, "--shard=0/2", "--max-steps=100"],
        [&right, "--shard=1/2", "--max-steps=7"],
        [&wrong, "--shard=1/2", "--max-steps=100"],
    ];
    let nodes = nodes.map(|flags| {
        let node = Tiltyard::new();
        node.lines(&["merge", head.data().to_str().unwrap()]);
        node.lines(&[&run[..], &flags, &[&resume]].concat());
        node
    });
    let [first, shorter, other] = nodes.each_ref().map(|it| it.data().display().to_string());

    let changes = [(shorter, "limit was `100` and is `7`"), (other, "the command's digest was")];
    for (odd, change) in changes {
        let mixed = Tiltyard::new();
        let merged = mixed.run(&["merge", &first, &odd]);
        assert!(merged.code == 0 && merged.stderr.contains(change), "{merged:?}");
        assert!(mixed.lines(&["report"])[0].to_string().contains("they differ in"));
    }
    head.lines(&["merge", &first]);
    head.lines(&[&run[..], &[&right, &resume]].concat());
    let caveat = || head.lines(&["report"])[0].to_string().contains("they differ in");
    assert!(!caveat());

    // Without a plan each shard is a run of its own, and reports pool those by name.
    head.lines(&[&run[..], &[&wrong, "--shard=1/2", "--max-steps=7"]].concat());
    let report = head.lines(&["report"])[0].to_string();
    for part in ["they differ in: the command's digest", "the step limit (such as `100` and `7`)"] {
        assert!(report.contains(part), "{report}");
    }
}
