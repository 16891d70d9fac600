//! `merge`, `export results`, and a study's progress, exclusions and withdrawals.

mod laptop;

use std::fs;

use reqwest::Method;
use serde_json::{Value, json};

use self::laptop::{Laptop, STUDY, code, holds, mark};
use crate::support::{FEW_TASKS, Tiltyard, send, text};

/// Seat 2 rushes the first task, and seat 1 idles in the second. Seat 3 is scripted.
fn two_laptops() -> [Laptop; 2] {
    let [first, second] = [600, 600].map(Laptop::new);
    first.sit(0, false, [(true, 100, 0), (true, 50, 0)]);
    first.sit(1, false, [(true, 140, 0), (false, 30, 90)]);
    second.sit(2, false, [(false, 12, 0), (true, 70, 0)]);
    second.sit(3, true, [(true, 10, 0), (true, 10, 0)]);
    [first, second]
}

fn exported(from: &Tiltyard) -> String {
    let file = from.file("results.zip", "");
    from.lines(&["export", "results", "--study", STUDY, "--out", &file]);
    file
}

fn progress(tiltyard: &Tiltyard) -> Value {
    tiltyard.lines(&["study", "progress", STUDY]).remove(0)
}

fn pick(object: &Value, fields: &str) -> Value {
    fields.split(' ').map(|field| object[field].clone()).collect()
}

/// People's attempts in the report, and how many passed.
fn reported(tiltyard: &Tiltyard) -> [u64; 2] {
    let report = tiltyard.lines(&["report"]).remove(0);
    let codes = [0, 1, 2, 3].map(|seat| json!(code(seat)));
    let actors = report["actors"].as_array().unwrap().iter();
    let people = actors.filter(|it| it["kind"] == "human" && codes.contains(&it["name"]));
    ["n", "passed"].map(|field| people.clone().map(|it| it[field].as_u64().unwrap()).sum())
}

#[test]
fn folders_and_files_merge_in_any_order_and_any_number_of_times() {
    let [first, second] = two_laptops();
    let (file, [one_way, other_way]) = (exported(&second), [(); 2].map(|()| Tiltyard::new()));

    let tried = one_way.lines(&["merge", "--dry-run", &first.folder(), &file]).remove(0);
    assert_eq!(one_way.column("SELECT id FROM attempts"), [""; 0]);
    let merged = one_way.lines(&["merge", &first.folder(), &file]).remove(0);
    assert_eq!(merged["sources"], tried["sources"]);
    let added =
        [0, 1].map(|at| pick(&merged["sources"][at], "studies participants attempts files"));
    assert_eq!(json!(added), json!([[1, 2, 4, 2], [0, 2, 4, 2]]));

    for source in [second.folder(), exported(&first), file] {
        other_way.lines(&["merge", &source]);
    }
    assert_eq!(progress(&one_way), progress(&other_way));
    assert_eq!([reported(&one_way), reported(&other_way)], [[6, 4]; 2]);
    let again = one_way.lines(&["merge", &exported(&other_way)]).remove(0);
    assert_eq!(again["sources"][0]["changed"], false);
}

#[test]
fn one_bad_source_stops_the_whole_merge_and_is_named() {
    let [here, sound] = two_laptops();
    let (before, other) = (progress(&here), Laptop::new(60));
    let whole = fs::read(exported(&sound)).unwrap();
    let mut flipped = whole.clone();
    flipped[500] ^= 0xff;
    let empty_zip = [&b"PK\x05\x06"[..], &[0; 18]].concat();
    for (source, problem) in [
        (other.folder(), "study `Baseline` has a different protocol"),
        (exported(&other), "`time_limit_seconds`: 60 there, 600 here"),
        (here.file("cut.zip", &whole[..whole.len() / 2]), "was not copied whole"),
        (here.file("flipped.zip", flipped), "tiltyard.db cannot be unpacked"),
        (here.file("photos.zip", empty_zip), "has no tiltyard.db"),
        (here.file("table.csv", "actor,task\nA,1\n"), "not a Tiltyard database"),
        (here.file("empty", ""), "not a Tiltyard database"),
    ] {
        let ran = here.run(&["merge", &sound.folder(), &source]);
        ran.refused(2, &[&source, problem, "Nothing was merged"]);
    }
    assert_eq!(progress(&here), before);
    assert!(!holds(&here.data(), &mark(2)));

    let thesis = here.file("thesis.tex", "Chapter 1");
    here.run(&["export", "results", "--out", &thesis]).refused(2, &["not a results file"]);
    assert_eq!(fs::read_to_string(thesis).unwrap(), "Chapter 1");
}

