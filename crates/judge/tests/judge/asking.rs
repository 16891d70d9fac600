//! What is sent, what is spared, and what happens when the model is not there.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use futures_util::future::join_all;
use tempfile::TempDir;
use tiltyard_model::Judge;

use crate::{
    caching, judge, judge_of,
    mock::{Canned, Mock},
    question, reason,
};

fn entries(cache: &Path) -> Vec<PathBuf> {
    let list = |folder: &Path| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    list(cache).flat_map(|folder| list(&folder).collect::<Vec<_>>()).collect()
}

#[tokio::test]
async fn a_reply_is_kept_for_the_same_content_only() {
    let start = || Mock::start(|request| request.rule(true));
    let (mock, other, cache) = (start(), start(), TempDir::new().unwrap());
    let near = question("2000 m");
    for _ in 0..2 {
        assert_eq!(caching(&mock, cache.path()).accepts(&near).await, Ok(true));
    }
    assert_eq!(mock.count(), 1);

    let varied = [
        ("large", mock.url.clone(), 2048, near.clone()),
        ("small", other.url.clone(), 2048, near.clone()),
        ("small", format!("{}/v1/messages", mock.url), 2048, near.clone()),
        ("small", mock.url.clone(), 99, near.clone()),
        ("small", mock.url.clone(), 2048, question("2001 m")),
        ("small", mock.url.clone(), 2048, reason("2000 m")),
    ];
    for (model, url, max_tokens, question) in &varied {
        let judge = judge_of(model, url, |setup| {
            (setup.cache, setup.max_tokens) = (Some(cache.path().into()), *max_tokens);
        });
        assert_eq!(judge.accepts(question).await, Ok(true));
    }
    assert_eq!(mock.count() + other.count(), 1 + varied.len());
}

#[tokio::test]
async fn a_damaged_entry_is_asked_again_and_mended() {
    let (mock, cache) = (Mock::start(|request| request.rule(false)), TempDir::new().unwrap());
    let judge = caching(&mock, cache.path());
    judge.accepts(&question("9 km")).await.unwrap();
    let entry = &entries(cache.path())[0];
    let whole = fs::read_to_string(entry).unwrap();
    for (damage, sent) in ["", &whole[..20], &whole.replace("REJECTED", "ACCEPTED")].iter().zip(2..)
    {
        fs::write(entry, damage).unwrap();
        assert_eq!(judge.accepts(&question("9 km")).await, Ok(false));
        assert_eq!((mock.count(), fs::read_to_string(entry).unwrap()), (sent, whole.clone()));
    }
}

#[tokio::test]
async fn errors_and_unclear_replies_are_not_kept() {
    let mock = Mock::start(|request| match request.index {
        0 => Canned::error(400, "odd"),
        1 => request.reply("Hard to say."),
        _ => request.rule(true),
    });
    let cache = TempDir::new().unwrap();
    let judge = caching(&mock, cache.path());
    for cause in ["400 (odd)", "no clear verdict (“Hard to say.”)"] {
        assert!(judge.accepts(&question("2 km")).await.unwrap_err().contains(cause));
        assert!(entries(cache.path()).is_empty());
    }
    assert_eq!(judge.accepts(&question("2 km")).await, Ok(true));
}

#[tokio::test]
async fn a_cache_that_cannot_be_written_costs_no_verdict() {
    let (mock, file) = (Mock::start(|request| request.rule(true)), tempfile::NamedTempFile::new());
    assert_eq!(caching(&mock, file.unwrap().path()).accepts(&question("2 km")).await, Ok(true));
}

#[tokio::test]
async fn judges_that_share_a_cache_agree_though_the_model_does_not() {
    let mock = Mock::start(|request| request.rule(request.index == 0));
    let (cache, near) = (TempDir::new().unwrap(), question("2 km"));
    let (one, other) = (caching(&mock, cache.path()), caching(&mock, cache.path()));
    mock.hold(true);
    let release = async {
        mock.until_received(2).await;
        mock.hold(false);
    };
    let (first, second, ()) = tokio::join!(one.accepts(&near), other.accepts(&near), release);
    assert_eq!(first.unwrap(), second.unwrap());
    assert_eq!(entries(cache.path()).len(), 1);
}

#[tokio::test]
async fn requests_are_bounded_and_a_question_in_flight_is_asked_once() {
    let mock = Mock::start(|request| request.rule(request.prompt().contains("\"0 km\"")));
    let judge = judge_of("small", &mock.url, |setup| setup.jobs = 3);
    let questions: Vec<_> = (0..40).map(|n| question(&format!("{} km", n % 8))).collect();
    mock.hold(true);
    let at_once = async {
        mock.until_received(3).await;
        // Time for one too many to come. More of it could only make this stricter.
        tokio::time::sleep(Duration::from_millis(200)).await;
        let count = mock.count();
        mock.hold(false);
        count
    };
    let asked = join_all(questions.iter().map(|question| judge.accepts(question)));
    let (verdicts, at_once) = tokio::join!(asked, at_once);
    assert_eq!((at_once, mock.count()), (3, 8));
    assert_eq!(verdicts, (0..40).map(|n| Ok(n % 8 == 0)).collect::<Vec<_>>());
}

#[tokio::test]
async fn a_cancelled_caller_leaves_its_question_to_the_next() {
    let mock = Mock::start(|request| request.rule(true));
    let (judge, near) = (judge_of("small", &mock.url, |setup| setup.jobs = 1), question("2 km"));
    mock.hold(true);
    let (mut first, mut second) = (judge.accepts(&near), judge.accepts(&near));
    tokio::select! {
        biased;
        _ = &mut first => panic!("the server is held"),
        _ = &mut second => panic!("the server is held"),
        () = mock.until_received(1) => drop(first),
    }
    mock.hold(false);
    assert_eq!(second.await, Ok(true));
}

#[tokio::test]
async fn after_a_fatal_error_only_the_cache_answers() {
    let mock = Mock::start(|request| match request.index {
        0 => request.rule(true),
        _ => Canned::error(401, "Revoked"),
    });
    let cache = TempDir::new().unwrap();
    let judge = caching(&mock, cache.path());
    judge.accepts(&question("2 km")).await.unwrap();
    for answer in ["3 km", "4 km", "5 km"] {
        assert!(judge.accepts(&question(answer)).await.unwrap_err().contains("Revoked"));
    }
    assert_eq!(judge.accepts(&question("2 km")).await, Ok(true));
    assert_eq!(mock.count(), 2);
}

#[tokio::test]
async fn a_failing_server_is_left_alone_but_awkward_questions_stop_nothing() {
    // With one retry, four failures in a row are eight requests.
    for (status, sent) in [(503, 8), (400, 10)] {
        let mock = Mock::in_turn(vec![Canned::error(status, "No")]);
        let judge = judge(&mock);
        for n in 0..10 {
            judge.accepts(&question(&n.to_string())).await.unwrap_err();
        }
        assert_eq!(mock.count(), sent);
    }
}

#[tokio::test]
async fn the_judge_recovers_after_its_pause() {
    let mock = Mock::start(|request| match request.index {
        0 => Canned::error(404, "Not loaded"),
        _ => request.rule(true),
    });
    let pause = Duration::from_millis(50);
    let judge = judge_of("small", &mock.url, |setup| setup.pause = pause);
    judge.accepts(&question("2 km")).await.unwrap_err();
    tokio::time::sleep(pause).await;
    assert_eq!(judge.poll(&question("2 km")).await.unwrap().len(), 3);
}
