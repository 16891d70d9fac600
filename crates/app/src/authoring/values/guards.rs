//! A container site's guard expects fixed rows, which may be those of one instance alone.

use serde_json::Value;
use tiltyard_model::{Check, Rules, Source, Task, Verdict};
use tiltyard_suggest::rows::is_length_guard;

use super::{CheckValue, flags::is_meant_to_guard, list_of};
use crate::{App, authoring::drafts::DraftInstance};

/// A template of one instance draws its other rows on other seeds.
const SEEDS: u64 = 4;
const MOST_READ: usize = 20;

impl App {
    /// Flags the guards that would fail a right attempt at some instance.
    pub(super) async fn flag_narrow_guards(
        &self,
        id: &str,
        instance: &DraftInstance,
        template: &Value,
        values: &mut [CheckValue],
    ) {
        for (at, (value, written)) in values.iter_mut().zip(list_of(template, "check")).enumerate()
        {
            let is_length = written["query"].as_str().is_some_and(is_length_guard);
            let is_guard = is_length || is_meant_to_guard(written, &value.label);
            let Some(own) = state_check(instance, at).filter(|_| is_guard) else { continue };
            let checks = self.in_each_instance(id, instance, at, own).await;
            let fresh = self.fresh_evidence(id, instance, &checks).await;
            let task = Task { checks, ..Task::clone(&instance.task) };
            let verdict = |at| tiltyard_score::check(&task, at, &fresh, Rules::Fair).verdict;
            let verdicts = Vec::from_iter((0..task.checks.len()).map(verdict));
            let has = |verdict| verdicts.contains(&verdict);
            let flag = if has(Verdict::Fail) && (is_length || has(Verdict::Pass)) {
                "It is not true on the fresh state of every instance, so a right attempt could \
                 fail. Remove it, or make what it expects a column of the list."
            } else if has(Verdict::Undecided) && verdicts[0] != Verdict::Undecided {
                "It could not be read on the fresh state of another instance."
            } else {
                continue;
            };
            value.flags.push(flag.to_owned());
        }
    }

    /// The forms that a check takes, with `own` first.
    async fn in_each_instance(
        &self,
        id: &str,
        instance: &DraftInstance,
        at: usize,
        own: &Check,
    ) -> Vec<Check> {
        let mut all = vec![own.clone()];
        let seeds = if instance.parameters.is_empty() { 0 } else { SEEDS };
        for seed in (0..seeds).map(|more| instance.seed.wrapping_add(more)) {
            // Saving tells of a draft that gives no tasks.
            let others = self.draft_instances(id, seed).await.unwrap_or_default();
            let others = others.iter().filter(|other| other.link == instance.link);
            for check in others.filter_map(|other| state_check(other, at)) {
                if all.len() < MOST_READ && !all.contains(check) {
                    all.push(check.clone());
                }
            }
        }
        all
    }
}

fn state_check(instance: &DraftInstance, at: usize) -> Option<&Check> {
    let check = instance.checks.get(at)?.as_ref().ok()?.first()?;
    matches!(check.source, Source::State { .. }).then_some(check)
}
