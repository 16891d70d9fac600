//! Observations of the active tab. A page that cannot answer is shown as it was last seen.

use std::{
    collections::HashSet,
    time::{Duration, Instant},
};

use parking_lot::Mutex;
use serde_json::Value;
use tiltyard_model::{Node, NodeId, Observation, Observe, Rect};

use super::{
    ActionError, Target, dialog,
    link::{Halt, Link},
    script::read_json,
};
use crate::{
    BrowserError,
    driver::{TabId, World},
    render_tree,
};

/// What the actor has been shown.
#[derive(Default)]
pub struct Memory {
    last: Seen,
    /// The tab and the document in it that `last` is of.
    source: Option<(TabId, u64)>,
    every_id: HashSet<NodeId>,
}

impl Memory {
    /// An id that the page does not know is stale if it was once shown.
    pub fn explain(&self, error: ActionError) -> ActionError {
        match error {
            ActionError::Unknown(id) if self.every_id.contains(&id) => ActionError::Stale(id),
            other => other,
        }
    }

    pub fn nodes(&self) -> &[Node] {
        &self.last.nodes
    }

    pub fn target(&self, id: NodeId) -> Option<Target> {
        let Node { role, name, .. } = self.last.nodes.iter().find(|node| node.id == id)?.clone();
        Some(Target { id, role, name, secret: self.last.secrets.contains(&id) })
    }
}

#[derive(Default, Clone)]
struct Seen {
    nodes: Vec<Node>,
    secrets: Vec<NodeId>,
    screenshot: Option<Vec<u8>>,
    html: Option<String>,
}

/// A node as the page script sends it; see `Row` in `snapshot.js`.
pub type Row = (NodeId, u16, String, String, Vec<(String, String)>, Option<[f64; 4]>, bool, bool);

/// How long to go on trying a tab whose documents replace each other without a pause.
const RETRY_PATIENCE: Duration = Duration::from_secs(5);

impl Link {
    pub async fn observe(
        &self,
        wanted: Observe,
        memory: &Mutex<Memory>,
    ) -> Result<Observation, BrowserError> {
        self.catch_up(false).await;
        let looked = self.retry(|tab| self.look(tab, wanted)).await;
        let answered = looked.is_ok();
        let source = self.read(|state| state.active_tab().map(|tab| (tab.id, tab.documents)));
        let seen = {
            let mut memory = memory.lock();
            if std::mem::replace(&mut memory.source, source) != source {
                memory.last = Seen::default();
            }
            match looked {
                Ok(seen) => memory.keep(seen, wanted),
                Err(Halt::Browser(error)) if error != BrowserError::Navigated => return Err(error),
                Err(_) => {}
            }
            memory.last.part(wanted)
        };
        Ok(self.read(|state| {
            let mut nodes = seen.nodes;
            if let Some((tab, open)) = state.dialog().filter(|_| wanted.tree) {
                nodes.splice(0..0, dialog::nodes(open, tab.reply.as_deref()));
            }
            Observation {
                url: state.active_tab().map(|tab| tab.location.url.clone()).unwrap_or_default(),
                tabs: state.tab_list(),
                settled: !state.timed_out && (answered || state.dialog().is_some()),
                tree: wanted.tree.then(|| render_tree(&nodes)),
                nodes,
                screenshot: seen.screenshot,
                html: seen.html,
            }
        }))
    }

    pub async fn evaluate(&self, expression: &str) -> Result<Value, BrowserError> {
        // It is part of the function's own text, since a page's policy may forbid `eval`.
        let expression = expression.trim_end_matches(|c: char| c == ';' || c.is_whitespace());
        let body = format!("return JSON.stringify(await ({expression}\n)) ?? 'null';");
        let run = |tab| self.guard(tab, self.driver.call(tab, World::Page, &body, ""));
        // Once only: what navigated away may have been the expression itself.
        match run(self.active().await?).await {
            Ok(json) => read_json(&json),
            Err(Halt::Browser(error)) => Err(error),
            Err(Halt::Dialog) => Err(unreadable("has a dialog open")),
            Err(Halt::Loading | Halt::Failed(_)) => Err(unreadable("is still loading")),
        }
    }

    /// Tries the active tab until one document stays long enough to answer.
    pub async fn retry<T, Work>(&self, work: impl Fn(TabId) -> Work) -> Result<T, Halt>
    where
        Work: Future<Output = Result<T, Halt>>,
    {
        let deadline = Instant::now() + RETRY_PATIENCE;
        loop {
            match work(self.active().await?).await {
                Err(Halt::Browser(BrowserError::Navigated | BrowserError::TabClosed))
                    if Instant::now() < deadline =>
                {
                    self.await_news().await;
                }
                result => return result,
            }
        }
    }

    async fn look(&self, tab: TabId, wanted: Observe) -> Result<Seen, Halt> {
        if self.read(|state| state.tab(tab).map(|tab| tab.crashed))? {
            return Err(BrowserError::PageCrashed.into());
        }
        let (rows, html, screenshot) = tokio::try_join!(
            only_if(wanted.tree, self.ask::<Vec<Row>>(tab, "tree", Value::Null)),
            only_if(wanted.html, self.ask(tab, "html", Value::Null)),
            only_if(wanted.screenshot, self.screenshot(tab)),
        )?;
        let mut seen = Seen { html, screenshot, ..Seen::default() };
        for row @ (id, .., secret) in rows.into_iter().flatten() {
            seen.nodes.push(node_of(row));
            seen.secrets.extend(secret.then_some(id));
        }
        Ok(seen)
    }
}

impl Memory {
    fn keep(&mut self, seen: Seen, wanted: Observe) {
        if wanted.tree {
            self.every_id.extend(seen.nodes.iter().map(|node| node.id));
            (self.last.nodes, self.last.secrets) = (seen.nodes, seen.secrets);
        }
        self.last.screenshot = seen.screenshot.or(self.last.screenshot.take());
        self.last.html = seen.html.or(self.last.html.take());
    }
}

impl Seen {
    fn part(&self, wanted: Observe) -> Self {
        Self {
            nodes: if wanted.tree { self.nodes.clone() } else { Vec::new() },
            secrets: Vec::new(),
            screenshot: self.screenshot.as_ref().filter(|_| wanted.screenshot).cloned(),
            html: self.html.as_ref().filter(|_| wanted.html).cloned(),
        }
    }
}

pub fn node_of((id, depth, role, name, properties, bounds, in_viewport, _): Row) -> Node {
    let bounds = bounds.map(|[x, y, width, height]| Rect { x, y, width, height });
    Node { id, depth, role, name, properties, bounds, in_viewport }
}

async fn only_if<T>(
    wanted: bool,
    work: impl Future<Output = Result<T, Halt>>,
) -> Result<Option<T>, Halt> {
    if wanted { work.await.map(Some) } else { Ok(None) }
}

fn unreadable(why: &str) -> BrowserError {
    BrowserError::Backend(format!("the page {why}, so no script can run in it"))
}
