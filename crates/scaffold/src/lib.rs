//! Drafts a pack from an image, a Compose file or a URL, makes its login from what a person did,
//! and edits packs in place. It does no I/O but files, and knows nothing of Docker or browsers.

mod compose;
mod edit;
mod image;
mod login;
mod plan;
mod ready;
mod secrecy;
mod write;

pub use compose::Compose;
pub use edit::{PackText, with_attached};
pub use image::ImageFacts;
pub use login::{Confirmation, Deed, Handle, LoginRecord, Node, Page, RecordedLogin, Visit};
pub use plan::{Content, Plan, PlannedContainer, Wishes};
pub use ready::ready_text;

fn pattern(source: &str) -> regex::Regex {
    regex::Regex::new(source).expect("the pattern is valid")
}
