//! Agents that ship with Tiltyard.
