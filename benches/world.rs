//! The whole built-in world: making it, copying it, serving its pages and solving its tasks.

use std::sync::{Arc, LazyLock};

use tiltyard_host::World;
use tiltyard_kit::BuiltinSite;
use tiltyard_model::WorldQuery;
use tiltyard_probe::crawl;
use tiltyard_world::all_sites;

use crate::{
    report::{Target, report, timed},
    support::Tiltyard,
};

const SEEDS: u64 = 5;
const COPIES: usize = 200;
/// One attempt a core would leave the cores idle while pages settle and steps are synced.
const JOBS: &str = "4";

pub fn generate_and_copy() -> bool {
    let (mut made, mut copied) = (Vec::new(), Vec::new());
    let worlds = (1..=SEEDS).map(|seed| timed(&mut made, || World::generate(&all_sites(), seed)));
    let world = worlds.reduce(|_, latest| latest).unwrap().unwrap();
    for _ in 0..COPIES {
        timed(&mut copied, || {
            let copy = world.copy().unwrap();
            copy.query("SELECT count(*) FROM shop_orders", &Default::default()).unwrap();
            copy
        });
    }
    report("new seed's world", made, Some(Target::Max(3000.0)))
        & report("fresh world", copied, Some(Target::P95(10.0)))
}

/// A crawl of each site as its usual account. Styles, scripts and pictures are left out.
pub fn pages() -> bool {
    static SITES: LazyLock<Vec<Arc<dyn BuiltinSite>>> = LazyLock::new(all_sites);
    let mut met = true;
    for (at, site) in SITES.iter().enumerate() {
        // The last site is the one that is visited.
        let sites: Vec<_> = SITES[..=at].iter().map(Arc::as_ref).collect();
        let found = crawl(&tiltyard_probe::World::generate(&sites, 0).signed_in(), &["/"]);
        found.assert_sound();
        let pages = found.pages.iter().filter(|page| !page.is_immutable);
        let samples = pages.map(|page| page.elapsed.as_secs_f64() * 1000.0).collect();
        met &= report(&format!("page, {}", site.name()), samples, Some(Target::P95(10.0)));
    }
    met
}

/// From the command's start to its end. Every solution must pass.
pub fn suite() -> bool {
    let mut took = Vec::new();
    let run = ["run", "--agent", "solution", "--jobs", JOBS];
    let lines = timed(&mut took, || Tiltyard::new().lines(&run));
    let failed: Vec<_> = lines.iter().filter(|line| line["verdict"] != "pass").collect();
    let steps: u64 = lines.iter().filter_map(|line| line["steps"].as_u64()).sum();
    let name = format!("whole suite, {} tasks, {steps} steps", lines.len());
    let met = report(&name, took, Some(Target::Max(600_000.0)));
    failed.iter().for_each(|line| println!("  did not pass: {line}"));
    met && failed.is_empty()
}
