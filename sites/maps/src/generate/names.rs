//! The words in `data/names.toml`, and names made of them.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use serde::Deserialize;
use tiltyard_kit::{Dice, Person};

use crate::terms::spaced;

pub static NAMES: LazyLock<Names> = LazyLock::new(|| {
    toml::from_str(include_str!("../../data/names.toml"))
        .expect("the names are part of the program")
});

#[derive(Deserialize)]
pub struct Names {
    /// What `<key>` in a pattern may stand for.
    #[serde(deserialize_with = "split_words")]
    pub words: BTreeMap<String, Vec<String>>,
    pub hours: BTreeMap<String, Vec<String>>,
}

/// Gives out names, none of which a search could take for another.
pub struct Namer {
    dice: Dice,
    taken: BTreeSet<String>,
}

impl Namer {
    pub fn new(dice: Dice) -> Self {
        Self { dice, taken: BTreeSet::new() }
    }

    /// Fills a [`Dice::phrase`] pattern, and each `<key>` from `known` or else from the word lists.
    pub fn any(&mut self, pattern: &str, known: &[(&str, &str)]) -> String {
        let phrase = self.dice.phrase(pattern);
        let (mut name, mut rest) = (String::new(), phrase.as_str());
        while let Some((before, opened)) = rest.split_once('<')
            && let Some((key, after)) = opened.split_once('>')
        {
            name += before;
            name += match (key, known.iter().find(|(other, _)| *other == key)) {
                (_, Some((_, value))) => value,
                ("first", _) => Person::draw(&mut self.dice).first_name,
                _ => self.dice.pick::<String>(&NAMES.words[key]),
            };
            rest = after;
        }
        name + rest
    }

    /// Tries the first pattern first if `leads`, as for the chief university of a town.
    pub fn unique_of(
        &mut self,
        patterns: &[impl AsRef<str>],
        known: &[(&str, &str)],
        leads: bool,
    ) -> String {
        for attempt in 0..10_000 {
            let index = if leads && attempt == 0 { 0 } else { self.dice.below(patterns.len()) };
            let name = self.any(patterns[index].as_ref(), known);
            if self.taken.insert(spaced(&name)) {
                return name;
            }
        }
        panic!("`{}` and the patterns beside it give too few names", patterns[0].as_ref())
    }

    pub fn unique(&mut self, pattern: &str) -> String {
        self.unique_of(&[pattern], &[], false)
    }
}

fn split_words<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<BTreeMap<String, Vec<String>>, D::Error> {
    let lists = BTreeMap::<String, String>::deserialize(deserializer)?;
    let split = |text: &str| text.split_whitespace().map(str::to_owned).collect();
    Ok(lists.into_iter().map(|(key, text)| (key, split(&text))).collect())
}
