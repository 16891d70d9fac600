//! A pack that takes the keys it lacks from a shipped one.

use serde_json::Value;
use tiltyard_task::reading::{Field, parse_toml};

use super::values;
use crate::folder::{Shipped, shipped_text};

/// These describe one pack, and would be untrue of another.
const NOT_INHERITED: [&str; 2] = ["title", "description"];

/// All the keys of the pack that `pack` extends. Only a pack in a single file can be a base, as
/// the files in another's folder would not come along.
pub(super) fn base(pack: &Field) -> Option<Value> {
    let paths: Vec<_> = Shipped::iter().filter(|path| !path.contains('/')).collect();
    let names: Vec<_> = paths.iter().filter_map(|path| path.strip_suffix(".toml")).collect();
    let named = |field: &Field| values::reference(field, "base", &names);
    keys_of(&pack.table()?.required("extends", named)?)
}

fn keys_of(name: &str) -> Option<Value> {
    let (mut keys, _) = parse_toml(&shipped_text(&format!("{name}.toml"))?.ok()?).ok()?;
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
