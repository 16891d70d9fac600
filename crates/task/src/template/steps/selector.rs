//! The keys by which a step finds its element.

use tiltyard_model::Selector;

use super::{Parser, roles};
use crate::fields::{Field, Table};

impl Parser<'_> {
    pub(super) fn selector_table(&mut self, field: &Field) -> Option<Selector> {
        let table = field.table()?;
        let selector = self.selector(table.get("role").as_ref(), &table);
        table.refuse_unknown_keys();
        Some(selector)
    }

    pub(super) fn selector(&mut self, role: Option<&Field>, table: &Table) -> Selector {
        let mut other = |key| table.optional(key, |other| self.selector_table(other)).map(Box::new);
        let (within, after, before) = (other("in"), other("after"), other("before"));
        let role = role.and_then(|field| {
            field.filled_text().inspect(|role| roles::warn_if_unknown(role, &field.place()))
        });
        Selector {
            role: role.filter(|role| role != "*"),
            name: table.optional("name", |name| self.text(name)),
            contains: table.optional("contains", |part| self.text(part)),
            matches: table.optional("matches", |regex| self.regex(regex)),
            has: table.several("has", |words| self.text(words)),
            lacks: table.several("lacks", |words| self.text(words)),
            nth: table.optional("nth", |nth| match nth.whole(-9999..=9999)? {
                0 => nth.refuse("counts from 1, or back from -1"),
                other => Some(other),
            }),
            within,
            after,
            before,
        }
    }
}
