//! What becomes of a guest's command. Most pass as they are. The rest would take the attempt off
//! its gateway, change its conditions, or break the browser that its verdict is read from.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{
    Switchboard,
    envelope::{Envelope, read, write},
    switchboard::Guest,
};
use crate::{
    chromium::connection::text,
    door::{Done, Knock},
    driver::Navigation,
};

pub enum Handled {
    Done,
    Knock(Knock),
    /// It asked to close the browser.
    Leaving,
}

enum Ruling {
    Pass,
    /// It is answered as if it had worked.
    Ignore,
    Refuse(String),
}

// The codes that Chromium gives.
const UNREADABLE: i32 = -32700;
const REFUSED: i32 = -32000;
const NO_SESSION: i32 = -32001;

/// Without a context's id, these mean the default context.
const OF_A_CONTEXT: [&str; 9] = [
    "Target.createTarget",
    "Browser.cancelDownload",
    "Browser.grantPermissions",
    "Browser.resetPermissions",
    "Browser.setDownloadBehavior",
    "Browser.setPermission",
    "Storage.clearCookies",
    "Storage.getCookies",
    "Storage.setCookies",
];

impl Switchboard {
    pub async fn handle(self: &Arc<Self>, guest: &Arc<Guest>, message: &str) -> Handled {
        let command = serde_json::from_str::<Envelope>(message).ok();
        let Some(mut command) = command.filter(|it| it.id.is_some()) else {
            return refuse(guest, Envelope::default(), UNREADABLE, "send JSON with an `id`");
        };
        command.session_id.take_if(|session| session.is_empty());
        let Some(target) = self.target_of(guest, command.session_id.as_deref()) else {
            return refuse(guest, command, NO_SESSION, "Session with given id not found.");
        };
        match self.rule(&mut command, target.is_none()) {
            Ruling::Pass => {}
            Ruling::Refuse(why) => return refuse(guest, command, REFUSED, &why),
            Ruling::Ignore => {
                let Envelope { id, session_id, method, .. } = command;
                let result = write(&json!({}));
                guest.tell(&Envelope { id, session_id, result, ..Envelope::default() });
                return if method == "Browser.close" { Handled::Leaving } else { Handled::Done };
            }
        }
        let Some((tab, deed)) = self.deed_of(&command, target.as_deref()).await else {
            self.forward(guest, command);
            return Handled::Done;
        };
        let (board, guest) = (self.clone(), guest.clone());
        let send = Box::new(move || board.forward_held(&guest, command));
        Handled::Knock(Knock { tab, deed, send })
    }

    fn rule(&self, command: &mut Envelope, is_to_browser: bool) -> Ruling {
        let method = command.method.as_str();
        let refusal = |why: &str| Ruling::Refuse(format!("Tiltyard refuses {method}: {why}"));
        let params = || match read(&command.params) {
            params @ Value::Object(_) => params,
            _ => json!({}),
        };
        if let "Page.navigate" | "Target.createTarget" = method {
            let url = Some(text(&params()["url"]).to_owned()).filter(|url| !url.is_empty());
            if let Some(why) = url.and_then(|url| Navigation::Url(url).refusal()) {
                return refusal(&why);
            }
        }
        let mut amended = match method {
            "Browser.close"
            | "Browser.setContentsSize"
            | "Browser.setWindowBounds"
            | "Emulation.clearDeviceMetricsOverride"
            | "Emulation.setDeviceMetricsOverride"
            | "Emulation.setVisibleSize"
            | "Page.clearDeviceMetricsOverride"
            | "Page.setDeviceMetricsOverride" => return Ruling::Ignore,
            "Browser.crash" | "Browser.crashGpuProcess" | "Page.crash" => {
                return refusal("the verdict is read from this browser");
            }
            "Emulation.setScriptExecutionDisabled" if params()["value"] == true => {
                return refusal("steps are inferred by a script");
            }
            "Target.exposeDevToolsProtocol" => return refusal("no page may drive the browser"),
            "Target.sendMessageToTarget" => return refusal("attach with `flatten: true`"),
            "Target.disposeBrowserContext" if params()["browserContextId"] == *self.context => {
                return refusal("this context is the attempt's own");
            }
            "Target.createBrowserContext" => json!({
                "proxyServer": format!("http://{}", self.spec.proxy),
                "proxyBypassList": "<-loopback>",
                // Its tab may be the one that the attempt ends in.
                "disposeOnDetach": false,
            }),
            // A tab's own session knows its context, and takes no id.
            _ if method.starts_with("Storage.") && !is_to_browser => return Ruling::Pass,
            _ if OF_A_CONTEXT.contains(&method) => params(),
            _ => return Ruling::Pass,
        };
        if OF_A_CONTEXT.contains(&method) && text(&amended["browserContextId"]).is_empty() {
            amended["browserContextId"] = json!(self.context);
        }
        if method == "Target.createTarget" {
            // In a window of its own it covers no other tab.
            amended["newWindow"] = json!(true);
        }
        command.params = write(&amended);
        Ruling::Pass
    }

    pub(super) fn amend_reply(&self, method: &str, reply: &mut Envelope) {
        if !matches!(method, "Target.getBrowserContexts" | "Target.getTargets") {
            return;
        }
        let Value::Object(mut result) = read(&reply.result) else { return };
        for (name, value) in &mut result {
            match (name.as_str(), value) {
                ("browserContextIds", Value::Array(ids)) => ids.retain(|id| *id != *self.context),
                ("defaultBrowserContextId", id) => *id = json!(self.context),
                ("targetInfos", Value::Array(all)) => all.sort_by_key(|it| self.rank(it)),
                _ => {}
            }
        }
        reply.result = write(&result.into());
    }

    pub(super) fn outcome(&self, method: &str, reply: &Envelope) -> Done {
        if !matches!(method, "Page.navigate" | "Target.createTarget") {
            return Done::default();
        }
        let result = read(&reply.result);
        // A download, an empty response or a later navigation aborts a load.
        let error =
            result["errorText"].as_str().filter(|it| !["", "net::ERR_ABORTED"].contains(it));
        Done { opened: self.tab_of(text(&result["targetId"])), load_error: error.map(Into::into) }
    }

    /// A guest's screenshot switches off the size that our session set, so the window has it too.
    pub fn fit_window(&self, target: &Value) {
        let (connection, viewport) = (self.connection.clone(), self.spec.viewport);
        let target = json!({ "targetId": target["targetId"] });
        self.connection.send_then("Browser.getWindowForTarget", target, move |reply| {
            let Ok(window) = reply else { return };
            let (id, width, height) = (&window["windowId"], viewport.width, viewport.height);
            let size = json!({ "windowId": id, "width": width, "height": height });
            connection.tell("Browser.setContentsSize", size);
        });
    }
}

fn refuse(
    guest: &Guest,
    Envelope { id, session_id, .. }: Envelope,
    code: i32,
    why: &str,
) -> Handled {
    let error = write(&json!({ "code": code, "message": why }));
    guest.tell(&Envelope { id, session_id, error, ..Envelope::default() });
    Handled::Done
}
