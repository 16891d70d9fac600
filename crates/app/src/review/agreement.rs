//! How far judges, rules and reviewers agree. It only counts: it reads and stores nothing.

use serde::Serialize;
use tiltyard_model::{JudgeIdentity, Judgement, Rules, Ruling, Scored, Verdict};
use tiltyard_store::{PromptRate, Scoreboard, Scorecard, StoredVerdict, ruled, standing_rulings};
use ts_rs::TS;
use utoipa::ToSchema;

use super::standing_verdicts;

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct AgreementReport {
    /// The attempts on which all reviewers who ruled agree. Judges and rules are held to these.
    pub settled: u32,
    /// Those on which reviewers differ.
    pub contested: u32,
    /// Those of both sorts with a ruling that was not blind.
    pub unblinded: u32,
    pub judges: Vec<JudgeAgreement>,
    pub rules: Vec<RulesAgreement>,
    pub reviewers: Vec<ReviewerAgreement>,
}

/// One judge under one set of rules, on the attempts whose verdict hung on it.
#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct JudgeAgreement {
    pub judge: JudgeIdentity,
    pub rules: Rules,
    pub agreement: Agreement,
    pub prompts: Vec<PromptAgreement>,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct PromptAgreement {
    pub prompt: String,
    pub agreement: Agreement,
}

/// The rules alone: what they left to a judge counts as undecided.
#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct RulesAgreement {
    pub rules: Rules,
    pub agreement: Agreement,
}

#[derive(Debug, Clone, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct ReviewerAgreement {
    pub first: String,
    pub second: String,
    pub agreement: Agreement,
}

/// Two raters' verdicts on the same attempts. Beside a judge or rules, the second is the reviewers.
#[derive(Debug, Clone, Default, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct Agreement {
    /// The attempts that both decided.
    pub n: u32,
    pub both_pass: u32,
    pub only_first_passes: u32,
    pub only_second_passes: u32,
    pub both_fail: u32,
    /// Left open by the first, and not part of `n`.
    pub undecided: u32,
    /// Of `n`, from 0 to 1.
    pub share: Option<f64>,
    /// Cohen's. It is not defined when both raters gave one and the same verdict throughout.
    pub kappa: Option<f64>,
}

impl Agreement {
    fn add(&mut self, first: Verdict, second: Verdict) {
        *match (first, second) {
            (Verdict::Pass, Verdict::Pass) => &mut self.both_pass,
            (Verdict::Pass, Verdict::Fail) => &mut self.only_first_passes,
            (Verdict::Fail, Verdict::Pass) => &mut self.only_second_passes,
            (Verdict::Fail, Verdict::Fail) => &mut self.both_fail,
            _ => &mut self.undecided,
        } += 1;
        let cells =
            [self.both_pass, self.only_first_passes, self.only_second_passes, self.both_fail];
        self.n = cells.iter().sum();
        let [a, b, c, d] = cells.map(f64::from);
        let ratio = |above: f64, below: f64| (below > 0.0).then(|| above / below);
        self.share = ratio(a + d, a + b + c + d);
        self.kappa = ratio(2.0 * (a * d - b * c), (a + b) * (b + d) + (a + c) * (c + d));
    }
}

impl AgreementReport {
    /// Counts one attempt. Both lists are oldest first.
    pub(super) fn add(&mut self, verdicts: &[StoredVerdict], rulings: &[Ruling]) {
        let standing = standing_rulings(rulings);
        self.unblinded += u32::from(standing.iter().any(|ruling| !ruling.blind));
        self.add_reviewers(&standing);
        match ruled(rulings) {
            None => {}
            Some(Verdict::Undecided) => self.contested += 1,
            Some(ruling) => {
                self.settled += 1;
                self.add_rules(verdicts, ruling);
                self.add_judges(verdicts, ruling);
            }
        }
    }

    fn add_reviewers(&mut self, rulings: &[&Ruling]) {
        for (at, one) in rulings.iter().enumerate() {
            for other in &rulings[at + 1..] {
                let (first, second) = (one.reviewer.clone(), other.reviewer.clone());
                let new = ReviewerAgreement { first, second, agreement: Agreement::default() };
                let is_same = |a: &ReviewerAgreement, b: &ReviewerAgreement| {
                    a.first == b.first && a.second == b.second
                };
                row(&mut self.reviewers, new, is_same).agreement.add(one.verdict, other.verdict);
            }
        }
    }

