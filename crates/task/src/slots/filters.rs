//! The filters and tests that expressions may use.

use std::cmp::Ordering;
use std::sync::{Mutex, PoisonError};

use jiff::Span;
use jiff::civil::Date;
use minijinja::value::{Kwargs, Rest, ValueKind};
use minijinja::{Environment, Error, State, Value, filters, tests};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use regex::Regex;
use rust_decimal::{Decimal, RoundingStrategy};

use super::budget::{admit, failure, spend};
use super::order;

type Outcome<T = Value> = Result<T, Error>;

macro_rules! filter_table {
    ($($name:literal => $filter:expr),* $(,)?) => {
        pub(super) fn names<'a>() -> impl Iterator<Item = &'a str> {
            [$($name),*].into_iter()
        }

        fn add_filters(environment: &mut Environment<'static>) {
            $(add_counted(environment, $name, Value::from_function($filter));)*
        }
    };
}

filter_table! {
    "abs" => filters::abs,
    "add_days" => add_days,
    "capitalize" => filters::capitalize,
    "count" => filters::length,
    "date" => date,
    "default" => filters::default,
    "extract" => extract,
    "first" => filters::first,
    "form_encoded" => form_encoded,
    "int" => filters::int,
    "join" => join,
    "last" => filters::last,
    "length" => filters::length,
    "list" => filters::list,
    "lower" => filters::lower,
    "map" => filters::map,
    "max" => |list: &Value, options: Kwargs| end(sorted(list, &options, true)?),
    "min" => |list: &Value, options: Kwargs| end(sorted(list, &options, false)?),
    "minus" => |a: &Value, b: &Value| number(amount(a)?.checked_sub(amount(b)?)),
    "money" => money,
    "number" => |value: &Value| number(Some(amount(value)?)),
    "plus" => |a: &Value, b: &Value| number(amount(a)?.checked_add(amount(b)?)),
    "reject" => filters::reject,
    "rejectattr" => filters::rejectattr,
    "replace" => replace,
    "reverse" => filters::reverse,
    "round" => |a: &Value, places: Option<u32>| number(Some(rounded(a, places.unwrap_or(0))?)),
    "safe" => filters::safe,
    "select" => filters::select,
    "selectattr" => filters::selectattr,
    "slug" => slug,
    "sort" => sort,
    "split" => filters::split,
    "string" => filters::string,
    "sum" => sum,
    "times" => |a: &Value, b: &Value| number(amount(a)?.checked_mul(amount(b)?)),
    "title" => filters::title,
    "trim" => filters::trim,
    "unique" => filters::unique,
    "upper" => filters::upper,
}

pub(super) const TESTS: [&str; 10] = [
    "eq",
    "ne",
    "in",
    "defined",
    "startingwith",
    "endingwith",
    "containing",
    "above",
    "below",
    "between",
];

pub(super) fn add_to(environment: &mut Environment<'static>) {
    add_filters(environment);
    environment.add_test("eq", tests::is_eq);
    environment.add_test("ne", tests::is_ne);
    environment.add_test("in", tests::is_in);
    environment.add_test("defined", tests::is_defined);
    environment.add_test("startingwith", tests::is_startingwith);
    environment.add_test("endingwith", tests::is_endingwith);
    environment.add_test("containing", |text: &str, part: &str| {
        text.to_lowercase().contains(&part.to_lowercase())
    });
    environment.add_test("above", |a: &Value, b: &Value| Ok(compare(a, b)?.is_gt()));
    environment.add_test("below", |a: &Value, b: &Value| Ok(compare(a, b)?.is_lt()));
    environment.add_test("between", |value: &Value, low: &Value, high: &Value| {
        Ok(compare(value, low)?.is_ge() && compare(value, high)?.is_le())
    });
}

fn add_counted(environment: &mut Environment<'static>, name: &'static str, filter: Value) {
    environment.add_filter(name, move |state: &State, arguments: Rest<Value>| {
        admit(state, name, &arguments)?;
        filter.call(state, &arguments)
    });
}

fn text(value: &Value) -> Outcome<String> {
    let scalar = serde_json::to_value(value).ok().and_then(|json| super::plain(&json));
    scalar.ok_or_else(|| failure(format!("needs a text or a number, not {}", value.kind())))
}

fn amount(value: &Value) -> Outcome<Decimal> {
    let text = text(value)?;
    order::amount(&text)
        .ok_or_else(|| failure(format!("{text:?} does not hold exactly one number")))
}

/// A float prints as the shortest decimal that gives it, so up to 15 digits stay exact.
fn number(decimal: Option<Decimal>) -> Outcome {
    let written = decimal.map(|decimal| decimal.normalize().to_string()).unwrap_or_default();
    let whole = written.parse::<i64>().map(Value::from);
    whole.or_else(|_| written.parse::<f64>().map(Value::from)).map_err(|_| failure("is too large"))
}

fn rounded(value: &Value, places: u32) -> Outcome<Decimal> {
    Ok(amount(value)?.round_dp_with_strategy(places, RoundingStrategy::MidpointAwayFromZero))
}

