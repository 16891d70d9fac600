//! What the rules make of one check.

use tiltyard_model::Verdict;

/// The texts are notes for people.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Finding {
    Pass,
    Fail(String),
    Undecided(String),
    /// Undecided because the harness, a site or the judge broke.
    Broken(String),
}

impl Finding {
    pub fn pass_if(passes: bool, note: impl FnOnce() -> String) -> Self {
        if passes { Self::Pass } else { Self::Fail(note()) }
    }

    pub fn fail(note: &str) -> Self {
        Self::Fail(note.to_owned())
    }

    pub fn undecided(note: &str) -> Self {
        Self::Undecided(note.to_owned())
    }

    /// Both must pass. The first of equally bad findings is kept.
    pub fn and(self, other: Self) -> Self {
        if other.severity() > self.severity() { other } else { self }
    }

    /// Either may pass. The first of equally good findings is kept.
    pub fn or(self, other: Self) -> Self {
        if other.severity() < self.severity() { other } else { self }
    }

    pub fn all(findings: impl IntoIterator<Item = Self>) -> Self {
        findings.into_iter().fold(Self::Pass, Self::and)
    }

    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Pass => Verdict::Pass,
            Self::Fail(_) => Verdict::Fail,
            Self::Undecided(_) | Self::Broken(_) => Verdict::Undecided,
        }
    }

    pub fn note(&self) -> Option<String> {
        match self {
            Self::Pass => None,
            Self::Fail(note) | Self::Undecided(note) | Self::Broken(note) => Some(note.clone()),
        }
    }

    fn severity(&self) -> u8 {
        match self {
            Self::Pass => 0,
            Self::Undecided(_) => 1,
            Self::Fail(_) => 2,
            Self::Broken(_) => 3,
        }
    }
}
