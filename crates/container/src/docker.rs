//! The connection to the engine.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use bollard::{API_DEFAULT_VERSION, errors::Error as ApiError};
use url::{Host, Url};

use crate::{ContainerError, error::explain, lifecycle::Claim};

pub(crate) const SCOPE_LABEL: &str = "tiltyard.scope";
pub(crate) const PACK_LABEL: &str = "tiltyard.pack";

const USUAL_SOCKET: &str = "/var/run/docker.sock";
const GREETING_DEADLINE: Duration = Duration::from_secs(15);
const CALL_SECONDS: u64 = 120;
const LONG_CALL_DEADLINE: Duration = Duration::from_secs(7 * 24 * 3600);

#[derive(Debug, Clone)]
pub struct DockerOptions {
    /// As in `DOCKER_HOST`. The usual socket if absent.
    pub host: Option<String>,
    /// Tiltyards in different scopes share an engine and see nothing of each other.
    pub scope: String,
    /// Where images' archives and other large files are kept.
    pub downloads: PathBuf,
}

/// Clones share one connection, and one claim on what they start.
#[derive(Clone)]
pub struct Docker {
    /// Its calls fail unless their answer begins within two minutes.
    pub(crate) api: bollard::Docker,
    pub(crate) options: DockerOptions,
    /// As in `DOCKER_HOST`.
    pub(crate) address: String,
    pub(crate) claim: Arc<Claim>,
    version: String,
}

impl DockerOptions {
    /// From `DOCKER_HOST` and `TILTYARD_DOCKER_SCOPE`.
    pub fn from_environment(downloads: PathBuf) -> Self {
        let set = |name| std::env::var(name).ok().filter(|value| !value.trim().is_empty());
        let scope = set("TILTYARD_DOCKER_SCOPE").unwrap_or_else(|| "default".into());
        Self { host: set("DOCKER_HOST"), scope, downloads }
    }
}

impl Docker {
    /// Quick, and changes nothing.
    pub async fn connect(options: DockerOptions) -> Result<Self, ContainerError> {
        let addresses = match &options.host {
            Some(host) => vec![local_address(host.trim())?],
            None => usual_addresses(),
        };
        let mut failures = Vec::new();
        for address in addresses {
            match greet(&address).await {
                Ok((api, version)) => {
                    let claim = Arc::new(Claim::new(&address, &options.scope));
                    return Ok(Self { api, options, address, claim, version });
                }
                Err(failure) => failures.push(failure),
            }
        }
        // An engine that is there says more than a socket that is not.
        let there = failures.iter().position(|one| !matches!(one, ContainerError::NoEngine { .. }));
        Err(failures.swap_remove(there.unwrap_or(0)))
    }

    /// The engine's version and address, for people.
    pub fn describe(&self) -> String {
        format!("Docker {} at {}", self.version, self.address)
    }

    /// For calls whose length grows with the data, such as a load or a commit.
    pub(crate) fn patient(&self) -> bollard::Docker {
        self.api.clone().with_timeout(LONG_CALL_DEADLINE)
    }

    /// For everything that Tiltyard creates for `pack`.
    pub(crate) fn labels(&self, pack: &str) -> HashMap<String, String> {
        [(SCOPE_LABEL, self.options.scope.as_str()), (PACK_LABEL, pack)]
            .map(|(key, value)| (key.to_owned(), value.to_owned()))
            .into()
    }
}

/// The system's engine, then a rootless one, then Docker Desktop's on Linux and on macOS.
fn usual_addresses() -> Vec<String> {
    let user = rustix::process::getuid().as_raw();
    let runtime = dirs::runtime_dir().unwrap_or_else(|| format!("/run/user/{user}").into());
    let mut sockets = vec![USUAL_SOCKET.into(), runtime.join("docker.sock")];
    if let Some(home) = dirs::home_dir() {
        let desktop = [".docker/desktop/docker.sock", ".docker/run/docker.sock"];
        sockets.extend(desktop.map(|socket| home.join(socket)));
    }
    sockets.iter().map(|socket| format!("unix://{}", socket.display())).collect()
}

