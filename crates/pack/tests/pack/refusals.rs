use crate::{FULL, SMALLEST, Shelf, full_with, says};

/// Each case is a text in the full pack, what replaces it, and a part of the one problem.
fn refuses(cases: &[(&str, &str, &str)]) {
    let shelf = Shelf::new();
    for (old, new, part) in cases {
        let Err(problems) = shelf.read(full_with(old, new)) else { panic!("{new:?} was read") };
        assert!(problems.to_string().contains(part), "{part:?} is not in:\n{problems}");
        assert_eq!(problems.0.len(), 1, "{problems}");
    }
}

#[test]
fn every_problem_is_told_at_once_with_its_line() {
    let text = full_with("warm = 2", "wram = 2")
        .replace("port = 8080", "port = 0")
        .replace("query = \"count\"", "query = \"cuont\"");
    let problems = Shelf::new().read(text).unwrap_err();
    let lines: Vec<_> = problems.0.iter().map(|problem| problem.place.line.unwrap()).collect();
    assert_eq!(lines, [5, 23, FULL.lines().count()]);
    let parts = ["pack.toml", "did you mean `warm`?", "container[1].port", "did you mean `count`?"];
    says::<()>(Err(problems), &parts);
}

#[test]
fn a_file_that_is_no_pack_says_so() {
    let shelf = Shelf::new();
    says(shelf.read("# nothing yet"), &["is empty"]);
    says(shelf.read("title = “Notes”"), &["line 1", "curly quotes"]);
    says(shelf.read(b"\x1f\x8b\x08\x00\xff"), &["is not UTF-8"]);
    says(shelf.read("title = 'Notes'"), &["`address`: is missing", "`container`: is missing"]);
    says(shelf.read("extends = 'shoping'"), &["line 1", "did you mean `shopping`?"]);
}

#[test]
fn nothing_reaches_the_host() {
    refuses(&[
        ("port = 8080", "port = 8080\nprivileged = true", "unknown key `privileged`"),
        ("port = 8080", "port = 8080\nnetwork = 'host'", "unknown key `network`"),
        ("\"/var/lib/mysql/\"", "'/home:/data'", "cannot mount this machine's folders"),
        ("\"/var/lib/mysql/\"", "'/'", "a folder in the container"),
        ("\"/var/lib/mysql/\"", "'data'", "a folder in the container"),
        ("\"seed.txt\"", "'../other/seed.txt'", "inside the pack's folder"),
        ("\"seed.txt\"", "'/srv/seed.txt'", "inside the pack's folder"),
        ("build = \"image\"", "build = '..'", "inside the pack's folder"),
        ("build = \"image\"", "build = '.'", "inside the pack's folder"),
        ("build = \"image\"", r"build = 'C:\images'", "inside the pack's folder"),
        ("\"maps.tar\"", "'../maps.tar'", "a plain file name"),
        ("\"./europe/\"", "'../up'", "a folder in the archive"),
        ("https://one.example/a", "file:///srv/a", "an `http` or `https` URL"),
        ("{{origin}}/login", "http://other.example/login", "a path under the address"),
        ("{{origin}}/login", "{{origin}}@other.example/", "a path under the address"),
    ]);
}

#[test]
fn an_address_is_plain_and_on_this_machine() {
    let shelf = Shelf::new();
    let with = |address| shelf.read(SMALLEST.replace("http://notes.localhost:8100", address));
    for address in [
        "notes.localhost:8100",
        "https://notes.localhost",
        "http://notes.example",
        "http://localhost.example",
        "http://ada@localhost",
        "http://localhost:0",
        "http://localhost/?page=1",
        "http://localhost/$(date)",
    ] {
        says(with(address), &["line 1", "must be a plain `http` URL"]);
    }
    assert_eq!(with(" HTTP://LocalHost:81/ ").unwrap().address, "http://localhost:81");
}

#[test]
fn names_refer_to_something_and_are_not_repeated() {
    refuses(&[
        ("container = \"db\"\nrun", "container = 'dbb'\nrun", "did you mean `db`?"),
        ("fingerprint = \"count\"", "fingerprint = 'text'", "which needs `title`"),
        ("warm = 2", "read_only = true", "is of no use"),
        ("name = \"web\"", "name = 'db'", "`db` is there twice"),
        ("name = \"web\"", "name = 'My Web'", "small letters and digits"),
        ("name = \"Grace\"", "name = 'Ada'", "`Ada` is there twice"),
        ("path = \"/seed\"", "path = '/var/lib/mysql'", "is there twice"),
        ("[\"owner\"]", "['owner', 'Owner']", "is there twice"),
        ("port = 8080", "", "0 containers have a `port`"),
        ("stop_seconds = 90", "port = 3306", "2 containers have a `port`"),
        ("install {{origin}}", "install {{orign}}", "did you mean `origin`?"),
        ("{{password}}", "{{pasword}}", "did you mean `password`?"),
        ("/user/{{account}}", "/user/{{password}}", "unknown slot `password`"),
    ]);
    let shelf = Shelf::new();
    says(shelf.read(format!("{SMALLEST}[[account]]\nname = 'A'\npassword = 'b'")), &["`[login]`"]);
    says(shelf.read(format!("{SMALLEST}[query.all]\nsql = 'SELECT 1'")), &["`[database]`"]);
}

#[test]
fn two_downloads_share_a_name_only_if_they_are_one_file() {
    let shelf = Shelf::new();
    let with = |one: &str, other: &str| {
        let volumes = format!("{{ path = '/a', file = {one} }}, {{ path = '/b', file = {other} }}");
        shelf.read(format!("{SMALLEST}volumes = [{volumes}]"))
    };
    let (old, new) = ("'https://files.example/1/seed.db'", "'https://files.example/2/seed.db'");
    let hashed = |url, digit: &str| format!("{{ urls = {url}, sha256 = '{}' }}", digit.repeat(64));
    says(with(old, new), &["`seed.db` is also the name of another download"]);
    says(with(&hashed(old, "1"), &hashed(old, "2")), &["another download"]);
    for other in [old, "{ file = 'seed.db' }", &format!("{{ urls = {new}, file = 'new.db' }}")] {
        with(old, other).unwrap();
    }
    with(&hashed(old, "1"), &hashed(new, "1")).unwrap();
}

#[test]
fn values_have_their_form() {
    refuses(&[
        ("\"1.5 GB\"", "70", "a size such as"),
        ("\"1.5 GB\"", "'1,5 GB'", "a size such as"),
        ("warm = 2", "warm = 1000", "from 0 to 64"),
        ("seconds = 45", "seconds = 0", "from 1 to 86400"),
        ("contains = \"Welcome\"", "contains = ' '", "must not be empty"),
        ("DEBUG = false", "VERSION = 1.10", "text in quotes"),
        ("DEBUG = false", "'A=B' = 'c'", "environment variable"),
        ("[\"warm-up\"]", "[]", "must not be empty"),
        ("[\"warm-up\"]", "\"a\\u0000b\"", "NUL"),
        ("\"notes:1\"", "'Notes 1'", "an image's name"),
        ("/notes.tar", "/", "does not end in a plain file name"),
        ("file = \"maps.tar\"", "sha256 = 'abc'", "64 hexadecimal digits"),
        ("[\"mariadb\", \"notes\"]", "'mariadb notes'", "must be a list"),
        ("kind = \"mysql\"", "kind = 'postgres'", "did you mean `postgresql`?"),
        ("{ css = \"#go\" }", "'#go'", "{ label"),
        ("password = \"open sesame\"", "", "one of `password`, `password_from`"),
    ]);
}
