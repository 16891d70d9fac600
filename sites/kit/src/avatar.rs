//! Pictures for accounts, made from their names. They are inline, so they cost no request.

use sha2::{Digest, Sha256};

use crate::Markup;

/// One or two initials on a colour.
pub fn avatar(name: &str) -> Markup {
    let words = name.split(|letter: char| !letter.is_alphanumeric());
    let initials: String = words.filter_map(|word| word.chars().next()).take(2).collect();
    Markup(format!(
        r#"<span class="avatar" style="background:hsl({} 45% 40%)" aria-hidden="true">{}</span>"#,
        hue(&Sha256::digest(name)),
        initials.to_uppercase(),
    ))
}

/// A mirrored pattern of five by five squares.
pub fn identicon(name: &str) -> Markup {
    let hash = Sha256::digest(name);
    let squares = (0..25_usize).map(|index| (index % 5, index / 5));
    let filled = squares.filter(|&(x, y)| hash[2 + y * 3 + x.min(4 - x)] % 2 == 0);
    let path: String = filled.map(|(x, y)| format!("M{x} {y}h1v1h-1z")).collect();
    let hue = hue(&hash);
    Markup(format!(
        r#"<svg class="avatar" style="background:hsl({hue} 45% 92%)" viewBox="-1.5 -1.5 8 8" aria-hidden="true"><path fill="hsl({hue} 50% 45%)" d="{path}"/></svg>"#
    ))
}

fn hue(hash: &[u8]) -> u16 {
    u16::from_le_bytes([hash[0], hash[1]]) % 360
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_letters_and_digits_reach_the_page() {
        assert!(avatar("<nora> \"ellison\" jr").to_string().ends_with(">NE</span>"));
    }
}
