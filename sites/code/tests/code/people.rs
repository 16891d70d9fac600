//! Accounts, members, groups, stars and follows.

use tiltyard_probe::with;

use crate::world::{WORLD, as_user, handle, in_lab, project};

#[test]
fn nobody_gives_or_takes_a_role_above_their_own() {
    let nora = in_lab();
    let (members, name) = ("/nellison/lab/members", handle(&nora, 200));
    let fields = [("people", &*name), ("role", "Maintainer")];
    nora.post(members, &[fields[0], fields[1], ("expires", "2020-01-01")])
        .assert_says("after today");
    nora.post(members, &fields).assert_says("Added 1 member");
    nora.post(members, &fields).assert_says("already a member");

    let maintainer = as_user(&nora, 200);
    maintainer
        .post(members, &[("people", &handle(&nora, 201)), ("role", "Owner")])
        .assert_says("Choose a role");
    let row = |user: i64| {
        nora.text(&format!("SELECT max(id) || '' FROM code_members WHERE user_id = {user}"))
    };
    assert_eq!(maintainer.post(members, &[("member", &row(1)), ("remove", "1")]).status, 404);
    nora.post(members, &[("member", &row(200)), ("role", "Reporter")])
        .assert_says("now has the role Reporter");
    assert_eq!(maintainer.post(members, &with(&fields, "people", &handle(&nora, 201))).status, 404);
}

#[test]
fn a_groups_members_reach_its_projects() {
    let nora = WORLD.signed_in();
    for (name, problem) in
        [("Explore", "is taken"), ("nellison", "is taken"), ("…", "Start the name")]
    {
        nora.post("/groups/new", &[("name", name), ("visibility", "private")]).assert_says(problem);
    }
    nora.post("/groups/new", &[("name", "Night Owls"), ("visibility", "private")]);
    let fields = [("name", "nest"), ("owner", "night-owls"), ("visibility", "private")];
    nora.post("/projects/new", &with(&fields, "visibility", "public"))
        .assert_says("more open than its group");
    nora.post("/projects/new", &fields);
    let other = as_user(&nora, 200);
    assert_eq!(["/night-owls", "/night-owls/nest"].map(|url| other.get(url).status), [404; 2]);
    nora.post(
        "/groups/night-owls/members",
        &[("people", &handle(&nora, 200)), ("role", "Developer")],
    );
    other.get("/night-owls/nest").assert_says("Your role: Developer");
}

#[test]
fn stars_and_follows_answer_in_the_background_and_do_not_double() {
    let nora = WORLD.signed_in();
    let stars: i64 = nora.value("SELECT count(*) FROM code_stars WHERE project_id = 1");
    for _ in 0..2 {
        let button =
            nora.post_in_background(&(project(&nora, "id = 1") + "/stars"), &[("starred", "1")]);
        assert_eq!(button.all(r#""(\d+) stars""#), [(stars + 1).to_string()]);
    }
    let name = handle(&nora, 200);
    nora.post_in_background(&format!("/{name}"), &[("followed", "1")]).assert_says("Unfollow");
    nora.get("/nellison?tab=following").assert_says(&format!("@{name}"));
    assert_eq!(nora.post("/nellison", &[("followed", "1")]).status, 404);
}

#[test]
fn the_profile_shows_what_was_set() {
    let nora = WORLD.signed_in();
    let fields = [("name", "Nora E"), ("email", "n@mail.test"), ("website", "nora.test/x")];
    for website in ["javascript://a.b", "two words.test", "nodot"] {
        nora.post("/settings/profile", &with(&fields, "website", website))
            .assert_says("Enter an address like");
    }
    nora.post("/settings/profile", &fields);
    nora.post("/settings/status", &[("status", "Sailing"), ("busy", "on")]);
    let page = nora.guest().get("/nellison");
    page.assert_says("https://nora.test/x");
    page.assert_says("Busy Sailing");
}

#[test]
fn the_feed_token_opens_the_feed_until_it_is_reset() {
    let nora = WORLD.signed_in();
    let feed =
        nora.text("SELECT '/feed.atom?token=' || feed_token FROM code_accounts WHERE id = 1");
    assert!(nora.guest().get(&feed).body.contains("asked you to review"));
    nora.post("/settings/tokens", &[("token", "feed")]);
    assert_eq!([&*feed, "/feed.atom"].map(|url| nora.guest().get(url).status), [404; 2]);
}

#[test]
fn a_new_password_needs_the_old_one() {
    let nora = WORLD.signed_in();
    let fields = [("current", "keel-and-rudder"), ("new", "mast-and-anchor")];
    nora.post("/settings/password", &with(&fields, "current", "guess"))
        .assert_says("not your current");
    nora.post("/settings/password", &fields).assert_says("was changed");
    let sign_in =
        |password| nora.guest().post("/sign-in", &[("login", "nellison"), ("password", password)]);
    sign_in("keel-and-rudder").assert_says("don't match");
    sign_in("mast-and-anchor").assert_says("Your projects");
}
