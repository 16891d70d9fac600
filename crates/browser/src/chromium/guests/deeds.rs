//! Tells what a guest does to a page: by which of its commands, and what the page tells of it.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{
    Switchboard,
    envelope::{Envelope, read},
};
use crate::{
    Action,
    chromium::{
        connection::text,
        tab::{History, Tab},
    },
    door::Deed,
    driver::{Event, TabId},
};

/// In the form of the page script's messages, since the driver has no such event.
const DIALOG_CLOSED: &str = r#"{"kind":"dialog_closed"}"#;
/// Marks a message about what either the page or a guest's script did; see `postUnsure`.
const UNSURE: char = '?';

impl Switchboard {
    /// Handles an event of our own session with a tab.
    pub fn overhear(&self, tab: &Arc<Tab>, method: &str, params: &Value) {
        match (method, text(&params["payload"]).strip_prefix(UNSURE)) {
            ("Runtime.bindingCalled", Some(message)) => {
                if self.runs_script_in(&tab.target) {
                    tab.emit(Event::Message(message.into()));
                }
            }
            ("Page.javascriptDialogClosed", _) => tab.emit(Event::Message(DIALOG_CLOSED.into())),
            _ => tab.handle(method, params),
        }
    }

    /// Absent for a command that need not wait its turn. Those that a page waits for, such as the
    /// answer to an intercepted request, must not.
    pub(super) async fn deed_of(
        &self,
        command: &Envelope,
        target: Option<&str>,
    ) -> Option<(Option<TabId>, Deed)> {
        let params = || read(&command.params);
        let (mut target, method) = (target.unwrap_or_default().to_owned(), command.method.as_str());
        if let "Target.activateTarget" | "Target.closeTarget" = method {
            target = text(&params()["targetId"]).into();
        }
        let deed = match method {
            "Target.createTarget" => {
                let url =
                    Some(text(&params()["url"]).to_owned()).filter(|it| it.starts_with("http"));
                return Some((None, Deed::NewTab { url }));
            }
            "Target.disposeBrowserContext" => return Some((None, Deed::CloseContext)),
            "Network.clearBrowserCookies"
            | "Network.deleteCookies"
            | "Network.setCookie"
            | "Network.setCookies"
            | "Storage.clearCookies"
            | "Storage.clearDataForOrigin"
            | "Storage.setCookies" => return Some((None, Deed::Cookies)),
            "Runtime.callFunctionOn" | "Runtime.evaluate" => Deed::Script,
            "Page.bringToFront" | "Target.activateTarget" => Deed::BringToFront,
            "Page.close" | "Target.closeTarget" => Deed::Act(Action::CloseTab),
            "Page.reload" => Deed::Act(Action::Reload),
            "Page.navigate" => match params() {
                params if params["frameId"].as_str().is_some_and(|it| it != target) => Deed::Script,
                params => Deed::Act(Action::Goto(text(&params["url"]).into())),
            },
            "Page.navigateToHistoryEntry" => {
                Deed::Act(self.move_in_history(&target, &params()["entryId"]).await?)
            }
            "Page.handleJavaScriptDialog" => {
                let params = params();
                let accept = params["accept"] == true;
                let text = params["promptText"].as_str().filter(|_| accept).map(Into::into);
                Deed::Act(Action::Dialog { accept, text })
            }
            "DOM.setFileInputFiles" => Deed::Gesture,
            _ => input(method.strip_prefix("Input.")?, &params())?,
        };
        Some((Some(self.tab_of(&target)?), deed))
    }

    async fn move_in_history(&self, target: &str, entry: &Value) -> Option<Action> {
        let tab = self.router.find_tab(|tab| tab.target == target)?;
        let reply = tab.connection.ask("Page.getNavigationHistory", json!({})).await.ok()?;
        let History { back, forward, .. } = History::read(&reply);
        Some(if back.as_ref() == Some(entry) {
            Action::GoBack
        } else if forward.as_ref() == Some(entry) {
            Action::GoForward
        } else {
            let found = reply["entries"].as_array()?.iter().find(|it| it["id"] == *entry)?;
            Action::Goto(text(&found["url"]).into())
        })
    }
}

fn input(method: &str, params: &Value) -> Option<Deed> {
    let key = text(&params["key"]);
    let is_enter = key == "Enter" || params["windowsVirtualKeyCode"] == 13;
    Some(match (method, text(&params["type"])) {
        ("setInterceptDrags" | "setIgnoreInputEvents" | "cancelDragging", _) => return None,
        (_, "mouseMoved" | "touchMove" | "dragEnter" | "dragOver") => Deed::MouseMove,
        (_, "mousePressed" | "touchStart") => Deed::MouseDown { again: params["clickCount"] == 2 },
        (_, "mouseReleased" | "touchEnd" | "drop") => Deed::MouseUp,
        (_, "keyDown" | "rawKeyDown") => {
            Deed::KeyDown { ends_typing: is_enter || matches!(key, "Tab" | "Escape"), is_enter }
        }
        (_, "keyUp") => Deed::KeyUp { is_step: key == " " || key.chars().count() != 1 },
        (_, "char") | ("imeSetComposition", _) => Deed::Character,
        ("insertText", _) if text(&params["text"]).chars().count() == 1 => Deed::Character,
        ("insertText", _) => Deed::Paste,
        _ => Deed::Gesture,
    })
}
