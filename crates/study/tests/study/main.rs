mod assignment;
mod codes;
mod files;
mod projection;
mod sampling;

use proptest::test_runner::{Config, RngSeed};
use tiltyard_model::{Rubrics, Rules, Task, TaskKind};
use tiltyard_study::{Design, DesignFile, Population, Protocol};

const SITES: [&str; 3] = ["shop", "forum", "maps"];
const KINDS: [TaskKind; 2] = [TaskKind::Find, TaskKind::Change];

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() }
}

/// Template `t{n}` has `sizes[n]` tasks. Sites and kinds take turns.
fn suite(sizes: &[usize]) -> Vec<Task> {
    let task = |n: usize, instance: usize| Task {
        id: format!("t{n}.{instance}"),
        template: format!("t{n}"),
        sites: vec![SITES[n % 3].into()],
        intent: String::new(),
        kind: KINDS[n % 2],
        covers: Vec::new(),
        start_urls: Vec::new(),
        logins: Vec::new(),
        geolocation: None,
        checks: Vec::new(),
        solution: None,
    };
    let templates = sizes.iter().enumerate();
    templates.flat_map(|(n, &size)| (0..size).map(move |instance| task(n, instance))).collect()
}

fn design(participants: u32, attempts_per_task: u32) -> Design {
    let mut design = Design::default();
    (design.name, design.consent) = ("Mugs".into(), "I agree.".into());
    (design.participants, design.attempts_per_task) = (participants, attempts_per_task);
    design
}

fn draw(design: &Design, tasks: &[Task]) -> Result<Protocol, String> {
    draw_with(design, tasks, &Rubrics::new())
}

fn draw_with(design: &Design, tasks: &[Task], rubrics: &Rubrics) -> Result<Protocol, String> {
    let population = Population { hash: "abc", rules: Rules::Fair, tasks, rubrics };
    let drawn = DesignFile::check(design).and_then(|file| file.draw(&population));
    drawn.map_err(|problems| problems.to_string())
}

fn ids<'a>(tasks: impl IntoIterator<Item = &'a tiltyard_study::StudyTask>) -> Vec<&'a str> {
    tasks.into_iter().map(|task| task.id.as_str()).collect()
}
