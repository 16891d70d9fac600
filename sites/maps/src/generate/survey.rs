//! The junctions, roads and shapes drawn so far.

use rusqlite::{Connection, Result, params};
use tiltyard_kit::Sql;

use crate::geometry::{Point, encode, length};
use crate::travel::RoadKind;

#[derive(Default)]
pub struct Survey {
    pub junctions: Vec<Point>,
    pub roads: Vec<Stretch>,
    shapes: Vec<(String, String)>,
}

pub struct Stretch {
    pub name: String,
    pub kind: RoadKind,
    pub ends: [usize; 2],
    pub is_one_way: bool,
    pub metres: i64,
    line: String,
}

impl Survey {
    pub fn add_junction(&mut self, spot: Point) -> usize {
        self.junctions.push(spot);
        self.junctions.len() - 1
    }

    /// A two-way road that passes the `bends` on its way.
    pub fn add_road(
        &mut self,
        name: &str,
        kind: RoadKind,
        ends: [usize; 2],
        bends: &[Point],
    ) -> usize {
        let line = [&[self.junctions[ends[0]]], bends, &[self.junctions[ends[1]]]].concat();
        let metres = (length(&line).round() as i64).max(1);
        let (name, line) = (name.to_owned(), encode(&line));
        self.roads.push(Stretch { name, kind, ends, is_one_way: false, metres, line });
        self.roads.len() - 1
    }

    pub fn add_shape(&mut self, kind: &str, line: &[Point]) {
        self.shapes.push((kind.to_owned(), encode(line)));
    }

    pub fn store(&self, db: &Connection) -> Result<()> {
        let mut insert = db.prepare("INSERT INTO maps_roads VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?;
        for (id, it) in (0_i64..).zip(&self.roads) {
            let (kind, from, to) = (it.kind.slug(), it.ends[0] as i64, it.ends[1] as i64);
            insert.execute(params![
                id,
                it.name,
                kind,
                from,
                to,
                it.is_one_way,
                it.metres,
                it.line
            ])?;
        }
        for (kind, line) in &self.shapes {
            db.run("INSERT INTO maps_shapes VALUES (NULL, ?, ?)", [kind, line])?;
        }
        Ok(())
    }
}
