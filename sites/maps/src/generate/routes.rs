//! The routes that tasks can ask about, found by the same search as the directions page uses.

use std::collections::BTreeMap;

use rusqlite::{Connection, Result, params};

use super::register::{Entry, id};
use crate::network::{Network, Reach};
use crate::travel::Mode;

/// A hub has routes to this many of each errand, by each measure. So if fewer than this are within
/// some limit, the table holds them all.
const NEAREST_ERRANDS: usize = 5;
const NEAREST_BRANCHES: usize = 2;

pub fn store(db: &Connection, network: &Network, places: &[Entry]) -> Result<()> {
    let hubs: Vec<_> = (0..places.len()).filter(|&index| places[index].is_hub).collect();
    let mut groups = BTreeMap::<_, Vec<usize>>::new();
    for (index, place) in places.iter().enumerate() {
        let category = place.category.slug.as_str();
        if place.category.is_errand {
            groups.entry((category, None)).or_default().push(index);
            if let Some(brand) = &place.brand {
                groups.entry((category, Some(brand))).or_default().push(index);
            }
        }
    }
    let mut add_route = db.prepare("INSERT INTO maps_routes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)")?;
    let mut add_nearest = db.prepare("INSERT INTO maps_nearest VALUES (?, ?, ?, ?)")?;
    for &hub in &hubs {
        let origin = Origin {
            place: &places[hub],
            reaches: Mode::ALL.map(|mode| network.reach(places[hub].lot.spot, mode)),
        };
        let mut wanted = vec![false; places.len()];
        for &other in &hubs {
            wanted[other] = true;
        }
        if origin.place.category.has_errands {
            let measure = |(index, place): (usize, &Entry)| {
                if place.category.is_errand && index != hub {
                    origin.measures(place)
                } else {
                    [i64::MAX; 4]
                }
            };
            let measures: Vec<_> = places.iter().enumerate().map(measure).collect();
            for (&(category, brand), members) in &groups {
                let count = if brand.is_some() { NEAREST_BRANCHES } else { NEAREST_ERRANDS };
                let rankings = [0, 1, 2, 3].map(|measure| best(&measures, members, measure, count));
                for &(_, index) in rankings.iter().flatten() {
                    wanted[index] = true;
                }
                if let Some(nearest) = clear_winner(&rankings) {
                    add_nearest.execute(params![id(hub), category, brand, id(nearest)])?;
                }
            }
        }
        for index in (0..places.len()).filter(|&index| wanted[index] && index != hub) {
            let lot = &places[index].lot;
            let [foot, bike, car] = origin.reaches.each_ref().map(|reach| reach.cost(lot.spot));
            let straight = origin.place.lot.at.distance(lot.at).round() as i64;
            add_route.execute([
                id(hub),
                id(index),
                straight,
                foot.seconds(),
                foot.metres(),
                bike.seconds(),
                bike.metres(),
                car.seconds(),
                car.metres(),
            ])?;
        }
    }
    Ok(())
}

struct Origin<'a> {
    place: &'a Entry,
    reaches: [Reach<'a>; 3],
}

impl Origin<'_> {
    /// Metres in a straight line, and seconds by each mode.
    fn measures(&self, Entry { lot, .. }: &Entry) -> [i64; 4] {
        let [foot, bike, car] = &self.reaches;
        let straight = self.place.lot.at.distance(lot.at) as i64;
        [
            straight,
            foot.cost(lot.spot).seconds(),
            bike.cost(lot.spot).seconds(),
            car.cost(lot.spot).seconds(),
        ]
    }
}

/// The lowest values of one measure, each with its place.
fn best(
    measures: &[[i64; 4]],
    members: &[usize],
    measure: usize,
    count: usize,
) -> Vec<(i64, usize)> {
    let (mut ranking, mut bar) = (Vec::<(i64, usize)>::with_capacity(count + 1), i64::MAX);
    for &index in members {
        let value = measures[index][measure];
        if value < bar {
            ranking.insert(ranking.partition_point(|(other, _)| *other <= value), (value, index));
            ranking.truncate(count);
            if ranking.len() == count {
                bar = ranking[count - 1].0;
            }
        }
    }
    ranking
}

/// The place that leads by every measure, and by a tenth or more.
fn clear_winner(rankings: &[Vec<(i64, usize)>; 4]) -> Option<usize> {
    let winner = rankings[0].first()?.1;
    let leads = |ranking: &Vec<(i64, usize)>| match ranking[..] {
        [(best, place), (next, _), ..] => place == winner && next > best + best / 10 + 15,
        _ => false,
    };
    rankings.iter().all(leads).then_some(winner)
}
