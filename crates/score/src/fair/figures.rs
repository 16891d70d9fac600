//! Whether the numbers, amounts, durations or distances in an answer are the expected ones.

use std::ops::Range;

use rust_decimal::Decimal;
use tiltyard_model::AnswerShape;

use super::as_meant::as_meant;
use super::counted::{is_id, may_be_of_another_thing};
use super::dates;
use super::mention::{Mention, Reading, Standing};
use super::numerals::{Currency, Figure, find};
use super::units::measure;
use super::vocabulary::{Given, is_filler, negates};
use super::wanted::{Kind, Wanted};
use super::words::Word;
use crate::finding::Finding;

pub(super) fn compare(words: &[Word], given: &Given, expected: &Wanted) -> Finding {
    let figures = as_meant(words, given, expected);
    let reading =
        Reading { words, given, expected, mentions: among(&figures, words, given, expected) };
    let shares_subject =
        words.iter().any(|word| given.has(word) && !is_filler(word) || word.claimed.is_some());
    let gives_none =
        reading.mentions.iter().all(|m| m.member.is_none() && m.standing != Standing::Firm);
    if expected.is_zero()
        && gives_none
        && (shares_subject || expected.official)
        && words.iter().any(negates)
    {
        return Finding::undecided("It may say that there are none.");
    }
    // `I gave up after 3 tries` has a number, but shares no subject with the question.
    let is_of_kind = |figure: &Figure| {
        figure.unit.is_some()
            || expected.kind == Kind::Money && figure.currency == Currency::Dollars
    };
    let on_topic = shares_subject || expected.values.len() > 1 || figures.iter().any(is_of_kind);
    let opens = words[0].is_number() && words.get(1).is_none_or(Word::starts_clause);
    if !on_topic && !opens && reading.strays().filter(|word| !word.is_number()).count() > 1 {
        return reading
            .finding()
            .and(Finding::undecided("Its number may be about something else."));
    }
    reading.finding()
}

pub(super) fn mentions(words: &[Word], given: &Given, expected: &Wanted) -> Vec<Mention> {
    among(&as_meant(words, given, expected), words, given, expected)
}

fn among(figures: &[Figure], words: &[Word], given: &Given, expected: &Wanted) -> Vec<Mention> {
    let wants_money = expected.kind == Kind::Money;
    let wants_unit = expected.official && matches!(expected.kind, Kind::Measure(_));
    let is_member = |figure: &&Figure| expected.member(figure.value).is_some();
    let in_intent = find(given.intent(), given);
    let is_given = |figure: &Figure| in_intent.iter().any(|other| other.value == figure.value);
    let has_dollars = figures.iter().any(|f| f.currency == Currency::Dollars && !is_given(f));
    // In `order #170 has 3 items` the 170 is a detail, unless an order is what was asked for.
    let wants_id = figures.iter().filter(is_member).any(|figure| is_id(figure, words))
        || expected.shape != AnswerShape::One;
    // In `28 minutes (31 km)`, one of the two is a detail.
    let members = figures.iter().filter(is_member);
    let asked: Option<Vec<_>> = members.map(|figure| measure(words, &figure.span)).collect();
    let measures_else = |figure: &Figure| match (&asked, measure(words, &figure.span)) {
        (Some(asked), Some(own)) => !asked.is_empty() && !asked.contains(&own),
        _ => false,
    };
    let mention = |figure: &Figure| {
        let exact = expected.member(figure.value).filter(|_| figure.currency != Currency::Other);
        let rounded = || expected.nearest(figure.value, figure.rounding);
        let member = exact.or_else(|| figure.unit.and_then(|_| rounded()));
        let claim = words[figure.span.start].claimed;
        let lacks_unit = wants_unit && figure.unit.is_none();
        // `$6`, `6th` and `6-star` are hardly a count.
        let is_no_count = expected.official
            && expected.kind == Kind::Number
            && (figure.currency != Currency::None
                || words.get(figure.span.end).is_some_and(|next| {
                    matches!(next.before.as_str(), "" | "-")
                        && !next.is_number()
                        && !given.has(next)
                }));
        // In `5, $385.71` for a count and a total, neither is a second guess at the other.
        // Nor is the 5 of `4/5`, which is the scale.
        let is_no_guess = claim.is_some_and(|kind| kind != expected.kind)
            || lacks_unit
            || is_scale(figure, words);
        if member.is_none() && is_no_guess {
            return None;
        }
        let unsuited = match (wants_money, figure.currency) {
            (true, Currency::None) => has_dollars && figure.value.scale() != 2,
            (true, _) | (false, Currency::None) => false,
            (false, _) => true,
        };
        let is_alone = figures.len() == 1;
        let standing = if member != exact || lacks_unit || member.is_some() && is_no_count {
            Standing::Vague
        } else if claim.is_some_and(Kind::is_wording)
            || is_given(figure) && is_copied(figure, words, given)
        {
            Standing::Copied
        } else if member.is_some()
            && may_be_of_another_thing(figure, words, given, expected.kind, is_alone)
        {
            Standing::Vague
        } else if unsuited
            || measures_else(figure)
            || is_detail(figure, words)
            || (is_id(figure, words) && !wants_id)
        {
            Standing::Aside
        } else if is_given(figure) || claim == Some(expected.kind) {
            Standing::Echo
        } else {
            Standing::Firm
        };
        let text = expected.shown(&figure.value.to_string());
        Some(Mention { span: figure.span.clone(), member, standing, text })
    };
    let dated = dates::spans(words);
    let is_undated = |figure: &&Figure| {
        figure.unit.is_some() || !dated.iter().any(|date| date.contains(&figure.span.start))
    };
    let mut found: Vec<_> = figures.iter().filter(is_undated).collect();
    // A year is asked for as a number, and is often given with its month.
    if found.is_empty() && expected.kind == Kind::Number {
        found.extend(figures.iter().filter(|f| dates::full_year(&words[f.span.start]).is_some()));
    }
    let found = found.into_iter().filter_map(|figure| Some((figure.value, mention(figure)?)));
    without_addends(found.collect(), words, expected)
}

