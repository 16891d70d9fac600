//! Recorded actions as the steps of a solution.

use std::sync::Arc;

use serde_json::{Value, json};
use tiltyard_browser::{Action, Deed, Target};
use tiltyard_model::{Observation, PASSWORD_MASK};
use tiltyard_suggest::steps::{Meaning, Recording, steps_of};

use crate::trees::*;

const FORM: &str = "RootWebArea 'Form'
\ttextbox 'Name'
\ttextbox 'Password'
\tcheckbox 'Gift' checked: false
\tcheckbox 'Wrap' checked: true
\tradio 'Fast' checked: false
\tcombobox 'Size' value: 'S'
\tbutton 'Photo'
\tlink 'Help'
\tStaticText 'Thank you'";
const FORM_WITH_MORE: &str = "\n\tbutton 'More'";

/// An author at work on one draft.
struct Author {
    recording: Recording,
    template: Value,
    intent: &'static str,
    page: Arc<Observation>,
}

impl Author {
    fn on(tree: &str, intent: &'static str) -> Self {
        let template = json!({ "solution": { "steps": [] } });
        Self { recording: Recording::default(), template, intent, page: page(tree) }
    }

    /// `@` in the action stands for the node's id.
    fn does(&mut self, action: &str, on: &str) -> &mut Self {
        self.reaches(action, on, self.page.clone())
    }

    fn reaches(&mut self, action: &str, on: &str, after: Arc<Observation>) -> &mut Self {
        let before = std::mem::replace(&mut self.page, after.clone());
        let target = (!on.is_empty()).then(|| node(&before, on)).map(|it| Target {
            id: it.id,
            role: it.role.clone(),
            name: it.name.clone(),
            secret: it.name == "Password",
        });
        let id = target.as_ref().map_or(0, |target| target.id).to_string();
        let action = Action::parse(&action.replace('@', &id)).unwrap();
        let scene = Some(before.nodes.clone());
        let deed = Deed { action, target, error: None, before, scene, after };
        let meaning = asked(self.intent, |it| Meaning::of(&deed, it, |file| file == "cat.png"));
        let edits = self.recording.hear(meaning, steps_of(&self.template));
        self.template = edited(&self.template, &edits);
        self
    }

    #[track_caller]
    fn has(&self, steps: Value, gaps: &[(Option<usize>, &str)]) {
        assert_eq!(self.template["solution"]["steps"], steps);
        let found = self.recording.gaps(steps_of(&self.template));
        assert_eq!(found.len(), gaps.len(), "{found:?}");
        for (found, (step, words)) in found.iter().zip(gaps) {
            assert!(found.step == *step && found.words.contains(words), "{found:?}");
        }
    }
}

#[test]
fn an_element_is_addressed_as_a_person_would() {
    let flat = "RootWebArea ''\n\theading 'Mug'\n\tbutton 'Buy'\n\theading 'Pan'\n\tbutton 'Buy'\n\theading 'Pot'\n\tbutton 'Buy'";
    let bare = "RootWebArea ''\n\tbutton 'Buy'\n\tbutton 'Buy'\n\tbutton 'Buy'";
    let odd = "RootWebArea ''\n\tlink 'Edit [alt-shift-e]'\n\tlink 'Fix 3 hours ago a1b2c3d4'\n\tlink 'Page 2'\n\tlink '{{x}}'\n\tlink 'Cart (2)'\n\tlink 'Empty cart'";
    let row = |has| json!({ "name": "View order", "in": { "role": "row", "has": has } });
    let post = json!({ "role": "article", "has": "Kovari M56" });
    #[rustfmt::skip]
    let cases = [
        (ORDERS, "", "link My orders", json!({ "name": "My orders" })),
        (ORDERS, "", "link Wish list 6", json!({ "matches": "^Wish list" })),
        (ORDERS, "", "link View order#2", row("456372")),
        (ORDERS, "Open order {{order}}", "link View order#3", row("{{order}}")),
        (ORDERS, "Open my order of March 16, 2026", "link View order#2", row("March 16, 2026")),
        (SEARCH, "", "link In stock (44)", json!({ "contains": "In stock" })),
        (SEARCH, "", "link 4 stars & up (20)", json!({ "contains": "4 stars & up" })),
        (FORUM, "Upvote the Kovari M56 post by anyone", "button Upvote#3", json!({ "name": "Upvote", "in": post })),
        (FORUM, "Open the Kovari M56 post", "link 4 comments", json!({ "contains": "comments", "in": post })),
        (CODE, "Unstar link-sweeper", "button Unstar", json!({ "name": "Unstar", "in": { "role": "article", "has": "link-sweeper" } })),
        (flat, "", "button Buy#2", json!({ "name": "Buy", "after": { "role": "heading", "name": "Pan" }, "nth": 1 })),
        (bare, "", "button Buy#2", json!({ "name": "Buy", "nth": 2 })),
        (odd, "", "link Edit [alt-shift-e]", json!({ "contains": "Edit" })),
        (odd, "", "link Fix 3 hours ago a1b2c3d4", json!({ "contains": "Fix" })),
        (odd, "", "link Page 2", json!({ "name": "Page 2" })),
        (odd, "", "link {{x}}", json!({ "name": "{{ '{{' | safe }}x}}" })),
        (odd, "", "link Cart (2)", json!({ "matches": "^Cart" })),
    ];
    for (tree, intent, on, mut step) in cases {
        step["click"] = on.split(' ').next().into();
        Author::on(tree, intent).does("click [@]", on).has(json!([step]), &[]);
    }
}

