use std::path::Path;

use tiltyard_pack::{Control, LoginStep, Pack, Packs, Password};
use tiltyard_scaffold::{Confirmation, PackText, with_attached};
use tiltyard_task::reading::TextFile;

const PACK: &str = r#"# Our notes.
attached = true
address = "http://localhost:3000" # the test instance

# It must be up.
[ready]
contains = "Notes"
"#;

#[track_caller]
fn read(name: &str, text: &PackText) -> Pack {
    let file = TextFile::decode(name.into(), text.text().as_bytes()).unwrap();
    Pack::read_as(Path::new(&format!("/packs/{name}.toml")), &file)
        .unwrap_or_else(|why| panic!("{why}\n{}", file.text))
}

fn log_in(text: &mut PackText, pack: &Pack, account: &str) {
    let steps = [LoginStep::Fill(Control::Css("input[name='p']".into()), "{{password}}".into())];
    let confirmation =
        Confirmation { page: "/me".into(), contains: Some("Say \"hi\"".into()), logout: None };
    text.set_account(pack, account, "NOTES_PASSWORD");
    text.set_login("/in", &steps, &confirmation);
}

#[test]
fn a_host_joins_its_list_in_the_lists_own_layout() {
    for (before, after) in [
        ("a = 1 # one\n\n[t]\n", "a = 1 # one\nhosts = [\"http://b\"]\n\n[t]\n"),
        ("hosts = 'http://a' # why\n", "hosts = ['http://a', \"http://b\"] # why\n"),
        (
            "hosts = [\n  'http://a', # fonts\n]\n",
            "hosts = [\n  'http://a', # fonts\n  \"http://b\",\n]\n",
        ),
    ] {
        let mut text = PackText::parse(before).unwrap();
        text.add_origin("hosts", "http://b");
        assert_eq!(text.text(), after);
    }
    let mut text = PackText::parse("hosts = ['http://a', 'http://b'] # why\n").unwrap();
    text.remove_origin("hosts", |origin| origin == "http://a");
    assert_eq!(text.text(), "hosts = ['http://b'] # why\n");
}

#[test]
fn attaching_keeps_the_settings_comments() {
    for (before, after) in [
        ("", "[sites]\nb = \"http://b\"\n"),
        (
            "[sites] # Ours.\na = 'x'\n\n[resets]\n",
            "[sites] # Ours.\na = 'x'\nb = \"http://b\"\n\n[resets]\n",
        ),
    ] {
        assert_eq!(with_attached(before, "b", "http://b").unwrap(), after);
    }
}

#[test]
fn a_login_is_added_and_replaced_with_the_comments_kept() {
    let mut text = PackText::parse(PACK).unwrap();
    let pack = read("notes", &text);
    log_in(&mut text, &pack, "ann");
    let added = r#"
[[account]]
name = "ann"
password_from = "NOTES_PASSWORD"

[login]
page = "/in"
steps = [
  { fill = { css = "input[name='p']" }, with = "{{password}}" },
]
confirm = { page = "/me", contains = 'Say "hi"' }
"#;
    assert_eq!(text.text(), format!("{PACK}{added}"));

    let old = "\n# The owner.\n[[account]]\nname = 'ann'\n# Changed monthly.\npassword = 'old' # ask Bo\n\n# By hand.\n[login]\n# Not /.\npage = '/old' # sic\nsteps = [{ click = { label = 'Go' } }]\nconfirm = { page = '/' }\n\n# The end.\n";
    let mut text = PackText::parse(&format!("{PACK}{old}")).unwrap();
    let pack = read("notes", &text);
    log_in(&mut text, &pack, "ann");
    let comments = |text: &str| {
        Vec::from_iter(text.lines().filter_map(|it| Some(it.split_once('#')?.1.to_owned())))
    };
    assert_eq!(comments(&text.text()), comments(&format!("{PACK}{old}")));
    assert!(
        matches!(&read("notes", &text).accounts[..], [one] if matches!(one.password, Password::Variable(_)))
    );
}

#[test]
fn a_shipped_pack_is_extended_with_nothing_lost() {
    for shipped in &Packs::shipped().packs {
        let mut text = PackText::extending(shipped);
        log_in(&mut text, shipped, "newcomer");
        text.add_origin("hosts", "https://cdn.example");
        let own = read(&shipped.name, &text);
        assert_eq!(
            (&own.revision, &own.site, &own.title),
            (&shipped.revision, &shipped.site, &shipped.title)
        );
        assert_eq!(own.accounts.len(), shipped.accounts.len() + 1);
        assert_eq!(own.tasks.is_some(), shipped.tasks.is_some(), "{}", own.name);
    }
}
