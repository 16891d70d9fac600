//! What every built-in site is made with. A site knows its own tables and pages, and nothing of
//! attempts, tasks or browsers.

mod db;
mod site;

pub use db::Db;
pub use site::{BuiltinSite, SiteError};
