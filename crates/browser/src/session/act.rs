//! Performs one action on the active tab.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use tiltyard_model::{NodeId, Viewport};

use super::{
    ActionError, Target,
    input::{Hands, check_length},
    link::{Halt, Link},
    state::{Arrival, MOST_TABS},
};
use crate::{
    Action, BrowserError,
    action::Place,
    driver::{Button, Key, Modifiers, Navigation, Point, TabId},
};

/// One action under way.
pub struct Step<'a> {
    pub link: &'a Link,
    pub tab: TabId,
    pub hands: &'a mut Hands,
    /// The id that the action names.
    pub subject: Option<NodeId>,
    pub target: Option<Target>,
    /// Kinds of input that the page has not acknowledged, and that are no longer waited for.
    pub unheard: [bool; Arrival::COUNT],
}

/// The page script's half of an action; see `prepare.js`.
#[derive(Default, Deserialize)]
pub struct Prepared {
    target: Option<Target>,
    error: Option<ActionError>,
    at: Option<[f64; 2]>,
    #[serde(default)]
    keys: bool,
}

impl Prepared {
    pub fn point(&self) -> Option<Point> {
        self.at.map(|[x, y]| Point { x, y })
    }
}

pub fn subject_of(action: &Action) -> Option<NodeId> {
    match action {
        Action::Click { on: Place::Node(id), .. }
        | Action::Hover(Place::Node(id))
        | Action::Drag { from: Place::Node(id), .. }
        | Action::Upload { on: Place::Node(id), .. }
        | Action::Type { id, .. }
        | Action::Fill { id, .. }
        | Action::Focus(id)
        | Action::Press { id: Some(id), .. }
        | Action::Select { id, .. }
        | Action::SetChecked { id, .. } => Some(*id),
        _ => None,
    }
}

