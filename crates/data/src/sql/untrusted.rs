//! What a reading statement from a template or a person may still not have. A read-only session
//! protects the tables, but not the container's files or the database's client.

use std::sync::LazyLock;

use regex::Regex;

use super::{
    DatabaseKind::{self, Mysql, Postgresql, Sqlite},
    statement::{StatementFault, fault},
    tokens::{Token, quote_end, tokens},
};

fn whole(names: &str) -> Regex {
    Regex::new(&format!("(?i)^(?:{names})$")).expect("the pattern is valid")
}

static NUMBER: LazyLock<Regex> = LazyLock::new(|| whole("[0-9]+(e[0-9]*)?|0x[0-9a-f]+|0b[01]+"));

/// What reads or writes files, runs programs or further SQL, or steers the server.
static BEYOND_MYSQL: LazyLock<Regex> =
    LazyLock::new(|| whole("outfile|dumpfile|load_file|sys_exec|sys_eval|get_lock"));
static BEYOND_POSTGRESQL: LazyLock<Regex> = LazyLock::new(|| {
    whole(
        "pg_(read|ls|file|terminate|cancel|reload|rotate|create|drop|copy|logical|replication|\
         backup|start|stop|switch|promote|wal|advisory|stat_file|stat_reset).*|\
         lo_(import|export)|dblink.*|set_config|(query|cursor)_to_xml.*|ts_stat|ts_rewrite|\
         crosstab[0-9]?|connectby|xpath_table",
    )
});
static BEYOND_SQLITE: LazyLock<Regex> = LazyLock::new(|| {
    whole("readfile|writefile|fsdir|zipfile|load_extension|fts3_tokenizer|sha[13]_query")
});

pub(super) fn overreach(sql: &str, kind: DatabaseKind) -> Option<StatementFault> {
    if sql.contains('\0') {
        return fault("has the character U+0000", "leave it out");
    }
    let mut code = tokens(sql, kind);
    if kind == Postgresql && code.windows(3).any(is_escaped_name) {
        return fault("has a name or text with `U&`", "write its characters out");
    }
    code.retain(|(token, _)| *token != Token::Gap);
    let after = |at: usize, by: usize| code.get(at + by).map_or("", |(_, text)| *text);
    code.iter().enumerate().find_map(|(at, &(token, text))| {
        // To MySQL, the dot in `1.INTO` ends a number and qualifies no name.
        if NUMBER.is_match(text) && after(at, 1) == "." && after(at, 2).eq_ignore_ascii_case("into")
        {
            return fault("has `INTO`, but a query may only read", "remove it");
        }
        ambiguous(token, text, kind).or_else(|| beyond_tables(text, after(at, 1) == "(", kind))
    })
}

fn is_escaped_name(three: &[(Token, &str)]) -> bool {
    matches!(three, [(_, "u" | "U"), (_, "&"), (Token::Quoted, _)])
}

/// A token that a server could end elsewhere than we do, and so find code in what we took for text.
fn ambiguous(token: Token, text: &str, kind: DatabaseKind) -> Option<StatementFault> {
    let is_odd_name = match token {
        Token::Mark => !text.is_ascii(),
        Token::Word if text.starts_with(|c: char| c.is_ascii_digit()) => !NUMBER.is_match(text),
        Token::Word => kind == Postgresql && text.contains('$'),
        _ => false,
    };
    if is_odd_name {
        return fault(format!("has `{text}` outside quotes"), "if that is a name, quote it");
    }
    // Whether a backslash escapes a quote depends on the server's settings.
    let may_escape = match kind {
        Mysql => text.starts_with(['\'', '"']),
        Postgresql => text.starts_with('\''),
        Sqlite => false,
    };
    if may_escape && quote_end(text, true) != quote_end(text, false) {
        return fault(
            "has a backslash before a quote",
            "write the quote twice, or use a parameter",
        );
    }
    None
}

fn beyond_tables(text: &str, is_called: bool, kind: DatabaseKind) -> Option<StatementFault> {
    let name = text.trim_matches(['"', '`', '[', ']']);
    let is_beyond = match kind {
        Mysql => BEYOND_MYSQL.is_match(name),
        Postgresql => BEYOND_POSTGRESQL.is_match(name),
        // SQLite takes a text for a table's name too, and its shell's `edit` starts a program.
        Sqlite => {
            BEYOND_SQLITE.is_match(name.trim_matches('\''))
                || is_called && name.eq_ignore_ascii_case("edit")
        }
    };
    let hint = "if the site needs that, put it in a query of its pack";
    fault(format!("has `{name}`, but may only read the site's tables"), hint).filter(|_| is_beyond)
}
