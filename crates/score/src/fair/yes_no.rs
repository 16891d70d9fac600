//! Answers to a question of yes or no.

use super::mention::{Mention, Reading, Standing};

use super::vocabulary::{COPULAS, Given, HEDGES, is_filler, negates};
use super::wanted::Wanted;
use super::words::Word;
use crate::finding::Finding;

pub(super) fn compare(words: &[Word], given: &Given, expected: &Wanted) -> Finding {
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
    let state_agrees = by_state(words, given).map(|said| said == expected.values[0]);
    if !mentions.is_empty() {
        let finding = Reading { words, given, expected, mentions }.finding();
        return match state_agrees {
            Some(agrees) if agrees != (finding == Finding::Pass) => {
                Finding::undecided("Its yes or no is at odds with the rest of it.")
            }
            _ => finding,
        };
    }
    if let Some(agrees) = state_agrees {
        return Finding::pass_if(agrees, || "It says the opposite.".to_owned());
    }
    // "It is in stock" may well answer the question; a number or a name does not.
    let unsure = words.iter().any(|word| word.is(&["know", "idea", "unsure", "unknown", "maybe"]));
    let is_sentence = words.iter().any(|word| {
        !given.is_strange(word) && !word.is_number() || expected.official && !word.is_number()
    });
    if is_sentence && !unsure {
        Finding::undecided("It says neither yes nor no in so many words.")
    } else {
        Finding::fail("It says neither yes nor no.")
    }
}

/// What `it is closed` or `still open` says to an intent that ends in `if it is closed`.
fn by_state(words: &[Word], given: &Given) -> Option<&'static str> {
    const OPPOSITES: [[&str; 2]; 2] = [["open", "closed"], ["closed", "open"]];
    let [.., whether, _, is, state] = given.intent() else {
        return None;
    };
    let doubts = |word: &Word| word.is(&HEDGES) || word.is(&["if", "whether"]);
    if !whether.is(&["if", "whether"]) || !is.is(&COPULAS) || words.iter().any(doubts) {
        return None;
    }
    let mut said = (0..words.len()).filter_map(|at| {
        let same = words[at].text == state.text;
        let opposite = OPPOSITES.contains(&[state.text.as_str(), words[at].text.as_str()]);
        let opens = (0..=at).rev().find(|&at| words[at].starts_clause()).unwrap_or(0);
        let lead = &words[opens..at];
        // `I could not open it` tells no state.
        let is_state = lead
            .iter()
            .rev()
            .take(3)
            .any(|word| word.is(&COPULAS) || word.is(&["isnt", "been", "remains"]))
            || lead.len() <= 1 && words.get(at + 1).is_none_or(Word::starts_clause);
        let denied = lead.iter().any(|word| negates(word) && !word.is(&["no"]));
        ((same || opposite) && is_state).then_some(if same != denied { "yes" } else { "no" })
    });
    said.next().filter(|first| said.all(|other| other == *first))
}
