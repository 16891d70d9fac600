//! Actions on tabs and addresses.

use std::time::Duration;

use url::Url;

use super::{
    ActionError,
    act::Step,
    link::{Halt, Link, promptly},
};
use crate::{
    BrowserError,
    driver::{Navigation, TabId},
};

/// How long a backend may take to report that it has begun a load.
const START_PATIENCE: Duration = Duration::from_secs(2);
const BLANK: &str = "about:blank";

impl Link {
    /// Starts a load. False if there is no history in that direction.
    pub async fn start_load(&self, tab: TabId, to: Navigation) -> Result<bool, BrowserError> {
        let progress = |state: &super::State| {
            state.tab(tab).map(|tab| (tab.load_began, tab.location.url.clone()))
        };
        let before = self.read(progress);
        let started = promptly(self.driver.navigate(tab, to)).await?;
        if started {
            self.within(START_PATIENCE, |state| progress(state) != before).await;
        }
        Ok(started)
    }

    /// The full form of an address that the task allows.
    pub fn resolve(&self, address: &str, base: &str) -> Result<String, ActionError> {
        complete_address(address, base)
            .filter(|url| url == BLANK || (self.spec.allows)(url))
            .ok_or_else(|| ActionError::OutsideTask(address.into()))
    }
}

/// Reads an address as an address bar would: it may lack its scheme, or be a path on the site of
/// `base`. `None` unless that gives a web page or the blank page.
pub fn complete_address(address: &str, base: &str) -> Option<String> {
    let text = address.trim();
    let url = if text.starts_with(['/', '?', '#']) {
        Url::parse(base).and_then(|base| base.join(text))
    } else if text.split(['/', '?']).next().is_some_and(|start| start.ends_with(':')) {
        Url::parse(text)
    } else if text == BLANK {
        return Some(text.into());
    } else {
        Url::parse(&format!("http://{text}"))
    };
    url.ok().filter(|url| matches!(url.scheme(), "http" | "https")).map(String::from)
}

impl Step<'_> {
    pub async fn go_to(&mut self, address: &str) -> Result<(), Halt> {
        let url = self.link.resolve(address, &self.url()?)?;
        self.navigate(Navigation::Url(url)).await
    }

    pub async fn navigate(&mut self, mut to: Navigation) -> Result<(), Halt> {
        if self.link.read(|state| state.tab(self.tab).map(|tab| tab.hung))? {
            to = match to {
                Navigation::Reload => Navigation::Url(self.url()?),
                Navigation::Url(_) => to,
                Navigation::Back | Navigation::Forward => return Err(BrowserError::PageHung.into()),
            };
            self.replace_tab().await?;
        }
        let back = to == Navigation::Back;
        let started = self.link.start_load(self.tab, to).await?;
        started.then_some(()).ok_or(ActionError::NoHistory { back }.into())
    }

    pub async fn focus_tab(&mut self, index: usize) -> Result<(), Halt> {
        let tab = self.link.read(|state| {
            let last = state.tabs.len().saturating_sub(1);
            state.tabs.get(index).map(|tab| tab.id).ok_or(ActionError::NoSuchTab { index, last })
        })?;
        Ok(self.link.show(tab).await?)
    }

    /// The last tab takes the focus, as in WebArena.
    pub async fn close_tab(&mut self) -> Result<(), Halt> {
        let (link, closing) = (self.link, self.tab);
        let others =
            link.read(|state| state.tabs.iter().map(|tab| tab.id).rfind(|id| *id != closing));
        let next = match others {
            Some(tab) => tab,
            None => link.add_tab().await?,
        };
        link.show(next).await?;
        link.update(|state| state.tabs.retain(|tab| tab.id != closing));
        self.tab = next;
        match promptly(link.driver.close_tab(closing)).await {
            Err(BrowserError::TabClosed) => Ok(()),
            closed => Ok(closed?),
        }
    }

    /// A page in an endless loop cannot be made to leave, so a new tab takes its place in the list.
    async fn replace_tab(&mut self) -> Result<(), Halt> {
        let index = self.link.read(|state| state.tabs.iter().position(|tab| tab.id == self.tab));
        self.link.add_tab().await?;
        self.close_tab().await?;
        self.link.update(|state| {
            let moved = state.tabs.get_mut(index.unwrap_or_default()..).unwrap_or_default();
            moved.rotate_right(moved.len().min(1));
        });
        Ok(())
    }

    fn url(&self) -> Result<String, BrowserError> {
        self.link.read(|state| state.tab(self.tab).map(|tab| tab.location.url.clone()))
    }
}
