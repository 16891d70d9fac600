//! The roads as a graph, and the fastest routes through it.

use rusqlite::{Connection, Result};
use tiltyard_kit::{Sql, record};

use crate::travel::{Cost, Mode, RoadKind};

pub struct Network {
    /// A road's id is its index.
    pub roads: Vec<Road>,
    /// For each mode and junction, the ways out.
    exits: [Vec<Box<[Exit]>>; 3],
}

record! {
    pub struct Road {
        pub name: String,
        pub kind: RoadKind,
        from_junction: u32,
        to_junction: u32,
        is_one_way: bool,
        pub metres: i64,
        pub line: String,
    }
}

/// Somewhere along a road that is open to every mode.
#[derive(Debug, Clone, Copy)]
pub struct Spot {
    pub road: usize,
    pub metres: i64,
}

/// The part of one road that a route follows. It runs backwards if `to_metres` is the smaller.
pub struct Leg {
    pub road: usize,
    pub from_metres: i64,
    pub to_metres: i64,
}

/// The fastest way from one spot to every junction.
pub struct Reach<'a> {
    roads: &'a [Road],
    start: Spot,
    mode: Mode,
    costs: Box<[i64]>,
    /// The road that leads to each junction, or `FROM_START`.
    arrivals: Box<[usize]>,
}

impl Network {
    pub fn load(db: &Connection) -> Result<Self> {
        let roads: Vec<Road> = db.all("maps_roads ORDER BY id", [])?;
        let junctions = roads.iter().map(|road| road.from_junction.max(road.to_junction) + 1).max();
        let exits = Mode::ALL.map(|mode| {
            let mut exits = vec![Vec::new(); junctions.unwrap_or(0) as usize];
            for (index, road) in roads.iter().enumerate() {
                let Some(pace) = mode.pace(road.kind) else { continue };
                let (from, to) = (road.from_junction as usize, road.to_junction as usize);
                let exit = |junction| Exit { road: index, junction, cost: pace.0 * road.metres };
                exits[from].push(exit(to));
                if road.runs_backwards(mode) {
                    exits[to].push(exit(from));
                }
            }
            exits.into_iter().map(Vec::into_boxed_slice).collect()
        });
        Ok(Self { roads, exits })
    }

    /// Dijkstra's algorithm.
    pub fn reach(&self, start: Spot, mode: Mode) -> Reach<'_> {
        let exits: &[Box<[Exit]>] = &self.exits[mode as usize];
        let mut costs = vec![UNREACHED; exits.len()].into_boxed_slice();
        let mut arrivals = vec![FROM_START; exits.len()].into_boxed_slice();
        let mut queue = Queue::with_room(self.roads.len() * 2 + 2);
        let road = &self.roads[start.road];
        for (junction, metres) in [(road.from_junction, 0), (road.to_junction, road.metres)] {
            let junction = junction as usize;
            costs[junction] = road.cost(mode, start.metres, metres);
            if costs[junction] < UNREACHED {
                queue.push(costs[junction], junction);
            }
        }
        while let Some((cost, junction)) = queue.pop() {
            if cost > costs[junction] {
                continue;
            }
            let mut rest: &[Exit] = &exits[junction];
            while let [exit, others @ ..] = rest {
                if cost + exit.cost < costs[exit.junction] {
                    costs[exit.junction] = cost + exit.cost;
                    arrivals[exit.junction] = exit.road;
                    queue.push(cost + exit.cost, exit.junction);
                }
                rest = others;
            }
        }
        Reach { roads: &self.roads, start, mode, costs, arrivals }
    }
}

