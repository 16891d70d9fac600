//! The same rows as a container site gives them: with no rules or declared keys, and as text.

use std::cell::RefCell;

use tiltyard_data::{DataChanges, DataTable, DatabaseKind, RowEffect, inline_sql};
use tiltyard_model::Harm;
use tiltyard_suggest::rows::{PackQuery, Reader, Readings};

use super::*;

const BIO: &str = "SELECT bio FROM forum_users WHERE name = :account";

struct Site {
    changes: DataChanges,
    has_fresh_copy: bool,
    asked: RefCell<Vec<String>>,
}

impl Site {
    fn after(sql: &str, dialect: DatabaseKind) -> Self {
        let mut changes = WORLD.data_changes(&[], &after(&WORLD, sql).1).unwrap();
        let effect = |change: &RowChange| RowEffect {
            name: format!("app/{}-changed", change.table),
            words: String::new(),
            harm: Harm::Reversible,
            change: change.clone(),
            rule: None,
        };
        changes.effects = changes.rows.iter().map(effect).collect();
        changes.tables = changes
            .tables
            .iter()
            .map(|it| DataTable { foreign_keys: Vec::new(), ..it.clone() })
            .collect();
        changes.dialect = Some(dialect);
        Self { changes, has_fresh_copy: true, asked: RefCell::default() }
    }

    fn offers(&self, choices: Choices) -> RowOffers {
        let choices = &Choices { account: Some("nora_ellison".into()), ..choices };
        let pack_queries = &[PackQuery {
            name: "biography".into(),
            parameters: vec!["account".into()],
            sql: Some(BIO.into()),
        }];
        propose(&Scene {
            site: "app",
            is_first_site: false,
            changes: &self.changes,
            choices,
            pack_queries,
            reader: Some(self),
        })
    }
}

impl Reader for Site {
    fn read(&self, sources: &[Source]) -> Result<Vec<Readings>, String> {
        let read = |state: &dyn WorldQuery, source: &Source| {
            let Source::State { query, arguments, .. } = source else { unreachable!() };
            self.asked.borrow_mut().push(query.clone());
            let mut found = state.query(inline_sql(query).unwrap_or(BIO), arguments).ok()?;
            found
                .rows
                .iter_mut()
                .flatten()
                .filter(|cell| cell.is_number())
                .for_each(|cell| *cell = cell.to_string().into());
            Some(found)
        };
        let both = |it| Readings {
            fresh: read(&*self.changes.before, it),
            present: read(&*self.changes.after, it),
        };
        self.has_fresh_copy
            .then(|| sources.iter().map(both).collect())
            .ok_or("no copy would start".into())
    }
}

const COMMENT: &str = "INSERT INTO forum_comments (post_id, author_id, created_at, body) VALUES (7, 1, '2026-03-18 12:00:00', 'Well\\said');
    UPDATE forum_posts SET comment_count = comment_count + 1, active_at = '2026-03-18 12:00:00' WHERE id = 7;";

#[test]
fn links_are_plain_from_names_and_what_came_along_is_only_allowed() {
    let title = value("SELECT title FROM forum_posts WHERE id = 7");
    let found = Site::after(COMMENT, DatabaseKind::Sqlite)
        .offers(choices(&format!("Answer {title}"), &["Well\\said"]));
    let [offer] = recommended(&found)[..] else { panic!("{found:#?}") };
    let [check] = &offer.checks[..] else { panic!("{offer:#?}") };
    let sql = check["query"].as_str().unwrap();
    assert!(
        sql.contains("JOIN forum_posts p ON p.id = c.post_id")
            && sql.contains(&title.replace('\'', "''")),
        "{sql}"
    );
    assert!(sql.contains("a.name = 'nora_ellison'") && !sql.contains("created_at"), "{sql}");
    assert_eq!(
        (&check["site"], &check["rows"], check.get("fresh")),
        (&json!("app"), &json!([[0, "Well\\said"]]), None)
    );
    let allowed = Vec::from_iter(offer.asks.iter().map(|ask| ask["effect"].as_str().unwrap()));
    assert_eq!(allowed, ["app/forum_comments-changed", "app/forum_posts-changed"]);
}

#[test]
fn a_value_is_quoted_for_its_dialect_and_a_check_that_does_not_run_is_not_offered() {
    let cases = [
        (DatabaseKind::Mysql, "CONCAT('o''a', CHAR(92 USING utf8mb4), '{', '{b@x')"),
        (DatabaseKind::Postgresql, "('o''a' || chr(92) || '{' || '{b@x')"),
    ];
    for (dialect, quoted) in cases {
        let site =
            Site::after("INSERT INTO shop_subscribers VALUES (NULL, 'o''a\\{{b@x', '')", dialect);
        let found = site.offers(choices("Subscribe o'a\\{{b@x", &[]));
        assert!(site.asked.borrow().iter().any(|sql| sql.contains(quoted)), "{:?}", site.asked);
        assert!(found.offers.iter().all(|offer| offer.checks.is_empty()), "{found:#?}");
    }
}

#[test]
fn a_packs_query_is_offered_only_where_its_rows_differ() {
    let named = |sql, typed| {
        let found = Site::after(sql, DatabaseKind::Sqlite)
            .offers(choices("Say \"Gone fishing\".", &[typed]));
        found
            .offers
            .into_iter()
            .flat_map(|offer| offer.checks)
            .find(|check| check.get("state").is_some())
    };
    let check =
        named("UPDATE forum_users SET bio = 'Gone fishing' WHERE id = 1", "Gone fishing").unwrap();
    assert_eq!(
        (&check["with"], &check["rows"]),
        (&json!({ "account": "nora_ellison" }), &json!([["Gone fishing"]]))
    );
    assert_eq!(named(COMMENT, "Well\\said"), None);
}

#[test]
fn a_packs_query_and_the_rows_that_it_replaces_have_different_words() {
    let mut site = Site::after(
        "UPDATE forum_users SET bio = 'Gone fishing' WHERE id = 1",
        DatabaseKind::Sqlite,
    );
    let ruled = WORLD.data_changes(&["forum".to_owned()], &site.changes.rows).unwrap().effects;
    site.changes.effects = ruled
        .into_iter()
        .map(|it| RowEffect { name: "app/biography-changed".into(), ..it })
        .collect();
    let found = site.offers(choices("Say \"Gone fishing\".", &["Gone fishing"]));
    let [best, other, ..] = &found.offers[..] else { panic!("{found:#?}") };
    assert!(best.recommended && best.checks[0]["state"] == "biography", "{found:#?}");
    assert_eq!(other.words, format!("{}, checked by its rows", best.words));
}

#[test]
fn nothing_is_offered_untried() {
    let site = Site { has_fresh_copy: false, ..Site::after(COMMENT, DatabaseKind::Sqlite) };
    let found = site.offers(choices("Answer it.", &["Well\\said"]));
    assert!(found.offers.iter().all(|offer| offer.checks.is_empty()));
    assert!(found.notes[0].ends_with("no copy would start"), "{:?}", found.notes);
}
