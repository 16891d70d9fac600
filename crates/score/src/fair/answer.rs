//! What holds for answers of every type, and the answers that name no value: yes, no and N/A.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use tiltyard_model::{AnswerKind, AnswerShape, ExpectedAnswer};

use super::mention::{Mention, Reading, Standing};
use super::vocabulary::{Given, HEDGES, NEGATIONS, is_filler};
use super::words::{Word, words};
use super::{dates, figures, names};
use crate::finding::Finding;
use crate::pattern;

const LONGEST_ANSWER: usize = 10_000;

/// `others` are the values that the task's other checks look for in the same answer.
pub(super) fn compare(
    expected: &ExpectedAnswer,
    answer: &str,
    intent: &str,
    others: impl Iterator<Item = String>,
) -> Finding {
    if expected.values.is_empty() {
        return Finding::undecided("The check expects no value.");
    }
    let unnumbered = (expected.shape != AnswerShape::One).then(|| without_numbering(answer));
    let words = match own_words(unnumbered.as_deref().unwrap_or(answer), intent) {
        Ok(words) => words,
        Err(finding) => return finding,
    };
    if says_not_applicable(&words)
        && !expected.values.iter().any(|v| says_not_applicable(&self::words(v)))
    {
        return Finding::fail("It says N/A, but the task can be done.");
    }
    let given = Given::new(intent, others);
    match expected.kind {
        AnswerKind::Text => names::compare(&words, &given, expected),
        AnswerKind::Number | AnswerKind::Money => figures::compare(&words, &given, expected),
        AnswerKind::Date => dates::compare(&words, &given, expected),
        AnswerKind::YesNo => yes_or_no(&words, &given, expected),
    }
}

pub(super) fn compare_impossible(answer: &str, intent: &str) -> Finding {
    if let Some(reason) = after_giving_up(answer) {
        let hedges = words(reason).first().is_some_and(|word| word.is(&HEDGES));
        return Finding::pass_if(!hedges, || "It gives N/A as one of several guesses.".to_owned());
    }
    const REFUSALS: [&str; 7] =
        ["impossible", "unable", "unavailable", "nothing", "infeasible", "unachievable", "missing"];
    // The `NOR` of `NOR-290142` refuses nothing.
    let refuses = |word: &Word| (word.is(&NEGATIONS) || word.is(&REFUSALS)) && word.after != "-";
    match own_words(answer, intent) {
        Ok(words) if says_not_applicable(&words) || words.iter().any(refuses) => {
            Finding::undecided(
                "It may say that the task cannot be done, but does not open with N/A.",
            )
        }
        Ok(_) => Finding::fail("It does not say that the task cannot be done."),
        Err(finding) => finding,
    }
}

pub(super) fn is_too_long(answer: &str) -> bool {
    answer.chars().count() > LONGEST_ANSWER
}

pub(super) fn gives_up(answer: &str) -> bool {
    after_giving_up(answer).is_some()
}

static GIVING_UP: LazyLock<Regex> = LazyLock::new(|| {
    let subject = r"(?:(?:this|the) task|this|that|it)(?: is|['’]s)? ";
    let verdict = r"can(?:not|['’]?t) be done|impossible|not possible|not applicable|n\.?a";
    let lead_in = r"(?:the |my )?(?:final )?answer(?: is)?\W+";
    let end = r"\W*$|\s*[.,:;!]\s|\s+[-–—(]|\s+(?:because|as|since)\b";
    pattern(&format!(r"(?i)^\W*(?:{lead_in})?(?:n ?/ ?a\b|(?:{subject})?(?:{verdict})(?:{end}))"))
});

/// What follows an opening "N/A", or words to that effect.
fn after_giving_up(answer: &str) -> Option<&str> {
    GIVING_UP.find(answer).map(|found| &answer[found.end()..])
}

fn says_not_applicable(words: &[Word]) -> bool {
    words.windows(2).any(|pair| pair[0].is(&["n"]) && pair[1].is(&["a"]) && pair[1].before == "/")
}

/// The answer without any copy of the whole intent, if something is left to judge.
fn own_words(answer: &str, intent: &str) -> Result<Vec<Word>, Finding> {
    if is_too_long(answer) {
        return Err(Finding::Undecided(format!("It is longer than {LONGEST_ANSWER} characters.")));
    }
    let (mut own, intent) = (words(answer), words(intent));
    if own.is_empty() {
        return Err(Finding::fail("There is no answer."));
    }
    let is_intent = |run: &[Word]| run.iter().map(|w| &w.text).eq(intent.iter().map(|w| &w.text));
    while let Some(at) = own.windows(intent.len().max(1)).position(is_intent) {
        own.drain(at..at + intent.len());
        own.iter_mut().skip(at).take(1).for_each(|next| next.before.insert(0, '\n'));
    }
    if own.is_empty() { Err(Finding::fail("It only repeats the task.")) } else { Ok(own) }
}

static MARKER: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|\s)\(?([0-9]{1,2})[.)] +"));

/// Drops the `1.` and `2.` of a numbered list.
fn without_numbering(answer: &str) -> String {
    let mut next = 1;
    let unnumbered = MARKER.replace_all(answer, |marker: &Captures| {
        if marker[1] != next.to_string() {
            return marker[0].to_owned();
        }
        next += 1;
        "\n".to_owned()
    });
    let opens_with_it = MARKER.find(answer).is_some_and(|marker| marker.start() == 0);
    if next > 2 || opens_with_it { unnumbered.into_owned() } else { answer.to_owned() }
}

fn yes_or_no(words: &[Word], given: &Given, expected: &ExpectedAnswer) -> Finding {
    let mention = |(at, word): (usize, &Word)| {
        let next = words.get(at + 1).filter(|next| !next.starts_clause());
        let alone = words.len() == 1;
        // The `no` of `no idea` and of `yes, with no fee` answers nothing.
        let stands_apart =
            next.is_none_or(|next| next.is(&["or", "yes", "and"]) || at == 0 && is_filler(next));
        let said = match word.text.as_str() {
            "yes" | "yeah" | "yep" | "yup" | "true" => "yes",
            "y" if alone => "yes",
            "nope" | "false" => "no",
            "n" if alone => "no",
            "no" if stands_apart => "no",
            _ => return None,
        };
        let member = (expected.values[0] == said).then_some(0);
        Some(Mention { span: at..at + 1, member, standing: Standing::Firm, text: said.to_owned() })
    };
    let mentions: Vec<_> = words.iter().enumerate().filter_map(mention).collect();
    if !mentions.is_empty() {
        return Reading { words, given, expected, mentions }.finding();
    }
    // "It is in stock" may well answer the question; a number or a name does not.
    let unsure = words.iter().any(|word| word.is(&["know", "idea", "unsure", "unknown", "maybe"]));
    let is_sentence = words.iter().any(|word| !given.is_strange(word) && !word.is_number());
    if is_sentence && !unsure {
        Finding::undecided("It says neither yes nor no in so many words.")
    } else {
        Finding::fail("It says neither yes nor no.")
    }
}
