//! What gets an article, and under which title. Namesakes are told apart as `Name (qualifier)`.

use std::collections::BTreeMap;

use rusqlite::{Connection, Result, params};
use tiltyard_kit::Sql;

/// Everything that will have an article. A subject's id is also its id in the tables of facts.
#[derive(Default)]
pub struct Subjects {
    all: Vec<Subject>,
    by_name: BTreeMap<String, Vec<i64>>,
}

/// The subjects, once no more can be added.
pub struct Titles {
    all: Vec<Subject>,
    by_title: BTreeMap<String, i64>,
}

pub struct Subject {
    pub name: String,
    pub title: String,
    pub kind: &'static str,
    qualifier: String,
}

impl Subjects {
    /// A subject with an empty `qualifier` keeps the plain name as its title even among namesakes.
    pub fn add(&mut self, kind: &'static str, name: &str, qualifier: &str) -> i64 {
        let (name, qualifier) = (name.to_owned(), qualifier.to_owned());
        let id = self.all.len() as i64 + 1;
        self.by_name.entry(name.clone()).or_default().push(id);
        self.all.push(Subject { title: name.clone(), name, kind, qualifier });
        id
    }

    pub fn has(&self, name: &str) -> bool {
        self.by_name.contains_key(name)
    }

    pub fn name(&self, id: i64) -> &str {
        &self.all[index(id)].name
    }

    /// Adds a disambiguation page for each shared name, and stores all the titles.
    pub fn settle(mut self, db: &Connection) -> Result<Titles> {
        let shared = self.by_name.iter().filter(|(_, ids)| ids.len() > 1);
        for (name, ids) in shared.map(|(name, ids)| (name.clone(), ids.clone())).collect::<Vec<_>>()
        {
            let has_main = ids.iter().any(|id| self.all[index(*id)].qualifier.is_empty());
            let page =
                self.add("Disambiguation", &name, if has_main { "disambiguation" } else { "" });
            for id in ids.into_iter().chain([page]) {
                let subject = &mut self.all[index(id)];
                if !subject.qualifier.is_empty() {
                    subject.title = format!("{name} ({})", subject.qualifier);
                }
            }
        }
        let mut by_title = BTreeMap::new();
        for (id, subject) in (1..).zip(&self.all) {
            let sql = "INSERT INTO wiki_articles (id, title, name, kind) VALUES (?, ?, ?, ?)";
            db.run(sql, params![id, subject.title, subject.name, subject.kind])?;
            by_title.insert(subject.title.to_lowercase(), id);
        }
        Ok(Titles { all: self.all, by_title })
    }
}

impl Titles {
    pub fn get(&self, id: i64) -> &Subject {
        &self.all[index(id)]
    }

    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn find(&self, title: &str) -> Option<i64> {
        self.by_title.get(&title.to_lowercase()).copied()
    }
}

fn index(id: i64) -> usize {
    id as usize - 1
}
