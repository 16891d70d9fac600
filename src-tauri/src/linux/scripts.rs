//! The scripts that run in every frame, and the way back for their messages.

use std::{
    cell::{Cell, RefCell},
    collections::HashMap,
    rc::{Rc, Weak},
};

use javascriptcore::ValueExt;
use tiltyard_browser::driver::{Event, TabId};
use webkit2gtk::{self as wk, UserContentManagerExt, WebViewExt};

use super::{Context, Tab};

pub const WORLD: &str = "tiltyard";

/// A tab and the popups that descend from it. WebKit gives them one process and one message handler,
/// and does not say who posted. So each top document makes up a name, and announces it straight
/// after its commit, when we know whose it is.
pub struct Family {
    context: Weak<Context>,
    last_committed: Cell<TabId>,
    documents: RefCell<HashMap<String, TabId>>,
    /// Popups go on using the first tab's after it has closed.
    content: RefCell<Vec<wk::UserContentManager>>,
}

impl Family {
    pub fn new(context: &Rc<Context>, founder: TabId) -> Rc<Self> {
        Rc::new(Self {
            context: Rc::downgrade(context),
            last_committed: Cell::new(founder),
            documents: RefCell::default(),
            content: RefCell::default(),
        })
    }

    pub fn note_commit(&self, tab: TabId) {
        self.last_committed.set(tab);
    }

    fn receive(self: &Rc<Self>, json: &str) -> Option<()> {
        let (document, text): (Option<String>, Option<String>) = serde_json::from_str(json).ok()?;
        let Some(text) = text else {
            self.documents.borrow_mut().insert(document?, self.last_committed.get());
            return None;
        };
        let context = self.context.upgrade()?;
        let named = document.and_then(|name| self.documents.borrow().get(&name).copied());
        // A frame of another origin cannot read the name. What it has to say is about input, which
        // goes to the tab that is shown.
        let sender = named.or_else(|| {
            let members = context.tabs().into_iter().filter(|tab| Rc::ptr_eq(&tab.family, self));
            members.map(|tab| tab.id).min_by_key(|id| Some(*id) != context.shown.get())
        })?;
        context.emit(sender, Event::Message(text));
        Some(())
    }
}

/// What a watched agent's pages have only while they are lent to a person.
pub struct Loan {
    flag: wk::UserScript,
    style: wk::UserStyleSheet,
}

impl Loan {
    pub fn new() -> Self {
        let (frames, time) =
            (wk::UserContentInjectedFrames::AllFrames, wk::UserScriptInjectionTime::Start);
        let flag = wk::UserScript::for_world(SET_LENT, frames, time, WORLD, &[], &[]);
        Self { flag, style: current_match_style() }
    }
}

impl Tab {
    /// Tabs of a family share these, and none may get them twice.
    pub(super) fn mark_as_lent(&self, Loan { flag, style }: &Loan, lent: bool) {
        for content in self.family.content.borrow().iter() {
            content.remove_script(flag);
            content.remove_style_sheet(style);
            if lent {
                content.add_script(flag);
                content.add_style_sheet(style);
            }
        }
    }

    pub(super) fn install_scripts(&self, context: &Context) {
        let Some(content) = self.view.user_content_manager() else { return };
        let (frames, time) =
            (wk::UserContentInjectedFrames::AllFrames, wk::UserScriptInjectionTime::Start);
        for (world, source) in sources(context, false) {
            content.add_script(&match world {
                Some(world) => wk::UserScript::for_world(source, frames, time, world, &[], &[]),
                None => wk::UserScript::new(source, frames, time, &[], &[]),
            });
        }
        if context.stage.is_some() {
            content.add_style_sheet(&current_match_style());
        }
        let family = Rc::downgrade(&self.family);
        content.connect_script_message_received(Some(WORLD), move |_, message| {
            if let (Some(family), Some(json)) = (family.upgrade(), message.js_value()) {
                family.receive(&json.to_str());
            }
        });
        content.register_script_message_handler_in_world(WORLD, WORLD);
        self.family.content.borrow_mut().push(content);
    }

    /// Runs before whatever is sent to the page next.
    pub(super) fn run_first(&self, script: &str) {
        self.view.evaluate_javascript(script, Some(WORLD), None, gtk::gio::Cancellable::NONE, drop);
    }

    /// WebKit runs none in the empty document that a popup starts with, and it may never load another.
    pub(super) async fn run_scripts_if_missed(&self) {
        let run = |world, source| {
            self.in_this_document(self.view.evaluate_javascript_future(source, world, None))
        };
        let found = run(Some(WORLD), "typeof tiltyardPost").await;
        if let (Ok(Ok(found)), Some(context)) = (found, self.context.upgrade())
            && found.to_str() == "undefined"
        {
            self.family.note_commit(self.id);
            for (world, source) in sources(&context, true) {
                let _ = run(world, source).await;
            }
        }
    }
}

/// A document that gets them late has also missed the flag of a loan.
fn sources(context: &Context, is_late: bool) -> Vec<(Option<&'static str>, &str)> {
    let for_agents = [include_str!("drag.js"), include_str!("selection.js")];
    let for_agents = for_agents.into_iter().filter(|_| context.stage.is_none());
    let isolated = [DEFINE_POST, &context.spec.isolated_script].into_iter().chain(for_agents);
    let isolated = isolated.chain(context.lent.get().then_some(SET_LENT).filter(|_| is_late));
    let in_page = [(None, &*context.spec.page_script)];
    in_page.into_iter().chain(isolated.map(|source| (Some(WORLD), source))).collect()
}

/// A search's current match is the selection, which is faint while the search box has the focus.
/// No selector tells that state: `:window-inactive` needs the whole window to be inactive.
fn current_match_style() -> wk::UserStyleSheet {
    let rule = "::selection { background: #ff9632 !important; color: #000 !important }";
    let frames = wk::UserContentInjectedFrames::AllFrames;
    wk::UserStyleSheet::new(rule, frames, wk::UserStyleLevel::User, &[], &[])
}

const SET_LENT: &str = "globalThis.tiltyardLent = true;";

/// Strings cross as JSON, because WebKit cuts a bare one short at a NUL.
const DEFINE_POST: &str = "{
    const post = (...parts) => webkit.messageHandlers.tiltyard.postMessage(JSON.stringify(parts));
    if (self === top) post(globalThis.tiltyardDocument = String(Math.random()), null);
    let name = null;
    try { name = top.tiltyardDocument; } catch {}
    globalThis.tiltyardPost = (text) => void post(name, text.toWellFormed());
}";
