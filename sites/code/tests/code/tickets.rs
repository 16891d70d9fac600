//! Issues, their details, milestones, reviews and to-dos.

use tiltyard_probe::with;

use crate::world::{WORLD, as_user, handle, in_lab, project};

#[test]
fn an_issue_takes_its_details_or_says_what_is_wrong() {
    let nora = in_lab();
    nora.post("/nellison/lab/labels", &[("name", "big bug"), ("color", "red")]);
    nora.post("/nellison/lab/milestones/new", &[("title", "Soon")]);
    let fields = [
        ("title", "Leak"),
        ("assignee", "nora ellison, "),
        ("label", "big bug"),
        ("milestone", "Soon"),
        ("due", "4/9/2026"),
    ];
    for (field, value, problem) in [
        ("title", " ", "Enter a title"),
        ("assignee", "nobody", "does not name one user"),
        ("assignee", &handle(&nora, 200), "is not a member"),
        ("milestone", "Never", "Choose a milestone"),
        ("due", "2026-02-30", "Enter a valid date"),
    ] {
        nora.post("/nellison/lab/issues/new", &with(&fields, field, value)).assert_says(problem);
    }
    let page = nora.post("/nellison/lab/issues/new", &fields);
    assert_eq!(page.url, "/nellison/lab/issues/1");
    for event in [
        "assigned this to @nellison",
        "added the label “big bug”",
        "milestone to “Soon”",
        "due date to April 9, 2026",
    ] {
        page.assert_says(event);
    }
    let page = nora.post("/nellison/lab/issues/1/details", &[("field", "label")]);
    page.assert_says("removed the label");
    page.assert_lacks("unassigned");
    nora.post("/nellison/lab/issues/1/comments", &[("state", "closed")])
        .assert_says("Reopen issue");
    nora.get("/nellison/lab/milestones").assert_says("1 of 1 issue closed");
}

#[test]
fn an_outsider_may_report_and_comment_but_not_sort() {
    let nora = WORLD.signed_in();
    let issues = project(&nora, "id = 7") + "/issues";
    let page = nora.post(
        &format!("{issues}/new"),
        &[("title", "See #1"), ("body", "Like #1"), ("due", "2026-05-01")],
    );
    page.assert_lacks("May 1");
    assert!(page.body.contains(&format!(r#"<a href="{issues}/1">#1</a>"#)));
    assert_eq!(nora.post(&format!("{issues}/1/details"), &[("field", "label")]).status, 404);
    assert_eq!(nora.post(&format!("{issues}/1/comments"), &[("state", "closed")]).status, 404);
    nora.post(&format!("{issues}/1/comments"), &[]).assert_says("Enter a comment");
}

#[test]
fn a_milestone_cannot_end_before_it_starts() {
    let (nora, fields) =
        (in_lab(), [("title", "One"), ("starts", "2026-05-02"), ("due", "2026-05-01")]);
    nora.post("/nellison/lab/milestones/new", &fields).assert_says("cannot be before");
    nora.post("/nellison/lab/milestones/new", &fields[..2]).assert_says("Starts May 2, 2026");
    nora.post("/nellison/lab/milestones/new", &fields[..1]).assert_says("has that title");
    nora.post("/nellison/lab/milestones/1/edit", &fields[..1]).assert_says("No start date");
}

#[test]
fn a_review_request_becomes_a_todo_and_the_latest_review_counts() {
    let nora = in_lab();
    let (reviewer, name) = (as_user(&nora, 200), handle(&nora, 200));
    nora.post("/nellison/lab/members", &[("people", &name), ("role", "Developer")]);
    nora.post("/nellison/lab/new/main", &[("path", "a.txt"), ("branch", "side")]);
    let fields = [("source", "side"), ("target", "main"), ("title", "Side"), ("reviewer", &name)];
    nora.post("/nellison/lab/merge-requests/new", &with(&fields, "target", "side"))
        .assert_says("two different");
    nora.post("/nellison/lab/merge-requests/new", &fields);
    nora.post("/nellison/lab/merge-requests/new", &fields).assert_says("!1 already joins");
    reviewer
        .get("/dashboard/todos")
        .assert_says("Nora Ellison asked you to review merge request 1");

    let review = "/nellison/lab/merge-requests/1/review";
    nora.post(review, &[("verdict", "approval")]).assert_says("only other people's");
    reviewer.post(review, &[("verdict", "objection")]).assert_says("Enter what should change");
    reviewer
        .post(review, &[("verdict", "objection"), ("summary", "Empty, @nellison")])
        .assert_says("Changes requested by");
    let page = reviewer.post(review, &[("verdict", "approval")]);
    page.assert_says("Approved by");
    page.assert_lacks("Changes requested by");
    nora.get("/dashboard/todos").assert_says("mentioned you on merge request 1");
    reviewer.post("/dashboard/todos", &[("todo", "all")]);
    reviewer.get("/dashboard/todos").assert_says("Nothing here");
}
