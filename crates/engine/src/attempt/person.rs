//! Turns what a person does, in the page and with the browser's controls, into steps.

use std::time::Instant;

use tiltyard_browser::{Action, Recorded, Shortcut};

use super::life::{Done, Flow, Life, next_recorded};

/// A use of the browser's own controls.
#[derive(Debug, Clone, PartialEq)]
pub enum Control {
    Act(Action),
    /// A person can close any tab, which for an agent is a focus, a close and a focus back.
    CloseTab(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AppKey {
    Find,
    Address,
}

impl Life {
    /// A person does not wait for pages, so their next action cuts a step's settling short.
    pub(super) async fn follow_person(&mut self, first: Recorded) -> Flow {
        let mut next = Some(first);
        while let Some(recorded) = next.take() {
            match recorded {
                Recorded::Shortcut(shortcut) => self.shortcut(shortcut).await?,
                Recorded::Step { action, target, at } => {
                    let mut broken = None;
                    tokio::select! {
                        biased;
                        following = next_recorded(&mut self.recorded) => next = Some(following),
                        settled = self.session.settle() => broken = settled.err(),
                    }
                    self.conclude(Done { target, ..Done::action(at, action) }, broken).await.1?;
                }
            }
        }
        Ok(())
    }

    /// Stores what the person has done so far, typing that is still under way included.
    pub(super) async fn catch_up_with_person(&mut self) -> Flow {
        if self.recorded.is_some() {
            self.session.flush_recording().await;
        }
        while let Some(recorded) =
            self.recorded.as_mut().and_then(|recorded| recorded.try_recv().ok())
        {
            self.follow_person(recorded).await?;
        }
        Ok(())
    }

    pub(super) async fn control(&mut self, control: Control) -> Flow<Option<String>> {
        self.catch_up_with_person().await?;
        let (active, _) = self.active_tab();
        let actions = match control {
            Control::Act(action) => vec![action],
            Control::CloseTab(index) if index == active => vec![Action::CloseTab],
            Control::CloseTab(index) => {
                let back = active - usize::from(index < active);
                vec![Action::FocusTab(index), Action::CloseTab, Action::FocusTab(back)]
            }
        };
        for action in actions {
            let (error, flow) = self.perform(Done::action(Instant::now(), action)).await;
            flow?;
            if error.is_some() {
                return Ok(error);
            }
        }
        Ok(None)
    }

    async fn shortcut(&mut self, shortcut: Shortcut) -> Flow {
        let (active, count) = self.active_tab();
        let action = match shortcut {
            Shortcut::Find => return self.pass_on(AppKey::Find),
            Shortcut::Address => return self.pass_on(AppKey::Address),
            Shortcut::NewTab => Action::NewTab,
            Shortcut::CloseTab => Action::CloseTab,
            Shortcut::NextTab => Action::FocusTab((active + 1) % count),
            Shortcut::PreviousTab => Action::FocusTab((active + count - 1) % count),
            Shortcut::Back => Action::GoBack,
            Shortcut::Forward => Action::GoForward,
            Shortcut::Reload => Action::Reload,
        };
        self.perform(Done::action(Instant::now(), action)).await.1?;
        match shortcut {
            Shortcut::NewTab => self.pass_on(AppKey::Address),
            _ => Ok(()),
        }
    }

    fn pass_on(&self, key: AppKey) -> Flow {
        // With no window listening there is nothing to do.
        let _ = self.keys.send(key);
        Ok(())
    }

    /// The active tab's index, and how many tabs there are (at least one).
    fn active_tab(&self) -> (usize, usize) {
        let view = self.session.view();
        let tabs = &view.borrow().tabs;
        (tabs.iter().position(|tab| tab.active).unwrap_or_default(), tabs.len().max(1))
    }
}
