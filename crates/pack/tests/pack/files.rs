use std::fs;

use tiltyard_pack::{BuildFile, Image, Pack};

use crate::{FULL, Shelf, full_with, says};

fn context(pack: &Pack) -> Vec<BuildFile> {
    let Image::Build(build) = &pack.containers[0].image else { panic!("it is not built") };
    build.context.to_vec()
}

#[test]
fn scripts_can_run_wherever_they_were_saved() {
    let shelf = Shelf::new();
    shelf.put("notes/image/bin/start", "\u{feff}#!/bin/sh\r\nexec httpd\r\n");
    shelf.put("notes/image/bin/httpd", b"\x7fELF\r\n");
    shelf.put("notes/image/page.txt", "one\r\n");
    shelf.put("notes/image/.DS_Store", "litter");
    let files = context(&shelf.pack(FULL));
    let files: Vec<_> = files.iter().map(|it| (&*it.path, &*it.bytes, it.executable)).collect();
    let wanted: [(_, &[u8], _); 4] = [
        ("Dockerfile", b"ARG BASE\nFROM $BASE\n", false),
        ("bin/httpd", b"\x7fELF\r\n", true),
        ("bin/start", b"#!/bin/sh\nexec httpd\n", true),
        ("page.txt", b"one\r\n", false),
    ];
    assert_eq!(files, wanted);
}

#[test]
fn a_build_folder_is_there_and_of_a_limited_size() {
    let shelf = Shelf::new();
    says(shelf.read(full_with("\"image\"", "'imag'")), &["line 11", "cannot be read"]);
    shelf.put("notes/bare/readme", "");
    says(shelf.read(full_with("\"image\"", "'bare'")), &["has no `Dockerfile`"]);
    let large = fs::File::create(shelf.put("notes/image/large", "")).unwrap();
    large.set_len(65 << 20).unwrap();
    says(shelf.read(FULL), &["more than 64 MB"]);
}

#[test]
fn a_pack_in_a_single_file_cannot_use_its_neighbours() {
    let shelf = Shelf::new();
    says(Pack::read(&shelf.put("notes/alone.toml", FULL)), &["2 problems", "`NAME/pack.toml`"]);
}

#[test]
fn an_image_archive_may_be_anywhere_and_need_not_be_there() {
    let shelf = Shelf::new();
    let pack = shelf.pack(full_with("https://files.example/notes.tar", "../archives/my notes.tar"));
    let Image::Load { archive, .. } = &pack.containers[1].image else { panic!() };
    assert_eq!(archive.path, Some(shelf.0.path().join("notes/../archives/my notes.tar")));
}

#[cfg(unix)]
#[test]
fn links_cannot_lead_out_of_the_pack() {
    use std::os::unix::fs::symlink;

    let shelf = Shelf::new();
    let outside = shelf.put("private/Dockerfile", "FROM scratch");
    let own = shelf.0.path().join("notes");
    symlink(outside.parent().unwrap(), own.join("linked")).unwrap();
    says(shelf.read(full_with("\"image\"", "'linked'")), &["`linked` is a link"]);
    says(shelf.read(full_with("seed.txt", "linked/Dockerfile")), &["is a link"]);
    symlink(&outside, own.join("image/borrowed")).unwrap();
    says(shelf.read(FULL), &["`borrowed` is a link"]);
}
