use tiltyard_pack::Image;
use tiltyard_scaffold::{ImageFacts, Plan, ready_text};

use crate::{Drafted, wishes};

#[test]
fn an_image_gives_its_port_volumes_and_variables() {
    let facts = ImageFacts {
        ports: vec![22, 443, 3000, 9100],
        volumes: vec!["/data".into()],
        environment: ["PATH=/bin", "THEME=dark \"blue\"", "ADMIN_PASSWORD=hunter2"]
            .map(String::from)
            .into(),
        ..ImageFacts::default()
    };
    let drafted = Drafted::of(Plan::of_image("notes:1", Some(&facts), &wishes()).unwrap());
    let (web, port) = drafted.pack.web();
    assert_eq!((port, &*web.volumes[0].path), (3000, "/data"));
    assert!(matches!(&web.image, Image::Local { name, .. } if name == "notes:1"));
    assert!(drafted.plan.toml().contains("# environment.THEME = 'dark \"blue\"'"));
    drafted.notes("also exposes 22, 443, 9100");
    drafted.lacks("hunter2");

    let unknown = Drafted::of(Plan::of_image("notes:1", None, &wishes()).unwrap());
    assert!(matches!(unknown.pack.web().0.image, Image::Pull { .. }));
    unknown.notes("`port = 80` is a guess");
}

#[test]
fn a_url_gives_a_pack_with_no_containers() {
    for (typed, address) in [
        (" localhost:3000/ ", "http://localhost:3000"),
        ("HTTPS://Notes.example/team/?tab=1#top", "https://notes.example/team"),
    ] {
        let pack = Drafted::of(Plan::of_url("notes", typed).unwrap()).pack;
        assert_eq!((pack.is_attached(), &*pack.address), (true, address));
    }
    for (name, typed, cause) in [
        ("notes", "ftp://notes.example", "not a web address"),
        ("notes", "http://ann:hunter2@notes.example", "user name or password"),
        ("My Notes", "notes.example", "such as `my-notes`"),
        ("../notes", "notes.example", "cannot be a pack's name"),
    ] {
        let problem = Plan::of_url(name, typed).err().unwrap().to_string();
        assert!(problem.contains(cause) && !problem.contains("hunter2"), "{problem}");
    }
}

#[test]
fn the_ready_text_is_one_that_stays() {
    for (first, second, wanted) in [
        ("<title>Notes &amp; lists</title>", None, Some("Notes &amp; lists")),
        ("<TITLE>(3) Inbox of the team</TITLE>", None, Some("Inbox of the team")),
        (
            "<title>Otters</title><h1>Quote of the day</h1>",
            Some("<h1>Quote of the day"),
            Some("Quote of the day"),
        ),
        ("<script>a > b.start()</script><div id=\"root\"></div>", None, Some("id=\"root\"")),
        ("It works", None, Some("It works")),
        ("12:30", None, None),
    ] {
        assert_eq!(ready_text(first, second.unwrap_or(first)).as_deref(), wanted, "{first}");
    }
}
