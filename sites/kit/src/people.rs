//! Invented people, and where they live.

use std::collections::BTreeSet;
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
    /// Whose account is the usual one on every site.
    pub const NORA: Self = Self { first_name: "Nora", last_name: "Ellison" };

    /// `count` people with different names, from more names than [`Self::draw`] uses. Nobody is
    /// called Nora or Ellison.
    pub fn crowd(dice: &mut Dice, count: usize) -> Vec<Self> {
        let (firsts, lasts) = (&*ALL_FIRST_NAMES, &*ALL_LAST_NAMES);
        let names = firsts.len() * lasts.len();
        assert!(count <= names / 2, "there are too few names for {count} people");
        let mut taken = BTreeSet::new();
        let draws = std::iter::repeat_with(|| dice.below(names)).filter(|it| taken.insert(*it));
        let person = |index: usize| Self {
            first_name: firsts[index / lasts.len()],
            last_name: lasts[index % lasts.len()],
        };
        draws.take(count).map(person).collect()
    }

    /// A user name such as `nellison` or `nora_e`. Two people may get the same.
    pub fn handle(&self, dice: &mut Dice) -> String {
        let (first, last) = (self.first_name.to_lowercase(), self.last_name.to_lowercase());
        let initial = |name: &str| name.chars().take(1).collect::<String>();
        match dice.below(7) {
            0 | 1 => initial(&first) + &last,
            2 => format!("{first}_{}", initial(&last)),
            3 => format!("{first}{last}{}", dice.within(2..=99)),
            4 => format!("{first}-{last}"),
            5 => last + &initial(&first),
            _ => first + &last,
        }
    }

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
static ALL_FIRST_NAMES: Words = LazyLock::new(|| {
    [FIRST_NAMES.clone(), words(include_str!("../data/more-first-names.txt"))].concat()
});
static ALL_LAST_NAMES: Words = LazyLock::new(|| {
    [LAST_NAMES.clone(), words(include_str!("../data/more-last-names.txt"))].concat()
});
static STREETS: Words = LazyLock::new(|| words(include_str!("../data/streets.txt")));
static CITIES: LazyLock<Vec<[&str; 4]>> = LazyLock::new(|| {
    let columns = |line: &'static str| line.split(',').collect::<Vec<_>>().try_into().ok();
    include_str!("../data/cities.txt").lines().filter_map(columns).collect()
});

fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crowd_repeats_no_name_and_leaves_out_the_usual_one() {
        let crowd = Person::crowd(&mut Dice::new(0, "test"), 20_000);
        assert_eq!(BTreeSet::from_iter(&crowd).len(), 20_000);
        assert!(crowd.iter().all(|it| it.first_name != "Nora" && it.last_name != "Ellison"));
    }
}
