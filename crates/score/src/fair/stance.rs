//! Whether the words around a mention assert it.

use tiltyard_model::AnswerShape;

use super::mention::{Mention, Reading};
use super::vocabulary::{COPULAS, HEDGES, negates};
use super::wanted::Kind;
use super::words::Word;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stance {
    Asserted,
    /// `not 17`
    Denied,
    /// `more than 17`
    Bound,
    /// `17 or 18`
    Alternative,
    /// A negation is near, but may be about something else.
    Doubtful,
}

impl Stance {
    pub fn rules_out(self) -> bool {
        matches!(self, Self::Denied | Self::Bound)
    }
}

pub(super) fn stance(reading: &Reading, mention: &Mention) -> Stance {
    let found =
        [denial_before, denial_after, bound, alternative].map(|test| test(reading, mention));
    found
        .into_iter()
        .flatten()
        .min_by_key(|stance| *stance == Stance::Doubtful)
        .unwrap_or(Stance::Asserted)
}

/// The words from the start of the mention's clause up to it.
fn lead<'a>(reading: &Reading<'a>, mention: &Mention) -> &'a [Word] {
    let words = reading.words;
    let opens = |&at: &usize| words[at].starts_clause() || words[at].is(&["but", "so", "because"]);
    &words[(0..=mention.span.start).rev().find(opens).unwrap_or(0)..mention.span.start]
}

/// The words from the mention to the end of its clause.
fn trail<'a>(reading: &Reading<'a>, mention: &Mention) -> &'a [Word] {
    let rest = &reading.words[mention.span.end..];
    &rest[..rest.iter().position(Word::starts_clause).unwrap_or(rest.len())]
}

fn denial_before(reading: &Reading, mention: &Mention) -> Option<Stance> {
    let lead = lead(reading, mention);
    match lead {
        [.., word] if word.is(&["except", "excluding", "without"]) => return Some(Stance::Denied),
        [.., first, second]
            if first.is(&["rather", "other", "instead"]) && second.is(&["than", "of"]) =>
        {
            return Some(Stance::Denied);
        }
        // Short for "number".
        [.., word] if word.is(&["no"]) && reading.words[mention.span.start].is_number() => {
            return None;
        }
        _ => {}
    }
    let offset = mention.span.start - lead.len();
    let denies = |&at: &usize| negates(&lead[at]) && !reading.in_mention(offset + at);
    let Some(at) = (0..lead.len()).rev().find(denies) else {
        // `It is not, I think, 17`
        let opens = (0..=offset).rev().find(|&at| reading.words[at].starts_sentence()).unwrap_or(0);
        let pauses =
            |word: &Word| word.is(&["not", "isnt", "wasnt"]) && word.after.contains([',', ':']);
        return reading.words[opens..offset].iter().any(pauses).then_some(Stance::Doubtful);
    };
    let between = &lead[at + 1..];
    let restates_intent = |next: &Word| {
        next.is(&["counting", "including"]) || reading.given.has_pair(&lead[at], next)
    };
    if between.first().is_some_and(restates_intent) {
        return None;
    }
    let disbelieves = between.iter().any(|word| word.is(&["think", "believe"]));
    let new_subject = between.iter().skip(1).any(|word| word.is(&COPULAS) || word.is(&["and"]));
    let close = between.len() <= 3 && !new_subject;
    Some(if disbelieves || close { Stance::Denied } else { Stance::Doubtful })
}

fn denial_after(reading: &Reading, mention: &Mention) -> Option<Stance> {
    const WRONG: [&str; 3] = ["wrong", "incorrect", "false"];
    const RIGHT: [&str; 6] = ["the", "it", "right", "correct", "my", "true"];
    let mention = last_coordinated(reading, mention);
    let trail = trail(reading, mention);
    if trail.is_empty() && reading.words.get(mention.span.end)?.before.contains('?') {
        return negates(&reading.words[mention.span.end]).then_some(Stance::Denied);
    }
    let verbs = trail.iter().take_while(|w| w.is(&COPULAS) || w.is(&["would", "does", "did"]));
    let (word, rest) = trail[verbs.count()..].split_first()?;
    if word.is(&WRONG) {
        return Some(Stance::Denied);
    }
    // In `17 not 18` the negation is about what follows it.
    let after = mention.span.end + trail.len() - rest.len();
    if !negates(word) || reading.in_mention(after - 1) || reading.in_mention(after) {
        return None;
    }
    if rest.first().is_none_or(|next| next.is(&RIGHT)) {
        return Some(Stance::Denied);
    }
    let expected =
        rest[0].is(&["counting", "including"]) || reading.given.words.iter().any(negates);
    (!expected).then_some(Stance::Doubtful)
}

