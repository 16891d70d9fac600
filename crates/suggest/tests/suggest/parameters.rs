//! Making a task a template. Every change here is checked to leave the tried task as it was.

mod lists;
mod marking;
mod queries;

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock},
};

use serde_json::{Value, json};
use tiltyard_data::DataTable;
use tiltyard_draft::{Document, Edit};
use tiltyard_host::{World, WorldCopy};
use tiltyard_model::WorldQuery;
use tiltyard_suggest::parameters::{Data, Specimen};
use tiltyard_task::{
    Ground, RoughTemplate, Sketch,
    reading::TextFile,
    slots::{self, Escape, Variables},
};

static SHOP: LazyLock<(WorldCopy, Arc<[DataTable]>)> = LazyLock::new(|| {
    let world = World::generate(&tiltyard_world::sites_for(["shop"]), 0).unwrap();
    (world.copy().unwrap(), world.tables().unwrap())
});

fn shop() -> Data<'static> {
    Data { tables: &SHOP.1, dialect: None, source: &SHOP.0 }
}

fn row(sql: &str) -> Vec<String> {
    let rows = SHOP.0.query(sql, &Variables::new()).unwrap().rows;
    rows[0].iter().map(|cell| slots::plain(cell).unwrap()).collect()
}

struct Bench {
    document: Document,
    specimen: Specimen,
}

impl Bench {
    /// `rest` is TOML.
    fn new(intent: &str, rest: &str) -> Self {
        let text = format!("sites = [\"shop\"]\nintent = {}\n{rest}\n", json!(intent));
        let document = Document::parse(&text).unwrap();
        let specimen = Specimen { template: document.json().clone(), ..Specimen::default() };
        let mut bench = Self { document, specimen };
        bench.specimen.tried = bench.sketches().remove(0).parameters;
        bench
    }

    fn read<T>(&self, work: impl FnOnce(&RoughTemplate, &Ground) -> T) -> T {
        let file = TextFile::decode("t.toml".into(), self.document.text().as_bytes()).unwrap();
        let addresses = BTreeMap::from([("shop".into(), "http://shop.test".into())]);
        let (world, containers) = (Some((&SHOP.0 as &dyn WorldQuery, "v")), &BTreeMap::new());
        let ground = Ground { world, seed: 0, addresses: &addresses, containers };
        work(&RoughTemplate::read(&file).unwrap(), &ground)
    }

    fn sketches(&self) -> Vec<Sketch> {
        self.read(|rough, ground| rough.sketches(ground).unwrap().all)
    }

    /// All that decides the tried task, without the brackets and joints that slots leave in code.
    fn tried_task(&self) -> String {
        let near = self.read(|rough, ground| rough.sketch_near(ground, &self.specimen.tried, 0));
        let Sketch { task, rubric, parameters, checks, .. } = near.unwrap();
        assert!(checks.iter().all(Result::is_ok), "{checks:?}\n{}", self.document.text());
        let shown = task.solution.map(|it| it.parameters).unwrap_or_default();
        let steps = filled(&self.document.json()["solution"], Escape::None, &shown);
        assert_eq!(json!(parameters), json!(self.specimen.tried));
        let whole = json!([task.intent, task.start_urls, task.checks, rubric, steps]).to_string();
        whole
            .replace("\\\"", "'")
            .replace(['(', ')'], "")
            .replace("' || '", "")
            .replace("' + '", "")
    }

    #[track_caller]
    fn change<T>(&mut self, change: impl FnOnce(&mut Specimen) -> Result<T, String>) -> T {
        let before = self.tried_task();
        let done = change(&mut self.specimen).unwrap();
        self.apply(&self.specimen.edits_from(self.document.json()));
        assert_eq!(self.tried_task(), before, "{}", self.document.text());
        done
    }

    fn apply(&mut self, edits: &[Edit]) {
        self.document.apply(edits).unwrap();
        self.specimen.template = self.document.json().clone();
    }

    #[track_caller]
    fn mark(&mut self, words: &str, name: &str) -> &mut Self {
        self.change(|it| it.mark(words, None, name));
        self
    }

    fn at(&self, pointer: &str) -> &Value {
        self.document.json().pointer(pointer).unwrap_or(&Value::Null)
    }

    fn warnings(&self) -> Vec<String> {
        let all = self.specimen.warnings().into_iter();
        all.map(|it| format!("{}{}", if it.is_grave { "! " } else { "" }, it.words)).collect()
    }

    /// Each warning in turn begins so. A grave one begins with `! `.
    #[track_caller]
    fn warns(&self, starts: &[&str]) {
        let all = self.warnings();
        let is_so = all.iter().zip(starts).all(|(it, start)| it.starts_with(start));
        assert!(is_so && all.len() == starts.len(), "{all:#?}\n{}", self.document.text());
    }

    #[track_caller]
    fn accept(&mut self, words: &str) {
        let all = self.specimen.remedies();
        let remedy = all.iter().find(|it| it.words == words);
        self.apply(&remedy.unwrap_or_else(|| panic!("{all:#?}")).edits);
    }
}

/// A text that needs the solution's own variables is left as it is.
fn filled(value: &Value, escape: Escape, shown: &Variables) -> Value {
    let entry = |(key, value): (&String, &Value)| {
        let escape = match key.as_str() {
            "goto" => Escape::Url,
            "regex" | "matches" => Escape::Regex,
            _ => Escape::None,
        };
        let evaluated = value.as_str().filter(|_| key == "to").map(|it| slots::evaluate(it, shown));
        (key.clone(), evaluated.map_or_else(|| filled(value, escape, shown), Result::unwrap))
    };
    match value {
        Value::String(text) => slots::render(text, shown, escape).unwrap_or(text.clone()).into(),
        Value::Array(all) => all.iter().map(|it| filled(it, escape, shown)).collect(),
        Value::Object(all) => Value::Object(all.iter().map(entry).collect()),
        other => other.clone(),
    }
}
