//! Drives the home page in process, as a site of a world and as one attempt's own router.

use axum::Router;
use rusqlite::Connection;
use tiltyard_admin::Admin;
use tiltyard_code::Code;
use tiltyard_forum::Forum;
use tiltyard_home::{HOST, Home, Link, router};
use tiltyard_kit::{BuiltinSite, SiteError};
use tiltyard_model::Cookie;
use tiltyard_probe::{Page, Visitor, World, crawl, sweep};
use tiltyard_shop::Shop;

/// Has a table of the shop's and none of the kit's. Its pages are a standalone home page.
struct StandIn;

impl BuiltinSite for StandIn {
    fn name(&self) -> &'static str {
        "shop"
    }

    fn host(&self) -> &'static str {
        HOST
    }

    fn revision(&self) -> u32 {
        1
    }

    fn generate(&self, db: &Connection, _: u64) -> Result<(), SiteError> {
        Ok(db.execute_batch("CREATE TABLE shop_products (id)")?)
    }

    fn router(&self) -> Router {
        router([
            ("gitlab".to_owned(), "http://localhost:8023".to_owned()).into(),
            Link::new("map", "http://localhost:3000"),
            Link::new("<blog>", "http://blog.test/start").account("ada", "a&b"),
        ])
    }

    fn log_in(&self, _: &Connection, _: Option<&str>) -> Result<Vec<Cookie>, SiteError> {
        Ok(vec![])
    }
}

fn visitor() -> Visitor {
    World::generate(&[&StandIn, &Home], 0).signed_in()
}

fn standalone() -> Visitor {
    World::generate(&[&StandIn], 0).guest()
}

fn calculate(visitor: &Visitor, expression: &str) -> Page {
    visitor.post("/calculator.html", &[("expression", expression)])
}

#[test]
fn in_a_world_it_links_to_the_sites_that_are_there() {
    let visitor = visitor();
    calculate(&visitor, "1 + 1");
    let found = crawl(&visitor, &["/"]);
    found.assert_sound();
    assert_eq!(Vec::from_iter(&found.external), ["http://shop.test/"]);
    sweep(&visitor, &found).assert_sound();
    visitor.get("/password.html").assert_says("Wrenfield nora.ellison@mail.test wren-and-willow");
    World::generate(&[&Home], 0).guest().get("/password.html").assert_says("None of your sites");
}

#[test]
fn on_its_own_it_links_to_the_sites_that_it_is_given() {
    let visitor = standalone();
    assert_eq!(
        visitor.get("/").all(r#"href="(http[^"]*)""#),
        ["http://localhost:8023", "http://localhost:3000", "http://blog.test/start"]
    );
    let accounts = visitor.get("/password.html");
    accounts
        .assert_says("GitLab byteblaze hello1234 <blog> ada a&b")
        .assert_lacks("localhost:3000");
}

#[test]
fn notes_are_kept_as_typed_and_for_one_attempt() {
    for attempt in [visitor, standalone] {
        let (visitor, notes) = (attempt(), "\n  one </textarea>\ntwo ");
        visitor.post_in_background("/scratchpad.html", &[("notes", notes)]);
        let long = "x".repeat(50_001);
        visitor.post("/scratchpad.html", &[("notes", &long)]).assert_says("Not saved");
        assert_eq!(visitor.get("/scratchpad.html").all("(?s)autofocus>\n(.*)</textarea>"), [notes]);
        attempt().get("/scratchpad.html").assert_lacks("two");
    }
}

#[test]
fn results() {
    let visitor = visitor();
    for (expression, result) in [
        ("2 + 3 * 4 =", "14"),
        ("(2+3)×4−6÷4", "18.5"),
        ("10 - 2 - 3", "5"),
        ("0.1 + .2", "0.3"),
        ("100000.1 - 100000", "0.1"),
        ("$1,299.50 x 2", "2599"),
        ("80 * 15%", "12"),
        ("-2^2 + 2**3^2 + 2^-1", "508.5"),
        ("SQRT(9 + 16) + √4", "7"),
        ("2/3", "0.666666666667"),
        ("-0", "0"),
        ("123456789 * 1000001", "123456912456789"),
        ("1.5e20 * 2", "3e20"),
        (&format!("{}1{}", "(".repeat(249), ")".repeat(249)), "1"),
    ] {
        assert_eq!(calculate(&visitor, expression).all("<output.*>(.*)</output>"), [result]);
    }
    visitor.get("/calculator.html").assert_says("2 + 3 * 4 = 14");
    visitor.post("/calculator.html", &[("forget", "all")]).assert_lacks("= 14");
}

#[test]
fn a_bad_expression_is_kept_and_explained() {
    let visitor = visitor();
    for (expression, problem) in [
        ("", "Enter an expression."),
        ("1 / (2 - 2)", "divide by zero"),
        ("(1 + 2", "not finished"),
        ("1 2", "“2” doesn't belong"),
        ("1 + é", "“é” doesn't belong"),
        ("1,5 + 1", "“1,5” is not a number"),
        ("1.2.3", "not a number"),
        ("9^9^9", "too large"),
        ("sqrt(-1)", "no real result"),
        (&"(".repeat(501), "at most 500"),
    ] {
        calculate(&visitor, expression).assert_says(problem).assert_says(expression);
    }
}

#[test]
fn each_listed_account_signs_in() {
    let worlds: [(&[&'static dyn BuiltinSite], _, _); 4] = [
        (&[&Shop], "/sign-in", "email"),
        (&[&Shop, &Admin], "/sign-in", "login"),
        (&[&Forum], "/login", "login"),
        (&[&Code], "/sign-in", "login"),
    ];
    for (sites, path, field) in worlds {
        let visitor = World::generate(sites, 1).guest();
        Home.generate(&visitor.db.lock(), 1).unwrap();
        let [login, password] = ["login", "password"]
            .map(|it| visitor.text(&format!("SELECT {it} FROM _home_links ORDER BY rowid DESC")));
        visitor.post(path, &[(field, &login), ("password", &password)]);
        assert_eq!(visitor.text("SELECT count(account_id) FROM _sessions"), "1", "{login}");
    }
}
