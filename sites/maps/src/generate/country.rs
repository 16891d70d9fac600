//! What lies between the settlements: water, woods, roads, highways and trails.

use tiltyard_kit::Dice;

use super::between;
use super::land::{COLUMNS, HEIGHT, Land, ROWS, WIDTH, ease};
use super::lots::Lot;
use super::names::Namer;
use super::sites::{Kind, Site, Size};
use super::streets::Grid;
use super::survey::Survey;
use crate::geometry::{Point, point};
use crate::network::Spot;
use crate::travel::RoadKind;

/// Returns each sight of the countryside, with the end of the road to it.
pub fn lay_out<'a>(
    dice: &mut Dice,
    namer: &mut Namer,
    survey: &mut Survey,
    land: &Land,
    sites: &'a [Site],
    grids: &[Grid],
) -> Vec<(&'a Site, Lot)> {
    let turnoffs =
        grids.iter().filter(|it| it.size.is_town()).flat_map(|it| it.gates.clone()).collect();
    let mut country = Country { dice, namer, survey, land, sites, turnoffs };
    country.add_scenery(grids);
    country.add_roads(grids);
    country.add_highways(grids);
    let sights = sites.iter().filter(|site| site.size().is_none());
    sights.map(|site| (site, country.add_approach(site))).collect()
}

struct Country<'a> {
    dice: &'a mut Dice,
    namer: &'a mut Namer,
    survey: &'a mut Survey,
    land: &'a Land,
    sites: &'a [Site],
    /// The junctions from which a side road may lead off.
    turnoffs: Vec<usize>,
}

