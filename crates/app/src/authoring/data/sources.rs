//! Where a site's data is read: the fresh world, a take's copy, or a copy borrowed for a while.

use std::{
    collections::BTreeMap,
    sync::{Arc, Weak},
    time::{Duration, Instant},
};

use serde_json::{Map, Value};
use tiltyard_host::{Lease, Use};
use tiltyard_model::{QueryError, Rows, Task, WorldQuery};
use tiltyard_suggest::parameters::Data;
use tokio::{runtime::Handle, sync::Mutex};

use super::DataSite;
use crate::{
    App, AppError,
    authoring::{Take, drafts::DraftInstance},
    threads::blocking,
};

/// Handing a copy back may have it replaced, which must not happen for each page of rows.
const KEPT_FOR: Duration = Duration::from_secs(45);
/// For all the queries of one request. Each has its own limit too.
const TIME_LIMIT: Duration = Duration::from_secs(60);

/// Clean copies of container sites, by site.
#[derive(Default)]
pub(crate) struct Borrowed(Mutex<BTreeMap<String, Weak<Lease>>>);

/// Of a container site. The built-in sites are always read as they are fresh.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Freshness {
    Fresh,
    /// With what the author has done, if a take is running.
    Present,
}

enum Held {
    Take(Arc<Take>),
    Borrowed(Arc<Lease>),
}

impl Held {
    fn lease(&self) -> &Lease {
        match self {
            Self::Take(take) => take.lease(),
            Self::Borrowed(lease) => lease,
        }
    }
}

struct Container {
    held: Held,
    site: String,
    runtime: Handle,
}

impl WorldQuery for Container {
    fn query(&self, sql: &str, parameters: &Map<String, Value>) -> Result<Rows, QueryError> {
        self.runtime.block_on(self.held.lease().sql(&self.site, sql, parameters))
    }
}

struct Limited(Box<dyn WorldQuery>, Instant);

impl WorldQuery for Limited {
    fn query(&self, sql: &str, parameters: &Map<String, Value>) -> Result<Rows, QueryError> {
        if self.1.elapsed() > TIME_LIMIT {
            let seconds = TIME_LIMIT.as_secs();
            return Err(QueryError(format!(
                "reading the data took more than {seconds} s; query one table"
            )));
        }
        self.0.query(sql, parameters)
    }
}

impl App {
    pub(crate) async fn data_sites(&self, id: &str) -> Result<Vec<DataSite>, AppError> {
        let instance = self.draft_instance(id).await?;
        let sites = &instance.catalog.sites;
        let readable = instance.task.sites.iter().filter(|site| sites.has_database(site)).cloned();
        let (builtin, others): (Vec<_>, Vec<_>) =
            readable.partition(|site| sites.builtin_addresses().contains_key(site));
        let world = builtin.first().map(|name| DataSite {
            name: name.clone(),
            title: builtin.join(", "),
            is_builtin: true,
            limits: format!(
                "The fresh world of seed {}, read-only. A query may take 3 s and give 10,000 rows.",
                instance.seed
            ),
        });
        let container = |name: String| {
            let pack = sites.describing_pack(&name)?;
            let limits = format!(
                "The take's copy of the site or else a clean one, read-only. A query may take {} s \
                 and give 10,000 rows.",
                pack.database.as_ref()?.client.deadline.as_secs()
            );
            Some(DataSite { title: pack.title.clone(), name, is_builtin: false, limits })
        };
        Ok(world.into_iter().chain(others.into_iter().filter_map(container)).collect())
    }

    pub(crate) async fn with_data<T: Send + 'static>(
        &self,
        id: &str,
        site: &str,
        freshness: Freshness,
        work: impl FnOnce(&Data) -> Result<T, String> + Send + 'static,
    ) -> Result<T, AppError> {
        let instance = self.draft_instance(id).await?;
        let sites = &instance.catalog.sites;
        if !instance.task.sites.iter().any(|own| own == site) {
            return Err(AppError::NotFound(format!("`{site}` is not one of the draft's sites")));
        }
        if !sites.has_database(site) {
            return Err(AppError::Input(format!(
                "the data of `{site}` cannot be read: that needs a built-in site, or one that runs \
                 from a pack with a `[database]`"
            )));
        }
        let dialect =
            sites.describing_pack(site).and_then(|pack| Some(pack.database.as_ref()?.kind));
        let (tables, source): (_, Box<dyn WorldQuery>) = if dialect.is_some() {
            let take =
                self.take(id).filter(|take| freshness == Freshness::Present && take.is_running());
            let held = match take.filter(|take| take.lease().replica(site).is_some()) {
                Some(take) => Held::Take(take),
                None => Held::Borrowed(Box::pin(self.borrow(&instance, site)).await?),
            };
            let tables = held.lease().tables(site).await;
            let tables = tables.map_err(|error| AppError::Unavailable(error.to_string()))?;
            (tables, Box::new(Container { held, site: site.into(), runtime: Handle::current() }))
        } else {
            let world = sites.world(instance.seed).await?;
            (world.tables()?, Box::new(world.copy()?))
        };
        let source = Limited(source, Instant::now());
        blocking(move || work(&Data { tables: &tables, dialect, source: &source }))
            .await?
            .map_err(AppError::Input)
    }

    async fn borrow(&self, instance: &DraftInstance, site: &str) -> Result<Arc<Lease>, AppError> {
        let mut borrowed = self.authoring.borrowed.0.lock().await;
        let lease = match borrowed.get(site).and_then(Weak::upgrade) {
            Some(lease) => lease,
            None => {
                let (sites, logins, checks) = (vec![site.to_owned()], Vec::new(), Vec::new());
                let task = Arc::new(Task { sites, logins, checks, ..Task::clone(&instance.task) });
                self.require_sites(&instance.catalog, &task).await?;
                let lease = instance.catalog.sites.lease(&task, instance.seed).await?;
                lease.note_use(Use { wrote: false, unfinished: false });
                Arc::new(lease)
            }
        };
        borrowed.insert(site.to_owned(), Arc::downgrade(&lease));
        let (kept, closing) = (lease.clone(), self.closing.clone());
        tokio::spawn(async move {
            closing.run_until_cancelled(tokio::time::sleep(KEPT_FOR)).await;
            drop(kept);
        });
        Ok(lease)
    }
}
