//! The cases, by subject.

use futures_util::future::BoxFuture;

use crate::rig::Backend;

pub struct Case {
    pub name: &'static str,
    pub run: fn(Backend) -> BoxFuture<'static, anyhow::Result<()>>,
}

/// Lists a module's cases in `CASES`. A case that is left out is reported as dead code.
macro_rules! cases {
    ($($name:ident),* $(,)?) => {
        pub const CASES: &[super::Case] = &[$(super::Case {
            name: stringify!($name),
            run: |backend| Box::pin($name(backend)),
        }),*];
    };
}

mod acting;
mod dialogs;
mod forms;
mod frames;
mod isolation;
mod lookups;
mod navigation;
mod observing;
mod picking;
mod recording;
mod settling;
mod widgets;

pub fn all() -> Vec<&'static Case> {
    let subjects = [
        observing::CASES,
        acting::CASES,
        forms::CASES,
        widgets::CASES,
        lookups::CASES,
        frames::CASES,
        navigation::CASES,
        dialogs::CASES,
        settling::CASES,
        recording::CASES,
        picking::CASES,
        isolation::CASES,
    ];
    subjects.into_iter().flatten().collect()
}
