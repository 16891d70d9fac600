//! How a pack inspects its site's state: the database, the queries, and what refers to them.

use std::collections::BTreeMap;

use tiltyard_task::reading::{Field, Table};

use super::{Scope, command::STEP_SECONDS, statement, values};
use crate::{Database, DatabaseKind, Proof, Query, QuerySource};

pub(super) struct State {
    pub database: Option<Database>,
    pub queries: BTreeMap<String, Query>,
    pub fingerprint: Option<String>,
    pub proof: Option<Proof>,
}

const QUERY_SECONDS: u64 = 30;
const KINDS: [(&str, DatabaseKind); 4] = [
    ("mysql", DatabaseKind::Mysql),
    ("mariadb", DatabaseKind::Mysql),
    ("postgresql", DatabaseKind::Postgresql),
    ("sqlite", DatabaseKind::Sqlite),
];

/// What the pack says of its database, as far as a query's SQL depends on it.
#[derive(Clone, Copy)]
enum Dialect {
    Known(DatabaseKind),
    /// That has been noted already.
    Unreadable,
    NoDatabase,
}

impl Scope<'_> {
    pub(super) fn state(&self, pack: &Table, read_only: bool) -> State {
        let mut dialect = Dialect::NoDatabase;
        let database = pack.optional("database", |field| {
            dialect = Dialect::Unreadable;
            let table = field.table()?;
            let kind = table.required("kind", |kind| kind.choice("database", &KINDS));
            dialect = kind.map_or(dialect, Dialect::Known);
            self.database(kind, &table)
        });
        let (mut names, mut queries) = (Vec::new(), BTreeMap::new());
        for (name, field) in pack.optional("query", Field::table).iter().flat_map(Table::entries) {
            names.push(name);
            if !values::is_variable(&name.replace('-', "_")) {
                field.refuse::<()>("must have a name of letters, digits, `_` and `-`");
            }
            queries.extend(self.query(&field, dialect).map(|query| (name.to_owned(), query)));
        }
        let without_parameters = |field: &Field| {
            let name = values::reference(field, "query", &names)?;
            match queries.get(&name)?.parameters.first() {
                Some(first) => field.refuse(format!("cannot use `{name}`, which needs `{first}`")),
                None => Some(name),
            }
        };
        let fingerprint = pack.optional("fingerprint", |field| match read_only {
            true => field.refuse("is of no use in a pack that is `read_only`"),
            false => without_parameters(field),
        });
        let proof = pack.optional("proof", |field| {
            let table = field.table()?;
            let change = table.required("change", |run| self.command(run, self.web, STEP_SECONDS));
            let query = table.required("query", without_parameters);
            table.refuse_unknown_keys();
            Some(Proof { change: change?, query: query? })
        });
        State { database, queries, fingerprint, proof }
    }

    fn database(&self, kind: Option<DatabaseKind>, table: &Table) -> Option<Database> {
        // Options are added to it, which a text for the shell would swallow.
        let arguments = table.required("client", |client| match client.value.is_array() {
            true => self.arguments(client),
            false => client.must_be("a list, such as `[\"psql\", \"-U\", \"reader\"]`"),
        });
        let client = self.placed(arguments, table, self.web, QUERY_SECONDS);
        table.refuse_unknown_keys();
        Some(Database { kind: kind?, client: client? })
    }

    fn query(&self, field: &Field, dialect: Dialect) -> Option<Query> {
        let table = field.table()?;
        let query = match (table.one_of(&["sql", "run"])?, dialect) {
            (("sql", sql), Dialect::Known(kind)) => statement::read(&sql, kind),
            (("sql", _), Dialect::Unreadable) => None,
            (("sql", sql), Dialect::NoDatabase) => sql.refuse("needs a `[database]` to run on"),
            ((_, run), _) => {
                let parameters = table.optional("parameters", parameters).unwrap_or_default();
                let command = self.placed(self.arguments(&run), &table, self.web, QUERY_SECONDS);
                command.map(|command| Query { parameters, source: QuerySource::Run(command) })
            }
        };
        table.refuse_unknown_keys();
        query
    }
}

fn parameters(field: &Field) -> Option<Vec<String>> {
    let mut variables = Vec::new();
    field.list(|one| {
        let name = values::variable(one)?;
        values::unique(one, name.to_uppercase(), &mut variables).and(Some(name))
    })
}
