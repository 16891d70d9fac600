//! The loop that reads the driver's events: it keeps the state, follows tabs that pages open and
//! close, and feeds the recorder.

use std::{sync::Arc, time::Instant};

use serde::Deserialize;
use tiltyard_model::NodeId;
use tokio::{sync::mpsc, time::sleep_until};

use super::{
    Picked, Shortcut, Target,
    link::{Barrier, Link, promptly},
    observe::{Row, node_of},
    record::{Gesture, Recorder},
    script::read_json,
    state::{Arrival, Mark, TabState},
};
use crate::{
    Action, BrowserError,
    driver::{Event, Events, Presence, TabId},
};

pub struct EventLoop {
    pub link: Arc<Link>,
    pub recorder: Recorder,
    pub has_guests: bool,
}

/// What the page script posts.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Message {
    Arrived { input: Arrival },
    Gesture { time: u64, target: Option<Target>, gesture: Gesture },
    FieldLeft,
    Touched,
    DialogClosed,
    Copied { text: String },
    Paste,
    Shortcut { shortcut: Shortcut },
    Scene { target: NodeId, rows: Vec<Row> },
    Picked { picked: Picked },
    PickingEnded,
}

impl EventLoop {
    pub async fn run(mut self, mut events: Events, mut barriers: mpsc::UnboundedReceiver<Barrier>) {
        loop {
            let due = self.recorder.due();
            tokio::select! {
                biased;
                Some(barrier) = barriers.recv() => {
                    for _ in 0..events.len() {
                        let Ok((tab, event)) = events.try_recv() else { break };
                        self.handle(tab, event).await;
                    }
                    if barrier.flush_recording {
                        self.recorder.flush();
                    }
                    let _ = barrier.passed.send(());
                }
                event = events.recv() => match event {
                    Some((tab, event)) => self.handle(tab, event).await,
                    None => break,
                },
                () = sleep_until(due.unwrap_or_else(Instant::now).into()), if due.is_some() => {
                    self.recorder.flush();
                }
            }
        }
        self.recorder.flush();
        self.link.update(|state| state.gone = true);
    }

    async fn handle(&mut self, tab: TabId, event: Event) {
        if let Event::Committed { .. } | Event::Dialog(_) | Event::Closed | Event::Crashed = event {
            self.recorder.flush();
        }
        if let Event::Committed { .. } = event {
            self.link.end_picking();
        }
        let handled = match event {
            Event::Opened { opener } => self.adopt(tab, opener).await,
            Event::Closed => self.forget(tab).await,
            Event::Message(text) => match read_json(&text) {
                Ok(Message::Touched) => self.follow_guest(tab).await,
                read => read.map(|message| self.hear(tab, message)),
            },
            event => {
                self.link.update_tab(tab, |tab| tab.apply(event));
                Ok(())
            }
        };
        if let Err(error) = handled {
            tracing::debug!("an event of {tab:?} was not handled: {error}");
        }
    }

    fn hear(&mut self, tab: TabId, message: Message) {
        match message {
            Message::Arrived { input } => {
                self.link.update(|state| state.arrivals[input as usize] += 1);
            }
            // A frame that was slow to hear of a hand-back would tell of the agent's input.
            Message::Gesture { .. } | Message::Shortcut { .. }
                if !self.person_holds() && !self.has_guests => {}
            Message::Gesture { time, target, gesture } => {
                let mark = Mark::at(time, &self.link.spec.traffic.borrow());
                let at = mark.at;
                self.link.update(|state| state.note_action(mark));
                self.recorder.hear(gesture, target, at);
            }
            Message::Touched => {}
            Message::DialogClosed => drop(self.link.update_tab(tab, |tab| tab.dialog = None)),
            Message::Copied { text } => self.link.update(|state| state.clipboard = text),
            Message::Paste => self.link.update(|state| state.paste_wanted = true),
            Message::FieldLeft => self.recorder.flush_typing(),
            Message::Shortcut { shortcut } => self.recorder.pass_on(shortcut),
            Message::Scene { target, rows } => {
                self.link.studio.keep_scene(target, rows.into_iter().map(node_of).collect());
            }
            Message::Picked { picked } => drop(self.link.studio.picked.send_replace(Some(picked))),
            Message::PickingEnded => self.link.end_picking(),
        }
    }

    fn person_holds(&self) -> bool {
        self.link.spec.presence == Presence::Person || self.link.read(|state| state.lent)
    }

    /// A guest's script has set a field, perhaps in a tab that is behind.
    async fn follow_guest(&mut self, tab: TabId) -> Result<(), BrowserError> {
        if let Some(index) = self.link.turn_to(tab).await {
            self.recorder.record(Action::FocusTab(index), None, Instant::now());
        }
        Ok(())
    }

    async fn adopt(&mut self, id: TabId, opener: Option<TabId>) -> Result<(), BrowserError> {
        if !self.link.read(|state| state.has_room_for_a_tab()) {
            return promptly(self.link.driver.close_tab(id)).await;
        }
        let tab = TabState { opener, opened_at: Some(Instant::now()), ..TabState::blank(id) };
        let index = self.link.update(|state| {
            state.tabs.push(tab);
            state.tabs.len() - 1
        });
        if self.person_holds() {
            self.link.show(id).await?;
            // An agent's focus stays where it was, so it needs this step to follow.
            self.recorder.record(Action::FocusTab(index), None, Instant::now());
        }
        Ok(())
    }

    async fn forget(&mut self, id: TabId) -> Result<(), BrowserError> {
        let successor = self.link.update(|state| {
            let index = state.tabs.iter().position(|tab| tab.id == id)?;
            let opener = state.tabs.remove(index).opener;
            state.active.take_if(|active| *active == id)?;
            let opener = opener.and_then(|opener| state.tab(opener).ok());
            state.active = opener.or(state.tabs.last()).map(|tab| tab.id);
            Some(state.active)
        });
        match successor {
            None => Ok(()),
            Some(Some(tab)) => self.link.show(tab).await,
            Some(None) => {
                let replaced = async { self.link.show(self.link.add_tab().await?).await }.await;
                self.link.update(|state| state.gone |= replaced.is_err());
                replaced
            }
        }
    }
}