impl Country<'_> {
    fn add_scenery(&mut self, grids: &[Grid]) {
        let Self { land, sites, .. } = *self;
        let shore =
            (-160..=400).map(|step| f64::from(step) * 400.0).map(|x| point(x, land.coast(x)));
        let deep = [point(160_000.0, HEIGHT * 3.0), point(-64_000.0, HEIGHT * 3.0)];
        self.survey.add_shape("sea", &shore.chain(deep).collect::<Vec<_>>());
        for _ in 0..110 {
            let middle = point(
                between(self.dice, 1_500.0, WIDTH - 1_500.0),
                between(self.dice, 1_500.0, HEIGHT),
            );
            let radius = between(self.dice, 900.0, 3_400.0);
            if sites
                .iter()
                .all(|it| it.size().is_none() || it.middle.distance(middle) > it.radius + radius)
            {
                let kind = self.dice.weighted(&[("wood", 3), ("farm", 2)]);
                self.survey.add_shape(kind, &land.noise.blob(middle, radius));
            }
        }
        for site in sites {
            let kind = match site.kind {
                Kind::NationalPark => "reserve",
                Kind::Lake => "lake",
                Kind::Peak => "hill",
                _ => continue,
            };
            self.survey.add_shape(kind, &land.noise.blob(site.middle, site.radius));
        }
        for Grid { site, river, .. } in grids.iter().filter(|grid| !grid.river.is_empty()) {
            let source = sites.iter().find(|it| it.kind == Kind::Lake && it.river == site.river);
            let (source, last) =
                (source.expect("each river has a lake").middle, river[river.len() - 1]);
            let x = last.x + (land.coast(last.x) - last.y) * between(self.dice, -0.2, 0.2);
            let mouth = point(x, land.coast(x) + 500.0);
            let (upper, lower) =
                (self.wander(source, river[0], 1.0), self.wander(last, mouth, 1.6));
            self.survey
                .add_shape("river", &[&[source], &upper[..], river, &lower, &[mouth]].concat());
        }
    }

    /// Two towns are joined unless a third lies between them, which leaves none cut off.
    fn add_roads(&mut self, grids: &[Grid]) {
        let (towns, airports): (Vec<_>, Vec<_>) = grids.iter().partition(|it| it.size.is_town());
        for (index, a) in towns.iter().enumerate() {
            for b in &towns[..index] {
                let (from, to) = (a.site.middle, b.site.middle);
                if towns.iter().any(|it| (it.site.middle - from).dot(it.site.middle - to) < 0.0) {
                    continue;
                }
                let ends = [self.nearest(&a.gates, to), self.nearest(&b.gates, from)];
                let name =
                    self.namer.unique("{<surname> Pike|<wild> Valley Road|Old <trade> Road}");
                self.add_winding(&name, RoadKind::Road, ends, 1.0);
                if self.dice.chance(28) {
                    let name = self.namer.unique("{<wild> Greenway|<animal> Rail Trail}");
                    self.add_winding(&name, RoadKind::Trail, ends, 0.55);
                }
            }
        }
        for airport in airports {
            let town = &grids[airport.site.town.expect("an airport serves a town")];
            let gate = self.nearest(&town.gates, airport.site.middle);
            let ends = [gate, self.nearest(&airport.gates, self.survey.junctions[gate])];
            self.add_winding(
                &format!("{} Airport Road", town.site.name),
                RoadKind::Road,
                ends,
                0.5,
            );
        }
    }

    /// One along the coast, one between the inland cities, and one north from the capital.
    fn add_highways(&mut self, grids: &[Grid]) {
        let seat = |size: Size| (0..COLUMNS * ROWS).filter(move |&it| grids[it].size == size);
        let mut inland: Vec<_> = seat(Size::City).chain([COLUMNS + 1, COLUMNS + 2]).collect();
        inland.sort_by_key(|seat| seat % COLUMNS);
        let northern = seat(Size::Capital)
            .flat_map(|capital| (0..ROWS).map(move |row| capital - row * COLUMNS));
        let coastal = (COLUMNS * (ROWS - 1)..COLUMNS * ROWS).collect();
        let mut interchanges = [None; COLUMNS * ROWS];
        for seats in [coastal, inland, northern.collect::<Vec<_>>()] {
            let name = self.namer.unique("Highway {2..89}");
            let stop = |&seat: &usize| {
                *interchanges[seat].get_or_insert_with(|| self.add_interchange(&grids[seat]))
            };
            for pair in seats.iter().map(stop).collect::<Vec<_>>().windows(2) {
                self.add_winding(&name, RoadKind::Highway, [pair[0], pair[1]], 0.45);
            }
        }
    }

    fn add_interchange(&mut self, Grid { site, gates, .. }: &Grid) -> usize {
        let spot = site.middle + point(0.6, -0.8) * (site.radius + 700.0);
        let ends = [self.nearest(gates, spot), self.survey.add_junction(spot)];
        self.add_winding(&format!("{} Connector", site.name), RoadKind::Road, ends, 0.5);
        ends[1]
    }

    fn add_approach(&mut self, site: &Site) -> Lot {
        let turnoff = self.nearest(&self.turnoffs, site.middle);
        let from = self.survey.junctions[turnoff];
        let (short_by, pattern) = match site.kind {
            Kind::Lake => (0.9, "<street> {Shore|Landing} Road"),
            Kind::NationalPark => (0.25, "<wild> {Scenic Drive|Parkway}"),
            Kind::Peak => (0.0, "<street> {Summit|Ridge} Road"),
            _ => (0.0, "<street> {Beach|Harbor} Road"),
        };
        let end = site.middle + site.middle.heading(from) * (site.radius * short_by);
        let (street, ends) = (self.namer.unique(pattern), [turnoff, self.survey.add_junction(end)]);
        let bends = self.wander(from, end, 1.0);
        let road = self.survey.add_road(&street, RoadKind::Road, ends, &self.ashore(bends));
        let spot = Spot { road, metres: self.survey.roads[road].metres };
        Lot { at: site.middle, spot, street, number: None, district: 9 }
    }

    /// A country road also gets a junction every few kilometres.
    fn add_winding(&mut self, name: &str, kind: RoadKind, [mut from, to]: [usize; 2], sway: f64) {
        let bends = self.wander(self.survey.junctions[from], self.survey.junctions[to], sway);
        let mut rest = &self.ashore(bends)[..];
        while kind == RoadKind::Road && rest.len() > 14 {
            let next = self.survey.add_junction(rest[9]);
            self.survey.add_road(name, kind, [from, next], &rest[..9]);
            self.turnoffs.push(next);
            (from, rest) = (next, &rest[10..]);
        }
        self.survey.add_road(name, kind, [from, to], rest);
    }

    /// The bends of a line between two points that sways and goes around the sites in its way.
    fn wander(&mut self, from: Point, to: Point, sway: f64) -> Vec<Point> {
        let (length, ahead) = (from.distance(to), from.heading(to));
        let (noise, row) = (&self.land.noise, between(self.dice, 0.0, 32.0));
        let free = |along: f64| {
            let waves = 1_150.0 * noise.at(along / 4_300.0, row)
                + 300.0 * noise.at(along / 1_300.0, row + 7.0);
            waves * sway * ease((along.min(length - along) / 2_600.0).min(1.0))
        };
        let detours: Vec<_> = (self.sites.iter().filter(|it| it.kind != Kind::NationalPark))
            .filter_map(|Site { middle, radius, .. }| {
                let along = (*middle - from).dot(ahead);
                let reach = along.min(length - along).min(radius * 3.0 + 800.0);
                if reach < radius * 0.6 {
                    return None;
                }
                let gap = free(along) - (*middle - from).dot(ahead.right());
                let needed = radius + 200.0 - gap.abs();
                (needed > 0.0).then_some((along, reach, needed.copysign(gap)))
            })
            .collect();
        let pieces = (length / 420.0).ceil();
        let bend = |piece: usize| {
            let along = length * piece as f64 / pieces;
            let detour = |&(at, reach, aside): &(f64, f64, f64)| {
                aside * ease((1.0 - (along - at).abs() / reach).max(0.0))
            };
            from + ahead * along
                + ahead.right() * (free(along) + detours.iter().map(detour).sum::<f64>())
        };
        (1..pieces as usize).map(bend).collect()
    }

    fn ashore(&self, mut line: Vec<Point>) -> Vec<Point> {
        for bend in line.iter_mut().filter(|bend| bend.y > HEIGHT - 6_000.0) {
            bend.y = bend.y.min(self.land.coast(bend.x) - 240.0);
        }
        line
    }

    fn nearest(&self, junctions: &[usize], spot: Point) -> usize {
        let away = |junction: &usize| self.survey.junctions[*junction].distance(spot) as i64;
        junctions.iter().copied().min_by_key(away).expect("every settlement has gates")
    }
}
