//! The mouse and the keyboard: trusted input, sent in order and acknowledged by the page.

use std::time::Duration;

use serde_json::Value;

use super::{ActionError, act::Step, link::Halt, state::Arrival};
use crate::{
    BrowserError,
    action::Chord,
    driver::{Button, Input, Key, Modifiers, Point},
};

/// Where the mouse is and what is held down, from one action to the next.
#[derive(Default)]
pub struct Hands {
    pub at: Option<Point>,
    pub button: Option<Button>,
    pub modifiers: Modifiers,
}

/// Some input never reaches a script, as on a scrollbar or in a frame that runs none.
const ARRIVAL_PATIENCE: Duration = Duration::from_millis(500);
const MOST_TYPED_CHARACTERS: usize = 5000;
const DRAG_MOVES: u32 = 5;

impl Step<'_> {
    pub async fn move_to(&mut self, at: Point) -> Result<(), Halt> {
        let Hands { button: held, modifiers, .. } = *self.hands;
        let moves = self.hands.at.replace(at) != Some(at);
        self.send(Input::MouseMove { at, held, modifiers }, moves.then_some(Arrival::MouseMove))
            .await
    }

    pub async fn mouse_down(&mut self, at: Point, button: Button, clicks: u8) -> Result<(), Halt> {
        self.hands.button = Some(button);
        let input = Input::MouseDown { at, button, clicks, modifiers: self.hands.modifiers };
        self.send(input, Some(Arrival::MouseDown)).await
    }

    pub async fn mouse_up(&mut self, at: Point, button: Button, clicks: u8) -> Result<(), Halt> {
        self.hands.button = None;
        let input = Input::MouseUp { at, button, clicks, modifiers: self.hands.modifiers };
        self.send(input, Some(Arrival::MouseUp)).await
    }

    pub async fn click(&mut self, at: Point, button: Button, clicks: u8) -> Result<(), Halt> {
        self.move_to(at).await?;
        for count in 1..=clicks {
            let pressed = self.mouse_down(at, button, count).await;
            self.hands.button = None;
            pressed?;
            self.mouse_up(at, button, count).await?;
        }
        Ok(())
    }

    /// In several moves, since pages take the first few to decide that a drag has begun.
    pub async fn glide(&mut self, from: Point, to: Point) -> Result<(), Halt> {
        for part in (1..=DRAG_MOVES).map(|step| f64::from(step) / f64::from(DRAG_MOVES)) {
            let between = |from: f64, to: f64| (from + (to - from) * part).round();
            self.move_to(Point { x: between(from.x, to.x), y: between(from.y, to.y) }).await?;
        }
        self.move_to(to).await
    }

    pub async fn wheel(&mut self, at: Point, delta_x: f64, delta_y: f64) -> Result<(), Halt> {
        self.move_to(at).await?;
        let turns = delta_x != 0.0 || delta_y != 0.0;
        self.send(Input::Wheel { at, delta_x, delta_y }, turns.then_some(Arrival::Wheel)).await
    }

    pub async fn key_down(&mut self, key: Key) -> Result<(), Halt> {
        let modifiers = self.hands.hold(key, true);
        // A middle click asks for a paste too, which this key must not deliver.
        self.link.update(|state| state.paste_wanted = false);
        self.send(Input::KeyDown { key, modifiers }, Some(Arrival::KeyDown)).await
    }

    pub async fn key_up(&mut self, key: Key) -> Result<(), Halt> {
        let modifiers = self.hands.hold(key, false);
        self.send(Input::KeyUp { key, modifiers }, Some(Arrival::KeyUp)).await?;
        let pasted = self.link.update(|state| {
            std::mem::take(&mut state.paste_wanted).then(|| state.clipboard.clone())
        });
        self.insert_text(&pasted.unwrap_or_default()).await
    }

    pub async fn tap(&mut self, key: Key) -> Result<(), Halt> {
        self.key_down(key).await?;
        self.key_up(key).await
    }

    pub async fn press(&mut self, Chord { modifiers, key }: Chord) -> Result<(), Halt> {
        let key = match key {
            Key::Char(letter) if modifiers.shift => Key::Char(letter.to_ascii_uppercase()),
            key => key,
        };
        let before = self.hands.modifiers;
        let pressed = async {
            let held = self.hold(modifiers).await?;
            self.tap(key).await?;
            self.release(held).await
        }
        .await;
        self.hands.modifiers = before;
        pressed
    }

    /// Presses the modifiers that are not down already, and returns them.
    pub async fn hold(&mut self, wanted: Modifiers) -> Result<Vec<Key>, Halt> {
        let down = modifier_keys(self.hands.modifiers);
        let mut keys = modifier_keys(wanted);
        keys.retain(|key| !down.contains(key));
        for key in &keys {
            self.key_down(*key).await?;
        }
        Ok(keys)
    }

    pub async fn release(&mut self, keys: Vec<Key>) -> Result<(), Halt> {
        for key in keys.into_iter().rev() {
            self.key_up(key).await?;
        }
        Ok(())
    }

    pub async fn type_text(&mut self, text: &str) -> Result<(), Halt> {
        for character in text.replace("\r\n", "\n").chars() {
            let key = match character {
                '\n' | '\r' => Key::Enter,
                '\t' => Key::Tab,
                _ if character.is_control() => continue,
                _ => Key::Char(character),
            };
            self.tap(key).await?;
            if !matches!(key, Key::Char(_)) {
                // The rest of the text may be going into a password field.
                self.note_focus(false).await?;
            }
        }
        Ok(())
    }

    pub async fn insert_text(&mut self, text: &str) -> Result<(), Halt> {
        if text.is_empty() {
            return Ok(());
        }
        self.send(Input::InsertText(text.into()), Some(Arrival::Text)).await
    }

    async fn send(&mut self, input: Input, arrival: Option<Arrival>) -> Result<(), Halt> {
        // Boxed, since a step's futures would otherwise nest deeper than the compiler allows.
        Box::pin(self.deliver(self.link.driver.input(self.tab, input), arrival)).await
    }

    /// Input and script calls can overtake each other, so this waits until the page has the input.
    pub async fn deliver(
        &mut self,
        sending: impl Future<Output = Result<(), BrowserError>>,
        arrival: Option<Arrival>,
    ) -> Result<(), Halt> {
        let (link, tab) = (self.link, self.tab);
        let before = link.read(|state| state.arrivals);
        let documents = link.read(|state| state.tab(tab).map(|tab| tab.documents));
        let sent = link.guard(tab, sending).await;
        let Some(kind) = arrival.map(|kind| kind as usize).filter(|_| sent.is_ok()) else {
            return unless_replaced(sent);
        };
        if self.unheard[kind] {
            return Ok(());
        }
        let arrived = link.within(ARRIVAL_PATIENCE, |state| {
            state.arrivals[kind] > before[kind]
                || state.tab(tab).map(|tab| tab.documents) != documents
        });
        if arrived.await {
            return Ok(());
        }
        // Either the page is busy, and has the input once it answers, or it will never hear of it.
        unless_replaced(link.ask(tab, "frame", Value::Null).await)?;
        link.catch_up(false).await;
        self.unheard[kind] = link.read(|state| state.arrivals[kind] == before[kind]);
        Ok(())
    }
}

