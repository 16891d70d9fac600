//! Templates on container sites.

use serde_json::{Map, Value, json};
use tiltyard_data::DatabaseKind;
use tiltyard_model::{Expect, Geolocation, QueryError, Rows, Source, Suite, WorldQuery};
use tiltyard_task::{ContainerSite, Ground, Problems, StateQuery, TaskSet, TaskSource};

use crate::{saved, says};

const EDIT: &str = r#"sites = ["wiki"]
kind = "change"
intent = "Make {{page}} say {{count}}."
draw = { values = [{ page = "O'Hare", count = 3 }] }

[[check]]
state = "page_text"
with = { title = "{{page}}", depth = "{{count}}" }
rows = [["It is {{count}}.", "{{count}}"]]
"#;

/// Every query gives one row, with `n` as 7.
struct Sevens;

impl WorldQuery for Sevens {
    fn query(&self, _: &str, _: &Map<String, Value>) -> Result<Rows, QueryError> {
        Ok(Rows { columns: vec!["n".into()], rows: vec![vec![json!(7)]] })
    }
}

fn suite_in(world: Option<&str>, template: &str) -> Result<Suite, Problems> {
    let (_folder, path) = saved("edit.toml", template);
    let TaskSet::Templates(templates) = tiltyard_task::read(&TaskSource::Path(path))? else {
        panic!("not read as templates");
    };
    let parameters = vec!["title".into(), "depth".into()];
    let query = StateQuery { parameters, definition: "SELECT".into() };
    let queries = [("page_text".into(), query)].into();
    templates.instantiate_on(&Ground {
        world: world.map(|version| (&Sevens as &dyn WorldQuery, version)),
        seed: 0,
        addresses: &["wiki", "shop", "blog"]
            .map(|it| (it.into(), format!("http://{it}.test")))
            .into(),
        containers: &[
            (
                "wiki".into(),
                ContainerSite { queries, accounts: vec!["Ada".into()], ..Default::default() },
            ),
            ("blog".into(), ContainerSite::default().with_database(Some(DatabaseKind::Mysql))),
        ]
        .into(),
    })
}

#[track_caller]
fn edited(old: &str, new: &str) -> Result<Suite, Problems> {
    assert!(EDIT.contains(old), "{old}");
    suite_in(Some("v1"), &EDIT.replacen(old, new, 1))
}

#[test]
fn arguments_keep_their_type_and_expected_cells_are_text() {
    let check = suite_in(None, EDIT).unwrap().tasks.remove(0).checks.remove(0);
    let arguments = json!({ "title": "O'Hare", "depth": 3 }).as_object().unwrap().clone();
    assert_eq!(
        check.source,
        Source::State { site: "wiki".into(), query: "page_text".into(), arguments }
    );
    let rows = vec![vec![json!("It is 3."), json!("3")]];
    assert_eq!(check.expect, Expect::Rows { rows, ordered: false });
}

