//! What one thread is about, so that its title, body and comments agree.

use tiltyard_kit::Dice;

use super::forums::{Forum, Subject};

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

    /// Fills a pattern's `{…}` choices and `<…>` slots.
    pub fn write(&self, dice: &mut Dice, pattern: &str) -> String {
        let phrase = dice.phrase(pattern);
        let mut text = String::with_capacity(phrase.len() * 2);
        let mut rest = phrase.as_str();
        while let Some((before, opened)) = rest.split_once('<')
            && let Some((slot, after)) = opened.split_once('>')
        {
            text.push_str(before);
            let start = text.len();
            text.push_str(self.slot(dice, slot));
            if slot == "Subject" {
                text[start..=start].make_ascii_uppercase();
            }
            rest = after;
        }
        text + rest
    }

    fn slot(&self, dice: &mut Dice, name: &str) -> &'a str {
        let theme = self.forum.theme;
        match name {
            "subject" | "Subject" => &self.subject().name,
            "other" => &self.neighbor(1).name,
            "third" => &self.neighbor(2).name,
            "maker" => &self.subject().maker,
            "noun" => theme.noun.as_deref().unwrap_or_default(),
            "angle" => self.angle,
            "person" => self.person,
            "remark" => dice.pick::<String>(&theme.remarks),
            _ => panic!("the forum's vocabulary has an unknown slot, <{name}>"),
        }
    }

    fn neighbor(&self, strides: usize) -> &'a Subject {
        let subjects = &self.forum.subjects;
        &subjects[(self.subject_index + strides * self.stride) % subjects.len()]
    }
}
