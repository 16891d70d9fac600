//! What an outside agent says of itself and of its model calls, and the bounds on that.

use tiltyard_model::{AgentProfile, ModelCall};

use crate::AppError;

const MAX_SETTINGS: usize = 32;
const MAX_LABEL_CHARS: usize = 60;
const MAX_VALUE_CHARS: usize = 500;
const MAX_CALLS: usize = 32;
const MAX_MESSAGES: usize = 500;
/// Far beyond any model, and far from what sums of them could overflow.
const MAX_COUNT: u64 = 1_000_000_000;

pub(super) fn check_profile(profile: &AgentProfile) -> Result<(), AppError> {
    require(profile.settings.len() <= MAX_SETTINGS, || {
        format!("an agent may have at most {MAX_SETTINGS} settings")
    })?;
    for (name, value) in &profile.settings {
        require(!name.trim().is_empty() && is_label(name), || {
            format!("a setting's name must be one line of 1 to {MAX_LABEL_CHARS} characters")
        })?;
        require(!names_a_credential(name), || {
            format!(
                "the setting `{name}` looks like a credential; leave it out, as settings are stored and shown"
            )
        })?;
        require(value.chars().count() <= MAX_VALUE_CHARS, || {
            format!("the setting `{name}` may have at most {MAX_VALUE_CHARS} characters")
        })?;
    }
    Ok(())
}

pub(super) fn check_calls(calls: &[ModelCall]) -> Result<(), AppError> {
    require(calls.len() <= MAX_CALLS, || format!("a step may have at most {MAX_CALLS} `calls`"))?;
    for call in calls {
        require(call.messages.len() <= MAX_MESSAGES, || {
            format!("a call may have at most {MAX_MESSAGES} `messages`")
        })?;
        let roles = call.messages.iter().map(|message| &message.role);
        require(roles.chain([&call.purpose]).all(|label| is_label(label)), || {
            format!(
                "a `purpose` or `role` must be one line of at most {MAX_LABEL_CHARS} characters"
            )
        })?;
        let counts = [call.input_tokens, call.output_tokens, Some(call.took_ms)];
        let fits = counts.into_iter().flatten().all(|count| count <= MAX_COUNT)
            && call.cost.is_none_or(|cost| (0.0..=MAX_COUNT as f64).contains(&cost));
        require(fits, || {
            format!("a call's tokens, `cost` and `took_ms` must be from 0 to {MAX_COUNT}")
        })?;
    }
    Ok(())
}

fn require(holds: bool, message: impl FnOnce() -> String) -> Result<(), AppError> {
    if holds { Ok(()) } else { Err(AppError::Input(message())) }
}

fn is_label(text: &str) -> bool {
    text.chars().count() <= MAX_LABEL_CHARS && !text.contains(char::is_control)
}

/// A harness that passes on its whole configuration would otherwise store its key.
fn names_a_credential(name: &str) -> bool {
    let letters: String = name.to_lowercase().chars().filter(char::is_ascii_alphabetic).collect();
    let endings = ["key", "secret", "password", "authorization"];
    let token_of = ["", "access", "api", "auth", "bearer", "hf"];
    endings.iter().any(|ending| letters.ends_with(ending))
        || letters.strip_suffix("token").is_some_and(|kind| token_of.contains(&kind))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_are_told_from_settings() {
        for name in ["api_key", "OPENAI_API_KEY", "apiKey", "token", "hf_token", "Authorization"] {
            assert!(names_a_credential(name), "{name}");
        }
        for name in ["model", "max_tokens", "stop_token", "keyboard", "temperature"] {
            assert!(!names_a_credential(name), "{name}");
        }
    }
}
