//! What every built-in site is made with. A site knows its own tables and pages, and nothing of
//! attempts, tasks or browsers.

mod assets;
mod clock;
mod db;
mod dice;
mod field;
mod form;
mod money;
mod paging;
mod people;
mod routes;
mod session;
mod site;
mod sql;
mod text;
mod visit;

pub use assets::{Bundle, immutable};
pub use clock::Moment;
pub use db::Db;
pub use dice::Dice;
pub use field::Field;
pub use form::Form;
pub use money::Money;
pub use paging::Pager;
pub use people::{Person, Place, states};
pub use routes::{ErrorPage, Handler, Routes};
pub use session::{Flash, Session, hash_password, open_session};
pub use site::{BuiltinSite, SiteError};
pub use sql::{Record, Sql, build_tables};
pub use text::{count_of, slug, words};
pub use visit::{PageError, PageRequest, Reply, Upload, Visit, local_url, redirect};
