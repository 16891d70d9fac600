use std::fs;

use tiltyard_store::Store;
use tokio::task::JoinSet;

use crate::support::*;

#[tokio::test]
async fn content_is_stored_once_and_erased_with_its_last_attempt() {
    let (data, store) = fresh();
    let (short, long) = (begin(&store, &start("a"), 1).await, begin(&store, &start("b"), 2).await);
    for id in [short, long] {
        finish(&store, id, &passed()).await;
    }
    assert_eq!(stored_files(&data).len(), 6);
    assert!(stored_files(&data).iter().all(|file| file.metadata().unwrap().len() < 400));

    store.delete_attempt(long).await.unwrap();
    assert_eq!(stored_files(&data).len(), 3);
    assert_eq!(store.tree(short, 0).await.unwrap(), detail(0).tree);
    assert_says(store.delete_attempt(long).await, "no attempt");

    store.delete_attempt(short).await.unwrap();
    assert_eq!(stored_files(&data).len(), 0);
    drop(store);
    for file in files_in(data.path()) {
        let text = String::from_utf8_lossy(&fs::read(&file).unwrap()).into_owned();
        for trace in [&short.to_string(), "Count the mugs", "seven", "Look first", "shop_cart"] {
            assert!(!text.contains(trace), "{trace} is in {file:?}");
        }
    }
}

#[tokio::test]
async fn a_deletion_never_takes_a_file_that_another_store_is_adding() {
    let data = tempfile::tempdir().unwrap();
    let mut workers = JoinSet::new();
    for _ in 0..4 {
        let path = data.path().to_owned();
        workers.spawn(async move {
            let store = tokio::task::spawn_blocking(move || Store::open(&path)).await;
            let store = store.unwrap().unwrap();
            for _ in 0..25 {
                let id = begin(&store, &start("mugs"), 1).await;
                finish(&store, id, &passed()).await;
                assert_eq!(store.screenshot(id, 0).await.unwrap(), detail(0).screenshot);
                store.delete_attempt(id).await.unwrap();
            }
        });
    }
    workers.join_all().await;
    assert_eq!(stored_files(&data).len(), 0);
}

#[tokio::test]
async fn a_damaged_file_is_reported_and_mended_when_its_content_comes_again() {
    let (data, store) = fresh();
    let id = begin(&store, &start("mugs"), 1).await;
    for file in stored_files(&data) {
        fs::write(file, "scribble").unwrap();
    }
    assert_says(store.screenshot(id, 0).await, "damaged");
    assert_says(store.tree(id, 0).await, "damaged");
    begin(&store, &start("mugs"), 1).await;
    assert_eq!(store.tree(id, 0).await.unwrap(), detail(0).tree);
}

#[tokio::test]
async fn a_database_cannot_name_a_file_outside_the_store() {
    let (data, store) = fresh();
    let id = begin(&store, &start("mugs"), 1).await;
    finish(&store, id, &passed()).await;
    let thesis = data.path().join("thesis.png");
    fs::write(&thesis, "precious").unwrap();
    database(&data).execute("UPDATE step_files SET file = '../thesis.png'", []).unwrap();
    assert_says(store.screenshot(id, 0).await, "not Tiltyard's");
    store.delete_attempt(id).await.unwrap();
    assert!(thesis.exists());
}

#[tokio::test]
async fn a_step_whose_files_cannot_be_written_is_not_acknowledged() {
    let (data, store) = fresh();
    let id = begin(&store, &start("mugs"), 0).await;
    let files = data.path().join("files");
    fs::remove_dir(&files).unwrap();
    assert_says(store.add_step(id, step(0), detail(0)).await, "free space");
    fs::create_dir(&files).unwrap();
    store.add_step(id, step(0), detail(0)).await.unwrap();
}
