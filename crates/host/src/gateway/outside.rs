//! Finding a host's addresses. An outside host's are checked here, where they are connected to,
//! so that its name cannot lead somewhere else a moment later.

use std::{
    io,
    net::SocketAddr,
    task::{Context, Poll},
};

use futures_util::future::BoxFuture;
use hyper_util::client::legacy::connect::dns::Name;

use crate::{Reach, hosts::is_loopback_name};

#[derive(Clone)]
pub(super) struct Resolver {
    port: u16,
    /// Absent for a site, whose address the user gave.
    reach: Option<Reach>,
}

impl Resolver {
    /// `address` is `host:port`, here and below.
    pub fn new(address: &str, reach: Option<Reach>) -> Self {
        let port = address.rsplit(':').next().and_then(|port| port.parse().ok());
        Self { port: port.unwrap_or_default(), reach }
    }

    pub async fn find(&self, address: &str) -> io::Result<Vec<SocketAddr>> {
        let host = address.rsplit_once(':').map_or(address, |(host, _)| host);
        // Browsers take any name under `localhost` for this machine, but not every system does.
        let found = match is_loopback_name(host) {
            true => Vec::from_iter(tokio::net::lookup_host(("localhost", self.port)).await?),
            false => Vec::from_iter(tokio::net::lookup_host(address).await?),
        };
        self.admit(found)
    }

    /// The HTTP client asks no resolver about an address in figures.
    pub fn check_literal(&self, address: &str) -> io::Result<()> {
        address.parse().map_or(Ok(()), |address| self.admit(vec![address]).map(drop))
    }

    fn admit(&self, found: Vec<SocketAddr>) -> io::Result<Vec<SocketAddr>> {
        match self.reach {
            Some(reach) => reach.admit(&found).map_err(io::Error::other),
            None => Ok(found),
        }
    }
}

impl tower::Service<Name> for Resolver {
    type Response = std::vec::IntoIter<SocketAddr>;
    type Error = io::Error;
    type Future = BoxFuture<'static, io::Result<Self::Response>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, name: Name) -> Self::Future {
        let this = self.clone();
        Box::pin(async move {
            Ok(this.find(&format!("{}:{}", name.as_str(), this.port)).await?.into_iter())
        })
    }
}
