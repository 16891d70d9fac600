use tiltyard_pack::{Pack, Packs};

use crate::{SMALLEST, Shelf, says};

#[test]
fn no_shipped_pack_is_broken() {
    let shipped = Packs::shipped();
    let broken: Vec<_> = shipped.broken.iter().map(|(_, problems)| problems.to_string()).collect();
    assert!(broken.is_empty(), "{}", broken.join("\n"));
    assert!(shipped.packs.iter().all(|pack| pack.path.is_none()));
    assert!(shipped.packs.is_sorted_by_key(|pack| &pack.name));
}

#[test]
fn a_missing_folder_leaves_the_shipped_packs() {
    let packs = Packs::read(&Shelf::new().0.path().join("absent"));
    assert_eq!(packs.packs.len(), Packs::shipped().packs.len());
    assert_eq!(packs.broken.len(), Packs::shipped().broken.len());
    says(packs.get("gitlba"), &["unknown pack `gitlba`", "did you mean `gitlab`?"]);
}

#[test]
fn a_users_pack_replaces_a_shipped_one_even_if_it_is_broken() {
    let shelf = Shelf::new();
    let path = shelf.put("reddit.toml", SMALLEST);
    shelf.put("gitlab/pack.toml", "address = 3");
    shelf.put("notes/pack.toml", SMALLEST);
    shelf.put("._notes.toml", "litter");
    shelf.put("readme.txt", "not a pack");
    let packs = Packs::read(shelf.0.path());
    assert_eq!(packs.get("reddit").unwrap().path, Some(path));
    assert_eq!(packs.get("notes").unwrap().site, "notes");
    says(packs.get("gitlab"), &["pack.toml, line 1"]);
    assert!(packs.packs.iter().all(|pack| pack.name != "gitlab"));
    assert_eq!(packs.broken.len(), Packs::shipped().broken.len() + 1);
}

#[test]
fn a_pack_has_one_clear_name() {
    let shelf = Shelf::new();
    for path in ["notes.toml", "notes/pack.toml", "My Site.toml", "pack.toml"] {
        shelf.put(path, SMALLEST);
    }
    let packs = Packs::read(shelf.0.path());
    says(packs.get("notes"), &["two packs named `notes`"]);
    says(packs.get("My Site"), &["cannot be a pack's name", "small letters"]);
    says(packs.get("pack"), &["does not tell the pack's name"]);
    for path in ["notes", "notes/", "notes/image/..", "notes/./pack.toml"] {
        assert_eq!(Pack::read(&shelf.0.path().join(path)).unwrap().name, "notes", "{path}");
    }
}
