//! A rate whose attempts are alike within a template and within a participant.
//!
//! The variance is the two-way cluster-robust one: by template, plus by participant, less what
//! both count. Each term is scaled by Student's t for its own number of clusters, and the sum
//! becomes an effective n for Wilson's interval.

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::wilson;

/// With fewer, the interval errs wide.
pub const ENOUGH_PARTICIPANTS: usize = 20;

/// Few participants often happen to be alike, which hides how much people differ. So below
/// [`ENOUGH_PARTICIPANTS`], this much correlation within a participant is allowed for besides.
const HIDDEN_CORRELATION: f64 = 0.2;

/// What a plan assumes of two attempts at one template, and of two by one participant.
pub const PLANNED_TEMPLATE_CORRELATION: f64 = 0.2;
pub const PLANNED_PARTICIPANT_CORRELATION: f64 = 0.05;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Observation {
    pub template: usize,
    pub participant: usize,
    pub passed: bool,
    /// Above 0.
    pub weight: f64,
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Clustered {
    /// The weighted mean.
    pub rate: f64,
    pub interval: [f64; 2],
    /// The variance of `rate`, which is never less than that of independent attempts.
    pub variance: f64,
    pub templates: usize,
    /// With one, the interval speaks of that participant alone.
    pub participants: usize,
    /// Each template's part in the error of `rate`, by rising template.
    pub(crate) errors: Vec<f64>,
    /// The variance that `interval` allows for beyond `variance`, for want of participants.
    pub(crate) allowance: f64,
}

/// One way to divide the observations.
struct Clusters {
    errors: Vec<f64>,
    variance: f64,
    /// Kish's effective number, which is lower where the clusters differ in size.
    effective: f64,
}

impl Clustered {
    /// Absent if there are no observations.
    pub fn of(observations: &[Observation]) -> Option<Self> {
        if observations.is_empty() {
            return None;
        }
        let total: f64 = observations.iter().map(|it| it.weight).sum();
        let passed = observations.iter().filter(|it| it.passed);
        let rate = passed.fold(0.0, |sum, it| sum + it.weight) / total;
        let mut sorted = observations.to_vec();
        let singles = Clusters::of(sorted.chunks(1), rate, total);
        sorted.sort_unstable_by_key(|it| (it.template, it.participant));
        let same_cell = |a: &Observation, b: &Observation| {
            (a.template, a.participant) == (b.template, b.participant)
        };
        let cells = Clusters::of(sorted.chunk_by(same_cell), rate, total);
        let templates = Clusters::of(sorted.chunk_by(|a, b| a.template == b.template), rate, total);
        sorted.sort_unstable_by_key(|it| it.participant);
        let people =
            Clusters::of(sorted.chunk_by(|a, b| a.participant == b.participant), rate, total);

        let crossed = people.errors.len() > 1;
        let both_ways = |term: fn(&Clusters) -> f64| match crossed {
            true => term(&templates) + term(&people) - term(&cells),
            false => term(&templates),
        };
        let hidden = hidden_share(people.errors.len());
        let n = if rate == 0.0 || rate == 1.0 || templates.errors.len() == 1 {
            // Nothing shows how alike a cluster's attempts are, so each counts once.
            templates.effective.min(if crossed { people.effective } else { f64::INFINITY })
        } else {
            effective_n(rate, singles.effective, both_ways(Clusters::squared_margin), hidden)
        };
        Some(Self {
            rate,
            interval: wilson(rate, n),
            variance: both_ways(|it| it.variance).max(singles.variance),
            templates: templates.errors.len(),
            participants: people.errors.len(),
            errors: templates.errors,
            allowance: hidden * rate * (1.0 - rate),
        })
    }
}

/// The interval to expect of a balanced study, under the two planned correlations.
pub fn planned_interval(rate: f64, attempts: u32, templates: u32, participants: u32) -> [f64; 2] {
    let n = f64::from(attempts);
    if attempts < 2 || templates < 2 || rate == 0.0 || rate == 1.0 {
        return wilson(rate, attempts.min(templates).min(participants).into());
    }
    let term = |clusters: u32, correlation: f64| {
        let clusters = f64::from(clusters).min(n);
        let inflation = 1.0 + (n / clusters - 1.0) * correlation;
        squared_t(clusters) * inflation * rate * (1.0 - rate) / (n - 1.0)
    };
    let mut squared_margin = term(templates, PLANNED_TEMPLATE_CORRELATION);
    if participants > 1 {
        squared_margin += term(participants, PLANNED_PARTICIPANT_CORRELATION) - term(attempts, 0.0);
    }
    wilson(rate, effective_n(rate, n, squared_margin, hidden_share(participants as usize)))
}

/// As Korn and Graubard do, it shrinks `n` by how much wider the margin is than that of
/// independent attempts. So with no clusters it is `n`.
fn effective_n(rate: f64, n: f64, squared_margin: f64, hidden_share: f64) -> f64 {
    let independent = squared_t(n) * rate * (1.0 - rate) / (n - 1.0);
    n / ((squared_margin / independent).max(1.0) + n * hidden_share)
}

/// Of one attempt's variance, the share that is added to the rate's.
fn hidden_share(participants: usize) -> f64 {
    match participants {
        2..ENOUGH_PARTICIPANTS => {
            HIDDEN_CORRELATION * (1.0 / participants as f64 - 1.0 / ENOUGH_PARTICIPANTS as f64)
        }
        _ => 0.0,
    }
}

impl Clusters {
    fn of<'a>(clusters: impl Iterator<Item = &'a [Observation]>, rate: f64, total: f64) -> Self {
        let (mut errors, mut squared_shares) = (Vec::new(), 0.0);
        for cluster in clusters {
            let share = cluster.iter().map(|it| it.weight).sum::<f64>() / total;
            let residual = |it: &Observation| it.weight * (f64::from(it.passed) - rate);
            let error = cluster.iter().map(residual).sum::<f64>() / total;
            // Bell and McCaffrey's correction: a large cluster pulls the rate towards itself.
            errors.push(if share < 1.0 { error / (1.0 - share).sqrt() } else { 0.0 });
            squared_shares += share * share;
        }
        let variance = errors.iter().map(|error| error * error).sum();
        Self { errors, variance, effective: 1.0 / squared_shares }
    }

    fn squared_margin(&self) -> f64 {
        squared_t(self.effective) * self.variance
    }
}

fn squared_t(clusters: f64) -> f64 {
    // Beyond this the quantile moves by under 0.002%, and statrs finds it less well.
    const MOST_FREEDOM: f64 = 100_000.0;
    let freedom = (clusters - 1.0).clamp(1.0, MOST_FREEDOM);
    let t = StudentsT::new(0.0, 1.0, freedom).expect("the degrees of freedom are positive");
    t.inverse_cdf(0.975).powi(2)
}
