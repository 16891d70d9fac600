//! The WebSocket that guests connect to.

use std::{net::Ipv4Addr, sync::Arc, time::Duration};

use futures_util::{SinkExt, StreamExt, stream::SplitSink};
use subtle::ConstantTimeEq;
use tokio::{
    net::{TcpListener, TcpStream},
    sync::mpsc,
    time::{sleep, timeout},
};
use tokio_tungstenite::{
    WebSocketStream, accept_hdr_async_with_config,
    tungstenite::{
        Message,
        handshake::server::{Callback, ErrorResponse, Request, Response},
        http::{StatusCode, header},
        protocol::{CloseFrame, WebSocketConfig, frame::coding::CloseCode},
    },
};
use tokio_util::task::TaskTracker;
use uuid::Uuid;

use super::{Switchboard, commands::Handled};
use crate::{
    BrowserError,
    door::{Door, Knock, Latch},
};

/// Playwright sends an upload of up to 50 MB in one message, as Base64.
const MAX_MESSAGE_BYTES: usize = 100 << 20;
const HANDSHAKE_DEADLINE: Duration = Duration::from_secs(30);
const FAREWELL_DEADLINE: Duration = Duration::from_secs(1);
/// After a failed `accept`, as when descriptors have run out.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

#[derive(Clone)]
struct Password {
    path: String,
    own_origin: String,
}

pub async fn open_door(board: Arc<Switchboard>) -> Result<Door, BrowserError> {
    let failed = |error| BrowserError::Unavailable(format!("no port for CDP was free ({error})"));
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await.map_err(failed)?;
    let host = listener.local_addr().map_err(failed)?;
    let path = format!("/{}", Uuid::new_v4().simple());
    let address = format!("ws://{host}{path}");
    let password = Password { path, own_origin: format!("http://{host}") };

    let (knocker, knocks) = mpsc::unbounded_channel();
    let (closing, visits) = (board.closing.clone(), TaskTracker::new());
    let latch = Latch { address, closing: closing.clone().drop_guard(), visits: visits.clone() };
    latch.visits.spawn(closing.run_until_cancelled_owned(async move {
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                sleep(ACCEPT_PAUSE).await;
                continue;
            };
            visits.spawn(visit(stream, password.clone(), board.clone(), knocker.clone()));
        }
    }));
    Ok(Door { latch, knocks })
}

impl Callback for Password {
    fn on_request(self, request: &Request, response: Response) -> Result<Response, ErrorResponse> {
        let is_right = request.uri().path().as_bytes().ct_eq(self.path.as_bytes());
        // A browser names the page that connects. Some libraries name the server itself.
        let origin = request.headers().get(header::ORIGIN);
        if is_right.into() && origin.is_none_or(|origin| *origin == self.own_origin) {
            return Ok(response);
        }
        let words = "connect to the whole `cdp_url` of the attempt, and not from a web page";
        let mut refusal = ErrorResponse::new(Some(words.into()));
        *refusal.status_mut() = StatusCode::FORBIDDEN;
        Err(refusal)
    }
}

async fn visit(
    stream: TcpStream,
    password: Password,
    board: Arc<Switchboard>,
    knocker: mpsc::UnboundedSender<Knock>,
) {
    let _ = stream.set_nodelay(true);
    let most = Some(MAX_MESSAGE_BYTES);
    let config = WebSocketConfig::default().max_message_size(most).max_frame_size(most);
    let greeting = accept_hdr_async_with_config(stream, password, Some(config));
    let greeted = board.closing.run_until_cancelled(timeout(HANDSHAKE_DEADLINE, greeting)).await;
    let Some(Ok(Ok(socket))) = greeted else { return };
    let Ok((guest, mut outbox)) = board.seat_guest().await else { return };

    let (mut sink, mut source) = socket.split();
    let listen = async {
        while let Some(Ok(message)) = source.next().await {
            let Message::Text(text) = message else { continue };
            match board.handle(&guest, &text).await {
                Handled::Done => {}
                Handled::Knock(knock) => drop(knocker.send(knock)),
                Handled::Leaving => return "The browser stays until the attempt ends.",
            }
        }
        ""
    };
    let tell = async {
        while let Some(text) = outbox.recv().await
            && sink.send(Message::text(text)).await.is_ok()
        {}
    };
    let reason = tokio::select! {
        reason = listen => reason,
        () = tell => "",
        () = board.closing.cancelled() => "The attempt has ended.",
    };
    board.unseat(&guest).await;
    let _ = timeout(FAREWELL_DEADLINE, say_farewell(sink, outbox, reason)).await;
}

async fn say_farewell(
    mut sink: SplitSink<WebSocketStream<TcpStream>, Message>,
    mut outbox: mpsc::UnboundedReceiver<String>,
    reason: &'static str,
) {
    while let Ok(text) = outbox.try_recv() {
        let _ = sink.feed(Message::text(text)).await;
    }
    let farewell = CloseFrame { code: CloseCode::Normal, reason: reason.into() };
    let _ = sink.send(Message::Close(Some(farewell))).await;
}
