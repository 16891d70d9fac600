//! The [`Driver`] for one of Chromium's browser contexts.

use std::{path::PathBuf, sync::Arc};

use async_trait::async_trait;
use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};
use tiltyard_model::Cookie;
use tokio::sync::{mpsc, oneshot};
use url::Url;

use super::{
    connection::{Reply, text},
    guests, input,
    launch::Process,
    tab::{History, Tab},
};
use crate::{
    BrowserError, Door,
    driver::{ContextSpec, Driver, Event, Events, Input, Navigation, TabId, World},
};

pub struct ChromiumDriver {
    process: Arc<Process>,
    id: String,
}

impl ChromiumDriver {
    pub async fn open(
        process: Arc<Process>,
        spec: ContextSpec,
    ) -> Result<(Arc<dyn Driver>, Events), BrowserError> {
        let options = json!({
            "proxyServer": format!("http://{}", spec.proxy),
            "proxyBypassList": "<-loopback>",
        });
        let (event_sender, events) = mpsc::unbounded_channel();
        let (sender, created) = oneshot::channel();
        let (owner, own_spec) = (process.clone(), spec.clone());
        // The driver is made with the reply, so the context is freed even if our caller has left.
        process.connection.send_then("Target.createBrowserContext", options, move |reply| {
            let _ = sender.send(reply.map(|reply| {
                let id = text(&reply["browserContextId"]).to_owned();
                owner.router.add_context(&id, own_spec, event_sender);
                Self { process: owner, id }
            }));
        });
        let driver = created.await.map_err(|_| BrowserError::Gone)??;

        let permissions = Vec::from_iter(spec.geolocation.map(|_| "geolocation"));
        let downloads = json!({ "behavior": "deny", "eventsEnabled": true });
        tokio::try_join!(
            driver.set_cookies(&spec.cookies),
            driver.ask("Browser.setDownloadBehavior", downloads),
            // This refuses all the others, so that no page waits on a prompt.
            driver.ask("Browser.grantPermissions", json!({ "permissions": permissions })),
        )?;
        Ok((Arc::new(driver), events))
    }

    fn ask(&self, method: &str, mut params: Value) -> impl Future<Output = Reply> + use<> {
        params["browserContextId"] = json!(self.id);
        self.process.connection.ask(method, params)
    }

    fn tab(&self, id: TabId) -> Result<Arc<Tab>, BrowserError> {
        let found = self.process.router.find_tab(|tab| tab.id == id && tab.context == self.id);
        found.ok_or_else(|| match self.process.connection.is_open() {
            true => BrowserError::TabClosed,
            false => BrowserError::Gone,
        })
    }

    fn dispose(&self) -> Option<impl Future<Output = Reply> + use<>> {
        let was_open = self.process.router.remove_context(&self.id);
        was_open.then(|| self.ask("Target.disposeBrowserContext", json!({})))
    }
}

#[async_trait]
impl Driver for ChromiumDriver {
    async fn new_tab(&self) -> Result<TabId, BrowserError> {
        // In a window of its own it covers no other tab.
        let options =
            json!({ "url": "about:blank", "browserContextId": self.id, "newWindow": true });
        let (sender, created) = oneshot::channel();
        let (router, context) = (self.process.router.clone(), self.id.clone());
        router.count_order(&context, 1);
        self.process.connection.send_then("Target.createTarget", options, move |reply| {
            router.count_order(&context, -1);
            let _ = sender.send(reply.and_then(|reply| {
                let tab = router.find_tab(|tab| reply["targetId"] == *tab.target);
                tab.ok_or(BrowserError::TabClosed)
            }));
        });
        let tab = created.await.map_err(|_| BrowserError::Gone)??;
        tab.world(World::Isolated).await?;
        Ok(tab.id)
    }

    async fn close_tab(&self, tab: TabId) -> Result<(), BrowserError> {
        let target = self.tab(tab)?.target.clone();
        self.process.router.remove_tabs(|_, tab| tab.target == target, &BrowserError::TabClosed);
        self.process.connection.tell("Target.closeTarget", json!({ "targetId": target }));
        Ok(())
    }

    async fn show_tab(&self, tab: TabId) -> Result<(), BrowserError> {
        let tab = self.tab(tab)?;
        self.process.router.note_shown(&tab);
        let target = json!({ "targetId": tab.target });
        self.process.connection.ask("Target.activateTarget", target).await.map(drop)
    }

    async fn navigate(&self, tab: TabId, to: Navigation) -> Result<bool, BrowserError> {
        let tab = self.tab(tab)?;
        if let Some(refusal) = to.refusal() {
            tab.emit(Event::LoadStarted);
            tab.emit(Event::LoadEnded { error: Some(refusal) });
            return Ok(true);
        }
        let (method, params) = match to {
            Navigation::Url(url) => ("Page.navigate", json!({ "url": url })),
            Navigation::Reload => ("Page.reload", json!({})),
            Navigation::Back | Navigation::Forward => {
                let reply = tab.connection.ask("Page.getNavigationHistory", json!({})).await?;
                let history = History::read(&reply);
                let entry = if to == Navigation::Back { history.back } else { history.forward };
                let Some(entry) = entry else { return Ok(false) };
                ("Page.navigateToHistoryEntry", json!({ "entryId": entry }))
            }
        };
        tab.revive();
        tab.request_load(method, params);
        Ok(true)
    }

