//! Whether to send a request again, and when.

use std::time::{Duration, SystemTime};

use reqwest::header::{DATE, HeaderMap, RETRY_AFTER};

use crate::ErrorKind;

/// Rate limits are counted by the minute, so the waits must add up to about one.
const RATE_LIMIT_FACTOR: u32 = 4;
const MOST_DOUBLINGS: u32 = 4;

#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Patience {
    /// For one try, up to the last byte of its reply.
    pub timeout: Duration,
    pub retries: u32,
    /// Beyond `retries`, for a rate limit.
    pub more_rate_limit_retries: u32,
    /// It doubles with each retry.
    pub first_wait: Duration,
    /// If the server asks for a longer wait, the request fails at once.
    pub longest_wait: Duration,
}

impl Default for Patience {
    fn default() -> Self {
        Self {
            timeout: Duration::from_secs(120),
            retries: 5,
            more_rate_limit_retries: 0,
            first_wait: Duration::from_millis(500),
            longest_wait: Duration::from_secs(120),
        }
    }
}

/// What a failure says about trying again.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Retry {
    Never,
    Soon,
    After(Duration),
}

impl Retry {
    pub fn of(status: u16, headers: &HeaderMap, now: SystemTime) -> Self {
        let is_worthwhile = match header(headers, "x-should-retry") {
            Some("true") => true,
            Some("false") => false,
            _ => matches!(status, 408 | 409 | 429 | 500..),
        };
        if is_worthwhile {
            asked_wait(headers, now).map_or(Self::Soon, Self::After)
        } else {
            Self::Never
        }
    }
}

impl Patience {
    /// The wait before the next try, if there is to be one.
    pub(crate) fn wait(&self, kind: ErrorKind, retry: Retry, retried: u32) -> Option<Duration> {
        let most = match kind {
            ErrorKind::Timeout => self.retries.min(1),
            ErrorKind::Unreachable => self.retries.min(2),
            ErrorKind::RateLimit => self.retries.saturating_add(self.more_rate_limit_retries),
            _ => self.retries,
        };
        // Requests that failed together must not return together.
        let jitter = rand::random_range(0.0..0.25);
        match retry {
            _ if retried >= most => None,
            Retry::Never => None,
            Retry::After(asked) => {
                (asked <= self.longest_wait).then(|| asked + self.first_wait.mul_f64(jitter))
            }
            Retry::Soon => {
                let factor = if kind == ErrorKind::RateLimit { RATE_LIMIT_FACTOR } else { 1 };
                let wait = self.first_wait * (factor << retried.min(MOST_DOUBLINGS));
                Some(wait.mul_f64(1.0 - jitter))
            }
        }
    }
}

fn asked_wait(headers: &HeaderMap, now: SystemTime) -> Option<Duration> {
    let number = |name: &str, per_second: f64| {
        let count: f64 = header(headers, name)?.parse().ok().filter(|count| *count > 0.0)?;
        Some(Duration::try_from_secs_f64(count / per_second).unwrap_or(Duration::MAX))
    };
    let date = |name: &str| httpdate::parse_http_date(header(headers, name)?).ok();
    number("retry-after-ms", 1000.0).or_else(|| number(RETRY_AFTER.as_str(), 1.0)).or_else(|| {
        // By the server's own clock, which may differ from this machine's.
        date(RETRY_AFTER.as_str())?.duration_since(date(DATE.as_str()).unwrap_or(now)).ok()
    })
}

fn header<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    Some(headers.get(name)?.to_str().ok()?.trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn retry(status: u16, headers: &[(&'static str, &str)]) -> Retry {
        let headers =
            headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()));
        let now = httpdate::parse_http_date("Sun, 06 Nov 1994 08:49:30 GMT").unwrap();
        Retry::of(status, &headers.collect(), now)
    }

    fn after_ms(ms: u64) -> Retry {
        Retry::After(Duration::from_millis(ms))
    }

    #[test]
    fn retry_after_is_read_in_each_form() {
        let cases = [
            ("7", after_ms(7000)),
            (" 1.5 ", after_ms(1500)),
            ("Sun, 06 Nov 1994 08:49:37 GMT", after_ms(7000)),
            ("Sunday, 06-Nov-94 08:49:37 GMT", after_ms(7000)),
            ("Sun Nov  6 08:49:37 1994", after_ms(7000)),
            ("1e999", Retry::After(Duration::MAX)),
            ("Sun, 06 Nov 1994 08:00:00 GMT", Retry::Soon),
            ("0", Retry::Soon),
            ("-3", Retry::Soon),
            ("NaN", Retry::Soon),
            ("soon", Retry::Soon),
        ];
        for (value, expected) in cases {
            assert_eq!(retry(429, &[("retry-after", value)]), expected, "{value}");
        }
        assert_eq!(retry(429, &[("retry-after", "1"), ("retry-after-ms", "250")]), after_ms(250));
        assert_eq!(retry(429, &[("retry-after", "1"), ("retry-after-ms", "x")]), after_ms(1000));
        let by_its_clock = [
            ("retry-after", "Sun, 06 Nov 1994 09:00:02 GMT"),
            ("date", "Sun, 06 Nov 1994 09:00:00 GMT"),
        ];
        assert_eq!(retry(503, &by_its_clock), after_ms(2000));
    }

    #[test]
    fn waits_double_with_jitter_and_never_undercut_the_server() {
        let patience = Patience { retries: 7, ..Patience::default() };
        let waits = |kind, retry| -> Vec<f64> {
            let waits = (0..).map_while(|retried| patience.wait(kind, retry, retried));
            waits.map(|wait| wait.as_secs_f64()).collect()
        };
        let backoff = waits(ErrorKind::Server, Retry::Soon);
        assert_eq!(backoff.len(), 7);
        for (wait, full) in backoff.iter().zip([0.5, 1.0, 2.0, 4.0, 8.0, 8.0, 8.0]) {
            assert!((full * 0.75..=full).contains(wait), "{backoff:?}");
        }
        assert_ne!(backoff, waits(ErrorKind::Server, Retry::Soon));
        assert!(waits(ErrorKind::RateLimit, Retry::Soon)[..5].iter().sum::<f64>() > 46.0);
        let asked = waits(ErrorKind::RateLimit, after_ms(9000));
        assert!(
            asked.len() == 7 && asked.iter().all(|wait| (9.0..9.2).contains(wait)),
            "{asked:?}"
        );
        assert!(waits(ErrorKind::RateLimit, after_ms(121_000)).is_empty());
    }
}