/// In `7 min on foot and 31 min by car, 38 min in total`, the parts are no rivals of their sum.
fn without_addends(
    mut found: Vec<(Decimal, Mention)>,
    words: &[Word],
    expected: &Wanted,
) -> Vec<Mention> {
    let is_rival =
        |mention: &Mention| mention.member.is_none() && mention.standing == Standing::Firm;
    let addends: Vec<_> =
        found.iter().filter(|(_, m)| is_rival(m)).map(|(value, _)| *value).collect();
    let sum = addends.iter().fold(Decimal::ZERO, |sum, value| sum.saturating_add(*value));
    let sums = words
        .iter()
        .any(|w| w.is(&["total", "altogether", "then"]) || w.before.contains(['=', '+']));
    if let Some(member) =
        expected.member(sum).filter(|_| expected.official && sums && addends.len() > 1)
    {
        // The parts alone come close to their sum.
        for (_, mention) in found.iter_mut().filter(|(_, mention)| is_rival(mention)) {
            (mention.member, mention.standing) = (Some(member), Standing::Vague);
        }
    }
    found.into_iter().map(|(_, mention)| mention).collect()
}

fn is_copied(figure: &Figure, words: &[Word], given: &Given) -> bool {
    let Range { start, mut end } = figure.span;
    if figure.unit.is_some() {
        end = start + 1;
    }
    let previous = words[..start].last().filter(|word| !is_filler(word) || word.is(&["last"]));
    let next = words.get(end).filter(|word| !is_filler(word) && !word.starts_clause());
    previous.is_some_and(|previous| {
        !words[start].starts_sentence() && given.has_pair(previous, &words[start])
    }) || next.is_some_and(|next| given.has_pair(&words[end - 1], next))
}

/// `in 2023`, `out of 40`, or the tail of a code such as `ORD-170`.
fn is_detail(figure: &Figure, words: &[Word]) -> bool {
    let word = &words[figure.span.start];
    match &words[..figure.span.start] {
        [.., out, of] if out.is(&["out"]) && of.is(&["of"]) => true,
        [.., previous] if previous.is(&["in", "since", "during"]) => {
            dates::full_year(word).is_some()
        }
        [.., previous] => word.before == "-" && !previous.is_number(),
        [] => false,
    }
}

fn is_scale(figure: &Figure, words: &[Word]) -> bool {
    let word = &words[figure.span.start];
    word.before.trim() == "/" && word.is(&["5", "10", "100"])
}
