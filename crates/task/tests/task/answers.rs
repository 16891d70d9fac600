use tiltyard_task::{Problems, read_answers};

use crate::{as_people_save_it, saved, says};

type Entry = (String, Option<String>, Option<String>);

fn read(content: impl AsRef<[u8]>) -> Result<Vec<Entry>, Problems> {
    let (_folder, path) = saved("answers.jsonl", content);
    Ok(read_answers(&path)?.into_iter().map(|line| (line.task_id, line.answer, line.url)).collect())
}

#[test]
fn every_spelling_reads_the_same() {
    let lines = r#"{"task_id": 3, "answer": "Café"}
{"task_id": "4", "answer": 12.50, "url": "http://h/", "score": 1}
{"task_id": 5.0, "answer": null}"#;
    let expected = [
        ("3".to_owned(), Some("Café".to_owned()), None),
        ("4".to_owned(), Some("12.50".to_owned()), Some("http://h/".to_owned())),
        ("5".to_owned(), None, None),
    ];
    for text in [lines.to_owned(), format!("[{}]", lines.replace('\n', ",\n"))] {
        for content in as_people_save_it(&text) {
            assert_eq!(read(content).unwrap(), expected);
        }
    }
}

#[test]
fn every_bad_line_is_named() {
    let text = r#"{"task_id": 1, "answer": "cut"

{"task": 2}
{"task_id": 3.5}
{"task_id": 4, "answer": ["a"]}
{"task_id": 5, "Answer": "a"}
{"task_id": 6, "response": {}}
nonsense"#;
    says(
        read(text),
        &[
            "7 problems",
            "answers.jsonl, line 1: is not valid JSON",
            "line 3, field `task_id`: is missing",
            "line 4, field `task_id`: must be a whole number or text, not 3.5",
            "line 5, task `4`, field `answer`: must be text, not a list",
            "rename `Answer` to `answer`",
            "Verified responses are not supported",
            "line 8: is not valid JSON",
        ],
    );
}

#[test]
fn unreadable_files_say_why() {
    says(read("```json\n{\"task_id\": 1}"), &["line 1", "Markdown fence"]);
    says(read("\n{\"task_id\": 1, \"answer\": NaN}"), &["line 2", "write `null`"]);
    says(read(" \n"), &["holds no answers"]);
    says(read(b"{}\n{\"answer\": \"caf\xe9\"}"), &["line 2: is not UTF-8"]);
    says(read_answers("no/such/file".as_ref()), &["no/such/file: cannot be read"]);
    let (_folder, path) = saved("large.jsonl", "");
    std::fs::File::create(&path).unwrap().set_len(65 << 20).unwrap();
    says(read_answers(&path), &["larger than 64 MB"]);
}
