//! Tries draws in turn, and remembers why they were rejected.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::draw::{Dice, Draw};
use super::ground::World;
use super::{Rejection, Unmade, WIDEN};
use crate::slots::Variables;
use crate::{Place, Problems};

const MOST_TURNS: usize = 500;

pub(super) struct Search<'a> {
    pub dice: Dice<'a>,
    seed: u64,
    turn: usize,
    tried: BTreeSet<String>,
    rejections: BTreeMap<Rejection, usize>,
}

impl<'a> Search<'a> {
    pub fn new(
        draws: &'a [Draw],
        world: World<'a>,
        seed: u64,
        name: &str,
    ) -> Result<Self, Problems> {
        let dice = Dice::new(draws, world, seed, name)?;
        Ok(Self { dice, seed, turn: 0, tried: BTreeSet::new(), rejections: BTreeMap::new() })
    }

    /// What `make` gives for the next draw that it accepts, while there are draws.
    pub fn next<T>(
        &mut self,
        mut make: impl FnMut(Variables) -> Result<T, Unmade>,
    ) -> Result<Option<T>, Problems> {
        while self.turn < MOST_TURNS && self.dice.has_more(self.turn) {
            self.turn += 1;
            let made = match self.dice.parameters(self.turn - 1) {
                Ok(drawn) if !self.tried.insert(Value::from(drawn.clone()).to_string()) => continue,
                drawn => drawn.and_then(&mut make),
            };
            match made {
                Ok(made) => return Ok(Some(made)),
                Err(Unmade::Rejected(why)) => *self.rejections.entry(why).or_default() += 1,
                Err(Unmade::Broken(problems)) => return Err(problems),
            }
        }
        Ok(None)
    }

    pub fn rejections(&self) -> Vec<(String, usize)> {
        self.rejections.iter().map(|(rejection, count)| (rejection.why.clone(), *count)).collect()
    }

    pub fn failure(&self, place: &Place) -> Problems {
        let why: Vec<_> =
            self.rejections.iter().map(|(it, n)| format!("{} ({n}×)", it.why)).collect();
        let message = format!("every draw on seed {} was rejected: {}", self.seed, why.join("; "));
        let usual = self.rejections.iter().max_by_key(|(_, n)| **n).map(|(usual, _)| usual);
        let place = Place { line: usual.and_then(|it| it.line).or(place.line), ..place.clone() };
        place.problem(message).hint(usual.map_or(WIDEN, |it| it.fix)).into()
    }
}
