//! Draws the pictures of image posts. A file's name says all that is needed to draw it.

use rust_embed::RustEmbed;

/// The address of one of a scene's many variants.
pub fn url(scene: &str, variant: i64) -> String {
    format!("/media/{scene}-{variant}.svg")
}

/// `file` is the last part of a [`url`].
pub fn draw(file: &str) -> Option<String> {
    let (scene, variant) = file.strip_suffix(".svg")?.split_once('-')?;
    let variant: usize = variant.parse().ok()?;
    if !scene.bytes().all(|letter| letter.is_ascii_lowercase()) {
        return None;
    }
    let drawing = Scenes::get(&format!("{scene}.svg"))?;
    let [high, low, far, near, water] = PALETTES[variant % PALETTES.len()];
    let is_mirrored = variant % 11 < 5;
    let slots: [(&str, &str); 11] = [
        ("$scene", &String::from_utf8_lossy(&drawing.data)),
        ("$high", high),
        ("$low", low),
        ("$far", far),
        ("$near", near),
        ("$water", water),
        ("$flip", if is_mirrored { "matrix(-1 0 0 1 160 0)" } else { "scale(1)" }),
        ("$sunx", &(14 + variant % 131).to_string()),
        ("$suny", &(12 + variant % 37).to_string()),
        ("$cloud", &(variant % 127).to_string()),
        ("$hill", &(8 + variant % 19).to_string()),
    ];
    let frame = include_str!("../data/picture.svg").to_owned();
    Some(slots.iter().fold(frame, |svg, (slot, value)| svg.replace(slot, value)))
}

#[derive(RustEmbed)]
#[folder = "data/pictures"]
struct Scenes;

/// The high and low sky, far and near land, and water.
const PALETTES: [[&str; 5]; 6] = [
    ["#4f9fe0", "#d6eefb", "#86b79a", "#3f7d4e", "#2f7fb5"],
    ["#5b4b8a", "#fbb27a", "#8a5f7e", "#3d3050", "#6a5a96"],
    ["#f08a6c", "#ffe6b0", "#c4906f", "#6b5236", "#4f8fa3"],
    ["#8fa3b3", "#e6ebee", "#9fb0aa", "#55695f", "#62869a"],
    ["#1d3461", "#7fa6cf", "#40608a", "#1c3040", "#274b78"],
    ["#57b8b2", "#f6f3c9", "#a3bd76", "#5d7f36", "#2c9399"],
];
