//! The pseudonyms that participants are handed, such as `P07-KXDM`.

use serde::Serialize;
use ts_rs::TS;
use utoipa::ToSchema;

use crate::lots::lot;

pub const PILOTS: u32 = 5;

/// No vowels, so that no word comes about, and nothing that looks like a digit.
const LETTERS: &[u8; 17] = b"CDFGHJKMNPRTVWXYZ";
const LENGTH: u32 = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "CodeRole")]
#[schema(as = CodeRole)]
pub enum Role {
    Participant,
    /// Takes the share of a seat whose participant withdrew, was excluded or did not finish.
    Spare,
    /// Is never counted.
    Pilot,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, TS, ToSchema)]
#[ts(rename = "ParticipantCode")]
#[schema(as = ParticipantCode)]
#[non_exhaustive]
pub struct Code {
    pub code: String,
    pub role: Role,
    /// From 0. The spare of seat `s` has seat `participants + s`. Pilots count from 0 again.
    pub seat: u32,
}

/// Each seat's code, then each seat's spare, then the pilots'. They follow from the study's name,
/// which unlike its id is alike wherever the protocol is. Any two differ both before and after the
/// dash, so one typo gives no code.
pub fn codes(study_name: &str, participants: u32) -> Vec<Code> {
    let name = &study_name.to_lowercase();
    let base = LETTERS.len() as u64;
    let space = base.pow(LENGTH);
    let start = lot(0, &["codes", name]) % space;
    // The base is prime, so a stride that it does not divide never comes round to a used number.
    let stride = lot(1, &["codes", name]) % (space / base) * base + 7;
    let groups = [
        (Role::Participant, 'P', participants, 0),
        (Role::Spare, 'S', participants, participants),
        (Role::Pilot, 'T', PILOTS, 0),
    ];
    let mut codes = Vec::new();
    for (group, (role, initial, count, first_seat)) in (0..).zip(groups) {
        for index in 0..count {
            let number = (start + (u64::from(index) * 3 + group) * stride) % space;
            let letter = |place| char::from(LETTERS[(number / base.pow(place) % base) as usize]);
            let letters: String = (0..LENGTH).map(letter).collect();
            let code = format!("{initial}{:02}-{letters}", index + 1);
            codes.push(Code { code, role, seat: first_seat + index });
        }
    }
    codes
}

/// The code that was typed, in any letter case, with or without its dash, and with O for 0.
pub fn find_code(study_name: &str, participants: u32, typed: &str) -> Option<Code> {
    let bare = |text: &str| -> String {
        text.to_uppercase().replace('O', "0").chars().filter(|c| c.is_alphanumeric()).collect()
    };
    let typed = bare(typed);
    codes(study_name, participants).into_iter().find(|code| bare(&code.code) == typed)
}
