//! One list for every kind of record, with a search, filters, sorting, page sizes and bulk actions.
//! A [`Grid`] only describes it.

mod bulk;
mod filter;
mod page;
mod table;

pub use bulk::{Ask, Bulk};
pub use filter::{as_typed, tidy_date};
pub use table::{Column, Kind, Table};

use tiltyard_kit::{Reply, Visit};

pub struct Grid {
    pub title: &'static str,
    /// One record, such as `order`.
    pub noun: &'static str,
    /// A table, view or subquery with an `id` and each column's key.
    pub source: &'static str,
    pub columns: &'static [Column],
    /// The expression that the search box looks through, and how the box describes it.
    pub searched: (&'static str, &'static str),
    /// A column's key, after a `-` if it descends.
    pub sort: &'static str,
    pub actions: &'static [Bulk],
    /// Whether `new` under the grid's address adds a record.
    pub can_add: bool,
}

impl Grid {
    /// Shows the list, or receives a bulk action on it.
    pub fn serve(&'static self, visit: &Visit) -> Reply {
        if visit.request.is_post { bulk::apply(self, visit) } else { page::show(self, visit) }
    }
}
