//! Finds the tasks that a trivial answer passes.
