//! One site that tasks can name, of whichever kind.

use std::sync::Arc;

use tiltyard_kit::BuiltinSite;
use url::Url;

use crate::{HostError, Route, Upstream, gateway};

#[derive(Clone)]
pub(crate) struct Site {
    pub name: String,
    /// The base URL, with no trailing slash.
    pub address: String,
    pub route: Route,
    /// Absent for an attached site.
    pub builtin: Option<Arc<dyn BuiltinSite>>,
}

impl Site {
    pub fn builtin(site: Arc<dyn BuiltinSite>) -> Result<Self, HostError> {
        let address = format!("http://{}", site.host());
        let origin = parse_address(site.name(), &address)?;
        // Routes are made ready here, once, and not again for each request.
        let upstream = Upstream::Router(site.router().with_state(()));
        let name = site.name().to_owned();
        Ok(Self { name, address, route: Route { origin, upstream }, builtin: Some(site) })
    }

    pub fn attached(name: String, address: &str) -> Result<Self, HostError> {
        let address = address.trim().trim_end_matches('/').to_owned();
        let origin = parse_address(&name, &address)?;
        let host = origin.host_str().unwrap_or_default();
        let port = origin.port_or_known_default().unwrap_or_default();
        let upstream = Upstream::Address(format!("{host}:{port}"));
        Ok(Self { name, address, route: Route { origin, upstream }, builtin: None })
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
