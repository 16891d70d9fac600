//! Keeps attempts, steps and verdicts in SQLite.
