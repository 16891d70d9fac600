//! An API key. It comes from the environment, and leaves only in a request's header.

use std::fmt;

use reqwest::header::HeaderValue;

use crate::Endpoint;

const HIDDEN: &str = "[key]";
/// Local servers are given such keys as `x`, which any word may contain.
const SHORTEST_REAL_KEY: usize = 8;

/// It may be absent, since local servers need none.
#[derive(Clone)]
pub struct Key {
    variable: String,
    secret: Option<String>,
}

impl Key {
    /// Reads `variable`, or else the provider's usual one if the endpoint is that provider's own.
    pub fn from_environment(variable: &str, endpoint: &Endpoint) -> Result<Self, String> {
        let read = |name: &str| Some(std::env::var_os(name)?.to_string_lossy().into_owned());
        Self::from_variables(variable, endpoint, read)
    }

    /// The same, with `read` as the environment.
    pub fn from_variables(
        variable: &str,
        endpoint: &Endpoint,
        read: impl Fn(&str) -> Option<String>,
    ) -> Result<Self, String> {
        for name in [Some(variable), endpoint.provider_variable()].into_iter().flatten() {
            let value = read(name).unwrap_or_default();
            let secret = value.trim();
            if !secret.chars().all(|c| c.is_ascii_graphic()) {
                return Err(format!(
                    "{name} has a space or a character that no key has; copy the key again"
                ));
            }
            if !secret.is_empty() {
                return Ok(Self { variable: name.into(), secret: Some(secret.into()) });
            }
        }
        Ok(Self { variable: variable.into(), secret: None })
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
        match &self.secret {
            Some(secret) if secret.len() >= SHORTEST_REAL_KEY => text.replace(secret, HIDDEN),
            _ => text.to_owned(),
        }
    }

    /// Servers quote a wrong key, whole or with its middle starred out.
    pub(crate) fn hide_in_error(&self, text: &str) -> String {
        let Some(secret) = &self.secret else { return text.to_owned() };
        let text = self.hide_in_reply(text);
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

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.secret {
            Some(_) => write!(f, "the key is from {}", self.variable),
            None => write!(f, "{} is not set", self.variable),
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
        let key = Key { variable: "OWN".into(), secret: Some("x".into()) };
        assert_eq!(key.hide_in_error("expired key: 'x'"), "expired key: [key]");
        assert_eq!(key.hide_in_reply("3 x 4"), "3 x 4");
    }
}
