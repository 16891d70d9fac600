//! A settlement's named streets, bridges and blocks, laid on its frame.

use tiltyard_kit::Dice;

use super::between;
use super::frame::{Frame, Style};
use super::lots::{Block, Frontage, Lots};
use super::names::{NAMES, Namer};
use super::sites::{Site, Size};
use super::survey::Survey;
use crate::geometry::Point;
use crate::travel::RoadKind;

pub struct Grid<'a> {
    pub site: &'a Site,
    pub size: Size,
    /// The junctions at which roads from outside may join.
    pub gates: Vec<usize>,
    /// From north to south, if a river runs through.
    pub river: Vec<Point>,
    pub bridges: Vec<Frontage>,
    pub lots: Lots,
}

pub fn lay_out<'a>(
    dice: &mut Dice,
    namer: &mut Namer,
    survey: &mut Survey,
    site: &'a Site,
) -> Grid<'a> {
    let size = site.size().expect("only settlements have streets");
    let frame = Frame::draw(dice, survey, site, size);
    let mut grid =
        Grid { site, size, gates: vec![], river: vec![], bridges: vec![], lots: Lots::default() };
    let mut stems = dice.sample(&NAMES.words["street"], frame.columns + frame.rows).into_iter();
    let mut name = |dice: &mut Dice, endings: &str| {
        format!("{} {}", stems.next().expect("one for each street"), dice.phrase(endings))
    };
    let mut fronts = [vec![None; frame.junctions.len()], vec![None; frame.junctions.len()]];
    for row in 0..frame.rows {
        let name = match size.is_town() {
            true if row == frame.rows / 2 => dice.phrase("{Main|Market|High|Broad|Front} Street"),
            true => name(dice, "{Street|Street|Street|Lane}"),
            false => {
                dice.phrase(["Terminal {Drive|Loop}", "{Aviation|Skyway|Hangar} Boulevard"][row])
            }
        };
        for column in 0..frame.columns - 1 {
            let Some(ends) = frame.ends((column, row), (column + 1, row)) else { continue };
            fronts[0][frame.index(column, row)] = if frame.river == Some(column) {
                grid.add_crossing(dice, namer, survey, ends, frame.is_avenue_row(row));
                None
            } else {
                let style = frame.style_across(dice, column, row);
                style.and_then(|style| {
                    grid.add_street(survey, &frame, &name, style, (column, row), (column + 1, row))
                })
            };
        }
    }
    for column in 0..frame.columns {
        let is_avenue = frame.is_avenue_column(column);
        let name = name(
            dice,
            if is_avenue { "{Avenue|Avenue|Boulevard}" } else { "{Avenue|Road|Drive|Way}" },
        );
        for row in 0..frame.rows - 1 {
            let style = frame.style_down(column, row);
            fronts[1][frame.index(column, row)] =
                grid.add_street(survey, &frame, &name, style, (column, row), (column, row + 1));
        }
    }
    grid.gates = frame.gates();
    grid.add_blocks(survey, &frame, &fronts);
    grid
}

impl Grid<'_> {
    /// Returns its frontage, if doors may open onto it.
    fn add_street(
        &mut self,
        survey: &mut Survey,
        frame: &Frame,
        name: &str,
        (kind, one_way): Style,
        (column, row): (usize, usize),
        next: (usize, usize),
    ) -> Option<usize> {
        let ends = frame.ends((column, row), next)?;
        let block = if next.1 == row { column } else { row };
        let is_reversed = one_way == Some(false);
        let road =
            survey.add_road(name, kind, if is_reversed { [ends[1], ends[0]] } else { ends }, &[]);
        survey.roads[road].is_one_way = one_way.is_some();
        let district = match self.size {
            Size::Capital => column * 3 / frame.columns + row * 2 / frame.rows * 3,
            Size::City => column * 2 / frame.columns + row * 2 / frame.rows * 2,
            Size::Town => column * 2 / frame.columns,
            Size::Village => 0,
            Size::Airport | Size::Airfield => 8,
        };
        let bustle = 1
            + usize::from(kind == RoadKind::Avenue)
            + 2 * usize::from(frame.remoteness(column, row) < 0.5);
        let frontage = Frontage::new(survey, road, is_reversed, block, district);
        (kind != RoadKind::Footpath).then(|| self.lots.add_frontage(frontage, bustle))
    }

    fn add_crossing(
        &mut self,
        dice: &mut Dice,
        namer: &mut Namer,
        survey: &mut Survey,
        ends: [usize; 2],
        is_avenue: bool,
    ) {
        let share = between(dice, 0.42, 0.58);
        self.river.push(survey.junctions[ends[0]].toward(survey.junctions[ends[1]], share));
        if is_avenue {
            let name = namer.unique("{<surname>|<surname> Memorial|<virtue>|<trade>} Bridge");
            let road = survey.add_road(&name, RoadKind::Avenue, ends, &[]);
            self.bridges.push(Frontage::new(survey, road, false, 0, 0));
        } else if dice.chance(30) {
            let kind = *dice.pick(&[RoadKind::Footpath, RoadKind::Trail]);
            survey.add_road(&namer.unique("<street> Footbridge"), kind, ends, &[]);
        }
    }

    fn add_blocks(&mut self, survey: &mut Survey, frame: &Frame, fronts: &[Vec<Option<usize>>; 2]) {
        for row in 0..frame.rows - 1 {
            for column in (0..frame.columns - 1).filter(|&it| frame.river != Some(it)) {
                let at = |east, south| frame.index(column + east, row + south);
                let corners =
                    [at(0, 0), at(1, 0), at(1, 1), at(0, 1)].map(|it| frame.junctions[it]);
                if let [Some(a), Some(b), Some(c), Some(d)] = corners {
                    let sides = [
                        fronts[0][at(0, 0)],
                        fronts[1][at(1, 0)],
                        fronts[0][at(0, 1)],
                        fronts[1][at(0, 0)],
                    ];
                    self.lots.blocks.push(Block { corners: [a, b, c, d], sides });
                }
            }
        }
        if self.size.is_town() {
            survey.add_shape("town", &frame.outskirts(survey));
        } else {
            let [west, east] = frame.northern_corners(survey);
            let (along, north) = (east - west, east.heading(west).right());
            let (from, to) = (west - along * 0.45, east + along * 0.45);
            let side = |spot: Point, metres: f64| spot + north * metres;
            let field = [
                side(from, 620.0),
                side(to, 620.0),
                side(to, 60.0),
                side(east, -380.0),
                side(west, -380.0),
                side(from, 60.0),
            ];
            survey.add_shape("airfield", &field);
            survey.add_shape(
                "runway",
                &[
                    side(from, 470.0).toward(side(to, 470.0), 0.04),
                    side(from, 470.0).toward(side(to, 470.0), 0.96),
                ],
            );
            survey.add_shape("runway", &[side(west, 230.0), side(east, 230.0)]);
        }
    }
}
