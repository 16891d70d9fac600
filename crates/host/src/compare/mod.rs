//! Compares a container site's database with what it was when the attempt began.

mod mirror;
mod words;

use std::{
    collections::BTreeMap,
    sync::{Arc, LazyLock},
};

use futures_util::future::join_all;
use parking_lot::Mutex;
use tiltyard_container::{Contents, Replica};
use tiltyard_data::{DataChanges, DataTable};
use tiltyard_model::{Ask, QueryError, SideEffect};
use tiltyard_pack::{Comparison, Pack};
use tokio::sync::OnceCell;

use self::mirror::Mirror;
use crate::{
    HostError, Lease,
    world::{Rule, effects, side_effects},
};

/// By the pack's name.
#[derive(Default)]
pub(crate) struct Comparers(Mutex<BTreeMap<String, Arc<Comparer>>>);

type Reading = Box<dyn FnOnce() -> Result<Comparison, QueryError> + Send>;

/// What the attempts on one pack share.
struct Comparer {
    comparison: LazyLock<Result<Comparison, QueryError>, Reading>,
    /// Clean copies are nearly alike, so the next baseline fetches few rows or none.
    last_baseline: Mutex<Option<Arc<Contents>>>,
}

/// A lease's part in it.
#[derive(Default)]
pub(crate) struct Baselines {
    comparers: Arc<Comparers>,
    by_site: OnceCell<BTreeMap<String, Result<Arc<Contents>, QueryError>>>,
}

impl Comparers {
    /// A user's packs are read now, since a run keeps the packs that it began with.
    pub fn of(packs: &[Arc<Pack>]) -> Arc<Self> {
        let all = Self::default();
        for pack in packs.iter().filter(|pack| pack.database.is_some() && pack.path.is_some()) {
            LazyLock::force(&all.get(pack).comparison);
        }
        all.into()
    }

    pub fn baselines(self: &Arc<Self>) -> Baselines {
        Baselines { comparers: self.clone(), by_site: OnceCell::new() }
    }

    /// Whether the pack says how its database is to be compared.
    pub fn is_declared(&self, pack: &Arc<Pack>) -> bool {
        pack.database.is_some() && self.get(pack).comparison().is_ok_and(|it| it.is_declared)
    }

    /// Those of the pack's rules, and the usual ones of its tables once an attempt has seen them.
    pub fn effect_names(&self, pack: &Arc<Pack>) -> Vec<String> {
        let comparer = self.get(pack);
        let rules = comparer.comparison.iter().flat_map(|comparison| &comparison.rules);
        let named = rules.filter_map(|rule| Rule::new(&pack.site, rule.clone()).full_name());
        let seen = comparer.last_baseline.lock().clone();
        let tables = seen.iter().flat_map(|seen| seen.tables().iter()).filter(|it| !it.is_noise);
        named.chain(tables.flat_map(|table| words::usual_names(&pack.site, table))).collect()
    }

    fn get(&self, pack: &Arc<Pack>) -> Arc<Comparer> {
        let new = || {
            let pack = pack.clone();
            let read = move || pack.comparison().map_err(|cause| QueryError(cause.to_string()));
            let comparison = LazyLock::new(Box::new(read) as Reading);
            Arc::new(Comparer { comparison, last_baseline: Mutex::default() })
        };
        self.0.lock().entry(pack.name.clone()).or_insert_with(new).clone()
    }
}

impl Comparer {
    fn comparison(&self) -> Result<&Comparison, QueryError> {
        self.comparison.as_ref().map_err(Clone::clone)
    }

    async fn baseline(&self, replica: &Replica) -> Result<Arc<Contents>, QueryError> {
        let last = self.last_baseline.lock().clone();
        let now = Arc::new(replica.contents(self.comparison()?, last.as_deref()).await?);
        *self.last_baseline.lock() = Some(now.clone());
        Ok(now)
    }
}

impl Lease {
    /// Its container sites that name their database, and that a browser can change.
    pub fn compared_sites(&self) -> Vec<String> {
        let is_compared = |name: &String| {
            self.replica(name)
                .is_some_and(|it| it.pack().database.is_some() && !it.pack().read_only)
        };
        self.sites.iter().map(|site| site.name.clone()).filter(is_compared).collect()
    }

