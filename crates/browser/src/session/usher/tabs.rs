//! Keeps the active tab the one that guests last worked in.

use std::time::{Duration, Instant};

use super::{Going, Usher};
use crate::{
    Action,
    door::Deed,
    driver::TabId,
    session::{link::Link, state::State},
};

/// A tab that begins to load this soon after a guest's script ran in it was sent there by it.
const SCRIPT_EFFECT: Duration = Duration::from_secs(1);
const CLOSING_PATIENCE: Duration = Duration::from_secs(2);

impl Usher {
    pub(super) fn note_deed(&self, deed: &Deed, tab: Option<TabId>) {
        if let Some(tab) = tab {
            self.link.update_tab(tab, |tab| tab.is_touched = true);
        }
        self.link.update(|state| match deed {
            Deed::Script | Deed::Act(Action::Dialog { .. }) => {}
            Deed::Cookies => state.guests_changed_cookies = true,
            Deed::CloseContext | Deed::Act(Action::CloseTab) => {
                if state.page_left().is_none() {
                    state.left_at = state.view().active_url().zip(Some(Instant::now()));
                }
            }
            _ => state.left_at = None,
        });
    }

    pub(super) async fn follow_script(&mut self) -> Going {
        let Some((tab, ran)) = self.script_behind else { return Some(()) };
        let began = self.link.read(|state| state.tab(tab).ok()?.load_began);
        match began.is_some_and(|began| (ran..ran + SCRIPT_EFFECT).contains(&began)) {
            true => self.turn_to(tab).await,
            false => Some(()),
        }
    }

    /// Makes it the active tab, which takes a step if it was not.
    pub(super) async fn turn_to(&mut self, tab: TabId) -> Going {
        self.script_behind = None;
        if self.link.read(|state| state.active == Some(tab)) {
            return Some(());
        }
        self.link.catch_up(true).await;
        self.store_recorded(None).await?;
        match self.link.turn_to(tab).await {
            Some(index) => self.store_own(Action::FocusTab(index), Instant::now(), None).await,
            None => Some(()),
        }
    }

    /// A page may refuse to close. Closing one that is behind leaves the guest where it was.
    pub(super) async fn store_closing(
        &mut self,
        closed: Option<TabId>,
        came_from: Option<TabId>,
        at: Instant,
    ) -> Going {
        let is_gone = |state: &State| state.tabs.iter().all(|tab| Some(tab.id) != closed);
        self.link.within(CLOSING_PATIENCE, is_gone).await;
        self.store_own(Action::CloseTab, at, None).await?;
        match came_from {
            Some(tab) if self.link.read(is_gone) => self.turn_to(tab).await,
            _ => Some(()),
        }
    }
}

impl Link {
    /// Shows a tab that is behind, and gives its place in the list.
    pub async fn turn_to(&self, tab: TabId) -> Option<usize> {
        let index = self.read(|state| {
            state.tabs.iter().position(|it| it.id == tab).filter(|_| state.active != Some(tab))
        })?;
        self.show(tab).await.ok().map(|()| index)
    }
}
