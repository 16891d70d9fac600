//! Files give the same hashes and verdicts however they were saved.

use std::fs;

use serde_json::{Value, json};

use crate::{stand_in::question, support::Tiltyard};

/// An id is written `«7»` here. The first form is the plain one.
const FORMS: [fn(&str) -> String; 4] = [
    |text| with_ids(text, "", ""),
    |text| format!("\u{feff}{}", with_ids(text, "", "").replace('\n', "\r\n")),
    |text| {
        format!(
            "\n{}\n\n",
            with_ids(text, "", ".0")
                .replace("\n ", "\n\n ")
                .replace(",\n", ",\n\n")
                .replace("}\n", "}\n\n")
        )
    },
    |text| with_ids(text, "\"", "\""),
];

fn with_ids(text: &str, before: &str, after: &str) -> String {
    text.replace('«', before).replace('»', after)
}

/// The same in every form.
#[track_caller]
fn outcome(of: impl Fn(&Tiltyard, &dyn Fn(&str, &str) -> String) -> Value) -> Value {
    let outcomes = FORMS.map(|form| {
        let tiltyard = Tiltyard::new();
        of(&tiltyard, &|name, text| tiltyard.file(name, form(text)))
    });
    for (index, outcome) in outcomes.iter().enumerate() {
        assert_eq!(outcome, &outcomes[0], "form {index}");
    }
    outcomes[0].clone()
}

/// Its protocol has the suite's hash.
fn study(tiltyard: &Tiltyard, save: &dyn Fn(&str, &str) -> String, suite: &str, id: &str) -> Value {
    let design = format!(
        "name = 'Mugs'\n suite = '{suite}'\n participants = «2»\n attempts_per_task = 1\n \
         consent = '''\nI agree.\nTruly.'''\n [sampling]\n ids = [{id}]\n"
    );
    let added = tiltyard.lines(&["study", "add", &save("study.toml", &design), "--dry-run"]);
    let (hash, protocol) = (&added[0]["hash"], &added[0]["protocol"]);
    assert!(hash.is_string() && protocol["suite_hash"].is_string(), "{added:?}");
    assert_eq!(protocol["design"]["consent"], "I agree.\nTruly.");
    json!([hash, protocol])
}

fn official_tasks_score_alike(mut task: Value, answers: &str) {
    (task["task_id"], task["intent_template_id"]) = (json!("«7»"), json!("«3»"));
    let file = format!("{:#}", json!([task])).replace("\"«", "«").replace("»\"", "»");
    let outcome = outcome(|tiltyard, save| {
        let (tasks, answers) = (save("tasks.json", &file), save("answers.jsonl", answers));
        let scored = tiltyard.lines(&["score", "--tasks", &tasks, "--answers", &answers]);
        json!({"scored": scored, "study": study(tiltyard, save, "tasks.json", "«7»")})
    });
    let verdicts = outcome["scored"].as_array().unwrap().iter().map(|line| &line["verdict"]);
    assert_eq!(Vec::from_iter(verdicts), ["pass", "fail"]);
}

#[test]
fn webarena_tasks_with_their_answers_and_a_study() {
    let line = |answer| format!("{{\"task_id\": «7», \"answer\": \"{answer}\"}}\n");
    official_tasks_score_alike(question(), &["42", "41"].map(line).concat());
}

#[test]
fn verified_tasks_with_their_responses_and_a_study() {
    let response = |n| json!({"task_type": "retrieve", "status": "SUCCESS", "retrieved_data": [n]});
    let task = json!({
        "sites": ["shopping"],
        "start_urls": ["__SHOPPING__"],
        "intent": "How many are there?",
        "eval": [{
            "evaluator": "AgentResponseEvaluator",
            "results_schema": {"type": "array", "items": {"type": "number"}},
            "expected": response(42),
        }],
    });
    let line = |n| format!("{{\"task_id\": «7», \"response\": {}}}\n", response(n));
    official_tasks_score_alike(task, &[42, 41].map(line).concat());
}

#[test]
fn templates_and_a_study() {
    let template = "sites = ['home']\n kind = 'find'\n covers = [«7»]\n \
                    intent = '''\nCount the café's mugs.\nGive a number.'''\n \
                    [[check]]\n answer = 'number'\n value = 12\n";
    let outcome = outcome(|tiltyard, save| {
        fs::create_dir(tiltyard.data().with_file_name("suite")).unwrap();
        let listed =
            tiltyard.lines(&["tasks", "list", "--tasks", &save("suite/mugs.toml", template)]);
        json!({"listed": listed, "study": study(tiltyard, save, "./suite", "'home/mugs.0'")})
    });
    assert_eq!(outcome["listed"][0]["intent"], "Count the café's mugs.\nGive a number.");
}

#[test]
fn results_tables() {
    let csv = "actor,kind,task,passed,seconds\nZoë,human,«7»,yes,\nZoë,human,«8»,no,\n";
    let line = |task, passed| {
        format!(
            "{{\"actor\": \"Zoë\", \"kind\": \"human\", \"task\": «{task}», \"passed\": {passed}}}\n"
        )
    };
    for table in [csv.to_owned(), line(7, true) + &line(8, false)] {
        let outcome = outcome(|tiltyard, save| {
            let imported = tiltyard.lines(&["import", "results", &save("results.txt", &table)]);
            json!({"id": imported[0]["id"], "actors": tiltyard.lines(&["report"])[0]["actors"]})
        });
        let actor = &outcome["actors"][0];
        assert_eq!(json!([actor["name"], actor["n"], actor["passed"]]), json!(["Zoë", 2, 1]));
        assert!(outcome["id"].is_string());
    }
}
