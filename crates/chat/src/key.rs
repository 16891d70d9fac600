//! An API key. It comes from the environment or the keyring, and leaves only in a request's header.

use std::{env, fmt};

use parking_lot::Mutex;
use reqwest::header::HeaderValue;

use crate::{Endpoint, KeyringError, KeyringSlot};

const HIDDEN: &str = "[key]";
/// Local servers are given such keys as `x`, which any word may contain.
const SHORTEST_REAL_KEY: usize = 8;
/// A shorter key may be a word such as `anything`, and hiding that would change an answer.
const SHORTEST_KEY_IN_REPLY: usize = 20;
/// Servers refuse a header that is much longer.
const LONGEST_KEY: usize = 8192;

/// Names and values of the variables that [`Key::seize_variables`] took.
static SEIZED: Mutex<Vec<(String, String)>> = Mutex::new(Vec::new());

/// It may be absent, since local servers need none.
#[derive(Clone)]
pub struct Key {
    variable: String,
    secret: Option<String>,
    /// Tiltyard's own variable is set, but for another host.
    withheld: bool,
    /// Set if the keyring was asked.
    keyring: Option<Result<KeyringSlot, KeyringError>>,
}

impl Key {
    /// Reads `variable`, or else the provider's usual one if the endpoint is that provider's own.
    pub fn from_environment(variable: &str, endpoint: &Endpoint) -> Result<Self, String> {
        Self::from_variables(variable, endpoint, read_variable)
    }

    /// The same, but `variable` is left unread, as it is meant for another host.
    pub fn from_provider_variable(variable: &str, endpoint: &Endpoint) -> Result<Self, String> {
        let read = |name: &str| read_variable(name).filter(|_| name != variable);
        Ok(Self {
            withheld: read_variable(variable).is_some(),
            ..Self::from_variables(variable, endpoint, read)?
        })
    }

    /// The same as [`Self::from_environment`], with `read` as the environment.
    pub fn from_variables(
        variable: &str,
        endpoint: &Endpoint,
        read: impl Fn(&str) -> Option<String>,
    ) -> Result<Self, String> {
        for name in [Some(variable), endpoint.provider_variable()].into_iter().flatten() {
            if let Some(secret) = tidy(&read(name).unwrap_or_default(), name)? {
                let secret = Some(secret.into());
                return Ok(Self { variable: name.into(), secret, withheld: false, keyring: None });
            }
        }
        Ok(Self { variable: variable.into(), secret: None, withheld: false, keyring: None })
    }

    /// If it is absent, the keyring's key for the endpoint's host. This blocks. A keyring that is
    /// missing or broken is no error, since the server may need no key.
    pub fn or_from_keyring(self, endpoint: &Endpoint) -> Self {
        if self.is_set() {
            return self;
        }
        let slot = KeyringSlot::of(endpoint);
        match slot.read() {
            Ok(secret) => Self { secret, keyring: Some(Ok(slot)), ..self },
            Err(error) => Self { keyring: Some(Err(error)), ..self },
        }
    }

    /// Takes these out of the environment, so that no child process inherits them. Keys are still
    /// read from them.
    ///
    /// # Safety
    /// No other thread may be running.
    pub unsafe fn seize_variables(names: &[&str]) {
        for name in names {
            if let Some(value) = read_variable(name) {
                SEIZED.lock().push(((*name).into(), value));
                // SAFETY: the caller's promise.
                unsafe { env::remove_var(name) };
            }
        }
    }

    /// The variable that it came from, if it came from one.
    pub fn source_variable(&self) -> Option<&str> {
        (self.is_set() && self.keyring.is_none()).then_some(&self.variable)
    }

    pub fn is_set(&self) -> bool {
        self.secret.is_some()
    }

    pub(crate) fn header(&self, prefix: &str) -> Option<HeaderValue> {
        let mut value = HeaderValue::try_from(format!("{prefix}{}", self.secret.as_ref()?)).ok()?;
        value.set_sensitive(true);
        Some(value)
    }

    pub(crate) fn hide_in_reply(&self, text: &str) -> String {
        self.hide_whole(text, SHORTEST_KEY_IN_REPLY)
    }

    fn hide_whole(&self, text: &str, shortest: usize) -> String {
        match &self.secret {
            Some(secret) if secret.len() >= shortest => text.replace(secret, HIDDEN),
            _ => text.to_owned(),
        }
    }

