//! Reads results that were made elsewhere: tables, and BrowserGym's folders. It stores nothing, and
//! gives either all of a source's results or all of its problems.

mod batch;
mod browsergym;
mod consistency;
mod table;
mod text;

use std::path::Path;

pub use batch::{Batch, NO_SUITE, ReadResult};
use tiltyard_task::{Problem, Problems};

pub const MAX_FILE_BYTES: usize = 64 << 20;
pub const MAX_RESULTS: usize = 500_000;

/// A table, or a folder with BrowserGym's experiments anywhere in it. Each suite is a batch.
pub fn read_path(path: &Path) -> Result<Vec<Batch>, Problems> {
    if path.is_dir() {
        return browsergym::read(path);
    }
    read_table(&path.display().to_string(), &text::read_bytes(path)?)
}

/// The format is told by the content. `name` is only for messages.
pub fn read_table(name: &str, bytes: &[u8]) -> Result<Vec<Batch>, Problems> {
    if Path::new(name).ends_with(browsergym::SUMMARY) {
        let place = tiltyard_task::Place::of_file(name);
        let problem = place.problem("does not say which agent ran which task");
        return Err(problem.hint("give the experiment's folder, whose name does").into());
    }
    table::read(name, bytes)
}

fn unless_any<T>(mut problems: Vec<Problem>, value: T) -> Result<T, Problems> {
    problems.sort_by_key(|problem| problem.place.line);
    if problems.is_empty() { Ok(value) } else { Err(Problems(problems)) }
}
