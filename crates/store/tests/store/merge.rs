use tiltyard_model::*;
use tiltyard_store::{HistoryFilter, Store, oversight::Exclusion, sessions::*};

use crate::{format::folder_of_version, laptop::*, support::*};

#[tokio::test]
async fn a_merge_copies_all_says_what_it_added_and_leaves_its_source_alone() {
    let there = Laptop::with(&study(600)).await;
    there.sit(0, "one").await;
    let before = bytes_of(there.path());
    let (data, here) = fresh();

    let tried = try_merge(&here, &[there.path()], true).await.unwrap();
    assert_eq!(contents(data.path()), [""; 0]);
    let report = merge(&here, &[there.path()]).await;
    assert_eq!(tried.sources, report.sources);
    let added = &report.sources[0];
    let counts = [added.studies, added.participants, added.attempts, added.rulings, added.notes];
    assert_eq!((counts, added.exclusions, added.files), ([1; 5], 1, 6));
    assert!(bytes_of(there.path()) == before);
    assert_same(&contents(data.path()), &contents(there.path()), "the copy");
}

#[tokio::test]
async fn a_running_attempt_is_interrupted_until_its_end_arrives() {
    let study = study(600);
    let (here, there) = (Laptop::with(&study).await, Laptop::with(&study).await);
    let who = there.admit(0).await.unwrap();
    let id = there.begin_trial(&who, "one").await.unwrap();
    assert_eq!(merge(&here, &[there.path()]).await.sources[0].still_running, 1);
    assert_eq!(here.trials_of(&who).await.unwrap()[0].outcome, Some(TrialEnding::Interrupted));
    here.add_note(id, remark("kept")).await.unwrap();

    merge(&there, &[here.path()]).await;
    assert_eq!(ending(&there, id).await, None);
    there.take_step(id, 1, "one").await;
    finish(&there, id, &passed()).await;
    assert_eq!(merge(&here, &[there.path()]).await.sources[0].updated_attempts, 1);
    assert_eq!(here.attempt(id).await.unwrap(), there.attempt(id).await.unwrap());
    assert_eq!(here.trials_of(&who).await.unwrap()[0].outcome, Some(TrialEnding::Answered));
    assert_eq!(here.notes(id).await.unwrap().len(), 1);
}

#[tokio::test]
async fn an_earlier_copy_takes_back_nothing_that_was_added_since() {
    let there = Laptop::with(&study(600)).await;
    let (who, id) = there.sit(0, "one").await;
    there.readmit(&who, &["count".into()], true).await.unwrap();
    let earlier = copy_of(there.path());
    there.readmit(&who, &["count".into(), "sum".into()], true).await.unwrap();
    there
        .save_trial_times(id, TrialTimes { active_ms: 4000, idle_ms: 5000, ..Default::default() })
        .await
        .unwrap();
    there.set_excluded(&who, Some(id), false, "It was sound.").await.unwrap();
    there.take_back_note(id, &there.notes(id).await.unwrap()[0].id).await.unwrap();

    for order in [[earlier.path(), there.path()], [there.path(), earlier.path()]] {
        let (data, here) = fresh();
        merge(&here, &order).await;
        assert_same(&contents(data.path()), &contents(there.path()), "the later state");
        let trial = &here.roster(&there.study.id).await.unwrap().participants[0].trials[0];
        assert_eq!((trial.active_ms, trial.idle_ms), (4000, 5000));
        assert!(trial.exclusions.len() == 2 && !Exclusion::stands(&trial.exclusions));
    }
}

#[tokio::test]
async fn one_code_on_two_laptops_is_kept_and_flagged() {
    let study = study(600);
    let (here, there) = (Laptop::with(&study).await, Laptop::with(&study).await);
    let (first, second) = (here.sit(3, "one").await.0, there.sit(3, "two").await.0);
    there.sit(4, "three").await;
    let [shared] = merge(&here, &[there.path()]).await.shared_codes.try_into().unwrap();
    assert_eq!((&*shared.code, shared.participants), ("P3-CODE", vec![first.clone(), second]));
    assert_eq!(here.history(&HistoryFilter::default()).await.unwrap().len(), 3);

    here.withdraw(&first).await.unwrap();
    let [shared] = merge(&here, &[there.path()]).await.shared_codes.try_into().unwrap();
    assert_eq!((shared.participants.len(), shared.withdrawn), (1, 1));
}

