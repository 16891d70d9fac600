//! One run, filled by shards on several machines.

use serde_json::{Value, json};

use crate::support::{FEW_TASKS, Tiltyard, text};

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
