//! Model keys, which are in the environment or the system keyring and nowhere else.

use serde::Serialize;
use tiltyard_chat::{Endpoint, Key, KeyringError, KeyringSlot};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::{AppError, threads::blocking};

pub(crate) const AGENT_VARIABLE: &str = "TILTYARD_MODEL_KEY";
pub(crate) const JUDGE_VARIABLE: &str = "TILTYARD_JUDGE_KEY";
/// Tiltyard's own, which no other program has a use for.
pub const KEY_VARIABLES: [&str; 2] = [AGENT_VARIABLE, JUDGE_VARIABLE];
const PROVIDER_VARIABLES: [&str; 2] = ["OPENAI_API_KEY", "ANTHROPIC_API_KEY"];

/// Where a host's key is. It never holds the key.
#[derive(Debug, Clone, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct KeyStatus {
    /// With its scheme and port.
    pub host: String,
    pub in_keyring: bool,
    /// Why the keyring cannot be used.
    pub keyring_problem: Option<String>,
    /// The variable that is used instead, since it is set.
    pub variable: Option<String>,
}

/// Keeps keys from browsers and every other child process. `keep_providers` leaves the providers'
/// usual variables in place, for a child that is the user's own agent.
///
/// # Safety
/// No other thread may be running.
pub unsafe fn hide_from_children(keep_providers: bool) {
    let providers: &[&str] = if keep_providers { &[] } else { &PROVIDER_VARIABLES };
    // SAFETY: the caller's promise.
    unsafe { Key::seize_variables(&[&KEY_VARIABLES, providers].concat()) };
}

/// `host` is `openai`, `anthropic` or an address, here and below.
pub async fn key_status(host: &str) -> Result<KeyStatus, AppError> {
    let endpoint = endpoint_of(host)?;
    let key = Key::from_environment(AGENT_VARIABLE, &endpoint).map_err(AppError::Input)?;
    status_of(&endpoint, &key).await
}

/// Gives the host as it is filed.
pub async fn save_key(host: &str, key: String) -> Result<String, AppError> {
    let slot = KeyringSlot::of(&endpoint_of(host)?);
    let host = slot.to_string();
    blocking(move || slot.save(&key)).await?.map_err(refusal)?;
    Ok(host)
}

/// Gives the host as it is filed, and whether it had a key.
pub async fn forget_key(host: &str) -> Result<(String, bool), AppError> {
    let slot = KeyringSlot::of(&endpoint_of(host)?);
    let host = slot.to_string();
    match blocking(move || slot.forget()).await? {
        Err(KeyringError::Absent(_)) => Ok((host, false)),
        forgotten => Ok((host, forgotten.map_err(refusal)?)),
    }
}

/// `key` is what the environment has for the endpoint.
pub(crate) async fn status_of(endpoint: &Endpoint, key: &Key) -> Result<KeyStatus, AppError> {
    let slot = KeyringSlot::of(endpoint);
    let host = slot.to_string();
    let found = blocking(move || slot.has_key()).await?;
    Ok(KeyStatus {
        host,
        in_keyring: found == Ok(true),
        keyring_problem: found.err().map(|error| error.to_string()),
        variable: key.source_variable().map(str::to_owned),
    })
}

fn endpoint_of(host: &str) -> Result<Endpoint, AppError> {
    Endpoint::of_host(host)
        .map_err(|problem| AppError::Input(format!("{problem}; or write `openai` or `anthropic`")))
}

fn refusal(error: KeyringError) -> AppError {
    match error {
        KeyringError::Refused(problem) => AppError::Input(problem),
        _ => AppError::Unavailable(format!(
            "{error}, and keys are stored nowhere else. Put the key in `{AGENT_VARIABLE}`, or in \
             `{JUDGE_VARIABLE}` for the judge"
        )),
    }
}
