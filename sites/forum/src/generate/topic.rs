//! What one thread is about, so that its title, body and comments agree.

use tiltyard_kit::Dice;

use super::forums::{Forum, Subject};
use super::pattern::{Pattern, Piece, Slot};

pub struct Topic<'a> {
    pub forum: &'a Forum,
    subject_index: usize,
    /// How far along the forum's subjects the ones that it is compared with are.
    stride: usize,
    angle: &'a str,
    person: &'a str,
}

impl<'a> Topic<'a> {
    pub fn draw(dice: &mut Dice, forum: &'a Forum, subject_index: usize) -> Self {
        Self {
            forum,
            subject_index,
            stride: 1 + dice.below((forum.subjects.len() - 1) / 2),
            angle: dice.pick::<String>(&forum.theme.angles),
            person: dice.pick::<String>(&forum.people),
        }
    }

    pub fn subject(&self) -> &'a Subject {
        self.neighbor(0)
    }

    pub fn write(&self, dice: &mut Dice, pattern: &Pattern) -> String {
        let mut text = String::with_capacity(256);
        for piece in &pattern.0 {
            let start = text.len();
            match piece {
                Piece::Text(words) => text.push_str(words),
                Piece::Choice(choices) => text.push_str(dice.pick::<String>(choices)),
                Piece::Number(least, most) => {
                    text.push_str(&dice.within(*least..=*most).to_string())
                }
                Piece::Slot(slot) => text.push_str(self.fill(dice, *slot)),
            }
            if let Piece::Slot(Slot::OpeningSubject) = piece {
                text[start..=start].make_ascii_uppercase();
            }
        }
        text
    }

    fn fill(&self, dice: &mut Dice, slot: Slot) -> &'a str {
        let theme = self.forum.theme;
        match slot {
            Slot::Subject | Slot::OpeningSubject => &self.subject().name,
            Slot::Other => &self.neighbor(1).name,
            Slot::Third => &self.neighbor(2).name,
            Slot::Maker => &self.subject().maker,
            Slot::Noun => theme.noun.as_deref().unwrap_or_default(),
            Slot::Angle => self.angle,
            Slot::Person => self.person,
            Slot::Remark => dice.pick::<String>(&theme.remarks),
        }
    }

    fn neighbor(&self, strides: usize) -> &'a Subject {
        let subjects = &self.forum.subjects;
        &subjects[(self.subject_index + strides * self.stride) % subjects.len()]
    }
}
