//! A disk that fills up in mid-session.

use serde_json::json;

use super::kiosk::{ANSWER, Kiosk, add_study, answer};
use crate::{
    small_disk::{SmallDisk, has_own_mounts},
    stand_in::StandIn,
    support::{Tiltyard, has_webview},
};

#[test]
fn a_full_disk_costs_a_participant_one_task_and_another_stands_in() {
    if !(has_webview() && has_own_mounts()) {
        return;
    }
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let disk = SmallDisk::mount(&tiltyard.data());
    add_study(&tiltyard, "");
    let kiosk = Kiosk::open(&tiltyard, &site, &[]);
    kiosk.arrive();
    kiosk.press("start");
    disk.fill(0);
    let finish = json!({"command": "finish", "finish": answer(ANSWER)});
    kiosk.refuses("/kiosk", finish, 500, "the disk is full");

    disk.make_room();
    let ready = kiosk.screen();
    assert_eq!(json!([ready["lost"], ready["replacement"]]), json!(["interrupted", true]));
    kiosk.press("start");
    kiosk.finish(answer(ANSWER));
    let verdicts = "SELECT verdict FROM trials JOIN attempts ON id = attempt_id ORDER BY position";
    assert_eq!(tiltyard.column(verdicts), ["undecided", "pass"]);
}
