//! Text with `{…}` choices and `<…>` slots. It is split up once, since each is used hundreds of times.

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(pub Vec<Piece>);

pub enum Piece {
    Text(String),
    /// `{one|other}`
    Choice(Vec<String>),
    /// `{2..9}`
    Number(i64, i64),
    Slot(Slot),
}

#[derive(Clone, Copy)]
pub enum Slot {
    Subject,
    /// The subject, starting a sentence.
    OpeningSubject,
    Other,
    Third,
    Maker,
    Noun,
    Angle,
    Person,
    Remark,
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let pieces = text.split_inclusive(['{', '}', '<', '>']).map(|part| {
            if let Some(name) = part.strip_suffix('>') {
                return slot(name).map(Piece::Slot);
            }
            Ok(match part.strip_suffix('}') {
                Some(inside) => choice(inside),
                None => Piece::Text(part.trim_end_matches(['{', '<']).into()),
            })
        });
        pieces.collect::<Result<_, _>>().map(Self)
    }
}

fn choice(inside: &str) -> Piece {
    match inside.split_once("..").map(|(least, most)| (least.parse(), most.parse())) {
        Some((Ok(least), Ok(most))) => Piece::Number(least, most),
        _ => Piece::Choice(inside.split('|').map(str::to_owned).collect()),
    }
}

fn slot(name: &str) -> Result<Slot, String> {
    Ok(match name {
        "subject" => Slot::Subject,
        "Subject" => Slot::OpeningSubject,
        "other" => Slot::Other,
        "third" => Slot::Third,
        "maker" => Slot::Maker,
        "noun" => Slot::Noun,
        "angle" => Slot::Angle,
        "person" => Slot::Person,
        "remark" => Slot::Remark,
        _ => return Err(format!("there is no slot <{name}>")),
    })
}
