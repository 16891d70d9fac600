//! Saving a draft, in a folder that others change too.

use std::{
    fs::{self, Permissions},
    io::{BufRead, BufReader},
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
};

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    authoring::{Author, Draft},
    support::{FEW_TASKS, Tiltyard, text},
};

const ORDERS: &str = "# Mine.\nsites = [\"shop\"]\nkind = \"navigate\"\nintent = \"Show my orders.\"\n\n\
    [[check]]\nurl = \"/account/orders\" # any page\n";

fn read(path: &Path) -> String {
    fs::read_to_string(path).unwrap()
}

fn reword(draft: &Draft, intent: &str) -> Value {
    draft.edit(json!([{ "op": "set", "path": ["intent"], "value": intent }]))
}

#[track_caller]
fn save(draft: &Draft) -> PathBuf {
    let view = draft.post("/save", json!({}));
    assert_eq!(view["saving"], "saved");
    text(&view["path"]).into()
}

#[track_caller]
fn is_not_saved(draft: &Draft, wish: Value, words: &str) {
    let (_, why) = draft.refused(Method::POST, "/save", wish);
    assert!(why.contains(words), "{why}");
}

#[test]
fn a_save_goes_to_the_authors_folder_and_replaces_no_stranger() {
    let tiltyard = Tiltyard::new();
    let (home, mut command) =
        (tiltyard.data().with_file_name("home"), tiltyard.command(&["serve", FEW_TASKS]));
    command.env("HOME", &home);
    let author = Author { served: Tiltyard::start_as(command), tiltyard };
    let choose = |folder: &str| author.attempt(Method::PUT, "/folder", json!({ "folder": folder }));
    assert_eq!(choose("").1["folder"], json!(author.tiltyard.data().join("my-tasks")));
    let builtin = concat!(env!("CARGO_MANIFEST_DIR"), "/../tasks/mine");
    for wrong in ["mine", builtin, &author.tiltyard.file("file", "")] {
        assert_eq!(choose(wrong).0, 400, "{wrong}");
    }
    let folder = home.join("mine");
    assert_eq!(choose("~/mine").1["folder"], json!(folder));

    let draft = author.written(&ORDERS.replace("url", "urll"));
    is_not_saved(&draft, json!({ "despite_flags": true }), "did you mean `url`");
    draft.set_text(&ORDERS.replace("/account/orders", "/"));
    is_not_saved(&draft, json!({}), "flagged");
    assert!(!folder.exists());
    draft.post("/save", json!({ "despite_flags": true }));
    assert_eq!(draft.set_text(ORDERS)["saving"], "changed");
    let first = save(&draft);
    assert_eq!((&first, read(&first)), (&folder.join("shop/show-orders.toml"), ORDERS.into()));

    let twin = author.written(&ORDERS.replace("Mine", "Another"));
    assert_eq!(twin.view()["name"], "show-orders-2");
    fs::write(folder.join("loose.toml"), ORDERS).unwrap();
    for name in ["show-orders", "loose"] {
        twin.put("/settings", json!({ "name": name }));
        is_not_saved(&twin, json!({ "replace": true }), "is there already");
    }
    assert_eq!(read(&first), ORDERS);

    author.served.operator(Method::PUT, "/suite", json!({ "source": folder, "seed": "0" }));
    draft.put("/settings", json!({ "name": "my orders" }));
    assert_eq!((save(&draft), first.exists()), (folder.join("shop/my-orders.toml"), false));
    let tasks = author.served.operator(Method::GET, "/tasks", Value::Null);
    let ids = Vec::from_iter(tasks.as_array().unwrap().iter().map(|task| text(&task["id"])));
    assert_eq!(ids, ["shop/loose.0", "shop/my-orders.0"]);
    assert_eq!(author.begin(json!({ "from": "task", "task": ids[1] })).id, draft.id);
}

#[test]
fn outside_edits_are_picked_up_and_a_conflict_overwrites_nothing() {
    let author = Author::new();
    let on_windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let saying = |intent: &str| ORDERS.replace("Show my orders.", intent);
    let file = PathBuf::from(author.tiltyard.file("real.toml", on_windows(ORDERS)));
    let link = file.with_file_name("orders.toml");
    symlink("real.toml", &link).unwrap();
    let draft = author.begin(json!({ "from": "file", "path": link }));
    assert_eq!((&draft.view()["toml"], &draft.view()["saving"]), (&json!(ORDERS), &json!("saved")));

    // The stream's first event does not say that the watching has begun, so the file changes on.
    let stream = author.served.as_operator(Method::GET, "/events").send().unwrap();
    let listener = std::thread::spawn(|| {
        BufReader::new(stream).lines().map_while(Result::ok).any(|line| line.contains("\"author\""))
    });
    crate::support::wait_until("the pages are told", || {
        fs::write(&file, on_windows(&saying("Theirs."))).unwrap();
        listener.is_finished()
    });
    assert!(listener.join().unwrap());
    assert_eq!(draft.view()["template"]["intent"], "Theirs.");

    fs::set_permissions(&file, Permissions::from_mode(0o440)).unwrap();
    reword(&draft, "Ours.");
    is_not_saved(&draft, json!({}), "read-only");
    fs::set_permissions(&file, Permissions::from_mode(0o640)).unwrap();
    save(&draft);
    assert_eq!(read(&file), on_windows(&saying("Ours.")));
    assert!(link.is_symlink() && file.metadata().unwrap().permissions().mode() & 0o777 == 0o640);

    let quarrel = |ours: &str, theirs: &str| {
        reword(&draft, ours);
        fs::write(&file, saying(theirs)).unwrap();
        let view = draft.view();
        assert_eq!(
            (&view["saving"], &view["file_toml"]),
            (&json!("conflict"), &json!(saying(theirs)))
        );
        is_not_saved(&draft, json!({}), "nothing was written");
        assert_eq!((read(&file), &view["toml"]), (saying(theirs), &json!(saying(ours))));
    };
    quarrel("Kept.", "Taken.");
    assert_eq!(draft.post("/undo", Value::Null)["toml"], saying("Taken."));
    assert_eq!(draft.post("/undo", Value::Null)["toml"], saying("Kept."));
    quarrel("One.", "Two.");
    assert_eq!(draft.post("/reload", Value::Null)["toml"], saying("Two."));
    assert_eq!(draft.post("/undo", Value::Null)["toml"], saying("One."));
    quarrel("Three.", "Four.");
    let backup = text(&draft.post("/save", json!({ "replace": true }))["backup"]);
    assert_eq!((read(&file), read(backup.as_ref())), (saying("Three."), saying("Four.")));

    fs::remove_file(&file).unwrap();
    assert_eq!(draft.view()["saving"], "gone");
    assert_eq!((save(&draft), read(&file)), (link.clone(), saying("Three.")));
    quarrel("Five.", "Six.");
    draft.post("/save", json!({ "save_as": "ours" }));
    assert_eq!(
        (read(&link), read(&file.with_file_name("ours.toml"))),
        (saying("Six."), saying("Five."))
    );
    author.call(Method::DELETE, &draft.path(""), Value::Null);
    assert!(file.with_file_name("ours.toml").exists());
}
