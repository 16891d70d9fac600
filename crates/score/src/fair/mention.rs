//! The values that an answer mentions, and whether together they give the expected ones.

use std::ops::Range;

use tiltyard_model::AnswerShape;

use super::stance::{Stance, stance};
use super::units::measure;
use super::vocabulary::{Given, HEDGES};
use super::wanted::{Kind, Wanted};
use super::words::Word;
use crate::describe::quoted;
use crate::finding::Finding;

/// More unexplained words than this for each value are no longer a short sentence around it.
const MOST_STRAYS: usize = 10;

#[derive(Debug, Clone)]
pub(super) struct Mention {
    /// Positions of words.
    pub span: Range<usize>,
    /// Which expected value it is. A rival has none.
    pub member: Option<usize>,
    pub standing: Standing,
    /// As a note would quote it.
    pub text: String,
}

/// How surely a mention is offered as the answer, surest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Standing {
    Firm,
    /// The intent has the same value.
    Echo,
    /// Likely a detail, such as a price in the answer to "how many".
    Aside,
    /// It is quoted from the intent with the words around it.
    Copied,
    /// Right as far as it goes, such as a day without its year.
    Vague,
}

pub(super) struct Reading<'a> {
    pub words: &'a [Word],
    pub given: &'a Given,
    pub expected: &'a Wanted,
    /// In the answer's order.
    pub mentions: Vec<Mention>,
}

