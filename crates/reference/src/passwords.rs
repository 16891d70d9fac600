//! The engine masks a password from the step that types it. A reply can name one some steps
//! earlier, and memory is saved apart, so the agent looks out for them too.

use tiltyard_browser::{Action, action::Place};
use tiltyard_model::{Found, Lookup, ModelCall, Sight};

use crate::reply::{place_of, typed_text};

const MASK: &str = "••••••••";
/// Shorter texts occur by chance.
const MIN_CHARS: usize = 4;

#[derive(Clone, Default)]
pub(crate) struct Passwords(Vec<String>);

impl Passwords {
    /// Notes what these actions would type into a password field of this page.
    pub async fn learn(&mut self, actions: &[&Action], sight: Sight<'_>) {
        if actions.iter().all(|action| typed_text(action).is_none()) {
            return;
        }
        let lookup = Lookup::Query { selector: "input[type=password]".into() };
        let Ok(Found::Elements { elements, .. }) = sight.page.look_up(&lookup).await else {
            return;
        };
        for action in actions {
            let is_secret = match place_of(action) {
                Some(Place::Node(id)) => elements.iter().any(|field| field.id == id),
                // Nobody knows yet where the focus will be.
                _ => !elements.is_empty(),
            };
            let text = typed_text(action).filter(|it| is_secret && it.chars().count() >= MIN_CHARS);
            if let Some(text) = text {
                let in_json = serde_json::Value::from(text).to_string();
                let spellings = [&in_json[1..in_json.len() - 1], &text.replace('\'', "\\'"), text];
                self.extend(&Self(spellings.map(str::to_owned).into()));
            }
        }
    }

    pub fn extend(&mut self, more: &Self) {
        for password in &more.0 {
            if !self.0.contains(password) {
                self.0.push(password.clone());
            }
        }
    }

    pub fn mask(&self, text: &mut String) {
        for password in &self.0 {
            if text.contains(password) {
                *text = text.replace(password, MASK);
            }
        }
    }

    pub fn mask_call(&self, call: &mut ModelCall) {
        let sent = call.messages.iter_mut().map(|message| &mut message.text);
        sent.chain(&mut call.reply).chain(&mut call.error).for_each(|text| self.mask(text));
    }
}

impl std::fmt::Debug for Passwords {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Passwords({})", self.0.len())
    }
}
