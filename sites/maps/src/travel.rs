//! Ways to travel, what each costs on each kind of road, and how times and distances are written.

use std::fmt;

use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Foot,
    Bike,
    Car,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RoadKind {
    Highway,
    /// Out in the country.
    Road,
    Avenue,
    Street,
    /// For walkers and cyclists.
    Trail,
    Footpath,
}

/// Milliseconds in the high bits and metres in the low ones, so that one sum adds both and of two
/// equally fast routes the shorter wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cost(pub i64);

/// Shown as `750 m` or `12.4 km`.
pub struct Metres(pub i64);

/// Shown as `23 min` or `1 h 5 min`.
pub struct Seconds(pub i64);

impl Mode {
    pub const ALL: [Self; 3] = [Self::Foot, Self::Bike, Self::Car];

    pub fn parse(slug: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|mode| mode.slug() == slug)
    }

    pub fn slug(self) -> &'static str {
        ["foot", "bike", "car"][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["Foot", "Bicycle", "Car"][self as usize]
    }

    /// The cost of one metre, unless this kind of road is closed to the mode.
    pub fn pace(self, kind: RoadKind) -> Option<Cost> {
        use RoadKind::*;
        let milliseconds = match (self, kind) {
            (Self::Foot | Self::Bike, Highway)
            | (Self::Bike | Self::Car, Footpath)
            | (Self::Car, Trail) => return None,
            (Self::Foot, _) => 750,
            (Self::Bike, Trail) => 180,
            (Self::Bike, Road) => 205,
            (Self::Bike, Street) => 230,
            (Self::Bike, Avenue) => 260,
            (Self::Car, Highway) => 33,
            (Self::Car, Road) => 60,
            (Self::Car, Avenue) => 105,
            (Self::Car, Street) => 160,
        };
        Some(Cost(milliseconds << METRE_BITS | 1))
    }
}

impl RoadKind {
    const ALL: [Self; 6] =
        [Self::Highway, Self::Road, Self::Avenue, Self::Street, Self::Trail, Self::Footpath];

    pub fn slug(self) -> &'static str {
        ["highway", "road", "avenue", "street", "trail", "footpath"][self as usize]
    }
}

impl FromSql for RoadKind {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let slug = value.as_str()?;
        Self::ALL.into_iter().find(|kind| kind.slug() == slug).ok_or(FromSqlError::InvalidType)
    }
}

impl Cost {
    pub fn seconds(self) -> i64 {
        ((self.0 >> METRE_BITS) + 500) / 1000
    }

    pub fn metres(self) -> i64 {
        self.0 & ((1 << METRE_BITS) - 1)
    }
}

// The view `maps_trips` rounds in the same way as these two.
impl fmt::Display for Metres {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tenths = (self.0 + 50) / 100;
        match self.0 {
            ..995 => write!(formatter, "{} m", (self.0 + 5) / 10 * 10),
            _ => write!(formatter, "{}.{} km", tenths / 10, tenths % 10),
        }
    }
}

impl fmt::Display for Seconds {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match ((self.0 + 30) / 60).max(1) {
            minutes @ ..60 => write!(formatter, "{minutes} min"),
            minutes => write!(formatter, "{} h {} min", minutes / 60, minutes % 60),
        }
    }
}

/// Room for 1,048 km, several times the longest route.
const METRE_BITS: u32 = 20;
