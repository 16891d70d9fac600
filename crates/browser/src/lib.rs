//! Acts on and observes pages, through any backend. A [`Driver`] offers the few primitives that a
//! backend must have; everything above them is written once.

pub mod action;
mod chromium;
mod door;
pub mod driver;
mod error;
mod json;
mod session;
mod tree;

pub use action::Action;
pub use chromium::{Chromium, GuestChromium};
pub use door::Door;
pub use driver::{Browser, Driver};
pub use error::BrowserError;
pub use session::{
    Acted, ActionError, Cue, Deed, DomNode, Guests, Inferred, Pass, PassageLine, Picked,
    PickedSort, Recorded, Session, SessionSpec, Shortcut, Target, View, can_upload,
    complete_address,
};
pub use tree::render_tree;