#[test]
fn rushed_and_idle_attempts_are_flagged_and_excluded_only_with_a_reason() {
    let [here, there] = two_laptops();
    here.lines(&["merge", &there.folder()]);
    let totals = "finished scripted excluded counted_attempts wanted_attempts flagged_attempts";
    let seen = progress(&here);
    assert_eq!(pick(&seen["totals"], totals), json!([3, 1, 0, 6, 8, 2]));
    let mugs = pick(&seen["tasks"][0], "id counted passed median_ms scripted");
    assert_eq!(mugs, json!(["mugs", 3, 2, 100_000, 1]));
    let flag = |who: usize, at: usize| &seen["participants"][who]["attempts"][at]["flag"]["why"];
    assert_eq!(flag(2, 0), "Ended in 12.0 s, where the median of 2 others is 120.0 s");
    assert_eq!(flag(1, 1), "Idle or out of focus for 90.0 s of 120.0 s");

    let exclude =
        |who: &str, rest: &[&str]| here.run(&[&["study", "exclude", STUDY, who], rest].concat());
    exclude(&code(2), &["--reason", " "]).refused(2, &["give a reason"]);
    exclude(&code(2), &["--reason=x", "--attempt=jugs"]).refused(2, &["no attempt", "jugs"]);
    exclude(&code(2), &["--reason=x", "--undo"]).refused(2, &["is not excluded"]);
    exclude(&code(5), &["--reason=x"]).refused(2, &["merge its results first"]);
    assert_eq!(exclude(&code(2).to_lowercase(), &["--attempt=mugs", "--reason=Rushed"]).code, 0);
    assert_eq!(exclude(&code(1), &["--reason=Had seen the answers"]).code, 0);
    let seen = progress(&here);
    assert_eq!(pick(&seen["totals"], totals), json!([2, 1, 1, 3, 8, 0]));
    assert_eq!((&seen["codes_to_hand_out"], reported(&here)), (&json!([code(5), code(7)]), [3, 3]));

    there.lines(&["merge", &here.folder()]);
    there.lines(&["study", "exclude", STUDY, &code(1), "--undo", "--reason=A mix-up"]);
    here.lines(&["merge", &there.folder()]);
    let record = &progress(&here)["participants"][1]["exclusions"];
    let record = [0, 1].map(|at| pick(&record[at], "excluded reason"));
    assert_eq!(json!(record), json!([[true, "Had seen the answers"], [false, "A mix-up"]]));
    assert_eq!(reported(&here), [5, 4]);
}

#[test]
fn a_withdrawal_leaves_no_byte_and_travels_with_every_merge() {
    let [here, there] = two_laptops();
    let (earlier, code) = (exported(&there), code(2));
    let is_in = |laptop: &Laptop| [&mark(2), &code].map(|text| holds(&laptop.data(), text));
    here.lines(&["merge", &earlier]);
    here.run(&["study", "withdraw", STUDY, &code]).refused(2, &["2 attempts", "--yes"]);
    assert_eq!(is_in(&here), [true; 2]);

    assert_eq!(here.lines(&["study", "withdraw", STUDY, &code, "--yes"])[0]["attempts"], 2);
    assert_eq!(is_in(&here), [false; 2]);
    let ran = here.run(&["merge", &earlier, &there.folder()]);
    assert!(ran.stderr.contains("still holds 1 participant who withdrew"), "{ran:#?}");
    assert_eq!((is_in(&here), reported(&here)), ([false; 2], [4, 3]));

    assert_eq!(there.lines(&["merge", &exported(&here)])[0]["erased"], 1);
    assert_eq!((is_in(&there), holds(&there.data(), &mark(3))), ([false; 2], true));
    assert_eq!(progress(&there)["totals"]["withdrawn"], 1);
}

#[test]
fn an_exported_table_neither_doubles_people_nor_outlasts_their_withdrawal() {
    let [_, there] = two_laptops();
    let tables = there.data().with_file_name("tables").display().to_string();
    there.lines(&["export", "tables", "--out", &tables]);
    let import = ["import", "results", &format!("{tables}/attempts.csv")];
    let [merged, bystander] = [(); 2].map(|()| Tiltyard::new());
    merged.lines(&import);
    bystander.lines(&import);
    merged.lines(&["merge", &there.folder()]);
    assert_eq!([reported(&merged), reported(&bystander)], [[2, 1]; 2]);

    merged.lines(&["study", "withdraw", STUDY, &code(2), "--yes"]);
    let again = merged.run(&import);
    assert!(again.stderr.contains("who have withdrawn were skipped: 2"), "{again:#?}");
    merged.lines(&["merge", &bystander.data().display().to_string()]);
    bystander.lines(&["merge", &merged.data().display().to_string()]);
    for folder in [&merged, &bystander] {
        assert_eq!((reported(folder), holds(&folder.data(), &code(2))), ([0, 0], false));
    }
}

#[test]
fn two_people_who_were_given_one_code_stay_two() {
    let [here, there] = [600, 600].map(Laptop::new);
    here.sit(0, false, [(true, 100, 0); 2]);
    there.sit(0, false, [(false, 100, 0); 2]);
    here.lines(&["merge", &there.folder()]);
    let people = &here.lines(&["report"])[0]["analysis"]["suites"][0]["cohorts"][0]["estimate"];
    assert_eq!(pick(people, "n passed actors"), json!([4, 2, 2]));
}

#[test]
fn the_operator_does_the_same_over_http_and_an_agent_cannot() {
    let [here, there] = two_laptops();
    let served = here.start(&["serve", FEW_TASKS]);
    let upload = served.as_operator(Method::POST, "/merges/file?name=second.zip");
    let (_, merged) = send(upload.body(fs::read(exported(&there)).unwrap()), Value::Null);
    assert_eq!(pick(&merged["sources"][0], "source attempts"), json!(["second.zip", 4]));

    let path = format!("/progress/{STUDY}");
    let exclusion = json!({"participant": code(0), "excluded": true, "reason": "Unwell"});
    served.operator(Method::POST, &format!("{path}/exclusions"), exclusion);
    let reply = served.as_operator(Method::GET, &path).send().unwrap();
    assert_eq!(reply.headers()["cache-control"], "no-store");
    let seen: Value = reply.json().unwrap();
    assert_eq!(seen["totals"]["excluded"], 1);

    let who = format!("{path}/participants/{}", text(&seen["participants"][2]["id"]));
    assert_eq!(served.agent(Method::DELETE, &format!("/v1/operator{who}"), Value::Null).0, 403);
    assert_eq!(served.operator(Method::DELETE, &who, Value::Null)["warnings"], json!([]));
    assert!(!holds(&here.data(), &mark(2)), "even while Tiltyard runs");
    let again = served.operator(Method::POST, "/merges", json!({"paths": [there.folder()]}));
    assert_eq!(again["sources"][0]["still_holds_withdrawn"], 1);
}
