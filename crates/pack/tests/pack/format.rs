use std::time::Duration;

use tiltyard_pack::{
    Command, Control, DatabaseKind, Image, LoginStep, Password, QuerySource, VolumeContent,
};

use crate::{FULL, SMALLEST, Shelf, full_with};

/// Its container, arguments and seconds.
fn gist(command: &Command) -> (&str, String, u64) {
    (&command.container, command.arguments.join("|"), command.deadline.as_secs())
}

#[test]
fn a_small_pack_gets_the_defaults() {
    let pack = Shelf::new().pack(SMALLEST);
    assert_eq!([&pack.name, &pack.site, &pack.title], ["notes"; 3]);
    assert_eq!((pack.warm, pack.disk_bytes, pack.read_only), (1, 0, false));
    assert_eq!(pack.ready.url, "http://notes.localhost:8100");
    assert_eq!(pack.ready.deadline, Duration::from_secs(120));
    assert!(matches!(&pack.web().0.image, Image::Pull { name } if name == "notes:1"));
    assert!(pack.tasks.is_none() && pack.login.is_none() && pack.fingerprint.is_none());
}

#[test]
fn containers_are_read_in_order() {
    let shelf = Shelf::new();
    let pack = shelf.pack(FULL);
    let [db, web] = &pack.containers[..] else { panic!("{:?}", pack.containers) };
    assert_eq!((pack.web().0.name.as_str(), pack.web().1), ("web", 8080));

    let Image::Build(build) = &db.image else { panic!("{:?}", db.image) };
    assert_eq!(build.bases, ["base:1", "debian:bookworm"]);
    assert_eq!(build.hint.as_deref(), Some("Make the base."));
    assert_eq!(db.command, ["mariadbd", "--port", "3306"]);
    assert_eq!(gist(db.ready.as_ref().unwrap()), ("db", "sh|-c|mariadb-admin ping".into(), 120));
    assert!(db.ready.as_ref().unwrap().retry);
    assert_eq!(gist(db.stop.as_ref().unwrap()), ("db", "mariadb-admin|shutdown".into(), 90));
    let volumes: Vec<_> = db.volumes.iter().map(|one| (one.path.as_str(), one.read_only)).collect();
    assert_eq!(volumes, [("/var/lib/mysql", false), ("/seed", true)]);
    let Some(VolumeContent::File(seed)) = &db.volumes[1].content else { panic!() };
    assert_eq!(seed.path, Some(shelf.0.path().join("notes/seed.txt")));

    let Image::Load { name, archive } = &web.image else { panic!("{:?}", web.image) };
    assert_eq!([name, &archive.file], ["notes:1", "notes.tar"]);
    assert_eq!(web.environment["BASE"], "http://notes.localhost:8100/app");
    assert_eq!(web.environment["DEBUG"], "false");
    assert_eq!(web.shared_memory_bytes, Some(256 << 20));
    let Some(VolumeContent::Archive { archive, folder }) = &web.volumes[0].content else {
        panic!()
    };
    assert_eq!((&*archive.file, archive.urls.len(), &**folder), ("maps.tar", 2, "europe"));
}

#[test]
fn commands_get_the_address_and_keep_other_braces() {
    let pack = Shelf::new().pack(FULL);
    let install = "sh|-c|install http://notes.localhost:8100 '{{Infobox}}'";
    assert_eq!(gist(&pack.setup[0]), ("web", install.into(), 20));
    assert_eq!((pack.setup[0].user.as_deref(), pack.setup[0].retry), (Some("www-data"), true));
    assert_eq!(gist(&pack.after_start[0]), ("db", "warm-up".into(), 300));
    assert_eq!(pack.ready.url, "http://notes.localhost:8100/app/home");
}

