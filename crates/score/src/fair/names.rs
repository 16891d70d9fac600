//! Texts and names in an answer.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use tiltyard_model::{AnswerShape, ExpectedAnswer};

use super::mention::{Mention, Reading, Standing};
use super::vocabulary::{Given, is_filler};
use super::words::{Word, words};
use crate::describe::quoted;
use crate::finding::Finding;

/// From this many digits on, a text is a phone number or a code, whose grouping means nothing.
const DIGITS_OF_A_CODE: usize = 7;

/// They often stand just before a name, and are no part of it.
const VERBS: [&str; 10] = [
    "bought",
    "call",
    "chose",
    "email",
    "ordered",
    "picked",
    "purchased",
    "selected",
    "try",
    "use",
];

pub(super) fn compare(words: &[Word], given: &Given, expected: &ExpectedAnswer) -> Finding {
    let rivals = expected.rivals.iter().map(|rival| (rival, None));
    let also = expected.also.iter().map(|name| (name, Some(0)));
    let members = expected.values.iter().enumerate().map(|(member, value)| (value, Some(member)));
    let mut phrases = Phrases::new(rivals.chain(also).chain(members));
    phrases.add_near_spellings(&expected.values);
    let in_intent: HashSet<_> = phrases.find(&given.words).into_iter().map(|m| m.text).collect();
    let mut mentions = phrases.find(words);
    for mention in &mut mentions {
        let everyday = words[mention.span.clone()].iter().all(|word| !given.is_strange(word));
        if in_intent.contains(&mention.text) || (everyday && mention.member.is_none()) {
            mention.standing = mention.standing.max(Standing::Echo);
        }
        if !mention.text.contains('@') && is_in_email(words, &mention.span) {
            mention.standing = Standing::Vague;
        }
    }
    if mentions.is_empty() && is_shortened(words, given, expected) {
        return Finding::undecided("It gives only a part of the name.");
    }
    let reading = Reading { words, given, expected, mentions };
    reading
        .finding()
        .and(longer_names(&reading))
        .and(other_items(&reading))
        .and(other_names(&reading))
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

    /// A title without its `The`, and a common noun in the other number, unless that is another value.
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

/// As `Ann Lee` is in `ann.lee@example.com`.
fn is_in_email(words: &[Word], span: &Range<usize>) -> bool {
    let runs_on = |word: &&Word| matches!(word.before.as_str(), "" | "." | "_" | "-" | "+");
    words[span.end..].iter().find(|word| !runs_on(word)).is_some_and(|word| word.before == "@")
}

/// Half or more of a long name, and nothing against it.
fn is_shortened(answer: &[Word], given: &Given, expected: &ExpectedAnswer) -> bool {
    let [name] = &expected.values[..] else { return false };
    let name = words(name);
    let among = |word: &Word, others: &[Word]| others.iter().any(|other| other.text == word.text);
    let shared = name.iter().filter(|word| among(word, answer)).count();
    let tells_it_apart = name.iter().any(|word| among(word, answer) && !given.has(word));
    let adds_nothing = answer.iter().all(|word| among(word, &name) || !given.is_strange(word));
    shared >= 2 && shared * 2 >= name.len() && tells_it_apart && adds_nothing
}

/// `Dark Blue` may not be `Blue`.
fn longer_names(reading: &Reading) -> Finding {
    let words = reading.words;
    let runs_on = |at: usize| {
        words
            .get(at)
            .is_some_and(|word| matches!(word.before.trim_matches(' '), "") || word.before == "-")
    };
    let members = reading.mentions.iter().filter(|mention| mention.member.is_some());
    let neighbours = members.flat_map(|Mention { span, .. }| {
        // In `Acme makes it`, capitals show where the name ends.
        let sentence_goes_on = |at: usize| {
            words[span.start].capital
                && !words[at].capital
                && !words[at].is_number()
                && runs_on(at + 1)
        };
        let before = span.start.checked_sub(1).filter(|_| runs_on(span.start));
        let before = before.filter(|&at| !words[at].is(&VERBS));
        before.into_iter().chain(Some(span.end).filter(|&at| runs_on(at) && !sentence_goes_on(at)))
    });
    Finding::all(neighbours.filter(|&at| reading.is_stray(at)).map(|at| {
        Finding::Undecided(format!("With {} it may be another name.", quoted(&words[at].text)))
    }))
}

/// Looks at the parts of a list in which no known value stands.
fn other_items(reading: &Reading) -> Finding {
    let (words, items) = (reading.words, items(reading));
    let is_name = |at: usize| reading.is_stray(at) && !words[at].is_number();
    let several = reading.expected.shape != AnswerShape::One;
    let finding = |(index, item): (usize, &Range<usize>)| {
        let leads_in = words[item.end - 1].after.contains(':');
        if leads_in || item.clone().any(|at| reading.in_mention(at)) || !item.clone().any(is_name) {
            return Finding::Pass;
        }
        // The words that touch a value across a comma, as `Cy` does in `They are Cy, Al and Bo`.
        let follows = index > 0 && reading.in_mention(items[index - 1].end - 1);
        let precedes = items.get(index + 1).is_some_and(|next| reading.in_mention(next.start));
        let edges = [follows.then_some(item.start), precedes.then_some(item.end - 1)];
        let edges: Vec<_> = edges.into_iter().flatten().filter(|&at| is_name(at)).collect();
        let bare = !words[item.clone()].iter().any(is_filler);
        let named = edges.iter().any(|&at| words[at].capital && !words[at].starts_sentence());
        let text: Vec<_> = words[item.clone()].iter().map(|word| word.text.as_str()).collect();
        let text = quoted(&text.join(" "));
        let all_strange = item.clone().all(|at| reading.is_stray(at));
        let is_title = words[item.start].capital && !words[item.end - 1].after.contains(['.', '!']);
        // After `Ann and Lee`, `verified buyers` is a remark; after `ann and lee` it may not be.
        let like_a_member = reading
            .mentions
            .iter()
            .any(|m| words[m.span.start].capital == words[item.start].capital);
        // Beside phone numbers or codes, a name is a remark at least as likely as one more of them.
        let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit() || c == '@');
        let is_code = |value: &String| has_digit(value) && !value.contains(char::is_whitespace);
        let of_another_sort = reading.expected.values.iter().all(is_code) && !has_digit(&text);
        let is_extra =
            !of_another_sort && (named || (bare && like_a_member && (all_strange || is_title)));
        let may_be_extra = if several {
            bare || !edges.is_empty()
        } else {
            all_strange || (!edges.is_empty() && reading.expected.rivals.is_empty())
        };
        if several && is_extra {
            Finding::Fail(format!("It also gives {text}."))
        } else if may_be_extra {
            Finding::Undecided(format!("It may also give {text}."))
        } else {
            Finding::Pass
        }
    };
    Finding::all(items.iter().enumerate().map(finding))
}

