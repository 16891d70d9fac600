//! What a seed gives.

use tiltyard_maps::Maps;
use tiltyard_probe::{World, is_full_test};

use crate::WORLD;

#[test]
fn seed_zero_is_pinned() {
    assert_eq!(
        WORLD.hash("maps_"),
        "a2b93bbe6bcb0904",
        "raise `Maps::revision`, then pin the new hash"
    );
}

#[test]
fn every_seed_has_what_tasks_and_other_sites_rely_on() {
    let seeds = if is_full_test() { 1..=60 } else { 1..=2 };
    for seed in seeds.chain([u64::MAX]) {
        let world = World::generate(&[&Maps], seed);
        assert_ne!(world.hash("maps_"), WORLD.hash("maps_"));
        for fact in FACTS {
            assert!(world.value::<bool>(fact), "seed {seed}: {fact}");
        }
    }
}

const FACTS: [&str; 12] = [
    "SELECT count(*) > 2000 AND count(DISTINCT lower(label)) = count(*) FROM maps_places",
    "SELECT count(*) > 250 AND min(label = name) FROM maps_places WHERE is_notable",
    "SELECT count(*) = 16 AND sum(kind = 'city') = 3 AND count(DISTINCT county_id) = 12 FROM maps_towns",
    "SELECT sum(category = 'university') = 10 AND sum(category = 'stadium') = 15
        AND sum(category = 'airport') = 7 AND sum(category = 'national_park') = 5
     FROM maps_places WHERE is_hub",
    "SELECT count(*) >= 30 FROM maps_places WHERE category = 'warehouse'",
    "SELECT count(DISTINCT address) = count(*) FROM maps_places WHERE house_number NOT NULL",
    "SELECT count(DISTINCT kind) = 6 AND sum(is_one_way) > 100 FROM maps_roads",
    "SELECT min(road_metres BETWEEN 0 AND metres AND kind IN ('road', 'avenue', 'street'))
     FROM maps_places JOIN maps_roads r ON r.id = road_id",
    "SELECT count(*) > 40 AND min((neighbour_id, county_id) IN
        (SELECT county_id, neighbour_id FROM maps_county_borders)) FROM maps_county_borders",
    // A place that cannot be reached would have an enormous cost.
    "SELECT max(foot_seconds) < 200000 AND max(bike_seconds) < 60000 AND max(car_seconds) < 12000
     FROM maps_routes",
    "SELECT avg(foot_metres <> bike_metres) > 0.4 AND avg(bike_metres <> car_metres) > 0.4 FROM maps_routes",
    "WITH RECURSIVE ways (a, b) AS MATERIALIZED (
        SELECT from_junction, to_junction FROM maps_roads WHERE kind NOT IN ('trail', 'footpath')
        UNION ALL SELECT to_junction, from_junction FROM maps_roads
        WHERE kind NOT IN ('trail', 'footpath') AND NOT is_one_way),
     onward (j) AS (SELECT 0 UNION SELECT b FROM ways JOIN onward ON a = j),
     back (j) AS (SELECT 0 UNION SELECT a FROM ways JOIN back ON b = j)
     SELECT min(from_junction IN onward AND from_junction IN back
        AND to_junction IN onward AND to_junction IN back) FROM maps_roads",
];
