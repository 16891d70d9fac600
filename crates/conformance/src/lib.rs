//! The cases that every browser backend must pass.
