//! Points and lines on a flat region, in metres. Only arithmetic and square roots are used, which
//! give the same result on every machine.

use std::fmt::Write;
use std::ops::{Add, Mul, Sub};

/// `x` grows to the east and `y` to the south.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

pub const METRES_PER_DEGREE_NORTH: f64 = 111_200.0;
pub const METRES_PER_DEGREE_EAST: f64 = 83_000.0;

pub const fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

impl Point {
    pub fn distance(self, other: Self) -> f64 {
        let (x, y) = (self.x - other.x, self.y - other.y);
        (x * x + y * y).sqrt()
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    /// A step of one metre in the direction of `other`.
    pub fn heading(self, other: Self) -> Self {
        (other - self) * (1.0 / self.distance(other).max(1e-9))
    }

    /// This direction after a quarter turn to the right.
    pub fn right(self) -> Self {
        point(-self.y, self.x)
    }

    pub fn toward(self, other: Self, share: f64) -> Self {
        point(self.x + (other.x - self.x) * share, self.y + (other.y - self.y) * share)
    }

    pub fn is_inside(self, outline: &[Self]) -> bool {
        let crossings = edges(outline).filter(|(a, b)| {
            (a.y > self.y) != (b.y > self.y)
                && self.x < a.x + (b.x - a.x) * (self.y - a.y) / (b.y - a.y)
        });
        crossings.count() % 2 == 1
    }
}

pub fn length(line: &[Point]) -> f64 {
    line.windows(2).map(|pair| pair[0].distance(pair[1])).sum()
}

pub fn area(outline: &[Point]) -> f64 {
    edges(outline).map(|(a, b)| a.right().dot(b)).sum::<f64>().abs() / 2.0
}

/// The sides of a closed outline.
pub fn edges(outline: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    (0..outline.len()).map(|index| (outline[index], outline[(index + 1) % outline.len()]))
}

/// As the tables and the page script hold a line.
pub fn encode(line: &[Point]) -> String {
    let mut text = String::from("[");
    for Point { x, y } in line {
        let comma = if text.len() > 1 { "," } else { "" };
        let _ = write!(text, "{comma}{},{}", x.round() as i64, y.round() as i64);
    }
    text + "]"
}

pub fn decode(text: &str) -> Vec<Point> {
    let mut numbers = text.trim_matches(['[', ']']).split(',').flat_map(str::parse);
    std::iter::from_fn(|| Some(point(numbers.next()?, numbers.next()?))).collect()
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        point(self.x * factor, self.y * factor)
    }
}
