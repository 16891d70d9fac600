use crate::{FULL, Shelf, full_with};

#[test]
fn it_changes_with_what_a_snapshot_holds() {
    let shelf = Shelf::new();
    let mut seen = vec![shelf.pack(FULL).revision];
    let mut is_new = |text: &str, what: &str| {
        let revision = shelf.pack(text).revision;
        assert!(!seen.contains(&revision), "{what}");
        seen.push(revision);
    };
    for (old, new) in [
        (":8100", ":8101"),
        ("base:1", "base:2"),
        ("notes:1", "notes:2"),
        ("3306", "3307"),
        ("DEBUG = false", "DEBUG = true"),
        ("/var/lib/mysql/", "/var/lib/other"),
        ("read_only = true", "read_only = false"),
        ("maps.tar", "maps-2.tar"),
        ("europe", "asia"),
        ("install", "reinstall"),
        ("www-data", "root"),
        ("shutdown", "flush"),
        ("warm-up", "preload"),
    ] {
        is_new(&full_with(old, new), new);
    }
    for file in ["image/Dockerfile", "image/new.txt", "seed.txt"] {
        shelf.put(&format!("notes/{file}"), "other");
        is_new(FULL, file);
    }
}

#[test]
fn it_stays_for_all_else() {
    let revision = Shelf::new().pack(FULL).revision;
    let elsewhere = Shelf::new();
    elsewhere.put("notes/tasks/new.toml", "");
    for (old, new) in [
        ("title = \"Notes\"", "# A comment.\ntitle = 'Jottings'"),
        ("warm = 2", "warm = 3"),
        ("1.5 GB", "9 GB"),
        ("Make the base.", "Get it."),
        ("seconds = 20", "seconds = 200"),
        ("one.example", "mirror.example"),
        ("files.example", "mirror.example"),
        ("Welcome", "Hello"),
        ("open sesame", "other"),
        ("count(*)", "max(id)"),
        ("BASE = \"{{ address }}\", DEBUG = false", "DEBUG = false, BASE = '{{address}}'"),
    ] {
        assert_eq!(elsewhere.pack(full_with(old, new)).revision, revision, "{new}");
    }
}
