//! Visits and crawls built-in sites in process, for their tests. Every call blocks, and whatever
//! goes wrong panics.

mod crawl;
mod forms;
mod hash;
mod html;
mod page;
mod sweep;
mod visitor;
mod world;

pub use crawl::{Crawl, Fetched, crawl};
pub use hash::combined_hash;
pub use page::Page;
pub use sweep::{Sweep, sweep};
pub use visitor::{Fields, Visitor, with};
pub use world::World;

/// Whether `TILTYARD_FULL_TESTS=1` asks for the slow and thorough form of each test.
pub fn is_full_test() -> bool {
    std::env::var_os("TILTYARD_FULL_TESTS").is_some()
}

#[track_caller]
fn assert_no_problems(problems: &[String]) {
    let first = &problems[..problems.len().min(40)];
    assert!(problems.is_empty(), "problems found: {}\n{}", problems.len(), first.join("\n"));
}
