//! When to stop a run, because going on would only spoil more slots.

use std::sync::OnceLock;

use parking_lot::Mutex;
use tiltyard_model::Slot;
use tokio_util::sync::CancellationToken;

use super::contender::Trouble;

/// What the slots of one execution share.
pub(super) struct Brake {
    pub cancel: CancellationToken,
    cause: OnceLock<String>,
    has_one_task: bool,
    /// The task of the slot that ended last, if its last try got nothing from the model.
    unanswered: Mutex<Option<String>>,
}

impl Brake {
    pub fn new<'a>(cancel: &CancellationToken, mut slots: impl Iterator<Item = &'a Slot>) -> Self {
        let first = slots.next().map(|slot| &slot.task);
        Self {
            cancel: cancel.child_token(),
            cause: OnceLock::new(),
            has_one_task: slots.all(|slot| Some(&slot.task) == first),
            unanswered: Mutex::default(),
        }
    }

    pub fn pull(&self, cause: String) {
        self.cause.get_or_init(|| cause);
        self.cancel.cancel();
    }

    pub fn cause(&self) -> Option<&str> {
        self.cause.get().map(String::as_str)
    }

    /// One task may lose every try, in every repeat and variant, to something in its own prompt.
    /// When the next task does too, the fault is the model's.
    pub fn count(&self, task: &str, trouble: Option<Trouble>) {
        let mut unanswered = self.unanswered.lock();
        let before = unanswered.take();
        let Some(Trouble::Outage(cause)) = trouble else { return };
        *unanswered = Some(task.to_owned());
        if before.is_some_and(|before| before != task || self.has_one_task) {
            self.pull(format!(
                "the model stayed out of reach through every try, twice in a row: {cause}"
            ));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A letter is a slot's task, and a capital one that ended in an outage.
    fn stops_after(slots: &str) -> Option<usize> {
        let slot = |task: char| Slot { task: task.to_lowercase().collect(), repeat: 0 };
        let all = Vec::from_iter(slots.chars().map(slot));
        let brake = Brake::new(&CancellationToken::new(), all.iter());
        slots.chars().position(|task| {
            let trouble = task.is_uppercase().then(|| Trouble::Outage("down".into()));
            brake.count(&slot(task).task, trouble);
            brake.cancel.is_cancelled()
        })
    }

    #[test]
    fn only_an_outage_that_outlasts_one_task_stops_a_run() {
        assert_eq!(stops_after("AAAAAAbbbbbb"), None);
        assert_eq!(stops_after("AbCdE"), None);
        assert_eq!(stops_after("aBBBCCC"), Some(4));
        assert_eq!(stops_after("aAAA"), Some(2), "no other task is left to try");
    }
}
