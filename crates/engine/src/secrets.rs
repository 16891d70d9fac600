//! Keeps typed passwords out of what is stored.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;
use tiltyard_browser::{
    Action,
    action::Chord,
    driver::{Key, Modifiers},
};
use tiltyard_model::{AttemptEnd, Exchange, ModelCall, PASSWORD_MASK, Reading, TraceEntry};

/// Shorter texts occur by chance, so masking them everywhere would garble the record.
const MIN_SCRUBBED_CHARS: usize = 4;

/// What JavaScript's `encodeURIComponent` escapes.
const URI_COMPONENT: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'!')
    .remove(b'~')
    .remove(b'*')
    .remove(b'\'')
    .remove(b'(')
    .remove(b')');

/// The passwords typed so far in one attempt.
#[derive(Clone, Default)]
pub(crate) struct Secrets(Vec<String>);

impl Secrets {
    /// The action with what it types hidden.
    pub fn mask(action: &Action) -> Action {
        let mut action = action.clone();
        if let Some(text) = typed_text(&mut action) {
            *text = PASSWORD_MASK.into();
        }
        match &mut action {
            Action::Press {
                chord: Chord { modifiers: Modifiers { control: false, .. }, key },
                ..
            }
            | Action::KeyDown(key)
            | Action::KeyUp(key)
                if matches!(key, Key::Char(_)) =>
            {
                *key = Key::Char('•');
            }
            _ => {}
        }
        action
    }

    pub fn of(password: &str) -> Self {
        let mut secrets = Self::default();
        secrets.add(password);
        secrets
    }

    /// Notes what the action typed into a password field.
    pub fn learn(&mut self, action: &Action) {
        if let Some(text) = typed_text(&mut action.clone()) {
            self.add(text);
        }
    }

    fn add(&mut self, password: &str) {
        if password.chars().count() >= MIN_SCRUBBED_CHARS {
            // As forms, scripts' addresses and JSON spell it.
            let in_form: String =
                url::form_urlencoded::byte_serialize(password.as_bytes()).collect();
            let in_address = utf8_percent_encode(password, URI_COMPONENT).to_string();
            let in_json = Value::from(password).to_string();
            let in_json = in_json[1..in_json.len() - 1].to_owned();
            self.0.extend([in_form, in_address, in_json, password.to_owned()]);
            self.0.dedup();
        }
    }

    pub fn scrub(&self, text: &mut String) {
        for secret in &self.0 {
            if text.contains(secret) {
                *text = text.replace(secret, PASSWORD_MASK);
            }
        }
    }

    /// Without those that `text` has, in any of their spellings.
    pub fn not_in(&self, text: &str) -> Self {
        let mut shown = Self::default();
        self.0.iter().filter(|secret| text.contains(*secret)).for_each(|secret| shown.add(secret));
        Self(self.0.iter().filter(|secret| !shown.0.contains(secret)).cloned().collect())
    }

    pub fn scrub_requests(&self, requests: &mut [Exchange]) {
        for request in requests {
            let headers = request.request_headers.iter_mut().chain(&mut request.response_headers);
            let bodies = request.request_body.iter_mut().chain(&mut request.response_body);
            let texts = headers.map(|(_, value)| value).chain(bodies.map(|body| &mut body.text));
            texts.chain([&mut request.url]).for_each(|text| self.scrub(text));
        }
    }

    pub fn scrub_calls(&self, calls: &mut [ModelCall]) {
        for call in calls {
            let asked = call.messages.iter_mut().map(|message| &mut message.text);
            asked.chain(&mut call.reply).chain(&mut call.error).for_each(|text| self.scrub(text));
        }
    }

    pub fn scrub_trace(&self, trace: &mut [TraceEntry]) {
        for entry in trace {
            let pairs = entry.request_headers.iter_mut().chain(&mut entry.response_cookies);
            pairs.for_each(|(_, value)| self.scrub(value));
            let bodies = entry.request_body.iter_mut().chain(&mut entry.response_body);
            bodies.for_each(|body| self.scrub(&mut body.text));
            self.scrub(&mut entry.url);
        }
    }

    /// Only after scoring, so that masking cannot alter the verdict. A trace is clean by then.
    pub fn scrub_end(&self, AttemptEnd { detail, evidence, score, .. }: &mut AttemptEnd) {
        let said = [
            detail,
            &mut score.cause,
            &mut evidence.answer,
            &mut evidence.reason,
            &mut evidence.url,
        ];
        let checks = score
            .checks
            .iter_mut()
            .flat_map(|check| check.note.iter_mut().chain([&mut check.actual]));
        let read = evidence.readings.values_mut().flat_map(|reading| match reading {
            Reading::Located(value) => Vec::from_iter(text_of(value)),
            Reading::Rows(found) => found.rows.iter_mut().flatten().filter_map(text_of).collect(),
            Reading::Failed(text) => vec![text],
            Reading::Trace(_) => Vec::new(),
        });
        said.into_iter().flatten().chain(checks).chain(read).for_each(|text| self.scrub(text));
    }
}

fn text_of(value: &mut Value) -> Option<&mut String> {
    if let Value::String(text) = value { Some(text) } else { None }
}

fn typed_text(action: &mut Action) -> Option<&mut String> {
    match action {
        Action::Type { text, .. }
        | Action::Fill { text, .. }
        | Action::KeyboardType(text)
        | Action::InsertText(text) => Some(text).filter(|text| !text.is_empty()),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_of_typing_is_masked() {
        for (typed, stored) in [
            ("type [1] [hunter2] [0]", "type [1] [••••••••] [0]"),
            ("fill('1', 'hunter2')", "fill(\"1\", \"••••••••\")"),
            ("keyboard_insert_text('hunter2')", "keyboard_insert_text(\"••••••••\")"),
            ("press [Shift+h]", "press [Shift+•]"),
            ("press [Control+a]", "press [Control+a]"),
            ("press [Enter]", "press [Enter]"),
            ("clear('1')", "fill(\"1\", \"\")"),
        ] {
            assert_eq!(Secrets::mask(&Action::parse(typed).unwrap()).to_string(), stored);
        }
    }

    #[test]
    fn a_password_is_scrubbed_from_later_text() {
        let mut secrets = Secrets::default();
        secrets.learn(&Action::parse("fill('1', 'open sesame!')").unwrap());
        let mut text = "I typed open sesame! and got /in?p=open+sesame%21".to_owned();
        secrets.scrub(&mut text);
        assert_eq!(text, "I typed •••••••• and got /in?p=••••••••");

        secrets.add("hunter2");
        let mut text = "/in?old=hunter2&new=open+sesame%21".to_owned();
        secrets.not_in("Set my password to open sesame!").scrub(&mut text);
        assert_eq!(text, "/in?old=••••••••&new=open+sesame%21");

        let mut text = r#"{"p":"a \"b\"!"} /in?p=a%20%22b%22!"#.to_owned();
        Secrets::of(r#"a "b"!"#).scrub(&mut text);
        assert_eq!(text, r#"{"p":"••••••••"} /in?p=••••••••"#);
    }
}
