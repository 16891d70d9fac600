//! Random edits must give what the same edits give on plain JSON, and lose no other's comment.

use serde_json::{Map, Value, json};
use tiltyard_draft::Document;

use crate::{apply, shipped_templates};

/// Forms that no shipped template has.
const ODD: [&str; 4] = [
    "",
    "sites = 'shop'\r\nlogin.shop = true # a\r\ncheck.url = '/'\r\nlogin.forum = 'ada'\r\nsolution.steps = { goto = '/' }",
    "x = [ 1 # one\n , [2, 3,], { a.b = 1, c = 2, a.d = [\n] }\n,\n  # four\n  4, 5 # five\n]\n\
     y = {\n  # p\n  p = 1, # q\n  q = { } }\n[z.a.b]\nk = 1979-05-27\n[check]\n\t'a b' = 0x10\n[z]\n[check.with]\nk = 1\n",
    "[[task]]\nasks = []\n[[draw]]\nsql = '''\n# no\n'''\n[[task.check]]\n[task.check.with]\na = 1\n\
     # b\n[[task]]\n[[draw]]\n[task.solution]\nsteps = [{ a = 1 },\n  { b = 2 }]\n[[impossible.checkpoint]]\n",
];
const KEYS: [&str; 16] = [
    "sites",
    "intent",
    "draw",
    "check",
    "checkpoint",
    "solution",
    "steps",
    "task",
    "impossible",
    "sql",
    "regex",
    "do",
    "label",
    "a b",
    "é.\"",
    "",
];
const WORDS: [&str; 20] = [
    "a",
    " ",
    "  ",
    "\n",
    "\r\n",
    "\t",
    "'",
    "'''",
    "\"",
    "\"\"\"",
    "\\",
    "# c",
    "]",
    "}",
    ",",
    "é🫖",
    "\u{feff}",
    "\0\u{7f}\u{85}",
    "[[check]]",
    " FROM a rather long name of a table, and of some more words, that fills half a line ",
];

struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: usize) -> usize {
        self.0 =
            self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    fn key(&mut self) -> &'static str {
        KEYS[self.below(KEYS.len())]
    }

    fn value(&mut self, depth: usize) -> Value {
        match self.below(if depth == 0 { 4 } else { 9 }) {
            0 => [json!(-7), json!(0.5), json!(1e30), json!(true)][self.below(4)].clone(),
            1..=3 => {
                String::from_iter((0..self.below(7)).map(|_| WORDS[self.below(WORDS.len())])).into()
            }
            4 | 5 => (0..self.below(4)).map(|_| self.value(depth - 1)).collect(),
            _ => Map::from_iter(
                (0..self.below(4)).map(|_| (self.key().into(), self.value(depth - 1))),
            )
            .into(),
        }
    }

    /// Makes the edit in `root` too.
    fn edit(&mut self, root: &mut Value) -> Value {
        let (mut path, mut here) = (Vec::new(), root);
        loop {
            let holders = Vec::from_iter(
                parts(here)
                    .into_iter()
                    .filter(|part| matches!(at(here, part), Value::Array(_) | Value::Object(_))),
            );
            if holders.is_empty() || self.below(4) == 0 {
                break;
            }
            path.push(holders[self.below(holders.len())].clone());
            here = at(here, &path[path.len() - 1]);
        }
        let (parts, value, op) = (parts(here), self.value(3), self.below(6));
        let (index, to) = (self.below(parts.len().max(1)), self.below(parts.len().max(1)));
        let inner = |part: &Value| [&path[..], std::slice::from_ref(part)].concat();
        match (op, here, parts.get(index)) {
            (0, here, Some(part)) => {
                *at(here, part) = value.clone();
                json!({ "op": "set", "path": inner(part), "value": value })
            }
            (1, here, Some(part)) => {
                let new = at(here, part);
                if new.is_array() || new.is_object() {
                    (0..3).for_each(|_| drop(self.edit(new)));
                }
                json!({ "op": "set", "path": inner(part), "value": new })
            }
            (2, Value::Object(table), Some(part)) => {
                table.shift_remove(part.as_str().unwrap());
                json!({ "op": "remove", "path": inner(part) })
            }
            (2, Value::Array(items), Some(part)) => {
                items.remove(index);
                json!({ "op": "remove", "path": inner(part) })
            }
            (3, Value::Array(items), Some(part)) => {
                let item = items.remove(index);
                items.insert(to, item);
                json!({ "op": "move", "path": inner(part), "to": to })
            }
            (4, Value::Array(items), _) => {
                items.insert(index, value.clone());
                json!({ "op": "insert", "path": path, "index": index, "value": value })
            }
            (_, Value::Array(items), _) => {
                items.push(value.clone());
                json!({ "op": "push", "path": path, "value": value })
            }
            (_, table, _) => {
                let key = self.key();
                table[key] = value.clone();
                json!({ "op": "set", "path": inner(&key.into()), "value": value })
            }
        }
    }
}

