//! Taking credentials out of what is logged. Bodies may be cut off anywhere, so they are scanned
//! and not parsed; all else in them stays as it was sent.

mod json;
mod markup;

use std::{borrow::Cow, sync::LazyLock};

use hyper::HeaderMap;
use regex::Regex;

use self::{json::json, markup::markup};

pub(super) const MASK: &str = "REDACTED";

/// A name that holds one of these, whatever its case and punctuation, names a credential.
const SECRET_PARTS: [&str; 17] = [
    "password",
    "passwd",
    "passphrase",
    "passcode",
    "token",
    "secret",
    "apikey",
    "accesskey",
    "privatekey",
    "formkey",
    "authorization",
    "csrf",
    "xsrf",
    "sessionid",
    "sessid",
    "nonce",
    "cardnumber",
];

/// These count only as whole words, since `passenger` is no secret.
const SECRET_WORDS: [&str; 9] = ["pass", "pwd", "pw", "otp", "cvv", "cvc", "jwt", "sid", "retype"];

/// How far a URL in a URL in a URL is followed. What lies deeper is masked whole.
const NESTING: u8 = 4;

/// A cookie with one of these in its name is taken to keep a login.
const LOGIN_COOKIE_PARTS: [&str; 5] = ["sess", "auth", "remember", "login", "sign_in"];

/// How a text is searched for credentials.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    depth: u8,
    /// Values that stay, whatever their field is called.
    public: &'a [String],
}

/// The log spares nothing.
pub(super) const ALL: Scope = Scope::sparing(&[]);

impl<'a> Scope<'a> {
    pub const fn sparing(public: &'a [String]) -> Self {
        Self { depth: NESTING, public }
    }

    pub fn url(self, url: &str) -> String {
        nested_url(url, self)
    }

    pub fn header(self, name: &str, value: &str) -> String {
        match name {
            "cookie" => cookies(value, |_| false),
            "set-cookie" => match value.split_once(';') {
                Some((pair, attributes)) => format!("{};{attributes}", cookie(pair)),
                None => cookie(value),
            },
            "referer" | "location" | "content-location" | "refresh" => self.url(value),
            _ if is_secret(name) && !self.spares(value) => MASK.to_owned(),
            _ => value.to_owned(),
        }
    }

    /// Scripts often send JSON or a form under another type, so the text itself has the first say.
    pub fn body(self, content_type: &str, text: &str) -> String {
        let kind = content_type.to_ascii_lowercase();
        let start = text.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        if kind.starts_with("multipart/") {
            multipart(text, self)
        } else if start.starts_with(['{', '[']) {
            json(text, self)
        } else if kind.contains("urlencoded") {
            form(text, self)
        } else if start.starts_with('<') || kind.contains("html") {
            markup(text)
        } else {
            let lines = text.split('\n').map(|line| form(line, self));
            markup(&lines.collect::<Vec<_>>().join("\n"))
        }
    }

    fn spares(self, value: &str) -> bool {
        self.public.iter().any(|public| public.trim().eq_ignore_ascii_case(value.trim()))
    }

    fn deeper(self) -> Option<Self> {
        Some(Self { depth: self.depth.checked_sub(1)?, ..self })
    }
}

pub(super) fn headers(headers: &HeaderMap) -> Vec<(String, String)> {
    let pairs = headers.iter().map(|(name, value)| {
        (name.to_string(), ALL.header(name.as_str(), &String::from_utf8_lossy(value.as_bytes())))
    });
    pairs.collect()
}

/// A `Cookie` header in which only the cookies that `stays` names have their values.
pub(super) fn cookies(header: &str, stays: impl Fn(&str) -> bool) -> String {
    let pairs = header.split(';').map(|pair| match pair.split_once('=') {
        Some((name, _)) if stays(name.trim()) => pair.to_owned(),
        _ => cookie(pair),
    });
    pairs.collect::<Vec<_>>().join(";")
}

pub(super) fn is_secret_cookie(name: &str) -> bool {
    let lower = name.to_ascii_lowercase();
    is_secret(name) || LOGIN_COOKIE_PARTS.iter().any(|part| lower.contains(part))
}

fn is_secret(name: &str) -> bool {
    let mut words = String::with_capacity(name.len() + 4);
    let mut after_lower = false;
    for c in name.chars() {
        if !c.is_ascii_alphabetic() || (after_lower && c.is_ascii_uppercase()) {
            words.push(' ');
        }
        if c.is_ascii_alphabetic() {
            words.push(c.to_ascii_lowercase());
        }
        after_lower = c.is_ascii_lowercase();
    }
    static PARTS: LazyLock<Regex> = LazyLock::new(|| pattern(&SECRET_PARTS.join("|")));
    PARTS.is_match(&words.replace(' ', "")) || words.split(' ').any(|w| SECRET_WORDS.contains(&w))
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the patterns in this module are valid")
}

