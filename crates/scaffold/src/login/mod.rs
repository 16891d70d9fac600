//! A pack's `[login]`, from what a person did to log in.

mod confirm;
mod controls;
mod steps;

pub use self::{
    confirm::{Confirmation, Visit},
    controls::{Handle, Node, Page},
    steps::{Deed, LoginRecord, RecordedLogin},
};
use crate::secrecy::is_secret_name;

/// Longer values are tokens, as a rule.
const LONGEST_STEADY_VALUE: usize = 32;

/// The address without a query or a fragment that holds the password, or a token that works once.
fn steady(url: &str, password: &str) -> String {
    let is_steady = |part: &&str| {
        url::form_urlencoded::parse(part.as_bytes()).all(|(name, value)| {
            let is_token = is_secret_name(&name) || ["code", "state", "nonce"].contains(&&*name);
            let is_route = value.is_empty() && !name.contains('?');
            let is_long = value.len() > LONGEST_STEADY_VALUE;
            !name.contains(password)
                && !value.contains(password)
                && (is_route || !is_token && !is_long)
        })
    };
    let (rest, fragment) = url.split_once('#').map_or((url, None), |(a, b)| (a, Some(b)));
    let (path, query) = rest.split_once('?').map_or((rest, None), |(a, b)| (a, Some(b)));
    let kept =
        |sign, part: Option<&str>| part.filter(is_steady).map(|part| format!("{sign}{part}"));
    [Some(path.to_owned()), kept('?', query), kept('#', fragment)].into_iter().flatten().collect()
}

/// A page's address as a pack writes it: a path under `address`, or else on its origin.
fn path_under(url: &str, address: &str) -> Option<String> {
    let origin = url::Url::parse(address).ok()?.origin().ascii_serialization();
    let under = |base: &str| {
        url.strip_prefix(base).filter(|rest| rest.is_empty() || rest.starts_with(['/', '?']))
    };
    let own = under(address).map(|path| if path.is_empty() { "/" } else { path }.to_owned());
    own.or_else(|| Some(format!("{{{{origin}}}}{}", under(&origin)?)))
}
