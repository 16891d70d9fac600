//! The result of a comparison, and the words that explain it.

use serde_json::Value;

const LONGEST_SHOWN: usize = 200;

/// The texts are lines for people.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Outcome {
    Same,
    Differs(String),
    Unknown(String),
}

impl Outcome {
    /// With no line yet: the caller knows better what was compared.
    pub fn of(same: bool) -> Self {
        if same { Self::Same } else { Self::Differs(String::new()) }
    }

    pub fn unknown(line: &str) -> Self {
        Self::Unknown(line.to_owned())
    }

    pub fn is_same(&self) -> bool {
        *self == Self::Same
    }

    pub fn differs(&self) -> bool {
        matches!(self, Self::Differs(_))
    }

    /// The first difference, or else the first doubt.
    pub fn all(outcomes: impl IntoIterator<Item = Self>) -> Self {
        let mut worst = Self::Same;
        for outcome in outcomes {
            if outcome.differs() {
                return outcome;
            } else if worst.is_same() {
                worst = outcome;
            }
        }
        worst
    }

    /// A match, or else the first doubt, or else the first difference.
    pub fn any(outcomes: impl IntoIterator<Item = Self>) -> Self {
        let mut best: Option<Self> = None;
        for outcome in outcomes {
            if outcome.is_same() {
                return outcome;
            } else if best.as_ref().is_none_or(|best| best.differs() && !outcome.differs()) {
                best = Some(outcome);
            }
        }
        best.unwrap_or(Self::of(false))
    }

    pub fn or(self, other: impl FnOnce() -> Self) -> Self {
        if self.is_same() { self } else { Self::any([self, other()]) }
    }

    /// What is not a difference becomes a doubt.
    pub fn doubted(self, line: &str) -> Self {
        if self.differs() { self } else { Self::unknown(line) }
    }

    pub fn reworded(self, reword: impl FnOnce(String) -> String) -> Self {
        match self {
            Self::Same => Self::Same,
            Self::Differs(line) => Self::Differs(reword(line)),
            Self::Unknown(line) => Self::Unknown(reword(line)),
        }
    }

    /// Puts expected beside actual, ahead of any reason that is there.
    pub fn between(self, place: &str, expected: &Value, actual: &Value) -> Self {
        self.reworded(|reason| {
            let line = contrast(place, &shown(expected), &shown(actual));
            if reason.is_empty() { line } else { format!("{line} ({reason})") }
        })
    }
}

pub(crate) fn contrast(place: &str, expected: &str, actual: &str) -> String {
    format!("{place}: expected {expected}, got {actual}")
}

pub(crate) fn shown(value: &Value) -> String {
    match value {
        Value::String(text) => Value::from(shortened(text)).to_string(),
        other => shortened(&other.to_string()),
    }
}

pub(crate) fn shortened(text: &str) -> String {
    let end = text.char_indices().nth(LONGEST_SHOWN);
    end.map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}
