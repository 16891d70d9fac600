//! A street address. Its name, numbers and street say which it is; its areas may be left out.

use crate::describe::quoted;
use crate::fair::mention::{Mention, Reading};
use crate::fair::names;
use crate::fair::units::measure;
use crate::fair::vocabulary::Given;
use crate::fair::wanted::Wanted;
use crate::fair::words::{Word, words};
use crate::finding::Finding;

const STREETS: [(&str, &str); 8] = [
    ("ave", "avenue"),
    ("blvd", "boulevard"),
    ("bltwy", "beltway"),
    ("dr", "drive"),
    ("hwy", "highway"),
    ("ln", "lane"),
    ("rd", "road"),
    ("st", "street"),
];
const DIRECTIONS: [(&str, &str); 4] =
    [("n", "north"), ("s", "south"), ("e", "east"), ("w", "west")];
/// Each short form, and the name that it stands for.
const REGIONS: &str = "US United States,USA United States,AL Alabama,AK Alaska,AZ Arizona,\
    AR Arkansas,CA California,CO Colorado,CT Connecticut,DE Delaware,FL Florida,GA Georgia,\
    HI Hawaii,ID Idaho,IL Illinois,IN Indiana,IA Iowa,KS Kansas,KY Kentucky,LA Louisiana,ME Maine,\
    MD Maryland,MA Massachusetts,MI Michigan,MN Minnesota,MS Mississippi,MO Missouri,MT Montana,\
    NE Nebraska,NV Nevada,NH New Hampshire,NJ New Jersey,NM New Mexico,NY New York,\
    NC North Carolina,ND North Dakota,OH Ohio,OK Oklahoma,OR Oregon,PA Pennsylvania,\
    RI Rhode Island,SC South Carolina,SD South Dakota,TN Tennessee,TX Texas,UT Utah,VT Vermont,\
    VA Virginia,WA Washington,WV West Virginia,WI Wisconsin,WY Wyoming";

pub(in crate::fair) fn compare(words: &[Word], given: &Given, expected: &Wanted) -> Finding {
    let reading = Reading { words, given, expected, mentions: mentions(words, given, expected) };
    let parts = &expected.values;
    let is_there = |part: &usize| reading.mentions.iter().any(|m| m.member == Some(*part));
    let (present, missing): (Vec<_>, Vec<_>) = (0..parts.len()).partition(is_there);
    let is_needed = |part: &&usize| {
        let own = spelled_out(&self::words(&parts[**part]));
        own.iter().any(|word| word.is_number() || is_street(word))
            || **part == 0 && !names::contains(given.intent(), &parts[0])
    };
    let strays = unexplained(&reading);
    if let Some(&part) = missing.iter().find(is_needed) {
        let note = format!("It does not give {}.", quoted(&parts[part]));
        let lacks_number =
            missing.iter().any(|part| self::words(&parts[*part]).iter().any(Word::is_number));
        let is_other = !present.iter().any(|part| is_needed(&part))
            || lacks_number && strays.iter().any(|word| word.is_number());
        return if is_other { Finding::Fail(note) } else { Finding::Undecided(note) };
    }
    if present.is_empty() {
        return Finding::fail("It gives no part of the address.");
    }
    // Only the parts that it gives are looked at for hedges and denials.
    let values = present.iter().map(|part| parts[*part].clone()).collect();
    let mut mentions = reading.mentions.clone();
    for mention in &mut mentions {
        mention.member = present.iter().position(|part| Some(*part) == mention.member);
    }
    let finding =
        Reading { words, given, expected: &Wanted { values, ..expected.clone() }, mentions }
            .finding();
    finding.and(strays.first().map_or(Finding::Pass, |word| {
        Finding::Undecided(format!("With {} it may be another place.", quoted(&word.text)))
    }))
}

pub(in crate::fair) fn mentions(answer: &[Word], given: &Given, expected: &Wanted) -> Vec<Mention> {
    let mut wanted = Wanted { also: Vec::new(), ..expected.clone() };
    for (member, part) in expected.values.iter().enumerate() {
        let full: Vec<_> = spelled_out(&words(part)).into_iter().map(|word| word.text).collect();
        wanted.also.push((member, full.join(" ")));
        let short = regions().filter(|(_, name)| name == part);
        wanted.also.extend(short.map(|(short, _)| (member, short.to_owned())));
    }
    names::mentions(&spelled_out(answer), given, &wanted)
}

/// As `RI` is for `Rhode Island`.
pub(in crate::fair) fn is_short_for(word: &Word, name: &[Word]) -> bool {
    let mut full = regions().filter(|(short, _)| short.eq_ignore_ascii_case(&word.text));
    full.any(|(_, full)| names::key(&words(full)) == names::key(name))
}

fn regions() -> impl Iterator<Item = (&'static str, &'static str)> {
    REGIONS.split(',').filter_map(|region| region.split_once(' '))
}

fn is_street(word: &Word) -> bool {
    STREETS.iter().any(|(_, full)| *full == word.text)
}

fn spelled_out(words: &[Word]) -> Vec<Word> {
    let mut words = words.to_vec();
    for word in words.iter_mut().filter(|word| !word.before.ends_with('\'')) {
        if let Some((_, full)) =
            STREETS.iter().chain(&DIRECTIONS).find(|(short, _)| *short == word.text)
        {
            word.text = (*full).to_owned();
        }
    }
    words
}

/// Names and numbers beyond what a fuller form of the same address would add.
fn unexplained<'a>(reading: &Reading<'a>) -> Vec<&'a Word> {
    let (words, parts) = (reading.words, &reading.expected.values);
    let is_zip = |text: &str| text.len() == 5 && text.bytes().all(|byte| byte.is_ascii_digit());
    let is_state = |part: &String| regions().skip(2).any(|(_, name)| name == part);
    let may_add = if parts.iter().any(is_state) { 2 } else { usize::MAX };
    let is_region = |word: &Word| {
        let mut names =
            regions().take(may_add).flat_map(|(short, name)| name.split(' ').chain([short]));
        names.any(|name| name.eq_ignore_ascii_case(&word.text))
    };
    let matters = |&at: &usize| {
        let (word, next) = (&words[at], words.get(at + 1).filter(|next| !next.starts_clause()));
        if word.is_number() {
            let adds_zip = is_zip(&word.text) && !parts.iter().any(|part| is_zip(part));
            return !adds_zip && measure(words, &(at..at + 1)).is_none();
        }
        let is_county = [word].into_iter().chain(next).any(|word| word.is(&["county"]));
        let is_name =
            word.capital && (!word.starts_sentence() || next.is_some_and(|next| next.capital));
        is_name && !is_county && !is_region(word) && !word.after.contains(':')
    };
    (0..words.len())
        .filter(|&at| reading.is_stray(at))
        .filter(matters)
        .map(|at| &words[at])
        .collect()
}