impl Reach<'_> {
    pub fn cost(&self, end: Spot) -> Cost {
        Cost(self.approach(end).0)
    }

    pub fn legs(&self, end: Spot) -> Vec<Leg> {
        let mut legs = Vec::new();
        let (mut road, mut to_metres, mut entry) = (end.road, end.metres, self.approach(end).1);
        while let Some(junction) = entry {
            legs.push(Leg { road, from_metres: self.roads[road].metres_at(junction), to_metres });
            (road, entry) = match self.arrivals[junction as usize] {
                FROM_START => (self.start.road, None),
                road => (road, Some(self.roads[road].other_end(junction))),
            };
            to_metres = self.roads[road].metres_at(junction);
        }
        legs.push(Leg { road, from_metres: self.start.metres, to_metres });
        legs.retain(|leg| leg.from_metres != leg.to_metres);
        legs.reverse();
        legs
    }

    /// The least cost, and the junction at which that route enters the last road, if it passes any.
    fn approach(&self, end: Spot) -> (i64, Option<u32>) {
        let road = &self.roads[end.road];
        let (from, to) = (road.from_junction, road.to_junction);
        let forwards = self.costs[from as usize] + road.cost(self.mode, 0, end.metres);
        let backwards = self.costs[to as usize] + road.cost(self.mode, road.metres, end.metres);
        let best =
            if forwards <= backwards { (forwards, Some(from)) } else { (backwards, Some(to)) };
        if end.road == self.start.road {
            let direct = road.cost(self.mode, self.start.metres, end.metres);
            if direct <= best.0 {
                return (direct, None);
            }
        }
        best
    }
}

impl Road {
    fn runs_backwards(&self, mode: Mode) -> bool {
        !self.is_one_way || matches!(mode, Mode::Foot)
    }

    fn cost(&self, mode: Mode, from_metres: i64, to_metres: i64) -> i64 {
        match mode.pace(self.kind) {
            Some(pace) if to_metres >= from_metres => pace.0 * (to_metres - from_metres),
            Some(pace) if self.runs_backwards(mode) => pace.0 * (from_metres - to_metres),
            _ => UNREACHED,
        }
    }

    fn metres_at(&self, junction: u32) -> i64 {
        if junction == self.from_junction { 0 } else { self.metres }
    }

    fn other_end(&self, junction: u32) -> u32 {
        if junction == self.from_junction { self.to_junction } else { self.from_junction }
    }
}

/// Leaves room to add two of them.
const UNREACHED: i64 = i64::MAX / 4;
const FROM_START: usize = usize::MAX;
const JUNCTION_BITS: u32 = 12;

#[derive(Clone)]
struct Exit {
    road: usize,
    junction: usize,
    cost: i64,
}

/// A binary heap of junctions, cheapest first. A new world searches the graph hundreds of times,
/// and in an unoptimised build `BinaryHeap` would take most of the time allowed for that.
struct Queue {
    keys: Box<[i64]>,
    length: usize,
}

impl Queue {
    fn with_room(room: usize) -> Self {
        Self { keys: vec![0; room].into_boxed_slice(), length: 0 }
    }

    fn push(&mut self, cost: i64, junction: usize) {
        debug_assert!(junction < 1 << JUNCTION_BITS);
        let (key, mut hole) = (cost << JUNCTION_BITS | junction as i64, self.length);
        self.length += 1;
        while hole > 0 && self.keys[(hole - 1) / 2] > key {
            self.keys[hole] = self.keys[(hole - 1) / 2];
            hole = (hole - 1) / 2;
        }
        self.keys[hole] = key;
    }

    fn pop(&mut self) -> Option<(i64, usize)> {
        if self.length == 0 {
            return None;
        }
        self.length -= 1;
        let (least, moved) = (self.keys[0], self.keys[self.length]);
        let (mut hole, mut child) = (0, 1);
        while child < self.length {
            if child + 1 < self.length && self.keys[child + 1] < self.keys[child] {
                child += 1;
            }
            if moved <= self.keys[child] {
                break;
            }
            self.keys[hole] = self.keys[child];
            (hole, child) = (child, child * 2 + 1);
        }
        self.keys[hole] = moved;
        Some((least >> JUNCTION_BITS, (least & ((1 << JUNCTION_BITS) - 1)) as usize))
    }
}
