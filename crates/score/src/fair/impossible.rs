//! Answers that call the task impossible.

use std::sync::LazyLock;

use regex::Regex;

use super::answer::own_words;
use super::vocabulary::{Given, HEDGES, negates};
use super::words::{Word, words};
use crate::finding::Finding;
use crate::pattern;

/// An official task does not tell the actor to say N/A, so other refusals are likelier there.
pub(super) fn compare(answer: &str, intent: &str, official: bool) -> Finding {
    if let Some(reason) = after_giving_up(answer) {
        let words = words(reason);
        if let [verb, next, ..] = &words[..]
            && verb.before.trim().is_empty()
            && verb.is(&["is", "would", "does"])
            && (negates(next) || next.is(&["wrong", "incorrect"]))
        {
            return Finding::undecided("It may deny N/A.");
        }
        let hedges = words.first().is_some_and(|word| word.is(&HEDGES));
        return Finding::pass_if(!hedges, || "It gives N/A as one of several guesses.".to_owned());
    }
    const REFUSALS: &str = "impossible unable unavailable nothing infeasible unachievable missing \
        lack lacks nobody zero denied unsupported nonexistent";
    let refuses = |word: &Word| negates(word) || REFUSALS.split(' ').any(|text| text == word.text);
    let unsure = || {
        Finding::undecided("It may say that the task cannot be done, but does not open with N/A.")
    };
    match own_words(answer, intent) {
        Ok(words) if says_not_applicable(&words) || words.iter().any(refuses) => unsure(),
        Ok(words) if official && may_explain(&words, intent) => unsure(),
        Err(_) if official && answer.trim() == "[]" => unsure(),
        Ok(_) => Finding::fail("It does not say that the task cannot be done."),
        Err(finding) => finding,
    }
}

/// A count of 0, or a sentence that gives no name or number and claims no success.
fn may_explain(words: &[Word], intent: &str) -> bool {
    const SUCCESS: &str = "done success successful successfully added bought changed created \
        deleted disliked liked notified purchased sent updated";
    let given = Given::new(intent, std::iter::empty());
    let answers = |word: &Word| {
        let is_value = word.is_number() || word.capital && !word.starts_sentence();
        is_value && given.is_strange(word) && !word.is(&["0"])
            || SUCCESS.split(' ').any(|text| text == word.text)
    };
    !words.iter().any(answers) && (words.len() > 3 || words.iter().any(|word| word.is(&["0"])))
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

pub(super) fn says_not_applicable(words: &[Word]) -> bool {
    words.windows(2).any(|pair| pair[0].is(&["n"]) && pair[1].is(&["a"]) && pair[1].before == "/")
}
