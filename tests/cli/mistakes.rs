//! Templates and packs with the mistakes that people make: what Tiltyard says of each, and what
//! the schemas make of them and of the shipped files.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use serde::Deserialize;
use serde_json::{Value, json};
use tiltyard_task::reading::{TextFile, parse_toml};

use crate::support::{
    Tiltyard,
    python::{checkout, printed},
};

const TEMPLATES: &str = include_str!("mistakes/templates.toml");
const PACKS: &str = include_str!("mistakes/packs.toml");

#[derive(Deserialize)]
struct Table {
    sound: String,
    mistakes: BTreeMap<String, Mistake>,
}

#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Mistake {
    old: String,
    new: String,
    at: Option<String>,
    fix: String,
    shape: bool,
    late: bool,
    warns: bool,
}

fn as_json(toml: &str) -> Option<Value> {
    Some(parse_toml(&TextFile::decode(String::new(), toml.as_bytes()).unwrap()).ok()?.0)
}

impl Table {
    fn read(toml: &str) -> Self {
        serde_json::from_value(as_json(toml).unwrap()).unwrap()
    }

    fn with(&self, mistake: &Mistake) -> String {
        assert!(self.sound.contains(&mistake.old), "{}", mistake.old);
        self.sound.replacen(&mistake.old, &mistake.new, 1)
    }

    /// Saves the sound file too.
    fn save(&self, folder: &Path, late: bool) {
        fs::create_dir_all(folder).unwrap();
        fs::write(folder.join("sound.toml"), &self.sound).unwrap();
        for (name, mistake) in self.mistakes.iter().filter(|(_, it)| it.late == late) {
            fs::write(folder.join(format!("{name}.toml")), self.with(mistake)).unwrap();
        }
    }

    #[track_caller]
    fn assert_all_are_told(&self, said: &str) {
        assert!(!said.contains("/sound.toml"), "{said}");
        let said = said.replace("\n  hint:", " hint:");
        let untold = self.mistakes.iter().filter_map(|(name, mistake)| {
            let text = self.with(mistake);
            let at = text.find(mistake.at.as_ref().unwrap_or(&mistake.new)).expect(name);
            let line = text[..at].matches('\n').count() + 1;
            let own =
                Vec::from_iter(said.lines().filter(|it| it.contains(&format!("/{name}.toml"))));
            let tells = |it: &&str| {
                [',', ':'].iter().any(|end| it.contains(&format!(".toml, line {line}{end}")))
                    && it.contains(&mistake.fix)
                    && it.contains(" WARN ") == mistake.warns
            };
            let is_told = own.iter().any(tells) && own.iter().all(|it| it.contains(", line "));
            (!is_told)
                .then(|| format!("{name}: wanted line {line} and {:?} in {own:#?}", mistake.fix))
        });
        let untold = Vec::from_iter(untold);
        assert!(untold.is_empty(), "{}", untold.join("\n"));
    }
}

#[test]
fn a_templates_mistake_is_told_with_its_line_and_a_fix() {
    let (tiltyard, table) = (Tiltyard::new(), Table::read(TEMPLATES));
    let said = [false, true].map(|late| {
        let folder = tiltyard.data().with_file_name(format!("late-{late}"));
        table.save(&folder, late);
        let ran = tiltyard.run(&["tasks", "list", "--tasks", folder.to_str().unwrap()]);
        ran.refused(2, &[]);
        ran.stderr
    });
    table.assert_all_are_told(&said.concat());
}

#[test]
fn a_packs_mistake_is_told_with_its_line_and_a_fix() {
    let (tiltyard, table) = (Tiltyard::new(), Table::read(PACKS));
    table.save(&tiltyard.data().join("packs"), false);
    let ran = tiltyard.run(&["sites", "list"]);
    table.assert_all_are_told(&ran.stderr);
    assert!(!ran.stderr.contains("sites/packs"), "{}", ran.stderr);
    for (name, mistake) in &table.mistakes {
        assert_eq!(ran.lines.iter().any(|pack| pack["name"] == **name), mistake.warns, "{name}");
    }
}

fn toml_files(folder: &Path) -> Vec<PathBuf> {
    let within = |path: PathBuf| if path.is_dir() { toml_files(&path) } else { vec![path] };
    let all = fs::read_dir(folder).unwrap().flat_map(|entry| within(entry.unwrap().path()));
    all.filter(|path| path.extension().is_some_and(|it| it == "toml")).collect()
}

/// Prints the names of the documents that the schema refuses.
const VALIDATE: &str = "
import json, sys
from jsonschema import Draft7Validator
schema, documents = json.load(open(sys.argv[1], encoding='utf-8'))
Draft7Validator.check_schema(schema)
is_valid = Draft7Validator(schema).is_valid
print(json.dumps([name for name, document in documents.items() if not is_valid(document)]))
";

#[test]
fn the_schemas_accept_every_shipped_file_and_refuse_misshapen_ones() {
    let tiltyard = Tiltyard::new();
    let shipped = ["tasks", "tests/tasks", "sites/packs", "crates/pack/tests"].map(checkout);
    let is_template = |path: &PathBuf| path.iter().any(|part| part == "tasks");
    let (templates, packs): (Vec<_>, Vec<_>) =
        shipped.iter().flat_map(|folder| toml_files(folder)).partition(is_template);
    assert!(templates.len() > 200 && packs.len() > 10);

    for (sort, files, table) in [("template", templates, TEMPLATES), ("pack", packs, PACKS)] {
        let Some(mut python) = tiltyard.python() else { return };
        let schema = tiltyard.lines(&["schema", sort]).remove(0);
        let table = Table::read(table);
        let mut documents = json!({"sound": as_json(&table.sound)});
        for path in files {
            documents[path.to_str().unwrap()] =
                as_json(&fs::read_to_string(&path).unwrap()).unwrap();
        }
        for (name, mistake) in &table.mistakes {
            as_json(&table.with(mistake)).into_iter().for_each(|it| documents[name] = it);
        }
        let input = tiltyard.file("input.json", json!([schema, documents]).to_string());
        let refused = printed(python.args(["-c", VALIDATE, &input]));
        let misshapen = table.mistakes.iter().filter(|(_, it)| it.shape).map(|(name, _)| name);
        assert_eq!(refused.parse::<Value>().unwrap(), json!(Vec::from_iter(misshapen)));
    }
}
