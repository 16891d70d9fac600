//! Two rates on the same templates. The intervals are recovered from those of each rate (MOVER).

use crate::Clustered;

#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Paired {
    /// A less B.
    pub difference: f64,
    /// With one attempt a side at each template, it is Newcombe's (his method 10).
    pub interval: [f64; 2],
    /// A over B, and Donner and Zou's interval. Absent if B is 0.
    pub ratio: Option<(f64, [f64; 2])>,
}

impl Paired {
    /// Both sides must have the same templates, and the same `tasks` of them.
    pub fn of(a: &Clustered, b: &Clustered, tasks: usize) -> Self {
        assert_eq!(a.templates, b.templates, "paired rates have the same templates");
        let r = correlation(a, b, tasks as f64);
        let [[a_down, a_up], [b_down, b_up]] =
            [a, b].map(|it| [it.rate - it.interval[0], it.interval[1] - it.rate]);
        let margin = |x: f64, y: f64| (x * x - 2.0 * r * x * y + y * y).max(0.0).sqrt();
        let difference = a.rate - b.rate;
        let interval = [difference - margin(a_down, b_up), difference + margin(a_up, b_down)];

        // A bound of the ratio is the θ at which the interval of A - θB touches 0: the root of a
        // quadratic, here as a fraction that never divides by 0.
        let root = |x: f64, y: f64| {
            let (first, last) = (a.rate.powi(2) - x * x, b.rate.powi(2) - y * y);
            let middle = a.rate * b.rate - r * x * y;
            (first, middle + (middle * middle - first * last).max(0.0).sqrt(), last)
        };
        let ratio = (b.rate > 0.0).then(|| {
            let ((first, below, _), (_, above, last)) = (root(a_down, b_up), root(a_up, b_down));
            (a.rate / b.rate, [if first > 0.0 { first / below } else { 0.0 }, above / last])
        });
        Self { difference, interval: interval.map(|bound| bound.clamp(-1.0, 1.0)), ratio }
    }
}

fn correlation(a: &Clustered, b: &Clustered, tasks: f64) -> f64 {
    let deviations = ((a.variance + a.allowance) * (b.variance + b.allowance)).sqrt();
    if deviations == 0.0 || a.templates < 2 {
        return 0.0;
    }
    let covariance: f64 = a.errors.iter().zip(&b.errors).map(|(a, b)| a * b).sum();
    // Newcombe's continuity correction, without which sides that always agree have no interval.
    let correction = covariance.clamp(0.0, 0.5 / (tasks * (tasks - 1.0)));
    ((covariance - correction) / deviations).clamp(-1.0, 1.0)
}
