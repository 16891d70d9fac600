//! A check as a checkpoint is reached by what passes the check, and not at the start.

use tiltyard_host::Footstep;
use tiltyard_suggest::rows::as_checkpoint;

use super::*;

#[test]
fn each_form_of_expected_rows_becomes_a_query_that_holds() {
    let done = "INSERT INTO shop_subscribers VALUES (NULL, 'o''hara@x.test', '2026-03-18'); DELETE FROM shop_wishes";
    let own = "FROM shop_subscribers WHERE email = :email";
    let cases = [
        json!({ "query": format!("SELECT email {own}"), "rows": [["{{email}}"]] }),
        json!({ "query": format!("SELECT email {own} -- mine"), "fresh": format!("SELECT email {own} -- mine\nUNION ALL SELECT :email") }),
        json!({ "query": format!("SELECT count(*) {own};"), "fresh": format!("SELECT count(*) + 1 {own}") }),
        json!({ "query": "SELECT id FROM shop_wishes", "rows": [] }),
    ];
    let head = "sites = ['shop']\nkind = 'change'\nintent = 'Do it.'\n[[draw]]\nname = 'email'\nvalues = [\"o'hara@x.test\"]\n";
    for check in cases {
        let mut draft = Document::parse(head).unwrap();
        draft.apply(&[Edit::Push { path: path!["check"], value: check.clone() }]).unwrap();
        let value = as_checkpoint(&check, &made(&WORLD, draft.text()).0.checks[0], true).unwrap();
        draft.apply(&[Edit::Push { path: path!["checkpoint"], value }]).unwrap();
        let (task, rubric) = made(&WORLD, draft.text());
        let is_reached = |sql| {
            let trail = [Footstep { url: String::new(), changes: after(&WORLD, sql).1 }];
            WORLD.conduct(&task, &rubric, &[], &trail).unwrap().checkpoints[0].reached
        };
        assert!(is_reached(done) && !is_reached("DELETE FROM shop_cards"), "{}", draft.text());
    }
}

#[test]
fn a_check_that_needs_each_instances_fresh_rows_is_no_checkpoint() {
    let check = json!({ "query": "SELECT count(*) FROM shop_wishes", "fresh": "SELECT count(*) - 1 FROM shop_wishes" });
    let mut draft = Document::parse(&accepted(&[])).unwrap();
    draft.apply(&[Edit::Push { path: path!["check"], value: check.clone() }]).unwrap();
    let (task, _) = made(&WORLD, draft.text());
    assert_eq!(as_checkpoint(&check, &task.checks[0], true), None);
    assert!(as_checkpoint(&check, &task.checks[0], false).is_some());
}