    fn add_rules(&mut self, verdicts: &[StoredVerdict], ruling: Verdict) {
        for scored in standing_verdicts(verdicts) {
            let verdict =
                if hangs_on_judge(scored) { Verdict::Undecided } else { scored.score.verdict };
            let new = RulesAgreement { rules: scored.score.rules, agreement: Agreement::default() };
            row(&mut self.rules, new, |a, b| a.rules == b.rules).agreement.add(verdict, ruling);
        }
    }

    /// Each judge is held to its own latest verdict, though another judge has scored since.
    fn add_judges(&mut self, verdicts: &[StoredVerdict], ruling: Verdict) {
        let mut seen = Vec::new();
        for StoredVerdict { scored, .. } in verdicts.iter().rev() {
            let Some(judge) = &scored.basis.judge else { continue };
            let rules = scored.score.rules;
            if !hangs_on_judge(scored) || seen.contains(&(judge, rules)) {
                continue;
            }
            seen.push((judge, rules));
            let (agreement, prompts) = Default::default();
            let new = JudgeAgreement { judge: judge.clone(), rules, agreement, prompts };
            let own = row(&mut self.judges, new, |a, b| a.judge == b.judge && a.rules == b.rules);
            own.agreement.add(scored.score.verdict, ruling);
            for (prompt, verdict) in verdicts_by_prompt(scored) {
                let new = PromptAgreement { prompt, agreement: Agreement::default() };
                let prompt = row(&mut own.prompts, new, |a, b| a.prompt == b.prompt);
                prompt.agreement.add(verdict, ruling);
            }
        }
    }
}

/// The row that is the same as `new`, which is added if there is none.
fn row<T>(rows: &mut Vec<T>, new: T, is_same: impl Fn(&T, &T) -> bool) -> &mut T {
    let at = rows.iter().position(|row| is_same(row, &new)).unwrap_or_else(|| {
        rows.push(new);
        rows.len() - 1
    });
    &mut rows[at]
}

/// A ruling is on the whole attempt, so it speaks of the judge only if all other checks passed.
fn hangs_on_judge(Scored { score, basis }: &Scored) -> bool {
    let is_judged = |index| basis.judgements.iter().any(|judgement| judgement.check == index);
    let mut checks = score.checks.iter().enumerate();
    !basis.judgements.is_empty()
        && checks.all(|(index, check)| is_judged(index) || check.verdict == Verdict::Pass)
}

/// The verdict had each prompt alone been asked, which is its rate over this one attempt.
fn verdicts_by_prompt(scored: &Scored) -> impl Iterator<Item = (String, Verdict)> {
    let is_split = scored.basis.judgements.iter().any(Judgement::is_split);
    let otherwise = if is_split { Verdict::Fail } else { scored.score.verdict };
    let alone =
        Scoreboard::of(scored.score.rules, [&Scorecard::new(vec![scored.clone()], false, None)]);
    let rates = alone.scores.into_iter().filter_map(|score| score.across_prompts);
    rates.flat_map(|across| across.rates).map(move |PromptRate { prompt, rate, .. }| {
        (prompt, if rate > 0.0 { Verdict::Pass } else { otherwise })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kappa(cells: [usize; 4]) -> Option<f64> {
        use Verdict::{Fail, Pass};
        let mut agreement = Agreement::default();
        let pairs = [(Pass, Pass), (Pass, Fail), (Fail, Pass), (Fail, Fail)];
        for ((first, second), count) in pairs.into_iter().zip(cells) {
            (0..count).for_each(|_| agreement.add(first, second));
        }
        agreement.kappa
    }

    /// The figures are those of scikit-learn's `cohen_kappa_score`.
    #[test]
    fn kappa_is_cohens() {
        for (cells, expected) in [
            ([20, 5, 10, 15], 0.4),
            ([45, 15, 25, 15], 0.1304347826),
            ([1, 7, 9, 2], -0.6703296703),
            ([6, 0, 0, 3], 1.0),
            ([8, 2, 0, 0], 0.0),
            ([0, 4, 0, 0], 0.0),
            ([3, 1, 1, 2], 0.4166666667),
        ] {
            assert!((kappa(cells).unwrap() - expected).abs() < 1e-9, "{cells:?}");
        }
    }

    #[test]
    fn kappa_needs_both_verdicts() {
        assert_eq!([kappa([0; 4]), kappa([9, 0, 0, 0]), kappa([0, 0, 0, 9])], [None; 3]);
    }
}
