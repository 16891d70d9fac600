//! The life of an attempt, live checks and runs.
