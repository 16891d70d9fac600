//! Tells by their names the tables and columns that change without anyone meaning it.

use std::sync::LazyLock;

use regex::Regex;
use tiltyard_data::DataTable;
use tiltyard_pack::Comparison;

use super::secrets;

static NOISY_TABLE: LazyLock<Regex> = LazyLock::new(|| {
    let word = "sessions?|[a-z]*caches?|querycachetwo|transients?|queues?|searchindex|\
                search_(index|data|documents?|query)|fulltext|fts|counters?|stats|statistics|cron|\
                semaphores?|migrations?|login_attempts?|(access|visitor|request|login|error)_logs?";
    let whole = "(failed_|delayed_|good_|background_|oban_)?jobs?|job_batches|locks?|visits?";
    Regex::new(&format!("(^|_)({word})(_|$)|^({whole})$")).expect("the pattern is valid")
});

static NOISY_COLUMN: LazyLock<Regex> = LazyLock::new(|| {
    let stamp = "(updated|modified|touched)(_at|_on|_time|_date|_gmt)?|update_time|lock_version";
    let visit = "(last|current)_?(login|log_in|sign_in|seen|activity|active|access(ed)?|\
                 visit(ed)?|used)(_at|_on|_ip|_time|_date)?";
    let count = "(view|visit|hit|login|sign_in|edit|comment)s?_?count(er)?";
    Regex::new(&format!("(^|_)({stamp}|{visit}|{count})$|^(views|hits)$"))
        .expect("the pattern is valid")
});

/// Marks what is noise and what is secret. `name` is the table's own, in `schema`.
pub(super) fn mark(table: &mut DataTable, schema: &str, name: &str, wanted: &Comparison) {
    let Comparison { ignore, keep, secret, .. } = wanted;
    let is_usually_noise = !table.is_view && NOISY_TABLE.is_match(&snake_case(name));
    table.is_noise =
        !keep.has_table(schema, name) && (is_usually_noise || ignore.has_table(schema, name));
    let key = table.key().to_vec();
    for column in &mut table.columns {
        let is_kept = keep.has_column(schema, name, &column.name);
        let is_noise = NOISY_COLUMN.is_match(&snake_case(&column.name))
            || ignore.has_column(schema, name, &column.name);
        column.is_noise = is_noise && !is_kept && !key.contains(&column.name);
        column.is_secret = secret.has_column(schema, name, &column.name)
            || !is_kept && secrets::is_secret_column(name, column);
    }
}

/// `lastLoginAt` and `Last login at` give `last_login_at`.
pub(super) fn snake_case(name: &str) -> String {
    let (mut words, mut was_small) = (String::new(), false);
    for letter in name.chars() {
        if was_small && letter.is_uppercase() {
            words.push('_');
        }
        was_small = letter.is_lowercase();
        words.extend(if letter.is_alphanumeric() { letter } else { '_' }.to_lowercase());
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn noise_is_told_from_data_by_whole_words() {
        let cases = [
            (&NOISY_TABLE, true, "django_session objectcache l10n_cache job site_stats JobQueue"),
            (&NOISY_TABLE, false, "job_offers possessions statuses orders logging blocks"),
            (&NOISY_COLUMN, true, "updatedAt user_touched last_login_ip user_editcount views"),
            (&NOISY_COLUMN, false, "created_at stock_count reviews last_name updated_by"),
        ];
        for (pattern, is_noise, names) in cases {
            for name in names.split(' ') {
                assert_eq!(pattern.is_match(&snake_case(name)), is_noise, "{name}");
            }
        }
    }
}
