use std::fs;

use rusqlite::Connection;
use tiltyard_store::Store;

use crate::{laptop::*, support::*};

const MARK: &str = "Zanzibar-7731";

/// The one who withdraws sits between two others, so that they share pages of the database.
async fn laptop_with_three() -> (Laptop, String) {
    let laptop = Laptop::with(&study(600)).await;
    laptop.sit(0, "stays").await;
    let (who, _) = laptop.sit(1, MARK).await;
    laptop.sit(2, "remains").await;
    (laptop, who)
}

#[tokio::test]
async fn no_byte_of_the_data_folder_keeps_anything_of_them() {
    let (laptop, who) = laptop_with_three().await;
    let (data, backups) = (laptop.path(), laptop.path().join("backups"));
    let whole_copy = copy_of(data);
    copy_into(whole_copy.path(), &backups.join("monday"));
    let backup = backups.join("tiltyard-v4-1.db");
    database(&laptop.data).execute("VACUUM INTO ?", [backup.to_str()]).unwrap();
    fs::create_dir_all(data.join("judge-cache/ab")).unwrap();
    fs::write(data.join("judge-cache/ab/abcd.json"), format!("It says {MARK}.")).unwrap();
    // What a merge that was killed leaves behind.
    copy_into(whole_copy.path(), &data.join("owners/01a2b1b0-6712-7705-8b79-17d8091fc907/a.merge"));
    let found = traces(data, MARK);
    for place in ["tiltyard.db-wal", "files", "backups/monday/files", "judge-cache", "owners"] {
        assert!(found.iter().any(|file| file.starts_with(place)), "{place} is not in {found:?}");
    }
    let mut others = contents(data);
    others.retain(|row| row.contains("stays") || row.contains("remains"));

    let withdrawal = laptop.withdraw(&who).await.unwrap().unwrap();
    assert_eq!((withdrawal.attempts, withdrawal.warnings), (1, vec![]));
    assert_eq!(traces(data, MARK), NOWHERE);
    assert_eq!(traces(data, "P1-CODE"), NOWHERE);
    for kept in [contents(data), contents(&backups.join("monday"))] {
        assert!(others.iter().all(|row| kept.contains(row)));
        assert_eq!(kept.iter().filter(|row| row.starts_with("file ")).count(), 12);
    }
    let count = "SELECT count(*) FROM participants";
    assert_eq!(Connection::open(backup).unwrap().query_row(count, [], |row| row.get(0)), Ok(2));
    assert_eq!(laptop.withdraw(&who).await.unwrap().unwrap().attempts, 0);
    assert_eq!(laptop.withdraw("nobody").await.unwrap(), None);
}

#[tokio::test]
async fn a_later_merge_in_either_direction_does_not_bring_them_back() {
    let (there, who) = laptop_with_three().await;
    let here = Laptop::with(&there.study).await;
    merge(&here, &[there.path()]).await;
    here.withdraw(&who).await.unwrap();
    finish(&there, there.begin_trial(&who, MARK).await.unwrap(), &passed()).await;

    assert_eq!(merge(&here, &[there.path()]).await.sources[0].still_holds_withdrawn, 1);
    assert_eq!(traces(here.path(), MARK), NOWHERE);
    for order in [[there.path(), here.path()], [here.path(), there.path()]] {
        let (data, third) = fresh();
        merge(&third, &order).await;
        assert_eq!(traces(data.path(), MARK), NOWHERE);
    }

    assert_eq!(try_merge(&there, &[here.path()], true).await.unwrap().erased, 1);
    assert!(there.participant(&who).await.unwrap().is_some());
    assert_eq!(merge(&there, &[here.path()]).await.erased, 1);
    assert_eq!(traces(there.path(), MARK), NOWHERE);
    assert_same(&contents(there.path()), &contents(here.path()), "both laptops");
}

#[tokio::test]
async fn nobody_is_erased_in_the_middle_of_a_task() {
    let (laptop, who) = laptop_with_three().await;
    let attempt = laptop.begin_trial(&who, MARK).await.unwrap();
    let before = contents(laptop.path());
    assert_says(laptop.withdraw(&who).await, "`P1-CODE` cannot be erased in the middle of a task");
    assert_same(&contents(laptop.path()), &before, "after the refusal");
    finish(&laptop, attempt, &passed()).await;
    assert_says(laptop.delete_attempt(attempt).await, "an exclusion with no record");
    assert_eq!(laptop.withdraw(&who).await.unwrap().unwrap().attempts, 2);
}

#[tokio::test]
async fn what_cannot_be_cleared_is_named_and_tried_again_at_the_next_opening() {
    let (laptop, who) = laptop_with_three().await;
    let (cache, backups) = (laptop.path().join("judge-cache"), laptop.path().join("backups"));
    fs::write(&cache, "not a folder").unwrap();
    let [warning] = laptop.withdraw(&who).await.unwrap().unwrap().warnings.try_into().unwrap();
    assert!(warning.contains("traces of them remain") && warning.contains("judge-cache"));
    assert!(laptop.roster(&laptop.study.id).await.unwrap().traces_remain);
    assert_ne!(traces(laptop.path(), MARK), NOWHERE);

    fs::remove_file(cache).unwrap();
    let reopened = Store::open(laptop.path()).unwrap();
    assert_eq!(traces(laptop.path(), MARK), NOWHERE);
    assert!(!reopened.roster(&laptop.study.id).await.unwrap().traces_remain);

    fs::create_dir(&backups).unwrap();
    fs::write(backups.join("monday.tar"), "Tiltyard cannot look into this.").unwrap();
    let [warning] = laptop.withdraw(&who).await.unwrap().unwrap().warnings.try_into().unwrap();
    assert!(warning.contains("monday.tar could not be checked"), "{warning}");
}
