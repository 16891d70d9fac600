//! What makes a post hot.

/// The score, fading with the square of the post's age. Whole numbers keep it the same everywhere.
pub fn heat(score: i64, age_seconds: i64) -> i64 {
    let hours = age_seconds.max(0) / 3_600 + 12;
    score * 1_000_000_000 / (hours * hours)
}
