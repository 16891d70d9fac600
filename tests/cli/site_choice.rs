//! Which built-in sites a suite gets, and where the home site is.

use std::fs;

use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    stand_in::{StandIn, question},
    support::{FEW_TASKS, Tiltyard, text},
};

#[test]
fn a_built_in_task_reaches_the_home_site_with_a_scratchpad_of_its_own() {
    let tiltyard = Tiltyard::new();
    let served = tiltyard.start(&["serve", FEW_TASKS]);
    let [mut writer, mut other] =
        [(); 2].map(|()| served.begin(json!({"task": "shop/open-orders.0"})));
    writer.step("goto [http://home.test/]");
    assert!(writer.tree().contains("shop.test") && !writer.tree().contains("forum.test"));
    writer.on("link 'Scratchpad", "click [@]");
    writer.on("textbox", "type [@] [quince jam] [0]");
    writer.on("button 'Save", "click [@]");
    for (attempt, has_note) in [(&mut writer, true), (&mut other, false)] {
        attempt.step("goto [http://home.test/scratchpad.html]");
        assert_eq!(attempt.tree().contains("quince jam"), has_note, "{}", attempt.tree());
    }
    assert_eq!(writer.step("stop []")["side_effects"], json!([]));
    let sites = &served.detail(&writer.id)["conditions"]["sites"];
    assert_eq!(
        *sites,
        json!([{"name": "shop", "version": "seed 0, shop r1", "shared_state": false}])
    );
}

#[test]
fn the_home_site_stands_in_for_webarenas_unless_that_is_attached() {
    let (tiltyard, site, own) = (Tiltyard::new(), StandIn::start(), StandIn::start());
    let served = site.serve(&tiltyard, question(), &[]);
    let mut attempt = served.begin(json!({"task": 0}));
    assert_eq!(attempt.step("goto [http://localhost:4399/]")["error"], Value::Null);
    assert!(attempt.tree().contains(site.url.trim_start_matches("http://")), "{}", attempt.tree());
    attempt.on("link 'Calculator", "click [@]");
    assert_eq!(attempt.step("stop [42]")["verdict"], "pass");

    let served = site.serve(&tiltyard, question(), &[&format!("--site=homepage={}", own.url)]);
    let mut attempt = served.begin(json!({"task": 0}));
    attempt.step(&format!("goto [{}/]", own.url));
    assert!(attempt.tree().contains("Welcome"), "{}", attempt.tree());
    assert!(attempt.step("goto [http://home.test/]")["error"].is_string());
}

#[test]
fn a_users_site_wins_over_a_built_in_one_of_its_name_but_not_in_the_built_in_suite() {
    let (tiltyard, site) = (Tiltyard::new(), StandIn::start());
    let packs = tiltyard.data().join("packs");
    fs::create_dir_all(&packs).unwrap();
    let pack = "title = 'Mine'\ndescription = 'My own.'\naddress = 'http://localhost:7999'\n\
                [[container]]\nname = 'web'\nimage = { local = 'absent:1', hint = 'None.' }\nport = 80\n[ready]\ncontains = 'Welcome'";
    let mut attached = Vec::new();
    for name in ["forum", "home"] {
        fs::write(packs.join(format!("{name}.toml")), pack).unwrap();
        attached.push(format!("--site={name}={}", site.url));
        let template = format!(
            "sites = ['{name}']\nkind = 'navigate'\nintent = 'Stay.'\n[[check]]\nurl = '/'\n\
             [solution]\nsteps = [{{ browser = 'scroll_down' }}]"
        );
        let tasks = tiltyard.file("stay.toml", template);
        let served = tiltyard.start(&["serve", "--tasks", &tasks, attached.last().unwrap()]);
        let seen = served.begin(json!({"task": format!("{name}/stay.0")})).reply;
        assert_eq!(seen["observation"]["url"], format!("{}/", site.url));
    }

    let served = tiltyard.start(&["serve", &attached[0], &attached[1]]);
    let (_, tasks) = served.agent(Method::GET, "/v1/tasks", Value::Null);
    let tasks = tasks.as_array().unwrap();
    let on_forum = tasks.iter().find(|task| task["sites"] == json!(["forum"])).unwrap();
    let mut attempt = served.begin(json!({"task": on_forum["id"]}));
    assert!(text(&attempt.reply["observation"]["url"]).starts_with("http://forum.test/"));
    attempt.step("goto [http://home.test/]");
    attempt.node("link 'Calculator");
}
