//! Turns what a person does, in the page and with the browser's controls, into steps.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use tiltyard_browser::{Action, Recorded, Shortcut};
use tiltyard_model::{Observation, Turn};

use super::{
    Account,
    life::{Done, Flow, Life, next_recorded},
};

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

/// A look at the page in a pause of typing, scrolling or pointing, before any of that is a step.
#[derive(Default)]
pub(super) struct Glimpse {
    pub due: Option<Instant>,
    /// Since the latest step.
    pub seen: Option<Arc<Observation>>,
}

const AGENT_HOLDS: &str = "the agent has control; take over first";
const GLIMPSE_PAUSE: Duration = Duration::from_millis(120);

impl Glimpse {
    /// Gives back anything but a stir, which only puts the glimpse off.
    fn sift(&mut self, recorded: Recorded) -> Option<Recorded> {
        if recorded != Recorded::Stirred {
            return Some(recorded);
        }
        self.due = Some(Instant::now() + GLIMPSE_PAUSE);
        None
    }
}

impl Life {
    pub(super) async fn follow_person(&mut self, first: Recorded) -> Flow {
        let mut next = self.glimpse.sift(first);
        while let Some(recorded) = next.take() {
            match recorded {
                Recorded::Step { action, target, at } => {
                    next = self.follow_step(Done { target, ..Done::action(at, action) }).await?;
                }
                Recorded::Shortcut(shortcut) => self.shortcut(shortcut).await?,
                Recorded::Stirred => {}
            }
        }
        Ok(())
    }

    /// A person does not wait for pages, so their next action cuts a step's settling short. That
    /// action is given back.
    async fn follow_step(&mut self, done: Done) -> Flow<Option<Recorded>> {
        let following = async {
            loop {
                if let Some(next) = self.glimpse.sift(next_recorded(&mut self.recorded).await) {
                    return next;
                }
            }
        };
        let (next, broken) = tokio::select! {
            biased;
            next = following => (Some(next), None),
            settled = self.session.settle() => (None, settled.err()),
        };
        let is_told_late = matches!(
            done.action,
            Some(Action::Fill { .. } | Action::Hover(_) | Action::Wheel { .. })
        );
        let is_overtaken =
            |next: &Option<Recorded>| is_told_late && matches!(next, Some(Recorded::Step { .. }));
        let observed = if is_overtaken(&next) { None } else { Some(self.look(broken).await) };
        let next = next.or_else(|| self.queued());

        match observed.filter(|_| !is_overtaken(&next)) {
            Some(observed) => self.conclude(done, observed).await.1?,
            None => {
                if let Some(seen) = self.glimpse.seen.take() {
                    self.last = seen;
                }
                self.note_typing(&done);
                self.record(Done { overtaken: true, ..done }).await?;
            }
        }
        Ok(next)
    }

    pub(super) async fn take_glimpse(&mut self) -> Flow {
        self.glimpse.due = None;
        if self.session.view().borrow().loading {
            return Ok(());
        }
        let seen = self.look(None).await.ok().map(Arc::new);
        match self.queued() {
            // What was seen may already be that action's doing.
            Some(next) => return self.follow_person(next).await,
            None => self.glimpse.seen = seen,
        }
        Ok(())
    }

    fn queued(&mut self) -> Option<Recorded> {
        let recorded = self.recorded.as_mut()?;
        std::iter::from_fn(|| recorded.try_recv().ok()).find_map(|next| self.glimpse.sift(next))
    }

    /// Stores what the person has done so far, typing that is still under way included.
    pub(super) async fn catch_up_with_person(&mut self) -> Flow {
        if self.is_persons() {
            self.session.flush_recording().await;
        }
        while let Some(recorded) = self.queued() {
            self.follow_person(recorded).await?;
        }
        Ok(())
    }

    pub(super) async fn take_persons_turn(&mut self, turn: Turn) -> Flow<Option<String>> {
        if self.sharing.locks_person_out() {
            return Ok(Some(AGENT_HOLDS.into()));
        }
        let (error, flow) = self.take_turn(turn, Account::default()).await;
        flow.map(|()| error)
    }

    pub(super) async fn control(&mut self, control: Control) -> Flow<Option<String>> {
        if self.sharing.locks_person_out() {
            return Ok(Some(AGENT_HOLDS.into()));
        }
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
