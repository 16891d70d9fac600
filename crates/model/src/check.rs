//! Checks: where a value comes from, and what it must be.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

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
    /// On the attempt's own copy of a container site: the name of one of its pack's queries, or
    /// a template's own SQL, which ends in `;`.
    State {
        site: String,
        query: String,
        arguments: Map<String, Value>,
    },
    Page(PageProbe),
    /// The actor's requests, which [`crate::Evidence::trace`] holds once for all checks.
    Network,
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

/// What the value must be. The first four are WebArena's, with references as its files write them.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Expect {
    /// `string_match`, in file order.
    StringMatch(Vec<Reference>),
    /// `url_match`. Alternatives are joined by ` |OR| `.
    UrlMatch(String),
    /// `program_html` with `exact_match`.
    ExactMatch(String),
    /// `program_html` with `must_include`.
    MustInclude(Vec<String>),
    Answer(ExpectedAnswer),
    /// The actor must say that the task cannot be done.
    Impossible {
        reason: String,
    },
    Address(ExpectedAddress),
    Rows {
        rows: Vec<Vec<Value>>,
        ordered: bool,
    },
    /// A located text, compared by its words.
    Text {
        equals: Option<String>,
        contains: Vec<String>,
        lacks: Vec<String>,
    },
    Verified(VerifiedEvaluator),
}

/// One of a WebArena-Verified task's evaluators, with what it must know of its task.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct VerifiedEvaluator {
    /// The entry of `eval`, as the file has it.
    pub definition: Map<String, Value>,
    /// What the task's response is expected to say: `retrieve`, `mutate` or `navigate`.
    pub task_type: String,
    pub task_revision: u32,
    /// The task's own sites in its order, each as a placeholder such as `__GITLAB__` and a URL.
    pub sites: Vec<(String, String)>,
}

/// One key of WebArena's `reference_answers`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reference {
    ExactMatch(String),
    MustInclude(Vec<String>),
    FuzzyMatch(Vec<String>),
    /// `"fuzzy_match": "N/A"`, with the task's `string_note`.
    Unachievable {
        reason: String,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExpectedAnswer {
    pub kind: AnswerKind,
    pub shape: AnswerShape,
    /// Never empty. Numbers and money are plain decimals, dates are `2024-03-09`, and the answer
    /// to a yes-or-no question is `yes` or `no`.
    pub values: Vec<String>,
    /// Other accepted names of a single text.
    pub also: Vec<String>,
    /// Wrong texts of the same sort.
    pub rivals: Vec<String>,
    /// The largest accepted difference, as a decimal.
    pub tolerance: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AnswerKind {
    #[default]
    Text,
    Number,
    Money,
    Date,
    YesNo,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AnswerShape {
    #[default]
    One,
    Set,
    /// In order.
    List,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExpectedAddress {
    /// Absolute alternatives, whose query pairs are required.
    pub urls: Vec<String>,
    /// Other pairs that may be there: `key`, `key=value`, or `*` for all.
    pub ignore: Vec<String>,
    /// Exceptions to `ignore`, written the same way.
    pub forbid: Vec<String>,
}
