//! A pack's `[login]`, from what a person did to log in.

mod confirm;
mod controls;
mod steps;

pub use self::{
    confirm::{Confirmation, Visit},
    controls::{Handle, Node, Page},
    steps::{Deed, LoginRecord, RecordedLogin},
};

/// A page's address as a pack writes it: a path under `address`, or else on its origin.
fn path_under(url: &str, address: &str) -> Option<String> {
    let origin = url::Url::parse(address).ok()?.origin().ascii_serialization();
    let under = |base: &str| {
        url.strip_prefix(base).filter(|rest| rest.is_empty() || rest.starts_with(['/', '?']))
    };
    let own = under(address).map(|path| if path.is_empty() { "/" } else { path }.to_owned());
    own.or_else(|| Some(format!("{{{{origin}}}}{}", under(&origin)?)))
}
