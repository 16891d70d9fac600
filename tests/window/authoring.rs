//! A person writes tasks by doing them, and types no locator and no SQL.

mod databases;
pub mod editor;
mod files;
mod official;

use std::{
    fs,
    path::{Path, PathBuf},
};

use self::editor::{Editor, SAVE, STEPS, TAKE};
use crate::{
    app::{ADDRESS, App},
    desktop::Desktop,
    mediawiki::{hold_its_port, scope_for_mediawiki},
    picture,
    site_row::SiteRow,
    support::{FEW_TASKS, Tiltyard, text},
};

const PRODUCT: &str = "Formwell Studio 10-Inch Wood Wall Clock";
const SHOP_SEARCH: (i32, i32) = (450, 62);
const FIRST_RESULT: (i32, i32) = (400, 380);
const PRODUCT_HEADING: (i32, i32) = (700, 217);
const PRICE: (i32, i32) = (575, 297);

const ARTICLE: &str = "Ternwick";
const CATEGORY: &str = "Fishing villages";
const EDIT_BOX: (i32, i32) = (700, 350);

const FLAG: &str = "already true on the fresh state";
const CARDS: &str = "ty-check-card";

#[test]
fn a_person_authors_a_find_template_on_the_shop_and_a_change_task_on_mediawiki() {
    let _port = hold_its_port();
    let Some(desktop) = Desktop::start() else { return };
    let scope = scope_for_mediawiki();
    let tiltyard = scope.as_ref().map_or_else(Tiltyard::new, |it| Tiltyard::in_scope(it.name()));
    let app = App::open(&desktop, &tiltyard, &[FEW_TASKS]);
    let wiki = SiteRow { app: &app, pack: "mediawiki" };
    if scope.is_some() {
        // It is prepared while the first task is written.
        app.go_to("Sites");
        wiki.press("Start MediaWiki");
        wiki.see(".badge[data-site-state=working]", "");
    }

    let mut files = vec![author_the_price_of_a_product(&app)];
    if scope.is_some() {
        app.go_to("Sites");
        wiki.wait_until("Running", true);
        if picture::folder().is_some() {
            app.click(&wiki.part(".row-opener"), "MediaWiki");
            wiki.press("Check");
            wiki.see(".site-proof li", "change gone");
            wiki.wait_until("Running", true);
            app.picture_down_to("sites", "[data-site=wordpress]");
        }
        wiki.work("Stop MediaWiki", "Prepared");
        files.push(author_a_new_category(&app));
    }
    let tasks = files.len() + 1;
    app.see_count("ty-suite-table tr[data-standing=proven]", tasks);
    app.go_to("History");
    app.see(".empty", "No attempts yet");
    app.close();

    let folder = files[0].ancestors().nth(2).unwrap();
    for (agent, verdict) in [("solution", "pass"), ("noop", "fail")] {
        assert_eq!(verdicts(&tiltyard, folder, agent), vec![verdict; tasks], "{agent}");
    }
    if let Some(scope) = scope {
        scope.assert_no_copies();
    }
}

