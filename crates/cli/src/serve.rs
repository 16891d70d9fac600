//! `tiltyard serve`, and the window, which is the same server with its pages on screen.

use std::{future::pending, sync::Arc};

use serde_json::json;
use tiltyard_api::{Lobby, Server};
use tiltyard_app::{App, AppError};

use crate::{
    Desktop,
    output::{Output, note},
    progress::prepare_sites,
    stop_signal, until, with,
};

/// The window starts and loads its pages while the app opens.
pub(crate) async fn serve(
    app: impl Future<Output = Result<Arc<App>, AppError>>,
    port: u16,
    window: Option<&dyn Desktop>,
    stop_with_stdin: bool,
    output: Output,
) -> Result<(), AppError> {
    let lobby = async {
        match window {
            Some(window) => open_lobby(port, window).await.map(Some),
            None => Ok(None),
        }
    };
    let (app, lobby) = tokio::try_join!(biased; app, lobby)?;
    let answer = async |app| answer(app, lobby, port, window, stop_with_stdin, output).await;
    with(async { Ok(app) }, answer).await
}

async fn answer(
    app: Arc<App>,
    lobby: Option<Lobby>,
    port: u16,
    window: Option<&dyn Desktop>,
    stop_with_stdin: bool,
    output: Output,
) -> Result<(), AppError> {
    let stopped = stopped(window);
    let mut stop = std::pin::pin!(async {
        tokio::select! {
            () = stopped => {}
            () = stdin_closed(), if stop_with_stdin => {}
        }
    });
    if window.is_none() {
        let supply = async { Ok(prepare_sites(&app).await.and(app.warm_sites().await)) };
        // The operator's pages still work, and the Sites page can try again.
        if let Err(problem) = until(&mut stop, supply).await? {
            note(format!("warning: {problem}"));
        }
    }
    let server = match lobby {
        Some(lobby) => lobby.admit(app),
        None => listen(port).await?.admit(app),
    };
    let (url, token) = (server.url(), server.agent_token());
    output.line(&json!({ "url": url, "token": token }), || {
        format!("Agent API at {url} with token {token}")
    })?;
    note(format!("Operator link, good once: {}", server.operator_link()));
    stop.await;
    Ok(())
}

pub(crate) async fn open_window(
    app: Arc<App>,
    port: u16,
    window: &dyn Desktop,
) -> Result<Server, AppError> {
    Ok(open_lobby(port, window).await?.admit(app))
}

async fn open_lobby(port: u16, window: &dyn Desktop) -> Result<Lobby, AppError> {
    let lobby = listen(port).await?;
    window.open_window(&lobby.operator_link()).await.map_err(AppError::Failed)?;
    Ok(lobby)
}

/// Resolves on a signal, or when the window is closed.
pub(crate) fn stopped(window: Option<&dyn Desktop>) -> impl Future<Output = ()> {
    let signal = stop_signal();
    let closed = async move {
        match window {
            Some(window) => window.window_closed().await,
            None => pending().await,
        }
    };
    async {
        tokio::select! {
            () = signal => {}
            () = closed => {}
        }
    }
}

async fn stdin_closed() {
    let (closed, wait) = tokio::sync::oneshot::channel();
    // Tokio's own reader would keep the runtime from shutting down.
    std::thread::spawn(move || {
        let _ = std::io::copy(&mut std::io::stdin(), &mut std::io::sink());
        closed.send(())
    });
    let _ = wait.await;
}

async fn listen(port: u16) -> Result<Lobby, AppError> {
    Lobby::start(port).await.map_err(|error| {
        AppError::Failed(format!(
            "could not listen on port {port}: {error}. Pick another with `--port`"
        ))
    })
}
