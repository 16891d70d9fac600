//! Joins recorded steps to a solution that its author may be editing meanwhile.

use serde_json::Value;
use tiltyard_draft::{Edit, path};

use super::{
    ends_the_attempt,
    meaning::{Meaning, Sort},
};

/// What will not replay as it was done.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Gap {
    /// Absent if it became no step.
    pub step: Option<usize>,
    pub words: String,
}

#[derive(Debug, Default)]
pub struct Recording {
    /// The solution as this last left it.
    known: Vec<Value>,
    /// Where in that the next step goes.
    cursor: usize,
    /// What gave the step before the cursor, while the next may still add to it.
    last: Option<Meaning>,
    /// What is not written unless the next action shows that it mattered.
    held: Option<Meaning>,
    /// Each with the step that it is about.
    doubts: Vec<(Option<Value>, String)>,
}

impl Recording {
    /// New steps go before the one at `cursor`.
    pub fn new(steps: &[Value], cursor: usize) -> Self {
        Self { known: steps.to_vec(), cursor: cursor.min(steps.len()), ..Self::default() }
    }

    /// The edits that add the action to `steps`, which are the solution's as they are now.
    pub fn hear(&mut self, mut next: Meaning, steps: &[Value]) -> Vec<Edit> {
        self.catch_up(steps);
        if let Sort::Idle(_) | Sort::Aside = next.sort {
            self.hold(next);
            return Vec::new();
        }
        let mut edits = Vec::new();
        match (self.held.take(), &next.sort) {
            (Some(Meaning { sort: Sort::Aside, .. }), Sort::Tab(anew)) => next.steps = anew.clone(),
            (Some(Meaning { sort: Sort::Idle(seen), steps, .. }), _) => {
                let target = next.target.as_ref().map(|it| (it.id, it.role.clone()));
                let is_own = self.last.as_ref().is_some_and(|last| last.target == next.target);
                let is_letter = |steps: &[Value]| {
                    let key = steps.first().and_then(|step| step["press"].as_str());
                    key.is_some_and(|key| key.chars().count() == 1)
                };
                // A site's shortcut may take two keys, of which the first shows nothing.
                if is_letter(&steps) && is_letter(&next.steps)
                    || !is_own && target.is_some_and(|target| !seen.contains(&target))
                {
                    edits.extend(steps.into_iter().map(|step| self.insert(step)));
                }
            }
            (Some(aside), _) => self.note(&aside),
            (None, _) => {}
        }
        match self.amended(&next) {
            Some(step) => {
                let index = self.cursor - 1;
                let old = std::mem::replace(&mut self.known[index], step.clone());
                self.carry_doubts(&old, (next.sort == Sort::Enter).then_some(&step));
                edits.push(Edit::Set { path: path!["solution", "steps", index], value: step });
            }
            None => edits.extend(next.steps.iter().map(|step| self.insert(step.clone()))),
        }
        self.note(&next);
        self.last = Some(next).filter(|next| next.steps.len() == 1);
        edits
    }

    /// Something was done, but its edits were refused.
    pub fn note_loss(&mut self, cause: &str) {
        self.doubts.push((None, format!("A step could not be recorded: {cause}")));
    }

    /// A doubt about a step goes when the author edits or removes that.
    pub fn gaps(&self, steps: &[Value]) -> Vec<Gap> {
        let gap = |(about, words): &(Option<Value>, String)| {
            let step = match about {
                Some(about) => Some(steps.iter().rposition(|step| step == about)?),
                None => None,
            };
            Some(Gap { step, words: words.clone() })
        };
        self.doubts.iter().filter_map(gap).collect()
    }

    /// Moves the cursor with the author's own edits.
    fn catch_up(&mut self, steps: &[Value]) {
        let (done, ahead) = self.known.split_at(self.cursor);
        let mut cursor = match () {
            () if steps.ends_with(ahead) => steps.len() - ahead.len(),
            () if steps.starts_with(done) => done.len(),
            () => self.cursor.min(steps.len()),
        };
        // What follows an answer is never played.
        cursor = steps[..cursor].iter().position(ends_the_attempt).unwrap_or(cursor);
        if steps[..cursor].last() != done.last() {
            self.last = None;
        }
        (self.known, self.cursor) = (steps.to_vec(), cursor);
    }

    fn hold(&mut self, next: Meaning) {
        let scrolls = |it: &Meaning| it.steps.iter().all(|step| step.get("browser").is_some());
        // As a click into a field that the scrolling has brought.
        let target = next.target.as_ref().map(|it| (it.id, it.role.clone()));
        let goes_on = |held: &Meaning| match &held.sort {
            Sort::Idle(seen) => {
                scrolls(&next) || target.as_ref().is_some_and(|target| !seen.contains(target))
            }
            _ => false,
        };
        match self.held.take() {
            Some(mut held) if goes_on(&held) => {
                if next.sort == Sort::Aside {
                    return self.held = Some(next);
                }
                held.steps.extend(next.steps);
                return self.held = Some(held);
            }
            Some(aside) if aside.sort == Sort::Aside => self.note(&aside),
            _ => {}
        }
        self.held = Some(next);
    }

    /// The last step as it should be, if this action only goes on with it.
    fn amended(&self, next: &Meaning) -> Option<Value> {
        let last = self.last.as_ref().filter(|last| last.target == next.target)?;
        match (&last.sort, &next.sort) {
            (Sort::Click | Sort::Fill | Sort::Type, Sort::Fill)
            | (Sort::Click, Sort::Type)
            | (Sort::Select, Sort::Select)
            | (Sort::Click, Sort::Upload) => next.steps.first().cloned(),
            (Sort::Fill | Sort::Type, Sort::Enter) => {
                let mut step = last.steps.first()?.clone();
                step["enter"] = true.into();
                Some(step)
            }
            _ => None,
        }
    }

    fn insert(&mut self, value: Value) -> Edit {
        let (path, index) = (path!["solution", "steps"], self.cursor);
        self.known.insert(index, value.clone());
        (self.cursor, self.last) = (index + 1, None);
        match self.cursor == self.known.len() {
            true => Edit::Push { path, value },
            false => Edit::Insert { path, index, value },
        }
    }

    fn note(&mut self, meaning: &Meaning) {
        let Some(doubt) = &meaning.doubt else { return };
        self.doubts.push(match (meaning.steps.last(), self.cursor) {
            (Some(step), _) => (Some(step.clone()), doubt.clone()),
            (None, 0) => (None, format!("At the start: {doubt}")),
            (None, number) => (None, format!("After step {number}: {doubt}")),
        });
    }

    fn carry_doubts(&mut self, old: &Value, new: Option<&Value>) {
        self.doubts.retain_mut(|(about, _)| {
            let is_olds = about.as_ref() == Some(old);
            if is_olds {
                *about = new.cloned();
            }
            !is_olds || new.is_some()
        });
    }
}
