//! A request's fields, read as the site reads them.

use serde_json::Value;

use crate::compiled;
use crate::context::Context;
use crate::network::body::Body;
use crate::outcome::Outcome;
use crate::pattern::is_pattern;
use crate::schema::{STRING, Schema};
use crate::structure::{Expected, Shape};

/// A one-item list offers no alternatives, so it is a list.
pub(crate) fn implied_schema(
    value: &Value,
    listed: Option<&Schema>,
    context: &Context,
) -> Option<Schema> {
    let is_list = value.as_array().is_some_and(|items| items.len() == 1);
    let item = listed.unwrap_or(STRING);
    let is_implied = context.is_fair() && is_list && !matches!(item, Schema::Array(_));
    is_implied.then(|| Schema::Array(Box::new(item.clone())))
}

/// `selected` is what the official rules would compare.
pub(crate) fn compare(
    key: &str,
    expected: &Expected,
    selected: Option<Value>,
    body: &Body,
    compare: impl Fn(Option<Value>) -> Outcome,
) -> Outcome {
    let name = form_name(key);
    let values = |is_it: &dyn Fn(&str) -> bool| -> Vec<Value> {
        let fields = body.form.iter().filter(|(key, _)| key.strip_prefix(&name).is_some_and(is_it));
        fields.map(|(_, value)| value.as_str().into()).collect()
    };
    let items = values(&|rest| compiled!(r"^\[[0-9]*\]$").is_match(rest));
    if matches!(expected.shape, Shape::List(_)) && !items.is_empty() {
        return compare(Some(items.into()));
    }
    let mut sent = values(&str::is_empty).into_iter().map(|value| compare(Some(value)));
    if name.ends_with("[]") && sent.len() > 0 {
        return Outcome::any(sent);
    }
    // Sites take the last value of a name, while references were recorded from the first.
    match sent.next_back() {
        Some(last) => last.or(|| {
            Outcome::any(sent)
                .doubted(&format!("post_data `{key}` is sent again with another value"))
        }),
        None => match selected.filter(|value| !value.is_null()) {
            None if expected.written.as_str().is_some_and(is_pattern) => compare(Some("".into())),
            value => compare(Some(value.unwrap_or_default())),
        },
    }
}

/// A form sends `$.note.body` as `note[body]`.
fn form_name(key: &str) -> String {
    match compiled!(r"^\$\.(\w+)((?:\.\w+|\[[0-9]+\])*)$").captures(key) {
        Some(found) => found[1].to_owned() + &compiled!(r"\.(\w+)").replace_all(&found[2], "[$1]"),
        None => key.to_owned(),
    }
}
