//! The DevTools protocol over Chromium's pipe: JSON messages that each end in a NUL.
//!
//! Events and replies are handled on one thread in the order that Chromium sent them, so a reply's
//! handler sees the effect of every event before it. Nothing here belongs to an async runtime.

use std::{
    collections::HashMap,
    io::{self, BufRead, BufReader, Write},
    net::Shutdown,
    os::unix::net::UnixStream,
    sync::{Arc, mpsc},
    thread,
};

use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::oneshot;

use crate::{BrowserError, json};

pub type Reply = Result<Value, BrowserError>;

/// Where commands go: the browser itself, or one tab.
#[derive(Clone)]
pub struct Connection {
    shared: Arc<Shared>,
    session: Option<Arc<str>>,
}

pub trait Listener: Send + Sync + 'static {
    /// Takes a message as it came, if it is another's.
    fn claim(&self, _message: &[u8]) -> bool {
        false
    }

    fn event(&self, from: &Connection, session: Option<&str>, method: &str, params: &Value);
    fn disconnected(&self);
}

impl Connection {
    pub fn open(
        commands: UnixStream,
        replies: UnixStream,
        listener: Arc<dyn Listener>,
    ) -> io::Result<Self> {
        let (outbox, queued) = mpsc::channel();
        let state = State { outbox: Some(outbox), last_id: 0, pending: HashMap::new() };
        let connection = Self { shared: Arc::new(Mutex::new(state)), session: None };
        let reader = connection.clone();
        thread::Builder::new().name("chromium-write".into()).spawn(|| write(commands, queued))?;
        thread::Builder::new()
            .name("chromium-read".into())
            .spawn(move || reader.read(replies, &*listener))?;
        Ok(connection)
    }

    pub fn to_session(&self, session: &str) -> Self {
        Self { shared: self.shared.clone(), session: Some(session.into()) }
    }

    pub fn is_open(&self) -> bool {
        self.shared.lock().outbox.is_some()
    }

    /// Chromium quits when its pipe closes.
    pub fn close(&self) {
        self.shared.lock().outbox = None;
    }

    /// Sends at once, not when first polled, so that several commands can be under way in order.
    pub fn ask(&self, method: &str, params: Value) -> impl Future<Output = Reply> + use<> {
        let (sender, receiver) = oneshot::channel();
        self.send_then(method, params, |reply| drop(sender.send(reply)));
        async { receiver.await.unwrap_or(Err(BrowserError::Gone)) }
    }

    pub fn tell(&self, method: &'static str, params: Value) {
        self.send_then(method, params, move |reply| {
            if let Err(error) = reply {
                tracing::debug!(method, %error, "Chromium refused a command");
            }
        });
    }

    /// `then` may run before this returns, so call it with no lock held.
    pub fn send_then(
        &self,
        method: &str,
        params: Value,
        then: impl FnOnce(Reply) + Send + 'static,
    ) {
        let mut message = json!({ "method": method, "params": params });
        if let Some(session) = &self.session {
            message["sessionId"] = json!(session);
        }
        let mut state = self.shared.lock();
        state.last_id += 1;
        let id = state.last_id;
        message["id"] = json!(id);
        if state.outbox.as_ref().is_some_and(|outbox| outbox.send(format!("{message}\0")).is_ok()) {
            state
                .pending
                .insert(id, Pending { session: self.session.clone(), then: Box::new(then) });
        } else {
            state.outbox = None;
            drop(state);
            then(Err(BrowserError::Gone));
        }
    }

    /// For a command that is sent with [`Self::send_raw`].
    pub fn next_id(&self) -> u64 {
        let mut state = self.shared.lock();
        state.last_id += 1;
        state.last_id
    }

    /// Its reply is for the listener to claim.
    pub fn send_raw(&self, message: String) {
        if let Some(outbox) = &self.shared.lock().outbox {
            let _ = outbox.send(message + "\0");
        }
    }

    /// Fails the commands that wait on this tab, which Chromium would leave unanswered. On the
    /// browser's own connection it fails them all.
    pub fn fail_pending(&self, error: &BrowserError) {
        let failed: Vec<_> = (self.shared.lock().pending)
            .extract_if(|_, pending| self.session.is_none() || pending.session == self.session)
            .collect();
        for (_, pending) in failed {
            (pending.then)(Err(error.clone()));
        }
    }

    fn read(&self, replies: UnixStream, listener: &dyn Listener) {
        for bytes in BufReader::with_capacity(1 << 18, replies).split(0).map_while(Result::ok) {
            if listener.claim(&bytes) {
                continue;
            }
            match json::parse::<Message>(&bytes) {
                Ok(message) => self.deliver(message, listener),
                Err(error) => tracing::warn!(%error, "Chromium sent an unreadable message"),
            }
        }
        self.close();
        listener.disconnected();
        self.fail_pending(&BrowserError::Gone);
    }

    fn deliver(&self, message: Message, listener: &dyn Listener) {
        let Some(id) = message.id else {
            // Without its parameters, which can hold a typed password.
            tracing::trace!(method = message.method);
            let session = message.session_id.as_deref();
            return listener.event(self, session, &message.method, &message.params);
        };
        let pending = self.shared.lock().pending.remove(&id);
        if let Some(pending) = pending {
            (pending.then)(message.error.map_or(Ok(message.result), |error| Err(error.into())));
        }
    }
}

/// A field that the protocol says is a string.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

type Shared = Mutex<State>;

struct State {
    outbox: Option<mpsc::Sender<String>>,
    last_id: u64,
    pending: HashMap<u64, Pending>,
}

struct Pending {
    session: Option<Arc<str>>,
    then: Box<dyn FnOnce(Reply) + Send>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Message {
    id: Option<u64>,
    session_id: Option<String>,
    method: String,
    params: Value,
    result: Value,
    error: Option<Refusal>,
}

#[derive(Deserialize)]
struct Refusal {
    message: String,
}

impl From<Refusal> for BrowserError {
    fn from(Refusal { message }: Refusal) -> Self {
        const NAVIGATED: [&str; 5] = [
            "Execution context was destroyed",
            "Cannot find context",
            "uniqueContextId not found",
            "Inspected target navigated",
            "Not attached to an active page",
        ];
        if NAVIGATED.iter().any(|words| message.contains(words)) {
            Self::Navigated
        } else if message.contains("Target crashed") {
            Self::PageCrashed
        } else if message.contains("Session with given id not found") {
            Self::TabClosed
        } else {
            Self::Backend(message)
        }
    }
}

fn write(mut commands: UnixStream, queued: mpsc::Receiver<String>) {
    let _ = queued.iter().try_for_each(|message| commands.write_all(message.as_bytes()));
    let _ = commands.shutdown(Shutdown::Both);
}
