//! HAR files and Playwright traces, cut down to what network checks read.

use std::fmt;
use std::fs::File;
use std::io::{Read, Seek};
use std::path::Path;

use serde::Deserialize;
use serde::de::{self, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;
use tiltyard_model::{TraceBody, TraceEntry};
use tiltyard_verified::is_static;

use crate::fields::whole_number;
use crate::file::{MEGABYTE, TextFile};
use crate::{Place, Problems, json};

const LARGEST_TRACE: usize = 512 * MEGABYTE;
const PLAYWRIGHT_FILE: &str = "trace.network";
/// Checks parse no other response, and pages and images are most of a HAR's bulk.
const PARSED_TYPES: [&str; 3] =
    ["application/json", "application/x-www-form-urlencoded", "multipart/form-data"];

/// A HAR, or the list of its entries.
pub(crate) fn read_inline(har: &Value) -> Result<Vec<TraceEntry>, String> {
    let entries = har.pointer("/log/entries").unwrap_or(har).as_array();
    let entries = entries.ok_or("is not a HAR: it has no list `log.entries`")?;
    let entry = |(index, entry)| match Entry::deserialize(entry) {
        Ok(entry) => Ok(entry.into()),
        Err(error) => Err(format!("is not a HAR: in `log.entries[{index}]`, {error}")),
    };
    entries.iter().enumerate().map(entry).collect()
}

/// A HAR, or a Playwright trace: its zip, its folder, or its `trace.network`. Told by content.
pub(crate) fn read_path(path: &Path) -> Result<Vec<TraceEntry>, Problems> {
    let path = if path.is_dir() { &path.join(PLAYWRIGHT_FILE) } else { path };
    let file = text_of(path)?;
    let first_line = file.text.trim_start().lines().next().unwrap_or_default();
    if serde_json::from_str::<Event>(first_line).is_ok() {
        return playwright(&file);
    }
    match serde_json::from_str::<Har>(&file.text) {
        Ok(har) => Ok(har.log.entries.into_iter().map(TraceEntry::from).collect()),
        Err(error) if error.is_data() => {
            let message = format!("is not a HAR or a Playwright trace: {error}");
            Err(file.place().problem(message).into())
        }
        Err(error) => Err(json::syntax(&file, 0, &error).into()),
    }
}

fn text_of(path: &Path) -> Result<TextFile, Problems> {
    let name = path.display().to_string();
    let place = Place::of_file(&name);
    let unreadable = |error: &dyn fmt::Display| place.problem(format!("cannot be read: {error}"));
    let read = |name, source: &mut dyn Read, size: u64| {
        let too_large = "record it without the bodies of pages and images";
        TextFile::read_from(name, source, size, LARGEST_TRACE, too_large)
    };
    // Opening a pipe could wait for ever.
    let about = path.metadata().map_err(|error| unreadable(&error).hint("check the path"))?;
    if !about.is_file() {
        return Err(place.problem("is not a file").into());
    }
    let mut file = File::open(path).map_err(|error| unreadable(&error))?;
    let mut mark = [0; 2];
    let is_zip = file.read_exact(&mut mark).is_ok() && mark == *b"PK";
    file.rewind().map_err(|error| unreadable(&error))?;
    if !is_zip {
        return read(name, &mut file, about.len());
    }
    let mut archive = zip::ZipArchive::new(file).map_err(|error| unreadable(&error))?;
    let mut member = archive
        .by_name(PLAYWRIGHT_FILE)
        .map_err(|error| place.problem(format!("has no readable `{PLAYWRIGHT_FILE}`: {error}")))?;
    let size = member.size();
    read(format!("{PLAYWRIGHT_FILE} in {name}"), &mut member, size)
}

fn playwright(file: &TextFile) -> Result<Vec<TraceEntry>, Problems> {
    let entry = |line: &str| {
        let event: Event = serde_json::from_str(line)?;
        let snapshot = event.snapshot.filter(|_| event.r#type == "resource-snapshot");
        snapshot.map(|raw| serde_json::from_str::<Entry>(raw.get())).transpose()
    };
    let mut entries = Vec::new();
    for (index, line) in file.text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty()) {
        let entry = entry(line).map_err(|error| {
            let message = format!("is not an event of a Playwright trace: {}", json::cause(&error));
            file.place().at_line(index + 1).problem(message)
        })?;
        entries.extend(entry.map(TraceEntry::from));
    }
    Ok(entries)
}

#[derive(Deserialize)]
struct Event<'a> {
    r#type: String,
    #[serde(borrow)]
    snapshot: Option<&'a RawValue>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `log`")]
struct Har {
    log: Log,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `entries`")]
struct Log {
    entries: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `request` and `response`")]
struct Entry {
    request: Request,
    response: Response,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object with `method` and `url`")]
struct Request {
    method: String,
    url: Text,
    headers: Option<Vec<Pair>>,
    post_data: Option<Body>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `status`")]
struct Response {
    #[serde(deserialize_with = "status")]
    status: i32,
    content: Option<Body>,
    cookies: Option<Vec<Pair>>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with `name` and `value`")]
struct Pair {
    name: Text,
    value: Option<Text>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object with `mimeType` and `text`")]
struct Body {
    mime_type: Option<String>,
    text: Option<Text>,
    /// Tiltyard's own mark on a body of which its log kept only the beginning.
    #[serde(default, rename = "_truncated")]
    truncated: bool,
}

impl From<Entry> for TraceEntry {
    fn from(Entry { request, response }: Entry) -> Self {
        // Most entries are such, and a whole run's traces are in memory at once.
        if is_static(&request.url.0) {
            let (method, url, status) = (request.method, request.url.0, response.status);
            return Self { method, url, status, ..Self::default() };
        }
        let text = |text: Option<Text>| text.map(|text| text.0).unwrap_or_default();
        let pairs = |pairs: Option<Vec<Pair>>| {
            pairs.into_iter().flatten().map(|pair| (pair.name.0, text(pair.value))).collect()
        };
        let body = |body: Body| TraceBody {
            mime_type: body.mime_type.unwrap_or_default(),
            text: text(body.text),
            truncated: body.truncated,
        };
        let is_parsed =
            |body: &TraceBody| PARSED_TYPES.iter().any(|it| body.mime_type.contains(it));
        Self {
            method: request.method,
            url: request.url.0,
            request_headers: pairs(request.headers),
            request_body: request.post_data.map(body),
            status: response.status,
            response_body: response.content.map(body).filter(is_parsed),
            response_cookies: pairs(response.cookies),
        }
    }
}

/// A data frame writes 200 as `200.0`.
fn status<'de, D: Deserializer<'de>>(deserializer: D) -> Result<i32, D::Error> {
    let status = whole_number(&Value::deserialize(deserializer)?);
    let status = status.and_then(|status| status.try_into().ok());
    status.ok_or_else(|| de::Error::custom("`status` is not a whole number"))
}

/// Browsers write half a surrogate pair where a body has one, which a `String` would refuse.
struct Text(String);

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(TextVisitor)
    }
}

struct TextVisitor;

impl de::Visitor<'_> for TextVisitor {
    type Value = Text;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Text, E> {
        Ok(Text(text.to_owned()))
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Text, E> {
        Ok(Text(String::from_utf8_lossy(bytes).into_owned()))
    }
}
