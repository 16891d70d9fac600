//! Who is admitted to a session, and as what.

use serde_json::{Value, json};

use super::kiosk::{Kiosk, add_study};
use crate::{
    stand_in::StandIn,
    support::{Tiltyard, has_webview, text},
};

#[test]
fn nothing_is_stored_before_consent_and_a_wrong_handover_locks_nothing() {
    if !has_webview() {
        return;
    }
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    add_study(&tiltyard, "[[question]]\nid = 'age'\ntext = 'Age?'\nchoices = ['young', 'old']");
    let kiosk = Kiosk::open(&tiltyard, &site, &[]);
    let with = |field: &str, value: Value| {
        let mut handover = kiosk.handover();
        handover[field] = value;
        handover
    };
    let templates = kiosk.form()["templates"].take();
    for (field, value, words) in [
        ("code", json!("P01-AAAA"), "is not a code of `Crates`"),
        ("passphrase", json!("owl"), "6 to 200 characters"),
        ("known_templates", json!(["nothing"]), "no template `nothing`"),
        ("known_templates", templates.clone(), "knows every template"),
        ("earlier_names", json!(["nobody"]), "nobody has made an attempt as `nobody`"),
    ] {
        kiosk.refuses("/handover", with(field, value), 400, words);
    }
    kiosk.refuses("/stage", json!({"task": "0", "mode": "measured"}), 409, "--scripted");

    kiosk.post("/handover", kiosk.handover());
    kiosk.refuses("/kiosk", json!({"command": "start"}), 409, "at this point");
    assert_eq!(kiosk.press("decline"), json!({"screen": "closed", "why": "declined"}));
    kiosk.refuses("/kiosk", json!({"command": "consent"}), 409, "at this point");
    assert_eq!(tiltyard.column("SELECT id FROM participants"), [""; 0]);
    kiosk.unlock();
    assert_eq!(kiosk.form()["frozen"], false);

    let (unknown, known) = templates.as_array().unwrap().split_first().unwrap();
    kiosk.post("/handover", with("known_templates", json!(known)));
    assert_eq!(kiosk.press("consent")["screen"], "questions");
    let answers = |age| json!({"command": "background", "answers": {"age": age}});
    kiosk.refuses("/kiosk", answers("ageless"), 400, "not one of the choices");
    assert_eq!(kiosk.command(answers("old"))["measured_tasks"], 1);
    kiosk.press("proceed");
    kiosk.press("start");
    kiosk.unlock();
    let stored = tiltyard.column("SELECT template || ' ' || ending FROM attempts");
    assert_eq!(stored, [format!("{} interrupted", text(unknown))]);
    assert_eq!(kiosk.form()["frozen"], true);
}

#[test]
fn a_pilot_freezes_nothing_and_one_task_by_a_program_marks_them_for_good() {
    if !has_webview() {
        return;
    }
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    add_study(&tiltyard, "");
    let marks = || tiltyard.column("SELECT pilot || ' ' || scripted FROM participants");
    let kiosk = Kiosk::open_unmarked(&tiltyard, &site, &[]);
    let mut handover = kiosk.handover();
    handover["code"] = kiosk.form()["codes"].as_array().unwrap().last().unwrap()["code"].clone();
    kiosk.post("/handover", handover.clone());
    kiosk.press("consent");
    assert_eq!(marks(), ["1 0"]);
    drop(kiosk);

    let kiosk = Kiosk::open(&tiltyard, &site, &[]);
    kiosk.press("start");
    assert_eq!(marks(), ["1 1"]);
    drop(kiosk);

    let kiosk = Kiosk::open_unmarked(&tiltyard, &site, &[]);
    kiosk.unlock();
    assert_eq!(kiosk.form()["frozen"], false);
    kiosk.post("/handover", handover);
    assert_eq!(kiosk.post("/kiosk", json!({"command": "proceed"}))["scripted"], true);
    assert_eq!(marks(), ["1 1"]);
}
