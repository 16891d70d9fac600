//! How often the 95% intervals hold the truth. With `--nocapture` these print their tables.

use crate::simulation::{Coverage, Design, Population, coverage};

const fn design(name: &'static str, templates: usize, attempts: usize) -> Design {
    Design { name, templates, most_tasks: 1, attempts, agent_attempts: 1, drop_outs: false }
}

const DESIGNS: [Design; 6] = [
    design("170 templates, 1 person each", 170, 1),
    design("60 templates, 3 people each", 60, 3),
    Design { agent_attempts: 3, ..design("170 templates, 3 people and 3 runs each", 170, 3) },
    design("25 templates, everyone on each", 25, 20),
    Design { most_tasks: 5, ..design("50 templates of 1 to 5 tasks, 2 people each", 50, 2) },
    Design { drop_outs: true, ..design("100 templates, 3 people each, drop-outs", 100, 3) },
];

/// The people's rate and the agent's.
const RATES: [[f64; 2]; 3] = [[0.5, 0.15], [0.78, 0.4], [0.9, 0.8]];
/// The shares of variance that come from the task and from the participant.
const CORRELATIONS: [[f64; 2]; 4] = [[0.1, 0.05], [0.3, 0.1], [0.5, 0.2], [0.15, 0.3]];

/// All of them for `scripts/test --full`, and else a few that differ in every way.
fn populations() -> Vec<Population> {
    let all = RATES.into_iter().flat_map(|[people_rate, agent_rate]| {
        CORRELATIONS.map(|[of_task, of_participant]| Population {
            people_rate,
            agent_rate,
            of_task,
            of_participant,
        })
    });
    all.step_by(if is_full() { 1 } else { 5 }).collect()
}

fn is_full() -> bool {
    std::env::var_os("TILTYARD_FULL_TESTS").is_some()
}

/// The least and the most coverage of the rate, the difference and the share, over all designs.
fn ranges(participants: usize, studies: u32) -> [[f64; 2]; 3] {
    let mut all = Vec::new();
    println!("{participants} participants: rate, difference, share, unclustered");
    for design in DESIGNS {
        let each = |truth| coverage(design, truth, participants, studies);
        let found = Vec::from_iter(populations().into_iter().map(each));
        println!("  {:.1?}  {}", extremes(&found), design.name);
        all.extend(found);
    }
    let [rate, difference, share, _] = extremes(&all);
    [rate, difference, share]
}

fn extremes(found: &[Coverage]) -> [[f64; 2]; 4] {
    let parts: [fn(&Coverage) -> f64; 4] =
        [|it| it.rate, |it| it.difference, |it| it.share, |it| it.unclustered];
    parts.map(|part| {
        let values = found.iter().map(part);
        [values.clone().fold(100.0, f64::min), values.fold(0.0, f64::max)]
    })
}

#[test]
fn with_twenty_participants_the_intervals_cover_93_to_97_percent() {
    for [least, most] in ranges(20, if is_full() { 10_000 } else { 2000 }) {
        assert!(least >= 93.0 && most <= 97.0, "{least} to {most}");
    }
}

#[test]
fn with_fewer_participants_the_intervals_err_wide() {
    let (counts, studies) = if is_full() { (&[2, 5, 10, 15][..], 2000) } else { (&[5][..], 500) };
    for participants in counts {
        let [rate, difference, share] = ranges(*participants, studies).map(|[least, _]| least);
        assert!(rate >= 95.0 && difference >= 95.0, "{participants}: {rate}, {difference}");
        // The agent's own noise is most of the share's, and that part is not widened.
        assert!(share >= 94.0, "{participants}: {share}");
    }
}
