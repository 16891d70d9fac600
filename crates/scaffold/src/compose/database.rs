//! A MySQL, MariaDB or PostgreSQL service as the pack's `[database]`.

use super::{Compose, Service, Work};
use crate::plan::PlannedDatabase;

/// By the first word of an image's name.
const KINDS: [(&str, &str); 8] = [
    ("mysql", "mysql"),
    ("percona", "mysql"),
    ("mariadb", "mariadb"),
    ("postgres", "postgresql"),
    ("postgresql", "postgresql"),
    ("postgis", "postgresql"),
    ("pgvector", "postgresql"),
    ("timescaledb", "postgresql"),
];
const TOOLS: [&str; 6] = ["exporter", "backup", "client", "router", "meta", "workbench"];
const OTHER_STORES: [&str; 9] = [
    "redis",
    "valkey",
    "memcached",
    "mongo",
    "rabbitmq",
    "elasticsearch",
    "opensearch",
    "meilisearch",
    "minio",
];

impl Compose {
    /// The words of the image's name, or of the image that it is built on, and its tag.
    pub(super) fn product(&self, service: &Service) -> (Vec<String>, String) {
        let image = self.base_of_build(service).or(service.image.clone()).unwrap_or_default();
        let last = image.split('@').next().unwrap_or("").rsplit('/').next().unwrap_or("");
        let (name, tag) = last.split_once(':').unwrap_or((last, ""));
        (name.split(['-', '_']).map(str::to_lowercase).collect(), tag.to_owned())
    }

    pub(super) fn database_kind(&self, service: &Service) -> Option<&'static str> {
        let (words, _) = self.product(service);
        let is_tool = words.iter().any(|word| TOOLS.contains(&word.as_str()));
        let (_, kind) = KINDS.iter().find(|(name, _)| *name == words[0])?;
        (!is_tool && !self.is_awaited_to_end(service)).then_some(*kind)
    }

    /// A database of any sort, a cache or a queue.
    pub(super) fn is_store(&self, service: &Service) -> bool {
        let (words, _) = self.product(service);
        let is_other = OTHER_STORES.contains(&words[0].as_str()) && words.len() == 1;
        is_other || self.database_kind(service).is_some()
    }
}

impl Work<'_> {
    pub(super) fn database(&mut self) {
        let Some(kind) = self.compose.database_kind(self.service) else { return };
        let client = if kind == "postgresql" { self.psql() } else { self.mysql(kind) };
        // While it runs its init scripts it answers on its socket, which fools the usual checks.
        let over_tcp = match kind {
            "postgresql" => ["--host=127.0.0.1", "--command=SELECT 1"],
            _ => ["--host=127.0.0.1", "--execute=SELECT 1"],
        };
        let ready = client.iter().cloned().chain(over_tcp.map(String::from)).collect();
        if self.container.ready.replace((ready, Some(300))).is_some() {
            let remark = "`ready` asks over TCP, in place of the healthcheck, so that it also \
                          waits for the init scripts.";
            self.container.remarks.push(remark.into());
        }
        // Its files are in order only if it stops by itself.
        self.container.may_be_killed = false;
        self.container.stop_seconds = None;
        if self.plan.database.is_some() {
            return self.note("it is a second database, and only the first is `[database]`.");
        }
        let container = self.container.name.clone();
        self.plan.database = Some(PlannedDatabase { kind, container, client });
    }

    fn psql(&self) -> Vec<String> {
        let user = self.first_of(&["POSTGRES_USER", "POSTGRESQL_USERNAME", "POSTGRESQL_USER"]);
        let user = user.unwrap_or_else(|| "postgres".into());
        let name = self.first_of(&["POSTGRES_DB", "POSTGRESQL_DATABASE"]).unwrap_or(user.clone());
        let password = self.first_of(&["POSTGRES_PASSWORD", "POSTGRESQL_PASSWORD"]);
        let client = ["psql".into(), format!("--username={user}"), format!("--dbname={name}")];
        with_password("PGPASSWORD", password).chain(client).collect()
    }

    fn mysql(&mut self, kind: &str) -> Vec<String> {
        let setting =
            |name: &str| self.first_of(&[&format!("MARIADB_{name}"), &format!("MYSQL_{name}")]);
        let (user, password) = match (setting("ROOT_PASSWORD"), setting("USER")) {
            (None, Some(user)) => (user, setting("PASSWORD")),
            (password, _) => ("root".into(), password),
        };
        let name = setting("DATABASE");
        if name.is_none() {
            self.note("it names no database, so add `--database=NAME` to `client`.");
        }
        // The client got its own name in 10.4, and lost the old one in 11.
        let (_, tag) = self.compose.product(self.service);
        let version = Vec::from_iter(tag.split(['.', '-']).take(2));
        let is_old = matches!(version[..], ["5", ..] | ["10", "0" | "1" | "2" | "3"]);
        let program = if kind == "mariadb" && !is_old { "mariadb" } else { "mysql" };
        let client = [program.into(), format!("--user={user}")];
        let name = name.map(|name| format!("--database={name}"));
        with_password("MYSQL_PWD", password).chain(client).chain(name).collect()
    }

    fn first_of(&self, names: &[&str]) -> Option<String> {
        names.iter().find_map(|name| self.variable(name)).cloned()
    }
}

/// As a variable, since a client warns of a password among its arguments.
fn with_password(variable: &str, password: Option<String>) -> impl Iterator<Item = String> {
    password.map(|password| ["env".into(), format!("{variable}={password}")]).into_iter().flatten()
}
