//! Logs in to a task's sites on the side, before the actor's clock starts.

use serde_json::json;
use tiltyard_browser::{
    Action, Session,
    action::Chord,
    driver::{Key, Modifiers},
};
use tiltyard_host::{Access, Control, LoginForm};
use tiltyard_model::{Cookie, Observe, Task};

use crate::{
    EngineError,
    side::{Side, act},
};

const FOCUS_CONTROL: &str = include_str!("../page/focus_control.js");

/// The cookies of a new login session on each site.
pub(crate) async fn log_in(side: &Side, task: &Task) -> Result<Vec<Cookie>, EngineError> {
    let mut cookies = Vec::new();
    for login in &task.logins {
        match side.lease.log_in(login)? {
            Access::None => {}
            Access::Cookies(more) => cookies.extend(more),
            Access::Form(form) => {
                let session = side.open(Vec::new()).await?;
                let signed_in = submit(side, &session, &form).await;
                session.close().await;
                cookies.extend(
                    signed_in
                        .map_err(|cause| EngineError::Login { site: login.site.clone(), cause })?,
                );
            }
        }
    }
    Ok(cookies)
}

async fn submit(side: &Side, session: &Session, form: &LoginForm) -> Result<Vec<Cookie>, String> {
    side.load(session, &form.page_url).await?;
    for (field, value) in &form.fields {
        operate(session, form, field, Action::InsertText(value.clone())).await?;
    }
    let enter = Chord { modifiers: Modifiers::default(), key: Key::Enter };
    operate(session, form, &form.button, Action::Press { id: None, chord: enter }).await?;

    side.load(session, &form.confirm_url).await?;
    let page = session
        .observe(Observe { html: true, ..Observe::default() })
        .await
        .map_err(|error| error.to_string())?;
    let confirmed = match &form.confirm_text {
        Some(text) => page.html.is_some_and(|html| html.contains(text)),
        None => page.url.trim_end_matches('/') == form.confirm_url.trim_end_matches('/'),
    };
    if !confirmed {
        return Err(format!(
            "after the form was sent, {} did not open as it does for a signed-in user. Check that \
             the site runs WebArena's image, and reset it if the password was changed",
            form.confirm_url
        ));
    }
    let pages = [form.page_url.clone(), form.confirm_url.clone()];
    session.cookies(&pages).await.map_err(|error| error.to_string())
}

async fn operate(
    session: &Session,
    form: &LoginForm,
    control: &Control,
    action: Action,
) -> Result<(), String> {
    let (by, wanted) = match control {
        Control::Label(text) => ("label", text),
        Control::Placeholder(text) => ("placeholder", text),
        Control::Css(selector) => ("css", selector),
    };
    let call = format!(
        "(() => {{ {FOCUS_CONTROL}\nreturn focusControl({}, {}); }})()",
        json!(by),
        json!(wanted)
    );
    if session.evaluate(&call).await.map_err(|error| error.to_string())? != json!(true) {
        return Err(format!(
            "{} has no `{wanted}` to fill in or press. Check that the address is the right site's",
            form.page_url
        ));
    }
    act(session, action).await
}
