//! The part of the evidence that one check reads.

use serde_json::Value;
use tiltyard_model::{Evidence, Reading, Source};

use crate::describe;
use crate::finding::Finding;
use crate::webarena::located_text;

pub(crate) enum Seen<'a> {
    Text(String),
    Rows(&'a [Vec<Value>]),
}

impl<'a> Seen<'a> {
    /// `Err` says why there is nothing to judge.
    pub fn of(source: &Source, index: usize, evidence: &'a Evidence) -> Result<Self, Finding> {
        let text = |text: &Option<String>, missing| {
            text.clone().map(Self::Text).ok_or_else(|| Finding::undecided(missing))
        };
        match (source, evidence.readings.get(&index)) {
            (Source::Answer, _) => text(&evidence.answer, "No answer was recorded."),
            (Source::Url, _) => text(&evidence.url, "No final address was recorded."),
            (_, Some(Reading::Failed(cause))) => {
                Err(Finding::Broken(format!("It could not be read: {cause}")))
            }
            (Source::Query { .. } | Source::State { .. }, Some(Reading::Rows(found))) => {
                Ok(Self::Rows(&found.rows))
            }
            (Source::Page(_), Some(Reading::Located(value))) => Ok(Self::Text(located_text(value))),
            (Source::Query { .. } | Source::State { .. }, _) => {
                Err(Finding::undecided("The site's data was not read."))
            }
            (Source::Network, _) => Err(Finding::undecided("The check cannot use what it reads.")),
            (Source::Page(_), _) => Err(Finding::undecided("The page was not read.")),
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Self::Text(text) => describe::actual_text(text),
            Self::Rows(rows) => describe::rows(rows),
        }
    }
}
