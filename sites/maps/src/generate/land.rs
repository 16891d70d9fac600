//! The coast and the counties. Counties are the cells around twelve points, bent by noise.

use tiltyard_kit::Dice;

use super::between;
use super::names::Namer;
use crate::geometry::{Point, edges, point};

pub const WIDTH: f64 = 96_000.0;
pub const HEIGHT: f64 = 63_000.0;
pub const COLUMNS: usize = 4;
pub const ROWS: usize = 3;

pub struct Land {
    /// Row by row from the north-west. The sea lies south of the last row.
    pub counties: Vec<County>,
    pub noise: Noise,
}

pub struct County {
    pub name: String,
    pub middle: Point,
    pub outline: Vec<Point>,
    /// Each neighbour, and the length of the border with it.
    pub borders: Vec<(usize, f64)>,
}

/// Smooth hills and hollows between -1 and 1.
pub struct Noise(Box<[f64]>);

impl Land {
    pub fn draw(dice: &mut Dice, namer: &mut Namer) -> Self {
        let noise = Noise((0..SIDE * SIDE).map(|_| between(dice, -1.0, 1.0)).collect());
        let mut land = Self { counties: vec![], noise };
        let stagger = *dice.pick(&[-0.17, 0.17]);
        let middles: Vec<_> = (0..COLUMNS * ROWS)
            .map(|index| {
                let (column, row) = (index % COLUMNS, index / COLUMNS);
                let shift = if row % 2 == 0 { stagger } else { -stagger };
                let x = column as f64 + shift + between(dice, 0.38, 0.62);
                let y = row as f64 + between(dice, 0.38, 0.62);
                point(x * WIDTH / COLUMNS as f64, y * HEIGHT / ROWS as f64)
            })
            .collect();
        for &middle in &middles {
            let corners = cell(middle, &middles);
            let across = |(a, b): (Point, Point)| {
                let halfway = a.toward(b, 0.5);
                let is_as_near = |other: &Point| {
                    *other != middle
                        && (other.distance(halfway) - middle.distance(halfway)).abs() < 0.01
                };
                Some((middles.iter().position(is_as_near)?, a.distance(b)))
            };
            let outline = edges(&corners).flat_map(|(a, b)| {
                let pieces = (a.distance(b) / 900.0).ceil();
                (0..pieces as usize).map(move |piece| a.toward(b, piece as f64 / pieces))
            });
            let county = County {
                name: format!("{} County", namer.unique("<county>")),
                middle: land.bend(middle),
                outline: outline.map(|corner| land.bend(corner)).collect(),
                borders: edges(&corners).filter_map(across).collect(),
            };
            land.counties.push(county);
        }
        land
    }

    /// How far south the sea begins.
    pub fn coast(&self, x: f64) -> f64 {
        let wave = |metres: f64, row: f64| self.noise.at(x / metres, row);
        HEIGHT
            + 3_800.0 * wave(14_000.0, 3.0)
            + 750.0 * wave(3_700.0, 9.0)
            + 130.0 * wave(900.0, 14.0)
    }

    pub fn county_at(&self, spot: Point) -> Option<usize> {
        let mut near = self.counties.iter().enumerate();
        near.find(|(_, it)| it.middle.distance(spot) < 26_000.0 && spot.is_inside(&it.outline))
            .map(|(index, _)| index)
    }

    /// Moves a point of the plain rectangle so that borders wind and its lower side is the coast.
    fn bend(&self, Point { x, y }: Point) -> Point {
        let sway = |shift: f64| {
            1_300.0 * self.noise.at(x / 7_000.0 + shift, y / 7_000.0)
                + 330.0 * self.noise.at(x / 1_900.0, y / 1_900.0 + shift)
        };
        let (x, y) = (x + sway(0.0), y + sway(11.0) * (1.0 - y / HEIGHT));
        point(x, y * self.coast(x) / HEIGHT)
    }
}

impl Noise {
    /// Whole numbers are about one hill apart.
    pub fn at(&self, x: f64, y: f64) -> f64 {
        let (x, y) = (x + 1_024.0, y + 1_024.0);
        let (column, row) = (x as usize, y as usize);
        let (east, south) = (ease(x - column as f64), ease(y - row as f64));
        let along = |row: usize| {
            let start = row % SIDE * SIDE;
            self.0[start + column % SIDE] * (1.0 - east)
                + self.0[start + (column + 1) % SIDE] * east
        };
        along(row) * (1.0 - south) + along(row + 1) * south
    }

    /// A rounded, uneven outline that stays within `radius`.
    pub fn blob(&self, middle: Point, radius: f64) -> Vec<Point> {
        // The cosine and sine of a twenty-eighth of a turn.
        let (cosine, sine) = (0.974_927_912_181_823_6, 0.222_520_933_956_314_4);
        let mut heading = point(1.0, 0.0);
        let corner = |_| {
            heading = heading * cosine + heading.right() * sine;
            let wave = |size: f64| {
                self.at(middle.x / 310.0 + heading.x * size, middle.y / 310.0 + heading.y * size)
            };
            middle + heading * (radius * (0.7 + 0.23 * wave(1.1) + 0.07 * wave(3.0)))
        };
        (0..28).map(corner).collect()
    }
}

/// Rises from 0 to 1 with a level start and end.
pub fn ease(share: f64) -> f64 {
    share * share * (3.0 - 2.0 * share)
}

const SIDE: usize = 32;

/// The part of the rectangle that is nearer to `middle` than to any other.
fn cell(middle: Point, middles: &[Point]) -> Vec<Point> {
    let whole = vec![point(0.0, 0.0), point(WIDTH, 0.0), point(WIDTH, HEIGHT), point(0.0, HEIGHT)];
    middles.iter().filter(|other| **other != middle).fold(whole, |corners, &other| {
        let beyond = |corner: Point| (corner - middle.toward(other, 0.5)).dot(other - middle);
        let mut kept = Vec::new();
        for (a, b) in edges(&corners) {
            if beyond(a) <= 0.0 {
                kept.push(a);
            }
            if (beyond(a) <= 0.0) != (beyond(b) <= 0.0) {
                kept.push(a.toward(b, beyond(a) / (beyond(a) - beyond(b))));
            }
        }
        kept
    })
}
