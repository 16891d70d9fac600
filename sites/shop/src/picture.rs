//! Product pictures. The address says all that is drawn, so a picture can be cached for good.

use rust_embed::RustEmbed;
use tiltyard_kit::{PageError, Reply, Visit, immutable};

pub const SVG: &str = "image/svg+xml";

/// How many ways each kind is drawn in one color.
pub const DESIGNS: usize = 60;

pub fn url(kind: &str, design: usize, color: &str) -> String {
    format!("/media/{kind}/{design}-{color}.svg")
}

/// The same picture in another color.
pub fn recolored(url: &str, color: &str) -> String {
    format!("{}-{color}.svg", url.rsplit_once('-').map_or(url, |(start, _)| start))
}

/// Answers `/media/{kind}/{file}`.
pub fn serve(visit: &Visit) -> Reply {
    Ok(immutable(SVG, draw(visit.part("kind"), visit.part("file")).ok_or(PageError::NotFound)?))
}

/// `file` is the last part of a [`url`].
fn draw(kind: &str, file: &str) -> Option<String> {
    let (design, color) = file.strip_suffix(".svg")?.split_once('-')?;
    let design = design.parse().ok().filter(|design: &usize| *design < DESIGNS)?;
    let color = u32::from_str_radix(color, 16).ok().filter(|_| color.len() == 6)?;
    let drawing = Drawings::get(&format!("{kind}.svg"))?;
    let parts = [
        ("$drawing", String::from_utf8_lossy(&drawing.data).into_owned()),
        ("$cut", ["a", "b", "c"][design % 3].into()),
        ("$emblem", EMBLEMS[design % EMBLEMS.len()].into()),
        ("$accent", ACCENTS[design % ACCENTS.len()].into()),
        ("$main", mix(color, color, 0)),
        ("$light", mix(color, 0xff_ffff, 32)),
        ("$dark", mix(color, 0x10_1420, 34)),
        ("$backdrop", mix(color, 0xf4_f2ee, 91)),
    ];
    let frame = include_str!("../data/picture.svg").to_owned();
    Some(parts.iter().fold(frame, |svg, (slot, part)| svg.replace(slot, part)))
}

/// Fragments of SVG. An element of class `a`, `b` or `c` appears only in that cut.
#[derive(RustEmbed)]
#[folder = "data/pictures"]
struct Drawings;

const ACCENTS: [&str; 5] = ["#f0b43c", "#ee7b5b", "#58b7ae", "#e2c391", "#7fa6e0"];
const EMBLEMS: [&str; 4] = [
    "M-12 0a12 12 0 1 0 24 0 12 12 0 1 0-24 0M-6 0a6 6 0 1 0 12 0A6 6 0 1 0-6 0",
    "M-14 10l10-21 6 12 4-6 8 15z",
    "M-11 11q-2-24 22-22 2 24-22 22",
    "M0-14l4 10 10 4-10 4-4 10-4-10-10-4 10-4z",
];

fn mix(color: u32, other: u32, percent: u32) -> String {
    let channel = |shift: u32| {
        let blend = (color >> shift & 0xff) * (100 - percent) + (other >> shift & 0xff) * percent;
        (blend / 100) << shift
    };
    format!("#{:06x}", channel(16) | channel(8) | channel(0))
}
