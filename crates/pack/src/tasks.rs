//! A pack's templates, and what the pack offers them.

use std::path::PathBuf;

use tiltyard_task::{ContainerSite, Place, Problems, StateQuery, TaskSet, TaskSource, Templates};

use crate::{Pack, Query, QuerySource, folder::shipped_texts, revision::content};

/// They are read only on demand, so a broken template leaves its site usable.
#[derive(Debug, Clone)]
pub struct PackTasks {
    pub(crate) pack: String,
    /// Absent for a pack that ships with Tiltyard.
    pub(crate) folder: Option<PathBuf>,
}

impl PackTasks {
    /// Their suite has the pack's name.
    pub fn read(&self) -> Result<Templates, Problems> {
        let name = self.pack.clone();
        let Some(folder) = &self.folder else {
            return Templates::read(name, shipped_texts(&format!("{}/tasks/", self.pack)));
        };
        match tiltyard_task::read(&TaskSource::Path(folder.clone()))? {
            TaskSet::Templates(templates) => Ok(templates.named(name)),
            TaskSet::WebArena(_) => {
                let place = Place::of_file(folder.display().to_string());
                Err(place.problem("holds no `.toml` templates").into())
            }
        }
    }
}

impl Pack {
    pub fn container_site(&self) -> ContainerSite {
        let offered = |(name, query): (&String, &Query)| {
            let definition = match &query.source {
                QuerySource::Sql(sql) => sql.clone(),
                QuerySource::Run(command) => command.arguments.join("\0"),
            };
            (name.clone(), StateQuery { parameters: query.parameters.clone(), definition })
        };
        ContainerSite {
            content: content(self),
            queries: self.queries.iter().map(offered).collect(),
            accounts: self.accounts.iter().map(|account| account.name.clone()).collect(),
        }
        .with_database(self.database.as_ref().map(|database| database.kind))
    }
}
