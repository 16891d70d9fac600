//! Asks a model whether two texts mean the same, and keeps its replies.
