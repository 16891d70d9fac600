//! Links, lists, searches, and who sees what.

use tiltyard_probe::{crawl, sweep};

use crate::world::{WORLD, as_user, handle, in_lab, project};

#[test]
fn no_link_is_dead_and_no_form_breaks() {
    let nora = WORLD.signed_in();
    let found = crawl(&nora, &["/", &project(&nora, "id = 1"), "/search?q=the"]);
    found.assert_sound();
    sweep(&nora, &found).assert_sound();
}

#[test]
fn a_guest_meets_no_dead_link() {
    crawl(&WORLD.guest(), &["/"]).assert_sound();
}

#[test]
fn every_page_of_an_empty_project_works() {
    let nora = WORLD.signed_in();
    let fields = [("name", "void"), ("owner", "nellison"), ("visibility", "public")];
    nora.post("/projects/new", &fields).assert_says("The repository is empty");
    for page in [
        "branches",
        "compare",
        "issues",
        "merge-requests/new",
        "labels",
        "milestones",
        "settings",
        "new/main",
    ] {
        assert_eq!(nora.get(&format!("/nellison/void/{page}")).status, 200, "{page}");
    }
    let first = nora.post("/nellison/void/new/main", &[("path", "a/b c.txt"), ("content", "one")]);
    assert_eq!(first.url, "/nellison/void/blob/main/a/b%20c.txt");
}

#[test]
fn a_private_project_exists_only_for_its_members() {
    let nora = in_lab();
    nora.post("/nellison/lab/issues/new", &[("title", "Xylophone")]);
    let (guest, stranger) = (nora.guest(), as_user(&nora, 200));
    for outsider in [&guest, &stranger] {
        for page in ["", "/issues/1", "/raw/main/README.md", "/members/suggestions?q=n"] {
            assert_eq!(outsider.get(&format!("/nellison/lab{page}")).status, 404, "{page}");
        }
        outsider.get("/search?q=xylophone&scope=issues").assert_says("No issues found");
        outsider.get("/nellison?tab=contributed&q=nellison/lab").assert_says("No projects found");
    }
    nora.post("/nellison/lab/members", &[("people", &handle(&nora, 200)), ("role", "Guest")]);
    stranger.get("/search?q=xylophone&scope=issues").assert_says("nellison/lab#1");
    assert_eq!(stranger.post("/nellison/lab/new/main", &[("path", "x")]).status, 404);
}

#[test]
fn a_list_has_one_address() {
    let nora = WORLD.signed_in();
    let issues = project(&nora, "id = 1") + "/issues";
    let page = nora.get(&format!("{issues}?state=open&q=&label=none&sort=updated&page=1&x=1"));
    assert_eq!(page.url, format!("{issues}?label=none"));
}

#[test]
fn issue_filters_count_what_the_tables_hold() {
    let nora = WORLD.signed_in();
    let issues = project(&nora, "id = 1") + "/issues";
    let bug = nora.text("SELECT replace(name, ' ', '+') FROM code_labels WHERE id = 1");
    for (query, condition) in [
        ("author=Nora+Ellison", "author_id = 1"),
        ("label=none", "id NOT IN (SELECT ticket_id FROM code_ticket_labels)"),
        (
            &format!("label={bug}&milestone=none"),
            "milestone_id IS NULL AND id IN (SELECT ticket_id FROM code_ticket_labels WHERE label_id = 1)",
        ),
        (
            "assignee=none&q=RESTART",
            "title || body LIKE '%restart%' AND id NOT IN (SELECT ticket_id FROM code_assignments)",
        ),
        ("q=%25", "0"),
    ] {
        let sql = format!(
            "SELECT count(*) FROM code_tickets WHERE project_id = 1 AND kind = 'issue' AND {condition}"
        );
        let shown = nora.get(&format!("{issues}?{query}")).all(r#"All <b class="count">(\d+)"#);
        assert_eq!(shown, [nora.value::<i64>(&sql).to_string()], "{query}");
    }
}

#[test]
fn contributors_add_up_to_the_history() {
    let nora = WORLD.signed_in();
    let branch = nora.text("SELECT default_branch FROM code_projects WHERE id = 2");
    let total: i64 = nora.value(&format!(
        "SELECT count(*) FROM code_history WHERE project_id = 2 AND branch = '{branch}'"
    ));
    let base = project(&nora, "id = 2");
    let counts = nora.get(&format!("{base}/contributors/{branch}")).all(r">(\d+) commits?<");
    assert_eq!(counts.iter().map(|count| count.parse::<i64>().unwrap()).sum::<i64>(), total);
    nora.get(&format!("{base}/commits/{branch}")).assert_says(&format!("1–40 of {total}"));
    nora.get(&format!("{base}/commits/{branch}?since=soon")).assert_says("Enter a valid date");
}

#[test]
fn what_people_write_stays_text() {
    let (nora, markup) = (in_lab(), "<img src=x onerror=alert(1)>");
    let pages = [
        nora.post("/nellison/lab/issues/new", &[("title", markup), ("body", markup)]),
        nora.post("/nellison/lab/issues/1/comments", &[("body", markup)]),
        nora.post("/nellison/lab/labels", &[("name", markup), ("color", "red")]),
        nora.post(
            "/nellison/lab/new/main",
            &[("path", markup), ("content", markup), ("message", markup)],
        ),
        nora.get(
            &nora.text("SELECT '/nellison/lab/commit/' || sha FROM code_commits ORDER BY id DESC"),
        ),
        nora.post("/settings/status", &[("status", markup)]),
    ];
    for page in pages {
        assert!(page.body.contains("onerror") && !page.body.contains(markup), "{}", page.url);
    }
}