    async fn call(
        &self,
        tab: TabId,
        world: World,
        body: &str,
        argument: &str,
    ) -> Result<String, BrowserError> {
        let tab = self.tab(tab)?;
        let call = json!({
            "functionDeclaration": format!("async function (argument) {{\n{body}\n}}"),
            "arguments": [{ "value": argument }],
            "uniqueContextId": tab.world(world).await?,
            "awaitPromise": true,
            "returnByValue": true,
        });
        let mut reply = tab.ask("Runtime.callFunctionOn", call).await?;
        if let Some(details) = reply.get("exceptionDetails") {
            let thrown = &details["exception"];
            let words = [&thrown["description"], &thrown["value"], &details["text"]];
            let words = words.into_iter().find_map(Value::as_str).unwrap_or_default();
            return Err(BrowserError::Script(words.into()));
        }
        Ok(match reply["result"]["value"].take() {
            Value::String(returned) => returned,
            Value::Null => String::new(),
            other => other.to_string(),
        })
    }

    async fn input(&self, tab: TabId, input: Input) -> Result<(), BrowserError> {
        let (method, params) = input::command(input);
        self.tab(tab)?.ask(method, params).await.map(drop)
    }

    async fn screenshot(&self, tab: TabId) -> Result<Vec<u8>, BrowserError> {
        let options = json!({ "format": "png", "optimizeForSpeed": true });
        let (tab, Process { connection, router, .. }) = (self.tab(tab)?, &*self.process);
        tab.check()?;
        // A tab that another covers draws nothing, so it comes to the front for the picture.
        let may_be_covered = !router.is_shown(&tab);
        if may_be_covered {
            connection.tell("Target.activateTarget", json!({ "targetId": tab.target }));
        }
        let reply = tab.ask("Page.captureScreenshot", options).await;
        if may_be_covered {
            router.raise_shown(connection, &self.id);
        }
        BASE64_STANDARD
            .decode(text(&reply?["data"]))
            .map_err(|error| BrowserError::Backend(format!("a screenshot was damaged: {error}")))
    }

    async fn answer_dialog(
        &self,
        tab: TabId,
        accept: bool,
        text: Option<String>,
    ) -> Result<(), BrowserError> {
        let tab = self.tab(tab)?;
        let text = text.unwrap_or_else(|| tab.prompt_default());
        let answer = json!({ "accept": accept, "promptText": text });
        tab.ask("Page.handleJavaScriptDialog", answer).await.map(drop)
    }

    async fn choose_files(&self, tab: TabId, files: Vec<PathBuf>) -> Result<(), BrowserError> {
        let tab = self.tab(tab)?;
        let input = (tab.take_file_input())
            .ok_or_else(|| BrowserError::Backend("no file chooser is open".into()))?;
        if files.is_empty() {
            return Ok(());
        }
        let files: Vec<_> = files.iter().map(|file| file.to_string_lossy()).collect();
        let choice = json!({ "backendNodeId": input, "files": files });
        tab.ask("DOM.setFileInputFiles", choice).await.map(drop)
    }

    async fn find(&self, tab: TabId, text: &str, backwards: bool) -> Result<u32, BrowserError> {
        let body = format!(
            "if (!argument) {{ getSelection().removeAllRanges(); return '0'; }}
            find(argument, false, {backwards}, true);
            const shown = (document.documentElement?.innerText ?? '').toLowerCase();
            return String(shown.split(argument.toLowerCase()).length - 1);"
        );
        Ok(self.call(tab, World::Isolated, &body, text).await?.parse().unwrap_or_default())
    }

    async fn cookies(&self, urls: &[String]) -> Result<Vec<Cookie>, BrowserError> {
        let urls: Vec<_> = urls.iter().filter_map(|url| Url::parse(url).ok()).collect();
        let reply = self.ask("Storage.getCookies", json!({})).await?;
        let all = reply["cookies"].as_array().into_iter().flatten().map(cookie_from_json);
        Ok(all.filter(|cookie| urls.iter().any(|url| is_sent_to(cookie, url))).collect())
    }

    async fn set_cookies(&self, cookies: &[Cookie]) -> Result<(), BrowserError> {
        let cookies: Vec<_> = cookies.iter().map(cookie_to_json).collect();
        self.ask("Storage.setCookies", json!({ "cookies": cookies })).await?;
        Ok(())
    }

    async fn open_door(&self) -> Result<Door, BrowserError> {
        let board = self.process.router.take_guests(&self.process.connection, &self.id);
        guests::open_door(board.ok_or(BrowserError::Gone)?).await
    }

    async fn close(&self) {
        if let Some(disposal) = self.dispose() {
            let _ = disposal.await;
        }
        if self.process.router.takes_guests() {
            self.process.connection.close();
        }
    }
}

impl Drop for ChromiumDriver {
    fn drop(&mut self) {
        drop(self.dispose());
    }
}

fn cookie_to_json(cookie: &Cookie) -> Value {
    json!({
        "name": cookie.name, "value": cookie.value, "domain": cookie.domain, "path": cookie.path,
        "httpOnly": cookie.http_only, "secure": cookie.secure,
    })
}

fn cookie_from_json(cookie: &Value) -> Cookie {
    Cookie {
        name: text(&cookie["name"]).into(),
        value: text(&cookie["value"]).into(),
        domain: text(&cookie["domain"]).into(),
        path: text(&cookie["path"]).into(),
        http_only: cookie["httpOnly"] == true,
        secure: cookie["secure"] == true,
    }
}

fn is_sent_to(cookie: &Cookie, url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default();
    let host_matches = match cookie.domain.strip_prefix('.') {
        Some(parent) => host == parent || host.ends_with(&cookie.domain),
        None => host == cookie.domain,
    };
    let path_matches = (url.path().strip_prefix(&cookie.path))
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/') || cookie.path.ends_with('/'));
    let is_secure = url.scheme() == "https" || host.rsplit('.').next() == Some("localhost");
    host_matches && path_matches && (is_secure || !cookie.secure)
}
