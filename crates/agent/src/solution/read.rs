//! Reads values from an observation.

use regex::{Captures, Regex};
use serde_json::Value;
use tiltyard_model::{Observation, ReadFrom};

use super::excerpt;
use super::find::Finder;
use crate::tree::tidy;

/// Every match, in page order.
pub(super) fn all(
    from: &ReadFrom,
    regex: Option<&str>,
    observation: &Observation,
    finder: &Finder,
) -> Result<Vec<Value>, String> {
    let texts = texts(from, observation, finder)?;
    let Some(regex) = regex else { return Ok(texts.into_iter().map(Value::String).collect()) };
    let regex = finder.regex(regex)?;
    let found = texts.iter().flat_map(|text| regex.captures_iter(text));
    Ok(found.map(|groups| kept(&regex, &groups)).collect())
}

/// The value that all matches agree on.
pub(super) fn one(
    from: &ReadFrom,
    regex: Option<&str>,
    observation: &Observation,
    finder: &Finder,
) -> Result<Value, String> {
    let found = all(from, regex, observation, finder)?;
    let Some(first) = found.first() else {
        let texts = texts(from, observation, finder)?;
        return Err(match from {
            ReadFrom::Nodes { selector, .. } if finder.all(selector)?.is_empty() => {
                finder.missing(selector)
            }
            _ if texts.is_empty() => "the node has no such property".to_owned(),
            _ => {
                let text = excerpt(&texts.join(" / "), 400);
                format!("`{}` matches nothing in '{text}'", regex.unwrap_or_default())
            }
        });
    };
    match found.iter().find(|other| *other != first) {
        Some(other) => {
            let both = [first, other].map(|value| excerpt(&value.to_string(), 100)).join(" and ");
            Err(format!("it read both {both}; narrow it, or use `append`"))
        }
        None => Ok(first.clone()),
    }
}

fn texts(
    from: &ReadFrom,
    observation: &Observation,
    finder: &Finder,
) -> Result<Vec<String>, String> {
    let tree = finder.tree;
    Ok(match from {
        ReadFrom::Page => vec![tree.page_text()],
        ReadFrom::Tree => observation.tree.iter().cloned().collect(),
        ReadFrom::Url => vec![observation.url.clone()],
        ReadFrom::Tabs => observation.tabs.iter().map(|tab| tab.title.clone()).collect(),
        ReadFrom::Nodes { selector, property } => {
            let text = |at: usize| match property.as_deref() {
                None => Some(tree.text(at)),
                Some("name") => Some(tidy(&tree.nodes[at].name)),
                // The tree leaves out the value of an empty field.
                Some("value") => Some(tree.nodes[at].property("value").unwrap_or("").to_owned()),
                Some(key) => tree.nodes[at].property(key).map(str::to_owned),
            };
            finder.all(selector)?.into_iter().filter_map(text).collect()
        }
    })
}

fn kept(regex: &Regex, groups: &Captures) -> Value {
    let text = |group: Option<regex::Match>| Value::from(group.map_or("", |group| group.as_str()));
    let named = regex.capture_names().flatten();
    let record: serde_json::Map<_, _> =
        named.map(|name| (name.to_owned(), text(groups.name(name)))).collect();
    if record.is_empty() { text(groups.get(usize::from(groups.len() > 1))) } else { record.into() }
}
