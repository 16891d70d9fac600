//! The category tree and its products.

use std::collections::BTreeSet;

use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Dice, Money, Sql, slug};

use super::days_ago;
use super::vocabulary::{Group, Kind, VOCABULARY};
use crate::catalog::{COLOR, keywords};
use crate::picture;

/// What the later parts need to know of a product.
pub struct Made {
    pub id: i64,
    pub kind: &'static Kind,
    pub age_days: i64,
}

pub fn generate(db: &Connection, dice: &mut Dice) -> Result<Vec<Made>> {
    let mut maker = Maker { db, dice, models: BTreeSet::new(), made: Vec::new() };
    for department in &VOCABULARY.departments {
        let emblem = &department.groups[0].kinds[0];
        let department_id =
            maker.category(None, 1, &department.name, &department.tagline, emblem)?;
        for group in &department.groups {
            let group_id =
                maker.category(Some(department_id), 2, &group.name, "", &group.kinds[0])?;
            for kind in &group.kinds {
                let category_id = maker.category(Some(group_id), 3, &kind.name, "", kind)?;
                maker.fill(category_id, group, kind)?;
            }
        }
    }
    Ok(maker.made)
}

struct Maker<'a> {
    db: &'a Connection,
    dice: &'a mut Dice,
    /// Brand, series and kind of every family so far, which keeps names unique.
    models: BTreeSet<String>,
    made: Vec<Made>,
}

/// What near twins have in common.
struct Family {
    brand: &'static str,
    series: &'static str,
    title: String,
    specs: Vec<String>,
    dollars: i64,
}

impl Maker<'_> {
    fn category(
        &mut self,
        parent: Option<i64>,
        depth: i64,
        name: &str,
        tagline: &str,
        kind: &Kind,
    ) -> Result<i64> {
        let (_, color) = self.dice.pick(&VOCABULARY.common.colors[3..]);
        let picture = picture::url(&slug(&kind.name), self.dice.below(picture::DESIGNS), color);
        let sql = "INSERT INTO shop_categories VALUES (NULL, ?, ?, ?, ?, ?, ?)";
        self.db.insert(sql, params![parent, depth, name, slug(name), tagline, picture])
    }

    fn fill(&mut self, category_id: i64, group: &'static Group, kind: &'static Kind) -> Result<()> {
        let goal = self.made.len() + 41 + self.dice.below(10);
        while self.made.len() < goal {
            let mut family = self.family(group, kind);
            if !self.models.insert(format!("{} {} {}", family.brand, family.series, kind.name)) {
                continue;
            }
            self.product(category_id, kind, &family, family.series)?;
            let twins = self.dice.weighted(&[(0, 76), (1, 18), (2, 6)]);
            for edition in self.dice.sample(&VOCABULARY.common.editions, twins) {
                family.dollars += family.dollars * self.dice.within(-15..=25) / 100;
                for ((name, pattern), value) in kind.specs.iter().zip(&mut family.specs) {
                    if !kind.title.contains(&format!("<{name}>")) {
                        *value = self.dice.phrase(pattern);
                    }
                }
                self.product(category_id, kind, &family, &format!("{} {edition}", family.series))?;
            }
        }
        Ok(())
    }

    fn family(&mut self, group: &'static Group, kind: &Kind) -> Family {
        let dice = &mut *self.dice;
        let specs: Vec<_> = kind.specs.iter().map(|(_, pattern)| dice.phrase(pattern)).collect();
        let (low, high) = kind.dollars;
        Family {
            brand: dice.pick::<String>(&group.brands),
            series: dice.pick::<String>(&group.series),
            title: with_specs(dice.phrase(&kind.title), kind, &specs),
            // The lesser of two draws, as cheap things outnumber dear ones.
            dollars: dice.within(low..=high).min(dice.within(low..=high)),
            specs,
        }
    }

    fn product(
        &mut self,
        category_id: i64,
        kind: &'static Kind,
        family: &Family,
        model: &str,
    ) -> Result<()> {
        let (dice, common) = (&mut *self.dice, &VOCABULARY.common);
        let id = self.made.len() as i64 + 1;
        let name = format!("{} {model} {}", family.brand, family.title);
        // Multiplying by a number coprime to the modulus scatters the ids without a collision.
        let sku = format!(
            "{}-{}{:04}",
            family.brand[..3].to_uppercase(),
            dice.within(10..=99),
            id * 7_919 % 10_000
        );
        let regular = Money(family.dollars * 100 + dice.pick(&[0, 49, 50, 95, 99, 99]));
        let was = dice.chance(16).then_some(regular);
        let price = was.map_or(regular, |was| was.percent(dice.within(12..=18) * 5));
        let color_count = 2 + dice.below(3);
        let colors = dice.sample(&common.colors, color_count);
        let has_colors = kind.options.iter().any(|option| option == "color");
        let colors_sold = if has_colors { &colors[..] } else { &[] };
        let about = with_specs(dice.phrase(&kind.about), kind, &family.specs);
        let age_days = dice.within(3..=1_400);
        self.db.run(
            "INSERT INTO shop_products VALUES (?, ?, ?, ?, ?, ?, 0, 0, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                id,
                category_id,
                family.brand,
                price,
                was,
                stock(dice),
                dice.within(1..=100_000),
                !kind.options.is_empty(),
                days_ago(dice, age_days),
                sku,
                name,
                slug(&name),
                picture::url(&slug(&kind.name), dice.below(picture::DESIGNS), &colors[0].1),
                keywords(
                    &format!("{name} {} {sku}", kind.name),
                    colors_sold.iter().map(|(name, _)| name.as_str())
                ),
                format!("{about} {}", dice.pick(&common.promises)),
            ],
        )?;
        for ((name, _), value) in kind.specs.iter().zip(&family.specs) {
            let sql = "INSERT INTO shop_specs VALUES (NULL, ?, ?, ?)";
            self.db.run(sql, params![id, name, capitalized(value)])?;
        }
        let add_option = "INSERT INTO shop_options VALUES (NULL, ?, ?, ?, ?, ?)";
        for (value, color) in colors_sold {
            self.db.run(add_option, params![id, COLOR, value, 0, color])?;
        }
        for range in
            kind.options.iter().filter(|key| *key != "color").map(|key| &common.options[key])
        {
            // Some products lack the last value, so that filtering by it means something.
            let count = range.values.len() - usize::from(dice.chance(30));
            for (value, percent) in &range.values[..count] {
                let extra = (price.percent(*percent).0 + 49) / 50 * 50;
                self.db.run(add_option, params![id, range.name, value, extra, None::<&str>])?;
            }
        }
        self.made.push(Made { id, kind, age_days });
        Ok(())
    }
}

fn stock(dice: &mut Dice) -> i64 {
    let (least, most) = dice.weighted(&[((0, 0), 7), ((1, 5), 8), ((12, 240), 85)]);
    dice.within(least..=most)
}

fn with_specs(text: String, kind: &Kind, values: &[String]) -> String {
    let specs = kind.specs.iter().zip(values);
    specs.fold(text, |text, ((name, _), value)| text.replace(&format!("<{name}>"), value))
}

fn capitalized(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
