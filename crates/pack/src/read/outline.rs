//! Where a pack's keys belong.

use tiltyard_task::reading::Outline;

pub(super) const OUTLINE: Outline = Outline(&[
    (
        "",
        "address site title description warm disk fingerprint read_only extends attached secrets hosts aliases",
    ),
    ("[[container]]", "image port environment volumes shared_memory stop stop_seconds"),
    ("[[setup]]", "run"),
    ("[[after_start]]", ""),
    ("[ready]", "contains"),
    ("[[account]]", "password password_from"),
    ("[login]", "page steps confirm logout"),
    ("[database]", "kind client"),
    ("[changes]", "schemas views ignore keep secret newest"),
    ("[[effect]]", "table on columns when quiet harm says"),
    ("[query.NAME]", "sql parameters"),
    ("[proof]", "change"),
]);
