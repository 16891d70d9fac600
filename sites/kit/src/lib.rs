//! What every built-in site is made with. A site knows its own tables and pages, and nothing of
//! attempts, tasks or browsers.

mod assets;
mod avatar;
mod clock;
mod db;
mod dice;
mod field;
mod form;
mod image;
mod markdown;
mod markup;
mod money;
mod paging;
mod people;
mod routes;
mod session;
mod sign_in;
mod site;
mod sql;
mod suggestion;
mod text;
mod visit;

pub use assets::{Bundle, immutable};
pub use avatar::{avatar, identicon};
pub use clock::Moment;
pub use db::Db;
pub use dice::Dice;
pub use field::Field;
pub use form::Form;
pub use image::Image;
pub use markdown::{markdown, markdown_with};
pub use markup::Markup;
pub use money::Money;
pub use paging::Pager;
pub use people::{Person, Place, states};
pub use routes::{ErrorPage, Handler, ImageHandler, Routes};
pub use session::{Flash, Session, hash_password, open_session};
pub use sign_in::{ask_to_sign_in, log_in_as, sign_in_page, sign_out};
pub use site::{BuiltinSite, SiteError};
pub use sql::{Record, Sql, build_tables, like_pattern, like_prefix};
pub use suggestion::{Suggestion, suggestions};
pub use text::{count_of, excerpt, slug, thousands, url_part, words};
pub use visit::{PageError, PageRequest, Reply, Upload, Visit, local_url, redirect};