#[test]
fn a_login_keeps_its_slots_for_each_account() {
    let pack = Shelf::new().pack(FULL);
    assert!(matches!(&pack.accounts[0].password, Password::Written(it) if it == "open sesame"));
    assert!(matches!(&pack.accounts[1].password, Password::Variable(it) if it == "GRACE_PASSWORD"));
    let login = pack.login.unwrap();
    assert_eq!(login.page_url, "http://notes.localhost:8100/login");
    assert_eq!(login.confirm_url, "http://notes.localhost:8100/app/user/{{account}}");
    assert_eq!(login.confirm_text.as_deref(), Some("Hello {{account}}"));
    assert_eq!(login.logout.as_deref(), Some("/leave"));
    let steps = [
        LoginStep::Fill(Control::Label("Name".into()), "{{account}}".into()),
        LoginStep::Fill(Control::Placeholder("secret".into()), "{{password}}".into()),
        LoginStep::Click(Control::Css("#go".into())),
    ];
    assert_eq!(login.steps, steps);
}

#[test]
fn queries_know_their_parameters() {
    let pack = Shelf::new().pack(FULL);
    let database = pack.database.as_ref().unwrap();
    assert_eq!(database.kind, DatabaseKind::Mysql);
    assert_eq!(gist(&database.client), ("db", "mariadb|notes".into(), 30));
    assert_eq!(pack.queries["text"].parameters, ["title", "author"]);
    assert_eq!(pack.queries["uploads"].parameters, ["owner"]);
    let QuerySource::Run(list) = &pack.queries["uploads"].source else { panic!() };
    assert_eq!(gist(list), ("web", "sh|-c|ls /uploads/$TILTYARD_OWNER".into(), 30));
    assert_eq!(pack.fingerprint.as_deref(), Some("count"));
    assert_eq!(gist(&pack.proof.unwrap().change), ("web", "sh|-c|add-note".into(), 300));
}

#[test]
fn sizes_are_read_in_their_units() {
    let shelf = Shelf::new();
    let sizes = [("1.5 GB", 1_500_000_000), ("70gb", 70_000_000_000), ("2 GiB", 2 << 30)];
    for (written, bytes) in sizes.into_iter().chain([("3\u{a0}M", 3_000_000)]) {
        assert_eq!(shelf.pack(full_with("1.5 GB", written)).disk_bytes, bytes, "{written}");
    }
}

#[test]
fn a_pack_reads_the_same_however_it_was_saved() {
    let shelf = Shelf::new();
    let clean = format!("{:?}", shelf.pack(FULL));
    let marked = format!("\u{feff}{FULL}");
    let utf16: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let endings = ["\r\n", "\r"].map(|ending| FULL.replace('\n', ending).into_bytes());
    for saved in [utf16, marked.into_bytes()].into_iter().chain(endings) {
        assert_eq!(format!("{:?}", shelf.pack(saved)), clean);
    }
}

#[test]
fn a_pack_takes_what_it_lacks_from_the_one_it_extends() {
    let own = "extends = 'verified-shopping_admin'\nsetup = []\n\
               [query.users]\nsql = 'SELECT username FROM admin_user'\n\
               [[container]]\nname = 'mine'\nimage = { local = 'my-admin' }\nport = 80";
    let pack = Shelf::new().pack(own);
    assert_eq!([&pack.name, &pack.title, &pack.site], ["notes", "notes", "shopping_admin"]);
    assert_eq!(pack.address, "http://localhost:7780/admin");
    assert!(pack.setup.is_empty() && pack.description.is_empty());
    assert!(pack.queries.contains_key("users") && pack.queries.contains_key("cart"));
    assert_eq!(pack.database.unwrap().client.container, "mine");
}

#[test]
fn the_manuals_examples_are_packs() {
    let manual = include_str!("../../../../docs/packs.md");
    let blocks = manual.split("```toml").skip(1).filter_map(|rest| rest.split("```").next());
    let [whole, secrets, hosts, login, changes, effects, extending] = Vec::from_iter(blocks)[..]
    else {
        panic!("not seven")
    };
    let shelf = Shelf::new();
    let own = format!("address = 'http://localhost:1'\nready.contains = 'a'{hosts}{secrets}");
    assert_eq!((shelf.pack(&own).secrets().len(), shelf.pack(&own).hosts().outside.len()), (1, 1));
    shelf.pack(format!("{whole}{changes}{effects}"));
    assert_eq!(shelf.pack(format!("{whole}{login}")).accounts[0].name, "Ada");
    assert_eq!(shelf.pack(extending).site, "reddit");
}