fn author_the_price_of_a_product(app: &App) -> PathBuf {
    let editor = Editor::begin(app, "shop", &format!("What does the {PRODUCT} cost?"));
    editor.next("do the task");
    app.see(TAKE, "Recording");
    app.click_site_and_see_it(SHOP_SEARCH, 1);
    app.desktop.type_text(PRODUCT);
    app.desktop.press("Return");
    app.see_page("Results for");
    app.see(STEPS, &format!("“{PRODUCT}”, then press Enter"));
    app.click_site(FIRST_RESULT, 1);
    app.see(STEPS, "Click the link");
    app.see(ADDRESS, "/product/");

    // The site goes with the page, and comes back with it.
    app.go_to("History");
    app.click(".on-stage", "Return to the draft");
    app.wait_for_site();

    editor.show("Checks");
    app.click_site_and_see_it(PRICE, 3);
    editor.press("Use selected text");
    editor.press("Add: The answer is “$24.00”");
    app.see(CARDS, "$24.00");
    editor.show("Do it");
    app.see(STEPS, "Answer");
    app.picture("author-steps");
    a_check_that_already_holds_is_flagged(&editor);

    editor.next("template");
    editor.press(&format!("Make “{PRODUCT}” a parameter"));
    editor.press("Find a query");
    editor.press("Use this query");
    app.see("[name=draw-query]", "shop_products");
    editor.press("Stop");
    app.see_count(".site-area", 0);
    editor.scroll_to("[name=instances]", "5");
    app.fill("[name=instances]", "2");
    app.desktop.press("Tab");
    app.see("ty-step-nav [data-step=parameters]", "2 tasks");
    app.picture("author-template");

    editor.next("prove it");
    editor.prove();
    editor.next("save it");
    let file = editor.save();
    let toml = fs::read_to_string(&file).unwrap();
    assert!(toml.contains("kind = \"find\""), "{toml}");
    assert!(!toml.contains(PRODUCT) && !toml.contains("24.00"), "both follow the draw: {toml}");
    editor.next("suite");
    file
}

fn a_check_that_already_holds_is_flagged(editor: &Editor) {
    let app = editor.app;
    editor.show("Checks");
    editor.press("Pick an element");
    app.see(TAKE, "Picking");
    app.click_site(PRODUCT_HEADING, 1);
    editor.press(&format!("Add: This reads “{PRODUCT}”"));
    app.see(&format!("{CARDS}[data-flagged]"), FLAG);

    editor.show("Save");
    app.see(".save-flags", FLAG);
    assert!(!app.see(SAVE, "").enabled);
    app.desktop.press("ctrl+s");
    app.see("ty-save-step ty-problem-note", FLAG);
    assert!(!Path::new(&app.see(".save-path", ".toml").text).exists());

    editor.press("Go to the checks");
    editor.press("Remove check 2");
    app.see_count(CARDS, 1);
}

fn author_a_new_category(app: &App) -> PathBuf {
    let intent = format!("Put the article {ARTICLE} in the category {CATEGORY}.");
    let editor = Editor::begin(app, "mediawiki", &intent);
    editor.next("do the task");
    app.see(TAKE, "Recording");
    app.type_address(&format!("/index.php?title={ARTICLE}&action=edit"));
    app.see_page(&format!("Editing {ARTICLE}"));
    app.click_site_and_see_it(EDIT_BOX, 1);
    app.desktop.press("ctrl+End");
    app.desktop.type_text(&format!("[[Category:{CATEGORY}]]"));
    // Enter in the summary saves.
    app.desktop.press("Tab");
    app.desktop.press("Return");
    app.see(ADDRESS, &format!("/wiki/{ARTICLE}"));
    app.see(STEPS, "Wikitext source editor");

    editor.next("pick the checks");
    app.see("[aria-label='Recommended checks']", CATEGORY);
    app.picture("author-checks");
    editor.press("Add recommended");
    app.see(&format!("{CARDS} [data-value=fresh]"), "Not met");
    app.see(&format!("{CARDS} [data-value=now] [data-verdict=pass]"), "Met");
    editor.press("Stop");
    app.see_count(".site-area", 0);

    editor.show("Prove");
    editor.prove();
    app.picture("author-proof");
    editor.next("save it");
    let file = editor.save();
    assert!(fs::read_to_string(&file).unwrap().contains("kind = \"change\""));
    editor.next("suite");
    file
}

fn verdicts(tiltyard: &Tiltyard, folder: &Path, agent: &str) -> Vec<String> {
    let (tasks, agent) = (format!("--tasks={}", folder.display()), format!("--agent={agent}"));
    let lines = tiltyard.lines(&["run", &tasks, &agent, "--browser=chromium", "--jobs=2"]);
    lines.iter().filter_map(|line| line.get("verdict")).map(text).collect()
}
