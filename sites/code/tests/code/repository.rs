//! Editing, branching, merging and forking.

use tiltyard_probe::{Page, Visitor};

use crate::world::{WORLD, in_lab, project};

const LAB: &str = "/nellison/lab";

/// Commits `notes.txt` as it is on `from`, changed to `text`, to `to`.
fn edit(nora: &Visitor, from: &str, to: &str, text: &str) {
    let fields = [("path", "notes.txt"), ("content", text), ("branch", to)];
    nora.post(&format!("{LAB}/edit/{from}/notes.txt"), &fields).assert_says("were committed");
}

/// Changes one file in two ways, and tries to merge `side` into `main`.
fn merge(ours: &str, theirs: &str) -> (Visitor, Page) {
    let nora = in_lab();
    nora.post(&format!("{LAB}/new/main"), &[("path", "notes.txt"), ("content", "a\nb\nc\nd\ne")]);
    edit(&nora, "main", "side", theirs);
    edit(&nora, "main", "main", ours);
    nora.post(
        &format!("{LAB}/merge-requests/new"),
        &[("source", "side"), ("target", "main"), ("title", "Side")],
    );
    let page = nora.post(&format!("{LAB}/merge-requests/1/merge"), &[("delete_source", "on")]);
    (nora, page)
}

#[test]
fn a_merge_keeps_both_sides_changes_or_is_blocked() {
    for (ours, theirs, merged) in [
        ("A\nb\nc\nd\ne", "a\nb\nc\nd\nE\nf", Some("A\nb\nc\nd\nE\nf\n")),
        ("a\nc\nd\ne", "a\nc\nd\nE", Some("a\nc\nd\nE\n")),
        ("a\nb\nX\nd\ne", "a\nb\nY\nd\ne", None),
        ("a\nb\nc\nd\ne\nf", "a\nb\nc\nd\ne\ng", None),
    ] {
        let (nora, page) = merge(ours, theirs);
        page.assert_says(if merged.is_some() {
            "Merged into main."
        } else {
            "conflicts in notes.txt"
        });
        let expected = merged.map_or(format!("{ours}\n"), str::to_owned);
        assert_eq!(nora.get(&format!("{LAB}/raw/main/notes.txt")).body, expected);
        assert_eq!(nora.text("SELECT text FROM code_files WHERE project = 'nellison/lab' AND is_default AND path = 'notes.txt'"), expected);
    }
}

#[test]
fn a_merged_request_outlives_its_branch() {
    let (nora, _) = merge("A\nb\nc\nd\ne", "a\nb\nc\nd\nE");
    assert_eq!(nora.get(&format!("{LAB}/tree/side")).status, 404);
    let changes = nora.get(&format!("{LAB}/merge-requests/1/changes"));
    changes.assert_says("@@ -2,4 +2,4 @@");
    assert_eq!(changes.all(r"</span>([+-] \w)</div>"), ["- e", "+ E"]);
    nora.get(&format!("{LAB}/commits/main")).assert_says("1–5 of 5");
    nora.post(&format!("{LAB}/merge-requests/1/merge"), &[]).assert_says("is not open");
}

#[test]
fn the_editor_refuses_what_a_repository_cannot_hold() {
    let nora = in_lab();
    let before = nora.hash("code_");
    for (field, value, problem) in [
        ("path", "", "Enter a file name"),
        ("path", "../x", "Enter a path like"),
        ("path", "docs/", "Enter a path like"),
        ("path", "README.md", "README.md already exists"),
        ("path", "README.md/x", "README.md already exists"),
        ("branch", "no spaces", "Use letters"),
        ("content", &"\n".repeat(2_001), "at most 2,000 lines"),
    ] {
        nora.post(&format!("{LAB}/new/main"), &[(field, value), ("path", "fine.txt")])
            .assert_says(problem);
    }
    let same = [("path", "README.md"), ("content", "# Lab\r\n")];
    nora.post(&format!("{LAB}/edit/main/README.md"), &same).assert_says("Nothing has changed");
    assert_eq!(nora.hash("code_"), before);
}

#[test]
fn files_can_be_renamed_and_deleted() {
    let nora = in_lab();
    let paths =
        || nora.column::<String>("SELECT path FROM code_files WHERE project = 'nellison/lab'");
    nora.post(
        &format!("{LAB}/edit/main/README.md"),
        &[("path", "docs/start.md"), ("content", "# Lab")],
    );
    assert_eq!(paths(), ["docs/start.md"]);
    nora.post(&format!("{LAB}/delete/main/docs/start.md"), &[]).assert_says("was deleted");
    assert!(paths().is_empty());
    nora.post(&format!("{LAB}/branches/main/delete"), &[]).assert_says("so it stays");
}

#[test]
fn a_fork_starts_with_the_history_and_then_goes_its_own_way() {
    let nora = WORLD.signed_in();
    let fields = [("name", "copy"), ("owner", "nellison"), ("visibility", "public")];
    nora.post("/nellison/dotfiles/forks/new", &fields[..2]).assert_says("Choose a visibility");
    let secret = project(&nora, "owner_id = 1 AND visibility = 'private'");
    nora.post(&format!("{secret}/forks/new"), &fields).assert_says("more open than its source");
    let (source, branch) = (
        project(&nora, "id = 7"),
        nora.text("SELECT default_branch FROM code_projects WHERE id = 7"),
    );
    nora.post(&format!("{source}/forks/new"), &fields).assert_says("was forked");
    nora.post(&format!("{source}/forks/new"), &fields).assert_says("already exists");
    let readme = |base: &str| nora.get(&format!("{base}/raw/{branch}/README.md")).body;
    assert_eq!(readme("/nellison/copy"), readme(&source));
    nora.post(
        &format!("/nellison/copy/edit/{branch}/README.md"),
        &[("path", "README.md"), ("content", "Mine")],
    );
    assert_eq!(readme("/nellison/copy"), "Mine\n");
    assert_ne!(readme(&source), "Mine\n");
}

#[test]
fn a_project_from_a_template_can_be_deleted_again() {
    let nora = WORLD.signed_in();
    nora.post(
        "/projects/new?template=rust",
        &[("name", "My Tool"), ("owner", "nellison"), ("visibility", "public")],
    );
    assert!(nora.get("/nellison/my-tool/raw/main/Cargo.toml").body.contains("name = \"my-tool\""));
    nora.post("/nellison/my-tool/settings/delete", &[("path", "my-tool")])
        .assert_says("nothing was deleted");
    nora.post("/nellison/my-tool/settings/delete", &[("path", "nellison/my-tool")]);
    assert_eq!(nora.get("/nellison/my-tool").status, 404);
}
