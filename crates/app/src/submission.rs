//! One bundle of a run, which anyone can recheck.
