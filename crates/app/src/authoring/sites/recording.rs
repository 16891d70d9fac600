//! Follows a person who logs in to a site in the window. It is no attempt and has no store, so
//! what they type is only ever in memory.

use std::{collections::VecDeque, sync::Arc, time::Duration};

use parking_lot::Mutex;
use reqwest::Url;
use tiltyard_browser::{
    Action, DomNode, Recorded, Session, Shortcut, Target, action::Chord, driver::Key,
};
use tiltyard_host::Gateway;
use tiltyard_model::{ExchangeOutcome, Viewport};
use tiltyard_pack::{Control, Pack};
use tiltyard_scaffold::{Deed, Handle, LoginRecord, Node, Page};
use tokio::{
    sync::{mpsc, oneshot, watch},
    time::{Instant, sleep_until},
};
use tokio_util::sync::CancellationToken;

use super::{Alone, LoginRecording, hosts::written};

/// A step is told after its page may have gone, so the page is read whenever the person stirs.
const LOOK_GAP: Duration = Duration::from_millis(250);
const PAGES_KEPT: usize = 12;
const MOST_REFUSED_HOSTS: usize = 100;

pub(crate) type RecordingSlot = Mutex<Option<Arc<Recording>>>;

pub(crate) struct Recording {
    pub(super) pack: Arc<Pack>,
    pub(super) site: Alone,
    pub(super) gateway: Gateway,
    pub(super) session: Session,
    pub(super) viewport: Viewport,
    pub(super) seen: Mutex<Seen>,
    /// Each is answered once the steps before it are in `seen`.
    pub(super) asks: mpsc::Sender<oneshot::Sender<()>>,
    pub(super) stop: CancellationToken,
    /// The window is free again.
    pub(super) ended: CancellationToken,
}

#[derive(Default)]
pub(super) struct Seen {
    pub record: LoginRecord,
    pages: VecDeque<Page>,
    refused: Vec<String>,
}

impl Recording {
    pub(super) fn view(&self) -> LoginRecording {
        let (view, seen) = (self.session.view().borrow().clone(), self.seen.lock());
        let url = view.active_url().unwrap_or_default();
        LoginRecording {
            name: self.pack.name.clone(),
            viewport: self.viewport,
            url: url.split(['?', '#']).next().unwrap_or_default().to_owned(),
            can_go_back: view.can_go_back,
            notice: view.notice.filter(|_| !seen.record.has_password()),
            steps: seen.record.in_words(),
            has_password: seen.record.has_password(),
            refused_hosts: seen.refused.clone(),
        }
    }

    /// Takes in typing that is still under way, too.
    pub(super) async fn catch_up(&self) {
        self.session.flush_recording().await;
        let (tell, told) = oneshot::channel();
        if self.asks.send(tell).await.is_ok() {
            told.await.ok();
        }
    }

    /// Runs until it is dropped, or the browser is gone.
    pub(super) async fn follow(
        &self,
        mut asks: mpsc::Receiver<oneshot::Sender<()>>,
        changed: &watch::Sender<()>,
    ) {
        let Some(mut recorded) = self.session.recorded() else { return };
        let (mut view, mut traffic) = (self.session.view(), self.gateway.traffic());
        let mut due = Some(Instant::now());
        loop {
            let before = serde_json::to_value(self.view()).ok();
            tokio::select! {
                biased;
                () = sleep_until(due.unwrap_or_else(Instant::now)), if due.is_some() => {
                    due = None;
                    if !view.borrow().loading {
                        self.look().await;
                    }
                    continue;
                }
                next = recorded.recv() => match next {
                    Some(next) => self.hear(next).await,
                    None => return,
                },
                Some(tell) = asks.recv() => drop(tell.send(())),
                Ok(()) = view.changed() => {
                    due = Some(Instant::now());
                    changed.send_replace(());
                    // Nothing here can show one, and a login's own steps dismiss them too.
                    if view.borrow().dialog.is_some() {
                        self.session.act(&Action::Dialog { accept: false, text: None }).await.ok();
                    }
                }
                Ok(()) = traffic.changed() => {}
            }
            self.note_refusals();
            due = due.or(Some(Instant::now() + LOOK_GAP));
            if serde_json::to_value(self.view()).ok() != before {
                changed.send_replace(());
            }
        }
    }

    /// The page as it is now, unless it is just being left.
    pub(super) async fn look(&self) -> Option<Page> {
        let url = || self.session.view().borrow().active_url();
        let before = url()?;
        let nodes = Vec::from_iter(self.session.dom().await.into_iter().map(node));
        let page = Page { url: url().filter(|url| *url == before && !nodes.is_empty())?, nodes };
        let pages = &mut self.seen.lock().pages;
        pages.push_front(page.clone());
        pages.truncate(PAGES_KEPT);
        Some(page)
    }

    async fn hear(&self, recorded: Recorded) {
        let action = match recorded {
            Recorded::Step { action, target: Some(target), .. } => {
                return self.note_step(action, target).await;
            }
            Recorded::Shortcut(Shortcut::Back) => Action::GoBack,
            Recorded::Shortcut(Shortcut::Forward) => Action::GoForward,
            Recorded::Shortcut(Shortcut::Reload) => Action::Reload,
            _ => return,
        };
        self.session.act(&action).await.ok();
    }

    async fn note_step(&self, action: Action, target: Target) {
        let deed = match action {
            Action::Fill { text, .. } => Deed::Type { text, is_password: target.secret },
            Action::Click { .. }
            | Action::Press { chord: Chord { key: Key::Char(' '), .. }, .. } => Deed::Click,
            Action::Press { chord: Chord { key: Key::Enter, .. }, .. } => Deed::Enter,
            _ => return,
        };
        let find = || {
            let seen = self.seen.lock();
            let has_it = |page: &&Page| page.nodes.iter().any(|it| it.id == Some(target.id));
            seen.pages.iter().find(has_it).map(|page| (page.url.clone(), page.handle(target.id)))
        };
        if find().is_none() {
            self.look().await;
        }
        // Its page came and went unread, so its name in the tree must do.
        let by_name = || {
            let is_field = target.role == "textbox";
            let is_control = is_field || ["button", "link"].contains(&target.role.as_str());
            let control = Control::Label(target.name.trim_end_matches([' ', '*', ':']).into());
            let handle = Handle { control, css: None, is_field, may_send: !is_field };
            let url = self.seen.lock().pages.front().map(|page| page.url.clone());
            (url.unwrap_or_default(), (is_control && !target.name.is_empty()).then_some(handle))
        };
        if let (url, Some(handle)) = find().unwrap_or_else(by_name) {
            self.seen.lock().record.note(&url, handle, deed);
        }
    }

    fn note_refusals(&self) {
        let log = self.gateway.take_log();
        let refusals = log.iter().filter(|exchange| exchange.outcome == ExchangeOutcome::Refused);
        let urls = refusals.filter_map(|it| Url::parse(&it.url).ok());
        let refused = &mut self.seen.lock().refused;
        for origin in urls.map(|url| written(&url)).filter(|origin| origin.starts_with("http")) {
            if !refused.contains(&origin) && refused.len() < MOST_REFUSED_HOSTS {
                refused.push(origin);
            }
        }
    }
}

fn node(node: DomNode) -> Node {
    Node {
        depth: node.depth,
        id: node.id,
        tag: node.tag.unwrap_or_default(),
        text: node.text.unwrap_or_default(),
        attributes: node.attributes,
        is_shown: node.bounds.is_some(),
    }
}
