//! Measures proposals on what the solutions of the built-in `change` templates do.

use std::{collections::BTreeMap, path::Path};

use serde_json::{Map, Value};
use tiltyard_browser::Action;
use tiltyard_draft::{Document, Edit, path};
use tiltyard_host::{Footstep, World};
use tiltyard_model::{
    Evidence, Reading, RowChange, Rubric, Rules, Source, Task, Verdict, WorldQuery,
};
use tiltyard_store::Store;
use tiltyard_suggest::rows::{Choices, RowOffer, Scene, propose};
use tiltyard_task::{Ground, Templates, reading::TextFile};

use crate::support::Tiltyard;

struct Solved {
    task: Task,
    choices: Choices,
    changes: Vec<RowChange>,
}

#[test]
fn recommended_checks_pass_the_solution_and_fail_doing_nothing_and_a_sibling() {
    if !tiltyard_probe::is_full_test() {
        return;
    }
    let tiltyard = Tiltyard::new();
    tiltyard.lines(&[
        "run",
        "--agent=solution",
        "--kind=change",
        "--only=*.0",
        "--only=*.1",
        "-j2",
    ]);
    let attempts = tiltyard.column("SELECT id FROM attempts");
    let (measured, faults) = measure(&tiltyard.data(), &attempts);
    println!("{} of {measured} templates get sound checks", measured - faults.len());
    assert!(measured > 80 && faults.is_empty(), "{faults:#?}");
}

/// How many templates change data, and what is wrong with the checks of each that has a fault.
pub fn measure(data: &Path, attempts: &[String]) -> (usize, BTreeMap<String, String>) {
    let world = World::generate(&tiltyard_world::all_sites(), 0).unwrap();
    let mut families = BTreeMap::<String, Vec<Solved>>::new();
    for solved in attempts.iter().map(|id| solved(data, id)) {
        if !solved.task.template.starts_with("chain/") && !solved.changes.is_empty() {
            families.entry(solved.task.template.clone()).or_default().push(solved);
        }
    }
    let fault = |(name, family): (&String, &Vec<Solved>)| {
        let mut faults = family.iter().filter_map(|solved| {
            Some(format!("{}: {}", solved.task.id, fault(&world, solved, family)?))
        });
        Some((name.clone(), faults.next()?))
    };
    (families.len(), families.iter().filter_map(fault).collect())
}

fn solved(data: &Path, id: &str) -> Solved {
    let (store, id) = (Store::open(data).unwrap(), id.parse().unwrap());
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let stored = runtime.block_on(store.attempt(id)).unwrap().unwrap();
    let task = Task::clone(&stored.start.task);
    let mut choices = Choices { intent: task.intent.clone(), ..Choices::default() };
    for step in stored.steps.iter().map(|stored| &stored.step) {
        let (role, name) =
            step.target.as_deref().and_then(|it| it.split_once(' ')).unwrap_or_default();
        let name = name.trim_matches('\'').to_owned();
        match Action::parse(&step.action) {
            Ok(Action::Fill { text, .. } | Action::Type { text, .. }) => choices.typed.push(text),
            Ok(Action::Select { options, .. }) => choices.selected.extend(options),
            _ if ["radio", "checkbox"].contains(&role) => choices.selected.push(name),
            _ => choices.clicked.push(name),
        }
    }
    let trail = runtime.block_on(store.trail(id)).unwrap();
    Solved { task, choices, changes: trail.into_iter().flat_map(|(_, rows)| rows).collect() }
}

fn fault(world: &World, solved: &Solved, family: &[Solved]) -> Option<String> {
    let Solved { task, choices, changes: rows } = solved;
    let changes = &world.data_changes(&task.sites, rows).unwrap();
    let site = &task.sites[0];
    let scene =
        Scene { site, is_first_site: true, changes, choices, pack_queries: &[], reader: None };
    let mut offers = propose(&scene).offers;
    offers.retain(|offer| offer.recommended);
    if offers.is_empty() {
        return Some("nothing is recommended".into());
    }
    let (proposed, rubric) = match accepted(world, task, &offers) {
        Ok(made) => made,
        Err(problem) => return Some(problem),
    };
    let trail = [Footstep { url: String::new(), changes: rows.clone() }];
    let unasked =
        world.conduct(&proposed, &rubric, &[], &trail).unwrap().side_effects.unwrap_or_default();
    // Two instances may want the same of the data.
    let is_rival = |other: &&Solved| !passes(world, task, &other.changes);
    let found =
        match family.iter().filter(is_rival).find(|other| passes(world, &proposed, &other.changes))
        {
            _ if !passes(world, &proposed, rows) => "its solution fails".to_owned(),
            _ if passes(world, &proposed, &[]) => "doing nothing passes".to_owned(),
            Some(sibling) => format!("the solution of {} passes", sibling.task.id),
            None => format!("`{}` is not allowed", unasked.first()?.effect),
        };
    Some(found)
}

/// The task that a draft gives once it has the offers.
fn accepted(world: &World, task: &Task, offers: &[RowOffer]) -> Result<(Task, Rubric), String> {
    let mut draft = Document::parse("kind = 'change'\nintent = 'Do it.'\n").unwrap();
    let mut edits = vec![Edit::Set { path: path!["sites"], value: task.sites.clone().into() }];
    for RowOffer { checks, asks, .. } in offers {
        let push = |key: &str, value: &Value| Edit::Push { path: path![key], value: value.clone() };
        edits.extend(
            checks.iter().map(|it| push("check", it)).chain(asks.iter().map(|it| push("asks", it))),
        );
    }
    draft.apply(&edits).map_err(|error| error.to_string())?;
    let file = TextFile::decode("proposed.toml".to_owned(), draft.text().as_bytes());
    let addresses =
        &task.sites.iter().map(|site| (site.clone(), format!("http://{site}.test"))).collect();
    let fresh = world.copy().unwrap();
    let ground =
        Ground { world: Some((&fresh, "")), seed: 0, addresses, containers: &BTreeMap::new() };
    let made =
        Templates::read(String::new(), [file]).and_then(|it| it.instantiate_with_rubrics(&ground));
    let (mut suite, mut rubrics) = made.map_err(|problems| problems.to_string())?;
    Ok((suite.tasks.remove(0), rubrics.pop_first().unwrap_or_default().1))
}

/// By its checks of the data.
fn passes(world: &World, task: &Task, changes: &[RowChange]) -> bool {
    let state = world.after(changes).unwrap();
    task.checks.iter().enumerate().all(|(at, check)| {
        let Source::Query { sql, .. } = &check.source else { return true };
        let readings = [(at, Reading::Rows(state.query(sql, &Map::new()).unwrap()))].into();
        let evidence = Evidence { readings, ..Evidence::default() };
        tiltyard_score::check(task, at, &evidence, Rules::Fair).verdict == Verdict::Pass
    })
}