fn cookie(pair: &str) -> String {
    pair.split_once('=').map_or_else(|| MASK.to_owned(), |(name, _)| format!("{name}={MASK}"))
}

fn nested_url(url: &str, scope: Scope) -> String {
    let (base, rest) = url.split_at(url.find(['?', '#']).unwrap_or(url.len()));
    let mut clean = base.to_owned();
    if let Some(start) = base.find("://").map(|at| at + 3) {
        let authority =
            base[start..].split(|c: char| c == '/' || c.is_whitespace()).next().unwrap_or_default();
        if let Some(at) = authority.rfind('@') {
            clean.replace_range(start..=start + at, "");
        }
    }
    if let Some(parameters) = rest.get(1..) {
        clean.push_str(&rest[..1]);
        let parts: Vec<_> = parameters.splitn(2, '#').map(|part| form(part, scope)).collect();
        clean.push_str(&parts.join("#"));
    }
    clean
}

/// A field's value can itself be a URL or JSON.
fn nested<'a>(value: &'a str, scope: Scope) -> Cow<'a, str> {
    let is_json = value.starts_with(['{', '[']);
    match scope.deeper() {
        _ if !is_json && !value.contains(['?', '@']) => value.into(),
        _ if scope.spares(value) => value.into(),
        None => MASK.into(),
        Some(scope) if is_json => json(value, scope).into(),
        Some(_) if value.contains('<') => markup(value).into(),
        Some(scope) => nested_url(value, scope).into(),
    }
}

fn form(text: &str, scope: Scope) -> String {
    let fields: Vec<_> = text
        .split('&')
        .map(|raw| (raw, form_urlencoded::parse(raw.as_bytes()).next().unwrap_or_default()))
        .collect();
    let secrets = Secrets::among(fields.iter().map(|(_, (name, value))| (&**name, &**value)));
    let clean = fields.iter().map(|(raw, (name, value))| {
        let raw_name = raw.split('=').next().unwrap_or_default();
        let clean =
            if secrets.cover(name, value, scope) { MASK.into() } else { nested(value, scope) };
        if clean == *value {
            return (*raw).to_owned();
        }
        let encoded: String = form_urlencoded::byte_serialize(clean.as_bytes()).collect();
        format!("{raw_name}={encoded}")
    });
    clean.collect::<Vec<_>>().join("&")
}

/// The secret values of one form. A field that repeats one, such as `confirm`, is secret too.
struct Secrets<'a>(Vec<&'a str>);

impl<'a> Secrets<'a> {
    fn among(fields: impl Iterator<Item = (&'a str, &'a str)>) -> Self {
        // A short value, such as the 1 of `show_password=1`, would match innocent fields.
        let secret = fields.filter(|(name, value)| value.len() >= 4 && is_secret(name));
        Self(secret.map(|(_, value)| value).take(16).collect())
    }

    fn cover(&self, name: &str, value: &str, scope: Scope) -> bool {
        !value.is_empty() && (is_secret(name) || self.0.contains(&value)) && !scope.spares(value)
    }
}

fn multipart(text: &str, scope: Scope) -> String {
    static NAME: LazyLock<Regex> = LazyLock::new(|| pattern(r#"[; ]name="?([^"\r;]*)"#));
    let Some(first) = text.lines().find(|line| line.starts_with("--")) else {
        return String::new();
    };
    let delimiter = format!("\r\n{first}");
    let parts: Vec<_> = text
        .split(&delimiter)
        .map(|part| {
            let (head, value) =
                part.split_at(part.find("\r\n\r\n").map_or(part.len(), |at| at + 4));
            let name = NAME.captures(head).and_then(|found| found.get(1));
            (head, name.map_or("", |name| name.as_str()), value)
        })
        .collect();
    let secrets = Secrets::among(parts.iter().map(|&(_, name, value)| (name, value)));
    let clean = parts.iter().map(|&(head, name, value)| match value {
        _ if head.contains("filename=") => head.to_owned(),
        _ if secrets.cover(name, value, scope) => format!("{head}{MASK}"),
        _ => format!("{head}{}", nested(value, scope)),
    });
    clean.collect::<Vec<_>>().join(&delimiter)
}
