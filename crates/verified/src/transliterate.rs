//! ASCII spellings as Unidecode 1.4.0 gives them. deunicode descends from the same tables, but
//! also spells out emoji and mathematical signs, which Unidecode drops.

use deunicode::deunicode_char;

pub(crate) fn ascii(text: &str) -> String {
    let mut ascii = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_ascii() { ascii.push(c) } else { ascii.push_str(spelling(c)) }
    }
    ascii
}

fn spelling(c: char) -> &'static str {
    match c {
        'Є' => "Ie",
        '⁊' => "&",
        '⁒' => "%",
        '₴' => "UAH",
        '₵' => "C|",
        '₶' | '₺' | '₾' => "L",
        '₼' => "M",
        '₽' => "R",
        '℟' => "R/",
        '℣' => "V/",
        '◖' | '◗' | '◢'..='◥' => "*",
        '◴'..='◷' => "#",
        '♠' | '♤' => "spades",
        '♡' | '♥' => "hearts",
        '♢' | '♦' => "diamonds",
        '♣' | '♧' => "clubs",
        '❟' => ",",
        '❠' => ",,",
        '⟩' => "> ",
        '⦄' => "} ",
        '⸺' => "----",
        '⸻' => "------",
        _ if is_dropped(c) => "",
        _ => deunicode_char(c).unwrap_or_default(),
    }
}

fn is_dropped(c: char) -> bool {
    let is_kept = "−∕∖∗∣∵∶∷∼≤≥≦≧⌃⌹⍠⑆♯✱❘❜❝❞❢⟦⟨⦃".contains(c);
    !is_kept
        && matches!(
            u32::from(c),
            // Rare Latin letters and tone marks.
            0x241..=0x242 | 0x2e5..=0x2eb | 0x2ef..=0x2ff | 0x1e9c..=0x1e9d | 0x1e9f
            | 0x1efa..=0x1eff
            // Punctuation and letter-like signs.
            | 0x204f..=0x2051 | 0x2054..=0x2056 | 0x2058..=0x205e | 0x20c0 | 0x2104 | 0x2108
            | 0x2114 | 0x2118 | 0x211e | 0x2125 | 0x2127 | 0x2129 | 0x213a | 0x2141..=0x2144
            | 0x214a..=0x214c | 0x214f | 0x2184..=0x2188 | 0x218a..=0x218b
            // Mathematics, technical signs, shapes, dingbats and arrows.
            | 0x21f4..=0x244a | 0x2596..=0x259f | 0x25f8..=0x2653 | 0x2668..=0x27ff
            | 0x2900..=0x2bff | 0x303d | 0xfffc..=0xfffd
            // Emoji.
            | 0x1f000..=0x1f0ff | 0x1f1e6..=0x1f66f | 0x1f67c..=0x1fbff
        )
}
