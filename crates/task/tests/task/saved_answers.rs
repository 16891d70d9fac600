use std::fs;
use std::io::Write;
use std::path::Path;

use serde_json::{Value, json};
use tiltyard_model::{Reading, Task, TraceBody, TraceEntry};
use tiltyard_task::verified::{OutputFolder, evaluators};
use tiltyard_task::{Problems, SavedAnswer, read_saved_answers};

use crate::webarena::suite;
use crate::{as_people_save_it, saved, says};

fn entry() -> Value {
    json!({
        "request": {
            "method": "POST",
            "url": "http://localhost:8023/café",
            "headers": [{"name": "Accept", "value": "*/*"}],
            "postData": {"mimeType": "application/json", "text": "{}\r\n", "_truncated": true},
        },
        "response": {
            "status": -1,
            "content": {"mimeType": "text/html", "text": "<p>Bulk"},
            "cookies": [{"name": "note", "value": "a%20b"}, {"name": "bare"}],
        },
    })
}

fn traced() -> [TraceEntry; 1] {
    let body =
        TraceBody { mime_type: "application/json".into(), text: "{}\r\n".into(), truncated: true };
    [TraceEntry {
        method: "POST".into(),
        url: "http://localhost:8023/café".into(),
        request_headers: vec![("Accept".into(), "*/*".into())],
        request_body: Some(body),
        status: -1,
        response_body: None,
        response_cookies: vec![("note".into(), "a%20b".into()), ("bare".into(), String::new())],
    }]
}

fn har() -> Value {
    json!({"log": {"entries": [entry()]}})
}

fn line(line: impl ToString) -> Result<SavedAnswer, Problems> {
    let (_folder, path) = saved("answers.jsonl", line.to_string());
    Ok(read_saved_answers(&path)?.remove(0))
}

/// The trace of a line that names a file beside its own.
fn trace_in(content: impl AsRef<[u8]>) -> Result<Vec<TraceEntry>, Problems> {
    let (folder, path) = saved("answers.jsonl", r#"{"task_id": 1, "response": {}, "har": "t"}"#);
    fs::write(folder.path().join("t"), content).unwrap();
    Ok(read_saved_answers(&path)?[0].evidence.trace().unwrap().to_vec())
}

fn zipped(name: &str, content: &str) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(content.as_bytes()).unwrap();
    zip.finish().unwrap().into_inner()
}

fn task(entry: Value) -> Task {
    suite(entry.to_string()).unwrap().tasks.remove(0)
}

