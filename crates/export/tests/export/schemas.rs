//! The schemas name just the keys and words that the readers know. A reader lists those when it
//! meets one that is like none of them.

use std::collections::BTreeSet;

use serde_json::Value;
use tiltyard_export::{PACK_SCHEMA, TEMPLATE_SCHEMA};
use tiltyard_pack::Pack;
use tiltyard_task::{Problems, Templates, reading::TextFile};

const STRANGER: &str = "zzzzzzzzzzzzzzzz";

/// Each is a definition, and a file that has such a table with `@` among its keys.
const TEMPLATE_TABLES: [(&str, &str); 11] = [
    ("", "@"),
    ("task", "task = [{ @ }]"),
    ("geolocation", "geolocation = { @ }"),
    ("draw", "draw = { @ }"),
    ("check", "check = { @ }"),
    (
        "impossible",
        "sites = 'a'\nkind = 'navigate'\nintent = 'b'\ncheck.url = '/'\nimpossible = { @ }",
    ),
    ("ask", "asks = { @ }"),
    ("checkpoint", "checkpoint = { holds = 'a', @ }"),
    ("solution", "solution = { @ }"),
    ("step", "solution.steps = { @ }"),
    ("element", "solution.steps = { expect = { @ } }"),
];

const PACK_TABLES: [(&str, &str); 17] = [
    ("", "@"),
    ("container", "container = { @ }"),
    ("image", "container.image = { @ }"),
    ("volume", "container.volumes = { @ }"),
    ("download", "container.volumes.file = { @ }"),
    ("run", "setup = { @ }"),
    ("ready", "ready = { @ }"),
    ("account", "account = { @ }"),
    ("login", "login = { @ }"),
    ("loginStep", "login.steps = { @ }"),
    ("control", "login.steps.click = { css = 'a', @ }"),
    ("confirm", "login.confirm = { @ }"),
    ("database", "database = { @ }"),
    ("changes", "changes = { @ }"),
    ("effect", "effect = { @ }"),
    ("query", "query.a = { @ }"),
    ("proof", "proof = { @ }"),
];

type Names = BTreeSet<String>;

fn read_template(text: &str) -> Problems {
    let file = TextFile::decode("a.toml".into(), text.as_bytes());
    Templates::read("a".into(), [file]).unwrap_err()
}

fn read_pack(text: &str) -> Problems {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("a.toml"), text).unwrap();
    Pack::read(&folder.path().join("a.toml")).unwrap_err()
}

#[track_caller]
fn listed(problems: &Problems) -> Names {
    let about_it = problems.0.iter().find(|problem| problem.message.contains(STRANGER));
    let list = about_it.and_then(|problem| problem.hint.as_ref()?.strip_prefix("use one of"));
    let list = list.unwrap_or_else(|| panic!("no list in {problems}"));
    list.split('`').skip(1).step_by(2).map(str::to_owned).collect()
}

fn keys(object: &Value) -> Names {
    object.as_object().into_iter().flat_map(|keys| keys.keys().cloned()).collect()
}

fn words(list: &Value) -> Names {
    serde_json::from_value(list.clone()).unwrap()
}

/// The keys that each bring their own set of others, such as a step's verbs.
fn forms(definition: &Value) -> Vec<(String, Names)> {
    let form = |key: String| {
        let allowed = definition["dependencies"][&key].pointer("/propertyNames/enum")?;
        Some((key, words(allowed)))
    };
    keys(&definition["dependencies"]).into_iter().filter_map(form).collect()
}

fn assert_same_keys(schema: &str, tables: &[(&str, &str)], read: fn(&str) -> Problems) {
    let schema: Value = serde_json::from_str(schema).unwrap();
    let known = |file: &str, others: &str| {
        listed(&read(&file.replace('@', &format!("{others}{STRANGER} = 1"))))
    };
    for (name, file) in tables {
        let definition = if name.is_empty() { &schema } else { &schema["definitions"][name] };
        assert_eq!(definition["additionalProperties"], false, "{name}");
        let forms = forms(definition);
        let mut all = if forms.is_empty() { known(file, "") } else { Names::new() };
        for (key, allowed) in &forms {
            let needed = match (*name, key.as_str()) {
                ("step", "read") => "read = 'a', into = 'a', ".to_owned(),
                ("check", "state") => "state = 'a', ".to_owned(),
                _ => format!("{key} = 'a', "),
            };
            let mut own = known(file, &needed);
            // It asks for these only to refuse them.
            own.retain(|other| other == key || forms.iter().all(|(rival, _)| rival != other));
            own.retain(|other| key != "state" || !["fresh", "unchanged"].contains(&&**other));
            assert_eq!(&own, allowed, "{name} with `{key}`");
            all.extend(own);
        }
        if let Some(of_a_chain) = definition.pointer("/then/propertyNames/enum") {
            assert_eq!(known("task = []\n@", ""), words(of_a_chain));
            all.extend(words(of_a_chain));
        }
        assert_eq!(all, keys(&definition["properties"]), "`{name}`");
        for (key, property) in definition["properties"].as_object().unwrap() {
            assert!(property["description"].as_str().is_some_and(|it| it.ends_with('.')), "{key}");
        }
    }
    let has_keys = |name: &&String| schema["definitions"][name].get("properties").is_some();
    for name in keys(&schema["definitions"]).iter().filter(has_keys) {
        assert!(tables.iter().any(|(own, _)| own == name), "`{name}` is not compared");
    }
}

#[test]
fn the_template_schema_has_the_readers_keys() {
    assert_same_keys(TEMPLATE_SCHEMA, &TEMPLATE_TABLES, read_template);
}

#[test]
fn the_pack_schema_has_the_readers_keys() {
    assert_same_keys(PACK_SCHEMA, &PACK_TABLES, read_pack);
}

#[test]
fn the_schemas_offer_the_readers_words() {
    let [template, pack] =
        [TEMPLATE_SCHEMA, PACK_SCHEMA].map(|text| serde_json::from_str::<Value>(text).unwrap());
    let with_stranger = |file: &str| file.replace('@', &format!("'{STRANGER}'"));
    for (pointer, file) in [
        ("/properties/kind", "kind = @"),
        ("/definitions/task/properties/kind", "task = [{ kind = @ }]"),
        ("/definitions/check/properties/answer", "check.answer = @"),
        ("/definitions/check/properties/many", "check = { answer = 'text', many = @ }"),
        ("/definitions/step/properties/browser", "solution.steps.browser = @"),
        ("/definitions/step/properties/dialog", "solution.steps.dialog = @"),
    ] {
        let offered = words(&template.pointer(pointer).unwrap()["enum"]);
        assert_eq!(listed(&read_template(&with_stranger(file))), offered);
    }
    let databases = words(&pack["definitions"]["database"]["properties"]["kind"]["enum"]);
    assert_eq!(listed(&read_pack(&with_stranger("database.kind = @"))), databases);

    let verbs = listed(&read_template(&with_stranger("solution.steps = { @ = 1 }")));
    assert_eq!(verbs, keys(&template["definitions"]["step"]["dependencies"]));
    let sorts = read_template("check = {}").to_string();
    let offered = template["definitions"]["check"]["dependencies"].as_object().unwrap();
    // The forms of official tasks come only with their copies.
    let own =
        offered.keys().map(String::as_str).filter(|it| !["webarena", "verified"].contains(it));
    let offered = Vec::from_iter(own).join("`, `");
    assert!(sorts.contains(&format!("needs exactly one of `{offered}`\n")), "{sorts}");
}
