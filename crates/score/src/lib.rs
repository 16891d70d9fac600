//! Turns checks and evidence into a verdict.
