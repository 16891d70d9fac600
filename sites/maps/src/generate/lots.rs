//! The numbered plots along a settlement's streets. No two places get the same one.

use tiltyard_kit::Dice;

use super::survey::Survey;
use crate::geometry::Point;
use crate::network::Spot;
use crate::travel::RoadKind;

#[derive(Default)]
pub struct Lots {
    pub blocks: Vec<Block>,
    frontages: Vec<Frontage>,
    /// Indexes of frontages, the busier ones several times.
    demand: Vec<usize>,
}

/// Both sides of a street for the length of one block.
pub struct Frontage {
    road: usize,
    street: String,
    metres: i64,
    /// In the direction in which numbers rise.
    ends: [Point; 2],
    is_reversed: bool,
    first_number: i64,
    district: usize,
    /// A bit for each plot: even ones on the left, odd ones on the right.
    taken: u32,
}

/// Its junctions clockwise from the north-west, and its frontages clockwise from the north.
pub struct Block {
    pub corners: [usize; 4],
    pub sides: [Option<usize>; 4],
}

/// Where a place stands.
#[derive(Clone)]
pub struct Lot {
    pub at: Point,
    pub spot: Spot,
    pub street: String,
    pub number: Option<i64>,
    pub district: usize,
}

impl Lots {
    pub fn add_frontage(&mut self, frontage: Frontage, bustle: usize) -> usize {
        let index = self.frontages.len();
        self.frontages.push(frontage);
        self.demand.extend([index].repeat(bustle));
        index
    }

    pub fn take(&mut self, dice: &mut Dice) -> Lot {
        loop {
            let (frontage, plot) =
                (&mut self.frontages[*dice.pick(&self.demand)], dice.below(PLOTS));
            if frontage.taken & 1 << plot == 0 {
                frontage.taken |= 1 << plot;
                let step = (plot / 2 * 8 + dice.below(8)) as i64;
                let mut lot =
                    frontage.lot(0.14 + 0.144 * (plot / 2) as f64 + 0.004 * (step % 8) as f64);
                let side = if plot % 2 == 0 { -24.0 } else { 24.0 };
                lot.at = lot.at + frontage.ends[0].heading(frontage.ends[1]).right() * side;
                lot.number = Some(frontage.first_number + 2 + step * 2 + plot as i64 % 2);
                return lot;
            }
        }
    }

    /// Gives a whole block to one place, draws it as `kind`, and lays a path across a park or campus.
    pub fn take_block(&mut self, dice: &mut Dice, survey: &mut Survey, kind: &str) -> Lot {
        let Block { corners, sides } = self.blocks.swap_remove(dice.below(self.blocks.len()));
        for (side, inner_plots) in sides.into_iter().zip([RIGHT, RIGHT, RIGHT >> 1, RIGHT >> 1]) {
            if let Some(side) = side {
                self.frontages[side].taken |= inner_plots;
            }
        }
        let outline = corners.map(|junction| survey.junctions[junction]);
        let middle = outline[0].toward(outline[2], 0.5);
        survey.add_shape(kind, &outline.map(|corner| corner.toward(middle, 0.1)));
        if matches!(kind, "park" | "campus") {
            let first = dice.below(2);
            let kind = *dice.pick(&[RoadKind::Footpath, RoadKind::Trail]);
            let bend = middle.toward(outline[1 - first], 0.22);
            survey.add_road("", kind, [corners[first], corners[first + 2]], &[bend]);
        }
        let entrance = &self.frontages[sides[3].expect("north-south streets have no gaps")];
        Lot { at: middle, number: Some(entrance.first_number), ..entrance.lot(0.5) }
    }

    /// North of the first street, where an airport has its terminal.
    pub fn terminal(&self) -> Lot {
        let frontage = &self.frontages[1];
        let lot = frontage.lot(0.5);
        Lot { at: lot.at + frontage.ends[1].heading(frontage.ends[0]).right() * 110.0, ..lot }
    }

    /// The street corner that is nearest to `spot`.
    pub fn corner_near(&self, spot: Point) -> Lot {
        let away = |it: &&Frontage| it.ends[0].distance(spot) as i64;
        self.frontages.iter().min_by_key(away).expect("a settlement has streets").lot(0.04)
    }
}

impl Frontage {
    pub fn new(
        survey: &Survey,
        road: usize,
        is_reversed: bool,
        block: usize,
        district: usize,
    ) -> Self {
        let stretch = &survey.roads[road];
        let [from, to] = stretch.ends.map(|junction| survey.junctions[junction]);
        Self {
            road,
            street: stretch.name.clone(),
            metres: stretch.metres,
            ends: if is_reversed { [to, from] } else { [from, to] },
            is_reversed,
            first_number: 100 * (block as i64 + 1),
            district,
            taken: 0,
        }
    }

    /// In the middle of the road, with no number.
    pub fn lot(&self, share: f64) -> Lot {
        let metres = (self.metres as f64 * share) as i64;
        let metres = if self.is_reversed { self.metres - metres } else { metres };
        Lot {
            at: self.ends[0].toward(self.ends[1], share),
            spot: Spot { road: self.road, metres },
            street: self.street.clone(),
            number: None,
            district: self.district,
        }
    }
}

const PLOTS: usize = 12;
const RIGHT: u32 = 0b1010_1010_1010;
