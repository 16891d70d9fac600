//! Lines two attempts up, first by the steps that both took. People scroll and click about where
//! agents do not, so between those a path is only the pages that it goes through.

use std::{hash::Hash, ops::Range};

use serde::Serialize;
use similar::{Algorithm, DiffTag, capture_diff_slices};
use tiltyard_browser::Action;
use tiltyard_model::{AttemptId, Step};
use ts_rs::TS;
use utoipa::ToSchema;

use crate::{App, AppError};

#[derive(Debug, Clone, Default, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct Pairing {
    /// Every step of both attempts, once and in order.
    pub rows: Vec<PairedSteps>,
    /// The first row that is `apart`. Absent if both go through the same pages.
    pub parts_at: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, TS, ToSchema)]
#[non_exhaustive]
pub struct PairedSteps {
    /// A step's number. Absent where only the other attempt has a step.
    pub a: Option<u32>,
    pub b: Option<u32>,
    pub likeness: Likeness,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, TS, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Likeness {
    SameAction,
    /// The step leaves its actor on a page that both paths have here.
    SamePage,
    Apart,
}

impl App {
    pub async fn pairing(&self, a: AttemptId, b: AttemptId) -> Result<Pairing, AppError> {
        if a == b {
            return Err(AppError::Input("an attempt cannot be set beside itself".into()));
        }
        let (a, b) = (self.readable_attempt(a).await?, self.readable_attempt(b).await?);
        let (one, other) = (&a.start.task.id, &b.start.task.id);
        if one != other {
            return Err(AppError::Input(format!(
                "these attempts are at different tasks, `{one}` and `{other}`"
            )));
        }
        if a.start.suite.hash != b.start.suite.hash {
            return Err(AppError::Input(format!(
                "these attempts are at `{one}` of different suites or seeds, so their tasks differ"
            )));
        }
        let [a, b] = [a, b].map(|it| Vec::from_iter(it.steps.into_iter().map(|it| it.step)));
        Ok(Pairing::of(&a, &b))
    }
}

impl Pairing {
    fn of(a: &[Step], b: &[Step]) -> Self {
        let [keys_a, keys_b] =
            [a, b].map(|steps| Vec::from_iter(steps.iter().map(|it| (page(it), deed(it)))));
        let same = stretches(&keys_a, &keys_b).into_iter().filter(|(same, ..)| *same);
        let anchors = same.flat_map(|(_, in_a, in_b)| in_a.zip(in_b));
        let (mut pairing, mut from) = (Self::default(), (0, 0));
        for to in anchors.chain([(a.len(), b.len())]) {
            pairing.add_leg(&a[from.0..to.0], &b[from.1..to.1]);
            from = to;
        }
        pairing
    }

    /// From one step that both took up to the next.
    fn add_leg(&mut self, a: &[Step], b: &[Step]) {
        let [a, b] = [a, b].map(|steps| Vec::from_iter(steps.chunk_by(|x, y| page(x) == page(y))));
        let [pages_a, pages_b] =
            [&a, &b].map(|it| Vec::from_iter(it.iter().map(|it| page(&it[0]))));
        for (shared, in_a, in_b) in stretches(&pages_a, &pages_b) {
            if shared {
                a[in_a].iter().zip(&b[in_b]).for_each(|(a, b)| self.add_visit(a, b));
            } else {
                self.parts_at.get_or_insert(self.rows.len());
                self.add(&a[in_a].concat(), &b[in_b].concat(), Likeness::Apart);
            }
        }
    }

    /// The steps that arrived on the page share a row, however each came there.
    fn add_visit(&mut self, a: &[Step], b: &[Step]) {
        for (a, b) in [(&a[..1], &b[..1]), (&a[1..], &b[1..])] {
            let [deeds_a, deeds_b] = [a, b].map(|steps| Vec::from_iter(steps.iter().map(deed)));
            for (same, in_a, in_b) in stretches(&deeds_a, &deeds_b) {
                let likeness = if same { Likeness::SameAction } else { Likeness::SamePage };
                self.add(&a[in_a], &b[in_b], likeness);
            }
        }
    }

