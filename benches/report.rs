//! Takes samples, and prints a line of the table for each set.

use std::time::Instant;

pub enum Target {
    Median(f64),
    P95(f64),
    Max(f64),
}

/// Whether the target was met.
pub fn report(name: &str, mut samples: Vec<f64>, target: Option<Target>) -> bool {
    samples.sort_by(f64::total_cmp);
    let quantile =
        |share: f64| samples[((samples.len() as f64 * share).ceil() as usize).saturating_sub(1)];
    let (median, p95, max) = (quantile(0.5), quantile(0.95), quantile(1.0));
    let (met, wanted) = match target {
        Some(Target::Median(limit)) => (median <= limit, format!("median ≤ {limit}")),
        Some(Target::P95(limit)) => (p95 <= limit, format!("p95 ≤ {limit}")),
        Some(Target::Max(limit)) => (max <= limit, format!("max ≤ {limit}")),
        None => (true, String::new()),
    };
    let outcome = if wanted.is_empty() {
        wanted
    } else {
        format!("  {wanted}: {}", if met { "met" } else { "MISSED" })
    };
    println!("{name:<48}{:>5}{median:>9.1}{p95:>9.1}{max:>9.1}{outcome}", samples.len());
    met
}

pub fn timed<T>(samples: &mut Vec<f64>, work: impl FnOnce() -> T) -> T {
    let began = Instant::now();
    let result = work();
    samples.push(began.elapsed().as_secs_f64() * 1000.0);
    result
}
