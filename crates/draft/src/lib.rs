//! A template being written: its TOML, edited in place. It does no I/O.

mod document;
mod edit;
mod editor;
mod file_form;
mod keys;
mod layout;
mod lines;
mod name;
mod splice;
mod tree;
mod write;

pub use document::{Document, EditError, LARGEST_TEMPLATE_BYTES};
pub use edit::{Edit, PathPart};
pub use file_form::encoded_like;
pub use name::{check_name, suggested_name};
