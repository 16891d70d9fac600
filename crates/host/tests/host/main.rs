//! Drives the gateway over real sockets, against small sites and servers made here.

mod conduct;
mod confinement;
mod forwarding;
mod hosts;
mod leases;
mod log;
mod notes;
mod resets;
mod support;
mod trace;
mod traffic;
mod world;
