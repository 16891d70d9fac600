//! Shared control: a person pauses, steps, takes over from and helps the agent that they watch.

pub mod agent;
mod outside;
mod shipped;

use crate::{app::App, support::Tiltyard};

const NEXT: &str = "ty-next-action";
const NOTE: &str = "ty-shared-control [name=note]";
const WARNING: &str = "ty-shared-control > p";

impl App<'_> {
    #[track_caller]
    pub fn steer(&self, command: &str) {
        self.click(&format!("[data-steer={command}]"), "");
    }

    #[track_caller]
    pub fn see_state(&self, state: &str) {
        self.see(&format!("ty-shared-control[data-state={state}]"), "");
    }

    #[track_caller]
    fn send_note(&self, note: &str) {
        self.fill(NOTE, note);
        self.desktop.press("Return");
    }
}

impl Tiltyard {
    /// A column of the newest attempt's rows in `table`.
    fn of_last_attempt(&self, value: &str, table: &str, order: &str) -> Vec<String> {
        self.column(&format!(
            "SELECT {value} FROM {table}
             WHERE attempt_id = (SELECT max(id) FROM attempts) ORDER BY {order}"
        ))
    }

    /// Who took each step, and on what.
    fn last_steps(&self) -> Vec<String> {
        let verb = "rtrim(substr(action, 1, instr(replace(action, '(', ' ') || ' ', ' ') - 1))";
        let step = format!("concat_ws(' ', actor_kind, {verb}, target)");
        self.of_last_attempt(&step, "steps", "step").split_off(1)
    }

    fn last_handoffs(&self) -> Vec<String> {
        self.of_last_attempt("concat_ws(': ', kind, text)", "handoffs", "position")
    }

    /// Of each attempt, oldest first.
    fn endings(&self) -> Vec<String> {
        self.column(
            "SELECT concat_ws(' ', ending, verdict, iif(assisted, 'assisted', NULL))
             FROM attempts ORDER BY id",
        )
    }
}
