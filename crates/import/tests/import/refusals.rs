//! Tables that could be read in two ways, or in none.

use tiltyard_import::{MAX_FILE_BYTES, read_path, read_table};

use crate::HEADER;

#[track_caller]
fn check(table: impl AsRef<[u8]>, parts: &[&str]) {
    let message = read_table("t.csv", table.as_ref()).unwrap_err().to_string();
    for part in parts {
        assert!(message.contains(part), "`{part}` is not in: {message}");
    }
}

#[track_caller]
fn check_rows(rows: &str, parts: &[&str]) {
    check(format!("{HEADER}{rows}"), parts);
}

#[test]
fn every_bad_cell_is_named_with_its_line() {
    check(
        format!("Title\n\n{HEADER}a,agent,1,0.5\n\n\na,robot,2,\n,agent,3,yes,,-4\n"),
        &[
            "5 problems",
            "line 4: `passed` is `0.5`, which is neither a pass nor a failure",
            "line 7: `kind` is `robot`",
            "line 7: `passed` is blank",
            "line 8: `actor` is blank",
            "line 8: `seconds` is `-4`",
        ],
    );
}

#[test]
fn a_time_that_reads_two_ways_is_not_guessed() {
    check_rows("a,agent,1,yes,,\"1,234\"", &["line 2", "`1,234`", "decimals or thousands"]);
    check_rows("a,agent,1,yes,,2:15", &["line 2", "minutes and seconds, or hours and minutes"]);
    check_rows("a,agent,1,yes,,12,5", &["line 2", "7 cells, but the header has 6"]);
}

#[test]
fn columns_must_be_there_once() {
    check("actor,kind,task,pased\na,agent,1,yes", &["line 1", "no column `passed`", "`pased`"]);
    check("actor,kind,task,passed,Passed\n", &["`passed` (column 4) and `Passed` (column 5)"]);
    check("actor,kind,task,success,result\n", &["could each be the column `passed`"]);
    check("a,agent,1,yes\n", &["no header row"]);
    check(HEADER, &["no results"]);
    check(" \n", &["is empty"]);
}

#[test]
fn rows_must_agree() {
    check_rows("a,agent,1,yes\na,human,2,no", &["line 3", "both a human and an agent", "line 2"]);
    check_rows("a,agent,1,yes,x\nb,agent,1,no,y", &["line 3", "`1` is of two templates"]);
    check_rows("Ada,human,1,yes\nada,human,2,no", &["`ada` may be the same actor as `Ada`"]);
    check(
        "actor,kind,task,passed,verdict\na,agent,1,true,fail\na,agent,2,true,undecided",
        &["line 2: `passed` is `true`, but `verdict` is `fail`", "line 3"],
    );
}

#[test]
fn a_stray_quote_swallows_no_rows() {
    let table = "actor,kind,task,passed,note\na,agent,1,yes,\"slow\na,agent,2,no,\n";
    check(table, &["line 2", "quote"]);
    check(format!("{table}a,agent,3,no,\"fast\"\n"), &["line 2", "quote"]);
}

#[test]
fn broken_json_is_named_with_its_line() {
    let good = r#"{"actor": "a", "kind": "agent", "task": 1, "passed": true}"#;
    check(format!("{good}\n{}\n{good}", &good[..30]), &["line 2: is not JSON"]);
    check(format!("[{good},\n3]"), &["line 2: `3` is not an object"]);
    check(good.replace('}', r#", "passed": false}"#), &["`passed` is given twice"]);
}

#[test]
fn a_file_that_is_not_text_says_what_to_do() {
    check(b"PK\x03\x04\x14\0", &[".xlsx", "save the sheet as CSV"]);
    check(b"\xD0\xCF\x11\xE0\xA1", &[".xls", "save the sheet as CSV"]);
    check(b"\x80\x04\x95", &["pickle", "never loaded"]);
    let mixed = [HEADER.as_bytes(), "Zoë,human,1,yes\n".as_bytes(), b"Zo\xEB,human,2,yes"];
    check(mixed.concat(), &["line 3", "not UTF-8"]);
}

#[test]
fn a_file_past_the_limit_is_refused() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(MAX_FILE_BYTES as u64 + 1).unwrap();
    assert!(read_path(file.path()).unwrap_err().to_string().contains("larger than 64 MB"));
}
