//! Where the towns, airports and sights of the countryside stand, each clear of the others.

use tiltyard_kit::Dice;

use super::between;
use super::land::{COLUMNS, HEIGHT, Land, ROWS, WIDTH};
use super::names::Namer;
use crate::geometry::{Point, point};

pub struct Site {
    pub kind: Kind,
    pub name: String,
    pub middle: Point,
    pub radius: f64,
    pub county: usize,
    /// The index of the town that it is or serves.
    pub town: Option<usize>,
    /// The river that runs through a city, or out of a lake.
    pub river: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Settlement(Size),
    NationalPark,
    Lake,
    Peak,
    Lighthouse,
}

/// In the order of the lists in `data/categories.toml`.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Size {
    Capital,
    City,
    Town,
    Village,
    Airport,
    Airfield,
}

impl Site {
    pub fn size(&self) -> Option<Size> {
        match self.kind {
            Kind::Settlement(size) => Some(size),
            _ => None,
        }
    }
}

impl Size {
    pub fn is_town(self) -> bool {
        self <= Self::Village
    }

    pub fn is_city(self) -> bool {
        self <= Self::City
    }

    fn radius(self) -> f64 {
        [2_500.0, 1_800.0, 1_250.0, 750.0, 1_700.0, 1_100.0][self as usize]
    }
}

/// The county seats come first, in the order of their counties, then the other villages.
pub fn lay_out(dice: &mut Dice, namer: &mut Namer, land: &Land) -> Vec<Site> {
    let mut plan = Plan { land, sites: vec![] };
    plan.add_seats(dice, namer);
    for _ in 0..4 {
        let size = Size::Village;
        let middle = plan.room(4_500.0, || anywhere(dice));
        plan.add_town(namer, size, middle);
    }
    let with_size = |plan: &Plan, wanted: fn(Size) -> bool| -> Vec<usize> {
        (0..plan.sites.len()).filter(|&it| plan.sites[it].size().is_some_and(wanted)).collect()
    };
    let cities = with_size(&plan, Size::is_city);
    for &city in &cities {
        let river = format!("{} River", namer.unique("<river>"));
        let Site { middle, radius, .. } = plan.sites[city];
        let source = middle + point(between(dice, -1_500.0, 1_500.0), -radius - 3_200.0);
        plan.sites[city].river = Some(river.clone());
        plan.add(Kind::Lake, namer.unique("Lake <river>"), source, 1_100.0).river = Some(river);
    }
    let towns = with_size(&plan, |size| size == Size::Town);
    for &town in cities.iter().chain(&towns[..4]) {
        plan.add_airport(dice, namer, town);
    }
    for (kind, count, radii, pattern) in [
        (Kind::NationalPark, 5, (3_600.0, 5_000.0), "<wild> <landform> National Park"),
        (Kind::Lake, 7, (800.0, 2_200.0), "{Lake <river>|<wild> Lake|<surname> Reservoir}"),
        (
            Kind::Peak,
            10,
            (900.0, 1_500.0),
            "{Mount <surname>|<wild> Peak|<wild> Knob|<animal> Mountain}",
        ),
    ] {
        for _ in 0..count {
            let radius = between(dice, radii.0, radii.1);
            let middle = plan.room(radius, || anywhere(dice));
            plan.add(kind, namer.unique(pattern), middle, radius);
        }
    }
    for _ in 0..5 {
        let middle = plan.room(100.0, || {
            let x = between(dice, 4_000.0, WIDTH - 4_000.0);
            point(x, land.coast(x) - 260.0)
        });
        let name = namer.unique("{<wild>|<surname>|<animal>} {Point|Head|Ledge} Lighthouse");
        plan.add(Kind::Lighthouse, name, middle, 100.0);
    }
    plan.sites
}

fn anywhere(dice: &mut Dice) -> Point {
    point(between(dice, 4_000.0, WIDTH - 4_000.0), between(dice, 4_000.0, HEIGHT - 2_000.0))
}

