//! What agents are told beside a task: that some are impossible, and how to word a response.

use tiltyard_engine::wants_response;
use tiltyard_model::{CANNOT_BE_DONE, Task};

use crate::{App, AppError, settings::Settings, views::Briefing};

/// The same for every WebArena-Verified task, so it tells nothing of any.
pub(crate) const RESPONSE_FORMAT: &str = include_str!("response_format.txt");

/// In such a task `stop [N/A]` is no response at all.
const RESPONSE_NOTICE: &str = "Some tasks cannot be done. If you find that this is one of them, \
                               say so with an error status in your response.";

impl App {
    pub fn briefing(&self) -> Briefing {
        Briefing { tell_impossible: self.settings.lock().tell_impossible, notice: notice() }
    }

    /// For the runs that this process begins from now on. A run keeps what it began with.
    pub fn tell_impossible(&self, tell: bool) {
        self.settings.lock().tell_impossible = tell;
    }

    /// The same, and as a setting.
    pub fn save_tell_impossible(&self, tell: bool) -> Result<(), AppError> {
        let data = &self.options.data;
        Settings { tell_impossible: tell, ..Settings::read(data)? }.write(data)?;
        self.tell_impossible(tell);
        Ok(())
    }
}

/// The notice is the same for every task, so it tells nothing of this one.
pub(crate) fn intent_for_agent(task: &Task, told: bool) -> String {
    let notice = if wants_response(task) { RESPONSE_NOTICE.into() } else { notice() };
    if told { format!("{}\n\n{notice}", task.intent) } else { task.intent.clone() }
}

/// Whether an attempt's intent, as its agent got it, ends with either notice.
pub fn tells_of_impossible(intent: &str) -> bool {
    intent.ends_with(&notice()) || intent.ends_with(RESPONSE_NOTICE)
}

fn notice() -> String {
    format!(
        "Some tasks cannot be done. If you find that this is one of them, say so with \
         `stop [{CANNOT_BE_DONE}]`."
    )
}
