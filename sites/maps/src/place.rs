//! A place as lists and routes need it.

use rusqlite::{Connection, Result};
use tiltyard_kit::{Sql, record};

use crate::category::Category;
use crate::geometry::{Point, point};
use crate::network::Spot;
use crate::travel::Metres;

record! {
    pub struct Place {
        pub id: i64,
        pub name: String,
        pub label: String,
        pub category: String,
        pub detail: Option<String>,
        pub address: String,
        pub rating_tenths: Option<i64>,
        pub x: i64,
        pub y: i64,
        road_id: u32,
        road_metres: i64,
    }
}

impl Place {
    /// `id` is as an address gives it.
    pub fn find(db: &Connection, id: &str) -> Result<Option<Self>> {
        db.first("maps_places WHERE id = ?", [id.parse::<i64>().ok()])
    }

    pub fn url(&self) -> String {
        format!("/place/{}", self.id)
    }

    pub fn kind(&self) -> &'static Category {
        Category::known(&self.category)
    }

    /// Such as `Restaurant · Thai`.
    pub fn description(&self) -> String {
        let name = &self.kind().name;
        self.detail.as_ref().map_or(name.clone(), |detail| format!("{name} · {detail}"))
    }

    pub fn rating(&self) -> Option<String> {
        self.rating_tenths.map(|tenths| format!("{}.{}", tenths / 10, tenths % 10))
    }

    pub fn at(&self) -> Point {
        point(self.x as f64, self.y as f64)
    }

    pub fn spot(&self) -> Spot {
        Spot { road: self.road_id as usize, metres: self.road_metres }
    }

    /// In a straight line.
    pub fn distance(&self, other: &Self) -> Metres {
        Metres(self.at().distance(other.at()).round() as i64)
    }
}

/// An `ORDER BY` term that puts the places nearest to `at` first.
pub fn nearest_first(at: Point) -> String {
    let (x, y) = (at.x as i64, at.y as i64);
    format!("(x - ({x})) * (x - ({x})) + (y - ({y})) * (y - ({y})), id")
}
