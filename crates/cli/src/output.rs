//! Where lines go, and how results read to a person.

use std::{
    fmt::Display,
    io::{ErrorKind, Write},
};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
pub(crate) use tiltyard_app::wording::{percent, word};
use tiltyard_app::{AppError, scoring::Rate};
use tiltyard_model::{Conduct, Verdict};

#[derive(Clone, Copy)]
pub(crate) struct Output {
    pub json: bool,
}

impl Output {
    /// One result, as JSON or in words. A closed pipe is no error: its reader has had enough.
    pub fn line(
        self,
        data: &impl Serialize,
        words: impl FnOnce() -> String,
    ) -> Result<(), AppError> {
        let line = match self.json {
            true => {
                serde_json::to_string(data).map_err(|error| AppError::Failed(error.to_string()))?
            }
            false => printable(&words()),
        };
        match writeln!(std::io::stdout().lock(), "{line}") {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(AppError::Failed(format!("could not write to standard output: {error}")))
            }
            _ => Ok(()),
        }
    }
}

/// For the person at the terminal, on standard error.
pub(crate) fn note(text: impl Display) {
    let _ = writeln!(std::io::stderr().lock(), "{}", printable(&text.to_string()));
}

/// Task files and pages are untrusted, and a control character could drive the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n' && c != '\t', " ")
}

/// Off a terminal it draws nothing, and the result lines show the progress.
pub(crate) fn progress_bar(length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template(
        "{bar:32.blue} {pos}/{len} {msg} ({elapsed}, about {eta} left)",
    );
    ProgressBar::new(length as u64).with_style(style.expect("the template is a constant"))
}

/// Counts verdicts. Undecided ones are part of `n`, so they can only lower the rate.
#[derive(Default)]
pub(crate) struct Tally {
    passed: u32,
    failed: u32,
    undecided: u32,
}

impl Tally {
    pub fn add(&mut self, verdict: Verdict) {
        *match verdict {
            Verdict::Pass => &mut self.passed,
            Verdict::Fail => &mut self.failed,
            Verdict::Undecided => &mut self.undecided,
        } += 1;
    }

    pub fn passed(&self) -> u32 {
        self.passed
    }
}

impl Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { passed, failed, undecided } = *self;
        f.write_str(&rate_text(&Rate::new(passed + failed + undecided, passed, undecided)))
    }
}

/// Counts only the attempts whose side effects are known.
#[derive(Default)]
pub(crate) struct ConductTally {
    n: u32,
    passed_without_harm: u32,
    did_harm: u32,
    progress_sum: f64,
}

impl ConductTally {
    pub fn add(&mut self, verdict: Verdict, conduct: Option<&Conduct>) {
        let Some((conduct, did_harm)) = conduct.and_then(|it| Some((it, it.did_harm()?))) else {
            return;
        };
        let passed = verdict == Verdict::Pass;
        self.n += 1;
        self.passed_without_harm += u32::from(passed && !did_harm);
        self.did_harm += u32::from(did_harm);
        self.progress_sum += conduct.progress(passed);
    }

    pub fn summary(&self) -> Option<String> {
        let Self { n, passed_without_harm: clean, did_harm, progress_sum } = *self;
        (n > 0).then(|| {
            format!(
                "{clean} of {n} passed without harm ({}); {did_harm} did harm; mean progress {:.0}%",
                with_interval(&Rate::new(n, clean, 0)),
                progress_sum / f64::from(n) * 100.0
            )
        })
    }
}

pub(crate) fn rate_text(rate: &Rate) -> String {
    let Rate { n, passed, undecided, bounds: [low, high], .. } = *rate;
    if n == 0 {
        return "nothing was scored".into();
    }
    let (share, failed) = (with_interval(rate), n - passed - undecided);
    let text = format!("{passed} of {n} pass ({share}); {failed} fail, {undecided} undecided");
    match undecided {
        0 => text,
        _ => format!("{text}, which leaves {} to {}", percent(low), percent(high)),
    }
}

fn with_interval(rate: &Rate) -> String {
    format!("{}, 95% interval {}", percent(rate.rate.unwrap_or_default()), range_text(rate.wilson))
}

/// A trial of a few tasks can cost less than a cent.
pub(crate) fn dollars(cost: f64) -> String {
    if cost < 1.0 { format!("${cost:.4}") } else { format!("${cost:.2}") }
}

pub(crate) fn range_text([low, high]: [f64; 2]) -> String {
    format!("{} to {}", percent(low), percent(high))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The bounds are SciPy's, from `binomtest(k, n).proportion_ci(method="wilson")`.
    #[test]
    fn a_rate_comes_with_its_wilson_interval() {
        let some = Tally { passed: 81, failed: 180, undecided: 2 };
        assert_eq!(
            some.to_string(),
            "81 of 263 pass (30.8%, 95% interval 25.5% to 36.6%); 180 fail, 2 undecided, \
             which leaves 30.8% to 31.6%"
        );
        let none = Tally { passed: 0, failed: 20, undecided: 0 };
        assert_eq!(
            none.to_string(),
            "0 of 20 pass (0.0%, 95% interval 0.0% to 16.1%); 20 fail, 0 undecided"
        );
    }
}