/// Decided from the text alone, so that another machine is never contacted.
fn local_address(host: &str) -> Result<String, ContainerError> {
    if host.strip_prefix("unix://").is_some_and(|path| !path.is_empty()) {
        return Ok(host.to_owned());
    }
    let unusable = || ContainerError::UnusableHost { host: without_credentials(host) };
    let (scheme, rest) = host.split_once("://").unwrap_or(("tcp", host));
    if !["tcp", "http", "https", "ssh"].contains(&scheme) || rest.starts_with('/') {
        return Err(unusable());
    }
    // Only a scheme that `Url` knows has its host read as an IP address.
    let url = Url::parse(&format!("http://{rest}")).map_err(|_| unusable())?;
    let machine = url.host().ok_or_else(unusable)?;
    let local = match machine {
        Host::Domain(name) => name == "localhost",
        Host::Ipv4(ip) => ip.is_loopback() || ip.is_unspecified(),
        Host::Ipv6(ip) => ip.is_loopback() || ip.is_unspecified(),
    };
    if !local {
        return Err(ContainerError::RemoteEngine { host: machine.to_string() });
    }
    if !["tcp", "http"].contains(&scheme) {
        return Err(unusable());
    }
    let unwritten = if rest.trim_end_matches('/').ends_with(":80") { 80 } else { 2375 };
    Ok(format!("tcp://{machine}:{}", url.port().unwrap_or(unwritten)))
}

fn without_credentials(host: &str) -> String {
    match (host.split_once("://"), host.rsplit_once('@')) {
        (Some((scheme, _)), Some((_, rest))) => format!("{scheme}://{rest}"),
        (None, Some((_, rest))) => rest.to_owned(),
        (_, None) => host.to_owned(),
    }
}

/// A client that speaks the newest API that both sides know, and the engine's version.
async fn greet(address: &str) -> Result<(bollard::Docker, String), ContainerError> {
    let greeting = async {
        let api = match address.strip_prefix("unix://") {
            Some(_) => bollard::Docker::connect_with_unix,
            None => bollard::Docker::connect_with_http,
        }(address, CALL_SECONDS, API_DEFAULT_VERSION)?;
        let api = api.negotiate_version().await?;
        let version = api.version().await?.version.unwrap_or_default();
        Ok((with_version_in_paths(api), version))
    };
    let greeted = tokio::time::timeout(GREETING_DEADLINE, greeting).await;
    greeted.unwrap_or(Err(ApiError::RequestTimeoutError)).map_err(|error| {
        let no_engine = |cause| ContainerError::NoEngine { address: address.into(), cause };
        match explain(address, "connect", error) {
            ContainerError::NoEngine { .. } if is_out_of_reach(address) => {
                ContainerError::NoPermission { address: address.into() }
            }
            ContainerError::Refused { .. } | ContainerError::Failed(_) => {
                no_engine("what listens there does not speak Docker's API".into())
            }
            other => other,
        }
    })
}

/// bollard takes a socket in a folder that is closed to this user for one that is not there.
fn is_out_of_reach(address: &str) -> bool {
    let found = address.strip_prefix("unix://").map(|path| Path::new(path).try_exists());
    matches!(found, Some(Err(error)) if error.kind() == std::io::ErrorKind::PermissionDenied)
}

/// bollard leaves the version out, so a newer engine would answer in a form that it cannot read.
fn with_version_in_paths(api: bollard::Docker) -> bollard::Docker {
    let version = api.client_version();
    let prefix = format!("/v{}.{}", version.major_version, version.minor_version);
    api.with_request_modifier(move |mut request| {
        let uri = request.uri();
        if let (Some(scheme), Some(authority), Some(path)) =
            (uri.scheme(), uri.authority(), uri.path_and_query())
            && !path.as_str().starts_with(&prefix)
            && let Ok(versioned) = format!("{scheme}://{authority}{prefix}{path}").parse()
        {
            *request.uri_mut() = versioned;
        }
        request
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hosts_on_this_machine_are_taken() {
        for (host, address) in [
            ("unix:///run/docker.sock", "unix:///run/docker.sock"),
            ("tcp://127.0.0.1:4000", "tcp://127.0.0.1:4000"),
            ("tcp://localhost", "tcp://localhost:2375"),
            ("tcp://localhost:80", "tcp://localhost:80"),
            ("localhost:4000", "tcp://localhost:4000"),
            ("tcp://[::1]:4000/", "tcp://[::1]:4000"),
        ] {
            assert_eq!(local_address(host).unwrap(), address);
        }
    }

    #[test]
    fn other_hosts_are_refused_by_their_text() {
        for host in ["tcp://engine.invalid:2375", "ssh://me:secret@engine.invalid"] {
            let error = local_address(host).unwrap_err();
            assert!(matches!(error, ContainerError::RemoteEngine { .. }), "{error}");
            assert!(!error.to_string().contains("secret"), "{error}");
        }
        for host in ["unix://", "/run/docker.sock", "npipe:////./x", "ssh://me:secret@localhost"] {
            let error = local_address(host).unwrap_err();
            assert!(matches!(error, ContainerError::UnusableHost { .. }), "{error}");
            assert!(!error.to_string().contains("secret"), "{error}");
        }
    }
}
