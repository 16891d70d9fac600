//! Which products a listing holds, in what order, and how its filters would narrow it.

use std::collections::BTreeMap;

use rusqlite::types::Value;
use rusqlite::{Connection, Result, params_from_iter};
use serde_json::json;
use tiltyard_kit::{Form, Money, Record, Sql, record, words};

use crate::catalog::{Category, ON_OFFER, Product};

pub struct Sort {
    pub key: &'static str,
    pub label: &'static str,
    sql: &'static str,
}

/// The first is the default.
pub static SORTS: [Sort; 7] = [
    Sort { key: "", label: "Best match", sql: "popularity DESC" },
    Sort { key: "price-asc", label: "Price: low to high", sql: "price_cents" },
    Sort { key: "price-desc", label: "Price: high to low", sql: "price_cents DESC" },
    Sort { key: "rating", label: "Highest rated", sql: "rating_tenths DESC, review_count DESC" },
    Sort { key: "reviews", label: "Most reviewed", sql: "review_count DESC" },
    Sort { key: "newest", label: "Newest", sql: "added_at DESC" },
    Sort { key: "name", label: "Name: A to Z", sql: "name COLLATE NOCASE" },
];

/// The first is the default.
pub const PAGE_SIZES: [i64; 3] = [12, 24, 48];

pub const MOST_SEARCH_LETTERS: usize = 200;

record! {
    /// How many products have a value.
    pub struct Tally {
        pub value: String,
        pub count: i64,
    }
}

pub struct Search {
    pub sort: &'static Sort,
    phrase: String,
    conditions: Vec<Condition>,
}

/// The one spelling of a listing's query: known keys in a fixed order, less blanks, repeats and
/// defaults. However a listing is reached, it then has one address.
pub fn canonical(query: &Form) -> Form {
    let mut tidy = Form::default();
    for key in KEYS {
        let mut values: Vec<_> =
            query.pairs().filter(|(name, _)| *name == key).map(|(_, value)| value).collect();
        values.truncate(if ["brand", "option"].contains(&key) { 100 } else { 1 });
        values.sort_unstable();
        values.dedup();
        for value in values.into_iter().filter_map(|value| tidy_value(key, value)) {
            tidy = tidy.and(key, &value);
        }
    }
    tidy
}

impl Search {
    /// `query` is [`canonical`]. `categories` are those to look in, or none for all.
    pub fn new(db: &Connection, query: &Form, categories: &[&Category]) -> Result<Self> {
        let sort = SORTS.iter().find(|sort| sort.key == query.get("sort")).unwrap_or(&SORTS[0]);
        let mut search =
            Self { sort, phrase: words(query.get("q")).join(" "), conditions: Vec::new() };
        search.match_text(query);
        if !categories.is_empty() {
            let ids: Vec<_> = categories.iter().map(|category| category.id).collect();
            search.require("category", format!("category_id IN {LIST}"), json!(ids).to_string());
        }
        if search.conditions.iter().any(|condition| condition.facet == "text") {
            // Every tally would read all the text again.
            let ids: String = search.value(db, "json_group_array(id)")?;
            search.conditions.clear();
            search.require("text", format!("id IN {LIST}"), ids);
        }
        search.match_filters(query);
        Ok(search)
    }

    pub fn count(&self, db: &Connection) -> Result<i64> {
        self.value(db, "count(*)")
    }

    /// `limit` ends the query.
    pub fn products(&self, db: &Connection, limit: &str) -> Result<Vec<Product>> {
        let (matching, mut values) = self.matching("");
        let mut order = self.sort.sql.to_owned();
        if self.sort.key.is_empty() && !self.phrase.is_empty() {
            order = format!("instr(keywords, ?) = 0, {order}");
            values.push(format!(" {} ", self.phrase).into());
        }
        db.all(&format!("{matching} ORDER BY {order}, id {limit}"), params_from_iter(values))
    }

    /// Counts by `expression`, as if the filter `facet` were off.
    pub fn tally(&self, db: &Connection, facet: &str, expression: &str) -> Result<Vec<Tally>> {
        self.grouped(db, facet, |matching| {
            format!("(SELECT CAST({expression} AS TEXT) AS value, count(*) AS count FROM {matching} GROUP BY {expression})")
        })
    }

