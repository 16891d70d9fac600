//! Passes messages between guests and Chromium, each to the one whose session or command it is of.

use std::{collections::HashMap, sync::Arc};

use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use super::envelope::{Envelope, read};
use crate::{
    BrowserError,
    chromium::{
        connection::{Connection, text},
        router::Router,
    },
    door::{Done, Sent},
    driver::{ContextSpec, TabId},
};

pub struct Switchboard {
    pub connection: Connection,
    pub router: Arc<Router>,
    /// The attempt's own, which guests take for the default one.
    pub context: String,
    pub spec: Arc<ContextSpec>,
    pub closing: CancellationToken,
    lines: Mutex<Lines>,
}

pub struct Guest {
    /// Its session with the browser, which it knows as no session at all.
    pub root: String,
    outbox: mpsc::UnboundedSender<String>,
    /// The tabs that it is being told of, to be put in order first.
    gathered: Mutex<Option<Vec<(u32, String)>>>,
}

#[derive(Default)]
struct Lines {
    /// By session id: whose it is, and its target unless that is the browser.
    sessions: HashMap<String, (Arc<Guest>, Option<String>)>,
    /// By our id, since a guest's own may be one of ours too.
    calls: HashMap<i64, Call>,
}

struct Call {
    guest: Arc<Guest>,
    /// As the guest sent it, less its parameters.
    asked: Envelope,
    is_held: bool,
    done: Option<oneshot::Sender<Done>>,
    reply: Option<Envelope>,
}

struct Hold(Arc<Switchboard>, i64);

impl Switchboard {
    pub fn new(
        connection: Connection,
        router: Arc<Router>,
        context: String,
        spec: Arc<ContextSpec>,
    ) -> Arc<Self> {
        let (closing, lines) = Default::default();
        Arc::new(Self { connection, router, context, spec, closing, lines })
    }

    pub async fn seat_guest(
        &self,
    ) -> Result<(Arc<Guest>, mpsc::UnboundedReceiver<String>), BrowserError> {
        let attached = self.connection.ask("Target.attachToBrowserTarget", json!({})).await?;
        let (outbox, messages) = mpsc::unbounded_channel();
        let root = text(&attached["sessionId"]).to_owned();
        let guest = Arc::new(Guest { root, outbox, gathered: Mutex::default() });
        self.lines.lock().sessions.insert(guest.root.clone(), (guest.clone(), None));
        Ok((guest, messages))
    }

    /// Chromium ends its other sessions with the first, and undoes what they had set.
    pub async fn unseat(&self, guest: &Arc<Guest>) {
        {
            let mut lines = self.lines.lock();
            lines.sessions.retain(|_, (owner, _)| !Arc::ptr_eq(owner, guest));
            lines.hang_up(|call| Arc::ptr_eq(&call.guest, guest));
        }
        let session = json!({ "sessionId": guest.root });
        let _ = self.connection.ask("Target.detachFromTarget", session).await;
    }

    /// Absent if the session is not this guest's. Inside it is absent for the browser itself.
    pub fn target_of(&self, guest: &Arc<Guest>, session: Option<&str>) -> Option<Option<String>> {
        let lines = self.lines.lock();
        let (owner, target) = lines.sessions.get(session.unwrap_or(&guest.root))?;
        Arc::ptr_eq(owner, guest).then(|| target.clone())
    }

    pub fn tab_of(&self, target: &str) -> Option<TabId> {
        self.router.find_tab(|tab| tab.target == target).map(|tab| tab.id)
    }

    /// Whether a guest has asked for a tab, and has not heard back.
    pub fn awaits_tab(&self) -> bool {
        let is_order = |call: &Call| call.asked.method == "Target.createTarget";
        self.lines.lock().calls.values().any(|call| is_order(call) && call.reply.is_none())
    }

    pub fn runs_script_in(&self, target: &str) -> bool {
        let lines = self.lines.lock();
        lines.calls.values().any(|Call { asked, .. }| {
            let seat = asked.session_id.as_ref().and_then(|session| lines.sessions.get(session));
            matches!(asked.method.as_str(), "Runtime.callFunctionOn" | "Runtime.evaluate")
                && seat.is_some_and(|(_, of)| of.as_deref() == Some(target))
        })
    }

    pub fn forward(&self, guest: &Arc<Guest>, command: Envelope) {
        self.call(guest, command, None);
    }

    pub fn forward_held(self: Arc<Self>, guest: &Arc<Guest>, command: Envelope) -> Sent {
        let (sender, done) = oneshot::channel();
        let id = self.call(guest, command, Some(sender));
        Sent { done, _hold: Box::new(Hold(self, id)) }
    }

