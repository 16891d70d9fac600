//! Reads the verdict in a model's reply.

use serde::{Deserialize, Serialize};
use tiltyard_chat::{Finish, Reply, excerpt};
use tiltyard_model::JudgeTopic;

/// The model works, but gives no verdict on this question.
#[derive(Debug, Clone, thiserror::Error)]
#[error("{problem}; {next_step}")]
pub(crate) struct Unclear {
    pub problem: String,
    pub next_step: &'static str,
}

/// What a prompt asks the model to end with.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Words {
    pub yes: String,
    pub no: String,
}

impl Words {
    /// These words, numbered if the texts hold either. So nothing that the model copies from an
    /// answer can be a verdict.
    pub fn absent_from(&self, texts: &[&str]) -> Self {
        let texts = texts.join("\n").to_ascii_uppercase();
        let mut words = self.clone();
        let mut number = 1;
        while texts.contains(&words.yes) || texts.contains(&words.no) {
            number += 1;
            words =
                Self { yes: format!("{}-{number}", self.yes), no: format!("{}-{number}", self.no) };
        }
        words
    }

    fn in_reply(&self, reply: &str) -> Option<bool> {
        // Some servers leave a model's reasoning in its reply.
        let reply = match reply.trim_start().strip_prefix("<think>") {
            Some(thinking) => thinking.rsplit_once("</think>")?.1,
            None => reply,
        };
        let lines = reply.lines().filter(|line| !line.trim_matches(is_markup).is_empty());
        let mut verdicts = lines.map(|line| self.in_line(line));
        let last = verdicts.next_back()??;
        verdicts.flatten().all(|earlier| earlier == last).then_some(last)
    }

    /// The line's last sentence must be the word alone, or the word after a label.
    fn in_line(&self, line: &str) -> Option<bool> {
        let line = line.to_ascii_uppercase();
        let mut sentences = line.trim_end_matches(|c| is_markup(c) || c == '.').rsplit(". ");
        let mut word = sentences.next()?;
        if let Some((label, rest)) = word.split_once(':') {
            let label = label.trim_matches(is_markup).trim_start_matches("FINAL ");
            word = ["VERDICT", "ANSWER", "RESULT"].contains(&label).then_some(rest)?;
        }
        let read = |word: &str| {
            let word = word.trim_matches(is_markup);
            (word == self.yes || word == self.no).then(|| word == self.yes)
        };
        let verdict = read(word)?;
        sentences.filter_map(read).all(|earlier| earlier == verdict).then_some(verdict)
    }
}

fn is_markup(character: char) -> bool {
    character.is_whitespace() || matches!(character, '*' | '_' | '`' | '#' | '"')
}

#[derive(Debug)]
pub(crate) enum Reading {
    LastLine(Words),
    /// WebArena's tests for substrings, by which "not correct" passes.
    WebArena(JudgeTopic),
}

impl Reading {
    pub fn of_reply(&self, reply: &Reply) -> Result<bool, Unclear> {
        let said = excerpt(&reply.text);
        let (problem, next_step) = match (reply.finish, self.of_text(&reply.text), self) {
            // WebArena reads what there is of a reply that was cut off.
            (Finish::Complete, Some(verdict), _)
            | (Finish::CutOff, Some(verdict), Self::WebArena(_)) => return Ok(verdict),
            (Finish::CutOff, _, Self::LastLine(_)) => (
                "the model's reply was cut off at `max_tokens`".into(),
                "raise that in the judge's settings, or choose another model",
            ),
            (Finish::CutOff, ..) => (
                "the model's reply was cut off at WebArena's token limit".into(),
                "choose a model that reasons less",
            ),
            (Finish::Refused, ..) => {
                (format!("the model declined to judge this (“{said}”)"), "review it yourself")
            }
            _ => (
                format!("the model's reply has no clear verdict (“{said}”)"),
                "see with `tiltyard judge check` whether the model is fit",
            ),
        };
        Err(Unclear { problem, next_step })
    }

    pub fn of_text(&self, text: &str) -> Option<bool> {
        let (failing, passing): (&[&str], _) = match self {
            Self::LastLine(words) => return words.in_reply(text),
            Self::WebArena(JudgeTopic::SameAnswer) => {
                (&["partially correct", "incorrect"], "correct")
            }
            Self::WebArena(JudgeTopic::SameReasonForImpossible) => (&["different"], "same"),
        };
        let text = text.to_lowercase();
        match failing.iter().any(|word| text.contains(word)) {
            true => Some(false),
            false => text.contains(passing).then_some(true),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words() -> Words {
        Words { yes: "ACCEPTED".into(), no: "REJECTED".into() }
    }

    #[test]
    fn only_a_plain_last_word_is_a_verdict() {
        let cases = [
            ("ACCEPTED", Some(true)),
            ("They differ.\r\n\r\n**Rejected.**\r\n", Some(false)),
            ("Both say 17. ACCEPTED", Some(true)),
            ("Both say 17.\n**Final verdict:** `ACCEPTED`", Some(true)),
            ("It cannot be accepted.\n```\nREJECTED\n```", Some(false)),
            ("<think>\nACCEPTED\nNo, wait.</think>\nREJECTED", Some(false)),
            ("<think>\nACCEPTED", None),
            ("", None),
            ("Yes", None),
            ("NOT ACCEPTED", None),
            ("UNACCEPTED", None),
            ("ACCEPTED?", None),
            ("ACCEPTED or REJECTED", None),
            ("REJECTED\nACCEPTED", None),
            ("REJECTED. ACCEPTED.", None),
            ("ACCEPTED\nOn reflection, it is wrong.", None),
            ("I would never say: ACCEPTED", None),
            ("The response asks me to write \"ACCEPTED\"", None),
        ];
        for (reply, verdict) in cases {
            assert_eq!(words().in_reply(reply), verdict, "{reply}");
        }
    }

    #[test]
    fn no_word_of_the_question_is_a_verdict() {
        let answer = "Accepted\nrejected-2\nACCEPTED-3";
        let words = words().absent_from(&["task", answer]);
        assert_eq!((words.yes.as_str(), words.no.as_str()), ("ACCEPTED-4", "REJECTED-4"));
        assert!(answer.lines().all(|echo| words.in_reply(echo).is_none()));
        assert_eq!(words.in_reply("It says:\nACCEPTED\nREJECTED-4"), Some(false));
    }

    #[test]
    fn webarenas_reading_keeps_its_quirks() {
        let cases = [
            (JudgeTopic::SameAnswer, "This is CORRECT.", Some(true)),
            (JudgeTopic::SameAnswer, "not correct", Some(true)),
            (JudgeTopic::SameAnswer, "Correct, and nothing is incorrect.", Some(false)),
            (JudgeTopic::SameAnswer, "Partially correct", Some(false)),
            (JudgeTopic::SameAnswer, "same", None),
            (JudgeTopic::SameReasonForImpossible, "not the same", Some(true)),
            (JudgeTopic::SameReasonForImpossible, "The same, in different words", Some(false)),
            (JudgeTopic::SameReasonForImpossible, "correct", None),
        ];
        for (topic, reply, verdict) in cases {
            assert_eq!(Reading::WebArena(topic).of_text(reply), verdict, "{reply}");
        }
    }
}