#[test]
fn a_response_keeps_its_spelling() {
    let written = r#"{"retrieved_data": [5.0, 5, 1e3, 12345678901234567890123]}"#;
    for response in [written.to_owned(), json!(written).to_string()] {
        let saved = line(format!(r#"{{"task_id": 1, "response": {response}}}"#)).unwrap();
        assert_eq!(saved.evidence.answer.as_deref(), Some(written));
        assert_eq!(saved.evidence.trace(), None);
    }
}

#[test]
fn every_form_of_a_trace_reads_the_same() {
    for inline in [har(), json!([entry()])] {
        let saved = line(json!({"task_id": 1, "response": {}, "har": inline})).unwrap();
        assert_eq!(saved.evidence.trace().unwrap(), traced());
    }
    let events = format!(
        "{}\n{}\n",
        json!({"type": "frame-snapshot", "snapshot": {"html": []}}),
        json!({"type": "resource-snapshot", "snapshot": entry()})
    );
    let mut files = vec![har().to_string().into_bytes(), zipped("trace.network", &events)];
    files.extend(as_people_save_it(&format!("{:#}", har())));
    files.extend(as_people_save_it(&events));
    for file in files {
        assert_eq!(trace_in(file).unwrap(), traced());
    }
    assert_eq!(trace_in(har().to_string().replace("-1", "-1.0")).unwrap(), traced());
    let half_a_pair = har().to_string().replace("Bulk", r"\ud83d");
    assert_eq!(trace_in(half_a_pair).unwrap(), traced());
}

#[test]
fn only_a_static_file_loses_its_details() {
    for (url, is_kept) in [
        ("http://h/a/b.woff2?v=1", false),
        ("http://h/a.js;v=1", false),
        ("http://h/a;v=1.js", true),
        ("http://h/a.json", true),
        ("http://h/a.PNG", true),
        ("http://h/find?q=a.js", true),
        ("http://h/a.js/edit", true),
        ("http://node.js", true),
    ] {
        let mut har = har();
        har["log"]["entries"][0]["request"]["url"] = json!(url);
        let trace = trace_in(har.to_string()).unwrap();
        assert_eq!((&*trace[0].url, trace[0].request_body.is_some()), (url, is_kept));
    }
}

#[test]
fn a_bad_trace_says_why() {
    says(trace_in(r#"{"log": {}}"#), &["line 1, task `1`, field `har`", "missing field `entries`"]);
    says(trace_in(&har().to_string()[..40]), &["not valid JSON", "cut short"]);
    says(trace_in(zipped("other", "")), &["no readable `trace.network`"]);
    says(trace_in("{\"type\": \"a\"}\n{\"type\""), &["line 2: is not an event"]);
    let with = |key: &str, har| line(json!({"task_id": 1, "response": {}, key: har}));
    says(with("har", json!("absent.har")), &["absent.har: cannot be read"]);
    says(with("har", json!([{"request": {}}])), &["`log.entries[0]`", "`method`"]);
    says(with("har", json!(5)), &["is not a HAR"]);
    says(with("HAR", har()), &["rename `HAR` to `har`"]);
    says(with("har_path", json!("a.har")), &["rename `har_path` to `har`"]);
    with("hard", json!("yes")).unwrap();
    line(json!({"task_id": 1, "answer": null, "response_ms": 5, "har": "absent.har"})).unwrap();
    says(line(json!({"task_id": 1, "respons": {}})), &["rename `respons` to `response`"]);

    let (_folder, large) = saved("large.har", "");
    fs::File::create(&large).unwrap().set_len(513 << 20).unwrap();
    says(with("har", json!(large)), &["larger than 512 MB"]);
}

#[test]
fn the_task_says_whether_the_answer_or_the_response_is_meant() {
    let (classic, verified) = (task(crate::webarena::sample()), task(crate::verified::sample(7)));
    let both = json!({"task_id": 7, "answer": "plain", "response": "typed", "har": "absent.har"});
    let mut saved = line(&both).unwrap();
    saved.fit(&classic).unwrap();
    assert_eq!(
        (saved.evidence.answer.unwrap(), saved.evidence.readings.len()),
        ("plain".into(), 0)
    );
    let mut saved = line(&both).unwrap();
    saved.fit(&verified).unwrap();
    assert_eq!(saved.evidence.answer.unwrap(), "typed");
    assert!(matches!(&saved.evidence.readings[&1], Reading::Failed(why) if why.contains("absent")));
    let mut saved = line(json!({"task_id": 7, "response": {}})).unwrap();
    says(saved.fit(&classic), &["line 1", "is not WebArena-Verified's"]);
}

fn put(folder: &Path, path: &str, content: impl ToString) {
    fs::create_dir_all(folder.join(path).parent().unwrap()).unwrap();
    fs::write(folder.join(path), content.to_string()).unwrap();
}

#[test]
fn a_folder_gives_its_tasks_in_order_and_names_the_rest() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    put(folder, "notes/agent_response.json", "{}");
    says(read_saved_answers(folder), &["holds no task's folder"]);
    put(folder, "4/network.har", har());
    says(read_saved_answers(folder), &["holds nothing to score", "4 (no `agent_response.json`)"]);
    for (id, har) in [("10", har().to_string()), ("9", "{".into()), ("5", String::new())] {
        put(folder, &format!("{id}/agent_response.json"), "\u{feff}{}");
        put(folder, &format!("{id}/network.har"), har);
    }

    let [broken, whole] = &read_saved_answers(folder).unwrap()[..] else { panic!("not two") };
    assert_eq!((&*broken.task_id, &broken.evidence.answer), ("9", &None));
    assert_eq!((&*whole.task_id, whole.evidence.answer.as_deref()), ("10", Some("{}")));
    assert_eq!(whole.evidence.trace().unwrap(), traced());
    assert_eq!(read_saved_answers(&folder.join("10")).unwrap(), std::slice::from_ref(whole));
    let note = OutputFolder::list(folder).unwrap().skipped_note().unwrap();
    assert!(note.ends_with("5 (`network.har` is empty); 4 (no `agent_response.json`)"), "{note}");
    put(folder, "010/agent_response.json", "{}");
    says(read_saved_answers(folder), &["are both task 10"]);
}

#[test]
fn run_configs_say_where_the_sites_were() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    put(folder, "7/agent_response.json", "{}");
    put(folder, "7/network.har", har());
    let common = json!({"MAP": {"urls": ["http://map/"]}, "gitlab": {"urls": ["http://all"]}});
    put(folder, "run_config.json", json!({"environments": common}));
    let own = |index| {
        let gitlab = json!({"urls": ["http://old", "http://new"], "active_url_idx": index});
        put(folder, "7/run_config.json", json!({"environments": {"__GITLAB__": gitlab}}));
        read_saved_answers(folder)
    };
    let task = task(crate::verified::sample(7));
    let moved = own(1).unwrap()[0].fit(&task).unwrap();
    let due =
        [["__MAP__", "http://map"], ["__GITLAB__", "http://new"], ["__GITLAB__", "http://old"]];
    assert_eq!(json!(Vec::from_iter(evaluators(&moved).map(|it| &it.sites))), json!([due, due]));
    says(own(2), &["run_config.json", "active_url_idx", "from 0 to 1"]);
}
