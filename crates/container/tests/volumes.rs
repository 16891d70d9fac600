//! Volumes: saved in the snapshot, copied or shared, and filled from files.

use std::{fs, io::Write};

use flate2::{Compression, write::GzEncoder};
use tar::{Builder, EntryType, Header};
use tiltyard_container::ContainerError;

use crate::{
    docker::docker,
    rig::{Rig, assert_says, shell},
};

fn archive() -> Vec<u8> {
    let mut archive = Builder::new(Vec::new());
    let long = format!("./all/wanted/{}", "long".repeat(40));
    for (kind, path, content) in [
        (EntryType::Regular, "./all/wanted-not/other", "other"),
        (EntryType::Directory, "./all/wanted/", ""),
        (EntryType::Regular, &long, "tile"),
        (EntryType::Link, "./all/wanted/hard", &long),
        (EntryType::Symlink, "./all/wanted/soft", "hard"),
    ] {
        let mut header = Header::new_gnu();
        header.set_entry_type(kind);
        header.set_mode(0o710);
        header.set_uid(70);
        header.set_gid(71);
        header.set_size(if kind.is_file() { content.len() as u64 } else { 0 });
        match kind {
            EntryType::Link | EntryType::Symlink => archive.append_link(&mut header, path, content),
            _ => archive.append_data(&mut header, path, content.as_bytes()),
        }
        .unwrap();
    }
    archive.into_inner().unwrap()
}

#[tokio::test]
async fn a_copy_has_the_volumes_as_they_were_at_the_stop() {
    let Some(rig) = Rig::new().await else { return };
    let dockerfile = rig.guestbook.folder.join("image/Dockerfile");
    let more =
        "RUN mkdir /own && touch /own/kept /own/deleted\nVOLUME /own/ /data /data/inner /empty\n";
    fs::write(&dockerfile, fs::read_to_string(&dockerfile).unwrap() + more).unwrap();
    let listing = "find /own /data /empty | sort | xargs stat -c '%N %u:%g %a %h'";
    rig.add_setup(&format!(
        r#"run = """
cd /own && rm deleted && echo new > new && chown 70:71 new && chmod 4640 new && ln new hard &&
ln -s nowhere soft && mkfifo pipe && touch /data/inner/file && chown 5:6 /empty && chmod 1700 /empty &&
{listing} > /listing""""#
    ));
    let snapshot = rig.prepare().await;
    let copy = rig.docker.start(&snapshot).await.unwrap();

    let found = shell(&copy, "web", listing).await;
    assert_eq!(found, shell(&copy, "web", "cat /listing").await);
    for line in ["/own/new 70:71 4640 2", "/data 33:33 750", "/empty 5:6 1700", "/own/kept"] {
        assert!(found.contains(line), "{line} is not in {found}");
    }
    assert!(!found.contains("deleted"), "{found}");

    // Each has its labels: none is anonymous.
    let format = "--format={{range .Mounts}}{{println .Name}}{{end}}";
    let mounted = docker(&["inspect", format, &rig.container(&copy, "web")]);
    let labelled = rig.scope.held().volumes;
    assert!(mounted.lines().all(|name| labelled.iter().any(|one| one == name)), "{mounted}");
    assert_eq!(labelled.len(), 4);
    copy.remove().await;
    rig.scope.assert_no_copies();
}

#[tokio::test]
async fn volumes_are_filled_from_files_and_read_only_ones_are_shared() {
    let Some(rig) = Rig::new().await else { return };
    let mut zipped = GzEncoder::new(Vec::new(), Compression::fast());
    zipped.write_all(&archive()).unwrap();
    fs::write(rig.guestbook.folder.join("tiles.tar.gz"), zipped.finish().unwrap()).unwrap();
    fs::write(rig.guestbook.folder.join("tiles.tar"), archive()).unwrap();
    fs::write(rig.guestbook.folder.join("book.zim"), "book".repeat(1 << 20)).unwrap();
    rig.guestbook.edit(
        r#"["/data"]"#,
        r#"["/data", { path = "/www", read_only = true },
            { path = "/books", read_only = true, file = "book.zim" },
            { path = "/tiles", archive = "tiles.tar.gz", folder = "all/wanted" },
            { path = "/whole", read_only = true, archive = "tiles.tar" }]"#,
    );
    let snapshot = rig.prepare().await;
    let shared = rig.scope.held().volumes;
    assert_eq!(shared.len(), 3);
    let (one, other) =
        tokio::try_join!(rig.docker.start(&snapshot), rig.docker.start(&snapshot)).unwrap();
    assert_eq!(rig.scope.held().volumes.len(), 3 + 2 * 2);

    assert_eq!(shell(&one, "web", "wc -c < /books/book.zim").await, (4 << 20).to_string());
    assert!(shell(&one, "web", "! touch /books/new 2>&1").await.contains("Read-only"));
    assert_eq!(shell(&one, "web", "cat /whole/all/wanted-not/other").await, "other");
    let tiles = "stat -c '%u:%g %a' /tiles; ls /tiles | wc -l; cat /tiles/long* /tiles/soft";
    assert_eq!(shell(&one, "web", tiles).await, "70:71 710\n3\ntiletile");
    shell(&one, "web", "rm /tiles/*").await;
    assert_eq!(shell(&other, "web", "cat /tiles/hard").await, "tile");
    tokio::join!(one.remove(), other.remove());
    assert_eq!(rig.scope.held().volumes, shared);

    // As `docker volume prune` would. No copy may then start with an empty one.
    docker(&["volume", "rm", &shared[1]]);
    assert!(!rig.docker.holdings().await.unwrap().is_prepared(&snapshot.pack));
    let error = rig.docker.start(&snapshot).await.unwrap_err();
    assert!(matches!(error, ContainerError::MissingImage { .. }), "{error}");
}

#[tokio::test]
async fn a_bad_archive_makes_no_snapshot() {
    let Some(rig) = Rig::new().await else { return };
    let volumes =
        r#"["/data", { path = "/x", read_only = true, archive = "x.tar", folder = "all" }]"#;
    rig.guestbook.edit(r#"["/data"]"#, volumes);
    for (content, cause) in [
        (archive()[..514].to_vec(), "EOF"),
        (b"Plain words. ".repeat(99), "a tar file"),
        (Builder::new(Vec::new()).into_inner().unwrap(), "nothing under `all/`"),
    ] {
        fs::write(rig.guestbook.folder.join("x.tar"), content).unwrap();
        assert_says(&rig.try_prepare().await.unwrap_err(), &["x.tar", cause]);
    }
    rig.docker.shut_down().await;
    rig.scope.assert_no_copies();
}
