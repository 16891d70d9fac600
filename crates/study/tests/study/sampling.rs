use tiltyard_model::{Rubric, Rubrics, TaskKind};
use tiltyard_study::{Design, Method};

use crate::{design, draw, draw_with, ids, suite};

#[test]
fn each_template_gives_one_task_and_the_seed_says_which() {
    let (tasks, mut design) = (suite(&[5; 12]), design(4, 2));
    let first = draw(&design, &tasks).unwrap();
    let templates = first.tasks.iter().map(|task| task.template.clone());
    assert!(templates.eq((0..12).map(|n| format!("t{n}"))));
    design.sampling.seed = 1;
    assert_ne!(draw(&design, &tasks).unwrap().tasks, first.tasks);
}

#[test]
fn strata_are_in_proportion_to_the_suite() {
    let mut design = design(20, 1);
    (design.sampling.method, design.sampling.size) = (Method::Stratified, Some(10));
    let strata = draw(&design, &suite(&[50, 30, 20])).unwrap().projection().strata;
    let strata = Vec::from_iter(strata.iter().map(|it| (it.site.as_str(), it.tasks)));
    assert_eq!(strata, [("forum", 3), ("maps", 2), ("shop", 5)]);
}

#[test]
fn what_is_left_out_is_counted_by_its_cause() {
    let mut design = design(4, 2);
    (design.sampling.kinds, design.sampling.skip) = (vec![TaskKind::Find], vec!["t2.0".into()]);
    design.practice = vec!["t0.1".into()];
    let mut later = Rubric::default();
    later.follows.push("t4.0".into());
    let rubrics = Rubrics::from([("t4.1".into(), later)]);
    let protocol = draw_with(&design, &suite(&[2; 6]), &rubrics).unwrap();
    assert_eq!((ids(&protocol.tasks), ids(&protocol.practice)), (vec!["t2.1"], vec!["t0.1"]));
    assert_eq!(
        protocol.left_out,
        [
            "Tasks left out for their site or kind: 6.",
            "Tasks left out by the researcher: 1.",
            "Tasks left out as parts of chains: 2.",
            "Tasks left out as their template is practised: 2.",
        ]
    );
}

#[track_caller]
fn check_refusal(edit: impl FnOnce(&mut Design), wanted: &str) {
    let mut design = design(3, 2);
    edit(&mut design);
    let problems = draw(&design, &suite(&[2; 3])).unwrap_err();
    assert!(problems.contains(wanted), "{problems}");
}

fn list(design: &mut Design, ids: &[&str]) {
    design.sampling.method = Method::Listed;
    design.sampling.ids = ids.iter().map(ToString::to_string).collect();
}

#[test]
fn a_design_that_the_suite_cannot_meet_is_refused() {
    check_refusal(|it| it.sampling.size = Some(4), "`sampling.size`: can be at most 3");
    check_refusal(|it| it.sampling.sites = vec!["shopp".into()], "did you mean `shop`?");
    check_refusal(|it| it.sampling.kinds = vec![TaskKind::Navigate], "leaves no task to measure");
    check_refusal(|it| it.sampling.skip = vec!["x".into()], "`sampling.skip[0]`: unknown task `x`");
    check_refusal(|it| it.practice = vec!["t9.0".into()], "`practice[0]`: unknown task `t9.0`");
    check_refusal(|it| list(it, &["t0.0", "t0.1"]), "`t0` need 4 participants");
    let practised = |it: &mut Design| {
        list(it, &["t0.0"]);
        it.practice = vec!["t0.1".into()];
    };
    check_refusal(practised, "its template is practised");
}
