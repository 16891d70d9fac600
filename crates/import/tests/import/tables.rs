//! Tables as people save them.

use tiltyard_import::read_table;
use tiltyard_model::{ActorKind, Verdict};

use crate::{HEADER, lines, read};

const CLEAN: &str =
    "actor,kind,task,passed,template,seconds\nZoë,human,12,true,7,61.5\nbot,agent,13,false,7,\n";

#[track_caller]
fn check_like_clean(table: impl AsRef<[u8]>) {
    let batch = read(table);
    assert_eq!(lines(&batch), ["Zoë|Human|12|Pass|7|61500", "bot|Agent|13|Fail|7|"]);
    assert_eq!(batch.id(), read(CLEAN).id());
}

#[test]
fn any_usual_separator_is_found() {
    for separator in [",", ";", "\t", "|", " , "] {
        check_like_clean(CLEAN.replace(',', separator));
    }
    check_like_clean(format!("sep=~\r\n{}", CLEAN.replace(',', "~")));
    check_like_clean(CLEAN.replace(',', ";").replace("61.5", "61,5"));
}

#[test]
fn any_usual_encoding_and_line_end_is_read() {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(bytes));
    let marked = format!("\u{feff}{}", CLEAN.replace('\n', "\r\n"));
    check_like_clean(&marked);
    check_like_clean(utf16(&marked, u16::to_le_bytes));
    check_like_clean(utf16(&marked, u16::to_be_bytes));
    check_like_clean(utf16(CLEAN, u16::to_le_bytes));
    check_like_clean(CLEAN.replace('\n', "\r"));
    check_like_clean(CLEAN.replace('ë', "e\u{308}"));

    let windows = Vec::from_iter(CLEAN.chars().map(|c| c as u8));
    check_like_clean(&windows);
    assert_eq!(read(windows).notes, ["It is not UTF-8, so it was read as Windows-1252."]);
}

#[test]
fn titles_blank_rows_and_repeated_headers_are_skipped() {
    check_like_clean(format!("Results, by actor and task\n\n,,,\n{CLEAN}\n,,,,,\n\n"));
    check_like_clean(format!("[Draft] results\n{CLEAN}# checked\n"));
    check_like_clean(CLEAN.replace("\nbot", &format!("\n{HEADER}bot")));
}

#[test]
fn headers_and_values_may_be_written_otherwise() {
    check_like_clean(
        ",Notes, Task ID ,PASSED?,Kind,Actor,Time (s),Template\n\
         0,\"slow,\nbut right\",12.0,YES, Human , \"Zoë\",0:01:01.5,7.0\n\
         1,,13.0,0.0,AGENT,bot,n/a,7\n",
    );
    check_like_clean(
        "| actor | kind | task | passed | template | seconds |\n|---|---|--:|---|---|---|\n\
         | Zoë | human | 12 | ✓ | 7 | 61.5 s |\n| bot | agent | 13 | ✗ | 7 | - |\n",
    );
}

#[test]
fn json_lines_and_arrays_are_tables_too() {
    let first = r#"{"actor": "Zoë", "kind": "human", "task": 12, "passed": true, "template": 7, "seconds": 61.5}"#;
    let second = r#"{"Task": "13", "actor": "bot", "passed": 0.0, "kind": "agent", "template": 7.0, "seconds": NaN, "log": [1]}"#;
    check_like_clean(format!("{first}\n\n{second}\n"));
    check_like_clean(format!("\u{feff}[\n{first},\n{second}]"));
    check_like_clean(format!("# Results\n```json\n{first}\n// The agent\n{second}\n```\n"));
}

