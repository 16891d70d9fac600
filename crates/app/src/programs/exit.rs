//! What a program's exit means for an attempt that it has not ended.

use std::{os::unix::process::ExitStatusExt, process::ExitStatus};

use rustix::process::Signal;

// These two are `EX_TEMPFAIL` and `EX_CONFIG` in `sysexits.h`.
const MODEL_IS_DOWN: i32 = 75;
const SET_UP_WRONGLY: i32 = 78;
/// What a shell gives for a program that it cannot run, and for one that it cannot find.
const NOT_RUN: [i32; 2] = [126, 127];
/// A shell adds this to the signal that ended its program.
const BY_SIGNAL: i32 = 128;
/// These mostly come from outside, as when memory runs out, unlike a segmentation fault.
const FROM_OUTSIDE: [Signal; 4] = [Signal::HUP, Signal::INT, Signal::KILL, Signal::TERM];

#[derive(Debug, PartialEq)]
pub enum Exit {
    /// The agent's own result, so its state is scored.
    Failed(String),
    /// Its model is down, or it was killed.
    Outage(String),
    /// No other attempt would fare better.
    Fatal(String),
}

pub struct Circumstances<'a> {
    pub took_steps: bool,
    /// The same command has worked before.
    pub is_proven: bool,
    pub last_words: Option<&'a str>,
}

/// A script that ends its own process group on the way out has still answered.
pub fn is_clean(status: ExitStatus, has_answer: bool) -> bool {
    status.success() || has_answer && code_of(status) == BY_SIGNAL + Signal::TERM.as_raw()
}

fn code_of(status: ExitStatus) -> i32 {
    status.code().unwrap_or_else(|| BY_SIGNAL + status.signal().unwrap_or_default())
}

impl Exit {
    /// For one that is not clean.
    pub fn of(status: ExitStatus, known: &Circumstances) -> Self {
        let words = known.last_words.map(|words| format!(": {words}")).unwrap_or_default();
        let code = code_of(status);
        let say = |what: &str| format!("the agent's program {what} (exit status {code}){words}");
        match code {
            MODEL_IS_DOWN => Self::Outage(say("says that its model is down")),
            SET_UP_WRONGLY => Self::Fatal(say("says that it cannot go on")),
            _ if FROM_OUTSIDE.iter().any(|signal| BY_SIGNAL + signal.as_raw() == code) => {
                Self::Outage(say("was killed"))
            }
            _ if known.took_steps => Self::Failed(say("failed")),
            _ if NOT_RUN.contains(&code) => Self::Fatal(say("could not be started")),
            _ if known.is_proven => Self::Failed(say("failed")),
            _ => Self::Fatal(say("failed before the run's first step")),
        }
    }
}
