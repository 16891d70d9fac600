//! Drives the shop's router in process, as a browser would.

mod account;
mod browsing;
mod buying;
mod crawl;
mod hostile;
mod shopper;
mod world;
