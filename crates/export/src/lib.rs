//! What other tools read: tasks in WebArena's format, and the JSON Schemas of templates and packs.
//! It does no I/O.

mod file;
mod report;
mod webarena;

pub use file::unchanged;
pub use report::{Difference, Export, How, TaskReport};
pub use webarena::{Candidate, Origin, translate};

pub const TEMPLATE_SCHEMA: &str = include_str!("../../../schemas/template.schema.json");
pub const PACK_SCHEMA: &str = include_str!("../../../schemas/pack.schema.json");
