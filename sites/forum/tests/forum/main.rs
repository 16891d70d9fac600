//! The forum, visited without a browser.

mod browsing;
mod members;
mod reacting;
mod world;
mod writing;

use std::sync::LazyLock;

use tiltyard_forum::Forum;
use tiltyard_probe::{Page, World};

static WORLD: LazyLock<World> = LazyLock::new(|| World::generate(&[&Forum], 0));

/// The ids of the posts or comments on a page, from the top.
fn listed(page: &Page, noun: &str) -> Vec<i64> {
    let ids = page.all(&format!(r#"action="/{noun}s/(\d+)/vote""#));
    ids.iter().map(|id| id.parse().unwrap()).collect()
}