pub fn check_length(text: &str) -> Result<(), ActionError> {
    match text.chars().count() {
        ..=MOST_TYPED_CHARACTERS => Ok(()),
        length => Err(ActionError::TooLong { length, most: MOST_TYPED_CHARACTERS }),
    }
}

impl Hands {
    fn hold(&mut self, key: Key, down: bool) -> Modifiers {
        match key {
            Key::Alt => self.modifiers.alt = down,
            Key::Control => self.modifiers.control = down,
            Key::Meta => self.modifiers.meta = down,
            Key::Shift => self.modifiers.shift = down,
            _ => {}
        }
        self.modifiers
    }
}

fn modifier_keys(Modifiers { alt, control, meta, shift }: Modifiers) -> Vec<Key> {
    let all = [(control, Key::Control), (alt, Key::Alt), (meta, Key::Meta), (shift, Key::Shift)];
    all.into_iter().filter_map(|(held, key)| held.then_some(key)).collect()
}

/// Input that made the page navigate, or close, has done its work.
fn unless_replaced(result: Result<(), Halt>) -> Result<(), Halt> {
    match result {
        Err(Halt::Loading | Halt::Browser(BrowserError::Navigated | BrowserError::TabClosed)) => {
            Ok(())
        }
        other => other,
    }
}
