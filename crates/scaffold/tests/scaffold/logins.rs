use tiltyard_pack::{Control, LoginStep};
use tiltyard_scaffold::{Confirmation, Deed, LoginRecord, Node, Page, RecordedLogin, Visit};

const SITE: &str = "http://notes.test/app";

/// A node a line: its depth in spaces, and then `tag name=value …` or `"text`. Its id is its line.
fn page(url: &str, lines: &str) -> Page {
    let node = |(id, line): (u32, &str)| {
        let (depth, line) = ((line.len() - line.trim_start().len()) as u16, line.trim_start());
        let mut node = Node { depth, id: Some(id), ..Node::default() };
        if let Some(text) = line.strip_prefix('"') {
            return Node { text: text.into(), ..node };
        }
        let pairs = line.split(' ').filter_map(|pair| pair.split_once('='));
        node.attributes = pairs.map(|(name, value)| (name.into(), value.into())).collect();
        Node {
            tag: line.split(' ').next().unwrap().into(),
            is_shown: !line.ends_with("hidden"),
            ..node
        }
    };
    Page { url: url.into(), nodes: (0..).zip(lines.lines()).map(node).collect() }
}

#[test]
fn a_control_is_found_by_what_is_seen_or_else_by_steady_css() {
    let (label, css) = (|it: &str| Control::Label(it.into()), |it: &str| Control::Css(it.into()));
    for (lines, id, wanted) in [
        ("label for=u\n \"Email *\ninput id=u", 2, label("Email")),
        ("label\n \"Remember me\n input type=checkbox", 1, label("Remember me")),
        ("button\n span\n  \"Log in\na\n \"Log in", 1, label("Log in")),
        ("input type=submit value=Go", 0, label("Go")),
        ("input placeholder=Name name=n", 0, Control::Placeholder("Name".into())),
        (
            "input aria-label=Email name=user[email]\ninput aria-label=Email",
            0,
            css("input[name='user[email]']"),
        ),
        ("input aria-label=Email\ninput aria-label=Email hidden", 0, label("Email")),
        ("input id=:r1: type=password\ninput id=mui-4821", 0, css("input[type='password']")),
    ] {
        assert_eq!(page(SITE, lines).handle(id).unwrap().control, wanted, "{lines}");
    }
    assert_eq!(page(SITE, "p\n \"Welcome").handle(1), None);
}

/// Each deed is `PATH LABEL`, for a click, or that with `=text`, `*password` or `!` for Enter.
fn recorded(deeds: &[&str]) -> Result<RecordedLogin, String> {
    let mut record = LoginRecord::default();
    for deed in deeds {
        let (path, deed) = deed.split_once(' ').unwrap();
        let (label, what) = deed.split_at(deed.find(['=', '*', '!']).unwrap_or(deed.len()));
        let is_field = ["Team", "Name", "Password"].contains(&label);
        let tag = if is_field { "input" } else { "button" };
        let handle = page(SITE, &format!("{tag} aria-label={label}")).handle(0).unwrap();
        let deed = match what.split_at(what.len().min(1)) {
            ("", _) => Deed::Click,
            ("!", _) => Deed::Enter,
            (sign, text) => Deed::Type { text: text.into(), is_password: sign == "*" },
        };
        let url = if path.starts_with('/') { format!("{SITE}{path}") } else { path.into() };
        record.note(&url, handle, deed);
    }
    assert!(!record.in_words().concat().contains("hunter2"));
    record.login(SITE)
}

#[test]
fn a_login_leaves_out_slips_and_detours() {
    let usual = "/in Name={{account}} Password={{password}} Go";
    for (deeds, wanted) in [
        (
            &[
                "/ Enter",
                "/in Name",
                "/in Name=ann",
                "/in Password*hunter2",
                "/in Go",
                "/home Profile",
            ][..],
            usual,
        ),
        (
            &[
                "/in Name=an",
                "/in Password*x",
                "/in Go",
                "/in?failed Name=ann",
                "/in?failed Password*hunter2",
                "/in?failed Go",
            ],
            usual,
        ),
        (
            &["/in Name=hunter2", "/in Name=ann", "/in Password*hunter2", "/in Show", "/in Go"],
            usual,
        ),
        (
            &["/in Password*hunter2", "/in Name=ann", "/in Go"],
            "/in Password={{password}} Name={{account}} Go",
        ),
        (&["/in?p=hunter2 Name=ann", "/in?p=hunter2 Password*hunter2", "/in?p=hunter2 Go"], usual),
        (
            &["/ Open", "/ Name=ann", "/ Password*hunter2", "/ Password!"],
            "/ Open Name={{account}} Password={{password}} Password",
        ),
        (
            &["/in Team=red", "/in Name=ann", "/in Next", "/pw Password*hunter2", "/pw Go"],
            "/in Team=red Name={{account}} Next Password={{password}} Go",
        ),
        (
            &["/ Enter", "http://sso.test/ Name=ann", "http://sso.test/ Password*hunter2"],
            "/ Enter Name={{account}} Password={{password}}",
        ),
        (
            &["http://notes.test/sso Name=ann", "/pw Password*hunter2"],
            "{{origin}}/sso Name={{account}} Password={{password}}",
        ),
    ] {
        let login = recorded(deeds).unwrap();
        let words = login.steps.iter().map(|step| match step {
            LoginStep::Fill(Control::Label(label), text) => format!(" {label}={text}"),
            LoginStep::Click(Control::Label(label)) => format!(" {label}"),
            other => panic!("{other:?}"),
        });
        assert_eq!(login.page.clone() + &String::from_iter(words), wanted, "{deeds:?}");
        assert_eq!((login.account.as_deref(), &*login.password), (Some("ann"), "hunter2"));
    }
    assert!(recorded(&["/in Name=ann", "/in Go"]).err().unwrap().contains("No password"));
}

#[test]
fn a_confirmation_is_what_a_stranger_does_not_see() {
    let login = recorded(&["/in Name=ann", "/in Password*hunter2"]).unwrap();
    let seen = "p\n \"Hello, ann\na href=/app/bye?token=1\n \"Sign out\np\n \"3 notes\np\n \"Your notes\np hidden\n \"Unseen";
    let page = page(&format!("{SITE}/users/ann?code=1#access_token=2"), seen);
    let found = |url: &str, html: &str| {
        Confirmation::candidates(
            &page,
            &Visit { url: format!("{SITE}{url}"), html: html.into() },
            &login,
            SITE,
        )
    };
    for kept in ["/index.php?title=Special:Preferences", "/#/settings/password"] {
        let url = format!("{SITE}{kept}");
        assert_eq!(Page { url: url.clone(), nodes: Vec::new() }.confirming_url(&login), url);
    }
    let texts = |all: Vec<Confirmation>| {
        Vec::from_iter(all.into_iter().map(|it| it.contains.unwrap_or_default()))
    };
    let first = found("/in", "").remove(0);
    assert_eq!((&*first.page, first.logout.as_deref()), ("/users/{{account}}", Some("/app/bye")));
    assert_eq!(texts(found("/in", "")), ["{{account}}", "Sign out", "", "Your notes"]);
    assert_eq!(texts(found("/users/ann", "Hello, ann. Your notes")), ["Sign out"]);
    assert_eq!(found("/users/ann/", "Hello, ann. Your notes. Sign out"), []);
}
