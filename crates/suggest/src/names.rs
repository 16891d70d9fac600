//! What the names of tables and columns say.

use tiltyard_data::DataTable;

const PEOPLE: [&str; 6] = ["user", "account", "customer", "person", "people", "actor"];

/// In lower case. `postId`, `post_ID` and `post-id` have the same.
pub(crate) fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut after_lower) = (String::new(), false);
    for c in name.chars() {
        spaced.extend((after_lower && c.is_uppercase()).then_some(' '));
        spaced.extend(if c.is_alphanumeric() { c } else { ' ' }.to_lowercase());
        after_lower = c.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

/// Without a prefix that most of the table's columns have, such as `wl_`.
pub(crate) fn own_words(table: &DataTable, column: &str) -> Vec<String> {
    let mut all = words(column);
    if all.len() > 1 {
        let prefix = format!("{}_", all[0]);
        let sharing = table.columns.iter().filter(|other| other.name.starts_with(&prefix)).count();
        if sharing > 1 && sharing * 3 > table.columns.len() * 2 {
            all.remove(0);
        }
    }
    all
}

pub(crate) fn singular(word: &str) -> String {
    let is_hissed = ["sses", "shes", "ches", "xes", "tuses"].iter().any(|end| word.ends_with(end));
    match (word.strip_suffix("ies"), word.strip_suffix('s')) {
        (Some(stem), _) => format!("{stem}y"),
        _ if is_hissed => word[..word.len() - 2].to_owned(),
        (_, Some(stem)) if !stem.ends_with(['s', 'u']) && !stem.is_empty() => stem.to_owned(),
        _ => word.to_owned(),
    }
}

/// What one of a table's rows is: `shop_products` gives `product`.
pub(crate) fn noun(table: &str) -> String {
    singular(&words(table).pop().unwrap_or_default())
}

pub(crate) fn is_id(column: &str) -> bool {
    words(column).last().is_some_and(|word| word == "id")
}

pub(crate) fn holds_people(table: &DataTable) -> bool {
    PEOPLE.contains(&noun(&table.name).as_str())
}
