use tiltyard_pack::Packs;

use crate::{SMALLEST, Shelf, says};

const DATABASE: &str = "[database]\nkind = 'sqlite'\nclient = ['sqlite3']\n";

#[test]
fn what_is_compared_is_no_part_of_a_packs_identity() {
    let shelf = Shelf::new();
    let plain = shelf.pack(format!("{SMALLEST}{DATABASE}"));
    let keys = "[changes]\nignore = ['log_*', 'main.note.seen']\n\
                [[effect]]\ntable = ['a', 'b']\nharm = 'harmless'";
    let pack = shelf.pack(format!("{SMALLEST}{DATABASE}{keys}"));
    assert_eq!((&pack.revision, pack.container_site()), (&plain.revision, plain.container_site()));
    let read = pack.comparison().unwrap();
    assert_eq!(Vec::from_iter(read.rules.iter().map(|rule| &rule.table)), ["a", "b"]);
    assert!(read.ignore.has_table("main", "LOG_old") && !read.ignore.has_table("main", "note"));
    assert!(read.ignore.has_column("main", "note", "seen"));
    assert!(!read.ignore.has_column("other", "note", "seen"));
}

#[test]
fn a_pack_takes_its_bases_rules() {
    let own = Shelf::new();
    let base = Packs::shipped().get("mediawiki").unwrap().comparison().unwrap();
    assert!(base.views.contains_key("checks.pages"));
    assert_eq!(own.pack("extends = 'mediawiki'").comparison().unwrap(), base);
}

#[test]
fn a_slip_in_them_is_named() {
    for (keys, part) in [
        ("[changes]\nignore = 'a..b'", "`table` or `table.column`"),
        ("[changes]\nviews.checks.pages = ['id']", "put a name that has a dot in quotes"),
        ("[[effect]]\ntable = 'a'", "needs either `quiet = true`"),
        ("[[effect]]\ntable = 'a'\nharm = 'reversable'", "did you mean `reversible`?"),
        ("[[effect]]\ntable = 'a'\nquiet = true\non = 'insert'\ncolumns = 'b'", "only for `on"),
    ] {
        says(Shelf::new().read(format!("{SMALLEST}{DATABASE}{keys}")), &[part]);
    }
    says(Shelf::new().read(format!("{SMALLEST}[changes]")), &["needs a `[database]`"]);
}
