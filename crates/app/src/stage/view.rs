//! The attempt in the window, as its pages are told of it.

use tiltyard_browser::{View, driver::DialogKind};
use tiltyard_engine::Attempt;
use tiltyard_model::Mode;

use super::watching::control_view;
use crate::views::{BrowserView, DialogView, LiveCheck, Stage};

pub(crate) fn stage_view(attempt: &Attempt) -> Stage {
    let start = attempt.start();
    let mut progress = attempt.progress().borrow().clone();
    let checks = match start.conditions.mode {
        Mode::Practice => {
            let checks = start.task.checks.iter().zip(progress.checks);
            Some(
                checks
                    .map(|(check, verdict)| LiveCheck { label: check.label.clone(), verdict })
                    .collect(),
            )
        }
        Mode::Measured => {
            progress.steps.iter_mut().for_each(|step| step.checks.clear());
            None
        }
    };
    Stage {
        id: start.id,
        task: start.task.id.clone(),
        intent: start.task.intent.clone(),
        actor: start.actor.clone(),
        mode: start.conditions.mode,
        viewport: start.conditions.viewport,
        limits: start.conditions.limits,
        ended: attempt.has_ended(),
        elapsed_ms: attempt.elapsed_ms(),
        steps: progress.steps,
        draft: progress.draft,
        browser: browser_view(attempt.view().borrow().clone()),
        checks,
        control: control_view(attempt),
    }
}

fn browser_view(view: View) -> BrowserView {
    let View { tabs, can_go_back, can_go_forward, loading, dialog, notice } = view;
    let dialog = dialog.map(|dialog| DialogView {
        can_dismiss: dialog.kind != DialogKind::Alert,
        default_text: (dialog.kind == DialogKind::Prompt).then_some(dialog.default_text),
        message: dialog.message,
    });
    BrowserView { tabs, can_go_back, can_go_forward, loading, dialog, notice }
}
