//! Drives the code host's router in process, as a browser would.

mod browsing;
mod people;
mod repository;
mod tickets;
mod world;
