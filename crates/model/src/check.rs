//! Checks: where a value comes from, and what it must be.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Check {
    /// Shown while the actor works in practice mode, so it never gives the expected value away.
    pub label: String,
    pub source: Source,
    pub expect: Expect,
}

/// What the engine must read for a check. It needs to know nothing of [`Expect`].
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "from", rename_all = "snake_case")]
pub enum Source {
    Answer,
    /// The active tab's address.
    Url,
    /// Read-only SQL on the attempt's own copy of a site's data.
    Query {
        site: String,
        sql: String,
    },
    Page(PageProbe),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PageProbe {
    pub page: PageChoice,
    /// JavaScript expressions to run first. One that throws ends the list silently.
    pub prepare: Vec<String>,
    pub locator: Locator,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PageChoice {
    /// The page that the check before it went to, or else the actor's last page.
    Last,
    Url(String),
    Helper(Helper),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Locator {
    /// The serialised live DOM.
    Document,
    /// A JavaScript expression, run in the site's page.
    Script(String),
    Helper(Helper),
}

/// WebArena's helper functions, parsed from their `func:` expressions.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Helper {
    /// `url` may hold `__last_url__`.
    RedditPostUrl {
        url: String,
    },
    ShoppingLatestOrderUrl,
    ShoppingLatestReviewAuthor {
        sku: String,
    },
    ShoppingLatestReviewRating {
        sku: String,
    },
    GitlabMemberRole {
        account: String,
    },
}

/// What the value must be.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Expect {
    ExactMatch(String),
}
