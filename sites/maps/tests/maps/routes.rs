//! Holds the stored routes against a plain Dijkstra search that shares no code with the site's.

use std::collections::{BTreeMap, BTreeSet};

use tiltyard_probe::Visitor;

use crate::WORLD;

#[test]
fn stored_routes_are_the_fastest_and_include_the_nearest_errands() {
    let visitor = WORLD.guest();
    let origins = "SELECT max(id) FROM maps_places WHERE is_hub
        AND category IN ('residence', 'university', 'airport', 'national_park') GROUP BY category";
    for (mode, paces) in PACES {
        let graph = Graph::load(&visitor, mode, paces);
        for origin in visitor.column::<i64>(origins) {
            let fastest = graph.fastest_from(origin);
            let trips = format!("maps_trips WHERE from_id = {origin} AND mode = '{mode}'");
            let stored = rows(&visitor, "to_id, seconds, metres", &trips);
            assert!(stored.len() > 80);
            for &[to, seconds, metres] in &stored {
                let (milliseconds, length) = fastest[&to];
                assert_eq!(
                    (seconds, metres),
                    ((milliseconds + 500) / 1000, length),
                    "{origin} to {to} by {mode}"
                );
            }
            let nearest = format!(
                "maps_nearest n JOIN maps_places p ON p.category = n.category AND coalesce(n.brand = p.brand, n.brand IS NULL)
                 WHERE from_id = {origin} AND p.id NOT IN (from_id, place_id)"
            );
            for [winner, rival] in rows(&visitor, "place_id, p.id", &nearest) {
                assert!(
                    fastest[&winner] < fastest[&rival],
                    "{rival} is nearer to {origin} by {mode}"
                );
            }
            if stored.len() > 100 {
                let mut hotels =
                    visitor.column::<i64>("SELECT id FROM maps_places WHERE category = 'hotel'");
                hotels.sort_by_key(|hotel| fastest[hotel]);
                assert!(hotels[..5].iter().all(|hotel| stored.iter().any(|[to, ..]| to == hotel)));
            }
        }
    }
}

/// Milliseconds a metre on each kind of road that is open.
const PACES: [(&str, &[(&str, i64)]); 3] = [
    ("foot", &[("road", 750), ("avenue", 750), ("street", 750), ("trail", 750), ("footpath", 750)]),
    ("bike", &[("road", 205), ("avenue", 260), ("street", 230), ("trail", 180)]),
    ("car", &[("highway", 33), ("road", 60), ("avenue", 105), ("street", 160)]),
];

/// Milliseconds and metres.
type Cost = (i64, i64);

/// Each place is a node of its own that splits its road. Junctions have negative numbers.
struct Graph(BTreeMap<i64, Vec<(i64, Cost)>>);

impl Graph {
    fn load(visitor: &Visitor, mode: &str, paces: &[(&str, i64)]) -> Self {
        let mut stops = BTreeMap::<i64, Vec<(i64, i64)>>::new();
        for [road, metres, place] in
            rows(visitor, "road_id, road_metres, id", "maps_places ORDER BY road_metres")
        {
            stops.entry(road).or_default().push((metres, place));
        }
        let mut exits = BTreeMap::<_, Vec<_>>::new();
        for (kind, pace) in paces {
            let roads = format!("maps_roads WHERE kind = '{kind}'");
            for [road, from, to, is_one_way, length] in
                rows(visitor, "id, from_junction, to_junction, is_one_way, metres", &roads)
            {
                let nodes = [
                    vec![(0, -1 - from)],
                    stops.remove(&road).unwrap_or_default(),
                    vec![(length, -1 - to)],
                ]
                .concat();
                for pair in nodes.windows(2) {
                    let (metres, a, b) = (pair[1].0 - pair[0].0, pair[0].1, pair[1].1);
                    exits.entry(a).or_default().push((b, (metres * pace, metres)));
                    if is_one_way == 0 || mode == "foot" || metres == 0 {
                        exits.entry(b).or_default().push((a, (metres * pace, metres)));
                    }
                }
            }
        }
        Self(exits)
    }

    fn fastest_from(&self, origin: i64) -> BTreeMap<i64, Cost> {
        let (mut settled, mut queue) = (BTreeMap::new(), BTreeSet::from([((0, 0), origin)]));
        while let Some((cost, node)) = queue.pop_first() {
            if *settled.entry(node).or_insert(cost) == cost {
                let open = self.0[&node].iter().filter(|(next, _)| !settled.contains_key(next));
                queue.extend(open.map(|(next, step)| ((cost.0 + step.0, cost.1 + step.1), *next)));
            }
        }
        settled
    }
}

fn rows<const N: usize>(visitor: &Visitor, columns: &str, from: &str) -> Vec<[i64; N]> {
    let db = visitor.db.lock();
    let mut query = db.prepare(&format!("SELECT {columns} FROM {from}")).unwrap();
    let rows = query.query_map([], |row| Ok(std::array::from_fn(|index| row.get_unwrap(index))));
    rows.unwrap().map(Result::unwrap).collect()
}
