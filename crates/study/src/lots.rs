//! Chance that is the same on every machine and in every release.

use sha2::{Digest, Sha256};

/// A number that looks random, and depends only on the seed and the words. Sorting by it shuffles.
pub(crate) fn lot(seed: u64, words: &[&str]) -> u64 {
    let digest = Sha256::digest(format!("{seed}\n{}", words.join("\n")));
    digest[..8].iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// One of many lots that follow from `first`, at less cost. This is SplitMix64.
pub(crate) fn nth_lot(first: u64, n: u64) -> u64 {
    let mixed = first.wrapping_add(n.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}
