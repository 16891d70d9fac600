//! The open list of an agent's `<select>`, which only `open-list.js` and screenshots have.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value, json};

use super::{
    Target,
    act::Step,
    link::{Halt, Link},
};
use crate::{
    Action, BrowserError,
    action::Place,
    driver::{Button, Point, TabId},
};

#[derive(Deserialize)]
struct OnList {
    target: Option<Target>,
}

impl Link {
    /// The viewport as PNG, with the list on it if one is open.
    pub async fn screenshot(&self, tab: TabId) -> Result<Vec<u8>, Halt> {
        let (png, list) = tokio::join!(
            self.guard(tab, async { self.driver.screenshot(tab).await }),
            self.ask::<Option<IgnoredAny>>(tab, "list", Value::Null),
        );
        let png = png?;
        if !matches!(list, Ok(Some(_))) {
            return Ok(png);
        }
        let painted: String =
            self.ask(tab, "paintList", json!(BASE64_STANDARD.encode(png))).await?;
        let unreadable = |_| BrowserError::Script("it painted no picture".into()).into();
        BASE64_STANDARD.decode(painted).map_err(unreadable)
    }
}

impl Step<'_> {
    /// Whether the action landed on an open list, which has then dealt with it.
    pub async fn land_on_list(&mut self, action: &Action) -> Result<bool, Halt> {
        let (at, press, wheel) = match *action {
            Action::Click { on: Place::Point(at), button, .. } | Action::MouseUp { at, button } => {
                (Some(at), button == Button::Left, 0.0)
            }
            Action::MouseDown { at, .. } => (Some(at), false, 0.0),
            Action::Wheel { at, delta_y, .. } => (at.or(self.hands.at), false, delta_y),
            _ => (None, false, 0.0),
        };
        let Some(Point { x, y }) = at else { return Ok(false) };
        let input = json!({ "at": [x, y], "press": press, "wheel": wheel });
        let landed: Option<OnList> = match self.link.ask(self.tab, "pointAtList", input).await {
            Err(Halt::Browser(BrowserError::Navigated)) => None,
            answer => answer?,
        };
        Ok(landed.map(|landed| self.target = landed.target).is_some())
    }
}
