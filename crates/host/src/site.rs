//! One site that tasks can name, of whichever kind.

use std::sync::{Arc, LazyLock};

use tiltyard_kit::BuiltinSite;
use tiltyard_pack::Pack;
use tower::{ServiceExt, service_fn};
use url::Url;

use crate::{HostError, Reset, Route, Upstream, gateway};

#[derive(Clone)]
pub(crate) struct Site {
    pub name: String,
    /// The base URL, with no trailing slash.
    pub address: String,
    pub route: Route,
    pub kind: Kind,
}

#[derive(Clone)]
pub(crate) enum Kind {
    Builtin(Arc<dyn BuiltinSite>),
    /// The pack of the same site says how to log in.
    Attached {
        pack: Option<Arc<Pack>>,
        reset: Option<Reset>,
    },
    /// One copy of a container site.
    Container {
        pack: Arc<Pack>,
        version: String,
    },
    /// It has no data, and is served anew for each attempt.
    Home(HomePages),
}

/// Makes the home site, given the name and address of each site that it should link to.
pub type HomePages = fn(Vec<(String, String)>) -> axum::Router;

impl Site {
    pub fn builtin(site: Arc<dyn BuiltinSite>) -> Result<Self, HostError> {
        let address = format!("http://{}", site.host());
        let origin = parse_address(site.name(), &address)?;
        // Routes are made ready here, once, and not again for each request.
        let upstream = Upstream::Router(site.router().with_state(()));
        let name = site.name().to_owned();
        Ok(Self { name, address, route: Route { origin, upstream }, kind: Kind::Builtin(site) })
    }

    pub fn home(name: &str, address: &str, pages: HomePages) -> Result<Self, HostError> {
        let origin = parse_address(name, address)?;
        let route = Route { origin, upstream: Upstream::Router(axum::Router::new()) };
        Ok(Self { name: name.into(), address: address.into(), route, kind: Kind::Home(pages) })
    }

    pub fn attached(
        name: String,
        address: &str,
        pack: Option<Arc<Pack>>,
        reset: Option<Reset>,
    ) -> Result<Self, HostError> {
        let address = address.trim().trim_end_matches('/').to_owned();
        let origin = parse_address(&name, &address)?;
        let host = origin.host_str().unwrap_or_default();
        // Browsers take any name under `localhost` for this machine, but not every system does.
        let host = if host.ends_with(".localhost") { "localhost" } else { host };
        let port = origin.port_or_known_default().unwrap_or_default();
        let route = Route { upstream: Upstream::Address(format!("{host}:{port}")), origin };
        Ok(Self { name, address, route, kind: Kind::Attached { pack, reset } })
    }

    /// Browsers see the pack's own address, whichever port the copy has.
    pub fn container(
        replica: &tiltyard_container::Replica,
        version: String,
    ) -> Result<Self, HostError> {
        let pack = replica.pack().clone();
        let (name, address) = (pack.site.clone(), pack.address.clone());
        let origin = parse_address(&name, &address)?;
        let route = Route { origin, upstream: Upstream::Address(replica.address().to_string()) };
        Ok(Self { name, address, route, kind: Kind::Container { pack, version } })
    }

    pub fn as_builtin(&self) -> Option<&Arc<dyn BuiltinSite>> {
        if let Kind::Builtin(site) = &self.kind { Some(site) } else { None }
    }

    pub fn is_home(&self) -> bool {
        matches!(self.kind, Kind::Home(_))
    }

    pub fn pack(&self) -> Option<&Arc<Pack>> {
        match &self.kind {
            Kind::Builtin(_) | Kind::Home(_) => None,
            Kind::Attached { pack, .. } => pack.as_ref(),
            Kind::Container { pack, .. } => Some(pack),
        }
    }

    pub async fn check_reachable(&self) -> Result<(), HostError> {
        let Upstream::Address(address) = &self.route.upstream else { return Ok(()) };
        gateway::connect(address).await.map(drop).map_err(|cause| HostError::Unreachable {
            site: self.name.clone(),
            address: self.address.clone(),
            cause: cause.to_string(),
        })
    }
}

/// Gives a home site among `sites` or `extras` its pages, which link to the others of `sites`.
pub(crate) fn furnish_home(sites: &mut [Site], extras: &mut [Site]) {
    let others = sites.iter().filter(|site| !site.is_home());
    let links: Vec<_> = others.map(|site| (site.name.clone(), site.address.clone())).collect();
    for site in sites.iter_mut().chain(extras) {
        if let Kind::Home(pages) = site.kind {
            let links = links.clone();
            // Most attempts never go there.
            let pages = Arc::new(LazyLock::new(move || pages(links)));
            let serve = service_fn(move |request: axum::extract::Request| {
                axum::Router::clone(&pages).oneshot(request)
            });
            site.route.upstream = Upstream::Router(axum::Router::new().fallback_service(serve));
        }
    }
}

fn parse_address(site: &str, address: &str) -> Result<Url, HostError> {
    let problem = match Url::parse(address) {
        // The address is stored with each attempt, so it is not repeated here either.
        Ok(url) if !url.username().is_empty() || url.password().is_some() => {
            "its address holds a user name or password. Leave them out".to_owned()
        }
        Ok(url) if matches!(url.scheme(), "http" | "https") => return Ok(url),
        _ => format!("`{address}` is not a web address. Write it like http://localhost:7770"),
    };
    Err(HostError::BadSite { site: site.to_owned(), problem })
}