#[test]
fn noise_is_dropped_and_what_belongs_together_is_joined() {
    Author::on(FORM, "")
        .does("scroll_at(5, 5, 0, 300)", "")
        .does("mouse_click(5, 5)", "")
        .does("dblclick('@')", "StaticText Thank you")
        .does("click [@]", "textbox Name")
        .does("fill('@', 'Ad')", "textbox Name")
        .does("fill('@', 'Ada')", "textbox Name")
        .does("press('@', 'Enter')", "textbox Name")
        .does("press('@', 'Tab')", "textbox Name")
        .does("click [@]", "checkbox Gift")
        .does("press('@', 'Space')", "checkbox Wrap")
        .does("click [@]", "radio Fast")
        .does("select_option('@', 'M')", "combobox Size")
        .does("select_option('@', 'L')", "combobox Size")
        .does("click [@]", "button Photo")
        .does("upload_file('@', 'cat.png')", "button Photo")
        .does("press('@', 'Enter')", "link Help")
        .does("accept_dialog('yes')", "")
        .does("goto [http://forum.test/new?x=1]", "")
        .does("tab_focus [1]", "")
        .does("go_back", "")
        .has(
            json!([
                { "fill": "textbox", "name": "Name", "text": "Ada", "enter": true },
                { "check": "checkbox", "name": "Gift" },
                { "uncheck": "checkbox", "name": "Wrap" },
                { "check": "radio", "name": "Fast" },
                { "select": "combobox", "name": "Size", "option": "L" },
                { "upload": "button", "name": "Photo", "file": "cat.png" },
                { "click": "link", "name": "Help" },
                { "dialog": "accept", "text": "yes" },
                { "goto": "forum:/new?x=1" },
                { "tab": 1 },
                { "browser": "back" },
            ]),
            &[],
        );
}

#[test]
fn a_scroll_that_brought_the_next_element_is_kept() {
    Author::on(FORM, "")
        .reaches("scroll_at(5, 5, 0, 300)", "", page(&format!("{FORM}{FORM_WITH_MORE}")))
        .does("click [@]", "button More")
        .has(json!([{ "browser": "scroll_down" }, { "click": "button", "name": "More" }]), &[]);

    let mut author = Author::on(FORM, "");
    author.reaches("scroll_at(5, 5, 0, 300)", "", page(&format!("{FORM}\n\ttextbox 'Reply'")));
    author.does("click [@]", "textbox Reply").does("fill('@', 'Hi')", "textbox Reply").has(
        json!([
            { "browser": "scroll_down" },
            { "click": "textbox", "name": "Reply" },
            { "fill": "textbox", "name": "Reply", "text": "Hi" },
        ]),
        &[],
    );
}

