//! Proposes a task's steps, checks and answer from what a person did.
