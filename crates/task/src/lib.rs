//! Reads tasks, templates and suites. It does no I/O but reading files, and judges nothing.

mod answers;
mod fields;
mod file;
mod geolocation;
mod hash;
mod json;
mod outline;
mod problem;
mod saved;
mod select;
pub mod slots;
mod source;
mod template;
mod toml_slips;
mod toml_tree;
pub mod verified;
mod webarena;
pub mod written;

pub use answers::{AnswerLine, read_answers};
pub use problem::{Place, Problem, Problems, did_you_mean, with_warnings};
pub use saved::{SavedAnswer, read_chosen_answers, read_saved_answers};
pub use select::Selection;
pub use source::{TaskSet, TaskSource, read, read_with, template_paths};
pub use template::{
    ContainerSite, Ground, RoughTemplate, Sketch, Sketches, StateQuery, Templates, sql_hint,
};
pub use webarena::{WEBARENA_SITES, WebArenaSite, WebArenaTasks};

/// For readers of other formats, so that their files are decoded and their problems told alike.
pub mod reading {
    pub use crate::fields::{Field, Reader, Table};
    pub use crate::file::TextFile;
    pub use crate::outline::Outline;
    pub use crate::toml_tree::parse as parse_toml;
}