#[test]
fn a_long_text_is_added_to_and_not_written_over() {
    let article = "Ternwick is a village on the coast, with a small harbour.";
    let tree = format!("RootWebArea ''\n\ttextbox 'Source' value: '{article}'");
    for (text, verb, written) in [
        (format!("{article} More."), "type", " More.".to_owned()),
        (format!("So: {article}"), "fill", format!("So: {article}")),
    ] {
        let mut author = Author::on(&tree, "");
        author.does(&format!("fill('@', '{text}')"), "textbox Source");
        author.has(json!([{ verb: "textbox", "name": "Source", "text": written }]), &[]);
    }
}

#[test]
fn stray_letters_are_dropped_but_a_shortcut_of_two_is_kept() {
    let mut author = Author::on(FORM, "");
    author.does("press [x]", "").does("press [g]", "").has(json!([]), &[]);
    author.reaches("press [i]", "", page(ORDERS));
    author.has(json!([{ "press": "g" }, { "press": "i" }]), &[]);
}

#[test]
fn a_link_opened_aside_becomes_a_new_tab() {
    let mut author = Author::on(FORM, "");
    author.does("click('@', button='middle')", "link Help").does("tab_focus [1]", "");
    author.has(json!([{ "browser": "new_tab" }, { "goto": "/" }]), &[]);
}

#[test]
fn what_will_not_replay_is_told() {
    let mut author = Author::on(FORM, "");
    author
        .reaches("mouse_click(5, 5)", "", page(&format!("{FORM}{FORM_WITH_MORE}")))
        .does("fill('@', 'pw')", "textbox Password")
        .does("press('@', 'Enter')", "textbox Password")
        .does(&format!("fill('@', 'is {PASSWORD}')"), "textbox Name")
        .does("upload_file('@', 'dog.png')", "button Photo")
        .does("mouse_drag_and_drop(1, 2, 3, 4)", "link Help")
        .does("goto [http://shop.test.example/]", "");
    let mut steps = json!([
        { "fill": "textbox", "name": "Password", "text": PASSWORD_MASK, "enter": true },
        { "fill": "textbox", "name": "Name", "text": format!("is {PASSWORD_MASK}") },
        { "upload": "button", "name": "Photo", "file": "dog.png" },
    ]);
    let mut gaps = vec![
        (None, "At the start: Clicking a spot"),
        (Some(0), "password"),
        (Some(1), "password"),
        (Some(2), "has no “dog.png”"),
        (None, "After step 3: Dragging the link “Help”"),
        (None, "none of the task's sites"),
    ];
    author.has(steps.clone(), &gaps);

    steps[2]["file"] = "cat.png".into();
    author.template["solution"]["steps"] = steps.clone();
    gaps.remove(3);
    author.has(steps, &gaps);

    let mut told = Author::on(FORM, "Set my password to open sesame.");
    told.does(&format!("fill('@', '{PASSWORD}')"), "textbox Password");
    told.has(json!([{ "fill": "textbox", "name": "Password", "text": PASSWORD }]), &[]);
}

#[test]
fn the_authors_own_edits_are_kept() {
    let mut author = Author::on(FORM, "");
    let help = json!({ "click": "link", "name": "Help" });
    let name = |text| json!({ "fill": "textbox", "name": "Name", "text": text });
    author.does("click [@]", "link Help").does("fill('@', 'A')", "textbox Name");

    author.template["solution"]["steps"] = json!([name("A")]);
    author.does("fill('@', 'Ad')", "textbox Name").has(json!([name("Ad")]), &[]);

    author.template["solution"]["steps"] = json!([name("mine"), { "answer": "x" }]);
    author.does("fill('@', 'Ada')", "textbox Name");
    author.has(json!([name("mine"), name("Ada"), { "answer": "x" }]), &[]);

    // As after a solution that got stuck at its second step.
    let (first, stuck) = (json!({ "wait": 1 }), json!({ "wait": 2 }));
    author.recording = Recording::new(&[first.clone(), stuck.clone()], 1);
    author.template["solution"]["steps"] = json!([first, stuck]);
    author.does("click [@]", "link Help").has(json!([first, help, stuck]), &[]);
    author.template["solution"]["steps"] = json!([help, stuck]);
    author.does("fill('@', 'A')", "textbox Name").has(json!([help, name("A"), stuck]), &[]);
}
