//! What the judge's settings and the reference agent's have in common: a model on a server.

use std::{fmt::Display, ops::RangeInclusive, time::Duration};

use tiltyard_chat::{Endpoint, Patience};

pub(crate) fn endpoint(
    model: &str,
    url: Option<&str>,
    api: Option<&str>,
) -> Result<Endpoint, String> {
    Endpoint::new(model, url, api.map(str::parse).transpose()?)
}

/// Whether what was saved beside a value still holds, as an API does only for its own address.
pub(crate) fn is_unchanged(given: &Option<String>, saved: &Option<String>) -> bool {
    given.is_none() || given == saved
}

pub(crate) fn patience(
    mut usual: Patience,
    timeout_s: Option<u32>,
    retries: Option<u32>,
) -> Result<Patience, String> {
    let timeout_s = within("timeout_s", timeout_s, 1..=3600)?;
    usual.timeout = timeout_s.map_or(usual.timeout, |s| Duration::from_secs(s.into()));
    usual.retries = within("retries", retries, 0..=20)?.unwrap_or(usual.retries);
    Ok(usual)
}

pub(crate) fn within<T: PartialOrd + Display>(
    name: &str,
    value: Option<T>,
    range: RangeInclusive<T>,
) -> Result<Option<T>, String> {
    match value {
        Some(value) if !range.contains(&value) => {
            Err(format!("`{name}` must be from {} to {}", range.start(), range.end()))
        }
        _ => Ok(value),
    }
}
