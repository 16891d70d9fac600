//! Many attempts at once, and more than there is room for.

use std::{sync::Barrier, thread};

use reqwest::{Method, header};
use serde_json::{Value, json};
use tiltyard_probe::is_full_test;

use super::suite::{assert_as_undisturbed, assert_each_slot_counts_once, mixed_tasks};
use crate::{
    stand_in::{StandIn, question},
    support::{Tiltyard, text},
};

#[test]
fn thirty_two_at_once_give_the_verdicts_of_a_serial_run() {
    if !is_full_test() {
        return;
    }
    let tiltyard = Tiltyard::new();
    // A chain is one job, so a repeat has seven.
    let repeats = 15;
    let (tasks, flag) = (mixed_tasks(&tiltyard), format!("--repeats={repeats}"));
    let ran = tiltyard.run(&["run", &tasks, "--agent=solution", "--jobs=32", &flag]);
    assert_eq!((ran.code, ran.lines.len()), (0, repeats * 9), "{}", ran.stderr);
    ran.lines.iter().for_each(assert_as_undisturbed);
    assert_each_slot_counts_once(&tiltyard);
    let most_at_once = tiltyard.column(
        "SELECT '' || max((
           SELECT count(*) FROM attempts JOIN verdicts ON attempt_id = attempts.id
           WHERE one.started_at_ms BETWEEN started_at_ms AND given_at_ms)) FROM attempts AS one",
    );
    // Their sites and pages open before they are on record, and some are done by the time others are.
    assert!(most_at_once[0].parse::<u32>().unwrap() >= 8, "{most_at_once:?}");
}

/// Makes the calls at the same moment.
fn at_once<T: Send>(count: usize, call: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let (start, call) = (&Barrier::new(count), &call);
    thread::scope(|scope| {
        let calls = (0..count).map(|at| scope.spawn(move || (start.wait(), call(at)).1));
        Vec::from_iter(calls).into_iter().map(|it| it.join().unwrap()).collect()
    })
}

#[test]
fn past_its_capacity_the_api_is_busy_until_an_attempt_ends() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let (capacity, flags) =
        if is_full_test() { (64, &[][..]) } else { (3, &["--max-attempts=3"][..]) };
    let served = site.serve(&tiltyard, question(), flags);
    let begin = || {
        let request = served.client.post(format!("{}/v1/attempts", served.url));
        let response = request.bearer_auth(&served.token).json(&json!({"task": 0})).send().unwrap();
        let (status, wait) =
            (response.status(), response.headers().get(header::RETRY_AFTER).cloned());
        let reply: Value = response.json().unwrap();
        if status == 200 {
            return Some(format!("/v1/attempts/{}", text(&reply["id"])));
        }
        assert!(status == 429 && wait.is_some_and(|seconds| seconds == "1"), "{reply}");
        assert_eq!(reply["error"]["code"], "busy");
        assert!(text(&reply["error"]["message"]).starts_with(&format!("{capacity} attempts")));
        None
    };

    let mut running = Vec::from_iter(at_once(capacity + 20, |_| begin()).into_iter().flatten());
    assert_eq!(running.len(), capacity);
    assert_eq!(
        tiltyard.column("SELECT task_id FROM slots").len(),
        capacity,
        "a refusal left a slot"
    );

    served.agent(Method::DELETE, &running[0], Value::Null);
    running[0] = begin().expect("a deleted attempt kept its place");
    assert_eq!(begin(), None);

    at_once(capacity, |at| {
        let (answer, verdict) = [("stop [42]", "pass"), ("stop [41]", "fail")][at % 2];
        let steps = format!("{}/steps", running[at]);
        let (_, reply) = served.agent(Method::POST, &steps, json!({ "action": answer }));
        assert_eq!(reply["verdict"], verdict, "{reply}");
    });
    assert!(begin().is_some());
}
