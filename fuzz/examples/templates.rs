//! Any bytes are a template that makes tasks, or are refused with a cause. The authoring editor's
//! lenient reading of them is fuzzed too.

#![no_main]

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};
use tiltyard_fuzz::assert_explained;
use tiltyard_model::{QueryError, Rows, WorldQuery};
use tiltyard_task::{Ground, Problems, RoughTemplate, Templates, reading::TextFile};

/// Answers with one row that has the columns which the query names, so that most draws succeed.
struct ObligingWorld;

impl WorldQuery for ObligingWorld {
    fn query(&self, sql: &str, _: &Map<String, Value>) -> Result<Rows, QueryError> {
        let name =
            |rest: &str| rest.chars().take_while(|&c| c.is_alphanumeric() || c == '_').collect();
        let mut columns: Vec<String> = sql.split(" AS ").skip(1).map(name).collect();
        if columns.is_empty() {
            columns.push(name(sql.trim_start().trim_start_matches("SELECT ")));
        }
        Ok(Rows { rows: vec![vec![json!(1); columns.len()]], columns })
    }
}

fn make_tasks(bytes: &[u8]) -> Result<(), Problems> {
    let file = TextFile::decode("fuzzed.toml".into(), bytes)?;
    let rough = RoughTemplate::read(&file);
    let sites = rough.iter().flat_map(RoughTemplate::sites);
    let addresses = sites.map(|site| (site, "http://site.test".to_owned())).collect();
    let world = Some((&ObligingWorld as &dyn WorldQuery, "1"));
    let ground = Ground { world, seed: 0, addresses: &addresses, containers: &BTreeMap::new() };
    if let Ok(sketches) = rough.and_then(|rough| rough.sketches(&ground)) {
        assert!(!sketches.all.is_empty());
    }
    let suite = Templates::read("fuzzed".into(), [Ok(file)])?.instantiate_on(&ground)?;
    assert!(!suite.tasks.is_empty());
    Ok(())
}

libfuzzer_sys::fuzz_target!(init: tiltyard_fuzz::allow_caught_panics(), |bytes: &[u8]| {
    make_tasks(bytes).unwrap_or_else(|problems| assert_explained(&problems));
});
