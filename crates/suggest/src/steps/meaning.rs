//! What one recorded action would be in a solution, taken by itself.

use std::collections::HashSet;

use serde_json::{Value, json};
use tiltyard_browser::{
    Action, Deed, Target,
    action::Place,
    driver::{Button, Modifiers},
};
use tiltyard_model::{NodeId, PASSWORD_MASK, Selector};
use tiltyard_task::slots::literal;

use super::{
    reader::{Reader, is_among},
    written,
};
use crate::{
    Backdrop,
    backdrop::{Entry, quoted},
};

const FIELDS: &str = "textbox searchbox combobox spinbutton Date DateTime InputTime";
const TOGGLES: &str = "checkbox switch radio";
const PRESSABLE: &str = "link button DisclosureTriangle";
/// They move the focus or the view, or copy.
const IDLE_KEYS: &str = "Tab Shift+Tab PageUp PageDown Home End Control+a Control+c";
/// In bytes. A shorter value is simply given again.
const LONGEST_RETYPED: usize = 40;
/// Typing goes key by key.
const LONGEST_ADDED: usize = 1000;

#[derive(Debug, Clone, Default)]
pub struct Meaning {
    pub(super) steps: Vec<Value>,
    pub(super) sort: Sort,
    pub(super) target: Option<Target>,
    /// Why the steps will not replay, or why there are none.
    pub(super) doubt: Option<String>,
}

/// How it goes together with its neighbours.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) enum Sort {
    Click,
    Fill,
    Type,
    Select,
    Upload,
    Enter,
    /// It changed nothing, so it counts only if the next element was not among these.
    Idle(HashSet<(NodeId, String)>),
    /// A click that opens a link in another tab.
    Aside,
    /// With the steps that would open the same page in a new tab.
    Tab(Vec<Value>),
    #[default]
    Other,
}

impl Meaning {
    /// `can_upload` tells whether the uploads folder has a file.
    pub fn of(deed: &Deed, backdrop: &Backdrop, can_upload: impl Fn(&str) -> bool) -> Self {
        let mut meaning = Reader { deed, backdrop }.meaning(can_upload);
        let finish = |step: &mut Value| *step = backdrop.finished(Entry::Step, step.take());
        meaning.steps.iter_mut().for_each(finish);
        if let Sort::Tab(steps) = &mut meaning.sort {
            steps.iter_mut().for_each(finish);
        }
        if meaning.steps.iter().any(|step| step.to_string().contains(PASSWORD_MASK)) {
            let words = "A typed password is never saved. Put it in the intent and type it in \
                         this step, or let the task begin logged in.";
            meaning.doubt = Some(words.into());
        }
        let doubt = meaning.doubt.map(|doubt| (backdrop.scrub)(&doubt));
        Self { target: deed.target.clone(), doubt, ..meaning }
    }

    fn step(step: Value) -> Self {
        Self { steps: vec![step], ..Self::default() }
    }

    fn gap(what: String) -> Self {
        Self { doubt: Some(what), ..Self::default() }
    }

    fn with(mut self, key: &str, value: impl Into<Value> + Clone) -> Self {
        self.steps.iter_mut().for_each(|step| step[key] = value.clone().into());
        self
    }

    fn sorted(self, sort: Sort) -> Self {
        Self { sort, ..self }
    }
}