    fn call(
        &self,
        guest: &Arc<Guest>,
        mut asked: Envelope,
        done: Option<oneshot::Sender<Done>>,
    ) -> i64 {
        let id = self.connection.next_id().cast_signed();
        let session = asked.session_id.clone().unwrap_or_else(|| guest.root.clone());
        if asked.session_id.is_none() && asked.method == "Target.setAutoAttach" {
            guest.gathered.lock().get_or_insert_default();
        }
        let command = Envelope {
            id: Some(id),
            method: asked.method.clone(),
            params: asked.params.take(),
            session_id: Some(session),
            ..Envelope::default()
        };
        // Clients rely on the reply to a navigation coming before its events, so only input waits.
        let is_held = done.is_some() && asked.method.starts_with("Input.");
        let call = Call { guest: guest.clone(), asked, is_held, done, reply: None };
        self.lines.lock().calls.insert(id, call);
        self.connection.send_raw(command.to_text());
        id
    }

    /// Takes a message of Chromium's, if it is for a guest.
    pub fn claim(&self, bytes: &[u8]) -> bool {
        let Ok(message) = serde_json::from_slice::<Envelope>(bytes) else { return false };
        match message.id {
            Some(id) => self.claim_reply(id, message),
            None => self.claim_event(message),
        }
    }

    fn claim_reply(&self, id: i64, mut reply: Envelope) -> bool {
        let mut lines = self.lines.lock();
        let Some(call) = lines.calls.get_mut(&id) else { return false };
        self.amend_reply(&call.asked.method, &mut reply);
        if let Some(done) = call.done.take().filter(|_| reply.error.is_none()) {
            let _ = done.send(self.outcome(&call.asked.method, &reply));
        }
        if call.asked.session_id.is_none() && call.asked.method == "Target.setAutoAttach" {
            call.guest.tell_gathered();
        }
        call.reply = Some(reply);
        if !call.is_held {
            lines.calls.remove(&id).into_iter().for_each(Call::answer);
        }
        true
    }

    fn claim_event(&self, mut event: Envelope) -> bool {
        let mut lines = self.lines.lock();
        let seat = event.session_id.as_ref().and_then(|session| lines.sessions.get(session));
        let Some((guest, _)) = seat.cloned() else { return false };
        event.session_id.take_if(|session| *session == guest.root);
        match event.method.as_str() {
            "Target.attachedToTarget" => {
                let params = read(&event.params);
                let info = &params["targetInfo"];
                let target = (info["type"] != "browser").then(|| text(&info["targetId"]).into());
                lines.sessions.insert(text(&params["sessionId"]).into(), (guest.clone(), target));
                if let Some(gathered) = &mut *guest.gathered.lock() {
                    gathered.push((self.rank(info), event.to_text()));
                    return true;
                }
            }
            "Target.detachedFromTarget" => {
                let params = read(&event.params);
                let session = text(&params["sessionId"]);
                guest.tell_gathered();
                lines.sessions.remove(session);
                lines.hang_up(|call| call.asked.session_id.as_deref() == Some(session));
            }
            _ => {}
        }
        guest.tell(&event);
        true
    }

    /// Chromium lists targets in no order. Tabs come as they were opened, and all else after them.
    pub fn rank(&self, target: &Value) -> u32 {
        self.tab_of(text(&target["targetId"])).map_or(u32::MAX, |TabId(number)| number)
    }
}

impl Lines {
    /// Replies that were held back are given, and the others will never come.
    fn hang_up(&mut self, is_over: impl Fn(&Call) -> bool) {
        self.calls.extract_if(|_, call| is_over(call)).for_each(|(_, call)| call.answer());
    }
}

impl Call {
    fn answer(self) {
        if let Some(reply) = self.reply {
            let Envelope { id, session_id, .. } = self.asked;
            self.guest.tell(&Envelope { id, session_id, ..reply });
        }
    }
}

impl Drop for Hold {
    fn drop(&mut self) {
        let mut lines = self.0.lines.lock();
        match lines.calls.get_mut(&self.1) {
            Some(call) if call.reply.is_none() => call.is_held = false,
            _ => lines.calls.remove(&self.1).into_iter().for_each(Call::answer),
        }
    }
}

impl Guest {
    pub fn tell(&self, message: &Envelope) {
        let _ = self.outbox.send(message.to_text());
    }

    fn tell_gathered(&self) {
        let mut gathered = self.gathered.lock().take().unwrap_or_default();
        gathered.sort_by_key(|(rank, _)| *rank);
        for (_, event) in gathered {
            let _ = self.outbox.send(event);
        }
    }
}
