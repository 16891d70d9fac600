//! A session on the test site, and the words that cases are written in. In an action, `<…>` stands
//! for the id of the first node whose line begins so: `click [<button 'Save'>]`.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use serde_json::Value;
use tiltyard_browser::{
    Acted, Action, Browser, Session, SessionSpec, driver::Presence, render_tree,
};
use tiltyard_host::{Gateway, Route, Upstream};
use tiltyard_model::{Node, Observation, Observe, Viewport};

use crate::site::{self, HOME, NEIGHBOUR};

#[derive(Clone)]
pub struct Backend(pub Arc<dyn Browser>);

impl Backend {
    pub async fn open(&self, page: &str) -> Result<Rig> {
        Rig::open(self.0.as_ref(), &[page], |_| {}).await
    }
}

pub struct Rig {
    pub session: Session,
    pub gateway: Gateway,
}

impl Rig {
    pub async fn open(
        browser: &dyn Browser,
        pages: &[&str],
        adjust: impl FnOnce(&mut SessionSpec),
    ) -> Result<Self> {
        let (spec, gateway) = Self::spec(adjust).await?;
        let urls: Vec<_> = pages.iter().map(|page| format!("{HOME}/{page}")).collect();
        Ok(Self { session: Session::open(browser, spec, &urls).await?, gateway })
    }

    pub async fn for_author(browser: &dyn Browser, page: &str) -> Result<Self> {
        let (spec, gateway) = Self::spec(|spec| spec.presence = Presence::Person).await?;
        let session = Session::open_for_author(browser, spec, &[format!("{HOME}/{page}")]).await?;
        Ok(Self { session, gateway })
    }

    async fn spec(adjust: impl FnOnce(&mut SessionSpec)) -> Result<(SessionSpec, Gateway)> {
        let mut routes = Vec::new();
        for origin in [HOME, NEIGHBOUR] {
            routes.push(Route {
                origin: origin.parse()?,
                upstream: Upstream::Router(site::router()),
            });
        }
        let gateway = Gateway::start(routes).await?;
        let mut spec = SessionSpec {
            proxy: gateway.address(),
            traffic: gateway.traffic(),
            allows: gateway.allows(),
            viewport: Viewport::default(),
            cookies: Vec::new(),
            geolocation: None,
            presence: Presence::Offscreen,
            uploads: None,
        };
        adjust(&mut spec);
        Ok((spec, gateway))
    }

    pub async fn observe(&self) -> Result<Observation> {
        Ok(self.session.observe(Observe::TREE).await?)
    }

    /// Its red, green and blue in a fresh screenshot.
    pub async fn pixel(&self, x: usize, y: usize) -> Result<[u8; 3]> {
        let (frame, pixels) = self.picture().await?;
        Ok(pixels[y * frame.line_size + x * frame.color_type.samples()..][..3].try_into()?)
    }

    pub async fn picture(&self) -> Result<(png::OutputInfo, Vec<u8>)> {
        let seen = self.session.observe(Observe { screenshot: true, ..Observe::default() }).await?;
        ensure!(seen.tree.is_none() && seen.html.is_none() && seen.nodes.is_empty());
        let png = std::io::Cursor::new(seen.screenshot.context("no screenshot")?);
        let mut reader = png::Decoder::new(png).read_info()?;
        let mut pixels = vec![0; reader.output_buffer_size().context("too large")?];
        Ok((reader.next_frame(&mut pixels)?, pixels))
    }

    /// The tree's text without its ids.
    pub async fn outline(&self) -> Result<String> {
        let nodes = self.observe().await?.nodes;
        Ok(nodes.iter().map(|node| "\t".repeat(node.depth.into()) + &line(node) + "\n").collect())
    }

    pub async fn node(&self, start: &str) -> Result<Node> {
        let seen = self.observe().await?;
        let found = seen.nodes.into_iter().find(|node| line(node).starts_with(start));
        found.with_context(|| format!("no `{start}` in:\n{}", seen.tree.unwrap_or_default()))
    }

    /// Puts ids in place of each `<…>`.
    pub async fn fill_in(&self, text: &str) -> Result<String> {
        let mut filled = text.to_owned();
        while let Some((before, rest)) = filled.split_once('<') {
            let (start, after) = rest.split_once('>').context("a `<` is not closed")?;
            filled = format!("{before}{}{after}", self.node(start).await?.id);
        }
        Ok(filled)
    }

    pub async fn attempt(&self, action: &str) -> Result<Acted> {
        let parsed = Action::parse(&self.fill_in(action).await?)?;
        self.session.act(&parsed).await.with_context(|| action.to_owned())
    }

    pub async fn act(&self, action: &str) -> Result<Acted> {
        let acted = self.attempt(action).await?;
        match &acted.error {
            Some(error) => bail!("`{action}` failed: {error}"),
            None => Ok(acted),
        }
    }

    /// Each action, and what the very next observation must then hold.
    pub async fn steps(&self, steps: &[(&str, &str)]) -> Result<()> {
        for (action, shown) in steps {
            self.act(action).await?;
            self.shows(shown).await.with_context(|| format!("after `{action}`"))?;
        }
        Ok(())
    }

    /// Each action, and words from the error that it must give.
    pub async fn failures(&self, failures: &[(&str, &str)]) -> Result<()> {
        for (action, words) in failures {
            let error = self.attempt(action).await?.error.map(|error| error.to_string());
            ensure!(
                error.as_ref().is_some_and(|error| error.contains(words)),
                "`{action}` should fail with `{words}`, but gave {error:?}"
            );
        }
        Ok(())
    }

    pub async fn shows(&self, text: &str) -> Result<()> {
        let outline = self.outline().await?;
        ensure!(outline.contains(text), "no `{text}` in:\n{outline}");
        Ok(())
    }

    pub async fn lacks(&self, text: &str) -> Result<()> {
        let outline = self.outline().await?;
        ensure!(!outline.contains(text), "`{text}` should not be in:\n{outline}");
        Ok(())
    }

    pub async fn has_value(&self, expression: &str, expected: impl Into<Value>) -> Result<()> {
        same(self.session.evaluate(expression).await?, expected.into())
            .context(expression.to_owned())
    }

    /// The tabs' titles, with `*` before the active one's.
    pub async fn has_tabs(&self, expected: &[&str]) -> Result<()> {
        let tabs = self.observe().await?.tabs.into_iter();
        let titles = tabs.map(|tab| {
            let title = if tab.url == "about:blank" { "blank" } else { &tab.title };
            format!("{}{title}", if tab.active { "*" } else { "" })
        });
        same(titles.collect::<Vec<_>>(), expected)
    }

    pub async fn is_settled(&self, expected: bool) -> Result<()> {
        same(self.observe().await?.settled, expected).context("settled")
    }
}

pub fn same<A, B>(actual: A, expected: B) -> Result<()>
where
    A: PartialEq<B> + std::fmt::Debug,
    B: std::fmt::Debug,
{
    ensure!(actual == expected, "expected {expected:#?}, but found {actual:#?}");
    Ok(())
}

fn line(node: &Node) -> String {
    let text = render_tree(std::slice::from_ref(node));
    text.split_once("] ").map_or("", |(_, rest)| rest).to_owned()
}
