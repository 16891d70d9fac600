//! A pack that takes the keys it lacks from a shipped one.

use serde_json::Value;
use tiltyard_task::reading::{Field, parse_toml};

use super::values;
use crate::folder::{Shipped, shipped_text};

/// These describe one pack, and would be untrue of another.
const NOT_INHERITED: [&str; 2] = ["title", "description"];

/// All the keys of the pack that `pack` extends.
pub(super) fn base(pack: &Field) -> Option<Value> {
    let paths: Vec<_> = Shipped::iter().collect();
    let names = paths.iter().filter_map(|path| {
        path.strip_suffix("/pack.toml")
            .or(path.strip_suffix(".toml"))
            .filter(|it| !it.contains('/'))
    });
    let names: Vec<_> = names.collect();
    let named = |field: &Field| values::reference(field, "base", &names);
    keys_of(&pack.table()?.required("extends", named)?)
}

fn keys_of(name: &str) -> Option<Value> {
    let file = shipped_text(&format!("{name}.toml"));
    let file = file.or_else(|| shipped_text(&format!("{name}/pack.toml")));
    let (mut keys, _) = parse_toml(&file?.ok()?).ok()?;
    if let Some(base) = keys["extends"].as_str() {
        let base = keys_of(base)?;
        inherit(&mut keys, base);
    }
    keys.as_object_mut()?.entry("site").or_insert(name.into());
    Some(keys)
}

/// A key of the pack's own replaces the base's whole, but queries are replaced one by one.
pub(super) fn inherit(pack: &mut Value, base: Value) {
    let (Value::Object(own), Value::Object(base)) = (pack, base) else { return };
    for (key, value) in base.into_iter().filter(|(key, _)| !NOT_INHERITED.contains(&&**key)) {
        match (own.get_mut(&key), value) {
            (Some(Value::Object(queries)), Value::Object(inherited)) if key == "query" => {
                for (name, query) in inherited {
                    queries.entry(name).or_insert(query);
                }
            }
            (Some(_), _) => {}
            (None, value) => {
                own.insert(key, value);
            }
        }
    }
}
