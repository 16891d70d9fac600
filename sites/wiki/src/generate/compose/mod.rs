//! Writes every article from the blueprints in `data/articles`: queries on the facts, and patterns
//! that put their rows into words.

mod pattern;
mod writer;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use rusqlite::types::Value;
use rusqlite::{Connection, Result, params};
use rust_embed::RustEmbed;
use serde::Deserialize;
use tiltyard_kit::{Dice, Sql};

use super::titles::{Subjects, Titles};
use writer::{Cell, Passage, Writer};

/// Adds the articles that every world has, such as the lists.
pub fn name_fixed_articles(subjects: &mut Subjects) {
    for title in BLUEPRINTS.iter().filter_map(|blueprint| blueprint.title.as_deref()) {
        subjects.add(if title.starts_with("List of") { "List" } else { "Topic" }, title, "");
    }
}

pub fn write_articles(db: &Connection, dice: &mut Dice, titles: &Titles) -> Result<()> {
    let mut writer = Writer { dice, titles };
    BLUEPRINTS.iter().try_for_each(|blueprint| blueprint.write(db, &mut writer))
}

/// How to write one article, or all of one kind.
#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
struct Blueprint {
    title: Option<String>,
    /// Without a `title`: a row for each article, starting with its id.
    sql: String,
    description: String,
    infobox: String,
    lead: String,
    body: String,
    /// One a line, after its ancestors: `Films / Films by year / 1994 films`.
    categories: String,
    redirects: String,
    /// Each becomes one more column of the article's row.
    parts: BTreeMap<String, Part>,
}

/// A list, a table's rows or a run of sentences.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Part {
    /// Unless the blueprint has a `title`, each row starts with the id of its article.
    sql: String,
    each: String,
    /// What goes between the rows. By default they are joined as `a, b and c`.
    join: Option<String>,
}

impl Blueprint {
    fn write(&self, db: &Connection, writer: &mut Writer) -> Result<()> {
        let fixed_id = self.title.as_ref().and_then(|title| writer.titles.find(title));
        let (mut columns, mut rows) = match fixed_id {
            Some(id) => query(db, &format!("SELECT {id} AS id"))?,
            None => query(db, &self.sql)?,
        };
        let region: String = db.value("SELECT name FROM wiki_region", [])?;
        columns.push("region".into());
        rows.iter_mut().for_each(|row| row.push(Cell::Text(region.clone())));
        for (name, part) in &self.parts {
            let mut passages = part.write(db, writer, fixed_id)?;
            columns.push(name.clone());
            for row in &mut rows {
                row.push(passages.remove(&row[0].id()).map_or(Cell::Missing, Cell::Passage));
            }
        }
        let patterns = [
            &self.description,
            &self.infobox,
            &self.lead,
            &self.body,
            &self.categories,
            &self.redirects,
        ]
        .map(|text| pattern::parse(text, &columns));
        for row in &rows {
            let id = row[0].id();
            let mut out = Passage::default();
            let [description, infobox, lead, body, categories, redirects] =
                patterns.each_ref().map(|nodes| {
                    writer.write(nodes, row, id, &mut out);
                    std::mem::take(&mut out.text)
                });
            let sql = "INSERT INTO wiki_texts VALUES (?, ?, ?, ?, ?)";
            db.run(sql, params![id, description, infobox, lead, body])?;
            let mut is_linked = vec![false; writer.titles.count() + 1];
            out.links.retain(|id| !std::mem::replace(&mut is_linked[*id as usize], true));
            // SQLite takes these apart many times faster than an unoptimised build would.
            let sql = "INSERT INTO wiki_drafts VALUES (?, ?, ?, ?)";
            db.run(sql, params![id, format!("{:?}", out.links), categories, redirects])?;
        }
        Ok(())
    }
}

impl Part {
    fn write(
        &self,
        db: &Connection,
        writer: &mut Writer,
        fixed_id: Option<i64>,
    ) -> Result<BTreeMap<i64, Passage>> {
        let (columns, rows) = query(db, &self.sql)?;
        let nodes = pattern::parse(&self.each, &columns);
        let owner = |row: &[Cell]| fixed_id.unwrap_or_else(|| row[0].id());
        let mut passages = BTreeMap::new();
        for group in rows.chunk_by(|one, other| owner(one) == owner(other)) {
            let (id, mut out) = (owner(&group[0]), Passage::default());
            for (index, row) in group.iter().enumerate() {
                let usual = if index + 1 == group.len() { " and " } else { ", " };
                if index > 0 {
                    out.text.push_str(self.join.as_deref().unwrap_or(usual));
                }
                writer.write(&nodes, row, id, &mut out);
            }
            assert!(passages.insert(id, out).is_none(), "not ordered by article: {}", self.sql);
        }
        Ok(passages)
    }
}

fn query(db: &Connection, sql: &str) -> Result<(Vec<String>, Vec<Vec<Cell>>)> {
    let mut statement = db.prepare(sql)?;
    let columns: Vec<String> = statement.column_names().map(String::from).collect();
    let rows = statement.query_map([], |row| {
        let mut cells = Vec::with_capacity(columns.len());
        for index in 0..columns.len() {
            cells.push(Cell::from(row.get::<_, Value>(index)?));
        }
        Ok(cells)
    })?;
    let rows = rows.collect::<Result<_>>()?;
    Ok((columns, rows))
}

#[derive(RustEmbed)]
#[folder = "data/articles"]
struct Files;

#[derive(Deserialize)]
struct File {
    article: Vec<Blueprint>,
}

static BLUEPRINTS: LazyLock<Vec<Blueprint>> = LazyLock::new(|| {
    let mut names: Vec<_> = Files::iter().collect();
    names.sort();
    let read = |name: &str| {
        let file = Files::get(name).expect("a listed file");
        let text = String::from_utf8_lossy(&file.data).replace('\r', "");
        toml::from_str::<File>(&text).unwrap_or_else(|error| panic!("{name}: {error}")).article
    };
    names.iter().flat_map(|name| read(name)).collect()
});
