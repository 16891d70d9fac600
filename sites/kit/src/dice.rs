//! Seeded randomness. Every draw is built on raw ChaCha8 words, so a new release of `rand` cannot
//! change a world.

use std::ops::RangeInclusive;

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};
use sha2::{Digest, Sha256};

/// One named stream of a seed. Drawing more from one stream leaves the others as they were.
///
/// Drawing from an empty range or list is a fault in the caller's data, and panics.
pub struct Dice(ChaCha8Rng);

impl Dice {
    pub fn new(seed: u64, stream: &str) -> Self {
        let key = Sha256::new().chain_update(seed.to_le_bytes()).chain_update(stream).finalize();
        Self(ChaCha8Rng::from_seed(key.into()))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        assert!(bound > 0, "nothing to draw from");
        ((u64::from(self.0.next_u32()) * bound as u64) >> 32) as usize
    }

    pub fn within(&mut self, range: RangeInclusive<i64>) -> i64 {
        range.start() + self.below((range.end() - range.start() + 1) as usize) as i64
    }

    pub fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    pub fn weighted<T: Copy>(&mut self, choices: &[(T, usize)]) -> T {
        let mut left = self.below(choices.iter().map(|(_, weight)| weight).sum());
        for &(choice, weight) in choices {
            if left < weight {
                return choice;
            }
            left -= weight;
        }
        unreachable!("the draw is below the sum of the weights")
    }

    /// Up to `count` different items, in random order.
    pub fn sample<'a, T>(&mut self, items: &'a [T], count: usize) -> Vec<&'a T> {
        let mut order: Vec<_> = items.iter().collect();
        for index in 0..count.min(order.len()) {
            let other = index + self.below(order.len() - index);
            order.swap(index, other);
        }
        order.truncate(count);
        order
    }

    /// Fills each `{one|other}` with an alternative and each `{2..9}` with a number. Braces do not
    /// nest.
    pub fn phrase(&mut self, pattern: &str) -> String {
        let mut text = String::with_capacity(pattern.len());
        let mut rest = pattern;
        while let Some((before, opened)) = rest.split_once('{')
            && let Some((slot, after)) = opened.split_once('}')
        {
            text.push_str(before);
            match number_range(slot) {
                Some(range) => text.push_str(&self.within(range).to_string()),
                None => text.push_str(self.pick::<&str>(&slot.split('|').collect::<Vec<_>>())),
            }
            rest = after;
        }
        text + rest
    }
}

fn number_range(slot: &str) -> Option<RangeInclusive<i64>> {
    if !slot.as_bytes().first()?.is_ascii_digit() {
        return None;
    }
    let (low, high) = slot.split_once("..")?;
    Some(low.parse().ok()?..=high.parse().ok()?)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn a_stream_depends_on_its_seed_and_name_alone() {
        let draw = |seed, stream| Dice::new(seed, stream).below(1 << 30);
        assert_eq!(draw(1, "a"), draw(1, "a"));
        assert_ne!(draw(1, "a"), draw(2, "a"));
        assert_ne!(draw(1, "a"), draw(1, "b"));
    }

    #[test]
    fn a_phrase_reaches_every_alternative_and_no_other() {
        let mut dice = Dice::new(0, "test");
        let seen: BTreeSet<_> = (0..200).map(|_| dice.phrase("{a|b}-{9..10}!")).collect();
        assert_eq!(Vec::from_iter(seen), ["a-10!", "a-9!", "b-10!", "b-9!"]);
    }

    #[test]
    fn a_sample_repeats_nothing() {
        let mut sample = Dice::new(0, "test").sample(&[1, 2, 3], 5);
        sample.sort();
        assert_eq!(sample, [&1, &2, &3]);
    }
}
