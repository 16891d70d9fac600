//! The junctions of a settlement, a bent grid with its corners cut off, and the traffic between them.
//!
//! Every junction can be reached by car from every other, because each north-south street is whole
//! and meets the two-way main street. Only east-west streets have gaps, and a north-south street
//! is one-way only between two avenues.

use tiltyard_kit::Dice;

use super::between;
use super::sites::{Site, Size};
use super::survey::Survey;
use crate::geometry::{Point, point};
use crate::travel::RoadKind;

pub struct Frame {
    pub columns: usize,
    pub rows: usize,
    /// The column west of the river.
    pub river: Option<usize>,
    /// Row by row.
    pub junctions: Vec<Option<usize>>,
    size: Size,
    middle: Point,
}

/// A kind of road and, if it is one-way, whether it runs east or south.
pub type Style = (RoadKind, Option<bool>);

impl Frame {
    pub fn draw(dice: &mut Dice, survey: &mut Survey, site: &Site, size: Size) -> Self {
        let (columns, rows) = [(17, 15), (13, 11), (8, 7), (5, 4), (4, 2), (3, 2)][size as usize];
        let river =
            size.is_city().then(|| columns / 2 + *dice.pick(&[1, 2, 3]) - 4 * dice.below(2));
        let river = river.map(|column| column.min(columns - 4).max(3));
        let mut frame = Self { columns, rows, river, junctions: vec![], size, middle: site.middle };
        let (eastings, southings) = (offsets(dice, columns, river), offsets(dice, rows, None));
        let east = point(0.0, 0.0).heading(point(1.0, between(dice, -0.4, 0.4)));
        let most_bend = if size.is_town() { 0.16 / site.radius } else { 0.0 };
        let bend =
            point(between(dice, -most_bend, most_bend), between(dice, -most_bend, most_bend));
        for (row, &y) in southings.iter().enumerate() {
            for (column, &x) in eastings.iter().enumerate() {
                let remoteness = frame.remoteness(column, row);
                // Streets are straightest in the middle of town.
                let slack = if size.is_town() { 34.0 * remoteness * remoteness } else { 0.0 };
                let (x, y) = (x + bend.x * y * y, y + bend.y * x * x);
                let (x, y) = (x + between(dice, -slack, slack), y + between(dice, -slack, slack));
                let spot = site.middle + east * x + east.right() * y;
                let is_kept = remoteness <= 1.03 || !size.is_town();
                frame.junctions.push(is_kept.then(|| survey.add_junction(spot)));
            }
        }
        frame
    }

    pub fn index(&self, column: usize, row: usize) -> usize {
        row * self.columns + column
    }

    pub fn ends(&self, from: (usize, usize), to: (usize, usize)) -> Option<[usize; 2]> {
        Some([self.junction(from.0, from.1)?, self.junction(to.0, to.1)?])
    }

    /// 0 in the middle, and about 1 at the edge of town.
    pub fn remoteness(&self, column: usize, row: usize) -> f64 {
        let share = |index: usize, count: usize| (2 * index + 1) as f64 / count as f64 - 1.0;
        point(0.0, 0.0).distance(point(share(column, self.columns), share(row, self.rows)))
    }

    pub fn is_avenue_row(&self, row: usize) -> bool {
        row.abs_diff(self.rows / 2).is_multiple_of(AVENUE_SPACING)
    }

    pub fn is_avenue_column(&self, column: usize) -> bool {
        column.abs_diff(self.columns / 2).is_multiple_of(AVENUE_SPACING + 2)
    }

    /// Of the street that leads east from a junction, if there is one.
    pub fn style_across(&self, dice: &mut Dice, column: usize, row: usize) -> Option<Style> {
        let is_central = self.size <= Size::Town && self.remoteness(column, row) < 0.62;
        if self.is_avenue_row(row) {
            Some((RoadKind::Avenue, None))
        } else if !self.size.is_town() {
            Some((RoadKind::Street, Some(false)))
        } else if is_central && row == self.rows / 2 + 1 && column.abs_diff(self.columns / 2) <= 1 {
            Some((RoadKind::Footpath, None))
        } else if is_central {
            Some((RoadKind::Street, Some(row.is_multiple_of(2))))
        } else {
            dice.weighted(&[(Some(RoadKind::Street), 8), (Some(RoadKind::Footpath), 1), (None, 1)])
                .map(|kind| (kind, None))
        }
    }

    /// Of the street that leads south from a junction.
    pub fn style_down(&self, column: usize, row: usize) -> Style {
        let is_between_avenues = self.size.is_city()
            && (self.rows / 2 - AVENUE_SPACING..self.rows / 2 + AVENUE_SPACING).contains(&row)
            && column.abs_diff(self.columns / 2) <= 2;
        if self.is_avenue_column(column) {
            (RoadKind::Avenue, None)
        } else {
            (RoadKind::Street, is_between_avenues.then_some(column.is_multiple_of(2)))
        }
    }

    /// The ends of the avenues.
    pub fn gates(&self) -> Vec<usize> {
        let across = (0..self.rows).filter(|&row| self.is_avenue_row(row)).map(|row| self.row(row));
        let columns =
            (0..self.columns).filter(|&it| self.is_avenue_column(it) && self.size.is_town());
        let down = columns
            .map(|column| (0..self.rows).flat_map(|row| self.junction(column, row)).collect());
        across.chain(down).flat_map(|line: Vec<_>| [line[0], line[line.len() - 1]]).collect()
    }

    /// The outline of the built-up land.
    pub fn outskirts(&self, survey: &Survey) -> Vec<Point> {
        let rows: Vec<_> = (0..self.rows).map(|row| self.row(row)).collect();
        let inner = &rows[1..self.rows - 1];
        let ring = rows[0].iter().chain(inner.iter().flat_map(|row| row.last()));
        let ring = ring
            .chain(rows[self.rows - 1].iter().rev())
            .chain(inner.iter().rev().map(|row| &row[0]));
        ring.map(|&it| survey.junctions[it])
            .map(|spot| spot + self.middle.heading(spot) * 130.0)
            .collect()
    }

    pub fn northern_corners(&self, survey: &Survey) -> [Point; 2] {
        let row = self.row(0);
        [survey.junctions[row[0]], survey.junctions[row[row.len() - 1]]]
    }

    fn junction(&self, column: usize, row: usize) -> Option<usize> {
        self.junctions[self.index(column, row)]
    }

    fn row(&self, row: usize) -> Vec<usize> {
        (0..self.columns).flat_map(|column| self.junction(column, row)).collect()
    }
}

const AVENUE_SPACING: usize = 3;

/// How far each street is from the middle.
fn offsets(dice: &mut Dice, count: usize, river: Option<usize>) -> Vec<f64> {
    let mut offsets = vec![0.0];
    for index in 0..count - 1 {
        let width = if river == Some(index) { 400.0 } else { between(dice, 200.0, 320.0) };
        offsets.push(offsets[index] + width);
    }
    offsets.iter().map(|offset| offset - offsets[count - 1] / 2.0).collect()
}
