//! Where a template's keys belong.

use crate::outline::Outline;

pub(super) const SERIES: Outline = Outline(&[
    ("", "sites kind intent covers start login geolocation instances require distinct"),
    ("[[draw]]", "values"),
    ("[[check]]", "answer url query state page"),
    ("[solution]", "steps"),
    ("[impossible]", "when"),
    ("[[asks]]", "effect"),
    ("[[checkpoint]]", "visited holds"),
]);

pub(super) const CHAIN: Outline = Outline(&[
    ("", "require"),
    ("[[draw]]", "values"),
    ("[[task]]", "sites kind intent covers start login geolocation"),
    ("[[task.check]]", "answer url query state page"),
    ("[task.solution]", "steps"),
    ("[[task.asks]]", "effect"),
    ("[[task.checkpoint]]", "visited holds"),
]);
