//! The Settings page's Agent section.

use crate::{
    app::App,
    chat_mock::{Canned, Mock},
    desktop::Desktop,
    keyring::Keyring,
    support::{FEW_TASKS, Tiltyard},
};

const KEY: &str = "sk-typed-0123456789";
const FORM: &str = "ty-reference-form";

#[test]
fn an_operator_sets_a_model_and_its_key_and_tests_them() {
    let Some(desktop) = Desktop::start() else { return };
    let Some(keyring) = Keyring::start() else { return };
    let model = Mock::start(|request| match request.header("authorization") {
        Some(key) if key.ends_with(KEY) => request.reply("ready"),
        _ => Canned::error(401, "<b>Who</b> are you?"),
    });
    let tiltyard = Tiltyard::new();
    let mut command = tiltyard.command(&[FEW_TASKS]);
    let app = App::start_as(&desktop, command.env("DBUS_SESSION_BUS_ADDRESS", &keyring.bus));
    let within = |selector: &str| format!("{FORM} {selector}");
    desktop.press("ctrl+k");
    app.fill("ty-command-dialog input", "agent's model");
    desktop.press("Return");
    app.see_focus(&within("[name=model]"));

    app.fill(&within("[name=url]"), &model.url);
    app.click(&within(".button"), "Save and test");
    app.see(&within("[role=alert]"), "has no model");
    app.fill(&within("[name=model]"), "small");
    app.click(&within(".toggle"), "Planner");
    app.fill(&within("[name=budget_steps]"), "12");
    app.click(&within(".button"), "Save and test");
    app.see(&within("[role=alert]"), "<b>Who</b> are you?");

    app.fill(&within("[name=key]"), KEY);
    app.click(&within(".button"), "Save and test");
    app.see(&within("[role=status]"), "The model answered");
    app.see(FORM, &format!("The keyring has a key for {}", model.url));
    let saved = std::fs::read_to_string(tiltyard.data().join("settings.toml")).unwrap();
    let table = format!(
        "[agent]\nmodel = \"small\"\nurl = \"{}\"\nwithout = [\"planner\"]\nbudget_steps = 12\n",
        model.url
    );
    assert_eq!(saved.trim_start(), table);

    app.click(&within(".button"), "Forget key");
    app.see(FORM, "The keyring has no key");
}
