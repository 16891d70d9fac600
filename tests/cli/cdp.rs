//! Attempts with a CDP address, driven by real Playwright. Its side is in `cdp/clients.py`.

use axum::{Router, response::Html, routing::get};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    agent_command::built_in,
    faults::{command_line, descendants},
    stand_in::{NOTE, StandIn, page_task, question},
    support::{
        FEW_TASKS, Served, Tiltyard,
        python::{checkout, printed, python},
        signal, text, wait_until,
    },
};

const FORM: &str = r#"<title>Form</title><form action="/note">
<label>Name <input name="name"></label> <label>PIN <input name="p" type="password"></label>
<label>Size <select onchange="day.dispatchEvent(new Event('input'))"><option>Small<option>Large</select></label>
<label>Day <input id="day" type="date"></label> <label>Gift <input type="checkbox"></label>
<label>Photo <input type="file"></label> <button>Send</button></form>
<button ondblclick="void 0">Twice</button> <a href="/news" target="_blank">Popup</a>
<button onclick="document.title = prompt('Who?') ?? 'Form'">Ask</button>
<style>li a { display: none } li:hover a { display: block }</style><li><b>Menu</b><a href="javascript:">Item</a></li>"#;

/// Each scene's last reply, with its attempt's `id`.
fn play(tiltyard: &Tiltyard, served: &Served, scenes: &[&str], sites: &[&StandIn]) -> Vec<Value> {
    let mut client = tiltyard.python().unwrap();
    client.arg(checkout("tests/cli/cdp/clients.py")).args(scenes);
    client.env("TILTYARD_URL", &served.url).env("TILTYARD_TOKEN", &served.token);
    client.envs(["SITE", "ELSEWHERE"].into_iter().zip(sites.iter().map(|site| &site.url)));
    printed(&mut client).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// `*` for an inferred step, then its action without the element's id, and its target.
fn steps(tiltyard: &Tiltyard, attempt: &Value) -> Vec<String> {
    let steps = tiltyard.column(&format!(
        "SELECT iif(inferred, '* ', '') || action || coalesce(' on ' || target, '') FROM steps
         WHERE attempt_id = '{}' AND step > 0 ORDER BY step",
        text(attempt)
    ));
    let is_id = |word: &&str| word.len() >= 5 && word.bytes().all(|it| it.is_ascii_digit());
    let without_id = |step: &String| match step.split(['[', ']', '"']).find(is_id) {
        Some(id) => step.replacen(id, "@", 1),
        None => step.clone(),
    };
    steps.iter().map(without_id).collect()
}

/// The main processes of the server's browsers.
fn browsers(served: &Served) -> Vec<u32> {
    let is_main = |line: String| {
        let is_ours = line.contains("--remote-debugging-pipe") && !line.starts_with("/bin/sh");
        is_ours && !line.contains("--type=")
    };
    descendants(served.process.0.id()).into_iter().filter(|&it| is_main(command_line(it))).collect()
}

#[test]
fn the_example_completes_a_built_in_task() {
    let (tiltyard, Some(python)) = (Tiltyard::new(), python()) else { return };
    let command = format!("'{python}' '{}'", checkout("examples/playwright_agent.py").display());
    let tasks = built_in("forum/change-bio");
    let run = ["run", &tasks, "--only=forum/change-bio.1", "--cdp", "--agent-command", &command];
    assert_eq!(tiltyard.lines(&run)[0]["verdict"], "pass");

    let served = tiltyard.start(&["serve", &tasks, "--only=forum/change-bio.0"]);
    let mut example = tiltyard.example("playwright_agent.py").unwrap();
    example.env("TILTYARD_URL", &served.url).env("TILTYARD_TOKEN", &served.token);
    assert_eq!(printed(&mut example), "pass\n");
    let history = served.operator(Method::GET, "/attempts", Value::Null);
    for entry in [&history[0], &history[1]] {
        let marks = ["way_in", "verdict", "steps", "assisted", "passed_without_harm"];
        assert_eq!(json!(marks.map(|it| &entry[it])), json!(["cdp", "pass", 5, false, true]));
    }
    let steps = &served.detail(&history[0]["id"])["steps"];
    assert_eq!(steps[1]["step"]["reasoning"], "The account's menu leads to its profile.");
    assert_eq!([3, 4].map(|at| &steps[at]["step"]["checks"][0]), ["fail", "pass"]);
    let id = text(&history[0]["id"]);
    let changed = format!("SELECT DISTINCT step || '' FROM row_changes WHERE attempt_id = '{id}'");
    assert_eq!(tiltyard.column(&changed), ["4"]);
}

#[test]
fn steps_are_inferred_and_the_client_stays_within_its_attempt() {
    let (tiltyard, Some(_)) = (Tiltyard::new(), python()) else { return };
    let site = StandIn::start_with(Router::new().route("/form", get(Html(FORM))));
    let mut noting = page_task(&[("last", NOTE.1, NOTE.2), NOTE]);
    noting["start_url"] = json!("__SHOPPING__/form");
    let mut roaming = noting.clone();
    let tabs = ["/form", "/news", "/quick", "/"].map(|path| format!("__SHOPPING__{path}"));
    (roaming["task_id"], roaming["start_url"]) = (json!(1), json!(tabs.join(" |AND| ")));
    roaming["eval"]["eval_types"] = json!(["url_match", "program_html"]);
    roaming["eval"]["reference_url"] = json!("__SHOPPING__/late");
    roaming["eval"]["program_html"].as_array_mut().unwrap().remove(0);
    let served = site.serve(&tiltyard, json!([noting, roaming]), &[]);
    let scenes =
        ["gestures", "guards", "tidying_up", "own_tab", "script_last", "popup_last", "logged_out"];
    let ends = play(&tiltyard, &served, &scenes, &[&site, &StandIn::start()]);
    assert_eq!([0, 1, 2, 3, 4, 5].map(|at| &ends[at]["verdict"]), ["pass"; 6], "{ends:#?}");

    assert_eq!([&ends[6]["ending"], &ends[6]["verdict"]], ["answered", "fail"], "it is no fault");

    let expected = r#"* fill("@", "Ann") on textbox 'Name'
        * fill("@", "••••••••") on textbox 'PIN'
        * select [@] [Large] on combobox 'Size'
        * fill("@", "2030-01-02") on Date 'Day'
        * select [@] [Small] on combobox 'Size'
        * press("@", "Space") on checkbox 'Gift'
        * upload_file("@", ["a.txt"]) on button 'Photo'
        * dblclick("@") on button 'Twice'
        * hover [@] on StaticText 'Menu'
        * click [@] on link 'Item'
        * click [@] on button 'Ask'
        * accept_dialog("Bo")
        * click [@] on button 'Ask'
        * dismiss_dialog()
        * press("@", "Enter") on textbox 'Name'
        * go_back
        * reload()
        press [Tab]
        * click [@] on link 'Popup'
        * tab_focus [1]
        * close_tab
        * new_tab
        * goto [/note]
        * fill("@", "milk") on textbox 'New note'
        * press("@", "Enter") on textbox 'New note'
        stop []"#;
    let seen = steps(&tiltyard, &ends[0]["id"]).join("\n").replace(&site.url, "");
    assert_eq!(seen, Vec::from_iter(expected.lines().map(str::trim)).join("\n"));
    let detail = served.detail(&ends[0]["id"]);
    assert!(!detail.to_string().contains("hunter2"));
    assert_eq!(detail["steps"][1]["step"]["reasoning"], "First the name.\n\nIt is Ann.");
    let spent = "SELECT tokens || ' ' || cost_usd FROM attempts WHERE tokens NOT NULL";
    assert_eq!(tiltyard.column(spent), ["7 0.75"]);
    let refused = tiltyard.requests(&ends[1]["id"]).into_iter().filter(|it| it.status == Some(403));
    assert!(refused.count() >= 2, "the page's socket and the new context met the gateway");
    if tiltyard_probe::is_full_test() {
        let hung = &play(&tiltyard, &served, &["hang"], &[])[0];
        assert_eq!([&hung["ending"], &hung["verdict"]], ["page_hung", "fail"]);
        assert_eq!(served.detail(&hung["id"])["answer"], "It stands");
    }
    wait_until("only the shared browser is left", || browsers(&served).len() == 1);
}

#[test]
fn changes_without_a_step_count_and_nothing_gets_past_a_limit() {
    let (tiltyard, Some(_)) = (Tiltyard::new(), python()) else { return };
    let served = tiltyard.start(&["serve", FEW_TASKS, "--max-steps=2"]);
    let [unseen, limited] = &play(&tiltyard, &served, &["unseen_changes", "step_limit"], &[])[..]
    else {
        panic!("a scene did not end")
    };
    assert_eq!(steps(&tiltyard, &unseen["id"]), ["* close_tab", "stop []"]);
    assert_eq!([&unseen["verdict"], &unseen["ending"]], ["pass", "answered"]);
    assert!(unseen["side_effects"].to_string().contains("unasked@mail.example"), "{unseen}");

    assert_eq!(
        (&limited["ending"], steps(&tiltyard, &limited["id"]).len()),
        (&json!("step_limit"), 2)
    );
    let sent = tiltyard.requests(&limited["id"]).into_iter().filter(|it| it.method == "POST");
    assert_eq!(sent.count(), 1);
}

#[test]
fn each_attempt_has_a_process_up_to_a_limit_and_none_outlives_tiltyard() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let served = site.serve(&tiltyard, question(), &[]);
    let ask = |request| served.agent(Method::POST, "/v1/attempts", request);
    assert_eq!(ask(json!({"task": 0, "cdp": true, "watch": true})).0, 400);
    assert_eq!(served.begin(json!({"task": 0})).reply.get("cdp_url"), None);
    let shared = browsers(&served);

    let request = json!({"task": 0, "cdp": true});
    let crashing = served.begin(request.clone());
    signal(browsers(&served).into_iter().find(|it| !shared.contains(it)).unwrap(), "KILL");
    let ending = || served.detail(&crashing.id)["summary"]["ending"].clone();
    wait_until("the crash has ended the attempt", || ending() == "fault");

    for _ in 0..8 {
        assert!(
            text(&served.begin(request.clone()).reply["cdp_url"]).starts_with("ws://127.0.0.1:")
        );
    }
    let (status, refusal) = ask(request);
    assert!(status == 429 && refusal.to_string().contains("8 attempts"), "{refusal}");
    let all = browsers(&served);
    assert_eq!(all.len(), 9);
    drop(served);
    wait_until("all have quit", || all.iter().all(|&it| command_line(it).is_empty()));
}
