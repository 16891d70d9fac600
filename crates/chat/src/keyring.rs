//! Keys in the system keyring. Each is filed under the scheme, host and port that it is for, and is
//! looked up by the address that a request goes to, so it can reach no other.

use std::{fmt, sync::mpsc, thread, time::Duration};

use keyring_core::{Entry, Error};
use url::Url;

use crate::{Api, Endpoint, key::tidy};

const SERVICE: &str = "tiltyard";
/// A bus that accepts a connection and never answers would hold libdbus for ever.
const CONNECT_PATIENCE: Duration = Duration::from_secs(10);
/// Enough to type the password of a locked keyring.
const UNLOCK_PATIENCE: Duration = Duration::from_secs(90);

/// One host's place in the keyring. Its methods block, and may ask the user to unlock it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KeyringSlot {
    origin: String,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum KeyringError {
    #[error("there is no system keyring here ({0})")]
    Absent(String),
    #[error("the system keyring could not be used ({0})")]
    Failed(String),
    /// The text is not a key.
    #[error("{0}")]
    Refused(String),
}

impl KeyringSlot {
    pub fn of(endpoint: &Endpoint) -> Self {
        let url = Url::parse(endpoint.url()).expect("an endpoint's address was parsed before");
        Self { origin: url.origin().ascii_serialization() }
    }

    /// `None` if the keyring has no key for this host.
    pub(crate) fn read(&self) -> Result<Option<String>, KeyringError> {
        let Some(text) = self.with_entry(|entry| entry.get_password())? else { return Ok(None) };
        let secret = tidy(&text, "the key in the keyring").map_err(KeyringError::Failed)?;
        Ok(secret.map(str::to_owned))
    }

    pub fn has_key(&self) -> Result<bool, KeyringError> {
        Ok(self.read()?.is_some())
    }

    pub fn save(&self, key: &str) -> Result<(), KeyringError> {
        let secret = tidy(key, "the key").map_err(KeyringError::Refused)?;
        let secret = secret.ok_or(KeyringError::Refused("the key is empty".into()))?.to_owned();
        let saved = self.with_entry(move |entry| entry.set_password(&secret))?;
        saved.ok_or_else(|| KeyringError::Failed("it has no default collection".into()))
    }

    /// Whether there was a key.
    pub fn forget(&self) -> Result<bool, KeyringError> {
        Ok(self.with_entry(|entry| entry.delete_credential())?.is_some())
    }

    fn with_entry<T: Send + 'static>(
        &self,
        work: impl FnOnce(Entry) -> Result<T, Error> + Send + 'static,
    ) -> Result<Option<T>, KeyringError> {
        let origin = self.origin.clone();
        let entry = within(CONNECT_PATIENCE, move || platform::entry(&origin))??;
        match within(UNLOCK_PATIENCE, move || work(entry))? {
            Ok(value) => Ok(Some(value)),
            Err(Error::NoEntry) => Ok(None),
            Err(error) => Err(KeyringError::Failed(cause(error))),
        }
    }
}

impl Endpoint {
    /// For a host's key, whatever the model: `openai`, `anthropic`, or any address on the host.
    pub fn of_host(text: &str) -> Result<Self, String> {
        match text.parse::<Api>() {
            Ok(api) => Self::new("any", None, Some(api)),
            Err(_) => Self::new("any", Some(text), None),
        }
    }
}

/// The scheme, the host and the port.
impl fmt::Display for KeyringSlot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.origin)
    }
}

fn within<T: Send + 'static>(
    patience: Duration,
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<T, KeyringError> {
    let (done, result) = mpsc::channel();
    thread::spawn(move || drop(done.send(work())));
    result
        .recv_timeout(patience)
        .map_err(|_| KeyringError::Failed(format!("it gave no answer within {patience:?}")))
}

fn cause(error: Error) -> String {
    match error {
        Error::PlatformFailure(cause) | Error::NoStorageAccess(cause) => cause.to_string(),
        Error::Ambiguous(entries) => format!("it has {} keys for this host", entries.len()),
        other => other.to_string(),
    }
}

#[cfg(target_os = "linux")]
mod platform {
    use std::{collections::HashMap, env, path::Path};

    use dbus_secret_service_keyring_store::Store;
    use keyring_core::{Entry, api::CredentialStoreApi};

    use super::{KeyringError, SERVICE, cause};

    pub fn entry(origin: &str) -> Result<Entry, KeyringError> {
        // With neither, libdbus would try to launch a bus of its own.
        let has_socket = |folder| Path::new(&folder).join("bus").exists();
        if env::var_os("DBUS_SESSION_BUS_ADDRESS").is_none_or(|address| address.is_empty())
            && !env::var_os("XDG_RUNTIME_DIR").is_some_and(has_socket)
        {
            return Err(KeyringError::Absent("no session bus is running".into()));
        }
        let store = Store::new().map_err(|error| KeyringError::Absent(cause(error)))?;
        let label = format!("Tiltyard's model key for {origin}");
        let modifiers = HashMap::from([("label", label.as_str())]);
        let entry = store.build(SERVICE, origin, Some(&modifiers));
        entry.map_err(|error| KeyringError::Failed(cause(error)))
    }
}

#[cfg(not(target_os = "linux"))]
mod platform {
    use super::{Entry, KeyringError, SERVICE};

    pub fn entry(_: &str) -> Result<Entry, KeyringError> {
        Err(KeyringError::Absent(format!("{SERVICE} uses none on this platform yet")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_is_a_scheme_a_host_and_a_port() {
        let cases = [
            ("OpenAI", "https://api.openai.com"),
            ("anthropic", "https://api.anthropic.com"),
            ("https://API.openai.com:443/v1/chat/completions", "https://api.openai.com"),
            ("http://api.openai.com/v1", "http://api.openai.com"),
            ("https://models.example/api.openai.com?v=1", "https://models.example"),
            ("localhost:8080", "http://localhost:8080"),
        ];
        for (text, origin) in cases {
            assert_eq!(KeyringSlot::of(&Endpoint::of_host(text).unwrap()).to_string(), origin);
        }
    }
}
