//! The attempts that wait for a reviewer, and their rulings.
