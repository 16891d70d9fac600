//! Texts and names in an answer.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::extras::{longer_names, other_items, other_names, ranks};
use super::mention::{Mention, Reading, Standing};
use super::near::add_near_names;
use super::vocabulary::{Given, is_filler};
use super::wanted::Wanted;
use super::words::{Word, words};
use crate::finding::Finding;

/// From this many digits on, a text is a phone number or a code, whose grouping means nothing.
const DIGITS_OF_A_CODE: usize = 7;

pub(super) fn compare(words: &[Word], given: &Given, expected: &Wanted) -> Finding {
    let mentions = mentions(words, given, expected);
    if mentions.is_empty() && is_shortened(words, given, expected) {
        return Finding::undecided("It gives only a part of the name.");
    }
    let mut reading = Reading { words, given, expected, mentions };
    if expected.official && add_near_names(&mut reading) {
        return reading.finding();
    }
    reading
        .finding()
        .and(longer_names(&reading))
        .and(other_items(&reading))
        .and(other_names(&reading))
        .and(ranks(&reading))
}

pub(super) fn mentions(words: &[Word], given: &Given, expected: &Wanted) -> Vec<Mention> {
    let rivals = expected.rivals.iter().map(|rival| (rival, None));
    let members = expected.spellings().map(|(member, value)| (value, Some(member)));
    let mut phrases = Phrases::new(rivals.chain(members));
    phrases.add_near_spellings(&expected.values);
    let in_intent: HashSet<_> = phrases.find(&given.words).into_iter().map(|m| m.text).collect();
    let mut mentions = phrases.find(words);
    if expected.official {
        mentions.extend(doubled(words, &expected.values));
        mentions.sort_by_key(|mention| mention.span.start);
    }
    for mention in &mut mentions {
        let everyday = words[mention.span.clone()].iter().all(|word| !given.is_strange(word));
        if in_intent.contains(&mention.text) || (everyday && mention.member.is_none()) {
            mention.standing = mention.standing.max(Standing::Echo);
        }
        if !mention.text.contains('@') && is_in_email(words, &mention.span) {
            mention.standing = Standing::Vague;
        }
    }
    mentions
}

pub(super) fn contains(text: &[Word], phrase: &String) -> bool {
    !Phrases::new([(phrase, Some(0))].into_iter()).find(text).is_empty()
}

/// What two spellings of one name share: `T-shirt` and `tshirt`, but not `1 7` and `17`.
pub(super) fn key(words: &[Word]) -> String {
    let mut key = String::new();
    for word in words {
        if word.is_number() && key.ends_with(|c: char| c.is_ascii_digit()) {
            key.push(' ');
        }
        key.extend(word.text.chars().filter(|&c| c != ','));
    }
    if key.bytes().filter(u8::is_ascii_digit).count() >= DIGITS_OF_A_CODE {
        key.retain(|c| c != ' ' && c != '.');
    }
    key
}

struct Phrases<'a> {
    /// Each with the expected value that it is, if any.
    by_key: HashMap<String, (&'a String, Option<usize>, Standing)>,
    most_words: usize,
}

impl<'a> Phrases<'a> {
    /// Of phrases that read the same, the last counts.
    fn new(phrases: impl Iterator<Item = (&'a String, Option<usize>)>) -> Self {
        let (mut by_key, mut most_words) = (HashMap::new(), 0);
        for phrase in phrases {
            let words = words(phrase.0);
            // An answer may break up what the phrase writes as one word.
            most_words = most_words.max(words.len() + 4);
            by_key.insert(key(&words), (phrase.0, phrase.1, Standing::Firm));
        }
        Self { by_key, most_words }
    }

    /// A title without its `The`, and a common noun in the other number, unless that is taken.
    fn add_near_spellings(&mut self, values: &'a [String]) {
        for (member, value) in values.iter().enumerate() {
            let mut add = |key, standing| {
                self.by_key.entry(key).or_insert((value, Some(member), standing));
            };
            match &words(value)[..] {
                [the, rest @ ..] if the.is(&["the"]) && !rest.iter().all(is_filler) => {
                    add(key(rest), Standing::Firm);
                }
                all @ [.., last] if !last.capital && !last.is_number() && last.text.len() > 3 => {
                    let key = key(all);
                    add(
                        key.strip_suffix('s').map_or(format!("{key}s"), Into::into),
                        Standing::Vague,
                    );
                }
                _ => {}
            }
        }
    }

    /// Whole words only, and the longest phrase at each place, so `Mug XL` is not `Mug`.
    fn find(&self, words: &[Word]) -> Vec<Mention> {
        let is_edge = |at: usize| words.get(at).is_none_or(|word| !word.is_glued());
        let mention = |span: Range<usize>| {
            let &(phrase, member, standing) = self.by_key.get(&key(&words[span.clone()]))?;
            // `Ann, Lee` lists two people even if there is an Ann Lee.
            let crosses_list =
                words[span.start + 1..span.end].iter().any(|w| w.before.contains([',', ';', '\n']));
            let plausible = member.is_some() || !crosses_list || phrase.contains([',', ';']);
            plausible.then(|| Mention { span, member, standing, text: phrase.clone() })
        };
        let mut found: Vec<Mention> = Vec::new();
        for start in (0..words.len()).filter(|&at| is_edge(at)) {
            if found.last().is_none_or(|last| last.span.end <= start) {
                let ends = (start + 1..=words.len().min(start + self.most_words)).rev();
                found.extend(ends.filter(|&end| is_edge(end)).find_map(|end| mention(start..end)));
            }
        }
        found
    }
}

/// Some pages print a reviewer's name twice over, as `Ann LeeAnn Lee`.
fn doubled(answer: &[Word], names: &[String]) -> Vec<Mention> {
    let mention = |(member, name): (usize, &String)| {
        let twice = Some(words(&name.repeat(2)))
            .filter(|twice| (1..2 * words(name).len()).contains(&twice.len()))?;
        let is_it = |run: &[Word]| run.iter().map(|w| &w.text).eq(twice.iter().map(|w| &w.text));
        let at = answer.windows(twice.len()).position(is_it)?;
        let (member, standing) = (Some(member), Standing::Firm);
        Some(Mention { span: at..at + twice.len(), member, standing, text: name.clone() })
    };
    names.iter().enumerate().filter_map(mention).collect()
}

/// As `Ann Lee` is in `ann.lee@example.com`.
fn is_in_email(words: &[Word], span: &Range<usize>) -> bool {
    let runs_on = |word: &&Word| matches!(word.before.as_str(), "" | "." | "_" | "-" | "+");
    words[span.end..].iter().find(|word| !runs_on(word)).is_some_and(|word| word.before == "@")
}

/// Half or more of a long name, and nothing against it.
fn is_shortened(answer: &[Word], given: &Given, expected: &Wanted) -> bool {
    let [name] = &expected.values[..] else {
        return false;
    };
    let name = words(name);
    let among = |word: &Word, others: &[Word]| others.iter().any(|other| other.text == word.text);
    let shared = name.iter().filter(|word| among(word, answer)).count();
    let tells_it_apart = name.iter().any(|word| among(word, answer) && !given.has(word));
    let adds_nothing = answer.iter().all(|word| among(word, &name) || !given.is_strange(word));
    shared >= 2 && shared * 2 >= name.len() && tells_it_apart && adds_nothing
}