impl Reader<'_> {
    fn meaning(&self, can_upload: impl Fn(&str) -> bool) -> Meaning {
        let browser = |command| Meaning::step(json!({ "browser": command }));
        match &self.deed.action {
            Action::Goto(url) => self.goto(url),
            Action::Reload => self.goto(&self.deed.before.url),
            Action::GoBack | Action::GoForward | Action::FocusTab(_) | Action::Dialog { .. }
                if self.deed.error.is_some() && self.is_unchanged() =>
            {
                Meaning::default()
            }
            Action::GoBack => browser("back"),
            Action::GoForward => browser("forward"),
            Action::NewTab => browser("new_tab"),
            Action::CloseTab => browser("close_tab"),
            Action::FocusTab(index) => {
                let anew = [browser("new_tab").steps, self.goto(&self.deed.after.url).steps];
                Meaning::step(json!({ "tab": index })).sorted(Sort::Tab(anew.concat()))
            }
            Action::Dialog { accept, text } => {
                let reply = if *accept { "accept" } else { "dismiss" };
                let answered = Meaning::step(json!({ "dialog": reply }));
                text.iter().fold(answered, |step, text| step.with("text", literal(text)))
            }
            Action::Click { on, button, clicks, modifiers } => {
                self.click(*on, *button, *clicks, *modifiers)
            }
            Action::Hover(Place::Node(_)) => self.on_target("hover"),
            Action::Fill { text, .. } => self.fill(text),
            Action::Select { options, .. } => {
                let options: Vec<_> = options.iter().map(|option| literal(option)).collect();
                match written::one_or_several(&options) {
                    Some(all) => self.on_target("select").with("option", all).sorted(Sort::Select),
                    None => self.unsaid("Clearing"),
                }
            }
            Action::Upload { on: Place::Node(_), files } if files.len() == 1 => {
                let mut upload = self.on_target("upload").with("file", literal(&files[0]));
                upload.doubt = upload.doubt.or((!can_upload(&files[0])).then(|| {
                    format!("The uploads folder has no {}. Copy it there.", quoted(&files[0]))
                }));
                upload.sorted(Sort::Upload)
            }
            Action::Upload { .. } => self.unsaid("Uploading several files to"),
            Action::Press { chord, .. } => self.press(&chord.to_string()),
            Action::Wheel { .. } if self.deed.before.url != self.deed.after.url => {
                self.unsaid("Turning the wheel over")
            }
            Action::Wheel { delta_y, .. } => self.scroll(*delta_y),
            Action::Hover(_) => self.unsaid("Pointing at"),
            Action::Drag { .. } if self.is_on_text() && self.is_unchanged() => self.idle(vec![]),
            Action::Drag { .. } => self.unsaid("Dragging"),
            other => Meaning::gap(format!("`{other}` is no step that a solution can take.")),
        }
    }

    fn goto(&self, url: &str) -> Meaning {
        match self.backdrop.address(url) {
            Some(address) => Meaning::step(json!({ "goto": address })),
            None => Meaning::gap(format!("{url} is on none of the task's sites.")),
        }
    }

    fn fill(&self, text: &str) -> Meaning {
        let target = self.deed.target.as_ref();
        let is_secret = target.is_some_and(|target| target.secret);
        if is_secret && !text.is_empty() && !self.backdrop.shows(text) {
            return self.on_target("fill").with("text", PASSWORD_MASK).sorted(Sort::Fill);
        }
        // Adding to an article must not write this instance's article over another's.
        let field =
            self.deed.scene.iter().flatten().find(|it| Some(it.id) == target.map(|it| it.id));
        let old = field.and_then(|field| field.property("value"));
        let added =
            old.filter(|old| old.len() > LONGEST_RETYPED).and_then(|it| text.strip_prefix(it));
        match added.filter(|added| (1..=LONGEST_ADDED).contains(&added.len())) {
            Some(added) => self.on_target("type").with("text", literal(added)).sorted(Sort::Type),
            None => self.on_target("fill").with("text", literal(text)).sorted(Sort::Fill),
        }
    }

    fn click(&self, on: Place, button: Button, clicks: u8, modifiers: Modifiers) -> Meaning {
        let is_plain = button == Button::Left && modifiers == Modifiers::default();
        match on {
            Place::Point(at) if self.is_unchanged() && !self.is_on_canvas(at) => self.idle(vec![]),
            Place::Point(_) => self.unsaid("Clicking"),
            _ if (self.is_on_text() || self.has_role(FIELDS)) && self.is_unchanged() => {
                self.idle(self.on_target("click").steps)
            }
            _ if button == Button::Right && self.is_unchanged() => self.idle(vec![]),
            _ if button == Button::Right => self.unsaid("Right-clicking"),
            _ if !is_plain && self.has_role("link") => {
                self.unsaid("Holding a key while clicking").sorted(Sort::Aside)
            }
            _ if !is_plain => self.unsaid("Holding a key while clicking"),
            _ if clicks > 1 && !self.has_role(FIELDS) => self.unsaid("Double-clicking"),
            _ => self.activate(),
        }
    }

    fn activate(&self) -> Meaning {
        let state = self.node().filter(|_| self.has_role(TOGGLES));
        match state.and_then(|node| node.property("checked")) {
            Some("true") if !self.has_role("radio") => self.on_target("uncheck"),
            Some("true" | "false") => self.on_target("check"),
            _ => self.on_target("click").sorted(Sort::Click),
        }
    }

    fn press(&self, key: &str) -> Meaning {
        let activates = match key {
            "Enter" => self.has_role(PRESSABLE),
            "Space" => self.has_role("button") || self.has_role(TOGGLES),
            _ => false,
        };
        if activates {
            return self.activate();
        }
        let mut press = Meaning::step(json!({ "press": literal(key) }));
        if let Some(selector) = self.selector() {
            press = press.with("on", written::table(&selector));
        }
        let scrolls = self.deed.target.is_none() && (key == "Space" || key.starts_with("Arrow"));
        let may_be_idle = scrolls || key.chars().count() == 1 || is_among(key, IDLE_KEYS);
        match key {
            "Enter" => press.sorted(Sort::Enter),
            _ if may_be_idle && self.is_unchanged() => self.idle(press.steps),
            _ => press,
        }
    }

    fn scroll(&self, distance: f64) -> Meaning {
        let root = self.deed.before.nodes.first().and_then(|root| root.bounds);
        let screens = root.map_or(1.0, |root| distance / root.height.max(1.0)).ceil();
        let step = json!({ "browser": "scroll_down" });
        self.idle(vec![step; screens.clamp(0.0, 20.0) as usize])
    }

    fn idle(&self, steps: Vec<Value>) -> Meaning {
        let seen = self.deed.scene.iter().flatten().chain(&self.deed.before.nodes);
        let sort = Sort::Idle(seen.map(|node| (node.id, node.role.clone())).collect());
        Meaning { steps, sort, ..Meaning::default() }
    }

    fn on_target(&self, verb: &str) -> Meaning {
        if let Some(selector) = self.selector() {
            return Meaning::step(written::step(verb, &selector));
        }
        let Some(Target { role, name, .. }) = &self.deed.target else {
            return self.unsaid("Using");
        };
        let (role, name) = (Some(role.clone()), Some(literal(name)));
        let guess = written::step(verb, &Selector { role, name, ..Selector::default() });
        let doubt = "Its element was not in the page as an agent sees it, so it may not be found.";
        Meaning { doubt: Some(doubt.into()), ..Meaning::step(guess) }
    }

    fn unsaid(&self, doing: &str) -> Meaning {
        let what = match &self.deed.target {
            Some(target) => written::in_words(&target.role, &target.name),
            None => "a spot with no role or name".to_owned(),
        };
        Meaning::gap(format!(
            "{doing} {what} cannot be written as a step. If the task needs it, do it another way."
        ))
    }
}
