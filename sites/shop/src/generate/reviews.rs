//! Reviews whose words fit their stars. Each praises and faults at most one aspect.

use std::collections::BTreeSet;

use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Dice, Sql};

use super::customers::Customer;
use super::days_ago;
use super::products::Made;
use super::vocabulary::VOCABULARY;
use crate::catalog::recount_reviews;

pub fn generate(
    db: &Connection,
    dice: &mut Dice,
    products: &[Made],
    customers: &[Customer],
) -> Result<()> {
    for product in products {
        let (least, most) =
            dice.weighted(&[((0, 0), 22), ((1, 3), 50), ((4, 8), 22), ((9, 18), 6)]);
        let star_weights = dice.weighted(&[(LOVED, 45), (LIKED, 40), (DISLIKED, 15)]);
        let mut authors = BTreeSet::new();
        for _ in 0..dice.within(least..=most) {
            // The usual customer has reviewed nothing yet.
            let author = dice.pick(&customers[1..]);
            if authors.insert(author.id) {
                let stars = dice.weighted(star_weights);
                review(db, dice, product, author, stars)?;
            }
        }
        recount_reviews(db, product.id)?;
    }
    Ok(())
}

type StarWeights = &'static [(u8, usize)];
const LOVED: StarWeights = &[(1, 2), (2, 3), (3, 8), (4, 27), (5, 60)];
const LIKED: StarWeights = &[(1, 7), (2, 11), (3, 22), (4, 35), (5, 25)];
const DISLIKED: StarWeights = &[(1, 27), (2, 28), (3, 23), (4, 14), (5, 8)];

fn review(
    db: &Connection,
    dice: &mut Dice,
    product: &Made,
    author: &Customer,
    stars: u8,
) -> Result<()> {
    let index = usize::from(stars - 1);
    let tone = &VOCABULARY.common.ratings[index];
    let aspects = dice.sample(&product.kind.aspects, 2);
    let praised = dice.chance([0, 40, 100, 100, 100][index]).then_some(aspects[0]);
    let faulted = dice.chance([100, 100, 100, 0, 0][index]).then_some(aspects[1]);
    let sentences = [
        Some(dice.pick(&tone.openings)),
        praised.map(|aspect| &aspect.praise),
        faulted.map(|aspect| &aspect.complaint),
        Some(dice.pick(&tone.closings)).filter(|_| dice.chance(70)),
    ];
    let body: Vec<_> = sentences.into_iter().flatten().map(|text| dice.phrase(text)).collect();
    let age_days = dice.within(1..=(product.age_days - 1).min(730));
    db.run(
        "INSERT INTO shop_reviews VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        params![
            product.id,
            author.id,
            author.name,
            stars,
            dice.pick(&tone.titles),
            body.join(" "),
            days_ago(dice, age_days),
            praised.map(|aspect| &aspect.topic),
            faulted.map(|aspect| &aspect.topic),
        ],
    )
    .map(drop)
}
