//! The places that follow from the lie of the land: counties, towns, airports, bridges and sights.

use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Dice, Sql};

use super::land::{COLUMNS, ROWS};
use super::lots::Lot;
use super::names::Namer;
use super::register::{Entry, Register, id};
use super::sites::{Kind, Site, Size};
use super::streets::Grid;
use crate::category::Category;
use crate::geometry::{area, encode};

pub fn add(
    db: &Connection,
    dice: &mut Dice,
    namer: &mut Namer,
    register: &mut Register,
    grids: &[Grid],
    sights: &[(&Site, Lot)],
) -> Result<()> {
    for grid in grids {
        if grid.size.is_town() {
            add_town(db, dice, register, grid)?;
        } else {
            add_airport(dice, namer, register, grid);
        }
        for lot in grid.bridges.iter().map(|bridge| bridge.lot(0.5)) {
            register.add(Entry::new(lot.street.clone(), Category::known("bridge"), grid.site, lot));
        }
        if let (Some(name), Some(bridge)) = (&grid.site.river, grid.bridges.first()) {
            let lot = Lot { at: grid.river[0].toward(grid.river[1], 0.3), ..bridge.lot(0.5) };
            register.add(Entry {
                town: None,
                ..Entry::new(name.clone(), Category::known("river"), grid.site, lot)
            });
        }
    }
    for (site, lot) in sights {
        let category = Category::known(match site.kind {
            Kind::NationalPark => "national_park",
            Kind::Lake => "lake",
            Kind::Peak => "peak",
            _ => "lighthouse",
        });
        let is_hub = site.kind == Kind::NationalPark;
        register
            .add(Entry { is_hub, ..Entry::new(site.name.clone(), category, site, lot.clone()) });
    }
    add_counties(db, dice, register, grids)
}

fn add_town(db: &Connection, dice: &mut Dice, register: &mut Register, grid: &Grid) -> Result<()> {
    let site = grid.site;
    let (kind, population) = match grid.size {
        Size::Capital => ("city", 180_000..=260_000),
        Size::City => ("city", 70_000..=140_000),
        Size::Town => ("town", 9_000..=42_000),
        _ => ("village", 600..=4_800),
    };
    let entry = Entry::new(
        site.name.clone(),
        Category::known(kind),
        site,
        grid.lots.corner_near(site.middle),
    );
    let place_id = register.add(Entry { is_hub: true, ..entry });
    let is_coastal = register.land.coast(site.middle.x) - site.middle.y < site.radius + 2_000.0;
    let sql = "INSERT INTO maps_towns VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)";
    db.run(
        sql,
        params![
            site.name,
            kind,
            place_id,
            id(site.county),
            dice.within(population),
            is_coastal,
            site.river
        ],
    )
    .map(drop)
}

fn add_airport(dice: &mut Dice, namer: &mut Namer, register: &mut Register, grid: &Grid) {
    let Grid { site, size, lots, .. } = grid;
    let mut lot = lots.terminal();
    lot.number = Some(dice.within(2..=98));
    let operator = namer.unique(
        "{<surname>|<wild>|<river> Valley} {Airport Authority|Aviation Trust|Airports Group}",
    );
    register.add(Entry {
        detail: Some(if *size == Size::Airport { "International" } else { "Regional" }.into()),
        operator: Some(operator),
        is_hub: true,
        ..Entry::new(site.name.clone(), Category::known("airport"), site, lot)
    });
}

/// A route to a county leads to its seat.
fn add_counties(
    db: &Connection,
    dice: &mut Dice,
    register: &mut Register,
    grids: &[Grid],
) -> Result<()> {
    for (index, (county, seat)) in register.land.counties.iter().zip(grids).enumerate() {
        let corners = county.outline.iter().copied().reduce(|sum, corner| sum + corner);
        let mut lot = seat.lots.corner_near(seat.site.middle);
        lot.at = corners.map_or(lot.at, |sum| sum * (1.0 / county.outline.len() as f64));
        let entry = Entry::new(county.name.clone(), Category::known("county"), seat.site, lot);
        let place_id = register.add(Entry { town: None, ..entry });
        db.run(
            "INSERT INTO maps_counties VALUES (?1, ?2, ?3, ?1,
                 ?4 + (SELECT sum(population) FROM maps_towns WHERE county_id = ?1), ?5, ?6, ?7)",
            params![
                id(index),
                county.name,
                place_id,
                dice.within(4_000..=19_000),
                (area(&county.outline) / 1e6) as i64,
                index >= COLUMNS * (ROWS - 1),
                encode(&county.outline)
            ],
        )?;
        for &(neighbour, metres) in &county.borders {
            db.run(
                "INSERT INTO maps_county_borders VALUES (?, ?, ?)",
                [id(index), id(neighbour), metres.round() as i64],
            )?;
        }
    }
    Ok(())
}
