//! What an agent says of itself as it begins an attempt.

use serde::Deserialize;
use serde_json::{Map, Value};
use tiltyard_model::{AgentProfile, WayIn};
use utoipa::ToSchema;

use crate::error::Failure;

/// The other ways in are Tiltyard's to know, and no caller's to claim.
#[derive(Clone, Copy, Default, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Way {
    #[default]
    Http,
    Python,
}

pub(super) fn profile(way: Way, settings: Map<String, Value>) -> Result<AgentProfile, Failure> {
    let settings = settings.into_iter().filter(|(_, value)| !value.is_null());
    let settings = settings.map(|(name, value)| match value {
        Value::String(text) => Ok((name, text)),
        Value::Number(_) | Value::Bool(_) => Ok((name, value.to_string())),
        _ => Err(Failure::input("each of `settings` must be text, a number, true or false")),
    });
    let way = match way {
        Way::Http => WayIn::Http,
        Way::Python => WayIn::Python,
    };
    Ok(AgentProfile { way, settings: settings.collect::<Result<_, _>>()? })
}