impl Reading<'_> {
    pub fn finding(&self) -> Finding {
        let stances: Vec<_> = self.mentions.iter().map(|mention| stance(self, mention)).collect();
        let live = self.mentions.iter().zip(&stances).filter(|(_, how)| !how.rules_out());
        let (live, live_stances): (Vec<_>, Vec<Stance>) = live.unzip();
        let members =
            (0..self.expected.values.len()).map(|member| self.member(member, &stances, &live));
        let finding =
            Finding::all(members).and(self.rivals(&live, &live_stances)).and(self.order(&live));
        if self.strays().count() > MOST_STRAYS * self.expected.values.len() {
            return finding.and(Finding::undecided("It says too much else to tell."));
        }
        finding
    }

    /// A word that neither the task nor a mention accounts for.
    pub fn is_stray(&self, at: usize) -> bool {
        let is_unit = at > 0
            && self.words[at - 1].is_number()
            && measure(self.words, &(at - 1..at)).is_some();
        self.given.is_strange(&self.words[at]) && !self.in_mention(at) && !is_unit
    }

    pub fn strays(&self) -> impl Iterator<Item = &Word> {
        (0..self.words.len()).filter(|&at| self.is_stray(at)).map(|at| &self.words[at])
    }

    pub fn in_mention(&self, at: usize) -> bool {
        self.mentions.iter().any(|mention| mention.span.contains(&at))
    }

    fn member(&self, member: usize, stances: &[Stance], live: &[&Mention]) -> Finding {
        let value = quoted(&self.expected.shown(&self.expected.values[member]));
        let own = self.mentions.iter().zip(stances).filter(|(m, _)| m.member == Some(member));
        let Some(best) = own.clone().map(|(mention, _)| mention.standing).min() else {
            return Finding::Fail(format!("It does not give {value}."));
        };
        let said = own.filter(|(mention, _)| mention.standing == best).map(|(_, how)| match how {
            Stance::Asserted => Finding::Pass,
            Stance::Denied => Finding::Fail(format!("It denies {value}.")),
            Stance::Bound => Finding::Fail(format!("It gives {value} only as a bound.")),
            Stance::Alternative => {
                Finding::Fail(format!("It gives {value} as one of several guesses."))
            }
            Stance::Doubtful => Finding::Undecided(format!("It may deny {value}.")),
        });
        let rival = live.iter().filter(|m| m.member.is_none()).min_by_key(|m| m.standing);
        Finding::all(said).and(match (best, rival) {
            (Standing::Aside | Standing::Copied, Some(rival))
                if rival.standing == Standing::Firm =>
            {
                Finding::Fail(format!("It gives {} instead.", quoted(&rival.text)))
            }
            (Standing::Echo | Standing::Aside, Some(rival))
                if rival.standing < Standing::Copied =>
            {
                Finding::Undecided(format!("It may mean {} instead.", quoted(&rival.text)))
            }
            (Standing::Copied, _) => {
                Finding::Undecided(format!("It has {value}, but perhaps only from the question."))
            }
            (Standing::Vague, _) => {
                Finding::Undecided(format!("It comes close to {value}, but no more."))
            }
            _ => Finding::Pass,
        })
    }

    fn rivals(&self, live: &[&Mention], stances: &[Stance]) -> Finding {
        let hedges = (0..self.words.len()).any(|at| {
            let word = &self.words[at];
            word.is(&HEDGES) && !self.given.has(word) && !self.in_mention(at)
        });
        let rivals = live.iter().enumerate().filter(|(_, mention)| mention.member.is_none());
        let mut findings = rivals.map(|(at, rival)| {
            let note = format!("It also gives {}.", quoted(&rival.text));
            let listed = self.is_listed(live, at);
            match rival.standing {
                Standing::Firm if stances[at] == Stance::Doubtful => Finding::Undecided(note),
                Standing::Firm if listed || hedges || self.expected.kind == Kind::Text => {
                    Finding::Fail(note)
                }
                Standing::Firm => Finding::Undecided(note),
                Standing::Echo if listed && self.expected.kind == Kind::Text => Finding::Fail(note),
                Standing::Echo | Standing::Aside if listed => Finding::Undecided(note),
                _ => Finding::Pass,
            }
        });
        // One failure settles it, and a list of a thousand guesses is slow to go through.
        let worst = findings.try_fold(Finding::Pass, |so_far, next| match next {
            Finding::Fail(_) => Err(next),
            _ => Ok(so_far.and(next)),
        });
        worst.unwrap_or_else(|failure| failure)
    }

    /// Whether a mention stands in a list with an expected value. In `17, 3 of them late`, the
    /// words after the last number show that it is no list.
    fn is_listed(&self, live: &[&Mention], at: usize) -> bool {
        let linked = |at: &usize| self.are_linked(live[*at], live[at + 1]);
        let first = at - (0..at).rev().take_while(linked).count();
        let last = at + (at..live.len() - 1).take_while(linked).count();
        let chain = &live[first..=last];
        let next = self.words.get(live[last].span.end);
        let ends_clause = next.is_none_or(Word::starts_clause);
        let link = self.words.get(live[first].span.end);
        let is_range = link.is_some_and(|link| link.is(&["to"]) || link.before == "-");
        chain.iter().any(|mention| mention.member.is_some())
            && (chain.len() > 2 || ends_clause || is_range)
    }

    fn are_linked(&self, first: &Mention, second: &Mention) -> bool {
        let Some(between) = self.words.get(first.span.end..second.span.start) else {
            return true;
        };
        let explains = |word: &Word| word.before.contains(['(', ')', '=', '+', ':', '×']);
        between.iter().all(|word| word.is(&["and", "or", "to"]) && !explains(word))
            && !explains(&self.words[second.span.start])
    }

    fn order(&self, live: &[&Mention]) -> Finding {
        if self.expected.shape != AnswerShape::List {
            return Finding::Pass;
        }
        let said: Vec<_> =
            live.iter().filter(|m| m.standing != Standing::Copied).map(|m| m.member).collect();
        let members = || (0..self.expected.values.len()).map(Some);
        let by_first = members().map(|member| said.iter().position(|m| *m == member)).is_sorted();
        let by_last = members().map(|member| said.iter().rposition(|m| *m == member)).is_sorted();
        let reorders = |word: &Word| word.is(&["before", "after"]) && !self.given.has(word);
        match (by_first, by_last) {
            (true, true) => Finding::Pass,
            (false, false) if self.words.iter().any(reorders) => {
                Finding::undecided("Its words may turn their order round.")
            }
            (false, false) => Finding::fail("They are in another order."),
            _ => Finding::undecided("It gives them in more than one order."),
        }
    }
}
