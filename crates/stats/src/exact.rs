//! Exact tests and chances, from counts.

use statrs::function::{erf::erfc, factorial::ln_binomial};

/// One side's attempts at one task.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Count {
    pub n: u32,
    pub passed: u32,
}

/// A task's difference is rounded to this many steps, which alters none with up to 6 attempts a side.
const STEPS: f64 = 120.0;
/// Tasks times steps. Past it there are so many tasks that the normal curve serves.
const MOST_WORK: usize = 200_000_000;

/// The exact two-sided p-value, from the tasks that only A passed and that only B passed.
pub fn mcnemar(only_a: u32, only_b: u32) -> f64 {
    let n = u64::from(only_a) + u64::from(only_b);
    let chance = |k: u32| (ln_binomial(n, k.into()) - n as f64 * std::f64::consts::LN_2).exp();
    (2.0 * (0..=only_a.min(only_b)).map(chance).sum::<f64>()).min(1.0)
}

/// McNemar's test for any number of attempts at each task: how unlikely the sum of the tasks'
/// differences is, if each were as likely to have the other sign. With one attempt a side it is
/// [`mcnemar`]. A test on pooled attempts would take a task's attempts to be independent, and one
/// on majority verdicts would favour the side with more of them.
pub fn sign_flip(tasks: &[[Count; 2]]) -> f64 {
    let rate = |side: &Count| f64::from(side.passed) / f64::from(side.n);
    let differences = tasks.iter().map(|[a, b]| ((rate(a) - rate(b)) * STEPS).round() as isize);
    let differences: Vec<_> = differences.filter(|steps| *steps != 0).collect();
    let unit = differences.iter().fold(0, |unit, steps| gcd(unit, steps.unsigned_abs()));
    let sizes: Vec<_> = differences.iter().map(|steps| steps.unsigned_abs() / unit).collect();
    let total: usize = sizes.iter().sum();
    let for_a: usize = differences.iter().map(|steps| (*steps).max(0) as usize / unit).sum();
    let lesser = for_a.min(total - for_a);
    if total == sizes.len() {
        mcnemar(for_a as u32, (total - for_a) as u32)
    } else if sizes.len() * lesser > MOST_WORK {
        let variance: f64 = sizes.iter().map(|size| (size * size) as f64).sum();
        erfc(((total - 2 * lesser) as f64 - 1.0) / (2.0 * variance).sqrt()).min(1.0)
    } else {
        (2.0 * chance_of_at_most(lesser, &sizes)).min(1.0)
    }
}

/// The chance that any of `k` of these attempts passed. Absent if there are fewer than `k`.
pub fn pass_at_k(Count { n, passed }: Count, k: u32) -> Option<f64> {
    pass_all_k(Count { n, passed: n - passed }, k).map(|all_fail| 1.0 - all_fail)
}

/// The chance that all of `k` of these attempts passed. Absent if there are fewer than `k`.
pub fn pass_all_k(Count { n, passed }: Count, k: u32) -> Option<f64> {
    let next_passes = |drawn: u32| f64::from(passed.saturating_sub(drawn)) / f64::from(n - drawn);
    (k <= n).then(|| (0..k).map(next_passes).product())
}

/// Of the sum of the sizes that fair coins pick.
fn chance_of_at_most(limit: usize, sizes: &[usize]) -> f64 {
    let (mut chances, mut next) = (vec![0.0; limit + 1], vec![0.0; limit + 1]);
    chances[0] = 1.0;
    for size in sizes {
        let (below, above) = next.split_at_mut((*size).min(limit + 1));
        for (sum, unpicked) in below.iter_mut().zip(&chances) {
            *sum = halved(*unpicked);
        }
        let ways = chances[below.len()..].iter().zip(&chances);
        for (sum, (unpicked, picked)) in above.iter_mut().zip(ways) {
            *sum = halved(unpicked + picked);
        }
        std::mem::swap(&mut chances, &mut next);
    }
    chances.iter().sum()
}

/// Subnormal numbers are very slow, and too small to matter.
fn halved(chance: f64) -> f64 {
    if chance < 1e-300 { 0.0 } else { chance / 2.0 }
}

fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}