#[test]
fn verdicts_have_many_spellings() {
    let spellings = [
        (Verdict::Pass, &["TRUE", "yes", "1", "1.0", "\"1,0\"", "PASS", "Passed", "WAHR"][..]),
        (Verdict::Fail, &["False", "no", "0", "0.00", "FAIL", "failed"]),
        (Verdict::Undecided, &["Undecided"]),
    ];
    for (verdict, words) in spellings {
        for word in words {
            assert_eq!(
                read(format!("{HEADER}a,agent,1,{word}")).results[0].verdict,
                verdict,
                "{word}"
            );
        }
    }
}

#[test]
fn a_columns_other_numbers_tell_its_decimal_mark() {
    let times = |separator: &str, cells: &[&str]| {
        let rows: String =
            cells.iter().map(|cell| format!("a;agent;1;yes;;\"{cell}\"\n")).collect();
        let batch =
            read(format!("{}{}", HEADER.replace(',', separator), rows.replace(';', separator)));
        Vec::from_iter(batch.results.iter().map(|it| it.elapsed_ms.unwrap()))
    };
    assert_eq!(times(";", &["1,234", "2,5", "1.234,5"]), [1234, 2500, 1_234_500]);
    assert_eq!(times(",", &["1.234", "1,234.5", "1e2"]), [1234, 1_234_500, 100_000]);
}

#[test]
fn ids_that_are_not_whole_numbers_are_kept() {
    let ids = ["1.10", "007", "refund.0", "1e3"];
    let rows: String = ids.iter().map(|id| format!("a,agent,{id},yes\n")).collect();
    assert_eq!(
        Vec::from_iter(read(format!("{HEADER}{rows}")).results.iter().map(|it| it.task.clone())),
        ids
    );
}

#[test]
fn an_exports_apostrophes_are_taken_off_and_no_others() {
    let names = [
        ("'=1+1", "=1+1"),
        ("'007", "007"),
        ("a;'@b", "a;@b"),
        ("''a'", "'a'"),
        ("'t Hart", "'t Hart"),
        ("a, \"\"b\"\"", "a, \"b\""),
    ];
    for (written, name) in names {
        assert_eq!(read(format!("{HEADER}\"{written}\",agent,1,yes")).results[0].actor.name, name);
    }
}

#[test]
fn an_export_keeps_its_suites_its_undecided_and_its_scripted_attempts_apart() {
    let table = "actor,kind,task,passed,verdict,suite,suite_hash,scripted\n\
                 a,agent,1,false,undecided,shop,aa,false\nP1,human,1,true,pass,shop,bb,true\n";
    let batches = read_table("t.csv", table.as_bytes()).unwrap();
    assert_eq!(Vec::from_iter(batches.iter().map(|it| it.suite_hash.as_str())), ["aa", "bb"]);
    assert_eq!(batches[0].results[0].verdict, Verdict::Undecided);
    assert_eq!(batches[1].results[0].actor.kind, ActorKind::Agent);
}

#[test]
fn suites_that_are_only_named_are_not_pooled() {
    let table = "actor,kind,task,passed,suite\na,agent,1,yes,Classic\na,agent,2,no,visual\na,agent,3,no,classic";
    let batches = read_table("t.csv", table.as_bytes()).unwrap();
    let sizes = Vec::from_iter(batches.iter().map(|it| (it.suite.as_str(), it.results.len())));
    assert_eq!(sizes, [("Classic", 2), ("visual", 1)]);
}

#[test]
fn the_id_ignores_the_order_of_rows_but_no_verdict() {
    let (first, second) = ("a,agent,1,yes\n", "a,agent,2,no\n");
    let id = |rows: [&str; 2]| read(format!("{HEADER}{}", rows.concat())).id();
    assert_eq!(id([first, second]), id([second, first]));
    assert_ne!(id([first, second]), id([first, "a,agent,2,yes\n"]));
}

#[test]
fn notes_name_the_columns_that_stood_in_or_were_not_read() {
    assert_eq!(
        read("actor,kind,task,Success,minutes\na,agent,1,yes,3").notes,
        ["The column `Success` was read as `passed`.", "Columns that were not read: `minutes`."]
    );
}
