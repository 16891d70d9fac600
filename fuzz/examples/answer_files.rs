//! Any bytes are a file of answers, with their HARs, or are refused with a cause.

#![no_main]

use tiltyard_fuzz::{assert_explained, saved};

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    match tiltyard_task::read_saved_answers(&saved(file)) {
        Ok(answers) => assert!(answers.iter().all(|answer| !answer.task_id.is_empty())),
        Err(problems) => assert_explained(&problems),
    }
});
