//! Turns a named thing on a lot into a row of `maps_places`, with its address and contact details.

use std::collections::BTreeMap;

use rusqlite::{Connection, Result, params};
use tiltyard_kit::{Dice, Sql, slug};

use super::land::Land;
use super::lots::Lot;
use super::names::{NAMES, Namer};
use super::sites::{Site, Size};
use crate::category::Category;
use crate::geometry::{METRES_PER_DEGREE_EAST, METRES_PER_DEGREE_NORTH};
use crate::terms::spaced;

pub struct Register<'a> {
    pub land: &'a Land,
    pub sites: &'a [Site],
    db: &'a Connection,
    dice: Dice,
    region: String,
    north: f64,
    west: f64,
    /// The lowest of each town, then of each county's open country.
    postcodes: Vec<i64>,
    area_codes: Vec<i64>,
    entries: Vec<Entry>,
}

pub struct Entry {
    pub name: String,
    pub category: &'static Category,
    pub lot: Lot,
    pub town: Option<usize>,
    pub county: usize,
    pub brand: Option<String>,
    pub detail: Option<String>,
    pub operator: Option<String>,
    pub is_hub: bool,
}

impl Entry {
    pub fn new(name: String, category: &'static Category, site: &Site, lot: Lot) -> Self {
        let Site { town, county, .. } = *site;
        Self {
            name,
            category,
            lot,
            town,
            county,
            brand: None,
            detail: None,
            operator: None,
            is_hub: false,
        }
    }
}

impl<'a> Register<'a> {
    pub fn open(
        db: &'a Connection,
        mut dice: Dice,
        namer: &mut Namer,
        land: &'a Land,
        sites: &'a [Site],
    ) -> Result<Self> {
        let region = namer.unique("<region>");
        let (north, west) = (
            dice.within(3_900..=4_400) as f64 / 100.0,
            dice.within(-5_800..=-3_600) as f64 / 100.0,
        );
        let capital = sites.iter().position(|site| site.size() == Some(Size::Capital));
        db.run(
            "INSERT INTO maps_region VALUES (1, ?, ?, ?, ?, ?, ?)",
            params![
                format!("{:08x}{:08x}", dice.below(1 << 31), dice.below(1 << 31)),
                region,
                namer.unique("{<surname> Sound|<county> Bay|Gulf of <river>}"),
                capital.map(id),
                north,
                west
            ],
        )?;
        let first = dice.within(11..=89) * 1_000;
        let tens: Vec<_> = (1..100).map(|ten| first + ten * 10 + 1).collect();
        let postcodes = dice.sample(&tens, 40).into_iter().copied().collect();
        let area_codes =
            land.counties.iter().map(|_| dice.within(2..=7) * 100 + dice.within(20..=89)).collect();
        Ok(Self {
            land,
            sites,
            db,
            dice,
            region,
            north,
            west,
            postcodes,
            area_codes,
            entries: vec![],
        })
    }

    /// Returns the place's id.
    pub fn add(&mut self, entry: Entry) -> i64 {
        self.entries.push(entry);
        self.entries.len() as i64
    }

    /// Stores the places, and returns them in the order of their ids.
    pub fn close(mut self) -> Result<Vec<Entry>> {
        let entries = std::mem::take(&mut self.entries);
        let mut namesakes = BTreeMap::<&str, usize>::new();
        for entry in &entries {
            *namesakes.entry(&entry.name).or_default() += 1;
        }
        let mut known_terms = BTreeMap::new();
        for entry in &entries {
            self.store(entry, namesakes[entry.name.as_str()] == 1, &mut known_terms)?;
        }
        Ok(entries)
    }

