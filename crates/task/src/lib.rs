//! Reads tasks, templates and suites. It does no I/O but reading files, and judges nothing.

mod answers;
mod fields;
mod file;
mod hash;
mod json;
mod problem;
mod select;
pub mod slots;
mod source;
mod template;
mod webarena;

pub use answers::{AnswerLine, read_answers};
pub use problem::{Place, Problem, Problems, did_you_mean};
pub use select::Selection;
pub use source::{TaskSet, TaskSource, read};
pub use template::Templates;
pub use webarena::{WEBARENA_SITES, WebArenaSite, WebArenaTasks};
