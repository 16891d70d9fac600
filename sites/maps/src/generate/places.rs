//! The businesses, institutions and homes of each settlement, and the chains that some belong to.

use rusqlite::{Connection, Result};
use tiltyard_kit::{Dice, Sql};

use super::names::Namer;
use super::register::{Entry, Register};
use super::streets::Grid;
use super::survey::Survey;
use crate::category::{CATEGORIES, Category};

pub fn add(
    db: &Connection,
    dice: &mut Dice,
    namer: &mut Namer,
    register: &mut Register,
    survey: &mut Survey,
    grids: &mut [Grid],
) -> Result<()> {
    // Whole blocks go first, while they are still empty.
    let (large, small): (Vec<_>, Vec<_>) = CATEGORIES.iter().partition(|it| it.grounds.is_some());
    for category in large.into_iter().chain(small) {
        let brands = add_brands(db, namer, category)?;
        let mut details = category.details.iter().cycle().skip(dice.below(12));
        for grid in grids.iter_mut() {
            let town = &register.sites[grid.site.town.expect("settlements have a town")].name;
            let town = if grid.size.is_town() { town.clone() } else { format!("{town} Airport") };
            let hundredths = (category.counts[grid.size as usize] * 100.0).round() as usize;
            // Chains take turns, so an airport has at most one hotel of each.
            let first_brand = dice.below(brands.len().max(1));
            for index in 0..hundredths / 100 + usize::from(dice.chance(hundredths % 100)) {
                let lot = match &category.grounds {
                    Some(kind) => grid.lots.take_block(dice, survey, kind),
                    None => grid.lots.take(dice),
                };
                let is_branch = !brands.is_empty()
                    && (!grid.size.is_town() || category.names.is_empty() || dice.chance(42));
                let brand = is_branch.then(|| &brands[(first_brand + index) % brands.len()]);
                let detail = match brand {
                    Some(brand) => brand.detail.clone(),
                    None => details.next().cloned(),
                };
                let number = lot.number.unwrap_or_default().to_string();
                let known = [
                    ("town", town.as_str()),
                    ("road", &lot.street),
                    ("number", &number),
                    ("detail", detail.as_deref().unwrap_or_default()),
                    ("brand", brand.map_or("", |brand| &brand.name)),
                ];
                let name = match (brand, &category.names[..]) {
                    (Some(_), _) => namer.any(&category.branch, &known),
                    (None, [only]) => namer.any(only, &known),
                    (None, names) => namer.unique_of(names, &known, index == 0),
                };
                let operator = category.operator.as_ref().map(|pattern| namer.any(pattern, &known));
                register.add(Entry {
                    brand: brand.map(|brand| brand.name.clone()),
                    operator: brand.map(|brand| brand.owner.clone()).or(operator),
                    detail,
                    is_hub: index < category.hubs[grid.size as usize],
                    ..Entry::new(name, category, grid.site, lot)
                });
            }
        }
    }
    Ok(())
}

struct Brand {
    name: String,
    owner: String,
    detail: Option<String>,
}

fn add_brands(db: &Connection, namer: &mut Namer, category: &Category) -> Result<Vec<Brand>> {
    let brand = |pattern: &String| {
        let stem = namer.unique("<chain>");
        let (pattern, detail) = pattern
            .split_once(": ")
            .map_or((pattern.as_str(), None), |(name, detail)| (name, Some(detail.to_owned())));
        let name = namer.any(pattern, &[("chain", &stem)]);
        let owner = namer.unique("<owner>") + &namer.any(" {Holdings|Group|Partners|Brands}", &[]);
        db.run("INSERT INTO maps_brands VALUES (?, ?, ?)", [&name, &category.slug, &owner])?;
        Ok(Brand { name, owner, detail })
    };
    category.brands.iter().map(brand).collect()
}