    /// Servers quote a wrong key, whole or with its middle starred out.
    pub(crate) fn hide_in_error(&self, text: &str) -> String {
        let Some(secret) = &self.secret else { return text.to_owned() };
        let text = self.hide_whole(text, SHORTEST_REAL_KEY);
        let words = text.split_whitespace().map(|word| {
            let has_key = word.match_indices(secret).any(|(at, _)| {
                !word[..at].ends_with(char::is_alphanumeric)
                    && !word[at + secret.len()..].starts_with(char::is_alphanumeric)
            });
            if has_key || word.contains("***") { HIDDEN } else { word }
        });
        words.collect::<Vec<_>>().join(" ")
    }
}

/// The key in `text` as people paste it, if there is one. An error calls it `what`, and never
/// quotes it.
pub(crate) fn tidy<'a>(text: &'a str, what: &str) -> Result<Option<&'a str>, String> {
    let secret = text.trim_start_matches('\u{feff}').trim();
    if !secret.chars().all(|c| c.is_ascii_graphic()) {
        return Err(format!("{what} has a space or a character that no key has; copy it again"));
    }
    if secret.len() > LONGEST_KEY {
        return Err(format!("{what} has more than {LONGEST_KEY} characters; copy it again"));
    }
    Ok(Some(secret).filter(|secret| !secret.is_empty()))
}

fn read_variable(name: &str) -> Option<String> {
    let seized = SEIZED.lock().iter().find(|(it, _)| it == name).map(|(_, value)| value.clone());
    seized.or_else(|| Some(env::var_os(name)?.to_string_lossy().into_owned()))
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let variable = &self.variable;
        let lack = if self.withheld { "serves another host" } else { "is not set" };
        match (self.is_set(), &self.keyring) {
            (true, None) => write!(f, "the key is from {variable}"),
            (true, Some(_)) => write!(f, "the key is from the system keyring"),
            (false, Some(Ok(slot))) => {
                write!(f, "{variable} {lack}, and the keyring has no key for {slot}")
            }
            (false, Some(Err(error @ KeyringError::Failed(_)))) => {
                write!(f, "{variable} {lack}, and {error}")
            }
            (false, _) => write!(f, "{variable} {lack}"),
        }
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Key({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_providers_variable_serves_only_its_own_host() {
        let usual = |name: &str| name.ends_with("_API_KEY").then(|| format!("from-{name}"));
        let cases = [
            ("https://api.openai.com/v1", Some("from-OPENAI_API_KEY")),
            ("https://API.Anthropic.com", Some("from-ANTHROPIC_API_KEY")),
            ("http://api.openai.com/v1", None),
            ("https://api.openai.com:8443/v1", None),
            ("https://api.openai.com.example/v1", None),
            ("https://models.example/api.openai.com", None),
            ("http://127.0.0.1:1", None),
        ];
        for (url, secret) in cases {
            let endpoint = Endpoint::new("m", Some(url), None).unwrap();
            let key = Key::from_variables("OWN", &endpoint, usual).unwrap();
            assert_eq!(key.secret.as_deref(), secret, "{url}");
            let own = Key::from_variables("OWN", &endpoint, |name| Some(format!(" {name}\r\n")));
            assert_eq!(own.unwrap().secret.as_deref(), Some("OWN"), "{url}");
        }
    }

    #[test]
    fn a_provider_is_known_to_need_a_key_before_anything_is_sent() {
        let endpoint = Endpoint::new("claude-x", None, None).unwrap();
        let key = Key::from_variables("OWN", &endpoint, |_| None).unwrap();
        let client = crate::Client::new(endpoint, key, crate::Patience::default()).unwrap();
        let error = client.check_key().unwrap_err().to_string();
        assert!(error.contains("ANTHROPIC_API_KEY is empty and OWN is not set"), "{error}");
    }

    #[test]
    fn a_damaged_key_is_refused_unquoted() {
        let endpoint = Endpoint::new("m", Some("localhost:1"), None).unwrap();
        let error = Key::from_variables("OWN", &endpoint, |_| Some("sk-one\ntwo".into()));
        let error = error.unwrap_err();
        assert!(error.starts_with("OWN has") && !error.contains("sk-one"), "{error}");
    }

    #[test]
    fn a_short_key_is_hidden_only_as_a_word_of_an_error() {
        let key = Key {
            variable: "OWN".into(),
            secret: Some("x".into()),
            withheld: false,
            keyring: None,
        };
        assert_eq!(key.hide_in_error("expired key: 'x'"), "expired key: [key]");
        assert_eq!(key.hide_in_reply("3 x 4"), "3 x 4");
    }
}