/// The runs of words between list separators. Brackets keep a remark with its item.
fn items(reading: &Reading) -> Vec<Range<usize>> {
    let mut items: Vec<Range<usize>> = Vec::new();
    let (mut depth, mut open) = (0, false);
    for (at, word) in reading.words.iter().enumerate() {
        depth = (depth + word.before.matches('(').count())
            .saturating_sub(word.before.matches(')').count());
        let protected =
            depth > 0 || reading.mentions.iter().any(|m| m.span.start < at && at < m.span.end);
        if !protected && word.is(&["and", "or", "plus"]) && !reading.in_mention(at) {
            open = false;
            continue;
        }
        let separated = word.before.contains(|c| ",;/|•\n.".contains(c));
        match items.last_mut() {
            Some(item) if open && (protected || !separated) => item.end = at + 1,
            _ => items.push(at..at + 1),
        }
        open = true;
    }
    items
}

/// Without a list of rivals, any other name in the answer may be one.
fn other_names(reading: &Reading) -> Finding {
    let name = reading.strays().find(|word| word.capital && !word.starts_sentence());
    match name.filter(|_| reading.expected.rivals.is_empty()) {
        Some(word) => Finding::Undecided(format!("It may also give {}.", quoted(&word.text))),
        None => Finding::Pass,
    }
}