fn parts(value: &Value) -> Vec<Value> {
    match value {
        Value::Object(table) => table.keys().map(|key| json!(key)).collect(),
        other => (0..other.as_array().map_or(0, Vec::len)).map(Value::from).collect(),
    }
}

fn at<'a>(value: &'a mut Value, part: &Value) -> &'a mut Value {
    match part.as_str() {
        Some(key) => &mut value[key],
        None => &mut value[part.as_u64().unwrap() as usize],
    }
}

/// What a template means by its lists: a lone value is a list of one, an effect's name is its
/// table, and there are no empty `draw`, `check` or `checkpoint`.
fn as_meant(mut template: Value) -> Value {
    fn listed(value: &mut Value) -> &mut Vec<Value> {
        if !value.is_array() {
            *value = json!([value.take()]);
        }
        value.as_array_mut().unwrap()
    }
    fn own_keys(table: &mut Value) {
        let Some(table) = table.as_object_mut() else { return };
        table.retain(|key, value| match key.as_str() {
            "draw" | "check" | "checkpoint" => !listed(value).is_empty(),
            "sites" | "asks" => {
                let names = listed(value).iter_mut().filter(|it| key == "asks" && it.is_string());
                names.for_each(|name| *name = json!({ "effect": name.take() }));
                true
            }
            _ => true,
        });
    }
    fn task(table: &mut Value) {
        own_keys(table);
        table.get_mut("impossible").map(own_keys);
        table.pointer_mut("/solution/steps").map(listed);
    }
    task(&mut template);
    template.get_mut("task").and_then(Value::as_array_mut).into_iter().flatten().for_each(task);
    template
}

#[test]
fn random_edits_give_what_they_give_on_plain_json() {
    let rounds = if std::env::var_os("TILTYARD_FULL_TESTS").is_some() { 3_000 } else { 160 };
    let shipped = shipped_templates();
    for seed in 0..rounds {
        let mut dice = Dice(seed);
        let text = if seed % 4 == 0 {
            &shipped[dice.below(shipped.len())]
        } else {
            ODD[dice.below(ODD.len())]
        };
        let mut document = Document::parse(text).unwrap();
        for _ in 0..12 {
            let (before, mut plain) = (document.text().to_owned(), document.json().clone());
            let edit = dice.edit(&mut plain);
            let story = format!("seed {seed}: {edit} on\n{before}\n");
            apply(&mut document, json!([edit])).unwrap_or_else(|error| panic!("{story}{error}"));
            assert_eq!(as_meant(document.json().clone()), as_meant(plain), "{story}");
            if !matches!(edit["op"].as_str(), Some("set" | "remove")) {
                let comments = before.lines().map(str::trim).filter(|line| line.starts_with("# "));
                for comment in
                    comments.filter(|comment| text.contains(comment) && *comment != "# no")
                {
                    assert!(document.text().contains(comment), "{story}lost `{comment}`");
                }
            }
        }
    }
}
