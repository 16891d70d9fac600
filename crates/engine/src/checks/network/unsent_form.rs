//! The request that stands for a form which the actor filled in and did not send. It goes into the
//! trace alone, and no site sees it.

use serde::Deserialize;
use serde_json::json;
use tiltyard_browser::Session;
use tiltyard_model::{TraceBody, TraceEntry};
use url::{Position, Url, form_urlencoded::Serializer};

use super::needs::FORM_BIN;
use crate::side::dismiss_dialogs;

const UNSENT_FORM: &str = include_str!("../../../page/unsent_form.js");
/// A page may be made to hold any amount of text.
const MAX_BODY_BYTES: usize = 1 << 20;

/// See `unsent_form.js`.
#[derive(Deserialize)]
struct Form {
    id: String,
    fields: Vec<(String, String)>,
    multipart: bool,
}

/// Nothing if the page at `url`, the active one, has no form. An error is the cause, in words.
pub(super) async fn read(
    session: &Session,
    url: &str,
    wanted_id: Option<&str>,
) -> Result<Option<TraceEntry>, String> {
    let Some(page) = Url::parse(url).ok().filter(Url::has_host) else { return Ok(None) };
    dismiss_dialogs(session).await?;
    let call = format!("({UNSENT_FORM})({})", json!(wanted_id));
    let found = session.evaluate(&call).await.map_err(|error| error.to_string())?;
    let form: Option<Form> = serde_json::from_value(found)
        .map_err(|error| format!("the last page's form could not be read ({error})"))?;
    Ok(form.map(|form| TraceEntry {
        method: "POST".into(),
        url: format!("http://{}{FORM_BIN}", &page[Position::BeforeHost..Position::AfterPort]),
        request_body: Some(form.encode()),
        status: -1,
        ..TraceEntry::default()
    }))
}

impl Form {
    fn encode(mut self) -> TraceBody {
        // Checks tell forms apart by this field, which no browser sends.
        if !self.fields.iter().any(|(name, _)| name == "form_id") {
            self.fields.insert(0, ("form_id".into(), self.id));
        }
        let (mime_type, mut text) = if self.multipart {
            multipart(&self.fields)
        } else {
            let text = Serializer::new(String::new()).extend_pairs(&self.fields).finish();
            ("application/x-www-form-urlencoded".into(), text)
        };
        let truncated = text.len() > MAX_BODY_BYTES;
        text.truncate(text.floor_char_boundary(MAX_BODY_BYTES));
        TraceBody { mime_type, text, truncated }
    }
}

/// The content type and the body.
fn multipart(fields: &[(String, String)]) -> (String, String) {
    const BOUNDARY: &str = "----TiltyardUnsentForm7MA4YWxkTrZu";
    let parts = fields.iter().map(|(name, value)| {
        let name = name.replace('"', "%22").replace('\r', "%0D").replace('\n', "%0A");
        format!(
            "--{BOUNDARY}\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{value}\r\n"
        )
    });
    let text = parts.chain([format!("--{BOUNDARY}--\r\n")]).collect();
    (format!("multipart/form-data; boundary={BOUNDARY}"), text)
}
