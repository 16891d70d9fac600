//! Each limit, just inside it and just past it.

use std::fs::{self, File};

use serde_json::{Value, json};
use tiltyard_task::reading::{TextFile, parse_toml};
use tiltyard_task::slots::{Escape, evaluate, render};
use tiltyard_task::{Problems, read_answers, template_paths};

use crate::{saved, says, templates};

const MEGABYTE: usize = 1 << 20;
const LEAST: &str = "sites = 'shop'\nkind = 'impossible'\nintent = 'Fly'\nreason = 'No wings'\n";

#[track_caller]
fn has_limit<T, E: ToString>(most: usize, named: &str, read: impl Fn(usize) -> Result<T, E>) {
    assert_eq!(read(most).err().map(|error| error.to_string()), None);
    let refusal = read(most + 1).err().expect("it was not refused").to_string();
    assert!(refusal.contains(named), "{named:?} is not in:\n{refusal}");
}

fn nested(open: &str, inner: &str, close: &str, depth: usize) -> String {
    format!("{}{inner}{}", open.repeat(depth), close.repeat(depth))
}

fn toml(text: String) -> Result<(), Problems> {
    parse_toml(&TextFile::decode("t.toml".into(), text.as_bytes())?).map(drop)
}

fn answers(text: String) -> Result<usize, Problems> {
    let (_folder, path) = saved("answers.jsonl", text);
    read_answers(&path).map(|lines| lines.len())
}

fn value(expression: &str, text_bytes: usize) -> Result<Value, String> {
    evaluate(expression, json!({"a": "a".repeat(text_bytes), "no": []}).as_object().unwrap())
}

#[test]
fn files_and_folders() {
    has_limit(MEGABYTE, "larger than 1 MB", |bytes| {
        templates::suite(format!("{LEAST}{}", " ".repeat(bytes - LEAST.len())), 0)
    });
    let (folder, path) = saved("t.toml", "");
    // A sparse file is read only if its size is allowed, and is then found not to be text.
    for (bytes, cause) in [(64 * MEGABYTE, "not UTF-8"), (64 * MEGABYTE + 1, "larger than 64 MB")] {
        File::create(&path).unwrap().set_len(bytes as u64).unwrap();
        says(TextFile::read(&path), &[cause]);
    }
    has_limit(8, "more than 8 folders deep", |depth| {
        fs::create_dir_all(folder.path().join("a/".repeat(depth))).unwrap();
        template_paths(folder.path())
    });
}

#[test]
fn nesting_and_keys_in_toml() {
    let named = "nested more than 80 levels";
    has_limit(80, named, |depth| toml(format!("a = {}", nested("[", "", "]", depth))));
    has_limit(80, named, |depth| toml(format!("{}a = 1", "a.".repeat(depth - 1))));
    has_limit(80, named, |depth| toml(format!("[a.a]\na = {}", nested("[", "", "]", depth - 2))));
    let dotted = format!("{{ {}a = ", "a.".repeat(78));
    says(toml(format!("a = {}", nested(&dotted, "1", "}", 79))), &[named]);
    says(toml(format!("a = {}", "[".repeat(100_000))), &[named]);
    has_limit(1000, "longer than 1000 bytes", |bytes| {
        toml(format!("[a]\n{} = 1", "b".repeat(bytes - 2)))
    });
}

#[test]
fn the_parts_of_a_template() {
    let with = |more: String| templates::suite(format!("{LEAST}{more}"), 0);
    has_limit(100, "from 1 to 100", |count| with(format!("instances = {count}")));
    has_limit(200, "more than 200 of `require`", |count| {
        with(format!("require = [{}]", "'SELECT 1',".repeat(count)))
    });
    let chain = format!("[[task]]\n{LEAST}[[task]]\n{LEAST}start = [{}]", "'/',".repeat(201));
    says(templates::suite(chain, 0), &["more than 200 of `start`"]);
    // The deepest solution that can be written is read on a test's small stack.
    has_limit(38, "nested more than 80", |loops| {
        let steps = nested("{ while = 'true', do = [", "{ wait = 1 }", "] }", loops);
        with(format!("solution = {{ steps = [{steps}] }}"))
    });
}

#[test]
fn nesting_and_ids_in_json() {
    has_limit(127, "nested more than 127 levels", |depth| {
        answers(format!(r#"{{"task_id": 1, "log": {}}}"#, nested("[", "", "]", depth - 1)))
    });
    has_limit(1000, "longer than 1000 bytes", |bytes| {
        answers(json!({"task_id": "a".repeat(bytes)}).to_string())
    });
}

#[test]
fn reading_the_wrong_file_stops_early() {
    says(answers("{\"task_id\": []}\n".repeat(999)), &["999 problems", "and 899 more"]);
    for line in ["{\"task_id\": []}\n", "{\"task_id\": [\n", "{\"task_id\": 1e999} "] {
        let problems = answers(line.repeat(20_000)).unwrap_err();
        assert_eq!(problems.0.len(), 1000, "{line}");
        assert!(problems.to_string().starts_with("at least 1000 problems"));
    }
    let numbers = |count: usize| format!("[{}1e999]", "1e999,".repeat(count - 1));
    says(answers(numbers(1_000_000)), &["number out of range"]);
    says(answers(numbers(1_000_001)), &["more than 1000000 entries"]);
}

#[test]
fn the_size_and_shape_of_an_expression() {
    has_limit(10_000, "longer than 10000 bytes", |bytes| {
        render(&"a".repeat(bytes), &Default::default(), Escape::None)
    });
    has_limit(60, "60 operators", |count| value(&format!("1{}", "+1".repeat(count)), 0));
    has_limit(60, "60 operators", |depth| value(&nested("(", "1", ")", depth), 0));
    has_limit(8, "8 deep", |depth| value(&nested("[", "1", "]", depth), 0));
}

#[test]
fn what_an_expression_works_on_and_gives() {
    has_limit(MEGABYTE - "\"\"".len(), "more than 1 MB", |bytes| value("a", bytes));
    let times = |count: usize| format!("[{}]", "a,".repeat(count));
    has_limit(31, "more than 32 MB", |count| {
        value(&format!("({} ~ '')[0]", times(count)), MEGABYTE)
    });
    let repeated =
        |count, then| format!("[{}] | map('default', a, true) | {then}", "'',".repeat(count));
    has_limit(31, "more than 32 MB", |count| value(&repeated(count, "length"), MEGABYTE));
    has_limit(254, "more than 256 MB", |count| {
        value(&format!("[{}] | select('eq', a)", "1,".repeat(count + 1)), MEGABYTE)
    });
    assert!(value(&repeated(100, "list"), MEGABYTE).unwrap_err().contains("32 MB"));
}

#[test]
fn a_slice_that_the_library_cannot_take_is_an_error() {
    for expression in ["no[::-1]", "no[::-1] | list", "a[::-1]"] {
        assert!(value(expression, 0).unwrap_err().contains("use `| reverse`"), "{expression}");
    }
    assert_eq!(value("[1, 2][::-1]", 0), Ok(json!([2, 1])));
}