#[tokio::test]
async fn one_protocol_that_was_created_twice_is_one_study() {
    let (first, second) = (Laptop::with(&study(600)).await, Laptop::with(&study(600)).await);
    first.sit(0, "one").await;
    second.sit(1, "two").await;
    second.withdraw(&second.sit(2, "three").await.0).await.unwrap();
    let second_before = copy_of(second.path());

    merge(&second, &[first.path()]).await;
    merge(&first, &[second_before.path()]).await;
    assert_same(&contents(first.path()), &contents(second.path()), "either direction");
    let roster = second.roster(&first.study.id).await.unwrap();
    assert_eq!((roster.participants.len(), roster.withdrawals.len()), (2, 1));
}

#[tokio::test]
async fn a_table_that_has_grown_replaces_its_earlier_form_in_either_order() {
    let (earlier, later) = (Laptop::with(&study(600)).await, Laptop::with(&study(600)).await);
    earlier.import("two", "results.csv", &["mugs", "cups"]).await;
    earlier.import("unrelated", "results.csv", &["pots"]).await;
    later.import("three", "results.csv", &["mugs", "cups", "jugs"]).await;
    for order in [[earlier.path(), later.path()], [later.path(), earlier.path()]] {
        let (_data, here) = fresh();
        merge(&here, &order).await;
        let mut ids = Vec::from_iter(here.imports().await.unwrap().into_iter().map(|it| it.id));
        ids.sort();
        assert_eq!(ids, ["three", "unrelated"]);
        assert!(merge(&here, &order).await.sources.iter().all(|source| !source.changed));
    }
}

#[tokio::test]
async fn a_grown_table_is_known_under_each_of_its_names() {
    let mut laptops = Vec::new();
    let tasks = ["mugs", "cups", "jugs"];
    for (id, name, rows) in [("two", "x.csv", 2), ("three", "x.csv", 3), ("three", "final.csv", 3)]
    {
        let laptop = Laptop::with(&study(600)).await;
        laptop.import(id, name, &tasks[..rows]).await;
        laptops.push(laptop);
    }
    for order in [[0, 1, 2], [0, 2, 1], [2, 0, 1], [1, 2, 0]] {
        let (_data, here) = fresh();
        merge(&here, &order.map(|at| laptops[at].path())).await;
        let ids = Vec::from_iter(here.imports().await.unwrap().into_iter().map(|it| it.id));
        assert_eq!(ids, ["three"], "{order:?}");
    }
}

#[tokio::test]
async fn older_formats_merge_as_they_would_open_and_stay_as_they_are() {
    for version in 1..=4 {
        let (old, opened) = (folder_of_version(version), folder_of_version(version));
        let (before, opened) =
            (bytes_of(old.path()), (Store::open(opened.path()).unwrap(), opened));
        let (_data, here) = fresh();
        assert_eq!(merge(&here, &[old.path()]).await.sources[0].format, version);
        assert!(bytes_of(old.path()) == before);

        let history = here.history(&HistoryFilter::default()).await.unwrap();
        assert_eq!(history, opened.0.history(&HistoryFilter::default()).await.unwrap());
        let oldest = history.last().unwrap().id;
        assert_eq!(here.verdicts(oldest).await.unwrap(), opened.0.verdicts(oldest).await.unwrap());
        assert_eq!(here.tree(oldest, 0).await.unwrap(), opened.0.tree(oldest, 0).await.unwrap());
        assert_eq!(here.rulings(oldest).await.unwrap().len(), usize::from(version >= 3));
    }
}

#[tokio::test]
async fn a_snapshot_of_one_study_has_no_byte_of_anything_else() {
    let mut there = Laptop::with(&study(600)).await;
    let (wanted, kept) = (there.study.clone(), there.sit(0, "wanted").await.1);
    there.study = study(60);
    there.study.name = "Cups".into();
    there.save_study(&there.study).await.unwrap();
    there.sit(1, "UNRELATED").await;
    let agent = ActorName { name: "UNRELATED".into(), kind: ActorKind::Agent };
    there.open_run(&agent, &wanted.suite).await.unwrap();
    begin(&there, &AttemptStart { actor: agent, ..start("UNRELATED") }, 1).await;

    let snapshot = there.snapshot(Some(&wanted.id)).await.unwrap();
    assert_eq!((snapshot.participants, snapshot.attempts, snapshot.files.len()), (1, 1, 6));
    let carried = copy_of(snapshot.database.parent().unwrap());
    assert_eq!(traces(carried.path(), "UNRELATED"), NOWHERE);
    copy_into(&there.path().join("files"), &carried.path().join("files"));
    let (_data, here) = fresh();
    merge(&here, &[carried.path()]).await;
    assert_eq!(here.attempt(kept).await.unwrap(), there.attempt(kept).await.unwrap());
    assert_eq!(there.snapshot(None).await.unwrap().attempts, 3);
}