    /// Counts by values such as `Color:Navy`, as if the filter on the option `name` were off.
    pub fn tally_options(&self, db: &Connection, name: &str) -> Result<Vec<Tally>> {
        self.grouped(db, &format!("option {name}"), |matching| {
            format!(
                "(SELECT name || ':' || value AS value, count(*) AS count FROM shop_options
                  WHERE product_id IN (SELECT id FROM {matching}) GROUP BY name, shop_options.value
                  ORDER BY name, iif(color IS NULL, 0, shop_options.value), min(id))"
            )
        })
    }

    fn grouped<T: Record>(
        &self,
        db: &Connection,
        facet: &str,
        from: impl Fn(&str) -> String,
    ) -> Result<Vec<T>> {
        let (matching, values) = self.matching(facet);
        db.all(&from(&matching), params_from_iter(values))
    }

    fn match_text(&mut self, query: &Form) {
        for word in words(query.get("q")) {
            let stem = word.strip_suffix('s').filter(|stem| stem.len() > 2).unwrap_or(&word);
            let values = vec![format!(" {stem}").into(), format!("|{word}|").into()];
            let sql = "(instr(keywords, ?) OR instr(keywords, ?))".into();
            self.conditions.push(Condition { facet: "text".into(), sql, values });
        }
        if query.has("q") && self.phrase.is_empty() {
            self.require("text", "?", 0);
        }
        for column in ["name", "sku", "description"] {
            for word in query.get(column).split_whitespace() {
                self.require("text", format!("instr(lower({column}), ?)"), word.to_lowercase());
            }
        }
    }

    fn match_filters(&mut self, query: &Form) {
        let all = |key| query.pairs().filter(move |(name, _)| *name == key).map(|(_, value)| value);
        if query.has("brand") {
            self.require(
                "brand",
                format!("brand IN {LIST}"),
                json!(Vec::from_iter(all("brand"))).to_string(),
            );
        }
        for (key, sql) in [("min", "price_cents >= ?"), ("max", "price_cents <= ?")] {
            if let Some(price) = Money::parse(query.get(key)) {
                self.require("price", sql, price.0);
            }
        }
        if let Some(stars) = query.number("rating") {
            self.require("rating", "rating_tenths >= ?", stars * 10);
        }
        for (key, sql) in [("stock", "(stock > 0) = ?"), ("sale", "(was_cents NOT NULL) = ?")] {
            if query.has(key) {
                self.require(key, sql, 1);
            }
        }
        let mut options = BTreeMap::<_, Vec<_>>::new();
        for (name, value) in all("option").filter_map(|option| option.split_once(':')) {
            options.entry(name).or_default().push(value);
        }
        for (name, values) in options {
            self.conditions.push(Condition {
                facet: format!("option {name}"),
                sql: format!(
                    "EXISTS (SELECT 1 FROM shop_options o WHERE o.product_id = shop_products.id
                     AND o.name = ? AND o.value IN {LIST})"
                ),
                values: vec![name.to_owned().into(), json!(values).to_string().into()],
            });
        }
    }

    fn require(&mut self, facet: &str, sql: impl Into<String>, value: impl Into<Value>) {
        self.conditions.push(Condition {
            facet: facet.into(),
            sql: sql.into(),
            values: vec![value.into()],
        });
    }

    fn value<T: rusqlite::types::FromSql>(&self, db: &Connection, expression: &str) -> Result<T> {
        let (matching, values) = self.matching("");
        db.value(&format!("SELECT {expression} FROM {matching}"), params_from_iter(values))
    }

    fn matching(&self, except_facet: &str) -> (String, Vec<Value>) {
        // The condition of the index `shop_products_tallied`.
        let (mut sql, mut values) = (format!("{ON_OFFER} AND price_cents >= 0"), Vec::new());
        for condition in self.conditions.iter().filter(|condition| condition.facet != except_facet)
        {
            sql = format!("{sql} AND {}", condition.sql);
            values.extend(condition.values.iter().cloned());
        }
        (sql, values)
    }
}

const KEYS: [&str; 14] = [
    "q",
    "name",
    "sku",
    "description",
    "brand",
    "min",
    "max",
    "rating",
    "option",
    "stock",
    "sale",
    "sort",
    "show",
    "page",
];

/// A parameter that holds a JSON array.
const LIST: &str = "(SELECT value FROM json_each(?))";

struct Condition {
    facet: String,
    sql: String,
    values: Vec<Value>,
}

fn tidy_value(key: &str, value: &str) -> Option<String> {
    let number = value.parse::<i64>().ok();
    let keep = match key {
        "min" | "max" if Money::parse(value).is_some() => {
            let price = Money::parse(value).filter(|price| key == "max" || !price.is_zero());
            return price.map(|price| price.plain());
        }
        "rating" => number.is_some_and(|stars| (1..=4).contains(&stars)),
        "option" => value.contains(':'),
        "stock" | "sale" => value == "1",
        "sort" => SORTS[1..].iter().any(|sort| sort.key == value),
        "show" => number.is_some_and(|size| PAGE_SIZES[1..].contains(&size)),
        "page" => number.is_some_and(|page| page > 1),
        _ => !value.is_empty(),
    };
    keep.then(|| value.chars().take(MOST_SEARCH_LETTERS).collect::<String>().trim_end().to_owned())
}
