//! The engine masks a password from the step that types it. A reply can name one some steps
//! earlier, and memory is saved apart, so the agent looks out for them too.

use tiltyard_browser::{Action, action::Place};
use tiltyard_model::{Found, Lookup, ModelCall, NodeId, PASSWORD_MASK, Sight};

use crate::reply::{place_of, typed_text};

const FIELDS: &str = "input[type=password]";
/// Shorter texts occur by chance.
const MIN_CHARS: usize = 4;

#[derive(Clone, Default)]
pub(crate) struct Passwords(Vec<String>);

impl Passwords {
    /// Notes what these actions of one reply may type into a password field of this page.
    pub async fn foresee(&mut self, actions: &[&Action], sight: Sight<'_>) {
        if actions.iter().all(|action| typed_text(action).is_none()) {
            return;
        }
        let fields = matching(FIELDS, sight).await;
        for (position, action) in actions.iter().enumerate() {
            let may_be_secret = match place_of(action) {
                Some(Place::Node(id)) => fields.contains(&id),
                // After another action, nobody knows yet where the focus will be.
                _ => position > 0 && !fields.is_empty(),
            };
            if let Some(text) = typed_text(action).filter(|_| may_be_secret) {
                self.extend(&Self::of(text));
            }
        }
    }

    /// What this action, if it is taken now, does type into a password field.
    pub async fn typed_by(action: &Action, sight: Sight<'_>) -> Self {
        let Some(text) = typed_text(action) else { return Self::default() };
        let is_secret = match place_of(action) {
            Some(Place::Node(id)) => matching(FIELDS, sight).await.contains(&id),
            _ => !matching(&format!("{FIELDS}:focus"), sight).await.is_empty(),
        };
        if is_secret { Self::of(text) } else { Self::default() }
    }

    /// As it is, and as a reply may spell it.
    fn of(text: &str) -> Self {
        if text.chars().count() < MIN_CHARS {
            return Self::default();
        }
        let in_json = serde_json::Value::from(text).to_string();
        Self(vec![in_json[1..in_json.len() - 1].into(), text.replace('\'', "\\'"), text.into()])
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
                *text = text.replace(password, PASSWORD_MASK);
            }
        }
    }

    pub fn mask_call(&self, call: &mut ModelCall) {
        let sent = call.messages.iter_mut().map(|message| &mut message.text);
        sent.chain(&mut call.reply).chain(&mut call.error).for_each(|text| self.mask(text));
    }
}

async fn matching(selector: &str, sight: Sight<'_>) -> Vec<NodeId> {
    match sight.page.look_up(&Lookup::Query { selector: selector.into() }).await {
        Ok(Found::Elements { elements, .. }) => elements.iter().map(|field| field.id).collect(),
        _ => Vec::new(),
    }
}

impl std::fmt::Debug for Passwords {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Passwords({})", self.0.len())
    }
}