pub(super) fn money(value: &Value) -> Outcome<String> {
    let amount = rounded(value, 2)?;
    let mut digits = format!("{:.2}", amount.abs());
    for at in (1..digits.len().saturating_sub(5)).rev().step_by(3) {
        digits.insert(at, ',');
    }
    Ok(format!("{}${digits}", if amount < Decimal::ZERO { "-" } else { "" }))
}

fn items(list: &Value) -> Outcome<Vec<Value>> {
    match list.kind() {
        ValueKind::Seq | ValueKind::Iterable => Ok(list.try_iter()?.collect()),
        other => Err(failure(format!("needs a list, not {other}"))),
    }
}

/// The items, or the attribute of each that the options name.
fn attributes(items: &[Value], options: &Kwargs) -> Outcome<Vec<Value>> {
    let attribute: Option<&str> = options.get("attribute")?;
    options.assert_all_used()?;
    items
        .iter()
        .map(|item| attribute.map_or(Ok(item.clone()), |name| item.get_attr(name)))
        .collect()
}

fn sum(list: &Value, options: Kwargs) -> Outcome {
    let amounts = attributes(&items(list)?, &options)?;
    let amounts = amounts.iter().map(amount).collect::<Outcome<Vec<_>>>()?;
    number(amounts.into_iter().try_fold(Decimal::ZERO, Decimal::checked_add))
}

fn sorted(list: &Value, options: &Kwargs, descending: bool) -> Outcome<Vec<Value>> {
    let items = items(list)?;
    let texts = attributes(&items, options)?.iter().map(text).collect::<Outcome<Vec<_>>>()?;
    let mut keyed: Vec<_> = order::keys(&texts).into_iter().zip(items).collect();
    keyed.sort_by(|(a, _), (b, _)| if descending { b.cmp(a) } else { a.cmp(b) });
    Ok(keyed.into_iter().map(|(_, item)| item).collect())
}

fn sort(list: &Value, options: Kwargs) -> Outcome<Vec<Value>> {
    sorted(list, &options, options.get::<Option<bool>>("reverse")?.unwrap_or(false))
}

fn end(sorted: Vec<Value>) -> Outcome {
    sorted.into_iter().next().ok_or_else(|| failure("the list is empty"))
}

fn compare(a: &Value, b: &Value) -> Outcome<Ordering> {
    let keys = order::keys(&[text(a)?, text(b)?]);
    Ok(keys[0].cmp(&keys[1]))
}

fn day(text: &str) -> Outcome<Date> {
    order::day(text).ok_or_else(|| failure(format!("{text:?} is not a date")))
}

fn date(state: &State, text: &str, format: Option<&str>) -> Outcome<String> {
    let written = jiff::fmt::strtime::format(format.unwrap_or("%Y-%m-%d"), day(text)?);
    let written = written.map_err(|error| failure(error.to_string()))?;
    spend(state, written.len())?;
    Ok(written)
}

fn add_days(text: &str, days: i64) -> Outcome<String> {
    let start = day(text)?;
    let end = Span::new().try_days(days).and_then(|span| start.checked_add(span));
    end.map(|day| day.to_string()).map_err(|error| failure(error.to_string()))
}

fn extract(text: &str, pattern: &str) -> Outcome<String> {
    // `map` asks for the same pattern once an item, and compiling is most of the cost.
    static LAST: Mutex<Option<Regex>> = Mutex::new(None);
    let last = || LAST.lock().unwrap_or_else(PoisonError::into_inner);
    let known = last().clone().filter(|regex| regex.as_str() == pattern);
    let regex = known.map_or_else(|| Regex::new(pattern), Ok);
    let regex = regex.map_err(|error| failure(error.to_string()))?;
    *last() = Some(regex.clone());
    let found = regex.captures(text).and_then(|groups| groups.get(1).or(groups.get(0)));
    let found = found.ok_or_else(|| failure(format!("nothing in {text:?} matches")))?;
    Ok(found.as_str().to_owned())
}

fn slug(value: &Value) -> Outcome<String> {
    let lower = text(value)?.to_lowercase().replace(['\'', '’'], "");
    let words = lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    Ok(Vec::from_iter(words).join("-"))
}

/// As a browser sends a form's field in an address.
fn form_encoded(state: &State, value: &Value) -> Outcome {
    const ESCAPED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b' ').remove(b'*').remove(b'-').remove(b'.').remove(b'_');
    let encoded = utf8_percent_encode(&text(value)?, ESCAPED).to_string().replace(' ', "+");
    spend(state, encoded.len())?;
    Ok(Value::from_safe_string(encoded))
}

fn join(state: &State, list: &Value, separator: Option<&str>) -> Outcome<String> {
    let separator = separator.unwrap_or_default();
    let texts = items(list)?.iter().map(text).collect::<Outcome<Vec<_>>>()?;
    spend(state, texts.iter().map(|text| text.len() + separator.len()).sum())?;
    Ok(texts.join(separator))
}

fn replace(state: &State, text: &str, from: &str, to: &str) -> Outcome<String> {
    spend(state, text.len() + text.matches(from).count() * to.len())?;
    Ok(text.replace(from, to))
}
