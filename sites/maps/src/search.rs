//! Reads what people type: a name, an address, a kind of place, coordinates, or "this near that".

use rusqlite::{Connection, OptionalExtension, Result, params_from_iter};
use tiltyard_kit::Sql;

use crate::atlas::Region;
use crate::category::Category;
use crate::geometry::{METRES_PER_DEGREE_EAST, METRES_PER_DEGREE_NORTH, point};
use crate::place::{Place, nearest_first};
use crate::terms::{spaced, terms};

pub const MOST_CANDIDATES: usize = 10;

/// A condition on `maps_places`.
pub struct Filter {
    /// Set if the text names a category and nothing else.
    pub category: Option<&'static Category>,
    conditions: Vec<String>,
    values: Vec<String>,
    /// Counts the terms that are in a place's name.
    relevance: String,
}

impl Filter {
    pub fn everything() -> Self {
        Self {
            category: None,
            conditions: vec!["1".into()],
            values: vec![],
            relevance: "0 + 0".into(),
        }
    }

    /// Each word must begin a word of the place's name, kind or address. A number must match whole,
    /// unless `is_unfinished` and it comes last.
    pub fn parse(db: &Connection, text: &str, is_unfinished: bool) -> Result<Self> {
        let mut filter = Self::everything();
        let brand = "SELECT name FROM maps_brands WHERE name = ? COLLATE NOCASE";
        if let Some(brand) = db.value::<String>(brand, [text]).optional()? {
            return Ok(filter.and("brand =", &brand));
        }
        let mut words = terms(text);
        words.truncate(MOST_TERMS);
        if words.is_empty() {
            filter.conditions.push("0".into());
        }
        let kind_end = words.iter().position(|word| word == "in").unwrap_or(words.len());
        if let Some(category) = Category::called(&words[..kind_end]) {
            filter = filter.and("category =", &category.slug);
            words.drain(..kind_end);
            filter.category = words.is_empty().then_some(category);
        }
        for (index, word) in words.iter().enumerate().filter(|(_, word)| *word != "in") {
            let is_open = is_unfinished && index + 1 == words.len();
            let is_number = word.bytes().all(|byte| byte.is_ascii_digit());
            filter.values.push(format!(
                " {}{}",
                stem(word),
                if is_number && !is_open { " " } else { "" }
            ));
            let value = filter.values.len();
            filter.conditions.push(format!("instr(words, ?{value})"));
            filter.relevance += &format!(" + (instr(name_words, ?{value}) > 0)");
        }
        Ok(filter)
    }

    /// `comparison` is a column and an operator.
    pub fn and(mut self, comparison: &str, value: &str) -> Self {
        self.values.push(value.into());
        self.conditions.push(format!("{comparison} ?{}", self.values.len()));
        self
    }

    pub fn best_first(&self) -> String {
        format!("{} DESC, is_notable DESC, name, id", self.relevance)
    }

    pub fn count(&self, db: &Connection) -> Result<i64> {
        db.value(&format!("SELECT count(*) FROM {}", self.source()), params_from_iter(&self.values))
    }

    /// `limit` is a whole `LIMIT` clause.
    pub fn places(&self, db: &Connection, order: &str, limit: &str) -> Result<Vec<Place>> {
        db.all(
            &format!("{} ORDER BY {order} {limit}", self.source()),
            params_from_iter(&self.values),
        )
    }

    fn source(&self) -> String {
        format!("maps_places WHERE {}", self.conditions.join(" AND "))
    }
}

/// The one place that has exactly this name or label, or stands at these coordinates.
pub fn exact(db: &Connection, text: &str) -> Result<Option<Place>> {
    if let Some((latitude, longitude)) = coordinates(text) {
        let Region { north, west, .. } = Region::load(db)?;
        let at = point(
            (longitude - west) * METRES_PER_DEGREE_EAST,
            (north - latitude) * METRES_PER_DEGREE_NORTH,
        );
        let nearest = Filter::everything().places(db, &nearest_first(at), "LIMIT 1")?.pop();
        return Ok(nearest.filter(|place| place.at().distance(at) < 3_000.0));
    }
    let from =
        "maps_places WHERE label = ?1 COLLATE NOCASE OR name_words = ?2 AND label = name LIMIT 1";
    db.first(from, [text, &spaced(text)])
}

/// The places that `text` may mean as one end of a route, the likeliest first.
pub fn candidates(db: &Connection, text: &str) -> Result<Vec<Place>> {
    if let Some(place) = exact(db, text)? {
        return Ok(vec![place]);
    }
    if let Some((what, anchor)) = split_near(text)
        && let [anchor] = &candidates(db, anchor)?[..]
    {
        return around(db, what, anchor)?.places(db, &nearest_first(anchor.at()), "LIMIT 1");
    }
    let filter = Filter::parse(db, text, false)?;
    filter.places(db, &filter.best_first(), &format!("LIMIT {MOST_CANDIDATES}"))
}

/// What `text` finds, or anything if it is empty, apart from the anchor itself.
pub fn around(db: &Connection, text: &str, anchor: &Place) -> Result<Filter> {
    let filter =
        if text.is_empty() { Filter::everything() } else { Filter::parse(db, text, false)? };
    Ok(filter.and("id <>", &anchor.id.to_string()))
}

/// `cafes near the zoo` and `nearest cafe to the zoo` both give what is wanted, and where.
pub fn split_near(text: &str) -> Option<(&str, &str)> {
    let lower = text.to_ascii_lowercase();
    let opening = ["the nearest ", "the closest ", "nearest ", "closest "]
        .into_iter()
        .find(|it| lower.starts_with(it));
    let start = opening.map_or(0, str::len);
    let joints = [
        " near to ",
        " near ",
        " nearby ",
        " around ",
        " close to ",
        " next to ",
        " nearest to ",
        " closest to ",
    ];
    let loose_joints = [" to ", " from "].into_iter().filter(|_| opening.is_some());
    let find = |joint: &str| Some((start + lower[start..].find(joint)?, joint.len()));
    let (at, length) =
        joints.into_iter().chain(loose_joints).filter_map(find).min_by_key(|(at, _)| *at)?;
    Some((text[start..at].trim(), text[at + length..].trim()))
}

const MOST_TERMS: usize = 24;

/// Lets `thai restaurants` and `city bakeries` find one restaurant or bakery.
fn stem(word: &str) -> &str {
    let singular = ["ies", "ches", "s"].into_iter().find_map(|ending| word.strip_suffix(ending));
    singular.filter(|_| Category::called(&[word.to_owned()]).is_some()).unwrap_or(word)
}

fn coordinates(text: &str) -> Option<(f64, f64)> {
    let (latitude, longitude) = text.split_once([',', ' '])?;
    let degrees = |text: &str| text.trim().parse().ok().filter(|it: &f64| it.abs() <= 180.0);
    Some((degrees(latitude)?, degrees(longitude)?))
}
