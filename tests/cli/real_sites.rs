//! The shipped applications, on a real engine.

use std::collections::BTreeSet;

use tiltyard_probe::is_full_test;

use crate::{
    builtin::{assert_proven, every_task},
    docker::{Held, Scope, try_docker},
    support::{Tiltyard, skip_unless, text},
};

fn prove(pack: &str) {
    let Some(scope) = Scope::new() else { return };
    let has_base = try_docker(&["image", "inspect", "tiltyard-base:bookworm"]).is_ok();
    if !skip_unless(has_base, "scripts/base-image has not been run") {
        return;
    }
    let tiltyard = || Tiltyard::in_scope(scope.name());
    let tasks = tiltyard().lines(&["tasks", "list", "--tasks", pack]);
    assert!(tasks.iter().map(|task| text(&task["template"])).collect::<BTreeSet<_>>().len() >= 12);

    let steps = tiltyard().lines(&["sites", "check", pack]);
    assert!(steps.len() == 6 && steps.iter().all(|step| step["result"] == "passed"), "{steps:#?}");
    // Each attempt costs a fresh copy, so only the long run takes them all.
    let [solved, idle] = if is_full_test() { ["0/1"; 2] } else { ["0/5", "1/12"] };
    every_task(&tiltyard(), &["--tasks", pack, "--shard", solved], &["--agent=solution"], "pass");
    every_task(&tiltyard(), &["--tasks", pack, "--shard", idle], &["--agent=noop"], "fail");
    if is_full_test() {
        assert_proven(&tiltyard(), &["--tasks", pack]);
    }
    assert_eq!(scope.held().containers, [""; 0]);
    tiltyard().lines(&["sites", "prune", pack]);
    assert_eq!(scope.held(), Held::default());
}

#[test]
fn mediawiki_is_proven() {
    prove("mediawiki");
}

#[test]
fn wordpress_is_proven() {
    // Its images take minutes to build, and MediaWiki runs the same code.
    if skip_unless(is_full_test(), "it needs TILTYARD_FULL_TESTS=1") {
        prove("wordpress");
    }
}
