//! Each database's SQL, as far as Tiltyard must read and write it.

mod statement;
mod tokens;
mod untrusted;

use std::sync::LazyLock;

use regex::Regex;
pub use statement::{
    Statement, StatementFault, check_own_statement, check_statement, quoted_parameters,
};
pub use tokens::{SqlPart, Token as SqlToken, split_sql, tokens as sql_tokens};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DatabaseKind {
    Mysql,
    Postgresql,
    Sqlite,
}

/// No database reserves these, nor a name with a `_` that does not match [`RESERVED`].
const PLAIN_WORDS: &str = "id name title body content text status state type kind email author \
                           message subject slug url price quantity amount label page wiki";

static COMPOUND: LazyLock<Regex> =
    LazyLock::new(|| Regex::new("^[a-z][a-z0-9]*(_[a-z0-9]+)+$").expect("the pattern is valid"));
static RESERVED: LazyLock<Regex> = LazyLock::new(|| {
    let starts = "current|utc|sql|day|hour|minute|second|year|master|source|io|no|read|do|ignore|\
                  stats|optimizer|json|first|last|nth|row|dense|percent|cume|high|low|straight|\
                  session|system";
    let names = "page_checksum|parse_vcol_expr|ref_system_id|delete_domain_id|to_date";
    Regex::new(&format!("^(?:(?:{starts})_|(?:{names})$)")).expect("the pattern is valid")
});

impl DatabaseKind {
    /// A table's or a column's name for a person to read: in quotes, unless it surely needs none.
    pub fn name(self, identifier: &str) -> String {
        let is_plain = PLAIN_WORDS.split(' ').any(|word| word == identifier)
            || COMPOUND.is_match(identifier) && !RESERVED.is_match(identifier);
        if is_plain { identifier.to_owned() } else { self.quote(identifier) }
    }

    pub fn quote(self, identifier: &str) -> String {
        match self {
            Self::Mysql => format!("`{}`", identifier.replace('`', "``")),
            Self::Postgresql | Self::Sqlite => format!("\"{}\"", identifier.replace('"', "\"\"")),
        }
    }
}

/// What a state check has as its `query` for SQL of its own. No pack's query has such a name.
pub fn as_inline_sql(statement: &Statement) -> String {
    format!("{};", statement.sql)
}

/// The SQL, if a state check's `query` is not the name of one of the pack's.
pub fn inline_sql(query: &str) -> Option<&str> {
    query.strip_suffix(';')
}
