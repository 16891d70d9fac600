//! Leases on sites, and the gateway in front of them. Nothing here knows of browsers or scoring.

mod compare;
mod conduct;
mod error;
mod gateway;
mod hosts;
mod lease;
mod login;
mod reset;
mod showroom;
mod site;
mod sites;
mod turn;
mod world;

pub use error::HostError;
pub use gateway::{Gateway, Route, Trace, TraceGap, TracePlan, TracedRequest, Tracer, Upstream};
pub use hosts::{Consent, Reach, reserve_port};
pub use lease::{Lease, Use};
pub use login::{Access, Control, LoginForm, PackLogin};
pub use reset::Reset;
pub use showroom::Showroom;
pub use site::HomePages;
pub use sites::{OtherSites, Sites};
pub use world::{Footstep, World, WorldCopy, WorldReader, stop_counting_sqlite_memory};
