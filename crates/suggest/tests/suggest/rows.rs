//! Proposals from rows, on real worlds that SQL changes as a take would.

mod built_in;
mod checkpoints;
mod containers;

use std::{collections::BTreeMap, sync::LazyLock};

use serde_json::{Map, Value, json};
use tiltyard_draft::{Document, Edit, path};
use tiltyard_host::{World, WorldCopy};
use tiltyard_model::{
    Evidence, Reading, RowChange, Rubric, Rules, Source, Task, Verdict, WorldQuery,
};
use tiltyard_suggest::rows::{Choices, RowOffer, RowOffers, Scene, propose};
use tiltyard_task::{Ground, Templates, reading::TextFile};

const SITES: [&str; 2] = ["shop", "forum"];

static WORLD: LazyLock<World> = LazyLock::new(|| world(0));

fn world(seed: u64) -> World {
    World::generate(&tiltyard_world::sites_for(SITES), seed).unwrap()
}

fn after(world: &World, sql: &str) -> (WorldCopy, Vec<RowChange>) {
    let copy = world.copy().unwrap();
    copy.db().lock().execute_batch(sql).unwrap();
    let changes = copy.take_changes().unwrap();
    (copy, changes)
}

fn value(sql: &str) -> String {
    let found = WORLD.copy().unwrap().query(sql, &Map::new()).unwrap().rows.remove(0).remove(0);
    found.as_str().map_or_else(|| found.to_string(), str::to_owned)
}

fn choices(intent: &str, typed: &[&str]) -> Choices {
    let steps = Value::from_iter(
        typed
            .iter()
            .map(|text| json!({ "fill": "textbox", "text": tiltyard_task::slots::literal(text) })),
    );
    Choices::of_solution(intent, &steps, &Map::new())
}

fn offers(choices: &Choices, sql: &str) -> RowOffers {
    let changes = &WORLD.data_changes(&SITES.map(str::to_owned), &after(&WORLD, sql).1).unwrap();
    propose(&Scene {
        site: "shop",
        is_first_site: true,
        changes,
        choices,
        pack_queries: &[],
        reader: None,
    })
}

fn recommended(found: &RowOffers) -> Vec<&RowOffer> {
    found.offers.iter().filter(|offer| offer.recommended).collect()
}

/// The template that accepting them gives.
fn accepted(offers: &[&RowOffer]) -> String {
    let mut draft =
        Document::parse("sites = ['shop', 'forum']\nkind = 'change'\nintent = 'Do it.'\n").unwrap();
    for offer in offers {
        let lists = [("check", &offer.checks), ("asks", &offer.asks)];
        let each = lists.iter().flat_map(|(key, items)| {
            items.iter().map(|it| Edit::Push { path: path![*key], value: it.clone() })
        });
        draft.apply(&Vec::from_iter(each)).unwrap();
    }
    draft.text().to_owned()
}

#[track_caller]
fn made(world: &World, template: &str) -> (Task, Rubric) {
    let addresses = &SITES.map(|site| (site.to_owned(), format!("http://{site}.test"))).into();
    let fresh = world.copy().unwrap();
    let ground =
        Ground { world: Some((&fresh, "")), seed: 0, addresses, containers: &BTreeMap::new() };
    let read = Templates::read(
        String::new(),
        [TextFile::decode("t.toml".to_owned(), template.as_bytes())],
    );
    let (mut suite, mut rubrics) = read
        .and_then(|it| it.instantiate_with_rubrics(&ground))
        .unwrap_or_else(|it| panic!("{it}\n{template}"));
    (suite.tasks.remove(0), rubrics.pop_first().unwrap_or_default().1)
}

fn passes(world: &World, task: &Task, sql: &str) -> bool {
    let (state, _) = after(world, sql);
    task.checks.iter().enumerate().all(|(at, check)| {
        let Source::Query { sql, .. } = &check.source else { unreachable!() };
        let readings = [(at, Reading::Rows(state.query(sql, &Map::new()).unwrap()))].into();
        tiltyard_score::check(task, at, &Evidence { readings, ..Evidence::default() }, Rules::Fair)
            .verdict
            == Verdict::Pass
    })
}