/// In `width and weight are not`, what is said of the last is said of both.
fn last_coordinated<'a>(reading: &'a Reading, mention: &'a Mention) -> &'a Mention {
    let follows = |first: &Mention, next: &Mention| {
        let between = reading.words.get(first.span.end..next.span.start);
        between.is_some_and(
            |between| matches!(between, [and] if and.is(&["and"]) && !and.starts_clause()),
        )
    };
    let next = reading.mentions.iter().find(|next| follows(mention, next));
    let is_plural = |next: &&Mention| {
        let verb = trail(reading, next).first();
        verb.is_some_and(|verb| verb.is(&["are", "were", "arent", "werent"]))
    };
    next.filter(is_plural).unwrap_or(mention)
}

fn bound(reading: &Reading, mention: &Mention) -> Option<Stance> {
    let limits: &[&str] = match (reading.expected.kind, reading.expected.shape) {
        (kind, AnswerShape::One) if kind.is_figure() => {
            &["than", "over", "under", "above", "below", "between", "almost", "nearly"]
        }
        (Kind::Date, AnswerShape::One) => &["than", "before", "after", "between"],
        _ => return None,
    };
    let (first, last) = (&reading.words[mention.span.start], &reading.words[mention.span.end - 1]);
    let signs = first.before.replace("->", "").replace("=>", "");
    let is_rough = reading.expected.official && matches!(reading.expected.kind, Kind::Measure(_));
    let worded = match lead(reading, mention) {
        [.., a, b] if a.is(&["at"]) && b.is(&["least", "most"]) => true,
        // Beside a tolerance, these only say that the value is rounded.
        [.., word] if is_rough && word.is(&["almost", "nearly"]) => false,
        [.., just, _] if is_rough && just.is(&["just", "slightly"]) => false,
        // But a sum "adds up to" its total.
        [.., verb, a, _] if verb.text.starts_with("add") && a.is(&["up"]) => false,
        [.., a, b] if a.is(&["up"]) && b.is(&["to"]) => true,
        [.., word] => word.is(limits),
        [] => false,
    };
    let plus = last.after.starts_with('+') && last.after.trim_end_matches([' ', '.']) == "+";
    let signed = plus || signs.contains(['<', '>', '≤', '≥']);
    (worded || signed).then_some(Stance::Bound)
}

fn alternative(reading: &Reading, mention: &Mention) -> Option<Stance> {
    let words = reading.words;
    // `Sofa or couch` is no hedge if both are accepted names.
    let same_value = |at: usize| {
        reading
            .mentions
            .iter()
            .any(|other| other.span.contains(&at) && other.member == mention.member)
    };
    let is_or = |at: &usize| words[*at].is(&["or"]) && !reading.in_mention(*at);
    let padding =
        |at: &usize| !is_or(at) && (words[*at].is(&HEDGES) || words[*at].is(&["it", "is", "s"]));
    let before = (0..mention.span.start).rev().find(|at| !padding(at)).filter(is_or);
    let before = before.is_some_and(|at| at == 0 || !same_value(at - 1));
    let unit =
        |at: &usize| *at == mention.span.end && words[mention.span.start].is_number() && !is_or(at);
    let after = (mention.span.end..words.len()).find(|at| !unit(at)).filter(is_or);
    let after = after.is_some_and(|at| {
        !same_value(at + 1)
            && words.get(at + 1).is_some_and(|next| {
                !next.is(&["so", "thereabouts"]) && !reading.given.has_pair(&words[at], next)
            })
    });
    (before || after).then_some(Stance::Alternative)
}
