//! WebArena's evaluators. Published scores depend on their quirks, so the quirks are kept.

mod python;
mod tokens;
mod url;

use tiltyard_model::{Expect, Judge, JudgeQuestion, JudgeTopic, Reference};

pub(crate) use self::python::located_text;
use crate::describe::quoted;
use crate::finding::Finding;
use crate::seen::Seen;

const OR: &str = " |OR| ";

/// The questions that a check has for the judge, and the replies so far.
#[derive(Default)]
pub(crate) struct Rulings(Vec<(JudgeQuestion, Option<Result<bool, String>>)>);

impl Rulings {
    pub async fn ask(&mut self, judge: &dyn Judge) {
        for (question, reply) in &mut self.0 {
            *reply = Some(judge.accepts(question).await);
        }
    }

    fn finding(&mut self, question: JudgeQuestion) -> Finding {
        let known = self.0.iter().find(|(asked, _)| *asked == question);
        match known.map(|(_, reply)| reply) {
            Some(Some(Ok(accepted))) => Finding::pass_if(*accepted, || {
                format!("The judge found that it does not mean {}.", quoted(&question.reference))
            }),
            Some(Some(Err(cause))) => Finding::Broken(format!("The judge failed: {cause}")),
            unanswered => {
                if unanswered.is_none() {
                    self.0.push((question, None));
                }
                Finding::undecided("Only a judge can decide this, and none was asked.")
            }
        }
    }
}

/// Absent if the expectation is not about what was seen.
pub(crate) fn compare(
    expect: &Expect,
    seen: &Seen,
    intent: &str,
    rulings: &mut Rulings,
) -> Option<Finding> {
    let Seen::Text(text) = seen else { return None };
    let page_text = || clean(&python::unescape(text));
    Some(match expect {
        Expect::StringMatch(references) => string_match(references, text, intent, rulings),
        Expect::UrlMatch(reference) => url::url_match(reference, text),
        Expect::ExactMatch(reference) => exact_match(reference, &page_text()),
        Expect::MustInclude(items) => {
            let text = page_text();
            Finding::all(items.iter().map(|item| {
                let found = item.split(OR).any(|piece| text.contains(&clean(piece)));
                Finding::pass_if(found, || {
                    format!("It lacks {}.", quoted(item).replace(OR, "” or “"))
                })
            }))
        }
        _ => return None,
    })
}

fn string_match(
    references: &[Reference],
    answer: &str,
    intent: &str,
    rulings: &mut Rulings,
) -> Finding {
    let for_judge = clean(answer);
    // WebArena cleans the answer twice and the reference once.
    let answer = clean(&for_judge);
    let mut ask = |topic, reference: &String| {
        let (intent, reference, answer) = (intent.to_owned(), reference.clone(), for_judge.clone());
        rulings.finding(JudgeQuestion { topic, intent, reference, answer })
    };
    references.iter().fold(Finding::Pass, |so_far, reference| match reference {
        Reference::ExactMatch(reference) => so_far.and(exact_match(reference, &answer)),
        Reference::MustInclude(items) => {
            so_far.and(Finding::all(items.iter().map(|item| includes(item, &answer, items.len()))))
        }
        Reference::FuzzyMatch(items) => {
            so_far.and(Finding::all(items.iter().map(|item| ask(JudgeTopic::SameAnswer, item))))
        }
        Reference::Unachievable { .. } if so_far == Finding::Pass && answer == "n/a" => so_far,
        // The judge's verdict replaces whatever came before it.
        Reference::Unachievable { reason } => ask(JudgeTopic::SameReasonForImpossible, reason),
    })
}

fn exact_match(reference: &str, cleaned: &str) -> Finding {
    Finding::pass_if(clean(reference) == cleaned, || "It is not exactly the reference.".to_owned())
}

fn includes(item: &str, answer: &str, item_count: usize) -> Finding {
    let reference = clean(item);
    if !answer.contains(&reference) {
        return Finding::Fail(format!("It lacks {}.", quoted(item)));
    }
    let one_token = reference.chars().count() == 1 && !reference.starts_with(python::is_space);
    Finding::pass_if(item_count > 1 || !one_token || tokens::has_token(answer, &reference), || {
        format!("It lacks {} as a word of its own.", quoted(item))
    })
}

fn clean(text: &str) -> String {
    let text = text.trim_matches(python::is_space);
    let unquoted = ['\'', '"'].into_iter().find_map(|quote| {
        let rest = text.strip_prefix(quote)?;
        if rest.is_empty() { Some(rest) } else { rest.strip_suffix(quote) }
    });
    unquoted.unwrap_or(text).to_lowercase()
}
