//! Takes in a sight: how the last step went, what a person did, and the page.

use std::hash::{DefaultHasher, Hash, Hasher};

use tiltyard_model::{Handback, Lookup, Observation, Sight};

use super::Mind;
use crate::{
    Part,
    paths::survey,
    reply::{Command, Role, place_of},
    text::{clip, defuse, one_line},
};

const CONTROLS: &str = "a[href], button, input, select, textarea, summary, [role=button], \
                        [role=tab], [role=menuitem], [role=option], [contenteditable]";
/// A result stays in view for this many steps on its page.
const RESULT_STEPS: u32 = 2;

impl Mind {
    pub(super) async fn perceive(&mut self, sight: Sight<'_>) {
        let observation = sight.observation;
        let mut taken = self.taken.take();
        if sight.handback.is_some_and(|it| it.overruled)
            && let Some(overruled) = taken.take()
        {
            self.budget.steps_taken -= 1;
            self.journal.record(&format!("Not taken, as a person came first: {}", overruled.told));
        }
        let has_moved = self.page.address != observation.url;
        if self.parts.has(Part::Dom)
            && !self.parts.has(Part::Tree)
            && !self.parts.has(Part::Screenshots)
        {
            self.page.overview.clear();
            for lookup in [Lookup::Text { id: None }, Lookup::Query { selector: CONTROLS.into() }] {
                self.page.overview.extend(sight.page.look_up(&lookup).await);
            }
        }
        let fingerprint = self.fingerprint(observation);
        if let Some(taken) = &taken {
            let outcome = match sight.error {
                _ if taken.departure.is_none() => String::new(),
                Some(error) => format!(" -> failed: {error}"),
                None if has_moved => format!(" -> now at {}", clip(&observation.url, 60)),
                None if fingerprint == self.page.fingerprint => " -> nothing changed".into(),
                None => String::new(),
            };
            self.journal
                .record(&format!("Step {}: {}{outcome}", self.budget.steps_taken, taken.told));
        }
        let departure = taken.and_then(|taken| taken.departure);
        let has_failed = departure.is_some() && sight.error.is_some();
        if self.journey.is_none() {
            self.check_queue(has_failed, has_moved);
        }
        if let Some(handback) = sight.handback {
            self.hear(handback);
        }
        let now = self.budget.steps_taken;
        self.results.retain(|it| !it.was_shown || !has_moved && now <= it.step + RESULT_STEPS);
        self.page.has_typed &= !has_moved;
        (self.page.address, self.page.fingerprint) = (observation.url.clone(), fingerprint);

        if self.parts.has(Part::Pathfinding) {
            self.loops.see(fingerprint);
            let links = survey(sight, self.parts).await;
            let tab = observation.tabs.iter().find(|tab| tab.active);
            let page = (observation.url.as_str(), tab.map_or("", |tab| &tab.title));
            let by_person = sight.handback.is_some_and(|it| !it.steps.is_empty());
            self.graph.arrive(page, links, departure.as_ref().filter(|_| !by_person), has_failed);
        }
    }

    /// The rest of a reply was written for the page as the model expected it to be.
    pub(super) fn check_queue(&mut self, has_failed: bool, has_moved: bool) {
        let is_aimed = |command: &Command| match command {
            Command::Page(action) => place_of(action).is_some(),
            Command::SaveTable { id, .. } => id.is_some(),
            _ => false,
        };
        let (kept, why) = match self.queue.iter().position(|call| is_aimed(&call.command)) {
            _ if has_failed => (0, "the action before failed"),
            Some(first) if has_moved => (first, "the page is another now"),
            _ => return,
        };
        let dropped: Vec<String> =
            self.queue.drain(kept..).map(|it| clip(&it.source, 30)).collect();
        if !dropped.is_empty() {
            self.journal.record(&format!("Not carried out, as {why}: {}", dropped.join(", ")));
        }
        if has_failed {
            self.notices.push("Your last action failed; the history says why.".into());
        }
    }

    fn hear(&mut self, handback: &Handback) {
        let Handback { overruled, steps, note } = handback;
        let note = note.as_deref().map(one_line).filter(|note| !note.is_empty());
        if std::mem::take(&mut self.counts.is_asking) && steps.is_empty() && note.is_none() {
            self.notices.push("Nobody helped. Go on by yourself.".into());
            self.parts = self.parts.without(Part::Help);
        }
        if !overruled && steps.is_empty() && note.is_none() {
            return;
        }
        for step in steps {
            let target = step.target.as_ref().map(|it| format!(" on {it}")).unwrap_or_default();
            let error =
                step.error.as_ref().map(|it| format!(" -> failed: {it}")).unwrap_or_default();
            self.journal.record(&format!("A person: {}{target}{error}", step.action));
        }
        if !steps.is_empty() {
            let notice =
                "A person had control. Look at the page afresh, and do not redo their steps.";
            self.notices.push(notice.into());
        }
        self.person_notes.extend(note.map(|note| defuse(&clip(&note, 500))));
        self.drop_plans();
        self.loops.forget();
        (self.spent, self.counts.stalls, self.counts.misses) = (None, 0, 0);
        // The answer may no longer hold, and a note may change the plan.
        if self.role == Role::Answer || self.agenda.goal.is_none() {
            self.draft = None;
            self.memory.end_task(None);
            self.hand_to(if self.parts.has(Part::Planner) { Role::Plan } else { Role::Browse });
        }
    }

    /// Of what the model can see, so that a part that is off plays no part.
    fn fingerprint(&self, observation: &Observation) -> u64 {
        let mut hasher = DefaultHasher::new();
        observation.url.hash(&mut hasher);
        observation.tabs.iter().for_each(|tab| (&tab.url, tab.active).hash(&mut hasher));
        if self.parts.has(Part::Tree) {
            for node in &observation.nodes {
                let place = node.bounds.map(|it| (it.x.to_bits(), it.y.to_bits()));
                (&node.role, &node.name, &node.properties, place).hash(&mut hasher);
            }
        }
        // A map on a canvas moves while its tree stays as it was.
        if self.parts.has(Part::Screenshots) {
            observation.screenshot.hash(&mut hasher);
        }
        format!("{:?}", self.page.overview).hash(&mut hasher);
        hasher.finish()
    }
}