    fn add(&mut self, a: &[Step], b: &[Step], likeness: Likeness) {
        self.rows.extend((0..a.len().max(b.len())).map(|at| {
            let [a, b] = [a, b].map(|steps| steps.get(at).map(|step| step.index));
            PairedSteps { a, b, likeness }
        }));
    }
}

fn page(step: &Step) -> &str {
    step.url.split_once('#').map_or(&step.url, |(page, _)| page)
}

/// The same for an action in either grammar, and for typing and filling.
fn deed(step: &Step) -> String {
    match Action::parse(&step.action) {
        Ok(Action::Type { id, text, .. }) => Action::Fill { id, text }.to_string(),
        Ok(action) => action.to_string(),
        Err(_) => step.action.clone(),
    }
}

/// Both lists in stretches, each with whether they are equal there. What they begin with in common
/// is one stretch, where a diff would be free to match it with a later repeat.
fn stretches<T: Ord + Hash>(a: &[T], b: &[T]) -> Vec<(bool, Range<usize>, Range<usize>)> {
    let common = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let shifted = |range: Range<usize>| range.start + common..range.end + common;
    let rest = capture_diff_slices(Algorithm::Myers, &a[common..], &b[common..]);
    let rest = rest.iter().map(|change| {
        (change.tag() == DiffTag::Equal, shifted(change.old_range()), shifted(change.new_range()))
    });
    [(true, 0..common, 0..common)].into_iter().chain(rest).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// A path is its steps as `action > page`, and a row is such as `1=2`, `-~3` or `4!-`.
    #[track_caller]
    fn check(a: &[&str], b: &[&str], rows: &str, parts_at: Option<usize>) {
        let step = |(index, line): (usize, &&str)| {
            let (action, url) = line.split_once("> ").unwrap();
            let step = json!({
                "index": index, "by": "agent", "action": action, "url": url,
                "elapsed_ms": 0, "took_ms": 0, "settled": true, "checks": [],
            });
            serde_json::from_value::<Step>(step).unwrap()
        };
        let [a, b] = [a, b].map(|path| Vec::from_iter(path.iter().enumerate().map(step)));
        let pairing = Pairing::of(&a, &b);
        let drawn = pairing.rows.iter().map(|row| {
            let [a, b] = [row.a, row.b].map(|step| step.map_or("-".into(), |it| it.to_string()));
            format!("{a}{}{b}", ["=", "~", "!"][row.likeness as usize])
        });
        assert_eq!((&*Vec::from_iter(drawn).join(" "), pairing.parts_at), (rows, parts_at));
    }

    #[test]
    fn scrolling_and_the_choice_of_grammar_do_not_part_two_paths() {
        check(
            &[
                "> /",
                "scroll_at(9, 9, 0, 300) > /#foot",
                "fill('7', 'mug') > /",
                "click [8] > /mug",
            ],
            &["> /", "type [7] [mug] [0] > /", "click('8') > /mug"],
            "0=0 1~- 2=1 3=2",
            None,
        );
    }

    #[test]
    fn paths_part_at_the_first_page_that_differs_and_can_meet_again() {
        check(
            &["> /", "click [1] > /account", "click [2] > /orders", "stop [3] > /orders"],
            &[
                "> /",
                "click [5] > /cart",
                "go_back > /",
                "goto [/orders] > /orders",
                "stop [4] > /orders",
            ],
            "0=0 1!1 -!2 2~3 3~4",
            Some(1),
        );
    }

    #[test]
    fn a_return_to_the_first_page_is_not_taken_for_the_start() {
        check(&["> /", "click [1] > /cart", "go_back > /"], &["> /"], "0=0 1!- 2!-", Some(1));
    }

    #[test]
    fn the_same_actions_meet_again_after_a_detour() {
        check(
            &["> /", "click [1] > /account", "go_back > /", "click [9] > /", "stop [] > /"],
            &["> /", "click [9] > /", "send_msg_to_user('') > /"],
            "0=0 1!- 2!- 3=1 4=2",
            Some(1),
        );
    }

    #[test]
    fn an_attempt_may_have_no_steps() {
        check(&[], &["> /"], "-!0", Some(0));
        check(&[], &[], "", None);
    }
}
