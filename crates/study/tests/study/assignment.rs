use std::collections::HashSet;

use proptest::prelude::*;
use sha2::{Digest, Sha256};
use tiltyard_study::{Method, Protocol, StudyTask, codes};

use crate::{SITES, design, draw, ids, suite};

prop_compose! {
    /// The first template is practised.
    fn protocols()(
        sizes in prop::collection::vec(1..6usize, 2..30),
        (participants, attempts) in (1..25u32).prop_flat_map(|n| (Just(n), 1..=n.min(5))),
        stratified: bool,
        part in 0.0..1.0,
        seed: u64,
    ) -> Protocol {
        let mut design = design(participants, attempts);
        (design.sampling.seed, design.practice) = (seed, vec!["t0.0".into()]);
        if stratified {
            let room = (participants / attempts) as usize;
            let most: usize = sizes[1..].iter().map(|&size| size.min(room)).sum();
            design.sampling.method = Method::Stratified;
            design.sampling.size = Some(1 + (most as f64 * part) as u32);
        }
        draw(&design, &suite(&sizes)).unwrap()
    }
}

fn spread(counts: impl Iterator<Item = usize> + Clone) -> usize {
    counts.clone().max().unwrap() - counts.min().unwrap()
}

fn has_no_template_twice(tasks: &[&StudyTask]) -> bool {
    HashSet::<_>::from_iter(tasks.iter().map(|task| &task.template)).len() == tasks.len()
}

proptest! {
    #![proptest_config(crate::seeded(96))]

    #[test]
    fn every_task_is_taken_equally_often_and_shares_are_even(protocol in protocols()) {
        let seats = 0..protocol.design.participants;
        let shares: Vec<_> = seats.map(|seat| protocol.assignment(seat, &[])).collect();
        for task in &protocol.tasks {
            let takers = shares.iter().filter(|share| share.contains(&task)).count();
            prop_assert_eq!(takers as u32, protocol.design.attempts_per_task);
        }
        prop_assert!(spread(shares.iter().map(Vec::len)) <= 1);
        for site in SITES {
            let on_site = shares.iter().map(|it| it.iter().filter(|it| it.site() == site).count());
            prop_assert!(spread(on_site) <= 1, "{site}");
        }
        let sizes = shares.iter().map(|share| share.len() as u32);
        let extremes = [sizes.clone().min().unwrap(), sizes.max().unwrap()];
        prop_assert_eq!(protocol.projection().tasks_each, extremes);
    }

    #[test]
    fn nobody_is_measured_on_a_template_that_they_know(
        protocol in protocols(),
        seat in 0..50u32,
        known in prop::collection::vec((0..30u32).prop_map(|n| format!("t{n}")), 0..10),
    ) {
        let mut given = protocol.assignment(seat, &known);
        let unknown = protocol.assignment(seat, &[]).into_iter();
        for task in unknown.filter(|task| !known.contains(&task.template)) {
            prop_assert!(given.contains(&task));
        }
        // Every attempt is lost, until no replacement is left.
        while let Some(lost) = given.last() {
            let shown = Vec::from_iter(given.iter().map(|task| task.id.clone()));
            let Some(next) = protocol.replacement(seat, &known, &shown, &lost.id) else { break };
            given.push(next);
        }
        prop_assert!(has_no_template_twice(&given));
        prop_assert!(given.iter().all(|it| it.template != "t0" && !known.contains(&it.template)));
    }

    #[test]
    fn a_spare_gets_the_tasks_of_its_seat(protocol in protocols(), seat in 0..25u32) {
        let seat = seat % protocol.design.participants;
        let tasks = |seat| HashSet::<_>::from_iter(ids(protocol.assignment(seat, &[])));
        prop_assert_eq!(tasks(seat), tasks(seat + protocol.design.participants));
    }
}

#[test]
fn a_replacement_is_of_the_same_site_and_kind() {
    let protocol = draw(&design(20, 1), &suite(&[1; 60])).unwrap();
    for seat in 0..20 {
        let lost = protocol.assignment(seat, &[])[0];
        let other = protocol.replacement(seat, &[], &[], &lost.id).unwrap();
        assert_eq!((other.site(), other.kind), (lost.site(), lost.kind));
    }
}

#[test]
fn no_task_tends_to_come_first() {
    let protocol = draw(&design(300, 300), &suite(&[1; 3])).unwrap();
    let firsts = Vec::from_iter((0..300).map(|seat| protocol.assignment(seat, &[])[0]));
    for task in &protocol.tasks {
        let count = firsts.iter().filter(|first| **first == task).count();
        assert!((75..=125).contains(&count), "{} is first {count} times", task.id);
    }
}

/// Laptops with different releases must agree, and a running study must outlast an update.
#[test]
fn the_same_design_gives_the_same_study_in_every_release() {
    let mut design = design(7, 2);
    (design.sampling.method, design.sampling.size) = (Method::Stratified, Some(25));
    (design.sampling.seed, design.practice) = (42, vec!["t3.1".into()]);
    let protocol = draw(&design, &suite(&[3; 20])).unwrap();
    assert_eq!(protocol.hash(), "f1816998636a0b0e6330ae9642434c1d676956784b480b2ccff8a77d3a9bdcf5");

    let known = ["t1".to_owned(), "t2".to_owned()];
    let sessions = codes(&design.name, 7).into_iter().map(|code| {
        let tasks = protocol.assignment(code.seat, &known);
        let other = protocol.replacement(code.seat, &known, &[], &tasks[0].id);
        format!("{} {} {}\n", code.code, ids(tasks).join(" "), ids(other).join(" "))
    });
    let digest = hex::encode(Sha256::digest(String::from_iter(sessions)));
    assert_eq!(digest, "5cbeb2efe6de0e17fcf8249dcc0c009f1dd94e40e9ac2f0514c0d84cfe39ee8c");
}
