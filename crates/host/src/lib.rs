//! Leases on sites, and the gateway in front of them. Nothing here knows of browsers or scoring.

mod error;
mod gateway;
mod lease;
mod login;
mod site;
mod sites;
mod world;

pub use error::HostError;
pub use gateway::{Gateway, Route, Upstream};
pub use lease::Lease;
pub use login::{Access, Control, LoginForm};
pub use sites::Sites;
pub use world::{World, WorldCopy};
