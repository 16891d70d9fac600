//! A route as a line to draw and as steps to follow.

use crate::geometry::{Point, decode, length};
use crate::network::{Leg, Network, Road};
use crate::place::Place;
use crate::travel::{Metres, Mode, RoadKind, Seconds};

pub struct Route {
    pub distance: Metres,
    pub time: Seconds,
    pub line: Vec<Point>,
    pub steps: Vec<Step>,
}

pub struct Step {
    pub arrow: char,
    /// Such as `Turn left onto`.
    pub action: String,
    pub road: String,
    pub distance: Metres,
}

impl Route {
    pub fn find(network: &Network, from: &Place, to: &Place, mode: Mode) -> Self {
        let reach = network.reach(from.spot(), mode);
        let cost = reach.cost(to.spot());
        let (mut line, mut steps) = (Vec::<Point>::new(), Vec::<Step>::new());
        for leg in reach.legs(to.spot()) {
            let road = &network.roads[leg.road];
            let (points, name) = (trace(road, &leg), name_of(road));
            let metres = (leg.to_metres - leg.from_metres).abs();
            let heading = points[0].heading(points[1]);
            match (steps.last_mut(), &line[..]) {
                (Some(step), _) if step.road == name => step.distance.0 += metres,
                (_, behind) => {
                    let (arrow, action) = match behind {
                        [.., before, last] => turn(before.heading(*last), heading, road.kind),
                        _ => ('●', format!("Head {} on", compass(heading))),
                    };
                    steps.push(Step { arrow, action, road: name.into(), distance: Metres(metres) });
                }
            }
            line.pop();
            line.extend(points);
        }
        Self { distance: Metres(cost.metres()), time: Seconds(cost.seconds()), line, steps }
    }
}

fn name_of(road: &Road) -> &str {
    match road.kind {
        _ if !road.name.is_empty() => &road.name,
        RoadKind::Trail => "the cycle path",
        _ => "the footpath",
    }
}

/// The leg's part of the road, in the direction of travel.
fn trace(road: &Road, leg: &Leg) -> Vec<Point> {
    let whole = decode(&road.line);
    let scale = length(&whole) / road.metres as f64;
    let start = leg.from_metres.min(leg.to_metres) as f64 * scale;
    let end = leg.from_metres.max(leg.to_metres) as f64 * scale;
    let (mut points, mut passed) = (Vec::new(), 0.0);
    for pair in whole.windows(2) {
        let piece = pair[0].distance(pair[1]);
        let at = |metres: f64| pair[0].toward(pair[1], ((metres - passed) / piece).min(1.0));
        if piece > 0.0 && passed + piece > start && passed < end {
            if points.is_empty() {
                points.push(at(start));
            }
            points.push(at(end));
        }
        passed += piece;
    }
    if leg.to_metres < leg.from_metres {
        points.reverse();
    }
    points
}

fn turn(before: Point, after: Point, kind: RoadKind) -> (char, String) {
    let is_right = before.right().dot(after) > 0.0;
    let (side, arrows) =
        if is_right { ("right", ['↗', '↱']) } else { ("left", ['↖', '↰']) };
    match before.dot(after) {
        _ if kind == RoadKind::Highway => (arrows[0], "Merge onto".into()),
        0.92.. => ('↑', "Continue onto".into()),
        0.6.. => (arrows[0], format!("Bear {side} onto")),
        -0.6.. => (arrows[1], format!("Turn {side} onto")),
        _ => (arrows[1], format!("Turn sharp {side} onto")),
    }
}

fn compass(heading: Point) -> String {
    let along = |share: f64, less, more| match share {
        ..-0.38 => less,
        0.38.. => more,
        _ => "",
    };
    [along(heading.y, "north", "south"), along(heading.x, "west", "east")].concat()
}
