//! Secrets, other hosts, and packs with no containers.

use tiltyard_pack::fill_secrets;

use crate::{SMALLEST, Shelf, says};

const ATTACHED: &str =
    "attached = true\naddress = 'https://notes.example/team/'\nready.contains = 'N'\n";

#[test]
fn only_a_declared_secret_is_a_slot() {
    let shelf = Shelf::new();
    let own = "environment.URL = 'db://a:{{ PW }}@{{OTHER}}'\n";
    let plain = shelf.pack(format!("{SMALLEST}{own}"));
    assert_eq!(plain.containers[0].environment["URL"], "db://a:{{ PW }}@{{OTHER}}");
    assert!(plain.secrets().is_empty());

    let pack = shelf.pack(format!("secrets = ['PW']\n{SMALLEST}{own}"));
    let filled =
        fill_secrets::<()>(&pack.containers[0].environment["URL"], |_| Ok("{{PW}}$".into()));
    assert_eq!(filled.unwrap(), "db://a:{{PW}}$@{{OTHER}}");
    assert_eq!(Vec::from_iter(pack.secrets()), ["PW"]);
}

#[test]
fn hosts_are_read_and_leave_the_revision_alone() {
    let shelf = Shelf::new();
    let before = shelf.pack(SMALLEST).revision;
    let pack = shelf
        .pack(format!("hosts = ['HTTPS://cdn.example:443/']\naliases = 'http://b'\n{SMALLEST}"));
    let hosts = pack.hosts();
    assert_eq!(
        [hosts.outside[0].as_str(), hosts.aliases[0].as_str()],
        ["https://cdn.example/", "http://b/"]
    );
    assert_eq!(pack.revision, before);

    let attached = shelf.pack(ATTACHED);
    assert_eq!((attached.is_attached(), &*attached.address), (true, "https://notes.example/team"));
}

#[test]
fn what_would_reach_too_far_is_refused() {
    let shelf = Shelf::new();
    for (text, cause) in [
        (format!("hosts = ['cdn.example']\n{SMALLEST}"), "one host with its scheme"),
        (format!("hosts = ['https://*.example']\n{SMALLEST}"), "one host with its scheme"),
        (format!("hosts = ['https://cdn.example/lib']\n{SMALLEST}"), "one host with its scheme"),
        (format!("hosts = ['http://a']\naliases = ['http://a']\n{SMALLEST}"), "twice"),
        (format!("aliases = ['https://a']\n{SMALLEST}"), "must start with `http://`"),
        (format!("secrets = ['TILTYARD_MODEL_KEY']\n{SMALLEST}"), "Tiltyard's own"),
        (format!("secrets = ['PW']\n{SMALLEST}command = 'run {{{{PW}}}}'"), "a shell would act on"),
        (format!("secrets = ['OPENAI_API_KEY']\n{SMALLEST}"), "`APP_OPENAI_API_KEY`"),
        (format!("{ATTACHED}account.password_from = 'ANTHROPIC_API_KEY'"), "a model's key"),
        (format!("attached = true\n{SMALLEST}"), "needs containers"),
        (format!("{ATTACHED}setup = {{ run = 'reset' }}"), "needs containers"),
        (ATTACHED.replace("//", "//ann:pw@"), "no user, password or query"),
    ] {
        says(shelf.read(text), &[cause]);
    }
}
