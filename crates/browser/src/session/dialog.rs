//! Script dialogs, which belong to no page: how they appear in the tree, and how they are answered.

use tiltyard_model::{Node, NodeId};

use super::{
    ActionError, Target,
    act::Step,
    link::{Halt, promptly},
};
use crate::{
    Action,
    action::Place,
    driver::{Dialog, DialogKind, Key},
};

// Pages' own ids have at least five digits.
const BOX: NodeId = 1;
const HINT: NodeId = 2;
const REPLY: NodeId = 3;
const OK: NodeId = 4;
const CANCEL: NodeId = 5;

pub fn nodes(dialog: &Dialog, reply: Option<&str>) -> Vec<Node> {
    let node = |id, role: &str, name: &str, property: Option<(&str, &str)>| Node {
        id,
        depth: (id != BOX).into(),
        role: role.into(),
        name: name.into(),
        properties: property.map(|(key, value)| (key.into(), value.into())).into_iter().collect(),
        bounds: None,
        in_viewport: true,
    };
    let message = match dialog.kind {
        DialogKind::BeforeUnload => "Leave this page? Changes may not be saved.",
        _ => &dialog.message,
    };
    let hint = "The page below is paused until you click a button in this dialog.";
    let reply = Some(("value", reply.unwrap_or(&dialog.default_text)));
    [
        Some(node(BOX, "alertdialog", message, Some(("modal", "True")))),
        Some(node(HINT, "StaticText", hint, None)),
        (dialog.kind == DialogKind::Prompt).then(|| node(REPLY, "textbox", "Reply", reply)),
        Some(node(OK, "button", "OK", None)),
        (dialog.kind != DialogKind::Alert).then(|| node(CANCEL, "button", "Cancel", None)),
    ]
    .into_iter()
    .flatten()
    .collect()
}

impl Step<'_> {
    /// Performs an action while a dialog is open.
    pub async fn on_dialog(&mut self, action: &Action) -> Result<(), Halt> {
        let open = self.link.read(|state| {
            let (tab, dialog) = state.dialog()?;
            Some((tab.id, tab.reply.clone(), nodes(dialog, None)))
        });
        let (tab, mut reply, shown) = open.ok_or(ActionError::NoDialog)?;
        if let Some(id) = self.subject {
            let Node { role, name, .. } =
                shown.into_iter().find(|node| node.id == id).ok_or(ActionError::DialogOpen)?;
            self.target = Some(Target { id, role, name, secret: false });
        }
        let answer = match action {
            Action::Dialog { accept, text } => {
                reply = text.clone().or(reply);
                Some(*accept)
            }
            Action::Click { on: Place::Node(id @ (OK | CANCEL)), .. } => Some(*id == OK),
            Action::Click { on: Place::Node(REPLY), .. } => None,
            Action::Press { chord, .. } if matches!(chord.key, Key::Enter | Key::Escape) => {
                Some(chord.key == Key::Enter)
            }
            // A prompt's suggestion is selected when it opens, so typing replaces it.
            Action::Type { id: REPLY, text, enter } => {
                reply.get_or_insert_default().push_str(text);
                enter.then_some(true)
            }
            Action::Fill { id: REPLY, text } => {
                reply = Some(text.clone());
                None
            }
            _ => return Err(ActionError::DialogOpen.into()),
        };
        // Cleared first, since the page may open the next one at once.
        self.link.update_tab(tab, |tab| {
            tab.reply.clone_from(&reply);
            tab.dialog.take_if(|_| answer.is_some());
        });
        if let Some(accept) = answer {
            promptly(self.link.driver.answer_dialog(tab, accept, reply)).await?;
        }
        Ok(())
    }
}
