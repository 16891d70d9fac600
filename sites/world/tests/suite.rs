//! The built-in suite as a whole, without a browser.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde_json::Value;
use tiltyard_host::World;
use tiltyard_model::{
    AnswerKind, Evidence, Expect, Rubrics, Source, Suite, Task, TaskKind, Verdict,
};
use tiltyard_task::{Ground, TaskSet, TaskSource};

struct Seeded {
    world: World,
    suite: Suite,
    rubrics: Rubrics,
}

fn seeded(seed: u64) -> Seeded {
    // In the order that the app keeps them in, which shows in the world's version.
    let mut sites = tiltyard_world::all_sites();
    sites.sort_by_key(|site| site.name());
    let world = World::generate(&sites, seed).unwrap();
    let Ok(TaskSet::Templates(templates)) = tiltyard_task::read(&TaskSource::Builtin) else {
        panic!("{}", tiltyard_task::read(&TaskSource::Builtin).unwrap_err());
    };
    let addresses =
        sites.iter().map(|site| (site.name().into(), format!("http://{}", site.host())));
    let (copy, version) = (world.copy().unwrap(), world.version());
    let made = templates.instantiate_with_rubrics(&Ground {
        world: Some((&copy, &version)),
        seed,
        addresses: &addresses.collect(),
        containers: &BTreeMap::new(),
    });
    let (suite, rubrics) = made.unwrap_or_else(|problems| panic!("seed {seed}: {problems}"));
    Seeded { world, suite, rubrics }
}

static SEEDS: LazyLock<[Seeded; 3]> = LazyLock::new(|| [0, 1, u64::MAX].map(seeded));

/// Stored results are found by it. If the data changed, raise that site's revision too.
#[test]
fn seed_zero_gives_the_pinned_world_and_tasks() {
    let Seeded { world, suite, .. } = &SEEDS[0];
    assert_eq!(world.version(), "seed 0, code r1, forum r1, maps r1, shop r1, admin r1, wiki r1");
    assert_eq!(suite.id.hash, "b8be7eff7c0f7cd9366a52daaa9e1d602518fe4b984fba325fdb7a5a9f1d7c52");
    assert_ne!(suite.id.hash, SEEDS[1].suite.id.hash);
}

fn assert_broad(Seeded { suite, rubrics, .. }: &Seeded) {
    let count = |is: &dyn Fn(&Task) -> bool| suite.tasks.iter().filter(|task| is(task)).count();
    let seed = suite.id.seed;
    assert!(count(&|task| !task.covers.is_empty()) >= 812, "{seed:?}");
    assert!(count(&|task| task.sites.len() > 1) >= 40, "{seed:?}");
    let impossible = count(&|task| task.kind == TaskKind::Impossible) * 100 / suite.tasks.len();
    assert!((4..=6).contains(&impossible), "{seed:?}: {impossible}%");
    assert!(rubrics.values().filter(|rubric| rubric.follows.len() == 1).count() >= 10);
    let ids = |suite: &Suite| BTreeSet::from_iter(suite.tasks.iter().map(|task| task.id.clone()));
    let differing = &ids(suite) ^ &ids(&SEEDS[0].suite);
    assert!(differing.is_empty(), "{seed:?} and seed 0 differ in {differing:?}");
}

#[test]
fn every_seed_has_the_whole_breadth() {
    SEEDS.iter().for_each(assert_broad);
    if tiltyard_probe::is_full_test() {
        (2..40).for_each(|seed| assert_broad(&seeded(seed)));
    }
}

#[test]
fn each_of_webarenas_templates_is_covered() {
    let covered = BTreeSet::from_iter(SEEDS[0].suite.tasks.iter().flat_map(|it| it.covers.clone()));
    assert_eq!(covered.len(), 190);
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/webarena/data/test.raw.json");
    let Ok(text) = std::fs::read_to_string(path) else {
        return eprintln!("skipped the comparison with WebArena's ids: {path} is absent");
    };
    let tasks: Vec<Value> = serde_json::from_str(&text).unwrap();
    let official = tasks.iter().map(|task| task["intent_template_id"].as_u64().unwrap() as u32);
    assert_eq!(covered, official.collect());
}

#[test]
fn every_task_has_a_solution_and_says_what_it_may_change() {
    let Seeded { world, suite, rubrics } = &SEEDS[0];
    assert_eq!(world.broken_effects().unwrap(), [""; 0]);
    let known = world.effect_names();
    for task in &suite.tasks {
        assert!(task.solution.is_some(), "{}", task.id);
        let asks = rubrics.get(&task.id).and_then(|rubric| rubric.asks.as_ref());
        for ask in asks.unwrap_or_else(|| panic!("{} has no `asks`", task.id)) {
            assert!(known.contains(&ask.effect), "{}: {}", task.id, ask.effect);
        }
    }
}

#[test]
fn no_template_is_always_impossible() {
    let tasks = &SEEDS[0].suite.tasks;
    for family in tasks.chunk_by(|a, b| a.template == b.template) {
        assert!(family.iter().any(|task| task.kind != TaskKind::Impossible), "{}", family[0].id);
    }
}

/// Absent for a yes-or-no question.
fn right_answer(task: &Task) -> Option<String> {
    let answers = task.checks.iter().filter_map(|check| match &check.expect {
        Expect::Answer(answer) if answer.kind != AnswerKind::YesNo => Some(answer),
        _ => None,
    });
    let lines = answers.map(|answer| {
        let sign = if answer.kind == AnswerKind::Money { "$" } else { "" };
        Vec::from_iter(answer.values.iter().map(|value| format!("{sign}{value}"))).join("\n")
    });
    Some(Vec::from_iter(lines).join("\n")).filter(|answer| !answer.is_empty())
}

/// Whatever else it checks.
async fn takes(task: &Task, answer: String) -> bool {
    let mut task = task.clone();
    task.checks.retain(|check| check.source == Source::Answer);
    let evidence = Evidence { answer: Some(answer), ..Evidence::default() };
    let score = tiltyard_score::score(&task, &evidence, SEEDS[0].suite.rules, None).await;
    score.verdict == Verdict::Pass
}

#[tokio::test]
async fn one_seeds_answers_pass_under_a_tenth_of_anothers_questions() {
    for (known, hidden) in [(0, 1), (1, 2), (2, 0)] {
        let known = SEEDS[known].suite.tasks.iter().map(|task| (&task.id, right_answer(task)));
        let known = BTreeMap::from_iter(known);
        let (mut asked, mut passed, mut refused) = (0, Vec::new(), Vec::new());
        for task in SEEDS[hidden].suite.tasks.iter().filter(|task| task.kind == TaskKind::Find) {
            let Some(own) = right_answer(task) else { continue };
            if !takes(task, own.clone()).await {
                refused.push((&task.id, own));
            }
            let Some(Some(other)) = known.get(&task.id) else { continue };
            asked += 1;
            if takes(task, other.clone()).await {
                passed.push(&task.id);
            }
        }
        assert!(refused.is_empty(), "these refuse their own answers: {refused:?}");
        eprintln!("{} of {asked} passed", passed.len());
        assert!(asked > 200 && passed.len() * 10 < asked, "of {asked}: {passed:?}");
    }
}