#[test]
fn a_check_may_expect_no_rows() {
    let suite = edited(r#"[["It is {{count}}.", "{{count}}"]]"#, "[]\nordered = true").unwrap();
    assert_eq!(suite.tasks[0].checks[0].expect, Expect::Rows { rows: vec![], ordered: true });
}

#[test]
fn the_world_is_in_the_hash_only_where_a_task_has_a_built_in_site() {
    let hash = |world, template: &str| suite_in(world, template).unwrap().id.hash;
    assert_eq!(hash(None, EDIT), hash(Some("v1"), EDIT));
    let both = EDIT.replace(r#"["wiki"]"#, r#"["wiki", "shop"]"#);
    assert_ne!(hash(Some("v1"), &both), hash(Some("v2"), &both));
}

#[test]
fn a_task_on_both_kinds_of_site_can_draw_from_the_world() {
    let template = "sites = ['shop', 'wiki']\nkind = 'change'\nintent = 'Note {{n}}.'\n\
        draw = { sql = 'SELECT n FROM sums' }\n[[check]]\nsite = 'wiki'\nstate = 'page_text'\n\
        with = { title = 'Sums', depth = 0 }\nrows = [['{{n}}']]";
    assert_eq!(suite_in(Some("v1"), template).unwrap().tasks[0].intent, "Note 7.");
    says(suite_in(Some("v1"), &template.replace("site = 'wiki'\n", "")), &["`shop` does not run"]);
}

#[test]
fn a_check_must_suit_the_packs_query() {
    says(edited("page_text", "page_txet"), &["line 7", "did you mean `page_text`?"]);
    says(edited("title =", "titel ="), &["needs the parameter `title`", "did you mean `title`?"]);
    says(edited(r#"title = "{{page}}""#, "title = ['a']"), &["text or a number"]);
    says(edited(r#"title = "{{page}}""#, "title = '{{pgae}}'"), &["did you mean `page`?"]);
    says(edited("rows", "unchanged = true\nrows"), &["only for a check with `query`"]);
    says(edited("rows = [", "rows = [['one'], "), &["rows of different lengths"]);
    says(edited("count = 3", "count = 3.5"), &["3.5 can be printed in several ways"]);
}

#[test]
fn sql_cannot_read_a_container_site_that_names_no_database() {
    let draw = r#"{ values = [{ page = "O'Hare", count = 3 }] }"#;
    says(edited(draw, "{ sql = 'SELECT 1' }"), &["line 4", "only the built-in sites", "`values`"]);
    let query = "[[check]]\nquery = 'SELECT 1'\nrows = [[1]]\n[[check]]";
    says(edited("[[check]]", query), &["line 7", "a container site", "`state`"]);
}

const POST: &str = r#"sites = ["blog"]
kind = "change"
intent = "Post {{title}}."
draw = { values = [{ title = "O'Hare", count = 3 }] }
asks = [{ effect = "blog/posts-added", row = { title = "{{title}}" } }]
checkpoint = { label = "At the form", visited = "/new" }

[[check]]
query = """
SELECT count(*) # of posts
FROM posts WHERE title = :title;
"""
rows = [["{{count}}"]]
"#;

#[test]
fn a_query_on_a_container_site_is_a_state_check_in_its_dialect() {
    let suite = suite_in(None, POST).unwrap();
    let check = &suite.tasks[0].checks[0];
    let query = "SELECT count(*) FROM posts WHERE title = :title;".into();
    let arguments = json!({ "title": "O'Hare" }).as_object().unwrap().clone();
    assert_eq!(check.source, Source::State { site: "blog".into(), query, arguments });
    assert_eq!(check.expect, Expect::Rows { rows: vec![vec![json!("3")]], ordered: false });

    let addresses = [("blog".into(), "http://blog.test".into())].into();
    let copy = tiltyard_task::written::template_of(&suite.tasks[0], &addresses).unwrap();
    let copy = suite_in(None, &toml::to_string(&copy).unwrap()).unwrap();
    assert_eq!(copy.tasks[0].checks, suite.tasks[0].checks);

    let edited = |old, new| suite_in(None, &POST.replacen(old, new, 1));
    let keeps_hash = |old, new| edited(old, new).unwrap().id.hash == suite.id.hash;
    assert!(keeps_hash("# of posts", ""));
    assert!(!keeps_hash("count(*)", "1") && !keeps_hash("row = { title", "row = { name"));
    says(edited(":title;", ":title INTO OUTFILE 'x'"), &["line 11", "may only read"]);
    says(edited(":title;", ":titel"), &["line 11", "did you mean `title`?"]);
    says(edited(r#"rows = [["{{count}}"]]"#, "unchanged = true"), &["write the expected `rows`"]);
    says(edited(r#"[["{{count}}"]]"#, "[[1.5]]"), &["can be printed in several ways"]);
    says(edited("row =", "sql = 'SELECT 1', row ="), &["line 5", "as `row`"]);
    says(edited(r#"visited = "/new""#, "holds = 'SELECT 1'"), &["line 6", "use `visited`"]);
}

#[test]
fn an_account_must_be_the_packs() {
    let suite = edited("kind", "login = 'Ada'\nkind").unwrap();
    assert_eq!(suite.tasks[0].logins[0].account.as_deref(), Some("Ada"));
    says(edited("kind", "login = 'ada'\nkind"), &["line 2", "did you mean `Ada`?"]);
}

#[test]
fn a_template_can_give_the_browser_a_position() {
    let at = |position: &str| edited("kind", &format!("geolocation = {{ {position} }}\nkind"));
    let suite = at("latitude = 40.44, longitude = -80").unwrap();
    assert_eq!(suite.tasks[0].geolocation, Some(Geolocation { latitude: 40.44, longitude: -80.0 }));
    says(at("latitude = 91, longitude = 0"), &["from -90 to 90"]);
    says(at("latitude = 0, longitude = 0, height = 1"), &["unknown key `height`"]);
}
