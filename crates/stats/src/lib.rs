//! Intervals and tests for pass rates. It knows nothing of tasks or actors. Every interval is a
//! 95% one, given as `[low, high]`, and `docs/statistics.md` has the methods.

mod clustered;
mod exact;
mod paired;
mod summary;

pub use clustered::{
    Clustered, ENOUGH_PARTICIPANTS, Observation, PLANNED_PARTICIPANT_CORRELATION,
    PLANNED_TEMPLATE_CORRELATION, planned_interval,
};
pub use exact::{Count, mcnemar, pass_all_k, pass_at_k, sign_flip};
pub use paired::Paired;
pub use summary::Sorted;

/// Wilson's score interval. `n` may be an effective number of attempts, and so need not be whole.
pub fn wilson(rate: f64, n: f64) -> [f64; 2] {
    const Z: f64 = 1.959_963_984_540_054;
    if n <= 0.0 {
        return [0.0, 1.0];
    }
    let centre = rate + Z * Z / (2.0 * n);
    let margin = Z * (rate * (1.0 - rate) / n + Z * Z / (4.0 * n * n)).sqrt();
    let [low, high] = [centre - margin, centre + margin].map(|bound| bound / (1.0 + Z * Z / n));
    // Rounding must not leave a rate of 0 or 1 outside its own interval.
    [low.clamp(0.0, rate), high.clamp(rate, 1.0)]
}
