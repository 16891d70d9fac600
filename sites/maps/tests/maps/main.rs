//! Drives the map's router in process, as a browser would.

mod crawl;
mod directions;
mod routes;
mod search;
mod world;

use std::sync::LazyLock;

use tiltyard_kit::Form;
use tiltyard_maps::Maps;
use tiltyard_probe::World;

static WORLD: LazyLock<World> = LazyLock::new(|| World::generate(&[&Maps], 0));

fn url(path: &str, pairs: &[(&str, &str)]) -> String {
    pairs.iter().fold(Form::default(), |form, (name, value)| form.and(name, value)).url(path)
}
