//! Invented people, and where they live.

use std::sync::LazyLock;

use crate::Dice;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Person {
    pub first_name: &'static str,
    pub last_name: &'static str,
}

/// An invented street in a real city, with a telephone number reserved for fiction.
#[derive(Debug, Clone)]
pub struct Place {
    pub street: String,
    /// Often empty.
    pub unit: String,
    pub city: &'static str,
    pub state: &'static str,
    pub zip: String,
    pub phone: String,
}

/// The postal code and name of each state of the USA.
pub fn states() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("../data/states.txt").lines().filter_map(|line| line.split_once(' '))
}

impl Person {
    pub fn draw(dice: &mut Dice) -> Self {
        Self {
            first_name: dice.pick::<&str>(&FIRST_NAMES),
            last_name: dice.pick::<&str>(&LAST_NAMES),
        }
    }

    pub fn name(&self) -> String {
        format!("{} {}", self.first_name, self.last_name)
    }

    pub fn email(&self) -> String {
        format!("{}.{}@mail.test", self.first_name, self.last_name).to_lowercase()
    }
}

impl Place {
    pub fn draw(dice: &mut Dice) -> Self {
        let [city, state, zip_prefix, area_code] = *dice.pick(&CITIES);
        let name = dice.pick(&STREETS);
        Self {
            street: dice.phrase(&format!("{{12..4899}} {name} {{Street|Avenue|Road|Lane|Drive}}")),
            unit: if dice.chance(35) {
                dice.phrase("{Apt|Unit|Suite} {2..48}")
            } else {
                String::new()
            },
            city,
            state,
            zip: format!("{zip_prefix}{:02}", dice.within(1..=19)),
            phone: format!("{area_code}-555-01{:02}", dice.below(100)),
        }
    }
}

type Words = LazyLock<Vec<&'static str>>;

static FIRST_NAMES: Words = LazyLock::new(|| words(include_str!("../data/first-names.txt")));
static LAST_NAMES: Words = LazyLock::new(|| words(include_str!("../data/last-names.txt")));
static STREETS: Words = LazyLock::new(|| words(include_str!("../data/streets.txt")));
static CITIES: LazyLock<Vec<[&str; 4]>> = LazyLock::new(|| {
    let columns = |line: &'static str| line.split(',').collect::<Vec<_>>().try_into().ok();
    include_str!("../data/cities.txt").lines().filter_map(columns).collect()
});

fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}
