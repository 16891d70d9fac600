//! What every comparison of one evaluation shares.

use crate::pattern::Patterns;
use crate::sites::Sites;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Official,
    /// `fair` rules on what the actor says, which may be spelled in many ways.
    FairAnswer,
    /// `fair` rules on what a site was sent, where another spelling is another value.
    FairRequest,
}

pub(crate) struct Context<'a> {
    pub sites: Sites<'a>,
    pub patterns: Patterns,
    pub mode: Mode,
}

impl<'a> Context<'a> {
    pub fn new(sites: &'a [(String, String)], mode: Mode) -> Self {
        Self { sites: Sites(sites), patterns: Patterns::default(), mode }
    }

    pub fn is_fair(&self) -> bool {
        self.mode != Mode::Official
    }

    /// The gateway's mask hides what upstream would have seen. That of upstream's own trimmer is
    /// what it does see, so only `fair` rules doubt it.
    pub fn is_redacted(&self, value: &str) -> bool {
        value == "REDACTED" || self.is_fair() && value == "[REDACTED]"
    }
}
