//! How much an agent may ask for at once, and how often.

use std::{
    collections::{HashMap, VecDeque},
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    extract::{Request, State},
    http::Method,
    middleware::Next,
    response::Response,
};
use parking_lot::Mutex;
use tiltyard_app::AppError;

use crate::error::Failure;

/// A request is seen through even if its client hangs up, so they could pile up without end.
const MOST_UNDER_WAY: usize = 256;
/// A run needs no browser, so nothing else slows a loop that makes them.
const MOST_RUNS_A_MINUTE: usize = 3000;
const MINUTE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(crate) struct Rates {
    /// By the attempt's id.
    under_way: Mutex<HashMap<String, usize>>,
    runs_asked_at: Mutex<VecDeque<Instant>>,
}

pub(crate) async fn within_rates(
    State(rates): State<Arc<Rates>>,
    request: Request,
    next: Next,
) -> Result<Response, Failure> {
    let path = request.uri().path();
    if path == "/v1/runs" && request.method() == Method::POST {
        rates.admit_run(Instant::now())?;
    }
    // Abandoning has nothing after the id, so it always gets through.
    let attempt = path.strip_prefix("/v1/attempts/").and_then(|rest| rest.split_once('/'));
    let _under_way = attempt.map(|(id, _)| rates.admit_request(id)).transpose()?;
    Ok(next.run(request).await)
}

impl Rates {
    fn admit_run(&self, now: Instant) -> Result<(), AppError> {
        let mut times = self.runs_asked_at.lock();
        while times.front().is_some_and(|&oldest| now.duration_since(oldest) >= MINUTE) {
            times.pop_front();
        }
        if times.len() >= MOST_RUNS_A_MINUTE {
            return Err(AppError::Busy(format!(
                "at most {MOST_RUNS_A_MINUTE} runs may be begun in a minute; one run can hold all \
                 of an evaluation's attempts"
            )));
        }
        times.push_back(now);
        Ok(())
    }

    fn admit_request(&self, attempt: &str) -> Result<UnderWay<'_>, AppError> {
        let mut counts = self.under_way.lock();
        let count = counts.entry(attempt.to_owned()).or_default();
        if *count >= MOST_UNDER_WAY {
            return Err(AppError::Busy(format!(
                "an attempt may have {MOST_UNDER_WAY} requests under way; wait for their replies"
            )));
        }
        *count += 1;
        Ok(UnderWay { rates: self, attempt: attempt.to_owned() })
    }
}

struct UnderWay<'a> {
    rates: &'a Rates,
    attempt: String,
}

impl Drop for UnderWay<'_> {
    fn drop(&mut self) {
        let mut counts = self.rates.under_way.lock();
        let Some(count) = counts.get_mut(&self.attempt) else { return };
        *count -= 1;
        if *count == 0 {
            counts.remove(&self.attempt);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_are_refused_until_the_oldest_is_a_minute_old() {
        let (rates, start) = (Rates::default(), Instant::now());
        let after = |seconds| rates.admit_run(start + Duration::from_secs(seconds)).is_ok();
        assert!(after(0) && (1..MOST_RUNS_A_MINUTE).all(|_| after(30)));
        assert_eq!([59, 60, 60, 90].map(after), [false, true, false, true]);
    }
}