    fn store<'e>(
        &mut self,
        entry: &'e Entry,
        is_unique: bool,
        known_terms: &mut BTreeMap<&'e str, String>,
    ) -> Result<()>
    where
        'a: 'e,
    {
        let Entry { name, category, lot, .. } = entry;
        let is_area = category.theme == "Areas";
        let town = entry.town.map(|town| self.sites[town].name.as_str());
        let county = self.land.counties[entry.county].name.as_str();
        let has_street = !is_area && lot.street != *name && category.slug != "river";
        let street = has_street.then_some(lot.street.as_str());
        let door = street.map(|street| {
            lot.number.map_or(street.to_owned(), |number| format!("{number} {street}"))
        });
        let postcode = has_street.then(|| match entry.town {
            Some(town) => (self.postcodes[town] + lot.district as i64).to_string(),
            None => self.postcodes[self.postcodes.len() - 1 - entry.county].to_string(),
        });
        let address = match category.slug.as_str() {
            "county" => self.region.clone(),
            _ if is_area => format!("{county}, {}", self.region),
            _ => [door.as_deref(), town, Some(county), postcode.as_deref()]
                .into_iter()
                .flatten()
                .collect::<Vec<_>>()
                .join(", "),
        };
        let label = match (door, town) {
            (Some(door), Some(town)) if door == *name => format!("{door}, {town}"),
            (Some(door), Some(town)) if !is_unique || entry.brand.as_ref() == Some(name) => {
                format!("{name}, {door}, {town}")
            }
            _ => name.clone(),
        };
        let name_words = spaced(name);
        let mut words = name_words.clone();
        let (detail, operator) =
            (entry.detail.as_deref(), entry.operator.as_deref().filter(|_| entry.brand.is_some()));
        for text in [Some(category.name.as_str()), detail, operator, street, town, Some(county)]
            .into_iter()
            .flatten()
        {
            words += &known_terms.entry(text).or_insert_with(|| spaced(text))[1..];
        }
        for number in [lot.number.map(|it| it.to_string()), postcode.clone()].into_iter().flatten()
        {
            words = words + &number + " ";
        }
        let [phone, website, hours] = self.contact(entry);
        let rating =
            category.is_rated.then(|| self.dice.within(16..=25) + self.dice.within(13..=24));
        let (x, y) = (lot.at.x.round(), lot.at.y.round());
        let degrees = |value: f64| (value * 1e5).round() / 1e5;
        self.db.run(
            "INSERT INTO maps_places VALUES
             (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                name,
                label,
                category.slug,
                entry.brand,
                entry.town.map(id),
                id(entry.county),
                lot.number,
                street,
                postcode,
                address,
                phone,
                website,
                hours,
                entry.operator,
                entry.detail,
                rating,
                degrees(self.north - y / METRES_PER_DEGREE_NORTH),
                degrees(self.west + x / METRES_PER_DEGREE_EAST),
                x as i64,
                y as i64,
                lot.spot.road as i64,
                lot.spot.metres,
                category.is_notable,
                entry.is_hub,
                name_words,
                words
            ],
        )?;
        Ok(())
    }

    /// A phone number, a website and opening hours. As on any map, some are missing.
    fn contact(
        &mut self,
        Entry { name, category, brand, county, .. }: &Entry,
    ) -> [Option<String>; 3] {
        let Some(hours) = &category.hours else { return [None, None, None] };
        let dice = &mut self.dice;
        let phone = format!("{}-555-{:04}", self.area_codes[*county], dice.within(100..=9_999));
        let website = match brand {
            Some(brand) => format!("www.{}.test/locations/{}", slug(brand), dice.within(100..=999)),
            None if dice.chance(50) => format!("www.{}.test", slug(&name.replace('é', "e"))),
            None => format!(
                "{}{}.test",
                name.split(' ').map(initials).collect::<String>(),
                dice.phrase("{-online|-info|-web|-home|-visit}")
            ),
        };
        let hours = dice.pick(&NAMES.hours[hours]);
        [(phone, 86), (website, 72), (dice.phrase(hours), 90)]
            .map(|(text, percent)| dice.chance(percent).then_some(text))
    }
}

/// Towns and counties are numbered from 1.
pub fn id(index: usize) -> i64 {
    index as i64 + 1
}

fn initials(word: &str) -> String {
    word.chars().filter(char::is_ascii_alphabetic).take(3).collect::<String>().to_lowercase()
}
