//! Which values from the environment may be written into a pack. One that is not known to be
//! harmless is not.

use std::sync::LazyLock;

use regex::Regex;

use crate::pattern;

const HARMLESS_ENDINGS: [&str; 47] = [
    "USER",
    "USERNAME",
    "NAME",
    "DATABASE",
    "DB",
    "SCHEMA",
    "HOST",
    "HOSTS",
    "HOSTNAME",
    "SERVER",
    "DOMAIN",
    "PORT",
    "URL",
    "URI",
    "ORIGIN",
    "ORIGINS",
    "VERSION",
    "TAG",
    "IMAGE",
    "ENV",
    "ENVIRONMENT",
    "TZ",
    "TIMEZONE",
    "LANG",
    "LANGUAGE",
    "LOCALE",
    "LEVEL",
    "MODE",
    "DEBUG",
    "PATH",
    "DIR",
    "DRIVER",
    "ENGINE",
    "TYPE",
    "CHANNEL",
    "CHARSET",
    "PREFIX",
    "TITLE",
    "EMAIL",
    "REGION",
    "SIZE",
    "LIMIT",
    "TIMEOUT",
    "WORKERS",
    "UID",
    "GID",
    "ENABLED",
];

pub(crate) fn is_secret_name(name: &str) -> bool {
    static SECRET: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?i)pass|pwd|secret|token|salt|pepper|credential|private|key|dsn|webhook|(^|[_.-])(pw|pin|auth)($|[_.-])|pw$",
        )
    });
    SECRET.is_match(name)
}

/// Such as `postgres://app:hunter2@db` or `Server=db;Password=hunter2`.
pub(crate) fn holds_password(value: &str) -> bool {
    static INSIDE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"(?i)[^\s/:]*:[^\s/]\S*@|://\S+@|(pass\w*|pwd|secret|token|key)\s*=")
    });
    INSIDE.is_match(value)
}

/// Whether what follows this text is a password, as after `://app:` or `--requirepass `.
pub(crate) fn leads_to_password(before: &str) -> bool {
    static LEAD: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r#"(?i)(://[^\s/@]*:|(pass\w*|pwd|secret|token|key)["']?[\s=:]+|\s-[pa]\s?)["']?$"#)
    });
    LEAD.is_match(before)
}

/// `name` is the variable that has the value, and `key` the one that it is given to.
pub(crate) fn may_be_written(name: &str, key: &str, value: &str) -> bool {
    if ["", "true", "false", "yes", "no", "on", "off", "null"].contains(&&*value.to_lowercase()) {
        return true;
    }
    let ending = name.rsplit(['_', '.', '-']).next().unwrap_or_default().to_uppercase();
    let is_count = value.len() <= 5 && value.chars().all(|c| c.is_ascii_digit());
    !is_secret_name(name)
        && !is_secret_name(key)
        && !holds_password(value)
        && (is_count || HARMLESS_ENDINGS.contains(&ending.as_str()))
}