impl Step<'_> {
    pub async fn perform(&mut self, action: &Action) -> Result<(), Halt> {
        let has_dialog = self.link.read(|state| state.dialog().is_some());
        if !has_dialog && self.land_on_list(action).await? {
            return Ok(());
        }
        match action {
            Action::Stop(_) | Action::Infeasible(_) => Ok(()),
            Action::Wait { ms } => {
                self.link.within(Duration::from_millis(*ms), |_| false).await;
                Ok(())
            }
            Action::CloseTab => self.close_tab().await,
            _ if has_dialog => self.on_dialog(action).await,
            Action::Dialog { .. } => Err(ActionError::NoDialog.into()),

            Action::Goto(address) => self.go_to(address).await,
            Action::GoBack => self.navigate(Navigation::Back).await,
            Action::GoForward => self.navigate(Navigation::Forward).await,
            Action::Reload => self.navigate(Navigation::Reload).await,
            Action::NewTab if !self.link.read(|state| state.has_room_for_a_tab()) => {
                Err(ActionError::TooManyTabs { most: MOST_TABS }.into())
            }
            Action::NewTab => Ok(self.link.show(self.link.add_tab().await?).await?),
            Action::FocusTab(index) => self.focus_tab(*index).await,

            Action::Click { on, button, clicks, modifiers } => {
                self.click_on(*on, *button, *clicks, *modifiers).await
            }
            Action::Hover(on) => {
                let at = self.point_at(*on, "hover").await?;
                self.move_to(at).await
            }
            Action::Drag { from, to } => self.drag(*from, *to).await,
            Action::MouseDown { at, button } => {
                self.move_to(self.inside(*at)?).await?;
                self.mouse_down(*at, *button, 1).await
            }
            Action::MouseUp { at, button } => {
                self.move_to(self.inside(*at)?).await?;
                self.mouse_up(*at, *button, 1).await
            }
            Action::Wheel { at, delta_x, delta_y } => {
                let Viewport { width, height } = self.link.spec.viewport;
                let middle = Point { x: (width / 2).into(), y: (height / 2).into() };
                let at = self.inside(at.or(self.hands.at).unwrap_or(middle))?;
                self.wheel(at, *delta_x, *delta_y).await
            }
            Action::ScrollPage { down } => self.link.ask(self.tab, "scroll", json!(down)).await,

            Action::Type { id, text, enter } => self.type_into(*id, text, *enter).await,
            Action::Fill { id, text } => self.fill(*id, text).await,
            Action::Focus(id) => self.prepare("focus", *id, json!({})).await.map(drop),
            Action::Select { id, options } => {
                self.prepare("select", *id, json!({ "options": options })).await.map(drop)
            }
            Action::SetChecked { id, checked } => self.set_checked(*id, *checked).await,
            Action::Upload { on, files } => self.upload(*on, files).await,

            Action::Press { id, chord } => {
                match id {
                    Some(id) => drop(self.prepare("focus", *id, json!({})).await?),
                    None => drop(self.note_focus(false).await?),
                }
                self.press(*chord).await
            }
            Action::KeyDown(key) => {
                self.note_focus(false).await?;
                self.key_down(*key).await
            }
            Action::KeyUp(key) => {
                self.note_focus(false).await?;
                self.key_up(*key).await
            }
            Action::KeyboardType(text) => {
                self.note_focus(false).await?;
                check_length(text)?;
                self.type_text(text).await
            }
            Action::InsertText(text) => {
                self.note_focus(false).await?;
                self.insert_text(text).await
            }
        }
    }

    pub async fn prepare(
        &mut self,
        purpose: &str,
        id: NodeId,
        mut request: Value,
    ) -> Result<Prepared, Halt> {
        request["purpose"] = json!(purpose);
        request["id"] = json!(id);
        let mut prepared: Prepared = match self.link.ask(self.tab, "prepare", request).await {
            Err(Halt::Browser(BrowserError::Navigated)) => Err(ActionError::Stale(id))?,
            answer => answer?,
        };
        if self.subject == Some(id) {
            self.target = self.target.take().or(prepared.target.take());
        }
        prepared.error.take().map_or(Ok(prepared), |error| Err(error.into()))
    }

    /// Takes the focused element for the target if there is none. True if it accepts text.
    pub async fn note_focus(&mut self, caret_to_end: bool) -> Result<bool, Halt> {
        let focus = match self.link.ask(self.tab, "focused", json!({ "toEnd": caret_to_end })).await
        {
            Err(Halt::Browser(BrowserError::Navigated)) => Prepared::default(),
            answer => answer?,
        };
        match (&mut self.target, focus.target) {
            (Some(target), Some(focused)) => target.secret |= focused.secret,
            (target @ None, focused) => *target = focused,
            (Some(_), None) => {}
        }
        Ok(focus.keys)
    }

    pub fn inside(&self, at: Point) -> Result<Point, ActionError> {
        let (Viewport { width, height }, Point { x, y }) = (self.link.spec.viewport, at);
        let fits = (0.0..width.into()).contains(&x) && (0.0..height.into()).contains(&y);
        fits.then_some(at).ok_or(ActionError::OutsideViewport { x, y, width, height })
    }

    async fn point_at(&mut self, place: Place, purpose: &str) -> Result<Point, Halt> {
        Ok(match place {
            Place::Point(at) => self.inside(at)?,
            Place::Node(id) => {
                let prepared = self.prepare(purpose, id, json!({})).await?;
                prepared.point().ok_or(ActionError::Hidden(id))?
            }
        })
    }

    async fn click_on(
        &mut self,
        on: Place,
        button: Button,
        clicks: u8,
        modifiers: Modifiers,
    ) -> Result<(), Halt> {
        let at = match on {
            Place::Point(at) => Some(self.inside(at)?),
            Place::Node(id) => {
                let adding = modifiers.control || modifiers.shift || modifiers.meta;
                self.prepare("click", id, json!({ "adding": adding })).await?.point()
            }
        };
        // An option in a native list has been chosen already.
        let Some(at) = at else { return Ok(()) };
        let before = self.hands.modifiers;
        let clicked = async {
            let held = self.hold(modifiers).await?;
            self.click(at, button, clicks).await?;
            self.release(held).await
        }
        .await;
        self.hands.modifiers = before;
        clicked
    }

    async fn drag(&mut self, from: Place, to: Place) -> Result<(), Halt> {
        match to {
            Place::Point(at) => drop(self.inside(at)?),
            Place::Node(id) => drop(self.prepare("exists", id, json!({})).await?),
        }
        let start = self.point_at(from, "hover").await?;
        self.move_to(start).await?;
        self.mouse_down(start, Button::Left, 1).await?;
        // Only now, since reaching the destination may scroll the start out of view.
        let end = self.point_at(to, "drop").await;
        if let Ok(end) = end {
            self.glide(start, end).await?;
        }
        self.mouse_up(*end.as_ref().unwrap_or(&start), Button::Left, 1).await?;
        end.map(drop)
    }

    async fn type_into(&mut self, id: NodeId, text: &str, enter: bool) -> Result<(), Halt> {
        check_length(text)?;
        if let Some(at) = self.prepare("type", id, json!({ "text": text })).await?.point() {
            self.click(at, Button::Left, 1).await?;
            if !self.note_focus(true).await? {
                // A custom field may move the focus to its input a moment after the click.
                self.link.ask::<()>(self.tab, "frame", Value::Null).await?;
                self.note_focus(true).await?.then_some(()).ok_or(ActionError::NotEditable(id))?;
            }
            self.type_text(text).await?;
        }
        if enter { self.tap(Key::Enter).await } else { Ok(()) }
    }

    async fn fill(&mut self, id: NodeId, text: &str) -> Result<(), Halt> {
        if !self.prepare("fill", id, json!({ "text": text })).await?.keys {
            return Ok(());
        }
        match text.char_indices().last() {
            None => self.tap(Key::Backspace).await,
            // The last character is a real key, for pages that listen only for those.
            Some((index, last)) if last.is_ascii_alphanumeric() => {
                self.insert_text(&text[..index]).await?;
                self.tap(Key::Char(last)).await
            }
            Some(_) => self.insert_text(text).await,
        }
    }

    async fn set_checked(&mut self, id: NodeId, checked: bool) -> Result<(), Halt> {
        let wanted = json!({ "checked": checked });
        let Some(at) = self.prepare("check", id, wanted.clone()).await?.point() else {
            return Ok(());
        };
        self.click(at, Button::Left, 1).await?;
        let _ = self.link.ask::<()>(self.tab, "frame", Value::Null).await;
        match self.prepare("verify", id, wanted).await {
            // Any other failure means that the page answered the click by replacing the box.
            Err(unchanged @ Halt::Failed(ActionError::Unchanged(_))) => Err(unchanged),
            _ => Ok(()),
        }
    }
}
