//! What one model wants differently. It is learnt from the model's complaints and not from its
//! name, since names change.

use crate::{Api, Request, rejection::Rejection};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Dialect {
    no_temperature: bool,
    no_top_p: bool,
    completion_tokens: bool,
    newest_version: bool,
}

impl Dialect {
    pub fn temperature(self, request: &Request) -> Option<f64> {
        request.temperature.filter(|_| !self.no_temperature)
    }

    pub fn top_p(self, request: &Request) -> Option<f64> {
        request.top_p.filter(|_| !self.no_top_p)
    }

    /// The older name comes first, since a server that does not know the newer one ignores it.
    pub fn token_limit(self) -> &'static str {
        if self.completion_tokens { "max_completion_tokens" } else { "max_tokens" }
    }

    /// The older version comes first, since the newer one has no temperature.
    pub fn anthropic_version(self) -> &'static str {
        if self.newest_version { "2026-10-21" } else { "2023-06-01" }
    }

    /// The dialect that avoids this complaint, if there is one. Each step only sets flags, so
    /// there are at most four.
    pub fn avoiding(self, complaint: &Rejection, api: Api, request: &Request) -> Option<Self> {
        let about = |name| matches!(complaint.status, 400 | 422) && complaint.mentions(name);
        // Some models take either `top_p` or a temperature, and the temperature matters more.
        if about("top_p") && self.top_p(request).is_some() {
            Some(Self { no_top_p: true, ..self })
        } else if about("temperature") && self.temperature(request).is_some() {
            Some(Self { no_temperature: true, ..self })
        } else if api == Api::OpenAi && about("max_completion_tokens") && !self.completion_tokens {
            // A complaint about the limit's size can name both.
            let is_about_name = about("instead") || about("support");
            is_about_name.then_some(Self { completion_tokens: true, ..self })
        } else if api == Api::Anthropic && about("anthropic-version") && !self.newest_version {
            Some(Self { newest_version: true, no_temperature: true, no_top_p: true, ..self })
        } else {
            None
        }
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            no_temperature: self.no_temperature || other.no_temperature,
            no_top_p: self.no_top_p || other.no_top_p,
            completion_tokens: self.completion_tokens || other.completion_tokens,
            newest_version: self.newest_version || other.newest_version,
        }
    }
}