    /// Notes what they hold now. Later calls do nothing. A failure is told when changes are asked for.
    pub async fn begin_comparing(&self) {
        let baseline = async |site: String| {
            let contents = match self.comparer(&site) {
                Ok((comparer, replica)) => comparer.baseline(&replica).await,
                Err(error) => Err(error),
            };
            (site, contents)
        };
        let all = async || {
            let mut each = Vec::new();
            for site in self.compared_sites() {
                each.push(baseline(site));
            }
            join_all(each).await.into_iter().collect()
        };
        self.baselines.by_site.get_or_init(all).await;
    }

    /// Of a built-in site, all of the world's.
    pub async fn tables(&self, site: &str) -> Result<Arc<[DataTable]>, QueryError> {
        if let Some(world) = self.original_world(site) {
            return world.tables().map_err(|error| QueryError(error.to_string()));
        }
        let (comparer, replica) = self.comparer(site)?;
        match self.baseline(site) {
            Ok(contents) => Ok(contents.tables().clone()),
            Err(_) => replica.tables_for(comparer.comparison()?).await,
        }
    }

    /// What differs in a container site's database since [`Self::begin_comparing`].
    pub async fn data_changes(&self, site: &str) -> Result<DataChanges, QueryError> {
        let (before, (comparer, replica)) = (self.baseline(site)?, self.comparer(site)?);
        let after = Arc::new(replica.contents(comparer.comparison()?, Some(&before)).await?);
        let pack = replica.pack().clone();
        let describe = move || changes(&pack, comparer.comparison()?, before, after);
        let described = tokio::task::spawn_blocking(describe).await;
        described.map_err(|panic| QueryError(panic.to_string()))?
    }

    /// What its container sites have had done to them besides `asks`. An empty list is only ever
    /// given for a comparison that was whole.
    pub async fn side_effects(&self, asks: &[Ask]) -> Result<Vec<SideEffect>, String> {
        let (mut found, mut gaps) = (Vec::new(), Vec::new());
        let begun = self.baselines.by_site.get().ok_or("the sites were not compared")?;
        for site in begun.keys() {
            let changes = self.data_changes(site).await.map_err(|error| error.0)?;
            found.extend(changes.effects);
            gaps.extend(changes.uncompared);
        }
        let found = side_effects(found, asks);
        if gaps.is_empty() { Ok(found) } else { Err(words::too_large(&gaps, &found)) }
    }

    fn comparer(&self, site: &str) -> Result<(Arc<Comparer>, Arc<Replica>), QueryError> {
        let replica = self.replica(site).ok_or_else(|| self.cannot_query(site))?;
        Ok((self.baselines.comparers.get(replica.pack()), replica))
    }

    fn baseline(&self, site: &str) -> Result<Arc<Contents>, QueryError> {
        let found = self.baselines.by_site.get().and_then(|all| all.get(site)).cloned();
        found
            .ok_or_else(|| QueryError(format!("the database of `{site}` is not being compared")))?
    }
}

fn changes(
    pack: &Pack,
    comparison: &Comparison,
    before: Arc<Contents>,
    after: Arc<Contents>,
) -> Result<DataChanges, QueryError> {
    let (difference, tables) = (after.since(&before), after.tables().clone());
    let rules = comparison.rules.iter().map(|rule| Rule::new(&pack.site, rule.clone()));
    let rules: Vec<_> = rules.collect();
    let describe = || {
        // These two share one deadline, which those that are handed on do not have.
        let [before, after] = [&before, &after].map(|it| Mirror::for_rules(it.clone()));
        let found = effects::effects(&Vec::from_iter(&rules), difference.rows.clone(), &after)?;
        let each = found.iter().map(|effect| {
            let usual = words::usual(&pack.site, &tables, effect);
            effect.describe([&after, &before], Some(usual))
        });
        each.collect::<Result<_, HostError>>()
    };
    let effects = describe().map_err(|error| match error {
        HostError::World(cause) => QueryError(cause),
        other => QueryError(other.to_string()),
    })?;
    Ok(DataChanges {
        dialect: pack.database.as_ref().map(|database| database.kind),
        tables,
        rows: difference.rows,
        effects,
        uncompared: difference.uncompared,
        before: Arc::new(Mirror::of(before)),
        after: Arc::new(Mirror::of(after)),
    })
}
