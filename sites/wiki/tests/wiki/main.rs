//! The encyclopedia, read as a visitor reads it.

mod reading;
mod world;

use std::sync::LazyLock;

use tiltyard_maps::Maps;
use tiltyard_probe::World;
use tiltyard_wiki::Wiki;

static WORLD: LazyLock<World> = LazyLock::new(|| world(0));

fn world(seed: u64) -> World {
    World::generate(&[&Maps, &Wiki], seed)
}