struct Plan<'a> {
    land: &'a Land,
    sites: Vec<Site>,
}

impl Plan<'_> {
    /// The capital is a port, and the other cities lie inland to its west and east.
    fn add_seats(&mut self, dice: &mut Dice, namer: &mut Namer) {
        let shore = COLUMNS * (ROWS - 1);
        let capital = shore + 1 + dice.below(2);
        let mut sizes = [Size::Village; COLUMNS * ROWS];
        sizes[capital] = Size::Capital;
        sizes[COLUMNS * dice.below(2)] = Size::City;
        sizes[COLUMNS * dice.below(2) + COLUMNS - 1] = Size::City;
        let others: Vec<_> = (0..sizes.len()).filter(|&it| sizes[it] == Size::Village).collect();
        for &county in dice.sample(&others, 5) {
            sizes[county] = Size::Town;
        }
        for (county, size) in sizes.into_iter().enumerate() {
            let mut middle = self.land.counties[county].middle;
            if county == capital || county >= shore && dice.chance(60) {
                middle.y = self.southmost(middle.x, size.radius());
            }
            self.add_town(namer, size, middle).county = county;
        }
    }

    fn add_town(&mut self, namer: &mut Namer, size: Size, middle: Point) -> &mut Site {
        let name = namer.unique("<town_start>") + &namer.any("<town_end>", &[]);
        let index = self.sites.len();
        let site = self.add(Kind::Settlement(size), name, middle, size.radius());
        site.town = Some(index);
        site
    }

    fn add_airport(&mut self, dice: &mut Dice, namer: &mut Namer, town: usize) {
        let Site { middle, radius, county, .. } = self.sites[town];
        let (size, pattern) = match self.sites[town].size() {
            Some(Size::Town) => (Size::Airfield, "<town> {Regional|Municipal} Airport"),
            _ => (Size::Airport, "{<town>|<town>|<town> <surname>} International Airport"),
        };
        let name = namer.unique_of(&[pattern], &[("town", &self.sites[town].name)], false);
        let mut reach = radius + size.radius() + 2_200.0;
        let spot = self.room(size.radius(), || {
            reach += 40.0;
            let aim = point(between(dice, -1.0, 1.0), between(dice, -1.0, 1.0));
            middle + middle.heading(middle + aim) * reach
        });
        let site = self.add(Kind::Settlement(size), name, spot, size.radius());
        (site.town, site.county) = (Some(town), county);
    }

    fn add(&mut self, kind: Kind, name: String, middle: Point, radius: f64) -> &mut Site {
        // Only a river's source can lie outside, just beyond the northern border.
        let inland = || self.land.county_at(middle + point(0.0, 4_000.0));
        let county = self.land.county_at(middle).or_else(inland).unwrap_or_default();
        self.sites.push(Site { kind, name, middle, radius, county, town: None, river: None });
        let index = self.sites.len() - 1;
        &mut self.sites[index]
    }

    /// The first proposal that is on land and clear of every site. The space asked for shrinks a
    /// little with each refusal, so the search ends.
    fn room(&self, mut radius: f64, mut propose: impl FnMut() -> Point) -> Point {
        loop {
            let spot = propose();
            let is_clear =
                |site: &Site| site.middle.distance(spot) > site.radius + radius + 1_800.0;
            if self.sites.iter().all(is_clear)
                && spot.y <= self.southmost(spot.x, radius)
                && self.land.county_at(spot).is_some()
            {
                return spot;
            }
            radius *= 0.998;
        }
    }

    /// How far south the middle of a circle can be without its touching the sea.
    fn southmost(&self, x: f64, radius: f64) -> f64 {
        let limit = |step: i32| {
            let share = f64::from(step) / 5.0;
            self.land.coast(x + radius * share) - radius * (1.0 - share * share).sqrt()
        };
        (-5..=5).map(limit).fold(f64::MAX, f64::min) - 60.0
    }
}
