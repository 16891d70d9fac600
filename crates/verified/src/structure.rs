//! Comparing lists and objects of typed values.

use std::borrow::Cow;

use serde_json::{Map, Value};

use crate::context::Context;
use crate::outcome::{Outcome, contrast, shown};
use crate::schema::{STRING, Schema};
use crate::value::{Kind, Scalar};
use crate::{fair, python};

/// No reference is this long, so a longer list is reported as it came.
const MOST_NORMALIZED_ITEMS: usize = 100;

/// A reference, converted by its schema.
pub(crate) struct Expected {
    pub written: Value,
    pub shape: Shape,
}

pub(crate) enum Shape {
    Null,
    Scalar(Scalar),
    List(Vec<Expected>),
    Object(Vec<(String, Expected)>),
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Layout {
    pub ordered: bool,
    /// An object may have keys that the reference lacks.
    pub extra_keys: bool,
}

impl Expected {
    pub fn read(written: &Value, schema: &Schema, context: &Context) -> Result<Self, String> {
        let shape = match (schema, written) {
            (Schema::Scalar(kind), _) => Shape::Scalar(Scalar::read(*kind, written, context)?),
            (Schema::Array(schema), Value::Array(items)) => {
                let items = items.iter().map(|item| Self::read(item, schema, context));
                Shape::List(items.collect::<Result<_, _>>()?)
            }
            (Schema::Object(_), Value::Object(fields)) if !fields.is_empty() => {
                let fields = fields.iter().map(|(key, value)| {
                    Ok((key.clone(), Self::property(value, schema.property(key), context)?))
                });
                Shape::Object(fields.collect::<Result<_, String>>()?)
            }
            _ => return Err(format!("The reference {} does not fit its schema", shown(written))),
        };
        Ok(Self { written: written.clone(), shape })
    }

    pub fn property(
        written: &Value,
        schema: Option<&Schema>,
        context: &Context,
    ) -> Result<Self, String> {
        if written.is_null() {
            return Ok(Self { written: Value::Null, shape: Shape::Null });
        }
        Self::read(written, schema.unwrap_or(STRING), context)
    }

    /// With no conversion at all.
    pub fn raw(written: &Value) -> Self {
        let shape = match written {
            Value::Null => Shape::Null,
            Value::Array(items) => Shape::List(items.iter().map(Self::raw).collect()),
            Value::Object(fields) => {
                Shape::Object(fields.iter().map(|(key, it)| (key.clone(), Self::raw(it))).collect())
            }
            scalar => Shape::Scalar(Scalar::raw(scalar)),
        };
        Self { written: written.clone(), shape }
    }

    pub fn compare(
        &self,
        actual: &Value,
        place: &str,
        layout: Layout,
        context: &Context,
    ) -> Outcome {
        let outcome = match (&self.shape, &*self.unpacked(actual)) {
            (Shape::Null, _) if context.is_fair() => Outcome::of(fair::is_nothing(actual, context)),
            (Shape::Null, _) => Outcome::of(actual.is_null()),
            (Shape::Scalar(scalar), _) => scalar.compare(actual, context),
            (Shape::List(items), actual) if context.is_fair() => {
                return fair::structure::list(self, items, actual, place, layout, context);
            }
            (Shape::List(items), Value::Array(actuals)) if items.len() == actuals.len() => {
                return greedy(items, actuals, place, layout, context);
            }
            (Shape::Object(fields), Value::Object(actuals)) if context.is_fair() => {
                return fair::structure::object(fields, actuals, place, layout, context);
            }
            (Shape::Object(fields), Value::Object(actuals)) => {
                return object(fields, actuals, place, layout, context);
            }
            (Shape::Object(_), Value::String(_) | Value::Array(_)) if context.is_fair() => {
                fair::structure::flattened(&self.written, actual, context)
            }
            (Shape::List(_) | Shape::Object(_), _) => Outcome::of(false),
        };
        outcome.between(place, &self.written, actual)
    }

    /// As a property's value, null is not converted, so it matches only null.
    pub fn compare_property(
        &self,
        actual: &Value,
        place: &str,
        layout: Layout,
        context: &Context,
    ) -> Outcome {
        if actual.is_null() && !self.written.is_null() {
            return Outcome::of(false).between(place, &self.written, actual);
        }
        self.compare(actual, place, layout, context)
    }

    /// The JSON in a string, where a list or an object is due.
    fn unpacked<'a>(&self, actual: &'a Value) -> Cow<'a, Value> {
        let fits = match self.shape {
            Shape::List(_) => Value::is_array,
            Shape::Object(_) => Value::is_object,
            Shape::Null | Shape::Scalar(_) => return Cow::Borrowed(actual),
        };
        actual
            .as_str()
            .and_then(python::json)
            .filter(fits)
            .map_or(Cow::Borrowed(actual), Cow::Owned)
    }
}

/// Each expected item takes the first unused one that matches, and never gives it back.
fn greedy(
    items: &[Expected],
    actuals: &[Value],
    place: &str,
    layout: Layout,
    context: &Context,
) -> Outcome {
    let mut unused: Vec<_> = actuals.iter().enumerate().collect();
    for item in items {
        let reach = if layout.ordered { 1 } else { unused.len() };
        let mut outcomes = Vec::new();
        let found = unused[..reach].iter().position(|(at, actual)| {
            outcomes.push(item.compare(actual, &format!("{place}[{at}]"), layout, context));
            outcomes.last().is_some_and(Outcome::is_same)
        });
        match (found, Outcome::any(outcomes)) {
            (Some(found), _) => drop(unused.remove(found)),
            (None, Outcome::Differs(_)) if reach > 1 => return unpaired(item, actuals, place),
            (None, outcome) => return outcome,
        }
    }
    Outcome::Same
}

pub(crate) fn unpaired(item: &Expected, actuals: &[Value], place: &str) -> Outcome {
    let wanted = format!("an item {}", shown(&item.written));
    Outcome::Differs(contrast(place, &wanted, &shown(&actuals.into())))
}

fn object(
    fields: &[(String, Expected)],
    actuals: &Map<String, Value>,
    place: &str,
    layout: Layout,
    context: &Context,
) -> Outcome {
    let has_all = fields.iter().all(|(key, _)| actuals.contains_key(key));
    if !has_all || !layout.extra_keys && fields.len() != actuals.len() {
        let wanted: Value = fields.iter().map(|(key, _)| key.as_str()).collect();
        let given: Value = actuals.keys().map(String::as_str).collect();
        return Outcome::of(false).between(&format!("The keys of {place}"), &wanted, &given);
    }
    Outcome::all(fields.iter().map(|(key, field)| {
        field.compare_property(&actuals[key], &format!("{place}.{key}"), layout, context)
    }))
}

/// For reports. What does not convert stays as it is.
pub(crate) fn normalized(actual: &Value, schema: &Schema, context: &Context) -> Value {
    match (schema, actual) {
        (Schema::Array(schema), Value::Array(items)) if items.len() <= MOST_NORMALIZED_ITEMS => {
            items.iter().map(|item| normalized(item, schema, context)).collect()
        }
        (Schema::Object(_), Value::Object(fields)) if fields.len() <= MOST_NORMALIZED_ITEMS => {
            let field = |(key, value): (&String, _)| {
                (key.clone(), normalized(value, schema.property(key).unwrap_or(STRING), context))
            };
            Value::Object(fields.iter().map(field).collect())
        }
        (Schema::Scalar(kind), _) if !actual.is_null() => {
            Kind::reported(*kind, actual, context).unwrap_or_else(|| actual.clone())
        }
        _ => actual.clone(),
    }
}
