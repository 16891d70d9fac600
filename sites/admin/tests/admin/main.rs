//! Drives the back office's router in process, and the shop's on the same data.

mod catalog;
mod crawl;
mod grids;
mod marketing;
mod orders;
mod staff;
mod world;
