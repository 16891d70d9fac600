//! Reads tasks, templates and suites.
