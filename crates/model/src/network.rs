//! What the gateway knows of an attempt's traffic.

use std::time::Instant;

use serde::{Deserialize, Serialize};

/// One entry of the network log. Credentials are redacted before it is made.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Exchange {
    /// Counts the attempt's requests in the order they began, from 0.
    pub serial: u64,
    /// Since the Unix epoch.
    pub started_ms: i64,
    pub took_ms: u64,
    pub method: String,
    pub url: String,
    pub request_headers: Vec<(String, String)>,
    pub request_body: Option<LoggedBody>,
    /// Absent if no response came.
    pub status: Option<u16>,
    pub response_headers: Vec<(String, String)>,
    pub response_body: Option<LoggedBody>,
    pub outcome: ExchangeOutcome,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct LoggedBody {
    pub text: String,
    pub truncated: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ExchangeOutcome {
    #[default]
    Answered,
    /// The host is not one of the task's sites.
    Refused,
    /// HTTPS or a WebSocket, passed on unread.
    Tunnelled,
    /// The browser stopped waiting.
    Cancelled,
    /// The site could not be reached; this is the cause.
    Failed(String),
}

/// As much of a HAR entry as network checks read.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TraceEntry {
    pub method: String,
    pub url: String,
    pub request_headers: Vec<(String, String)>,
    pub request_body: Option<TraceBody>,
    /// -1 if no response came.
    pub status: i32,
    pub response_body: Option<TraceBody>,
    /// Names and values, not yet percent-decoded.
    pub response_cookies: Vec<(String, String)>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TraceBody {
    /// The whole `Content-Type`, with any boundary.
    pub mime_type: String,
    pub text: String,
    /// The log kept only its beginning, so a check that needs it cannot be decided.
    pub truncated: bool,
}

/// The present state of an attempt's traffic, for settling and live checks.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Traffic {
    /// How many requests have begun, which is also the next serial.
    pub begun: u64,
    /// Requests whose response has not ended. Tunnels, WebSockets and event streams leave this
    /// list once they are established.
    pub open: Vec<OpenRequest>,
    /// How many finished requests may have changed a site's state.
    pub changes: u64,
}

#[derive(Debug, Clone, PartialEq)]
pub struct OpenRequest {
    pub serial: u64,
    pub method: String,
    pub url: String,
    pub since: Instant,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cookie {
    pub name: String,
    pub value: String,
    /// A host, or with a leading dot a host and its subdomains.
    pub domain: String,
    pub path: String,
    pub http_only: bool,
    pub secure: bool,
}
